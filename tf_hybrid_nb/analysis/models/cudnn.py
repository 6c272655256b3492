"""The recurrent layers that Keras 3 hands to cuDNN, and the padding that decides whether cuDNN takes their mask.

Padding is not followed through arrays and datasets: any that the notebook does may reach any layer.
"""

from __future__ import annotations

from collections.abc import Iterable

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import frameworks, symbols
from tf_hybrid_nb.analysis.domain.events import CudnnRun, MaskMade, Padding, Side
from tf_hybrid_nb.analysis.domain.lattice import primary
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import NONE, TRUE, UNSET, Instance, Py, Symbol, Table, Value
from tf_hybrid_nb.analysis.models import masks
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

_FITS, _PADDED, _RUNNERS = object(), object(), object()
_LAYERS = ("keras.layers.LSTM", "keras.layers.GRU")
# Any other value keeps cuDNN out. With `use_cudnn=True`, eager execution does not fall back either.
_NEEDED = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "recurrent_dropout": 0,
    "unroll": False,
    "use_bias": True,
    "reset_after": True,
    "use_cudnn": "auto",
}
_PAD_ON_THE_RIGHT = ("padded_batch", "bucket_by_sequence_length", "to_tensor", "sequence_mask", "TextVectorization")
_SIDES: dict[object, Side] = {"pre": "left", "post": "right"}


def initialise(call: Invocation, layer: Instance) -> None:
    row = knowledge.lookup(layer.library)
    if not row or layer.library not in _LAYERS or frameworks.keras_is_before(3, 2):  # those keep masks from cuDNN
        return
    given = row.place(call.args, call.kwargs)
    if all(_may_be(primary(value), _NEEDED[name]) for name, value in given if name in _NEEDED):
        call.m.poke(layer, _FITS, TRUE, call.site)
        call.m.poke(call.m.records, _FITS, TRUE)


def _may_be(value: Value, needed: object) -> bool:
    if isinstance(value, Symbol):
        return symbols.last(value.name) == needed
    return not isinstance(value, Py) or (value.kind != "none" and value.value in (needed, UNSET))


def note_padding(call: Invocation) -> None:
    if call.last == "pad_sequences":
        side = _SIDES.get(call.constant(3, "padding", default="pre"), "unknown")
    elif call.last in _PAD_ON_THE_RIGHT:
        side = "right"
    else:
        return
    m = call.m
    if side not in dict(known := m.rows(m.records, _PADDED)):
        m.poke(m.records, _PADDED, Table((*known, (side, call.site))))
        m.emit(Padding(call.site, side))
        m.log.between += [(runner, Padding(call.site, side)) for runner in m.rows(m.records, _RUNNERS)]


def note_run(m: Machine, paths: Iterable[tuple[Instance, ...]], kwargs: dict[str, Value], site: Site) -> None:
    """`paths` lead from the layer that is called to each of its parts."""
    if not m.peek(m.records, _FITS):
        return
    if not m.trace:  # a later call with the same signature is not traced again, however its data is padded
        if new := [each for each in m.callers if each not in m.rows(m.records, _RUNNERS)]:
            m.poke(m.records, _RUNNERS, Table((*m.rows(m.records, _RUNNERS), *new)))
        return
    is_given_mask = getattr(kwargs.get("mask", NONE), "kind", None) != "none"
    for *owners, layer in paths:
        if masks.makes_mask(layer):
            m.emit(MaskMade(site))
        if (fits := m.heap.get(layer, _FITS)) and fits.site:
            is_copied = any(each.library.endswith(".Bidirectional") for each in owners)
            m.emit(CudnnRun(site, fits.site, is_given_mask, is_copied))
            for side, where in m.rows(m.records, _PADDED):
                m.emit(Padding(where, side))


def may_get_mask(parts: Iterable[Value]) -> bool:
    """Whether cuDNN may, in a model with these parts. For after the walk."""
    layers = [each for each in parts if isinstance(each, Instance)]
    return any(_FITS in each.slots for each in layers) and any(map(masks.makes_mask, layers))
