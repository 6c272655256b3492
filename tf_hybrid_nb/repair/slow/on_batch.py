"""`predict` and `evaluate` become their `_on_batch` forms, which run the same graph without a data pipeline."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.values import Instance, Tensor
from tf_hybrid_nb.analysis.models.layers import is_keras_3
from tf_hybrid_nb.edit.code import Code, Decline, Filler, call, code
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.slow.calls import ON_BATCH, KerasCall, is_pure

_MOST_MERGED = 256  # rows
_OWN_WAYS = {
    "predict": ("predict_step", "make_predict_function"),
    "evaluate": ("test_step", "make_test_function", "compute_loss", "compute_metrics"),
    "fit": ("train_step", "make_train_function", "compute_loss", "compute_metrics"),
}


def require_same_meaning(draft: Draft, it: KerasCall) -> ast.expr:
    """Decline, or name, each way in which the two forms differ. Returns the model."""
    name, function = it.name, it.node.func
    if not isinstance(function, ast.Attribute) or function.attr != name:
        raise Decline("the method is not called by its name")
    if it.extras:
        raise Decline(f"`{ON_BATCH[name]}` has no counterpart of `{it.extras[0]}`")
    if own := it.overrides(name, ON_BATCH[name], *_OWN_WAYS[name]):
        raise Decline(f"the model has its own `{own}`, which `{ON_BATCH[name]}` would call in another way")
    if any("steps_per_execution" in run.options and not is_keras_3(run.model) for run in it.runs):
        raise Decline(f"`{ON_BATCH[name]}` does not go with `steps_per_execution` in Keras 2")
    if any(symbol.startswith("tensorflow.distribute.") for symbol in it.analysis.symbols()):
        raise Decline(f"`{name}` shares a batch out among devices")
    if "other" in map(it.kind, ("x", "y", "sample_weight")):
        raise Decline(f"`{ON_BATCH[name]}` takes only arrays and tensors")
    has_own_metric = any(isinstance(each, Instance) and each.kind == "metric" for run in it.runs for each in run.parts)
    if has_own_metric and any(getattr(each, "dtype", None) in (None, "float64") for each in it.values("y")):
        raise Decline(f"only `{name}` casts the targets to float32 for a metric of your own")
    if not all(is_pure(it.analysis, it.arguments[each]) for each in ("verbose", "shuffle") if each in it.arguments):
        raise Decline("an argument that would be dropped calls something")
    verbose = it.arguments.get("verbose")
    if not (isinstance(verbose, ast.Constant) and not verbose.value):
        is_silent = it.constant("verbose", "auto") == 0
        draft.change(f"`{name}` no longer shows its progress" + ", whatever `verbose` is" * is_silent)
    if name != "predict" and any(map(is_loaded, it.models)):
        draft.change("it assumes that the loaded model has no step of its own, and averages no weights")
    if any(handler.caught - {"builtins.KeyboardInterrupt"} for run in it.runs for handler in run.around.handlers):
        draft.change(f"a handler may get other errors from `{ON_BATCH[name]}`, and none for an empty input")
    return function.value


def is_loaded(model: Instance) -> bool:
    node = model.site.node if model.site else None
    return isinstance(node, ast.Call) and any(each in str(syntax.last_key(node.func)) for each in ("load", "from_"))


def _when(it: KerasCall, small: Code, *tests: Filler) -> Code:
    """The call stays for whatever fails the tests, and for what is not known to be an array."""
    if it.kind("x") == "unknown":
        if not is_pure(it.analysis, it.arguments["x"]):
            raise Decline("its input is not known to be an array")
        tests = (code(f"isinstance($x, {it.array_types('x')})", x=it.arguments["x"]), *tests)
    fillers = {f"test{number}": each for number, each in enumerate(tests)}
    test = " and ".join(f"${name}" for name in fillers)
    return code(f"$small if {test} else $whole", small=small, whole=it.node, **fillers) if tests else small


def if_one_batch(it: KerasCall, small: Code) -> Code:
    return _when(it, small, code("0 < $rows <= $size", rows=it.length(), size=it.batch_size_code))


def predict(draft: Draft, it: KerasCall, unsafe: bool) -> None:
    model, given = require_same_meaning(draft, it), it.arguments["x"]
    direct = code("$model.predict_on_batch($x)", model=model, x=given)
    gives_one_array = all(isinstance(run.result, Tensor) and not run.result.vague for run in it.runs)
    can_cut = gives_one_array and it.kind("x") in ("array", "tensor") and is_pure(it.analysis, given)
    can_cut = can_cut and is_pure(it.analysis, model)
    if it.is_one_batch:
        draft.replace(it.node, direct)
    elif can_cut and not (unsafe and _may_merge(it) and it.rows is not None and it.rows <= _MOST_MERGED):
        size, batch = it.batch_size_code, draft.temporary("rows")
        template = (
            "$np.concatenate([$model.predict_on_batch($batch) for $batch in $np.split($x, range($n, $rows, $n))])"
        )
        draft.replace(it.node, code(template, model=model, batch=batch, x=given, n=size, rows=it.length()))
    else:
        _all_at_once_or_guarded(draft, it, direct, unsafe)


def evaluate(draft: Draft, it: KerasCall, unsafe: bool) -> None:
    model, given = require_same_meaning(draft, it), it.arguments
    keywords = {name: given[name] for name in ("sample_weight", "return_dict") if name in given}
    data = [given[name] for name in ("x", "y") if name in given]
    direct = call(code("$model.test_on_batch", model=model), *data, **keywords)
    if it.is_one_batch:
        draft.replace(it.node, direct)
    else:
        _all_at_once_or_guarded(draft, it, direct, unsafe)


def _all_at_once_or_guarded(draft: Draft, it: KerasCall, direct: Code, unsafe: bool) -> None:
    may_merge = _may_merge(it)
    merged = f"`{it.name}` takes several batches at once, which needs more memory"
    if it.rows is not None and it.batch_size:
        if not may_merge:
            raise Decline("the model's own code may give other results for a larger batch")
        draft.change(merged)
        draft.replace(it.node, direct)
        return
    try:
        with draft.attempt():
            if unsafe and may_merge and it.batch_size:
                draft.change(merged)
                most = str(max(it.batch_size, _MOST_MERGED))
                draft.replace(it.node, _when(it, direct, code("0 < $rows <= $most", rows=it.length(), most=most)))
            else:
                draft.replace(it.node, if_one_batch(it, direct))
    except Decline:
        if not may_merge or it.kind("x") == "unknown":
            raise
        draft.change(f"it assumes that the input of `{it.name}` is small enough to go through the model at once")
        draft.replace(it.node, direct)


def _may_merge(it: KerasCall) -> bool:
    """Keras's own layers, losses and metrics give the same for one large batch as for several small ones."""
    is_large = any(
        symbol.startswith(("keras.applications.", "tf_keras.applications.")) for symbol in it.analysis.symbols()
    )
    return not (it.has_own_code or is_large or any(map(is_loaded, it.models)))
