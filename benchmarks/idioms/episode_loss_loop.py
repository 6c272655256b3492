# %% [markdown]
# # REINFORCE with a baseline: steer a boat up a river without hitting the banks

# %%
import time

import keras
import numpy as np
import tensorflow as tf
from keras import layers

seed = 4
gamma = 0.95
max_steps_per_episode = 40
num_episodes = 34
eps = np.finfo(np.float32).eps.item()
keras.utils.set_random_seed(seed)


# %%
class River:
    def reset(self):
        self.y, self.vy, self.x = np.random.uniform(-0.3, 0.3), 0.0, 0
        return self.observe()

    def observe(self):
        return np.array([self.y, 4 * self.vy, np.sin(self.x / 4), self.x / 40], dtype=np.float32)

    def step(self, action):
        self.vy = 0.8 * self.vy + 0.07 * (action - 1) + 0.02 * np.sin(self.x / 4)
        self.y += self.vy
        self.x += 1
        return self.observe(), 1.0 - abs(self.y), abs(self.y) > 1


env = River()
num_actions = 3

obs_in = layers.Input(shape=(4,))
common = layers.Dense(48, activation="tanh")(obs_in)
policy_out = layers.Dense(num_actions, activation="softmax")(common)
value_out = layers.Dense(1)(common)
model = keras.Model(inputs=obs_in, outputs=[policy_out, value_out])
optimizer = keras.optimizers.Adam(learning_rate=0.005)
huber = keras.losses.Huber()


# %%
def discount(rewards):
    returns, G = [], 0
    for r in rewards[::-1]:
        G = r + gamma * G
        returns.insert(0, G)
    returns = np.array(returns)
    return ((returns - returns.mean()) / (returns.std() + eps)).tolist()


def play_episode():
    states, actions, rewards = [], [], []
    state = env.reset()
    for _ in range(max_steps_per_episode):
        probs, _ = model(tf.expand_dims(state, 0))
        action = np.random.choice(num_actions, p=np.squeeze(probs))
        states.append(state)
        actions.append(action)
        state, reward, crashed = env.step(action)
        rewards.append(reward)
        if crashed:
            break
    return states, actions, rewards


def learn(states, actions, returns):
    with tf.GradientTape() as tape:
        actor_losses = []
        critic_losses = []
        for state, action, ret in zip(states, actions, returns):
            probs, value = model(state[None, :])
            advantage = ret - tf.stop_gradient(value[0, 0])
            actor_losses.append(-tf.math.log(probs[0, action]) * advantage)
            critic_losses.append(huber(tf.constant([ret]), value[0]))
        loss_value = sum(actor_losses) + sum(critic_losses)
    grads = tape.gradient(loss_value, model.trainable_variables)
    optimizer.apply_gradients(zip(grads, model.trainable_variables))
    return float(sum(critic_losses)) / len(states)


# %%
running_reward = 0
lengths, value_losses = [], []
t0 = time.process_time()
for episode in range(1, num_episodes + 1):
    states, actions, rewards = play_episode()
    value_losses.append(learn(states, actions, discount(rewards)))
    lengths.append(len(rewards))
    running_reward = 0.1 * sum(rewards) + 0.9 * running_reward
    if episode % 10 == 0:
        template = "running reward: {:.2f} at episode {}, last lengths {}"
        print(template.format(running_reward, episode, lengths[-5:]))
seconds = time.process_time() - t0

print(f"TRAIN_CPU_SECONDS={seconds:.3f}")
print(f"RESULT={running_reward:.4f} {np.mean(lengths):.3f} {np.mean(value_losses):.4f}")
