# target: stream
# truth: same
# keras2: fails
# kind: keras-rnn-state
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(0)
gru = keras.layers.GRU(2, stateful=True)
gru.build((1, 3, 1))


def stream(chunk, new_recording):
    if new_recording:
        gru.reset_state()
    return gru(chunk)


# %%
chunk = tf.reshape(tf.range(3.0), (1, 3, 1))
result = [stream(chunk, flag) for flag in tf.constant([True, False, True, False])]
