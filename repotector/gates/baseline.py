"""The baseline file: the findings that a repository already had when it was taken."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER
from repotector.base.secrets.finder import find_secrets
from repotector.base.text import encode_path
from repotector.gates.finding import Finding, Identity, Size

BASELINE_PATH = f"{OWN_FOLDER}/baseline.json"
FORMAT_VERSION = 1
COMMITTED_ONLY = frozenset({"secret-hygiene"})
"""The gates whose findings cannot become debt before they are committed."""

_IDENTITY_KEYS = ("gate", "rule", "path", "subject")
_UNKNOWN_COMMIT = "0" * 40
# With more, the file could outgrow what is read from git.
_MOST_ENTRIES = 30_000
_LARGEST_SIZE = 10**9
_MALFORMED = ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError
_RETAKE = "restore it from git, or take a new one with `repotector baseline`"


class DamagedBaselineError(RepotectorError):
    """The file is no baseline of any version."""


class Baseline(NamedTuple):
    commit: str | None = None
    """The commit that it was taken at, from which an improved gate can work out the debt again."""
    entries: Mapping[Identity, Size | None] = {}
    stands_in_for: RepotectorError | None = None
    """If this is an earlier baseline that holds for now, what is wrong with the current one."""

    @classmethod
    def of(cls, commit: str | None, findings: Iterable[Finding]) -> Baseline:
        """The baseline that lists these findings. What it leaves out is found in `commit` again."""
        # A key in a file's name must not be copied into a committed file.
        safe = (each for each in findings if not find_secrets(f"{each.path} {each.subject}"))
        # Sizes first, as the commit hook reads them from the file alone.
        listed = sorted(safe, key=lambda each: (not each.size, each.identity))[:_MOST_ENTRIES]
        return cls(commit, {each.identity: each.size and Size(*each.size) for each in listed})

    @classmethod
    def parse(cls, source: bytes | None) -> Baseline:
        """The baseline in a file's content, or an empty one for None.

        Raises RepotectorError if the content cannot be read.
        """
        if source is None:
            return cls()
        try:
            written = json.loads(source)
            if written.get("schema") == "repotector.baseline/1":
                # The Node tool measured differently. Its debt is worked out again, from the commit
                # that wrote the file.
                return cls(_UNKNOWN_COMMIT)
            if written["version"] > FORMAT_VERSION:
                raise RepotectorError(
                    f"{BASELINE_PATH} was written by a later Repotector", "upgrade Repotector"
                )
            return cls(_commit(written["commit"]), dict(map(_entry, written["findings"])))
        except _MALFORMED as error:
            raise DamagedBaselineError(
                f"{BASELINE_PATH} cannot be read: {_cause(source, error)}", _RETAKE
            ) from None

    def beyond(self, other: Baseline) -> Baseline:
        """The entries that allow more than `other` does."""
        entries = self.entries.items()
        return Baseline(
            self.commit, {key: size for key, size in entries if not other.allows(key, size)}
        )

    def allows(self, identity: Identity, size: tuple[int, int] | None) -> bool:
        """Whether it lists this finding, at this size or a larger one."""
        if identity not in self.entries:
            return False
        recorded = self.entries[identity]
        return recorded is None or size is None or Size(*size).code <= recorded.code

    def render(self) -> bytes:
        """The file's content, with one sorted entry a line so that branches seldom conflict over
        it."""
        rows = []
        for identity, size in sorted(self.entries.items(), key=lambda entry: entry[0]):
            named = {key: part for key, part in zip(_IDENTITY_KEYS, identity, strict=True) if part}
            rows.append("\n    " + json.dumps(named | (size._asdict() if size else {})))
        findings = ",".join(rows) + ("\n  " if rows else "")
        head = f'"version": {FORMAT_VERSION},\n  "commit": {json.dumps(self.commit)}'
        return f'{{\n  {head},\n  "findings": [{findings}]\n}}\n'.encode()


def _cause(source: bytes, error: Exception) -> str:
    if not source.strip():
        return "it is empty"
    if source.startswith(b"<<<<<<<") or b"\n<<<<<<<" in source:
        return "it holds a merge conflict"
    if isinstance(error, KeyError):
        return f"it has no {error}"
    return str(error) if isinstance(error, ValueError) else "it is not laid out as a baseline"


def _commit(written: Any) -> str | None:
    """The baseline's commit, which must be a full id: a shorter one could be taken for a branch."""
    if written is not None and (len(written) not in (40, 64) or written.strip("0123456789abcdef")):
        raise ValueError("its commit is not a full commit id")
    return written and str(written)


def _entry(row: dict[str, Any]) -> tuple[Identity, Size | None]:
    identity = row["gate"], row.get("rule", ""), row.get("path", ""), row.get("subject", "")
    encode_path("".join(identity))  # Raises unless each is text that a path could hold.
    size = Size(int(row["lines"]), int(row["code"])) if "code" in row else None
    if size and not all(0 <= each < _LARGEST_SIZE for each in size):
        raise ValueError("a size in it is not a count of lines or characters")
    return identity, size
