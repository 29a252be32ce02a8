"""What Tab offers. Each shell hands over the words so far, and offers files if we have nothing."""

from __future__ import annotations

from argparse import SUPPRESS

from repotector.cli.command import command_names, load_command
from repotector.cli.usage import actions_of, parser_for

SCRIPTS = {
    "bash": r"""
_repotector() {
    local words=("${COMP_WORDS[@]:1:COMP_CWORD}")  # Bash 3.2 would join a slice under this IFS.
    local IFS=$'\n'
    COMPREPLY=($(repotector __complete "${words[@]}" 2>/dev/null | cut -f1))
}
complete -o default -F _repotector repotector""",
    "zsh": r"""
_repotector() {
    local -a offers=(${(f)"$(repotector __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    offers=(${offers/$'\t'/:})
    if (( $#offers )); then _describe repotector offers; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _repotector repotector""",
    "fish": r"""
function __repotector
    set -l word (commandline -ct)
    set -l offers (repotector __complete (commandline -opc)[2..] "$word" 2>/dev/null)
    if set -q offers[1]; printf '%s\n' $offers; else; __fish_complete_path "$word"; end
end
complete -c repotector -f -a '(__repotector)'""",
}

_GLOBAL_OPTIONS = {
    "-C": "run in another folder",
    "--help": "list the commands",
    "--json": "answer in JSON",
    "--version": "print the version",
}


def completions(words: list[str]) -> list[str]:
    """The completions for the last of `words`, each as the word, a tab and its meaning."""
    *before, start = words or [""]
    while before[:1] in (["-C"], ["--json"], ["help"]):
        if before == ["-C"]:
            return []
        del before[: 2 if before[0] == "-C" else 1]
    offers = _within(before, start) if before else _first_word(start)
    return [f"{word}\t{meaning}" for word, meaning in offers.items() if word.startswith(start)]


def _first_word(start: str) -> dict[str, str]:
    if start.startswith("-"):
        return _GLOBAL_OPTIONS
    return {name: load_command(name).summary for name in command_names() if name.startswith(start)}


def _within(before: list[str], start: str) -> dict[str, str]:
    name, *rest = before
    if name not in command_names():
        return {}
    parser = parser_for(name, load_command(name))
    actions = actions_of(parser)
    parser = next((actions[word] for word in rest if word in actions), parser)
    options = {
        option: action
        for action in parser.declared
        for option in action.option_strings
        if option.startswith("--") and action.help != SUPPRESS
    }
    if start.startswith("-"):
        return {option: action.help or "" for option, action in options.items()}
    if (last := options.get(before[-1])) and last.nargs != 0:
        return dict.fromkeys(map(str, last.choices or ()), "")
    if actions := actions_of(parser):
        return {word: each.description or "" for word, each in actions.items()}
    plain = (action for action in parser.declared if not action.option_strings)
    return {str(choice): "" for action in plain for choice in action.choices or ()}
