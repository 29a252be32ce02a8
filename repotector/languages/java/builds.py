"""What Maven and Gradle files say about classes that have no source in the repository."""

from __future__ import annotations

import re

from repotector.base.paths import ancestors, join
from repotector.languages.settings import first_unreadable, read
from repotector.languages.source_tree import SourceTree

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
# We cannot tell what these put on the class path.
_OTHER_BUILDS = "build.xml build.sbt BUILD BUILD.bazel BUCK Android.bp .classpath".split()
_GENERATORS = (
    r"(?i)protobuf|antlr|avro|openapi-?gen|openapi\.gen|swagger-codegen|jooq|xjc|jaxb2?-|wsdl2java"
    r"|javacc|jflex|thrift|jsonschema2pojo|generate[d-]+(?:test-)?sources|codegen|com\.android"
    r"|fileTree|systemPath"
)
_GRADLE_OWN_GROUP = r"""(?m)^[ \t]*+group\s*+=?\s*+["']([\w.-]+)"""
_GRADLE_DEPENDENCY = r"""["']([a-z][\w.-]+):[\w.-]+|group\s*[:=]\s*["']([\w.-]+)["']\s*,"""


def build_around(tree: SourceTree, folder: str) -> tuple[bool, list[str], list[str]]:
    """Whether the build may add classes unseen, its own groups, and those that it depends on."""
    builds = [tree.memo(_build_in, home) for home in ancestors(folder)]
    return (
        any(is_opaque for is_opaque, _, _ in builds),
        sorted({group for _, own, _ in builds for group in own}),
        sorted({group for _, _, needed in builds for group in needed}),
    )


def unreadable(tree: SourceTree, folder: str) -> str:
    """The nearest build file that is not UTF-8 text, if any."""
    return next(filter(None, (tree.memo(_unreadable_in, home) for home in ancestors(folder))), "")


def _unreadable_in(tree: SourceTree, folder: str) -> str:
    return first_unreadable(read(tree, join(folder, name), str) for name in _BUILD_FILES)


def _build_in(tree: SourceTree, folder: str) -> tuple[bool, list[str], list[str]]:
    text = "\n".join(tree.text(join(folder, name)) or "" for name in _BUILD_FILES)
    is_opaque = any(tree.is_file(join(folder, name)) for name in _OTHER_BUILDS)
    is_opaque |= bool(tree.memo(_unreadable_in, folder))
    if not text.strip():
        return is_opaque, [], []
    own, needed = re.findall(_GRADLE_OWN_GROUP, text), list[str]()
    if (pom_text := tree.text(join(folder, "pom.xml")) or "").strip():
        from repotector.languages.maven import PARENT, PLUGIN, Pom

        try:
            pom = Pom(pom_text)
        except ValueError:
            return True, [], []
        own += filter(None, [pom.group])
        for each in pom.artifacts():
            if each.role != PLUGIN:
                (own if each.role == PARENT else needed).append(each.name.partition(":")[0])
    needed += map("".join, re.findall(_GRADLE_DEPENDENCY, text))
    return is_opaque or re.search(_GENERATORS, text) is not None, sorted(own), sorted(needed)
