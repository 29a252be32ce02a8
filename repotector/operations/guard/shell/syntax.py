"""Splits a command line into its simple commands, as a POSIX shell would. It never fails.

`shlex` knows neither here-documents nor substitutions, and agents' commands are full of both.
"""

import os

UNKNOWN = "\ue000"
"""Stands in a word for what only running the line would tell."""
ENTER, LEAVE = "(", ")"

_BLANKS, _SEPARATORS = " \t\r", ";&|\n"
_WORD_ENDS = frozenset(_BLANKS + _SEPARATORS + "()<>")
_DEEPEST = 20
# All that matters about a name from `mktemp` is that it lies in no worktree.
_TEMPORARY = "/dev/null/mktemp"


class Simple:
    def __init__(self, *words: str) -> None:
        self.words = list(words)
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        self.stdin = ""
        """Its here-document."""


def parse(line: str, variables: dict[str, str]) -> list[Simple]:
    """In the order in which they run. ENTER and LEAVE stand around those of a subshell."""
    parser = _Parser(line, variables)
    parser.sequence("", 0)
    return parser.commands


class _Parser:
    def __init__(self, text: str, variables: dict[str, str]) -> None:
        self._text = text.replace("\0", "")
        self._at = 0
        self._variables = variables
        self._documents: list[tuple[Simple, str]] = []
        self.commands: list[Simple] = []

    def _next(self, length: int = 1) -> str:
        return self._text[self._at : self._at + length]

    def _take_until(self, end: str) -> str:
        """And step over `end`."""
        stop = self._text.find(end, self._at)
        stop = len(self._text) if stop < 0 else stop
        taken, self._at = self._text[self._at : stop], stop + len(end)
        return taken

    def sequence(self, closer: str, depth: int) -> None:
        command = Simple()
        while (character := self._next()) and character != closer:
            if character in _BLANKS or self._next(2) == "\\\n":
                self._at += 2 if character == "\\" else 1
            elif character == "#":
                self._take_until("\n")
                self._at -= 1
            elif character in "<>" or self._next(2) == "&>":
                self._redirect(command, closer, depth)
            elif character in _WORD_ENDS:
                self._at += 1
                self._end(command)
                command = Simple()
                if character == "(":
                    self._subshell(")", depth)
                elif character == "\n":
                    self._read_documents()
            else:
                word = self._word(closer, depth)
                if not (word.isdigit() and self._next() in ("<", ">")):
                    command.words.append(word)
        self._at += 1
        self._end(command)

    def _end(self, command: Simple) -> None:
        words = command.words[command.words[:1] == ["export"] :]
        if all("=" in word for word in words):
            self._variables.update(word.partition("=")[::2] for word in words)
        if command.words or command.outputs or command.inputs:
            self.commands.append(command)

    def _subshell(self, closer: str, depth: int) -> None:
        if depth < _DEEPEST:
            self.commands.append(Simple(ENTER))
            self.sequence(closer, depth + 1)
            self.commands.append(Simple(LEAVE))

    def _redirect(self, command: Simple, closer: str, depth: int) -> None:
        start = self._at
        while self._next() in ("<", ">", "&", "|"):
            self._at += 1
        operator = self._text[start : self._at]
        self._at += operator == "<<" and self._next() == "-"
        if self._next() == "(":
            self._at += 1
            self._subshell(")", depth)
            return
        while self._next() in (" ", "\t"):
            self._at += 1
        target = self._word(closer, depth)
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self._documents.append((command, target))
        elif not (operator.endswith("&") and (target.isdigit() or target == "-")):
            (command.outputs if ">" in operator else command.inputs).append(target)

    def _read_documents(self) -> None:
        for command, end in self._documents:
            lines = []
            while self._next() and (line := self._take_until("\n")).strip() != end:
                lines.append(line)
            command.stdin = "\n".join(lines)
        self._documents.clear()

    def _word(self, closer: str, depth: int) -> str:
        pieces, is_quoted = [], False
        if self._next() == "~" and self._next(2) in ("~", "~/", "~ "):
            self._at += 1
            pieces.append(os.path.expanduser("~"))
        while character := self._next():
            if not is_quoted and (character in _WORD_ENDS or character == closer):
                break
            self._at += 1
            if character == '"':
                is_quoted = not is_quoted
            elif character == "'" and not is_quoted:
                pieces.append(self._take_until("'"))
            elif character == "\\" and (not is_quoted or self._next() in '$`"\\\n'):
                pieces.append(self._next().strip("\n"))
                self._at += 1
            elif character == "`":
                self._subshell("`", depth)
                pieces.append(UNKNOWN)
            else:
                pieces.append(self._expansion(is_quoted, depth) if character == "$" else character)
        return "".join(pieces)

    def _expansion(self, is_quoted: bool, depth: int) -> str:
        start, opener = self._at, self._next()
        if opener == "(":
            self._at += 1
            if self._next() == "(":
                self._take_until("))")
            else:
                self._subshell(")", depth)
            return _TEMPORARY if self._text.startswith("(mktemp", start) else UNKNOWN
        if opener == "{":
            name = self._take_until("}")[1:]
        elif opener == "'" and not is_quoted:
            self._at += 1
            while self._next() not in ("'", ""):
                self._at += 2 if self._next() == "\\" else 1
            self._at += 1
            return self._text[start + 1 : self._at - 1]
        else:
            while self._next().isalnum() or self._next() == "_":
                self._at += 1
            name = self._text[start : self._at]
        return self._variables.get(name, UNKNOWN)[:4096] if name else "$"
