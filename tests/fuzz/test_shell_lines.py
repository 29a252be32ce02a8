"""The shell reader against junk, `shlex` and bash's parser. No generated command is ever run."""

import os
import shlex
import subprocess
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from repotector.shell.budget import Budget, LimitError
from repotector.shell.programs import runs_of
from repotector.shell.syntax import parse
from tests.support.needs import need

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
ROOT = os.path.abspath("/shop")
PIECES = (
    *"git|git |stash|cd|sh -c|pwsh -c|eval|xargs|env|case |esac| in |A=|$A|$env:|@'|'@".split("|"),
    *("for f in a b; do ", "$f", "; done", "{a,b}", "{1..9}", "A=(", "${A[@]}", "$(pwd)", "../"),
    *" \t\r\n'\"`\\(){}<>|&;#$~=[,\0",
    *(
        " ",
        " ",
        "$(",
        "${",
        "$((",
        "$'",
        "<<",
        "<<-",
        "<#",
        "EOF",
        "2>&1",
        "\\ud800",
        "\udcff",
        "é",
    ),
)
# Each runs the line that it is put around.
AROUND = (
    *("( {}\n)", "{{ {}\n}}", "a && {}", "a | {}", "a &\n{}", "! {{ {}\n}}", "# it's\n{}"),
    *('a "$( {}\n)"', "A=$( {}\n)", "a <( {}\n)", "a > >( {}\n)", 'a "${{B:-$( {}\n)}}"'),
    *("a $(( 1 << $( {}\n) ))", "(( 1 << 2 ))\n{}", "a ${{B#'}}'}} ${{#B}} $#; {}"),
    *("if a; then {}\nfi", "while {}\ndo a; done", "for f in a b; do {}\ndone"),
    *("case a in a) {}\n;; b|c) a;; esac", "f() {{ {}\n}}", "function f {{ {}\n}}"),
    *("a <<'E'\n E\n\"'(\nE\n{}", "a <<-E\n\tit's\n\tE\n{}", "a <<<'(' 2>&1 >|b; {}"),
    *("a $'\\'' \\' \"\\\"'\" a#b; {}", "[[ a < b && ( c ) ]] || {}", "A=(a 'b)' c); {}"),
)


def fuzzed(examples):
    return settings(max_examples=examples * ROUNDS, derandomize=True, deadline=None, database=None)


def programs(line):
    return [[run.program, *run.arguments] for run in runs_of(line, ROOT)]


@st.composite
def lines_around(draw, command):
    for around in draw(st.lists(st.sampled_from((*AROUND, "sh -c", "eval")), max_size=4)):
        is_template = "{}" in around
        command = around.format(command) if is_template else f"{around} {shlex.quote(command)}"
    return command


@fuzzed(500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.booleans())
def test_any_line_is_read_into_words_that_a_process_could_take(line, is_powershell):
    with suppress(LimitError):
        for run in runs_of(line, ROOT, is_powershell=is_powershell):
            assert os.path.isabs(run.folder)
            assert b"\0" not in "".join([run.folder, *run.arguments, *run.outputs]).encode()


@fuzzed(400)
@given(st.text("ab '\"\\=-", max_size=14))
def test_words_are_split_as_shlex_splits_them(line):
    try:
        expected = shlex.split(f"x {line}")
    except ValueError:
        assume(False)
    assert parse(f"x {line}", {}, Budget())[0].words == expected


@fuzzed(300)
@given(lines_around("git stash"), lines_around("a 'git stash' # ; git stash\na"))
def test_a_command_is_found_wherever_it_would_run_and_nowhere_else(running, quoting):
    assert programs(running).count(["git", "stash"]) == 1
    assert ["git", "stash"] not in programs(quoting)


@fuzzed(60)
@given(lines_around("git stash"))
def test_bash_takes_those_lines_too(line):
    parsed = subprocess.run([need("bash"), "-n"], input=line.encode(), capture_output=True)
    # Before version 4, bash cannot find the end of a substitution that holds `case` or a quote.
    assume(b"version 3." not in subprocess.check_output([need("bash"), "--version"]))
    assert (parsed.returncode, parsed.stderr) == (0, b"")


@pytest.mark.parametrize(
    "piece", ["(", "$(", "$((", "${", '"$(', "`a`", "a ", "eval ", "<<a ", ">"]
)
def test_a_megabyte_of_the_worst_shapes_is_refused(piece):
    with pytest.raises(LimitError):
        programs(piece * (999_000 // len(piece)))
