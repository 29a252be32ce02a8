"""Generates a repository ten times the size of a Python project."""

from __future__ import annotations

from pathlib import Path

from benchmarks.common import git


def multiply(source: Path, folder: Path) -> None:
    """Ten projects side by side, whose packages differ in name and whose files differ in content.

    The folder of `source` must have the name of its package. No two copies share a blob that has
    any content, so the cache cannot answer for one copy with another.
    """
    package = source.name
    for path in git(source, "ls-files", "-z").strip("\0").split("\0"):
        if not (source / path).is_file():
            continue
        data = (source / path).read_bytes()
        for copy in range(10):
            renamed = f"{package[:-1]}{copy}"
            file = folder / f"project{copy}" / path.replace(package, renamed)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(
                data and data.replace(package.encode(), renamed.encode()) + b"\n" * copy
            )
    git(folder, "init", "--quiet", "-b", "main")
    git(folder, "add", "--force", "-A")
    git(folder, "commit", "-qm", "Ten copies")
    git(folder, "-c", "pack.window=0", "repack", "-adq")
