"""Which files a program reads and writes, as far as its name and arguments tell."""

import os
import re

from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run
from repotector.shell.words import UNKNOWN

_READERS = frozenset(
    "cat head tail less more nl bat tac grep egrep fgrep rg ag diff cmp strings od xxd cut jq "
    "sed awk".split()
)
_HARMLESS = frozenset(
    "ls tree pwd cd pushd popd echo printf wc stat file du df which type whoami date sleep true "
    "false test [ [[ export set unset for case basename dirname realpath readlink tr uniq ps "
    "printenv uname id exit wait mkdir".split()
)
_OPERAND_WRITERS = frozenset("rm rmdir mv cp ln touch tee chmod truncate unlink sed sort".split())
HARMLESS_GIT = frozenset(
    "status diff log show blame grep branch tag fetch push remote add config ls-files ls-tree "
    "rev-parse rev-list describe shortlog reflog cat-file merge-base version help "
    "check-ignore for-each-ref show-ref diff-tree ls-remote".split()
)
# For each formatter or fixer, the words that make it write. None if it needs none.
_FIXERS = {
    **dict.fromkeys(("black", "isort", "rustfmt", "yapf", "autopep8"), None),
    **dict.fromkeys(("ruff", "biome", "dotnet"), ("format", "--fix", "--write")),
    **dict.fromkeys(("prettier", "eslint", "gofmt"), ("--write", "-w", "--fix")),
    **dict.fromkeys(("cargo", "go", "deno", "terraform"), ("fmt",)),
}
_INSTALLERS = frozenset("npm pnpm yarn bun uv poetry pdm cargo go bundle composer".split())
_INSTALLED = "*.lock *-lock.json *-lock.yaml go.sum go.mod package.json pyproject.toml Cargo.toml"
_INSTALLS = frozenset("install i add remove rm uninstall update upgrade get mod lock sync".split())
_MOST_QUOTED = 200
_FIND_ACTIONS = ("-exec", "-execdir", "-delete", "-ok", "-fprint")


def reads(run: Run) -> list[str]:
    words = run.operands if run.program in _READERS else []
    return _files(run, [*run.inputs, *words])


def writes(run: Run) -> list[str]:
    """The files and globs that the command is known to write."""
    words = run.operands if _writes_operands(run) else []
    targets = [sources_and_target(run)[1]] if run.program in ("cp", "ln") else words
    return _files(run, [*run.outputs, *targets])


def sources_and_target(run: Run) -> tuple[list[str], str]:
    """The two sides of `cp`, `mv` and the like."""
    if run.program != "rsync" and (folder := run.value("t", "--target-directory")):
        return [word for word in run.operands if word != folder], folder
    return run.operands[:-1], "".join(run.operands[-1:])


def mentions(run: Run) -> list[str]:
    """The files, folders and globs in which a change is taken for the command's own doing.

    Only a formatter's folders count, since a command that names a test folder should not be
    credited with what others change in it.
    """
    scripts = [run.simple.stdin, *(word for word in run.arguments if "(" in word)]
    quoted = re.findall(r"""["']([\w./-]{1,200})["']""", " ".join(scripts))[:_MOST_QUOTED]
    files = _files(run, [*run.outputs, *run.operands, *quoted])
    if is_fixer(run):
        return [file for file in files if os.path.lexists(file) or "*" in file] or [run.folder]
    if run.program in _INSTALLERS and not _INSTALLS.isdisjoint(run.operands[:1]):
        files += map(run.file, _INSTALLED.split())
    return [file for file in files if not os.path.isdir(file)]


def is_fixer(run: Run) -> bool:
    """Whether it is a formatter or a linter that rewrites files."""
    words = _FIXERS.get(run.program, ())
    writes = words is None or not {*words}.isdisjoint(run.arguments)
    return writes and not {"--check", "--diff"} & {*run.arguments}


def may_write_elsewhere(run: Run, git: GitLine | None) -> bool:
    """Whether the command may write files beyond those that `writes` names."""
    program = run.program
    if any(map(_is_computed, run.outputs)):
        return True
    if program in _OPERAND_WRITERS:
        return _writes_operands(run) and any(map(_is_computed, run.operands))
    if program == "find":
        return any(word in _FIND_ACTIONS for word in run.arguments)
    if git:
        return git.command not in HARMLESS_GIT and not git.only_lists
    if program == "awk":
        return any("inplace" in word or ">" in word for word in run.arguments)
    return bool(program) and program not in _READERS and program not in _HARMLESS


def _is_computed(word: str) -> bool:
    return UNKNOWN in word


def _writes_operands(run: Run) -> bool:
    letter = {"sed": "i", "sort": "o"}.get(run.program)
    if letter is None:
        return run.program in _OPERAND_WRITERS
    return run.has(letter, f"--{letter}")


def _files(run: Run, words: list[str]) -> list[str]:
    usable = (w for w in words if 0 < len(w) < 1000 and w.isprintable())
    return [run.file(word) for word in usable if not word.startswith("/dev/")]
