"""What a run computed, as plain numbers that another run's can be compared with."""

from __future__ import annotations

import hashlib
import io
import itertools
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from types import FrameType, FunctionType, ModuleType
from typing import Any

from tf_hybrid_nb.notebook.observed import Seen
from tf_hybrid_nb.runtime.runs.job import Value
from tf_hybrid_nb.runtime.trial import printed

PRINTED_LINES = "the number of printed lines"
_MOST_NUMBERS, _MOST_ITEMS, _MOST_VALUES, _DEEPEST = 1024, 32, 20_000, 5
_MOST_PRINTED, _MOST_READ = 200_000, 10_000_000  # characters
_DISPLAYS = {"tqdm", "matplotlib", "IPython", "ipywidgets", "rich", "logging"}  # their state depends on the speed
_PRECISIONS = {"float16": 1e-2, "bfloat16": 5e-2}
_PRECISION = 1e-4  # also of float64, which often holds what float32 computed
_TENSOR_WORDS = re.compile(r"tf\.Tensor|numpy=|array\(|shape=|dtype=\w+|np\.\w+|\b0x\w+|\d(\.\d*)?e[-+]?\d+")
_OWN_TEXT = re.compile(r"/(tensorflow/python/(autograph|eager|ops)/|__autograph_generated_file)")


