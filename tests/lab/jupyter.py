"""A real Jupyter server that shares no configuration with the user's."""

import contextlib
import itertools
import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat

BASE_URL = "/user/someone/"
_numbers = itertools.count(1)
_STATE_FOLDERS = (
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
    "IPYTHONDIR",
)


class Jupyter:
    """`jupyter lab`, under a base URL, in `home / "root"`. With `notebook` installed it serves Notebook 7 too."""

    def __init__(self, home, python=sys.executable, configuration=None):
        self.home = Path(home)
        self.root = self.home / "root"
        self.root.mkdir(parents=True, exist_ok=True)
        self.token = secrets.token_hex()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}{BASE_URL}"
        self.log = self.home / "jupyter.log"
        settings = self.home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / "apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')
        options = {
            "ServerApp.ip": "127.0.0.1",
            "ServerApp.port": self.port,
            "ServerApp.port_retries": 0,
            "ServerApp.base_url": BASE_URL,
            "ServerApp.allow_root": True,
            "ServerApp.jpserver_extensions": "jupyter_lsp=False",  # its search for language servers takes seconds
            "LabApp.news_url": None,
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "LabApp.extension_manager": "readonly",
            "LabApp.expose_app_in_browser": True,
            "JupyterNotebookApp.expose_app_in_browser": True,
            **(configuration or {}),
        }
        environment = {name: str(self.home / name) for name in _STATE_FOLDERS}
        environment |= {"JUPYTER_TOKEN": self.token, "TF_CPP_MIN_LOG_LEVEL": "3"}
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                [python, "-m", "jupyterlab", "--no-browser", *(f"--{key}={value}" for key, value in options.items())],
                cwd=self.root,
                env=os.environ | environment,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        deadline = time.monotonic() + 180
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.request("api/status")
                return self
            except OSError:
                time.sleep(0.2)
        self.__exit__()
        raise RuntimeError(f"Jupyter did not start:\n{self.log.read_text()}")

    def __exit__(self, *_):
        self._process.terminate()
        # Having stopped its kernels, Jupyter sometimes waits for ever on an idle AnyIO thread of its own.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        self._process.kill()
        self._process.wait()

    def write(self, *cells, name=None, language="python"):
        """Save a notebook whose cells are sources or nbformat cells."""
        cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        kernelspec = {"name": "python3", "display_name": "Python 3", "language": language}
        metadata = {"kernelspec": kernelspec, "language_info": {"name": language, "mimetype": f"text/x-{language}"}}
        name = name or f"notebook{next(_numbers)}.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), self.root / name)
        return name

    def request(self, route, body=None, *, headers=None):
        """The status and the JSON of an answer. A body makes it a POST; `headers` replace the token."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"token {self.token}"} if headers is None else headers
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(urllib.request.Request(self.url + route, data, headers), timeout=120) as response:
                is_json = response.headers.get_content_type() == "application/json"
                return response.status, json.load(response) if is_json else response.read().decode()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.code, json.load(refusal)
