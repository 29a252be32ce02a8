"""Splits a command line into its simple commands, as a POSIX shell would.

`shlex` knows neither here-documents nor substitutions, and agents' commands are full of both.
"""

import os
import re
from collections.abc import Callable

from repotector.shell.budget import Budget
from repotector.shell.words import (
    MOST_ALTERNATIVES,
    UNKNOWN,
    UNQUOTED,
    brace_alternatives,
    loop_of,
    read_by_loop,
    value_of,
    without_marks,
)

_WORD_ENDS = frozenset(" \t\r\n;&|()<>")
_FIELD_END = "\0"
_UNQUOTED_TEXT = re.compile(r"""[^ \t\r\n;&|()<>"'\\`$}]*""")
_QUOTED_TEXT = re.compile(r'[^"\\`$]*')


class SimpleCommand:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        self.truncated: list[str] = []
        """Those of `outputs` that are not appended to."""
        self.is_piped = False
        """Whether its output goes to the next command."""
        self.is_substituted = False
        """Whether its output becomes words of another command."""
        self.printed: str | None = None
        """What it prints, where that is known. The observer of `parse` fills it in."""
        self.stdin = ""
        """The text of the command's here-document or here-string."""


ENTER, LEAVE = SimpleCommand(), SimpleCommand()
"""Markers in the list of commands for the start and the end of a subshell."""


Observer = Callable[[SimpleCommand], None]


def parse(
    line: str, variables: dict[str, str], budget: Budget, observe: Observer = lambda _: None
) -> list[SimpleCommand]:
    """The line's simple commands, in the order in which they run.

    `observe` sees each one before the next is read, so it can change `variables` as `cd` does.
    Malformed text is accepted, but text that exceeds the budget raises LimitError.
    """
    commands: list[SimpleCommand] = []
    _Parser(_clean(line), variables, budget, commands, observe).sequence("", 0)
    return commands


def assignments(words: list[str]) -> dict[str, str]:
    """The value that each word of the form `NAME=value` gives its name."""
    parts = (word.partition("=") for word in words)
    return {name: value for name, equals, value in parts if equals}


def _clean(text: str) -> str:
    """The text without NUL characters and lone surrogates, which no process could be given."""
    return text.replace("\0", "").encode("utf-8", "replace").decode()


