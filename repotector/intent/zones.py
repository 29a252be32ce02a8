"""The files that a claimed or forbidden path or glob stands for, or one definition in a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from repotector.base.hints import Any, NamedTuple
from repotector.intent.glob_syntax import bracket_readings, escape, plain_start, to_regex
from repotector.intent.globs import LONGEST, expand_braces, fold_name


class Zone(NamedTuple):
    name: str
    """The path or glob as it is shown, relative to the repository's root."""
    globs: tuple[str, ...]
    regex: str
    ignores_case: bool = False
    """Whether it was named on a disk that ignores letter case, as is usual on macOS and Windows."""

    @classmethod
    def parse(cls, name: str, root: str) -> Zone:
        """The zone for a path or glob relative to `root`, whose files decide what is a folder.

        Raises ValueError if it is malformed.
        """
        if len(name) > LONGEST:
            raise ValueError(f"it is over {LONGEST:,} characters")
        if os.path.lexists(os.path.join(root, name)):
            readings = [escape(name)]
        elif name.startswith("!"):
            raise ValueError("a zone cannot leave paths out")
        else:
            readings = [each for plain in expand_braces(name) for each in bracket_readings(plain)]
        globs = (glob for reading in readings for glob in _exact_globs(reading, root))
        ignores_case = _ignores_case(root)
        return cls._of(name, tuple(dict.fromkeys(globs)))._replace(ignores_case=ignores_case)

    @classmethod
    def of_file(cls, path: str) -> Zone:
        return cls._of(path, (escape(path),))

    @classmethod
    def of_definition(cls, path: str, definition: str, root: str) -> Zone:
        """As far as files go, it is the zone of its whole file."""
        zone = cls.of_file(path)._replace(name=f"{path}:{definition}")
        return zone._replace(ignores_case=_ignores_case(root))

    @property
    def definition(self) -> str:
        """The `Cart` of `shop/models.py:Cart`. Empty if the zone is of whole files."""
        path, colon, name = self.name.rpartition(":")
        return name if colon and self.globs == (escape(path),) else ""

    @classmethod
    def from_plain(cls, plain: Any) -> Zone:
        name, globs, regex, *ignores_case = plain  # Release 0.1.0 stored only the first three.
        return cls(name, tuple(globs), regex, any(ignores_case))

    @classmethod
    def _of(cls, name: str, globs: tuple[str, ...]) -> Zone:
        return cls(name, globs, "|".join(map(to_regex, globs)))

    def covers(self, path: str) -> bool:
        return bool(inside([self], [path]))

    @property
    def starts(self) -> tuple[str, ...]:
        """Every path in the zone starts with one of these."""
        return tuple(map(plain_start, self.globs))


def _ignores_case(root: str) -> bool:
    return os.path.lexists(os.path.join(root, ".GIT"))


def meeting(zones: Sequence[Zone], others: Sequence[Zone]) -> set[Zone]:
    """Those of `zones` that overlap any of `others`.

    Two definitions in one file overlap only if they are the same, or one is a member of the other.
    """
    found = _sharing_files(zones, [other for other in others if not other.definition])
    definitions = [(other, f"{other.definition}.") for other in others if other.definition]
    if not definitions:
        return found
    whole = [zone for zone in zones if not zone.definition]
    for zone in set(zones).difference(whole):
        name = f"{zone.definition}."
        nested = [it for it, its in definitions if its.startswith(name) or name.startswith(its)]
        found |= _sharing_files([zone], nested)
    return found | _sharing_files(whole, [other for other, _ in definitions])


def _sharing_files(zones: Sequence[Zone], others: Sequence[Zone]) -> set[Zone]:
    """Those that could share a file with `others`. Case counts unless either ignores it."""
    # Hooks only ask whether a zone covers a file, and do without the import.
    from repotector.intent.overlap import overlapping

    found: set[Zone] = set()
    for we_ignore_case in (False, True):
        ours = [zone for zone in zones if zone.ignores_case == we_ignore_case]
        for they_do in (False, True):
            spell = fold_name if we_ignore_case or they_do else str
            theirs = {spell(g) for z in others if z.ignores_case == they_do for g in z.globs}
            if ours and theirs:
                shared = overlapping({spell(g) for zone in ours for g in zone.globs}, theirs)
                found.update(z for z in ours if not shared.isdisjoint(map(spell, z.globs)))
    return found


def inside(zones: Sequence[Zone], paths: Iterable[str]) -> list[str]:
    """Those of `paths` that lie in any of `zones`."""
    paths = list(paths)
    exact = _matching([zone for zone in zones if not zone.ignores_case], paths)
    folded = [Zone._of(z.name, tuple(map(fold_name, z.globs))) for z in zones if z.ignores_case]
    loose = _matching(folded, list(map(fold_name, paths))) if folded else set()
    return [path for path in paths if path in exact or (loose and fold_name(path) in loose)]


def _matching(zones: Sequence[Zone], paths: Sequence[str]) -> set[str]:
    # Compiling is the slow part, and most paths differ from a zone in its plain start.
    near = ((zone, zone.starts) for zone in zones)
    return {
        path
        for zone, starts in near
        for path in paths
        if path.startswith(starts) and re.fullmatch(zone.regex, path)
    }


def _exact_globs(glob: str, root: str) -> list[str]:
    """The whole-path globs that a user's glob stands for.

    It means what it does in gitignore, except that a plain name is the one at the root and `*.css`
    is never a folder.
    """
    steps = [step for step in glob.split("/") if step not in ("", ".")] or ["**"]
    if "/" not in glob.rstrip("/") and steps != ["**"] and ("*" in glob or "?" in glob):
        steps.insert(0, "**")
    whole = "/".join(steps)
    if steps[-1] == "**":
        return [f"{whole}/*"]
    on_disk = os.path.join(root, re.sub(r"\\(.)", r"\1", whole))
    if os.path.isdir(on_disk):
        # The folder itself too: to git, a submodule or a link to a folder is one path.
        return [f"{whole}/**/*", whole]
    if glob.endswith("/"):
        return [f"{whole}/**/*"]
    is_file = os.path.lexists(on_disk) or "." in steps[-1][1:]
    return [whole] if is_file else [whole, f"{whole}/**/*"]
