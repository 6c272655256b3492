# target: collapse
# truth: raises
# keras2: fails
# kind: tensor-numpy-method
# repair: manual
# %%
import itertools

import keras
import tensorflow as tf


# %%
def collapse(logits, blank=0):
    path = keras.ops.argmax(logits, axis=-1)
    tokens = [token for token, _ in itertools.groupby(path.numpy()) if token != blank]  # <-
    return tf.constant(tokens, tf.int32)


# %%
result = [collapse(tf.one_hot(p, 3)) for p in ([1, 1, 0, 2], [2, 0, 2, 2])]
