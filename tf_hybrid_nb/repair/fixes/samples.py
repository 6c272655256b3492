"""A Python loop over a batch's samples becomes `tf.vectorized_map`, or else a loop in the graph."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import (
    Creation,
    Gathering,
    LibraryUse,
    SampleLoop,
    TensorControl,
    TrainingMode,
    Write,
)
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Array, Instance, Py, Tensor, Value
from tf_hybrid_nb.analysis.models import layers
from tf_hybrid_nb.edit.code import Block, Code, Decline, Filler, code, joined
from tf_hybrid_nb.repair.conversion import Conversion, Wait
from tf_hybrid_nb.repair.fixes import arguments, evidence, iteration, numbers, syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering.analysed import callees
from tf_hybrid_nb.repair.lowering.callers import outside_calls
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

# What `tf.vectorized_map` has a batched form of. For anything else it warns, and runs a loop after all.
_OPERATIONS = frozenset(
    """abs add subtract multiply divide negative pow square sqrt rsqrt exp log log1p expm1 sin cos tanh sigmoid sign
    softplus relu softmax log_softmax log_sigmoid maximum minimum squared_difference clip_by_value where equal not_equal
    less less_equal greater greater_equal logical_and logical_or logical_not reduce_sum reduce_mean reduce_max
    reduce_min reduce_logsumexp argmax norm l2_normalize l2_loss matmul matvec tensordot transpose reshape expand_dims
    squeeze stack concat gather one_hot cast constant convert_to_tensor identity stop_gradient zeros ones zeros_like
    ones_like shape sigmoid_cross_entropy_with_logits softmax_cross_entropy_with_logits
    sparse_softmax_cross_entropy_with_logits mse mean_squared_error binary_crossentropy categorical_crossentropy
    sparse_categorical_crossentropy""".split()
)
_FROM_EITHER_END = "$tf.where($at < 0, $at + $tf.shape($row, $at.dtype)[0], $at)"  # `gather` takes no negative index
_MOST_EAGER_CALLS = 10
_LAYERS = re.compile(
    r"Dense|Conv2D|MaxPool(ing)?2D|Flatten|Reshape|Activation|(Leaky)?ReLU|Softmax|Dropout|Concatenate|Add|InputLayer"
)


def loop_at(function: FunctionFacts, site: Site) -> SampleLoop | None:
    return next((each for each in function.events(SampleLoop) if site.node in _own(each)), None)


def _own(event: SampleLoop) -> set[ast.AST]:
    """Where its iteration may be reported."""
    return {event.site.node, *walk(_header(event.loop)[1])}


def all_samples_at_once(conversion: Conversion, hazard: Hazard) -> None:
    event = loop_at(conversion.function, hazard.site)
    if arguments.has_lists_to_stack(conversion):
        raise Wait
    if not event:
        raise Decline("it is no loop over samples")
    inner = set(walk(event.loop)) - _own(event)
    if any(each.site.node in inner for each in conversion.function.events(SampleLoop)):
        raise Wait
    # The casts that arrays need are found while the rows of a `tf.vectorized_map` can still be told from tensors.
    is_straight = not any(isinstance(each, ast.If | ast.For) for each in inner - {event.loop})
    if is_straight and any(each.has(Trait.LOWERED) or each.site.node in inner for each in conversion.hazards):
        raise Wait
    if any(_has_untraced_arrays(conversion, node) for node in walk(event.loop)):
        evidence.require_no_eager_callers(conversion, hazard.site)
    try:
        with conversion.attempt():
            _vectorize(conversion, event)
    except Decline:
        _loop_in_the_graph(conversion, event)


def _has_untraced_arrays(conversion: Conversion, node: ast.AST) -> bool:
    """The rows of an array become tensors, and only the traces show that the code can take that."""
    traced = (each for each in evidence.traced(conversion, node) if isinstance(each, Tensor | Array))
    seen = {each.dtype for each in traced if isinstance(each, Array) or each.eagerly}
    return any(isinstance(each, Array) and each.dtype not in seen for each in evidence.eager(conversion, node))


def _header(loop: ast.AST) -> tuple[ast.expr, ast.expr]:
    head = loop if isinstance(loop, ast.For) else getattr(loop, "generators")[0]  # noqa: B009
    return head.target, head.iter


def _vectorize(conversion: Conversion, event: SampleLoop) -> None:
    loop, gathered, draft = event.loop, event.gathered, conversion.draft
    before = loop.body[: -len(gathered)] if isinstance(loop, ast.For) else []
    if isinstance(loop, ast.For) and loop.body[len(before) :] != [each.statement for each in gathered]:
        raise Decline("the loop goes on after it has collected a value")
    lists = [each.name for each in gathered if each.reads is not None]
    if not all(isinstance(each, ast.Assign | ast.AugAssign) for each in before) or len(set(lists)) < len(lists):
        raise Decline("the samples are not all treated alike")
    if not all(evidence.is_real_tensor(conversion, each.term) for each in gathered):
        raise Decline("the loop collects more than tensors")
    helper = syntax.holder(event.site)
    eager_calls = outside_calls(conversion, helper) if helper is not conversion.definition else []
    if sum(call.times for call in eager_calls) > _MOST_EAGER_CALLS:
        raise Decline("outside a graph, `tf.vectorized_map` traces on each call")
    parts: list[ast.AST] = [*before, *(each.term for each in gathered)]
    _require_batched_forms(conversion, event, parts)
    rows = _rows(conversion, event, parts)

    subject = "terms" if gathered[1:] else gathered[0].name.strip("_") or "term"
    name = conversion.name_for(loop, f"{subject}_of_sample")
    sample = next(iter(rows)) if len(rows) == 1 else conversion.name_for("sample", "sample")
    lines: list[Filler] = [f"{', '.join(rows)} = {sample}"] * (len(rows) > 1)
    lines += [Block(tuple(before))] * bool(before)
    lines.append(code("return $terms", terms=joined(each.term for each in gathered)))
    function = code(f"def {name}({sample}):\n    $body", body=joined(lines, "\n"))
    batch = joined(rows.values(), around="({})" if len(rows) > 1 else "{}")
    mapped = code(f"$tf.vectorized_map({name}, $batch)", batch=batch)
    if isinstance(loop, ast.For):
        after = joined(_collected(conversion, event, mapped), "\n")
        draft.replace(loop, code("$function\n\n$after", function=function, after=after))
    else:
        draft.insert_before(gathered[0].statement, function, blank_lines=1)
        _in_place_of_the_comprehension(conversion, event, mapped)


def _collected(conversion: Conversion, event: SampleLoop, mapped: Code) -> Iterator[Code]:
    values: list[Filler] = [mapped]
    if len(event.gathered) > 1:
        values = [
            conversion.name_for(each.statement, f"{each.name}_per_sample") if each.reads is None else each.name
            for each in event.gathered
        ]
        yield code("$names = $mapped", names=joined(values), mapped=mapped)
    for each, value in zip(event.gathered, values, strict=True):
        if each.reads is None:
            is_long_form = isinstance(each.statement, ast.Assign)
            sign = "+" if isinstance(event.site.source.parents[each.term].op, ast.Add) else "-"  # type: ignore[attr-defined]
            start = f"{each.name} = {each.name} {sign}" if is_long_form else f"{each.name} {sign}="
            yield code(f"{start} $tf.reduce_sum($value, axis=0)", value=value)
        else:
            _drop_the_empty_list(conversion, event, each)
            _read_as_a_tensor(conversion, event, each)
            if value != each.name:
                yield code(f"{each.name} = $value", value=value)


def _drop_the_empty_list(conversion: Conversion, event: SampleLoop, gathering: Gathering) -> None:
    loop = event.site.at(event.loop)
    first, *uses = syntax.local_uses(syntax.holder(loop), gathering.name)
    start = syntax.parent(loop.at(first))
    is_alone = all(syntax.position(each) > syntax.position(loop.node) for each in uses)
    if not isinstance(start, ast.Assign) or not is_alone:
        raise Decline("the list holds more than this loop's values")
    loops = [[it for it in syntax.around(loop.at(each)) if not isinstance(it, ast.With)] for each in (start, loop.node)]
    if loops[0] != loops[1]:
        raise Decline("the list holds more than this loop's values")
    conversion.draft.remove(start)


def _read_as_a_tensor(conversion: Conversion, event: SampleLoop, gathering: Gathering) -> None:
    for read in gathering.reads or ():
        call = event.site.source.parents[read]
        name = evidence.called_name(conversion, call)
        if name == "builtins.sum" or name.endswith(".add_n"):
            conversion.draft.replace(call, code("$tf.reduce_sum($terms, axis=0)", terms=read))
        elif name == "tensorflow.stack":
            conversion.draft.replace(call, code("$terms", terms=read))
        elif name == "tensorflow.concat" or not name.startswith(("tensorflow.", "builtins.len")):
            raise Decline("the list is used as a Python list")


def _in_place_of_the_comprehension(conversion: Conversion, event: SampleLoop, mapped: Code) -> None:
    call = event.site.source.parents[event.loop]
    if isinstance(event.loop, ast.GeneratorExp):  # it shares its parentheses with the call
        if evidence.called_name(conversion, call) != "builtins.sum":
            raise Decline("the generator is not summed")
        conversion.draft.replace(call, code("$tf.reduce_sum($terms, axis=0)", terms=mapped))
    else:
        conversion.draft.replace(event.loop, mapped)
        _read_as_a_tensor(conversion, event, event.gathered[0])


def _require_batched_forms(conversion: Conversion, event: SampleLoop, parts: list[ast.AST]) -> None:
    for each in event.events:
        is_set_up = each.context.building or isinstance(each, Creation)
        draws = isinstance(each, LibraryUse) and each.has("random")
        if not is_set_up and (draws or isinstance(each, TensorControl | TrainingMode | Write)):
            raise Decline("the samples are not independent")
    run = [each for part in parts for each in evidence.definitions_run(conversion, part)]
    for index in (node.slice for each in run for node in each.nodes if isinstance(node, ast.Subscript)):
        if any(evidence.tensors(conversion, each) for each in walk(index)):
            raise Decline("a helper indexes by a tensor")
    for node in (*(node for part in parts for node in walk(part)), *(node for each in run for node in each.nodes)):
        if isinstance(node, ast.Call) and conversion.function.traced(node) and not _is_batched(conversion, node):
            raise Decline(f"`{unparse(node.func)}` may have no batched form")


def _is_batched(conversion: Conversion, call: ast.Call) -> bool:
    called = evidence.traced(conversion, call.func)
    if callees(called):
        return True
    if any(isinstance(each, Instance) for each in called):
        return all(map(_is_simple_layer, called))
    name = evidence.called_name(conversion, call)
    if name.startswith(("tensorflow.", "keras.losses.", "tf_keras.losses.")):
        return name.rpartition(".")[2] in _OPERATIONS
    results = evidence.traced(conversion, call)
    return name == "builtins.abs" or (bool(name) and all(isinstance(each, Py | Array) for each in results))


def _is_simple_layer(value: Value) -> bool:
    if not isinstance(value, Instance) or value.cls:
        return False
    if parts := layers.last_known_parts(value):
        return all(map(_is_simple_layer, parts))
    return value.kind == "loss" or _LAYERS.fullmatch(value.library.rpartition(".")[2]) is not None


def _rows(conversion: Conversion, event: SampleLoop, parts: list[ast.AST]) -> dict[str, Filler]:
    """The name of each part of a sample, with the batch that it comes from. The code is made to use those names."""
    target, over = _header(event.loop)
    given, names = getattr(over, "args", []), [unparse(each) for each in getattr(target, "elts", [target])]
    kind = evidence.called_name(conversion, over).removeprefix("builtins.")
    index = names.pop(0) if kind in ("range", "enumerate") else ""
    if kind == "enumerate" and isinstance(zipped := getattr(target, "elts", [])[1], ast.Tuple):
        kind, given, names = "zip", given[0].args, [unparse(each) for each in zipped.elts]
    batches = dict(zip(names, given if kind in ("zip", "enumerate") else [over], strict=False))
    if kind == "range" and len(given) != 1:
        raise Decline("the loop leaves samples out")
    taken: set[ast.AST] = set()
    for node in (node for part in parts for node in walk(part) if isinstance(node, ast.Subscript)):
        taken.update(_take_from_the_sample(conversion, event, node, index, batches))
    if any(getattr(node, "id", None) == index and node not in taken for part in parts for node in walk(part)):
        raise Decline("the counter does more than pick a sample")
    found = [evidence.tensors(conversion, each) for each in batches.values()]
    if not all(found) or any(each.variable or each.dtype == "string" for values in found for each in values):
        raise Decline("the samples do not all come from tensors")
    sizes: list[Value] = evidence.traced(conversion, given[0]) if kind == "range" else []
    lengths = {each.dim(0) for values in found for each in values} | {getattr(each, "value", None) for each in sizes}
    if len(lengths) == 1 and isinstance(lengths.pop(), int) and (kind != "range" or _measured(given[0])):
        return dict(batches)
    if kind != "zip" and kind != "range":
        first = given[0] if kind == "enumerate" else over
        return {
            name: it if it is first else code("$it[: len($first)]", it=it, first=first) for name, it in batches.items()
        }
    count: Filler = given[0]
    if kind == "zip":  # it stops with the shortest
        count = conversion.name_for(over, "count")
        least = code(
            "$tf.reduce_min($all)", all=joined((code("$tf.shape($x)[0]", x=it) for it in given), around="[{}]")
        )
        statement = event.loop if isinstance(event.loop, ast.For) else event.gathered[0].statement
        conversion.draft.insert_before(statement, code(f"{count} = $least", least=least), blank_lines=1)
    if any(isinstance(each, ast.Call) and not _measured(each) for part in given for each in walk(part)):
        raise Decline("what the loop goes over would be computed twice")
    whole = _measured(given[0]) if kind == "range" else None
    return {name: it if unparse(it) == whole else code("$it[:$n]", it=it, n=count) for name, it in batches.items()}


def _measured(size: ast.expr) -> str | None:
    match size:
        case ast.Call(ast.Name("len"), [batch]) | ast.Subscript(ast.Attribute(batch, "shape"), ast.Constant(0)):
            return unparse(batch)
    return None


def _take_from_the_sample(
    conversion: Conversion, event: SampleLoop, node: ast.Subscript, index: str, batches: dict[str, ast.expr]
) -> Iterator[ast.AST]:
    """Rewrite one subscript, and give the uses of the counter that are gone with it."""
    first, *rest = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    keeps_axis = bool(index) and unparse(first) == f"{index}:{index} + 1" and not rest
    value: Filler = node.value
    if keeps_axis or unparse(first) == index:
        if not syntax.is_path(node.value) or syntax.root_name(node.value) in scopes.bound([event.loop]):
            raise Decline("the batch is made in the loop")
        wanted = f"{syntax.last_key(node.value)}_{index}"
        value = conversion.name_for((unparse(node.value), index), wanted if wanted.isidentifier() else "row")
        batches[value] = node.value
        yield from walk(first)
    else:
        rest.insert(0, first)
    by_tensor = [each for each in rest if any(evidence.tensors(conversion, part) for part in walk(each))]
    if by_tensor:
        places = evidence.tensors(conversion, rest[-1])
        is_row = syntax.is_path(rest[-1]) or isinstance(rest[-1], ast.Subscript)
        if rest[:-1] and value is node.value and [syntax.integer(each) for each in rest[:-1]] == [0]:
            value, rest = code("$row[0]", row=value), rest[1:]
        if rest != by_tensor[:1] or not is_row or not places or any(it.rank or it.dtype == "bool" for it in places):
            raise Decline("the index has no batched form")
        at = code("$at" if all(each.non_negative for each in places) else _FROM_EITHER_END, at=rest[0], row=value)
        conversion.draft.replace(node, code("$tf.gather($row, $at)", row=value, at=at))
    elif value is not node.value:
        written = joined(["None"] if keeps_axis else rest, around="[{}]" if rest or keeps_axis else "")
        conversion.draft.replace(node, code("$row$rest", row=value, rest=written))


def _loop_in_the_graph(conversion: Conversion, event: SampleLoop) -> None:
    loop, draft = event.loop, conversion.draft
    target, over = _header(loop)
    kind = evidence.called_name(conversion, over).removeprefix("builtins.")
    terms = [each for each in event.gathered if evidence.tensors(conversion, each.term)]
    dtypes = [evidence.dtype_of(conversion, each.term) for each in terms]
    if None in dtypes:
        raise Decline("the dtype of what the loop collects is not known")
    for node in walk(loop):  # one subscript cannot mix an int32 tensor with an int64 one
        match node:
            case ast.Subscript(slice=ast.Tuple([first, *rest])) if unparse(first) in scopes.bound([target]):
                if any(evidence.tensors(conversion, part) for each in rest for part in walk(each)):
                    draft.replace(node, code("$x[$i]$rest", x=node.value, i=first, rest=joined(rest, around="[{}]")))
    if not isinstance(loop, ast.For):
        if kind != "range" or not isinstance(over, ast.Call):
            raise Decline("only a comprehension over `range` becomes a loop in the graph")
        template = f"$tf.map_fn(lambda $i: $term, $counter, fn_output_signature=$tf.{dtypes[0]})"
        mapped = code(template, i=target, term=terms[0].term, counter=joined(over.args, around="$tf.range({})"))
        _in_place_of_the_comprehension(conversion, event, mapped)
        return
    assert isinstance(over, ast.Call)
    sums = [each for each in terms if each.reads is None]
    for each, dtype in zip(terms, dtypes, strict=True):
        if each.reads is None and dtype:
            _start_with_its_dtype(conversion, event.site.at(loop), each.name, dtype)
    if grown := {each.name: None for each in sums if not all(map(_is_scalar, evidence.traced(conversion, each.term)))}:
        invariants = joined(code(f"({name}, $tf.TensorShape(None))") for name in grown)
        options = code("$tf.autograph.experimental.set_loop_options(shape_invariants=[$all])", all=invariants)
        draft.insert_before(loop.body[0], options)
    if kind == "range":
        draft.replace(over.func, code("$tf.range"))
    elif kind == "zip":
        iteration.by_index(conversion, event.site.at(loop), conversion.name_for(loop, "index"), target, over.args)
    else:
        assert isinstance(target, ast.Tuple)
        index, rows = target.elts
        batches = getattr(over.args[0], "args", []) if isinstance(rows, ast.Tuple) else over.args
        iteration.by_index(conversion, event.site.at(loop), unparse(index), rows, batches)


def _start_with_its_dtype(conversion: Conversion, loop: Site, name: str, dtype: str) -> None:
    """A graph's loop would take the `0` that starts a sum for an int32."""
    earlier = [each for each in syntax.uses(syntax.holder(loop), name) if each.lineno < syntax.position(loop.node)[0]]
    start = value_given_to(loop.at(earlier[-1])) if earlier else None
    if isinstance(start, ast.Constant) and isinstance(start.value, int | float) and dtype.startswith("float"):
        new = repr(float(start.value)) if dtype == "float32" else numbers.as_tensor(start, dtype)
        conversion.draft.replace(start, new)


def _is_scalar(value: Value) -> bool:
    return isinstance(value, Tensor) and value.rank == 0
