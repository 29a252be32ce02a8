"""Which of the names in a document are about this repository.

Prose also names libraries, build output and its readers' files. A name that is absent counts as a
broken promise only where it could hardly be anything else.
"""

from __future__ import annotations

import builtins
import re
from bisect import bisect_left
from collections.abc import Sequence
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.dna.clause import DOCS, PATHS, ROUTES, SYMBOLS, Claim, Clause
from repotector.dna.lookup import CodeLookup
from repotector.dna.passages import LINKS
from repotector.git.paths import ignored
from repotector.languages.registry import CODE, extension_of, language_of

_PLACEHOLDER = (
    r"(?i)(?<![a-z])(foo|bar|baz|xxx?|my|your|example|some|path/to|name)(?![a-z])|\.\.\.|^@"
)
_CODE_NAME = r"[a-z]+(_[a-z0-9]+)+|([A-Z][a-z0-9]+){2,}"


def plausible_claims(lookup: CodeLookup, document: str, named: Sequence[Claim]) -> list[Claim]:
    """Those of a document's names that are about this repository, as claims."""
    meant = (_meant(lookup, document, claim) for claim in named)
    return list(dict.fromkeys(filter(None, meant)))


def _meant(lookup: CodeLookup, document: str, claim: Claim) -> Claim | None:
    kind, name = claim
    is_spec = "openspec/" in document
    if kind == ROUTES:
        return claim if lookup.routes else None
    if kind == SYMBOLS:
        # Outside a specification, an unknown bare word is a table, a setting or a command.
        is_code = "." in name or "(" in name or (is_spec and re.fullmatch(_CODE_NAME, name))
        is_ours = lookup.files_of(claim) or (is_code and _is_absent_symbol(lookup, name))
        return claim if is_ours else None
    atlas, folder = lookup.atlas, folder_of(document)
    if kind == LINKS:
        path = _linked(atlas, folder, name)
    else:
        path = _named_path(atlas, folder, name, is_about_whole_repo=is_spec or not folder)
    return (PATHS, path) if path and "openspec/" not in path else None


def _is_absent_symbol(lookup: CodeLookup, symbol: str) -> bool:
    *owners, name = symbol.removesuffix("()").split(".")
    is_file_name = language_of(symbol) is not None
    if lookup.is_mentioned(name) or is_file_name or hasattr(builtins, name):
        return False
    if len(owners) > 1 and symbol.endswith("()"):
        module = "/" + "/".join(owners) + ".py"
        if any(f"/{path}".endswith(module) for path in lookup.atlas.named(f"{owners[-1]}.py")):
            return True
    if owners:
        is_ours = lookup.files_of((SYMBOLS, owners[-1]))
        is_gone = symbol.endswith("()") and not lookup.is_mentioned(owners[-1])
        return owners[-1][:1].isupper() and bool(is_ours or is_gone)
    return not re.search(_PLACEHOLDER, re.sub("(?=[A-Z])", "_", name))


def _linked(atlas: Atlas, folder: str, target: str) -> str | None:
    """The path that a link promises, if any.

    An absent one with no known extension promises nothing, since the forge or a site may make that
    page.
    """
    path = follow(folder, target)
    is_file = language_of(target) is not None and extension_of(target) != "html"
    return path if path and (is_file or _exists(atlas, path)) else None


def _named_path(atlas: Atlas, folder: str, name: str, *, is_about_whole_repo: bool) -> str | None:
    places = [path for home in ancestors(folder) if (path := follow(home, name))]
    if found := next((path for path in places if _exists(atlas, path)), None):
        return found
    top, slash, rest = name.partition("/")
    # Docs shorten paths, so any file that ends this way is the one meant.
    namesakes = atlas.named(basename(name))
    if not rest or re.search(_PLACEHOLDER, name) or any(p.endswith(f"/{name}") for p in namesakes):
        return None
    alike = atlas.named(f"*.{extension_of(name)}")
    for home in ancestors(folder):
        inside = join(home, top)
        if atlas.children(inside) and (name.endswith(slash) or _holds_any(inside, alike)):
            return follow(home, name)
    language = language_of(name)
    is_our_code = language and language.role == CODE and alike
    return follow("", name) if is_our_code and is_about_whole_repo else None


def _holds_any(folder: str, sorted_paths: Sequence[str]) -> bool:
    first = bisect_left(sorted_paths, f"{folder}/")
    return first < len(sorted_paths) and sorted_paths[first].startswith(f"{folder}/")


def _exists(atlas: Atlas, path: str) -> bool:
    return bool(atlas.file(path) or atlas.children(path))


def without_ignored(atlas: Atlas, clauses: list[Clause]) -> list[Clause]:
    """The clauses without claims to paths that git ignores: a build or each user makes those."""
    absent = {
        name
        for clause in clauses
        for kind, name in clause.claims
        if kind == PATHS and (kind, name) not in clause.found
    }
    asked = [spelling for path in sorted(absent) for spelling in (path, f"{path}/")]
    made = {(PATHS, path.removesuffix("/")) for path in ignored(atlas.repo, asked)}
    trimmed = (
        clause._replace(claims=[claim for claim in clause.claims if claim not in made])
        for clause in clauses
    )
    return [clause for clause in trimmed if clause.claims or clause.origin != DOCS]