class _Parser:
    def __init__(
        self,
        text: str,
        variables: dict[str, str],
        budget: Budget,
        commands: list[SimpleCommand],
        observe: Observer,
    ) -> None:
        self._text = text
        self._at = 0
        self._variables = variables
        self._budget = budget
        self._commands = commands
        self._observe = observe
        self._loops: list[tuple[str, list[str], int]] = []
        """Each open loop's variable, the values still to come, and where its body starts."""
        self._documents: list[tuple[SimpleCommand, str, str]] = []
        """The here-documents that begin on the next line, each as its command, operator and
        delimiter."""

    def _parser_for(self, text: str) -> "_Parser":
        return _Parser(text, self._variables, self._budget, self._commands, self._observe)

    def _peek(self, length: int = 1) -> str:
        return self._text[self._at : self._at + length]

    def _take(self, pattern: str | re.Pattern[str]) -> str:
        match = re.compile(pattern).match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match[0] if match else ""

    def _take_until(self, end: str) -> str:
        """Return the text up to `end`, and move past `end`."""
        stop = self._text.find(end, self._at)
        stop = len(self._text) if stop < 0 else stop
        taken, self._at = self._text[self._at : stop], stop + len(end)
        return taken

    def sequence(self, closer: str, depth: int) -> None:
        command, open_cases = SimpleCommand(), 0
        while character := self._peek():
            if character in " \t\r" or self._peek(2) == "\\\n":
                self._at += 2 if character == "\\" else 1
            elif character == "#":
                self._take_until("\n")
                self._at -= 1
            elif character in "<>" and "[[" in command.words[:3] and "]]" not in command.words:
                self._at += 1  # A comparison.
            elif character in "<>" or self._peek(2) == "&>":
                self._redirect(command, depth)
            elif character == "(" and self._text[self._at - 1] == "=" and command.words:
                self._array(command.words.pop(), depth)
            elif character in _WORD_ENDS:
                command.is_piped = character == "|" and self._peek(2) != "||"
                self._at += 2 if self._peek(2) == "||" else 1
                open_cases += _cases_opened(command.words)
                if character == closer and open_cases <= 0:
                    break
                self._end(command)
                command = SimpleCommand()
                if character == "(":
                    self._parenthesis(depth)
                elif character == "\n":
                    self._read_documents(depth)
            else:
                command.words += self._fields(depth)
                if command.words == ["done"] and self._repeat_loop():
                    command = SimpleCommand()
        self._end(command)

    def _add(self, command: SimpleCommand) -> None:
        self._commands.append(command)
        self._observe(command)

    def _array(self, assignment: str, depth: int) -> None:
        """Read the values after `NAME=` or `NAME+=`."""
        self._at += 1
        name = f"{assignment.rstrip('+=')}[@]"
        values = [self._variables.get(name, "")] if assignment.endswith("+=") else []
        while self._take(r"(?:\s|#[^\n]*)*+") or self._peek() not in ("", *_WORD_ENDS):
            values += self._fields(depth) if self._peek() not in ("", *_WORD_ENDS) else []
        self._take(r"\)?")
        self._variables[name] = _FIELD_END.join(values)
        self._budget.spend(characters=len(self._variables[name]))

    def _repeat_loop(self) -> bool:
        """At the end of a loop's body, go back to its start if another value is to come."""
        name, values, start = self._loops.pop() if self._loops else ("", [], 0)
        body = self._text[start : self._at] if values else ""
        if f"${name}" not in body and f"${{{name}" not in body:
            return False
        values = values if self._budget.is_ample else [UNKNOWN]
        self._budget.spend(characters=len(body))
        self._loops.append((name, values[1:], start))
        self._variables[name], self._at = values[0], start
        return True

    def _end(self, command: SimpleCommand) -> None:
        words = command.words
        name = read_by_loop(words)
        loop = (name, self._loop_input()) if name else None
        if loop := loop or loop_of(words, self._variables.get("PWD", "")):
            name, (self._variables[loop[0]], *later) = loop
            self._loops.append((name, later, self._at))
        if words[:1] in (["export"], ["local"]):
            words = words[1:]
        if all("=" in word for word in words):
            self._variables.update(assignments(words))
        if command.words or command.outputs or command.inputs:
            self._add(command)

    def _loop_input(self) -> list[str]:
        """The lines that the loop which begins here reads, if the command line spells them out."""
        source = SimpleCommand()
        end = re.compile(r"[;\n]\s{0,80}done\b[ \t]*").search(self._text, self._at)
        body = self._text[self._at : end.start() if end else None]
        self._budget.spend(characters=len(body))
        is_innermost = len(re.findall(r"\bdo\s", body)) == 1
        if end and is_innermost and self._text.startswith("<<", end.end()):
            ahead = _Parser(self._text, {**self._variables}, self._budget, [], lambda _: None)
            ahead._at = end.end()
            ahead._redirect(source, 0)
            ahead._take_until("\n")
            ahead._read_documents(0)
        elif self._commands and self._commands[-1].is_piped:
            source.stdin = (self._commands[-1].printed or "").replace(" ", "\n")
        lines = [line.strip() for line in source.stdin.splitlines() if line.strip()]
        return lines if 0 < len(lines) <= MOST_ALTERNATIVES else [UNKNOWN]

    def _parenthesis(self, depth: int) -> None:
        """Read what follows `(`: a subshell, or arithmetic, in which `<<` and `#` are operators."""
        if (arithmetic := self._arithmetic()) is None:
            self._subshell(")", depth)
        else:
            self._parser_for(arithmetic).quoted("", depth + 1)

    def _arithmetic(self) -> str | None:
        if self._peek() != "(":
            return None
        start, unclosed = self._at, 0
        for sign in re.compile("[()]").finditer(self._text, start):
            self._budget.spend(words=1)
            unclosed += 1 if sign[0] == "(" else -1
            if not unclosed:
                if not self._text.startswith(")", sign.end()):
                    break
                self._at = sign.end() + 1
                return self._text[start : sign.end()]
        return None

    def _subshell(self, closer: str, depth: int) -> None:
        self._budget.spend(words=1, depth=depth + 1)
        self._add(ENTER)
        self.sequence(closer, depth + 1)
        self._add(LEAVE)

    def _redirect(self, command: SimpleCommand, depth: int) -> None:
        operator = self._take(r"<<[<-]?|&?>>|&>|<[>&]?|>[&|]?")
        if self._peek() == "(":
            self._at += 1
            self._subshell(")", depth)
            return
        while self._peek() in (" ", "\t"):
            self._at += 1
        start = self._at
        target = without_marks(self._word(_WORD_ENDS, depth)).replace(_FIELD_END, " ")
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self._documents.append((command, operator, self._text[start : self._at]))
        elif not (operator.endswith("&") and (target.isdigit() or target == "-")):
            (command.outputs if ">" in operator else command.inputs).append(target)
            if operator in (">", ">|", "&>", ">&"):
                command.truncated.append(target)

    def _read_documents(self, depth: int) -> None:
        for command, operator, written in self._documents:
            end = written.replace("'", "").replace('"', "").replace("\\", "")
            indent = "\t" if operator == "<<-" else ""
            lines = []
            while self._at < len(self._text):
                line = self._take_until("\n")
                if line.lstrip(indent).removesuffix("\r") == end:
                    break
                lines.append(line)
            body = "\n".join(lines)
            command.stdin = self._parser_for(body).quoted("", depth + 1) if end == written else body
        self._documents.clear()

    def _fields(self, depth: int) -> list[str]:
        """Read the next word, and return the arguments that it expands to."""
        start = self._at
        word = self._word(_WORD_ENDS, depth)
        written = self._text[start : self._at]
        if written.isdigit() and self._peek() in ("<", ">"):
            return []
        if written.partition("=")[0].isidentifier() or not written.strip("'\""):
            return [without_marks(word).replace(_FIELD_END, " ")]
        words = brace_alternatives(word)
        self._budget.spend(characters=sum(map(len, words[1:])))
        fields = [field for each in words for field in each.split(_FIELD_END) if field]
        self._budget.spend(words=len(fields[1:]))
        return [""] if '"' in written and not fields else fields

    def _word(self, ends: frozenset[str], depth: int) -> str:
        self._budget.spend(words=1, depth=depth)
        pieces = []
        if self._peek() == "~" and self._peek(2)[1:] in ("", "/", *ends):
            self._at += 1
            pieces.append(os.path.expanduser("~"))
        while True:
            pieces.append(self._take(_UNQUOTED_TEXT).translate(UNQUOTED))
            if not (character := self._peek()) or character in ends:
                return "".join(pieces)
            self._at += 1
            if character == '"':
                pieces.append(self.quoted('"', depth))
            elif character == "'":
                pieces.append(self._take_until("'"))
            elif character == "\\":
                pieces.append(self._escaped())
            elif character == "$" and self._peek() == "'":
                pieces.append(self._c_string())
            elif character not in "$`":
                pieces.append(character.translate(UNQUOTED))
            elif character + self._peek() != '$"':
                pieces.append(self._expansion(character, depth).replace(" ", _FIELD_END))

    def quoted(self, closer: str, depth: int) -> str:
        """Read up to `closer` or the end as if in double quotes, where only expansions are
        special."""
        self._budget.spend(depth=depth)
        pieces = []
        while True:
            pieces.append(self._take(_QUOTED_TEXT))
            character = self._peek()
            self._at += 1
            if character in ("", closer):
                return "".join(pieces)
            if character in "$`":
                pieces.append(self._expansion(character, depth))
            elif character == "\\" and self._peek() in ("$", "`", "\\", "\n", closer):
                pieces.append(self._escaped())
            else:
                pieces.append(character)

    def _escaped(self) -> str:
        character = self._peek()
        self._at += 1
        return character.strip("\n")

    def _c_string(self) -> str:
        escaped = self._take(r"(?s)'(?:[^'\\]|\\.)*+")[1:].encode("latin-1", "backslashreplace")
        self._at += 1
        return _clean(escaped.decode("unicode_escape", "replace"))

    def _expansion(self, sign: str, depth: int) -> str:
        """Read the expansion after `$` or a backtick, and return its value or a placeholder."""
        first = len(self._commands)
        if sign == "`":
            script = self._take(r"(?s)(?:[^`\\]|\\.)*+")
            self._at += 1
            self._parser_for(re.sub(r"\\([$`\\])", r"\1", script))._subshell("", depth)
            return self._printed(first)
        if self._peek() == "(":
            self._at += 1
            self._parenthesis(depth)
            return self._printed(first)
        if self._peek() == "{":
            self._at += 1
            name = self._word(frozenset("}"), depth + 1)
            self._at += 1
        elif not (name := self._take(r"(?a)\w+|[@*#?$!-]")):
            return "$"
        value = value_of(name, self._variables)
        self._budget.spend(characters=len(value))
        return value

    def _printed(self, first: int) -> str:
        """What the substitution that began with this command prints, if all of that is known."""
        printed, depth = [], 0
        for command in self._commands[first:]:
            depth += (command is ENTER) - (command is LEAVE)
            if depth == 1 and command not in (ENTER, LEAVE):
                command.is_substituted = True
                printed.append(None if command.is_piped else command.printed)
        outputs = {*printed} - {""}
        value = (len(outputs) == 1 and outputs.pop()) or UNKNOWN
        self._budget.spend(characters=len(value))
        return value


def _cases_opened(words: list[str]) -> int:
    """By how much this command changes the number of open `case` statements.

    Inside one, the `)` after a pattern does not close a subshell.
    """
    opened = 1 if "case" in words[:-2] and "in" in words[2:] else 0
    closed = 1 if words[:1] == ["esac"] else 0
    return opened - closed
