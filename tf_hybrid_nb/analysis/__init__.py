"""The abstract interpreter. It runs no user code and never imports TensorFlow."""
