# target: Scaler.forward
# truth: same
# kind: python-side-effect
# %%
import functools

import tensorflow as tf


# %%
class Scaler:
    def __init__(self):
        self.weights = {"w": tf.Variable([2.0, 1.0])}

    @functools.cached_property
    def w(self):
        return self.weights["w"]

    def forward(self, x):
        return tf.nn.relu(x * self.w)


# %%
scaler = Scaler()
result = []
for _ in range(3):
    result.append(scaler.forward(tf.ones([2])))
    scaler.w.assign_add([1.0, 1.0])
