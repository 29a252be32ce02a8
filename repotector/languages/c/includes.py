"""Which file an `#include` means: by the compiler's rules where known, or else by its name."""

from __future__ import annotations

import re

from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.languages.c import compile_commands
from repotector.languages.c.syntax import ANGLED
from repotector.languages.facts import CONDITIONAL, Facts, Resolution
from repotector.languages.linking import Linker, ending_with, nearest
from repotector.languages.source_tree import SourceTree

_SYSTEM_FOLDERS = frozenset("sys linux asm bits arpa net netinet mach machine ext".split())
_SYSTEM_HEADERS = frozenset(
    "alloca assert complex config ctype dirent dlfcn elf endian err errno error execinfo fcntl "
    "features fenv float fnmatch getopt glob grp iconv intrin inttypes io libgen limits link "
    "locale malloc math memory netdb paths poll process pthread pwd regex sched search semaphore "
    "setjmp signal spawn stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string "
    "strings syslog termios threads time unistd utime wchar wctype windows".split()
)
_INCLUDE_FOLDERS = ("include", "includes", "inc", "public")
_SOURCES = ("c", "cc", "cpp", "cxx")
# What a build makes headers from, and what it tends to call them.
_TEMPLATES = "h.in hpp.in h.cmake hin y yy l proto fbs idl xml ui".split()
_GENERATED = (
    r"(?i)conf(ig)?\b|version|generated|export\b|\b(build|gen)\b|\.(pb|tab|moc|inc|def)\b"
    r"|\b(ui|moc)_"
)


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    linker = Linker(path)
    folder = folder_of(path)
    is_described = facts.imports and tree.named(compile_commands.NAME)
    search_path = tree.memo(compile_commands.include_folders, path) if is_described else []
    if is_described and (broken := tree.memo(compile_commands.unreadable)):
        linker.cannot_read(broken)
    for found in facts.imports:
        header, is_quoted = found.specifier, not found.flags & ANGLED
        where = header, found.line, found.public_flags
        homes = [folder, *search_path] if is_quoted else search_path
        places = (follow(each, header) for each in homes)
        targets = [place for place in places if place and tree.is_file(place)][:1]
        targets = targets or tree.memo(_by_name, folder, header, '"' if is_quoted else "<")
        for target in targets:
            linker.link(target, *where, *found.names)
        if targets or _is_system(header) or re.search(_GENERATED, header):
            continue
        if is_quoted and (expected := tree.memo(_surely_ours, folder, header)):
            if not found.flags & CONDITIONAL:
                linker.miss(*where, [expected])
        elif header[0] not in "./":
            linker.library(header.partition("/")[0], found.line)
    return linker.resolution()


def _by_name(tree: SourceTree, folder: str, header: str, bracket: str) -> list[str]:
    """The files that the header most likely means, judging by its name.

    There can be several, such as its variants for different platforms.
    """
    if header.startswith("."):
        places = (follow(home, header) for home in ancestors(folder))
        return [place for place in places if place and tree.is_file(place)][:1]
    homes = {path: path.removesuffix(header).rstrip("/") for path in ending_with(tree, header)}
    above = list(ancestors(folder))
    public = {path for path, home in homes.items() if home.rpartition("/")[2] in _INCLUDE_FOLDERS}
    if bracket == "<" and _is_system(header):
        # Only a C library, or a project's own `include`, replaces one of these.
        return [path for path in homes if path in public and folder_of(homes[path]) in above][:1]
    if bracket == "<":
        # An include folder would have to be the file's own, or the header would be in quotes.
        homes = {path: home for path, home in homes.items() if home != folder} or homes
    usual = [path for path, home in homes.items() if home in above or path in public]
    near = nearest(join(folder, header.rpartition("/")[2]), list(homes))
    return sorted({*near} & {*usual}) or nearest(f"{folder}/", usual) or near


def _is_system(header: str) -> bool:
    first = header.partition("/")[0]
    return "." not in header or first in _SYSTEM_FOLDERS or first[:-2] in _SYSTEM_HEADERS


def _surely_ours(tree: SourceTree, folder: str, header: str) -> str:
    """The path where an absent header belongs. Empty if a library or the build may supply it."""
    inner, _, name = header.rpartition("/")
    stem = name.partition(".")[0]
    if any(tree.named(f"{stem}.{extension}") for extension in _TEMPLATES):
        return ""
    if any(name in (tree.text(join(home, ".gitignore")) or "") for home in ancestors(folder)):
        return ""
    sources = [f"{stem}.{extension}" for extension in _SOURCES]
    homes = [join(home, inside) for home in ancestors(folder) for inside in ("", "include")]
    for home in homes[:1] if header.startswith(".") else homes:
        place = follow(home, inner)
        if place is None:
            continue
        # A folder of headers that is ours, or else the header's own source file, vouches for it.
        children = tree.children(place)
        if any(child.endswith((".h", ".hpp")) if inner else child in sources for child in children):
            return join(place, name)
    return ""
