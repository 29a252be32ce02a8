import base64

from repotector.operations.ui.excerpts import excerpts
from repotector.workspace.workspace import Workspace


def test_an_excerpt_shows_only_what_git_sees_and_no_secret(repo, tmp_path):
    key = "AKIA" + base64.b32encode(bytes(range(40, 90, 5))).decode()
    (tmp_path / "outside.txt").write_text("private\n")
    repo.commit({".gitignore": "ignored.txt\n", "crlf.py": b"a = 1\r\nb = 2\r\n", "a.bin": b"\0\1"})
    repo.write({"ignored.txt": "private\n", ".env": "WORD=private\n", "key.py": f'k = "{key}"\n'})
    with Workspace(str(repo.path)) as workspace:

        def lines(path, line="1", branch=""):
            return [each["lines"] for each in excerpts(workspace, path, line, branch)["places"]]

        for path in ("ignored.txt", "../outside.txt", str(tmp_path / "outside.txt"), ".git/HEAD"):
            assert lines(path) == []
        for line, branch in (("", ""), ("x", "--all"), ("9" * 5000, "gone"), ("2", "a\nb")):
            assert lines("crlf.py", line, branch) == [[(1, "a = 1"), (2, "b = 2")]]
        assert lines("crlf.py", "90") == lines("a.bin") == [[]]
        assert lines(".env") == [[(1, "[redacted]")]]
        assert "redacted" in str(lines("key.py")) and key not in str(lines("key.py"))
