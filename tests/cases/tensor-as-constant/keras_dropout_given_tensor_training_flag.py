# target: regularise
# truth: raises
# keras2: same
# kind: needs-python-value
# repair: manual
# %%
import keras
import tensorflow as tf

# %%
dropout = keras.layers.Dropout(0.5, seed=1)


def regularise(x, step):
    return dropout(x, training=step < 2)  # <-


# %%
result = [bool(tf.reduce_any(regularise(tf.ones(64), step) == 0.0)) for step in tf.range(4)]
