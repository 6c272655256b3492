# %% [markdown]
# # A tiny character-level transformer that writes weather reports

# %%
import random
import time

import keras
import numpy as np
import tensorflow as tf
from keras import layers

keras.utils.set_random_seed(99)

# %% corpus
subjects = ["the wind", "the rain", "a storm", "the fog", "some snow"]
verbs = ["reaches", "leaves", "covers", "crosses"]
places = ["the coast", "the hills", "our town", "the valley"]
text = "".join(f"{random.choice(subjects)} {random.choice(verbs)} {random.choice(places)}. " for _ in range(400))
chars = sorted(set(text))
char2idx = {c: i for i, c in enumerate(chars)}
idx2char = np.array(chars)
vocab_size = len(chars)
block_size = 48
embed_dim = 32

encoded = np.array([char2idx[c] for c in text])
windows = np.stack([encoded[i : i + block_size + 1] for i in range(0, len(encoded) - block_size - 1, 7)])


# %%
class MiniGPT(keras.Model):
    def __init__(self):
        super().__init__()
        self.tok_emb = layers.Embedding(vocab_size, embed_dim)
        self.pos_emb = layers.Embedding(block_size, embed_dim)
        self.att = layers.MultiHeadAttention(num_heads=2, key_dim=16)
        self.ln1 = layers.LayerNormalization()
        self.ln2 = layers.LayerNormalization()
        self.ff1 = layers.Dense(64, activation="gelu")
        self.ff2 = layers.Dense(embed_dim)
        self.lm_head = layers.Dense(vocab_size)

    def call(self, idx):
        x = self.tok_emb(idx) + self.pos_emb(tf.range(tf.shape(idx)[1]))
        x = self.ln1(x + self.att(x, x, use_causal_mask=True))
        x = self.ln2(x + self.ff2(self.ff1(x)))
        return self.lm_head(x)


gpt = MiniGPT()
gpt.compile(keras.optimizers.Adam(5e-3), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
gpt.fit(windows[:, :-1], windows[:, 1:], batch_size=32, epochs=3, shuffle=False, verbose=0)  # or load a checkpoint


# %%
@tf.function(input_signature=[tf.TensorSpec([None], tf.int32), tf.TensorSpec([])])
def next_probs(tokens, temperature):
    return tf.nn.softmax(gpt(tokens[None, :], training=False)[0, -1, :] / temperature)


def generate_text(start_string, num_generate=80, temperature=0.7):
    tokens = [char2idx[s] for s in start_string]
    generated = start_string
    logp = 0.0
    for _ in range(num_generate):
        context = np.array(tokens[-block_size:], np.int32)
        probs = next_probs(context, np.float32(temperature)).numpy().astype("float64")
        probs /= probs.sum()
        next_id = int(np.random.choice(vocab_size, p=probs))
        logp += np.log(probs[next_id])
        tokens.append(next_id)
        generated += idx2char[next_id]
        if generated.count(".") == 3:
            break
    return generated, -logp / (len(tokens) - len(start_string))


# %%
prompts = ["the ", "a storm ", "some", "the fog c"]
outputs, nlls = [], []
np.random.seed(0)
started = time.process_time()
for temp in [0.5, 0.9]:
    print("----- temperature:", temp)
    for prompt in prompts:
        sample, nll = generate_text(prompt, temperature=temp)
        print(repr(sample), round(nll, 3))
        outputs.append(sample)
        nlls.append(nll)
took = time.process_time() - started

print(f"TRAIN_CPU_SECONDS={took:.3f}")
print(f"RESULT={np.mean(nlls):.4f} {sum(map(len, outputs))} {outputs[0][:30].strip().replace(' ', '_')}")
