"""Processes that have imported everything and executed no op, so that their forks start quickly."""

import gc
import importlib
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor

from tqdm import tqdm

ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "CUDA_VISIBLE_DEVICES": "-1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
LIBRARIES = ("tensorflow", "keras", "pandas", "sklearn.preprocessing")


def workers(count):
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _prepare)


def _prepare():
    os.environ.update(ENVIRONMENT)
    for library in LIBRARIES:
        importlib.import_module(library)
    tqdm.set_lock(threading.RLock())  # its default is a semaphore, which each fork would leak

    from tests.generated.building import Recipe, build
    from tests.generated.fixing import fix_here

    fix_here(build(Recipe({"step": "inline"})))  # loads what the command imports on first use
    gc.freeze()  # or each fork would copy every page that the collector visits
