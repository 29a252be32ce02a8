"""Runs git as a person does, hooks and all. Only for a repository that we made ourselves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from repotector.base.text import decode
from repotector.git.process import GitProcess


def run_as_user(
    folder: str, arguments: Sequence[str], environment: Mapping[str, str]
) -> tuple[int, str]:
    """The exit status, and all that was printed."""
    process = GitProcess(folder, arguments, environment, guarded=False).process
    output, complaint = process.communicate()
    return process.returncode, decode(output + complaint)
