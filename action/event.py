"""What a GitHub event asks to be judged, and who has approved it."""

from __future__ import annotations

import json
import os
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from runner import annotate, get_input, git, give_up

LABEL = "repotector:approved"
APPROVE_ALL = ["--approved"]
APPROVE_PROTECTED_PATHS = ["--approved", "protected-paths"]

_BRANCHES = "refs/heads/"
_UPDATE_BOTS = ("dependabot[bot]", "renovate[bot]")
_SHALLOW = (
    "This shallow clone lacks the commit that the change started from. "
    "Give actions/checkout `fetch-depth: 0`."
)
_ELSEWHERE = (
    "This clone lacks the change or its base. Check out the change's own ref with "
    "actions/checkout and `fetch-depth: 0`."
)


class Range(NamedTuple):
    base: str
    head: str


class Event(NamedTuple):
    name: str
    payload: dict[str, Any]

    @classmethod
    def current(cls) -> Event:
        with open(os.environ["GITHUB_EVENT_PATH"], "rb") as payload:
            return cls(os.environ["GITHUB_EVENT_NAME"], json.load(payload))

    def get(self, dotted_key: str) -> Any:
        value: Any = self.payload
        for key in dotted_key.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def default_branch(self) -> str:
        return str(self.get("repository.default_branch") or "main")

    @property
    def branch(self) -> str:
        """The branch that was pushed. Empty for a tag and for other events."""
        ref = self.get("ref") or os.environ.get("GITHUB_REF", "")
        is_branch = self.name == "push" and ref.startswith(_BRANCHES)
        return ref.removeprefix(_BRANCHES) if is_branch else ""

    @property
    def has_landed(self) -> bool:
        """A push to a branch that pull requests are merged into.

        GITHUB_REF_PROTECTED cannot tell: any ruleset makes it true, even one for every branch.
        """
        patterns = get_input("merged_into").split()
        is_named = any(fnmatchcase(self.branch, pattern) for pattern in patterns)
        return bool(self.branch) and (is_named or self.branch == self.default_branch)

    @property
    def is_in_merge_queue(self) -> bool:
        """Both the `merge_group` event and the push that comes with it."""
        return self.name == "merge_group" or self.branch.startswith("gh-readonly-queue/")


def judged_range(event: Event) -> Range | None:
    """None if the event has no base, so that the checkout is judged against its baseline."""
    if event.get("pull_request"):
        return _pull_request_range(event)
    if event.name == "merge_group":
        return _present(event.get("merge_group.base_sha"), event.get("merge_group.head_sha"))
    if event.name != "push" or str(event.get("ref")).startswith("refs/tags/"):
        return None
    # A side branch is judged whole, or a second push would hide what the first one brought.
    trunk = _commit(f"refs/remotes/origin/{event.default_branch}")
    if trunk and not event.has_landed:
        return _present(trunk, "HEAD")
    before = event.get("before") or ""
    if not before.strip("0"):
        return _present(trunk, "HEAD") if _is_shallow() and not event.has_landed else None
    if not _is_shallow() and not git("merge-base", "--end-of-options", before, "HEAD"):
        return None  # A forced push left its predecessor behind.
    return _present(before, "HEAD")


def _pull_request_range(event: Event) -> Range:
    head = event.get("pull_request.head.sha")
    if head and _commit("HEAD^2") == head:
        # GitHub's test merge. Its first parent is the base branch as it is now.
        return _present("HEAD^1", "HEAD")
    # The payload's base can be older than commits that the branch has since merged.
    tip = _commit(f"refs/remotes/origin/{event.get('pull_request.base.ref')}")
    return _present(tip or event.get("pull_request.base.sha"), head or "HEAD")


def _present(base: str, head: str) -> Range:
    found = Range(_commit(base), _commit(head))
    if not all(found) or not git("merge-base", *found):
        give_up(_SHALLOW if _is_shallow() else _ELSEWHERE)
    return found


def _commit(name: str) -> str:
    return git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def _is_shallow() -> bool:
    return git("rev-parse", "--is-shallow-repository") == "true"


def approval(event: Event, judged: Range | None) -> list[str]:
    """The arguments for what has been approved."""
    # Only a pull request can carry the label, and it answered for these gates before it got here.
    if event.name == "merge_group" or event.has_landed or _is_freshly_labelled(event):
        return APPROVE_ALL
    return APPROVE_PROTECTED_PATHS if judged and _is_bots_own(event, judged) else []


def _is_freshly_labelled(event: Event) -> bool:
    """Only the event that brings the label shows that no push has come after it."""
    labels = [label["name"] for label in event.get("pull_request.labels") or ()]
    if LABEL not in labels:
        return False
    action = event.get("action")
    is_fresh = action == "opened" or (action == "labeled" and event.get("label.name") == LABEL)
    if is_fresh and event.get("sender.type") != "Bot":
        return True
    annotate(
        "notice",
        f"The {LABEL} label counts only in the run that a person starts by adding it. "
        "To approve these commits, remove it and add it again.",
    )
    return False


def _is_bots_own(event: Event, judged: Range) -> bool:
    """Anyone can write a bot's name into a commit, so GitHub must name it as the sender too."""
    bot = event.get("sender.login") or os.environ.get("GITHUB_ACTOR")
    if bot not in _UPDATE_BOTS or event.get("pull_request.user.login") not in (bot, None):
        return False
    head = _commit(event.get("pull_request.head.sha") or judged.head)
    authors = git("log", "--format=%an", f"{judged.base}..{head}", "--").splitlines()
    # A shallow clone can hide somebody else's commit.
    return set(authors) == {bot} and len(authors) >= (event.get("pull_request.commits") or 0)
