"""The two things that a repair may do with a notebook: keep its result as a graph, or leave it alone."""

from tests.repair.harness import assert_same, fixed, notebook, run, text_of
from tf_hybrid_nb import engine


def converted(*cells, graph="step", safe=True, traces=2):
    """Gives the new text. `graph` is an expression for the `tf.function` that must do the work."""
    document = notebook(*cells)
    after, repair = fixed(document, only={graph.removesuffix("_graph").replace("agent.", "Agent.")})
    text = text_of(after)
    assert repair.edits, text
    assert bool(repair.changes) != safe, (repair.changes, text)
    names = run(after)
    assert 1 <= eval(graph, names).experimental_get_tracing_count() <= traces, text
    assert_same(names["result"], run(document)["result"])
    return text


def left_alone(*cells, because):
    """`step` is blocked, its repair declines in these words, and `fix` changes nothing."""
    document = notebook(*cells)
    report = engine.check(document)
    assert report.skipped == ()
    (step,) = (function for function in report.functions if function.name == "step")
    assert step.verdict == "blocked"
    assert any(note.startswith("Not repaired: ") and because in note for note in step.notes), step.notes
    after, repair = fixed(document, only={"step"})
    assert repair.edits == (), text_of(after)


def findings(document):
    return [finding for function in engine.check(document).functions for finding in function.findings]
