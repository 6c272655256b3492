"""What runs in the analysis process: a question in, the engine's answer out."""

from __future__ import annotations

import contextlib
import errno
import json
import pickle
import sys
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.render.json_report import Json, repair_json
from tf_hybrid_nb.report import SCHEMA, Edit, Repair
from tf_hybrid_nb.rules import RULES
from tf_hybrid_nb.server.hints import with_hints
from tf_hybrid_nb.server.worker import Answer, Question
from tf_hybrid_nb.settings import Settings, SettingsError, checked_rules, load
from tf_hybrid_nb.syntax.source import parse


class BadRequest(Exception):
    pass


@dataclass(frozen=True)
class _Notebook:
    document: Document
    settings: Settings
    fuse: bool


def answer(question: Question) -> Answer:
    try:
        return Answer(200, json.dumps(_result(question)).encode())
    except (BadRequest, SettingsError) as error:
        return Answer.refusal(400, str(error))
    except Exception as error:  # our own fault: the log gets the traceback, and the next question its turn
        traceback.print_exc()
        return Answer.refusal(500, f"The analysis failed with {type(error).__name__}. The server's log has details.")


def _result(question: Question) -> Json | None:
    try:
        request = json.loads(question.body)
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The request is not JSON: {error}") from error
    if question.kind == "rule":
        return _manual(_field(request, "id", str))
    notebook = _notebook(request, question.served)
    if question.kind == "silence":
        return repair_json(_silencing(notebook.document, _field(request, "finding", dict)))
    if question.kind == "fix":
        only = frozenset(map(str, _field(request, "only", list, []))) or None
        repair = engine.fix(notebook.document, notebook.settings, everything=bool(only), fuse=notebook.fuse, only=only)
        return repair_json(repair)
    report = engine.check(notebook.document, notebook.settings, fuse=notebook.fuse)
    return {"schema": SCHEMA, **with_hints(analyse(notebook.document), report)}


def _silencing(document: Document, finding: object) -> Repair:
    [rule] = _rule_ids([_field(finding, "rule", str)])
    index, first, last = (_field(finding, name, int) for name in ("index", "line", "end_line"))
    source = parse(document.cells[index].source if 0 <= index < len(document.cells) else "")
    if not source.text or not 1 <= first <= last <= len(source.line_starts):
        raise BadRequest("`finding` must be a place in one of the cells.")
    if not (insertion := source.silencing(rule, first, last)):
        raise BadRequest("Nothing was changed: that line ends in a backslash or a string, so it cannot take a comment.")
    offset, text = insertion
    return Repair(f"Silence `{rule}` here", (Edit(index, offset, offset, text),))


def _manual(rule: str) -> Json:
    if rule not in RULES:
        raise BadRequest(f"There is no rule `{rule}`.")
    return {"manual": RULES[rule].manual()}


def _notebook(request: object, served: Served) -> _Notebook:
    path = _field(request, "path", str)
    folder = _folder(path, served)
    cells = tuple(map(_cell, _field(request, "cells", list)))
    settings = load(folder, RULES, within=served.root, hidden=served.hidden) if folder else Settings()
    return _Notebook(
        Document(cells, path, folder, served.root, reads_hidden=served.hidden, base=served.root),
        replace(settings, ignore=settings.ignore | _rule_ids(_field(request, "ignore", list, []))),
        _field(request, "fuse", bool, False),
    )


def _cell(data: object) -> Cell:
    tags = tuple(map(str, _field(data, "tags", list, [])))
    return Cell(_field(data, "source", str), _field(data, "number", int), tags=tags)


def _folder(path: str, served: Served) -> Path | None:
    if Path(path).anchor or ".." in Path(path).parts or "\0" in path:
        raise BadRequest("`path` must name a place below the server's root.")
    if served.root is None:
        return None
    if not _is_possible(served.root, path):
        raise BadRequest("`path` is too long for a file, or is not valid text.")
    return served.folder((served.root / path).parent)


def _is_possible(root: Path, path: str) -> bool:
    """The system looks no further than a missing folder, so each part is also tried alone."""
    for name in (path, *dict.fromkeys(Path(path).parts)):
        try:
            (root / name).lstat()
        except UnicodeError:
            return False
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                return False
    return True


def _rule_ids(names: list[Any]) -> frozenset[str]:
    try:
        return checked_rules(map(str, names), RULES)
    except SettingsError as error:
        raise BadRequest(f"In the setting “Rules to ignore”, {error}") from error


def _field[T](data: object, name: str, kind: type[T], default: T | None = None) -> T:
    value = data.get(name, default) if isinstance(data, dict) else None
    if not isinstance(value, kind):
        raise BadRequest(f"The request needs `{name}`, of type {kind.__name__}.")
    return value


def _serve() -> None:
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not end up among the answers
    with contextlib.suppress(EOFError, BrokenPipeError):  # the server has stopped
        while True:
            pickle.dump(answer(pickle.load(questions)), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
