"""Every command, in Python starts, on a warm cache with one file edited."""

from __future__ import annotations

import pkgutil
import shlex
import statistics
import time
from collections import defaultdict

from benchmarks.common import REPOTECTOR, python_start, report, run
from benchmarks.subject import Cases
from repotector.cli import commands

REPLY_LIMIT = 8000

_ROUNDS = 3
_PASSPHRASE = "open sesame\n"
# One round, in an order that leaves the repository as it found it.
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
uninstall
init --client claude
"""
_TIMED_ELSEWHERE = {"demo", "hook", "mcp", "ui"}
_WHOLE_LISTINGS = {"graph"}


def measure(cases: Cases) -> None:
    lines = _ROUND.strip().splitlines()
    known = {module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)}
    untimed = known - {line.split()[0] for line in lines} - _TIMED_ELSEWHERE
    assert not untimed, f"add {untimed} to this benchmark"
    for subject, _ in cases:
        seconds, longest = defaultdict(list), 0
        with subject.borrowed() as clone:
            subject.edit(subject.popular)
            for number in range(1 + _ROUNDS):
                for line in lines:
                    words = shlex.split(line.format(path=subject.popular, round=number))
                    began = time.perf_counter()
                    reply = run([REPOTECTOR, *words], clone, ok=(0, 1), stdin=_PASSPHRASE)
                    seconds[line].append(time.perf_counter() - began)
                    longest = max(longest, 0 if line in _WHOLE_LISTINGS else len(reply))
        start = python_start()
        for line, (first, *later) in seconds.items():
            name = f"{subject.name}: {' '.join(shlex.split(line)[:2])[:36]}"
            report(name, statistics.median(later) / start, f"starts ({first / start:.0f} at first)")
        report(f"{subject.name}: the longest reply", longest, "characters", REPLY_LIMIT)
