"""What the interpreter saw while it traced a function on paper. Rules match these.

Lists among an event's values are replaced by their `Items` at that moment.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Literal, NamedTuple

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import rows
from tf_hybrid_nb.analysis.domain.values import Binding, Dynamic, Instance, Object, Tensor, Value
from tf_hybrid_nb.knowledge.row import Row, Takes, Trait
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site


class Step(NamedTuple):
    """One link of a call chain: the function entered, and the call that entered it."""

    definition: Definition
    call: Site | None


class Context(NamedTuple):
    chain: tuple[Step, ...] = ()  # from the traced function to the one that holds the event
    control: tuple[Site, ...] = ()  # the `if`s and loops around it that depend on a tensor, outermost first
    tape: bool = False  # a GradientTape that the traced function opened is recording
    autograph: bool = True  # AutoGraph converts this code
    building: bool = False  # inside a Keras `build`
    lifted: bool = False  # inside `tf.init_scope`
    picked: bool = False  # only some values of a Python argument lead here, and each has a trace of its own
    waits_for: Event | None = None  # the last one before the `tf.control_dependencies` around it


@dataclass(eq=False)
class Event:
    site: Site
    context: Context = field(default=Context(), kw_only=True)
    once: bool = field(default=False, kw_only=True)  # it happens on the first call only, as lazy set-up does


@dataclass(eq=False)
class LibraryUse(Event):
    """A call into Python or a library."""

    name: str  # canonical for a function, such as `numpy.mean` or `builtins.print`; bare for a method
    args: tuple[Value, ...] = ()
    kwargs: dict[str, Value] = field(default_factory=dict)
    tensors: tuple[Tensor, ...] = ()  # the valueless tensors anywhere in the arguments
    given_to: tuple[str, ...] = ()  # the parameter of each of those, where the row names it
    suspect: bool = False  # some argument may be one

    @property
    def row(self) -> Row | None:
        return knowledge.lookup(self.name)

    @cached_property
    def action(self) -> rows.Action | None:
        return rows.action(self.row, self.args, self.kwargs)

    def has(self, trait: Trait) -> bool:
        return self.row is not None and trait in self.row.traits

    def argument(self, parameter: str) -> Value | None:
        return dict(self.row.place(self.args, self.kwargs)).get(parameter) if self.row else None

    def tensors_by_parameter(self) -> Iterator[tuple[Takes | None, Tensor]]:
        """Each tensor, with what its parameter accepts."""
        for parameter, tensor in zip(chain(self.given_to, repeat("*")), self.tensors, strict=False):
            yield self.row.accepts(parameter) if self.row else None, tensor

    @cached_property
    def refused(self) -> tuple[Tensor, ...]:
        """The tensors whose values it needs."""
        return tuple(
            tensor
            for takes, tensor in self.tensors_by_parameter()
            if takes in ("python", "misreads")
            or (takes == "constant" and not tensor.foldable)
            or (takes == "vector" and (tensor.rank == 0 or isinstance(tensor.dim(0), Dynamic)))
        )


@dataclass(eq=False)
class LibraryCall(LibraryUse):
    """Of a function or a class."""


def fetches_in_graph(event: Event) -> bool:
    """Whether it is `next` on a dataset's iterator, whose end a graph reports with another error than Python."""
    match event:
        case LibraryCall(name="builtins.next", args=[Instance(kind="iterator"), *_]):
            return True
    return False


@dataclass(eq=False, kw_only=True)
class MethodCall(LibraryUse):
    """Of a method that Python or a library defines. The receiver is not among its `tensors`."""

    receiver: Value
    outer: bool  # the receiver existed before the traced call, or before the tensor loop or branch

    @property
    def row(self) -> Row | None:
        return rows.of_method(self.receiver, self.name)


@dataclass(eq=False)
class UnseenCall(Event):
    """The trace goes into code that the analyser cannot see."""

    with_tensors: bool = True
    through: str | None = None  # the special method of a user's class that takes over here


@dataclass(eq=False)
class AssumedCall(Event):
    """What is called comes from a parameter that nobody passes yet, and is taken to be TensorFlow's."""


@dataclass(eq=False)
class UnknownSyntax(Event):
    """A statement or an expression that the interpreter does not follow."""


@dataclass(eq=False)
class LimitReached(Event):
    what: str


@dataclass(eq=False)
class AttributeRead(Event):
    """Of a tensor, or the variables of a model that is not built yet. It is not the callee of a call."""

    receiver: Value
    name: str


