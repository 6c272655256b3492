import ast
from pathlib import Path

import pytest

from tf_hybrid_nb.notebook.masking import mask
from tf_hybrid_nb.runtime.runs.instrumenting import HOOKS, Instrumented, Sites
from tf_hybrid_nb.runtime.runs.job import Job

CASES = sorted((Path(__file__).parents[2] / "cases").rglob("*.py"))[::25]
AWKWARD = [
    "for x in 1, 2: step(x)",
    "for x in(step(1)):pass",
    "while(a<b):a+=step(step(1))",
    "if a:\n\twhile a:\n\t\twhile b: b -= 1  # comment\nelse:\n\tpass",
    "while a:\n    text = '''\n  é'''; step('é')\nelse:\n    pass",
    "x = [step(i) for i in enumerate(zip(a, b)) if step(i)]",
    "print(f'{step(1)} {[i for i in a]}')",
    "%%time\nwhile a:\n    !ls\n    %time step(1)",
]


def instrumented(text, **job):
    sites = Sites(Job((), "", "", None, 1, watched=frozenset({"step", "train_step"}), **job))
    return Instrumented(0, text, sites), sites


class Unhooked(ast.NodeTransformer):
    def visit(self, node):
        node = self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(ast.Name(name)), [_, value]) if name == HOOKS:
                return value
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if name == HOOKS:
                return None
            case ast.BoolOp(_, [ast.Call(ast.Subscript(ast.Attribute(ast.Name(name)))), test]) if name == HOOKS:
                return test
        return node


@pytest.mark.parametrize("text", [*AWKWARD, *(path.read_text() for path in CASES)], ids=lambda text: text[:30])
def test_only_hooks_are_added_and_lines_map_back(text):
    result, _ = instrumented(text)
    before, after = ast.parse(mask(text).text), Unhooked().visit(ast.parse(mask(result.text).text))
    assert ast.dump(after) == ast.dump(before)
    old, new = ([each.lineno for each in ast.walk(tree) if isinstance(each, ast.stmt)] for tree in (before, after))
    assert list(map(result.original_line, new)) == old


def test_a_fused_loop_keeps_its_key_and_its_driver_is_not_paced():
    original = "for i in range(n):\n    step()\nfor i in range(n):\n    other()"
    fused = "steps = range(n)\nfor i in steps:\n    run()\nfor i in range(n):\n    other()"
    result, sites = instrumented(fused, originals={0: original})
    assert [site.key for site in sites.loops] == [site.key for site in instrumented(original)[1].loops]
    assert "handed(0" in result.text.splitlines()[0]


def test_a_generators_loop_is_left_alone():
    text = "def batches():\n    while True:\n        yield 1"
    assert instrumented(text)[0].text == text
