"""Which file a Python import means, by the import system's own order of precedence."""

from __future__ import annotations

import sys
from itertools import chain

from repotector.base.paths import folder_of, follow, join
from repotector.languages.facts import STAR, Facts, Import, Link, Resolution, Unresolved
from repotector.languages.linking import files_like
from repotector.languages.python import roots
from repotector.languages.source_tree import SourceTree

# A package beats a module of the same name. A stub or Cython source stands for an extension.
_MODULE_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")
_ALL_PROJECTS = "/"  # Among roots, it stands for the portions of a namespace in other projects.
_LOADED_AT_START = ("os", "sys", "io", "abc", "time", "codecs", "site", "stat", "builtins")


def resolve(path: str, facts: Facts, tree: SourceTree) -> Resolution:
    folder, _, name = path.rpartition("/")
    runs_alone = "yes" if roots.is_program(name, facts) else ""  # A memo takes only strings.
    links: list[Link] = []
    unresolved: list[Unresolved] = []
    external: dict[str, int] = {}
    homes_by_top: dict[str, tuple[list[str], bool]] = {}
    for found in facts.imports:
        if top := found.specifier.partition(".")[0]:
            if top not in homes_by_top:
                homes_by_top[top] = _homes_for_file(tree, path, top, runs_alone)
            homes, is_ours = homes_by_top[top]
            if _ALL_PROJECTS in homes:
                homes = _narrowed(tree, homes, found)
            elif fuller := _fuller_home(tree, path, found, homes, runs_alone):
                homes, is_ours = [fuller[0]], fuller[1]
            stems = [join(home, found.specifier.replace(".", "/")) for home in homes]
        else:
            stems, is_ours = _relative_stems(folder, found.specifier), True
        reached, missing = _follow_import(tree, found, stems) if stems else ([], [])
        links += [link for link in reached if link.target != path]
        if missing and is_ours:
            expected = tuple(stem + form for stem in missing for form in _MODULE_FORMS[:2])
            unresolved.append(Unresolved(found.specifier, found.line, found.flags, expected))
        elif not reached and not is_ours and top not in sys.stdlib_module_names:
            external.setdefault(top, found.line)
    if external and (broken := tree.memo(roots.unreadable_settings, folder)):
        unresolved += (
            Unresolved(top, line, broken_config=broken) for top, line in external.items()
        )
    return Resolution(tuple(links), tuple(unresolved), tuple(external.items()))


def _homes_for_file(
    tree: SourceTree, path: str, top: str, runs_alone: str
) -> tuple[list[str], bool]:
    if top in _LOADED_AT_START:
        return [], False
    if top in sys.stdlib_module_names:
        # A `types.py` in a plain folder is usually part of a namespace package, not on the path.
        root = tree.memo(roots.first_on_path, folder_of(path), runs_alone)
        is_ours = root is not None and tree.memo(_module_at, join(root, top)) is not None
        homes: tuple[str, ...] = (root or "",) if is_ours else ()
    else:
        homes, is_ours = tree.memo(_homes, folder_of(path), top, runs_alone)
    # `import redis` in redis.py means the library: a file never means itself.
    others = [home for home in homes if join(home, f"{top}.py") != path]
    return others, is_ours and bool(others)


def _narrowed(tree: SourceTree, homes: list[str], found: Import) -> list[str]:
    """`homes` with just the projects that hold what is imported, as hundreds may share a name."""
    modules = (found.specifier, *(f"{found.specifier}.{name}" for name, _ in found.names))
    holders = [root for module in modules for root in tree.memo(_installed_modules, module)[:1]]
    holders.sort(key=roots.shallow_first)
    at = homes.index(_ALL_PROJECTS)
    return list(dict.fromkeys((*homes[:at], *holders, *homes[at + 1 :])))


def _fuller_home(
    tree: SourceTree, path: str, found: Import, homes: list[str], runs_alone: str
) -> tuple[str, bool] | None:
    """A later root that supplies more of the import than `homes`, and whether the name is surely
    ours there. The order of the roots is a guess. In the namespace package `shop/`, the guess
    finds `shop/shop.py` first, and `shop.tax` shows that it was wrong."""
    top = found.specifier.partition(".")[0]
    folder, _, name = path.rpartition("/")
    if top in sys.stdlib_module_names or not (homes or name == f"{top}.py"):
        return None
    rivals = tree.memo(_rival_roots, folder, top, homes[0] if homes else folder, runs_alone)
    if not rivals:
        return None
    best = max(rivals, key=lambda root: _supplied(tree, root, found))
    if _supplied(tree, best, found) <= max((_supplied(tree, h, found) for h in homes), default=1):
        return None
    module = tree.memo(_module_at, join(best, top))
    return best, module is not None and not _extends_path(tree, module)


