"""Steps that are built from those kinds, and what a trial says of them and does to them."""

import contextlib
import io
import random
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from tests.runtime.scratch import Scratch
from tests.runtime.states.kinds import FAULTS, KINDS

OWN = "its own state"  # the fault of putting a kind's Python lines into the graph
_SEED = 5
_LOOP = "for _ in range({}):\n    results.append(step(x))\n    weight *= 0.9"


@dataclass(frozen=True)
class Case:
    kinds: tuple[str, ...]
    fault: str | None

    def __str__(self):
        return f"{' + '.join(self.kinds)}: {self.fault or 'clean'}"


def cases(seed, pairs):
    """Each kind alone and that many pairs, each clean and with a fault."""
    dice = random.Random(seed)
    groups = [(name,) for name in KINDS] + [tuple(dice.sample(list(KINDS), 2)) for _ in range(pairs)]
    for group in groups:
        has_python = any(KINDS[name].python for name in group)
        yield Case(group, None)
        yield Case(group, OWN if has_python and (len(group) == 1 or dice.random() < 0.3) else dice.choice(list(FAULTS)))


def judged(case):
    """The trial, and what is wrong with it."""
    (_, expected, _), (trial, ending, shown) = _run(case, tried=False), _run(case, tried=True)
    wrongs = [f"it {trial.outcome}: {trial.message}"] * (trial.outcome not in ("not-run", _truth(case)))
    wrongs += ["the run ends otherwise"] * (ending != expected)
    return trial, wrongs + [f"the trial shows {shown!r}"] * bool(shown)


def _truth(case):
    return "differs" if case.fault else "agrees"


def _run(case, tried):
    kinds, (needs, planted) = [KINDS[name] for name in case.kinds], FAULTS.get(case.fault, ("", ""))
    python = [kind.python for kind in kinds]
    core = ["y = x * 2", *(kind.tensors for kind in kinds), planted, *python * (case.fault == OWN)]
    shell = [*python * (case.fault != OWN), *(kind.logs for kind in kinds)]
    output = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        _start_afresh()
        scratch = Scratch(
            "import os\nx, weight, results = tf.reshape(tf.range(8.0), [2, 4]) / 8, 1.0, []",
            *filter(None, [needs, *(kind.setup for kind in kinds)]),
            f"def step(x):\n{_indented(core + shell)}    return y",
            folder=folder,
            events=_events,
        )
        trial, shown = None, ""
        if tried:
            recording = scratch.record("step", _LOOP.format(4))
            before = output.tell()
            trial = scratch.session().try_function(recording, _split(scratch, core) if any(shell) else None)
            shown = output.getvalue()[before:]
        else:
            scratch.run(_LOOP.format(4))
        scratch.run(_LOOP.format(2))
        streams = "random.random(), np.random.rand(), tf.random.normal([]), keras.random.normal([])"
        ending = [_bits(scratch[each]) for each in ("results", streams, *(kind.state for kind in kinds))]
        for bar in [each for each in scratch.names.values() if type(each).__module__.startswith("tqdm")]:
            bar.close()
    tf.random.set_seed(None)
    return trial, ending, shown


def _start_afresh():
    keras.backend.clear_session(free_memory=False)
    keras.utils.set_random_seed(_SEED)
    import tf_keras

    tf_keras.utils.set_random_seed(_SEED)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _split(scratch, core):
    """The repair that keeps the shell's lines outside the graph."""
    graph = f"@tf.function\ndef core(x):\n{_indented(core)}    return y\n"
    return scratch.repair((f"def step(x):\n{_indented(core)}", f"{graph}def step(x):\n    y = core(x)\n"))


def _indented(blocks):
    return "".join(textwrap.indent(block, "    ") + "\n" for block in blocks if block)


def _events(folder):
    records = tf.data.TFRecordDataset([str(path) for path in Path(folder).iterdir()])
    events = (tf.compat.v1.Event.FromString(record.numpy()) for record in records)
    return [(event.step, event.summary.SerializeToString()) for event in events]


def _bits(value):
    if isinstance(value, dict):
        return {key: _bits(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_bits(part) for part in value]
    return np.array(value).tobytes() if hasattr(value, "dtype") else repr(value)
