"""The kinds of state that real training steps use. Each keeps its names to itself, so that any two can share a step."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    setup: str
    state: str  # an expression for all that a trial could have changed
    tensors: str = ""  # lines that may run in a graph. They read and set `y`.
    python: str = ""  # lines that need no tensor, and that a graph would run only once
    logs: str = ""  # lines that need the value of `y`


def _training(name, layers, optimizer, library="keras", loss="tf.reduce_mean(tf.square(y - 1.0))", scaled="loss"):
    return Kind(
        f"import {library} as {name}_keras\nlayers = {name}_keras.layers\n"
        f"{name} = {name}_keras.Sequential([{layers}, layers.Dense(4)])\n"
        f"optimizers = {name}_keras.optimizers\n{name}_optimizer = {optimizer}",
        f"{name}.variables, list({name}_optimizer.variables)",
        f"with tf.GradientTape() as tape:\n    y = {name}(y, training=True)\n    loss = {loss}\n    loss = {scaled}\n"
        f"weights = {name}.trainable_variables\n"
        f"{name}_optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))",
    )


def _bar(name, module):
    return Kind(
        f"from {module} import tqdm as {name}_class\n{name} = {name}_class(total=100, mininterval=0)",
        f"{name}.n, {name}.last_print_n, {name}.postfix, {name}.disable",
        python=f"{name}.update(1)",
        logs=f"{name}.set_postfix(loss=float(y[0, 0]))",
    )


KINDS = {
    # TensorFlow and Keras
    "unbuilt model": _training("plain", "layers.Dense(3, 'tanh')", "optimizers.Adam(0.01)"),
    "normalisation and dropout": _training(
        "noisy", "layers.BatchNormalization(), layers.Dropout(0.2)", "optimizers.SGD(0.01, 0.9)"
    ),
    "schedule": _training(
        "cooled", "layers.Dense(3)", "optimizers.SGD(optimizers.schedules.ExponentialDecay(0.01, 1, 0.9))"
    ),
    "loss scaling": _training(
        "scaled",
        "layers.Dense(3)",
        "optimizers.LossScaleOptimizer(optimizers.SGD(0.01), dynamic_growth_steps=2)",
        scaled="scaled_optimizer.scale_loss(loss)",
    ),
    "weight regulariser": _training(
        "decayed",
        "layers.Dense(3, kernel_regularizer='l2')",
        "optimizers.SGD(0.01)",
        loss="tf.reduce_mean(y**2) + tf.add_n(decayed.losses)",
    ),
    "Keras 2": _training("legacy", "layers.Dropout(0.2)", "optimizers.SGD(0.01, 0.9)", "tf_keras"),
    "metric": Kind("mean = keras.metrics.Mean()", "mean.variables", "mean.update_state(y)"),
    "moving average": Kind(
        "raw, ema = tf.Variable(1.0), tf.train.ExponentialMovingAverage(0.9)",
        "raw, ema.average(raw)",
        "raw.assign_add(y[0, 0])\nema.apply([raw])",
    ),
    "tf.random": Kind("", "0", "y += tf.random.normal([4]) + tf.random.uniform([4], seed=3)"),
    "gamma and Poisson": Kind("", "0", "y += tf.random.gamma([4], 2.0) + tf.random.poisson([4], 1.5)"),
    "tf.random.Generator": Kind("dice = tf.random.Generator.from_seed(1)", "dice.state", "y += dice.normal([4])"),
    "dataset iterator": Kind(
        "batches = iter(tf.data.Dataset.range(9, output_type=tf.float32).shuffle(9).repeat().prefetch(1))",
        "next(batches)",
        "y += next(batches) / 9",
    ),
    "shuffled dataset": Kind(
        "deck = tf.data.Dataset.range(9, output_type=tf.float32).shuffle(9)", "list(deck)", "y += next(iter(deck)) / 9"
    ),
    "lookup table": Kind(
        "words = keras.layers.StringLookup(vocabulary=['a', 'b'])", "0", "y += tf.cast(words(['b']), tf.float32)"
    ),
    "inner graph": Kind(
        "shaken = tf.function(lambda v: v + tf.random.uniform([]), autograph=False)",
        "shaken.experimental_get_tracing_count()",
        "y = shaken(y)",
    ),
    "TensorBoard": Kind(
        "board, board_step = tf.summary.create_file_writer(f'{folder}/board'), tf.Variable(0, dtype=tf.int64)",
        "board.flush(), events(f'{folder}/board')",
        "with board.as_default():\n    tf.summary.scalar('loss', y[0, 0], step=board_step.assign_add(1))\n"
        "    tf.summary.histogram('outputs', y, step=board_step)",
    ),
    "TensorBoard with a Python step": Kind(
        "diary, diary_step = tf.summary.create_file_writer(f'{folder}/diary'), [0]",
        "diary_step, diary.flush(), events(f'{folder}/diary')",
        python="diary_step[0] += 1\nwith diary.as_default():\n    tf.summary.scalar('rate', 0.1, step=diary_step[0])\n"
        "diary.flush()",
    ),
    "checkpoint now and then": Kind(
        "ckpt = tf.train.Checkpoint(step=tf.Variable(0))\nmanager = tf.train.CheckpointManager(ckpt, f'{folder}/a', 2)",
        "ckpt.step, manager.save() and len(manager.checkpoints), ckpt.save_counter",
        "ckpt.step.assign_add(1)",
        logs="if int(ckpt.step) % 100 == 0:\n    manager.save()",
    ),
    "checkpoint at each step": Kind(
        "latest = tf.train.Checkpoint(v=tf.Variable(0))\nsaver = tf.train.CheckpointManager(latest, f'{folder}/b', 2)",
        "latest.save_counter, sorted(os.listdir(f'{folder}/b'))",
        logs="saver.save()",
    ),
    "Keras's progress bar": Kind(
        "progbar = keras.utils.Progbar(100)", "progbar._seen_so_far, progbar._values", python="progbar.add(1)"
    ),
    "Keras callback": Kind(
        "record = keras.callbacks.History()\nrecord.set_model(keras.Sequential())\nrecord.on_train_begin()",
        "record.epoch, record.history",
        python="record.on_epoch_end(0, {'rate': 0.1})",
    ),
    # Progress and plots
    "tqdm": _bar("bar", "tqdm"),
    "tqdm.auto": _bar("auto_bar", "tqdm.auto"),
    "tqdm.notebook": _bar("widget_bar", "tqdm.notebook"),
    "widget": Kind(
        "import ipywidgets\nslider, label = ipywidgets.IntProgress(), ipywidgets.Label()",
        "slider.value, label.value",
        python="slider.value += 1",
        logs="label.value = f'loss {float(y[0, 0]):.3f}'",
    ),
    "live plot": Kind(
        "import matplotlib.pyplot as plt\nfrom IPython.display import clear_output\ncurve = []",
        "curve, len(plt.gca().lines)",
        logs="curve.append(float(y[0, 0]))\nclear_output(wait=True)\nplt.plot(curve)",
    ),
    "live plot now and then": Kind(
        "import matplotlib.pyplot as plt\ntrend = []",
        "trend",
        logs="trend.append(float(y[0, 0]))\nif len(trend) % 100 == 0:\n    plt.plot(trend)\n    plt.show()",
    ),
    "live line": Kind(
        "from matplotlib.figure import Figure\n(line,) = Figure().subplots().plot([0.0])",
        "line.get_ydata()",
        logs="line.set_ydata([float(y[0, 0])])",
    ),
    "print": Kind("", "0", python="print('step')", logs="print(f'loss {float(y[0, 0]):.4f}')"),
    "logging": Kind("import logging\nlogger = logging.getLogger('run')", "0", python="logger.warning('step')"),
    "log file": Kind(
        "log_file = open(f'{folder}/log.csv', 'w')", "log_file.tell(), log_file.close()", logs="log_file.write('1\\n')"
    ),
    "timer": Kind(
        "durations, started = [], time.perf_counter()",
        "len(durations)",
        python="began = time.perf_counter()\ndurations.append(time.perf_counter() - began)",
        logs="print(f'{time.time():.2f}: {(time.perf_counter() - started) * 1e3:.0f} ms')",
    ),
    "date": Kind(
        "from datetime import datetime\nstamps = {}",
        "list(stamps)",
        logs="stamps['last'] = datetime.now().isoformat()\nprint(datetime.now().strftime('%H:%M:%S'))",
    ),
    # Simulators and data
    "gymnasium": Kind(
        "import gymnasium as gym\ncart = gym.make('CartPole-v1')\ncart.reset(seed=0)\ncart.action_space.seed(0)",
        "cart.unwrapped.state, cart.action_space.sample(), cart.reset()",
        python="if cart.step(cart.action_space.sample())[2]:\n    cart.reset()",
    ),
    "gymnasium with statistics": Kind(
        "import gymnasium as gym\n"
        "lake = gym.wrappers.RecordEpisodeStatistics(gym.make('FrozenLake-v1', max_episode_steps=2))\n"
        "lake.reset(seed=0)",
        "lake.unwrapped.s, lake.episode_count, list(lake.length_queue), lake.np_random.random()",
        python="if any(lake.step(1)[2:4]):\n    lake.reset()",
    ),
    "vector environment": Kind(
        "import gymnasium as gym\ncarts = gym.make_vec('CartPole-v1', 2, 'sync')\ncarts.reset(seed=0)",
        "carts.step(np.array([0, 1]))[:4]",
        python="carts.step(np.array([0, 1]))",
    ),
    "DataFrame": Kind(
        "import pandas as pd\nframe = pd.DataFrame({'loss': [0.0]})\nframe.attrs['source'] = 'a.csv'",
        "frame.to_dict(), frame.attrs",
        python="frame.loc[len(frame)] = 1.0",
        logs="frame.iloc[0, 0] = float(y[0, 0])",
    ),
    "Series": Kind(
        "import pandas as pd\nvisits = pd.Series([0, 0], ['a', 'b'], name='visits')",
        "visits.to_dict(), visits.name",
        python="visits['a'] += 1",
    ),
    "scaler": Kind(
        "from sklearn.preprocessing import StandardScaler\nscaler = StandardScaler()",
        "scaler.mean_, scaler.n_samples_seen_",
        python="scaler.partial_fit([[1.0], [2.0]])",
    ),
    "decision tree": Kind(
        "from sklearn.tree import DecisionTreeRegressor\ntree = DecisionTreeRegressor().fit([[0], [1]], [0, 1])",
        "tree.predict([[1]])",
        "y += float(tree.predict([[1]])[0])",
    ),
    "sparse matrix": Kind(
        "import scipy.sparse\nlinks = scipy.sparse.lil_matrix((3, 3))", "links.toarray()", python="links[0, 1] += 1"
    ),
    "h5py": Kind(
        "import h5py\nwith h5py.File(f'{folder}/a.h5', 'w') as made:\n    made['x'] = np.ones(4, 'f')\n"
        "archive = h5py.File(f'{folder}/a.h5')",
        "archive['x'][:], archive.close()",
        "y += archive['x'][:]",
    ),
    "npz": Kind(
        "np.savez(f'{folder}/a.npz', x=np.ones(4, 'f'))\npacked = np.load(f'{folder}/a.npz')",
        "packed['x'], packed.close()",
        "y += packed['x']",
    ),
    "Python generator": Kind("feed = (each for each in range(99))", "next(feed)", logs="next(feed)"),
    # Python and NumPy
    "replay deque": Kind(
        "import collections\nmemory = collections.deque([0, 1], maxlen=50)",
        "list(memory)",
        python="memory.append(random.sample(memory, 1)[0] + 1)",
    ),
    "replay array": Kind(
        "ring, cursor = np.zeros((10_000, 1000), 'f'), [0]",
        "ring[:9, :2], float(ring.sum()), ring.flags.writeable",
        python="cursor[0] += 1\nring[cursor[0]] = 1",
    ),
    "sum tree": Kind("slots = np.zeros(4, object)", "slots.tolist()", python="slots[0] += 1"),
    "masked array": Kind(
        "pool = np.ma.array(np.ones(40))", "pool.mask", python="pool[pool.count() - 1] = np.ma.masked"
    ),
    "np.random": Kind("", "0", python="np.random.rand()"),
    "spawned generators": Kind(
        "parent = np.random.default_rng(0)", "parent.spawn(1)[0].random()", python="parent.spawn(1)"
    ),
    "history": Kind(
        "import collections\nhistory, seen = collections.defaultdict(list), collections.Counter()",
        "dict(history), dict(seen)",
        python="seen['steps'] += 1",
        logs="history['loss'].append(y.numpy().mean())",
    ),
    "dataclass": Kind(
        "import dataclasses, pathlib\n@dataclasses.dataclass(slots=True)\nclass Config:\n    epoch: int = 0\n"
        "    out: pathlib.Path = pathlib.Path('out')\nconfig = Config()",
        "config.epoch",
        python="config.epoch += len(config.out.name)",
    ),
    "lru_cache": Kind(
        "import functools\n@functools.lru_cache\ndef positions(n):\n    return np.arange(n, dtype='f')",
        "positions.cache_info().currsize",
        "y += positions(4)",
    ),
}

# Each is a line that a graph runs only once, with what it needs.
FAULTS = {
    "decay": ("class Agent:\n    epsilon = 1.0", "Agent.epsilon *= 0.9"),
    "counter in the result": ("clicks = [0]", "clicks[0] += 1\ny += 0.01 * clicks[0]"),
    "log": ("marks = []", "marks.append(1)"),
    "draw": ("noise = np.random.default_rng(0)", "y += 0.01 * noise.random()"),
    "changed by the caller": ("", "y *= weight"),
}
