"""What the analyser knows of a value. Those that are not an `Object` never change, so they can be shared."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeGuard

from tf_hybrid_nb.syntax.source import Site

if TYPE_CHECKING:
    from tf_hybrid_nb.analysis.domain.events import Event
    from tf_hybrid_nb.syntax.definitions import Definition

MANY = 100  # stands for a count that the code does not state
clock = count()
REST = "*"  # the keyword for whatever `*args` or `**kwargs` of unknown length may hold


class Value:
    __slots__ = ()


class Dynamic(NamedTuple):
    """A dimension that is `None` while tracing, because of the operation at `site`."""

    site: Site
    rank_too: bool = False  # not even the number of dimensions is static
    by_keras: bool = False  # the rows of a batch, which Keras leaves open when it traces a step


class Varying(NamedTuple):
    """A dimension that takes about `sizes` sizes from call to call."""

    sizes: int


Dim = int | Dynamic | Varying | None  # None: fixed, but the analyser does not know it
Shape = tuple[Dim | EllipsisType, ...]  # a final `...` stands for any number of further dimensions
ANY_SHAPE: Shape = (...,)


class Absent(NamedTuple):
    """Marks a static size that is `None` while tracing."""

    read: Site
    lost: Site


class Returned(NamedTuple):
    """Marks a result that would reach its caller as a tensor if `definition` were a graph."""

    definition: Definition
    site: Site
    variables: Value | None = None  # stands for the values that all variables had then


class Logits(NamedTuple):
    """What is behind a probability: one of TensorFlow's operations, or logits that Keras has kept, or may have."""

    kind: Literal["sigmoid", "softmax", "kept", "unknown"]
    lost_at: Site | None = None  # the parameter at which they were left outside the graph


@dataclass(slots=True, eq=False)
class Unknown(Value):
    suspect: bool = False  # while tracing: it may be a symbolic tensor
    assumed: bool = False  # it stems from a parameter of a function that nobody calls
    computed: bool = False  # an operator gave it, so it is data and nothing to call


UNKNOWN = Unknown()
COMPUTED = Unknown(computed=True)
SUSPECT = Unknown(suspect=True)
UNSET: Any = object()
ScalarKind = Literal["int", "float", "bool", "str", "bytes", "none", "number", "other"]


@dataclass(slots=True, eq=False)
class Py(Value):
    """A Python scalar."""

    kind: ScalarKind
    value: Any = UNSET
    varies: int = 1  # about how many values it takes over the loops around it
    absent: Absent | None = None
    returned: Returned | None = None

    @property
    def known(self) -> bool:
        return self.value is not UNSET

    @property
    def numeric(self) -> bool:
        return self.kind in ("int", "float", "bool", "number")


_KINDS: dict[type, ScalarKind] = {
    int: "int",
    float: "float",
    bool: "bool",
    str: "str",
    bytes: "bytes",
    type(None): "none",
}


def constant(value: object) -> Py:
    return Py(_KINDS.get(type(value), "other"), value)


NONE, TRUE, FALSE = constant(None), constant(True), constant(False)
INT, FLOAT, BOOL, STR = Py("int"), Py("float"), Py("bool"), Py("str")
VARIABLE_COUNT = Py("int")  # the length of a model's list of variables, and of each list that is made from one


@dataclass(slots=True, eq=False)
class Shaped(Value):
    dtype: str | None = None  # such as "float32"
    shape: Shape = ANY_SHAPE

    @property
    def rank(self) -> int | None:
        return None if self.shape and self.shape[-1] is ... else len(self.shape)

    def dim(self, axis: int) -> Dim:
        rank = self.rank
        if (axis < 0 and (rank is None or -axis > rank)) or axis >= len(self.shape):
            return None
        size = self.shape[axis]
        return None if size is ... else size


@dataclass(slots=True, eq=False)
class Tensor(Shaped):
    symbolic: bool = False  # it has no value: an argument of the trace, or computed in it
    variable: Literal["tf", "keras"] | None = None
    eagerly: Literal["array", "number"] | None = None  # what eager execution has in its place
    origin: Site | None = None  # with `eagerly`: the parameter or the expression that made it a tensor
    cause: Site | None = None  # tracing would have raised there already; analysis goes on as if it were repaired
    vague: bool = False  # it may as well be a tuple or a dict of tensors
    or_array: bool = False  # it is an argument of unknown origin, so eagerly it may as well be an array
    cuts_gradient: bool = False  # eagerly it is a Python float, through which no gradient flows
    is_size: bool = False  # from `tf.shape` of a static shape, so Python can use it as an index
    foldable: bool = False  # it stems from constants and static shapes, so it can give a static size
    mask: Site | Literal[True] | None = None  # it carries a Keras mask, or has lost one at this parameter
    logits: Logits | None = None
    offset: float = 0.0  # the size of a constant in the sum that made it, where the other terms may cancel that
    non_negative: bool = False
    orders: Literal["floats", "unknown"] | None = None  # it is what `<` or its kind gave for these
    small: bool = False  # it holds positions or counts, which fit int32 whatever its dtype
    layers: tuple[Value, ...] | None = None  # a KerasTensor, with the layers that lead to it
    returned: Returned | None = None
    whole: Tensor | None = None  # the variable of which it is a slice, or what was that variable
    was_variable: Site | None = None  # until it came out of this branch or loop

    @property
    def fits_int32(self) -> bool:
        """A float32 past that range has lost its units already, so nobody takes it for an integer."""
        return self.small or self.dtype not in (None, "int64", "uint32", "uint64", "float64")

    @property
    def valueless(self) -> bool:
        """Whether asking for its value fails while tracing. A captured eager tensor still has one."""
        return self.symbolic or self.variable is not None


