"""The places in a notebook that its parts fill in.

Code is written with two markers. `$RATE` is a constant, which the notebook may keep in a dict or an object. `$model` is
state, which is a global or an attribute of a trainer.
"""

import textwrap
from dataclasses import dataclass, field

BATCHES_PER_EPOCH = 12


class Code(list):
    def add(self, text):
        self.append(textwrap.dedent(text).strip("\n"))


@dataclass
class Draft:
    # Cells.
    imports: Code = field(default_factory=Code)
    seeding: Code = field(default_factory=Code)
    constants: dict = field(default_factory=dict)
    labelling: Code = field(default_factory=Code)
    loading: Code = field(default_factory=Code)
    helpers: Code = field(default_factory=Code)
    definitions: Code = field(default_factory=Code)
    state: Code = field(default_factory=Code)
    evaluators: Code = field(default_factory=Code)
    later_cells: Code = field(default_factory=Code)

    # The step, in order. It has `x` and `y`, and makes `pred`, `loss` and `grads`.
    prepare: Code = field(default_factory=Code)
    loss: Code = field(default_factory=Code)
    before_update: Code = field(default_factory=Code)
    on_gradients: Code = field(default_factory=Code)
    update: Code = field(default_factory=Code)
    after_update: Code = field(default_factory=Code)
    extra_arguments: list = field(default_factory=list)
    extra_results: list = field(default_factory=list)

    # The training cell, in order.
    before_loop: Code = field(default_factory=Code)
    epoch_start: Code = field(default_factory=Code)
    fetch: Code = field(default_factory=Code)
    before_step: Code = field(default_factory=Code)
    handlers: Code = field(default_factory=Code)
    after_step: Code = field(default_factory=Code)
    epoch_end: Code = field(default_factory=Code)
    after_loop: Code = field(default_factory=Code)
    around_loop: str = ""
    around_step: str = ""

    # How the notebook is laid out.
    constant_style: str = "names"
    placement: str = "function"
    driver: str = "top_level"
    result_style: str = "tensor"
    helpers_in_module: bool = False
    model_beside_loop: bool = False
    trains_twice: bool = False

    # What later parts need to know of earlier ones.
    long_run: bool = False
    rows: int = 96
    outputs: int = 1
    activation: str = ""
    integer_labels: bool = False
    one_hot_labels: bool = False
    float64: bool = False
    tensor_data: bool = False
    keras_model: bool = False
    keras_optimizer: bool = False
    draws_in_tensorflow: bool = False
    model_names: list = field(default_factory=list)
    forward: str = ""
    variables: str = ""
    has_epochs: bool = True
    whole_batch: bool = False
    batch_loop: str = ""
    batch: tuple = ("x", "y")
    late_start: int = 0

    # What the second act may change: new values of constants, and literals in helpers.
    new_values: dict = field(default_factory=dict)
    new_literals: dict = field(default_factory=dict)
    errors_after_a_change: tuple = ()

    @property
    def has_trainer(self):
        return self.placement in ("method", "module_method", "subclass")

    @property
    def trainer_in_module(self):
        return self.placement in ("module_method", "subclass")

    @property
    def clock(self):
        return "epoch" if self.has_epochs else "step"

    @property
    def loss_is_tensor(self):
        return self.result_style in ("tensor", "dict")

    def constant(self, name, value, later=None):
        self.constants[name] = value
        if later is not None:
            self.new_values[name] = later

    def predict(self, inputs, training=False):
        return self.forward.format(x=inputs, training=training)

    def returns(self, name):
        if name not in self.extra_results:
            self.extra_results.append(name)

    def takes(self, name):
        if name not in self.extra_arguments:
            self.extra_arguments.append(name)
