"""Ruby: `require` by path, and constants by name, which is all that autoloaded code shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotector.base.paths import folder_of, follow
from repotector.languages import uses
from repotector.languages.facts import CONDITIONAL, DEFERRED, Facts, Import, Resolution
from repotector.languages.linking import ending_with, nearest
from repotector.languages.namespaces.index import by_full_name
from repotector.languages.namespaces.resolver import Found, FullNameResolver
from repotector.languages.nodes import field_text, line_of, parts, text_of
from repotector.languages.outline import Entry, Outline, is_visible
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node

_CONSTANTS = ("class", "module", "constant")
_LOAD_PATHS = ("lib", "test", "spec", "")
_STANDARD = frozenset(
    "English base64 benchmark bigdecimal cgi csv date delegate digest erb etc fileutils find "
    "forwardable io ipaddr json logger monitor net objspace open-uri open3 openssl optparse "
    "ostruct pathname pp rbconfig resolv ripper rubygems securerandom set shellwords singleton "
    "socket stringio strscan tempfile thread time timeout tmpdir tsort uri weakref yaml "
    "zlib".split()
)


class _Resolver(FullNameResolver):
    family = "rb"

    def follow_import(self, found: Import) -> None:
        file = found.specifier.removesuffix(".rb") + ".rb"
        where = found.specifier, found.line, found.flags
        if not file.startswith("."):
            targets = nearest(self.path, self.tree.memo(_on_load_path, file))[:1]
            library = found.specifier.partition("/")[0]
            if not targets and library not in _STANDARD:
                self.linker.library(library, found.line)
        elif (place := follow(folder_of(self.path), file)) and self.tree.is_file(place):
            targets = [place]
        else:
            targets = []
            # A native extension is required like a file, and built from other sources.
            if place and not found.flags and not self.tree.named("extconf.rb"):
                self.linker.miss(*where, [place])
        for target in targets:
            self.linker.link(target, *where)

    def choose(self, found: Found) -> list[tuple[str, str]]:
        """Which definitions are meant.

        Of the many files that reopen a module, it is the one named after it.
        """
        if len(found.definitions) > 1:
            named = [
                (path, name)
                for path, name in found.definitions
                if f"/{path}".replace("_", "").endswith(f"/{name.rpartition('.')[2].lower()}.rb")
            ]
            found = found._replace(definitions=named)
        return super().choose(found)


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


def _on_load_path(tree: SourceTree, file: str) -> list[str]:
    homes = {path: path.removesuffix(file).rstrip("/") for path in ending_with(tree, file)}
    return [path for path, home in homes.items() if home.rpartition("/")[2] in _LOAD_PATHS]


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "ruby")
    constants = [each.definition for each in outline.entries if each.definition.kind in _CONSTANTS]
    nests = [each.name for each in constants if each.kind != "constant"]
    extra = {
        **uses.stored(uses.read_uses(outline)),
        "scopes": [*sorted(dict.fromkeys(nests), key=lambda name: -name.count(".")), ""],
        "declares": by_full_name(each.name for each in constants),
    }
    private = _private_methods(outline)

    def is_public(entry: Entry) -> bool:
        return is_visible(entry) and entry.node not in private

    return outline.facts(is_public, filter(None, map(_require, outline.nodes["import"])), extra)


def _private_methods(outline: Outline) -> set[Node]:
    """The methods that follow a bare `private`."""
    methods = set()
    for body in {node.parent for node in outline.nodes["section"] if node.text == b"private"}:
        is_private = False
        for node in parts(body):
            if node.type == "identifier" and node.text in (b"private", b"public"):
                is_private = node.text == b"private"
            elif is_private and node.type == "method":
                methods.add(node)
    return methods


def _require(call: Node) -> Import | None:
    arguments = call.child_by_field_name("arguments")
    literal = arguments.named_children[-1] if arguments and arguments.named_children else None
    if literal is None or [part.type for part in literal.named_children] != ["string_content"]:
        return None
    method, path = field_text(call, "method"), text_of(literal.named_children[0])
    is_relative = method == "require_relative"
    # `require "./x"` starts from the working directory, which we cannot know.
    is_plain = call.parent is not None and call.parent.type == "program"
    flags = 0 if is_plain and (is_relative or path[0] != ".") else CONDITIONAL
    path = f"./{path}" if is_relative and path[0] != "." else path
    return Import(path, line_of(call), DEFERRED if method == "autoload" else flags)
