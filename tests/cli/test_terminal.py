import os
import re
import shlex
import struct
import subprocess
from contextlib import suppress

import pytest

from repotector.cli.command import command_names, load_command
from repotector.cli.completion import completions
from repotector.cli.usage import actions_of, parser_for
from tests.support.needs import need, need_posix


def on_a_terminal(repo, command, typed=b"", **environment):
    need_posix()
    import fcntl
    import termios

    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    shown = b""
    with subprocess.Popen(
        command, cwd=repo.path, env=environment, start_new_session=True, **streams
    ):
        os.close(theirs)
        # A shell throws away what is typed before its prompt.
        while typed and b"ready>" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, typed)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("name", command_names())
def test_each_help_fits_80_columns_and_its_examples_parse(name):
    command = load_command(name)
    parser = parser_for(name, command)
    for each in (parser, *actions_of(parser).values()):
        assert [line for line in each.format_help().splitlines() if len(line) > 80] == []
    assert command.examples
    for example in command.examples:
        first, *arguments = shlex.split(re.split(r" [|<>]", example)[0])
        assert first == name
        parser.parse_args(arguments)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("quality_gates", "gates"),
        ("blast_radius", "blast-radius"),
        ("merge", "merge-check"),
        ("promote", "decisions promote"),
        ("--verison", "--version"),
        ("decisions promot", "promote"),
        ("decisions suggest --dryrun", "--dry-run"),
        ("gates --format sariff", "sarif"),
    ],
)
def test_a_near_miss_names_what_was_meant(repo, typed, meant):
    assert repo.run(*typed.split(), status=2).stderr.endswith(f'did you mean "{meant}"?\n')


def test_a_terminal_gets_folded_lines_and_colour_and_a_pipe_neither(repo):
    repo.guard(standards={"maxFileLines": 1}).write({f"{'long/' * 10}a.py": "a\nb\nc\n"})
    piped = repo.run("gates", status=1).stdout
    plain = on_a_terminal(repo, ["repotector", "gates"], NO_COLOR="1")
    coloured = on_a_terminal(repo, ["repotector", "gates"])
    assert max(map(len, plain.splitlines())) <= 80 < max(map(len, piped.splitlines()))
    assert plain.split() == piped.split()
    assert "\x1b[1;31mfail" in coloured
    assert re.sub("\x1b.*?m", "", coloured) == plain


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        (["-C", "there", "blast"], ["blast-radius"]),
        (["-C", ""], []),
        (["gates", "--format", ""], ["text", "github", "sarif"]),
        (["gates", "--base", ""], []),
        (["decisions", "re"], ["reject", "retire"]),
        (["decisions", "add", "--bec"], ["--because"]),
        (["completion", ""], ["bash", "zsh", "fish"]),
        (["claim", "src/"], []),
    ],
)
def test_what_tab_offers(words, offers):
    assert [offer.partition("\t")[0] for offer in completions(words)] == offers


@pytest.mark.parametrize(("shell", "options"), [("bash", "--norc"), ("zsh", "-f")])
def test_tab_completes_commands_options_and_files(repo, shell, options):
    repo.write({"prices.py": "", "setup": repo.run("completion", shell).stdout})
    typed = b". ./setup\nrepotector blast-r\t--js\tpri\t\nexit\n"
    shown = on_a_terminal(repo, [need(shell), options], typed, PS1="ready>")
    assert '"changed": [\n    "prices.py"' in shown


def test_fish_completes_commands_and_files(repo):
    repo.write({"prices.py": ""})
    asks = "complete -C 'repotector blast'; complete -C 'repotector claim pri'"
    script = f"repotector completion fish | source; {asks}"
    offered = subprocess.check_output([need("fish"), "-Nc", script], cwd=repo.path, text=True)
    assert [line.split("\t")[0] for line in offered.splitlines()] == ["blast-radius", "prices.py"]
