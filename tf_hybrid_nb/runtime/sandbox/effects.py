"""Stop the user's code just before it does something that cannot be undone."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from types import CodeType, FrameType, FunctionType
from typing import Any

from tf_hybrid_nb.runtime.internals import execution, patches
from tf_hybrid_nb.runtime.refusal import Refused

_SUMMARIES = ("", "Scalar", "Histogram", "Image", "Audio", "RawProto", "Graph")
_TABLE_WRITES = ("LookupTableInsertV2", "LookupTableRemoveV2", "LookupTableImportV2")
IRREVERSIBLE_OPS = {
    **{f"Write{kind}Summary": "writes to a summary writer" for kind in _SUMMARIES},
    **dict.fromkeys(("CreateSummaryFileWriter", "CloseSummaryWriter"), "opens or closes a summary writer"),
    **dict.fromkeys(_TABLE_WRITES, "changes a hash table"),
    **dict.fromkeys(("WriteFile", "Save", "SaveV2", "MergeV2Checkpoints", "SaveDatasetV2"), "writes a file"),
    **{
        f"Queue{action}V2": "uses a TensorFlow queue"
        for action in ("Enqueue", "EnqueueMany", "Dequeue", "DequeueMany", "DequeueUpTo", "Close")
    },
}
_AUDITED = {
    "open": "writes a file",
    **dict.fromkeys(("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"), "changes a folder"),
    **dict.fromkeys(("os.chdir", "os.putenv", "os.unsetenv"), "changes the process's environment"),
    **dict.fromkeys(("os.system", "os.fork", "os.forkpty", "os.posix_spawn", "subprocess.Popen"), "starts a process"),
    **dict.fromkeys(("socket.connect", "socket.sendto"), "uses the network"),
    "sqlite3.connect": "opens a database",
}
_WRITING = os.O_WRONLY | os.O_RDWR
# Imports write bytecode, and AutoGraph writes each converted function to a temporary file.
_EXEMPT_FILES = ("importlib._bootstrap", os.path.join("pyct", "loader.py"))
# Functions of libraries that act from C code, where no audit event tells.
_UNAUDITED = (
    ("draws a figure", "matplotlib.pyplot", "figure gcf show close"),
    ("draws a figure", "cv2", "imshow"),
    ("writes a file", "cv2", "imwrite VideoWriter"),
)
_stops: list[Callable[[str], None]] = []
_own_tables: weakref.WeakSet[Any] = weakref.WeakSet()  # made by code under trial, and gone after it


class _Stop(BaseException):
    """Passes through the user's `except Exception`."""


@contextmanager
def forbidden(caches: Iterable[tuple[FunctionType, str]] = ()) -> Iterator[None]:
    """`caches` are the functions under an `lru_cache`, with their names. To run one is to add an entry."""
    attempts: list[str] = []

    def stop(what: str) -> None:
        if patches.is_trials_own_thread():
            attempts.append(what)
            raise _Stop

    def stop_op(op: str, inputs: Iterable[Any]) -> None:
        own = {id(execution.handle_of(table)) for table in _own_tables} if op in _TABLE_WRITES else set()
        if own.isdisjoint(id(each) for each in inputs if each is not None):
            stop(IRREVERSIBLE_OPS[op])

    def guarded(what: str, original: Callable[..., Any]) -> Callable[..., Any]:
        def guard(*args: Any, **kwargs: Any) -> Any:
            stop(what)
            return original(*args, **kwargs)

        return patches.unconverted(guard)

    _install_audit_hook()
    with ExitStack() as stack:
        stack.enter_context(execution.intercepting_ops({op: partial(stop_op, op) for op in IRREVERSIBLE_OPS}))
        stack.enter_context(execution.noting_new_tables(_own_tables.add))
        imported = [(what, sys.modules[name], names) for what, name, names in _UNAUDITED if name in sys.modules]
        for what, owner, names in (*execution.FILE_WRITERS, *imported):
            for name in names.split():
                stack.enter_context(patches.replaced(owner, name, guarded(what, getattr(owner, name))))
        if h5py := sys.modules.get("h5py"):
            stack.enter_context(patches.replaced(h5py.File, "__init__", _reading_only(h5py.File.__init__, stop)))
        for function, name in caches:
            stack.enter_context(_rerouted(function, partial(guarded, f"adds to the `lru_cache` of `{name}`")))
        _stops.append(stop)
        try:
            yield
        except (_Stop, Exception):
            if not attempts:
                raise
        finally:
            _stops.pop()
    if attempts:
        raise Refused.irreversible(f"It {attempts[0]}")


def stop(what: str) -> None:
    """End the code that runs under `forbidden`, since it is about to do this."""
    _stops[-1](what)


def _reading_only(initialise: Callable[..., None], stop: Callable[[str], None]) -> Callable[..., None]:
    def opening(file: Any, name: Any, mode: str = "r", *args: Any, **kwargs: Any) -> None:
        if mode != "r" and isinstance(name, str | bytes | os.PathLike):
            stop("writes a file")
        initialise(file, name, mode, *args, **kwargs)

    return opening


@contextmanager
def _rerouted(function: FunctionType, around: Callable[[FunctionType], Callable[..., Any]]) -> Iterator[None]:
    """Make the function call `around(itself)`. It gets other code, since C code holds it where no name leads."""
    code, keywords = function.__code__, function.__kwdefaults__
    original = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    original.__kwdefaults__ = keywords
    function.__kwdefaults__ = {**(keywords or {}), "_route_": around(original)}
    function.__code__ = _routing_code(len(code.co_freevars))
    try:
        yield
    finally:
        function.__code__, function.__kwdefaults__ = code, keywords


@cache
def _routing_code(free_variables: int) -> CodeType:
    """A function's new code must have as many free variables as its old."""
    names = ", ".join(f"free_{number}" for number in range(free_variables))
    text = f"lambda {names}: lambda *args, _route_, **kwargs: [_route_(*args, **kwargs), {names}][0]"
    outer = eval(compile(text, __file__, "eval"))
    code: CodeType = outer(*range(free_variables)).__code__
    return code


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_audit)  # Python cannot remove it again; it is idle outside trials


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _stops or event not in _AUDITED:  # in this order, since Python clears both names when it shuts down
        return
    if event == "open" and (not arguments[2] & _WRITING or arguments[0] == os.devnull):
        return
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if any(part in frame.f_code.co_filename for part in _EXEMPT_FILES):
            return
        frame = frame.f_back
    stop(_AUDITED[event])
