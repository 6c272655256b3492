# target: attend
# truth: raises
# kind: python-side-effect
# repair: manual
# %%
import functools

import tensorflow as tf


# %%
@functools.lru_cache(maxsize=8)
def causal_mask(length):
    return tf.linalg.band_part(tf.ones([length, length]), -1, 0)


def attend(scores):
    return tf.nn.softmax(scores) * causal_mask(scores.shape[-1])  # <-


# %%
result = [attend(tf.ones([batch, 3, 3])) for batch in (1, 2)]
