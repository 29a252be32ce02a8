"""`find-existing` beside plain BM25, asked for the subjects of commits that are yet to come."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import git, report, scratch_clone
from benchmarks.scoring import leave_out, percent
from benchmarks.subject import Cases
from repotector.git.history import read_commits
from repotector.languages.registry import CODE, language_of
from repotector.operations.search import find_existing
from repotector.workspace.workspace import Workspace

_LATER_COMMITS = 300
_MOST_FILES = 10

Query = tuple[str, set[str]]


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        commits = git(subject.source, "rev-list", "--count", "--first-parent", "HEAD")
        if int(commits) <= _LATER_COMMITS:
            leave_out(subject, f"it has no more than {_LATER_COMMITS} commits")
            continue
        with _rewound(subject.source) as (workspace, queries):
            plain = PlainBm25(workspace)
            theirs = sum(wanted.isdisjoint(plain.top_five(text)) for text, wanted in queries)
            ours = sum(
                wanted.isdisjoint(hit.path for hit in find_existing(workspace, text, 5).hits)
                for text, wanted in queries
            )
        name = f"{subject.name}: {ours} misses against {theirs}, of {len(queries)}"
        report(name, percent(theirs - ours, theirs), "% fewer", least=20)


def _is_code(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.role == CODE


@contextmanager
def _rewound(source: Path) -> Iterator[tuple[Workspace, list[Query]]]:
    """The repository as it was, and each later subject with the code files that it changed."""
    with scratch_clone(source) as repo:
        earlier = git(repo, "rev-parse", f"HEAD~{_LATER_COMMITS}")
        later = git(repo, "rev-list", "--no-merges", f"{earlier}..HEAD").split()
        git(repo, "checkout", "--quiet", earlier)
        with Workspace(str(repo)) as workspace:
            queries = [
                (commit.subject, wanted)
                for commit in read_commits(workspace.repo, later)
                if len(commit.paths) <= _MOST_FILES
                and re.search("[A-Za-z]{2}", commit.subject)
                and (wanted := {p for p in commit.paths if _is_code(p) and workspace.atlas.file(p)})
            ]
            yield workspace, queries


class PlainBm25:
    """One document a code file: its path and text, with identifiers split."""

    def __init__(self, workspace: Workspace) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE code USING fts5(path UNINDEXED, words)")
        for path in (file.path for file in workspace.atlas.files() if _is_code(file.path)):
            words = self._words(f"{path} {workspace.atlas.text(path) or ''}")
            self._database.execute("INSERT INTO code VALUES (?, ?)", (path, " ".join(words)))

    def top_five(self, text: str) -> list[str]:
        match = " OR ".join(f'"{word}"' for word in set(self._words(text))) or '""'
        query = "SELECT path FROM code WHERE code MATCH ? ORDER BY rank LIMIT 5"
        return [path for (path,) in self._database.execute(query, (match,))]

    @staticmethod
    def _words(text: str) -> list[str]:
        return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]
