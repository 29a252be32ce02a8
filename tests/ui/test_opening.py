import json
import os
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.needs import posix_only


@posix_only
def test_the_browser_reaches_the_room_with_no_token_among_its_arguments(repo, browser, tmp_path):
    stand_in, pipe = tmp_path / "browser", tmp_path / "arguments"
    os.mkfifo(pipe)
    stand_in.write_text(f'#!/bin/sh\necho "$@" > {pipe}\n')
    stand_in.chmod(0o755)
    repo.commit({"cart.py": ""}).guard()
    options = {"cwd": repo.path, "env": os.environ | {"BROWSER": str(stand_in)}}
    with subprocess.Popen(
        ["repotector", "ui", "--json"], stdout=subprocess.PIPE, **options
    ) as room:
        try:
            link, given = json.loads(room.stdout.readline())["url"], pipe.read_text().strip()
            assert link.partition("token=")[2] not in given
            assert Path(unquote(urlsplit(given).path)).parent.stat().st_mode & 0o077 == 0
            with browser.new_page() as page, page.expect_response(link) as arrival:
                page.goto(given, wait_until="commit")
            assert arrival.value.status == 200
        finally:
            room.terminate()
