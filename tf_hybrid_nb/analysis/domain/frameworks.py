"""Which framework runs a document's tensors, and which Keras `tf.keras` is."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata

from tf_hybrid_nb.analysis.domain.facts import Log
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import TRUE, Binding
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.source import Source

_OTHERS = {"torch": "PyTorch", "paddle": "Paddle", "jax": "JAX", "flax": "JAX", "mxnet": "MXNet"}
_BACKENDS = {"jax": "JAX", "torch": "PyTorch", "numpy": "numpy", "openvino": "OpenVINO"}
TENSORFLOWS = ("tensorflow", "tf_keras")
_OF_KERAS = re.compile(r"tensorflow\.(?:keras\b|(?=(?:optimizers|losses|metrics|initializers)\b))\.?")
_LEGACY, _IS_LEGACY = object(), Binding(TRUE, None)
# After the name of an environment variable, in Python or in `%env`: a literal, or a word.
_GIVEN = r"""["']?\]?[ \t]*(?:=(?!=)|[,:]|(?=[ \t]\w))[ \t]*(?:["'](\w*)["']|(\w+))"""


def other_framework(logs: Iterable[Log], sources: Sequence[Source]) -> str | None:
    """The name of the one that it uses in place of TensorFlow."""
    roots = {name.partition(".")[0] for log in logs for name in log.symbols}
    if "keras" in roots and (backend := _BACKENDS.get(keras_backend(sources) or "")):
        return backend
    if not roots.isdisjoint(TENSORFLOWS):
        return None
    return next((name for root, name in _OTHERS.items() if root in roots), None)


def keras_backend(sources: Sequence[Source]) -> str | None:
    """The one that the document or the environment selects."""
    return _selected(sources, r"\bset_backend\([ \t]*(?:[\"'](\w*)[\"']|(\w+))") or _variable(sources, "KERAS_BACKEND")


def choose_keras(m: Machine, sources: Sequence[Source]) -> None:
    if _variable(sources, "TF_USE_LEGACY_KERAS") in ("1", "true", "True"):
        m.heap.set(m.records, _LEGACY, _IS_LEGACY)


def in_its_keras(m: Machine, dotted: str) -> str:
    """The name under `tf_keras`, where Keras 2 is what `tf.keras` or `keras` stands for."""
    is_installed = keras_is_before(3, 0)
    if is_installed and dotted.partition(".")[0] == "keras":
        return f"tf_{dotted}"
    prefix = _OF_KERAS.match(dotted)
    if prefix and (is_installed or m.peek(m.records, _LEGACY)):
        return f"tf_keras.{dotted[prefix.end() :]}".rstrip(".")
    return dotted


@cache
def keras_is_before(*version: int) -> bool:
    """The one that is installed beside us. Where there is none, the notebook is taken to run on the newest."""
    try:
        return tuple(map(int, re.findall(r"\d+", metadata.version("keras")))) < version
    except metadata.PackageNotFoundError:
        return False


def _variable(sources: Sequence[Source], name: str) -> str | None:
    return _selected(sources, rf"\b{name}{_GIVEN}") or os.environ.get(name)


def _selected(sources: Sequence[Source], pattern: str) -> str | None:
    """It is read off the text, since it takes effect at an import, and a magic may set it."""
    for literal, word in [found for source in sources for found in _outside_comments(source, pattern)][-1:]:
        return literal or _selected(sources, rf"(?m)^{word}[ \t]*=[ \t]*[\"'](\w*)[\"']()") or word
    return None


@kept
def _outside_comments(source: Source, pattern: str) -> list[tuple[str, str]]:
    found = re.finditer(pattern, source.text)
    comments = source.concrete.comments
    return [(each[1] or "", each[2] or "") for each in found if not any(a <= each.start() < b for a, b in comments)]
