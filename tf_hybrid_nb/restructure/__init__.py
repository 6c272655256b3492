"""Suggestions that move code into a new graph function: extract, split and fuse."""

from tf_hybrid_nb.restructure.choosing import Suggestions, plan, suggest
from tf_hybrid_nb.restructure.survey import Standing

__all__ = ["Standing", "Suggestions", "plan", "suggest"]
