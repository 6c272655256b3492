import base64
import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from tf_hybrid_nb.export_report import Export, ExportedFile, OutputCheck, Port, Problem, Score
from tf_hybrid_nb.render.export import export_html, export_json, export_section, export_text
from tf_hybrid_nb.render.export_chart import HEIGHT, WIDTH, chart
from tf_hybrid_nb.report import Place


def file(variant, size, error, names=("scores",), metric=0.95):
    scores = (Score("accuracy", 0.96, 0.95), Score("giou", 0.5, metric))
    checks = tuple(OutputCheck(name, error * 3, error, error, 0.99999, scores) for name in names)
    return ExportedFile(variant, f"m.{variant}.tflite", size, size // 2, 2e-5, checks)


def report(*files):
    ports = (Port("x", "float32", (None, 64)),), (Port("scores", "float32", (None, 10)),)
    return Export("predict", "m.tflite", "TFLite", (), *ports, files, rows=360, batch=32, eager_latency=2e-3)


def test_the_original_and_the_export_stand_in_one_table():
    lines = export_text(report(file("float", 80_000, 1e-7))).splitlines()
    assert lines[0] == "`predict` is in `m.tflite` (TFLite), validated in a fresh process on 360 rows."
    assert lines[1] == "  serving_default(x: float32[None, 64]) → scores: float32[None, 10]"
    assert " ".join(lines[4].split()) == "original eager 2 ms 96.00% 0.5000"
    assert " ".join(lines[5].split()) == "float m.float.tflite 80 kB 40 kB 20 µs 3.0e-07 1.0e-07 99.99% 95.00% 0.9500"


def test_each_of_several_outputs_has_a_table():
    assert export_html(report(file("float", 80_000, 1e-7, names=("kind", "box")))).count("<table") == 3


def test_the_chart_puts_smaller_files_left_and_larger_errors_higher():
    compared = report(file("float", 80_000, 0.0), file("float16", 40_000, 1e-4), file("int8", 20_000, 1e-2))
    image = ElementTree.fromstring(base64.b64decode(chart(compared).uri.partition(",")[2]))
    points = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in image.findall("{*}circle")]
    assert len(points) == 3
    assert all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in points)
    assert sorted(points) == sorted(points, key=lambda point: point[1])
    assert "<svg" not in export_html(compared)
    assert chart(report(file("float", 80_000, 0.0))) is None


@pytest.mark.parametrize("errors", [(0, 0, 0, 0), (1e-7, 0.9, 0.95, 0.93), (0, 1e-4, 0, 3.0)])
def test_the_charts_labels_cover_nothing(errors):
    variants = ("float", "float16", "dynamic", "int8")
    files = [file(*each) for each in zip(variants, (3000, 3400, 3000, 3100), errors, strict=True)]
    image = ElementTree.fromstring(base64.b64decode(chart(report(*files)).uri.partition(",")[2]))
    texts = {text.text: (float(text.get("x")), float(text.get("y"))) for text in image.findall("{*}text")}
    levels = sorted(texts[variant][1] for variant in variants)
    assert all(below - above > 14 for above, below in pairwise([12, *levels]))
    assert levels[-1] <= texts["0 B"][1] - 12
    assert min(texts[variant][0] for variant in variants) > 5 + max(
        float(dot.get("cx")) for dot in image.findall("{*}circle")
    )


def test_the_users_text_stays_text():
    text = "<img src=x onerror=f()>\x1b[2J"
    failed = Export(text, text, "TFLite", (Problem("usage", text, Place(1, 1, 1, 2, path=text), text),), notes=(text,))
    for export in (failed, report(file("float", 10, 0.1, names=(text, "box")))):
        section = export_section(export)
        assert "<img" not in section.html
        assert "\x1b" not in section.html + section.text


def test_the_json_is_strict_and_has_flat_places():
    data = export_json(report(file("float", 10, 0.1, metric=float("nan"))))
    assert json.loads(json.dumps(data, allow_nan=False))["files"][0]["outputs"][0]["scores"][1]["exported"] is None
    refused = export_json(Export.of("f", "m", Problem("exists", "…", Place(2, 1, 2, 5, execution_count=3))))
    assert (refused["written"], refused["problems"][0]["line"], refused["problems"][0]["kind"]) == (False, 2, "exists")
