# target: accuracy
# truth: raises
# keras2: fails
# kind: tensor-numpy-method
# repair: auto
# %%
import keras
import tensorflow as tf


# %%
def accuracy(y, p):
    hits = keras.ops.convert_to_numpy(keras.ops.equal(y, p > 0.5))  # <-
    return hits.mean()


# %%
result = [accuracy(tf.constant([True, False]), tf.constant([k, 0.1])) for k in (0.2, 0.8)]
