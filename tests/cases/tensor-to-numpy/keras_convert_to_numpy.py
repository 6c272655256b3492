# target: confidence
# truth: raises
# keras2: fails
# kind: tensor-numpy-method
# repair: auto
# %%
import keras
import tensorflow as tf


# %%
def confidence(logits):
    probs = keras.ops.convert_to_numpy(tf.nn.softmax(logits))  # <-
    return probs.max(axis=-1)  # <-


# %%
result = [confidence(tf.constant([[k, 0.0]])) for k in (1.0, -3.0)]
