"""Where the step, the loop, the constants and the helpers stand."""

from tests.generated.parts.part import Part

length = Part("length")
length.option("short", 92)
length.option("long", 8, long_run=True)

placement = Part("step")
placement.option("function", 32, placement="function")
placement.option("inline", 28, placement="inline")
placement.option("arguments", 14, placement="arguments")
placement.option("gradient_function", 6, placement="gradient_function")
placement.option("method", 11, placement="method")
placement.option("closure", 4, placement="closure")
placement.option("module_method", 3, placement="module_method", helpers_in_module=True, constant_style="dict")
placement.option("subclass", 2, placement="subclass", helpers_in_module=True, constant_style="dict")

driver = Part("loop")
driver.option("top_level", 62)
driver.option("train_function", 22, driver="train_function")
driver.option("epoch_function", 14, lambda draft: draft.has_epochs, driver="epoch_function")
driver.option("fit_method", 60, lambda draft: draft.placement == "method", driver="fit_method")

constants = Part("constants")
constants.option("names", 76)
constants.option("dict", 10, constant_style="dict")
constants.option("class", 6, constant_style="class")
constants.option("dataclass", 4, constant_style="dataclass")
constants.option("namespace", 4, constant_style="namespace")

helpers = Part("helpers")
helpers.option("cell", 85)
helpers.option("module", 15, helpers_in_module=True)

model_cell = Part("model_cell")
model_cell.option("own", 80)
model_cell.option("beside_loop", 20, model_beside_loop=True)


def _step_returns(draft):
    return draft.placement not in ("inline", "gradient_function")


result = Part("result")
result.option("tensor", 76)
result.option("numpy", 10, _step_returns, result_style="numpy")
result.option("float", 7, _step_returns, result_style="float")
result.option("dict", 7, _step_returns, result_style="dict")

seeding = Part("seeding")


@seeding.variant(45)
def keras_seed(draft):
    draft.seeding.add("tf.keras.utils.set_random_seed(0)")


@seeding.variant(35)
def each_seed(draft):
    draft.imports.add("import random")
    draft.seeding.add("random.seed(42)\nnp.random.seed(42)\ntf.random.set_seed(42)")


@seeding.variant(60, lambda draft: not draft.keras_model and not draft.draws_in_tensorflow)
def numpy_seed(draft):
    draft.seeding.add("np.random.seed(1)")
