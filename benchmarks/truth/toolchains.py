"""Runs the programs here that only read a repository, with pinned tools installed on first use."""

from __future__ import annotations

import getpass
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import git

GRIMP = "grimp==3.21"
JEDI = "jedi==0.20.2"
TYPESCRIPT = "typescript@6.0.3"
GO = "go-nocgo=1.26.3"
JDK = "openjdk=25.0.2"
RUST = ("rust=1.95.0", "rust-src=1.95.0")

PROGRAMS = Path(__file__).parent
# By the user's name, since HOME is a throwaway folder while a benchmark runs.
_HOME = Path(f"~{getpass.getuser()}").expanduser()
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or _HOME / ".cache") / "repotector-benchmarks"
_OFFLINE = {
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "GOFLAGS": "",
    "GOWORK": "off",
    "GOCACHE": str(_CACHE / "go-build"),
    "CGO_ENABLED": "0",
    "CARGO_NET_OFFLINE": "true",
    "CARGO_HOME": str(_CACHE / "cargo-home"),
    "XDG_CONFIG_HOME": str(_CACHE / "config"),
}

Command = list[str | Path]


class MissingProgramError(Exception):
    """A program that we do not install is not on PATH."""


def python(program: str, package: str) -> Command:
    return [python_environment(package) / "bin/python", "-I", PROGRAMS / program]


def python_environment(package: str) -> Path:
    def steps(prefix: Path) -> list[Command]:
        install = [prefix / "bin/pip", "install", "--quiet", package]
        return [[sys.executable, "-m", "venv", prefix], install]

    return _installed(package, steps)


def typescript(program: str) -> Command:
    return [on_path("node"), PROGRAMS / program, node_modules(TYPESCRIPT) / "typescript"]


def node_modules(*packages: str) -> Path:
    def steps(prefix: Path) -> list[Command]:
        quietly = ("--silent", "--no-audit", "--ignore-scripts")
        return [[on_path("npm"), "install", *quietly, "--prefix", prefix, *packages]]

    return _installed(packages[0], steps) / "node_modules"


def go(program: str) -> Command:
    telemetry = _CACHE / "config/go/telemetry"
    telemetry.mkdir(parents=True, exist_ok=True)
    (telemetry / "mode").write_text("off")
    return [_from_conda_forge(GO) / "bin/go", "run", PROGRAMS / program]


def java(program: str) -> Command:
    return [_from_conda_forge(JDK) / "bin/java", PROGRAMS / program]


def rust(program: str) -> Command:
    return [sys.executable, "-I", PROGRAMS / program, _from_conda_forge(*RUST)]


def cargo(checkout: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs the user's own cargo. What it builds is kept for the next checkout."""
    settings = {"HOME": str(_HOME), "CARGO_TARGET_DIR": str(_CACHE / "cargo-target")}
    command, environment = [on_path("cargo"), *arguments], os.environ | settings
    return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)


def gcc(program: str) -> Command:
    return [sys.executable, "-I", PROGRAMS / program, on_path("gcc")]


def on_path(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise MissingProgramError(f"{program} is not on PATH")


def truth(command: Command, repo: Path, *arguments: str) -> str:
    """What the program prints, given a clean checkout and, on stdin, the paths of its files.

    The answer is kept for as long as the tree, the program and its tools stay the same.
    """
    words = [word.read_text("utf-8") if Path(word).parent == PROGRAMS else word for word in command]

    def ask() -> str:
        return output([*command, repo, *arguments], "\n".join(regular_files(repo)))

    return remembered([git(repo, "rev-parse", "HEAD^{tree}"), *words, *arguments], ask)


def output(command: Command, given: str = "") -> str:
    """What the program prints, with its tools kept off the network."""
    environment = os.environ | _OFFLINE
    printed = subprocess.check_output(command, input=given.encode(), cwd=_CACHE, env=environment)
    return printed.decode()


def remembered(question: object, ask: Callable[[], str]) -> str:
    """What `ask` gave when this question was first put."""
    kept = _CACHE / "truths" / hashlib.sha256(repr(question).encode()).hexdigest()
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".part").write_bytes(ask().encode())
        kept.with_suffix(".part").replace(kept)
    return kept.read_text("utf-8")


def regular_files(repo: Path) -> list[str]:
    """The tracked files, without links, submodules and installed packages."""
    entries = (entry.partition("\t") for entry in git(repo, "ls-files", "-sz").split("\0"))
    paths = (path for mode, _, path in entries if mode.startswith("100"))
    return [path for path in paths if "node_modules" not in path.split("/")]


def _from_conda_forge(*packages: str) -> Path:
    def steps(prefix: Path) -> list[Command]:
        channel = ("--override-channels", "-c", "conda-forge")
        return [[on_path("micromamba"), "create", "-qy", *channel, "-p", prefix, *packages]]

    return _installed(packages[0], steps)


def _installed(package: str, steps: Callable[[Path], list[Command]]) -> Path:
    prefix = _CACHE / re.sub("[=@]+", "-", package)
    if not (prefix / ".ready").exists():
        commands = steps(prefix)
        print(f"installing {package} into {prefix}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        _CACHE.mkdir(parents=True, exist_ok=True)
        for command in commands:
            subprocess.run(command, check=True, cwd=_CACHE, env=os.environ | {"HOME": str(_HOME)})
        (prefix / ".ready").touch()
    return prefix
