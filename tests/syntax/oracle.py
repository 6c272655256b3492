"""Python's own parser as the judge of the lowering."""

import ast
import random
import sys
import sysconfig
import tokenize
import warnings
from pathlib import Path

_PLACE = ("lineno", "col_offset", "end_lineno", "end_col_offset")


def standard_files(count, seed):
    root = Path(sysconfig.get_path("stdlib"))
    left_out = {"site-packages", "test", "tests", "idle_test"}
    paths = sorted(path for path in root.rglob("*.py") if left_out.isdisjoint(path.relative_to(root).parts))
    return random.Random(seed).sample([path for path in paths if path.stat().st_size < 60_000], count)


def text_of(path):
    with tokenize.open(path) as file:
        return file.read()


def parsed_by_python(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
    if sys.version_info[:2] == (3, 12):  # its early releases leave empty texts between fields
        for string in (node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)):
            string.values = [each for each in string.values if each.__dict__.get("value") != ""]
    return tree


def differences(lowered, text):
    """In an f-string, where Python's places may be wrong, the text at each place must parse as the node there."""
    pending = [(lowered, parsed_by_python(text), False)]
    for ours, theirs, in_f_string in pending:
        if type(ours) is not type(theirs):
            yield f"{ours!r} for {theirs!r}"
        elif isinstance(ours, list):
            if len(ours) != len(theirs):
                yield f"{ours!r} for {theirs!r}"
            pending += [(a, b, in_f_string) for a, b in zip(ours, theirs, strict=False)]
        elif isinstance(ours, ast.AST):
            places = [[getattr(node, name, None) for name in _PLACE] for node in (ours, theirs)]
            if places[0] != places[1] and not (in_f_string and _reads_as(ours, text)):
                yield f"{type(ours).__name__} at {places[0]} for {places[1]}"
            inside = in_f_string or isinstance(ours, ast.JoinedStr)
            fields = [name for name in theirs._fields if not (inside and name == "kind")]
            pending += [(getattr(ours, name, None), getattr(theirs, name), inside) for name in fields]
        elif ours != theirs:
            yield f"{ours!r} for {theirs!r}"


def _reads_as(node, text):
    segment = ast.get_source_segment(text, node)
    if isinstance(node, ast.FormattedValue):
        return segment[0] + segment[-1] == "{}"
    # A format, or the text between fields, is no expression.
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))
