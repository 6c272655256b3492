"""A function and its calls as the subject of a trial."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

import tensorflow as tf

from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.calls import Call, name_of
from tf_hybrid_nb.runtime.trial.installing import Rewrite
from tf_hybrid_nb.runtime.trial.options import MIN_CALLS
from tf_hybrid_nb.runtime.trial.subject import Replay, Subject


def function_subject(calls: Sequence[Call], rewrite: Rewrite | None = None) -> Subject:
    """Against the rewrite, or else against a bare `tf.function`."""
    replayed = list(islice(cycle(calls), max(len(calls), MIN_CALLS)))
    rare = frozenset(at for at, call in enumerate(replayed) if call.rare)

    def graph(box: Sandbox) -> Replay:
        if rewrite is None:
            return Replay(_decorated(replayed), rare)
        rewrite.install(box)
        bare = _decorated(replayed)
        return Replay([rewrite.replay(call, otherwise) for call, otherwise in zip(replayed, bare, strict=True)], rare)

    roots = [root for call in calls for root in call.roots()]
    return Subject(
        name_of(calls[0]),
        roots,
        lambda box: Replay(replayed, rare),
        graph,
        repaired=rewrite is not None,
        first_call=calls[0],
        late=frozenset(at for at, call in enumerate(replayed) if call.late),
        rare=rare,
    )


def _decorated(calls: Sequence[Call]) -> list[Call]:
    graphs = {id(call.function): tf.function(call.function) for call in calls}
    return [
        replace(call, function=graphs[id(call.function)])
        if call.decorator is None
        else replace(call, function=call.decorator, args=call.args[call.method :], method=False)
        for call in calls
    ]
