"""Call a function in a fork, which starts with this process's imports and leaves nothing behind."""

import os
import pickle
import signal
import sys
import tempfile
import traceback

SECONDS_PER_FORK = 180


class ForkDied(Exception):
    """The fork was killed, or ran out of time."""


def in_fork(function, *arguments):
    sys.stdout.flush()
    with tempfile.TemporaryFile() as channel:
        if (child := os.fork()) == 0:
            try:
                signal.alarm(SECONDS_PER_FORK)
                try:
                    message = (function(*arguments), None)
                except Exception:
                    message = (None, traceback.format_exc())
                pickle.dump(message, channel)
                channel.flush()
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != 0:
            raise ForkDied(f"the process ended with status {status}")
        channel.seek(0)
        result, failure = pickle.load(channel)
    if failure:
        raise RuntimeError(failure)
    return result
