"""How deeply the gates check each language of a repository, for a pass to say."""

from __future__ import annotations

from collections.abc import Mapping

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.gates.gate import OFF, level_of
from repotector.intent.intent import Intent
from repotector.languages.registry import CODE, LANGUAGES

_IMPORTS, _NOTHING = "only imports", "no references"


def depths_checked(atlas: Atlas, intent: Intent) -> dict[str, list[str]]:
    """The repository's languages under each depth, the deepest first."""
    present = {language for language, kind in atlas.census if kind not in (GENERATED, VENDORED)}
    checks_references = level_of("broken-references", intent) != OFF
    checks_imports = level_of("broken-imports", intent) != OFF
    depths: dict[str, list[str]] = {}
    languages = {it.name: it for it in LANGUAGES if it.role == CODE and it.name in present}
    for name, language in languages.items():
        shallow = _IMPORTS if language.module and checks_imports else _NOTHING
        depths.setdefault((checks_references and language.depth) or shallow, []).append(name)
    return dict(sorted(depths.items(), key=lambda it: (it[0] == _NOTHING, it[0] == _IMPORTS)))


def coverage_lines(depths: Mapping[str, list[str]]) -> list[str]:
    """One line, or none if there is no code."""
    parts = [f"{depth} in {', '.join(names)}" for depth, names in depths.items()]
    return [f"checked: {'; '.join(parts)}"] if parts else []
