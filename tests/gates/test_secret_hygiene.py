import gzip
import hashlib
import json
import shutil

import pytest

from tests.support.keys import draw, github_token, private_key

KEY, OTHER_KEY = github_token(1), github_token(2)
LEAK = f'TOKEN = "{KEY}"\n'
ALLOWED = f'TOKEN = "{KEY}"  # repotector:allow\n'


def places(findings, gate="secret-hygiene"):
    return [(each["path"], each["line"]) for each in findings if each["gate"] == gate]


def test_a_key_blocks_and_its_value_is_never_shown_or_stored(repo):
    password = "Winter2031!x"
    rule = {"id": "no-token", "pattern": "TOKEN = .*"}
    repo.guard(canonRules=[rule])
    repo.write({"app.py": f"#\n{LEAK}DB = 'mysql://shop:{password}@db.shop.net/x'\n"})
    shown = repo.run("gates", status=1).stdout
    assert "app.py:2: GitHub token" in shown
    assert "app.py:3: password in a URL" in shown
    shown += repo.run("gates", "--json", status=1).stdout + repo.run("canon-check", status=1).stdout
    repo.commit().run("baseline")
    stored = [*repo.path.glob(".repotector/**/*"), *repo.path.glob(".git/repotector/**/*")]
    kept = shown.encode() + b"".join(file.read_bytes() for file in stored if file.is_file())
    for secret in (KEY[4:20], password, hashlib.sha256(password.encode()).hexdigest()[:8]):
        assert secret.encode() not in kept
    entries = json.loads(repo.read(".repotector/baseline.json"))["findings"]
    assert [len(each["subject"]) for each in entries if each["rule"] == "url-credentials"] == [4]


def test_a_known_key_may_move_but_not_be_swapped(repo):
    repo.write({"app.py": LEAK, "id_rsa": private_key()}).guard()
    repo.write({"app.py": "import os\n\n" + LEAK, "id_rsa": private_key().replace("\n", "\r\n")})
    assert places(repo.json("gates")["debt"]) == [("app.py", 3), ("id_rsa", 1)]
    repo.write({"app.py": LEAK.replace(KEY, OTHER_KEY)})
    assert places(repo.json("gates", status=1)["regressions"]) == [("app.py", 1)]


def test_a_random_value_only_warns(repo):
    repo.guard().write({"app.py": draw('api_key = "<a32>"\n'), "keys.json": {"key": "ctrl+down"}})
    assert places(repo.json("gates")["warnings"]) == [("app.py", 1)]


def test_staged_judges_the_index_and_not_the_disk(repo):
    repo.guard().write({"app.py": LEAK}).git("add", "app.py")
    repo.write({"app.py": "TOKEN = None\n"})
    assert places(repo.json("gates", "--staged", status=1)["regressions"]) == [("app.py", 1)]
    repo.git("add", "app.py")
    repo.write({"app.py": LEAK})
    assert repo.json("gates", "--staged")["verdict"] == "pass"


def test_encodings_hide_nothing_and_what_is_skipped_is_listed(repo):
    text = f"# 上\r\n{LEAK}"
    found = {
        "bom.ps1": text.encode("utf-16"),
        "big-endian.txt": f"\ufeff{text}".encode("utf-16-be"),
        "bare.txt": f"#\n{LEAK}".encode("utf-16-le"),
        "wide.txt": text.encode("utf-32"),
        "latin.txt": b"caf\xe9\n\xff" + KEY.encode() + b"\xfe",
        "state.db": b"SQLite format 3\0\0\0\0\0\n" + KEY.encode() + b"\0more",
    }
    unread = {"dump.bin": b"\0" * 8_000_001, "logs.gz": gzip.compress(LEAK.encode())}
    repo.guard().write({**found, **unread, "logo.png": b"\x89PNG\0"})
    verdict = repo.json("gates", status=1)
    assert places(verdict["regressions"]) == [(path, 2) for path in sorted(found)]
    assert places(verdict["skipped"]) == [("dump.bin", 0), ("logs.gz", 0)]


@pytest.mark.parametrize("command", ["init", "baseline"])
def test_only_committed_secrets_are_grandfathered(repo, command):
    repo.commit({"old.py": LEAK.replace(KEY, OTHER_KEY)})
    if command == "baseline":
        repo.guard()
    repo.write({".env": f"TOKEN={KEY}\n"}).run(command, status=None)
    repo.git("add", "-A")
    regressions = repo.json("gates", "--staged", status=1)["regressions"]
    assert {(each["path"], each["rule"]) for each in regressions} == {
        (".env", "env-file"),
        (".env", "github-token"),
    }


def test_env_files_block_unless_examples_fixtures_or_ignored(repo):
    names = ".env api/.env.production .env.example .env.local.sample .env.d.ts .envrc"
    names += " demo/.env tests/.env"
    repo.write({".gitignore": ".env.local\n"}).guard()
    repo.write({**dict.fromkeys(names.split(), "PORT=80\n"), ".env.local": LEAK})
    verdict = repo.json("gates", status=1)
    assert places(verdict["regressions"]) == [(".env", 1), ("api/.env.production", 1)]
    assert places(verdict["warnings"]) == [("demo/.env", 1), ("tests/.env", 1)]


