"""Patterns in the syntax of `.gitignore`, which `exclude` shares."""

from __future__ import annotations

import codecs
import io
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath


class Patterns:
    """Those of one file. They are bytes, as in Git, where `?` is one byte."""

    def __init__(self, folder: Path, text: bytes) -> None:
        from dulwich.ignore import Pattern, read_ignore_patterns  # slow to import, and often not needed
        from dulwich.wildmatch import MalformedPattern

        self.folder = folder
        self._patterns = []
        for line in read_ignore_patterns(io.BytesIO(text.removeprefix(codecs.BOM_UTF8))):
            with suppress(MalformedPattern):  # as Git does
                self._patterns.append(Pattern(line))

    def verdict(self, path: PurePath, is_folder: bool) -> bool | None:
        """Whether they ignore or keep the path itself, whatever they say of its folders. None if they are silent."""
        name = os.fsencode(path.relative_to(self.folder).as_posix())
        return next((each.is_exclude for each in reversed(self._patterns) if each.matches(name, is_folder)), None)


def is_ignored(path: Path, is_folder: bool, outermost_first: Sequence[Patterns]) -> bool:
    """For a walk, which has asked about the folders on its way. The nearest file that speaks of the path decides."""
    verdicts = (each.verdict(path, is_folder) for each in reversed(outermost_first) if each.folder in path.parents)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def is_out_of_reach(path: Path, is_folder: bool, outermost_first: Sequence[Patterns]) -> bool:
    """Whether a walk would miss it. Nothing brings back a file whose folder is ignored."""
    steps = [(path, is_folder), *((folder, True) for folder in path.parents)]
    return any(is_ignored(*step, outermost_first) for step in steps)


def ignores_in(folder: Path) -> tuple[Patterns, ...]:
    """Those that Git takes up on entering a folder, weakest first."""
    files = [folder / ".gitignore"]
    if os.path.exists(folder / ".git"):
        shared = _shared_git_folder(folder)
        files[:0] = folder / _personal_file(shared), shared / "info/exclude"
    return tuple(Patterns(folder, text) for text in map(_content, files) if text)


def _shared_git_folder(repository: Path) -> Path:
    """In a linked work tree or a submodule, `.git` is a file that says where it is."""
    own = repository / (os.fsdecode(_content(repository / ".git").removeprefix(b"gitdir:").strip()) or ".git")
    return own / os.fsdecode(_content(own / "commondir").strip())


def _personal_file(git_folder: Path) -> str:
    """The one that `core.excludesFile` names."""
    from dulwich.config import ConfigFile, StackedConfig
    from dulwich.ignore import default_user_ignore_filter_path

    configurations: list[ConfigFile] = []
    with suppress(OSError, ValueError):
        configurations.append(ConfigFile.from_path(git_folder / "config"))
    with suppress(OSError, ValueError):
        configurations += StackedConfig.default_backends()
    return os.path.expanduser(default_user_ignore_filter_path(StackedConfig(configurations)))


def _content(file: Path) -> bytes:
    return file.read_bytes() if os.path.isfile(file) and os.access(file, os.R_OK) else b""
