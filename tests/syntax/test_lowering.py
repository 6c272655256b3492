"""The lowered tree and its places are those of Python's own parser."""

import ast
import io
import tokenize

import pytest

from tests.syntax.oracle import differences, standard_files, text_of
from tf_hybrid_nb.syntax import newer
from tf_hybrid_nb.syntax.lowering import reading
from tf_hybrid_nb.syntax.source import Source, fault_of_edit
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

ODD = [
    "",
    "# only a comment",
    "x = (  # x (\n  (x)  # )\n) + x  # +\n",
    "try:\n    pass\nexcept E :\n    pass\n",
    "\fx = 1\r",
    " \fif x:\n \f    y = 1\n \fz = 2",
    "if a:\r  b = '''x\ry'''\rc = 1",
    "s = '''a\r\nb''' 'c\\\r\nd'\r\nt = f'''{s}\r\n{s!r}'''\r\n",
    "if a: b; c;\nelif d: e\nelse:\n  if f: g ;\n",
    "é = 'ü' + ﬁ.ﬁ(ﬁ=1)  # ö\nimport ﬁ\n'😀'; y",
    "x = a - -b; x -= -1; x[a:, ::2, :][*b,][(c):][a,]",
    "a and b and (c and d) or (e or f) or g; (a or b) or c; a is not b not in c",
    "f(x for x in y); f((x for x in y)); f(((x, y)), *a, k=1, *b, **c); (); ((a), b,)",
    "del (a), [b, c], d.e,\ndel (a, b)\nfor x, in y,: pass\n*a, (b, *c) = d = yield",
    "async def f(a, /, b=1, *c: int, d, e: int = -2, **g) -> -1:\n async with a as b, (c): await (d)\n"
    " async for i in j: [k async for k in l if m if n for o in p]",
    "with (a as b, c): pass\nwith (a, b): pass\nwith (a): pass\nwith (a, b) as c: pass\nwith (yield): pass",
    "@a.b\n@(c)\nclass D(E, *F, k=1, **g): x: int; y.z: int = 1",
    "from ... import (a as b, c,)\nfrom .d.e import *\nimport f.g as h, i\nglobal j, k",
    "lambda: (yield); lambda *, a=[*b]: {**a, 1: 2}; (a := 1); {a: b for a, b in c}; {*a}",
    "0x_f, 0o7, 1_0, 00, 1., .5e-3, 1_0j, ..., 1if a else 2",
    r"""u'a' 'b', U'c', b'\xff\777\u0041' rb'\n', '\N{EM DASH}\d\101\U0001F600é\é', '', ''''a'''""",
    r"""f'{{a}}{b!r:>{c}.{d}}' 'e' f'', f'{a = }{b=:>3}{c=!s}{d:}', rf'\{a}\n', f'\N{EM DASH}{a}\N{EM DASH}}}'""",
    """f'#{a}#{b:#x}{"#"}{a,}{(lambda: 1)}{f"{c}"}{a!=b}{ {1: 2}[1] }{x:{"a"}>}'""",
    "f'''\n{\n  a.b(\n c)\n} {a.b} é {a.b}'''",
    "match a, b:\n case 1 | (-2) | 1+2j | (None): pass\n case [a, *_] | (b, *c,) | (): pass\n"
    " case {1: (a), 'b': _, **c} if d: pass\n case A.B((a as b), c=[]) as d: pass\n case (a), *b,: pass\n"
    " case ((a | b)) | ([c]) | ((d, e)): pass",
    "x = 1 + \\\n  2\nraise A from b\nassert a, b\nreturn",
]
ONLY_PYTHON_READS = {
    "target": "(x): int = 1",
    "bases": "class A(k=1, *B): pass",
    "strings": "x = (" + "'a' f'{b}'\n" * 2500 + ")",
    "sum": "x = " + " + ".join(["y"] * 1500),
}
AFTER = "\nz = f'''é\n{a} {a.b(c)}'''  # it\n"


def comments(source):
    return [source.text[start:end] for start, end in source.concrete.comments]


@pytest.mark.parametrize("text", ODD)
def test_odd_code_is_lowered_as_python_parses_it(text):
    if "[*b,]" in text and not hasattr(ast, "TryStar"):
        text = text.replace("[*b,]", "")
    assert not list(differences(reading.module(text)[0], text))


@pytest.mark.parametrize("path", standard_files(25, seed=13), ids=lambda path: path.name)
def test_the_standard_library_is_lowered_as_python_parses_it(path):
    text = text_of(path)
    tree, concrete = reading.module(text)
    assert not list(differences(tree, text))
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    assert [text[a:b] for a, b in concrete.comments] == [t.string for t in tokens if t.type == tokenize.COMMENT]


