"""Searches the files of the worktree, untracked ones too, for a fixed text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from repotector.base.text import decode, decode_path, encode_path
from repotector.git.repository import Repository, split_fields

_GREP = ("grep", "--untracked", "--no-recurse-submodules", "-I", "-z", "-F", "--no-color")


def files_with_word(repo: Repository, word: str, extensions: Iterable[str]) -> list[str]:
    patterns = (f":(icase)*.{extension}" for extension in extensions)
    return split_fields(repo.run(*_GREP, "-l", "-w", "-e", word, "--", *patterns, ok=(0, 1)))


def lines_with(repo: Repository, texts: Iterable[str]) -> list[tuple[str, int, str]]:
    """The path, number and text of each line that holds one of `texts`."""
    wanted = encode_path("\n".join(texts))
    output = repo.run(*_GREP, "-n", "--no-column", "-f", "-", "--", stdin=wanted, ok=(0, 1))
    rows = re.findall(rb"([^\0]+)\0(\d+)\0([^\n]*)\n", output)
    return [(decode_path(path), int(number), decode(text)) for path, number, text in rows]
