# target: load_and_run
# truth: same
# keras2: raises
# kind: keras-set-weights
# source: https://github.com/tensorflow/tensorflow/issues/32927
# %%
import keras
import tensorflow as tf

head = keras.layers.Dense(2)
head.build((None, 2))


# %%
def load_and_run(code, batch):
    head.set_weights([tf.reshape(code[:4], (2, 2)), code[4:]])
    return head(batch)


# %%
outputs = [load_and_run(tf.range(6.0) * k, tf.ones((1, 2))) for k in (1.0, -0.5, 2.0)]
result = [outputs, head.get_weights()]
