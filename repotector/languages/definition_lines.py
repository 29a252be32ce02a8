"""The lines of one definition in a text that need not be in any snapshot, such as an edit's."""

from __future__ import annotations

from repotector.languages.extraction import PARSE_LIMIT, extract
from repotector.languages.facts import PARSED
from repotector.languages.registry import extension_of, symbol_family


def definition_lines(path: str, text: str, name: str) -> list[str] | None:
    """Those of the definition and its members. Empty if it is absent, None if we cannot tell."""
    data, extension = text.encode("utf-8", "replace"), extension_of(path)
    facts = extract(data, extension) if len(data) <= PARSE_LIMIT else None
    if facts is None or facts.state != PARSED:
        return None
    inside = (each for each in facts.definitions if f"{each.name}.".startswith(f"{name}."))
    spans = [(each.line, each.end_line) for each in inside]
    if not spans and symbol_family(path):
        # Only the symbol model knows fields, and it takes longer to load.
        from repotector.languages.model.extraction import stored_model
        from repotector.languages.model.file_model import FileModel

        declarations = FileModel.from_plain(stored_model(data, f"{extension} ")).named(name)
        spans = [(each.line, each.end_line) for each in declarations]
    lines = text.split("\n")
    return [line for first, last in spans for line in lines[first - 1 : last]]
