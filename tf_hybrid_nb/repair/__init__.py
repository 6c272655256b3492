"""Rewrites that let a function become a graph and mean the same.

To write a repair, read `conversion` (the registry), `draft` (the edits) and `code` (the templates).
"""
