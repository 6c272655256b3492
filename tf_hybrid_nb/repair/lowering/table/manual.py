"""The table as Markdown. `python -m tf_hybrid_nb.repair.lowering.table.manual > docs/numpy.md` renews the page."""

from __future__ import annotations

from tf_hybrid_nb.repair.lowering.table import ROWS, Row
from tf_hybrid_nb.repair.lowering.table.examples import rewritten, spelt

_OPENING = """\
# numpy in a graph

<!-- Generated: python -m tf_hybrid_nb.repair.lowering.table.manual > docs/numpy.md -->

This table lists what a [repair](repairs.md#numpy-and-concrete-values) writes for each call on a tensor.

The examples are for float32 matrices `x`, `y` and `m`, vectors `v` and `w`, a scalar `s` and int32 `n`, `labels` and
`ranks`. Other dtypes and ranks get the casts and reshapes that keep numpy's result. `axis`, `keepdims`, `dtype` and
`ddof` are rewritten where the function has them; `out`, `where` and `order` are not. The tests compare each row with
the original inside a `tf.function`, for value, dtype, shape and gradient, or for distribution.

The last column says why the example is unsafe where nothing is known of its sizes and values. Another use of the same
row [may be safe](repairs.md#where-a-rewrite-is-safe). The tests run each safe use on NaN, infinity, empty input and
extreme values, and find an input that shows each reason.
"""


def _section(row: Row) -> str:
    if row.draws:
        return "Random numbers and the clock"
    sections = {"numpy": "numpy functions", "ndarray": "Array methods", "scipy": "`scipy.special`"}
    return sections.get(row.name.partition(".")[0], "Builtins and `math`")


def _original(row: Row) -> str:
    text = spelt(row, row.example)
    return text.replace("np.random", "rng") if row.name.endswith(".integers") else text  # only a generator has it


def page() -> str:
    sections: dict[str, list[str]] = {}
    for row in sorted(ROWS.values(), key=lambda row: (row.draws, not row.name.startswith("n"), row.name)):
        new, result = rewritten(row, row.example)
        cells = f"`{_original(row)}`", "`{}`".format(new.replace("|", "\\|")), result.inexact or ""
        sections.setdefault(_section(row), []).append(f"| {' | '.join(cells)} |\n")
    header = "| Call | Becomes | Unsafe, because |\n| --- | --- | --- |\n"
    return _OPENING + "".join(f"\n## {title}\n\n{header}{''.join(lines)}" for title, lines in sections.items())


if __name__ == "__main__":
    print(page(), end="")
