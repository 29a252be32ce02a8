"""Which of the names in a document are about this repository.

Prose also names libraries, build output and its readers' files. A name that is absent counts as a
broken promise only where it could hardly be anything else.
"""

from __future__ import annotations

import builtins
import re
from bisect import bisect_left
from collections.abc import Sequence

from repotector.atlas.atlas import Atlas
from repotector.dna.clause import DOCS, PATHS, ROUTES, SYMBOLS, Claim, Clause
from repotector.dna.holdings import Holdings
from repotector.dna.passages import LINKS
from repotector.git.paths import ignored
from repotector.languages.registry import CODE, extension_of, language_of
from repotector.languages.source_tree import ancestors, folder_of, follow, join

_PLACEHOLDER = (
    r"(?i)(?<![a-z])(foo|bar|baz|xxx?|my|your|example|some|path/to|name)(?![a-z])|\.\.\.|^@"
)
_CODE_NAME = r"[a-z]+(_[a-z0-9]+)+|([A-Z][a-z0-9]+){2,}"


def plausible_claims(holdings: Holdings, document: str, named: Sequence[Claim]) -> list[Claim]:
    """Those of a document's names that are about this repository, as claims."""
    meant = (_meant(holdings, document, claim) for claim in named)
    return list(dict.fromkeys(filter(None, meant)))


def _meant(holdings: Holdings, document: str, claim: Claim) -> Claim | None:
    (kind, name), is_spec = claim, "openspec/" in document
    if kind == ROUTES:
        return claim if holdings.routes else None
    if kind == SYMBOLS:
        # Outside a specification, an unknown bare word is a table, a setting or a command.
        is_code = "." in name or "(" in name or (is_spec and re.fullmatch(_CODE_NAME, name))
        is_ours = holdings.files_of(claim) or (is_code and _is_absent_symbol(holdings, name))
        return claim if is_ours else None
    atlas, folder = holdings.atlas, folder_of(document)
    if kind == LINKS:
        path = _linked(atlas, folder, name)
    else:
        path = _named_path(atlas, folder, name, speaks_for_all=is_spec or not folder)
    return (PATHS, path) if path and "openspec/" not in path else None


def _is_absent_symbol(holdings: Holdings, symbol: str) -> bool:
    *owners, name = symbol.removesuffix("()").split(".")
    is_file_name = language_of(symbol) is not None
    if holdings.is_mentioned(name) or is_file_name or hasattr(builtins, name):
        return False
    if len(owners) > 1 and symbol.endswith("()"):
        module = "/" + "/".join(owners) + ".py"
        if any(f"/{path}".endswith(module) for path in holdings.atlas.named(f"{owners[-1]}.py")):
            return True
    if owners:
        is_ours = holdings.files_of((SYMBOLS, owners[-1]))
        is_gone = symbol.endswith("()") and not holdings.is_mentioned(owners[-1])
        return owners[-1][:1].isupper() and bool(is_ours or is_gone)
    return not re.search(_PLACEHOLDER, re.sub("(?=[A-Z])", "_", name))


def _linked(atlas: Atlas, folder: str, target: str) -> str | None:
    """A link with no known extension may lead to a page that the forge or a site makes."""
    path = follow(folder, target)
    is_file = language_of(target) is not None and extension_of(target) != "html"
    return path if path and (is_file or _exists(atlas, path)) else None


def _named_path(atlas: Atlas, folder: str, name: str, *, speaks_for_all: bool) -> str | None:
    places = [path for home in ancestors(folder) if (path := follow(home, name))]
    if found := next((path for path in places if _exists(atlas, path)), None):
        return found
    top, slash, rest = name.partition("/")
    # Docs shorten paths, so any file that ends this way is the one meant.
    namesakes = atlas.named(name.rpartition("/")[2])
    if not rest or re.search(_PLACEHOLDER, name) or any(p.endswith(f"/{name}") for p in namesakes):
        return None
    alike = atlas.named(f"*.{extension_of(name)}")
    for home in ancestors(folder):
        inside = join(home, top)
        if atlas.children(inside) and (name.endswith(slash) or _holds_any(inside, alike)):
            return follow(home, name)
    language = language_of(name)
    is_our_code = language and language.role == CODE and alike
    return follow("", name) if is_our_code and speaks_for_all else None


def _holds_any(folder: str, sorted_paths: Sequence[str]) -> bool:
    first = bisect_left(sorted_paths, f"{folder}/")
    return first < len(sorted_paths) and sorted_paths[first].startswith(f"{folder}/")


def _exists(atlas: Atlas, path: str) -> bool:
    return bool(atlas.file(path) or atlas.children(path))


def without_ignored(atlas: Atlas, clauses: list[Clause]) -> list[Clause]:
    """What git ignores is made by a build or by each user, and is not missing."""
    absent = {
        n for c in clauses for kind, n in c.claims if kind == PATHS and (kind, n) not in c.found
    }
    asked = [spelling for path in sorted(absent) for spelling in (path, f"{path}/")]
    made = {(PATHS, path.removesuffix("/")) for path in ignored(atlas.repo, asked)}
    trimmed = (
        clause._replace(claims=[claim for claim in clause.claims if claim not in made])
        for clause in clauses
    )
    return [clause for clause in trimmed if clause.claims or clause.origin != DOCS]
