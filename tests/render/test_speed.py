from tf_hybrid_nb.render.speed_bundle import speed_parts
from tf_hybrid_nb.report import FileReport, Optimization, Profile, Repair


def test_both_forms_of_an_optimization_tell_what_its_unsafe_edits_change():
    repair = Repair("Turn on oneDNN", (), ("needs a <restart>",))
    report = FileReport(None, profile=Profile(2, 2, {}, (), (), (), ()), optimization=Optimization(2, 1, (), repair))
    parts = speed_parts(report)
    assert "needs a <restart>" in parts["text/plain"]
    assert "needs a &lt;restart&gt;" in parts["text/html"]
    assert "restart" not in speed_parts(report, has_diff=True)["text/html"]
