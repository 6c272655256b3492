# target: giou
# truth: same
# keras2: fails
# kind: numpy-lookalike
# %%
import tensorflow as tf
from keras.ops import clip, maximum, mean, minimum, prod


# %%
def giou(a, b):
    inner = prod(clip(minimum(a[:, 2:], b[:, 2:]) - maximum(a[:, :2], b[:, :2]), 0.0, 1e6), axis=1)
    union = prod(a[:, 2:] - a[:, :2], axis=1) + prod(b[:, 2:] - b[:, :2], axis=1) - inner
    hull = prod(maximum(a[:, 2:], b[:, 2:]) - minimum(a[:, :2], b[:, :2]), axis=1)
    return mean(inner / union - (hull - union) / hull)


# %%
box = tf.constant([[0.0, 0.0, 2.0, 2.0]])
result = [giou(box, box + shift) for shift in (0.5, 3.0)]
