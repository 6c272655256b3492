# target: step
# truth: same
# kind: rebound-state
# %%
import argparse

import keras
import tensorflow as tf

parser = argparse.ArgumentParser()
parser.add_argument("--rate", type=float, default=0.1)
args = parser.parse_args([])
w = tf.Variable(3.0)
optimizer = keras.optimizers.SGD(args.rate)


# %%
def step():
    with tf.GradientTape() as tape:
        loss = w * w
    optimizer.apply_gradients([(tape.gradient(loss, w), w)])
    return loss


# %%
result = []
for number in range(4):
    optimizer.learning_rate = max(args.rate * (1 - number / 4), 0.03)
    result.append(step())
