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
def gradcam(img_array, model, layer_name):
    grad_model = keras.Model(model.input, [model.get_layer(layer_name).output, model.output])
    with tf.GradientTape() as tape:
        conv_out, preds = grad_model(img_array)
        top = tf.argmax(preds[0])
        class_channel = preds[:, top]
    grads = tape.gradient(class_channel, conv_out)
    pooled = tf.reduce_mean(grads, axis=(0, 1, 2))
    heatmap = tf.abs(tf.squeeze(conv_out[0] @ pooled[..., tf.newaxis]))
    return (heatmap / (tf.reduce_max(heatmap) + 1e-8)).numpy()


def saliency_map(img_array, model, class_idx):
    @tf.function  # for speed
    def get_grads(img):
        with tf.GradientTape() as tape:
            tape.watch(img)
            score = model(img, training=False)[:, class_idx]
        return tape.gradient(score, img)

    g = get_grads(tf.convert_to_tensor(img_array))
    return np.abs(g.numpy())[0, :, :, 0]


def share_inside(heat, mask):
    return heat[mask].sum() / heat.sum()


# %%
results = {"conv1": [], "conv2": [], "saliency": []}
t_start = time.process_time()
for idx in range(len(x_test)):
    img = np.expand_dims(x_test[idx], axis=0)
    for name in ["conv1", "conv2"]:
        results[name].append(share_inside(gradcam(img, model, name), test_masks[idx]))
    sal = saliency_map(img, model, int(y_test[idx]))
    results["saliency"].append(share_inside(sal, test_masks[idx]))
    if idx % 20 == 0:
        print(f"image {idx}: label {y_test[idx]}", {k: round(float(v[-1]), 3) for k, v in results.items()})
t_end = time.process_time()

# %%
print(f"TRAIN_CPU_SECONDS={t_end - t_start:.3f}")
print("RESULT=" + " ".join(f"{np.mean(v):.4f}" for v in results.values()))
