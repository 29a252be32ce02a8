"""New imports of hand-written files that `.gitignore` hides, which break every fresh clone.

This reads the disk, since no snapshot holds such a file. Where the file is absent, as in CI, only
the ignore rule is known, and the finding is a warning.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.declared import declared_around, supplies
from repotector.base.paths import ancestors, folder_of, join
from repotector.base.text import show_path
from repotector.gates.finding import Finding
from repotector.gates.imports.certainty import doubted, is_named_as_built, may_be_built, stem_of
from repotector.gates.imports.changed import DeadEnd
from repotector.gates.imports.site_builds import is_site_build
from repotector.git.paths import ignore_rules
from repotector.languages.extraction import extract
from repotector.languages.facts import MINIFIED
from repotector.languages.registry import extension_of, family_of, is_code

_FIX = "narrow that rule in .gitignore, and `git add` the file"
_MOST_READ = 256 * 1024
_COMPILER_TRACES = rb"sourceMappingURL=|__esModule|__webpack_require__"
_PROJECT_FILES = ("package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml")
_OUTPUT_FOLDERS = r"(?<=/)(build|out)/"


def hidden_targets(atlas: Atlas, ends: list[DeadEnd]) -> Iterator[tuple[Finding, int]]:
    """A finding for each import of an ignored file, with the flags of that import."""
    places = [(end, _on_disk(atlas, end)) for end in ends if not atlas.files(end.expected)]
    targets = [
        (end, on_disk or end.expected[0]) for end, on_disk in places if on_disk or end.expected
    ]
    present = {on_disk for _, on_disk in places}
    rules = ignore_rules(atlas.repo, sorted({target for _, target in targets}))
    for end, target in targets:
        rule = rules.get(target)
        if rule is None or not _is_hand_written(atlas, end.path, target, target in present):
            continue
        if not end.expected and family_of(end.path) != "javascript" and _is_installed(atlas, end):
            continue
        message = (
            f'imports "{end.found.specifier}", but git ignores {show_path(target)} '
            f'by the rule "{rule}", so no other clone has it'
        )
        where = "broken-imports", "ignored-file", end.path, basename(stem_of(target))
        finding = Finding(*where, end.found.line, message, _FIX, causes=(target,))
        # A rule that names the file, or a part of its name, was written with that file in mind.
        is_meant = _names_a_file(rule, target)
        # In data and images, nothing tells whether a program wrote them.
        if target in present and is_code(target):
            yield doubted(finding, "that may be meant") if is_meant else finding, end.found.flags
        elif not is_meant:
            yield doubted(finding, "a build may write it"), end.found.flags


def _is_installed(atlas: Atlas, end: DeadEnd) -> bool:
    """Whether it is a declared library, which `pip install --target` puts among the sources."""
    declared = declared_around(atlas, folder_of(end.path), family_of(end.path))
    return any(supplies(*pair, end.found.specifier.partition(".")[0]) for pair in declared)


def _on_disk(atlas: Atlas, end: DeadEnd) -> str:
    """The file that the import means in this worktree, if there is one."""
    root = atlas.repo.root
    if not end.expected and family_of(end.path) == "javascript":
        from repotector.gates.imports.hidden_packages import hidden_package_entry

        return hidden_package_entry(atlas, end.path, end.found.specifier)
    paths = list(end.expected or _places_of_module(end))
    if end.path.endswith(".go") and end.expected:
        folder = folder_of(end.expected[0])  # Any file in the folder makes the package.
        with suppress(OSError):
            names = sorted(os.listdir(os.path.join(root, folder)))
            paths += (join(folder, name) for name in names if name.endswith(".go"))
    return next((path for path in paths if os.path.isfile(os.path.join(root, path))), "")


def _places_of_module(end: DeadEnd) -> Iterator[str]:
    """Where a dotted name that was taken for a library's would lie, were it the repository's."""
    stem = end.found.specifier.replace(".", "/")
    forms = {"py": [f"{stem}.py", f"{stem}/__init__.py"], "java": [f"{stem}.java"]}
    files = forms.get(extension_of(end.path), [])
    if end.path.endswith(".py"):
        files += (f"{stem}/{name}.py" for name, _ in end.found.names)
    return (join(folder, file) for folder in ancestors(folder_of(end.path)) for file in files)


def _names_a_file(rule: str, target: str) -> bool:
    last = rule.rpartition("/")[2]
    is_folder = not last or last in folder_of(target).split("/")
    return not is_folder and last.strip("*") not in ("", f".{extension_of(target)}")


def _is_hand_written(atlas: Atlas, importer: str, target: str, is_present: bool) -> bool:
    if _is_named_by_a_build(atlas, importer, target):
        return False
    if not is_present:
        return not may_be_built(atlas, importer, [target])
    is_built = may_be_built(atlas, importer, [target])
    if is_built and not _is_deep_in_sources(atlas, importer, target):
        return False
    return not _shows_a_generator(atlas, target)


def _is_deep_in_sources(atlas: Atlas, importer: str, target: str) -> bool:
    """Whether the target looks built only because of a folder such as `src/build/`.

    Real output folders lie beside a manifest.
    """
    found = re.search(_OUTPUT_FOLDERS, target)
    if not found or not is_named_as_built(importer, target):
        return False
    above = target[: found.start()].rstrip("/")
    is_project = any(name in _PROJECT_FILES for name in atlas.children(above))
    renamed = f"{above}/source/{target[found.end() :]}"
    return not is_project and not may_be_built(atlas, importer, [renamed])


def _is_named_by_a_build(atlas: Atlas, importer: str, target: str) -> bool:
    """Whether a build file names the target, or a folder around it that git holds nothing of."""
    outputs = [target, *(each for each in ancestors(folder_of(target)) if not atlas.children(each))]
    for home in ancestors(folder_of(target)):
        inside = "|".join(
            re.escape(path[len(home) :].lstrip("/"))
            for path in outputs
            if path.startswith(home) and path != home
        )
        mention = rf"""(?:^|[\s"'=:]|\./)(?:{inside})(?![\w.-])"""
        for name in atlas.children(home):
            text = atlas.text(join(home, name)) or "" if _is_build_file(name, target) else ""
            if name.startswith("tsconfig"):
                text = " ".join(re.findall(r'"(?:outDir|declarationDir)"\s*:\s*"[^"]*"', text))
            if join(home, name) != importer and re.search(mention, text):
                return True
    return False


def _is_build_file(name: str, target: str) -> bool:
    if name in ("Makefile", "justfile", "buf.gen.yaml", "sqlc.yaml", "build.rs", "codegen.yml"):
        return True
    is_script = target.endswith(("js", "jsx", "ts", "tsx", "css"))
    return is_script and (name == "package.json" or name.startswith("tsconfig") or _bundles(name))


def _bundles(name: str) -> bool:
    """Whether the file configures a bundler and names only its output.

    Configs such as Vite's also name source folders, in their aliases, so they do not count.
    """
    return is_site_build(name) and name.startswith(("rollup", "tsup", "tsdown", "gulp", "Grunt"))


def _shows_a_generator(atlas: Atlas, target: str) -> bool:
    file = os.path.join(atlas.repo.root, target)
    stem = file.removesuffix(f".{extension_of(file)}")
    if any(map(os.path.exists, (f"{file}.map", f"{stem}.d.ts"))) or file.endswith(".d.ts"):
        return True
    try:
        with open(file, "rb") as stream:
            source = stream.read(_MOST_READ)
    except OSError:
        return False
    if not is_code(target):
        return False
    facts = extract(source, extension_of(target))
    return facts.generated or facts.state == MINIFIED or bool(re.search(_COMPILER_TRACES, source))