@dataclass(eq=False)
class TensorIndex(Event):
    """A Python container or an array is indexed by, or searched for, a valueless tensor."""

    receiver: Value
    index: Value
    tensors: tuple[Tensor, ...]


@dataclass(eq=False)
class ShapeMisfit(Event):
    """Under a tensor condition, an index or an operation does not fit the static shape."""


@dataclass(eq=False)
class ItemAssignment(Event):
    """`a[i] = v` or `a += v`, where a tensor is written in place or stored in an array. The site is the statement."""

    receiver: Value
    value: Value


@dataclass(eq=False)
class ArrayIndexing(Event):
    """What is an array eagerly is indexed in a way that tensors lack."""

    receiver: Tensor
    index: Value


@dataclass(eq=False)
class Formatting(Event):
    """An f-string, `%`, `str.format`, `format`, `str` or `repr` meets a valueless tensor."""

    tensors: tuple[Tensor, ...]
    raises: bool  # it asks for a number


@dataclass(eq=False)
class Iteration(Event):
    """Python, not AutoGraph, iterates over a valueless tensor or a dataset. The site is the whole construct."""

    value: Value
    how: str  # "unpacking", "comprehension", "for", or the builtin's name


class Gathering(NamedTuple):
    """How one pass of a loop adds to a sum or a list."""

    name: str  # empty for a comprehension that is used at once
    term: ast.expr
    statement: ast.stmt
    reads: tuple[ast.expr, ...] | None  # of a list, after the loop. None for a sum.


@dataclass(eq=False)
class SampleLoop(Event):
    """Python loops over many samples of a batch. The site is that of the `Iteration` which it may be too."""

    loop: ast.AST
    gathered: tuple[Gathering, ...]
    events: tuple[Event, ...]  # during the loop


@dataclass(eq=False)
class Truth(Event):
    """Python, not AutoGraph, asks whether a valueless tensor is true."""

    value: Tensor


@dataclass(eq=False)
class NumericCondition(Event):
    """A condition is a tensor that is not boolean."""

    value: Tensor


@dataclass(eq=False)
class TypeTest(Event):
    """`isinstance`, `hasattr` or the like answers otherwise while tracing than eagerly."""

    value: Tensor


@dataclass(eq=False)
class CutGradient(Event):
    """The result of the `float(tensor)` at the site goes on into tensor work."""


@dataclass(eq=False)
class CallbackCapture(Event):
    """A `py_function` callback reads, at the site, a tensor of the trace around it."""


@dataclass(eq=False)
class LostMask(Event):
    """A tensor loses its Keras mask at the site, a parameter or a `return`."""

    use: Site


@dataclass(eq=False)
class MaskMade(Event):
    """A layer attaches a Keras mask to its output, which the layers after it may get."""


@dataclass(eq=False)
class CudnnRun(Event):
    """The call at the site runs a recurrent layer that Keras 3 hands to cuDNN where there is a GPU."""

    made: Site
    is_given_mask: bool  # as an argument of the call
    is_copied: bool  # `Bidirectional` runs copies of it


Side = Literal["left", "right", "unknown"]


@dataclass(eq=False)
class Padding(Event):
    """The notebook pads sequences at the site, before or after the call, and they may reach a `CudnnRun`."""

    side: Side


@dataclass(eq=False)
class FoundLogits(Event):
    """The Keras loss at the site finds, in a graph alone, the logits behind this prediction."""

    prediction: Tensor


@dataclass(eq=False)
class LostLogits(Event):
    """Probabilities lose the logits that they carry at the site, a parameter or a `return`."""

    use: Site
    is_certain: bool  # otherwise they come from a model that the analyser cannot see


@dataclass(eq=False)
class FoldedConstants(Event):
    """The sum at the site adds a constant that a graph would first add to a much larger one."""

    position: int  # of the operand that holds the larger


@dataclass(eq=False)
class NegatedOrder(Event):
    """The site negates `a < b` or its kind, which a graph would turn into `a >= b`."""

    of_floats: bool  # otherwise the dtype is not known


@dataclass(eq=False)
class NarrowNumber(Event):
    """The result of the `int` or `float` of a tensor at the site, or what is computed from it, needs 64 bits."""

    kind: Literal["int", "float"]
    raises: bool = False  # or it needs Python's errors: for a zero divisor, or for the `int` of NaN
    likely: bool = False  # ordinary values show it, and not only extreme ones


@dataclass(eq=False)
class MixedTypes(Event):
    """An operation meets dtypes that differ, where eager execution converted the array or number."""

    converted: Tensor  # has `eagerly` and `origin`
    wanted: str | None  # the dtype of the other operand


