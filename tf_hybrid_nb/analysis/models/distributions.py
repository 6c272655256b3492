"""TensorFlow Probability's distributions, whose results have the dtype of their parameters."""

from __future__ import annotations

from tf_hybrid_nb.analysis.domain import dtypes
from tf_hybrid_nb.analysis.domain.values import ANY_SHAPE, Instance, Py, Shaped, Tensor, Value
from tf_hybrid_nb.analysis.models import arithmetic
from tf_hybrid_nb.analysis.models.invocation import Invocation

_PARAMETERS = object()
_OF_A_VALUE = frozenset(["log_prob", "prob", "cdf", "log_cdf", "survival_function", "log_survival_function"])
_STATISTICS = frozenset(["entropy", "cross_entropy", "kl_divergence", "mean", "stddev", "variance"])
_OF_CLASSES = ("Categorical", "Bernoulli")  # they cast a value of any dtype, and draw int32
_WRAPPERS = ("Independent", "Sample", "MixtureSameFamily", "TransformedDistribution")


def is_one(value: Value) -> bool:
    return isinstance(value, Instance) and value.library.startswith("tensorflow_probability.distributions.")


def initialise(call: Invocation, made: Instance) -> None:
    given = [each for each in call.leaves if isinstance(each, Shaped) and not dtypes.is_integer(each.dtype)]
    is_plain = all(isinstance(each, Py) for each in call.leaves)
    found = {each.dtype for each in given} if not is_plain else {"float32"}
    if len(found) == 1 and _name(made) not in _WRAPPERS and ("dtype" not in call.kwargs or takes_any_dtype(made)):
        call.m.poke(made, _PARAMETERS, Shaped(found.pop()))


def float_dtype(distribution: Instance) -> str | None:
    return getattr(getattr(distribution.slots.get(_PARAMETERS), "value", None), "dtype", None)


def takes_any_dtype(distribution: Instance) -> bool:
    return _name(distribution) in _OF_CLASSES


def takes_a_value(method: str) -> bool:
    return method in _OF_A_VALUE


def method(call: Invocation, distribution: Instance) -> Value | None:
    m, dtype = call.m, float_dtype(distribution)
    if call.name not in (*_OF_A_VALUE, *_STATISTICS):
        return None
    m.work(5)
    if takes_a_value(call.name) and not takes_any_dtype(distribution):
        arithmetic.check_mixing(m, [call.first, Tensor(dtype, ANY_SHAPE, True)], call.site)
    return m.tensor(dtype)


def _name(distribution: Instance) -> str:
    return distribution.library.rpartition(".")[2]
