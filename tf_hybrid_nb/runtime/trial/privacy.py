"""A report is stored in the notebook, so it names the user's values and does not quote them."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.origins import is_user_file, is_user_module, mentions
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.sandbox.reach import Reach
from tf_hybrid_nb.runtime.trial.errors import explain

_HIDDEN = "…"
_SMALL = 1000
_SHORTEST_WORD, _SHORTEST_FRAGMENT = 3, 5
_QUOTED = r"""(?<!\w)b?(?:'(?:[^'\\]|\\.)*(?:'|$)|"(?:[^"\\]|\\.)*(?:"|$))"""
_PIECE = re.compile(rf"""{_QUOTED}|[^\s,;:=()\[\]{{}}<>`]+""")
_WORD = re.compile(r"[^\W_]+")
# Words, names such as `Conv2D` and `tf.float32`, small whole numbers, and operators.
_PROSE = re.compile(r"(?:[A-Za-z]{1,40}(?:[123]D|V\d|8|16|32|64)?(?:[-_.']|\b))+[.!?]?|-?\d{1,3}\.?|[^\w'\"]{1,3}")
_NEVER_DATA = re.compile(r"([A-Z][a-z]+)+Error|(b?float|u?int|complex)(8|16|32|64)")
_ABOUT_CODE = re.compile(
    r"(?:name|attribute|argument|Input(?: '\w+' of)?|type\(s\) for \S+) $|^(?:Attribute|Type)Error: $"
)


def named(name: str, value: Any) -> str:
    """`name=value` for a flag or a number of up to three digits, which is a setting. Anything else is only named."""
    is_setting = isinstance(value, int | float) and abs(value) < _SMALL and float(f"{value:.3g}") == value
    return f"{name}={value}" if is_setting else name


def without_keys(message: str, reach: Reach) -> str:
    """In our own messages, only the keys of a path such as `cache['key']` are data. Those that the code spells stay."""
    spelt = reach.literals | reach.attribute_names

    def hide(quoted: re.Match[str]) -> str:
        return quoted[0] if quoted[0].removeprefix("b")[1:-1] in spelt else _HIDDEN

    return re.sub(rf"`(?:{_QUOTED}|[^`])*`", lambda path: re.sub(_QUOTED, hide, path[0]), message)


@contextmanager
def native_log_hidden() -> Iterator[None]:
    """TensorFlow's C++ side logs each error in full, and a kernel copies that stream into the cell's output."""
    if sys.stderr is sys.__stderr__:  # not a kernel, and the user's other threads write to it too
        yield
        return
    shown = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(shown, 2)
        os.close(shown)


class Private:
    """The values that the user's code was given or can reach, which an error's message may repeat."""

    def __init__(self, *values: Any) -> None:
        self._values = list(values)

    def add(self, *values: Any) -> None:
        self._values += values

    def masked(self, message: str) -> str:
        """Only what reads as prose is kept, less each word that is part of a known value."""
        known = "\n".join(_texts(self._values)).lower()
        words = set(_WORD.findall(known))

        def is_known(word: str) -> bool:
            """Whole, or as a fragment: a message may cut a value short, or join it to something."""
            if len(word) < _SHORTEST_FRAGMENT:
                return len(word) >= _SHORTEST_WORD and word in words
            fragments = (
                word[start:end] for end in range(len(word) + 1) for start in range(end - _SHORTEST_FRAGMENT + 1)
            )
            return word in known or not words.isdisjoint(fragments)

        def mask(match: re.Match[str]) -> str:
            text = match[0].strip("'") if _ABOUT_CODE.search(message[: match.start()]) else match[0]
            is_prose = _PROSE.fullmatch(text) and not any(map(is_known, _WORD.findall(text.lower())))
            return match[0] if is_prose or _NEVER_DATA.fullmatch(text) else _HIDDEN

        return re.sub(rf"{_HIDDEN}(?:[\s,]*{_HIDDEN})+", _HIDDEN, _PIECE.sub(mask, message))

    def described(self, error: BaseException) -> str:
        return explain(error, Locator(None), graph=False, censor=self.masked).message


def _texts(values: list[Any]) -> Iterator[str]:
    """The strings in these values, and in all that they hold."""
    pending, seen = list(values), {}
    while pending:
        value = pending.pop()
        if isinstance(value, str | bytes):
            yield value if isinstance(value, str) else value.decode(errors="replace")
        elif not isinstance(value, int | float) and id(value) not in seen:
            seen[id(value)] = value
            pending.extend(_held(value))


def _held(value: Any) -> Iterator[Any]:
    if isinstance(value, tf.Tensor):
        if value.dtype == tf.string and not tf.is_symbolic_tensor(value):
            yield from np.ravel(value)
    elif isinstance(value, np.ndarray) or hasattr(type(value), "to_numpy"):
        if (array := np.asarray(value)).dtype.kind in "OSUT":
            yield from array.ravel()
    elif isinstance(value, Mapping):
        yield from value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        yield from value
    elif isinstance(value, FunctionType):
        if is_user_file(value.__code__.co_filename):
            yield from (value.__defaults__, value.__kwdefaults__)
            named = mentions(value.__code__)
            yield from map(value.__globals__.get, named.globals)
            if not {"environ", "getenv"}.isdisjoint(named.globals | named.attributes):
                yield os.environ
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # not bound yet
                    yield cell.cell_contents
    elif isinstance(value, ModuleType | type):
        if is_user_module(value.__name__ if isinstance(value, ModuleType) else value.__module__):
            yield from (each for name, each in vars(value).items() if not name.startswith("__"))
    elif not callable(value) or is_user_module(type(value).__module__):  # a library's layer holds only its own words
        yield from (type(value), getattr(value, "__dict__", None))
    else:
        yield getattr(value, "__wrapped__", None)
