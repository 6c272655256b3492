"""Loops that end on a tensor, and values whose dtype or shape changes in a graph's loop."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import LoopChange, MixedTypes, TensorExit
from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.edit.code import Code, Decline, code, joined
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, iteration, numbers, shapes, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site


def start_as_a_graph_loop(conversion: Conversion, hazard: Hazard) -> None:
    event = evidence.event_of(hazard, TensorExit)
    loop = event.loop.node
    if isinstance(hazard.site.node, ast.Return) or not event.context.autograph or getattr(loop, "orelse", None):
        raise Decline("AutoGraph cannot convert this loop")
    evidence.require_no_eager_callers(conversion, event.loop)
    match loop:
        case ast.For(ast.Name() as index, ast.Call() as call) if (
            evidence.called_name(conversion, call) == "builtins.range"
        ):
            iteration.lift_index(conversion, event.loop.at(index))
            conversion.draft.replace(call.func, code("$tf.range"))
        case ast.While(test=ast.Constant(value=True | 1) as test):
            conversion.draft.replace(test, code("$tf.constant(True)"))
        case ast.While(test=ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) as test):
            conversion.draft.replace(test, code("$tf.convert_to_tensor($test)", test=test))
        case _:
            raise Decline("only a `while` and a loop over `range` can go into the graph")


def keep_one_type(conversion: Conversion, hazard: Hazard) -> None:
    event = evidence.event_of(hazard, LoopChange)
    if not isinstance(event.loop.node, ast.For | ast.While):
        _give_invariants(conversion, event.loop)
    elif event.what == "dtype":
        _start_with_its_dtype(conversion, event)
    elif event.what == "shape":
        _declare_invariants(conversion, event.loop)
    else:
        raise Decline("the value changes its structure")


def mismatch_of_a_start_value(conversion: Conversion, hazard: Hazard) -> None:
    """The `0` that starts a sum meets floats as an int32 tensor. Its new start repairs that too."""
    converted = evidence.event_of(hazard, MixedTypes).converted
    for other in conversion.hazards:
        event = other.event
        if isinstance(event, LoopChange) and event.what == "dtype" and event.before is converted:
            _start_with_its_dtype(conversion, event)
            return
    raise Decline("it is not the start value of a loop")


def _start_with_its_dtype(conversion: Conversion, event: LoopChange) -> None:
    before, after, definition = event.before, event.after, syntax.holder(event.loop)
    earlier = [
        each for each in syntax.uses(definition, event.name) if syntax.position(each) < syntax.position(event.loop.node)
    ]
    literal = value_given_to(event.loop.at(earlier[-1])) if earlier else None
    is_number = isinstance(before, Tensor) and before.eagerly == "number"
    if not (is_number and isinstance(after, Tensor) and after.dtype and isinstance(literal, ast.Constant)):
        raise Decline(f"`{event.name}` does not start as a plain number")
    fits = {int: ("int", "float"), float: ("float",)}.get(type(literal.value), ())
    if not after.dtype.startswith(fits):
        raise Decline(f"`{event.name}` does not start as a number that fits {after.dtype}")
    if after.dtype == "float32":
        conversion.draft.replace(literal, repr(float(str(literal.value))))
    else:
        conversion.draft.replace(literal, numbers.as_tensor(literal, after.dtype))


def _declare_invariants(conversion: Conversion, site: Site) -> None:
    loop, definition = site.node, syntax.holder(site)
    assert isinstance(loop, ast.For | ast.While)
    events = (each.event for each in conversion.hazards)
    changes = {
        each.name: each for each in events if isinstance(each, LoopChange) and (each.loop, each.what) == (site, "shape")
    }
    if "set_loop_options" in site.text:
        raise Decline("the loop has options of its own")
    invariants = []
    for name, event in changes.items():
        shape, keeps_last_axis = _invariant(conversion, event)
        reads = [
            each
            for each in syntax.local_uses(definition, name)
            if syntax.is_load(each) and syntax.position(each) > syntax.position(loop)
        ]
        shapes.require_open_shape_is_harmless(conversion, definition, reads, keeps_last_axis=keeps_last_axis)
        _require_no_other_carried(conversion, site, reads, set(changes))
        invariants.append(code(f"({name}, $tf.TensorShape($shape))", shape=shape))
    options = code("$tf.autograph.experimental.set_loop_options(shape_invariants=[$all])", all=joined(invariants))
    conversion.draft.insert_before(loop.body[0], options)


def _give_invariants(conversion: Conversion, site: Site) -> None:
    """To a `tf.while_loop`."""
    call = site.node
    assert isinstance(call, ast.Call)
    start = syntax.argument(call, 2, "loop_vars")
    changes = {each.name: each for each in conversion.function.events(LoopChange) if each.loop == site}
    if evidence.called_name(conversion, call) != "tensorflow.while_loop" or not isinstance(start, ast.List | ast.Tuple):
        raise Decline("the loop's variables are not listed in a `tf.while_loop`")
    invariants = []
    for position, given in enumerate(start.elts):
        event = changes.get(f"loop_vars[{position}]")
        before, after = (event.before, event.after) if event else (None, None)
        ranks = {each.rank for each in evidence.tensors(conversion, given)}
        if event and event.what != "shape":
            raise Decline(f"`{ast.unparse(given)}` changes its {event.what} in the loop")
        if isinstance(before, Tensor) and isinstance(after, Tensor) and before.rank and before.rank == after.rank:
            pairs = enumerate(zip(before.shape, after.shape, strict=True))
            kept = "$x.shape[{}]" if syntax.is_path(given) else None
            sizes = [
                kept.format(axis) if kept and old == new else str(old if old == new and isinstance(old, int) else None)
                for axis, (old, new) in pairs
            ]
            invariants.append(code(f"$tf.TensorShape([{', '.join(sizes)}])", x=given))
        elif not event and (ranks == {0} or evidence.are_numbers(evidence.traced(conversion, given))):
            invariants.append(code("$tf.TensorShape([])"))
        elif not event and ranks and syntax.is_path(given):
            invariants.append(code("$x.shape", x=given))
        else:
            raise Decline(f"the shape of `{ast.unparse(given)}` in the loop is not known")
    end = max(site.source.span(each)[1] for each in (*call.args, *call.keywords))
    listed = joined(invariants, around="[{}]" if isinstance(start, ast.List) else "({})" if invariants[1:] else "({},)")
    conversion.draft.replace_range(site.source, end, end, code(", shape_invariants=$all", all=listed))


def _invariant(conversion: Conversion, event: LoopChange) -> tuple[Code, bool]:
    """The shape that holds throughout, and whether a layer can still tell its width from it."""
    before, after = event.before, event.after
    if not isinstance(before, Tensor) or not isinstance(after, Tensor) or before.eagerly == "array":
        raise Decline(f"`{event.name}` is not always a tensor")
    rank, value = before.rank, getattr(event.site.node, "value", None)
    if rank is None or rank != after.rank:
        return code("None"), False
    is_concat = isinstance(value, ast.Call) and evidence.called_name(conversion, value) == "tensorflow.concat"
    axis = syntax.integer(syntax.argument(value, 1, "axis")) if is_concat and isinstance(value, ast.Call) else None
    grows = [axis is None or index == axis % rank for index in range(rank)]
    sizes = ["None" if each else f"{event.name}.shape[{index}]" for index, each in enumerate(grows)]
    holds_ids = (before.dtype or "").startswith("int")  # an embedding takes any length
    return joined(sizes, around="[{}]"), holds_ids or not grows[-1]


def _require_no_other_carried(conversion: Conversion, site: Site, reads: list[ast.Name], relaxed: set[str]) -> None:
    """A value that is computed from a relaxed one, and goes round the loop too, would need an invariant as well."""
    definition, inner = syntax.holder(site), assigned_names([site.node])
    names = {ast.unparse(each) for each in syntax.derived(definition, reads)} - relaxed
    for name in names & inner:
        outside = [each for each in syntax.uses(definition, name) if not syntax.inside(each, [site.node])]
        found = [value for each in syntax.uses(definition, name) for value in evidence.tensors(conversion, each)]
        if (outside or name in definition.parameters) and any(each.rank != 0 for each in found):
            raise Decline(f"`{name}` may change its shape in the loop too")
