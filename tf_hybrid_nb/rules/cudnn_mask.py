"""On a GPU, a recurrent layer gets a mask that cuDNN refuses."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain import frameworks
from tf_hybrid_nb.analysis.domain.events import CudnnRun, MaskMade, Padding
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.report import Effect
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee

_PADS = {"left": "this pads on the left", "right": "this pads on the right", "unknown": "this may pad on either side"}


def _masked(function: FunctionFacts) -> Iterator[CudnnRun]:
    for trace in function.traces if function.events(CudnnRun) else ():
        has_mask = False
        for event in trace.events:
            has_mask = has_mask or isinstance(event, MaskMade)
            if isinstance(event, CudnnRun) and (has_mask or event.is_given_mask):
                yield event


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    sides = {each.side: each.site for each in function.events(Padding)}
    if sides.keys() == {"right"}:
        return
    effect: Effect = "raises" if sides.keys() == {"left"} else "unknown"
    for run in _masked(function):
        message = (
            f"On a GPU, {callee(run.made)} takes only sequences that are padded on the right, and "
            f"{'these are padded on the left' if effect == 'raises' else 'the code does not show that these are'}. "
            "Eagerly Keras falls back to a slower kernel, but a graph raises. Pass `use_cudnn=False`, or pad with "
            '`padding="post"`.'
        )
        related = ((run.site, "it gets the mask here"), *((site, _PADS[side]) for side, site in sides.items()))
        yield Hazard(RULE, run.made, effect, message, run, related)


def keep_cudnn_out(conversion: Conversion, hazard: Hazard) -> None:
    """The layer then always runs the kernel that it fell back to. Keras leaves the option out of a layer's config."""
    assert isinstance(hazard.event, CudnnRun)
    if any(name.endswith((".clone_model", ".load_model")) for name in conversion.analysis.symbols()):
        raise Decline("a model that is cloned or loaded loses `use_cudnn`")
    if hazard.event.is_copied and frameworks.keras_is_before(3, 13):
        raise Decline("in this version of Keras, `Bidirectional` may lose `use_cudnn`")
    conversion.draft.add_keywords(hazard.site, {"use_cudnn": "False"})


RULE = Rule(
    "cudnn-mask",
    "On a GPU, a recurrent layer gets a mask that cuDNN refuses.",
    explanation="""
    Where there is a GPU, Keras 3 hands an `LSTM` or `GRU` with the default activations to cuDNN, which needs all
    padding on the right. `pad_sequences` puts it on the left unless told otherwise. Eagerly Keras catches the refusal
    and runs its plain loop. In a graph nothing catches it.

    It is reported with or without a GPU at hand, since notebooks move, and the fix changes nothing on a CPU. Where the
    code does not show how the data is padded, or pads on both sides, the function is `uncertain`.
    """,
    hazard="""
    tokens = tf.keras.utils.pad_sequences([[1, 2, 3], [2]])
    embedding = tf.keras.layers.Embedding(4, 2, "ones", mask_zero=True)
    lstm = tf.keras.layers.LSTM(2, kernel_initializer="ones", recurrent_initializer="ones")

    def step(batch):
        return lstm(embedding(batch))

    result = step(tokens)
    """,
    repaired="""
    tokens = tf.keras.utils.pad_sequences([[1, 2, 3], [2]])
    embedding = tf.keras.layers.Embedding(4, 2, "ones", mask_zero=True)
    lstm = tf.keras.layers.LSTM(2, kernel_initializer="ones", recurrent_initializer="ones", use_cudnn=False)

    @tf.function
    def step(batch):
        return lstm(embedding(batch))

    result = step(tokens)
    """,
    harmless="""
    tokens = tf.keras.utils.pad_sequences([[1, 2, 3], [2]], padding="post")
    embedding = tf.keras.layers.Embedding(4, 2, "ones", mask_zero=True)
    lstm = tf.keras.layers.LSTM(2, kernel_initializer="ones", recurrent_initializer="ones")

    def step(batch):
        return lstm(embedding(batch))

    result = step(tokens)
    """,
    detect=detect,
    repairers=(keep_cudnn_out,),
)
