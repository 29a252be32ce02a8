"""What a Maven POM says: its name, its properties, and the artifacts that it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

NEEDED, MANAGED, PLUGIN, PARENT = "needed", "managed", "plugin", "parent"

_PLACEHOLDER = r"\$\{([\w.-]*)\}"


class Artifact(NamedTuple):
    name: str
    """Its name, as `group:artifact`."""
    role: str
    """NEEDED on the class path, only MANAGED for its version, part of a PLUGIN, or the PARENT."""
    details: str
    """All that is said of it, with the values of the properties that it refers to."""


class Pom:
    def __init__(self, text: str) -> None:
        """Parse a POM. Raises ValueError for a text that is not XML, or that defines entities."""
        if "<!ENTITY" in text:
            raise ValueError("it defines entities")
        try:
            self._root = ElementTree.fromstring(text.lstrip("\ufeff \t\r\n"))
        except ElementTree.ParseError as error:
            raise ValueError(error) from error
        parent_group = _field(self._root, "parent/{*}groupId")
        self.group = _field(self._root, "groupId") or parent_group
        artifact = _field(self._root, "artifactId")
        self.name = f"{self.group}:{artifact}" if self.group and artifact else ""
        properties = self._root.iterfind(".//{*}properties/*")
        self._values = {_tag(each): (each.text or "").strip() for each in properties}
        self._values |= {"project.groupId": self.group, "project.parent.groupId": parent_group}

    def artifacts(self) -> Iterator[Artifact]:
        pending = [(self._root, NEEDED)]
        for element, role in pending:
            tag = _tag(element)
            role = {"dependencyManagement": MANAGED, "plugin": PLUGIN}.get(tag, role)
            group, artifact = _field(element, "groupId"), _field(element, "artifactId")
            if tag in ("dependency", "plugin", "parent") and group:
                written = " ".join(" ".join(element.itertext()).split())
                details = f"{written} {self._filled(written)}"
                name = self._filled(f"{group}:{artifact}")
                yield Artifact(name, PARENT if tag == "parent" else role, details)
            pending += ((child, role) for child in element)

    def configuration(self) -> Iterator[tuple[str, str, str]]:
        """Each value that configures a plugin, after the plugin's name and a dotted key.

        Properties come too, with no plugin.
        """
        yield from (("", key, value) for key, value in self._values.items())
        for plugin in self._root.iterfind(".//{*}plugin"):
            name = _field(plugin, "artifactId") or "?"
            pending = [(each, "") for each in plugin.iterfind(".//{*}configuration")]
            for element, key in pending:
                if not len(element):
                    yield name, key[1:], self._filled((element.text or "").strip())
                pending += ((each, f"{key[-200:]}.{_tag(each)}") for each in element)

    def _filled(self, text: str) -> str:
        return re.sub(_PLACEHOLDER, lambda found: self._values.get(found[1], found[0])[:200], text)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _field(element: ElementTree.Element, path: str) -> str:
    return element.findtext(f"{{*}}{path}", "").strip()
