"""Turns a kernel's history into the notebook that its user has in mind.

Analysed as it stands, a history would blame functions for code that has since been edited away, and
would take every re-run for a rebinding. So only a cell's latest version is kept, and the cells that used an earlier
version are put after it, as if they had been run again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tf_hybrid_nb.magic.header import without_magic
from tf_hybrid_nb.magic.history import Run
from tf_hybrid_nb.magic.names import Names, names_in
from tf_hybrid_nb.notebook.lines import split_lines


@dataclass(eq=False)
class Version:
    run: Run
    source: str  # as far as it ran
    names: Names
    successor: Version | None = None  # the cell's latest version, where this is not it
    needs: set[str] = field(default_factory=set)  # what it reads, also through the functions that it calls


def replay(runs: Sequence[Run], current: Run | None) -> list[Version]:
    """`current`, the cell that the user asks about, is kept whole even if it failed or did not run."""
    versions = [version for run in runs if (version := version_of(run, whole=run is current))]
    _link_successors(versions)
    bodies: dict[str, set[str]] = {}
    for version in versions:
        if not version.successor:
            for name, reads in version.names.definitions.items():
                bodies.setdefault(name, set()).update(reads)
    for version in versions:
        if not version.successor:
            version.needs = _closure(version.names.reads, bodies)
    return _ordered(list(_with_live_helpers(versions, bodies)))


def version_of(run: Run, *, whole: bool) -> Version | None:
    names = names_in(run.source)
    if whole:
        return Version(run, run.source, names or Names())
    if names is None or not run.ran:
        return None
    source = run.source
    if run.failed_at is not None and not without_magic(source).lstrip().startswith("%%"):
        lines = split_lines(source)
        failed_at = run.failed_at + next((i for i, line in enumerate(lines) if line.strip()), 0)
        source = "".join(lines[: next((end for end in names.statement_ends if end >= failed_at), None)])
    return Version(run, source, names_in(source) or names)


def _link_successors(versions: list[Version]) -> None:
    read_by_functions = {name for v in versions for reads in v.names.definitions.values() for name in reads}
    readers: dict[str, list[Version]] = defaultdict(list)
    for version in versions:
        for name in version.names.reads.union(*version.names.definitions.values()):
            readers[name].append(version)
    by_id: dict[str | None, list[Version]] = defaultdict(list)  # both hold the later versions that stay
    binders: dict[str, list[Version]] = defaultdict(list)
    for version in reversed(versions):
        names, cell_id = version.names, version.run.cell_id
        candidates = by_id[cell_id] if cell_id else []
        candidates = candidates + binders[min(names.definitions or names.binds, default="")]
        successor = next((later for later in candidates if _same_cell(version, later, read_by_functions)), None)
        left_behind = [name for name in names.binds if not binders[name]]
        if successor and not any(_lives_on(name, successor, readers[name]) for name in left_behind):
            version.successor = successor
            continue
        by_id[cell_id].append(version)
        for name in names.binds:
            binders[name].append(version)


def _same_cell(old: Version, new: Version, read_by_functions: set[str]) -> bool:
    if old.run.cell_id and old.run.cell_id == new.run.cell_id:
        return True
    if old.run.id_lasts and new.run.id_lasts:
        return False
    if old.names.definitions:
        return old.names.definitions.keys() <= new.names.definitions.keys()
    # Two equal cells that only call a step may well be two cells, with a rebinding between them that matters.
    return (
        old.names.binds == new.names.binds
        and bool(old.names.binds & read_by_functions)
        and without_magic(old.source).strip() == without_magic(new.source).strip()
    )


def _lives_on(name: str, successor: Version, readers: list[Version]) -> bool:
    """A name that an edit removed is still in the kernel. It matters if it is used, or if the new run fell short."""
    if successor.source != successor.run.source:
        return True
    return any(name not in reader.names.binds and not reader.successor for reader in readers)


def _with_live_helpers(versions: list[Version], bodies: dict[str, set[str]]) -> Iterator[Version]:
    """A helper redefined in another cell since its last use counts as edited: the next call will use the new one."""
    kept = [version for version in versions if not version.successor]
    helpers = set().union(*bodies.values()) - set().union(*(version.names.reads for version in kept))
    live: dict[str, Version] = {}
    for version in kept:
        live |= dict.fromkeys(version.names.function_lines.keys() & helpers, version)
        for name in live.keys() & (version.needs | (version.names.binds - version.names.function_lines.keys())):
            del live[name]
    for version in versions:
        replaced = [name for name in version.names.function_lines if live.get(name, version) is not version]
        if replaced and not version.successor:
            yield from (Version(version.run, "", Names(binds={name}), live[name]) for name in replaced)
            dead = {row for name in replaced for row in version.names.function_lines[name]}
            lines = split_lines(version.source)
            version.source = "".join("\n" if row in dead else line for row, line in enumerate(lines))
            version.names = names_in(version.source) or version.names
        yield version


def _closure(names: set[str], bodies: dict[str, set[str]]) -> set[str]:
    found, unseen = set(names), list(names)
    while unseen:
        new = bodies.get(unseen.pop(), set()) - found
        found |= new
        unseen += new
    return found


def _ordered(versions: list[Version]) -> list[Version]:
    successors = {version.successor for version in versions}
    order: list[Version] = []
    while versions:
        ready = _ready(versions, successors) or [next(version for version in versions if not version.successor)]
        order += ready
        placed = set(ready)
        versions = [version for version in versions if (version.successor or version) not in placed]
    return order


def _ready(versions: list[Version], successors: set[Version | None]) -> list[Version]:
    """The cells that wait for nothing, up to the first new version, which may release others."""
    ready = []
    awaited: set[str] = set()  # bound by an old version whose successor is still to come
    wanted: set[str] = set()  # read by such a successor
    held: set[str] = set()  # bound by a waiting cell
    in_use: set[str] = set()  # read by a waiting cell, so not to be rebound yet
    for version in versions:
        binds = version.names.binds
        if version.successor:
            awaited |= binds & version.successor.names.binds
            wanted |= version.successor.needs
            continue
        if version in successors or binds & wanted:
            waits = (version.needs - binds) & (awaited | held)
        else:
            waits = version.needs & (awaited | held) or binds & (held | in_use)
        if waits:
            held |= binds
            in_use |= version.needs
        else:
            ready.append(version)
            awaited -= binds
            if version in successors:
                break
    return ready
