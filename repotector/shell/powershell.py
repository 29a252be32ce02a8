"""Rewrites a PowerShell line in POSIX shell syntax, as far as the guard needs it."""

import re
from shlex import quote

from repotector.shell.words import UNKNOWN

_COUNTERPARTS = {
    "cd": "set-location sl chdir",
    "pushd": "push-location",
    "popd": "pop-location",
    "rm": "remove-item ri del erase rd",
    "mv": "move-item mi move rename-item ren",
    "cp": "copy-item cpi copy",
    "tee": "set-content add-content clear-content out-file tee-object new-item ni",
    "cat": "get-content gc type select-string sls",
    "echo": "write-host write-output out-null out-string select-object where-object test-path",
    "ls": "get-childitem gci dir get-item get-location",
    "eval": "invoke-expression iex",
}
PROGRAMS = {name: program for program, names in _COUNTERPARTS.items() for name in names.split()}
"""For each cmdlet or alias, the POSIX program that does the same to its files."""

# See about_Parsing and about_Quoting_Rules. A token that is never closed runs to the end.
_TOKEN = re.compile(
    r"""
      (?P<blank>   <\#.*?(?:\#>|\Z) | (?<![^\s;|&(){}])\#[^\n]* | [ ][`\\]\n | , )
    | @'[ ]*\n     (?P<literal_lines>.*?) (?:\n'@|\Z)
    | @"[ ]*\n     (?P<expanded_lines>.*?) (?:\n"@|\Z)
    | '            (?P<literal>(?:[^']|'')*+) '?
    | "            (?P<expanded>(?:[^"`]|""|`.)*+) "?
    | `            (?P<escaped>.)
    | (?P<kept>    \$\{[^{}]*\} | @\{\w*\} )
    | \$           (?P<assigned>(?:env:)?\w++) [ ]*+=[ ]*+ (?=(?P<value>['"\d]|@['"]|))
    | (?P<other>   \$env: | \$null\b | [\\{}] )
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OTHERS = {"$env:": "$", "$null": "/dev/null", "\\": "/", "{": ";", "}": ";"}
_IN_QUOTES = {'""': '\\"', "$env:": "$"}


def as_posix(line: str) -> str:
    return _TOKEN.sub(_restated, line.replace("\r\n", "\n"))


def _restated(token: re.Match[str]) -> str:
    text = token[token.lastgroup or 0]
    match token.lastgroup:
        case "blank":
            return " "
        case "literal":
            return quote(text.replace("''", "'"))
        case "literal_lines" | "escaped":
            return quote(text) if text != "\n" else " "
        case "expanded" | "expanded_lines":
            return '"' + re.sub(r'(?is)`.|""?|\\|\$env:', _escaped, text) + '"'
        case "value":
            # Anything but a string or a number after `=` is a command.
            name = token["assigned"].rpartition(":")[2]
            return f"export {name}=" + ("" if text else f"{UNKNOWN};")
        case _:
            return _OTHERS.get(text.lower(), text)


def _escaped(special: re.Match[str]) -> str:
    character = special[0][-1]
    plain = f"\\{character}" if character in '$`"\\' else character
    return _IN_QUOTES.get(special[0].lower(), plain)
