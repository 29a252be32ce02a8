"""The intent that holds: the current one or, while that is broken, the last readable one."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, write_cache
from repotector.git.file_history import past_versions
from repotector.git.policy_files import read_policy_file
from repotector.git.process import GitError
from repotector.git.repository import Repository, TooLargeError
from repotector.git.snapshot import MissingBlobError, Snapshot, read_file
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent, NotSetUpError, compile_intent, too_large

# With no earlier intent to go by, the gates that need no settings still run.
BARE_INTENT = b'{"domain": "", "gates": {"line-budget": "off"}}'
UNAVAILABLE = GitError, MissingBlobError
"""The errors for a file that this clone cannot read. The intent may well be sound then, so no
earlier one is used in its place."""


def written_intent(repo: Repository, snapshot: Snapshot) -> Intent | None:
    """The snapshot's own intent, or None if it has none. Raises RepotectorError if it is broken."""
    try:
        source = read_file(repo, snapshot, INTENT_PATH)
    except TooLargeError:
        raise too_large() from None
    return None if source is None else compile_intent(source, repo.location.cache_dir)


def stored_intent(repo: Repository, snapshot: Snapshot) -> Intent | None:
    """The intent that holds in the snapshot, or None if it has none."""
    try:
        return written_intent(repo, snapshot)
    except UNAVAILABLE:
        raise
    except RepotectorError as error:
        return _stand_in(repo, past_versions(repo, INTENT_PATH, snapshot.commit), error)


def intent_on_disk(repo: Repository) -> Intent:
    """The intent that holds in the worktree. Raises NotSetUpError if there is none."""
    # A set-up that is hidden from git has no history, so a copy stands in for that.
    name = f"last-intent-{zlib.crc32(os.fsencode(repo.root)) % 256:02x}"
    copy, owner = os.path.join(repo.location.cache_dir, name), os.fsencode(repo.root) + b"\0"
    kept = read_optional(copy) or b""
    try:
        source = read_policy_file(repo.location, INTENT_PATH)
        intent = None if source is None else compile_intent(source, repo.location.cache_dir)
    except UNAVAILABLE:
        raise
    except RepotectorError as error:
        last = kept.removeprefix(owner) if kept.startswith(owner) else None
        return _stand_in(repo, chain(past_versions(repo, INTENT_PATH), [last]), error)
    if intent is None:
        raise NotSetUpError
    if kept != owner + intent.source:
        write_cache(copy, owner + intent.source)
    return intent


def readable_intents(repo: Repository, sources: Iterable[bytes | None]) -> Iterator[Intent]:
    """Those of these contents that are valid intents."""
    for source in filter(None, sources):
        with suppress(RepotectorError):
            yield compile_intent(source, repo.location.cache_dir)


def _stand_in(repo: Repository, earlier: Iterable[bytes | None], error: RepotectorError) -> Intent:
    intent = next(readable_intents(repo, chain(earlier, [BARE_INTENT])))
    intent.stands_in_for = error
    return intent
