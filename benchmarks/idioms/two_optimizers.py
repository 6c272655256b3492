# %% [markdown]
# # Fine-tuning with discriminative learning rates
# Lower layers move slowly, the new head quickly.

# %%
import logging
import sys
import time

import keras
import numpy as np
import tensorflow as tf
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s", force=True)
log = logging.getLogger("finetune")


class Args:
    seed = 2024
    epochs = 12
    bs = 40
    clip = 2.0
    lr_decay = 0.7
    log_every = 100


args = Args()
keras.utils.set_random_seed(args.seed)

# %%
features, target = make_friedman1(1500, 10, noise=0.5, random_state=args.seed)
features = ((features - 0.5) * 3).astype(np.float32)
target = ((target - target.mean()) / target.std()).astype(np.float32)[:, None]
Xtr, Xte, ytr, yte = features[:1200], features[1200:], target[:1200], target[1200:]

# %%
stem = keras.layers.Dense(48, activation="swish")
body = keras.Sequential([keras.layers.Dense(32, activation="swish"), keras.layers.Dense(32, activation="swish")])
head = keras.layers.Dense(1)
net = keras.Sequential([keras.Input((10,)), stem, body, head])

groups = [
    ("stem", stem, keras.optimizers.SGD(5e-3, momentum=0.9)),
    ("body", body, keras.optimizers.Adam(1e-3)),
    ("head", head, keras.optimizers.Adam(5e-3)),
]
criterion = keras.losses.Huber()


def train_one_batch(xb, yb):
    with tf.GradientTape(persistent=True) as tape:
        loss = criterion(yb, net(xb, training=True))
    norms = {}
    for name, part, opt in groups:
        grads = tape.gradient(loss, part.trainable_variables)
        grads, norms[name] = tf.clip_by_global_norm(grads, args.clip)
        opt.apply_gradients(zip(grads, part.trainable_variables))
    del tape
    return loss, norms


def validate():
    pred = net(Xte, training=False)
    return criterion(yte, pred).numpy(), r2_score(yte, pred.numpy())


# %%
records = []
global_step = 0
clock = time.process_time()
for ep in range(args.epochs):
    order = np.random.permutation(len(Xtr))
    running = 0.0
    for k in range(0, len(order), args.bs):
        sel = order[k : k + args.bs]
        loss, norms = train_one_batch(Xtr[sel], ytr[sel])
        running += loss.numpy() * len(sel)
        global_step += 1
        if global_step % args.log_every == 0:
            log.info("step %d grad norms %s", global_step, {n: round(float(v), 3) for n, v in norms.items()})

    val_loss, r2 = validate()
    records.append({"epoch": ep, "train": running / len(Xtr), "val": val_loss, "r2": r2})
    log.info("epoch %(epoch)d train %(train).4f val %(val).4f r2 %(r2).3f", records[-1])
    if ep % 4 == 3:
        for name, _, opt in groups:
            opt.learning_rate.assign(opt.learning_rate * args.lr_decay)
            log.info("lr of %s is now %.2e", name, opt.learning_rate.numpy())
clock = time.process_time() - clock

# %%
last = records[-1]
print(f"TRAIN_CPU_SECONDS={clock:.3f}")
print(f"RESULT={last['train']:.5f} {last['val']:.5f} {last['r2']:.4f}")
