"""Every command, in Python starts, on a warm cache with one file edited."""

from __future__ import annotations

import pkgutil
import shlex
import statistics
from collections import defaultdict
from pathlib import Path

from benchmarks import common
from benchmarks.common import REPOTECTOR, git, python_start, report, run
from benchmarks.subject import Cases, Subject
from repotector.cli import commands

REPLY_LIMIT = 8000

_ROUNDS = 3
_PASSPHRASE = "open sesame\n"
_ROUND = """
handshake --who benchmark
city-map
find-existing "parse the date in an http header"
atlas-query "how to run the tests"
blast-radius
graph
whats-next
dna-query requests
dna-coverage
dna-diff
mission "Time every command" --acceptance "all are timed"
claim {path}
register
canon-check
gates
gates --all
gates --base HEAD~1
merge-check
now
rescue
tell benchmark hello
review ready{round}
submit ready{round}
queue
land --dry-run
land --run true
decisions add "Use library{round}" --over "other{round}: slow" --because "it is quick"
decisions list library
decisions check "use other{round} for outbound calls"
decisions lint
decisions stats
decisions suggest --dry-run
verify new contract{round}
verify lint
accept .github/workflows/new.yml --why benchmark
release
depart --summary done
journal
baseline
refresh
doctor
lock
lock --off
completion bash
hooks
"""
# These come last, since `uninstall` takes the cache away.
_ONCE = ("uninstall", "init --client claude")
_TIMED_ELSEWHERE = {"demo", "hook", "mcp", "ui"}
_WHOLE_LISTINGS = {"graph", "gates --all", "uninstall"}


def measure(cases: Cases) -> None:
    lines = _ROUND.strip().splitlines()
    known = {module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)}
    untimed = known - {line.split()[0] for line in (*lines, *_ONCE)} - _TIMED_ELSEWHERE
    assert not untimed, f"add {untimed} to this benchmark"
    for subject, _ in cases:
        seconds, sizes = defaultdict(list), {}
        with subject.borrowed() as clone:
            first = _with_ready_branches(subject, clone)
            subject.edit(subject.popular)
            for number, line in enumerate([*lines * _ROUNDS, *_ONCE]):
                words = shlex.split(line.format(path=subject.popular, round=number // len(lines)))
                began = common.clock()
                reply = run([REPOTECTOR, *words], clone, ok=(0, 1), stdin=_PASSPHRASE)
                seconds[line].append(common.clock() - began)
                sizes[line] = 0 if line in _WHOLE_LISTINGS else len(reply)
            git(clone, "reset", "--quiet", "--hard", first)
        start = python_start()
        for line, times in seconds.items():
            unit = f"starts ({times[0] / start:.0f} at first)"
            report(f"{subject.name}: {line[:44]}", statistics.median(times) / start, unit)
        longest = max(sizes, key=sizes.__getitem__)
        name = f"{subject.name}: the longest reply, {longest.split()[0]}"
        report(name, sizes[longest], "characters", REPLY_LIMIT)


def _with_ready_branches(subject: Subject, clone: Path) -> str:
    """Makes a branch to land in each round, and gives the commit that they start from."""
    for number in range(_ROUNDS):
        git(clone, "switch", "--quiet", "--force-create", f"ready{number}", "main")
        subject.edit(subject.sources[len(subject.sources) // 10 + 1 + number])
        git(clone, "commit", "--quiet", "--all", "--no-verify", "--message", "Add a function")
    git(clone, "switch", "--quiet", "main")
    return git(clone, "rev-parse", "HEAD").strip()
