"""Visits from the command line, and direct access to the register behind them."""

from contextlib import closing

from repotector.git.location import Location
from repotector.register.opening import open_register


class Visitor:
    def __init__(self, repo, who, *options, env=None):
        self.repo = repo
        self.id = repo.json("handshake", "--who", who, *options, env=env)["visit"]

    def run(self, command, *arguments, **options):
        return self.repo.run(command, "--visit", self.id, *arguments, **options)

    def json(self, command, *arguments, **options):
        return self.repo.json(command, "--visit", self.id, *arguments, **options)

    def touched(self):
        return self.json("depart")["filesTouched"]


def location_of(repo):
    git_dir = str(repo.path / ".git")
    return Location(str(repo.path), git_dir, git_dir)


def opened_register(repo):
    return closing(open_register(location_of(repo)))


def behind_its_back(repo, statement):
    """Run SQL on this repository's rows, in whichever store holds them."""
    with opened_register(repo) as register:
        register.backend.write(
            f"{statement} {'AND' if 'WHERE' in statement else 'WHERE'} repo = :repo"
        )


def let_minutes_pass(repo, minutes):
    behind_its_back(repo, f"UPDATE visits SET seen = seen - {minutes * 60_000}")
