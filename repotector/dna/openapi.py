"""The operations that an OpenAPI or Swagger document promises."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from repotector.base.text import decode, normalised
from repotector.dna.clause import TOO_LARGE, safe_text
from repotector.languages.surface.routing import VERBS

if TYPE_CHECKING:
    from yaml import Node

LIKELY_PATH = r"(?i)api|swagger|spec|oas|contract"

_VERSION_KEY = r"""(?m)(?:^|["'])(?:openapi|swagger)["']?\s*:\s*["']?\d"""
# Escaped halves of a character, and control characters, which JSON allows in a string.
_REFUSED_BY_YAML = r"\\u[dD][89a-fA-F]\w\w|[\x7f-\x9f\ufffe\uffff]"
_DEEPEST = 200

Operation = tuple[str, str, str, int]
"""The method, the whole path, the summary and the line."""


def operations_in(data: bytes | None, extension: str) -> list[Operation] | str:
    """The operations that are not deprecated, or why they cannot be read. Other files have none."""
    if data is None:
        return TOO_LARGE
    text = decode(normalised(data))
    if not re.search(_VERSION_KEY, text):
        return []
    from yaml import YAMLError

    from repotector.languages.bounded_yaml import LimitError, compose

    # JSON is YAML but for its tabs. Nodes, unlike values, have lines and do not expand aliases.
    text = text.replace("\t", " ") if extension == "json" else text
    text = re.sub(_REFUSED_BY_YAML, "", text)
    try:
        return list(_operations(compose(text, _DEEPEST)))
    except LimitError as error:
        return str(error)
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        return "cannot be read as OpenAPI" + (f" (line {mark.line + 1})" if mark else "")


def _operations(root: Node | None) -> Iterator[Operation]:
    # Aliases can lead to one node from thousands of places, so each is read once.
    entries, shown = cache(_entries), cache(safe_text)
    document = entries(root)
    servers = document["servers"].value if "servers" in document else ()
    url = _text(entries(servers[0]).get("url")) if isinstance(servers, list) and servers else ""
    base = _text(document.get("basePath")) or urlsplit(re.sub(r"^\{\w+\}", "", url)).path
    base = shown(base).rstrip("/")
    for path, item in entries(document.get("paths")).items():
        methods = entries(item) if path.startswith("/") else {}
        found = [
            (verb, methods[key]) for verb in VERBS for key in (verb.lower(), verb) if key in methods
        ]
        for method, operation in sorted(found, key=lambda each: each[1].start_mark.index):
            details = entries(operation)
            if _text(details.get("deprecated")) not in ("true", "True", "TRUE"):
                summary = _text(details.get("summary")) or _text(details.get("operationId"))
                # Marks count from 0, and a YAML block starts on the line below its key.
                is_inline = getattr(operation, "flow_style", False)
                line = operation.start_mark.line + (1 if is_inline else 0)
                yield method, shown(base + path), shown(summary), line


def _entries(node: Node | None) -> dict[str, Node]:
    is_mapping = node is not None and node.tag.endswith(":map") and isinstance(node.value, list)
    return {_text(key): value for key, value in node.value} if node and is_mapping else {}


def _text(node: Node | None) -> str:
    return node.value if node and isinstance(node.value, str) else ""
