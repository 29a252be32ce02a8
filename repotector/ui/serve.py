"""Listens on loopback until it is stopped."""

from __future__ import annotations

import gc
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from repotector.base.errors import RepotectorError
from repotector.git.location import Location
from repotector.ui.app import application
from repotector.ui.jobs import Jobs

_HOST = "127.0.0.1"


def serve(
    location: Location, port: int, announce: Callable[[str], object], *, open_browser: bool
) -> None:
    """Port 0 is any free one."""
    with _listen(port) as listener, closing(Jobs(location.root)) as jobs:
        _, port = listener.getsockname()
        token = secrets.token_urlsafe(24)
        app = application(jobs, port, token)
        # The access log would hold the token.
        settings = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", lifespan="off"
        )
        link = f"http://{_HOST}:{port}/?token={token}"
        # The command line runs without the collector, which a server needs.
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
        with suppress(KeyboardInterrupt), ExitStack() as cleanup:
            announce(link)
            if open_browser:
                # Where nothing can be written, the printed link is still there to click.
                with suppress(OSError):
                    cleanup.enter_context(_shown_in_browser(link, location.cache_dir))
            uvicorn.Server(settings).run([listener])


@contextmanager
def _shown_in_browser(link: str, folder: str) -> Iterator[None]:
    """Opens a private page that leads on to `link`.

    Every user of the machine can read a browser's arguments, so the token must not be among them.
    The page is kept with the repository, since a sandboxed browser cannot read /tmp.
    """
    os.makedirs(folder, exist_ok=True)
    with TemporaryDirectory(prefix="ui-", dir=folder) as private:
        page = Path(private, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={link}">\n')
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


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
