"""The facts of a Rust file.

`extra["modules"]` has a `Module` for the file, under "", and for each inline module, under its
dotted name. `extra["paths"]` has each path that is written: its module, its chain, its first line,
and the number of the import in a function that it starts with, or else -1. `extra["expansions"]`
has the modules that each macro without arguments would add where it is called, and `extra["calls"]`
the macros that are called at the top of the file, with their lines. `extra["macro_roots"]` has the
first word of each path that names a macro, an attribute or a derive, with a line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages import uses
from repotector.languages.facts import DEFERRED, EVERYTHING, REEXPORT, STAR, Facts, Import
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.outline import Entry, Outline, check_nesting
from repotector.languages.rust.macros import (
    fixed_expansions,
    item_macros,
    items_declared_by,
    unwrapped,
)
from repotector.languages.spans import Spans
from repotector.languages.stumbles import overwriting

if TYPE_CHECKING:
    from tree_sitter import Node

# An attribute made of other words may be a macro that adds items beside the one it is on.
INERT = frozenset(
    "allow automatically_derived cfg cold default deny deprecated doc error expect from ignore "
    "inline macro_export macro_use must_use no_mangle non_exhaustive path repr rustfmt serde "
    "should_panic source test tokio track_caller warn arg command clap async_trait Clone Copy "
    "Debug Default Deserialize Eq Error Hash Ord PartialEq PartialOrd Serialize Parser Args "
    "Subcommand ValueEnum".split()
)
RESPELL = overwriting(
    {
        rb"\b(safe)\s+(?:fn|static)\b": b"",
        rb"\b(unsafe)\s+static\b": b"",
        rb"\b(auto|const)\s+(?:unsafe\s+)?trait\b": b"",
        rb"\bimpl(?:<[^\n{]{0,200}>)? (const) ": b"",
        rb"(~const|\[const\]) ": b"",
        rb"\b(default) (?:type|const|unsafe impl|impl)\b": b"",
        rb"(?:\bimpl|\bdyn|:) (async) Fn": b"",
        rb"\b(s)tr!": b"_",
        rb"(~)(?!const)": b"-",
        rb"[(,{]\s*(#\[cfg\([^]\n]{0,200}\])\s*[\w.]+\s*[,)}]": b"",
    }
)
# In an unread part, these may add names that its text does not hold: a macro, or a glob.
_ADDS_NAMES = rb"(?m)^(?:[\w:]+!|#\[)|(?:::|[{,])\s*\*\s*[;,}]"


class Module(NamedTuple):
    items: dict[str, list[str]]
    """The kinds of each name defined here."""
    files: dict[str, list[tuple[str, bool]]]
    """For each `mod x;`, its `#[path]` if any, and whether it is conditional."""
    aliases: dict[str, list[str]]
    """The paths that `use` brings in under each name. Globs are under STAR."""
    is_whole: bool
    """Whether no macro can have added to these."""
    spreading: list[str]
    """The macros, and the submodules' macros, that are visible outside: exported or `macro_use`."""


class _Modules:
    """Tells which inline module a position is in. Under two `cfg`s, two may share a name."""

    def __init__(self, outline: Outline) -> None:
        self.inline = [
            (entry.definition.name, body)
            for entry in outline.entries
            if entry.definition.kind == "module"
            and (body := entry.node.child_by_field_name("body"))
        ]
        self._all = Spans.of(body for _, body in self.inline)
        self._innermost_first = [(body.byte_range, name) for name, body in reversed(self.inline)]

    def at(self, position: int) -> str:
        if position not in self._all:
            return ""
        return next(name for (start, end), name in self._innermost_first if start <= position < end)


class _InnerImports:
    """The `use` statements inside functions, each of which holds for its own block only."""

    def __init__(self) -> None:
        self._by_name: dict[str, list[tuple[range, int]]] = {}
        self._paths: dict[int, str] = {}

    def add(self, found: Import, node: Node, number: int) -> Import:
        """Returns the import with its path written out, if that starts with an earlier one."""
        if not found.flags & DEFERRED or node.parent is None:
            return found
        head, colons, rest = found.specifier.partition("::")
        path = self._paths.get(self.at(head, node.start_byte), head) + colons + rest
        self._by_name.setdefault(found.binds, []).append((range(*node.parent.byte_range), number))
        self._paths[number] = path
        return found._replace(specifier=path)

    def at(self, name: str, position: int) -> int:
        latest_first = reversed(self._by_name.get(name, ()) if name else ())
        return next((number for block, number in latest_first if position in block), -1)


