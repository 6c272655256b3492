"""Run a notebook's acts cell by cell. Each kernel is a fork, so this process must never execute an op."""

import itertools
import linecache
import os
import random
import sys
import tempfile
import types
from collections import Counter
from pathlib import Path

import numpy as np
from tensorflow.python import pywrap_tfe
from tensorflow.python.eager import context, imperative_grad
from tensorflow.python.eager.polymorphic_function import tracing_compilation

from tests.generated.forking import in_fork
from tests.generated.records import ActRun, CellRun
from tests.generated.snapshots import snapshot


def run(notebook):
    """One `ActRun` for each act."""
    kernels = []
    for act in notebook.acts:
        if act.replacement:
            notebook = notebook.with_replacement(*act.replacement)
        if act.restarts:
            kernels.append([])
        kernels[-1].append((act, notebook))
    runs = []
    for acts in kernels:
        with tempfile.TemporaryDirectory() as folder:
            runs += in_fork(_run_kernel, acts, Path(folder))
    return runs


def _run_kernel(acts, folder):
    for file, source in acts[0][1].modules.items():
        (folder / file).write_text(source, encoding="utf-8")
    kernel = _Kernel(folder)
    return [
        ActRun(act.title, [kernel.run(role, notebook.cells[role]) for role in act.roles], snapshot(kernel.names))
        for act, notebook in acts
    ]


class _Kernel:
    def __init__(self, folder):
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        tempfile.tempdir = str(folder)
        # So that the next draws compare equal in a notebook that neither seeds nor uses one of these.
        random.seed(0)
        np.random.seed(0)
        sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        self.numbers = itertools.count(1)
        self.output = _capture_output(folder / "stdout")
        self.counts = Counter()
        self._count(pywrap_tfe, "TFE_Py_FastPathExecute", "eager ops")
        self._count(imperative_grad, "imperative_grad", "eager gradients", context.executing_eagerly)
        self._count(tracing_compilation, "_create_concrete_function", "traces")

    def _count(self, module, name, what, applies=lambda: True):
        original = getattr(module, name)

        def counted(*arguments, **keywords):
            self.counts[what] += applies()
            return original(*arguments, **keywords)

        setattr(module, name, counted)

    def run(self, role, source):
        path, error = f"<cell {next(self.numbers)}>", ""
        linecache.cache[path] = (len(source), None, f"{source}\n".splitlines(True), path)  # for AutoGraph
        self.counts.clear()
        try:
            exec(compile(source, path, "exec"), self.names)
        except Exception as raised:
            message = [line.strip() for line in str(raised).splitlines() if line.strip()] or [""]
            error = f"{type(raised).__name__}: {next((line for line in message if 'Error' in line), message[0])[:200]}"
        sys.stdout.flush()
        return CellRun(role, self.output.read(), error, self.counts.copy())


def _capture_output(path):
    """Send Python's and TensorFlow's standard output to one file, and return a reader of it."""
    os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.stdout = os.fdopen(1, "w", buffering=1, encoding="utf-8", closefd=False)
    return path.open(encoding="utf-8", errors="replace")
