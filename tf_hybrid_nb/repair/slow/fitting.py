"""`fit` becomes the same updates, made with `train_on_batch`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from textwrap import indent

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.analysis.models.layers import is_keras_3
from tf_hybrid_nb.edit.code import Code, Decline, Filler, call, code, patched
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.assumptions import seeds_tensorflow
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.slow.calls import MOST_BATCHES, KerasCall
from tf_hybrid_nb.repair.slow.on_batch import if_one_batch, require_same_meaning
from tf_hybrid_nb.syntax.definitions import FunctionNode
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_DATA = {"x": "inputs", "y": "targets", "sample_weight": "weights"}  # each with the name for one that has none
_HISTORY = "$types.SimpleNamespace(history={name: [value] for name, value in $logs.items()})"
_SHUFFLED = "$tf.random.experimental.stateless_shuffle($tf.range($rows), seed=[0, 0]).numpy()"


def fit(draft: Draft, it: KerasCall, unsafe: bool) -> None:
    model = require_same_meaning(draft, it)
    _require_only_updates(draft, it.analysis)
    shuffles = it.constant("shuffle", True)
    if shuffles not in (True, False):
        raise Decline("it is not known whether it shuffles")
    # Within one batch, the order decides only which row gets which dropout mask.
    order_shows = shuffles and it.rows != 1 and any(run.may_draw for run in it.runs) and seeds_tensorflow(it.analysis)
    has_several = it.rows is not None and it.batch_size is not None and not it.is_one_batch
    if order_shows or has_several or ((unsafe or not shuffles) and not it.is_one_batch):
        try:
            with draft.attempt():
                return _batch_by_batch(draft, it, model, bool(shuffles))
        except Decline:
            if has_several or (order_shows and not it.has_own_code):
                raise
    if order_shows:
        draft.change("`fit` no longer shuffles the rows of its one batch, so any random draws fall on other rows")
    return _one_batch(draft, it, model)


def _require_only_updates(draft: Draft, analysis: Analysis) -> None:
    if analysis.sets_trainable:
        draft.change("Keras may trace the step once more, and then sees `trainable` as it is by then")
    for node in (node for source in analysis.sources for node in source.parents):
        if isinstance(node, ast.keyword) and node.arg == "use_ema" and getattr(node.value, "value", True) is not False:
            raise Decline("only `fit` overwrites the weights with their averages")
        owners = analysis.eager(node.value) if isinstance(node, ast.Attribute) and node.attr == "history" else ()
        if any(isinstance(each, Instance) and each.kind == "layer" for each in owners):
            raise Decline("the model's `history` is used")


def _update(it: KerasCall, model: ast.expr, data: dict[str, Filler], *, logs: bool) -> Code:
    keywords = {name: each for name, each in data.items() if name == "sample_weight"}
    keywords |= {name: each for name, each in it.arguments.items() if name == "class_weight"}
    keywords |= {"return_dict": "True"} if logs else {}
    arguments = (each for name, each in data.items() if name != "sample_weight")
    return call(code("$model.train_on_batch", model=model), *arguments, **keywords)


def _epochs(it: KerasCall) -> ast.expr | None:
    """None for one epoch."""
    node = it.arguments.get("epochs")
    return None if node is None or syntax.integer(node) == 1 else node


def _one_batch(draft: Draft, it: KerasCall, model: ast.expr) -> None:
    above, epochs = syntax.parent(it.site), _epochs(it)
    is_certain = it.rows == 1 or it.is_given_whole
    given: dict[str, Filler] = {name: it.arguments[name] for name in _DATA if name in it.arguments}
    if isinstance(above, ast.Expr):
        lines, fillers, data = ([], {}, given) if is_certain else _named(draft, it)
        body = "$update"
        if epochs:
            body, fillers["epochs"] = f"for {draft.temporary('epoch')} in range($epochs):\n    $update", epochs
        if not is_certain:
            body = _or_else(it, data, fillers, body, it.batch_size_code)
        update = _update(it, model, data, logs=False)
        _replace(draft, above, [*lines, body], None, update=update, **fillers)
        return
    if epochs and it.constant("epochs", 1) != 1:
        raise Decline("its history of several epochs is used")
    if epochs:
        draft.change("it assumes that `fit` goes on running for one epoch")
    _keys_read(draft, it)
    logs = _update(it, model, given, logs=True)
    match syntax.around(it.site)[:3]:
        case [ast.Attribute(attr="history"), ast.Subscript(slice=key), ast.Subscript(slice=epoch) as whole] if (
            is_certain and syntax.integer(epoch) in (0, -1)
        ):
            draft.replace(whole, code("$logs[$key]", logs=logs, key=key))
        case _ if (held := _held(draft, it)) and not (is_certain and held[2]):
            (name, statement, rest), (lines, fillers, data) = held, ([], {}, given) if is_certain else _named(draft, it)
            body = f"$logs = $update\n{name} = {_HISTORY}"
            lines.append(body if is_certain else _or_else(it, data, fillers, body, it.batch_size_code, f"{name} = "))
            update = _update(it, model, data, logs=True)
            _replace(draft, statement, lines, rest, update=update, logs=draft.temporary("logs"), **fillers)
        case _:
            history = code(_HISTORY, logs=logs)
            draft.replace(it.node, history if is_certain else if_one_batch(it, history))


def _batch_by_batch(draft: Draft, it: KerasCall, model: ast.expr, shuffles: bool) -> None:
    above, epochs = syntax.parent(it.site), _epochs(it)
    if any(it.kind(name) in ("several", "frame") for name in _DATA if name in it.arguments):
        raise Decline("its inputs cannot be cut into batches")
    if shuffles and not all(map(is_keras_3, it.models)):
        raise Decline("Keras 2 shuffles the rows in an order that only `fit` draws")
    if shuffles:
        draft.change("the rows are shuffled in the fixed order of Keras 3.16, where other releases may draw another")
    lines, fillers, data = _named(draft, it)
    epoch, rows, order = (draft.temporary(each) for each in ("epoch", "rows", "order"))
    fillers |= {"rows": code("len($x)", x=data["x"]), "size": it.batch_size_code}
    ordering = (
        f"# The order in which `fit` takes the rows.\n{order} = {_SHUFFLED}"
        if shuffles
        else f"{order} = $np.arange($rows)"
    )
    batches = f"$np.split({order}, range($size, $rows, $size))"
    picked: dict[str, Filler] = {
        name: code(f"$it[{rows}]" if it.kind(name) == "array" else f"$np.asarray($it)[{rows}]", it=each)
        for name, each in data.items()
    }
    target, rest = "", None
    match above:
        case ast.Expr():
            body = f"for {rows} in {batches}:\n    $update"
            if epochs:
                body, fillers["epochs"] = f"for {epoch} in range($epochs):\n{indent(body, '    ')}", epochs
            body = f"{ordering}\n{body}"
        case _ if not epochs and (held := _held(draft, it)) and _keys_read(draft, it) <= {"loss"}:
            name, above, rest = held
            parts, losses, target = draft.temporary("batches"), draft.temporary("losses"), f"{name} = "
            mean = f"float($np.average({losses}, weights=[len({rows}) for {rows} in {parts}]))"
            body = f'{ordering}\n{parts} = {batches}\n{losses} = [$update["loss"] for {rows} in {parts}]\n'
            body += f'{name} = $types.SimpleNamespace(history={{"loss": [{mean}]}})'
        case _:
            raise Decline("its history of several batches is used")
    size = it.batch_size
    limit = str(size * MOST_BATCHES) if size else code(f"{MOST_BATCHES} * $size", size=it.batch_size_code)
    if it.rows is None or "unknown" in (it.kind(name) for name in data):
        body = _or_else(it, data, fillers, body, limit, target, cuts=True)
    update = _update(it, model, picked, logs=bool(target))
    _replace(draft, above, [*lines, body], rest, update=update, **fillers)


def _named(draft: Draft, it: KerasCall) -> tuple[list[str], dict[str, Filler], dict[str, Filler]]:
    """Statements that name the data, so that it is computed once; their fillers; and the data by its names."""
    lines, fillers, data = [], dict[str, Filler](), dict[str, Filler]()
    for name, node in ((name, node) for name, node in it.arguments.items() if name in _DATA):
        data[name] = node
        if not syntax.is_path(node):
            data[name], fillers[f"given_{name}"] = draft.temporary(_DATA[name]), node
            lines.append(f"{data[name]} = $given_{name}")
    return lines, fillers, {name: data[name] for name in _DATA if name in data}


def _or_else(
    it: KerasCall,
    data: dict[str, Filler],
    fillers: dict[str, Filler],
    body: str,
    most: Filler,
    target: str = "",
    cuts: bool = False,
) -> str:
    """The body for a small input, and `fit` as it was for any other."""
    is_listed = it.kind("x") == "several"
    if is_listed and isinstance(it.arguments["x"], ast.Dict):
        first = "next(iter($data_x.values()))"
    elif is_listed and not isinstance(it.arguments["x"], ast.List | ast.Tuple):
        it.length()
        first = "$data_x[0]"
    else:
        first = "$data_x[0]" if is_listed else "$data_x"
    unknown = [name for name in data if it.kind(name) == "unknown" and (cuts or name == "x")]
    tests = [
        *(f"isinstance($data_{name}, {it.array_types(name)})" for name in unknown),
        f"0 < len({first}) <= $most",
    ]
    fillers |= {f"data_{name}": each for name, each in data.items()}
    fillers |= {"most": most, "whole": patched(it.node, ((it.arguments[name], each) for name, each in data.items()))}
    return f"if {' and '.join(tests)}:\n{indent(body, '    ')}\nelse:\n    {target}$whole"


def _held(draft: Draft, it: KerasCall) -> tuple[str, ast.stmt, Filler | None] | None:
    """A name for the result, the statement that has the call, and what is left of it once the call comes first."""
    around = syntax.around(it.site)
    statement = next(each for each in around if isinstance(each, ast.stmt))
    match statement:
        case ast.Assign([ast.Name(name)], value) if value is it.node:
            return name, statement, None
        case ast.Assign() | ast.Return() | ast.Expr() | ast.AugAssign(ast.Name()):
            outer = around[: around.index(statement)]
            is_plain = all(isinstance(each, ast.Attribute | ast.Subscript | ast.Call) for each in outer)
            calls = {each for each in walk(statement) if isinstance(each, ast.Call)}
            if is_plain and calls <= {*outer, *walk(it.node)}:  # so nothing else runs before it
                name = draft.temporary("history")
                return name, statement, patched(statement, [(it.node, name)])
    return None


def _replace(draft: Draft, statement: ast.AST, lines: list[str], rest: Filler | None, **fillers: Filler) -> None:
    draft.replace(statement, code("\n".join([*lines, *(["$rest"] if rest else [])]), rest=rest or "", **fillers))


def _keys_read(draft: Draft, it: KerasCall) -> set[object]:
    """The entries of the history that the code reads. None stands for any."""
    keys = set[object]()
    for use in _uses(it):
        match syntax.around(use)[:2]:
            case [ast.Attribute(attr="history"), above]:
                keys.add(syntax.last_key(above) if isinstance(above, ast.Subscript) else None)
            case [ast.Attribute(attr=other), _]:
                raise Decline(f"the `{other}` of its result is read")
            case _:
                keys.add(None)
                draft.change("the result of `fit` keeps its `history`, and is no `History` callback any more")
    return keys


def _uses(it: KerasCall) -> Iterator[Site]:
    match syntax.parent(it.site):
        case ast.Assign([ast.Name(name)]):
            scope = next((each for each in syntax.around(it.site) if isinstance(each, FunctionNode)), None)
            is_local = scope and not any(isinstance(each, ast.Global | ast.Nonlocal) for each in walk(scope))
            roots = [it.site.at(scope)] if scope and is_local else [Site(s, s.tree) for s in it.analysis.with_users]
            for root in roots:
                found = (each for each in walk(root.node) if isinstance(each, ast.Name) and each.id == name)
                yield from (root.at(each) for each in found if syntax.is_load(each))
        case _:
            yield it.site
