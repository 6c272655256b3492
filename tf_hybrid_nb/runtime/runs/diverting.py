"""Sends a run's writes into its `Mirror`, and refuses those that cannot be sent there."""

from __future__ import annotations

import builtins
import functools
import inspect
import io
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, Literal

import wrapt

from tf_hybrid_nb.runtime.runs.mirror import Mirror, Need

# For a function's leading parameters, by name: what it needs of the file there. None only reads it.
Use = Need | Literal["listing"] | None
Paths = Mapping[str, Use]
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_OS: dict[str, Paths] = {
    "stat listdir access": {"path": None},
    "scandir": {"path": "listing"},
    "mkdir remove unlink rmdir chdir": {"path": "name"},
    "chmod utime truncate": {"path": "content"},
    "rename replace": {"src": "name", "dst": "name"},
    "link": {"src": "content", "dst": "name"},
    "symlink": {"src": None, "dst": "name"},
}
# Libraries that open files in native code.
_NATIVE: dict[str, dict[str, Paths]] = {
    "sqlite3": {"connect": {"database": "content"}},
    "cv2": {"imwrite VideoWriter": {"filename": "nothing"}, "imread": {"filename": None}},
}
_AUDITED: dict[str, tuple[Need, int]] = {  # each with the position of its `dir_fd`
    "os.remove": ("name", 1),
    "os.rmdir": ("name", 1),
    "os.mkdir": ("name", 2),
    "os.rename": ("name", 2),
    "os.truncate": ("content", 2),
}


def divert(mirror: Mirror) -> None:
    """For the rest of the process."""
    _divert_all(mirror, os, _OS)
    shutil.rmtree = diverted(mirror, shutil.rmtree, {"path": "name"})  # type: ignore[assignment]
    builtins.open = io.open = _by_mode(mirror, io.open, "file", "mode", _need_of_mode)
    os.open = _by_mode(mirror, os.open, "path", "flags", _need_of_flags)
    for name, functions in _NATIVE.items():
        wrapt.register_post_import_hook(functools.partial(_divert_all, mirror, functions=functions), name)
    wrapt.register_post_import_hook(functools.partial(_divert_h5py, mirror), "h5py")
    wrapt.register_post_import_hook(functools.partial(_divert_tensorflow, mirror), "tensorflow")
    sys.addaudithook(functools.partial(_audit, mirror))


def diverted(mirror: Mirror, function: Callable[..., Any], paths: Paths) -> Callable[..., Any]:
    @functools.wraps(function, updated=())
    def call(*args: Any, **kwargs: Any) -> Any:
        return _call(mirror, function, paths, args, kwargs)

    call.autograph_info__ = None  # type: ignore[attr-defined]
    # Unlike a builtin, a function that is stored in a class would become a method.
    return call if inspect.isfunction(function) else functools.update_wrapper(functools.partial(call), call)


def _call(mirror: Mirror, function: Callable[..., Any], paths: Paths, args: Any, kwargs: dict[str, Any]) -> Any:
    if not mirror.is_busy and not any(name.endswith("dir_fd") and it is not None for name, it in kwargs.items()):
        args = list(args)
        for position, (name, need) in enumerate(paths.items()):
            if name in kwargs:
                kwargs[name] = _path(mirror, kwargs[name], need)
            elif position < len(args) and name != "self":
                args[position] = _path(mirror, args[position], need)
    return function(*args, **kwargs)


def _path(mirror: Mirror, given: Any, need: Use) -> Any:
    if isinstance(given, str | bytes | os.PathLike):
        path = os.fsdecode(given)
        if need == "listing":
            new = mirror.for_listing(path)
        else:
            new = mirror.for_writing(path, need) if need else mirror.for_reading(path)
        return given if new == path else os.fsencode(new) if isinstance(given, bytes) else new
    if isinstance(given, list):
        return [_path(mirror, each, need) for each in given]
    tensorflow: Any = sys.modules.get("tensorflow")
    if "is_tensor" in getattr(tensorflow, "__dict__", ()) and tensorflow.is_tensor(given):  # its import opens files
        known = tensorflow.get_static_value(given)
        return given if known is None else _path(mirror, known if isinstance(known, bytes) else known.tolist(), need)
    return given


def _divert_all(mirror: Mirror, owner: Any, functions: Mapping[str, Paths]) -> None:
    for names, paths in functions.items():
        for name in names.split():
            setattr(owner, name, diverted(mirror, getattr(owner, name), paths))


def _by_mode(
    mirror: Mirror, function: Callable[..., Any], path: str, mode: str, need: Callable[[Any], Need | None], at: int = 0
) -> Any:
    """For a function whose parameter after the path says whether it writes. A method has its path `at` 1."""

    def call(*args: Any, **kwargs: Any) -> Any:
        given = args[at + 1] if args[at + 1 :] else kwargs.get(mode)
        return _call(mirror, function, {**dict.fromkeys(["self"] * at), path: given and need(given)}, args, kwargs)

    return call if at else functools.update_wrapper(functools.partial(call), function, updated=())


def _need_of_mode(given: str | bytes) -> Need | None:
    mode = os.fsdecode(given)
    if "x" in mode or "-" in mode:
        return "name"
    return "nothing" if "w" in mode else "content" if "a" in mode or "+" in mode else None


def _need_of_flags(flags: int) -> Need | None:
    if not flags & _WRITING:
        return None
    return "name" if flags & os.O_EXCL else "nothing" if flags & os.O_TRUNC else "content"


def _divert_h5py(mirror: Mirror, h5py: ModuleType) -> None:
    h5py.File.__init__ = _by_mode(mirror, h5py.File.__init__, "name", "mode", _need_of_mode, at=1)


def _divert_tensorflow(mirror: Mirror, _: ModuleType) -> None:
    from tf_hybrid_nb.runtime.internals import running

    for owner, functions in running.FILE_FUNCTIONS:
        _divert_all(mirror, owner, functions)
    files = running.NATIVE_FILES
    files.WritableFile = _by_mode(mirror, files.WritableFile, "filename", "mode", _need_of_mode)
    files.DeleteRecursively = lambda path: shutil.rmtree(os.fsdecode(path))  # TensorFlow's own follows links
    running.write_no_fingerprints()


def _audit(mirror: Mirror, event: str, arguments: tuple[Any, ...]) -> None:
    """For code that took its functions before they were replaced."""
    need: Need | None
    if event == "open":
        need, paths = _need_of_flags(arguments[2]), arguments[:1]
    elif event in _AUDITED:
        need, position = _AUDITED[event]
        paths = () if arguments[position:] and arguments[position] not in (None, -1) else arguments[:position]
    else:
        return
    for path in (os.fsdecode(each) for each in paths if isinstance(each, str | bytes | os.PathLike)):
        if need and not mirror.is_busy and mirror.for_writing(path, need) != path:
            raise PermissionError(f"a measuring run may not change {path}")
