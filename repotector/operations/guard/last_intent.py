"""The intent that holds while the one on disk is broken."""

from collections.abc import Iterator
from contextlib import closing, suppress

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional
from repotector.git.location import Location
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, read_file
from repotector.intent.intent import INTENT_PATH, Intent, compile_intent


def last_intent(location: Location, kept: str) -> Intent | None:
    """The one in the file `kept`, or else the committed one."""
    for source in filter(None, _sources(location, kept)):
        with suppress(RepotectorError):
            return compile_intent(source, location.cache_dir)
    return None


def _sources(location: Location, kept: str) -> Iterator[bytes | None]:
    yield read_optional(kept)
    with closing(Repository.discover(location.root)) as repo:
        committed = read_file(repo, Snapshot(repo.head), INTENT_PATH)
    yield committed
