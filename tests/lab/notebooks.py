"""The cells that the browser tests share."""

IMPORTS = "import numpy as np\nimport tensorflow as tf\n\nw = tf.Variable(tf.ones((4, 4)))"
HELPER = "def scale(x):\n    return np.mean(x)"
STEP = """def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.matmul(x, w)))
    w.assign_sub(0.001 * tape.gradient(loss, w))
    return loss / scale(x)"""
LOOP = "batch = tf.ones((8, 4))\nfor _ in range(20):\n    loss = step(batch)"
TRAINING = (IMPORTS, HELPER, STEP, LOOP)
FIXED_HELPER = HELPER.replace("np.mean", "tf.reduce_mean")
RENEWAL = "step = tf.function(step.python_function)  # trace again, in case other cells have changed"
CONVERTED = [IMPORTS, FIXED_HELPER, "@tf.function\n" + STEP, LOOP.replace("for _", f"{RENEWAL}\nfor _")]
NOISY_HELPER = "def scale(x):\n    return x + np.random.normal(size=(8, 4))"
TOP_LEVEL_LOOP = """batch = tf.ones((8, 4))
for epoch in range(100):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.matmul(batch, w)))
    w.assign_sub(0.001 * tape.gradient(loss, w))
    if epoch % 50 == 0:
        print(epoch, loss.numpy())"""
