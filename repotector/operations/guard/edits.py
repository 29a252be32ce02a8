"""Before and after an edit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from repotector.memory.evidence import text_on_disk
from repotector.operations.guard import neighbours, policy, records
from repotector.operations.guard.event import Edit
from repotector.operations.guard.hearing import Hearing
from repotector.operations.guard.post import Post, Posts
from repotector.operations.guard.remark import VISIT, Remark


class Draft:
    """A file as it is, and as an edit would leave it."""

    def __init__(self, post: Post, path: str, edit: Edit, source: tuple[Post, str] | None) -> None:
        self.path = path
        self.deletes = edit.deletes
        self.is_whole = True
        """False if the edit did not fit the file. The texts are then its old and new pieces."""
        self._edit = edit
        self._source = source or (post, path)

    @property
    def before(self) -> str:
        return self._texts[0]

    @property
    def after(self) -> str:
        return self._texts[1]

    @cached_property
    def _texts(self) -> tuple[str, str]:
        edit, (post, path) = self._edit, self._source
        before = after = _unix(text_on_disk(post.root, path) or "")
        if edit.deletes or edit.content is not None:
            return before, _unix(edit.content or "")
        steps = [(_unix(old), _unix(new), everywhere) for old, new, everywhere in edit.replacements]
        for old, new, everywhere in steps:
            if old not in after:
                self.is_whole = False
                return "\n".join(step[0] for step in steps), "\n".join(step[1] for step in steps)
            after = after.replace(old, new, -1 if everywhere else 1) if old else after + new
        return before, after


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n")


def hear(hearing: Hearing) -> None:
    for post, drafts in _drafts(hearing.posts).items():
        paths = [draft.path for draft in drafts if not draft.path.startswith(".git/")]
        if hearing.event.is_done:
            hearing.run(_done, post, paths)
            continue
        for check in policy.CHECKS:
            for draft in drafts:
                hearing.run(check, post, draft)
        hearing.run(records.of_edits, post, drafts)
        hearing.run(neighbours.holders, post, paths)
        if not hearing.is_refused:
            hearing.run(_claim, post, paths)


def _drafts(posts: Posts) -> dict[Post, list[Draft]]:
    drafts: dict[Post, list[Draft]] = {}
    for edit in posts.event.edits:
        found = posts.of_file(edit.file, follows_link=not edit.deletes)
        if found and found[1]:
            source = posts.of_file(edit.source) if edit.source else None
            drafts.setdefault(found[0], []).append(Draft(*found, edit, source))
    return drafts


def _claim(post: Post, paths: list[str]) -> Iterator[Remark]:
    post.register.claims.touch(post.visit, paths)
    yield from neighbours.dependents(post, paths)


def _done(post: Post, paths: list[str]) -> Iterator[Remark]:
    """The edit was made. If it had been refused, a person has overruled that."""
    from repotector.operations.guard.authorship import note_contents

    visit = post.visit
    with post.register.transaction:
        post.register.claims.touch(visit, paths)
        note_contents(post, visit, paths)
        for path in paths:
            if policy.asked_about(path) in post.marks(VISIT):
                post.mark(policy.ALLOWED, path)
    yield from records.reminder(paths)
