# target: Sampler.call
# truth: same
# keras2: fails
# kind: frozen-value
# %%
import keras
import tensorflow as tf


# %%
class Sampler(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.seeds = keras.random.SeedGenerator(1)

    def call(self, mean):
        return mean + keras.random.normal(keras.ops.shape(mean), seed=self.seeds)


# %%
sampler = Sampler()
result = len({float(sampler(tf.zeros((1, 2)))[0, 0]) for _ in range(3)})
