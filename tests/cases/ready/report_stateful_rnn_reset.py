# target: run
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(0)
rnn = keras.layers.SimpleRNN(2, stateful=True)
rnn.build((1, 2, 1))


def run(x):
    return rnn(x)


# %%
result = [run(tf.ones((1, 2, 1))) for _ in range(2)]
rnn.reset_state()
result.append(run(tf.ones((1, 2, 1))))
