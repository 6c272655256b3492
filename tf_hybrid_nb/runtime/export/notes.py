"""What someone who ships the file should know, though it passed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence

from tf_hybrid_nb.export_report import ExportedFile, Variant
from tf_hybrid_nb.runtime.export.building import Build, Setback
from tf_hybrid_nb.runtime.export.lines import Line
from tf_hybrid_nb.runtime.export.signature import Signature

_FEW_ROWS = 100
_WHY_FIXED = {
    Setback.TRACING: "the function cannot be traced with a free one",
    Setback.EAGER: "the function fails on other sizes",
    Setback.CONVERTING: "TFLite cannot convert this graph with a free one",
    Setback.VALIDATING: "with a free one the file failed validation",
}


def on_comparison(build: Build, file: ExportedFile) -> Iterator[str]:
    skipped = [check.name for check in file.outputs if not check.compared]
    if random := [name for name in skipped if any(name in each for each in build.random)]:
        yield (
            f"The call draws random numbers{_at(build.inspection.draws())}, so the values of {_listed(random)} "
            "were not compared: only their ranks and dtypes, and that they are finite."
        )
    if empty := [name for name in skipped if name not in random]:
        yield f"No call gave any value in {_listed(empty)}, so nothing was compared there. Give `--data` that does."


def on_signature(signature: Signature, build: Build, setbacks: Sequence[Setback], *, is_batched: bool) -> Iterator[str]:
    layout = build.layout
    if layout.fixed_batch is not None:
        why = _WHY_FIXED[max(setback.stage for setback in setbacks)]
        what = "batch size" if is_batched else "first dimension"
        yield f"The {what} is fixed at {layout.fixed_batch}, as in the call, because {why}."
    if layout.narrowed:
        yield f"The file takes {_listed(layout.narrowed)} as float32, since the graph does not work with float64."
    if fixed := list(dict.fromkeys([*signature.constants, *(build.frozen or ())])):
        yield f"Fixed in the graph: {_listed(fixed)}. Pass a tensor for what should be an input."
    if build.frozen is None:
        yield "The globals and attributes that are fixed in the graph cannot be listed while a debugger is active."


def on_graph(build: Build, *, is_tflite: bool, keeps_state: bool) -> Iterator[str]:
    inspection = build.inspection
    if build.made_variables:
        yield "The call created variables, so the file holds their initial values. Has the model been trained?"
    if build.stopped_augmenting:
        yield (
            "The function calls a Keras model without `training`. It was exported and compared as `predict` runs it, "
            "with any random augmentation off. Pass `training=True` to keep that on."
        )
    if changes := inspection.state_changes():
        yield f"Each call changes variables{_at(changes)}. If that is a layer in training mode, pass `training=False`."
    if changes and (seeded := inspection.seeded_draws()):
        yield (
            f"The file draws random numbers{_at(seeded)}, so one input gives another result in each call. "
            "If that is dropout or augmentation, pass `training=False`."
        )
    if is_tflite and (checks := inspection.checks()):
        yield (
            f"TFLite drops the check{_at(checks)}. Where your function raises, the file carries on, "
            "and may return NaN or a wrong value. Check the input in your app."
        )
    if prints := inspection.dropped_prints():
        yield f"The file leaves out the printing{_at(prints)}."
    if keeps_state:
        yield "TFLite keeps a recurrent state between calls. Call `reset_all_variables()` before each, as here."


def on_files(files: Sequence[ExportedFile], paths: Mapping[Variant, str], rows: int) -> Iterator[str]:
    baseline, *quantized = files
    for file in quantized:
        if file.failure:
            path = paths[file.variant]
            older = f" `{path}` is from an earlier export." if os.path.exists(os.path.expanduser(path)) else ""
            yield f"The {file.variant} file was not written: {file.failure}.{older}"
        elif file.size and baseline.size and file.size > 0.95 * baseline.size:
            yield f"The {file.variant} file is hardly smaller, or larger: quantising gains little on small tensors."
        if file.variant == "int8" and file.size and rows < _FEW_ROWS:
            yield f"int8 was calibrated on only {rows} rows, and clips what lies outside their range. Give more data."


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _at(lines: Sequence[Line]) -> str:
    spelt = [f"`{text}`" + (f" (line {place.line})" if place else "") for place, text in lines if text]
    return f" at {', '.join(spelt)}" if spelt else ""
