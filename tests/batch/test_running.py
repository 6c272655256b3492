import os
from contextlib import contextmanager

import pytest

from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.batch.running import Stopped, running
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.files import FileError

FORMATTERS = """\
plain = get_ipython().display_formatter.formatters["text/plain"]
plain.for_type(str, lambda text, printer, cycle: printer.text(text))
plain.for_type(object, lambda value, printer, cycle: 1 / 0)
get_ipython().display_formatter.active_types = ["text/html"]
"""


@contextmanager
def run_of(folder, *cells, **options):
    with running(Document(cells, folder=folder), FixOptions(**options)) as run:
        pid = int(run.evaluate("str(__import__('os').getpid())"))
        yield run
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_cells_run_in_their_folder_and_a_failure_says_why(tmp_path, capfd):
    cells = [
        Cell("import os\nprint('noise')\nos.write(2, b'noise')\nhere = os.getcwd()"),
        Cell(FORMATTERS + "1 / 0", tags=("raises-exception",)),
        Cell("here = 'elsewhere'", tags=("skip-execution",)),
        Cell("open('data.csv')"),
        Cell("os._exit(1)"),
    ]
    with run_of(tmp_path, *cells) as run:
        assert [run.cell(index) for index in range(3)] == [None] * 3
        assert run.cell(3).startswith("it raised FileNotFoundError: [Errno 2]")
        assert run.evaluate("here") == str(tmp_path)
        with pytest.raises(Stopped, match="NameError"):
            run.evaluate("nothing")
        assert run.cell(4) == "the kernel died"
    assert "noise" not in "".join(capfd.readouterr())


def test_an_endless_cell_is_interrupted_and_its_state_can_still_be_read(tmp_path):
    with run_of(tmp_path, Cell("import time\nwhile True:\n    state = 'ran'\n    time.sleep(0.1)"), timeout=3) as run:
        assert run.cell(0) == "the time limit of 3 s ran out"
        assert run.evaluate("state") == "ran"


def test_an_unknown_kernel_is_named(tmp_path):
    with pytest.raises(FileError, match="no kernel `absent`"), run_of(tmp_path, kernel="absent"):
        pass
