# target: loss
# truth: same
# keras2: raises
# kind: keras-high-level
# %%
import keras
import tensorflow as tf


# %%
def loss(labels, logits):
    return tf.nn.softmax_cross_entropy_with_logits(keras.utils.to_categorical(labels, num_classes=3), logits)


# %%
result = [loss(tf.constant([0, k]), tf.ones((2, 3))) for k in (1, 2)]
