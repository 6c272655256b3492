import subprocess
import sys

PROGRAM = """
import os, time
from tf_hybrid_nb.cli.workers import in_order

def work(number):
    if number in (3, 4, 70):
        os._exit(1)
    time.sleep(0.05 * (number % 40 == 2))
    return number

if __name__ == "__main__":
    print(list(in_order(work, range(80), 2, died=lambda number: -number)))
"""


def test_results_keep_their_order_and_only_the_item_that_kills_a_worker_is_lost(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    printed = subprocess.check_output([sys.executable, tmp_path / "program.py"], text=True, timeout=120)
    assert printed.strip() == str([-number if number in (3, 4, 70) else number for number in range(80)])
