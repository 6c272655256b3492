"""Exported files, used as a program that has only the file would."""

import warnings

import numpy as np
import pytest
import tensorflow as tf

from tf_hybrid_nb import ExportError, export


def failure(*args, **options):
    with pytest.raises(ExportError) as raised:
        export(*args, **options)
    return raised.value.report


def interpreter(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return tf.lite.Interpreter(path)


def served(report, *inputs):
    """The outputs by name."""
    named = {port.name: value for port, value in zip(report.inputs, inputs, strict=True)}
    if report.format == "TFLite":
        return interpreter(report.path).get_signature_runner("serving_default")(**named)
    model = tf.saved_model.load(report.path)
    outputs = model.signatures["serving_default"](**{name: tf.constant(value) for name, value in named.items()})
    return {name: np.asarray(value) for name, value in outputs.items()}


def note(report, start):
    (found,) = (each for each in report.notes if each.startswith(start))
    return found
