"""The facts of a Go file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from repotector.languages import uses
from repotector.languages.facts import Facts, Import
from repotector.languages.nodes import field_text, line_of, text_of
from repotector.languages.outline import Entry, Outline
from repotector.languages.stumbles import overwriting

if TYPE_CHECKING:
    from tree_sitter import Node

_NEVER_BUILT = rb"(?m)^//(?:go:build| \+build) ignore\b"
_METHOD_TYPE_PARAMETERS = rb"(?m)^func ?\([^()\n]*\) ?\w+(\[(?:[^][]|\[[^][]*\]){1,1000}\])\("
RESPELL = overwriting(
    {
        _METHOD_TYPE_PARAMETERS: b"",
        # `new` of a value reads as a call of another built-in function.
        rb"(?<![\w.])(?<!func )(?<!\) )(new)\((?!\**(?:\[|<-|(?:map|chan|struct|func|interface)\b)"
        rb"[^{\n]{0,200}(?:\{\s*\})?\))": b"min",
    }
)


def extract(source: bytes, grammar: str) -> Facts:
    outline = Outline(source, grammar, "go", respell=RESPELL)
    packages = outline.nodes["package"]
    header = source[: packages[0].start_byte] if packages else b""
    # A receiver's type parameters and a function's own types are declared by no simple pattern.
    local_types = set()
    for node in outline.nodes["receiver"]:
        local_types.update(_type_parameters(text_of(node)))
    for node in outline.nodes["inner_types"]:
        local_types.update(field_text(spec, "name") for spec in node.named_children)
    for parameters in re.findall(_METHOD_TYPE_PARAMETERS, source):
        local_types.update(re.findall(r"[\[,]\s*(\w+)", parameters.decode("utf-8", "replace")))
    used = (use for use in uses.read_uses(outline) if use.chain.split(".")[0] not in local_types)
    extra = {
        **uses.stored(used),
        "package": text_of(packages[0]) if packages else "",
        "ignored": re.search(_NEVER_BUILT, header) is not None,
        "constrained": b"//go:build" in header,
        "generates": b"\n//go:generate " in b"\n" + source,
    }
    return outline.facts(_is_exported, map(_import, outline.nodes["import"]), extra)


def _type_parameters(receiver: str) -> list[str]:
    return re.findall(r"\w+", receiver.partition("[")[2])


def _import(node: Node) -> Import:
    path, alias = (field_text(node, field) for field in ("path", "name"))
    return Import(path.strip('"`'), line_of(node), binds=alias)


def _is_exported(entry: Entry) -> bool:
    return entry.definition.name.rpartition(".")[2][:1].isupper()