class Results:
    def __init__(self, is_own: Callable[[str], bool]) -> None:
        """`is_own` tells the file names of the user's code."""
        self.values: dict[str, Value] = {}
        self.stdout = _Printed(is_own)
        self._is_own = is_own
        self._frames: dict[str, FrameType] = {}

    def keep_frames(self, innermost: FrameType) -> None:
        """A script may do all its work in `main`, whose names are gone when it returns."""
        frame: FrameType | None = innermost
        while frame:
            if self._is_own(frame.f_code.co_filename) and not frame.f_code.co_name.startswith("<"):
                self._frames[frame.f_code.co_name] = frame
            frame = frame.f_back

    def add(self, label: str, value: object) -> None:
        self._walk(f"{label} (`", "", "`)", value, set(), 0)

    def add_files(self, paths: Mapping[str, str]) -> None:
        """How much was written, since a graph leaves out a write of Python's. `paths` gives each name's place."""
        present = {name: path for name, path in sorted(paths.items()) if os.path.isfile(path)}
        self.values["the number of files written"] = Value("number", "", (len(present),))
        for name, path in itertools.islice(present.items(), _MOST_ITEMS):
            with suppress(OSError, UnicodeError), open(path, encoding="utf-8") as file:
                text = file.read(_MOST_READ)
                if "\0" not in text:
                    self.values[f"the number of lines in {name}"] = Value("number", "", (text.count("\n"),))

    def finish(self, namespace: Mapping[str, object]) -> dict[str, Value]:
        scopes = [("", namespace), *((f" in `{name}`", frame.f_locals) for name, frame in self._frames.items())]
        for where, names in scopes:
            for name, value in sorted(names.items()):
                if not name.startswith("_"):
                    self._walk("`", name, f"`{where}", value, set(), 0)
        lines = printed.lines(self.stdout.getvalue())
        self.values[PRINTED_LINES] = Value("number", "", (len(lines) + self.stdout.further_lines,))
        for number, line in enumerate(lines, 1):
            numbers, words = printed.numbers(line), re.findall(r"[^\W\d]+", _TENSOR_WORDS.sub("", line))
            self.values[f"printed line {number}"] = Value("text", _digest(f"{words} {len(numbers)}"))
            for position, each in enumerate(numbers, 1):
                value = Value("number", "", (each.value,), _PRECISION * bool(each.resolution), each.resolution)
                self.values[f"number {position} in printed line {number}"] = value
        return self.values

    def _walk(self, before: str, path: str, after: str, value: object, around: Set[int], depth: int) -> None:
        if id(value) in around or depth > _DEEPEST or len(self.values) > _MOST_VALUES:
            return
        with suppress(Exception):  # the user's objects may raise anything
            if leaf := _leaf(value):
                self.values[f"{before}{path}{after}".removesuffix(" (``)")] = leaf
                return
            if not (isinstance(value, dict | list | tuple | deque) or self._is_own_kind(type(value))):
                depth = max(depth, _DEEPEST - 3)  # of a library's object, only what it holds near the top
            for step, part in self._parts(value):
                self._walk(before, path + step, after, part, {*around, id(value)}, depth + 1)

    def _is_own_kind(self, kind: type) -> bool:
        methods = (each for each in vars(kind).values() if isinstance(each, FunctionType))
        return kind.__module__ == "__main__" or any(self._is_own(each.__code__.co_filename) for each in methods)

    def _parts(self, value: Any) -> Iterator[tuple[str, object]]:
        families = {each.__module__.partition(".")[0] for each in type(value).__mro__}
        if isinstance(value, dict):  # by position, since keys may be private
            yield from ((f"[{at}]", each) for at, each in enumerate(itertools.islice(value.values(), _MOST_ITEMS)))
        elif isinstance(value, list | tuple | deque):
            yield ".__len__()", len(value)
            yield from ((f"[{at}]", value[at]) for at in range(0, len(value), len(value) // _MOST_ITEMS + 1))
        elif isinstance(value, type | ModuleType | FunctionType):
            return
        elif families & {"keras", "tf_keras"} and type(value).__name__ == "History":
            yield ".history", value.history
        elif families & {"keras", "tf_keras", "tensorflow"}:
            is_optimizer = hasattr(value, "apply_gradients")  # its slots depend on when it was built
            variables = [value.iterations] if is_optimizer else getattr(value, "weights", None) or value.variables
            yield from ((f".variables[{at}]", each) for at, each in enumerate(variables))
        elif "pandas" in families:
            yield "", value.select_dtypes("number").to_numpy() if value.ndim == 2 else value.to_numpy()
        elif families.isdisjoint(_DISPLAYS):
            is_own, members = self._is_own_kind(type(value)), list(vars(value).items())[: 4 * _MOST_ITEMS]
            yield from ((f".{name}", each) for name, each in members if is_own or not name.startswith("_"))


class _Printed(io.StringIO):
    """Keeps what the user's own code prints. Libraries print progress bars and timings."""

    encoding = "utf-8"

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        super().__init__()
        self._is_own = is_own
        self.further_lines = 0

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def reconfigure(self, **options: object) -> None:
        pass

    def fileno(self) -> int:
        return 1

    def write(self, text: str, /) -> int:
        writer = sys._getframe().f_back
        while writer and "/IPython/core/interactiveshell" in writer.f_code.co_filename:  # it wraps this method
            writer = writer.f_back
        if writer and not (self._is_own(file := writer.f_code.co_filename) or _OWN_TEXT.search(file)):
            return len(text)
        if self.tell() < _MOST_PRINTED:
            return super().write(text)
        self.further_lines += text.count("\n")
        return len(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _kind(value: object) -> str | None:
    for each in type(value).__mro__:
        family, name = each.__module__.partition(".")[0], each.__name__
        if family in ("keras", "tensorflow") and name == "Variable":
            return "variable"
        if family == "tensorflow" and name == "EagerTensor":
            return "tensor"
        if family == "numpy" and name in ("ndarray", "generic"):
            return name
    return None


def _leaf(value: Any) -> Value | None:
    """A number, a scalar tensor and a variable that holds one are alike, since a rewrite may exchange them."""
    if isinstance(value, str | bytes):
        return Value("text", _digest(value if isinstance(value, str) else value.decode(errors="replace")))
    if isinstance(value, int | float):
        return Value("number", "", (float(value),), _PRECISION * isinstance(value, float))
    if not (kind := _kind(value)):
        return None
    import numpy as np

    array = np.asarray(value.numpy() if kind in ("variable", "tensor") else value)
    some = array.flat[:: array.size // _MOST_NUMBERS | 1]  # an odd stride meets every column
    form = str(array.shape) if array.ndim else ""
    if array.dtype.kind in "OSU":
        return Value("text", _digest(f"{form} {[each for each in some.tolist() if isinstance(each, str | bytes)]}"))
    numbers = np.concatenate([some.real, some.imag]) if array.dtype.kind == "c" else some
    precision = 0 if array.dtype.kind in "biu" else _PRECISIONS.get(array.dtype.name, _PRECISION)
    shown: Any = "number" if not array.ndim else "variable" if kind == "variable" else "array"
    return Value(shown, form, tuple(numbers.astype(float).tolist()), precision)


def form_of(value: Any) -> tuple[str, str | None, tuple[object, ...]] | None:
    """What the analyser can use of a value: its kind, dtype, and sizes or number."""
    if type(value) in (int, float, bool):
        return type(value).__name__, None, (value,)
    kind = {"tensor": "tensor", "ndarray": "array"}.get(_kind(value) or "")
    return (kind, value.dtype.name, tuple(value.shape)) if kind else None


def summarised(forms: Set[Any]) -> Seen | None:
    """None unless all are of one kind, dtype and rank."""
    if None in forms or len({(kind, dtype, len(sizes)) for kind, dtype, sizes in forms}) != 1:
        return None
    kind, dtype, _ = next(iter(forms))
    return Seen(kind, dtype, tuple(len(set(each)) for each in zip(*(sizes for *_, sizes in forms), strict=True)))
