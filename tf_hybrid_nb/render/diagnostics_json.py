"""`--format json`, written a file at a time so that memory does not grow with the repository."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TextIO

from tf_hybrid_nb.render.diagnostics import FileResult
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.report import SCHEMA

STREAMED = "<the items>"


def write(results: Iterable[FileResult], out: TextIO) -> None:
    write_streamed({"schema": SCHEMA, "files": STREAMED}, (file_json(result.report) for result in results), out)


def write_streamed(frame: object, items: Iterable[object], out: TextIO) -> None:
    """Write `frame` with a list of `items`, one on each line, in the place of its value `STREAMED`."""
    head, _, tail = json.dumps(frame).rpartition(json.dumps(STREAMED))
    out.write(head + "[\n")
    comma = ""
    for item in items:
        out.write(f"{comma}{json.dumps(item)}\n")
        comma = ","
    out.write(f"]{tail}\n")
