"""`layer.trainable`, which a trace keeps as it found it."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Binding, Instance, Py, Value, constant
from tf_hybrid_nb.syntax.source import Site

FROZEN = object()  # the slot for those among a layer and its parts that are not trainable
NONE_FROZEN = Binding(constant(frozenset()), None)  # what an empty slot stands for


def read(m: Machine, layer: Instance, node: ast.AST) -> None:
    m.read(layer, FROZEN, node)


def set_trainable(m: Machine, parts: set[Instance], holders: set[Instance], flag: Value, site: Site) -> None:
    """Keras sets the flag on all parts of a layer, and that changes each model which holds one."""
    for layer in parts | holders:
        before = getattr(m.peek(layer, FROZEN), "value", None)
        others = before - parts if isinstance(before, frozenset) and layer not in parts else frozenset()
        is_known = isinstance(flag, Py) and flag.known
        frozen = others if getattr(flag, "value", None) else others | parts
        m.poke(layer, FROZEN, constant(frozen) if is_known else Py("other"), site)
        if m.trace:
            m.trace.written.add((layer, FROZEN))
