"""Load a written file in the fresh process, run it, and judge each output."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tf_hybrid_nb.export_report import ExportedFile, OutputCheck, Variant
from tf_hybrid_nb.runtime.export import agreement
from tf_hybrid_nb.runtime.export.agreement import Pairs, Tolerance
from tf_hybrid_nb.runtime.export.batches import Batch, Batching, joined
from tf_hybrid_nb.runtime.export.building import Build
from tf_hybrid_nb.runtime.export.channels import Array, Channels
from tf_hybrid_nb.runtime.export.fresh import FreshProcess, WorkerError
from tf_hybrid_nb.runtime.export.inspection import reason
from tf_hybrid_nb.runtime.export.job import Job
from tf_hybrid_nb.runtime.export.scoring import Scorer
from tf_hybrid_nb.runtime.export.signature import Arrays

_GZIP = 31  # zlib's `wbits` for a gzip container


class Validator:
    def __init__(self, job: Job, build: Build, batching: Batching, labels: object, process: FreshProcess) -> None:
        self._job, self._build, self._batching, self._process = job, build, batching, process
        self._tolerance = Tolerance(build.inspection.rounding(), job.rtol, job.atol)
        self.keeps_state = False  # where the graph keeps none
        names = [output.name for output in build.outputs if output.name in build.expected[0]]
        self._expected = {name: self._real_rows([each[name] for each in build.expected]) for name in names}
        with self._running_metrics():
            self._scorer = Scorer(self._expected, labels, job.metrics, job.private)

    def validate(self, path: Path, variant: Variant) -> ExportedFile:
        file = ExportedFile(variant, None, *_sizes(path))
        try:
            runtime = self._process.ask("load", str(path))
            actual, latency = self._run(variant)
        except WorkerError as error:
            cause = self._job.private.masked(reason(str(error)))
            return replace(file, failure=f"it does not run in a fresh process: {cause}")
        if difference := actual[0].keys() ^ self._build.expected[0].keys():
            return replace(file, failure=f"only one of the file and eager has the output `{min(difference)}`")
        with self._running_metrics():
            checks = tuple(self._check(name, [each[name] for each in actual], variant) for name in self._expected)
        failures = [check.failure for check in checks if check.failure]
        return replace(file, latency=latency, outputs=checks, failure="; ".join(failures) or None, runtime=runtime)

    def _run(self, variant: Variant) -> tuple[list[Arrays], float]:
        layout, ask = self._build.layout, self._process.ask
        progress: Callable[[int, int | None], None] = partial(self._job.progress, f"Validating the {variant} file")
        progress(0, len(layout.batches))
        actual = []
        for done, batch in enumerate(layout.batches, 1):
            actual.append({name: _as_array(value) for name, value in ask("run", layout.fed(batch)).items()})
            progress(done, len(layout.batches))
        first = layout.fed(layout.batches[0])
        if not self._build.random[0] and not self._build.inspection.state_changes():
            once, twice = ask("run_again", first), ask("run_again", first)
            self.keeps_state |= any(np.any((once[name] != twice[name]) & (once[name] == once[name])) for name in once)
        latency = ask("latency", first)
        ask("unload")  # Windows cannot rename a file that is mapped
        return actual, latency

    def _check(self, name: str, actual: list[Array], variant: Variant) -> OutputCheck:
        expected = [each[name] for each in self._build.expected]
        steady = [at for at, random in enumerate(self._build.random) if name not in random]
        for at, (want, got) in enumerate(zip(expected, actual, strict=True)):
            if failure := agreement.check_form(name, want, got, random=name in self._build.random[at]):
                return OutputCheck(name, failure=failure)
        if not steady:
            return OutputCheck(name, compared=False)
        every = Pairs(name, [expected[at] for at in steady], [actual[at] for at in steady])
        unpadded = Pairs(name, self._unpadded(expected, steady), self._unpadded(actual, steady))
        channels = Channels(self._build.parts[name], all(map(self._has_rows, self._build.layout.batches, expected)))
        check = agreement.check_values(every, unpadded, channels, variant, self._tolerance)
        if len(steady) < len(expected):
            return replace(check, compared=False)
        real = self._real_rows(actual)
        if real.size and self._scorer.holds_class_scores(name, expected[0].ndim):
            check = replace(check, agreement=agreement.top_agreement(self._expected[name], real))
        return replace(check, scores=self._scorer.scores(name, real))

    def _has_rows(self, batch: Batch, output: Array) -> bool:
        return bool(self._batching.names) and output.shape[:1] == (self._batching.size(batch.inputs),)

    def _unpadded(self, outputs: Sequence[Array], chosen: Iterable[int]) -> list[Array]:
        """Without the rows that only fill a batch."""
        kept = []
        for at in chosen:
            batch, output = self._build.layout.batches[at], outputs[at]
            if rows := self._batching.size(batch.inputs) - batch.spare:
                kept.append(output[:rows] if self._has_rows(batch, output) else output)
        return kept

    def _real_rows(self, outputs: Sequence[Array]) -> Array:
        """An output that is about the whole call, such as the scores of a single sample, is one row."""
        batches = self._build.layout.batches
        as_rows = [
            output[np.newaxis] if output.ndim < 2 and not self._has_rows(batch, output) else output
            for batch, output in zip(batches, outputs, strict=True)
        ]
        return joined(self._unpadded(as_rows, range(len(batches))))

    @contextmanager
    def _running_metrics(self) -> Iterator[None]:
        """A user's metric may have state, as a Keras metric does."""
        if not self._job.metrics:
            yield
            return
        with self._job.sandbox([(metric.name, metric.function) for metric in self._job.metrics]) as box, box.running():
            yield


def _as_array(value: object) -> Array:
    return np.asarray(value, dtype=object) if np.asarray(value).dtype.kind == "S" else np.asarray(value)


def _sizes(path: Path) -> tuple[int, int]:
    """Raw and gzipped. A folder's files count as one stream."""
    compressor, raw, gzipped = zlib.compressobj(wbits=_GZIP), 0, 0
    for member in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        with member.open("rb") as file:
            while chunk := file.read(1 << 20):
                raw += len(chunk)
                gzipped += len(compressor.compress(chunk))
    return raw, gzipped + len(compressor.flush())
