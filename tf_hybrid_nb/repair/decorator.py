"""`@tf.function` itself: who must not get it, how it is spelt and where it goes."""

from __future__ import annotations

import ast
from itertools import takewhile

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.code import Code, Decline, Filler, call, code
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.syntax.definitions import Definition

_STAYS_INSIDE = ("custom_gradient", "recompute_grad")  # what they wrap does not return tensors alone
_NEVER_WITH = ("py_function", "numpy_function", "do_not_convert", "contextmanager", "property", "cached_property")
_CALLBACKS = ("on_epoch_", "on_batch_", "on_train_", "on_test_", "on_predict_")
_SET_UP = ("build", "get_config", "from_config", "compile", "compute_output_shape")


def _last_name(decorator: ast.expr) -> str:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return named.attr if isinstance(named, ast.Attribute) else named.id if isinstance(named, ast.Name) else ""


def why_never(function: FunctionFacts) -> str | None:
    """Why the function must stay plain Python, whatever its verdict."""
    definition, node = function.definition, function.definition.node
    if not isinstance(node, ast.FunctionDef):
        return "it is not a plain `def`"
    if definition.is_special or (definition.cls and (node.name in _SET_UP or node.name.startswith(_CALLBACKS))):
        return f"Python or Keras expects `{node.name}` to run on every call"
    if any(each.role == "py_function" for each in function.calls):
        return "`tf.py_function` calls it in order to leave the graph"
    if any(_last_name(decorator) in (*_NEVER_WITH, "setter") for decorator in node.decorator_list):
        return "its decorator does not go with `tf.function`"
    return None


def outer_decorators(definition: Definition) -> list[ast.expr]:
    """Those that stand, or will stand, above `@tf.function`."""
    decorators = getattr(definition.node, "decorator_list", ())
    return list(takewhile(lambda each: _last_name(each) not in ("function", *_STAYS_INSIDE), decorators))


def decorator(draft: Draft, node: ast.stmt, options: dict[str, Filler]) -> Code:
    """The decorator, without its `@`, as the notebook can spell it at `node`."""
    source, sources = draft.source_of(node), draft.analysis.sources
    position = draft.analysis.index(source) or 0, source.span(node)[0]
    name = imports.spelling(sources, "tensorflow.function", position) or "$tf.function"
    return call(name, **options) if options else code(name)


def decorate(draft: Draft, function: FunctionFacts, options: dict[str, Filler]) -> None:
    """Add the decorator next to the `def`, so that the other decorators still run on every call."""
    node = function.definition.node
    if function.graph is not None:
        _add_options(draft, function, options)
        return
    if reason := why_never(function):
        raise Decline(reason)
    assert isinstance(node, ast.FunctionDef)
    source = draft.source_of(node)
    start = source.span(node)[0]
    for inner in reversed(node.decorator_list):
        if _last_name(inner) in _STAYS_INSIDE:
            start = source.text.rindex("@", 0, source.span(inner)[0])
    if not layout.starts_line(source, start):
        raise Decline("the `def` shares its line")
    draft.replace_range(source, start, start, code("@$decorator\n", decorator=decorator(draft, node, options)))


def _add_options(draft: Draft, function: FunctionFacts, options: dict[str, Filler]) -> None:
    if not options:
        return
    site = function.graph and function.graph.site
    if not site or not isinstance(site.node, ast.expr):
        raise Decline("the place of its `tf.function` is not known")
    if not isinstance(site.node, ast.Call):
        draft.replace(site.node, call(code("$named", named=site.node), **options))
        return
    given = {keyword.arg for keyword in site.node.keywords}
    if None in given or len(site.node.args) > 1 or given & options.keys():
        raise Decline("the decorator's own arguments are never overwritten")
    draft.add_keywords(site, options)
