import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.needs import posix_only
from tests.support.repos import Repo
from tests.support.room import serving


def send(link, path, body=None, **headers):
    """The status and the text of the answer. `{token}` in `path` is the link's own query."""
    address = urlsplit(link)
    with closing(HTTPConnection(address.netloc)) as connection:
        method = "GET" if body is None else "POST"
        connection.request(method, path.replace("{token}", address.query), body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_only_its_own_page_with_this_runs_token_is_answered(shop):
    shop.guard().run("decisions", "add", "Count in cents", "--because", "rounding")
    (candidate,) = shop.path.glob(".repotector/candidate/*.md")
    version = shop.json("decisions", "show", candidate.stem)["version"]
    rejection = json.dumps({"record": candidate.stem, "version": version})
    with serving(shop.path) as link, serving(shop.path) as another:
        own, port = link.partition("/?")[0], urlsplit(link).port
        assert send(link, "/?{token}")[0] == 200
        assert send(link, "/?{token}", Host=f"localhost:{port}")[0] == 200
        for path in ("/", "/api/files", "/?token=%C3%A9", f"/?{urlsplit(another).query}"):
            assert send(link, path)[0] == 403
        for host in (f"other.invalid:{port}", f"localhost.other.invalid:{port}", "127.0.0.1"):
            assert send(link, "/api/files?{token}", Host=host)[0] == 403
        for origin in ("http://other.invalid", "null", another.partition("/?")[0]):
            assert send(link, "/api/files?{token}", Origin=origin)[0] == 403
            assert send(link, "/api/reject?{token}", rejection, Origin=origin)[0] == 403
        assert send(link, "/api/reject?{token}", rejection)[0] == 403
        assert send(link, "/api/reject", rejection, Origin=own)[0] == 403
        assert send(link, "/api/reject?{token}")[0] == 404
        for unfit in ("", "[]", "{}", '{"record": 1}', '{"record": "a", "more": "b"}'):
            assert send(link, "/api/reject?{token}", unfit, Origin=own)[0] == 400
        unread = json.dumps({"record": candidate.stem, "version": "an older one"})
        for act in ("promote", "demote", "reject", "retire"):
            assert "has changed" in send(link, f"/api/{act}?{{token}}", unread, Origin=own)[1]
        for path in ("core/new.py", "../.repotector/candidate/a.md", "docs/adr/0001-a.md"):
            stray = json.dumps({"path": path, "text": candidate.read_text()})
            assert "no place for" in send(link, "/api/restore?{token}", stray, Origin=own)[1]
        assert candidate.exists()
        assert send(link, "/api/reject?{token}", rejection, Origin=own)[0] == 200
        assert not candidate.exists()
        taken = shop.run("ui", "--no-open", "--port", str(port), status=2)
        assert f"cannot listen on port {port}" in taken.stderr


def test_looking_changes_neither_the_pulse_nor_the_repository(shop):
    shop.run("init")
    shop.commit().run("handshake", "--who", "claude")
    with serving(shop.path) as link:
        before = send(link, "/api/pulse?{token}")
        for panel in (
            "agents",
            "verdicts",
            "collisions",
            "files",
            "claims",
            "gates",
            "records",
            "visits",
        ):
            assert "error" not in json.loads(send(link, f"/api/{panel}?{{token}}")[1])
        assert send(link, "/api/pulse?{token}") == before
        assert shop.git("status", "--porcelain") == ""
        shop.run("claim", "core")
        assert send(link, "/api/pulse?{token}") != before


def test_worktrees_of_one_name_keep_their_own_cells(shop):
    for place in ("one", "other"):
        shop.git("worktree", "add", "--detach", f"../{place}/shop")
        Repo(shop.path / f"../{place}/shop").write({"core/cart.py": f"{place} = 1\n"})
    with serving(shop.path) as link:
        merges = json.loads(send(link, "/api/collisions?{token}")[1])["merges"]
    assert [(each["source"], each["target"], each["verdict"]) for each in merges] == [
        ("one/shop (detached)", "other/shop (detached)", "fail"),
    ]


@posix_only
def test_it_serves_the_link_that_it_prints_and_stops_quietly(repo, monkeypatch):
    monkeypatch.setenv("BROWSER", f"{sys.executable} -c 'import sys; print(sys.argv[1])' %s")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["repotector", "ui"], cwd=repo.path, **pipes) as server:
        try:
            printed, _, opened = (server.stdout.readline().strip() for _ in range(3))
            status = send(printed, "/?{token}")[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (0, "")
    assert (opened.partition(":")[0], status) == ("file", 200)


def test_outside_a_repository_nothing_is_served(tmp_path):
    assert "not in a git repository" in Repo(tmp_path).run("ui", "--no-open", status=2).stderr