def _rival_roots(tree: SourceTree, folder: str, top: str, home: str, runs_alone: str) -> list[str]:
    """The other roots around `folder` that hold a folder of this name.

    Other projects count only against a plain module. Their `tests` or `app` package must not
    stand in for a part that is missing from ours.
    """
    around = [*tree.memo(roots.near_roots, folder, runs_alone)]
    if tree.memo(_module_at, join(home, top)) == join(home, f"{top}.py"):
        around += tree.memo(roots.installable_roots, top)
    around += tree.memo(roots.outer_folders, folder)
    others = (root for root in dict.fromkeys(around) if root != home)
    return [root for root in others if tree.is_folder(join(root, top))]


def _supplied(tree: SourceTree, root: str, found: Import) -> int:
    """How many parts of the dotted name, and then of the names taken, `root` holds."""
    parts, stem = found.specifier.split("."), root
    for depth, part in enumerate(parts):
        stem = join(stem, part)
        if not _exists(tree, stem):
            return depth
    module = tree.memo(_module_at, stem)
    facts = tree.facts(module) if module else None
    bound = facts.bindings if facts else {}
    # A submodule counts for more, since a module may bind a name by making this very import.
    held = (2 if _exists(tree, join(stem, name)) else name in bound for name, _ in found.names)
    return len(parts) + sum(held)


def _exists(tree: SourceTree, stem: str) -> bool:
    return tree.is_folder(stem) or tree.memo(_module_at, stem) is not None


def _installed_modules(tree: SourceTree, module: str) -> list[str]:
    """The roots of the projects in which `module` is a file or a regular package."""
    stem = module.replace(".", "/")
    offering = tree.memo(roots.installable_roots, module)
    return [root for root in offering if tree.memo(_module_at, join(root, stem))]


def _relative_stems(folder: str, specifier: str) -> list[str]:
    module = specifier.lstrip(".")
    upward = "../" * (len(specifier) - len(module) - 1)
    stem = follow(folder, upward + module.replace(".", "/"))
    return [] if stem is None else [stem]


def _follow_import(
    tree: SourceTree, found: Import, stems: list[str]
) -> tuple[list[Link], list[str]]:
    """The links of one statement, and the module paths that it needs and that are absent."""
    module = _first_module(tree, stems)
    where = found.specifier, found.line, found.flags
    folders = list(filter(tree.is_folder, stems))
    links, taken = [], []
    for name, local in found.names:
        may_be_module = folders and name != STAR
        submodule = _first_module(tree, [join(f, name) for f in folders]) if may_be_module else None
        if submodule:
            links.append(Link(submodule, *where, binds=local))
        else:
            taken.append((name, local))
    if found.names and not taken:
        return links, []
    if module:
        return [*links, Link(module, *where, tuple(taken), found.binds)], []
    if not folders:
        return links, stems
    # A namespace package has no file of its own, and offers nothing but its submodules.
    wanted = [join(stem, name) for stem in stems for name, _ in taken if name != STAR]
    return links, [stem for stem in wanted if not tree.is_folder(stem)]


def _first_module(tree: SourceTree, stems: list[str]) -> str | None:
    for stem in stems:
        if module := tree.memo(_module_at, stem):
            return module
    return None


def _module_at(tree: SourceTree, stem: str) -> str | None:
    present = files_like(tree, stem) if stem else []
    if tree.is_folder(stem):
        present += files_like(tree, join(stem, "__init__"))
    forms = (stem + form if stem else form.lstrip("/") for form in _MODULE_FORMS)
    return next((path for path in forms if path in present), None) if present else None


def _homes(
    tree: SourceTree, folder: str, top: str, runs_alone: str
) -> tuple[tuple[str, ...], bool]:
    """The roots in which to look for a top-level name, and whether the name is surely ours.

    The first regular package or module wins. A namespace package may be spread over several
    roots, and over installed libraries too.
    """
    near = tree.memo(roots.near_roots, folder, runs_alone)
    installed = tree.memo(_installed_modules, top)
    is_spread = len(tree.memo(roots.installable_roots, top)) > len(installed)
    portions: list[str] = []
    for root in chain(near, installed, [_ALL_PROJECTS], tree.memo(roots.outer_folders, folder)):
        if root == _ALL_PROJECTS:
            portions += [root] if is_spread else []
            continue
        stem = join(root, top)
        module = tree.memo(_module_at, stem)
        if module and not runs_alone and tree.memo(roots.is_namespace, root, folder):
            continue  # `import grpc` in `ns/exporter/grpc/` means the library.
        # Another project's loose script is far more often a namesake of a library than our own.
        is_stray = module == f"{stem}.py" and root not in near and not root.endswith("src")
        if module and not (is_stray and root in installed and not folder.startswith(root)):
            return (root,), not _extends_path(tree, module)
        if not module and tree.is_folder(stem):
            portions.append(root)
    return tuple(dict.fromkeys(portions)), False


def _extends_path(tree: SourceTree, module: str) -> bool:
    """Whether the module may have submodules that no file shows, so that none is reported
    missing. That holds for a plain module, and for a package that changes its path at run time."""
    return "/__init__." not in f"/{module}" or tree.memo(_sets_path, module)


def _sets_path(tree: SourceTree, module: str) -> bool:
    text = tree.text(module) or ""
    return "__path__ =" in text or "declare_namespace" in text
