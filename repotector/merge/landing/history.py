"""Writes the commits that land: for each branch a merge, or else one squashed commit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from repotector.base.text import show_path
from repotector.git.commits import SQUASHED, Authored, authored_between, write_commit
from repotector.git.repository import Repository
from repotector.merge.landing.combining import KEPT_BOTH, Combination, Step


class Landed(NamedTuple):
    branch: str
    commit: str
    """The branch's tip."""
    landed_as: str = ""
    """The commit that brings it in. Empty in a plan, or if a branch stacked on it brought it."""
    undo: str = ""
    """The command that takes it out again."""
    resolved: Mapping[str, str] = {}
    """Each file that had a conflict, with who resolved it."""

    def data(self) -> dict[str, Any]:
        return {
            "branch": self.branch,
            "commit": self.commit,
            "landedAs": self.landed_as,
            "undo": self.undo,
            "resolved": [{"path": path, "by": by} for path, by in self.resolved.items()],
        }


def write_history(repo: Repository, combination: Combination, *, squash: bool) -> list[Landed]:
    """One commit for each step, with that step's tree. The last is the new tip."""
    tip, landed = combination.base.commit, []
    known = [tip]
    for step in combination.steps:
        branch, tree = step.branch, repo.tree_of(step.commit)
        if branch.commit in known:
            continue  # It is a second name for a branch that was just merged.
        if squash:
            commits = authored_between(repo, [*known, *branch.squashed], branch.commit)
            author = commits[0] if commits else None
            tip = write_commit(repo, tree, [tip], _squash_message(step, commits), author)
        else:
            message = _paragraphs(f"Merge branch '{branch.name}'", _resolutions(step))
            tip = write_commit(repo, tree, [tip, branch.commit], message, None)
        undo = f"git revert {'' if squash else '-m 1 '}{tip[:12]}"
        landed.append(Landed(branch.name, branch.commit, tip, undo, step.resolved))
        known.append(branch.commit)
    return landed


def _squash_message(step: Step, commits: list[Authored]) -> str:
    """The first commit's message and then the others', so that none is lost, nor any author."""
    messages = [each.message for each in commits if each.message] or [step.branch.name]
    authors = list(dict.fromkeys(f"{each.name} <{each.email}>" for each in commits))
    trailers = [f"Co-authored-by: {author}" for author in authors[1:]]
    trailers += (f"Squashed-branch: {step.branch.name}", f"{SQUASHED}: {step.branch.commit}")
    later = (f"* {message}" for message in messages[1:])
    return _paragraphs(messages[0], *later, _resolutions(step), "\n".join(trailers))


def resolution_text(path: str, by: str) -> str:
    how = "Repotector, which kept both sides" if by == KEPT_BOTH else by
    return f"The conflict in {show_path(path)} was resolved by {how}."


def _resolutions(step: Step) -> str:
    return "\n".join(resolution_text(*each) for each in step.resolved.items())


def _paragraphs(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs)) + "\n"
