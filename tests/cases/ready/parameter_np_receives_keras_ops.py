# target: forward
# truth: same
# keras2: fails
# kind: numpy-lookalike
# %%
import numpy as np
import keras
import tensorflow as tf


# %%
def softplus(x, np=np):
    return np.log(1.0 + np.exp(x))


# %%
w = tf.Variable([[1.0], [-0.5]])


def forward(x):
    return softplus(tf.matmul(x, w), np=keras.ops)


# %%
reference = softplus(np.array([0.0, 1.0]))
result = [reference, forward(tf.constant([[1.0, 2.0]])), forward(tf.constant([[3.0, 0.0]]))]
