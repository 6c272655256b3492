# target: adapted
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

keras.utils.set_random_seed(3)
# %%
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])


def adapted(x):
    fast = [v * 0.9 for v in model.trainable_variables]
    y, _ = model.stateless_call(fast, [], x)
    return y


# %%
result = [adapted(tf.ones((1, 2)) * k) for k in (1.0, 2.0)]