def extract(source: bytes, grammar: str) -> Facts:
    plain, wrappers = unwrapped(source)
    outline = Outline(plain, grammar, "rust", respell=RESPELL)
    places = _Modules(outline)
    used = _uses(outline, list(wrappers))
    blocks = Spans.of(outline.nodes["opaque"])
    imports: list[tuple[str, Import]] = []
    inner_imports = _InnerImports()
    for node in outline.nodes["import"]:
        for found in imports_of(node, DEFERRED if node.start_byte in blocks else 0):
            found = inner_imports.add(found, node, len(imports))
            imports.append((places.at(node.start_byte), found))
    paths: dict[tuple[str, str, int], int] = {}
    for use in (each for each in used if each.chain[0] != "."):
        through = inner_imports.at(use.chain.partition(".")[0], use.start)
        paths.setdefault((places.at(use.start), use.chain, through), use.line)
    modules = _modules(outline, places, imports, wrappers)
    extra = {
        **uses.stored(used),
        "paths": tuple((module, chain, line, by) for (module, chain, by), line in paths.items()),
        "import_modules": tuple(module for module, _ in imports),
        "modules": {name: tuple(module) for name, module in modules.items()},
        "expansions": {
            name: extract(body, grammar).extra["modules"]
            for name, body in fixed_expansions(outline.root)
        },
        "calls": {
            field_text(call, "macro"): line_of(call)
            for call in item_macros(outline.root)
            if not places.at(call.start_byte)
        },
        "macro_roots": dict(_macro_roots(outline)),
        "macros": sorted({*re.findall(r"\b(\w+)! ?[({\[]", source.decode("utf-8", "replace"))}),
    }
    facts = outline.facts(_is_public, (found for _, found in imports), extra)
    aliases = [found for module, found in imports if not module and found.binds not in ("", "_")]
    public = (found.binds for found in aliases if found.flags & REEXPORT)
    undefined = (*(found.binds for found in aliases), *modules[""].items)
    bindings = {**{name: name for name in undefined}, **facts.bindings}
    return facts._replace(bindings=bindings, exports=(*facts.exports, *public))


def _macro_roots(outline: Outline) -> Iterator[tuple[str, int]]:
    """The `tokio` of `tokio::join!(…)`, `#[tokio::main]` or `#[derive(tokio::Name)]`."""
    for node in (*outline.nodes["unsure"], *outline.nodes["annotation"]):
        written = field_text(node, "macro") or text_of(node)
        derived = re.match(r"#\[derive\(([^)]*)", written)
        for path in derived[1].split(",") if derived else [written]:
            if root := re.match(r"(?:#\[)?\s*(?:::)?(\w+)::", path):
                yield root[1], line_of(node)


def _uses(outline: Outline, wrappers: list[uses.Use]) -> list[uses.Use]:
    """The names that the file uses, without those that are defined inside functions."""
    defined = {entry.node.child_by_field_name("name") for entry in outline.entries}
    inner_names = {
        text_of(name)
        for name in outline.names
        if name not in defined and name not in outline.holders
    }
    # The type of an `impl` lends its name to the methods, and is a use all the same.
    outline.names = [name for name in outline.names if name in defined]
    return [
        use._replace(chain=use.chain.removeprefix("$"))
        for use in (*wrappers, *uses.read_uses(outline, "::"))
        if use.chain.partition(".")[0] not in inner_names
    ]


