"""Where a string literal ends. The fields of an f-string may hold its own quotes."""

from __future__ import annotations

import re

START = r"""(?:(?<!\w)(?P<formatted>[fFtT][rR]?|[rR][fFtT]))?(?P<quote>\"\"\"|'''|["'])"""
_PLAIN = re.compile(
    r"""
      \"\"\"[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:\"\"\")?
    | '''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:''')?
    | "[^"\\\r\n]*(?:\\(?:\r\n|.)[^"\\\r\n]*)*"?
    | '[^'\\\r\n]*(?:\\(?:\r\n|.)[^'\\\r\n]*)*'?
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_TEXT = re.compile(r"""\\(?:\r\n|[^{}])|[{}"'\r\n]""")
_IN_FIELD = re.compile(rf"{START}|#[^\r\n]*|[()\[\]{{}}:]")
_DEEPEST = 50
_LONGEST_FIELD = 5000  # so that a text full of unclosed ones takes linear time


class _Unclosed(Exception):
    pass


def end_of_string(source: str, start: re.Match[str]) -> int:
    """`start` is a match of `START`. An unclosed string ends with its line, or with the text if it is a long one."""
    if start["formatted"]:
        try:
            return _end_of_text(source, start.end(), start["quote"], 0)
        except _Unclosed:
            pass
    return _end_of_plain(source, start)


def _end_of_plain(source: str, start: re.Match[str]) -> int:
    plain = _PLAIN.match(source, start.start("quote"))
    return plain.end() if plain else start.end()


def _end_of_text(source: str, position: int, quote: str, depth: int, *, is_format: bool = False) -> int:
    """Past the closing quote of an f-string, or past the brace that closes a field's format."""
    while token := _IN_TEXT.search(source, position):
        position = token.end()
        if source.startswith(quote, token.start()):
            if is_format:
                break
            return token.start() + len(quote)
        if token[0] == "}" and is_format:
            return position
        if token[0] == "{":
            is_doubled = not is_format and source.startswith("{", position)
            position = position + 1 if is_doubled else _end_of_field(source, position, quote, depth + 1)
        elif token[0] in "\r\n" and len(quote) == 1:
            break
    raise _Unclosed


def _end_of_field(source: str, position: int, quote: str, depth: int) -> int:
    brackets, limit = 0, position + _LONGEST_FIELD
    while depth < _DEEPEST and (token := _IN_FIELD.search(source, position, limit)):
        position = token.end()
        if token["formatted"]:
            position = _end_of_text(source, position, token["quote"], depth)
        elif token["quote"]:
            position = _end_of_plain(source, token)
            if position - token.end() < len(token["quote"]) or not source.endswith(token["quote"], 0, position):
                break
        elif token[0] in "([{":
            brackets += 1
        elif token[0] in ")]}" and brackets:
            brackets -= 1
        elif token[0] == "}":
            return position
        elif token[0] == ":" and not brackets:
            return _end_of_text(source, position, quote, depth, is_format=True)
    raise _Unclosed
