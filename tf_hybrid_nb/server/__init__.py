"""The Jupyter server extension behind the panel. The analysis process imports this package too, so keep it light."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def _load_jupyter_server_extension(server: ServerApp) -> None:
    from tf_hybrid_nb.server.handlers import add_routes

    add_routes(server)
