# %% [markdown]
# # Robustness curve of a stripe classifier under an L2 PGD attack

# %%
import time

import numpy as np
import pandas as pd
import tensorflow as tf

tf.keras.utils.set_random_seed(17)

SIZE = 12
NUM_CLASSES = 3
NUM_ATTACKED = 25
PGD_STEPS = 12
epsilons = [0.25, 0.5, 1.0]


# %% horizontal, vertical and diagonal stripes
def stripes(n):
    r, c = np.mgrid[:SIZE, :SIZE]
    labels = np.random.randint(NUM_CLASSES, size=n)
    phase = np.random.uniform(0, 2 * np.pi, (n, 1, 1))
    images = 0.5 + 0.15 * np.sin(np.stack([r, c, 0.7 * (r + c)])[labels] + phase)
    images += np.random.normal(0, 0.08, images.shape)
    return images.clip(0, 1).astype("float32")[..., np.newaxis], labels


train_images, train_labels = stripes(640)
test_images, test_labels = stripes(NUM_ATTACKED)

victim = tf.keras.Sequential(
    [
        tf.keras.Input((SIZE, SIZE, 1)),
        tf.keras.layers.Rescaling(4.0, offset=-2.0),
        tf.keras.layers.Conv2D(8, 3, activation="swish"),
        tf.keras.layers.Conv2D(8, 3, strides=2, activation="swish"),
        tf.keras.layers.GlobalAveragePooling2D(),
        tf.keras.layers.Dense(NUM_CLASSES),
    ]
)
loss_object = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
victim.compile(optimizer=tf.keras.optimizers.Adam(5e-3), loss=loss_object)
victim.fit(train_images, train_labels, epochs=4, shuffle=False, verbose=0)


# %%
def loss_gradient(model, image, label):
    with tf.GradientTape() as tape:
        tape.watch(image)
        prediction = model(image)
        loss = loss_object(label, prediction)
    return tape.gradient(loss, image)


def norms(x):
    return tf.sqrt(tf.reduce_sum(tf.square(x), axis=(1, 2, 3), keepdims=True))


@tf.function
def pgd_l2(images, labels, eps):
    alpha = 2.0 * eps / PGD_STEPS
    adv = images
    for _ in tf.range(PGD_STEPS):
        grad = loss_gradient(victim, adv, labels) * len(labels)  # undo the mean over the batch
        delta = adv + alpha * grad / (norms(grad) + 1e-12) - images
        delta *= eps / tf.maximum(norms(delta), eps)  # back onto the ball
        adv = tf.clip_by_value(images + delta, 0, 1)
    return adv, tf.nn.softmax(victim(adv))


# %%
rows = []
t_attack = time.process_time()
for eps in epsilons:
    adv_x, probs = (t.numpy() for t in pgd_l2(test_images, test_labels, tf.constant(eps)))
    fooled = int((probs.argmax(axis=1) != test_labels).sum())
    for i, lbl in enumerate(test_labels):
        rows.append({"eps": eps, "image": i, "p_true": probs[i, lbl], "linf": np.abs(adv_x[i] - test_images[i]).max()})
    print(f"Epsilon: {eps}\tfooled {fooled} / {NUM_ATTACKED}")
t_attack = time.process_time() - t_attack

# %%
report = pd.DataFrame(rows).groupby("eps")[["p_true", "linf"]].mean()
print(report)
print(f"TRAIN_CPU_SECONDS={t_attack:.3f}")
print("RESULT=" + " ".join(f"{v:.4f}" for v in [*report["p_true"], report["linf"].mean()]))
