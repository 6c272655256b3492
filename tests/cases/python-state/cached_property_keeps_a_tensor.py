# target: Scaler.forward
# truth: differs
# kind: python-side-effect
# repair: auto
# %%
import functools

import tensorflow as tf


# %%
class Scaler:
    def __init__(self):
        self.w = tf.Variable([2.0, 1.0])

    @functools.cached_property
    def first_peak(self):
        return tf.reduce_max(self.w)

    def forward(self, x):
        return tf.nn.relu(x * self.w) / self.first_peak  # <-


# %%
scaler = Scaler()
result = []
for _ in range(3):
    result.append(scaler.forward(tf.ones([2])))
    scaler.w.assign_add([1.0, 1.0])
