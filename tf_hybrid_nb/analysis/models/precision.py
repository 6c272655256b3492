"""The float type in which Keras computes: that of each layer, and that of the notebook where its layers agree."""

from __future__ import annotations

from tf_hybrid_nb.analysis.domain import dtypes
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import UNKNOWN, Instance, Py, Value, constant
from tf_hybrid_nb.analysis.models.invocation import Invocation

SETTERS = ("set_floatx", "set_global_policy", "set_dtype_policy", "set_policy")
_CHOSEN, _IN_USE, _POLICY = object(), object(), object()
_DEFAULT = constant("float32")


def floatx(m: Machine) -> str | None:
    """Of variables, losses and metrics. Not known under a mixed policy."""
    return dtypes.named(m.peek(m.records, _IN_USE) or m.peek(m.records, _CHOSEN) or _DEFAULT)


def of_layer(m: Machine, layer: Instance) -> str | None:
    """To which it casts its inputs, and in which it gives its output."""
    policy = m.peek(layer, _POLICY)
    if isinstance(policy, Py) and isinstance(policy.value, str):
        policy = constant(policy.value.removeprefix("mixed_"))
    return dtypes.named(policy) if policy else floatx(m)


def choose(call: Invocation) -> None:
    """For the layers, losses and metrics that are made from now on."""
    m, is_in_use = call.m, call.m.peek(call.m.records, _IN_USE)
    # Keras 3 takes its policy from `floatx` once, for the first layer. Keras 2 goes on following it.
    is_late = call.last == "set_floatx" and (is_in_use or m.peek(m.records, _CHOSEN))
    m.poke(m.records, _CHOSEN, UNKNOWN if is_late and dtypes.named(call.first) != floatx(m) else call.first)
    if is_in_use:
        _note_use(m, call.first)


def initialise(call: Invocation, layer: Instance) -> None:
    m, policy = call.m, call.get(None, "dtype")
    if policy is None or getattr(policy, "kind", "") == "none":
        policy = m.peek(m.records, _CHOSEN) or _DEFAULT
    if dtypes.is_float(dtypes.named(policy) or "float"):
        m.poke(layer, _POLICY, UNKNOWN if "autocast" in call.kwargs else policy)
        _note_use(m, policy)


def _note_use(m: Machine, policy: Value) -> None:
    before = m.peek(m.records, _IN_USE)
    if before is None or (before is not UNKNOWN and dtypes.named(before) != dtypes.named(policy)):
        m.poke(m.records, _IN_USE, policy if before is None else UNKNOWN)
