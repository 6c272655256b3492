# target: train_member
# truth: raises
# kind: variable-creation
# repair: auto
# %%
import keras
import tensorflow as tf

# %%
members = [keras.Sequential([keras.Input((2,)), keras.layers.Dense(1, kernel_initializer="ones")]) for _ in range(6)]
optimizers = [keras.optimizers.SGD(0.01, momentum=0.5) for _ in members]


def train_member(model, optimizer, x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(x) ** 2)
    gradients = tape.gradient(loss, model.trainable_variables)
    optimizer.apply_gradients(zip(gradients, model.trainable_variables))  # <-
    return loss


# %%
for step in range(40):
    result = [train_member(model, optimizer, tf.ones((1, 2))) for model, optimizer in zip(members, optimizers)]
