"""The fresh process: converts, loads and runs exports. It imports neither this package nor the user's code.

Requests arrive pickled on standard input as `(method, arguments)`. Each is answered with `(succeeded, value)`.
"""

from __future__ import annotations

import os
import pickle
import statistics
import time
from typing import Any

_SIGNATURE = "serving_default"
_TIMING_SECONDS, _TIMING_CALLS = 0.2, 50


class Worker:
    def __init__(self) -> None:
        import tensorflow

        self._tf = tensorflow
        self._model: Any = None
        self._serve: Any = None
        self._is_tflite = False

    def convert(self, saved_model: str, path: str, variant: str, calibration: list[dict[str, Any]]) -> None:
        converter = self._tf.lite.TFLiteConverter.from_saved_model(saved_model)
        if variant != "float":
            converter.optimizations = [self._tf.lite.Optimize.DEFAULT]
        if variant == "float16":
            converter.target_spec.supported_types = [self._tf.float16]
        if variant == "int8":
            converter.representative_dataset = lambda: iter(calibration)
        content = converter.convert()
        with open(path, "wb") as file:
            file.write(content)

    def load(self, path: str) -> str:
        """Returns the name of the package that runs the file."""
        self._is_tflite = os.path.isfile(path)
        if not self._is_tflite:
            self._model = self._tf.saved_model.load(path)
            self._serve = self._model.signatures[_SIGNATURE]
            return "tensorflow"
        try:
            from ai_edge_litert import interpreter as lite

            runtime = "ai_edge_litert"
        except ImportError:
            lite, runtime = self._tf.lite, "tensorflow"
        self._model = lite.Interpreter(model_path=path)
        self._serve = self._model.get_signature_runner(_SIGNATURE)
        return runtime

    def unload(self) -> None:
        self._model = self._serve = None

    def run(self, inputs: dict[str, Any]) -> dict[str, Any]:
        outputs = self.run_again(inputs)
        if self._is_tflite:  # a fused LSTM would start the next call from this one's state
            self._model.reset_all_variables()
        return outputs

    def run_again(self, inputs: dict[str, Any]) -> dict[str, Any]:
        if self._is_tflite:
            return dict(self._serve(**inputs))
        outputs = self._serve(**{name: self._tf.constant(value) for name, value in inputs.items()})
        return {name: value.numpy() for name, value in outputs.items()}

    def latency(self, inputs: dict[str, Any]) -> float:
        self.run_again(inputs)
        seconds: list[float] = []
        while len(seconds) < _TIMING_CALLS and sum(seconds) < _TIMING_SECONDS:
            start = time.perf_counter()
            self.run_again(inputs)
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds)


def main() -> None:
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # the converter prints
    worker = Worker()
    while requests.peek(1):
        method, arguments = pickle.load(requests)
        try:
            answer = True, getattr(worker, method)(*arguments)
        except Exception as error:
            answer = False, str(error) or type(error).__name__
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    main()
