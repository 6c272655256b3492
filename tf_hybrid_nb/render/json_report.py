"""The report as JSON data. Stored reports must open in every later release: add keys, never rename them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from tf_hybrid_nb.report import FileReport, Finding, FunctionReport, Optimization, Place, Repair, Restructuring, Skipped

Json = dict[str, Any]


def file_json(report: FileReport) -> Json:
    """One entry of `files`."""
    return {
        "path": report.path,
        "error": report.error,
        "functions": [_function(function) for function in report.functions],
        "restructurings": [_restructuring(restructuring) for restructuring in report.restructurings],
        "note": report.note,
        "skipped": [_skipped(each) for each in report.skipped],
        "left_eager": [_skipped(each) for each in report.left_eager],
        "unfused": [_skipped(each) for each in report.unfused],
        "slow_paths": [_finding(each) for each in report.slow_paths],
        "profile": _plain(report.profile),
        "optimization": report.optimization and _optimization(report.optimization),
    }


def _optimization(optimization: Optimization) -> Json:
    speedup = optimization.before / optimization.after if optimization.after else 1.0
    return {**_plain(optimization), "speedup": speedup, "repair": repair_json(optimization.repair)}


def _skipped(skipped: Skipped) -> Json:
    return {**_place(skipped.place), "reason": skipped.reason}


def _place(place: Place) -> Json:
    optional = {"execution_count": place.execution_count, "path": place.path, "index": place.index}
    return {
        "cell": place.cell,
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
        **{key: value for key, value in optional.items() if value is not None},
    }


def _function(function: FunctionReport) -> Json:
    return {
        "name": function.name,
        **_place(function.place),
        "decorated": function.decorated,
        "verdict": function.verdict,
        "suggested": function.suggested,
        "trial": _plain(function.trial),
        "findings": [_finding(finding) for finding in function.findings],
        "notes": list(function.notes),
        "conversion": repair_json(function.conversion),
        "example_call": function.example_call,
        "shown": function.shown,
        "silenced": function.silenced,
        "work": function.work,
    }


def _finding(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "message": finding.message,
        "fix": finding.fix,
        **_place(finding.place),
        "via": list(finding.via),
        "related": [{**_place(related.place), "message": related.message} for related in finding.related],
        "effect": finding.effect,
        "excerpt": finding.excerpt,
        "repair": repair_json(finding.repair),
        "shown": finding.shown,
    }


def _restructuring(restructuring: Restructuring) -> Json:
    return {
        "kind": restructuring.kind,
        "name": restructuring.name,
        "message": restructuring.message,
        **_place(restructuring.place),
        "repair": repair_json(restructuring.repair),
        "trial": _plain(restructuring.trial),
        "work": restructuring.work,
    }


def repair_json(repair: Repair | None) -> Json | None:
    if repair is None:
        return None
    keys = "summary", "edits", "changes", "notes", "safety", *(["across_files"] if repair.across_files else [])
    return {key: _plain(getattr(repair, key)) for key in keys}


def _plain(value: object) -> Any:
    """Any of the report's data, field by field."""
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None  # JSON has no NaN or infinity
    return value
