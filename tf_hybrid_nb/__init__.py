"""Find, repair and prove the TensorFlow functions in a notebook that can become graphs."""

__version__ = "0.1.0"
