"""Run the tour in a real kernel, print what it shows, and save it as HTML."""

import os
import subprocess
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "build" / "tour.html"


def print_outputs(cell: nbformat.NotebookNode, **_: object) -> None:
    parts = [
        output.text if output.get("name") == "stdout" else output.get("data", {}).get("text/plain", "")
        for output in cell.outputs
    ]
    if text := "\n".join(part.rstrip() for part in parts if part.strip()):
        print(f"\nIn [{cell.execution_count}]: {cell.source.splitlines()[0]}\n\n{text}", flush=True)


def main(page: Path = PAGE) -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    print("Running example_notebooks/tour.ipynb ...", flush=True)
    notebook = nbformat.read(HERE / "tour.ipynb", as_version=4)
    NotebookClient(notebook, on_cell_executed=print_outputs).execute(cwd=HERE, stderr=subprocess.DEVNULL)
    page.parent.mkdir(exist_ok=True)
    page.write_text(HTMLExporter().from_notebook_node(notebook)[0], encoding="utf-8")
    print(f"\nThe notebook with its reports: {page}")


if __name__ == "__main__":
    main()
