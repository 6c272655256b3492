# target: descend
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf


# %%
class SignMomentum(keras.optimizers.Optimizer):
    def build(self, variables):
        super().build(variables)
        self.moments = [self.add_variable_from_reference(v, "moment") for v in variables]

    def update_step(self, gradient, variable, learning_rate):
        moment = self.moments[self._get_variable_index(variable)]
        self.assign(moment, 0.9 * moment + 0.1 * gradient)
        self.assign_sub(variable, learning_rate * keras.ops.sign(moment))


w = keras.Variable([1.0, -2.0])
optimizer = SignMomentum(learning_rate=0.1)


def descend(goal):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w - goal))
    optimizer.apply(tape.gradient(loss, [w]), [w])
    return loss


# %%
result = [descend(tf.fill([2], g)) for g in (0.0, 0.5, 0.2)]
