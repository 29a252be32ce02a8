"""Cargo's packages, the crates in them, and the tree of files that `mod` makes of each crate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.languages.rust.syntax import Module
from repotector.languages.settings import first_unreadable, listed, mapping, read_toml
from repotector.languages.source_tree import SourceTree

MANIFEST = "Cargo.toml"

ModuleId = tuple[str, str]
"""A file, and the dotted name of a module inside it or ""."""
Place = tuple[str, ModuleId | None, str]
"""A file's crate root, its parent module, and the folder in which its submodules lie."""

_COMPILER_CRATES = ("std", "core", "alloc", "proc_macro", "test")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


def modules_in(tree: SourceTree, path: str) -> dict[str, tuple[Any, ...]]:
    """Each `Module` of a file. It holds no line numbers, so most edits leave it alone."""
    facts = tree.facts(path)
    modules: dict[str, tuple[Any, ...]] = facts.extra.get("modules", {}) if facts else {}
    for expansion in expansions_in(tree, path).values():
        own, added = Module._make(modules[""]), Module._make(expansion[""])
        merged = own._replace(
            items=added.items | own.items,
            files=added.files | own.files,
            aliases=added.aliases | own.aliases,
        )
        modules = {**expansion, **modules, "": tuple(merged)}
    return modules


def expansions_in(tree: SourceTree, path: str) -> dict[str, dict[str, tuple[Any, ...]]]:
    """The modules that each call at the top of a file adds, by the macro's name.

    The macro is one of the file's own, or of a `#[macro_use]` module beside it.
    """
    facts = tree.facts(path)
    if facts is None or not facts.extra.get("calls"):
        return {}
    own = Module._make(facts.extra["modules"][""])
    spread = (name for name in own.spreading if name in own.files)
    homes = (file for name in spread for file in candidates(path, folder_of(path), "", name, ""))
    return {
        name: modules
        for home in (*homes, path)
        for name, modules in tree.memo(_expansions_defined_in, home).items()
        if name in facts.extra["calls"]
    }


def _expansions_defined_in(tree: SourceTree, path: str) -> dict[str, Any]:
    facts = tree.facts(path)
    return dict(facts.extra.get("expansions", {})) if facts else {}


def place_of(tree: SourceTree, path: str) -> Place:
    """The file's place in its crate. A file that no crate holds is taken for a crate of its own."""
    manifests = (home for home in ancestors(folder_of(path)) if tree.is_file(join(home, MANIFEST)))
    for package in (*manifests, ""):
        if place := tree.memo(_places, package).get(path):
            return place
    return path, None, folder_of(path)


def is_in_crate(tree: SourceTree, path: str) -> bool:
    return path in tree.memo(_places, package_of(tree, path))


def damaged_manifest(tree: SourceTree, path: str) -> str:
    """The nearest `Cargo.toml` around a file that cannot be read."""
    manifests = (tree.memo(_manifest, home) for home in ancestors(package_of(tree, path)))
    return first_unreadable(manifests)


def package_of(tree: SourceTree, path: str) -> str:
    homes = ancestors(folder_of(path))
    return next((home for home in homes if tree.is_file(join(home, MANIFEST))), "")


def candidates(path: str, folder: str, inline: str, name: str, attribute: str) -> list[str]:
    """Where the file of `mod name;` may be. `folder` is that of the declaring file's `Place`."""
    base = join(folder, inline.replace(".", "/"))
    if attribute:
        return list(filter(None, [follow(base if inline else folder_of(path), attribute)]))
    stem = join(base, name.removeprefix("r#"))
    return [f"{stem}.rs", f"{stem}/mod.rs"]


def macros_of(tree: SourceTree, root: str) -> dict[str, list[ModuleId]]:
    """Where each macro is that a whole crate can name, without regard to modules."""
    found: dict[str, list[ModuleId]] = {}
    for path, (_, parent, folder) in tree.memo(_crate, root).items():
        macros, spreading = tree.memo(_macros_in, path)
        own_name = (folder if path.endswith("/mod.rs") else path[:-3]).rpartition("/")[2]
        is_spread = parent and own_name in tree.memo(_macros_in, parent[0])[1]
        for inline, name in macros:
            if is_spread or name in spreading or inline.rpartition(".")[2] in spreading:
                found.setdefault(name, []).append((path, inline))
    return found


def _macros_in(tree: SourceTree, path: str) -> tuple[list[tuple[str, str]], list[str]]:
    modules = _modules(tree, path)
    macros = [
        (inline, name)
        for inline, module in modules.items()
        for name, kinds in module.items.items()
        if "macro" in kinds
    ]
    return macros, [name for module in modules.values() for name in module.spreading]


