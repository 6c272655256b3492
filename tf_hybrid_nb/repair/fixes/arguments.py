"""Arguments that would ask for a new trace on call after call."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress

from tf_hybrid_nb.analysis.domain.events import Iteration, SampleLoop
from tf_hybrid_nb.analysis.domain.facts import Call, FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Array, Instance, Items, Py, Shaped, Tensor, Value
from tf_hybrid_nb.analysis.models import distributions
from tf_hybrid_nb.edit.code import Decline, code
from tf_hybrid_nb.repair.conversion import Conversion, Wait
from tf_hybrid_nb.repair.fixes import dataclass_protocol, evidence, numbers, shapes, syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering.analysed import callees, options
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.unparsing import unparse

# They convert the argument at this position as `tf.constant` does, whatever else they are given.
_CONVERT_ALONE = {
    **dict.fromkeys(("convert_to_tensor", "constant", "cast", "expand_dims", "reshape", "identity", "stack"), 0),
    **dict.fromkeys(("reduce_sum", "reduce_mean", "reduce_max", "reduce_min", "one_hot", "read_file"), 0),
    **dict.fromkeys(("gather", "gather_nd", "embedding_lookup"), 1),
}
_IN_TURN = ("builtins.zip", "builtins.enumerate")
_TO_A_NUMBER = ("builtins.int", "builtins.float")
_OF_THE_RANK = ("rank", "ndims")


def share_one_trace(conversion: Conversion, hazard: Hazard) -> None:
    parameter = hazard.site.node
    if not isinstance(parameter, ast.arg):
        raise Decline("the function is defined anew for each call")
    values = list(options(call.arguments[parameter.arg] for call in _eager_calls(conversion)))
    leaves = [leaf for value in values for leaf in _leaves(value)]
    if hazard.latent:
        _pass_as_any_array(conversion, parameter)
    elif any(isinstance(each, Instance) for each in leaves):
        dataclass_protocol.give_the_protocol(conversion, hazard)
    elif _is_looped_over(conversion, parameter):
        _pass_as_an_array(conversion, parameter, values)
    elif any(isinstance(each, Shaped) for each in leaves):
        _let_sizes_vary(conversion, parameter, values)
    else:
        _pass_as_a_tensor(conversion, parameter, values)
        _pass_other_numbers(conversion, parameter)


def possible_numbers(function: FunctionFacts) -> Iterator[ast.arg]:
    """The parameters that a loop feeds from code that cannot be seen, and that are used as a number could be."""
    looped = [call for call in function.calls if call.role == "eager" and call.around.looped]
    for name, parameter in function.definition.parameters.items() if looped else ():
        if any(_is_unseen(each) for call in looped for each in options([call.arguments[name]])):
            reads = numbers.parameter_reads(function.definition, name)
            reads = [read for read in reads if any(map(_is_unseen, options(function.traced(read.node))))]
            if reads and all(_takes_a_number(function, read) for read in reads):
                yield parameter


def _is_unseen(value: Value) -> bool:
    return isinstance(value, Tensor) and value.or_array


def _takes_a_number(function: FunctionFacts, read: Site) -> bool:
    """Each of these would make a tensor of it, so it is nothing that `np.asarray` would spoil."""
    if call := syntax.call_taking(read):
        short = str(syntax.last_key(call.func))
        return (short in _CONVERT_ALONE or distributions.takes_a_value(short)) and not callees(
            function.traced(call.func)
        )
    above = syntax.parent(read)
    return isinstance(above, ast.UnaryOp) or (isinstance(above, ast.BinOp) and not isinstance(above.op, ast.MatMult))


def _pass_as_any_array(conversion: Conversion, parameter: ast.arg) -> None:
    """It keeps a number's digits, and leaves an array as it is."""
    if conversion.renamed:
        return
    for call in _eager_calls(conversion):
        if any(map(_is_unseen, options([call.arguments[parameter.arg]]))):
            given = _argument(conversion, call, parameter.arg)
            if call.taped or not given:
                raise Decline(f"`{parameter.arg}` may be a number that changes, and cannot be passed as an array")
            conversion.draft.replace(given, code("$np.asarray($value)", value=given))


def _pass_other_numbers(conversion: Conversion, first: ast.arg) -> None:
    """An action or a flag takes only a few values, and each would still cost a trace."""
    calls, flagged = _eager_calls(conversion), {each.site.node for each in conversion.hazards}
    for name in sorted({each.parameter for call in calls for each in call.variations if each.kind == "number"}):
        parameter, values = conversion.definition.parameters[name], list(options(c.arguments[name] for c in calls))
        kinds = {getattr(each, "kind", None) for each in values}
        users = [syntax.parent(each) for each in numbers.parameter_reads(conversion.definition, name)]
        is_index = kinds == {"int"} and not any(isinstance(it, ast.Compare | ast.If | ast.BinOp) for it in users)
        is_factor = kinds == {"bool"} and all(evidence.called_name(conversion, it) in _TO_A_NUMBER for it in users)
        if parameter not in (first, *flagged) and (is_index or is_factor):
            with suppress(Decline), conversion.attempt():
                _pass_as_a_tensor(conversion, parameter, values)


