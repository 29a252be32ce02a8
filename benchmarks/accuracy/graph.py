"""The import graph against the one that the language's own toolchain sees."""

from __future__ import annotations

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import report, scratch_clone
from benchmarks.scoring import ask, leave_out, percent
from benchmarks.subject import Cases, Subject
from benchmarks.truth import toolchains
from repotector.base.paths import ancestors, folder_of

COMMANDS = {
    "python": partial(toolchains.python, "python_edges.py", toolchains.GRIMP),
    "typescript": partial(toolchains.typescript, "typescript_edges.cjs"),
    "go": partial(toolchains.go, "go_edges.go"),
    "java": partial(toolchains.java, "JavaEdges.java"),
    "rust": partial(toolchains.rust, "rust_edges.py"),
    "c": partial(toolchains.gcc, "c_edges.py"),
}
LANGUAGES = {
    ".py": "python",
    ".go": "go",
    ".java": "java",
    ".rs": "rust",
    **dict.fromkeys((".js", ".jsx", ".ts", ".tsx"), "typescript"),
    **dict.fromkeys((".c", ".cc", ".cpp", ".h"), "c"),
}
SHOWN = 10

Edge = tuple[str, str]


class Truth(NamedTuple):
    files: set[str]
    edges: set[Edge]
    optional: set[Edge]
    """These count neither way. A target that ends in a slash is a whole folder."""

    @classmethod
    def parse(cls, printed: str) -> Truth:
        """Each line is `file`, `edge` or `optional`, and then its paths, with tabs between."""
        records = [line.split("\t") for line in printed.splitlines()]
        files = {paths[0] for kind, *paths in records if kind == "file"}
        edges, optional = (
            {tuple(paths) for kind, *paths in records if kind == wanted}
            for wanted in ("edge", "optional")
        )
        return cls(files, {(a, b) for a, b in edges if a != b and {a, b} <= files}, optional)

    def rules_out(self, importer: str, target: str) -> bool:
        # Go's tools list imports, and so no use within a package.
        if importer.endswith(".go") and folder_of(importer) == folder_of(target):
            return False
        covering = (target, *(f"{folder}/" for folder in ancestors(target)))
        is_optional = any((importer, each) in self.optional for each in covering)
        return {importer, target} <= self.files and not is_optional


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        try:
            with scratch_clone(subject.source) as clone:
                _score(subject, clone, settings)
        except toolchains.MissingProgramError as error:
            leave_out(subject, str(error))


def _score(subject: Subject, clone: Path, settings: dict[str, Any]) -> None:
    language = settings.get("language") or _main_language(clone)
    if language is None:
        leave_out(subject, f"it is in none of {', '.join(COMMANDS)}")
        return
    truth = Truth.parse(toolchains.truth(COMMANDS[language](), clone, *settings.get("include", ())))
    found = {(edge["from"], edge["to"]) for edge in ask(clone, "graph")["edges"]}
    extra = [edge for edge in found - truth.edges if truth.rules_out(*edge)]
    correct, name = len(found & truth.edges), f"{subject.name}, {language}"
    report(f"{name}: precision", percent(correct, correct + len(extra)), "%")
    report(f"{name}: recall of {len(truth.edges):,} edges", percent(correct, len(truth.edges)), "%")
    for label, edges in (("missed", truth.edges - found), ("extra", extra)):
        for importer, target in sorted(edges)[:SHOWN]:
            print(f"  {label}, of {len(edges)}: {importer} -> {target}")


def _main_language(clone: Path) -> str | None:
    suffixes = (Path(path).suffix for path in toolchains.regular_files(clone))
    files = Counter(LANGUAGES[suffix] for suffix in suffixes if suffix in LANGUAGES)
    return max(files, key=files.get, default=None)
