"""Repairs of code that is slow in a way that no decorator mends."""
