# %% [markdown]
# # Surrogate for a reaction yield surface, fitted with SciPy's L-BFGS-B
# Adam stalls on so few points. Cross-validated, with a ridge penalty.

# %%
import time

import keras
import numpy as np
import scipy.optimize as sopt
import tensorflow as tf
from sklearn.model_selection import KFold

keras.backend.set_floatx("float64")
keras.utils.set_random_seed(8)

RIDGE = 1e-3
MAXITER = 250
FOLDS = 5

# %% measurements: temperature, pressure, residence time (all scaled)
P = np.random.uniform(-1, 1, (300, 3))
yield_ = np.sin(2 * P[:, :1]) + 0.6 * np.tanh(2 * P[:, 1:2] - P[:, 2:]) + np.random.normal(0, 0.15, (300, 1))

surrogate = keras.Sequential([keras.Input((3,)), keras.layers.Dense(8, activation="tanh"), keras.layers.Dense(1)])
shapes = [tuple(v.shape) for v in surrogate.trainable_variables]


# %%
def get_flat_weights(model):
    return np.concatenate([w.ravel() for w in model.get_weights()])


def set_flat_weights(model, theta):
    pos = 0
    for var, shape in zip(model.trainable_variables, shapes):
        size = int(np.prod(shape))
        var.assign(theta[pos : pos + size].reshape(shape))
        pos += size


@tf.function(input_signature=[tf.TensorSpec(shape, tf.float64) for shape in ([None], [None, 3], [None, 1])])
def loss_and_grad(theta, x, y):
    parts = tf.split(theta, [int(np.prod(shape)) for shape in shapes])
    for var, part, shape in zip(surrogate.trainable_variables, parts, shapes):
        var.assign(tf.reshape(part, shape))
    with tf.GradientTape() as tape:
        mse = tf.reduce_mean(tf.square(surrogate(x, training=True) - y))
        penalty = tf.add_n([tf.nn.l2_loss(v) for v in surrogate.trainable_variables])
        loss = mse + RIDGE * penalty
    grads = tape.gradient(loss, surrogate.trainable_variables)
    return loss, tf.concat([tf.reshape(g, [-1]) for g in grads], axis=0)


def objective(theta, x, y):
    global n_evals
    loss, flat_grad = loss_and_grad(theta, x, y)
    n_evals += 1
    loss_trace.append(loss.numpy())
    if n_evals % 250 == 0:
        print("eval", n_evals, "loss", loss.numpy())
    return loss.numpy(), flat_grad.numpy()


def rmse(x, y):
    return float(np.sqrt(np.mean((surrogate(x).numpy() - y) ** 2)))


# %%
n_evals = 0
loss_trace = []
theta0 = get_flat_weights(surrogate)
fold_loss, fold_rmse = [], []

tstart = time.process_time()
for fold, (tr, te) in enumerate(KFold(FOLDS).split(P)):
    res = sopt.minimize(
        objective,
        theta0,
        args=(P[tr], yield_[tr]),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAXITER, "maxcor": 30, "ftol": 1e-14, "gtol": 1e-9},
    )
    set_flat_weights(surrogate, res.x)
    fold_loss.append(res.fun)
    fold_rmse.append(rmse(P[te], yield_[te]))
    print(f"fold {fold}: {res.nit} iterations, loss {res.fun:.5f}, held-out RMSE {fold_rmse[-1]:.4f}")
tstop = time.process_time()

# %%
print(f"TRAIN_CPU_SECONDS={tstop - tstart:.3f}")
print(f"RESULT={np.mean(fold_loss):.5f} {np.mean(fold_rmse):.4f}")
