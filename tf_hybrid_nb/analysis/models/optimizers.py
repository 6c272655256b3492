"""Keras's optimizers: their variables, their schedules, and the few that work otherwise in a graph."""

from __future__ import annotations

from tf_hybrid_nb.analysis.domain import frameworks, surroundings
from tf_hybrid_nb.analysis.domain.events import Creation, OptimizerQuirk
from tf_hybrid_nb.analysis.domain.values import INT, NONE, TRUE, Instance, Tensor, Value
from tf_hybrid_nb.analysis.models import layers, objects, precision
from tf_hybrid_nb.analysis.models.invocation import Invocation

OPERATIONS_PER_UPDATE = 8
_SCHEDULE, _SLOTLESS = object(), object()


def set_up(call: Invocation, made: Instance) -> None:
    call.m.emit(Creation(call.site, "optimizer", made))
    if made.library.endswith(".SGD") and not call.constant(1, "momentum"):
        call.m.poke(made, _SLOTLESS, TRUE)
    if (schedule := call.callbacks()) and not _asks_once(made, schedule[0]):
        call.m.poke(made, _SCHEDULE, schedule[0], call.site)


def _asks_once(optimizer: Instance, rate: Value) -> bool:
    """From 2.11 on, Keras 2 takes a plain function for the rate's first value."""
    return _is_of_late_keras_2(optimizer.library) and not isinstance(rate, Instance)


def _is_of_late_keras_2(name: str) -> bool:
    return name.startswith("tf_keras.") and ".legacy." not in name and not frameworks.keras_is_before(2, 11)


def keeps_slots(optimizer: Instance) -> bool:
    return optimizer.kind == "optimizer" and _SLOTLESS not in optimizer.slots


def _counts_in_python(optimizer: Instance) -> bool:
    return objects.has(optimizer, "counts-in-python") and _is_of_late_keras_2(optimizer.library)


def trains_otherwise_in_a_graph(model: Instance, given: Value | None) -> bool:
    """`given` is the optimizer, or its name, as the model was compiled with it."""
    if isinstance(name := getattr(given, "value", None), str):
        given = Instance("optimizer", f"{model.library.partition('.')[0]}.optimizers.{name.capitalize()}", None)
    return isinstance(given, Instance) and (_counts_in_python(given) or objects.has(given, "copies-weights"))


def method(call: Invocation, optimizer: Instance) -> Value | None:
    m = call.m
    if call.name == "_get_variable_index":
        return INT
    if call.name.startswith("add_"):
        return Tensor(variable="keras")
    if call.name not in ("apply_gradients", "apply", "minimize", "build"):
        return None
    if not m.peek(optimizer, layers.BUILT):
        _build(call, optimizer)
    if call.name == "build":
        return NONE
    if _counts_in_python(optimizer):
        m.emit(OptimizerQuirk(call.site, "counts-in-python", optimizer))
    m.work(OPERATIONS_PER_UPDATE)
    surroundings.change(m, surroundings.VARIABLES, call.site)
    with m.within(autograph=False):
        if schedule := m.peek(optimizer, _SCHEDULE):
            call.call(schedule, *([m.tensor("int64", ())] if isinstance(schedule, Instance) else []))
        if step := m.interpreter.own_attribute(m, optimizer, "update_step", call.site):
            call.call(step, m.tensor(), Tensor(variable="keras"), m.tensor(precision.floatx(m), ()))
    if call.name == "minimize" and call.first in call.callbacks():
        call.call(call.first)
    return NONE


def _build(call: Invocation, optimizer: Instance) -> None:
    m = call.m
    m.poke(optimizer, layers.BUILT, TRUE)
    if not m.peek(optimizer, _SLOTLESS):
        m.emit(Creation(call.site, "optimizer", optimizer))
    if objects.has(optimizer, "copies-weights"):
        m.emit(OptimizerQuirk(call.site, "copies-weights", optimizer))
    bare = (each for each in call.leaves if isinstance(each, Tensor) and each.variable == "tf")
    if objects.has(optimizer, "copies-names") and any((each.rank or 0) < 2 for each in bare):
        m.emit(OptimizerQuirk(call.site, "copies-names", optimizer))
