"""Recording each `fit`, `evaluate` and `predict`, with what decides whether it can be made cheaper."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tf_hybrid_nb.analysis.domain.facts import KerasRun
from tf_hybrid_nb.analysis.domain.lattice import members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Dynamic, Instance, Items, Py, Shaped, Table, Value, Varying
from tf_hybrid_nb.analysis.models import layers
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

COMPILED, _OPTIONS, _JIT, _OPTIMIZER, _ALL_EAGER = (object() for _ in range(5))
_MOST_PARTS = 500


def compiled(call: Invocation, model: Instance) -> None:
    call.m.poke(model, _OPTIONS, Table(tuple(call.kwargs)), call.site)
    call.m.poke(model, _JIT, Table((call.get(None, "jit_compile"),)))
    call.m.poke(model, _OPTIMIZER, Table((call.get(0, "optimizer"),)))
    call.m.poke(model, "run_eagerly", call.get(None, "run_eagerly") or Py("bool", False), call.site)


def switch_all(call: Invocation) -> None:
    """`tf.config.run_functions_eagerly`."""
    call.m.poke(call.m.records, _ALL_EAGER, call.first, call.site)


def switches(m: Machine, model: Instance | None = None) -> tuple[Site, ...]:
    """The places that have turned graphs off, for all functions or for this model."""
    bindings = (m.heap.get(m.records, _ALL_EAGER), model and m.heap.get(model, "run_eagerly"))
    return tuple(each.site for each in bindings if each and each.site and getattr(each.value, "value", None) is True)


def batch_of(m: Machine, model: Instance, data: Value, site: Site) -> Value:
    """A model that runs eagerly is judged as Keras would trace it, with the number of rows left open."""
    if not switches(m, model):
        return data
    if isinstance(data, Shaped):
        rest = data.shape[1:] if data.shape[:1] != (...,) else data.shape
        rest = tuple(None if isinstance(each, Varying) else each for each in rest)
        return replace(data, shape=(Dynamic(site, by_keras=True), *rest))
    listed = m.frozen(data)
    if isinstance(listed, Items) and listed.items is not None:
        return sequence(listed.kind, [batch_of(m, model, each, site) for each in listed.items])
    return data


@contextmanager
def recorded(call: Invocation, model: Instance) -> Iterator[list[Value]]:
    """Around the walk of what Keras runs. The list takes the result."""
    m, results = call.m, list[Value]()
    if trace := m.trace:
        touched, operations = trace.touches_tensors, trace.operations
        yield results
        trace.touches_tensors, trace.steps = touched, trace.steps + 1
        trace.operations_in_keras += trace.operations - operations
        trace.keras_calls.add(call.name)
        return
    start, depth, converts = len(m.log.calls), len(m.callers), m.converts
    m.converts = not (switches(m, model) and layers.is_keras_3(model))
    try:
        yield results
    finally:
        m.converts = converts
    steps = (each for each in m.log.calls[start:] if len(each.callers) == depth and each.role != "py_function")
    parts = _parts(m, model)
    run = KerasRun(
        call.site,
        call.name,
        model,
        parts,
        m.frozen(results[0]) if results else None,
        m.repeats,
        m.around,
        m.rows(model, _OPTIONS),
        layers.may_draw(m, model) or any(not isinstance(each, Instance) or each.cls for each in parts),
        switches(m, model),
        tuple(dict.fromkeys(each.definition for each in steps if not each.definition.sets_up)),
        frozenset(each.definition for each in m.log.calls[start:] if each.role != "py_function"),
        options.site if (options := m.heap.get(model, _OPTIONS)) else None,
        next(iter(m.rows(model, _JIT)), None),
        next(iter(m.rows(model, _OPTIMIZER)), None),
    )
    m.log.keras_runs.append(run)


def _parts(m: Machine, model: Instance) -> tuple[Value, ...]:
    given = m.peek(model, COMPILED)
    found: dict[Value, None] = dict.fromkeys([model, *(members(given) if isinstance(given, Items) else ())])
    pending = [model]
    while pending and len(found) < _MOST_PARTS:
        for part in map(primary, layers.inner(m, pending.pop())):
            pending += [part] if isinstance(part, Instance) and part not in found else []
            found[part] = None
    return tuple(found)
