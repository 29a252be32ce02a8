"""The folders that would be on `sys.path` for a file, best guess first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from repotector.base.paths import ancestors, folder_of, follow_all, join
from repotector.languages.facts import Facts
from repotector.languages.settings import first_unreadable, read, read_toml
from repotector.languages.source_tree import SourceTree

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_DEEPEST = 30
_SOURCE_FOLDERS = ("src", "lib")
# Where pyproject.toml names source roots, as key paths under `tool`.
_ROOT_SETTINGS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("hatch", "build", "targets", "wheel", "sources"),
    ("pytest", "ini_options", "pythonpath"),
    ("pytest", "pythonpath"),
)
_HATCH_PACKAGES = ("hatch", "build", "targets", "wheel", "packages")
_SETUP_FILES = ("setup.cfg", "setup.py", "pytest.ini", "tox.ini")
_INI_ROOTS = r"(?m)^(?:pythonpath|where)[ \t]*=(.*(?:\n[ \t].*)*)"
_SETUP_ROOT = r"""package_dir\s*=\s*(?:\{\s*["']{2}\s*:\s*["']|=\s*)([\w./\\-]+)"""


def is_package(tree: SourceTree, folder: str) -> bool:
    return tree.is_file(join(folder, "__init__.py")) or tree.is_file(join(folder, "__init__.pyi"))


def near_roots(tree: SourceTree, folder: str, runs_alone: str) -> tuple[str, ...]:
    """The root of the package that holds `folder`, then those of the projects around it.

    A file's own folder is a root if the folder is outside every package, or if the file is run
    alone, as a script or by pytest.
    """
    chain = list(ancestors(folder))
    packages = [each for each in chain if each and is_package(tree, each)]
    roots = [folder_of(packages[-1]) if packages else folder]
    if packages and runs_alone:
        roots.append(next(each for each in chain if each not in packages))
    for each in chain:
        if each not in packages:
            roots += tree.memo(project_roots, each)
    return tuple(dict.fromkeys(roots))


def first_on_path(tree: SourceTree, folder: str, runs_alone: str) -> str | None:
    """The nearest root, if it surely comes ahead of the standard library."""
    root = tree.memo(near_roots, folder, runs_alone)[0]
    return root if runs_alone or root in tree.memo(project_roots, root) else None


def outer_folders(tree: SourceTree, folder: str) -> tuple[str, ...]:
    """The roots of last resort: the plain folders above, from which a program may be started.

    A `src` folder is often on the path even though it has an `__init__.py`.
    """
    packages = [each for each in ancestors(folder) if each and is_package(tree, each)]
    sources = [each for each in packages[-1:] if each.rpartition("/")[2] == "src"]
    return (*ancestors(folder_of(packages[-1]) if packages else folder), *sources)


def is_program(name: str, facts: Facts) -> bool:
    """Whether the file runs as a script or under pytest, which puts a folder near it on the
    path."""
    return "script" in facts.extra or name.startswith(("test_", "conftest."))


def is_namespace(tree: SourceTree, root: str, folder: str) -> bool:
    """Whether `root` is part of the dotted name of `folder`, and so is not on the path.

    The code shows that by importing from the top of that name, as `google.cloud.storage` does.
    """
    if not root or not f"{folder}/".startswith(f"{root}/"):
        return False
    tops = _names_above(tree, root)
    if not tops or tree.memo(_holds_program, root):
        return False
    around = (each for each in ancestors(folder) if tops.intersection(each.split("/")))
    return any(tops.intersection(tree.memo(_tops_imported, each)) for each in around)


def _names_above(tree: SourceTree, folder: str) -> set[str]:
    """The names of `folder` and those around it that lie directly in a project's source root."""
    names = set()
    for each in ancestors(folder):
        roots = [root for above in ancestors(each) for root in tree.memo(project_roots, above)]
        if each in roots:
            break
        if folder_of(each) in roots:
            names.add(each.rpartition("/")[2])
    # In `shop/shop/`, `import shop` means the inner one.
    inner = {name: join(folder, name) for name in names}
    return {n for n, at in inner.items() if not (tree.is_folder(at) or tree.is_file(f"{at}.py"))}


def _holds_program(tree: SourceTree, folder: str) -> bool:
    return any(is_program(name, facts) for name, facts in _modules_in(tree, folder))


def _tops_imported(tree: SourceTree, folder: str) -> list[str]:
    imports = (found for _, facts in _modules_in(tree, folder) for found in facts.imports)
    return sorted({found.specifier.partition(".")[0] for found in imports})


def _modules_in(tree: SourceTree, folder: str) -> Iterator[tuple[str, Facts]]:
    for name in tree.children(folder):
        if name.endswith(".py") and (facts := tree.facts(join(folder, name))):
            yield name, facts


def project_roots(tree: SourceTree, folder: str) -> tuple[str, ...]:
    """The source roots of the project in `folder`. The repository's root is always a project."""
    if folder and not any(tree.is_file(join(folder, name)) for name in _PROJECT_FILES):
        return ()
    declared = follow_all(folder, tree.memo(_declared_roots, folder)[0])
    usual = [join(folder, name) for name in _SOURCE_FOLDERS]
    plain = [root for root in usual if tree.is_folder(root) and not is_package(tree, root)]
    return tuple(dict.fromkeys([*declared, folder, *plain]))


def abandoned_roots(earlier: SourceTree, later: SourceTree, folder: str) -> list[str]:
    """The usual roots that a project's settings named, and where they now name others instead.

    The resolver still tries `src/`, since build tools find it unless they are told otherwise.
    """
    before, now = (
        set(follow_all(folder, tree.memo(_declared_roots, folder)[0])) for tree in (earlier, later)
    )
    packaged = [_packaged_roots(tree, folder) for tree in (earlier, later)]
    if not packaged[1] or packaged[0] == packaged[1]:
        return []
    return [root for name in _SOURCE_FOLDERS if (root := join(folder, name)) in before - now]


def _packaged_roots(tree: SourceTree, folder: str) -> set[str]:
    """The declared roots, but for pytest's where an install would make up for them."""
    pyproject = read_toml(tree, join(folder, "pyproject.toml"))
    named = set(tree.memo(_declared_roots, folder)[0])
    is_installable = "project" in pyproject or "build-system" in pyproject
    if not is_installable and not tree.is_file(join(folder, "setup.py")):
        return named
    keys = (keys for keys in _ROOT_SETTINGS if keys[0] == "pytest")
    of_tests = {root for each in keys for root in _strings_at(pyproject.get("tool"), each)}
    for name in ("pytest.ini", "tox.ini"):
        of_tests.update(read(tree, join(folder, name), _setup).get("roots", ()))
    return named - of_tests


def installable_roots(tree: SourceTree, module: str) -> list[str]:
    """The source roots, of any project, that hold something of this dotted name."""
    package, _, name = module.rpartition(".")
    return tree.memo(_offered_in, package).get(name, []) if module.count(".") < _DEEPEST else []


def _offered_in(tree: SourceTree, package: str) -> dict[str, list[str]]:
    """For each name in a package, or at the top, the roots that hold it."""
    offered: dict[str, dict[str, None]] = {}
    for root in tree.memo(installable_roots, package) if package else _all_roots(tree):
        for child in tree.children(join(root, package.replace(".", "/"))):
            name = child.partition(".")[0] if package else child.removesuffix(".py")
            if name.isidentifier() and (package or name not in ("setup", "conftest")):
                offered.setdefault(name, {})[root] = None
    return {name: list(holders) for name, holders in offered.items()}


def _all_roots(tree: SourceTree) -> list[str]:
    projects = {folder_of(path) for name in _PROJECT_FILES for path in tree.named(name)}
    roots = {root for project in projects for root in tree.memo(project_roots, project)}
    return sorted(roots, key=shallow_first)


def shallow_first(root: str) -> tuple[int, str]:
    return root.count("/"), root


def unreadable_settings(tree: SourceTree, folder: str) -> str:
    """The nearest file that may name source roots and cannot be read."""
    projects = (each for each in ancestors(folder) if tree.memo(project_roots, each))
    return next(filter(None, (tree.memo(_declared_roots, each)[1] for each in projects)), "")


def _declared_roots(tree: SourceTree, folder: str) -> tuple[list[str], str]:
    """The roots that a project's files name, and one of those files that cannot be read."""
    setups = [read(tree, join(folder, name), _setup) for name in _SETUP_FILES]
    pyproject = read_toml(tree, join(folder, "pyproject.toml"))
    named = [root for each in setups for root in each.get("roots", ())]
    named += (root for keys in _ROOT_SETTINGS for root in _strings_at(pyproject.get("tool"), keys))
    named += map(folder_of, _strings_at(pyproject.get("tool"), _HATCH_PACKAGES))
    return named, first_unreadable((*setups, pyproject))


def _setup(text: str) -> dict[str, list[str]]:
    listed = " ".join(re.findall(_INI_ROOTS, text)).split()
    plain = [root for root in listed if re.fullmatch(r"[\w./\\-]+", root)]
    return {"roots": re.findall(_SETUP_ROOT, text) + plain}


def _strings_at(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings_at(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings_at(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
