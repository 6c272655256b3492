"""An exception from the code under trial, in plain words and at the user's line."""

from __future__ import annotations

import linecache
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from tf_hybrid_nb.report import Place
from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.places import Locator

_NO_VALUE = "a tensor's value, which does not exist while TensorFlow traces"
_PLAIN_WORDS = {
    r"Tensor' object has no attribute 'numpy'|numpy\(\) is only available": f"`.numpy()` needs {_NO_VALUE}",
    r"Cannot convert a symbolic .*to a numpy array": f"NumPy needs {_NO_VALUE}",
    r"Using a symbolic .* as a Python `bool`": f"a Python condition needs {_NO_VALUE}",
    r"Iterating over a symbolic": f"unpacking or iterating in Python needs {_NO_VALUE}",
    r"format string passed to \w*Tensor|must be real number, not \w*Tensor": f"Python needs {_NO_VALUE}",
    r"not \w*Tensor$|Tensor' object cannot be interpreted as an integer": f"Python needs {_NO_VALUE}",
    r"Tensor'? object has no attribute '(\w+)'": r"an array has become a tensor, which has no `.\1`",
    r"Tensor' object does not support item assignment": "an array has become a tensor, which cannot be assigned to",
    r"singleton tf.Variables|Creating variables on a non-first": "a graph can create variables in its first call only",
    r"cannot be accessed from here|is out of scope": "a tensor is used outside the graph or loop that made it",
    r"must return zero or more Tensors.*?found return value of type <class '(?:[\w.<>]*\.)?(\w+)'": (
        r"a graph cannot return a `\1`"
    ),
    r"Could not generate a generic TraceType.*?for <?(?:[\w.]*\.)?(\w+)": r"a graph cannot take a `\1` as an argument",
    r"unsupported operations when trying to compile.*?: (\w+) \(No registered": r"XLA has no `\1` op",
    r"maximum recursion depth": "tracing follows both sides of a tensor condition, so the recursion never ends",
}
_MENTIONED_LINE = re.compile(r'File "([^"]+)", line (\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_MAX_LENGTH = 300


@dataclass(frozen=True)
class Failure:
    message: str  # a clause without a full stop
    place: Place | None = None
    excerpt: str = ""


def explain(
    error: BaseException, locate: Locator, *, graph: bool = True, censor: Callable[[str], str] = str
) -> Failure:
    """`censor` is given the error's own words."""
    text = _COLOUR.sub("", str(error))
    frames = [(frame.filename, frame.lineno or 0) for frame in reversed(traceback.extract_tb(error.__traceback__))]
    # An op that fails at run time names its origin only in the message.
    mentioned = [(filename, int(line)) for filename, line in reversed(_MENTIONED_LINE.findall(text))]
    if traced := execution.traced_error(error):
        cause, frames = _COLOUR.sub("", traced[0]), traced[1] + frames
    else:
        cause, frames = f"{type(error).__name__}: {_last_cause(text)}", mentioned + frames
    message = _shortened(censor(_summary(cause)))
    if graph:
        flat = " ".join((cause if traced else f"{cause} {text}").split())
        for pattern, words in _PLAIN_WORDS.items():
            if match := re.search(pattern, flat):
                message = f"{match.expand(words)} ({type(error).__name__})"
                break
    for filename, line in frames:
        excerpt = linecache.getline(filename, line).strip()
        if excerpt and is_user_file(filename) and "__autograph_generated" not in filename:
            return Failure(message, locate(filename, line), excerpt)
    return Failure(message)


def _last_cause(text: str) -> str:
    """The reason in a run-time error, which comes after the stack of the op that failed."""
    if "Graph execution error" in text and (stack := list(_MENTIONED_LINE.finditer(text))):
        text = text[stack[-1].end() :].partition("\n")[2]
    return re.sub(r"\{\{function_node \S+\}\} ?|\[\[.*?\]\]|\[Op:\w+\]( name:)?", "", text).strip()


def _summary(cause: str) -> str:
    """Keras puts the reason between a line of its own and a list of the arguments."""
    cause = re.sub(r"Exception encountered when calling .*\n|(?s:\n\s*(Call a|A)rguments received by.*)", "", cause)
    return " ".join(cause.split()).rstrip(".: ")


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…"
