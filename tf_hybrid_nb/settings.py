"""Which rules and files to look at, and `[tool.tf-hybrid-nb]` in `pyproject.toml`."""

from __future__ import annotations

import difflib
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tf_hybrid_nb.notebook.patterns import Patterns, is_out_of_reach
from tf_hybrid_nb.notebook.project import is_served, relative

_TABLE = "tf-hybrid-nb"
_KEYS = ("select", "ignore", "exclude")


class SettingsError(ValueError):
    """Its message is for the user, and names the file or option at fault."""


@dataclass(frozen=True)
class Settings:
    select: frozenset[str] | None = None  # None selects every rule
    ignore: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()  # in the syntax of `.gitignore`
    root: Path | None = None  # the absolute folder that `exclude` is relative to
    stretch: int = 1  # loops are planned as if they ran this many times as long; for trials, and in no file

    def shows(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        if not self.exclude or self.root is None:
            return False
        return is_out_of_reach(Path(os.path.abspath(path)), is_folder, [_patterns(self.root, self.exclude)])

    @property
    def lies_in_excluded_folder(self) -> bool:
        """Whether a project further up excludes this one as a whole, so that a walk from there never enters it."""
        if self.root is None or self.root == self.root.parent:
            return False
        try:
            outer = load(self.root.parent)
        except SettingsError:  # they are not this project's settings
            return False
        return outer.excludes(self.root, is_folder=True) or outer.lies_in_excluded_folder


def load(
    folder: Path, rules: Collection[str] | None = None, *, within: Path | None = None, hidden: bool = True
) -> Settings:
    """The settings of the nearest `pyproject.toml` that has any, in or above `folder`.

    Rule ids are checked against `rules`, if given. With `within`, only a file that `is_served` is read.
    Raises `SettingsError`.
    """
    folder = Path(os.path.abspath(folder))
    for parent in (folder, *folder.parents):
        file = parent / "pyproject.toml"
        if within is not None and not is_served(file, within.resolve(), hidden=hidden):
            continue
        try:
            table = _table(file)
            if table is not None:
                return _from_table(table, parent, rules)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SettingsError(f"{relative(file, within or Path())}: {cause}") from error
    return Settings()


def checked_rules(ids: Iterable[str], rules: Collection[str] | None) -> frozenset[str]:
    wanted = frozenset(ids)
    if rules is not None and (unknown := sorted(wanted.difference(rules))):
        hint = suggestion(unknown[0], rules) or " `tf-hybrid-nb rule` lists them."
        raise SettingsError(f"there is no rule `{unknown[0]}`.{hint}")
    return wanted


def checked_patterns(patterns: Iterable[str]) -> tuple[str, ...]:
    wanted = tuple(patterns)
    for pattern in wanted:  # Git passes over these without a word
        if pattern.strip() == "!" or pattern.replace("\\\\", "").endswith("\\"):
            raise SettingsError(f"cannot exclude `{pattern}`: the pattern is incomplete. Folders end in `/`.")
    return wanted


def suggestion(word: str, choices: Collection[str]) -> str:
    """A sentence, after a space, that offers the choice closest to a misspelt word. Empty if none is close."""
    close = difflib.get_close_matches(word, choices, n=1) or [choice for choice in choices if word and word in choice]
    return f" Did you mean `{close[0]}`?" if close else ""


@lru_cache(maxsize=64)
def _patterns(root: Path, lines: tuple[str, ...]) -> Patterns:
    return Patterns(root, os.fsencode("\n".join(lines)))


def _table(file: Path) -> object:
    if not os.path.isfile(file):
        return None
    data = file.read_bytes()
    if b"hybrid" not in data:  # a fault in a file that does not concern us is not ours to report
        return None
    import tomllib

    tools = tomllib.loads(data.decode("utf-8-sig")).get("tool")
    if not isinstance(tools, dict):
        return None
    if _TABLE not in tools and (close := difflib.get_close_matches(_TABLE, tools, n=1, cutoff=0.8)):
        raise SettingsError(f"[tool.{close[0]}] is not read. Did you mean [tool.{_TABLE}]?")
    return tools.get(_TABLE)


def _from_table(table: object, root: Path, rules: Collection[str] | None) -> Settings:
    if not isinstance(table, dict):
        raise SettingsError(f"`tool.{_TABLE}` must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            hint = suggestion(key, _KEYS) or f" The settings are {', '.join(_KEYS)}."
            raise SettingsError(f"[tool.{_TABLE}] has no setting `{key}`.{hint}")
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise SettingsError(f"`{key}` in [tool.{_TABLE}] must be a list of strings")
    return Settings(
        select=checked_rules(table["select"], rules) if "select" in table else None,
        ignore=checked_rules(table.get("ignore", ()), rules),
        exclude=checked_patterns(table.get("exclude", ())),
        root=root,
    )
