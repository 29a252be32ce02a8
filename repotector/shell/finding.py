"""Which files a `find` command would delete, worked out from its words. See find(1)."""

import os
import re
import time
from fnmatch import fnmatchcase
from itertools import takewhile

from repotector.shell.programs import Run

_REMOVERS = ("rm", "unlink", "shred", "trash")
_EXECUTES = ("-exec", "-execdir", "-ok", "-okdir")
_ALONE = ("-print", "-print0", "-depth", "-xdev", "-mount", "-ls", "-a", "-and", "-follow")
_SIZE_UNITS = {"": 512, "b": 512, "c": 1, "w": 2, "k": 2**10, "M": 2**20, "G": 2**30}
_AGE_UNITS = {"-mtime": 86400, "-mmin": 60}
_MOST_WORDS = 200


class Search:
    """One `find` command. A test that is not understood, such as `-user`, is taken to hold."""

    def __init__(self, run: Run, *, is_output_removed: bool = False) -> None:
        words = [word for word in run.arguments[:_MOST_WORDS] if word not in ("-L", "-H", "-P")]
        starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
        self.starts = starts or ["."]
        self._words = words[len(starts) :]
        self._is_output_removed = is_output_removed
        if is_output_removed and not {"-print", "-print0"} & {*words}:
            self._words = ["(", *self._words, ")", "-print"]
        self._left: list[str] = []
        self._shown = self._file = ""
        self._is_removed = self._is_pruned = False

    @property
    def removes_anything(self) -> bool:
        programs = map(os.path.basename, self._words)
        return self._is_output_removed or any(each in (*_REMOVERS, "-delete") for each in programs)

    @property
    def pathspecs(self) -> list[str]:
        """Git pathspecs that match at least the files that it lists."""
        if "-name" not in self._words[:-1] or {"-o", "-or", "!", "-not"} & {*self._words}:
            return self.starts
        name = self._words[self._words.index("-name") + 1]
        return [f"{start}/*{name}{below}" for start in self.starts for below in ("", "/*")]

    def removes(self, start: str, folder: str, below: str) -> bool:
        """Whether the file `below` goes, alone or with a folder. `start` is how `folder` was
        written."""
        self._shown, self._file = start, folder
        for depth, name in enumerate(["", *filter(None, below.split("/"))]):
            if depth > self._number("-maxdepth", depth):
                return False
            if name:
                self._shown = f"{self._shown.removesuffix('/')}/{name}"
                self._file = os.path.join(self._file, name)
            if depth >= self._number("-mindepth", 0):
                self._left = self._words[::-1]
                self._is_removed = self._is_pruned = False
                self._expression(is_live=True)
                if self._is_removed or self._is_pruned:
                    return self._is_removed
        return False

    def _number(self, option: str, default: int) -> int:
        value = dict(zip(self._words, self._words[1:], strict=False)).get(option, "")
        return int(value[:9]) if value.isdecimal() else default

    def _next(self) -> str:
        return self._left.pop() if self._left else ""

    def _expression(self, *, is_live: bool) -> bool:
        """Read up to a closing parenthesis. Actions count only where `find` would reach them."""
        has_held, holds, is_negated = False, True, False
        while (word := self._next()) not in ("", ")"):
            if word in ("-o", "-or"):
                has_held, holds = has_held or holds, True
            elif word in ("!", "-not"):
                is_negated = not is_negated
            else:
                result = self._primary(word, is_live=is_live and holds and not has_held)
                holds &= result is None or result != is_negated
                is_negated = False
        return has_held or holds

    def _primary(self, word: str, *, is_live: bool) -> bool | None:
        is_folder = os.path.isdir(self._file)
        if word == "(":
            return self._expression(is_live=is_live)
        if word in _EXECUTES:
            command = list(
                takewhile(lambda each: each not in ("", ";", "+"), iter(self._next, None))
            )
            is_deep = any(each.startswith("-") and "r" in each.lower() for each in command)
            is_remover = bool(command) and os.path.basename(command[0]) in _REMOVERS
            self._is_removed |= is_live and is_remover and (is_deep or not is_folder)
        elif word == "-delete":
            self._is_removed |= is_live and not is_folder
        elif word == "-prune":
            self._is_pruned |= is_live
        elif word in ("-print", "-print0"):
            self._is_removed |= is_live and self._is_output_removed
        elif word == "-empty":
            return os.path.isfile(self._file) and not os.path.getsize(self._file)
        elif word not in _ALONE:
            return self._test(word, self._next(), is_folder=is_folder)
        return True

    def _test(self, word: str, value: str, *, is_folder: bool) -> bool | None:
        if word == "-type":
            return ("l" if os.path.islink(self._file) else "d" if is_folder else "f") in value
        if word == "-size" or word in _AGE_UNITS:
            return self._compares(word, value)
        text = os.path.basename(self._shown) if word in ("-name", "-iname") else self._shown
        if word in ("-name", "-path", "-wholename"):
            return fnmatchcase(text, value)
        if word in ("-iname", "-ipath"):
            return fnmatchcase(text.lower(), value.lower())
        # Its dialects differ from Python's, and it nearly always picks out build products.
        return False if word in ("-regex", "-iregex") else None

    def _compares(self, word: str, value: str) -> bool | None:
        parts = re.fullmatch(r"(?a)([+-]?)(\d{1,18})([bcwkMG]?)", value)
        if not (parts and os.path.lexists(self._file)):
            return None
        (sign, number, unit), status = parts.groups(), os.lstat(self._file)
        if word == "-size":
            measure = -(-status.st_size // _SIZE_UNITS[unit])
        else:
            measure = int(time.time() - status.st_mtime) // _AGE_UNITS[word]
        return sign == ("+" if measure > int(number) else "-" if measure < int(number) else "")
