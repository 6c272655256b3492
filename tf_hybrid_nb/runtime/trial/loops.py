"""A restructured loop as the subject of a trial: both versions run their first steps, and are then stopped."""

from __future__ import annotations

import ast
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.plan.manifest import Manifest, bindings, manifest, successors
from tf_hybrid_nb.report import Restructuring
from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.origins import mentions
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.anchors import Anchor, anchor
from tf_hybrid_nb.runtime.trial.calls import Call
from tf_hybrid_nb.runtime.trial.cells import LOOPS, Definition, Source, calls_to, contains
from tf_hybrid_nb.runtime.trial.installing import Rewrite, edited_texts
from tf_hybrid_nb.runtime.trial.options import MAX_CALLS, MIN_CALLS
from tf_hybrid_nb.runtime.trial.subject import Subject

_FUSED_STEPS = 32
_VERIFY_SECONDS = 2.0
_PACER = "__trial__"
_SHORTENED = "__trial_shortened__"


class _Enough(BaseException):
    """Passes through the user's `except Exception`."""


@dataclass
class _Length:
    """How many steps are verified. The first eager run lowers it if they are slow, and the others follow."""

    steps: int
    settled: bool = False
    earlier: dict[int, int] = field(default_factory=dict)  # iterations of the loops that come first and were cut short

    @tf.autograph.experimental.do_not_convert  # type: ignore[untyped-decorator]
    def shortened(self, loop: int, items: Iterable[Any]) -> Iterable[Any]:
        return self._first(loop, items) if tf.executing_eagerly() else items

    def _first(self, loop: int, items: Iterable[Any]) -> Iterator[Any]:
        started = time.perf_counter()
        for count, item in enumerate(items, 1):
            yield item
            if not self.settled and time.perf_counter() - started > _VERIFY_SECONDS / 4:
                self.earlier.setdefault(loop, count)
            if count == self.earlier.get(loop):
                return


class _Loop:
    """A program whose loop calls `step` at the top of each iteration."""

    def __init__(self, box: Sandbox, run: Callable[[], Any], length: _Length) -> None:
        self._box, self._run, self._length = box, run, length
        self._starts: list[float] = []
        self._is_enough: Callable[[], bool] = lambda: True
        self.calls = [self._verify]

    def step(self) -> None:
        if self._is_enough():
            raise _Enough
        self._box.between_steps()
        self._starts.append(time.perf_counter())

    def steps(self, calls: int) -> int:
        return len(self._starts)

    def warm_up(self, *, traces: bool) -> None:
        self._run_until(lambda: len(self._starts) >= (self._length.steps if traces else 1))

    def burst(self, seconds: float) -> tuple[float, int]:
        # The first step fills the dataset's buffers, and traces a function that is defined on the way to the loop.
        self._run_until(lambda: len(self._starts) > 1 and time.perf_counter() - self._starts[1] >= seconds)
        tf.test.experimental.sync_devices()
        timed = self._starts[1:] or self._starts or [time.perf_counter()]
        return time.perf_counter() - timed[0], len(timed)

    def _verify(self) -> None:
        length = self._length

        def is_enough() -> bool:
            done = len(self._starts)
            if not length.settled and done >= MIN_CALLS and time.perf_counter() - self._starts[0] > _VERIFY_SECONDS:
                length.steps = done
            return done >= length.steps

        try:
            self._run_until(is_enough)
        finally:
            length.settled = True

    def _run_until(self, is_enough: Callable[[], bool]) -> None:
        self._starts, self._is_enough = [], is_enough
        with suppress(_Enough):
            self._run()


