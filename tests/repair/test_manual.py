from pathlib import Path

from tf_hybrid_nb.repair.lowering.table import manual


def test_the_manual_lists_the_table_as_it_is():
    page = (Path(__file__).parents[2] / "docs" / "numpy.md").read_text(encoding="utf-8")
    assert page == manual.page(), manual.__doc__
