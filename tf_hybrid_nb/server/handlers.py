"""The HTTP routes. They authenticate and pass bytes on; even parsing a request is left to the analysis process."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from tf_hybrid_nb.server.worker import Answer, Question, Worker

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

MAX_REQUEST_BYTES = 5_000_000


def add_routes(server: ServerApp) -> None:
    route = url_path_join(server.base_url, "tf-hybrid-nb", "(check|fix|rule)")
    server.web_app.add_handlers(".*$", [(route, QuestionHandler, {"worker": Worker()})])


@web.stream_request_body
class QuestionHandler(APIHandler):
    def initialize(self, worker: Worker) -> None:
        self._worker = worker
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
            question = Question(kind, bytes(self._body), self.settings["serverapp"].root_dir)
            answer = await self._worker.ask(question, self._abandoned)
        self.set_status(answer.status)
        self.finish(answer.body)
