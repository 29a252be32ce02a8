"""The control room's server, and real browsers to look at it."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

PHONE = {"width": 375, "height": 667}
LAPTOP = {"width": 1280, "height": 800}
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_MOST_TABS = 80


def browser_name():
    return "google-chrome" if shutil.which("google-chrome") else "chromium"


@contextmanager
def chromium(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())


@contextmanager
def running_room(folder, program="repotector"):
    """The process of `repotector ui`, with the `link` that it printed."""
    command = [program, "ui", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            server.link = json.loads(server.stdout.readline())["url"]
            yield server
        finally:
            server.terminate()


@contextmanager
def serving(folder, program="repotector"):
    """The link that `repotector ui` prints."""
    with running_room(folder, program) as server:
        yield server.link


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press_by_keyboard(page, target):
    """Tabs on to `target` and presses Enter. Gives the number of Tabs that it took."""
    from playwright.sync_api import expect

    expect(target).to_be_enabled()
    for tabs in range(_MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            page.keyboard.press("Enter")
            return tabs
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {target}")


def serious_faults(page):
    """What axe finds serious or critical in the page as it stands, in the light and dark theme."""
    if "AXE_SCRIPT" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("AXE_SCRIPT names no file")
    if not page.evaluate("'axe' in window"):
        page.evaluate(Path(os.environ["AXE_SCRIPT"]).read_text("utf-8"))
    found = []
    # The theme changes nothing but colours.
    for theme, only in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        options = {"resultTypes": ["violations"], "preload": False, **only}
        found += (
            f"{theme}: {rule['id']}: {node['html']}: {node['failureSummary']}"
            for rule in page.evaluate("async o => (await axe.run(o)).violations", options)
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        )
    return found
