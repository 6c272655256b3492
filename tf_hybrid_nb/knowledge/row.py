"""What is known of one callable of a library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Literal

Kind = Literal[
    "graph",  # it builds operations or objects of TensorFlow's, and does nothing else
    "pure",  # Python that gives the same answer each time, and changes nothing
    "effect",  # Python that a graph would not repeat; `effect` says of what sort
    "draws",  # it takes from a random stream of Python's or numpy's
    "eager-only",  # it raises while TensorFlow traces, whatever it is given
]
Effect = Literal[
    "output",  # it writes, shows, logs, waits, or changes a setting of the process
    "input",  # its answer comes from outside the program
    "clock",
    "seed",  # it resets a global random stream
    "change",  # it changes its receiver, or a function's first argument
]
# What a parameter accepts while TensorFlow traces.
Takes = Literal[
    "tensor",  # a symbolic tensor, with the result that it gives eagerly
    "vector",  # the same, but its length must be static, and a scalar has to be a Python number
    "constant",  # only a tensor whose value the trace knows, such as `tf.constant(1)` or a static size
    "python",  # no tensor: it raises
    "misreads",  # no tensor: it silently gives another answer
]
ShapeRule = Literal[
    "same",  # as the first operand
    "broadcast",  # of the operands
    "reduced",  # the first operand's, less `axis`, and no dimensions where that is left out
    "reduced-first",  # the same, but less the first dimension where `axis` is left out
    "scalar",
    "given",  # by the parameter `shape` or `size`
    "data",  # the first size depends on the values, so a graph does not know it
    "unranked",  # a graph does not even know the number of dimensions
]
Trait = Literal[
    "random",  # its operations draw from a stream that TensorFlow's global seed sets
    "stateful",  # it has another stateful operation, so a graph never drops it
    "variables",  # it makes variables; of a class, when it is made
    "number-first",  # a graph takes the dtype from a Python number that comes first, where eagerly the tensor decides
    "view",  # the result may share the memory of the first operand
    "calls-back",  # it calls the function that it is given
    "seedable",  # with a `seed`, `random_state` or `rng`, it takes nothing from the global stream
    "passes-numbers",  # it calls back over and over, with a new Python number each time
    "solves",  # it calls back over and over, with a float64 vector
    "to-numpy",  # it gives the value of a tensor
    "sigmoid",  # Keras finds the logits behind its result, but only in a graph
    "softmax",
    "keeps-logits",  # its result carries them
    "finds-sigmoid",  # a loss that uses them, where it can
    "finds-softmax",
    "bookkeeping",  # what it changes is Keras's own, and no later call of a graph misses that
    "setting",  # it reads or changes one of Keras's settings
    "shows",  # its operation prints, or writes a summary
    "non-negative",
    "transparent",  # a graph drops it where it changes neither dtype nor shape
    "attribute",  # it is read, not called
    # Of a layer's class:
    "weights",  # its first call makes variables
    "modes",  # it asks whether it is `training`
    "sized-by-input",  # its first call needs the static size of the last dimension
    "uses-mask",
    "passes-mask",
    # Of an optimizer's class:
    "counts-in-python",
    "copies-weights",  # as it is built, which a graph does only in the trace that it drops
    "copies-names",  # of variables, as it is built. A graph refuses the name of a `tf.Variable`.
]
# What an object is to the analyser. "tensorflow" is any other object that works in a graph.
Role = Literal[
    "layer", "optimizer", "metric", "loss", "module", "tensor-array", "checkpoint", "tape", "dataset", "iterator",
    "tensorflow", "object", "opaque", "frame", "random", "file", "logger", "environment",
]  # fmt: skip


@dataclass(frozen=True)
class Row:
    """A method's row is named after the class that has it, and its signature leaves out `self`."""

    name: str  # canonical, such as `tensorflow.math.reduce_sum`, `keras.layers.Dense` or `numpy.ndarray.sum`
    kind: Kind
    effect: Effect | None = None
    # Such as ("x", "axis=", "/", "*", "*args", "**kwargs"), where `=` marks a default. None where it is not known.
    signature: tuple[str, ...] | None = None
    # By parameter, without its marks; "*" stands for all others. Nothing is known of one that is not here.
    takes: Mapping[str, Takes] = field(default_factory=dict)
    # "tensor", "array", "none", "int", "float", "bool", "str", "shape", "self", a class's name, "list[tensor]" for any
    # number, "tuple[tensor, tensor]" for a fixed one, or "dict[tensor]". None where it is not known.
    result: str | None = None
    fields: tuple[str, ...] = ()  # of a result that is a named tuple
    operands: tuple[str, ...] = ()  # the result's dtype follows these: TensorFlow's must match, and numpy promotes them
    # One dtype, or one for each of the operands' common dtype. "same" is that dtype. Of several results, the first's.
    dtype: str | Mapping[str, str] | None = None
    dtype_parameter: str | None = None  # where it is given, it names the result's dtype
    shape: ShapeRule | None = None  # a layer's class has that of its call
    switches: tuple[str, ...] = ()  # optional parameters; where one is given, result, dtype and shape may not hold
    xla: bool | None = None  # whether XLA compiles it
    traits: frozenset[Trait] = frozenset()
    role: Role | None = None  # of a class
    bases: tuple[str, ...] = ()  # of a class: the public ones, nearest first, whose methods it has too
    replacement: str | None = None  # the TensorFlow function to use in its place
    advice: str | None = None  # a sentence on what to do, where no one function replaces it

    def place[T](self, args: Sequence[T], kwargs: Mapping[str, T]) -> list[tuple[str, T]]:
        """Each argument with the name of its parameter, which is `args` where that is not known."""
        positional, rest = self._positional
        placed = [(positional[at] if at < len(positional) else rest, each) for at, each in enumerate(args)]
        return [*placed, *kwargs.items()] if kwargs else placed

    @cached_property
    def _positional(self) -> tuple[list[str], str]:
        names = [each.rstrip("=") for each in self.signature or () if each != "/"]
        rest = next((name[1:] for name in names if name[0] == "*" and name[1:2] != "*"), "") or "args"
        return list(takewhile(lambda name: name[0] != "*", names)), rest

    def accepts(self, parameter: str) -> Takes | None:
        """The parameter "*" is wherever a sequence of unknown length may be spread."""
        if parameter == "*" and "*" not in self.takes and self.signature:
            required = (each for each in self.signature if each.isidentifier())
            return "tensor" if all(self.takes.get(each) == "tensor" for each in required) else None
        return self.takes.get(parameter) or self.takes.get("*")
