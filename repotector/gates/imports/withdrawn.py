"""Names that a manifest stopped offering, and that another part of the repository still uses.

The files behind such a name are still there, so the atlas keeps its links. The build fails anyway.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from posixpath import basename
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.text import show_path
from repotector.gates.finding import Finding
from repotector.gates.gate import Step
from repotector.gates.imports.lost import tree_of
from repotector.languages import dependency_readers, local_projects
from repotector.languages.javascript.exported import is_shut_out
from repotector.languages.source_tree import folder_of, is_within

_FIX = "offer it under that name again, or update this file to the new one"


class _Use(NamedTuple):
    path: str
    name: str
    line: int
    flags: int = 0


def withdrawn(step: Step, manifests: list[str]) -> Iterator[tuple[Finding, int]]:
    """Each finding with its import's flags. What a parent had broken already is left out."""
    atlas = step.scene.atlas
    for manifest in manifests:
        find = _FINDERS.get(basename(manifest), _of_gradle)
        for parent in (each for each in step.parents if each.file(manifest)):
            others = [each for each in step.parents if each is not parent]
            if parent.file(manifest) == atlas.file(manifest):
                continue
            known = {use[:2] for other in others for use in find(parent, other, manifest)}
            for path, name, line, flags in find(parent, atlas, manifest):
                if (path, name) not in known:
                    message = f'needs "{name}", which {show_path(manifest)} no longer offers'
                    where = "broken-imports", "missing-module", path, name, line
                    yield Finding(*where, message, _FIX, causes=(manifest,)), flags


def _of_exports(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The imports that the `exports` of a package.json let in before, and shut out now."""
    if '"exports"' not in (now.text(manifest) or ""):
        return
    earlier, later, folder = tree_of(before), tree_of(now), folder_of(manifest)
    for path, resolution in now.resolutions(sorted(before.reconsidered)).items():
        for link in resolution.links:
            asked = path, link.specifier, folder
            is_inside = is_within(link.target, folder) and not link.specifier.startswith(".")
            if is_inside and is_shut_out(later, *asked) and not is_shut_out(earlier, *asked):
                yield _Use(path, link.specifier, link.line, link.flags)


def _of_maven(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The POMs that still need a module by the name that it had, unless they now name a release."""
    name = local_projects.maven_name(before.text(manifest) or "")
    if not name or name == local_projects.maven_name(now.text(manifest) or ""):
        return
    poms = {path: now.text(path) or "" for path in now.named("pom.xml")}
    if name in map(local_projects.maven_name, poms.values()):
        return
    group, _, artifact = name.partition(":")
    for path, text in poms.items():
        declared, earlier = (_declarations(each, group, name) for each in (text, before.text(path)))
        is_unreleased = any("project.version" in each or "SNAPSHOT" in each for each in declared)
        if is_unreleased or (declared and declared == earlier):
            line = text.count("\n", 0, max(text.find(f">{artifact}<"), 0)) + 1
            yield _Use(path, name, line)


def _declarations(pom: str | None, group: str, name: str) -> list[str]:
    """What a POM says of this dependency. A list of managed versions alone needs nothing."""
    head, _, rest = (pom or "").partition("<dependencyManagement>")
    text = head + rest.partition("</dependencyManagement>")[2]
    for placeholder in ("${project.groupId}", "${project.parent.groupId}"):
        text = text.replace(placeholder, group)
    return [str(each.details) for each in dependency_readers.maven(text) if each.name == name]


def _of_gradle(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The build files that still refer to a project that the settings no longer include."""
    settings = now.text(manifest)
    if settings is None or not local_projects.lists_gradle_modules(settings):
        return
    gone = local_projects.gradle_modules(before.text(manifest) or "")
    gone -= local_projects.gradle_modules(settings)
    builds = (*now.named("build.gradle"), *now.named("build.gradle.kts")) if gone else ()
    for path in (each for each in builds if is_within(each, folder_of(manifest))):
        module = folder_of(path).removeprefix(folder_of(manifest)).strip("/").replace("/", ":")
        for name, line in local_projects.gradle_project_uses(now.text(path) or ""):
            if name in gone and module not in gone:
                yield _Use(path, f":{name}", line)


_FINDERS: dict[str, Callable[[Atlas, Atlas, str], Iterator[_Use]]] = {
    "package.json": _of_exports,
    "pom.xml": _of_maven,
}
