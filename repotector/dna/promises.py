"""Clauses inferred from what a repository promises, which its code may or may not keep."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from repotector.atlas import classify
from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.files import File
from repotector.atlas.ledger import Ledger
from repotector.base.paths import ancestors, folder_of
from repotector.base.secrets.paths import safe_path
from repotector.base.text import one_line
from repotector.dna import openapi
from repotector.dna.clause import (
    DOCS,
    OPENAPI,
    OPENSPEC,
    ROUTES,
    SYMBOLS,
    Clause,
    stable_id,
    version,
)
from repotector.dna.lookup import CodeLookup
from repotector.dna.passages import REQUIREMENT, Passage, passages_in
from repotector.dna.plausible import plausible_claims, without_ignored
from repotector.intent.globs import Globs
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.registry import extension_of
from repotector.surface.route import shape

_SPEC = r"(^|/)openspec/(specs|changes/(?!archive/)[^/]+/specs)/.*spec\.md$"
# These tell what once was, or speak of some other repository.
_NO_PROMISES = (
    r"(?i)(^|/)(change(log|s)|history|news|releases?|release[-_]?notes|migrati\w+|upgrad\w+|blog"
    r"|archived?|adrs?|decisions|rfcs?|templates?|\w+_template|examples?|\.changeset|openspec)\b"
)
_SITE_FILES = """_config.yml hugo.toml hugo.yaml docusaurus.config.js docusaurus.config.ts
    astro.config.mjs""".split()
_NO_ROUTES = "no routes were found in the code, so the promised ones could not be checked"


def promised_clauses(ledger: Ledger, excluded: Globs) -> tuple[list[Clause], list[str]]:
    """The clauses, checked, and what could not be seen."""
    atlas = ledger.atlas
    sites = _sites(atlas)
    stored = ledger.by_file(
        "promises", lambda files: _read(atlas, files, sites), (version(), sites)
    )
    stored = {path: rows for path, rows in stored.items() if path not in excluded}
    notes = [f"{safe_path(path)} {why}" for path, why in stored.items() if isinstance(why, str)]
    stored = {path: rows for path, rows in stored.items() if not isinstance(rows, str)}
    documents = {
        path: list(map(Passage._make, rows))
        for path, rows in stored.items()
        if extension_of(path) not in ("json", "yaml", "yml")
    }
    named = (claim for passages in documents.values() for each in passages for claim in each.claims)
    lookup = CodeLookup(ledger, (name for kind, name in named if kind == SYMBOLS))
    clauses: dict[str, Clause] = {}
    for path, rows in stored.items():
        is_prose = path in documents
        inferred = (
            _prose_clauses(lookup, path, documents[path]) if is_prose else _api_clauses(path, rows)
        )
        for each in inferred:
            clauses.setdefault(each.id, lookup.checked(each))
    found = without_ignored(atlas, list(clauses.values()))
    if any(each.origin == OPENAPI for each in found) and not lookup.routes:
        found = [each._replace(is_checkable=each.origin != OPENAPI) for each in found]
        notes.append(_NO_ROUTES)
    return sorted(found, key=lambda each: -(each.confidence or 0)), notes


def _read(atlas: Atlas, files: list[File], sites: set[str]) -> Mapping[str, Any]:
    ours = [file for file in files if file.kind not in (classify.TEST, classify.VENDORED)]
    likely = [f.path for f in ours if f.language in ("json", "yaml") and _is_likely_api(f.path)]
    prose = [
        file.path for file in files if file.language == "markdown" and _makes_promises(file, sites)
    ]
    operations = Scan("openapi", openapi.operations_in, version())
    passages = Scan("passages", passages_in, version(), PARSE_LIMIT)
    apis = atlas.scan(operations, {path: extension_of(path) for path in likely})
    return apis | atlas.scan(passages, dict.fromkeys(prose, ""))


def _is_likely_api(path: str) -> bool:
    return re.search(openapi.LIKELY_PATH, path) is not None


def _makes_promises(file: File, sites: set[str]) -> bool:
    if re.search(_SPEC, file.path):
        home = file.path.partition("openspec/")[0]
        return not re.search(r"(^|/)(tests?|fixtures|node_modules)/", home)
    is_published = not sites.isdisjoint(ancestors(file.path))
    is_own = file.kind == classify.DOCS or re.match(r"(docs/)?specs?/", file.path)
    return bool(is_own) and not is_published and not re.search(_NO_PROMISES, file.path)


def _sites(atlas: Atlas) -> set[str]:
    """The folders of published manuals, which name the files of their readers' projects."""
    settings = (path for name in _SITE_FILES for path in atlas.named(name))
    nested = (path for each in ("ts", "mts", "js", "mjs") for path in atlas.named(f"config.{each}"))
    vite_sites = (
        folder_of(path) for path in nested if re.search(r"/\.v(ite|ue)press/[^/]+$", path)
    )
    return set(map(folder_of, (*settings, *vite_sites))) - {""}


def _api_clauses(path: str, operations: list[openapi.Operation]) -> Iterator[Clause]:
    for method, url, summary, line in operations:
        route = one_line(f"{method} {url}")
        name = stable_id("INF", OPENAPI, method, shape(url))
        text = f"{route}: {summary}" if summary else route
        yield Clause(name, "operation", text, [(ROUTES, route)], OPENAPI, path, line)


def _prose_clauses(lookup: CodeLookup, path: str, passages: list[Passage]) -> Iterator[Clause]:
    is_spec = re.search(_SPEC, path) is not None
    for passage in passages:
        claims = plausible_claims(lookup, path, passage.claims)
        title = re.sub(f"{REQUIREMENT} *", "", passage.trail.rpartition(" > ")[2], count=1).strip()
        text = one_line(": ".join(filter(None, (title, passage.opening))), 240)
        is_removed = re.search(r"REMOVED|(?i:removed requirements)", passage.trail)
        if not is_spec and claims:
            name = stable_id("INF", DOCS, path, passage.anchor)
            yield Clause(name, "documented", text, claims, DOCS, path, passage.line)
        elif is_spec and re.search(REQUIREMENT, passage.trail) and not is_removed:
            # A requirement keeps its id when its change is archived into the specs.
            capability = re.sub(r"changes/[^/]+/", "", path)
            name = stable_id("INF", OPENSPEC, capability, title)
            yield Clause(name, "requirement", text, claims, OPENSPEC, path, passage.line)
