"""Lay a draft out as cells and modules."""

import re

from tests.generated.draft import BATCHES_PER_EPOCH
from tests.generated.spelling import block, constants_cell, function, lines, paragraphs, spell

MODULE = "toolkit"


def assemble(draft):
    """The cells by their role, in order, and the modules by their file name."""
    imports = lines(sorted(set(draft.imports)), "import numpy as np", "import tensorflow as tf")
    helpers, definitions = paragraphs(*draft.helpers), paragraphs(*draft.definitions)
    step, modules = _step_definition(draft), {}
    if draft.trainer_in_module:
        helpers, definitions, step = paragraphs(helpers, definitions, step), "", _subclass(draft)
    if helpers and draft.helpers_in_module:
        modules[f"{MODULE}.py"] = paragraphs(imports, helpers) + "\n"
        names = re.findall(r"^(?:def|class) (\w+)", helpers, re.MULTILINE)
        helpers = f"from {MODULE} import {', '.join(names)}"

    model, (loop_functions, loop) = _model(draft), _training(draft)
    training = lines(draft.before_loop, block(draft.around_loop, loop), draft.after_loop)
    cells = {
        "imports": f"{imports}\n\n{lines(draft.seeding)}",
        "constants": constants_cell(draft),
        "helpers": helpers,
        "data": _data(draft),
        "definitions": paragraphs(definitions, step if _step_comes_first(draft) else ""),
        "model": "" if draft.model_beside_loop else model,
        "step": paragraphs("" if _step_comes_first(draft) else step, *draft.evaluators, loop_functions),
        "train": paragraphs(model if draft.model_beside_loop else "", training),
        "later": training if draft.trains_twice else lines(draft.later_cells),
    }
    return {role: spell(draft, code) for role, code in cells.items() if code}, modules


def _step_comes_first(draft):
    return draft.has_trainer or draft.placement == "closure"


def _data(draft):
    return lines(
        f"features = np.random.normal(size=({draft.rows}, 4))",
        f"signal = features @ np.array([0.8, -0.5, 0.3, 0.4]) + 0.4 * np.random.normal(size={draft.rows})",
        draft.labelling,
        draft.loading,
        'X_test = np.random.normal(size=(16, 4)).astype("float32")',
    )


def _model(draft):
    if draft.has_trainer:
        name = "Curriculum" if draft.placement == "subclass" else "Trainer"
        return f"trainer = {name}({'config' if draft.trainer_in_module else ''})"
    closure = f"train_step = make_step({', '.join(draft.model_names)})" if draft.placement == "closure" else ""
    return lines(draft.state, closure)


def _gradients(draft):
    hook = "loss = self.adjust(loss)" if draft.placement == "subclass" else ""
    return lines(
        draft.prepare,
        block("with tf.GradientTape() as tape:", f"pred = {draft.predict('x', training=True)}", draft.loss, hook),
        draft.before_update,
        f"grads = tape.gradient(loss, {draft.variables})",
    )


def _update(draft):
    return lines(draft.on_gradients, draft.update, draft.after_update)


def _arguments(draft, batch):
    objects = draft.model_names if draft.placement == "arguments" else []
    return ", ".join([*objects, *batch, *draft.extra_arguments])


def _returned(draft):
    if draft.result_style == "dict":
        return "{" + ", ".join(f'"{name}": {name}' for name in ["loss", *draft.extra_results]) + "}"
    loss = {"tensor": "loss", "numpy": "loss.numpy()", "float": "float(loss)"}[draft.result_style]
    return ", ".join([loss, *draft.extra_results])


def _step_definition(draft):
    parameters = _arguments(draft, ("x", "y") if draft.batch else ())
    if draft.placement == "inline":
        return ""
    if draft.placement == "gradient_function":
        return function(draft, f"compute_gradients({parameters})", _gradients(draft), "return loss, pred, grads")
    body = lines(_gradients(draft), _update(draft), f"return {_returned(draft)}")
    if draft.has_trainer:
        return _trainer(draft, function(draft, f"train_step({', '.join(filter(None, ['self', parameters]))})", body))
    step = function(draft, f"{'step' if draft.placement == 'closure' else 'train_step'}({parameters})", body)
    if draft.placement == "closure":
        return block(f"def make_step({', '.join(draft.model_names)}):", step, "return step")
    return step


def _trainer(draft, step):
    if draft.trainer_in_module:
        methods = [block("def __init__(self, config):", "self.config = config", draft.state), step]
    else:
        methods = [block("def __init__(self):", draft.state), step]
    if draft.placement == "subclass":
        methods.append(block("def adjust(self, loss):", "return loss"))
    if draft.driver == "fit_method":
        methods.append(block("def fit(self):", _loop(draft)))
    return spell(draft, block("class Trainer:", "\n\n".join(methods)), in_trainer=True)


def _subclass(draft):
    if draft.placement != "subclass":
        return ""
    return block(
        "class Curriculum(Trainer):", "emphasis = 0.5", "def adjust(self, loss):\n    return self.emphasis * loss"
    )


def _call(draft):
    batch = draft.batch
    named_batch = "" if batch in ((), ("x", "y")) else f"x, y = {', '.join(batch)}"
    if draft.placement == "inline":
        return lines(named_batch, _gradients(draft), _update(draft))
    if draft.placement == "gradient_function":
        call = f"loss, pred, grads = compute_gradients({_arguments(draft, ('x', 'y'))})"
        return lines(named_batch, call, _update(draft))
    call, results = f"$train_step({_arguments(draft, batch)})", ["loss", *draft.extra_results]
    if draft.result_style == "dict":
        return lines(f"logs = {call}", [f'{name} = logs["{name}"]' for name in results])
    return f"{', '.join(results)} = {call}"


def _pass(draft):
    call = block(draft.around_step, _call(draft))
    guarded = lines(block("try:", call), draft.handlers) if draft.handlers else call
    return lines(draft.fetch, draft.before_step, guarded, draft.after_step)


def _epoch_end(draft):
    harder = "$emphasis = min(1.0, $emphasis + 0.1)" if draft.placement == "subclass" else ""
    return lines(draft.epoch_end, harder)


def _epoch(draft):
    return lines(draft.epoch_start, block(draft.batch_loop, _pass(draft)), _epoch_end(draft))


def _loop(draft):
    if draft.has_epochs:
        return block("for epoch in range($EPOCHS):", _epoch(draft))
    every = BATCHES_PER_EPOCH * (10 if draft.long_run else 1)
    report = block(f"if (step + 1) % {every} == 0:", _epoch_end(draft)) if _epoch_end(draft) else ""
    return block(draft.batch_loop, _pass(draft), report)


def _training(draft):
    """The functions that hold the loop, and the code that runs it."""
    if draft.driver == "train_function":
        count = "$EPOCHS" if draft.has_epochs else "$STEPS"
        parameter = count[1:].lower()
        return function(draft, f"train({parameter})", _loop(draft).replace(count, parameter)), f"train({count})"
    if draft.driver == "epoch_function":
        loop = block("for epoch in range($EPOCHS):", "train_epoch(epoch)")
        return function(draft, "train_epoch(epoch)", _epoch(draft)), loop
    return "", "trainer.fit()" if draft.driver == "fit_method" else _loop(draft)
