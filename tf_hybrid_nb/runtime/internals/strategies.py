"""The private names through which a trial sees `tf.distribute`."""

from __future__ import annotations

from types import CodeType
from typing import Any

import tensorflow as tf
from tensorflow.python.distribute import distribute_lib

Strategy: Any = distribute_lib.StrategyBase
RUN_CODE: CodeType = Strategy.run.__code__
# All their replicas are in this process, and so are all their variables.
_LOCAL = (tf.distribute.MirroredStrategy, tf.distribute.OneDeviceStrategy, distribute_lib._DefaultDistributionStrategy)


def is_local(strategy: Any) -> bool:
    return issubclass(type(strategy), _LOCAL)


def in_scope() -> Any:
    return tf.distribute.get_strategy() if tf.distribute.has_strategy() else None


def in_replica() -> bool:
    return bool(tf.distribute.has_strategy() and not tf.distribute.in_cross_replica_context())