def _pass_as_a_tensor(conversion: Conversion, parameter: ast.arg, values: list[Value]) -> None:
    if conversion.renamed:  # the next round finds the shell's call, and the shell keeps the Python value
        return
    reads = numbers.parameter_reads(conversion.definition, parameter.arg)
    dtype = None
    if all(isinstance(each, Py) and each.numeric for each in values):
        dtype = numbers.dtype_for(conversion, values, reads)
        conversion.lift(parameter, dtype)
    elif not _are_plain_data(values):
        raise Decline(f"`{parameter.arg}` cannot be passed as a tensor")
    elif not all(_is_converted_at_once(conversion, read) for read in reads):
        met = {_dtype_beside(conversion, read) for read in reads}
        if len(met) > 1 or not (dtype := met.pop()):
            raise Decline(f"`{parameter.arg}` cannot be passed as a tensor")
    passed = [_argument(conversion, call, parameter.arg) for call in _eager_calls(conversion)]
    for given in filter(None, passed):
        new = numbers.as_tensor(given, dtype) if dtype else code("$tf.constant($value)", value=given)
        conversion.draft.replace(given, new)
    if all(given and numbers.counts_up(conversion, given) for given in passed):
        conversion.counters.add(parameter)


def has_lists_to_stack(conversion: Conversion) -> bool:
    varying = (each.site.node for each in conversion.hazards if each.has(Trait.RETRACES))
    return any(isinstance(each, ast.arg) and _is_looped_over(conversion, each) for each in varying)


def _is_looped_over(conversion: Conversion, parameter: ast.arg) -> bool:
    """Whether it is a list of open length, which the function only measures and takes item by item."""
    values = options(call.arguments[parameter.arg] for call in _eager_calls(conversion))
    if not all(isinstance(each, Items) and each.items is None for each in values):
        return False
    reads = numbers.parameter_reads(conversion.definition, parameter.arg)
    for read in reads:
        match syntax.around(read)[:2]:
            case [call, ast.For() | ast.comprehension()] if evidence.called_name(conversion, call) in _IN_TURN:
                pass
            case [call, outer] if {evidence.called_name(conversion, each) for each in (call, outer)} == {*_IN_TURN}:
                pass
            case [ast.Subscript(slice=ast.Name() as index, ctx=ast.Load()), _] if numbers.counts_up(conversion, index):
                pass
            case [above, _] if evidence.called_name(conversion, above) != "builtins.len":
                return False
    return bool(reads)


def _pass_as_an_array(conversion: Conversion, parameter: ast.arg, values: list[Value]) -> None:
    """Python's numbers get the dtypes that TensorFlow would have given each."""
    items = list(options(item for each in values if isinstance(each, Items) for item in members(each)))
    kinds = {each.kind if isinstance(each, Py) else type(each) for each in items}
    if kinds == {Array}:
        template = "$np.array($items)"
    elif kinds == {Tensor} and not any(getattr(each, "variable", None) for each in items):
        template = "$tf.stack($items)"
    elif kinds in ({"int"}, {"bool"}):
        template = "$np.array($items, $np.int32)" if kinds == {"int"} else "$np.array($items)"
    elif evidence.are_numbers(items):
        seen = (each for node in evidence.traced_nodes(conversion) for each in evidence.tensors(conversion, node))
        is_wide = any(each.dtype == "float64" and not each.eagerly for each in seen)
        template = "$np.array($items, $np.float64)" if is_wide else "$np.array($items, $np.float32)"
    else:
        raise Decline(f"the items of `{parameter.arg}` are not known to be of one kind")
    for given in filter(None, (_argument(conversion, call, parameter.arg) for call in _eager_calls(conversion))):
        conversion.draft.replace(given, code(template, items=given))
    conversion.draft.change(f"`{parameter.arg}` is passed as one array, so its items must have one shape and type")


def _eager_calls(conversion: Conversion) -> list[Call]:
    return [call for call in conversion.function.calls if call.role == "eager"]


def _are_plain_data(values: list[Value]) -> bool:
    """Strings, or lists of numbers or of rows of them."""
    if all(isinstance(each, Py) and each.kind == "str" for each in values):
        return True
    lists = [each for each in values if isinstance(each, Items) and each.kind in ("list", "tuple") and not each.cls]
    items = list(options(item for each in lists for item in members(each)))
    numbers = [leaf for item in items for leaf in _leaves(item)]
    return len(lists) == len(values) and evidence.are_numbers(numbers)


