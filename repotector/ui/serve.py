"""Listens on loopback until it is stopped."""

from __future__ import annotations

import gc
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from repotector.base.errors import RepotectorError
from repotector.ui.app import application

_HOST = "127.0.0.1"


def serve(root: str, port: int, announce: Callable[[str], object], *, open_browser: bool) -> None:
    """Port 0 is any free one."""
    with _listen(port) as listener:
        _, port = listener.getsockname()
        token = secrets.token_urlsafe(24)
        app = application(root, port, token)
        # The access log would hold the token.
        settings = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", lifespan="off"
        )
        link = f"http://{_HOST}:{port}/?token={token}"
        # The command line runs without the collector, which a server needs.
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
        with suppress(KeyboardInterrupt):
            announce(link)
            if open_browser:
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
            uvicorn.Server(settings).run([listener])


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise RepotectorError("a port is a number from 1 to 65535")
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise RepotectorError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}",
            "name another with --port, or leave it out to get a free one",
        ) from None
