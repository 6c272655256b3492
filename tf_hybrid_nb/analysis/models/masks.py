"""Keras's masks, which travel on a tensor's Python object and so do not cross into or out of a graph."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.analysis.domain import symbols
from tf_hybrid_nb.analysis.domain.events import LostMask
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import TRUE, Instance, Tensor, Value
from tf_hybrid_nb.analysis.models import objects
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

_MAKES_MASK = object()


def initialise(call: Invocation, layer: Instance) -> None:
    if layer.library.endswith(".Masking") or call.constant(None, "mask_zero") is True:
        call.m.poke(layer, _MAKES_MASK, TRUE)


def makes_mask(layer: Instance) -> bool:
    classes = layer.cls.mro if layer.cls else ()
    return _MAKES_MASK in layer.slots or any("compute_mask" in each.slots for each in classes)


def through(m: Machine, layer: Instance, given: Value, result: Value, site: Site) -> Value:
    """The result of one of Keras's own layers, with the mask that it has."""
    mask, name = given.mask if isinstance(given, Tensor) else None, symbols.last(layer.library)
    if mask and isinstance(given, Tensor) and objects.has(layer, "uses-mask"):
        if isinstance(mask, Site):
            m.emit(LostMask(mask, site))
        elif given.returned and not m.trace:
            m.log.between.append((given.returned.definition, LostMask(given.returned.site, site)))
    if not isinstance(result, Tensor):
        return result
    if mask and isinstance(given, Tensor) and objects.has(layer, "passes-mask"):
        return replace(result, mask=mask, returned=given.returned)
    return replace(result, mask=True) if name in ("Masking", "Embedding") and m.peek(layer, _MAKES_MASK) else result
