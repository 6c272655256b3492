"""An export from start to end."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from tf_hybrid_nb.export_report import QUANTIZATIONS, Export, ExportedFile, Problem, Refusal, Variant, is_tflite
from tf_hybrid_nb.runtime.export import data, destination, notes, positions
from tf_hybrid_nb.runtime.export.batches import Batch, Batching
from tf_hybrid_nb.runtime.export.building import Build, Setback, build, port
from tf_hybrid_nb.runtime.export.fresh import FreshProcess, WorkerError
from tf_hybrid_nb.runtime.export.inspection import reason
from tf_hybrid_nb.runtime.export.job import Job
from tf_hybrid_nb.runtime.export.layout import layouts
from tf_hybrid_nb.runtime.export.signature import Signature
from tf_hybrid_nb.runtime.export.validation import Validator
from tf_hybrid_nb.runtime.trial.privacy import Private, native_log_hidden

_CALIBRATION_BATCHES = 200


@native_log_hidden()
def run(job: Job) -> Export:
    """Whatever stands in the way comes back as a problem in the report."""
    report = Export.of(job.name, job.path)
    given = [(call.function, call.args, call.kwargs) for call in job.calls]
    job = replace(job, private=Private(given, job.labels, [metric.function for metric in job.metrics]))
    try:
        paths = _paths(job)
        signature = Signature(job.calls)
        with destination.staging(job.path) as folder, FreshProcess() as process:
            return _Pipeline(job, signature, folder, process).run(report, paths)
    except Refusal as refusal:
        return replace(report, problems=(refusal.problem,))
    except OSError as error:
        return replace(report, problems=(Problem("usage", f"`{job.path}` cannot be written: {error.strerror}."),))


def _paths(job: Job) -> dict[Variant, str]:
    """One quantised file takes the path. Several stand beside the float one."""
    if unknown := [mode for mode in job.quantize if mode not in QUANTIZATIONS]:
        raise Refusal("usage", f"`{unknown[0]}` is no quantisation. Choose from {', '.join(QUANTIZATIONS)}.")
    if job.quantize and not is_tflite(job.path):
        raise Refusal("usage", "Only TFLite files are quantised. Give a path that ends in `.tflite`.")
    if not all(limit is None or 0 <= limit < math.inf for limit in (job.rtol, job.atol)):
        raise Refusal("usage", "`rtol` and `atol` must be finite and not negative.")
    modes = list(dict.fromkeys(job.quantize))
    paths: dict[Variant, str] = {modes[0]: job.path} if len(modes) == 1 else {"float": job.path}
    if len(modes) > 1:
        paths.update({mode: destination.sibling(job.path, mode) for mode in modes})
    for path in paths.values():
        destination.check(path, force=job.force)
    return paths


class _Pipeline:
    def __init__(self, job: Job, signature: Signature, folder: Path, process: FreshProcess) -> None:
        self._job, self._signature, self._folder, self._process = job, signature, folder, process
        self._batching = Batching(signature.calls)
        self._is_tflite = is_tflite(job.path)
        self._setbacks: list[Setback] = []
        if not all(map(self._batching.size, signature.calls)):
            raise Refusal("usage", "A call has an empty batch, on which nothing can be validated.")
        self._data = self._read_data()
        job.private.add([batch.inputs for batch in self._data.batches], self._data.labels)

    def run(self, report: Export, paths: dict[Variant, str]) -> Export:
        built, validator, baseline = self._best_float()
        files = [baseline]
        if not baseline.failure:
            files += [self._quantized(built, validator, variant) for variant in paths if variant != "float"]
        batch = self._batch_size(built)
        rows = sum(self._batching.size(each.inputs) if batch else 1 for each in self._data.batches)
        main = next((file for file in files if paths.get(file.variant) == report.path), baseline)
        report = replace(
            report,
            inputs=tuple(port(name, spec) for name, spec in built.layout.specs.items()),
            outputs=built.outputs,
            files=tuple(files),
            rows=rows,
            batch=batch,
            eager_latency=built.eager_latency,
        )
        if main.failure:
            return replace(report, problems=(_failed(main),))
        for index, file in enumerate(files):
            if file.variant in paths and not file.failure:
                destination.publish(self._staged(built, file.variant), paths[file.variant], force=self._job.force)
                files[index] = replace(file, path=paths[file.variant])
        remarks = (
            *notes.on_comparison(built, baseline),
            *notes.on_signature(self._signature, built, self._setbacks, is_batched=batch is not None),
            *notes.on_graph(built, is_tflite=self._is_tflite, keeps_state=validator.keeps_state),
            *notes.on_files(files, paths, rows),
        )
        return replace(report, files=tuple(files), notes=remarks)

    def _batch_size(self, built: Build) -> int | None:
        size = self._batching.size(built.layout.batches[0].inputs)
        has_rows = any(output.shape[:1] == (size,) for output in built.expected[0].values())
        return size if self._batching.names and has_rows else None

    def _read_data(self) -> data.Data:
        job, calls = self._job, self._signature.calls
        if job.data is None:
            return data.Data([Batch(call) for call in calls])
        job.progress("Reading the data", 0, None)
        with job.sandbox([]) as box:  # a dataset's generator or `map` may draw from the global random streams
            return data.read(job.data, calls[0], self._batching, box, partial(job.progress, "Reading the data"))

    def _best_float(self) -> tuple[Build, Validator, ExportedFile]:
        """The first layout whose unquantised file passes, or else the last that got as far as validation."""
        labels = self._data.labels if self._job.labels is None else self._job.labels
        failed = None
        for attempt, layout in enumerate(layouts(self._signature, self._batching, self._data.batches)):
            try:
                built = build(self._job, self._signature, layout, self._folder / str(attempt))
                validator = Validator(self._job, built, self._batching, labels, self._process)
                file = validator.validate(self._made_float(built), "float")
            except Setback as setback:
                self._setbacks.append(setback)
                continue
            if not file.failure:
                return built, validator, file
            failed = built, validator, file
            self._setbacks.append(Setback(Setback.VALIDATING, Refusal("validation", file.failure)))
        if failed is None:
            raise max(reversed(self._setbacks), key=lambda setback: setback.stage).refusal
        return failed

    def _made_float(self, built: Build) -> Path:
        try:
            return self._convert(built, "float") if self._is_tflite else built.saved_model
        except WorkerError as error:
            raise Setback(
                Setback.CONVERTING, built.inspection.conversion_refusal(str(error), self._job.private)
            ) from None

    def _quantized(self, built: Build, validator: Validator, variant: Variant) -> ExportedFile:
        try:
            return validator.validate(self._convert(built, variant), variant)
        except WorkerError as error:
            return ExportedFile(
                variant, failure=f"the converter failed: {self._job.private.masked(reason(str(error)))}"
            )

    def _convert(self, built: Build, variant: Variant) -> Path:
        self._job.progress(f"Converting the {variant} file", 0, None)
        batches = built.layout.batches if variant == "int8" else []
        spread = batches[:: math.ceil(len(batches) / _CALIBRATION_BATCHES) or 1]
        path = self._staged(built, variant)
        self._process.ask("convert", str(built.saved_model), str(path), variant, list(map(built.layout.fed, spread)))
        positions.put_in_order(path, list(built.layout.specs), [output.name for output in built.outputs])
        return path

    def _staged(self, built: Build, variant: Variant) -> Path:
        return self._folder / f"{variant}.tflite" if self._is_tflite else built.saved_model


def _failed(file: ExportedFile) -> Problem:
    way_out = (
        "`--verify` shows whether the graph itself differs from eager."
        if file.variant == "float"
        else "Return values of different ranges as separate outputs, try a finer quantisation, or give more data."
    )
    limits = " `--rtol` and `--atol` set other limits." if file.outputs else ""
    return Problem("validation", f"The {file.variant} file failed validation: {file.failure}. {way_out}{limits}")
