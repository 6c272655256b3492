"""Where the kernel's code is not the editor's. The panel asks this with each trial and export.

Statements are compared, not cells, so comments, layout, splitting and merging make no difference.
"""

from __future__ import annotations

import json
import os
import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import JSON

from tf_hybrid_nb.magic.extension import HybridizeMagics
from tf_hybrid_nb.magic.names import Names, names_in, statements_in
from tf_hybrid_nb.magic.replay import version_of


class _Binder(NamedTuple):
    position: int  # in the editor, the cell's index; in the kernel, the statement's among all that have run
    code: str
    names: Names


def answer(shell: InteractiveShell, question: str) -> JSON:
    asked = json.loads(question)
    runs = shell.magics_manager.registry[HybridizeMagics.__name__].history.runs()
    ran = [version.source for run in runs if (version := version_of(run, whole=False))]
    cells = outdated_cells(asked["cells"], ran, asked["index"], asked["name"], asked["call"])
    return JSON({"cells": cells, "modules": outdated_modules(Path.cwd())})


def outdated_modules(folder: Path) -> list[str]:
    """The user's modules that were saved after their import. Python notes a source's time in its cached bytecode."""
    found, own = set(), f"{folder}{os.sep}"
    for module in list(sys.modules.values()):
        spec = vars(module).get("__spec__") if type(module) is ModuleType else None
        if spec and str(spec.origin).startswith(own) and "site-packages" not in spec.origin and spec.cached:
            with suppress(OSError, struct.error), open(spec.cached, "rb") as cached:
                is_hashed, imported = struct.unpack("<4xII", cached.read(12))
                if not is_hashed and imported != int(os.stat(spec.origin).st_mtime) & 0xFFFFFFFF:
                    found.add(spec.origin.removeprefix(own))
    return sorted(found)


def outdated_cells(cells: list[str], ran: list[str], index: int, name: str | None, call: str) -> list[int]:
    """The cells that must run before the kernel has the editor's version of all that the call, or the code, uses.

    The code is the function `name` in the cell `index` or, with no name, that whole cell.
    """
    editor = _by_name(_Binder(at, *each) for at, cell in enumerate(cells) for each in _binding(cell))
    kernel = _by_name(_Binder(at, *each) for at, each in enumerate(it for source in ran for it in _binding(source)))
    found = set()
    used = list((names_in(call if name else cells[index]) or Names()).reads)
    if name:
        used.append(root := name.partition(".")[0])
        # Another cell may define a namesake.
        editor[root] = [it for it in editor[root] if it.position == index or root not in it.names.definitions]
    elif not _codes([cells[index]]) <= _codes(ran):
        found.add(index)
    for each in (it for it in used if editor[it]):
        makers: Sequence[_Binder | None] = _makers(each, kernel[each])
        for made in makers or [None]:
            same = [it for it in editor[each] if made and it.code == made.code]
            alike = [it for it in editor[each] if (each in it.names.reads) == bool(made and each in made.names.reads)]
            binder = (same or alike or editor[each])[-1]
            if not (made and same) or any(_is_redefined_since(made, it, kernel[it]) for it in made.names.reads):
                found.add(binder.position)
            used += binder.names.reads.union(*binder.names.definitions.values()).difference(used)
    return sorted(found)


def _makers(name: str, binders: list[_Binder]) -> list[_Binder]:
    """The last statement that made the value afresh, and those that built on it, as `f = tf.function(f)` does."""
    return binders[max((at for at, each in enumerate(binders) if name not in each.names.reads), default=0) :]


def _is_redefined_since(statement: _Binder, name: str, binders: list[_Binder]) -> bool:
    """What a class or a function has made keeps the code that it was made with."""
    definitions = [each for each in binders if name in each.names.definitions]
    earlier = [each for each in definitions if each.position < statement.position]
    return bool(earlier) and earlier[-1].code != definitions[-1].code


def _binding(source: str) -> Iterator[tuple[str, Names]]:
    """What a loop leaves behind is data, however the loop has been edited since."""
    return ((it.code, it.names) for it in statements_in(source) if not it.is_loop)


def _codes(sources: Iterable[str]) -> set[str]:
    return {statement.code for source in sources for statement in statements_in(source)}


def _by_name(binders: Iterable[_Binder]) -> dict[str, list[_Binder]]:
    found = defaultdict(list)
    for binder in binders:
        for name in binder.names.binds:
            found[name].append(binder)
    return found
