# %% [markdown]
# # VAE for spotting odd spectra

# %%
import time

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

config = dict(original_dim=48, hidden=32, latent=3, beta=0.5, epochs=10, batch_size=50, lr=2e-3)
keras.utils.set_random_seed(21)


# %%
def spectra(n, peaks=1):
    grid = np.linspace(0, 1, config["original_dim"])
    out = np.zeros((n, len(grid)))
    for _ in range(peaks):
        centre, width = np.random.uniform(0.2, 0.8, (n, 1)), np.random.uniform(0.05, 0.12, (n, 1))
        out += np.exp(-(((grid - centre) / width) ** 2))
    return np.clip(out + np.random.normal(0, 0.02, out.shape), 0, 1).astype("float32")


x_train, x_val, x_odd = spectra(1420), spectra(200), spectra(200, peaks=3)
train_ds = tf.data.Dataset.from_tensor_slices(x_train).batch(config["batch_size"])
val_ds = tf.data.Dataset.from_tensor_slices(x_val).batch(config["batch_size"])


# %%
class KLDivergenceLayer(layers.Layer):
    """Identity that adds the KL term to the model's losses."""

    def call(self, mu, log_var):
        kl = -0.5 * ops.sum(1 + log_var - ops.square(mu) - ops.exp(log_var), axis=-1)
        self.add_loss(config["beta"] * ops.mean(kl))
        return mu, log_var


class VAE(keras.Model):
    def __init__(self, original_dim, hidden, latent, **unused):
        super().__init__()
        self.enc = layers.Dense(hidden, activation="elu", kernel_regularizer=keras.regularizers.L2(1e-4))
        self.to_mu = layers.Dense(latent)
        self.to_log_var = layers.Dense(latent)
        self.kl = KLDivergenceLayer()
        self.dec = layers.Dense(hidden, activation="elu")
        self.out = layers.Dense(original_dim, activation="sigmoid")

    def call(self, x, eps):
        h = self.enc(x)
        mu, log_var = self.kl(self.to_mu(h), self.to_log_var(h))
        z = mu + ops.exp(0.5 * log_var) * eps
        return self.out(self.dec(z))


vae = VAE(**config)
optimizer = keras.optimizers.Adam(config["lr"])
train_metrics = [keras.metrics.Mean(name=n) for n in ("loss", "recon", "reg")]
val_metrics = [keras.metrics.MeanSquaredError(name="val_mse"), keras.metrics.MeanAbsoluteError(name="val_mae")]
history = {m.name: [] for m in train_metrics + val_metrics}

X_SPEC = tf.TensorSpec([None, config["original_dim"]])


@tf.function(input_signature=[X_SPEC, tf.TensorSpec([None, config["latent"]])])
def train_step(x_batch, eps):
    with tf.GradientTape() as tape:
        reconstructed = vae(x_batch, eps)
        recon = config["original_dim"] * tf.reduce_mean(keras.losses.binary_crossentropy(x_batch, reconstructed))
        reg = sum(vae.losses)  # KL and weight decay
        loss = recon + reg
    grads = tape.gradient(loss, vae.trainable_weights)
    optimizer.apply_gradients(zip(grads, vae.trainable_weights))
    for metric, value in zip(train_metrics, [loss, recon, reg]):
        metric.update_state(value)


@tf.function(input_signature=[X_SPEC])
def val_step(x_batch):
    reconstructed = vae(x_batch, tf.zeros((tf.shape(x_batch)[0], config["latent"])))
    for metric in val_metrics:
        metric.update_state(x_batch, reconstructed)


# %%
t1 = time.process_time()
vae(tf.zeros((1, config["original_dim"])), tf.zeros((1, config["latent"])))
optimizer.build(vae.trainable_weights)
for epoch in range(1, config["epochs"] + 1):
    for x_batch in train_ds:
        train_step(x_batch, np.random.normal(size=(x_batch.shape[0], config["latent"])).astype("float32"))

    for x_batch in val_ds:
        val_step(x_batch)

    for metric in train_metrics + val_metrics:
        history[metric.name].append(float(metric.result()))
        metric.reset_state()
    print(f"Epoch {epoch:02d} - " + " - ".join(f"{k}: {v[-1]:.4f}" for k, v in history.items()))

# %% odd spectra should reconstruct badly
odd_mse = np.mean((vae(x_odd, np.zeros((len(x_odd), config["latent"]), "float32")).numpy() - x_odd) ** 2)
t2 = time.process_time()
print(f"TRAIN_CPU_SECONDS={t2 - t1:.3f}")
print(f"RESULT={history['loss'][-1]:.4f} {history['reg'][-1]:.4f} {history['val_mse'][-1]:.5f} {odd_mse:.5f}")
