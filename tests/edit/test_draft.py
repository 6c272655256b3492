import ast
import random

import pytest

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.edit.code import Block, Decline, code
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.edit.rewrites import chained
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit
from tf_hybrid_nb.syntax.source import Source

TF = "import tensorflow as tf"


class Page(Draft):
    def __init__(self, *texts):
        document = Document(tuple(Cell(text, number) for number, text in enumerate(texts, 1)))
        super().__init__(Analysis(document, tuple(map(Source, texts)), {}, ()))

    def __getitem__(self, text):
        nodes = (node for source in self.analysis.sources for node in ast.walk(source.tree))
        return [n for n in nodes if isinstance(n, ast.expr | ast.stmt) and ast.unparse(n).split("\n")[0] == text][-1]

    def cells(self, **options):
        return [cell.source for cell in self.analysis.document.edited(self.repair("", **options).edits).cells]


def test_rewrites_nest_and_wrappers_go_round_replacements():
    page = Page(TF, "y = np.sqrt(np.mean(x))  # root")
    page.replace(page["np.mean(x)"], code("$tf.cast($old, $tf.float32)", old=page["np.mean(x)"]))
    page.replace(page["np.sqrt(np.mean(x))"], code("$tf.sqrt($x)", x=page["np.mean(x)"]))
    page.replace(page["np.mean(x)"], code("$tf.reduce_mean($x)", x=page["x"]))
    assert page.cells()[1] == "y = tf.sqrt(tf.cast(tf.reduce_mean(x), tf.float32))  # root"


def test_equal_rewrites_count_once_and_rivals_are_declined():
    page = Page("y = f(x)")
    for _ in range(2):
        page.replace(page["x"], code("g($x)", x=page["x"]))
    assert page.cells() == ["y = f(g(x))"]
    page.replace(page["f(x)"], "0")
    with pytest.raises(Decline, match="same code"):
        page.cells()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("y = (a + b).numpy()", "y = a + b"),
        ("y = 2 * (a + b).numpy()", "y = 2 * (a + b)"),
        ("y = 2 * ((a + b).numpy())", "y = 2 * (a + b)"),
        ("y = c - (a + b).numpy()", "y = c - (a + b)"),
        ("y = (a + b).numpy() - c", "y = a + b - c"),
        ("y = f((a + b).numpy())[0]", "y = f(a + b)[0]"),
        ("y = (a + b).numpy()[0]", "y = (a + b)[0]"),
        ("y = (a +\n     b).numpy()", "y = (a +\n     b)"),
    ],
)
def test_parentheses_stand_where_they_are_needed(before, after):
    page = Page(before)
    page.replace(page["(a + b).numpy()"], page["a + b"])
    assert page.cells() == [after]


def test_a_hole_gets_parentheses_for_what_another_rewrite_puts_in_it():
    page = Page("y = f(g(x))")
    page.replace(page["f(g(x))"], code("$value.dtype", value=page["g(x)"]))
    page.replace(page["g(x)"], code("-$x", x=page["x"]))
    assert page.cells() == ["y = (-x).dtype"]


def test_a_comment_in_dropped_text_moves_above_its_statement():
    page = Page("if c:\n  y = f(a,  # first\n        '#')")
    page.replace(page["f(a, '#')"], code("g($a)", a=page["a"]))
    assert page.cells() == ["if c:\n  # first\n  y = g(a)"]


def test_new_lines_follow_the_cells_indentation_and_line_ends():
    page = Page('for x in xs:\r\n\ta = """\r\n\ttext"""\r\n\r\n\tb = f(a)  # kept\r\n')
    block = Block(tuple(page["for x in xs:"].body))
    page.replace(block, code("with tape:\n    $body\n\ndone()", body=block))
    page.replace(page["f(a)"], "0")
    expected = 'for x in xs:\r\n\twith tape:\r\n\t\ta = """\r\n\ttext"""\r\n\r\n\t\tb = 0  # kept\r\n\r\n\tdone()\r\n'
    assert page.cells() == [expected]


def test_strings_and_comments_are_told_apart_as_python_does():
    string = 'f"{d["#"]}" + """\n    # text"""'
    page = Page(f"if c:\n    a = {string}\n    b = g(f(a))  # it's")
    block = Block(tuple(page["if c:"].body))
    page.replace(block, code("with tape:\n    $body", body=block))
    assert page.cells() == [f"if c:\n    with tape:\n        a = {string}\n        b = g(f(a))  # it's"]


def test_a_string_that_ends_like_a_comment_gets_nothing_inserted():
    page = Page('a = """\n# text"""\n# why\nb = 1')
    page.insert_before(page["b = 1"], "first()", blank_lines=1)
    assert page.cells() == ['a = """\n# text"""\nfirst()\n\n# why\nb = 1']


