import ast
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from tf_hybrid_nb.notebook.masking import mask
from tf_hybrid_nb.syntax.source import Source

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def program(source):
    return ast.unparse(ast.parse(mask(source).text))


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("!ls -l\nx = 1", "_\nx = 1"),
        ("!echo it's (\nx = 1", "_\nx = 1"),
        ("%matplotlib inline", "_"),
        ("if a:\n    !ls\nelse:\n\t%cd ..", "if a:\n    _\nelse:\n    _"),
        ("files = !ls", "files = _"),
        ("a, b[f(k=1)] =%sx ls", "a, b[f(k=1)] = _"),
        ("!pip install \\\n    tensorflow \\\r\n  numpy\nx = 1", "_\nx = 1"),
        ("x = !ls \\\n  -l\ny = 2", "x = _\ny = 2"),
        ("np.mean?\n??np.mean\nnp.*load*?  # which", "_\n_\n_"),
        ("pip install x\ncd ..\nimport x", "_\n_\nimport x"),
        ("pip install 'x[all]>=2'", "_"),
        ("%time x = f()", "_\nx = f()"),
        ("x = %time f(y)", "x = f(y)"),
        ("for b in data:\n    %time step(b)", "for b in data:\n    _\n    step(b)"),
        ("%time for b in data: step(b)", "for b in data:\n    step(b)"),
        ("%time f(a, \\\n  b)", "_\nf(a, b)"),
        ("%timeit -n 10 -r3 -q f(x)", "_\nf(x)"),
        ("t = %timeit -o f(x)", "t = _\nf(x)"),
        ("%timeit -v r f(x)", "_\nf(x)"),
        ("%timeit -qon 10 -vr -p 2 -- f(x)", "_\nf(x)"),
        ("%timeit -x + y", "_\n-x + y"),
        ("%timeit -n 1", "_"),
        ("%prun -r -s cumulative -T 'a b.txt' y = f(x)", "_\ny = f(x)"),
        ("%debug f(x)", "_\nf(x)"),
        ("%debug -b a.py:3 f(x)", "_\nf(x)"),
        ("%debug --breakpoint=a.py:3 f(x)", "_\nf(x)"),
        ("%time --no-raise-error f(x)", "_\nf(x)"),
        ("%lprun -f f -f a.g f(x)", "_\nf(x)"),
        ("y = %time %timeit -o f(x)", "y = _\nf(x)"),
        ("%timeout f(x)", "_"),
        ("%%timeit x = f()\ng(x)", "_\nx = f()\ng(x)"),
        ("  %%timeit -n 1 -r 1 import a; x = f()\n  g(x)", "_\nimport a\nx = f()\ng(x)"),
        ("%%timeit -n 1 -r 1  # quickly\ng(x)", "g(x)"),
        ("%%prun -s time x = f()\ng(x)", "_\nx = f()\ng(x)"),
        ("%%bash?\nx = 1", "_\nx = 1"),
        ("In [1]: %%time\n   ...: x = 1", "x = 1"),
        ("%%time\n>>> x = 1", "x = 1"),
        ("%time !ls", "_"),
        ("%time", "_"),
        ("%%time\nx = 1\n!ls", "x = 1\n_"),
        ("\n%%capture out\nx = 1", "x = 1"),
        ("%%hybridize --verify\r\n%%time\r\nx = 1", "x = 1"),
        ("#@title Set up\n%%capture\nx = 1", "x = 1"),
        ("%%bash\nls\nx=1", ""),
        ("%%writefile a.py\ndef f(): pass", ""),
        ("%%R\nx <- 1", ""),
        ("%%time\n%%bash\nls", ""),
        ("\n  def f():\n    return '''a\n  b'''\n\n  !ls", "def f():\n  return 'a\\n  b'\n_"),
        ("%%time\n x = 1\n y = 2", "x = 1\ny = 2"),
        ("x = 1\r!ls\ry = 2", "x = 1\n_\ny = 2"),
    ],
)
def test_ipython_syntax_becomes_python(source, python):
    assert program(source) == ast.unparse(ast.parse(python))


PLAIN_PYTHON = [
    "time = 3",
    "time += 1",
    "run (x)",
    "cat if a else b",
    "ls, cd = 1, 2",
    "time .sleep(1)",
    "x = (a\n     % b)",
    "x = a \\\n    % b",
    "x = [a\n!= b]",
    "s = '''\n!ls\n%time\nx = !ls\nwhat?\n'''",
    's = "loss=%f" % x',
    "s = 'it\\'s = !'",
    "s = 'a\\\n!b'",
    "f(a='?')  # why?",
    "x %= 2",
    "x = [a\n, b\n/ c]",
    "# !ls",
]


