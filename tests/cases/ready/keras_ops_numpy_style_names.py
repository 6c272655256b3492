# target: layer_norm
# truth: same
# keras2: fails
# kind: numpy-lookalike
# %%
import numpy as np
import tensorflow as tf
from keras import ops as knp


# %%
def layer_norm(h):
    centred = h - knp.mean(h, axis=-1, keepdims=True)
    return centred / knp.sqrt(knp.var(h, axis=-1, keepdims=True) + 1e-5)


# %%
raw = np.array([[1.0, 2.0, 7.0], [0.0, -3.0, 1.0]], dtype=np.float32)
result = [layer_norm(tf.constant(raw)), layer_norm(tf.constant(np.square(raw)))]