def _is_converted_at_once(conversion: Conversion, read: Site) -> bool:
    call = syntax.call_taking(read)
    name = evidence.called_name(conversion, call)
    short = name.rpartition(".")[2]
    place = _CONVERT_ALONE.get(short, 0 if name.startswith("tensorflow.strings.") else None)
    if not call or place is None or not syntax.inside(read.node, call.args[place : place + 1]):
        return False
    asks_dtype = short in ("constant", "convert_to_tensor") and len(call.args) + len(call.keywords) > 1
    return name.startswith("tensorflow.") and not asks_dtype


def _dtype_beside(conversion: Conversion, read: Site) -> str | None:
    """That of the tensor with which an operator combines it, and to which it is so converted."""
    above = syntax.parent(read)
    other = (above.right if above.left is read.node else above.left) if isinstance(above, ast.BinOp) else None
    if other is None or not evidence.is_real_tensor(conversion, other):
        return None
    found = {each.dtype for each in evidence.tensors(conversion, other)}
    return found.pop() if len(found) == 1 else None


def _argument(conversion: Conversion, call: Call, name: str) -> ast.expr | None:
    node = call.site and call.site.node
    entered = callees(evidence.eager(conversion, node.func)) if isinstance(node, ast.Call) else None
    if not isinstance(node, ast.Call) or not entered or [each.definition for each in entered] != [call.definition]:
        raise Decline("a call of the function cannot be edited")
    signature = call.definition.node.args
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args)]
    if entered[0].through_keras or name in positional[: entered[0].bound]:
        raise Decline("a call of the function cannot be edited")
    return syntax.argument(node, positional.index(name) - entered[0].bound if name in positional else None, name)


def _let_sizes_vary(conversion: Conversion, parameter: ast.arg, values: list[Value]) -> None:
    """With `reduce_retracing`, a size that has varied is None from then on, so the code must not read it statically."""
    leaves = [leaf for value in values for leaf in _leaves(value)]
    shaped = [each for each in leaves if isinstance(each, Shaped)]
    if not shaped or len(shaped) < len(leaves) or any(isinstance(each, Tensor) and each.variable for each in shaped):
        raise Decline(f"`{parameter.arg}` is not always made of tensors")
    if len(shaped) == len(values) and len({each.rank for each in shaped} - {None}) > 1:
        raise Decline(f"the rank of `{parameter.arg}` varies")
    if has_lists_to_stack(conversion) or conversion.function.events(SampleLoop):
        raise Wait  # a loop over samples is vectorized while its length is still static
    if any(event.how != "unpacking" for event in conversion.function.events(Iteration)):
        raise Decline("Python iterates over a tensor whose length may vary")
    for node in evidence.traced_nodes(conversion):
        if _reads_static_sizes(conversion, node):
            shapes.make_dynamic(conversion, Site(conversion.draft.source_of(node), node))
    conversion.options["reduce_retracing"] = "True"


def _leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, Items) and value.items is not None:
        for item in options(value.items):
            yield from _leaves(item)
    else:
        yield value


def _reads_static_sizes(conversion: Conversion, node: ast.AST) -> bool:
    match node:
        case ast.Attribute(value=tensor, attr="shape") | ast.Call(ast.Attribute(value=tensor, attr="get_shape")):
            pass
        case ast.Call(args=[tensor, *_]) if evidence.called_name(conversion, node) == "builtins.len":
            pass
        case ast.Call(func, [_], []) if evidence.called_name(conversion, node) == "tensorflow.squeeze":
            raise Decline("`squeeze` without an axis would lose the rank")
        case ast.Call(func, [tensor, *_]) if syntax.last_key(func) in ("unstack", "int_shape"):
            axis = syntax.integer(syntax.argument(node, 2, "axis")) or 0
            if any(not isinstance(each.dim(axis), int) for each in evidence.tensors(conversion, tensor)):
                raise Decline(f"`{unparse(func)}` needs a static size")
            return False
        case _:
            return False
    if not any(isinstance(each, Tensor) and each.symbolic for each in evidence.traced(conversion, tensor)):
        return False
    above = conversion.draft.source_of(node).parents[node]
    if syntax.last_key(above) in _OF_THE_RANK or evidence.called_name(conversion, above) == "builtins.len":
        return False
    sizes = evidence.traced(conversion, above if isinstance(above, ast.Subscript) else node)
    return not (_differ_only_in_loops(conversion) and all(isinstance(each, Py) and each.known for each in sizes))


def _differ_only_in_loops(conversion: Conversion) -> bool:
    """If so, a size that the analysis knows is the same in every call."""
    return len({call.site for call in _eager_calls(conversion)}) == 1 and all(
        call.variations for call in _eager_calls(conversion)[-1:]
    )
