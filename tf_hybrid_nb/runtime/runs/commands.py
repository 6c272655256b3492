"""Which other programs a run may start."""

from __future__ import annotations

import glob
import os
import re
import sys
from typing import Any

from tf_hybrid_nb.runtime.runs.mirror import DEVICES, Mirror, is_within
from tf_hybrid_nb.runtime.runs.pacing import Pacer

_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\b(install|uninstall|update)\b")
_BETWEEN_WORDS = re.compile(r"""[\s"'=;|&<>()]+""")


class Commands:
    def __init__(self, pacer: Pacer, mirror: Mirror, *, is_confined: bool) -> None:
        self._pacer, self._mirror, self._is_confined = pacer, mirror, is_confined
        self.left_out = 0

    def may_run(self, command: str) -> bool:
        """For a shell line of a notebook, which can be left out."""
        if _INSTALLS.search(command) and not self._pacer.job.is_first:
            return False
        self.left_out += bool(objection := self._objection(command))
        return not objection

    def refuse_harmful(self) -> None:
        """For the rest of the process. Python code needs its command's result, so it gets an error instead."""

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in ("os.system", "subprocess.Popen"):
                words = arguments[event != "os.system"]
                command = " ".join(map(os.fsdecode, words)) if isinstance(words, list | tuple) else os.fsdecode(words)
                if objection := self._objection(command):
                    raise PermissionError(objection)

        sys.addaudithook(audit)

    def _objection(self, command: str) -> str | None:
        if self._pacer.has_cut:  # it might publish the results
            return "a run that was cut short starts no other program"
        for word in () if self._is_confined else _BETWEEN_WORDS.split(command.strip())[1:]:
            for path in map(os.path.realpath, glob.glob(os.path.expandvars(os.path.expanduser(word)))):
                if not is_within(path, self._mirror.scratch, *DEVICES, os.path.realpath(sys.executable)):
                    return "a measuring run starts no program that could change your files"
        return None
