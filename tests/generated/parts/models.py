"""The model, its penalty and its update."""

from tests.generated.parts.part import Part

model = Part("model")


def _short(draft):
    """Keras is too slow for a long run, and Adam amplifies rounding once it has converged."""
    return not draft.long_run


def _activated(draft, logits):
    return f"tf.nn.{draft.activation}({logits})" if draft.activation else logits


def _last_layer(draft):
    activation = f', activation="{draft.activation}"' if draft.activation else ""
    return f"tf.keras.layers.Dense({draft.outputs}{activation})"


def _use_keras(draft, forward="$model({x}, training={training})"):
    draft.keras_model, draft.model_names = True, ["model"]
    draft.forward, draft.variables = forward, "$model.trainable_variables"


def _sequential(draft, *layers):
    lines = "".join(f"    {layer},\n" for layer in (*layers, _last_layer(draft)))
    draft.state.add(f"$model = tf.keras.Sequential([\n{lines}])")
    _use_keras(draft)


INPUT = "tf.keras.Input((4,))"
HIDDEN = 'tf.keras.layers.Dense(6, activation="tanh")'


@model.variant(14)
def variables(draft):
    draft.state.add(f"$w = tf.Variable(tf.zeros([4, {draft.outputs}]))\n$b = tf.Variable(tf.zeros([{draft.outputs}]))")
    draft.model_names, draft.variables = ["w", "b"], "[$w, $b]"
    draft.forward = _activated(draft, "{x} @ $w + $b")


@model.variant(8)
def two_layers_of_variables(draft):
    draft.draws_in_tensorflow = True
    draft.state.add(f"""
        $w1 = tf.Variable(tf.random.normal([4, 6], stddev=0.5))
        $w2 = tf.Variable(tf.random.normal([6, {draft.outputs}], stddev=0.5))
        $b = tf.Variable(tf.zeros([6]))
        $params = [$w1, $w2, $b]
    """)
    draft.model_names, draft.variables = ["w1", "w2", "b", "params"], "$params"
    draft.forward = _activated(draft, "tf.matmul(tf.tanh({x} @ $w1 + $b), $w2)")


@model.variant(6, lambda draft: not draft.has_trainer)
def function_of_globals(draft):
    draft.state.add(f"""
        $w = tf.Variable(np.random.normal(0, 0.1, (4, {draft.outputs})), dtype=tf.float32)
        $b = tf.Variable(tf.zeros([{draft.outputs}]))
    """)
    draft.definitions.add(f"def forward(inputs):\n    return {_activated(draft, 'inputs @ w + b')}")
    draft.forward, draft.variables = "forward({x})", "[$w, $b]"


@model.variant(7)
def tf_module(draft):
    draft.definitions.add(f"""
        class Network(tf.Module):
            def __init__(self):
                super().__init__()
                self.hidden = tf.Variable(np.random.normal(0, 0.5, (4, 6)).astype("float32"))
                self.out = tf.Variable(np.random.normal(0, 0.5, (6, {draft.outputs})).astype("float32"))

            def __call__(self, inputs):
                return {_activated(draft, "tf.tanh(inputs @ self.hidden) @ self.out")}
    """)
    draft.state.add("$model = Network()")
    draft.model_names, draft.forward, draft.variables = ["model"], "$model({x})", "$model.trainable_variables"


@model.variant(18, _short)
def sequential(draft):
    _sequential(draft, INPUT, 'tf.keras.layers.Dense(6, activation="relu")')
    draft.forward = "$model({x})"


@model.variant(11, _short)
def lazy_sequential(draft):
    _sequential(draft, HIDDEN)


@model.variant(7, _short)
def dropout(draft):
    _sequential(draft, INPUT, HIDDEN, "tf.keras.layers.Dropout(0.2)")


@model.variant(3, _short)
def batch_norm(draft):
    _sequential(draft, INPUT, HIDDEN, "tf.keras.layers.BatchNormalization()")


@model.variant(3, _short)
def kernel_regularizer(draft):
    _sequential(draft, INPUT, 'tf.keras.layers.Dense(6, activation="tanh", kernel_regularizer="l2")')
    draft.loss.add("loss += tf.add_n($model.losses)")


