import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from tests.render.hand_built import finding, function, notebook, place
from tf_hybrid_nb.render import diagnostics_json, diagnostics_text, github, sarif, site
from tf_hybrid_nb.render.diagnostics import FileResult
from tf_hybrid_nb.report import FileReport, Related, Trial

ODD = "<img src=x> \x1b[2J 100% a[0](b) {0}\n::error::x \u202e\ud800"


def written(writer, *results):
    out = io.StringIO()
    writer.write(results, out)
    return out.getvalue()


def result(source="def step(x):\n    return np.mean(x)", path="a.ipynb", message=None):
    document = notebook(source)
    related = (Related(place(document, 0, "step"), message or "called here"),)
    cause = finding(document, 0, "np.mean(x)", ["step"], message=message, related=related)
    return FileResult(FileReport(path, functions=(function(document, 0, "step", "blocked", cause),)), document)


def odd_result():
    return result("def step(x):\n    return np.mean(x)  # <img src=x> \x1b[2J", f"a,b:{ODD[:-1]}.ipynb", ODD)


def test_users_text_cannot_act_on_a_terminal():
    text = written(diagnostics_text, odd_result())
    assert not re.search("[\x1b\u202e\ud800]|^::", text, re.MULTILINE)
    assert r"<img src=x> \x1b[2J 100% a[0](b)" in text


def test_users_text_stays_inside_its_annotation():
    [line] = written(github, odd_result()).splitlines()
    properties, message = line.removeprefix("::warning ").split("::", 1)
    assert [item.partition("=")[0] for item in properties.split(",")] == ["title", "file", "line", "endLine"]
    assert "100%25" in message


def test_users_text_is_no_link_or_placeholder_in_sarif():
    [entry] = json.loads(written(sarif, odd_result()))["runs"][0]["results"]
    assert r"a\[0\](b) {{0}}" in entry["message"]["text"]
    assert re.fullmatch(r"[\w%.]+", entry["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self.ids.update(value for name, value in attrs if name == "id")

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_users_text_stays_text():
    page = Page(written(site, odd_result(), FileResult(FileReport(ODD, error=ODD))))
    assert not page.tags & {"img", "script", "link"}
    assert set(page.links) <= {f"#{name}" for name in page.ids}
    assert "np.mean(x)  # <img src=x>" in page.text


def test_the_best_candidates_come_first():
    def candidate(name, verdict, **more):
        document = notebook(f"def {name}():\n    pass")
        return FileResult(FileReport("a.ipynb", functions=(function(document, 0, name, verdict, **more),)), document)

    html = written(
        site,
        candidate("failed", "ready", trial=Trial("differs")),
        result(),
        candidate("helper", "ready", suggested=False),
        candidate("easy", "ready"),
        candidate("train", "fixable", work=5000),
        candidate("measured", "fixable", trial=Trial("agrees", speedup=9.0)),
    )
    assert re.findall(r'<a href="#f[^"]*"><code>(\w+)', html) == ["measured", "train", "easy", "step", "failed"]


@pytest.mark.parametrize(
    ("line", "before"),
    [("\treturn '漢字', np.mean(x)", len("    return '....', ")), ("    " + "a + " * 500 + "np.mean(x) + b", 43)],
    ids=["tabs and wide characters", "a long line"],
)
def test_carets_stand_under_the_call(line, before):
    _, code, carets, *_ = written(diagnostics_text, result(f"def step(x):\n{line}")).splitlines()
    assert carets == "    | " + " " * before + "^" * len("np.mean(x)")
    assert len(code) < 160


def test_a_cause_that_several_functions_reach_is_told_once():
    one = result()
    [step] = one.report.functions
    outer = replace(step, name="train", decorated=True, findings=(replace(step.findings[0], via=("train", "step")),))
    [diagnostic] = FileResult(replace(one.report, functions=(step, outer)), one.document).diagnostics
    assert (diagnostic.level, diagnostic.chains) == ("error", (("train", "step"),))


@pytest.mark.parametrize("count", [0, 1, 3])
def test_streamed_json_is_one_strict_document(count):
    one = result()
    tried = replace(one.report.functions[0], trial=Trial("agrees", speedup=float("inf")))
    text = written(diagnostics_json, *[FileResult(replace(one.report, functions=(tried,)))] * count)
    assert [file["functions"][0]["trial"]["speedup"] for file in json.loads(text)["files"]] == [None] * count
