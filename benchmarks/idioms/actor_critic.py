# %% [markdown]
# # One-step actor-critic with a Gaussian policy: keep the room at the set temperature

# %%
import time

import numpy as np
import tensorflow as tf
import tensorflow_probability as tfp
from tensorflow import keras
from tensorflow.keras.layers import Dense

keras.utils.set_random_seed(1)


class Thermostat:
    def reset(self):
        self.err = np.random.uniform(-1, 1)
        self.outside = np.random.uniform(-0.5, 0.5)
        self.t = 0
        return [self.err, self.outside, 0.0]

    def step(self, power):
        self.err = 0.8 * self.err + 0.1 * self.outside + 0.25 * float(np.clip(power, -2, 2))
        self.t += 1
        done = self.t >= 20
        reward = 0 if done else -(self.err**2) - 0.01 * power**2
        return [self.err, self.outside, self.t / 20], reward, done


# %%
class ActorNetwork(keras.Model):
    def __init__(self, hidden=32):
        super().__init__()
        self.fc1 = Dense(hidden, activation="tanh")
        self.mu = Dense(1)
        self.sigma = Dense(1, activation="softplus")

    def call(self, state):
        x = self.fc1(state)
        return self.mu(x), self.sigma(x) + 0.1


class CriticNetwork(keras.Model):
    def __init__(self, hidden=32):
        super().__init__()
        self.fc1 = Dense(hidden, activation="tanh")
        self.v = Dense(1)

    def call(self, state):
        return self.v(self.fc1(state))


class Agent:
    def __init__(self, alpha=1e-3, beta=3e-3, gamma=0.9):
        self.gamma = gamma
        self.actor = ActorNetwork()
        self.critic = CriticNetwork()
        self.a_opt = keras.optimizers.Adam(learning_rate=alpha)
        self.c_opt = keras.optimizers.Adam(learning_rate=beta)

    def choose_action(self, state, explore=True):
        mu, sigma = self.actor(np.array([state]))
        if not explore:
            return float(mu[0, 0])
        return float(np.random.normal(mu.numpy()[0, 0], sigma.numpy()[0, 0]))

    def learn(self, state, action, reward, next_state, done):
        with tf.GradientTape() as tape1, tf.GradientTape() as tape2:
            mu, sigma = self.actor(np.array([state]), training=True)
            v = self.critic(np.array([state]), training=True)
            v_next = self.critic(np.array([next_state]), training=True)
            td = reward + self.gamma * tf.stop_gradient(v_next) * (1 - int(done)) - v
            dist = tfp.distributions.Normal(loc=mu, scale=sigma)
            actor_loss = -dist.log_prob(action) * tf.stop_gradient(td) - 0.01 * dist.entropy()
            critic_loss = td**2
        grads1 = tape1.gradient(actor_loss, self.actor.trainable_variables)
        grads2 = tape2.gradient(critic_loss, self.critic.trainable_variables)
        self.a_opt.apply_gradients(zip(grads1, self.actor.trainable_variables))
        self.c_opt.apply_gradients(zip(grads2, self.critic.trainable_variables))
        return actor_loss, critic_loss


# %%
env = Thermostat()
agent = Agent()
n_games = 14
score_history, td_errors = [], []

start_time = time.process_time()
for i in range(n_games):
    observation = env.reset()
    done = False
    score = 0
    while not done:
        action = agent.choose_action(observation)
        observation_, reward, done = env.step(action)
        aloss, closs = agent.learn(observation, action, reward, observation_, done)
        td_errors.append(closs.numpy().item())
        score += reward
        observation = observation_
    score_history.append(score)
    print("episode ", i, "score %.2f" % score, "avg_score %.2f" % np.mean(score_history[-5:]))

# %% greedy evaluation
total = 0
for _ in range(3):
    obs, done = env.reset(), False
    while not done:
        obs, r, done = env.step(agent.choose_action(obs, explore=False))
        total += r
cpu_time = time.process_time() - start_time

print(f"TRAIN_CPU_SECONDS={cpu_time:.3f}")
print(f"RESULT={np.mean(score_history):.4f} {np.mean(td_errors):.5f} {total / 3:.4f}")
