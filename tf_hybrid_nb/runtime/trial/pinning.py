"""Make TensorFlow's random ops give the same numbers eagerly, in a graph and under XLA, so that runs can be compared.

A stateful draw reads a fixed table at a place given by a counter. The counter is a variable, so a graph draws afresh
in each call, and a value that tracing froze still stands out. A stateless draw reads at a place given by its seed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution, patches

_TABLE_SIZE = 65_521  # a prime, so that no layer's width divides it
_STRIDE = 7_919
_SALT_STRIDE = 10_007
_MAX_SEEDED_OPS = 1024
_STATEFUL = (
    *("random_uniform", "random_standard_normal", "truncated_normal", "parameterized_truncated_normal"),
    *("random_uniform_int", "random_shuffle", "multinomial", "random_gamma", "random_poisson_v2"),
)


class Pins:
    """For one run. With `pinned=False`, draws are only noted. Each `salt` gives other numbers."""

    def __init__(self, user_seed: int | None, *, pinned: bool = True, salt: int = 0) -> None:
        self.stateful = 0  # draws made eagerly, and ops traced
        self.stateless = 0
        self.unpinned = False  # some numbers are not the same from run to run
        self.unpinned_under_xla = False
        self._user_seed = user_seed
        self._pinned = pinned
        self._offset = salt * _SALT_STRIDE
        self._counter = execution.plain_variable(0, tf.int64)
        self._executed = execution.plain_variable(tf.zeros([_MAX_SEEDED_OPS]), tf.float32)
        self._ops_by_seed: defaultdict[tuple[Any, ...], list[int]] = defaultdict(list)
        self._seeded_ops = 0
        self._constants: dict[tuple[object, str], Any] = {}

    def repeated_a_seed(self) -> bool:
        """Whether two ops with one seed ran since the last time. In a graph, each starts the same stream anew."""
        twins = [ops for ops in self._ops_by_seed.values() if len(ops) > 1]
        if not twins:
            return False
        executed = self._executed.numpy()
        self._executed.assign(tf.zeros_like(self._executed))
        return any(np.count_nonzero(executed[ops]) > 1 for ops in twins)

    @contextmanager
    def applied(self) -> Iterator[None]:
        get_seed = execution.SEEDS.get_seed

        def users_seed(op_seed: Any) -> Any:
            return (None, None) if op_seed is None and self._user_seed is None else get_seed(op_seed)

        stateful, stateless = execution.STATEFUL_DRAWS, execution.STATELESS_DRAWS
        unpinned = () if self._pinned else _STATEFUL
        replacements = [(stateful, name, self._noted(getattr(stateful, name), "unpinned")) for name in unpinned]
        replacements += [
            (owner, name, self._noted(getattr(owner, name), "unpinned_under_xla"))
            for owner, name in execution.OTHER_STATELESS_DRAWS
        ]
        if self._pinned:
            replacements += [(stateful, name, getattr(self, f"_{name}")) for name in _STATEFUL]
            replacements += [
                (execution.SEEDS, "get_seed", users_seed),
                (stateless, "stateless_random_get_key_counter", _unscrambled),
                (stateless, "stateless_random_uniform_v2", self._stateless("uniform")),
                (stateless, "stateless_random_normal_v2", self._stateless("normal")),
                (stateless, "stateless_truncated_normal_v2", self._stateless("truncated")),
            ]
        with execution.instead_of_seeding(lambda: self._counter.assign(0)), patches.all_diverted(replacements):
            yield

    def _noted(self, draw: Callable[..., Any], flag: str) -> Callable[..., Any]:
        def noted(*args: Any, **kwargs: Any) -> Any:
            setattr(self, flag, True)
            self.stateful += flag == "unpinned"
            return draw(*args, **kwargs)

        return noted

    def _stateless(self, table: str) -> Callable[..., Any]:
        def draw(shape: Any, key: Any, counter: Any, alg: Any, dtype: Any = tf.float32, name: Any = None) -> Any:
            self.stateless += 1
            words = tf.bitcast(tf.concat([key, counter[:1]], 0), tf.int64) % _TABLE_SIZE
            return self._numbers(table, shape, dtype, words[0] * 31 + words[1] * _STRIDE)

        return draw

    def _draw(self, table: str, shape: Any, dtype: Any, seed: Any, seed2: Any) -> Any:
        return self._numbers(table, shape, dtype, self._advance(table, seed, seed2))

    def _advance(self, table: str, seed: Any, seed2: Any) -> Any:
        self.stateful += 1
        if (seed or seed2) and not tf.executing_eagerly() and self._seeded_ops < _MAX_SEEDED_OPS:
            self._ops_by_seed[table, seed, seed2].append(self._seeded_ops)
            self._executed.assign_add(tf.one_hot(self._seeded_ops, _MAX_SEEDED_OPS))
            self._seeded_ops += 1
        self._counter.assign_add(_STRIDE)
        return self._counter.read_value()

    def _numbers(self, table: str, shape: Any, dtype: Any, offset: Any) -> Any:
        # Each graph gets its own constant: an initialiser that captured one could not be lifted out, as XLA needs.
        key = None if tf.executing_eagerly() else tf.compat.v1.get_default_graph(), table
        if key not in self._constants:
            self._constants[key] = tf.constant(_tables()[table])
        places = (tf.range(tf.reduce_prod(tf.cast(shape, tf.int64))) + offset + self._offset) % _TABLE_SIZE
        return tf.cast(tf.reshape(tf.gather(self._constants[key], places), shape), dtype)

    def _random_uniform(self, shape: Any, dtype: Any, seed: Any = 0, seed2: Any = 0, name: Any = None) -> Any:
        return self._draw("uniform", shape, dtype, seed, seed2)

    def _random_standard_normal(self, shape: Any, dtype: Any, seed: Any = 0, seed2: Any = 0, name: Any = None) -> Any:
        return self._draw("normal", shape, dtype, seed, seed2)

    def _truncated_normal(self, shape: Any, dtype: Any, seed: Any = 0, seed2: Any = 0, name: Any = None) -> Any:
        return self._draw("truncated", shape, dtype, seed, seed2)

    def _parameterized_truncated_normal(
        self, shape: Any, means: Any, stdevs: Any, minvals: Any, maxvals: Any, seed: Any = 0, seed2: Any = 0, **_: Any
    ) -> Any:
        # Each parameter is a scalar or has one value for each row.
        rows = tf.concat([[-1], tf.ones([tf.size(shape) - 1], tf.int32)], 0)
        parameters = (tf.broadcast_to(tf.reshape(each, rows), shape) for each in (means, stdevs, minvals, maxvals))
        key = self._stateless_seed("parameterized", seed, seed2)
        return tf.random.stateless_parameterized_truncated_normal(shape, key, *parameters)

    def _random_gamma(self, shape: Any, alpha: Any, seed: Any = 0, seed2: Any = 0, name: Any = None) -> Any:
        key = self._stateless_seed("gamma", seed, seed2)
        return tf.raw_ops.StatelessRandomGammaV2(shape=_for_each(shape, alpha), seed=key, alpha=alpha)

    def _random_poisson_v2(
        self, shape: Any, rate: Any, seed: Any = 0, seed2: Any = 0, dtype: Any = tf.int64, name: Any = None
    ) -> Any:
        key = self._stateless_seed("poisson", seed, seed2)
        return tf.raw_ops.StatelessRandomPoisson(shape=_for_each(shape, rate), seed=key, lam=rate, dtype=dtype)

    def _stateless_seed(self, kind: str, seed: Any, seed2: Any) -> Any:
        """For a draw that rejects samples, and so cannot be read from a table."""
        self.unpinned_under_xla = True
        return tf.stack([self._advance(kind, seed, seed2), tf.constant(self._offset, tf.int64)])

    def _random_uniform_int(
        self, shape: Any, minval: Any, maxval: Any, seed: Any = 0, seed2: Any = 0, name: Any = None
    ) -> Any:
        share = self._draw("uniform", shape, tf.float64, seed, seed2)
        return minval + tf.cast(share * tf.cast(maxval - minval, tf.float64), minval.dtype)

    def _random_shuffle(self, value: Any, seed: Any = 0, seed2: Any = 0, name: Any = None) -> Any:
        value = tf.convert_to_tensor(value)
        if value.shape.rank == 0:
            return value
        keys = self._draw("uniform", tf.shape(value)[:1], tf.float32, seed, seed2)
        return tf.ensure_shape(tf.gather(value, tf.argsort(keys, stable=True)), value.shape)

    def _multinomial(
        self, logits: Any, num_samples: Any, seed: Any = 0, seed2: Any = 0, output_dtype: Any = None, name: Any = None
    ) -> Any:
        shape = [tf.shape(logits)[0] if logits.shape[0] is None else logits.shape[0], num_samples]
        shares = self._draw("uniform", shape, tf.float32, seed, seed2)
        bounds = tf.cumsum(tf.nn.softmax(tf.stop_gradient(tf.cast(logits, tf.float32))), axis=1)[:, :-1]
        return tf.reduce_sum(tf.cast(shares[:, :, None] > bounds[:, None, :], output_dtype or tf.int64), axis=2)


def _for_each(shape: Any, parameter: Any) -> Any:
    """The stateful ops draw `shape` for each element of their parameter."""
    shape = tf.convert_to_tensor(shape)
    return tf.concat([shape, tf.shape(parameter, shape.dtype)], 0)


def _unscrambled(seed: Any, name: Any = None) -> tuple[Any, Any]:
    """XLA derives another key from a seed than the CPU does."""
    words = tf.bitcast(tf.cast(seed, tf.int64), tf.uint64)
    return words[:1], tf.concat([words[1:], words[:1]], 0)


@cache
def _tables() -> dict[str, Any]:
    generator = np.random.default_rng(0)
    normal = generator.standard_normal(2 * _TABLE_SIZE)
    tables = {
        "uniform": generator.uniform(1e-6, 1 - 1e-6, _TABLE_SIZE),
        "normal": normal[:_TABLE_SIZE],
        "truncated": normal[np.abs(normal) < 2][-_TABLE_SIZE:],
    }
    return {name: table.astype(np.float32) for name, table in tables.items()}
