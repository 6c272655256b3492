"""`--format sarif`: SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any, TextIO, get_args
from urllib.parse import quote

from tf_hybrid_nb.render.diagnostics import OTHER_KINDS, Diagnostic, FileResult, Level, counted, printable
from tf_hybrid_nb.render.diagnostics_json import STREAMED, write_streamed
from tf_hybrid_nb.render.repository import InRepository
from tf_hybrid_nb.report import Place
from tf_hybrid_nb.rules import RULES

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub refuses a file with more results, or of more than 10 MB when compressed. It keeps 100 locations of a result.
MOST_RESULTS = 25_000
MOST_COMPRESSED_BYTES = 9_000_000
_MOST_RELATED = 99
_LONGEST_MESSAGE = 4000


def write(results: Iterable[FileResult], out: TextIO) -> None:
    rules = [_rule(rule.id, rule.summary, rule.manual()) for rule in RULES.values()]
    rules += [_rule(kind, summary, summary) for kind, summary in OTHER_KINDS.items()]
    kept, left_out = _within_limits(item for result in results for item in _results(result))
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "tf-hybrid-nb", "version": version("tf-hybrid-nb"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": STREAMED,
    }
    if left_out:
        text = f"Left out to stay within GitHub's limits: {counted(left_out, 'result')} of the lowest levels."
        notification = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
        print(f"tf-hybrid-nb: {text} `--format json` has them all.", file=sys.stderr)
    write_streamed({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, map(json.loads, kept), out)


def _within_limits(items: Iterable[dict[str, Any]]) -> tuple[list[str], int]:
    """The gravest that fit, in their order and as JSON, which takes less memory. Also how many do not fit."""
    counts, held = Counter[int](), list[tuple[int, int, str]]()
    for item in items:
        rank = get_args(Level).index(item["level"])
        counts[rank] += 1
        if counts[rank] <= MOST_RESULTS:
            held.append((rank, len(held), json.dumps(item)))
    kept, size, compressor = {}, 0, zlib.compressobj()
    for _, position, text in sorted(held)[:MOST_RESULTS]:
        size += len(compressor.compress(text.encode()))
        if size > MOST_COMPRESSED_BYTES:
            break
        kept[position] = text
    return [kept[position] for position in sorted(kept)], counts.total() - len(kept)


def _rule(rule_id: str, summary: str, manual: str) -> dict[str, Any]:
    description = {"text": summary}
    return {
        "id": rule_id,
        "shortDescription": description,
        "fullDescription": description,
        "help": {"text": manual, "markdown": manual},
    }


def _results(result: FileResult) -> Iterator[dict[str, Any]]:
    file = InRepository(result)
    return (_result(result, file, diagnostic) for diagnostic in file.diagnostics())


def _result(result: FileResult, file: InRepository, diagnostic: Diagnostic) -> dict[str, Any]:
    related = [each for each in diagnostic.related if file.holds(each.place)][:_MOST_RELATED]
    return {
        "ruleId": diagnostic.kind,
        "level": diagnostic.level,
        "message": _message(diagnostic.message, *diagnostic.details()),
        "locations": [_location(result, file.path, diagnostic.place)],
        "relatedLocations": [
            {"id": number, **_location(result, file.path, each.place), "message": _message(each.message)}
            for number, each in enumerate(related, 1)
        ],
    }


def _location(result: FileResult, path: str, place: Place | None) -> dict[str, Any]:
    """In a notebook, the region is whole lines of its JSON, and the place in the cell stands in `properties`."""
    region, properties = {"startLine": 1}, {}
    if place is not None:
        region["startLine"], region["endLine"] = result.file_range(place)
        if place.cell is None:
            region |= {"startColumn": place.column, "endColumn": place.end_column}
        else:
            properties = {"properties": {"cell": place.cell, "line": place.line, "column": place.column}}
    uri = quote(os.fsencode((place and place.path) or path))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}, **properties}


def _message(*lines: str) -> dict[str, str]:
    """SARIF reads `{0}` as a placeholder, and code such as `layers[0](x)` as a link."""
    text = "\n".join(map(printable, lines))
    text = (text[:_LONGEST_MESSAGE] + "…" * (len(text) > _LONGEST_MESSAGE)).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
