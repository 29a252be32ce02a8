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
_MOST_READ = 20

# In these patterns, NAME stands for the name.
_DEFINES = (
    rb"\b(?:var|let|const|function|class|interface|type|enum|namespace)\s+NAME"
    rb"|\b(?:var|let|const)\s[^;(){}]{0,400},\s*NAME\s*[=:,;]"
)
_ASSIGNED = (
    rb"""\b(?:window|global|globalThis|self)(?:\.NAME|\[['"]NAME['"]\])\s*=[^=]"""
    rb"""|(?:assign|defineProperty)\((?:window|global|globalThis|self),[^)]{0,400}NAME"""
    rb"""|stubGlobal\(['"]NAME"""
)
_CONFIGURED = rb"""(?:globals|define|DefinePlugin)\W{1,20}\{[^{}]{0,2000}?NAME['"]?\s*:"""
# What binds a name in a way that the scopes do not follow.
_BINDS_UNSEEN = (
    rb"\b(?:var|using)\s+(?:[^;\n]{0,200}?[,{\[:]\s*)?NAME(?:\s*[=,;)}\n]|\s+(?:of|in)\b)"
    rb"|/\*\s*globals?\s[^*]{0,400}NAME|\$:[^=\n]{0,200}NAME[^=\n]{0,200}=(?!=)"
    rb"""|\sgenerics?=['"][^>]{0,400}NAME"""
)
# A script that is not strict also hoists a function out of its block, and makes a global of what it
# assigns.
_BINDS_IN_A_SCRIPT = rb"(?m)\bfunction\s+NAME|^[ \t]*(?:this\.)?NAME\s*=(?!=)"
_MODULE = re.compile(rb"(?m)^(?:import|export)\b|\brequire\(|\bexports\b")


def is_standard(name: str) -> bool:
    """Whether the language, a host or a test runner provides it.

    Plain words such as `name`, `status` and `event` are left out. A browser has them too, but code
    that loses a variable of that name does not mean the window's.
    """
    return name in _listed() or _FAMILIES.fullmatch(name) is not None


def has_new_binding(name: str, before: bytes, after: bytes) -> bool:
    """Whether an edit has written something that may bind the name, though we cannot tell where."""
    patterns = [_BINDS_UNSEEN] if _MODULE.search(after) else [_BINDS_UNSEEN, _BINDS_IN_A_SCRIPT]
    searches = (_for(name, each).findall for each in patterns)
    return any(len(search(after)) > len(search(before)) for search in searches)


def _for(name: str, pattern: bytes) -> re.Pattern[bytes]:
    word = rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode())
    return re.compile(pattern.replace(b"NAME", word))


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
        program = self._program
        if self._has_auto_imports or any(map(_for(name, _CONFIGURED).search, self._settings)):
            return True
        if path.endswith(".svelte") and name.startswith("$"):  # It reads the store of that name.
            return bool(program.model(path).named(name[1:]))
        assigned, defined = _for(name, _ASSIGNED), _for(name, _DEFINES)
        for other in program.mentioning([name], path):
            text = program.text(other)
            is_module = _MODULE.search(text)
            shared = text.partition(b"declare global")[2] if is_module else text
            if assigned.search(text) or ((other != path or is_module) and defined.search(shared)):
                return True
        return any(assigned.search(each) or defined.search(each) for each in self._pages)

    def may_come_from_a_library(self, name: str, path: str) -> bool:
        """Whether there is a sign that the file's own name only repeats a library's global.

        We do not read installed packages, so the signs are in how the repository treats the name.
        """
        own = self._program.model(path).named(name)
        sources = (each.type[1] for each in own if each.type[:1] == (IMPORT,))
        if any(
            (_DECLARES_GLOBALS.fullmatch(each) or self._is_loaded_by_a_page(each))
            and self._is_outside(each, path)
            for each in sources
        ):
            return True
        if _for(name, rb"\bdeclare\s+(?:%s)" % _DEFINES).search(self._program.text(path)):
            return True
        is_type = any(each.flags & (js.TYPE_ONLY | js.IMPORTED) for each in own)
        return is_type and name[0].isupper() and self._is_used_bare(name, path)

    def _is_loaded_by_a_page(self, package: str) -> bool:
        tag = re.compile(rb"<script[^>]*src=[^>]*\b%s\b" % re.escape(package.encode()))
        return any(map(tag.search, self._texts(["index.html", "base.html", "layout.html"])))

    def _is_outside(self, specifier: str, path: str) -> bool:
        return all(it.specifier != specifier for it in self._program.files.resolution(path).links)

    def _is_used_bare(self, name: str, path: str) -> bool:
        """Whether another file has it as a type, and nowhere says where it comes from."""
        as_a_type = _for(name, rb"(?m)^[^/*'\"`\n]*[\w)?]: NAME")
        bound = _for(name, _DEFINES + rb"|[<,]\s*NAME\s*(?:extends\b|[,=>])")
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

    @cached_property
    def _settings(self) -> list[bytes]:
        """Those of bundlers and linters, which may name globals."""
        tools = (*_BUILD_SETTINGS, "eslint", "rollup", "tsup", "jest")
        names = (f"{tool}.config.{end}" for tool in tools for end in ("ts", "js", "mjs", "cjs"))
        return self._texts([*names, ".eslintrc", ".eslintrc.json", ".eslintrc.js", ".eslintrc.cjs"])

    @cached_property
    def _pages(self) -> list[bytes]:
        """The plain scripts within the pages that load the code."""
        pages = self._texts(["index.html"])
        return [script for page in pages for script in re.findall(rb"(?s)<script>(.*?)</", page)]

    def _texts(self, names: list[str]) -> list[bytes]:
        files = self._program.files
        texts = (files.text(path) for name in names for path in files.named(name)[:_MOST_READ])
        return [each.encode("utf-8", "replace") for each in texts if each]
