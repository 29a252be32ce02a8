"""Real git repositories, driven through the installed command."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

from tests.support.needs import need_file_name
from tests.support.warm_start import can_fork, run_in_fork

_TIMEOUT_SECONDS = 300


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *init_options):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", *init_options)
        return repo

    def write(self, files):
        """Each value is text (dedented), bytes, a dict or list (JSON), or None to delete."""
        for name, content in files.items():
            if isinstance(name, str):
                need_file_name(name)
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            if isinstance(content, dict | list):
                content = json.dumps(content, indent=2) + "\n"
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        return self

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def git(self, *arguments, status=0):
        return self._execute(["git", *arguments], status).stdout.strip()

    def commit(self, files=None, message="change"):
        """Commit everything, past any hooks."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", message)
        return self

    def add_worktree(self, path, branch):
        self.git("worktree", "add", "-q", "-b", branch, str(path))
        return Repo(self.path / path)

    def run(self, *arguments, status=0, cwd=".", env=None, stdin=""):
        """Run `repotector`. `status=None` accepts any exit status."""
        done = self._execute(["repotector", *arguments], status, cwd, env, stdin)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, command, *arguments, **options):
        return json.loads(self.run(command, "--json", *arguments, **options).stdout)

    def edges(self):
        return {(edge["from"], edge["to"]) for edge in self.json("graph")["edges"]}

    def guard(self, **intent):
        """Commit an intent with these keys, and the baseline of what is here."""
        self.commit({".repotector/intent.json": {"domain": "shop", **intent}})
        self.run("baseline")
        return self.commit(message="guard")

    def atlas(self):
        """Each file's row in `atlas.json`, by path."""
        if not (self.path / ".repotector/intent.json").exists():
            self.write({".repotector/intent.json": {"domain": "shop"}})
        self.run("refresh")
        return {
            row["path"]: row for row in json.loads(self.read(".repotector/atlas.json"))["files"]
        }

    def _execute(self, command, status, cwd=".", env=None, stdin=""):
        folder, environment = self.path / cwd, {**os.environ, **(env or {})}
        if command[0] == "repotector" and can_fork(environment):
            done = run_in_fork(command, folder, environment, stdin, _TIMEOUT_SECONDS)
        else:
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                timeout=_TIMEOUT_SECONDS,
            )
        assert status in (None, done.returncode), f"{command}\n{done.stdout}\n{done.stderr}"
        return done


def code_lines(number, stem="value"):
    """Lines of equal length that are valid in Python and JavaScript."""
    return "".join(f"{stem}_{index:05} = 1\n" for index in range(number))
