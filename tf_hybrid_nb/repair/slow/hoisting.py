"""Making once, ahead of the loop, a graph or a model that each trip made anew."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.values import Py, Tensor
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline, code
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.syntax.definitions import Definition, FunctionNode
from tf_hybrid_nb.syntax.scopes import Scope, scope_of
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_READ_THE_MODEL = ("predict", "predict_on_batch")


def make_graph_once(site: Site, definition: Definition, draft: Draft, unsafe: bool) -> str:
    """`site` is the `tf.function`, as a decorator or as a call."""
    node, around = definition.node, syntax.around(site)
    top = around[-2] if len(around) > 1 else None
    if not isinstance(node, ast.FunctionDef) or not isinstance(top, ast.stmt) or definition.cls:
        raise Decline("only a plain function can be made once")
    decorator = next((each for each in node.decorator_list if syntax.inside(site.node, [each])), None)
    if len(node.decorator_list) > bool(decorator):
        raise Decline("the function has other decorators")
    name = draft.fresh_name(f"{node.name}_graph")
    if decorator is None:
        decorator_code = _unwrapped(draft, site, node)
        if definition.source.parents[node] is definition.source.tree:
            _require_fixed(site, top, site.node)
            draft.insert_before(top, code(f"{name} = $made", made=site.text), blank_lines=2 * (top in _defs(around)))
            draft.replace(site.node, name)
            return node.name
        if not syntax.inside(node, [top]):
            raise Decline("the function is defined in another statement")
        wrapping = (*site.span, node.name)
    else:
        decorator_code = site.source.text_of(decorator)
        _require_fixed(site, top, decorator)
        wrapping = layout.statement_span(site.source, node)[0], definition.site.span[0], ""
    _move_out(draft, definition, top, name, decorator_code, wrapping)
    return name


def _defs(nodes: list[ast.AST]) -> list[ast.AST]:
    return [each for each in nodes if isinstance(each, FunctionNode | ast.ClassDef)]


def _unwrapped(draft: Draft, site: Site, function: ast.FunctionDef) -> str:
    """`tf.function(f, options)` as a decorator."""
    match site.node:
        case ast.Call(maker, [ast.Name(name)], keywords) if name == function.name:
            if not all(isinstance(each.value, ast.Constant) for each in keywords):
                raise Decline("the options of `tf.function` are computed")
            options = ", ".join(map(site.source.text_of, keywords))
            return site.source.text_of(maker) + (f"({options})" if options else "")
    raise Decline("the function is not given by its name")


def _require_fixed(site: Site, top: ast.stmt, node: ast.AST) -> None:
    if any(isinstance(each, ast.Name) and each.id in _bound_in(site, top) for each in walk(node)):
        raise Decline("what it is made from changes in the loop")


def _bound_in(site: Site, top: ast.stmt) -> set[str]:
    """The names that the functions around the site bind, and the top-level statement that holds it."""
    holders = (each for each in syntax.around(site) if isinstance(each, FunctionNode))
    names = {name for each in holders for name in scope_of(site.source, each).binders}
    return names if isinstance(top, ast.FunctionDef | ast.ClassDef) else names | Scope([top]).binders.keys()


def _move_out(
    draft: Draft, definition: Definition, top: ast.stmt, name: str, decorator: str, wrapping: tuple[int, int, str]
) -> None:
    """The body becomes a graph at the top level. The old name passes on what the body captured.

    `wrapping` is the edit that takes `tf.function` off it.
    """
    node, source = definition.node, definition.source
    assert isinstance(node, ast.FunctionDef)
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or "input_signature" in decorator:
        raise Decline("its signature has no room for what it captures")
    if any(isinstance(each, ast.Global | ast.Nonlocal) for each in walk(node)) or node.name in definition.scope.free:
        raise Decline("it assigns outer names, or calls itself")
    if any(each.startswith("__") or each == "super" for each in map(str, map(syntax.last_key, walk(node)))):
        raise Decline("it uses names that only its class has")
    if any(syntax.last_key(each) in ("get_concrete_function", "python_function") for each in source.parents):
        raise Decline("the graph may be used as more than a function")
    changing = _bound_in(definition.site, top) | set(_rebound_globals(draft, definition))
    reads = [each for each in walk(node) if isinstance(each, ast.Name) and each.id in definition.scope.free & changing]
    captured = list(dict.fromkeys(each.id for each in sorted(reads, key=syntax.position)))
    for each in captured:
        if each not in _bound_in(definition.site, top) or _changes_between_calls(definition, top, each):
            draft.change(f"`{node.name}` sees the current `{each}`, where each graph kept the one of its first call")
    head = f"{name}({', '.join([*captured, *definition.parameters])})"
    first, newline, step = source.span(node.body[0])[0], source.newline, layout.indent_step(source)
    if not layout.starts_line(source, first):
        raise Decline("its body shares a line with its `def`")
    indent = layout.indent_at(source, first)
    body = layout.above_comments(source, first) + len(indent), layout.line_end(source, definition.site.span[1])
    moved = layout.reindented(source.text[body[0] : body[1]], indent, step)
    # One edit of the whole statement, since the body's comments move with it.
    start = layout.above_statement(source, top)
    end = layout.line_end(source, source.span(top)[1])
    text = source.text[start:end]
    for begin, stop, new in sorted([wrapping, (*body, f"return {head}")], reverse=True):
        text = text[: begin - start] + new + text[stop - start :]
    graph = newline.join([f"@{decorator}", f"def {head}:", step + moved, "", "", ""])
    draft.replace_range(source, start, end, graph + text)


def _changes_between_calls(definition: Definition, top: ast.stmt, name: str) -> bool:
    """Whether the name may be bound again while one of the graphs is still in use."""
    site = definition.site
    later = [each for each in walk(top) if isinstance(each, ast.Name) and site.at(each).span[0] > site.span[1]]
    uses = [site.at(each).span[0] for each in later if each.id == definition.short_name]
    for binder in (site.at(each) for each in later if each.id == name and not syntax.is_load(each)):
        loops = [each for each in syntax.around(binder) if isinstance(each, ast.For | ast.While)]
        end = site.source.span(layout.statement_of(*binder))[1]
        if any(use > end for use in uses) or (loops and not syntax.inside(site.node, loops[:1])):
            return True
    return False


def _rebound_globals(draft: Draft, definition: Definition) -> Iterator[str]:
    """Each new graph read the globals again. Those that are data and are bound more than once must be passed in."""
    modules = [scope_of(source, source.tree) for source in draft.analysis.sources]
    for node in definition.nodes:
        if isinstance(node, ast.Name) and sum(len(each.binders.get(node.id, ())) for each in modules) > 1:
            values = draft.analysis.eager(node)
            if values and all(isinstance(each, Tensor | Py) for each in values):
                yield node.id


def make_model_once(site: Site, draft: Draft, unsafe: bool) -> None:
    call, around = site.node, syntax.around(site)
    statement, loop = around[:2]
    if not (isinstance(call, ast.Call) and isinstance(loop, ast.For | ast.While) and isinstance(statement, ast.Assign)):
        raise Decline("it is not made directly in the loop")
    target = statement.targets[0]
    if len(statement.targets) > 1 or not isinstance(target, ast.Name):
        raise Decline("it has no name of its own")
    inner = [each for each in walk(call) if isinstance(each, ast.Call) and each is not call]
    if any(syntax.last_key(each.func) != "get_layer" for each in inner):
        raise Decline("each new model draws new weights")
    if syntax.last_key(call.func) == "load_model":
        if any("save" in str(syntax.last_key(each)) for source in draft.analysis.sources for each in source.parents):
            raise Decline("the notebook may save the model again")
        draft.change("it assumes that the model's file stays the same while the loop runs")
    elif syntax.last_key(call.func) != "Model":
        raise Decline("each new model draws new weights")
    bound = Scope([loop]).binders
    if len(bound[target.id]) > 1 or any(isinstance(each, ast.Name) and each.id in bound for each in walk(call)):
        raise Decline("what it is made from changes in the loop")
    for use in (each for each in walk(loop) if isinstance(each, ast.Name) and each.id == target.id):
        above = site.source.parents[use]
        if use is not target and not (isinstance(above, ast.Attribute) and above.attr in _READ_THE_MODEL):
            raise Decline("the loop does more with it than predict")
        if syntax.position(use) < syntax.position(target):
            raise Decline("the loop uses it before it is made")
    draft.insert_before(loop, code("$name = $made", name=target.id, made=call))
    draft.remove(statement)
