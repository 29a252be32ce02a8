"""Which folder a Go import path means, by go.mod and go.work."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from repotector.base.paths import ancestors, folder_of, follow, join
from repotector.languages.linking import nearest
from repotector.languages.source_tree import SourceTree

OURS, COPY, LIBRARY, STANDARD = "ours", "copy", "library", "standard"
_STANDARD_ROOTS = frozenset(
    """C archive bufio builtin bytes cmd cmp compress container context crypto database debug embed
    encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net
    os path plugin reflect regexp runtime simd slices sort strconv strings structs sync syscall
    testing text time unicode unique unsafe uuid weak""".split()
)


def locate(tree: SourceTree, module: str, import_path: str) -> tuple[str, str]:
    """Where an import leads from the module in the folder `module`.

    That is OURS, COPY, LIBRARY or STANDARD, with the folder or the library's name. COPY is a module
    of this repository that the build takes from a release instead, or a guess.
    """
    local, required = _visible_from(tree, module)
    everywhere = tree.memo(_all_modules)
    prefixes = ancestors(import_path)
    owner = next((p for p in prefixes if p in local or p in required or p in everywhere), "")
    inside = import_path[len(owner) :].lstrip("/")
    if owner in local:
        return OURS, join(local[owner], inside)
    if owner in everywhere:
        manifest = nearest(join(module, "go.mod"), everywhere[owner])[0]
        folder = join(folder_of(manifest), inside)
        if tree.is_folder(folder):
            return COPY, folder
    if not owner and is_standard(import_path):
        return STANDARD, ""
    # Before modules, a repository was imported as host/owner/name.
    tail = "/".join(import_path.split("/")[3:])
    if not everywhere and not owner and tail and tree.is_folder(tail):
        return COPY, tail
    return LIBRARY, owner or "/".join(import_path.split("/")[:3])


def is_standard(import_path: str) -> bool:
    return import_path.partition("/")[0] in _STANDARD_ROOTS


def module_around(tree: SourceTree, folder: str) -> str:
    return next((home for home in ancestors(folder) if tree.is_file(join(home, "go.mod"))), "")


def promotes_keys(tree: SourceTree, folder: str) -> bool:
    """Whether a literal here may name the fields of an embedded struct, as it may from Go 1.27."""
    directives = _directives(tree, join(module_around(tree, folder), "go.mod"))
    version = next((words[0] for verb, words in directives if verb == "go"), "")
    return [int(each) for each in re.findall(r"\d{1,4}", version)] >= [1, 27]


def nameless_manifest(tree: SourceTree, module: str) -> str:
    """The module's `go.mod`, if there is one and no name can be read from it."""
    manifest = join(module, "go.mod")
    return manifest if tree.is_file(manifest) and not tree.memo(_module_path, module) else ""


def _all_modules(tree: SourceTree) -> dict[str, list[str]]:
    modules: dict[str, list[str]] = {}
    for manifest in tree.named("go.mod"):
        is_real = {"testdata", "vendor"}.isdisjoint(manifest.split("/"))
        if is_real and (name := tree.memo(_module_path, folder_of(manifest))):
            modules.setdefault(name, []).append(manifest)
    return modules


def _module_path(tree: SourceTree, folder: str) -> str:
    directives = _directives(tree, join(folder, "go.mod"))
    return next((words[0] for verb, words in directives if verb == "module"), "")


def _visible_from(tree: SourceTree, module: str) -> tuple[Mapping[str, str], Mapping[str, None]]:
    """The modules that are built from this repository, by path, and those that are required."""
    name = tree.memo(_module_path, module)
    own = {name: module} if name else {}
    local, required = tree.memo(_declared, join(module, "go.mod"))
    places = (join(home, "go.work") for home in ancestors(module))
    workspace = next(filter(tree.is_file, places), "")
    shared = tree.memo(_declared, workspace)[0] if workspace else {}
    return ChainMap(own, shared, local), required


def _declared(tree: SourceTree, file: str) -> tuple[dict[str, str], dict[str, None]]:
    local, required = {}, dict[str, None]()
    for verb, words in _directives(tree, file):
        folder = follow(folder_of(file), words[-1])
        if verb == "require":
            required[words[0]] = None
        elif verb == "replace" and words[-1].startswith(".") and folder is not None:
            local[words[0]] = folder
        elif verb == "use" and folder is not None:
            local[tree.memo(_module_path, folder)] = folder
    local.pop("", None)
    return local, required


def _directives(tree: SourceTree, file: str) -> Iterator[tuple[str, list[str]]]:
    block: list[str] = []
    for line in (tree.text(file) or "").splitlines():
        words = re.findall(r"[()]|[^\s()\"`]+", line.partition("//")[0])
        if words[-1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        else:
            directive = block + [word for word in words if word not in "()"]
            if len(directive) > 1:
                yield directive[0], directive[1:]
