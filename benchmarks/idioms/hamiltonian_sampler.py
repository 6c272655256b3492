# %% [markdown]
# # Bayesian logistic regression by Hamiltonian Monte Carlo, from scratch

# %%
import time

import numpy as np
import tensorflow as tf

rs = np.random.RandomState(314)
tf.random.set_seed(314)

# %% simulated trial
n, d = 250, 5
beta_true = np.array([0.8, -1.2, 0.6, 1.5, -0.7])
design = np.column_stack([np.ones(n), rs.randn(n, d - 1)])
outcome = rs.rand(n) < 1 / (1 + np.exp(-design @ beta_true))
X = tf.constant(design, dtype=tf.float32)
y = tf.constant(outcome.astype(np.float32))
PRIOR_SD = 2.5


def log_posterior(beta):
    eta = tf.linalg.matvec(X, beta)
    log_lik = tf.reduce_sum(y * eta - tf.math.softplus(eta))
    log_prior = -0.5 * tf.reduce_sum((beta / PRIOR_SD) ** 2)
    return log_lik + log_prior


# %%
class HMC:
    def __init__(self, log_prob, step_size=0.06, n_leapfrog=8):
        self.log_prob = log_prob
        self.step_size = step_size
        self.n_leapfrog = n_leapfrog
        self.n_accepted = 0

    def grad_U(self, q):
        with tf.GradientTape() as g:
            g.watch(q)
            U = -self.log_prob(q)
        return g.gradient(U, q)

    def hamiltonian(self, q, p):
        return -self.log_prob(q) + 0.5 * tf.reduce_sum(tf.square(p))

    def leapfrog(self, q, p, L):
        p = p - 0.5 * self.step_size * self.grad_U(q)
        for i in range(L):
            q = q + self.step_size * p
            if i != L - 1:
                p = p - self.step_size * self.grad_U(q)
        p = p - 0.5 * self.step_size * self.grad_U(q)
        return q, -p

    def sample(self, q0, n_samples):
        q = tf.constant(q0, dtype=tf.float32)
        chain = []
        for s in range(n_samples):
            p = tf.constant(rs.randn(len(q0)), dtype=tf.float32)
            L = self.n_leapfrog + rs.randint(-2, 3)  # jitter, against periodic orbits
            q_new, p_new = self.leapfrog(q, p, L)
            dH = self.hamiltonian(q, p) - self.hamiltonian(q_new, p_new)
            if np.log(rs.rand()) < dH.numpy():
                q = q_new
                self.n_accepted += 1
            chain.append(q.numpy())
            if (s + 1) % 100 == 0:
                print(f"{s + 1}/{n_samples}  acceptance {self.n_accepted / (s + 1):.2f}")
        return np.array(chain)


# %%
N_SAMPLES, BURN_IN = 500, 100
sampler = HMC(log_posterior)
tick = time.process_time()
draws = sampler.sample(np.zeros(d), N_SAMPLES)[BURN_IN:]
tock = time.process_time()

for j in range(d):
    lo, hi = np.percentile(draws[:, j], [5, 95])
    print(f"beta[{j}] = {draws[:, j].mean():+.3f}  [{lo:+.2f}, {hi:+.2f}]  true {beta_true[j]:+.1f}")
print(f"TRAIN_CPU_SECONDS={tock - tick:.3f}")
print(f"RESULT={np.linalg.norm(draws.mean(0)):.4f} {draws.std(0).mean():.4f} {sampler.n_accepted / N_SAMPLES:.3f}")