@dataclass(eq=False)
class AbsentSize(Event):
    """A static size that is None while tracing is used as a number."""

    read: Site  # such as `x.shape[0]`
    lost: Site  # the operation whose result has no static size


@dataclass(eq=False)
class Write(Event):
    """Python state that outlives the call, or the tensor loop or branch, is changed."""

    owner: Object
    key: Hashable  # a name, an attribute, a dict's key, or CONTENT
    value: Value
    how: str  # "name", "attribute", "item", "cache", or the method, such as "append"
    outer: bool  # it outlives the call; otherwise it is a local list or dict, changed under tensor control flow
    holds_tensor: bool
    reads_old: bool = False  # the call has read another value there before
    steers: bool = False  # with `once`: later calls take another path, or give another result, because of it
    steady: bool = False  # each call stores the same Python constant


@dataclass(eq=False)
class Creation(Event):
    what: Literal["variable", "layer", "optimizer", "metric", "generator", "table"]
    instance: Instance | None = None  # the layer or optimizer whose variables are made here


@dataclass(eq=False)
class OptimizerQuirk(Event):
    trait: Trait  # of its class, which takes effect here
    optimizer: Instance


@dataclass(eq=False)
class TrainingMode(Event):
    """Keras's layers may be training here, and then draw numbers or update their statistics."""

    draws_from_tensorflow: bool  # as Keras 2's do. Those of Keras 3 have a stream of their own.


@dataclass(eq=False)
class AddedLoss(Event):
    """A layer keeps a tensor in `losses`, where it stays after the call."""


@dataclass(eq=False)
class TensorControl(Event):
    """An `if`, conditional expression or loop that AutoGraph puts into the graph."""

    kind: Literal["branch", "loop", "dataset"]


@dataclass(eq=False)
class BranchMismatch(Event):
    """The site is the tensor `if`. A side is None where it leaves the name undefined."""

    name: str | None  # None for the function's result, or a conditional expression's
    sides: tuple[Binding | None, Binding | None]


@dataclass(eq=False)
class LoopChange(Event):
    """A name changes in a tensor loop in a way that a graph cannot carry. The site is the assignment."""

    loop: Site
    name: str
    what: Literal["dtype", "shape", "structure"]
    before: Value
    after: Value


@dataclass(eq=False)
class TensorExit(Event):
    """A Python loop ends on a tensor's value. The site is the `break`, the `return` or the `while` test."""

    loop: Site
    in_graph: bool = False  # instead, a graph's loop holds a `return`


@dataclass(eq=False)
class Check(Event):
    """An `assert` on a valueless tensor, or a `raise` under tensor control flow."""

    test: Tensor | None


@dataclass(eq=False)
class Guarded(Event):
    """A `try` whose handler would catch an error that a tensor operation raises when it runs."""

    handler: Site


@dataclass(eq=False)
class Recursion(Event):
    """A function calls itself under tensor control flow."""


@dataclass(eq=False)
class DiscardedWrite(Event):
    """The result of a TensorArray's `write` is thrown away."""


@dataclass(eq=False)
class DiscardedCheck(Event):
    """An operation is there only to fail on bad data: its result is thrown away."""


@dataclass(eq=False)
class Argument(Event):
    """An argument that `tf.function` cannot take as it is. The site is the parameter."""

    value: Value  # the offending part
    problem: Literal["dataclass", "unhashable", "receiver", "keras-tensor", "signature"]
    call: Site | None


@dataclass(eq=False)
class Result(Event):
    """A part of the result that `tf.function` cannot return, or changes. The site is the `return`."""

    value: Value
    problem: Literal["dataclass", "object", "generator", "string", "number", "double", "keys", "default", "shared"]


# The events below lie between calls, so they belong to a function and to none of its traces.


@dataclass(eq=False)
class StaleRead(Event):
    """What the trace read at the site has changed by a later call."""

    owner: Object
    key: Hashable
    before: Value
    after: Value
    changed: Site | None
    call: Site | None
    is_certain: bool = True  # otherwise code that the analyser cannot follow may have changed it


@dataclass(eq=False)
class ResultUse(Event):
    """A caller treats a result as what it is eagerly. The site is that use."""

    value: Value
    returned: Site
    how: str


@dataclass(eq=False)
class LateCreation(Event):
    """A later trace of one function makes variables, which `tf.function` allows in the first alone."""

    call: Site | None
    instance: Instance | None  # the layer or optimizer whose variables they are


@dataclass(eq=False)
class LeakedLoss(Event):
    """A loss that the function adds to a layer, at the site, is read after the function has returned."""

    read: Site
