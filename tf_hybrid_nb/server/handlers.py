"""The HTTP routes. They authenticate and pass bytes on; even parsing a request is left to the analysis process."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, path_regex
from jupyter_server.nbconvert.handlers import NbconvertFileHandler, NbconvertPostHandler
from jupyter_server.services.contents.filemanager import FileContentsManager
from jupyter_server.utils import url_path_join
from tornado import web

from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.server.worker import Answer, Question, Worker

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

MAX_REQUEST_BYTES = 5_000_000


def add_routes(server: ServerApp) -> None:
    served = _served(server)
    server.config.HybridizePreprocessor.served = served  # exports quote modules too
    # Jupyter's own routes for exports take no hyphen in an exporter's name.
    export = url_path_join(server.base_url, "nbconvert", "(?P<format>hybridize-html|hybridize-notebook)")
    question = url_path_join(server.base_url, "tf-hybrid-nb", "(check|fix|silence|rule)")
    routes = [
        (question, QuestionHandler, {"worker": Worker(), "served": served}),
        (export, NbconvertPostHandler),
        (export + path_regex, NbconvertFileHandler),
    ]
    server.web_app.add_handlers(".*$", routes)


def _served(server: ServerApp) -> Served:
    """The contents manager may have a root of its own, or keep its notebooks in a database."""
    manager = server.contents_manager
    is_disk = isinstance(manager, FileContentsManager)
    return Served(Path(manager.root_dir).resolve() if is_disk else None, manager.allow_hidden)


@web.stream_request_body
class QuestionHandler(APIHandler):
    def initialize(self, worker: Worker, served: Served) -> None:
        self._worker, self._served = worker, served
        self._body = bytearray()
        self._abandoned = threading.Event()

    def data_received(self, chunk: bytes) -> None:
        # The excess is discarded, not cut off: a browser that is still sending would never see the refusal.
        if len(self._body) <= MAX_REQUEST_BYTES:
            self._body += chunk

    def on_connection_close(self) -> None:
        self._abandoned.set()
        super().on_connection_close()

    @web.authenticated
    @authorized(action="read", resource="contents")  # type: ignore[untyped-decorator]
    async def post(self, kind: str) -> None:
        """Answers quote the modules that a notebook imports, so asking takes the right to read files."""
        if len(self._body) > MAX_REQUEST_BYTES:
            limit = MAX_REQUEST_BYTES // 1_000_000
            answer = Answer.refusal(413, f"This notebook's code is larger than the panel's limit of {limit} MB.")
        else:
            question = Question(kind, bytes(self._body), self._served)
            answer = await self._worker.ask(question, self._abandoned)
        self.set_status(answer.status)
        self.finish(answer.body)
