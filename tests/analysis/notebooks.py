"""Small notebooks, and their reports."""

import textwrap

from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

IMPORTS = "import numpy as np\nimport tensorflow as tf"


def notebook(*cells, folder=None, root=None):
    """The imports are cell 1."""
    texts = (textwrap.dedent(text).strip("\n") for text in (IMPORTS, *cells))
    return Document(tuple(Cell(text, number) for number, text in enumerate(texts, 1)), folder=folder, root=root)


def functions(*cells, folder=None, root=None, **options):
    report = engine.check(notebook(*cells, folder=folder, root=root), **options)
    return {function.name: function for function in report.functions}


def step(*cells, **options):
    return next(each for name, each in functions(*cells, **options).items() if name.rpartition(".")[2] == "step")


def rules_of(function):
    return [finding.rule for finding in function.findings]
