"""The intent that holds for an agent's hooks while the one on disk is broken."""

from contextlib import closing
from itertools import chain

from repotector.base.files import read_optional
from repotector.gates.effective_intent import BARE_INTENT, readable_intents
from repotector.git.file_history import past_versions
from repotector.git.location import Location
from repotector.git.repository import Repository
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent


def last_intent(location: Location, kept: str) -> Intent:
    """The last readable intent: the copy saved in the file `kept`, or else one from git history."""
    with closing(Repository.discover(location.root)) as repo:
        sources = chain([read_optional(kept)], past_versions(repo, INTENT_PATH), [BARE_INTENT])
        return next(readable_intents(repo, sources))
