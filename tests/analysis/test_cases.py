"""The measured cases in tests/cases: each hazard is caught at its line, and each safe function is ready."""

import random
import re
from pathlib import Path

import pytest

from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis import session
from tf_hybrid_nb.edit.code import OWN_FAULT
from tf_hybrid_nb.notebook.document import Cell, Document

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*/*.py"))
MARK = re.compile(r"\s*# <-$")


def read(path):
    header, *texts = path.read_text(encoding="utf-8").split("# %%\n")
    cells = [text.splitlines() for text in texts]
    numbered = [((cell, number), line) for cell, lines in enumerate(cells, 1) for number, line in enumerate(lines, 1)]
    sources = ["\n".join(MARK.sub("", line) for line in lines) for lines in cells]
    labels = dict(re.findall(r"# (\w+): (.*)", header))
    return labels, sources, {place for place, line in numbered if MARK.search(line)}


def document(sources):
    return Document(tuple(Cell(text, number) for number, text in enumerate(sources, 1)))


def marked_lines(finding):
    own = {(finding.place.cell, line) for line in range(finding.place.line, finding.place.end_line + 1)[:4]}
    return own | {(related.place.cell, related.place.line) for related in finding.related}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_verdict_fits_the_measured_truth(path):
    labels, sources, causes = read(path)
    target = {function.name: function for function in engine.check(document(sources)).functions}[labels["target"]]
    assert not any(OWN_FAULT in note for note in target.notes)
    if "uncertain" in labels:  # its value is the reason
        assert target.verdict == "uncertain"
        assert not causes or any(marked_lines(finding) & causes for finding in target.findings)
    elif labels["truth"] == "same":
        assert target.verdict == "ready"
    else:
        assert target.verdict in ("fixable", "blocked")
        assert path.parent.name in {finding.rule for finding in target.findings if marked_lines(finding) & causes}


def under_keras_2(sources):
    """The same cells, with tf-keras for `keras` and for `tf.keras`."""
    renamed = [re.sub(r"(?m)^from keras\b", "from tf_keras", text) for text in sources]
    renamed = [re.sub(r"(?m)^import keras$", "import tf_keras as keras", text) for text in renamed]
    return ['import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"', *renamed]


OF_KERAS = [path for path in CASES if re.search(r"\bkeras\b", "".join(read(path)[1]))]
RUN_ON_KERAS_2 = [path for path in OF_KERAS if read(path)[0].get("keras2") != "fails"]


@pytest.mark.parametrize("path", RUN_ON_KERAS_2, ids=lambda path: path.stem)
def test_under_keras_2_the_verdict_fits_its_own_truth(path):
    labels, sources, _ = read(path)
    functions = engine.check(document(under_keras_2(sources))).functions
    verdict = {function.name: function.verdict for function in functions}[labels["target"]]
    assert verdict in (("ready",) if labels.get("keras2", labels["truth"]) == "same" else ("fixable", "blocked"))


def test_few_cases_expect_no_definite_verdict():
    assert sum("uncertain" in read(path)[0] for path in CASES) <= 0.02 * len(CASES)


def edited(sources, rng):
    changed, index = list(sources), rng.randrange(len(sources))
    match rng.choice(["touch", "delete", "repeat", "swap", "number", "drop a line"]):
        case "touch":
            changed[index] += "\n"
        case "delete":
            del changed[index]
        case "repeat":
            changed.append(changed[index])
        case "swap":
            changed[index], changed[-1] = changed[-1], changed[index]
        case "number":
            changed[index] = re.sub(r"\b\d\b", "7", changed[index], count=1)
        case _:
            lines = changed[index].splitlines() or [""]
            del lines[rng.randrange(len(lines))]
            changed[index] = "\n".join(lines)
    return changed or sources


@pytest.mark.parametrize("seed", range(40))
def test_replayed_cells_give_the_report_of_a_fresh_analysis(seed):
    rng = random.Random(seed)
    first = [source for path in rng.sample(CASES, 2) for source in read(path)[1]]
    versions = [first, first, second := edited(first, rng), edited(second, rng), first]
    replayed = [engine.check(document(sources)) for sources in versions]
    for sources, report in zip(versions, replayed, strict=True):
        session.forget()
        assert engine.check(document(sources)) == report
