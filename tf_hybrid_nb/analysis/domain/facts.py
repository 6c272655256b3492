"""What the analysis hands on: each function's calls and traces, and the value of each expression."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from tf_hybrid_nb.analysis.domain.events import Context, Event, LibraryCall, LibraryUse, MethodCall
from tf_hybrid_nb.analysis.domain.heap import Changes, Slot
from tf_hybrid_nb.analysis.domain.values import Binding, Function, Instance, Object, Value, Wrapped
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Place
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site, Source

_FEWEST_BESIDE_KERAS = 12
Values = dict[ast.AST, list[Value]]  # each value that an expression took; a list shows as its `Items`

# Who makes a call: plain Python; a graph (`tf.function`, `fit`, `Dataset.map`); `tf.py_function`; or the analyser,
# for a function that nobody calls.
Role = Literal["eager", "graph", "py_function", "assumed"]


class Read(NamedTuple):
    """Outer state that a trace froze."""

    binding: Binding | None
    site: Site
    context: Context


@dataclass(eq=False)
class Trace:
    """One function, walked as `tf.function` would for one signature."""

    definition: Definition
    call: Site | None
    arguments: dict[str, Value] = field(default_factory=dict)  # as the body sees them
    result: Value | None = None
    events: list[Event] = field(default_factory=list)
    values: Values = field(default_factory=dict)
    reads: dict[tuple[Object, Hashable], Read] = field(default_factory=dict)
    written: set[tuple[Object, Hashable]] = field(default_factory=set)  # reading these again freezes nothing
    reached: set[Definition] = field(default_factory=set)  # the functions that it calls, at any depth
    guessed: Mapping[str, str] = field(default_factory=dict)  # what the parameters that no call shows are taken for
    operations: int = 0  # on tensors; a Keras layer or a gradient counts as several
    operations_in_graphs: int = 0  # those of them in functions that are decorated already
    touches_tensors: bool = False  # it would, even if no array argument became a tensor
    steps: int = 0  # gradients that it takes, and graph functions that it calls
    seeded: bool = False  # a global TensorFlow seed is set
    numpy_behaviour: bool = False  # it is enabled, so tensors have some of the methods of arrays
    has_tape: bool = False
    longest_loop: int = 0  # trips of the longest Python loop with tensor work, which tracing unrolls
    loops_over_steps: bool = False  # a loop in it takes gradients, or calls a graph function
    keras_calls: set[str] = field(default_factory=set)  # such as `predict` and `fit`, which run graphs of their own
    only_calls_keras: bool = False  # it has no tensor work but those
    operations_in_keras: int = 0

    @property
    def calls_on_batch(self) -> bool:
        return any(name.endswith("_on_batch") for name in self.keras_calls)

    @property
    def is_mostly_keras(self) -> bool:
        """Whether a graph of its own would add little to those that Keras runs for it."""
        return self.only_calls_keras or (
            self.calls_on_batch and self.operations - self.operations_in_keras < _FEWEST_BESIDE_KERAS
        )


TOO_MANY_TRACES = 5
FEWEST_REPEATS = 8  # for which a fixed cost counts as one that a loop pays again and again


class Variation(NamedTuple):
    """Why an argument needs new traces."""

    parameter: str
    kind: Literal["number", "shape", "length", "object", "function"]
    traces: int


NO_ERRORS = frozenset(["builtins.KeyboardInterrupt", "builtins.SystemExit"])
CATCH_ALL = frozenset(["builtins.Exception", "builtins.BaseException"])


class Handler(NamedTuple):
    """An `except` clause, or a context that swallows errors."""

    site: Site
    caught: frozenset[str]  # canonical names of libraries' classes. Any other class is "".
    is_looped: bool  # so the work goes on after an error
    reads_error: bool = False


class Around(NamedTuple):
    """What an eager call stands in, through all of its callers."""

    statement: Site | None = None  # at the top level of a cell
    looped: bool = False  # however few trips the loop has
    handlers: tuple[Handler, ...] = ()


@dataclass(eq=False)
class Call:
    definition: Definition
    site: Site | None  # None where a library or the analyser makes the call
    callers: tuple[Definition, ...]  # the functions that are running, outermost first
    arguments: dict[str, Value]  # as eager execution passes them, defaults and `self` included
    times: float  # about how many real calls it stands for
    role: Role
    signature: tuple[Hashable, ...]  # one part for the function object, then one for each parameter
    variations: tuple[Variation, ...]
    taped: bool  # a caller's GradientTape is recording
    around: Around
    result: Value | None = None

    @property
    def is_under_a_handler(self) -> bool:
        """Then the run goes on after an error."""
        return any(handler.caught - NO_ERRORS for handler in self.around.handlers)


class KerasRun(NamedTuple):
    """A call of `fit`, `evaluate` or `predict`, or of an `_on_batch` form."""

    site: Site
    name: str
    model: Instance
    parts: tuple[Value, ...]  # the model, its layers at any depth, and the user's losses and metrics
    result: Value | None  # of the model, for `predict`
    repeats: int  # about how often it runs
    around: Around
    options: tuple[str, ...]  # the keywords of `compile`
    may_draw: bool  # while it trains, as dropout does
    switches: tuple[Site, ...]  # that make it run eagerly
    steps: tuple[Definition, ...]  # the user's functions that Keras itself calls
    reached: frozenset[Definition]  # those, and what they call
    compiled_at: Site | None
    jit_compile: Value | None  # as given to `compile`
    optimizer: Value | None


class GraphRun(NamedTuple):
    """An eager call of what `tf.function` returned."""

    graph: Wrapped
    definition: Definition
    repeats: int
    switches: tuple[Site, ...]


@dataclass(eq=False)
class Log:
    """What one cell, or one function that nobody calls, added to the analysis."""

    source: Source | None = None  # the cell
    values: Values = field(default_factory=dict)
    too_deep: dict[Definition, tuple[Function, dict[str, Value]]] = field(default_factory=dict)  # calls left out
    calls: list[Call] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    between: list[tuple[Definition, Event]] = field(default_factory=list)
    graphs: list[tuple[Definition, Wrapped]] = field(default_factory=list)
    keras_runs: list[KerasRun] = field(default_factory=list)
    graph_runs: list[GraphRun] = field(default_factory=list)
    made: list[Value] = field(default_factory=list)  # functions, classes and instances
    trips: dict[ast.AST, int] = field(default_factory=dict)
    symbols: set[str] = field(default_factory=set)  # the library functions that it calls or imports
    unfinished: list[Site] = field(default_factory=list)  # statements in which the budget ran out
    unparsed: list[Source] = field(default_factory=list)  # the user's modules that it imports, and that do not parse
    lists: dict[ast.AST, set[Object]] = field(default_factory=dict)  # those that `values` shows as their `Items`
    decided: dict[Site, set[bool]] = field(default_factory=dict)  # the ways that each switch went; see `switches`
    writes: Changes = field(default_factory=dict)  # to the globals, and to objects that were there before it
    births: range = range(0)  # of the objects that it made


@dataclass(eq=False)
class FunctionFacts:
    """It lives on in later analyses while its fields are unchanged, and so does what is `kept` with it."""

    definition: Definition
    calls: list[Call] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    between: list[Event] = field(default_factory=list)
    graph: Wrapped | None = None  # the `tf.function` around it, as a decorator or a call; its `site` is that

    @property
    def called(self) -> bool:
        return any(call.role != "assumed" for call in self.calls)

    @property
    def has_tape(self) -> bool:
        return any(trace.has_tape for trace in self.traces)

    @property
    def operations(self) -> int:
        """Of its largest trace."""
        return max((trace.operations for trace in self.traces), default=0)

    @property
    def mostly_repeats_keras(self) -> bool:
        """Whether a loop calls it, and it does little beside the graphs that Keras runs."""
        is_repeated = sum(call.times for call in self.calls) >= FEWEST_REPEATS
        working = [trace for trace in self.traces if trace.touches_tensors]
        return is_repeated and bool(working) and all(trace.is_mostly_keras for trace in working)

    @cached_property
    def reached(self) -> frozenset[Definition]:
        """The functions that its traces run: itself, and what it calls at any depth."""
        return frozenset(each for trace in self.traces for each in trace.reached)

    @cached_property
    def helpers(self) -> frozenset[Definition]:
        return self.reached - {self.definition}

    def events[E: Event](self, kind: type[E]) -> list[E]:
        found: list[E] = self._by_kind.get(kind, [])  # type: ignore[assignment]
        return found

    @cached_property
    def library_uses(self) -> list[LibraryUse]:
        return [*self.events(LibraryCall), *self.events(MethodCall)]

    def traced(self, node: ast.AST) -> list[Value]:
        """The values of an expression, in this function or one that it calls, while this function is traced."""
        return [value for trace in self.traces for value in trace.values.get(node, ())]

    @cached_property
    def _by_kind(self) -> dict[type, list[Event]]:
        by_kind: dict[type, list[Event]] = {}
        for events in (*(trace.events for trace in self.traces), self.between):
            for event in events:
                by_kind.setdefault(type(event), []).append(event)
        return by_kind


@dataclass(eq=False)
class Analysis:
    document: Document
    sources: tuple[Source, ...]  # one for each of the document's cells
    functions: dict[Definition, FunctionFacts]  # the document's own, in source order
    logs: tuple[Log, ...]
    users: Mapping[Source, Cell] = field(default_factory=dict)  # the cells of `Document.users`

    def eager(self, node: ast.AST) -> list[Value]:
        """The values of an expression under eager execution. Empty where it never runs."""
        return self._values.get(node, [])

    def symbols(self) -> Iterator[str]:
        return (name for log in self.logs for name in log.symbols)

    @cached_property
    def sets_trainable(self) -> list[Site]:
        """Each `….trainable` that is assigned to, also in the files that import this one."""
        sources = (each for each in self.with_users if "trainable" in each.text)
        return [
            Site(source, node)
            for source in sources
            for node in source.parents
            if isinstance(node, ast.Attribute) and node.attr == "trainable" and not isinstance(node.ctx, ast.Load)
        ]

    @cached_property
    def keras_runs(self) -> dict[Site, list[KerasRun]]:
        """Those in the document's own cells, by place."""
        found: dict[Site, list[KerasRun]] = {}
        for run in (run for log in self.logs for run in log.keras_runs if self.index(run.site.source) is not None):
            found.setdefault(run.site, []).append(run)
        return found

    def maker(self, made: Object) -> Source | None:
        """The cell that made the object."""
        return next((log.source for log in self.logs if made.born in log.births), None)

    @cached_property
    def rerun_alone(self) -> set[Source]:
        """The cells that can run again by themselves: those of every file that has several."""
        counts = Counter(source.path for source in self.with_users)
        return {source for source in self.with_users if counts[source.path] > 1}

    @cached_property
    def writers(self) -> dict[Slot, set[Source]]:
        """Those of them that change each global, and each part of an object from an earlier cell."""
        found: dict[Slot, set[Source]] = {}
        for log in self.logs:
            if log.source and log.source in self.rerun_alone:
                for slot in log.writes:
                    found.setdefault(slot, set()).add(log.source)
        return found

    def index(self, source: Source) -> int | None:
        """Its position in `Document.cells`, as edits name it. None for an imported module, which is never edited."""
        return self._indexes.get(source)

    def place(self, site: Site) -> Place:
        return self.place_of(site.source, *site.span)

    def place_of(self, source: Source, start: int, end: int) -> Place:
        (line, column), (end_line, end_column) = source.position(start), source.position(end)
        index = self.index(source)
        cell = self.users.get(source, Cell("")) if index is None else self.document.cells[index]
        line, end_line = line + cell.first_line - 1, end_line + cell.first_line - 1
        path = source.path and self.document.name_of(source.path)
        return Place(line, column, end_line, end_column, cell.number, cell.execution_count, path, index)

    @cached_property
    def with_users(self) -> tuple[Source, ...]:
        """Its cells, and those of the files that import it."""
        return (*self.sources, *self.users) if self.users else self.sources

    @cached_property
    def _values(self) -> Values:
        merged: Values = {}
        for log in self.logs:
            shared = {node: merged[node] + log.values[node] for node in log.values.keys() & merged.keys()}
            merged |= log.values
            merged |= shared
        return merged

    @cached_property
    def trips(self) -> Counter[ast.AST]:
        """About how often the body of each `for` or `while` runs in all, the loops and calls around it included."""
        total: Counter[ast.AST] = Counter()
        for log in self.logs:
            total.update(log.trips)
        return total

    @cached_property
    def _indexes(self) -> dict[Source, int]:
        return {source: index for index, source in enumerate(self.sources)}
