"""Canonical names for what libraries export, and what each library does with a tensor."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from tf_hybrid_nb.analysis.values import NONE, STR, Symbol, Value, constant

# "tensorflow": builds graph operations. "numpy" and "host": need values. "python": attrs, and the standard library.
Family = Literal["tensorflow", "numpy", "host", "python", "unseen"]

_TENSORFLOW = frozenset(
    """tensorflow keras tf_keras tensorflow_probability tensorflow_addons tensorflow_hub tensorflow_text tensorflow_io
    tensorflow_datasets tensorflow_graphics tensorflow_compression tensorflow_model_optimization tensorflow_models
    tensorflow_recommenders keras_cv keras_nlp keras_hub sonnet einops""".split()
)
_HOST = frozenset(
    """scipy sklearn pandas matplotlib pylab seaborn PIL cv2 skimage imageio librosa soundfile
    statsmodels sympy nltk gym gymnasium torch torchvision paddle mxnet plotly altair networkx h5py wandb
    mlflow tqdm IPython ipywidgets requests tf_hybrid_nb math cmath statistics random secrets json pickle
    csv fractions decimal struct heapq bisect""".split()
)
_RENAMED = (
    ("tensorflow.compat.v2", "tensorflow"),
    ("tensorflow.python.keras", "tf_keras"),
    ("tensorflow.keras", "keras"),
    ("tensorflow.optimizers", "keras.optimizers"),
    ("tensorflow.losses", "keras.losses"),
    ("tensorflow.metrics", "keras.metrics"),
    ("tensorflow.initializers", "keras.initializers"),
    ("keras.models.Model", "keras.Model"),
    ("keras.models.Sequential", "keras.Sequential"),
    ("keras.layers.Input", "keras.Input"),
)
_NUMBERS = {"pi": math.pi, "e": math.e, "tau": math.tau, "inf": math.inf, "Inf": math.inf, "nan": math.nan}
_NUMBER_MODULES = ("numpy", "math", "scipy.constants", "tensorflow.experimental.numpy")
_STAR_NUMPY = frozenset(
    """abs all any arange argmax argmin argsort array asarray ceil clip concatenate cos cumsum dot e exp
    expand_dims eye float32 float64 floor hstack inf int32 int64 linalg linspace log log10 log2 matmul
    max maximum mean median min minimum newaxis ones ones_like outer pi power prod random reshape round
    sign sin sort sqrt square squeeze stack std sum tan tanh tile transpose var vstack where zeros
    zeros_like""".split()
)


@lru_cache(maxsize=4096)
def family(name: str) -> Family:
    root = name.partition(".")[0]
    if root in _TENSORFLOW:
        return "tensorflow"
    if root == "numpy":
        return "numpy"
    if root in _HOST:
        return "host"
    return "python" if root in sys.stdlib_module_names or root in ("attr", "attrs") else "unseen"


@lru_cache(maxsize=4096)
def named(name: str) -> Value:
    module, _, last = name.rpartition(".")
    if last == "newaxis" and family(name) in ("numpy", "tensorflow"):
        return NONE
    if last in _NUMBERS and module in _NUMBER_MODULES:
        return constant(_NUMBERS[last])
    if last == "__version__":
        return STR
    for old, new in _RENAMED:
        if name == old or name.startswith(f"{old}."):
            name = new + name[len(old) :]
    return Symbol(name)


def member(symbol: Symbol, name: str) -> Value:
    return named(f"{symbol.name}.{name}")


def from_star_imports(modules: Sequence[Symbol], name: str) -> Value | None:
    """The latest `from module import *` that is likely to have given the name."""
    for module in reversed(modules):
        if _exports(module.name, name):
            return named(f"{'numpy' if module.name == 'pylab' else module.name}.{name}")
    return None


def _exports(module: str, name: str) -> bool:
    if module in ("numpy", "pylab"):
        return name in _STAR_NUMPY
    if module == "math":
        return name in vars(math)
    if family(module) == "tensorflow" and name[0].isupper() and not name.endswith(("Error", "Exception")):
        special = {"Model": "models", "Sequential": "models"} | dict.fromkeys(("Adam", "SGD", "RMSprop"), "optimizers")
        return module.endswith(special.get(name, "layers"))
    return False


@lru_cache(maxsize=4096)
def last(name: str) -> str:
    return name.rpartition(".")[2]
