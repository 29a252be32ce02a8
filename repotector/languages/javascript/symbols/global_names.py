"""The names that a file may use although it neither defines nor imports them."""

from __future__ import annotations

import re
from functools import cache, cached_property
from pathlib import Path

from repotector.languages.javascript.symbols import vocabulary as js
from repotector.languages.model.expressions import IMPORT
from repotector.languages.model.semantics import Program

_FAMILIES = re.compile(
    r"(?:HTML|SVG|DOM|CSS|IDB|RTC|GPU|WebGL|Canvas|Performance|FileSystem)[A-Z0-9]\w*"
    r"|(?:WEBGL|EXT|OES)_\w+|(?:Readable|Writable|Transform)Stream\w*"
)
# These tools import names into a file while they build it.
_AUTO_IMPORTERS = re.compile(rb"nuxt|nitro|auto-?import|unimport|ProvidePlugin|\bwxt\b", re.I)
_BUILD_SETTINGS = ("nuxt", "nitro", "vite", "vitest", "webpack", "wxt", "astro")
# Such a package usually declares what it exports as globals too.
_DECLARES_GLOBALS = re.compile(r"@types/.*|[\w@][\w/-]*(?:-types|/globals)(?:/.*)?")
_DEFINES = rb"\b(?:var|let|const|function|class|interface|type|enum|namespace)\s+%s\b"


def is_standard(name: str) -> bool:
    """Whether the language, a host or a test runner provides it.

    Plain words such as `name`, `status` and `event` are left out. A browser has them too, but code
    that loses a variable of that name does not mean the window's.
    """
    return name in _listed() or _FAMILIES.fullmatch(name) is not None


@cache
def _listed() -> frozenset[str]:
    text = Path(__file__).with_name("globals.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", text).split())


class GlobalNames:
    """The globals that are particular to one repository."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def is_supplied(self, name: str, path: str) -> bool:
        """Whether a tool, a script, a `declare global` or an assignment makes the name a global."""
        if self._has_auto_imports:
            return True
        word = re.escape(name.encode())
        assigned = re.compile(rb"\b(?:window|global|globalThis|self)\.%s\s*=[^=]" % word)
        for other in self._program.mentioning([name], path):
            text = self._program.text(other)
            is_module = re.search(rb"(?m)^(?:import|export)\b|\brequire\(|\bexports\b", text)
            shared = text.partition(b"declare global")[2] if is_module else text
            if assigned.search(text) or (
                (other != path or is_module) and re.search(_DEFINES % word, shared)
            ):
                return True
        return False

    def may_come_from_a_library(self, name: str, path: str) -> bool:
        """Whether there is a sign that the file's own name only repeats a library's global.

        We do not read installed packages, so the signs are in how the repository treats the name.
        """
        own = self._program.model(path).named(name)
        sources = (each.type[1] for each in own if each.type[:1] == (IMPORT,))
        if any(
            _DECLARES_GLOBALS.fullmatch(each) and self._is_outside(each, path) for each in sources
        ):
            return True
        ambient = rb"\bdeclare\s+" + _DEFINES % re.escape(name.encode())
        if re.search(ambient, self._program.text(path)):
            return True
        is_type = any(each.flags & (js.TYPE_ONLY | js.IMPORTED) for each in own)
        return is_type and name[0].isupper() and self._is_used_bare(name, path)

    def _is_outside(self, specifier: str, path: str) -> bool:
        return all(it.specifier != specifier for it in self._program.files.resolution(path).links)

    def _is_used_bare(self, name: str, path: str) -> bool:
        """Whether another file has it as a type, and nowhere says where it comes from."""
        word = re.escape(name.encode())
        as_a_type = re.compile(rb"(?m)^[^/*'\"`\n]*[\w)?]: %s\b" % word)
        bound = re.compile(_DEFINES % word + rb"|[<,]\s*%s\s*(?:extends\b|[,=>])" % word)
        program = self._program
        return any(
            as_a_type.search(text := program.text(other))
            and not bound.search(text)
            and not program.model(other).named(name)
            and program.model(other).is_whole
            for other in program.mentioning([name], path)
            if other.endswith(("ts", "tsx"))
        )

    @cached_property
    def _has_auto_imports(self) -> bool:
        files = self._program.files
        names = (f"{tool}.config.{end}" for tool in _BUILD_SETTINGS for end in ("ts", "js", "mjs"))
        paths = (path for name in names for path in files.named(name))
        return any(_AUTO_IMPORTERS.search(it.encode() + self._program.text(it)) for it in paths)