def _modules(tree: SourceTree, path: str) -> dict[str, Module]:
    return {inline: Module._make(row) for inline, row in tree.memo(modules_in, path).items()}


def dependencies(tree: SourceTree, package: str) -> tuple[dict[str, str], bool]:
    """The crates that the package's code can name, and whether its edition is 2015.

    Each crate comes with its root file, if that is in the repository.
    """
    manifest = tree.memo(_manifest, package)
    homes = (home for home in ancestors(package) if "workspace" in tree.memo(_manifest, home))
    workspace = next(homes, package)
    shared = mapping(tree.memo(_manifest, workspace), "workspace", "dependencies")
    patches = mapping(tree.memo(_manifest, workspace), "patch", "crates-io")
    own_name, own_root = tree.memo(_library, package)
    crates = {own_name: own_root} if own_root else {}
    platforms = mapping(manifest, "target")
    for section in (manifest, *(mapping(platforms, each) for each in platforms)):
        for table in (mapping(section, name) for name in _DEPENDENCY_TABLES):
            for name in table:
                spec, home = mapping(table, name), package
                if spec.get("workspace"):
                    spec, home = mapping(shared, name), workspace
                is_renamed = "package" in spec
                if "path" not in spec:
                    spec, home = mapping(patches, str(spec.get("package", name))), workspace
                folder = follow(home, str(spec["path"])) if "path" in spec else None
                library, root = ("", "") if folder is None else tree.memo(_library, folder)
                crates[library if root and not is_renamed else name.replace("-", "_")] = root
    edition = mapping(manifest, "package").get("edition", "2015")
    return crates, "package" in manifest and edition == "2015"


def may_supply(tree: SourceTree, package: str, name: str) -> bool:
    """Whether the compiler or the package's manifest may give its code a crate of this name.

    A crate need not be spelled like its package: `md-5` gives `md5`, and `rust-ini` gives `ini`.
    """
    if name in _COMPILER_CRATES or name.startswith("rustc_"):
        return True
    visible, _ = tree.memo(dependencies, package)
    libraries = (each.replace("_", "") for each, root in visible.items() if not root)
    is_declared = name in visible or any(name.replace("_", "") in each for each in libraries)
    return is_declared or "package" not in tree.memo(_manifest, package)


def _library(tree: SourceTree, package: str) -> tuple[str, str]:
    manifest = tree.memo(_manifest, package)
    library = mapping(manifest, "lib")
    name = str(library.get("name", mapping(manifest, "package").get("name", "")))
    root = follow(package, str(library.get("path", "src/lib.rs")))
    return name.replace("-", "_"), root if root and tree.is_file(root) else ""


def _roots(tree: SourceTree, package: str) -> Iterator[str | None]:
    manifest = tree.memo(_manifest, package)
    yield tree.memo(_library, package)[1]
    for kind in ("bin", "test", "example", "bench"):
        for target in listed(manifest.get(kind)):
            yield follow(package, str(mapping(target).get("path", "")))
    yield follow(package, str(mapping(manifest, "package").get("build", "build.rs")))
    yield from (join(package, name) for name in ("src/main.rs", "lib.rs", "main.rs"))
    for folder in (join(package, name) for name in _TARGET_FOLDERS):
        for child in tree.children(folder):
            yield join(folder, child if child.endswith(".rs") else f"{child}/main.rs")


def _places(tree: SourceTree, package: str) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for root in _roots(tree, package):
        if root and root not in places and tree.is_file(root):
            for path, place in tree.memo(_crate, root).items():
                places.setdefault(path, place)
    return places


def _crate(tree: SourceTree, root: str) -> dict[str, Place]:
    places: dict[str, Place] = {root: (root, None, folder_of(root))}
    reached = [root]
    for path in reached:
        _, _, home = places[path]
        for inline, name, attribute in tree.memo(_submodules, path):
            for file in candidates(path, home, inline, name, attribute):
                if file not in places and tree.is_file(file):
                    owns_folder = attribute or file.endswith("/mod.rs")
                    folder = folder_of(file) if owns_folder else file.removesuffix(".rs")
                    places[file] = root, (path, inline), folder
                    reached.append(file)
    return places


def _submodules(tree: SourceTree, path: str) -> list[tuple[str, str, str]]:
    return [
        (inline, name, attribute)
        for inline, module in _modules(tree, path).items()
        for name, variants in module.files.items()
        for attribute, _ in variants
    ]


def _manifest(tree: SourceTree, package: str) -> dict[str, Any]:
    import json

    manifest = read_toml(tree, join(package, MANIFEST))
    # A memo holds built-in types only, and TOML has dates.
    plain: dict[str, Any] = json.loads(json.dumps(manifest, default=str))
    return plain
