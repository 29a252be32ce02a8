"""The operations that an OpenAPI or Swagger document promises."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from repotector.base.text import decode
from repotector.dna.clause import safe_text
from repotector.languages.extraction import normalised
from repotector.languages.surface.routing import VERBS

if TYPE_CHECKING:
    from yaml import Node

LIKELY_PATH = r"(?i)api|swagger|spec|oas|contract"
UNREADABLE = "unreadable"

_SIGN = r"""(?m)(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?\d"""
_DEEPEST = 200

Operation = tuple[str, str, str, int]
"""The method, the whole path, the summary and the line."""


def operations_in(data: bytes | None, extension: str) -> list[Operation] | str:
    text = decode(normalised(data or b""))
    if not re.search(_SIGN, text):
        return []
    import yaml

    # JSON is YAML but for its tabs. Nodes, unlike values, have lines and do not expand aliases.
    text = text.replace("\t", " ") if extension == "json" else text
    text = re.sub(r"\\u[dD][89a-fA-F]\w\w", "", text)
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        depth = 0
        # The composer recurses in C, where too deep a document would be a crash.
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                return UNREADABLE
        return list(_operations(_entries(yaml.compose(text, loader))))
    except (yaml.YAMLError, ValueError):
        return UNREADABLE


def _operations(document: dict[str, Node]) -> Iterator[Operation]:
    servers = document["servers"].value if "servers" in document else ()
    url = _text(_entries(servers[0]).get("url")) if isinstance(servers, list) and servers else ""
    base = _text(document.get("basePath")) or urlsplit(re.sub(r"^\{\w+\}", "", url)).path
    for path, item in _entries(document.get("paths")).items():
        for method, operation in _entries(item).items():
            details = _entries(operation)
            is_retired = _text(details.get("deprecated")) == "true"
            if method.upper() in VERBS and path.startswith("/") and not is_retired:
                summary = _text(details.get("summary")) or _text(details.get("operationId"))
                # A YAML block starts on the line below its key.
                line = operation.start_mark.line + bool(getattr(operation, "flow_style", False))
                yield method.upper(), base.rstrip("/") + path, safe_text(summary), line


def _entries(node: Node | None) -> dict[str, Node]:
    is_mapping = node is not None and node.tag.endswith(":map") and isinstance(node.value, list)
    return {_text(key): value for key, value in node.value} if node and is_mapping else {}


def _text(node: Node | None) -> str:
    return node.value if node and isinstance(node.value, str) else ""
