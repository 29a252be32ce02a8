"""What Java, Kotlin and Scala share: one set of packages."""

from __future__ import annotations

from itertools import takewhile

from repotector.languages.namespaces.resolver import NamespaceResolver


class JvmResolver(NamespaceResolver):
    family = "java kt scala"
    standard = frozenset(("java", "javax", "jdk", "sun", "kotlin", "scala"))

    def library_name(self, words: list[str]) -> str:
        return ".".join(package_of(words)) or words[0]


def package_of(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: not word[:1].isupper(), words))
