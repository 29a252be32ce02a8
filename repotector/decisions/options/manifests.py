"""The packages that a manifest takes up, also where only the lines of an edit are known."""

from __future__ import annotations

import re

from repotector.decisions.options.names import without_utf16_bytes
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.dependency_readers import requirements

_JSON_ENTRY = r'"([^"\s]+)"\s*:\s*"(?:npm:(@?[^@"]+)|[\d^~<>=*]|latest|catalog:)'
_MAVEN_ENTRY = r"<groupId>\s*+([^<\s]++)\s*+</groupId>\s*+<artifactId>\s*+([^<\s]++)"
_XML_ASIDES = r"(?s)<!--.*?(?:-->|\Z)|<exclusions>.*?(?:</exclusions>|\Z)"
_INI_LIST = r"(?m)^\w+_requires?[ \t]*=(.*(?:\n[ \t].*)*)"
_TOML_ITEM = r"""(?m)^[ \t]*+["']([^"'\n]*+)["'],?[ \t]*+$"""
_TOML_ENTRY = r"""(?m)^[ \t]*+([\w-]++)[ \t]*+=[ \t]*+["'][\d^~*>=]"""


def is_manifest(path: str) -> bool:
    return ecosystem_of(path) is not None


def direct_dependencies(path: str, text: str) -> list[str]:
    """The names of a manifest's own dependencies. `text` may be only a part of it."""
    ecosystem = ecosystem_of(path)
    if ecosystem is None:
        return []
    text = without_utf16_bytes(text).replace("\r\n", "\n")
    is_toml = path.lower().endswith((".toml", "pipfile"))
    try:
        direct = [each for each in ecosystem.read(text) if each.is_direct]
    except ValueError:
        names = _toml_items(text) if is_toml else _in_fragment(path.lower(), text)
    else:
        names = [name for each in direct for name in (each.name, each.package)]
        if is_toml:
            # Entries above any heading come from a table whose heading we were not given.
            names += re.findall(_TOML_ENTRY, re.split(r"(?m)^[ \t]*+\[", text)[0])
    return list(dict.fromkeys(filter(None, names)))


def _toml_items(text: str) -> list[str]:
    return [each.name for each in requirements("\n".join(re.findall(_TOML_ITEM, text)))]


def _in_fragment(path: str, text: str) -> list[str]:
    """The lines of an edit are no whole document, so the manifest's parser refuses them."""
    if path.endswith(".xml"):
        taken = re.sub(_XML_ASIDES, "", text)
        return [":".join(each) for each in re.findall(_MAVEN_ENTRY, taken)]
    if path.endswith(".cfg"):
        return [each.name for each in requirements("\n".join(re.findall(_INI_LIST, text)))]
    return [name for name_and_package in re.findall(_JSON_ENTRY, text) for name in name_and_package]
