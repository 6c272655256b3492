"""Results that were arrays or Python numbers are converted back, outside the graph, for callers that could tell."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from tf_hybrid_nb.analysis.domain.facts import Analysis, Call
from tf_hybrid_nb.analysis.domain.lattice import options
from tf_hybrid_nb.analysis.domain.values import Method, Unknown, Value
from tf_hybrid_nb.analysis.models.wrappers import innermost
from tf_hybrid_nb.analysis.other_files import users_of
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Code, Decline, Filler, call, code, joined, string_literal
from tf_hybrid_nb.edit.texts import texts_of
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.decorator import outer_decorators
from tf_hybrid_nb.repair.lowering.aliases import ancestors
from tf_hybrid_nb.repair.lowering.analysed import callees, library_name
from tf_hybrid_nb.repair.lowering.terms import Term
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.liveness import hidden_names, reads_its_frame
from tf_hybrid_nb.syntax.source import Site, Source
from tf_hybrid_nb.syntax.trees import own_nodes, walk
from tf_hybrid_nb.syntax.unparsing import unparse


def outside_calls(conversion: Conversion, definition: Definition) -> list[Call]:
    """The calls that stay eager."""
    facts = conversion.analysis.functions.get(definition)
    return [
        each
        for each in (facts.calls if facts else (call for log in conversion.analysis.logs for call in log.calls))
        if each.definition is definition
        and each.role != "graph"
        and (each.role != "assumed" or each.callers)
        and conversion.together.isdisjoint(each.callers)
    ]


def mentions(analysis: Analysis, definition: Definition) -> list[Site]:
    """Each expression that may stand for the function."""
    name, kind = definition.short_name, ast.Attribute if definition.cls else ast.Name
    sites = (
        Site(source, node)
        for source in texts_of(analysis.sources).holding.get(name, ())
        for node in _spelt(source).get(name, ())
    )
    return [site for site in sites if isinstance(site.node, kind) and _may_mean(analysis.eager(site.node), definition)]


@kept
def _spelt(source: Source) -> dict[str, list[ast.AST]]:
    found: dict[str, list[ast.AST]] = {}
    for node in walk(source.tree):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            found.setdefault(node.id if isinstance(node, ast.Name) else node.attr, []).append(node)
    return found


def _may_mean(values: list[Value], definition: Definition) -> bool:
    found = [each for value in values for each in options(value)]
    unknown = any(isinstance(each.receiver if isinstance(each, Method) else each, Unknown) for each in found)
    return not found or unknown or any(getattr(innermost(each), "definition", None) is definition for each in found)


def is_callee(site: Site) -> bool:
    return getattr(site.source.parents[site.node], "func", None) is site.node


def are_all_known(conversion: Conversion) -> bool:
    """Whether the analysis saw every call. A kernel has not run all of its notebook's cells."""
    analysis, function = conversion.analysis, conversion.function
    name = function.definition.short_name
    if not function.called or any(cell.execution_count is not None for cell in analysis.document.cells):
        return False
    if any(name in hidden_names(source) for source in texts_of(analysis.sources).holding.get(name, ())):
        return False
    called = {getattr(each.site.node, "func", None) for each in function.calls if each.site}
    return all(site.node in called for site in mentions(analysis, function.definition))


def restored(value: Filler, result: Term) -> Code:
    """The value as eager execution gave it. Only a leaf's value, or a list's, may be costly to write twice."""
    if not result.holds_lifted:
        return code("$value", value=value)
    if result.kind == "array":
        return code("$value.numpy()", value=value)
    if result.kind == "text":
        return code("$value.numpy().decode()", value=value)
    if result.kind == "number":
        if result.dtype is None:
            return code("$value.numpy().item()", value=value)
        return call(("bool", "int", "float")[dtypes.category(result.dtype)], value)
    if result.parts and all(leaf.lifted and leaf.kind == "array" for leaf in result.leaves):
        return code("$tf.nest.map_structure(lambda tensor: tensor.numpy(), $value)", value=value)
    if result.kind == "mapping" and result.items and isinstance(value, str):
        entries = [
            code("$key: $item", key=_key(key), item=restored(f"{value}[{_key(key)}]", item))
            for key, item in zip(result.keys, result.items, strict=True)
        ]
        return joined(entries, around="{{{}}}")
    if result.kind == "sequence" and result.items and isinstance(value, str):
        items = [restored(f"{value}[{position}]", item) for position, item in enumerate(result.items)]
        return joined(items, around="[{}]" if result.is_list else "({},)" if len(items) == 1 else "({})")
    raise Decline("the result cannot be converted back for its callers")