@pytest.mark.parametrize("source", [*PLAIN_PYTHON, "def f():\n    '''\n    >>> f()\n    ... 1\n    '''\n    ..."])
def test_python_that_looks_like_ipython_is_left_alone(source):
    assert mask(source).text == source
    assert mask(f"!ls\n{source}").text == f"_  \n{source}"


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("%run helpers.py", ("helpers.py",)),
        ("%run -i -t 'my helpers.ipynb' 3", ("my helpers.ipynb",)),
        ("%run -t -N 5 ./a.py  # twice", ("./a.py",)),
        ("%run -m lib.tools", ("lib/tools.py",)),
        ("run a.py", ("a.py",)),
        ("%run 'unclosed", ()),
        ("%running a.py", ()),
        ("%%bash\n%run a.py", ()),
    ],
)
def test_run_lines_give_their_paths(line, paths):
    assert mask(line).runs == paths


PIECES = [*"!%?=\\'\"#()[]{} \t\n\r\f;x😀", "\r\n", "'''", '"""', "%%time", "%%bash", "%time ", "for ", "pip ", "%run "]
PIECES += [*"/,:", 'f"', ">>> ", "...", "In [1]: ", "%%timeit "]


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_keeps_its_length_its_line_breaks_and_all_outside_the_spans(source):
    masked = mask(source)
    assert re.sub(r"[^\r\n]", ".", masked.text) == re.sub(r"[^\r\n]", ".", source)
    replaced = {offset for start, end in (*masked.spans, *masked.prompts) for offset in range(start, end)}
    for offset, (old, new) in enumerate(zip(source, masked.text, strict=True)):
        assert old == new or offset in replaced or (old in " \t" and new == "\f")


ESCAPES = ["!ls 'é😀", "%cd ..", "v = !ls (", "v = %pwd", "f?", "!a \\\n b", "%time kept(é)", "v = %time kept('😀', b)"]


@SEEDED
@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from([*ESCAPES, *PLAIN_PYTHON[:-1]])), min_size=1, max_size=8),
    st.sampled_from(["", "%%time\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_cells_that_ipython_accepts_parse_and_every_name_maps_back(statements, header, line_end):
    body = "".join(f"if flag:\n    {line}\n" if indented else f"{line}\n" for indented, line in statements)
    ast.parse(TransformerManager().transform_cell(body))
    source = (header + body).replace("\n", line_end)
    text = mask(source).text
    masked_lines, lines = text.split(line_end), source.split(line_end)
    names = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name) and node.id != "_"]
    for name in names:
        column = len(masked_lines[name.lineno - 1].encode()[: name.col_offset].decode())
        assert lines[name.lineno - 1].startswith(name.id, column)
    assert sum(name.id == "kept" for name in names) == body.count("kept")


@pytest.mark.parametrize(
    "source",
    [
        'f"{"x=%d" % 3}"',
        'f"{d["a=!"]:{"#"}>{w}} {{" + "=!"',
        "rf'{f'{'?'}'}\\{x}' + '=%'",
        'f"""{"""\n!a""" # "\n}\n%b"""',
        'f"{x:#x} {y!r:\'^9} {(lambda: "=%")()}"',
        't"{"=!"}"',
    ],
)
def test_quotes_inside_the_fields_of_an_f_string_do_not_end_it(source):
    assert mask(f"s = {source}\n!ls").text == f"s = {source}\n_  "
    assert not Source(f"s = {source}\n!ls").fault


def test_an_unclosed_field_does_not_hide_the_lines_below():
    assert mask('f"{x"\n!ls\n"}"').spans == ((6, 9),)


class AsWeSeeIt(ast.NodeTransformer):
    """IPython's Python, in which each call of the shell is `_`, followed by any statement that it runs."""

    def visit_Call(self, node):
        return ast.Name("_", ast.Load()) if ast.unparse(node).startswith("get_ipython()") else node

    def visit_Expr(self, node):
        match node.value:
            case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("time" | "debug"), ast.Constant(code)]):
                return ast.parse(f"_;{code}").body
        return self.generic_visit(node)


LINES = ["x = f(a)", "!ls -l", "v = !ls", "v = %pwd", "f?", "%time f(é)", "%debug y = f(x)", "g(a,\n  b)", "s = 'a=%'"]
LINES += ["/f a b", "/a.f", ",f a é", ";f a  b", "/f a \\\n b", "def f(a):\n    /g a\n    return a", "if a:\n    !ls"]
PROMPTS = [("", ""), ("  ", "  "), (">>> ", "... "), ("    >>> ", "    ... "), (">>>  ", "...  ")]
PROMPTS += [("In [12]: ", "    ...: "), ("[ins] In [1]: ", "         ...: ")]


@SEEDED
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=5), st.sampled_from(PROMPTS), st.sampled_from(["", "\n"]))
def test_the_tree_is_that_of_ipythons_own_transformer(statements, prompts, above):
    first, more = prompts
    cell = above + "\n".join(first + statement.replace("\n", "\n" + more) for statement in statements)
    expected = AsWeSeeIt().visit(ast.parse(TransformerManager().transform_cell(cell)))
    source = Source(cell)
    assert source.fault is None
    assert ast.unparse(source.tree) == ast.unparse(expected)


@pytest.mark.parametrize("source", ["// a comment", "/ f", "/f a=", ',f a"'])
def test_what_ipython_refuses_does_not_parse(source):
    with pytest.raises(SyntaxError):
        ast.parse(TransformerManager().transform_cell(source))
    assert Source(source).fault
