"""Libraries that work on concrete values: `math`, `random`, scipy, scikit-learn, pandas, plotting and the like."""

from __future__ import annotations

import math

from tf_hybrid_nb.analysis.domain import dtypes, rows, surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import LibraryCall
from tf_hybrid_nb.analysis.domain.lattice import element, join_all, known_integers, members, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    BOOL,
    CONTENT,
    NONE,
    REST,
    UNKNOWN,
    Array,
    Instance,
    Items,
    ListObject,
    Method,
    Py,
    Shaped,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.models import arrays, builtins, frames, iterables, results, shapes
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

_EVALUATIONS = 200  # a guess at how often a solver calls back


def call(call: Invocation) -> Value:
    m, module = call.m, call.name.partition(".")[0]
    if call.row and call.row.result == "tqdm.std.tqdm":
        if call.last.endswith("range"):
            return iterables.MODELS["range"](call)
        return call.first if call.args else by_row(call)
    if module == "random" and call.row:
        return random_draw(call)
    if module == "math" and call.row and call.row.result in ("int", "float", "bool"):
        return _math(call, call.row.result)
    if module == "json":
        for each in call.leaves:
            m.misuse(each, call.site, "serialises it as JSON")
    if call.last == "train_test_split":
        return m.list_of([_subset(call, each) for each in call.args for _ in "ab"])
    if call.name in ("sklearn.utils.shuffle", "sklearn.utils.resample") and call.args:
        m.touch(call.leaves)
        parts = [_subset(call, each) for each in call.args]
        return m.list_of(parts) if len(parts) > 1 else parts[0]
    if call.name.startswith("sklearn.datasets.") and (call.last.startswith("make_") or "return_X_y" in call.kwargs):
        is_regression = any(word in call.last for word in ("regression", "diabetes", "housing", "friedman"))
        return sequence(
            "tuple", [m.array("float64", (None, None)), m.array("float64" if is_regression else "int64", (None,))]
        )
    if call.action == "change" and isinstance(call.first, ListObject):
        return _keep_sorted(call, call.first)
    return by_row(call)


def by_row(call: Invocation, receiver: Instance | None = None) -> Value:
    """A call that has no model of its own."""
    m, row = call.m, call.row
    if not row or row.accepts("*") != "tensor":
        m.touch(call.leaves)
    _run_callbacks(call)
    if not row:
        unfollowed.handed_over(m, [*call.args, *call.kwargs.values()], call.site)
    if call.action == "change" and not receiver:
        arrays.overwrite(call, call.first)

    def array(_: int) -> Value:
        assert row is not None
        if "array" not in str(row.result):
            return m.tensor()
        like = call.first if row.shape == "same" and isinstance(call.first, Shaped) else Shaped()
        dtype = like.dtype or (_float_dtype(call) if row.dtype == "real" else dtypes.of_result(row, None))
        return arrays.result(call, dtype, () if row.shape == "scalar" else like.shape)

    made = results.described(call, array, receiver)
    if isinstance(made, Instance) and made is not receiver:
        if made.kind == "random":
            return seeded_generator(call)
        if made.kind == "frame":
            frames.set_dtype(m, made, dtypes.named(call.get(None, "dtype")) or _float_dtype(call))
    return made


def _keep_sorted(call: Invocation, owner: ListObject) -> Value:
    each = join_all([*members(call.m.items(owner)), *call.args[1:2]])
    call.m.write(owner, CONTENT, Items("list", None, each), call.site, call.last, each)
    return each


def _float_dtype(call: Invocation) -> str | None:
    """These libraries work in float64, unless they are given float32."""
    given = {
        each.dtype if isinstance(each, Shaped) else frames.dtype_of(call.m, each)
        for each in call.leaves
        if isinstance(each, (Shaped, Instance))
    }
    if None in given or any(isinstance(each, Unknown) for each in call.leaves):
        return None
    return "float32" if "float32" in given and "float64" not in given else "float64"


def _subset(call: Invocation, whole: Value) -> Value:
    if isinstance(whole, Instance):
        return whole
    described = shapes.describe(call.m, whole, call.site)
    return call.m.array(
        described.dtype if isinstance(whole, Array) else None, (None, *shapes.without_first(described.shape))
    )


def _run_callbacks(call: Invocation) -> None:
    """A solver calls back with numbers and needs numbers in return."""
    m = call.m
    for callback in call.callbacks():
        if call.has("passes-numbers"):
            result = frames.call_with_numbers(call, callback, *([m.array("float64")] * (call.last == "odeint")))
        elif call.has("solves") and not m.trace:
            result = _solve(call, callback)
        elif not call.row or call.row.accepts("*") == "tensor":  # it is not known to need what comes back
            call.call(callback, **{REST: UNKNOWN})
            continue
        else:
            with m.playing("py_function"):
                result = call.call(callback, m.array(), **{REST: UNKNOWN})
        if tensors := m.tensors([result]):
            m.emit(LibraryCall(call.site, call.name, tuple(call.args), call.kwargs, tensors))