def _modules(
    outline: Outline,
    places: _Modules,
    imports: list[tuple[str, Import]],
    wrappers: dict[uses.Use, range],
) -> dict[str, Module]:
    # Any other wrapper may add items of its own to those that it is given.
    is_plain = all(wrapper.chain.endswith("cfg_if") for wrapper in wrappers)
    unsure = {name for name, body in places.inline if body.has_error}
    if outline.reading and re.search(_ADDS_NAMES, outline.reading.unread_text()):
        unsure.add("")
    modules = {name: Module({}, {}, {}, is_plain, []) for name in ("", *dict(places.inline))}
    for call in item_macros(outline.root):
        unsure.add(owner := places.at(call.start_byte))
        for kind, name in items_declared_by(call):
            modules[owner].items.setdefault(name, []).append(kind)
    for entry in outline.entries:
        if entry.parent and entry.parent.definition.kind != "module":
            continue
        owner, _, name = entry.definition.name.rpartition(".")
        module, attributes = modules[owner], list(attributes_of(entry.node))
        module.items.setdefault(name, []).append(entry.definition.kind)
        for derived in re.findall(r"\bproc_macro_derive\(\s*(\w+)", " ".join(attributes)):
            module.items.setdefault(derived, []).append("macro")
        if not all(map(is_inert, attributes)):
            unsure.add(owner)
        if any(re.search(r"\bmacro_(use|export)\b", text) for text in attributes):
            module.spreading.append(name)
        if entry.definition.kind == "module" and entry.node.child_by_field_name("body") is None:
            text = " ".join(attributes)
            paths = re.findall(r'\bpath\s*=\s*"([^"]+)"', text)
            if not paths or "cfg_attr" in text:
                paths.append("")  # The usual place.
            is_wrapped = any(entry.node.start_byte in span for span in wrappers.values())
            is_conditional = is_wrapped or "cfg" in text.replace("cfg(test)", "")
            module.files.setdefault(name, []).extend((path, is_conditional) for path in paths)
    if b"#![macro_use]" in outline.source:
        modules[""].spreading.extend(modules[""].items)
    for owner, found in imports:
        if not found.flags & DEFERRED:
            modules[owner].aliases.setdefault(found.binds or STAR, []).append(found.specifier)
    return {
        name: module._replace(is_whole=is_plain and name not in unsure)
        for name, module in modules.items()
    }


def attributes_of(item: Node) -> Iterator[str]:
    node = item.prev_sibling
    while node and node.type in ("attribute_item", "line_comment", "block_comment"):
        if node.type == "attribute_item":
            yield text_of(node)
        node = node.prev_sibling


def is_inert(attribute: str) -> bool:
    derived = re.findall(r"\bderive\(([^)]*)", attribute)
    words = re.findall(r"(\w+)\s*(?:,|$)", ",".join(derived)) or re.findall(r"\w+", attribute)[:1]
    return INERT.issuperset(words) or words == ["cfg_attr"]


def imports_of(declaration: Node, flags: int) -> Iterator[Import]:
    if declaration.children[0].type == "visibility_modifier":
        flags |= REEXPORT
    if declaration.type == "extern_crate_declaration":
        name, alias = (field_text(declaration, f) for f in ("name", "alias"))
        path = "crate" if name == "self" else f"::{name}"
        yield Import(path, line_of(declaration), flags, binds=alias or name)
        return
    pending = [("", declaration.child_by_field_name("argument"))]
    while pending:
        prefix, node = pending.pop()
        if node is None or node.is_extra:
            continue
        if node.type == "use_list":
            pending += ((prefix, child) for child in reversed(node.named_children))
        elif node.type == "scoped_use_list":
            path = field_text(node, "path")
            check_nesting(prefix.split("::"))
            pending.append((f"{prefix}{path}::", node.child_by_field_name("list")))
        else:
            alias = field_text(node, "alias")
            written = prefix + text_of(node.child_by_field_name("path") if alias else node)
            path = "".join(written.split()).removesuffix("::self")
            if path.endswith(STAR):
                yield Import(path[:-3], line_of(node), flags, EVERYTHING)
            else:
                yield Import(path, line_of(node), flags, binds=alias or path.rpartition("::")[2])


def _is_public(entry: Entry) -> bool:
    parent = entry.parent
    if parent and parent.definition.kind in ("trait", "enum"):
        return _is_public(parent)
    is_marked = any(word == "pub" or word.startswith("pub(") for word in entry.modifiers)
    return is_marked or any("macro_export" in text for text in attributes_of(entry.node))
