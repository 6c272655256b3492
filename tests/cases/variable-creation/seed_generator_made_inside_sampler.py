# target: sample_latent
# truth: raises
# keras2: fails
# kind: variable-creation
# repair: manual
# %%
import keras
import tensorflow as tf

keras.utils.set_random_seed(3)


# %%
def sample_latent(mean, log_var):
    eps = keras.random.normal(mean.shape, seed=keras.random.SeedGenerator(7))  # <-
    return mean + keras.ops.exp(0.5 * log_var) * eps


# %%
result = [sample_latent(tf.zeros(3), tf.zeros(3)) for _ in range(3)]