class _FusedLoop:
    """A program whose loop is in a graph. It asks `may_step` in each iteration, and is called through `chunk`."""

    def __init__(self, box: Sandbox, run: Callable[[], Any], length: _Length) -> None:
        self._run, self._length = run, length
        self._asked = execution.plain_variable(0, tf.int64)
        self._limit = execution.plain_variable(0, tf.int64)
        self._timing = False
        self._started: float | None = None
        self._burst_steps = length.steps
        self.calls = [lambda: self._run_for(length.steps)]

    @tf.autograph.experimental.do_not_convert  # type: ignore[untyped-decorator]
    def may_step(self) -> Any:
        return self._asked.assign_add(1) <= self._limit

    def chunk(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if self._timing and self._started is None:
            limit = self._limit.numpy()
            self._limit.assign(0)
            with suppress(tf.errors.OpError):
                function(*args, **kwargs)  # makes no step, but traces if the function is a new one
            self._asked.assign(0)
            self._limit.assign(limit)
            self._started = time.perf_counter()
        result = function(*args, **kwargs)
        if self._asked.numpy() > self._limit.numpy():
            raise _Enough
        return result

    def steps(self, calls: int) -> int:
        return int(min(self._asked.numpy(), self._limit.numpy()))

    def warm_up(self, *, traces: bool) -> None:
        self._run_for(self._length.steps)
        self._timing = True

    def burst(self, seconds: float) -> tuple[float, int]:
        self._started = None
        self._run_for(self._burst_steps)
        tf.test.experimental.sync_devices()
        elapsed, steps = time.perf_counter() - (self._started or time.perf_counter()), self.steps(1)
        self._burst_steps = max(MIN_CALLS, int(steps * seconds / max(elapsed, 1e-6)))
        return elapsed, steps

    def _run_for(self, steps: int) -> None:
        self._asked.assign(0)
        self._limit.assign(steps)
        with suppress(_Enough):
            self._run()


def loop_subject(
    document: Document, restructuring: Restructuring, namespace: dict[str, Any], call: Call | None
) -> Subject:
    """`call` runs the function that holds the loop, if one does."""
    old, index = anchor(document, restructuring), restructuring.place.index or 0
    name, fused = restructuring.name.rpartition(".")[2], restructuring.kind == "fuse"
    stated, texts = manifest(document, restructuring.repair), edited_texts(document, restructuring.repair)
    new = Source(texts[index])
    installed = {node for binding, node in bindings(index, new.tree).items() if binding in stated.defines}
    numbers = successors(document, restructuring.repair, index, old.source.tree.body.index(old.statement))
    original = [old.statement]
    replacement = [] if old.host else [new.tree.body[at] for at in numbers if new.tree.body[at] not in installed]
    before, after = _stored(original), _stored(replacement)
    lost = {
        name for name in before | after if before[name] != after[name]
    }  # locals of the new function, or its caller's
    roots = call.roots() if call else [("the loop", FunctionType(old.source.compiled(original), namespace))]
    assert old.loop is not None
    _shorten_earlier_loops(old, new)
    old.loop.body.insert(0, _statement(f"{_PACER}.step()"))
    (_pace_fused if fused else _pace_extracted)(new.tree, name)
    length = _Length(_FUSED_STEPS if fused else MAX_CALLS)

    def side(
        tree: ast.Module, block: Sequence[ast.stmt], kind: Any, cells: Mapping[int, str], parts: Manifest
    ) -> Callable[[Sandbox], Any]:
        paced = ast.unparse(tree)
        rewrite, source = Rewrite(document, {**cells, index: paced}, parts, namespace), Source(paced)
        code = source.compiled([source.tree.body[tree.body.index(statement)] for statement in block if not call])

        def prepare(box: Sandbox) -> Any:
            box.keep_globals(namespace, {_PACER, _SHORTENED, *mentions(code).globals})
            namespace[_SHORTENED] = length.shortened
            rewrite.install(box)
            namespace[_PACER] = kind(box, rewrite.graph_call(call) if call else lambda: exec(code, namespace), length)
            return namespace[_PACER]

        return prepare

    hosts = tuple((each, each) for each, _ in stated.replaces if (each.cell, each.dotted) == (index, old.host))
    return Subject(
        restructuring.name,
        roots,
        side(old.source.tree, original, _Loop, {}, Manifest(replaces=hosts)),
        side(new.tree, replacement, _FusedLoop if fused else _Loop, texts, stated),
        repaired=True,
        unit="step",
        # A fused loop is stopped inside its graph, before its caller has recorded the last steps.
        compares_state=lambda label: not fused and label not in lost,
        notes=("Of a fused loop, the variables and the printed text are compared.",) * fused,
    )


def _stored(block: Sequence[ast.stmt]) -> Counter[str]:
    """How often the statements bind each name, those local to functions that they define aside."""
    return Counter(
        node.id for node in _own_nodes(block) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )


def _own_nodes(block: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for node in block:
        yield node
        if not isinstance(node, Definition):
            yield from _own_nodes(list(ast.iter_child_nodes(node)))


def _shorten_earlier_loops(old: Anchor, new: Source) -> None:
    """An evaluation loop may come after a whole epoch of training, which both sides would have to sit through."""
    assert old.loop is not None
    hosts = [node for node in ast.walk(old.statement) if isinstance(node, Definition) and contains(node, old.loop)]
    scope = hosts[-1].body if hosts else [old.statement]
    earlier = {
        ast.dump(node): number
        for number, node in enumerate(_own_nodes(scope))
        if isinstance(node, ast.For) and (node.end_lineno or 0) < old.loop.lineno
    }
    sides = [
        [
            (earlier[dump], node)
            for node in ast.walk(tree)
            if isinstance(node, ast.For) and (dump := ast.dump(node)) in earlier
        ]
        for tree in (old.source.tree, new.tree)
    ]
    if len(sides[0]) == len(sides[1]):  # else the rewrite has changed one, or moved it into its graph
        for number, loop in (*sides[0], *sides[1]):
            loop.iter = ast.Call(ast.Name(_SHORTENED, ast.Load()), [ast.Constant(number), loop.iter], [])


def _statement(text: str) -> ast.stmt:
    return ast.parse(text).body[0]


def _pace_extracted(tree: ast.Module, name: str) -> None:
    calls = calls_to(name, tree)
    loops = [node for node in ast.walk(tree) if isinstance(node, LOOPS) and calls and contains(node, calls[0])]
    if not loops:
        raise Refused(f"No loop calls `{name}`, so its steps cannot be counted.")
    loops[-1].body.insert(0, _statement(f"{_PACER}.step()"))


def _pace_fused(tree: ast.Module, name: str) -> None:
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node.name == name]
    loops = [node for function in functions for node in ast.walk(function) if isinstance(node, LOOPS)]
    if not loops:
        raise Refused(f"`{name}` has no loop whose steps could be counted.")
    loops[0].body.insert(0, _statement(f"if not {_PACER}.may_step(): break"))
    for call in calls_to(name, tree):
        call.func, call.args = ast.parse(f"{_PACER}.chunk", mode="eval").body, [call.func, *call.args]
