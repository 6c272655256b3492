"""Walking a whole document. A cell whose text and inputs are as in an earlier walk is replayed, not walked."""

from __future__ import annotations

import ast
import gc
import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from tf_hybrid_nb.analysis.domain import frameworks, switches, unfollowed
from tf_hybrid_nb.analysis.domain.events import Context
from tf_hybrid_nb.analysis.domain.facts import Analysis, Around, FunctionFacts, Log
from tf_hybrid_nb.analysis.domain.heap import Changes, Mark
from tf_hybrid_nb.analysis.domain.lattice import same
from tf_hybrid_nb.analysis.domain.machine import Frame, Machine, OutOfBudget
from tf_hybrid_nb.analysis.domain.sightings import Sightings
from tf_hybrid_nb.analysis.domain.values import (
    UNKNOWN,
    Binding,
    Class,
    Function,
    Instance,
    Object,
    Scope,
    Symbol,
    Table,
    clock,
)
from tf_hybrid_nb.analysis.interpreter import entries, expressions, names, statements, unread
from tf_hybrid_nb.analysis.interpreter.modules import Modules
from tf_hybrid_nb.analysis.tracing import eager, live, uncalled
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.masking import has_run_line, hides_python, written_module
from tf_hybrid_nb.syntax.definitions import Definition, definitions_of
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site, Source, forget_cells, parse, parse_module

STEPS_PER_STATEMENT = 150_000
_STEPS_PER_CHARACTER = 10  # so that a whole document's time stays linear in its size
_STACK_FRAMES = 4000
_VERSIONS_KEPT = 5  # of each cell's walk
_SESSIONS_KEPT = 2

_lock = threading.Lock()
_sessions: dict[Hashable, _Session] = {}


def analyse(
    document: Document, namespace: Mapping[str, object] | None = None, opened: Set[Site] = frozenset()
) -> Analysis:
    """`namespace` holds a kernel's globals, which fill in what the text does not show.

    The `opened` switches go both ways, whatever the constants say.
    """
    occurrences: Counter[str] = Counter()
    sources = []
    for cell in document.cells:
        sources.append(parse(cell.source, occurrences[cell.source]))
        occurrences[cell.source] += 1
    with _lock, room_to_work():
        return _walk_cached(document, tuple(sources), opened, namespace)


@contextmanager
def room_to_work() -> Iterator[None]:
    """A deeper stack, and no garbage collection: nearly all that a walk allocates stays alive."""
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _STACK_FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()


@contextmanager
def one_off() -> Iterator[None]:
    """For a document that will not be seen again. Its facts go before the garbage collector has to move them."""
    with room_to_work():
        try:
            yield
        finally:
            _forget_documents()


def forget() -> None:
    """Empty the caches."""
    _forget_documents()
    parse_module.cache_clear()


def _forget_documents() -> None:
    with _lock:
        _sessions.clear()
        forget_cells()


def _walk_cached(
    document: Document, sources: tuple[Source, ...], opened: Set[Site], namespace: Mapping[str, object] | None
) -> Analysis:
    place = document.path, document.folder, document.root, document.reads_hidden
    key = place, document.keeps_callers, document.users, document.observed, namespace is None
    session = _sessions.pop(key, None)  # a walk that is interrupted does not put it back
    if session is None or session.modules.changed():
        session = _Session(Modules(document, None if namespace is None else live.locate))
    with nullcontext() if namespace is None else session.live.reading(namespace, sources):
        analysis = session.walk(document, sources, opened)
    _sessions[key] = session
    if len(_sessions) > _SESSIONS_KEPT:
        del _sessions[next(iter(_sessions))]
    return analysis


def _unchanged(owner: Object, key: Hashable, then: Binding | None) -> bool:
    """A cell of imports that is walked again binds the same library symbols anew."""
    if key is unfollowed.ALL_NAMES and then and isinstance(then.value, Table):
        return owner.slots.keys() <= set(then.value.rows)
    now = owner.slots.get(key)
    return now is then or (
        now is not None and then is not None and isinstance(now.value, Symbol) and same(now.value, then.value)
    )


class _Walk(NamedTuple):
    inputs: Changes
    log: Log
    age: int


