"""Git's settings where it matters who set them: the user, this clone, or a committed file."""

from __future__ import annotations

import os

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.git.location import Location

# Includes may go round in a circle. Past this many, git is asked.
_MOST_FILES = 50


def user_setting(location: Location, name: str) -> str:
    """A setting from the user's own git config, or "". Git starts only if a file may hold it.

    An included file that lies among the repository's own does not count.
    """
    key = name.rpartition(".")[2].lower()
    passed = (value for each, value in os.environ.items() if each.startswith("GIT_CONFIG_"))
    is_passed = any(key in value.lower() for value in passed)
    if not (is_passed or _mentions(_config_files(location), key)):
        return ""
    fields = _ask(location, "config", "-z", "--show-origin", "--get-all", name).split("\0")[:-1]
    found = zip(fields[::2], fields[1::2], strict=True)
    values = [value for origin, value in found if not _is_checked_out(location, origin)]
    return values[-1] if values else ""


def hook_folder(location: Location) -> str:
    """Where git looks for hooks, with `core.hooksPath` and links followed. It need not exist."""
    folder = _ask(location, "rev-parse", "--git-path", "hooks")
    return os.path.realpath(os.path.join(location.root, folder))


def is_hook_folder_set_locally(location: Location) -> bool:
    """Whether this clone's own settings name the hook folder, and not the whole machine's."""
    scope = _ask(location, "config", "--show-scope", "--get", "core.hooksPath").partition("\t")[0]
    return scope in ("local", "worktree")


def _ask(location: Location, *arguments: str) -> str:
    from repotector.git.process import run_in

    # A guarded call overrides `core.hooksPath`.
    answer = run_in(location.root, *arguments, ok=(0, 1), guarded=False)
    return decode_path(answer).removesuffix("\n")


def _config_files(location: Location) -> list[str]:
    home = os.path.expanduser("~")
    return [
        os.path.join(location.common_dir, "config"),
        os.path.join(location.git_dir, "config.worktree"),
        os.getenv("GIT_CONFIG_GLOBAL") or os.path.join(home, ".gitconfig"),
        os.path.join(
            os.getenv("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git", "config"
        ),
        os.getenv("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
    ]


def _mentions(files: list[str], key: str) -> bool:
    """Whether the word is in one of these files or in any that they might include."""
    for number, file in enumerate(files):
        if number == _MOST_FILES:
            return True
        try:
            text = decode_path(read_optional(file) or b"") if os.path.isfile(file) else ""
        except OSError:
            continue
        if key in text.lower():
            return True
        for path in _included_paths(text):
            if any(character in path for character in '"#;\\%'):
                return True  # Only git can read this spelling.
            files.append(os.path.join(os.path.dirname(file), os.path.expanduser(path)))
    return False


def _included_paths(config: str) -> list[str]:
    if "[include" not in config.lower():
        return []
    paths = []
    for line in config.splitlines():
        name, _, value = line.partition("=")
        # A key may stand on the line of its section.
        if name.rpartition("]")[2].strip().lower() == "path":
            paths.append(value.strip().strip('"'))
    return paths


def _is_checked_out(location: Location, origin: str) -> bool:
    kind, _, path = origin.partition(":")
    file = os.path.realpath(os.path.join(location.root, path))
    worktrees = filter(None, (location.root, location.main_root))

    def lies_in(*folders: str) -> bool:
        return file.startswith(tuple(os.path.join(os.path.realpath(f), "") for f in folders))

    return kind == "file" and lies_in(*worktrees) and not lies_in(location.common_dir)
