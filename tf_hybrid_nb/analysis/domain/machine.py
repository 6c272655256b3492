"""The interpreter's state. It walks code eagerly, or, while `trace` is set, as `tf.function` would."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from tf_hybrid_nb.analysis.domain.events import AbsentSize, Context, Event, ResultUse, Write
from tf_hybrid_nb.analysis.domain.facts import Around, Handler, Log, Read, Role, Trace, Values
from tf_hybrid_nb.analysis.domain.heap import Heap
from tf_hybrid_nb.analysis.domain.lattice import members, same, sequence
from tf_hybrid_nb.analysis.domain.protocols import EagerCall, Importer, Interpreter
from tf_hybrid_nb.analysis.domain.sightings import Sightings
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    KEYS,
    SUSPECT,
    UNKNOWN,
    Array,
    Binding,
    Class,
    DictObject,
    Function,
    Instance,
    Items,
    ListObject,
    Object,
    OneOf,
    Py,
    Scope,
    Shape,
    Slice,
    Symbol,
    Table,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site, Source

_ATOMS = frozenset((Tensor, Py, Array, Unknown, Symbol))
_MAX_NESTING = 7  # of containers searched for tensors


class OutOfBudget(Exception):
    pass


class Signal(Enum):
    """How a block ends, where it does not simply go on."""

    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()
    RAISE = auto()


Body = Callable[[Value], Signal | None]  # of a loop or a `with`; it takes the value that the header binds


@dataclass(slots=True)
class Loop:
    site: Site
    control_depth: int
    in_graph: bool
    irregular: bool = False  # it may end early
    skipped_by: Site | None = None  # the test of a tensor that decides whether the rest of this pass runs


@dataclass(slots=True)
class Frame:
    source: Source
    scope: Scope
    function: Function | None = None
    arguments: dict[str, Value] = field(default_factory=dict)
    control_depth: int = 0
    cls: Class | None = None  # whose body this is
    enclosing: Scope | None = None  # of a class body: the scope that its methods see
    outer_names: dict[str, Scope] = field(default_factory=dict)  # declared `global` or `nonlocal`
    returns: list[tuple[Binding, Context]] = field(default_factory=list)
    yields: list[Value] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)


class WithBody(NamedTuple):
    """The body of a `with`, which waits for a generator that runs in this trace, at this depth, to yield."""

    run: Callable[[Value], None]
    trace: Trace | None
    depth: int


class Machine:
    def __init__(
        self,
        interpreter: Interpreter,
        evaluators: dict[type, Callable[[Machine, Any], Value]],
        call_eagerly: EagerCall,
        modules: Importer,
    ) -> None:
        self.interpreter = interpreter
        self.call_eagerly = call_eagerly
        self._evaluators = evaluators
        self.modules = modules
        self.heap = Heap()
        self.globals = Scope(None, is_module=True)
        self.records = Object()  # the analyser's own tables
        self.patches = Object()  # attributes set on libraries, by dotted name
        self.frame = Frame(Source(""), self.globals)
        self.frames: list[Frame] = []  # of the running functions
        self.context = Context()
        self.around = Around()
        self.log = Log()
        self.values: Values = self.log.values
        self.fuel = 0
        self.trace: Trace | None = None
        self.trace_start = -1  # what was born before it outlives the traced call
        self.control_start = -1  # likewise for the innermost tensor branch or loop
        self.role: Role = "eager"
        self.converts = True  # AutoGraph would convert what is called now; Keras 3 does not let it
        self.with_body: WithBody | None = None
        self.set_up: set[Site] = set()  # writes that happen on a first call only, so loops do not repeat them
        self.repeats = 1  # about how often the current code runs
        self.passes = 1  # how often the interpreter itself walks it
        self.sightings: Sightings | None = None
        self.live: Callable[[str, Value | None, Site | None], Value | None] | None = None

    def eval(self, node: ast.expr) -> Value:
        self.fuel -= 1
        if self.fuel < 0:
            raise OutOfBudget
        value = self._evaluators[type(node)](self, node)
        if self.sightings:
            value = self.sightings.refined(self.site(node), value, is_traced=self.trace is not None)
        if type(value) is Array and self.trace and value.storage:
            self.read(value.storage, CONTENT, node)
        seen = value
        if type(value) is ListObject:
            seen = self.items(value)
            if not self.trace:
                self.log.lists.setdefault(node, set()).add(value)
        if known := self.values.get(node):
            if known[-1] is not seen:
                known.append(seen)
        else:
            self.values[node] = [seen]
        return value

    def site(self, node: ast.AST) -> Site:
        return tuple.__new__(Site, (self.frame.source, node))  # a hot path: this skips the generated constructor

    @property
    def callers(self) -> tuple[Definition, ...]:
        return tuple([frame.function.definition for frame in self.frames if frame.function])

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        before = self.context
        self.context = before._replace(**changes)
        try:
            yield
        finally:
            self.context = before

    @contextmanager
    def handling(self, handlers: Iterable[Handler]) -> Iterator[None]:
        before = self.around
        self.around = before._replace(handlers=(*before.handlers, *handlers))
        try:
            yield
        finally:
            self.around = before

    @contextmanager
    def playing(self, role: Role) -> Iterator[None]:
        before = self.role
        self.role = before if before == "assumed" else role
        try:
            yield
        finally:
            self.role = before

    # Events

    def emit(self, event: Event) -> None:
        if self.trace:
            event.context = self.context
            self.trace.events.append(event)

    def work(self, operations: int = 1) -> None:
        """Count work that TensorFlow does."""
        if self.trace:
            self.trace.operations += operations
            self.trace.touches_tensors = True

    def touch(self, values: Iterable[Value]) -> None:
        """Note the use of what is a tensor under eager execution too."""
        if self.trace and any(isinstance(each, Tensor) and not each.eagerly and each.layers is None for each in values):
            self.trace.touches_tensors = True

    def need_number(self, value: Value, site: Site) -> None:
        if isinstance(value, Py) and value.absent:
            self.emit(AbsentSize(site, *value.absent))

    def misuse(self, value: Value, site: Site, how: str) -> None:
        """Note that eager code does with a function's result what a tensor would not allow."""
        returned = getattr(value, "returned", None)
        if returned and not self.trace:
            self.log.between.append((returned.definition, ResultUse(site, value, returned.site, how)))

    def keep(self, value: Value, site: Site) -> None:
        """A list that holds a returned variable shows its later values, where a graph's result would not."""
        for part in () if self.trace else self.leaves([value]):
            if type(part) is Tensor and part.variable:
                self.misuse(part, site, "keeps it in a list")

    # The user's state

    def is_outer(self, value: Value) -> bool:
        """Whether it outlives the traced call, or the tensor loop or branch that is being traced."""
        owner = value.storage if isinstance(value, Array) else value
        start = max(self.trace_start, self.control_start)
        return self.trace is not None and isinstance(owner, Object) and owner.born < start

    def read(self, owner: Object, key: Hashable, node: ast.AST) -> Value | None:
        binding = self.heap.get(owner, key)
        trace = self.trace
        if (
            trace
            and owner.born < self.trace_start
            and (slot := (owner, key)) not in trace.reads
            and slot not in trace.written
        ):
            trace.reads[slot] = Read(binding, self.site(node), self.context)
        return binding.value if binding else None

    def write(
        self, owner: Object, key: Hashable, value: Value, site: Site, how: str, added: Value | None = None
    ) -> None:
        if self.trace:
            outer = owner.born < self.trace_start
            if outer or (
                self.context.control and owner.born < self.control_start and not self._carried(owner, key, how)
            ):
                stored = added or value
                event = Write(site, owner, key, self.frozen(stored), how, outer, bool(self.tensors([stored])))
                read = self.trace.reads.get((owner, key))
                is_original = read is not None and read.binding is owner.slots.get(key)
                event.reads_old = is_original and not (read and read.binding and same(read.binding.value, value))
                self.emit(event)
                if key is not CONTENT:
                    self.trace.written.add((owner, key))
        self.heap.set(owner, key, Binding(value, site))

    def _carried(self, owner: Object, key: Hashable, how: str) -> bool:
        """AutoGraph carries through a branch or loop the names, attributes and items that its own text assigns."""
        if owner is self.frame.scope:
            return True
        is_own_control = len(self.context.control) > self.frame.control_depth
        is_one_sided = key not in owner.slots and not getattr(self.context.control[-1].node, "orelse", None)
        return is_own_control and how in ("name", "attribute", "item") and not is_one_sided

    # State that the user's code cannot name, such as whether a layer is built

    def peek(self, owner: Object, key: Hashable) -> Value | None:
        binding = self.heap.get(owner, key)
        return binding.value if binding else None

    def poke(self, owner: Object, key: Hashable, value: Value, site: Site | None = None) -> None:
        self.heap.set(owner, key, Binding(value, site))

    def rows(self, owner: Object, key: Hashable) -> tuple[Any, ...]:
        table = self.peek(owner, key)
        return table.rows if isinstance(table, Table) else ()

    # Making values

    def tensor(self, dtype: str | None = None, shape: Shape = ANY_SHAPE) -> Tensor:
        return Tensor(dtype, shape, self.trace is not None and not self.context.lifted)

    def array(self, dtype: str | None = None, shape: Shape = ANY_SHAPE) -> Array:
        return Array(dtype, shape, Object())

    def computed(self, kind: Any) -> Py:
        """A Python scalar that may be new each time."""
        return Py(kind, varies=min(self.repeats, 2) if kind == "bool" else self.repeats)

    def instance(self, kind: str, library: str, site: Site | None) -> Instance:
        return Instance(kind, library, site, self.repeats)

    def new_list(self, content: Items, site: Site | None = None) -> ListObject:
        made = ListObject(site)
        kind: Literal["set", "list"] = "set" if content.kind == "set" else "list"
        made.slots[CONTENT] = Binding(Items(kind, content.items, content.element, content.length), site)
        return made

    def list_of(self, values: Iterable[Value]) -> ListObject:
        return self.new_list(sequence("list", list(values)))

    def new_dict(self, entries: Mapping[Any, Value], site: Site | None = None) -> DictObject:
        """`entries` may hold CONTENT, for the values under unknown keys."""
        made = DictObject(site)
        made.slots = {key: Binding(value, site) for key, value in entries.items()}
        made.slots[KEYS] = Binding(Table(tuple(constant(key) for key in entries if key is not CONTENT)), site)
        return made

    def unknown_from(self, values: Iterable[Value]) -> Value:
        """The result of something that the analyser does not model."""
        leaves = self.leaves(values)
        if any(isinstance(leaf, Unknown) and leaf.assumed for leaf in leaves):
            return Unknown(self.trace is not None, True)
        return SUSPECT if self.trace and any(map(may_be_symbolic, leaves)) else UNKNOWN

    # Looking into values

    def items(self, owner: ListObject, node: ast.AST | None = None) -> Items:
        content = self.read(owner, CONTENT, node) if node else self.peek(owner, CONTENT)
        if isinstance(content, OneOf):
            content = content.options[0]
        return content if isinstance(content, Items) else Items("list", None)

    def entries(self, owner: DictObject, node: ast.AST | None = None) -> dict[Hashable, Value]:
        if node:
            self.read(owner, KEYS, node)
        keys = [*(key.value for key in self.rows(owner, KEYS)), CONTENT]
        found = {key: self.read(owner, key, node) if node else self.peek(owner, key) for key in keys}
        return {key: value for key, value in found.items() if value is not None}

    def frozen(self, value: Value) -> Value:
        return self.items(value) if isinstance(value, ListObject) else value

    def leaves(self, values: Iterable[Value], node: ast.AST | None = None, depth: int = 0) -> list[Value]:
        """Everything inside containers. With `node`, the containers count as read there."""
        found: list[Value] = []
        for value in values:
            if type(value) in _ATOMS or (inside := self._inside(value, node)) is None:
                found.append(value)
                if node and type(value) is Array and value.storage:
                    self.read(value.storage, CONTENT, node)
            elif depth < _MAX_NESTING and self.fuel > 0:
                self.fuel -= 1
                found += self.leaves(inside, node, depth + 1)
            else:
                found.append(SUSPECT if self.trace else UNKNOWN)
        return found

    def _inside(self, value: Value, node: ast.AST | None) -> Iterable[Value] | None:
        match value:
            case ListObject():
                return members(self.items(value, node))
            case Items():
                return (*members(value), *value.leading)
            case DictObject():
                return self.entries(value, node).values()
            case OneOf():
                return value.options
            case Slice():
                return value.start, value.stop, value.step
            case Instance(kind="generator"):
                return [self.peek(value, CONTENT) or UNKNOWN]
        return None

    def tensors(self, values: Iterable[Value]) -> tuple[Tensor, ...]:
        """While tracing, the tensors among the values that have no value."""
        if not self.trace:
            return ()
        return tuple(leaf for leaf in self.leaves(values) if isinstance(leaf, Tensor) and self.lacks_value(leaf))

    def lacks_value(self, tensor: Tensor) -> bool:
        return self.trace is not None and (tensor.symbolic or (tensor.variable is not None and not self.context.lifted))


def may_be_symbolic(value: Value) -> bool:
    return (isinstance(value, Tensor) and value.valueless) or (isinstance(value, Unknown) and value.suspect)