@dataclass(slots=True, eq=False)
class Array(Shaped):
    """A numpy array or scalar."""

    storage: Object | None = None  # shared with its views; its CONTENT slot changes with each write in place
    returned: Returned | None = None


@dataclass(slots=True, eq=False)
class Items(Value):
    """A tuple, a static shape, a range, a one-off iterator, or the content of a list or set at one moment."""

    kind: Literal["tuple", "list", "set", "shape", "range", "iterator"]
    items: tuple[Value, ...] | None  # None where only the summary below is known
    element: Value = UNKNOWN
    length: Py = field(default_factory=lambda: INT)
    cls: Class | None = None  # of a named tuple
    leading: tuple[Value, ...] = ()  # the first sizes of a shape whose rank is not known


@dataclass(slots=True, eq=False)
class Slice(Value):
    start: Value
    stop: Value
    step: Value
    width: Py | None = None  # of `a : a + width`


@dataclass(slots=True, eq=False)
class Symbol(Value):
    """A library's module, function or class, by canonical name: `numpy.mean`, `keras.layers.Dense`."""

    name: str


@dataclass(slots=True, eq=False)
class Bound(Value):
    """A method of a user's class, or a partial application."""

    callee: Value
    args: tuple[Value, ...]
    kwargs: dict[str, Value] = field(default_factory=dict)
    method: bool = True
    copies: int = 1  # each access to a method makes a new object


@dataclass(slots=True, eq=False)
class Method(Value):
    """A method that Python or a library gives to `receiver`."""

    receiver: Value
    name: str


@dataclass(slots=True, eq=False)
class Wrapped(Value):
    """A callable under a decorator that the analyser knows."""

    kind: Literal[
        "graph",
        "eager",
        "unconverted",
        "staticmethod",
        "classmethod",
        "property",
        "context",
        "managed",
        "cache",
        "gradient",
        "factory",
        "derivative",
        "unseen",
    ]
    callee: Value
    options: dict[str, Value] = field(default_factory=dict)
    site: Site | None = None
    copies: int = 1  # about how many real ones it stands for, where a loop makes them


@dataclass(slots=True, eq=False)
class Super(Value):
    cls: Class
    receiver: Value


@dataclass(slots=True, eq=False)
class OneOf(Value):
    options: tuple[Value, ...]


@dataclass(slots=True, eq=False)
class Conflict(Value):
    """A local that AutoGraph cannot carry out of a branch or round a loop. That matters only once it is read."""

    value: Value
    event: Event


@dataclass(slots=True, eq=False)
class Table(Value):
    """The analyser's own records, kept in the heap so that they are undone and replayed with it."""

    rows: tuple[Any, ...]


class Binding(NamedTuple):
    value: Value
    site: Site | None
    is_sure: bool = True  # every path has set it


DEQUE: Hashable = object()  # the slot that marks a list as a deque
KEYS: Hashable = object()  # the slot for a dict's known keys, in order
CONTENT: Hashable = object()  # the slot for a list's items, an array's data, or a dict's entries under unknown keys


class Object(Value):
    """Something with identity and state. Its slots change through the heap alone."""

    __slots__ = ("born", "copies", "site", "slots")

    def __init__(self, site: Site | None = None, copies: int = 1) -> None:
        self.slots: dict[Hashable, Binding] = {}
        self.born = next(clock)
        self.site = site
        self.copies = copies  # about how many real objects it stands for, where a loop makes them


class ListObject(Object):
    """A list, set or deque."""

    __slots__ = ()


class DictObject(Object):
    __slots__ = ()


class Attributes(DictObject):
    """An object's `__dict__`, as it was when it was asked for. Writes go through to the object."""

    __slots__ = ("owner",)

    def __init__(self, owner: Object, site: Site) -> None:
        super().__init__(site)
        self.owner = owner


class Scope(Object):
    """The names of a call, a class body, a comprehension or a module."""

    __slots__ = ("is_module", "parent")

    def __init__(self, parent: Scope | None, is_module: bool = False) -> None:
        super().__init__()
        self.parent = parent
        self.is_module = is_module


class Function(Object):
    __slots__ = ("converted", "defaults", "definition", "owner", "scope")

    def __init__(self, definition: Definition, scope: Scope, defaults: dict[str, Value], copies: int) -> None:
        super().__init__(definition.site, copies)
        self.definition = definition
        self.scope = scope
        self.defaults = defaults
        self.owner: Class | None = None  # what `super()` starts from
        self.converted = False  # AutoGraph converted the function around it, and so this one too


class Class(Object):
    __slots__ = ("dataclass", "fields", "library", "mro", "name", "opaque")

    def __init__(self, name: str, site: Site) -> None:
        super().__init__(site)
        self.name = name
        self.mro: tuple[Class, ...] = (self,)
        self.library: str | None = None  # the library class that it extends
        self.opaque = False  # it has a base that the analyser cannot see
        self.fields: dict[str, ast.expr | None] = {}  # annotated names, inherited ones first
        self.dataclass: dict[str, bool] | None = None  # the options `eq`, `frozen` and `unsafe_hash`


class Instance(Object):
    """An instance of a user's class, of a library's, or of both."""

    __slots__ = ("cls", "kind", "library")

    def __init__(self, kind: str, library: str, site: Site | None, copies: int = 1, cls: Class | None = None) -> None:
        super().__init__(site, copies)
        self.kind = kind  # "object", or a kind that `library` knows, such as "layer", "optimizer", "dataset"
        self.library = library  # the canonical name of the library's class or factory, or ""
        self.cls = cls


def is_dataset(value: object) -> TypeGuard[Instance]:
    """An iterator over one is not."""
    return isinstance(value, Instance) and value.kind == "dataset"
