"""An IPython shell that shows nothing, keeps no history and asks before it runs a command."""

from __future__ import annotations

import os
import subprocess
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tf_hybrid_nb.runtime.runs.code import Code
from tf_hybrid_nb.runtime.runs.commands import Commands
from tf_hybrid_nb.runtime.runs.pacing import Pacer

_SCRIPT_MAGICS = {"bash", "sh", "script", "sx", "system", "!"}


def make_shell(code: Code, commands: Commands, pacer: Pacer, folder: str) -> InteractiveShell:
    class Compiler(CachingCompiler):
        def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
            return code.file_name(transformed_code)

        def __call__(self, source: Any, filename: str, *args: Any, **kwargs: Any) -> Any:
            name = code.timed_name(filename) if filename.startswith("<timed ") else filename
            return super().__call__(source, name, *args, **kwargs)

    class Silent(DisplayHook):
        def __call__(self, result: object = None) -> None:
            DisplayHook.fill_exec_result(self, result)

    class Shell(InteractiveShell):
        def system(self, cmd: str) -> None:
            if commands.may_run(command := InteractiveShell.var_expand(self, cmd, depth=1)):
                with pacer.paused():
                    status = subprocess.call(command, shell=True, executable=os.environ.get("SHELL"))
                self.user_ns["_exit_code"] = status

        def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
            if magic_name in _SCRIPT_MAGICS and not commands.may_run(f"{magic_name} {cell}"):
                return None
            return InteractiveShell.run_cell_magic(self, magic_name, line, cell)

        def enable_gui(self, gui: object = None) -> None:
            pass

        def showtraceback(self, *args: object, **kwargs: object) -> None:
            pass

    config = Config(HistoryManager=Config(enabled=False))
    return Shell.instance(config=config, ipython_dir=folder, compiler_class=Compiler, displayhook_class=Silent)
