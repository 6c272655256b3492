"""What the analyser knows of Python, numpy, TensorFlow and Keras."""
