# %% [markdown]
# # Deep Q-learning on a corridor with a pit at one end and a treasure at the other

# %%
import random
import time
from collections import deque

import keras
import numpy as np
import tensorflow as tf
from keras.layers import Dense, Input
from keras.models import Sequential
from keras.optimizers import Adam

keras.utils.set_random_seed(7)

EPISODES = 4
MAX_STEPS = 6
batch_size = 4


# %%
class Corridor:
    length = 7

    def reset(self):
        self.pos = 3
        return self._obs()

    def _obs(self):
        x = self.pos / (self.length - 1)
        return np.array([x, 1 - x, np.sin(3 * x), self.pos % 2])

    def step(self, action):
        self.pos += 1 if action == 1 else -1
        if self.pos == self.length - 1:
            return self._obs(), 1.0, True, {}
        if self.pos == 0:
            return self._obs(), -1.0, True, {}
        return self._obs(), -0.05, False, {}


# %%
class DQNAgent:
    def __init__(self, state_size, action_size):
        self.state_size = state_size
        self.action_size = action_size
        self.memory = deque(maxlen=2000)
        self.gamma = 0.95  # discount rate
        self.epsilon = 0.9  # exploration rate
        self.epsilon_min = 0.05
        self.epsilon_decay = 0.93
        self.learning_rate = 0.001
        self.model = self._build_model()
        self.model.optimizer.build(self.model.trainable_variables)

    def _build_model(self):
        model = Sequential()
        model.add(Input(shape=(self.state_size,)))
        model.add(Dense(24, activation="relu"))
        model.add(Dense(24, activation="relu"))
        model.add(Dense(self.action_size, activation="linear"))
        model.compile(loss="mse", optimizer=Adam(learning_rate=self.learning_rate))
        return model

    def remember(self, state, action, reward, next_state, done):
        self.memory.append((state, action, reward, next_state, done))

    @tf.function(input_signature=[tf.TensorSpec([None, 4])])
    def q_values(self, states):
        return self.model(states)

    @tf.function(
        input_signature=[
            tf.TensorSpec([1, 4]),
            tf.TensorSpec([], tf.int32),
            tf.TensorSpec([]),
            tf.TensorSpec([1, 4]),
            tf.TensorSpec([]),
        ]
    )
    def learn(self, state, action, reward, next_state, done):
        # Still one update for each sample: a batched update would be another algorithm.
        target = reward + self.gamma * (1.0 - done) * tf.reduce_max(self.model(next_state))
        with tf.GradientTape() as tape:
            loss = tf.square(self.model(state, training=True)[0, action] - target) / self.action_size
        variables = self.model.trainable_variables
        self.model.optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))
        return loss

    def act(self, state):
        if np.random.rand() <= self.epsilon:
            return random.randrange(self.action_size)
        act_values = self.q_values(state).numpy()
        return np.argmax(act_values[0])

    def replay(self, batch_size):
        minibatch = random.sample(self.memory, batch_size)
        losses = []
        for state, action, reward, next_state, done in minibatch:
            losses.append(float(self.learn(state, int(action), reward, next_state, float(done))))
        if self.epsilon > self.epsilon_min:
            self.epsilon *= self.epsilon_decay
        return np.mean(losses)


# %%
env = Corridor()
agent = DQNAgent(4, 2)
scores, loss_log = [], []

start = time.process_time()
for e in range(EPISODES):
    state = np.reshape(env.reset(), [1, 4])
    score = 0
    for t in range(MAX_STEPS):
        action = agent.act(state)
        next_state, reward, done, _ = env.step(action)
        next_state = np.reshape(next_state, [1, 4])
        agent.remember(state, action, reward, next_state, done)
        state = next_state
        score += reward
        if len(agent.memory) > batch_size:
            loss_log.append(agent.replay(batch_size))
        if done:
            break
    scores.append(score)
    print("episode: {}/{}, score: {:.2f}, e: {:.2}".format(e + 1, EPISODES, score, agent.epsilon))

# %% look at what was learnt
q = agent.q_values(np.vstack([m[0] for m in agent.memory])).numpy()
elapsed = time.process_time() - start
print(f"TRAIN_CPU_SECONDS={elapsed:.3f}")
print(f"RESULT={np.mean(loss_log):.5f} {np.abs(q).mean():.5f} {len(agent.memory)}")
