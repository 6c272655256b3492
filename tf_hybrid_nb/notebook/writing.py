"""Replacing a file so that, whatever happens, it holds either its old bytes or its new ones."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from pathlib import Path

from tf_hybrid_nb.notebook.files import FileError


def replace_file(path: Path, old: bytes, new: bytes) -> None:
    """Write through any link, keeping permissions and owner. Raises `FileError`, also if it no longer holds `old`."""
    try:
        _replace(path.resolve(), old, new)
    except OSError as error:
        raise FileError(f"cannot be written, and is unchanged: {error.strerror}") from error


def require_writable(path: Path) -> None:
    """Renaming would get past the file's own permissions, and root passes `access`."""
    if not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise FileError("read-only, and is unchanged")


def _replace(target: Path, old: bytes, new: bytes) -> None:
    status = target.stat()
    require_writable(target)
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".tf-hybrid-nb-", suffix=".tmp")
    try:
        with open(descriptor, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(descriptor)
        _copy_owner(status, temporary)
        shutil.copystat(target, temporary)
        os.utime(temporary)  # editors notice a change by its time
        if target.read_bytes() != old:
            raise FileError("changed by another program meanwhile, and left as that saved it")
        os.replace(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def _copy_owner(status: os.stat_result, path: str) -> None:
    if not hasattr(os, "chown"):
        return
    # Anyone may keep a group that they belong to, but only root may give a file away.
    for user, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with contextlib.suppress(OSError):
            os.chown(path, user, group)
