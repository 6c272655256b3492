# target: corrupt
# truth: same
# keras2: fails
# kind: random-seed
# %%
import keras
import tensorflow as tf


# %%
def corrupt(x):
    return x + keras.random.normal(x.shape, stddev=0.1, seed=11)


# %%
result = [corrupt(tf.fill([4], v)) for v in (0.0, 0.0, 1.0)]
