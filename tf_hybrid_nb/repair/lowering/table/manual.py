"""The table as Markdown. `python -m tf_hybrid_nb.repair.lowering.table.manual docs/repairs.md` renews it there."""

from __future__ import annotations

import sys
from pathlib import Path

from tf_hybrid_nb.repair.lowering.table import ROWS, Row
from tf_hybrid_nb.repair.lowering.table.examples import rewritten, spelt

MARK = (
    "<!-- The rest of this page is generated: python -m tf_hybrid_nb.repair.lowering.table.manual docs/repairs.md -->"
)


def _section(row: Row) -> str:
    if row.draws:
        return "Random numbers and the clock"
    sections = {"numpy": "numpy functions", "ndarray": "Array methods", "scipy": "`scipy.special`"}
    return sections.get(row.name.partition(".")[0], "Builtins and `math`")


def _original(row: Row) -> str:
    text = spelt(row, row.example)
    return text.replace("np.random", "rng") if row.name.endswith(".integers") else text  # only a generator has it


def tables() -> str:
    sections: dict[str, list[str]] = {}
    for row in sorted(ROWS.values(), key=lambda row: (row.draws, not row.name.startswith("n"), row.name)):
        new, result = rewritten(row, row.example)
        cells = f"`{_original(row)}`", "`{}`".format(new.replace("|", "\\|")), result.inexact or ""
        sections.setdefault(_section(row), []).append(f"| {' | '.join(cells)} |\n")
    header = "| Call | Becomes | Unsafe, because |\n| --- | --- | --- |\n"
    return "".join(f"\n### {title}\n\n{header}{''.join(lines)}" for title, lines in sections.items())


def renewed(page: str) -> str:
    return f"{page.partition(MARK)[0]}{MARK}\n{tables()}"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(renewed(path.read_text(encoding="utf-8")), encoding="utf-8")
