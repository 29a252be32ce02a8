"""A repository's policy, validated once for each content and then read back compiled."""

from __future__ import annotations

import os
import zlib
from collections.abc import Sequence

from repotector.base.errors import RepotectorError
from repotector.base.hints import TYPE_CHECKING
from repotector.base.packing import code_version, store, stored
from repotector.intent import INTENT_PATH
from repotector.intent.globs import Globs, Rule, compile_glob

if TYPE_CHECKING:
    from repotector.intent.schema import IntentData

SIZE_LIMIT = 1_000_000


class NotSetUpError(RepotectorError):
    def __init__(self) -> None:
        super().__init__(f"there is no {INTENT_PATH} here", "run `repotector init`")


class Intent:
    def __init__(self, source: bytes, data: IntentData, rules: dict[str, list[Rule]]) -> None:
        self.source = source
        self.data = data
        """The intent's content, with a default filled in for every key of the schema."""
        self.stands_in_for: RepotectorError | None = None
        """If this is an earlier intent that holds for now, what is wrong with the current one."""
        self._rules = rules
        self._globs: dict[tuple[str, ...], Globs] = {}

    def globs(self, patterns: Sequence[str]) -> Globs:
        """The matcher for a list of globs. Those written in the intent are compiled already."""
        key = tuple(patterns)
        if key not in self._globs:
            compiled = (self._rules.get(glob) or compile_glob(glob) for glob in key)
            self._globs[key] = Globs(rule for rules in compiled for rule in rules)
        return self._globs[key]

    @property
    def excluded(self) -> Globs:
        return self.globs(self.data["scan"]["excludeGlobs"])

    @property
    def protected(self) -> Globs:
        return self.globs(self.data["protect"]["paths"])


def too_large() -> RepotectorError:
    return RepotectorError(f"{INTENT_PATH} is over {SIZE_LIMIT:,} bytes")


def compile_intent(source: bytes, cache_dir: str, *, is_ours: bool = False) -> Intent:
    """The validated intent, from the cache if possible.

    Raises RepotectorError if it is invalid. One that `is_ours`, written by Repotector itself, is
    not checked.
    """
    if len(source) > SIZE_LIMIT:
        raise too_large()
    # 256 slots bound the cache. A slot says whose it is, so a clash is only a miss.
    slot = os.path.join(cache_dir, "intents", f"{zlib.crc32(source) % 256:02x}")
    owner = code_version("intent"), source
    if compiled := stored(slot, owner):
        return Intent(source, *compiled)
    if is_ours:
        from repotector.intent.published_schema import complete

        compiled = complete(source)
    else:
        from repotector.intent.validation import validate

        compiled = validate(source)
    store(slot, owner, compiled)
    return Intent(source, *compiled)
