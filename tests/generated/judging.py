"""Fix a notebook, run both versions and say what came of it. This runs in a worker."""

import hashlib
import os
import pickle
from dataclasses import dataclass

from tests.generated.building import Notebook
from tests.generated.comparing import Difference, first_difference
from tests.generated.fixing import FixCrashed, fixed
from tests.generated.forking import ForkDied
from tests.generated.temporaries import loop_temporaries

TRACES_PER_CELL = 10


@dataclass(frozen=True)
class Verdict:
    fixed: Notebook | None = None
    harm: Difference | None = None
    crash: str = ""  # of `fix`
    fault: str = ""  # of the generator or the runner
    converted: bool = False
    tape_in_graph: bool = False
    retraces: bool = False

    @property
    def failed(self):
        return bool(self.harm or self.crash or self.fault)


def judge(notebook, cache=None):
    try:
        after = fixed(notebook)
    except FixCrashed as crash:
        return Verdict(crash=str(crash))
    return Verdict(after) if after == notebook else judge_rewrite(notebook, after, cache)


def judge_rewrite(notebook, after, cache=None):
    expected = _run_original(notebook, cache)
    if fault := unexpected_error(notebook, expected):
        return Verdict(after, fault=f"the original raises: {fault}")
    try:
        actual = run(after)
    except LookupError as error:
        return Verdict(after, fault=str(error))
    except ForkDied as death:
        return Verdict(after, harm=Difference("any act", "raised", str(death)))

    def is_halved(what):
        return not actual[0].raised and actual[0].count(what) <= expected[0].count(what) / 2

    cells = zip(*([cell for act in acts for cell in act.cells] for acts in (expected, actual)), strict=True)
    return Verdict(
        after,
        harm=first_difference(expected, actual, loop_temporaries(notebook)),
        converted=is_halved("eager ops") and actual[0].count("traces") > expected[0].count("traces"),
        tape_in_graph=is_halved("eager gradients"),
        retraces=any(new.counts["traces"] - old.counts["traces"] > TRACES_PER_CELL for old, new in cells),
    )


def unexpected_error(notebook, runs):
    """The first error of an original, unless it is a check that a changed constant was meant to fail."""
    for number, act in enumerate(runs):
        for cell in act.cells:
            if cell.error:
                is_planned = number > 0 and cell.error.startswith(notebook.errors_after_a_change)
                return "" if is_planned else f"[{act.title}] cell {cell.role}: {cell.error}"
    return ""


def run(notebook):
    from tests.generated import running  # imports TensorFlow, which only a worker needs

    return running.run(notebook)


def _run_original(notebook, cache):
    if cache is None:
        return run(notebook)
    entry = cache / hashlib.sha256(repr(notebook).encode()).hexdigest()
    if not entry.exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = entry.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(pickle.dumps(run(notebook)))
        unfinished.replace(entry)
    return pickle.loads(entry.read_bytes())