def _key(key: object) -> str:
    return string_literal(key) if isinstance(key, str) else repr(key)


def convert_at_calls(conversion: Conversion, calls: Sequence[Call], result: Term) -> None:
    for each in {each.site and each.site.node: each for each in calls}.values():
        site = each.site
        if site is None or not isinstance(site.node, ast.Call):
            raise Decline("a library calls the function and may need its result as it is")
        if site.source.path or each.definition.short_name in users_of(conversion.analysis).names:
            raise Decline("another file needs the result as it is")
        entered = callees(conversion.analysis.eager(site.node.func))
        if [callee.definition for callee in entered or ()] != [each.definition]:
            raise Decline("a call that needs the result as it is may enter another function")
        _convert(conversion, site, result)


def _convert(conversion: Conversion, site: Site, result: Term) -> None:
    if _cannot_tell(conversion, site, result):
        return
    match statement := site.source.parents[site.node]:
        case ast.Assign(targets=[ast.Tuple(elts=targets)]) if len(targets) == len(result.items or ()) and all(
            isinstance(target, ast.Name) for target in targets
        ):
            for target, item in zip(targets, result.parts, strict=True):
                assert isinstance(target, ast.Name)
                if item.holds_lifted and not _no_use_can_tell(conversion, site.at(target), item):
                    conversion.draft.insert_after(statement, code(f"{target.id} = $it", it=restored(target.id, item)))
        case _:
            conversion.draft.replace(site.node, restored(site.node, result))


def _cannot_tell(conversion: Conversion, site: Site, result: Term) -> bool:
    """Whether the code around an expression does the same with an equal tensor."""
    parent = site.source.parents[site.node]
    if isinstance(parent, ast.Expr):
        return site.source.tree.body[-1] is not parent  # a notebook shows a cell's last value
    if isinstance(parent, ast.Assign) and [type(target) for target in parent.targets] == [ast.Name]:
        return _no_use_can_tell(conversion, site.at(parent.targets[0]), result)
    if result.parts or result.kind not in ("array", "number"):
        return False
    if isinstance(parent, ast.FormattedValue):
        return parent.format_spec is not None and parent.conversion == -1
    if isinstance(parent, ast.Call) and parent.args == [site.node]:
        name = library_name(conversion.analysis.eager(parent.func))
        return name in ("builtins.float", "builtins.int", "builtins.bool", "numpy.asarray", "numpy.array") and (
            result.kind == "array" or name.startswith("builtins")
        )
    return False


def _no_use_can_tell(conversion: Conversion, target: Site, result: Term) -> bool:
    """Never for a global, which is there to be looked at."""
    assert isinstance(target.node, ast.Name)
    name = target.node.id
    scope = next((each for each in ancestors(target.source, target.node) if isinstance(each, ast.FunctionDef)), None)
    if scope is None or any(isinstance(node, ast.Global | ast.Nonlocal) for node in walk(scope)):
        return name == "_"
    uses = [target.at(node) for node in walk(scope) if isinstance(node, ast.Name) and node.id == name]
    if reads_its_frame(scope) or any(isinstance(use.source.parents[use.node], ast.AugAssign) for use in uses):
        return False
    return all(
        not isinstance(use.source.parents[use.node], ast.Assign) and _cannot_tell(conversion, use, result)
        for use in uses
        if isinstance(getattr(use.node, "ctx", None), ast.Load)
    )