def _solve(call: Invocation, callback: Value) -> Value:
    """It is called over and over with float64 values, and then with what `args` holds."""
    m = call.m
    start = call.get(2, "y0") if call.last == "solve_ivp" else call.get(1, "x0")
    state = m.array("float64", (shapes.describe(m, start or UNKNOWN, call.site).dim(0),))
    given = [m.array("float64", ()), state] if call.last == "solve_ivp" else [state]
    more = m.frozen(call.kwargs.get("args", sequence("tuple", [])))
    rest = more.items if isinstance(more, Items) and more.items is not None and len(call.args) < 4 else None
    results = []

    def once(_: Value) -> None:
        results.append(call.call(callback, *given, *(rest or ()), **({REST: UNKNOWN} if rest is None else {})))

    m.interpreter.repeat(m, Items("iterator", None, NONE, constant(_EVALUATIONS)), call.site, once)
    return results[-1]


def _math(call: Invocation, kind: str) -> Value:
    call.m.touch(call.leaves)
    if call.tensors:
        return builtins.as_if_repaired(call, "bool" if kind == "bool" else None)
    if kind == "bool":
        return BOOL
    scalars = [each for each in call.leaves if isinstance(each, Py)]
    for each in scalars:
        call.m.need_number(each, call.site)
    if (
        call.last in ("ceil", "floor", "sqrt")
        and len(scalars) == 1
        and scalars[0].known
        and scalars[0].numeric
        and 0 <= scalars[0].value < 1e15
    ):
        return constant(getattr(math, call.last)(scalars[0].value))
    is_whole = kind == "int" or (call.last == "prod" and all(each.kind == "int" for each in scalars))
    varies = max((each.varies for each in scalars), default=1) if len(scalars) == len(call.leaves) else call.m.repeats
    return Py("int" if is_whole else "float", varies=varies)


def random_draw(call: Invocation) -> Value:
    m = call.m
    match call.last:
        case "Random" | "SystemRandom":
            return seeded_generator(call)
        case "choice":
            return element(m.interpreter.iterate(m, call.first, call.site, "choice"))
        case "sample" | "choices":
            size = call.get(1, "k")
            each = element(m.interpreter.iterate(m, call.first, call.site, "sample"))
            return m.new_list(Items("list", None, each, size if isinstance(size, Py) else Py("int")))
        case "shuffle" if isinstance(call.first, ListObject):
            items = m.items(call.first)
            m.poke(call.first, CONTENT, Items("list", None, element(items), items.length), call.site)
            return NONE
        case "seed" | "shuffle":
            return NONE
        case "randint" | "randrange":
            return Py("int", varies=min(m.repeats, span(call, inclusive=call.last == "randint")))
    return m.computed("float")


def span(call: Invocation, inclusive: bool = False) -> int:
    """How many whole numbers lie between a draw's bounds."""
    bounds = known_integers(call.args[:2])
    if not bounds:
        return call.m.repeats
    return max(1, int(bounds[-1] - (bounds[0] if len(bounds) == 2 else 0)) + inclusive)


def seeded_generator(call: Invocation) -> Instance:
    """One that is made from a constant seed gives the same numbers each time that it is made."""
    seed = call.get(0, "seed")
    is_fixed = isinstance(seed, Py) and seed.varies == 1
    return call.m.instance("seeded-random" if is_fixed else "random", call.name, call.site)


def method(call: Invocation, receiver: Instance) -> Value:
    m = call.m
    m.read(receiver, CONTENT, call.site.node)
    if receiver.kind == "frame" and (found := frames.method(call, receiver)):
        return found
    if receiver.library == "contextlib.ExitStack" and call.name == "enter_context":
        entered: list[Value] = []
        m.interpreter.enter_context(m, call.first, call.site, entered.append)
        return entered[-1]
    if receiver.library.startswith("pathlib.") and call.name.startswith("write_"):
        surroundings.change(m, surroundings.file(m, receiver), call.site)
    if not m.trace and call.action == "change":
        m.poke(receiver, CONTENT, Unknown(), call.site)
    elif not m.trace and not call.row:
        m.heap.set(receiver, CONTENT, unfollowed.Doubted(Unknown(), call.site))
    return by_row(call, receiver)


def attribute(m: Machine, owner: Instance, name: str, site: Site) -> Value:
    m.read(owner, CONTENT, site.node)
    row = rows.of_method(owner, name)
    if owner.kind == "frame" and (name == "values" or not row):  # any other name is a column, or an accessor
        return frames.values(m, owner) if row else frames.attribute(owner)
    if row and "attribute" in row.traits:
        made = by_row(Invocation(m, name, (), {}, site, row, [], ()), owner)
        if isinstance(made, Instance):
            made.born = owner.born
        return made
    return Method(owner, name) if row else UNKNOWN
