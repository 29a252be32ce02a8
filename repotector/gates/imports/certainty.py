"""Why an import that leads nowhere in git may work all the same."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED
from repotector.atlas.files import File
from repotector.base.paths import ancestors, folder_of, join
from repotector.gates.finding import WARNS, Finding
from repotector.gates.imports.site_builds import is_site_build, is_supplied
from repotector.languages.facts import GUARDED
from repotector.languages.registry import extension_of

_BUILT = (
    r"(^|/)(dist|build|out|gen|_*generated_*|node_modules|\.[\w-]+)/"
    r"|(_pb2?(_grpc)?|\.pb|[._/-]gen(erated)?|(^|/)_+version_*)(\.\w+)*(/__init__\.py)?$"
    r"|\.(wasm|node)$"
)
_SAMPLES = r"(?i)(^|/)([\w-]*fixtures?_*|_*snapshots_*|test[_-]?(data|files))/|\{\{"
# A bundle or a UMD wrapper brings a `require` of its own, or never calls Node's.
_WRAPPED = r"function\s*\(\s*require\s*,|\bdefine\.amd\b"
_SILENCES_NEXT_LINE = r"@ts-(ignore|expect-error)"
_SILENCES_OWN_LINE = r"#\s*(type|pyright):\s*ignore"
# A project template may import what is only there once it has been filled in.
_TEMPLATES = r"(^|/)(templates|template-[\w-]+)/"
_C_SOURCES = {"c", "cc", "cpp", "cxx"}
_HEADERS = ("h", "hh", "hpp", "hxx")
_NATIVE_LANGUAGES = ("c", "c++", "cython", "rust")
_BUILD_FILES = ("setup.py", "pyproject.toml", "meson.build", "CMakeLists.txt", "Cargo.toml")
_MOST_BUILD_FILES = 50
_PACKAGE_FILES = ("__init__", "index", "mod")
# Beside a missing module, a file of its name in one of these formats is what it is built from.
_SOURCE_FORMATS = frozenset(
    "in tpl tmpl template j2 jinja example sample dist pyx pxd pyf f f90 c cc cpp cxx rs zig i "
    "so pyd node wasm proto thrift fbs graphql gql ui qrc y l g4 peg pegjs peggy grammar "
    "coffee res elm".split()
)


def doubt_about(atlas: Atlas, importer: File, line: int, flags: int) -> str:
    """Why a missing import target may be no fault in this file. Empty if it surely is one."""
    if flags & GUARDED:
        return "the import is guarded"
    if importer.kind == GENERATED:
        return "this file is generated"
    if re.search(_SAMPLES, importer.path):
        return "this file looks like a sample"
    text = atlas.text(importer.path) or ""
    lines = dict(enumerate(text.split("\n", line), 1))
    above, statement = lines.get(line - 1, ""), lines.get(line, "")
    if "require(" in above + statement and re.search(_WRAPPED, text):
        return "this file looks like a bundle"
    is_silenced = re.search(_SILENCES_NEXT_LINE, above) or re.search(_SILENCES_OWN_LINE, statement)
    return "the type checker is told to ignore it" if is_silenced else ""


def doubted(finding: Finding, doubt: str) -> Finding:
    """The finding as a warning, which says why it may be no fault."""
    rule, message = f"maybe-{finding.rule}", f"{finding.message} ({doubt})"
    return finding._replace(rule=rule, message=message, effect=WARNS)


def is_patched_in(atlas: Atlas, importer: str, module: str, name: str) -> bool:
    """Whether the importer, or the module's package, assigns `module.name` from outside."""
    owner = basename(stem_of(module))
    assignment = rf"\b{re.escape(owner)}\.{re.escape(name)}\s*=[^=]"
    places = importer, join(folder_of(module), "__init__.py")
    return any(re.search(assignment, atlas.text(path) or "") for path in places)


def stem_of(path: str) -> str:
    """The path of a module, whether it is a file or a folder."""
    stem = path.removesuffix(f".{extension_of(path)}")
    folder, _, name = stem.rpartition("/")
    return folder if folder and name in _PACKAGE_FILES else stem


def may_be_built(atlas: Atlas, importer: str, expected: Sequence[str]) -> bool:
    """Whether one of these absent paths may come from a build, a submodule, a link or code."""
    if not expected:
        return False
    modules = {stem_of(path): path for path in expected}.values()
    return (
        re.search(_TEMPLATES, importer) is not None
        or any(is_named_as_built(importer, path) for path in expected)
        or any(
            has_source(atlas, path)
            or is_behind_link_or_submodule(atlas, path)
            or is_put_in_sys_modules(atlas, path)
            for path in modules
        )
        or is_supplied(atlas, importer, expected)
    )


def is_build_file(path: str) -> bool:
    """Whether a change to it can alter which absent files may be built."""
    name = basename(path)
    return name in (".gitignore", *_BUILD_FILES) or is_site_build(name)


def is_named_as_built(importer: str, path: str) -> bool:
    """Whether the path looks like build output.

    Folders that also hold the importer are ignored, since they hold sources whatever they are
    called.
    """
    shared = next(each for each in ancestors(importer) if not each or path.startswith(f"{each}/"))
    return re.search(_BUILT, path.removeprefix(shared)) is not None


def has_source(atlas: Atlas, path: str) -> bool:
    """Whether the repository holds what this absent module would be compiled from."""
    folder, _, name = stem_of(path).rpartition("/")
    if path.endswith(".py") and _is_extension_module(atlas, folder, name):
        return True
    formats = _SOURCE_FORMATS - _C_SOURCES if extension_of(path) in _HEADERS else _SOURCE_FORMATS
    return any(
        child.startswith(f"{name}.")
        and (not formats.isdisjoint(child.split(".")[1:]) or child == f"{name}.d.ts")
        for child in atlas.children(folder)
    )


def _is_extension_module(atlas: Atlas, folder: str, name: str) -> bool:
    """Whether the name may be a compiled Python extension.

    Its sources can be anywhere, but a build file has to name it.
    """
    if not any(language in _NATIVE_LANGUAGES for language, _ in atlas.census):
        return False
    # A key such as pytest's `markers =` names no module.
    mention = rf"(?<![\w-]){re.escape(name)}(?![\w/.:-]| *=)"
    paths = [join(each, file) for each in ancestors(folder) for file in _BUILD_FILES]
    if name.startswith("_"):
        # Cargo and CMake often build it in a folder of its own, away from the package.
        paths += [*atlas.named("Cargo.toml"), *atlas.named("CMakeLists.txt")][:_MOST_BUILD_FILES]
    return any(re.search(mention, atlas.text(path) or "") for path in paths)


def is_behind_link_or_submodule(atlas: Atlas, path: str) -> bool:
    return any(not file.is_regular for file in atlas.files(ancestors(folder_of(path))))


def is_put_in_sys_modules(atlas: Atlas, path: str) -> bool:
    """Whether the module's package puts it into `sys.modules`, so that it needs no file."""
    folder, _, name = stem_of(path).rpartition("/")
    text = atlas.text(join(folder, "__init__.py")) if path.endswith(".py") else None
    keys = re.findall(r"sys\.modules\[(.{0,200})\]\s*=[^=]", text or "")
    return any(re.search(rf"\.{re.escape(name)}\b", key) for key in keys)
