"""Rewrites that only set an option: XLA for a graph, and Keras's options for a `fit`."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterator

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.source import Site, Source, parse
from tf_hybrid_nb.syntax.trees import walk

STEPS_PER_EXECUTION = 32
_XLA = "compiles with XLA, which drops `tf.debugging` assertions and draws other random numbers"
FIT_OPTIONS = {
    f"steps_per_execution={STEPS_PER_EXECUTION}": f"runs batch callbacks once in {STEPS_PER_EXECUTION} batches",
    "jit_compile=True": _XLA,
}


def graphs(document: Document) -> Counter[str]:
    """The names of the functions under `@tf.function`."""
    return Counter(name for _, name, site in _graph_sites(document) if not _is_renewal(site.node))


def graph_lines(document: Document, name: str) -> Iterator[tuple[int, int]]:
    """The lines that call a function of this name, each with the index of its text."""
    for index, source in _sources(document):
        calls = (node for node in walk(source.tree) if isinstance(node, ast.Call) and _last_name(node.func) == name)
        yield from ((index, line) for node in calls for line in range(node.lineno, (node.end_lineno or 0) + 1))


def with_xla(document: Document, names: Collection[str]) -> Repair:
    sites = ((index, site) for index, name, site in _graph_sites(document) if name in names)
    edits = (_with_option(index, site, "jit_compile=True") for index, site in sites)
    listed = ", ".join(f"`{name}`" for name in sorted(names))
    return Repair(f"Compile {listed} with XLA", tuple(filter(None, edits)), (_XLA,))


def with_fit_option(document: Document, index: int, line: int, option: str) -> Repair:
    """For the model that is fitted in this line. It has no edits unless one `compile` alone can be the model's."""
    calls = [
        (at, Site(source, node), node.func)
        for at, source in _sources(document)
        for node in walk(source.tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    ]
    here = (it for at, site, it in calls if at == index and it.lineno <= line <= getattr(site.node, "end_lineno", 0))
    models = {ast.unparse(each.value) for each in here if each.attr == "fit"}
    compiles = [
        each for each in calls if each[2].attr == "compile" and ast.unparse(each[2].value) not in ("re", "regex")
    ]
    own = [each for each in compiles if ast.unparse(each[2].value) in models] or compiles
    earlier = [each for each in own if (each[0], each[2].lineno) < (index, line)]
    chosen = own if len(own) == 1 else sorted(earlier, key=lambda each: (each[0], each[2].lineno))[-1:]
    edits = (_with_option(at, site, option) for at, site, _ in chosen)
    return Repair(f"Compile the model with `{option}`", tuple(filter(None, edits)), (FIT_OPTIONS[option],))


def _sources(document: Document) -> Iterator[tuple[int, Source]]:
    return ((index, parse(text)) for index, text in enumerate(document.texts))


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _is_renewal(node: ast.AST) -> bool:
    """As in `step = tf.function(step.python_function)`, by which a fix outlasts a cell that runs again."""
    return isinstance(node, ast.Call) and _last_name(node.func) == "function" and bool(node.args)


def _graph_sites(document: Document) -> Iterator[tuple[int, str, Site]]:
    for index, source in _sources(document):
        for node in walk(source.tree):
            if isinstance(node, ast.FunctionDef):
                marks = (it for it in node.decorator_list if _last_name(getattr(it, "func", it)) == "function")
                yield from ((index, node.name, Site(source, each)) for each in marks)
            elif isinstance(node, ast.Call) and _is_renewal(node):
                given = node.args[0]
                given = given.value if isinstance(given, ast.Attribute) and given.attr == "python_function" else given
                yield index, _last_name(given), Site(source, node)


def _with_option(index: int, site: Site, option: str) -> Edit | None:
    """None where the user has set it, or may have."""
    end = site.span[1]
    if not isinstance(site.node, ast.Call):
        return Edit(index, end, end, f"({option})")
    if any(each.arg in (None, option.partition("=")[0]) for each in site.node.keywords):
        return None
    before = site.text[:-1].rstrip()
    if "#" in before.rpartition("\n")[2]:
        return None
    end = site.span[0] + len(before)
    return Edit(
        index, end, end, option if before.endswith("(") else f" {option}," if before[-1] == "," else f", {option}"
    )
