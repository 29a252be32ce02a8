"""No credential, and no `.env` file, enters the repository. No setting hides a file from it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.files import OWN_FOLDER, is_own_path
from repotector.base.memo import remembered
from repotector.base.packing import code_version
from repotector.base.secrets.blobs import TOO_LARGE, Leak, Scanned, scan_blob, scan_stream
from repotector.base.text import encode_path
from repotector.gates.finding import BLOCKS, SKIPPED, UNFETCHED, WARNS, Finding
from repotector.gates.gate import OFF, JudgedChange, JudgedTree, Paths, StateGate, level_of
from repotector.git.renames import find_renames
from repotector.git.snapshot import MissingBlobError, diff, entries_in
from repotector.intent import INTENT_PATH
from repotector.languages.registry import extension_of, language_of

NAME = "secret-hygiene"

_MEDIA = frozenset(
    "png jpg jpeg gif webp avif heic ico icns bmp tif tiff psd woff woff2 ttf otf eot "
    "mp3 mp4 m4a mov avi mkv wav ogg webm flac".split()
)
_EXAMPLE_WORDS = frozenset(
    "example examples sample samples template tmpl tpl dist default defaults schema "
    "enc encrypted gpg age sops vault".split()
)
_EXAMPLE_FOLDERS = frozenset(
    "example examples sample samples demo demos playground template templates .env.test".split()
)
_TEST_FOLDERS = frozenset("test tests __tests__ spec e2e fixtures __fixtures__ testdata".split())
_NOT_IN_CLONE = "this clone lacks its content"
_FIX = (
    "read it from the environment instead, and revoke it if it was ever pushed; "
    "if it is no secret, add the comment `repotector:allow` to its line"
)
_HISTORY_FIX = (
    "revoke the key if the branch was ever pushed, and take it out of the branch's history: "
    "`git reset --soft {base}` and one new commit squash the branch, or use `git rebase -i`"
)
_ENV_FILE = "env-file"
_MESSAGE = "COMMIT_EDITMSG"

Blob = tuple[str, str]
"""A path, and the id of its content."""


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    atlas = tree.atlas
    scanned = _scanned(atlas, paths)
    yield from _in_names(list(scanned))
    for path, result in scanned.items():
        if _is_env_file(path):
            yield _env_finding(atlas, path)
        if isinstance(result, str):
            message = f"not searched for secrets: {result}"
            rule = UNFETCHED if result == _NOT_IN_CLONE else "skipped"
            yield Finding(NAME, rule, path, "", 0, message, effect=SKIPPED)
        elif result:
            for leak in _first_of_each(leak for leak in result if not leak.allowed):
                message = leak.label if leak.certain else f"possible secret: {leak.label}"
                effect = BLOCKS if leak.certain else WARNS
                yield Finding(NAME, leak.rule, path, leak.digest, leak.line, message, _FIX, effect)


def _in_names(paths: list[str]) -> Iterator[Finding]:
    # One search of all the names, each on a line of its own, is far faster than one for each.
    # The empty first line keeps a name from being taken for the signature of an archive.
    lines = ["", *(" ".join(path.splitlines()) for path in paths)]
    for leak in map(Leak._make, scan_blob(encode_path("\n".join(lines)), "")):
        if leak.certain:
            path = paths[leak.line - 2]
            message = f"{leak.label} in the file's name"
            fix = "rename the file, and revoke the key if it was ever pushed"
            yield Finding(NAME, leak.rule, path, f"name-{leak.digest}", 0, message, fix)


def left_in_history(change: JudgedChange) -> Iterator[Finding]:
    """The secrets that a branch added and then removed, or wrote in a message. Both are pushed."""
    atlas, base = change.tree.atlas, change.parents[0]
    if not (change.is_review and atlas.snapshot.commit and base.snapshot.commit):
        return
    found = list(_added_by_commits(atlas, base.snapshot.commit, atlas.snapshot.commit))
    # A key that either end has is the other findings' matter. Whole trees are searched last.
    for end, paths in ((atlas, change.changes), (base, None), (atlas, None)):
        if any(each.effect == BLOCKS for each in found):
            scanned = _scanned(end, paths)
            read = (leaks for leaks in scanned.values() if not isinstance(leaks, str))
            digests = {leak.digest for leaks in read for leak in leaks}
            found = [
                each
                for each in found
                if each.subject not in digests
                and not (each.rule == _ENV_FILE and each.path in scanned)
            ]
    found += _in_messages(atlas, base.snapshot.commit, atlas.snapshot.commit)
    yield from {each.identity: each for each in reversed(found)}.values()


def _in_messages(atlas: Atlas, base: str, tip: str) -> Iterator[Finding]:
    from repotector.git.versions import messages_between

    for commit, text in messages_between(atlas.repo, base, tip):
        # The empty first line keeps a message from being taken for the signature of an archive.
        for leak in map(Leak._make, scan_blob(b"\n" + text, "")):
            if leak.certain and not leak.allowed:
                message = f"{leak.label} in the message of commit {commit[:10]}"
                where = NAME, leak.rule, _MESSAGE, leak.digest, leak.line - 1
                # A message belongs to no folder, so one of our own paths keeps it in every scope.
                fix = _HISTORY_FIX.format(base=base[:10])
                yield Finding(*where, message, fix, causes=(INTENT_PATH,))


def _added_by_commits(atlas: Atlas, base: str, tip: str) -> Iterator[Finding]:
    from repotector.git.versions import versions_between

    versions = [each for each in versions_between(atlas.repo, base, tip) if is_searched(each.path)]
    files = {(each.path, oid) for each in versions for oid in (each.oid, *each.earlier) if oid}
    scanned = _leaks_of(atlas, sorted(files))
    had = {
        (each.commit, leak.digest)
        for each in versions
        for oid in each.earlier
        if not isinstance(leaks := scanned[each.path, oid], str)
        for leak in leaks
    }
    for commit, path, oid, earlier in (each for each in versions if each.oid):
        where = f"in commit {commit[:10]}, although a later commit removes it"
        fix = _HISTORY_FIX.format(base=base[:10])
        if not earlier and _is_env_file(path) and _env_finding(atlas, path).effect == BLOCKS:
            yield Finding(NAME, _ENV_FILE, path, "", 1, f"an environment file {where}", fix)
        if not isinstance(leaks := scanned[path, oid], str):
            for rule, label, digest, line, certain, allowed in leaks:
                if certain and not allowed and (commit, digest) not in had:
                    yield Finding(NAME, rule, path, digest, line, f"{label} {where}", fix)
        elif (file := atlas.file(path)) is None or file.oid != oid:
            message = f"its version in commit {commit[:10]} is not searched for secrets: {leaks}"
            yield Finding(NAME, "skipped", path, "history", 0, message, effect=SKIPPED)


def allows_added(change: JudgedChange) -> list[Finding]:
    """The secrets that would block, but for an inline comment that this change brought."""
    if level_of(NAME, change.tree.intent) == OFF:
        return []
    atlas = change.tree.atlas
    allowed = _allowed(atlas, change.changes)
    for parent in change.parents if allowed else ():
        renames = find_renames(atlas.repo, parent.snapshot, atlas.snapshot)
        before = _allowed(parent, {renames.get(path, path) for path, _ in allowed})
        known = {(path, leak.digest) for path, leak in before}
        allowed = [
            (p, leak) for p, leak in allowed if (renames.get(p, p), leak.digest) not in known
        ]
    fix = "remove the secret, or have a person approve the change"
    lead = "a new inline comment allows a secret"
    return [
        Finding(NAME, "inline-allow", path, leak.digest, leak.line, f"{lead}: {leak.label}", fix)
        for path, leak in allowed
    ]


def _allowed(atlas: Atlas, paths: Paths) -> list[tuple[str, Leak]]:
    return [
        (path, leak)
        for path, result in _scanned(atlas, paths).items()
        if not isinstance(result, str)
        for leak in _first_of_each(leak for leak in result if leak.allowed and leak.certain)
    ]


def _first_of_each(leaks: Iterable[Leak]) -> Iterable[Leak]:
    return {(leak.rule, leak.digest): leak for leak in reversed(list(leaks))}.values()


@cache
def secret_scan() -> Scan:
    """The cached search of one blob for credentials."""
    version = code_version("base/secrets")
    return Scan("secrets", scan_blob, version, if_missing=_NOT_IN_CLONE)


def is_searched(path: str) -> bool:
    """Whether the file is searched for keys. Images, fonts, sound and video are not."""
    return extension_of(path) not in _MEDIA


def _scanned(atlas: Atlas, paths: Paths) -> dict[str, str | list[Leak]]:
    """The leaks of each file, ours included, or why it could not be read."""
    files = atlas.files(None if paths is None else sorted(paths))
    oids = {file.path: file.oid for file in files if file.is_regular}
    ours = [OWN_FOLDER] if paths is None else list(filter(is_own_path, paths))
    if ours:
        entries = entries_in(atlas.repo, atlas.snapshot, ours).items()
        oids |= {path: entry.oid for path, entry in entries if entry.is_file}
    wanted = [(path, oid) for path, oid in oids.items() if is_searched(path)]
    return {path: result for (path, _), result in _leaks_of(atlas, wanted).items()}


def _leaks_of(atlas: Atlas, files: list[Blob]) -> dict[Blob, str | list[Leak]]:
    cached = atlas.blobs.results(secret_scan(), atlas.snapshot, [(oid, "") for _, oid in files])
    results = (
        _streamed(atlas, *file) if result == TOO_LARGE else result
        for file, result in zip(files, cached, strict=True)
    )
    return {
        file: result if isinstance(result, str) else list(map(Leak._make, result))
        for file, result in zip(files, results, strict=True)
    }


def _streamed(atlas: Atlas, path: str, oid: str) -> Scanned:
    from repotector.git.blob_stream import blocks_of

    file = os.path.join(atlas.repo.location.cache_dir, "large-files", f"secrets-{oid}")
    blocks = blocks_of(atlas.repo, atlas.snapshot, path, oid)
    try:
        return remembered(file, secret_scan().version, lambda: scan_stream(blocks))
    except MissingBlobError:
        return _NOT_IN_CLONE


def _is_env_file(path: str) -> bool:
    name = basename(path).lower()
    if name != ".env" and not name.startswith((".env.", ".env-", ".env_")):
        return False
    words = name.replace("-", ".").replace("_", ".").split(".")
    return _EXAMPLE_WORDS.isdisjoint(words) and language_of(name) is None


def _env_finding(atlas: Atlas, path: str) -> Finding:
    file = atlas.file(path)
    is_example = not _EXAMPLE_FOLDERS.isdisjoint(path.lower().split("/"))
    # A file that only the history has is not in the atlas, so its folder must tell.
    is_test = file.kind == "test" if file else not _TEST_FOLDERS.isdisjoint(path.split("/"))
    is_fixture = is_example or is_test
    message = "an environment file that git does not ignore"
    fix = "add it to .gitignore, untrack it with `git rm --cached`, and share a .env.example"
    return Finding(NAME, _ENV_FILE, path, "", 1, message, fix, WARNS if is_fixture else BLOCKS)


def affected_paths(one: Atlas, other: Atlas, reconsidered: set[str]) -> Paths:
    """The changed files, including Repotector's own, which no atlas lists."""
    return reconsidered.union(filter(is_own_path, diff(one.repo, one.snapshot, other.snapshot)))


GATE = StateGate(find, affected_paths, compare=left_in_history)
