"""Runs a job on each item in a guarded process, so that a crash or a hang costs one item."""

from __future__ import annotations

import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection

from tools.catalogue import guard

_PATIENCE = 60  # seconds
_ITEMS_FOR_EACH_WORKER = 400  # TensorFlow keeps much of what it has traced


def each[Item, Answer](job: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer | str]:
    """One answer for each item, or why there is none. Workers are forked, so TensorFlow must not have run yet."""
    context, done = multiprocessing.get_context("fork"), 0
    while done < len(items):
        share = items[done : done + _ITEMS_FOR_EACH_WORKER]
        receiving, sending = context.Pipe(duplex=False)
        with tempfile.TemporaryDirectory() as folder, receiving:
            worker = context.Process(target=_work, args=(job, share, folder, sending))
            worker.start()
            sending.close()
            try:
                for _ in share:
                    done += 1
                    if not receiving.poll(_PATIENCE):
                        yield "it hangs"
                        break
                    yield receiving.recv()
            except EOFError:
                yield "it crashes"
            finally:
                worker.kill()
                worker.join()


def _work[Item, Answer](job: Callable[[Item], Answer], items: Sequence[Item], folder: str, answers: Connection) -> None:
    os.chdir(folder)
    guard.install()
    for item in items:
        try:
            answers.send(job(item))
        except Exception as error:
            answers.send(f"{type(error).__name__}: {error}")
