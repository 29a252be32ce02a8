"""The symbol model of a Python file."""

from __future__ import annotations

from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.parsing import parse
from repotector.languages.python.respelling import respelt
from repotector.languages.python.thinning import thinned
from repotector.languages.python.uses import references_of
from repotector.languages.python.walk import Walk
from repotector.languages.stumbles import read


def model_of(source: bytes, grammar: str, focus: Focus) -> FileModel:
    text = thinned(source, focus)
    root, is_whole = parse(text, grammar), True
    if root.has_error:
        reading = read(source, grammar, respelt)
        text, root, is_whole = source, reading.root, not reading.unread
    walk = Walk(root, text, focus)
    return FileModel(walk.declarations(), references_of(walk, source), is_whole=is_whole)
