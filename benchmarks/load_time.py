"""What `%load_ext tf_hybrid_nb` costs, as a share of `import tensorflow`. Exits 1 at a tenth or more.

Each figure comes from a new kernel. The extension is loaded first, so that it pays for every import that it needs.
"""

import argparse
import ast
import os
import statistics
import sys

import nbformat
from nbclient import NotebookClient

LIMIT = 0.1
MEASURE = """
from time import process_time
start = process_time()
%load_ext tf_hybrid_nb
loaded = process_time()
import tensorflow
(loaded - start, process_time() - loaded)
"""


def measure() -> tuple[float, float]:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(MEASURE)])
    NotebookClient(notebook).execute()
    result = next(output for output in notebook.cells[0].outputs if output.output_type == "execute_result")
    return ast.literal_eval(result.data["text/plain"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    times = [measure() for _ in range(parser.parse_args().repeats)]
    share = statistics.median(extension / tensorflow for extension, tensorflow in times)
    extension, tensorflow = map(statistics.median, zip(*times, strict=True))
    print(f"%load_ext {extension * 1000:.0f} ms, import tensorflow {tensorflow * 1000:.0f} ms of CPU: {share:.1%}")
    return int(share >= LIMIT)


if __name__ == "__main__":
    sys.exit(main())
