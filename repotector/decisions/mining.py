"""Leads for records, from warning comments, reverts, and files that change together."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.packing import code_version
from repotector.base.text import decode, one_line
from repotector.decisions.record import FROM_COMMENT, FROM_HABIT, FROM_REVERT, GOTCHA, WARN, Record
from repotector.git.cochanges import cochanges
from repotector.git.history import Commit

# "The headers don't modify it" describes, and forbids nothing.
_COMMANDS = r"(?:^|[^\w\s]\s*|\b(?:please|so|you|but|should|must)\s+)(?:do not|don't|never)"
_FORBIDS = (
    rf"(?i:(?:{_COMMANDS}|\bmust not|(?-i:DO NOT|NEVER))\s+"
    r"(?:remove|edit|modify|delete|change|reorder|rename|move|touch)\b"
    r"|\bke(?:ep|pt)\b.{0,40}\bin sync\b)"
)
_MARKS = r"(?i:\b(?:warning|danger|safety|security|invariant|important|caution)(?:-critical|:))"
_WARNS = rf"{_FORBIDS}|{_MARKS}|^(?:WARNING|DANGER|IMPORTANT|CAUTION)\b"
_COMMENT = r"(?:^\s*(?:\*|--|<!--)|(?:^|\s)(?:#+|//+|/\*+))\s(.*)"
_SENTENCE_END = r"\.$|[{}]|\);?$"
_REVERT = r'(?i)(revert|reapply)(?:ed)?(?:\(.*?\))?:? +"?(.+?)"?(?: \(#\d+\))?'
_HINTS = (
    rb"(?i) not |don't|never|in sync|warning|danger|safety|security|invariant|important|caution"
)
_LONGEST_LINE, _CONTEXT_LINES = 400, 4
_LARGEST_COMMIT, _LARGEST_REVERT = 50, 10
_LEAST_TOGETHER = 0.7


_LEAD = Record("", "", confidence="low")


def warning_comments(data: bytes | None, variant: str) -> list[tuple[str, str]]:
    """The line of each comment that warns, and the comment from that sentence on."""
    if data is None or b"\0" in data or not re.search(_HINTS, data):
        return []
    warnings = []
    for block in _comment_blocks(decode(data)):
        warns = (n for n, line in enumerate(block) if re.search(_WARNS, line))
        if (number := next(warns, None)) is not None:
            lines = block[_sentence_start(block, number) : number + _CONTEXT_LINES + 1]
            warnings.append((block[number], " ".join(lines)))
    return warnings


def _sentence_start(block: list[str], number: int) -> int:
    """The first line of the sentence that line `number` is in. Commented-out code ends one too."""
    start, earliest = number, max(0, number - _CONTEXT_LINES)
    while start > earliest and not re.search(_SENTENCE_END, block[start - 1]):
        start -= 1
    return start


def _comment_blocks(text: str) -> list[list[str]]:
    """The text's comments, in blocks.

    Those on adjacent lines form one, unless code precedes them.
    """
    blocks: list[list[str]] = []
    last = -2
    for number, line in enumerate(text.splitlines()):
        found = re.search(_COMMENT, line) if len(line) <= _LONGEST_LINE else None
        if found and (words := re.sub(r"\*/\s*$|-->\s*$", "", found[1]).strip()):
            is_alone = not line[: found.start()].strip()
            if not is_alone or last != number - 1:
                blocks.append([])
            blocks[-1].append(words)
            last = number if is_alone else -2
    return blocks


def from_comments(atlas: Atlas, paths: Sequence[str]) -> list[Record]:
    """A lead for each distinct warning comment, prohibitions first."""
    scan = Scan("warnings", warning_comments, code_version("decisions"), 1_000_000)
    places: dict[str, list[tuple[str, str]]] = {}
    for path, warnings in atlas.scan(scan, dict.fromkeys(paths, "")).items():
        for quote, comment in warnings:
            places.setdefault(comment, []).append((path, quote))
    leads = [
        _LEAD._replace(
            kind=GOTCHA,
            rule=one_line(comment, 400),
            reason=FROM_COMMENT,
            scope=tuple(dict.fromkeys(path for path, _ in found))[:20],
            evidence=(found[0],),
        )
        for comment, found in places.items()
    ]
    return sorted(leads, key=lambda lead: not re.search(_FORBIDS, lead.rule))


def from_reverts(commits: Sequence[Commit], existing: Container[str]) -> list[Record]:
    """A lead for each revert that still stands, those that say why first."""
    explained: list[Record] = []
    unexplained: list[Record] = []
    redone = set()
    for commit in commits:
        subject, _, body = commit.message.strip().partition("\n")
        found = re.fullmatch(_REVERT, subject)
        if found is None:
            continue
        verb, change = found.groups()
        paths = tuple(path for path in commit.paths if path in existing)
        if verb.lower() == "reapply" or change.lower().startswith("revert "):
            redone.add(re.sub(r'(?i)^revert "', "", change).strip('"'))
        elif 0 < len(paths) <= _LARGEST_REVERT and change not in redone:
            why = re.sub(r"(?im)^(?:this reverts commit|reverts |[\w-]+-by:).*$", "", body)
            lead = _LEAD._replace(
                kind=GOTCHA,
                rule=one_line(f'"{change}" was tried and reverted; read why before trying again.'),
                reason=f"{FROM_REVERT} {commit.id[:12]}. {one_line(why, 400)}".strip(),
                scope=paths,
                enforce=WARN,
                sources=(commit.id,),
            )
            (explained if why.strip() else unexplained).append(lead)
    return explained + unexplained


def from_cochanges(commits: Sequence[Commit], existing: Container[str]) -> Iterator[Record]:
    """A lead for each pair of files that change together, the best attested first."""
    ordinary = (commit for commit in commits if len(commit.paths) <= _LARGEST_COMMIT)
    changed = {each.id: sorted(p for p in each.paths if p in existing) for each in ordinary}
    found = cochanges(changed.values(), existing, _LEAST_TOGETHER)
    commits_to = {(each.of, each.path): each.commits for each in found}
    taken: set[str] = set()
    for other, one, shared, own in sorted(found, key=lambda each: -each.together):
        # The habit must hold from both sides.
        if one < other and (other, one) in commits_to and taken.isdisjoint((one, other)):
            either = max(own, commits_to[other, one])
            taken.update((one, other))
            examples = [id for id, paths in changed.items() if one in paths and other in paths]
            yield _LEAD._replace(
                kind=GOTCHA,
                rule=f"Change {one} and {other} together.",
                reason=f"{FROM_HABIT} {shared} of {either} commits.",
                scope=(one, other),
                enforce=WARN,
                sources=tuple(examples[:3]),
            )