def test_neither_excluded_files_nor_our_own_records_hide_a_key(repo):
    repo.guard(scan={"excludeGlobs": ["vendor/**"]}).git("switch", "-qc", "work")
    repo.write({"vendor/lib.js": LEAK, ".repotector/visits/note.md": f"Used {OTHER_KEY}\n"})
    expected = [(".repotector/visits/note.md", 1), ("vendor/lib.js", 1)]
    assert places(repo.json("gates", status=1)["regressions"]) == expected
    repo.git("add", "-A")
    assert places(repo.json("gates", "--staged", status=1)["regressions"]) == expected
    repo.commit()
    assert places(repo.json("gates", "--base", "main", status=1)["regressions"]) == expected
    assert places(repo.json("gates", status=1)["regressions"]) == expected


def test_an_allow_comment_passes_locally_and_is_a_loosening_once_in_ci(repo):
    repo.guard().git("switch", "-qc", "work")
    repo.write({"app.py": ALLOWED}).git("add", "-A")
    repo.run("gates", "--staged")
    regressions = repo.commit().json("gates", "--base", "main", status=1)["regressions"]
    assert [(each["gate"], each["path"]) for each in regressions] == [("policy", "app.py")]
    repo.run("gates", "--base", "main", "--approved")
    repo.commit({"app.py": None, "settings.py": ALLOWED}).run("gates", "--base", "HEAD~")


def test_a_text_file_of_any_size_is_searched_on_disk_in_the_index_and_in_a_commit(repo):
    repo.guard().git("switch", "-qc", "work")
    repo.write({"plots.ipynb": ("x" * 999 + "\n") * 8100 + LEAK})
    assert places(repo.json("gates", status=1)["regressions"]) == [("plots.ipynb", 8101)]
    shutil.rmtree(repo.path / ".git/repotector/cache")
    repo.git("add", "-A")
    (repo.path / "plots.ipynb").unlink()
    verdict = repo.json("gates", "--staged", status=1)
    assert (places(verdict["regressions"]), verdict["skipped"]) == ([("plots.ipynb", 8101)], [])


def test_a_key_that_a_branch_added_and_removed_fails_until_the_history_is_rewritten(repo):
    repo.guard().git("switch", "-qc", "work")
    repo.commit({"app.py": f"#\n{LEAK}", "gone.txt": OTHER_KEY, ".env": "A=1\n"})
    added = repo.git("rev-parse", "HEAD")[:10]
    repo.commit({"app.py": f"\n\n{LEAK}"})
    repo.commit({"app.py": "TOKEN = None\n", "gone.txt": None, ".env": None})
    found = repo.json("gates", "--base", "main", status=1)["regressions"]
    assert places(found) == [(".env", 1), ("app.py", 2), ("gone.txt", 1)]
    assert all(added in each["message"] and "revoke" in each["fix"] for each in found)
    repo.run("gates")
    repo.git(*found[0]["fix"].split("`")[1].split()[1:])
    repo.commit().run("gates", "--base", "main")


def test_a_key_that_came_with_a_merge_commit_is_found_in_the_history(repo):
    repo.guard().git("switch", "-qc", "work")
    repo.commit({"one.txt": "1"}).git("switch", "-q", "main")
    repo.commit({"two.txt": "2"}).git("switch", "-q", "work")
    repo.git("merge", "--no-commit", "main")
    repo.commit({"app.py": LEAK}).commit({"app.py": None})
    found = repo.json("gates", "--base", "main", status=1)["regressions"]
    assert places(found) == [("app.py", 1)]


def test_a_branch_is_not_blamed_for_keys_of_its_base_or_for_one_that_it_allows(repo):
    repo.write({"old.py": LEAK, "paid.py": LEAK.replace(KEY, OTHER_KEY)}).guard()
    repo.git("switch", "-qc", "work")
    repo.commit({"copy.py": LEAK, "paid.py": f"\n{LEAK.replace(KEY, OTHER_KEY)}"})
    repo.commit({"copy.py": None, "paid.py": None, "maps.py": LEAK.replace(KEY, github_token(3))})
    repo.commit({"maps.py": ALLOWED.replace(KEY, github_token(3))}).git("switch", "-q", "main")
    repo.commit({"paid.py": None, "slip.py": github_token(4)}).commit({"slip.py": None})
    repo.git("switch", "-q", "work")
    repo.git("merge", "--no-edit", "main")
    assert places(repo.json("gates", "--base", "main", status=1)["regressions"]) == []


def test_a_key_in_a_commit_message_fails_the_branch_until_it_is_reworded(repo):
    repo.guard().git("switch", "-qc", "work")
    repo.git("commit", "--allow-empty", "-m", f"Call the API\n\nTried with {KEY}")
    commit = repo.git("rev-parse", "HEAD")[:10]
    [found] = repo.commit({"a.txt": ""}).json("gates", "--base", "main", status=1)["regressions"]
    assert (found["line"], commit in found["message"], KEY in str(found)) == (3, True, False)
    repo.git(*found["fix"].split("`")[1].split()[1:])
    repo.commit().run("gates", "--base", "main")


def test_the_atlas_view_holds_no_key_wherever_the_code_has_one(repo):
    files = {
        "named.py": f"def {KEY}(): ...\n",
        "default.py": f"def call(token='{KEY}'): ...\n",
        "taken.py": f"from default import {KEY}\n",
        "exported.js": f"const a = 1;\nexport {{ a as {KEY} }};\n",
        "library.js": f"import '{KEY}';\n",
        f"{KEY}.py": "",
    }
    repo.commit(files).guard().run("refresh")
    view = (repo.path / ".repotector/atlas.json").read_text()
    assert KEY not in view
    assert len(json.loads(view)["files"]) >= len(files)
