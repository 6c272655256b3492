"""Optimize a copy of a slow notebook. Then run the tour in a real kernel, print what it shows, and save it as HTML."""

import os
import shutil
import subprocess
import sys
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


def speed_up(folder: Path) -> None:
    copy = Path(shutil.copy(HERE / "slow" / "classifier.ipynb", folder))
    print(f"$ tf-hybrid-nb optimize {copy.name}", flush=True)
    subprocess.run([sys.executable, "-m", "tf_hybrid_nb", "optimize", copy.name], cwd=folder, check=True)
    print(f"\nThe fast notebook: {copy}\n")


def main(page: Path = PAGE) -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    page.parent.mkdir(exist_ok=True)
    speed_up(page.parent)
    print("Running example_notebooks/tour.ipynb ...", flush=True)
    notebook = nbformat.read(HERE / "tour.ipynb", as_version=4)
    NotebookClient(notebook, on_cell_executed=print_outputs).execute(cwd=HERE, stderr=subprocess.DEVNULL)
    page.write_text(HTMLExporter().from_notebook_node(notebook)[0], encoding="utf-8")
    print(f"\nThe notebook with its reports: {page}")


if __name__ == "__main__":
    main()
