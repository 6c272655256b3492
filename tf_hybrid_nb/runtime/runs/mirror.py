"""A private view of the file system, in which a run may write. It is made of links, which give way to copies."""

from __future__ import annotations

import glob
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath
from typing import Literal

# What becomes of a file that exists: the writer needs its content, replaces it, or acts on its name alone.
# A `prefix` replaces the files whose names go on from it with a dot, as a checkpoint does.
Need = Literal["content", "nothing", "name", "prefix"]
DEVICES = ("/dev", "/proc", "/sys")
CACHES = ("~/.cache", "~/.keras", "~/tensorflow_datasets")  # downloads stay, so that they happen once
_COPIED_ENTRIES, _MOST_BYTES, _COPIED_BYTES = 2000, 2**22, 2**25  # the second is of one file


def is_within(path: str, *folders: str) -> bool:
    return any(path == folder or path.startswith(folder.rstrip(os.sep) + os.sep) for folder in folders)


class Mirror:
    def __init__(self, scratch: str, folder: str) -> None:
        self.scratch, self._top = scratch, os.path.join(scratch, "files")
        caches = filter(os.path.isdir, map(os.path.expanduser, CACHES))
        self.caches = [each for each in caches if not is_within(folder, each)]
        self.written: set[str] = set()  # by their real paths
        self.downloads: set[str] = set()  # what is new in the caches
        self._changed_folders: set[str] = set()
        self._lock, self._thread = threading.RLock(), threading.local()
        parts = [each for each in folder.split(os.sep) if each]
        for depth in range(len(parts) + 1):
            _open_up(os.path.join(self._top, *parts[:depth]), os.path.join(os.sep, *parts[:depth]))
        self.folder = os.path.join(self._top, *parts)
        _copy_small_files(self.folder, scratch)

    @property
    def is_busy(self) -> bool:
        return getattr(self._thread, "is_busy", False)

    def real(self, path: str) -> str:
        """The absolute path for which one in the mirror stands."""
        path = os.path.abspath(path)
        return path.removeprefix(self._top) or os.sep if is_within(path, self._top) else path

    def for_reading(self, path: str) -> str:
        """A relative path leads through the mirror as it is."""
        if not self._changed_folders or not os.path.isabs(path) or is_within(path, self.scratch, *DEVICES):
            return path
        return self._top + real if is_within(real := os.path.normpath(path), *self._changed_folders) else path

    def for_listing(self, path: str) -> str:
        """A walk does not follow links, so the folders in this one stop being links."""
        path = self.for_reading(path)
        with self._busy(), suppress(OSError):
            if is_within(os.path.realpath(path), self._top):
                for entry in [each for each in os.scandir(path) if each.is_symlink() and each.is_dir()]:
                    if not os.path.islink(source := os.readlink(entry.path)) and os.path.isabs(source):
                        _open_up(entry.path, source)
        return path

    def for_writing(self, path: str, need: Need) -> str:
        """Where the same write does no harm. Raises `PermissionError` where there is no such place."""
        if "://" in path and not path.startswith("ram://"):
            raise PermissionError("a measuring run does not write to remote storage")
        real = self.real(path)
        with self._busy():
            if not path or "://" in path or is_within(real, self.scratch, *DEVICES) or self._is_download(real):
                return path
            place = self._top
            for part in filter(None, real.split(os.sep)):
                place = os.path.join(place, part)
                if os.path.islink(place) and os.path.isdir(place):
                    _open_up(place, os.path.realpath(place))
            if os.path.islink(place) and need != "name":
                _detach(place, copy=need == "content")
            for link in filter(os.path.islink, glob.glob(f"{glob.escape(place)}.*") if need == "prefix" else ()):
                os.unlink(link)
            self.written.add(real)
            if not is_within(real, *self.caches):
                self._changed_folders.add(os.path.dirname(real))
        return place + os.sep * path.endswith(os.sep) if os.path.abspath(path) != place else path

    def remove_downloads(self, since: float) -> None:
        """Those that have changed since then, with the new folders that hold them. A later run would trust them."""
        with self._busy():
            changed = [each for each in self.downloads if os.path.lexists(each) and os.lstat(each).st_ctime >= since]
            for path in self.downloads & {above for each in changed for above in _upwards(each)}:
                with suppress(OSError):
                    (shutil.rmtree if os.path.isdir(path) and not os.path.islink(path) else os.unlink)(path)
            self.downloads = set(filter(os.path.lexists, self.downloads))

    def _is_download(self, real: str) -> bool:
        if not is_within(real, *self.caches):
            return False
        if not os.path.lexists(real):
            self.downloads.add(real)
        return not self.downloads.isdisjoint(_upwards(real))

    @contextmanager
    def _busy(self) -> Iterator[None]:
        with self._lock:
            self._thread.is_busy = True
            try:
                yield
            finally:
                self._thread.is_busy = False


def _upwards(path: str) -> list[str]:
    return [path, *map(str, PurePath(path).parents)]


def _open_up(place: str, source: str) -> None:
    """Make `place` a folder of its own, with a link to each entry of `source`."""
    if os.path.islink(place):
        os.unlink(place)
    os.mkdir(place)
    with suppress(PermissionError):
        for name in os.listdir(source):
            os.symlink(os.path.join(source, name), os.path.join(place, name))


def _detach(link: str, *, copy: bool) -> None:
    source = os.path.realpath(link)
    os.unlink(link)
    if copy and os.path.isfile(source):
        shutil.copy2(source, link)


def _copy_small_files(folder: str, scratch: str) -> None:
    """Native code and other programs write without asking. The likeliest files to be hit are copies from the start."""
    pending, entries, room = [folder], _COPIED_ENTRIES, _COPIED_BYTES
    for each in pending:
        for entry in [it for it in os.scandir(each) if not it.name.startswith(".")]:
            source = os.readlink(entry.path)
            with suppress(OSError):
                if entry.is_dir() and not os.path.islink(source) and not is_within(scratch, source):
                    if (count := len(os.listdir(source))) <= entries:
                        _open_up(entry.path, source)
                        pending.append(entry.path)
                        entries -= count
                elif entry.is_file() and os.access(source, os.R_OK) and entry.stat().st_size <= min(_MOST_BYTES, room):
                    room -= entry.stat().st_size
                    _detach(entry.path, copy=True)
