"""Visits from the command line, and direct access to the register behind them."""

import sqlite3
from contextlib import closing, contextmanager

from repotector.git.location import Location
from repotector.register.register import open_register, register_file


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


@contextmanager
def behind_its_back(repo):
    with closing(sqlite3.connect(register_file(location_of(repo)))) as database, database:
        yield database


def let_minutes_pass(repo, minutes):
    with behind_its_back(repo) as database:
        database.execute("UPDATE visits SET seen = seen - ?", [minutes * 60_000])
