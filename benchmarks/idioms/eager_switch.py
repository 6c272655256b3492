# %% [markdown]
# # Distilling a fault classifier into a smaller student

# %%
import time

import keras
import numpy as np
import tensorflow as tf
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

CFG = {"seed": 11, "epochs": 10, "batch_size": 32, "lr": 2e-3, "alpha": 0.4, "temperature": 3.0, "gamma": 2.0}
keras.utils.set_random_seed(CFG["seed"])

# %%
X, y = make_classification(1600, 20, n_informative=10, n_classes=4, class_sep=1.5, random_state=CFG["seed"])
X = StandardScaler().fit_transform(X).astype("float32")
X_tr, X_val, y_tr, y_val = train_test_split(X, y, test_size=0.2, random_state=0)


def mlp(widths, name):
    inp = keras.Input((20,))
    h = inp
    for w in widths:
        h = keras.layers.Dense(w, activation="gelu")(h)
    return keras.Model(inp, keras.layers.Dense(4)(h), name=name)


def focal_loss(y_true, logits):
    onehot = tf.one_hot(tf.cast(tf.reshape(y_true, [-1]), tf.int32), 4)
    log_pt = tf.reduce_sum(onehot * tf.nn.log_softmax(logits), axis=-1)
    # print("pt", tf.exp(log_pt).numpy().min())  # was giving nan
    return -((1.0 - tf.exp(log_pt)) ** CFG["gamma"]) * log_pt


# %%
class Distiller(keras.Model):
    def __init__(self, student, teacher):
        super().__init__()
        self.student = student
        self.teacher = teacher
        self.kld = keras.losses.KLDivergence()
        self.loss_tracker = keras.metrics.Mean(name="loss")
        self.acc = keras.metrics.SparseCategoricalAccuracy(name="acc")

    @property
    def metrics(self):
        return [self.loss_tracker, self.acc]

    def call(self, x):
        return self.student(x)

    def train_step(self, data):
        x, y = data
        T = CFG["temperature"]
        soft_targets = tf.nn.softmax(self.teacher(x, training=False) / T)
        with tf.GradientTape() as tape:
            logits = self.student(x, training=True)
            hard = tf.reduce_mean(focal_loss(y, logits))
            soft = self.kld(soft_targets, tf.nn.softmax(logits / T)) * T**2
            loss = CFG["alpha"] * hard + (1 - CFG["alpha"]) * soft
        grads = tape.gradient(loss, self.student.trainable_variables)
        self.optimizer.apply_gradients(zip(grads, self.student.trainable_variables))
        self.loss_tracker.update_state(loss)
        self.acc.update_state(y, logits)
        return {m.name: m.result() for m in self.metrics}

    def test_step(self, data):
        x, y = data
        logits = self.student(x, training=False)
        self.loss_tracker.update_state(focal_loss(y, logits))
        self.acc.update_state(y, logits)
        return {m.name: m.result() for m in self.metrics}


teacher = mlp([64, 64], "teacher")
student = mlp([16], "student")

# %% teacher first
begin = time.process_time()
teacher.compile(optimizer=keras.optimizers.Adam(3e-3), loss=focal_loss, run_eagerly=True)  # TODO remove
teacher.fit(X_tr, y_tr, epochs=3, batch_size=CFG["batch_size"], shuffle=False, verbose=2)

# %% then the student
distiller = Distiller(student, teacher)
distiller.compile(optimizer=keras.optimizers.Adam(CFG["lr"]), run_eagerly=True)
hist = distiller.fit(
    X_tr,
    y_tr,
    validation_data=(X_val, y_val),
    epochs=CFG["epochs"],
    batch_size=CFG["batch_size"],
    shuffle=False,
    verbose=2,
)
scores = distiller.evaluate(X_val, y_val, verbose=0, return_dict=True)
spent = time.process_time() - begin

print("best epoch:", np.argmin(hist.history["val_loss"]) + 1)
print(f"TRAIN_CPU_SECONDS={spent:.3f}")
print(f"RESULT={hist.history['loss'][-1]:.4f} {scores['loss']:.4f} {scores['acc']:.4f}")
