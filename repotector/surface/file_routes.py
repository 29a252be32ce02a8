"""The routes of Next.js, which follow from where its files are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import CONFIG, SOURCE
from repotector.atlas.files import File
from repotector.base.paths import folder_of, join
from repotector.languages.facts import Facts
from repotector.languages.registry import extension_of
from repotector.languages.surface.routing import ANY, VERBS
from repotector.surface.route import Route

_EXTENSIONS = ("js", "jsx", "ts", "tsx", "mjs", "mdx")
_CONFIGS = ("next.config.js", "next.config.mjs", "next.config.ts")
_NO_PAGES = ("_app", "_document", "_error", "_middleware")


def file_routes(atlas: Atlas) -> Iterator[Route]:
    seen = set()
    for project in _projects(atlas):
        for base in (project, join(project, "src")):
            for router, read in (("app", _app_routes), ("pages", _page_routes)):
                folder = join(base, router)
                paths = [p for p in atlas.paths_under(folder) if extension_of(p) in _EXTENSIONS]
                seen.update(paths)
                atlas.load_facts(paths)
                for path in paths:
                    yield from read(atlas, path, path[len(folder) + 1 :])
    # A `route.ts` under `app/` that exports a verb needs no manifest to vouch for it.
    for file in atlas.files(p for each in _EXTENSIONS for p in atlas.named(f"route.{each}")):
        if file.path not in seen and file.kind == SOURCE and "/app/" in f"/{file.path}":
            yield from _app_routes(atlas, file.path, f"/{file.path}".partition("/app/")[2])


def _projects(atlas: Atlas) -> list[str]:
    marks = atlas.files(path for name in (*_CONFIGS, "package.json") for path in atlas.named(name))
    return sorted({folder_of(file.path) for file in marks if _marks_a_project(atlas, file)})


def _marks_a_project(atlas: Atlas, file: File) -> bool:
    if file.kind != CONFIG:
        return False
    if {"app", "pages", "src"}.isdisjoint(atlas.children(folder_of(file.path))):
        return False
    return file.language != "json" or bool(re.search(r'"next"\s*:', atlas.text(file.path) or ""))


def _app_routes(atlas: Atlas, path: str, inside: str) -> Iterator[Route]:
    *folders, name = inside.rpartition(".")[0].split("/")
    # Private folders are not served, and an intercepting page repeats another's route.
    if any(folder.startswith(("_", "(.")) for folder in folders):
        return
    url = "/" + "/".join(folder for folder in folders if not folder.startswith(("(", "@")))
    facts = atlas.facts(path)
    if name == "page":
        yield _route(atlas, "GET", url, path, "default")
    elif name == "route" and facts:
        yield from (_route(atlas, verb, url, path, verb) for verb in VERBS if verb in facts.exports)


def _page_routes(atlas: Atlas, path: str, inside: str) -> Iterator[Route]:
    url = "/" + inside.rpartition(".")[0]
    facts = atlas.facts(path)
    is_page = facts and ("default" in facts.exports or facts.open_exports)
    if is_page and url[1:] not in _NO_PAGES and not url.endswith((".test", ".spec", ".d")):
        method = ANY if url.startswith("/api/") else "GET"
        yield _route(atlas, method, url.removesuffix("/index") or "/", path, "default")


def _route(atlas: Atlas, method: str, url: str, path: str, export: str) -> Route:
    facts = atlas.facts(path) or Facts(lines=1)
    name, lines = "", (1, facts.lines)
    for each in facts.definitions:
        if each.name == facts.bindings.get(export):
            name, lines = each.name, (each.line, each.end_line)
    return Route(method, url, path, *lines, name, path, *lines)