@pytest.mark.parametrize("text", ONLY_PYTHON_READS.values(), ids=ONLY_PYTHON_READS)
def test_valid_code_that_libcst_does_not_read_has_exact_places_too(text):
    with pytest.raises(reading.Unread):
        reading.module(text)
    source = Source(text + AFTER)
    assert source.fault is None
    assert [source.text_of(each) for each in walk(source.tree) if isinstance(each, ast.Call)] == ["a.b(c)"]
    assert comments(source) == ["# it"]
    assert source.concrete.is_in_long_string(source.text.index("{a} "))


def test_later_syntax_is_read():
    source = Source(
        "type Pair[T: int = é, *U, **P] = tuple[T, T]\n"
        'def f[T](é: T): return f"{d["é"]:{w}}", t"a{b.c!r:>{n}}"\n'
        "try: pass\nexcept A, B: pass\ntry: pass\nexcept* C: pass\n"
        "lazy import lazy as z\nlazy from .a import b\n[*p for p in q], {**p for p in q}"
    )
    texts = {(type(node), source.text_of(node)) for node in walk(source.tree) if hasattr(node, "lineno")}
    assert texts >= {
        (ast.TypeAlias, "type Pair[T: int = é, *U, **P] = tuple[T, T]"),
        (ast.TypeVar, "T: int = é"),
        (ast.ParamSpec, "**P"),
        (ast.Subscript, 'd["é"]'),
        (newer.TemplateStr, 't"a{b.c!r:>{n}}"'),
        (newer.Interpolation, "{b.c!r:>{n}}"),
        (ast.FormattedValue, "{n}"),
        (ast.Tuple, "A, B"),
        (ast.Import, "lazy import lazy as z"),
        (ast.alias, "lazy as z"),
        (ast.ImportFrom, "lazy from .a import b"),
        (ast.Starred, "*p"),
        (ast.DictComp, "{**p for p in q}"),
        (ast.TryStar, "try: pass\nexcept* C: pass"),
    }


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\ny = (2,\nz = 3\n\nw = 4", 2, "never closed"),
        ("x = 1\nprint 'a'", 2, "parentheses"),
        ("if x:\ny = 1", 2, "indented"),
        ("x = 1\nf(a=1, 2)", 2, "positional"),
        ("x = 1\nf() = 2", 2, "assign"),
        ("x = 1\ny = '\\x'", 2, "escape"),
        ("x = 1\ny = b'a' 'b'", 2, "bytes"),
        ("type A = int\nx = t'{a}'\n\nif x\n    pass", 4, "`:`"),
    ],
)
def test_an_error_has_its_line_and_a_reason(text, line, words):
    fault = Source(text).fault
    assert fault[0] == line
    assert words in fault[1] or (words == "`:`" and "':'" in fault[1])


@pytest.mark.parametrize(
    ("text", "is_ignored"),
    [
        ("f(x)  # hybridize: ignore[a, rule]", True),
        ("f(x)  # noqa  # hybridize: ignore", True),
        ("!echo '#'  # hybridize: ignore", True),
        ("f(x)  # hybridize: ignore[other]", False),
        ("f(x, '# hybridize: ignore')", False),
        ("f(x, f'{y}# hybridize: ignore')", False),
        ("!echo '# hybridize: ignore'", False),
    ],
)
def test_an_ignore_directive_is_a_comment(text, is_ignored):
    assert Source(f"# hybridize: ignore\n{text}\n# hybridize: ignore").ignores("rule", 2, 2) == is_ignored


def test_an_edit_may_not_need_a_later_python_than_its_cell_did():
    later = "lazy = t'{a}'"
    assert fault_of_edit(later, later + "; b") is None
    assert fault_of_edit(later, later + " b")
    assert bool(fault_of_edit("a", later)) != hasattr(ast, "TemplateStr")


@pytest.mark.parametrize(
    "text", [r"""g(f"\"{{é\n{'\\'.join(a)!r:>{w}}")""", r"""t"a{ {1: b}[1] }{(lambda: f'{c}')}" + d"""]
)
def test_strings_of_a_later_python_can_be_written_again(text):
    def shape(tree):
        return [(type(each), getattr(each, "id", None)) for each in walk(tree)], [
            each.value for each in walk(tree) if isinstance(each, ast.Constant)
        ]

    tree = Source(text).tree
    assert shape(Source(unparse(tree)).tree) == shape(tree)
