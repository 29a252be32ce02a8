"""A bounded context imports only the contexts that the intent lets it."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.paths import folder_of
from repotector.base.text import show_path, some
from repotector.gates.contexts import Contexts
from repotector.gates.finding import Finding
from repotector.gates.gate import JudgedTree, Paths, StateGate

NAME = "boundaries"


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    contexts = Contexts(tree.intent)
    if not contexts.has_rules:
        return
    allowed_by_path = {
        file.path: allowed
        for file in tree.files(paths)
        if (allowed := contexts.allowed_in(file.path))
    }
    for path, resolution in tree.atlas.resolutions(allowed_by_path).items():
        home, *others = allowed_by_path[path]
        reported = set()
        for link in resolution.links:
            foreign, subject = contexts.home_of(link.target), _imported(link.target)
            if foreign is None or foreign in allowed_by_path[path] or subject in reported:
                continue
            reported.add(subject)
            message = f"{home} may not import {foreign}: {show_path(subject)}"
            way = f"go through {some(others, 5)}" if others else "have the caller pass it in"
            fix = f"{way}, or move the shared code to where both may import it"
            yield Finding(NAME, "may-import", path, subject, link.line, message, fix)


def _imported(target: str) -> str:
    """What an import of `target` depends on: the file or, in Go, its folder.

    Go imports a whole folder, and names move freely between the files there.
    """
    return f"{folder_of(target)}/" if target.endswith(".go") else target


GATE = StateGate(find)
