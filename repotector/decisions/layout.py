"""Where records are kept: ours, and those of other tools that are read in place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER
from repotector.base.hints import Any, NamedTuple
from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.base.text import decode, one_line
from repotector.decisions.record import ADR, CONTEXT, LEMA, OKF, OPENSPEC

CONFIRMED_FOLDER, CANDIDATE_FOLDER = "decisions", "candidate"
CONTRACT_FOLDER, REJECTED_FOLDER = "verification", "rejected"
MARKDOWN_ENDINGS = (".md", ".markdown")
ENDINGS = (*MARKDOWN_ENDINGS, ".jsonl")
NO_RECORDS = ("index", "log", "readme")

_SETTINGS_FILES = ("metatron.toml", ".adr-dir")
_SUBFOLDERS = (CONFIRMED_FOLDER, CANDIDATE_FOLDER, CONTRACT_FOLDER, REJECTED_FOLDER)
_METATRON_ROOTS = ("context", "metatron")
_ADR_FOLDERS = (
    "docs/adr docs/adrs docs/decisions docs/architecture/decisions docs/architecture/adr "
    "docs/architecture-decisions doc/adr doc/decisions doc/architecture/decisions "
    "architecture/decisions architecture/adr adr adrs .adr "
    "docs/ADR docs/ADRs docs/Adr docs/Decisions doc/ADR Docs/adr Docs/ADR ADR"
).split()
_SINGLE_FILES = {"context.md": CONTEXT, ".lema/decisions.jsonl": LEMA}
_OPENSPEC_FOLDERS = ("openspec/specs", "openspec/changes")
_CONTEXT_DIR = r"""(?m)^[ \t]*context_dir[ \t]*=[ \t]*["'](.+?)["']"""
_SAMPLES = r"(?:^|[/_-])(?:tests?|fixtures|testdata|vendor|node_modules|third.party)(?:[/_]|$)"


class Place(NamedTuple):
    format: str
    base: str
    subfolder: str = ""
    """For our format: decisions, candidate, rejected or verification."""

    @property
    def may_block(self) -> bool:
        return self.format == ADR or self.subfolder == CONFIRMED_FOLDER


class Layout(NamedTuple):
    roots: tuple[str, ...]
    """The folders that hold `decisions/` and `candidate/`. New records go into the first."""
    adr_folders: tuple[str, ...]

    @classmethod
    def of(cls, settings: Mapping[str, Any], read: Callable[[str], bytes | None]) -> Layout:
        """The layout that follows from the intent's `decisions`, and Metatron's and adr-tools'
        settings."""
        texts = (_settings_text(read(name)) for name in _SETTINGS_FILES)
        metatron, adr_tools = (text.replace("\\", "/") for text in texts)
        named = re.findall(_CONTEXT_DIR, metatron) if metatron else []
        root, *adr_folders = map(_configured, (settings["root"], *settings["adrFolders"]))
        roots = (root, OWN_FOLDER, *(follow("", each) for each in named), *_METATRON_ROOTS)
        folders = (*adr_folders, follow("", adr_tools.strip()), *_ADR_FOLDERS)
        return cls(_distinct(roots), _distinct(folders))

    def locations(self) -> list[str]:
        """Every file and folder, within a base, that may hold records."""
        subfolders = (join(root, subfolder) for root in self.roots for subfolder in _SUBFOLDERS)
        return [*subfolders, *self.adr_folders, *_OPENSPEC_FOLDERS, *_SINGLE_FILES]

    def place_of(self, path: str) -> Place | None:
        """The format and base of the record at this path, or None if it is no record.

        Another tool's files among tests or vendored code are taken for samples.
        """
        place = self._place_of(path)
        if place and place.format != OKF and re.search(_SAMPLES, place.base):
            return None
        return place

    def place_of_listed(self, path: str) -> Place | None:
        """Like `place_of`, where `path` may be a folder of records that could not be entered."""
        if path.lower().endswith(ENDINGS) or _base_before(path, tuple(self.locations())) is None:
            return self.place_of(path)
        return self.place_of(f"{path}/record.md")

    def _place_of(self, path: str) -> Place | None:
        folder, _, name = path.rpartition("/")
        for single, form in _SINGLE_FILES.items():
            if (base := _base_before(path, (single,))) is not None:
                return Place(form, base)
        name = name.lower()
        if not name.endswith(MARKDOWN_ENDINGS) or name[0] == "." or name_of(name) in NO_RECORDS:
            return None
        store, _, subfolder = folder.rpartition("/")
        if subfolder in _SUBFOLDERS and (base := _base_before(store, self.roots)) is not None:
            return Place(OKF, base, subfolder)
        if name in ("spec.md", "proposal.md", "design.md"):
            for home in ancestors(store):
                if (base := _base_before(home, _OPENSPEC_FOLDERS)) is not None:
                    return Place(OPENSPEC, base)
        # MADR sorts records into one level of categories.
        for home in (folder, store):
            if (base := _base_before(home, self.adr_folders)) is not None:
                return Place(ADR, base)
        return None


def name_of(path: str) -> str:
    """A record file's name without its ending."""
    return path.rpartition("/")[2].rpartition(".")[0]


def bases_of(paths: Iterable[str]) -> list[str]:
    """The folders whose records may apply to these files."""
    folders = set(map(folder_of, paths))
    return sorted({"", *(above for folder in folders for above in ancestors(folder))})


def _base_before(path: str, endings: tuple[str, ...]) -> str | None:
    """What is left of `path` without the longest of `endings` that it has."""
    if not path.endswith(endings):
        return None
    rests = [path[: -len(each)] for each in endings if f"/{path}".endswith(f"/{each}")]
    return min(rests, key=len).rstrip("/") if rests else None


def _configured(folder: str) -> str:
    path = follow("", folder.replace("\\", "/"))
    if not path or folder.startswith("/"):
        raise RepotectorError(
            f'"{one_line(folder)}" in the intent is no folder of this repository',
            "name a folder below the root, such as docs/knowledge",
        )
    return path


def _distinct(folders: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, folders)))


def _settings_text(content: bytes | None) -> str:
    if not content:
        return ""  # Most repositories have no such file, and their hooks need not import this.
    from repotector.decisions.options.names import without_utf16_bytes

    return without_utf16_bytes(decode(content))