def flush_prints_beside_calls(conversion: Conversion) -> None:
    """`tf.print` goes past Python's buffer, so a caller's `print` must be flushed for the lines to keep their order."""
    for site in {each.site for each in outside_calls(conversion, conversion.definition) if each.site}:
        if conversion.analysis.index(site.source) is None:
            continue
        around = [site.node, *ancestors(site.source, site.node)]
        scope = next(each for each in around if isinstance(each, ast.FunctionDef | ast.Module))
        last = around[around.index(scope) - 1]
        for node in own_nodes(scope.body[: scope.body.index(last) + 1] if last in scope.body else ()):
            if isinstance(node, ast.Call) and _is_buffered_print(conversion, node, last):
                end = max(site.source.span(each)[1] for each in (*node.args, *node.keywords))
                conversion.draft.replace_range(site.source, end, end, ", flush=True")


def _is_buffered_print(conversion: Conversion, node: ast.Call, calling: ast.AST) -> bool:
    source = conversion.draft.source_of(node)
    is_last = source.parents[node] is calling  # as in `print(step(x))`, after which the graph is not called again
    if is_last or not node.args or any(keyword.arg in ("flush", "file", None) for keyword in node.keywords):
        return False
    end = max(source.span(each)[1] for each in (*node.args, *node.keywords))
    plain_end = source.text[end : source.span(node)[1]].strip(", \t\r\n") == ")"
    return plain_end and library_name(conversion.analysis.eager(node.func)) == "builtins.print"


def keep_as_shell(conversion: Conversion, result: Term) -> None:
    def converting(inner: str) -> Code:
        if not result.parts:
            return code("return $restored", restored=restored(code("$inner", inner=inner), result))
        held = (
            "outputs" if "outputs" not in conversion.definition.parameters else conversion.draft.fresh_name("outputs")
        )
        return code(f"{held} = $inner\nreturn $restored", inner=inner, restored=restored(held, result))

    wrap_in_shell(conversion, converting)


def wrap_in_shell(conversion: Conversion, body: Callable[[str], Code], *more_arguments: str) -> None:
    """Rename the function, and keep its name for an eager shell. `body` writes that around the call."""
    definition, draft = conversion.definition, conversion.draft
    node, source = definition.node, definition.source
    assert isinstance(node, ast.FunctionDef)
    signature = node.args
    recursive = any(definition in each.callers for each in conversion.function.calls)
    outer = outer_decorators(definition)
    is_unbound = any(unparse(each) in ("staticmethod", "classmethod") for each in outer)
    is_special = node.name.startswith("__") or (definition.cls and node.name == "call")
    if is_unbound or recursive or is_special or conversion.renamed or conversion.was_graph:
        raise Decline("it cannot be split into a Python part and a graph")
    name = conversion.name_for(definition, f"{node.name}_graph")
    passed = [each.arg for each in (*signature.posonlyargs, *signature.args)] + list(more_arguments)
    passed += [f"*{signature.vararg.arg}"] if signature.vararg else []
    passed += [f"{each.arg}={each.arg}" for each in signature.kwonlyargs]
    passed += [f"**{signature.kwarg.arg}"] if signature.kwarg else []
    called = f"{passed.pop(0)}.{name}" if definition.cls else name
    inner = f"{called}({', '.join(passed)})"
    shell = code(f"def {node.name}($signature):\n    $body", signature=unparse(signature), body=body(inner))
    for each in reversed(outer):  # they go with the name, and so still run on every call
        start, end = source.text.rindex("@", 0, source.span(each)[0]), source.span(each)[1]
        shell = code("$decorator\n$shell", decorator=source.text[start : layout.line_end(source, end)], shell=shell)
        below = source.line_starts[source.position(end)[0]]
        draft.replace_range(source, layout.line_start(source, start), below, "")
    rename(conversion, definition, name)
    conversion.renamed = name
    draft.insert_after(node, shell, blank_lines=2 if node in source.tree.body else 1)


def rename(conversion: Conversion, definition: Definition, name: str) -> None:
    node, source = definition.node, definition.source
    assert isinstance(node, ast.FunctionDef)
    start = source.text.index(node.name, source.span(node)[0] + len("def"))
    conversion.draft.replace_range(source, start, start + len(node.name), name)
