"""The tools that we are timed beside. Each is taken from PATH, and left out if it is not there."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.subject import Subject

Command = list[str]

_SCRIPTS = ("typescript", "javascript")
_OFFLINE = {
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
}


class Peer(NamedTuple):
    name: str
    program: str
    languages: tuple[str, ...] = ()
    """Empty if it reads any."""
    configure: Callable[[Path, str], None] = lambda repo, path: None
    """Writes its settings, for a repository and the file that will be edited."""
    index: Command | None = None
    """Builds its picture of the whole repository."""
    gate: Callable[[str], Command] | None = None
    """Judges a commit of one staged file."""
    impact: Callable[[str], list[Command]] | None = None
    """Takes in an edit, and says what depends on the file."""


def _configure_import_linter(repo: Path, path: str) -> None:
    file = repo / path
    package = [folder for folder in file.parents if (folder / "__init__.py").exists()][-1]
    module = ".".join(file.relative_to(package.parent).with_suffix("").parts)
    (repo / ".importlinter").write_text(
        f"[importlinter]\nroot_package = {package.name}\ninclude_external_packages = True\n"
        "[importlinter:contract:1]\nname = no debugger\ntype = forbidden\n"
        f"source_modules = {module.removesuffix('.__init__')}\nforbidden_modules = pudb\n"
    )


def _configure_dependency_cruiser(repo: Path, path: str) -> None:
    options: dict[str, object] = {
        "doNotFollow": {"path": "node_modules"},
        "tsPreCompilationDeps": True,
        "enhancedResolveOptions": {
            "exportsFields": ["exports"],
            "conditionNames": ["import", "require", "node", "default", "types"],
        },
    }
    if (repo / "tsconfig.json").exists():
        options["tsConfig"] = {"fileName": "tsconfig.json"}
    rule = {"name": "no-tests", "from": {"pathNot": "test"}, "to": {"path": r"\.(test|spec)\."}}
    settings = {"forbidden": [rule], "options": options}
    (repo / ".dependency-cruiser.json").write_text(json.dumps(settings))


_LINT_IMPORTS = ["env", "PYTHONPATH=.:src", "lint-imports"]

PEERS = (
    Peer(
        "codegraph",
        "codegraph",
        index=["codegraph", "init", "--yes"],
        impact=lambda path: [
            ["codegraph", "sync"],
            ["codegraph", "node", "--file", path, "--symbols-only"],
        ],
    ),
    Peer(
        "import-linter",
        "lint-imports",
        ("python",),
        _configure_import_linter,
        index=_LINT_IMPORTS,
        gate=lambda path: _LINT_IMPORTS,
    ),
    Peer(
        "dependency-cruiser",
        "depcruise",
        _SCRIPTS,
        _configure_dependency_cruiser,
        index=["depcruise", ".", "--output-type", "json", "--output-to", os.devnull],
        gate=lambda path: ["depcruise", path],
    ),
    Peer("gitleaks", "gitleaks", gate=lambda path: ["gitleaks", "protect", "--staged"]),
)


def peers_for(subject: Subject, work: str) -> Iterator[Peer]:
    """The installed peers that do `work`, a field of Peer, in the subject's language."""
    os.environ.update(_OFFLINE)
    for peer in PEERS:
        if getattr(peer, work) and subject.language in (peer.languages or (subject.language,)):
            if shutil.which(peer.program):
                yield peer
            else:
                print(f"{peer.name} is left out: {peer.program} is not on PATH")
