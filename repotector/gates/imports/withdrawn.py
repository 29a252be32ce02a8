"""Names that a manifest stopped offering, and that another part of the repository still uses.

The files behind such a name are still there, so the atlas keeps its links. The build fails anyway.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from posixpath import basename
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import links_into
from repotector.atlas.declared import declared_around, supplies
from repotector.base.paths import ancestors, folder_of, is_within, join
from repotector.base.text import show_path
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedChange
from repotector.gates.imports.lost import tree_of
from repotector.languages import local_projects

_FIX = "offer it under that name again, or update this file to the new one"


class _Use(NamedTuple):
    path: str
    name: str
    line: int
    flags: int = 0


def withdrawn(change: JudgedChange, manifests: list[str]) -> Iterator[tuple[Finding, int]]:
    """A finding for each use of a withdrawn name, with its import's flags.

    What a parent had broken already is left out.
    """
    atlas = change.tree.atlas
    # Go's files are judged together, so one look covers them all.
    of_go = [path for path in manifests if basename(path).startswith("go.")]
    for manifest in (path for path in manifests if path not in of_go[1:]):
        find = _FINDERS.get(basename(manifest), _of_gradle)
        for parent in change.parents:
            others = [each for each in change.parents if each is not parent]
            if parent.reconsidered.isdisjoint(manifests):
                continue
            known = {use[:2] for other in others for use in find(parent, other, manifest)}
            for path, name, line, flags in find(parent, atlas, manifest):
                if (path, name) not in known:
                    message = f'needs "{name}", which {show_path(manifest)} no longer offers'
                    where = "broken-imports", "missing-module", path, name, line
                    yield Finding(*where, message, _FIX, causes=(manifest,)), flags


def _of_exports(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The imports that the `exports` of a package.json let in before, and shut out now."""
    if not before.file(manifest) or '"exports"' not in (now.text(manifest) or ""):
        return
    from repotector.languages.javascript.offers import is_shut_out

    earlier, later, folder = tree_of(before), tree_of(now), folder_of(manifest)
    for path, resolution in now.resolutions(sorted(before.reconsidered)).items():
        for link in resolution.links:
            asked = path, link.specifier, folder
            is_inside = is_within(link.target, folder) and not link.specifier.startswith(".")
            if is_inside and is_shut_out(later, *asked) and not is_shut_out(earlier, *asked):
                yield _Use(path, link.specifier, link.line, link.flags)


def _of_toml(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The manifests that still take a crate or a Python project from here by its old name."""
    old, new = (local_projects.project_name(manifest, each.text) for each in (before, now))
    if not old or not new or old == new:
        return
    paths = now.named(basename(manifest))
    is_taken_over = any(local_projects.project_name(path, now.text) == old for path in paths)
    for path in paths:
        text = now.text(path) or ""
        for name, folder in local_projects.local_dependencies(path, text):
            is_meant = not is_taken_over if folder is None else folder == folder_of(manifest)
            if is_meant and local_projects.plain_name(name) == old:
                yield _Use(path, name, _line_with(text, f"{name} ="))


def _of_pyproject(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    yield from _of_toml(before, now, manifest)
    yield from _of_python_roots(before, now, manifest)


def _of_python_roots(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The imports from outside into a source root that the project has traded for another."""
    from repotector.languages.python.roots import abandoned_roots

    for root in abandoned_roots(tree_of(before), tree_of(now), folder_of(manifest)):
        left = {file.path for file in now.files() if is_within(file.path, root)}
        for path, link in links_into(now, left):
            stem = f"{root}/{link.specifier.replace('.', '/')}"
            is_by_root = link.target.endswith(".py") and link.target.startswith(stem)
            if is_by_root and path not in left and not _may_set_path(now, path):
                yield _Use(path, link.specifier, link.line, link.flags)


def _may_set_path(atlas: Atlas, path: str) -> bool:
    conftests = (join(folder, "conftest.py") for folder in ancestors(folder_of(path)))
    return any("sys.path" in (atlas.text(each) or "") for each in (path, *conftests))


def _of_go(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The imports of a module that is still here, but is no longer built from here or required."""
    from repotector.languages.go import modules

    earlier, later = tree_of(before), tree_of(now)
    sources = sorted(path for path in before.reconsidered if path.endswith(".go"))
    declared = cache(declared_around)
    for path, resolution in now.resolutions(sources).items():
        for specifier, line in {link.specifier: link.line for link in resolution.links}.items():
            homes = [tree.memo(modules.module_around, folder_of(path)) for tree in (earlier, later)]
            if later.memo(modules.locate, homes[1], specifier)[0] != modules.COPY:
                continue
            is_released = any(
                supplies(file, each, specifier) and not local_projects.is_local(file, each)
                for file, each in declared(now, homes[1], "go")
            )
            was_ours = earlier.memo(modules.locate, homes[0], specifier)[0] == modules.OURS
            if was_ours and not is_released and before.file(path):
                yield _Use(path, specifier, line)


def _line_with(text: str, part: str) -> int:
    return text.count("\n", 0, max(text.find(part), 0)) + 1


def _of_maven(before: Atlas, now: Atlas, manifest: str) -> Iterator[_Use]:
    """The POMs that still need a module by the name that it had, unless they now name a release."""
    name = local_projects.maven_name(before.text(manifest) or "")
    new_name = local_projects.maven_name(now.text(manifest) or "")
    if not name or name == new_name or (not new_name and now.file(manifest)):
        return
    poms = {path: now.text(path) or "" for path in now.named("pom.xml")}
    if name in map(local_projects.maven_name, poms.values()):
        return
    artifact = name.partition(":")[2]
    for path, text in poms.items():
        declared, earlier = (_declarations(each, name) for each in (text, before.text(path)))
        is_unreleased = any("project.version" in each or "SNAPSHOT" in each for each in declared)
        if is_unreleased or (declared and declared == earlier):
            yield _Use(path, name, _line_with(text, f">{artifact}<"))


def _declarations(pom: str | None, name: str) -> list[str]:
    """What a POM says of this dependency. A list of managed versions alone needs nothing."""
    from repotector.languages.maven import MANAGED, Pom

    try:
        artifacts = list(Pom(pom or "").artifacts())
    except ValueError:
        return []
    return [each.details for each in artifacts if each.name == name and each.role != MANAGED]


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
        for name, line in local_projects.gradle_project_uses(now.text(path) or "", gone):
            if module not in gone:
                yield _Use(path, f":{name}", line)


_FINDERS: dict[str, Callable[[Atlas, Atlas, str], Iterator[_Use]]] = {
    "package.json": _of_exports,
    "pyproject.toml": _of_pyproject,
    "setup.cfg": _of_python_roots,
    "setup.py": _of_python_roots,
    "Cargo.toml": _of_toml,
    "go.mod": _of_go,
    "go.work": _of_go,
    "pom.xml": _of_maven,
}
