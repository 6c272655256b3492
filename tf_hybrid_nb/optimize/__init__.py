"""Measuring a program, and racing its rewrites. This runs the user's code, in processes of its own."""
