"""The process that starts each run. It imports TensorFlow once, and forks before TensorFlow has started a thread.

Its arguments are the folder of the runs, the client's process id, and the modules to import. Each line on standard
input starts a run, and a line on standard output says that it has ended.
"""

from __future__ import annotations

import builtins
import gc
import importlib
import os
import signal
import sys
from contextlib import suppress

from tf_hybrid_nb.runtime.runs.worker import work


def main(scratch: str, client: str, *modules: str) -> None:
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a kernel's children may be born deaf to it
    vars(builtins)["__IPYTHON__"] = True
    for name in modules:
        with suppress(Exception):  # the program's own import will raise it again
            importlib.import_module(name)
    gc.freeze()  # else a run's first full collection would copy every page
    for _ in requests:
        if not (child := os.fork()):
            requests.close()
            replies.close()
            work(scratch, int(client))
        print(os.waitpid(child, 0)[1], file=replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
