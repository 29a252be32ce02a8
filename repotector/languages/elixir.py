"""Extracts facts from Elixir files, and resolves the modules that they use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotector.languages import prose, uses
from repotector.languages.facts import Definition, Facts, Import, Resolution
from repotector.languages.namespaces.index import by_full_name
from repotector.languages.namespaces.resolver import FullNameResolver
from repotector.languages.nodes import line_of, text_of
from repotector.languages.outline import Declared, Outline, is_visible
from repotector.languages.source_tree import SourceTree

if TYPE_CHECKING:
    from tree_sitter import Node

_SELF = "__MODULE__"
_DOC = r'(?s)@(module)?doc\s+(?:~[sS])?"+(.*?)"*\s*$'


class _Resolver(FullNameResolver):
    family = "ex exs"
    standard = frozenset(
        "Agent Application Bitwise Config EEx Enum ExUnit GenServer IEx Inspect Kernel Logger Mix "
        "Record Supervisor DynamicSupervisor Task".split()
    )
    has_relative_imports = True

    def library_name(self, words: list[str]) -> str:
        """The library's name: the words known here, and one more.

        To the repository that has `Plug`, `Plug.Crypto` is a library of its own.
        """
        return ".".join(words[: self.find(words).known + 1])


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    return _Resolver(path, facts, tree).resolve()


class _Outline(Outline):
    def refine(self, declared: Declared) -> Declared | None:
        node, name, _, keyword = declared
        if keyword in ("defmodule", "defprotocol"):
            return Declared(node, name, "module", "") if name.type == "alias" else None
        # `def total(cart) when is_map(cart)`
        head = name.child_by_field_name("left") or name
        name = head.child_by_field_name("target") or head
        kind = "macro" if "macro" in keyword else "function"
        return Declared(node, name, kind, "") if name.type == "identifier" else None


def extract(source: bytes, grammar: str) -> Facts:
    outline = _Outline(source, grammar, "elixir")
    modules = [entry.definition for entry in outline.entries if entry.definition.kind == "module"]
    outline.nodes["skip"] = [node for node in outline.nodes["import"] if _is_alias(node)]
    used = (
        use._replace(chain=_without_self(use.chain, use.line, modules))
        for use in uses.read_uses(outline)
        if not use.chain.islower()
    )
    extra = {
        **uses.stored(used),
        "scopes": [""],
        "declares": by_full_name(module.name for module in modules),
    }
    imports = (found for node in outline.nodes["import"] for found in _imports(node, modules))
    facts = outline.facts(is_visible, imports, extra)
    definitions = _documented(facts.definitions, outline.nodes["attribute"])
    purpose = next((each.purpose for each in definitions if each.kind == "module"), "")
    return facts._replace(definitions=definitions, purpose=purpose or facts.purpose)


def _is_alias(call: Node) -> bool:
    return text_of(call.children[0]) == "alias"


def _without_self(name: str, line: int, modules: list[Definition]) -> str:
    around = (each.name for each in reversed(modules) if each.line <= line <= each.end_line)
    return name.replace(_SELF, next(around, _SELF)) if name.startswith(_SELF) else name


def _imports(call: Node, modules: list[Definition]) -> Iterator[Import]:
    """The imports in one call: two for `alias Shop.{Cart, Tax}`.

    Only `alias` and `as:` give a module another name.
    """
    text = "".join(text_of(call.children[-1]).split())
    written = re.match(r"\(?((?:[A-Z]|__MODULE__)[\w.]*)(?:\{([\w.,]*)\})?(?:,as:(\w+))?", text)
    if written is None:
        return
    for last in (written[2] or "").rstrip(",").split(","):
        name = _without_self(written[1] + last, line_of(call), modules)
        alias = written[3] or (name.rpartition(".")[2] if _is_alias(call) else "")
        yield Import(name, line_of(call), binds=alias)


def _documented(
    definitions: tuple[Definition, ...], attributes: list[Node]
) -> tuple[Definition, ...]:
    """The definitions with their purposes.

    `@moduledoc` follows its module's first line, and `@doc` comes ahead of its function.
    """
    documented = list(definitions)
    following = 0
    for node in attributes:
        while following < len(documented) and documented[following].line < line_of(node):
            following += 1
        doc = re.match(_DOC, text_of(node)[:600])
        number = following - 1 if doc and doc[1] else following
        if doc and 0 <= number < len(documented):
            text = "\n".join(map(str.strip, doc[2].splitlines()))
            documented[number] = documented[number]._replace(purpose=prose.first_sentence(text))
    return tuple(documented)
