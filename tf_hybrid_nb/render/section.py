"""A part that a front end adds below a report, such as the result of an export."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Section:
    html: str  # already escaped
    text: str
    json: Mapping[str, Any] = field(default_factory=dict)  # added to the bundle's JSON
    failed: bool = False  # gives the cell the status "error", which stops "Run All"
