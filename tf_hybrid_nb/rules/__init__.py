"""One hazard a file: its id, detection, explanation and examples."""
