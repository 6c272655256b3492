"""An interrupt that arrives inside a library ends the user's code soon, and skips none of its clean-up."""

import signal
import sys

import pytest
import tensorflow as tf
from tensorflow.python.eager import record

from tf_hybrid_nb.runtime.sandbox.interrupts import Interrupts

LIBRARY = """
def work():
    signal.raise_signal(signal.SIGINT)
    done.append("work")
def more():
    pass
def items():
    try:
        yield work()
    finally:
        done.append("clean-up")
class Scope:
    def __enter__(self):
        work()
    def __exit__(self, *error):
        done.append("clean-up")
class Doomed:
    def __del__(self):
        work()
"""
BODIES = {
    "the last line of a block": ("with tf.GradientTape():\n    work()", []),
    "a return from a block": ("with tf.GradientTape(), tf.GradientTape():\n    return work()", []),
    "before a break": ("for _ in [0]:\n    with tf.GradientTape():\n        work()\n        break", []),
    "before a finally": ("try:\n    work()\nfinally:\n    done.append('clean-up')", ["clean-up"]),
    "entering a block": ("with Scope():\n    more()", ["clean-up"]),
    "entering a block of the user's": (
        "class Own(tf.GradientTape):\n    def __enter__(self):\n        super().__enter__()\n        work()\n"
        "with Own():\n    more()",
        [],
    ),
    "a generator": ("for _ in items():\n    pass\nmore()", ["clean-up"]),
    "a destructor": ("Doomed()\nmore()", []),
}


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize(("body", "clean_up"), BODIES.values(), ids=BODIES)
def test_an_interrupt_skips_no_clean_up(body, clean_up):
    names, interrupts = {"signal": signal, "tf": tf, "done": []}, Interrupts()
    exec(compile(LIBRARY, "site-packages/library.py", "exec"), names)
    exec("def step():\n    " + f"{body}\ndone.append('too late')".replace("\n", "\n    "), names)
    with pytest.raises(KeyboardInterrupt), interrupts.held():
        interrupts.allow(sys._getframe())
        names["step"]()
    assert names["done"] == ["work", *clean_up]
    assert not record.could_possibly_record()