class _Session:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.machine = Machine(entries, expressions.evaluators(), eager.call, modules)
        self.live = live.Namespace(self.machine)
        self._walks: dict[Hashable, list[_Walk]] = {}
        self._facts: dict[Hashable, tuple[FunctionFacts, int]] = {}
        self._cell_marks: list[Mark] = []
        self._users: dict[str | None, tuple[Scope, list[Source]]] = {}
        self._age = 0
        self._budget = 0

    def walk(self, document: Document, sources: tuple[Source, ...], opened: Set[Site]) -> Analysis:
        m = self.machine
        self._age += 1
        m.sightings = Sightings(document.observed) if document.observed else None
        self._budget = 2 * STEPS_PER_STATEMENT + _STEPS_PER_CHARACTER * sum(len(source.text) for source in sources)
        gathered = _Gathered(sources)
        self._cell_marks.append(m.heap.start_cell())
        switches.open_all(m, opened)
        frameworks.choose_keras(m, sources)
        for module in document.modules:
            self._remembered(module, partial(self.modules.give, m, module))
        for source in sources:
            gathered.add(self._remembered(source, partial(self._cell, source)))
        users = {source: cell for user in document.users for source, cell in self._user(document, user, gathered)}
        self._go_deeper(gathered)
        pending = [definition for definition, facts in gathered.functions.items() if not facts.calls]
        may_import_later = any(name in source.text for source in sources for name in frameworks.TENSORFLOWS)
        if not may_import_later and frameworks.other_framework(gathered.logs, sources):
            pending = []  # none of its functions gets a verdict
        for definition in uncalled.outermost_first(pending):
            if not gathered.functions[definition].calls:
                self._call_on_paper(definition, gathered)
        while self._cell_marks:  # cell by cell, so that each object is left as the cell that made it left it
            m.heap.undo(self._cell_marks.pop())
        recent = self._age - 4 * _VERSIONS_KEPT
        self._walks = {key: walks for key, walks in self._walks.items() if walks[0].age > recent}
        functions = {definition: self._kept(facts) for definition, facts in gathered.functions.items()}
        self._facts = {key: kept for key, kept in self._facts.items() if kept[1] > recent}
        return Analysis(document, sources, functions, tuple(gathered.logs), users)

    def _go_deeper(self, gathered: _Gathered) -> None:
        """Make the calls that lay past the limit of depth, so that what they reach is judged by its arguments."""
        made: set[Definition] = set()
        for log in gathered.logs:  # each call adds one
            for definition, (function, arguments) in log.too_deep.items():
                if definition not in made:
                    made.add(definition)
                    action = partial(uncalled.call_with, self.machine, function, arguments)
                    gathered.add(self._remembered((log, definition), partial(self._assumed, action, definition)))

    def _call_on_paper(self, definition: Definition, gathered: _Gathered) -> None:
        function = gathered.made.get(definition)
        receiver = gathered.instances.get(function.owner) if function and function.owner else None
        graph = gathered.functions[definition].graph if definition in gathered.functions else None
        action = partial(uncalled.call, self.machine, definition, function, receiver, graph)
        key = definition, function, receiver, graph
        gathered.add(self._remembered(key, partial(self._assumed, action, definition)))

    def _user(self, document: Document, user: Document, gathered: _Gathered) -> Iterable[tuple[Source, Cell]]:
        """Walk a file that imports the document, with globals of its own, and then what it never calls."""
        m, own, logs = self.machine, self.machine.globals, len(gathered.logs)
        if user.path not in self._users:
            parsed = [parse_module(cell.source, str(user.path)) for cell in user.cells]
            self._users[user.path] = Scope(None, is_module=True), parsed
        m.globals, cells = self._users[user.path]
        spare, self._budget = self._budget, 2 * STEPS_PER_STATEMENT
        with self.modules.imported_by(user, document, own):
            for source in cells:
                gathered.add(self._remembered(source, partial(self._cell, source)))
            for definition in uncalled.outermost_first(each for it in cells for each in definitions_of(it).values()):
                if all(log.values.keys().isdisjoint(definition.nodes) for log in gathered.logs[logs:]):
                    self._call_on_paper(definition, gathered)
        m.globals, self._budget = own, spare
        return zip(cells, user.cells, strict=True)

    def _kept(self, facts: FunctionFacts) -> FunctionFacts:
        """The same object as in an earlier walk, if nothing in it has changed."""
        key = facts.definition, facts.graph, *facts.calls, *facts.traces, *facts.between
        kept = self._facts[key][0] if key in self._facts else facts
        self._facts[key] = kept, self._age
        return kept

    def _remembered(self, key: Hashable, action: Callable[[], None]) -> Log:
        m, walks = self.machine, self._walks.get(key, [])
        mark = m.heap.start_cell()
        self._cell_marks.append(mark)
        for walk in walks:
            if all(_unchanged(owner, name, binding) for (owner, name), binding in walk.inputs.items()):
                for (owner, name), binding in walk.log.writes.items():
                    m.heap.set(owner, name, binding)
                break
        else:
            m.log, m.set_up = Log(), set()
            m.values = m.log.values
            action()
            m.log.writes, m.log.births = m.heap.after(mark), range(mark.time, next(clock))
            walk = _Walk(m.heap.inputs, m.log, self._age)
        others = [each for each in walks if each is not walk]
        self._walks[key] = [walk._replace(age=self._age), *others][:_VERSIONS_KEPT]
        return walk.log

    def _cell(self, source: Source) -> None:
        m = self.machine
        m.role, m.log.source = "eager", source
        if hides_python(source.text) or source.fault:
            unread.run(m, source.text, None)
        if written := written_module(source.text):
            self.modules.write(m, *written)
        scripts_read: list[bool] = []
        for script in source.runs:
            if not self._bounded(lambda: scripts_read.append(self.modules.run_script(m, script)), None):  # noqa: B023
                scripts_read.append(False)
        # What the first line of `%%timeit` assigns is gone after the cell, and no function sees it.
        set_up = list(filter(source.is_on_magic_line, source.tree.body)) if "%%timeit" in source.text else []
        own_names = dict.fromkeys(assigned_names(set_up), Scope(m.globals)) if set_up else {}
        for node in source.tree.body:
            m.frame, site = Frame(source, m.globals, outer_names=dict(own_names)), Site(source, node)
            m.around = Around(site)
            if not self._bounded(partial(statements.run, m, [node]), site):
                m.frame = Frame(source, m.globals)
                unread.run(m, site.text, site)
                for name in assigned_names([node]):
                    names.bind(m, name, UNKNOWN, site)
            if not all(scripts_read) and has_run_line(source.text, *site.span):
                unread.run(m, None, site)

    def _assumed(self, action: Callable[[], None], definition: Definition) -> None:
        self.machine.role = "assumed"
        self._bounded(action, definition.site, definition)

    def _bounded(self, action: Callable[[], object], site: Site | None, *affected: Definition) -> bool:
        """Run within the budget. Where it runs out, no function that was involved can be called ready."""
        m = self.machine
        m.fuel = granted = max(min(STEPS_PER_STATEMENT, self._budget), STEPS_PER_STATEMENT // 300)
        calls_before, role = len(m.log.calls), m.role
        try:
            action()
        except (OutOfBudget, RecursionError):
            for definition in {*affected, *(call.definition for call in m.log.calls[calls_before:])}:
                unread.doubt(m, definition, "its callers have too many paths to follow")
            if site and not isinstance(site.node, ast.FunctionDef):
                m.log.unfinished.append(site)
            return False
        finally:
            self._budget -= granted - m.fuel
            m.frames, m.context, m.repeats, m.passes, m.role = [], Context(), 1, 1, role
            m.around = Around()
        return True


class _Gathered:
    """The logs of a walk, sorted by function."""

    def __init__(self, sources: tuple[Source, ...]) -> None:
        self.functions = {each: FunctionFacts(each) for source in sources for each in definitions_of(source).values()}
        self.made: dict[Definition, Function] = {}
        self.instances: dict[Class, Instance] = {}
        self.logs: list[Log] = []

    def add(self, log: Log) -> None:
        self.logs.append(log)
        for call in log.calls:
            if facts := self.functions.get(call.definition):
                facts.calls.append(call)
        for trace in log.traces:
            if facts := self.functions.get(trace.definition):
                facts.traces.append(trace)
        for definition, event in log.between:
            if facts := self.functions.get(definition):
                facts.between.append(event)
        for definition, graph in log.graphs:
            if facts := self.functions.get(definition):
                facts.graph = graph
        for made in log.made:
            if isinstance(made, Function):
                self.made[made.definition] = made
            elif isinstance(made, Instance) and made.cls:
                self.instances.update(dict.fromkeys(made.cls.mro, made))
