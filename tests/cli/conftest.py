import json
from typing import NamedTuple

import pytest

from tf_hybrid_nb.cli import main


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def files(self):
        return json.loads(self.out)["files"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `tf-hybrid-nb` in `tmp_path`. It stays in this process, which may hold TensorFlow and must not fork."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        alone = ["--jobs", "1"] if words[:1] in (("check",), ("fix",)) else []
        try:
            status = main([*map(str, words), *alone])
        except SystemExit as exit:
            status = exit.code
        return Done(status, *capsys.readouterr())

    return run
