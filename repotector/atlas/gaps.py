"""What the atlas could not see, in words, so that an empty answer is never taken for a full one."""

from __future__ import annotations

from collections.abc import Collection

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.own_imports import lost_own_imports
from repotector.atlas.stack import stack_of
from repotector.base.text import count, one_line, show_path, some
from repotector.languages import facts
from repotector.languages.registry import CODE, language_of

_UNREAD = {
    facts.PARTIAL: "did not parse cleanly",
    facts.TOO_LARGE: "over 1 MB, not parsed",
    facts.BINARY: "binary, not parsed",
    facts.OPAQUE: "stored outside git, not parsed",
    facts.TOO_DEEP: "nested too deeply, not parsed",
    facts.UNFETCHED: "not fetched by this partial clone",
}


def gap_reasons(atlas: Atlas, targets: Collection[str] | None = None) -> list[str]:
    """Why importers may be missing from the graph: of any file, or just of `targets`."""
    families = None if targets is None else _families(targets)
    gaps = {
        file.path: atlas.gaps[file.path]
        for file in atlas.files(atlas.gaps)
        if file.kind not in (VENDORED, GENERATED)
        and (not families or _family(file.path) in families)
    }
    reasons = lost_own_imports(atlas, families or ())
    for state, wording in _UNREAD.items():
        if paths := [path for path, (unread, _) in gaps.items() if unread == state]:
            reasons.append(f"{count(len(paths), 'file')} {wording}: {some(paths, 2)}")
    resolutions = atlas.resolutions(path for path, (_, unresolved) in gaps.items() if unresolved)
    configs = {each.broken_config for found in resolutions.values() for each in found.unresolved}
    if broken := sorted(configs - {""}):
        # It is the likely cause of the other gaps, so it is said first.
        reasons.insert(0, f"imports may be missed, as settings cannot be read in {some(broken, 2)}")
    # An import that names an absent file cannot mean a target. One that we cannot place may.
    lost = [
        f"{one_line(each.specifier, 60)} in {show_path(path)}:{each.line}"
        for path, resolution in resolutions.items()
        for each in resolution.unresolved
        if not each.broken_config and (targets is None or not each.expected)
    ]
    if lost:
        reasons.append(f"{count(len(lost), 'import')} could not be resolved: {some(lost, 2)}")
    lite = stack_of(atlas).lite_languages if targets is None else _lite_languages(targets)
    if lite:
        reasons.append(f"imports are not followed in {some(lite, 5)} (orientation-lite)")
    if strays := [path for path in atlas.snapshot.opaque if path.endswith("/")]:
        reasons.append(f"too many untracked files to read in {some(strays, 2)}: ignore or add them")
    if opaque := [path for path in atlas.snapshot.opaque if not path.endswith("/")]:
        unread = f"{count(len(opaque), 'changed file')} unreadable or behind a git filter"
        reasons.append(f"{unread}: {some(opaque, 2)}")
    return reasons


def _family(path: str) -> str:
    language = language_of(path)
    return language.module or language.name if language and language.role == CODE else ""


def _families(paths: Collection[str]) -> set[str]:
    """The files' families of languages.

    Empty if any is not code, since any language might load it.
    """
    families = set(map(_family, paths))
    return set() if "" in families else families


def _lite_languages(paths: Collection[str]) -> list[str]:
    languages = filter(None, map(language_of, paths))
    return sorted({each.name for each in languages if each.role == CODE and not each.module})
