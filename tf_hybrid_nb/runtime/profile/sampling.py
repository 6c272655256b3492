"""Sampling this process with py-spy. It reads from outside, where a profile hook slows eager code by half."""

from __future__ import annotations

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tf_hybrid_nb.report import Activity
from tf_hybrid_nb.runtime.profile.activities import Frame, activity, is_in_operation

_RATE = 100  # samples a second
_LONGEST = 600  # seconds of sampling, since py-spy keeps every sample
_PR_SET_PTRACER = 0x59616D61

Unit = int | str  # the index of a cell, or the path of a module


class Line(NamedTuple):
    unit: Unit
    number: int  # from 1, within the unit
    function: str  # empty at the top level


class Sample(NamedTuple):
    lines: tuple[Line, ...]  # the user's own, outermost first
    activity: Activity
    in_operation: bool


@dataclass
class Samples:
    counts: Counter[Sample] = field(default_factory=Counter)
    failure: str | None = None


@contextmanager
def sampling(
    locate: Callable[[Frame], Line | None], is_left_out: Callable[[Frame], bool] = lambda frame: False
) -> Iterator[Samples]:
    """What is yielded is filled in at the end. `locate` gives None for a frame that is not the user's."""
    samples = Samples()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "samples.json")
        try:
            spy = _attached(output)
        except OSError as error:
            samples.failure = f"py-spy could not sample the run: {error}"
            yield samples
            return
        try:
            yield samples
        finally:
            spy.send_signal(signal.SIGINT)
            said, _ = spy.communicate()
            try:
                samples.counts = _counted(output, locate, is_left_out)
            except (OSError, ValueError):
                samples.failure = f"py-spy gave no samples: {said.strip()[-200:]}"


def _attached(output: Path) -> subprocess.Popen[str]:
    folders = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    if not (program := shutil.which("py-spy", path=folders)):
        raise OSError("it is not installed")
    if sys.platform == "linux":  # many distributions let only ancestors look in, unless a process names others
        ctypes.CDLL(None).prctl(_PR_SET_PTRACER, ctypes.c_ulong(os.getpid()), 0, 0, 0)
    options = f"--pid {os.getpid()} --rate {_RATE} --duration {_LONGEST} --format speedscope"
    spy = subprocess.Popen(
        [program, "record", *options.split(), "--idle", "--nonblocking", "--full-filenames", "--output", output],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,  # an interrupt is meant for the user's code
    )
    assert spy.stdout
    if "Sampling" not in (first := spy.stdout.readline()):
        spy.kill()
        spy.communicate()
        raise OSError(first.strip())
    return spy


def _counted(
    output: Path, locate: Callable[[Frame], Line | None], is_left_out: Callable[[Frame], bool]
) -> Counter[Sample]:
    data = json.loads(output.read_bytes())
    frames = [Frame(each["file"] or "", each["line"] or 0, each["name"]) for each in data["shared"]["frames"]]
    lines = [locate(frame) for frame in frames]
    stacks = Counter(tuple(it) for each in data["profiles"] if "MainThread" in each["name"] for it in each["samples"])
    left_out = {index for index, frame in enumerate(frames) if is_left_out(frame)}
    counts: Counter[Sample] = Counter()
    for indexes, count in stacks.items():
        own = {position: line for position, index in enumerate(indexes) if (line := lines[index])}
        if own and left_out.isdisjoint(indexes):
            stack = [frames[index] for index in indexes]
            counts[Sample(tuple(own.values()), activity(stack, max(own)), is_in_operation(stack))] += count
    return counts
