"""Whether libcst can be given a text. It recurses with no limit, and a stack that overflows ends the process.

Python's parser cannot be asked, as the text may be of a later Python. So this overestimates the depth from the marks
that nest: an operator is a level until the next comma, and a bracket is several.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

_MAX_LEVELS = 1000  # a tenth of what overflows a stack of 8 MB
_BRACKET = 5  # levels
_LEVEL = re.compile(r"""[-+*/%@&|^~.'"]|and|or|not|if|await|yield|lambda""")
_IN_CODE = re.compile(
    r"""
      (?P<level>[-+*/%@&|^~.]|(?:and|or|not|if|await|yield)\b)
    | (?P<lasting>(?:lambda|for|elif)\b)
    | (?P<fields>(?i:[ft]r?|r[ft])(?P<quote>"{3}|'{3}|"|'))
    | (?P<string>
          "{3}(?:[^"\\]|\\.|"(?!""))*(?:"{3})? | '{3}(?:[^'\\]|\\.|'(?!''))*(?:'{3})?
        | "(?:[^"\\\r\n]|\\\r\n|\\.)*"? | '(?:[^'\\\r\n]|\\\r\n|\\.)*'?
      )
    | (?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<comma>[,;]) | (?P<colon>:) | (?P<end>[\r\n])
    | (?P<number>0[xX][\da-fA-F_]*|\d[\d_]*(?:[eE]\d+)?[jJ]?)
    | \#[^\r\n]* | \\\r?\n? | [\w\x80-\U0010ffff]+
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_STRING = re.compile(r"""\\[^{}]|[{}"']""", re.DOTALL)


@dataclass
class _Open:
    """A bracket, an f-string, or one of its fields."""

    base: int  # the depth after each comma
    peak: int = 0
    quote: str = ""  # of the f-string
    is_text: bool = False  # the f-string itself, or a field's format
    is_field: bool = False


def is_too_deep(text: str) -> bool:
    if _BRACKET * sum(map(text.count, "([{")) + len(_LEVEL.findall(text)) <= _MAX_LEVELS:
        return False
    stack, depth, position, branches = [_Open(0)], 0, 0, 0
    while depth <= _MAX_LEVELS:
        top = stack[-1]
        token = (_IN_STRING if top.is_text else _IN_CODE).search(text, position)
        if token is None:
            return False
        kind, position = _in_string(top, token) if top.is_text else (token.lastgroup, token.end())
        if kind in ("level", "string"):
            depth += 1
        elif kind == "lasting":  # these nest across commas, and `elif` across lines
            depth, top.base, branches = depth + 1, top.base + 1, branches + (token[0] == "elif")
        elif kind in ("open", "field", "fields"):
            depth += _BRACKET
            quote = token["quote"] if kind == "fields" else top.quote
            stack.append(_Open(depth, depth, quote, is_text=kind == "fields", is_field=kind == "field"))
        elif kind == "close" and len(stack) > 1:
            depth = max(depth, stack.pop().peak) - _BRACKET + 1
        elif kind == "comma":
            top.peak, depth = max(top.peak, depth), top.base
        elif kind == "colon":
            top.is_text = top.is_field
        elif kind == "end" and len(stack) == 1:
            depth = top.base = branches
    return True


def _in_string(top: _Open, token: re.Match[str]) -> tuple[str | None, int]:
    """What a mark in the text of an f-string does, and where it ends."""
    text, start = token.string, token.start()
    if top.is_field:
        return {"{": "field", "}": "close"}.get(token[0]), token.end()
    if text.startswith(top.quote, start):
        return "close", start + len(top.quote)
    if text.startswith("{{", start):
        return None, start + 2
    return "field" if token[0] == "{" else None, token.end()
