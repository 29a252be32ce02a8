"""Whether an edit that is not made yet, and so has no atlas, brings a closed option back."""

from __future__ import annotations

import os
import re

from repotector.base.paths import ancestors, folder_of
from repotector.decisions.index import Index, added_lines
from repotector.decisions.options.names import PYTHON
from repotector.decisions.options.reopening import Reopening, Version, reopenings
from repotector.decisions.record import WARN
from repotector.languages.facts import Import
from repotector.languages.registry import extension_of, language_of

_MAY_IMPORT = (
    r"""\b(?:import|require\w*|include|extern)\b|\bfrom\s*["']|\w::|^\s*(?:pub )?(?:use|using)\s"""
    r"""|^\s*(?:\w+ )?["'][^"']+["'],?\s*(?://.*)?$"""
)


def reopened_by_edit(
    index: Index, root: str, path: str, before: str, after: str
) -> list[Reopening]:
    """The closed options that an edit would bring back.

    The file is parsed only if an added line may import one of them.
    """
    added = [(n, text) for n, text in added_lines(before, after) if re.search(_MAY_IMPORT, text)]
    may_import = bool(index.suspected(added))

    def version(text: str) -> Version:
        return Version(text, lambda: _parsed_imports(root, path, text) if may_import else ())

    found = reopenings(index, path, version(before), version(after))
    # Only the gate can see whether the repository already relies on what an ADR turned down.
    return [
        each._replace(level=WARN) if each.ruling.closed_option.is_inferred else each
        for each in found
    ]


def _parsed_imports(root: str, path: str, text: str) -> list[Import]:
    from repotector.languages.extraction import PARSE_LIMIT, extract

    language = language_of(path)
    if language is None or len(text) > PARSE_LIMIT:
        return []
    imports = extract(text.encode("utf-8", "replace"), extension_of(path)).imports
    if language.name != PYTHON:
        return list(imports)
    return [each for each in imports if not _is_own_module(root, path, each.specifier)]


def _is_own_module(root: str, path: str, specifier: str) -> bool:
    top = specifier.partition(".")[0]
    folders = (os.path.join(root, folder) for folder in (*ancestors(folder_of(path)), "src"))
    on_path = (each for each in folders if not os.path.exists(f"{each}/__init__.py"))
    files = (f"{folder}/{top}{form}" for folder in on_path for form in (".py", "/__init__.py"))
    edited = os.path.normpath(f"{root}/{path}")
    return any(os.path.exists(file) and os.path.normpath(file) != edited for file in files)