@model.variant(2, _short)
def activity_regularizer(draft):
    _sequential(draft, INPUT, 'tf.keras.layers.Dense(6, activation="tanh", activity_regularizer="l2")')
    draft.loss.add("loss += sum($model.losses)")
    draft.epoch_end.add('print(f"penalty {float(sum($model.losses)):.4f}")')


@model.variant(8, _short)
def functional(draft):
    draft.definitions.add(f"""
        def build_model():
            inputs = {INPUT}
            hidden = {HIDDEN}(inputs)
            return tf.keras.Model(inputs, {_last_layer(draft)}(hidden))
    """)
    draft.state.add("$model = build_model()")
    _use_keras(draft)


@model.variant(13, _short)
def subclassed(draft):
    draft.definitions.add(f"""
        class Network(tf.keras.Model):
            def __init__(self):
                super().__init__()
                self.hidden = {HIDDEN}
                self.out = {_last_layer(draft)}

            def call(self, inputs, training=False):
                return self.out(self.hidden(inputs))
    """)
    draft.state.add("$model = Network()")
    _use_keras(draft)


penalty = Part("penalty")
penalty.option("none", 78)


@penalty.variant(11)
def weight_decay(draft):
    draft.constant("DECAY", 0.001, later=0.05)
    draft.loss.add(f"loss = loss + $DECAY * tf.add_n([tf.nn.l2_loss(v) for v in {draft.variables}])")


@penalty.variant(11)
def penalty_helper(draft):
    draft.helpers.add("""
        def l2_penalty(weights):
            return 0.0013 * sum(tf.reduce_sum(tf.square(v)) for v in weights)
    """)
    draft.new_literals["0.0013"] = "0.04"
    draft.loss.add(f"loss += l2_penalty({draft.variables})")


update = Part("update")


def _optimizer(draft, optimizer, rate):
    draft.keras_optimizer = True
    draft.constant("RATE", rate, later=rate / 5)
    draft.state.add(f"$optimizer = tf.keras.optimizers.{optimizer}")
    draft.model_names = [*draft.model_names, "optimizer"]
    draft.update.add(f"$optimizer.apply_gradients(zip(grads, {draft.variables}))")


def _plain_rate(draft):
    """A long run must still be learning at its end, or a stale value would not show."""
    rate = 0.005 if draft.long_run else 0.05
    draft.constant("RATE", rate, later=rate / 5)


@update.variant(20)
def by_hand(draft):
    _plain_rate(draft)
    if draft.variables == "[$w, $b]":
        draft.update.add("$w.assign_sub($RATE * grads[0])\n$b.assign_sub($RATE * grads[1])")
    else:
        draft.update.add(f"for v, g in zip({draft.variables}, grads):\n    v.assign_sub($RATE * g)")


@update.variant(45, lambda draft: not draft.keras_model)
def update_helper(draft):
    _plain_rate(draft)
    draft.helpers.add("""
        def sgd(weights, gradients, lr):
            for weight, gradient in zip(weights, gradients):
                weight.assign(weight - lr * gradient)
    """)
    draft.update.add(f"sgd({draft.variables}, grads, $RATE)")


@update.variant(25, _short)
def sgd(draft):
    _optimizer(draft, "SGD(learning_rate=$RATE)", 0.05)


@update.variant(7, _short)
def momentum(draft):
    _optimizer(draft, "SGD($RATE, momentum=0.9)", 0.01)


@update.variant(55, _short)
def adam(draft):
    _optimizer(draft, "Adam(learning_rate=$RATE)", 0.01)


@update.variant(4, _short)
def scheduled_adam(draft):
    _optimizer(draft, "Adam(tf.keras.optimizers.schedules.ExponentialDecay($RATE, 20, 0.8))", 0.01)


clipping = Part("clipping")
clipping.option("none", 88)


@clipping.variant(7)
def global_norm(draft):
    draft.constant("CLIP", 1.0, later=0.1)
    draft.on_gradients.add("grads, _ = tf.clip_by_global_norm(grads, $CLIP)")


@clipping.variant(5)
def by_value(draft):
    draft.on_gradients.add("grads = [tf.clip_by_value(g, -0.5, 0.5) for g in grads]")
