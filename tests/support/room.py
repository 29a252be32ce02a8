"""The control room's server, and a real browser to look at it."""

import json
import shutil
import subprocess
from contextlib import contextmanager

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


def browser_name():
    return "google-chrome" if shutil.which("google-chrome") else "chromium"


@contextmanager
def chromium(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())


@contextmanager
def serving(folder, program="repotector"):
    """The link that `repotector ui` prints."""
    command = [program, "ui", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()
