"""Which files a program reads and writes, as far as its name and arguments tell."""

import os

from repotector.shell.programs import Run
from repotector.shell.syntax import TOP_LEVEL, UNKNOWN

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
    "rev-parse rev-list describe shortlog reflog cat-file merge-base version help".split()
)
_FIND_ACTIONS = ("-exec", "-execdir", "-delete", "-ok", "-fprint")


def reads(run: Run) -> list[str]:
    words = run.operands if run.program in _READERS else []
    return _files(run, [*run.inputs, *words])


def writes(run: Run) -> list[str]:
    """The files and globs that the command is known to write."""
    words = run.operands if _writes_operands(run) else []
    targets = words[-1:] if run.program in ("cp", "ln") else words
    return _files(run, [*run.outputs, *targets])


def mentions(run: Run) -> list[str]:
    """The files that the command names.

    Folders are left out, since a command that names a test folder should not be credited with what
    others change in it.
    """
    files = _files(run, [*run.outputs, *run.operands])
    return [file for file in files if not os.path.isdir(file)]


def may_write_elsewhere(run: Run, git_command: str) -> bool:
    """Whether the command may write files beyond those that `writes` names."""
    program = run.program
    if any(map(_is_computed, run.outputs)):
        return True
    if program in _OPERAND_WRITERS:
        return _writes_operands(run) and any(map(_is_computed, run.operands))
    if program == "find":
        return any(word in _FIND_ACTIONS for word in run.arguments)
    if program == "git":
        return git_command not in HARMLESS_GIT
    if program == "awk":
        return any("inplace" in word or ">" in word for word in run.arguments)
    return bool(program) and program not in _READERS and program not in _HARMLESS


def _is_computed(word: str) -> bool:
    return UNKNOWN in word or "{" in word


def _writes_operands(run: Run) -> bool:
    letter = {"sed": "i", "sort": "o"}.get(run.program)
    if letter is None:
        return run.program in _OPERAND_WRITERS
    return any(
        option.startswith(f"--{letter}") if option.startswith("--") else letter in option
        for option in run.arguments
        if option.startswith("-")
    )


def _files(run: Run, words: list[str]) -> list[str]:
    usable = (w for w in words if 0 < len(w) < 1000 and w.removeprefix(TOP_LEVEL).isprintable())
    return [run.file(word) for word in usable if not word.startswith("/dev/")]
