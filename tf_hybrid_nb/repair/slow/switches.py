"""Removing a switch that turns graphs off. The planner has made the functions that it covers fit for a graph."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.facts import Analysis, KerasRun
from tf_hybrid_nb.analysis.domain.values import Instance, Symbol, Tensor, Value
from tf_hybrid_nb.analysis.models import cudnn, optimizers
from tf_hybrid_nb.analysis.models.wrappers import innermost
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair import xla
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, shapes, syntax
from tf_hybrid_nb.repair.slow.on_batch import is_loaded
from tf_hybrid_nb.syntax.definitions import FunctionNode
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_LEN = "builtins.len"
_UNWALKED = ("predict_step", "compute_loss", "compute_metrics")


def keyword_of(switch: Site) -> ast.keyword | None:
    return next((each for each in getattr(switch.node, "keywords", ()) if each.arg == "run_eagerly"), None)


def turn_graphs_on(switch: Site, draft: Draft, unsafe: bool) -> None:
    analysis = draft.analysis
    runs = [run for log in analysis.logs for run in log.keras_runs if switch in run.switches]
    for run in runs:
        _require_judged(draft, run)
    if runs and _toggles_trainable(analysis, switch):
        raise Decline("`trainable` changes later, which a step that Keras has traced would not see")
    compiled = [run for run in runs if xla.may_compile(run)]
    is_swapped = _is_spelt_out(switch) and any(run.compiled_at == switch and not run.jit_compile for run in compiled)
    for run in (each for each in compiled if not (is_swapped and each.compiled_at == switch)):
        xla.keep_out(draft, run)
    statement = next(each for each in (switch.node, *syntax.around(switch)) if isinstance(each, ast.stmt))
    match switch.node, statement:
        case ast.Call(ast.Attribute(attr="compile"), args, keywords), _ if keyword := keyword_of(switch):
            value = keyword.value
            if is_swapped:
                draft.replace_range(switch.source, *switch.source.span(keyword), "jit_compile=False")
            else:
                _remove_argument(draft, switch, keyword, sorted([*args, *keywords], key=syntax.position))
        case (ast.Call(args=[value]) | ast.Call(keywords=[ast.keyword(value=value)]), ast.Expr()) if (
            "functions_eagerly" in switch.text
        ):
            draft.remove(statement)
        case _, ast.Assign([ast.Attribute(attr="run_eagerly")], value):
            draft.remove(statement)
        case _:
            raise Decline("the switch is not spelt out here")
    if not isinstance(value, ast.Constant):
        if not syntax.is_path(value):
            raise Decline("the switch is computed")
        draft.change(f"{quote(switch.at(value))} no longer turns graphs off")


def _is_spelt_out(call: Site) -> bool:
    return keyword_of(call) is not None and all(each.arg for each in getattr(call.node, "keywords", ()))


def read_rows_when_it_runs(conversion: Conversion) -> bool:
    """A first size that the analysis has lost track of may be the open one. Returns whether there is any."""
    if any(call.role != "graph" for call in conversion.function.calls) and conversion.function.graph:
        return False
    found = [each for each in evidence.traced_nodes(conversion) if _may_read_rows(conversion, each)]
    for node in found:
        shapes.make_dynamic(conversion, Site(conversion.draft.source_of(node), node))
    return bool(found)


def _may_read_rows(conversion: Conversion, node: ast.AST) -> bool:
    match node:
        case ast.Attribute(tensor, "shape") | ast.Call(ast.Attribute(tensor, "get_shape")):
            above = conversion.draft.source_of(node).parents[node]
            if isinstance(above, ast.Subscript):
                lower = above.slice.lower if isinstance(above.slice, ast.Slice) else above.slice
                if lower is not None and syntax.integer(lower) != 0:
                    return False
            elif syntax.last_key(above) in ("rank", "ndims") or evidence.called_name(conversion, above) == _LEN:
                return False
        case ast.Call(args=[tensor]) if evidence.called_name(conversion, node) == _LEN:
            pass
        case _:
            return False
    values = evidence.traced(conversion, tensor)
    return any(isinstance(each, Tensor) and each.symbolic and not isinstance(each.dim(0), int) for each in values)


def _require_judged(draft: Draft, run: KerasRun) -> None:
    """Only the notebook's own `def`s get a verdict."""
    if is_loaded(run.model):
        draft.change("it assumes that the loaded model can run as a graph")
    if cudnn.may_get_mask(run.parts):
        draft.change("it assumes that all padding is on the right, or on a GPU the masked recurrent layer would raise")
    if optimizers.trains_otherwise_in_a_graph(run.model, run.optimizer):
        raise Decline("its optimizer would take other steps in a graph")
    classes = run.model.cls.mro if run.model.cls else ()
    if own := next((name for name in _UNWALKED for cls in classes if name in cls.slots), None):
        raise Decline(f"the model's own `{own}` is not judged as Keras would call it")
    for part in run.parts:
        if not _is_judged(draft.analysis, part):
            raise Decline("the model runs code that cannot be judged")


def _is_judged(analysis: Analysis, part: Value) -> bool:
    if isinstance(part, Instance):
        classes = part.cls.mro if part.cls else ()
        return not any(cls.opaque or (cls.site and cls.site.source.path) for cls in classes)
    function = innermost(part)
    if function and isinstance(function.definition.node, ast.Lambda):
        return all(_is_an_operation(analysis, each) for each in walk(function.definition.node.body))
    return function is not None and function.definition in analysis.functions


def _is_an_operation(analysis: Analysis, node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        called = analysis.eager(node.func)
        names = [each.name if isinstance(each, Symbol) else "" for each in called]
        return bool(names) and all(it.startswith(("tensorflow.", "keras.")) and "random" not in it for it in names)
    return not isinstance(node, ast.IfExp | ast.BoolOp | ast.comprehension) and syntax.last_key(node) != "shape"


def _toggles_trainable(analysis: Analysis, switch: Site) -> bool:
    """Whether it may be set after the first step has run."""
    first = min(
        (analysis.index(each.source) or 0, each.span) for each in (*analysis.keras_runs, switch) if each != switch
    )
    for site in analysis.sets_trainable:
        around, index = syntax.around(site), analysis.index(site.source)
        holders = [each for each in around if isinstance(each, FunctionNode)]
        if index is None or (holders and not any(syntax.last_key(it) == "compile" for it in walk(holders[0]))):
            return True
        loops = [each for each in around if isinstance(each, ast.For | ast.While)]
        trains = any(syntax.inside(each.node, loops) for each in analysis.keras_runs)
        if trains or (not holders and (index, site.span) > first):
            return True
    return False


def _remove_argument(draft: Draft, call: Site, argument: ast.keyword, arguments: list[ast.expr | ast.keyword]) -> None:
    source, position = call.source, arguments.index(argument)
    start, end = source.span(argument)
    if position + 1 < len(arguments):
        end = source.span(arguments[position + 1])[0]
    elif position:
        start = source.text.index(",", source.span(arguments[position - 1])[1])
    else:
        end = call.span[1] - 1
    if "#" in source.text[start:end]:  # the comment may be about another argument
        draft.replace(argument.value, "False")
    else:
        draft.replace_range(source, start, end, "")
