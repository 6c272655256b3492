import pytest

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.speed_bundle import speed_bundle
from tf_hybrid_nb.render.view import Rewrite
from tf_hybrid_nb.report import Edit, FileReport, Optimization, Profile, Repair


@pytest.mark.parametrize("has_diff", [False, True])
def test_both_forms_of_an_optimization_tell_its_caveats_once(has_diff):
    repair = Repair("Turn on oneDNN", (Edit(0, 0, 1, "y"),), ("needs a <restart>",), ("mind the <gap>",))
    report = FileReport(None, profile=Profile(2, 2, {}, (), (), (), ()), optimization=Optimization(2, 1, (), repair))
    parts = speed_bundle(Document((Cell("x"),)), report, Rewrite("Diff", repair) if has_diff else None)
    assert [parts["text/plain"].count(each) for each in ("a <restart>", "the <gap>")] == [1, 1]
    assert [parts["text/html"].count(each) for each in ("a &lt;restart&gt;", "the &lt;gap&gt;")] == [1, 1]
