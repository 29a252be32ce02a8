"""Nothing old is shown as live, and a slow panel delays no other."""

import json
import os
import re
import shutil
import signal
from contextlib import closing

from playwright.sync_api import expect

from repotector.ui.workers import Workers
from tests.support.needs import posix_only
from tests.support.room import PHONE, part


def git_that_obeys(folder, monkeypatch, script):
    """Puts a `git` on the path that runs `script` before it does its work."""
    stand_in = folder / "bin/git"
    stand_in.parent.mkdir()
    stand_in.write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)


@posix_only
def test_a_slow_panel_and_a_silent_server_say_so(shop, look, tmp_path, monkeypatch):
    shop.guard()
    hold = tmp_path / "hold"
    slow_history = f'case "$*" in *rev-list*) while [ -e {hold} ]; do sleep 0.2; done; esac'
    git_that_obeys(tmp_path, monkeypatch, slow_history)
    page = look(shop, "map?by=churn")
    status, legend = page.locator(".status"), page.locator(".legend")
    expect(legend).to_contain_text("recent commit")
    expect(status).to_have_text("Live")

    page.keyboard.press("3")
    expect(part(page, "Regressions")).to_contain_text("Nothing on disk is worse")
    hold.touch()
    shop.commit()
    page.go_back()
    expect(legend).to_contain_text(re.compile(r"recent commit.*Updating · \d+ s old"))
    expect(status).to_have_text("Updating")
    shop.write({"arrived.py": ""})
    expect(page.get_by_role("link", name="arrived.py")).to_be_visible()
    expect(legend).to_contain_text("Updating")
    hold.unlink()
    expect(status).to_have_text("Live")

    page.set_viewport_size(PHONE)
    page.get_by_role("link", name="arrived.py").scroll_into_view_if_needed()
    look.server.send_signal(signal.SIGSTOP)
    try:
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(status).to_have_text("Cut off")
        expect(legend).to_contain_text("Cut off")
    finally:
        look.server.send_signal(signal.SIGCONT)
    expect(status).to_have_text("Live")
    expect(page.get_by_role("alert")).to_have_count(0)


@posix_only
def test_a_worker_that_dies_is_reported_and_replaced(shop, tmp_path, monkeypatch):
    once = tmp_path / "once"
    git_that_obeys(tmp_path, monkeypatch, f"rm {once} 2>/dev/null && kill -9 $PPID")
    once.touch()
    with closing(Workers(str(shop.path))) as workers:
        assert "died" in json.loads(workers.ask("about", {}))["error"]
        assert json.loads(workers.ask("about", {}))["name"] == "shop"
