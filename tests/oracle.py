"""What `@tf.function` really does to a program's `step`."""

import ast
import contextlib
import io
import itertools
import linecache

import numpy as np
import tensorflow as tf

TOO_MANY_TRACES = 5
_numbers = itertools.count()


def _definition(scope, target):
    for name in target.split("."):
        definitions = (node for node in ast.walk(scope) if isinstance(node, ast.FunctionDef | ast.ClassDef))
        scope = next(node for node in definitions if node.name == name)
    return scope


def _run(program, target, as_graph):
    tf.random.set_seed(None)  # another test's seed would change what random operations do
    tree = ast.parse(program)
    step = _definition(tree, target)
    own = [each for each in step.decorator_list if ast.unparse(each).startswith("tf.function")]
    if own and not as_graph:
        step.decorator_list.remove(own[0])
    elif as_graph and not own:
        step.decorator_list.append(ast.parse("as_graph", mode="eval").body)
    text, path, graphs = ast.unparse(tree), f"<program {next(_numbers)}>", []
    linecache.cache[path] = (len(text), None, f"{text}\n".splitlines(True), path)  # AutoGraph reads the text again

    def decorate(function):
        graphs.append(tf.function(function))
        return graphs[-1]

    names = {"__name__": "__main__", "np": np, "tf": tf, "as_graph": decorate}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(text, path, "exec"), names)
    leaves = [np.asarray(leaf) for leaf in tf.nest.flatten(names["result"])]
    return leaves, printed.getvalue(), sum(graph.experimental_get_tracing_count() for graph in graphs)


def _equal(a, b):
    if a.shape != b.shape:
        return False
    return np.allclose(a, b, atol=1e-6) if a.dtype.kind == b.dtype.kind == "f" else np.array_equal(a, b)


def truth(program, target="step"):
    """One of "same", "raises", "differs" and "retraces". The program must run eagerly."""
    expected, expected_text, _ = _run(program, target, as_graph=False)
    try:
        actual, text, traces = _run(program, target, as_graph=True)
    except Exception:
        return "raises"
    if text != expected_text or len(actual) != len(expected) or not all(map(_equal, actual, expected)):
        return "differs"
    return "retraces" if traces >= TOO_MANY_TRACES else "same"