def test_code_of_a_later_python_gets_its_parentheses():
    page = Page('y = g(f(t"{a}") + b)')
    call = page.analysis.sources[0].tree.body[0].value
    page.replace(call, code("2 * $x", x=call.args[0]))
    assert page.cells() == ['y = 2 * (f(t"{a}") + b)']


def test_statements_are_inserted_and_removed():
    page = Page("def f():\n    a = 1  # one\n    b = 2\n    c = 3  # three\n    if a:\n        d = 4")
    page.insert_before(page["a = 1"], "first()")
    page.insert_after(page["a = 1"], "second()")
    page.insert_after(page["a = 1"], "third()")
    for text in ("b = 2", "c = 3", "d = 4"):
        page.remove(page[text])
    assert page.cells() == [
        "def f():\n    first()\n    a = 1  # one\n    second()\n    third()\n    # three\n    if a:\n        pass"
    ]


@pytest.mark.parametrize("text", ["if c: a = 1", "if c: \\\n    a = 1"])
def test_nothing_is_inserted_beside_a_statement_that_shares_its_line(text):
    page = Page(text)
    with pytest.raises(Decline, match="shares its line"):
        page.insert_before(page["a = 1"], "first()")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["import tensorflow", "y = x"], ["import tensorflow", "y = tensorflow.exp(x)"]),
        (["import tensorflow.compat.v2 as t", "y = x"], ["import tensorflow.compat.v2 as t", "y = t.exp(x)"]),
        (["import os  # paths\ny = x"], [f"import os  # paths\n{TF}\ny = tf.exp(x)"]),
        (["%%time\n# why\ny = x", TF], [f"%%time\n{TF}\n\n# why\ny = tf.exp(x)", TF]),
        (
            [TF, "def f(tf): return x"],
            [TF, "import tensorflow\n\n\ndef f(tf): return tensorflow.exp(x)"],
        ),
    ],
)
def test_tensorflow_is_spelt_as_the_notebook_has_it_or_imported(cells, expected):
    page = Page(*cells)
    page.replace(page["x"], code("$tf.exp($x)", x=page["x"]))
    assert page.cells() == expected


def test_one_import_serves_all_cells_and_may_join_the_first_imports():
    page = Page("import os", "a", "b")
    for name in "ab":
        page.replace(page[name], code("$tf.exp($x)", x=page[name]))
    assert page.cells(imports_nearby=False) == [f"import os\n{TF}", "tf.exp(a)", "tf.exp(b)"]


def test_a_declined_attempt_leaves_nothing():
    page = Page("a")
    with pytest.raises(Decline), page.attempt():
        page.replace(page["a"], "b")
        page.change("something")
        raise Decline("no")
    assert (page.cells(), page.repair("").safety) == (["a"], "safe")


def test_chained_edits_do_what_both_steps_do():
    draw = random.Random(0)

    def edits(document):
        cuts = sorted(draw.choices(range(len(document.cells[0].source) + 1), k=2 * draw.randrange(4)))
        return [Edit(0, a, b, "XYZ"[: draw.randrange(4)]) for a, b in zip(cuts[::2], cuts[1::2], strict=True)]

    document = Document((Cell("abcdefghijkl", 1),))
    for _ in range(500):
        first = edits(document)
        second = edits(document.edited(first))
        assert document.edited(chained(document, first, second)) == document.edited(first).edited(second)


@pytest.mark.parametrize(
    "cells",
    [
        ("min = 3", "y = f(x)"),
        ("async def min(): pass", "y = f(x)"),
        ("async def g(min):\n    y = f(x)",),
        ("match v:\n    case {**min}: pass", "y = f(x)"),
        ("def g():\n    try: pass\n    except E as min: y = f(x)",),
        ("from numpy import *", "y = f(x)"),
        ("def setup():\n    global min\n    min = 3", "y = f(x)"),
        ("def g(min):\n    y = f(x)",),
        ("y = f(x)", "for min in range(3):\n    pass"),
    ],
)
def test_a_builtin_whose_name_is_taken_is_not_called(cells):
    page = Page(*cells)
    page.replace(page["f(x)"], code("min(1, $old)", old=page["f(x)"]))
    with pytest.raises(Decline, match="Python's `min`"):
        page.cells()


def test_a_name_in_another_function_hides_no_builtin():
    page = Page("def clip(v, min):\n    return v\n\ny = f(x)")
    page.replace(page["f(x)"], code("min(1, $old)", old=page["f(x)"]))
    assert page.cells()[0].endswith("y = min(1, f(x))")
