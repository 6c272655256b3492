# %% [markdown]
# # Where does the CNN look? Grad-CAM and saliency on images of one blob

# %%
import time

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

keras.utils.set_random_seed(5)
rng = np.random.default_rng(5)
IMG = 16
CAM_LAYERS = ["conv1", "conv2"]
N_EXPLAIN = 90


# %% the class is the quadrant that holds the blob
def make_images(n):
    labels = rng.integers(0, 4, n)
    yy, xx = np.mgrid[:IMG, :IMG]
    imgs, masks = [], []
    for lab in labels:
        cy, cx = 4 + 8 * (lab // 2) + rng.normal(), 4 + 8 * (lab % 2) + rng.normal()
        blob = np.exp(-((yy - cy) ** 2 + (xx - cx) ** 2) / 6)
        imgs.append(blob + rng.normal(0, 0.15, blob.shape))
        masks.append(blob > 0.15)
    return np.array(imgs, dtype="float32")[..., None], labels, np.array(masks)


x_train, y_train, _ = make_images(384)
x_test, y_test, test_masks = make_images(N_EXPLAIN)

inputs = keras.Input((IMG, IMG, 1))
x = layers.Conv2D(6, 3, padding="same", activation="elu", name="conv1")(inputs)
x = layers.Conv2D(8, 3, padding="same", activation="elu", name="conv2")(x)
x = layers.AveragePooling2D(4)(x)
outputs = layers.Dense(4)(layers.Flatten()(x))
model = keras.Model(inputs, outputs)
model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
model.fit(x_train, y_train, epochs=4, shuffle=False, verbose=0)  # stands in for load_model


# %%
@tf.function
def explain(images, labels):
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(images)
        *conv_outs, preds = grad_model(images, training=False)
        top_score = tf.reduce_max(preds, axis=1)
        label_score = tf.gather(preds, labels, batch_dims=1)
    maps = {}
    for name, conv_out, grads in zip(CAM_LAYERS, conv_outs, tape.gradient(top_score, conv_outs)):
        pooled = tf.reduce_mean(grads, axis=(1, 2), keepdims=True)
        heatmap = tf.abs(tf.reduce_sum(conv_out * pooled, axis=-1))
        maps[name] = heatmap / (tf.reduce_max(heatmap, axis=(1, 2), keepdims=True) + 1e-8)
    maps["saliency"] = tf.abs(tape.gradient(label_score, images))[..., 0]
    return maps


def share_inside(heat, mask):
    return heat[mask].sum() / heat.sum()


# %%
results = {"conv1": [], "conv2": [], "saliency": []}
t_start = time.process_time()
grad_model = keras.Model(model.input, [model.get_layer(name).output for name in CAM_LAYERS] + [model.output])
maps = {name: heat.numpy() for name, heat in explain(x_test, y_test).items()}
for idx in range(len(x_test)):
    for name in results:
        results[name].append(share_inside(maps[name][idx], test_masks[idx]))
    if idx % 20 == 0:
        print(f"image {idx}: label {y_test[idx]}", {k: round(float(v[-1]), 3) for k, v in results.items()})
t_end = time.process_time()

# %%
print(f"TRAIN_CPU_SECONDS={t_end - t_start:.3f}")
print("RESULT=" + " ".join(f"{np.mean(v):.4f}" for v in results.values()))
