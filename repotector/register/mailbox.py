"""Short messages that wait for an agent's next hook, tool call or handshake."""

from __future__ import annotations

import json
import os
import zlib
from collections import Counter

from repotector.base.files import remove_quietly, write_cache
from repotector.git.location import Location
from repotector.register.backend import Backend
from repotector.register.shapes import is_text, parse_stored
from repotector.register.visits import Visit

_KEPT_MILLISECONDS = 7 * 24 * 3600 * 1000


def address_of(visit: Visit) -> str:
    """An agent with hooks keeps its address when its visit ends and it opens another."""
    return visit.agent_key or visit.id


def has_local_mail(location: Location, address: str) -> bool:
    """Whether this clone sent the agent a message. A hook asks before it opens the register."""
    return os.path.exists(_flag_file(location, address))


class Mailbox:
    def __init__(self, backend: Backend, location: Location) -> None:
        self._db = backend
        self._location = location

    def send(self, visit: Visit | None, text: str, topic: str, branch: str = "") -> None:
        """Leaves a message, in place of an unread one to that agent on the same topic.

        One about a `branch` also goes to the next agent that arrives there, if it is still unread.
        """
        address = address_of(visit) if visit else ""
        with self._db:
            now = self._db.now()
            self._db.run(
                "DELETE FROM messages WHERE repo = :repo AND at < :old",
                old=now - _KEPT_MILLISECONDS,
            )
            self._db.run(
                "INSERT INTO messages VALUES (:repo, :address, :topic, :branch, :at, :text)"
                " ON CONFLICT (repo, address, topic) DO UPDATE SET at = :at, text = :text",
                address=address, topic=json.dumps(topic), branch=json.dumps(branch), at=now,
                text=json.dumps(text),
            )  # fmt: skip
        if address:
            write_cache(_flag_file(self._location, address), b"")

    def recall(self, topic: str) -> None:
        """Takes back the unread messages on a topic, once they are no longer true."""
        self._db.run(
            "DELETE FROM messages WHERE repo = :repo AND topic = :topic", topic=json.dumps(topic)
        )

    def take(self, address: str, branch: str = "") -> list[str]:
        """The agent's messages, oldest first, which are then gone. A handshake names its branch."""
        remove_quietly(_flag_file(self._location, address))
        of_branch = " OR branch = :branch" if branch else ""
        waiting = f"FROM messages WHERE repo = :repo AND (address = :address{of_branch})"
        key = {"address": address, "branch": json.dumps(branch)}
        if not self._db.run(f"SELECT 1 {waiting}", **key):
            return []
        with self._db:
            rows = self._db.run(f"SELECT text {waiting} ORDER BY at, topic", **key)
            self._db.run(f"DELETE {waiting}", **key)
            return list(dict.fromkeys(parse_stored(text, is_text) for (text,) in rows))

    def unread(self) -> dict[str, int]:
        """How many messages wait at each address."""
        rows = self._db.run("SELECT address, text FROM messages WHERE repo = :repo")
        return Counter(address for address, text in rows if parse_stored(text, is_text))


def _flag_file(location: Location, address: str) -> str:
    return os.path.join(location.cache_dir, "mail", f"{zlib.crc32(ascii(address).encode()):08x}")
