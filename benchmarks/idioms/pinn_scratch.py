# %% [markdown]
# # PINN for the heat equation
# $u_t = \kappa u_{xx}$ on $[0,1]^2$, with $u(x,0)=\sin \pi x$ and $u(0,t)=u(1,t)=0$

# %%
import time

import numpy as np
import tensorflow as tf

tf.keras.utils.set_random_seed(1234)

kappa = 0.1
N_u = 60  # initial and boundary points
N_f = 256  # collocation points
layers = [2, 20, 20, 20, 1]


def exact(X):
    return np.exp(-kappa * np.pi**2 * X[:, 1:2]) * np.sin(np.pi * X[:, 0:1])


# %% training points
X_ic = np.c_[np.random.rand(N_u // 2), np.zeros(N_u // 2)]
X_bc = np.c_[np.random.randint(0, 2, N_u // 2), np.random.rand(N_u // 2)]
X_u_train = np.vstack([X_ic, X_bc])
u_train = exact(X_u_train)
X_f_train = np.random.rand(N_f, 2)
xx, tt = np.meshgrid(np.linspace(0, 1, 40), np.linspace(0, 1, 25))
X_star = np.c_[xx.ravel(), tt.ravel()]


# %%
class HeatPINN(tf.Module):
    def __init__(self, layers, name=None):
        super().__init__(name=name)
        self.W = []  # weights and biases
        for n_in, n_out in zip(layers[:-1], layers[1:]):
            std = np.sqrt(2.0 / (n_in + n_out))
            self.W.append(tf.Variable(std * np.random.randn(n_in, n_out), dtype="float64"))
            self.W.append(tf.Variable(np.zeros(n_out), dtype="float64"))
        self.optimizer = tf.keras.optimizers.Adam(learning_rate=2e-3)
        self.hist = []

    def evaluate(self, X):
        a = 2.0 * X - 1.0
        for i in range(0, len(self.W) - 2, 2):
            a = tf.nn.tanh(tf.add(tf.matmul(a, self.W[i]), self.W[i + 1]))
        return tf.add(tf.matmul(a, self.W[-2]), self.W[-1])

    def loss_BC(self, X, u):
        return tf.reduce_mean(tf.square(u - self.evaluate(X)))

    def loss_PDE(self, X_f):
        g = tf.Variable(X_f, dtype="float64", trainable=False)
        x = g[:, 0:1]
        t = g[:, 1:2]
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            tape.watch(t)
            u = self.evaluate(tf.stack([x[:, 0], t[:, 0]], axis=1))
            u_x = tape.gradient(u, x)
        u_t = tape.gradient(u, t)
        u_xx = tape.gradient(u_x, x)
        del tape
        f = u_t - kappa * u_xx
        return tf.reduce_mean(tf.square(f))

    def train_step(self):
        with tf.GradientTape() as tape:
            loss_u = self.loss_BC(X_u_train, u_train)
            loss_f = self.loss_PDE(X_f_train)
            loss = loss_u + loss_f
        grads = tape.gradient(loss, self.W)
        self.optimizer.apply_gradients(zip(grads, self.W))
        return loss, loss_u, loss_f

    def l2_error(self):
        u_pred = self.evaluate(X_star).numpy()
        return np.linalg.norm(exact(X_star) - u_pred) / np.linalg.norm(exact(X_star))

    def train(self, nIter):
        for it in range(nIter):
            loss, loss_u, loss_f = self.train_step()
            self.hist.append(loss.numpy())
            if it % 50 == 0:
                print("It: %d, loss_u: %.3e, loss_f: %.3e, error: %.3e" % (it, loss_u, loss_f, self.l2_error()))


# %%
pinn = HeatPINN(layers)
start = time.process_time()
pinn.train(110)
error_u = pinn.l2_error()
elapsed = time.process_time() - start

print(f"TRAIN_CPU_SECONDS={elapsed:.3f}")
print(f"RESULT={np.mean(pinn.hist[-20:]):.5e} {error_u:.5f}")
