"""Stand-ins for Keras's checks for a GPU, and for cuDNN's kernel. All else is real, XLA included, and on the CPU."""

import tensorflow as tf
from keras.src.backend.tensorflow import rnn

_DEVICES = [tf.config.PhysicalDevice(f"/physical_device:{kind}:0", kind) for kind in ("CPU", "GPU")]


def stand_in(monkeypatch):
    def kernel(**_):
        """Keras has checked the mask by now, or put that check into the graph. It goes on with its plain loop."""
        raise tf.errors.NotFoundError(None, None, "no kernel")

    def devices(kind=None):
        return [each for each in _DEVICES if kind in (None, each.device_type)]

    monkeypatch.setattr(rnn, "_is_gpu_available", lambda: True)
    monkeypatch.setattr(tf.config, "list_physical_devices", devices)
    monkeypatch.setattr(tf.raw_ops, "CudnnRNNV3", kernel)
