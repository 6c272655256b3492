"""What runs in the analysis process: a question in, the engine's answer out."""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import sys
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.json_report import Json, file_json, repair_json
from tf_hybrid_nb.report import SCHEMA
from tf_hybrid_nb.rules import RULES
from tf_hybrid_nb.server.worker import Answer, Question
from tf_hybrid_nb.settings import Settings, SettingsError, checked_rules, load

T = TypeVar("T")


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
    root = Path(question.root).resolve()
    notebook = _notebook(request, root)
    if question.kind == "fix":
        only = frozenset(map(str, _field(request, "only", list, []))) or None
        repair = engine.fix(notebook.document, notebook.settings, everything=bool(only), fuse=notebook.fuse, only=only)
        return repair_json(repair)
    report = file_json(engine.check(notebook.document, notebook.settings, fuse=notebook.fuse))
    findings = [finding for function in report["functions"] for finding in function["findings"]]
    related = [related for finding in findings for related in finding["related"]]
    repairs = [*(function["conversion"] for function in report["functions"]), *(each["repair"] for each in findings)]
    additions = [each for repair in repairs if repair for each in repair.get("across_files", {}).get("additions", ())]
    for place in (*findings, *related, *report["skipped"], *additions):
        if "path" in place:  # a module, which the client opens by its path from the root
            place["path"] = Path(os.path.relpath(place["path"], root)).as_posix()
    return {"schema": SCHEMA, **report}


def _manual(rule: str) -> Json:
    if rule not in RULES:
        raise BadRequest(f"There is no rule `{rule}`.")
    return {"manual": RULES[rule].manual()}


def _notebook(request: object, root: Path) -> _Notebook:
    path = _field(request, "path", str)
    folder = _folder(path, root)
    cells = tuple(map(_cell, _field(request, "cells", list)))
    settings = load(folder, RULES, within=root) if folder else Settings()
    return _Notebook(
        Document(cells, path, folder, root),
        replace(settings, ignore=settings.ignore | _rule_ids(_field(request, "ignore", list, []))),
        _field(request, "fuse", bool, False),
    )


def _cell(data: object) -> Cell:
    tags = tuple(map(str, _field(data, "tags", list, [])))
    return Cell(_field(data, "source", str), _field(data, "number", int), tags=tags)


def _folder(path: str, root: Path) -> Path | None:
    """Jupyter also opens notebooks through links that leave its root. Those are analysed without their neighbours."""
    if Path(path).anchor or ".." in Path(path).parts or "\0" in path:
        raise BadRequest("`path` must name a place below the server's root.")
    folder = (root / Path(path).parent).resolve()
    return folder if folder.is_relative_to(root) and folder.is_dir() else None


def _rule_ids(names: list[Any]) -> frozenset[str]:
    try:
        return checked_rules(map(str, names), RULES)
    except SettingsError as error:
        raise BadRequest(f"In the setting “Rules to ignore”, {error}") from error


def _field(data: object, name: str, kind: type[T], default: T | None = None) -> T:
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
