"""The register under contention and at size, in small repositories of its own."""

from __future__ import annotations

import json
import multiprocessing
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, report, run, scratch_folder
from benchmarks.subject import Cases
from repotector.intent.zones import Zone
from repotector.operations.claim import claim, release
from repotector.operations.depart.departure import depart
from repotector.operations.handshake import handshake
from repotector.register.audit import audit_log
from repotector.register.events import Event
from repotector.visits.arrival import new_visit
from repotector.workspace.workspace import Workspace

PROCESSES, WORKTREES, OPERATIONS_PER_KILL = 32, 8, 50
FILES = [(folder, kind) for folder in "abcdef" for kind in ("py", "sql", "css")]
# Each zone with its files, spelt out, so that the check does not lean on the overlap code.
ZONES = {
    **{f"{folder}/new.{kind}": {(folder, kind)} for folder, kind in FILES},
    **{f"{folder}/": {file for file in FILES if file[0] == folder} for folder, _ in FILES},
    "**/*.sql": {file for file in FILES if file[1] == "sql"},
}


def measure(cases: Cases) -> None:
    for benchmark in (scale, stress):
        with scratch_folder() as folder:
            benchmark(folder)


def small_repository(folder: Path) -> Path:
    (folder / ".repotector").mkdir(parents=True)
    (folder / ".repotector/intent.json").write_text('{"domain": "benchmark", "id": "benchmark"}')
    (folder / "main.py").write_text("answer = 42\n")
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "start")
    return folder


def agent(worktree: Path, receipts: Path, seed: int) -> None:
    """Works until it is killed, and notes each answer that it got."""
    rng, visit = random.Random(seed), ""
    with Workspace(str(worktree)) as workspace, open(receipts, "ab", buffering=0) as log:
        while True:
            roll = rng.random()
            if not visit:
                visit, kind = handshake(workspace, str(seed), watch_process=True).visit, "enter"
                assert visit
            elif roll < 0.65:
                grant = claim(workspace, visit, [rng.choice(list(ZONES))])
                kind = "refusal" if grant.conflicts else "claim"
            elif roll < 0.98:
                kind = "release" if release(workspace, visit).paths else "nothing"
            else:
                kind = "depart"
                depart(workspace, visit)
            log.write(f"{visit} {kind}\n".encode())
            visit = "" if kind == "depart" else visit


def stress(folder: Path, operations: int = 10_000) -> None:
    repo, receipts, rng = small_repository(folder / "main"), folder / "receipts", random.Random(1)
    worktrees = [folder / f"work{number}" for number in range(WORKTREES)]
    for worktree in worktrees:
        git(repo, "worktree", "add", "-q", worktree)
    receipts.touch()

    def start(slot: int) -> multiprocessing.Process:
        arguments = (worktrees[slot % WORKTREES], receipts, rng.getrandbits(32))
        process = multiprocessing.Process(target=agent, args=arguments, daemon=True)
        process.start()
        return process

    agents, kills = [start(slot) for slot in range(PROCESSES)], 0
    while (done := receipts.read_bytes().count(b"\n")) < operations:
        if any(each.exitcode is not None for each in agents):
            sys.exit("an agent failed")
        if done > kills * OPERATIONS_PER_KILL:
            slot, kills = rng.randrange(PROCESSES), kills + 1
            agents[slot].kill()
            agents[slot].join()
            agents[slot] = start(slot)
        time.sleep(rng.random() / 10)
    for each in agents:
        each.kill()
        each.join()

    with Workspace(str(repo)) as workspace:
        log = workspace.register.events
        events, problem = log.latest(sys.maxsize)[::-1], audit_log(log).problem
    answers = [line.split() for line in receipts.read_text().splitlines()]
    report("operations acknowledged", len(answers), "")
    report("of which grants", sum(kind == "claim" for _, kind in answers), "")
    report("of which refusals", sum(kind == "refusal" for _, kind in answers), "")
    report("processes killed with SIGKILL", kills + PROCESSES, "")
    faults = {
        "double grants": double_grants(events),
        "acknowledged events lost": lost(answers, events),
        "breaks in the chain": bool(problem),
    }
    for name, number in faults.items():
        report(name, number, "", most=0)


def double_grants(events: list[Event]) -> int:
    held: dict[str, set[tuple[str, str]]] = defaultdict(set)
    found = 0
    for event in events:
        if event.kind == "claim":
            files = ZONES[event.data["paths"][0]]
            found += any(files & theirs for visit, theirs in held.items() if visit != event.visit)
            held[event.visit] |= files
        elif event.kind in ("release", "depart"):
            held.pop(event.visit, None)
    return found


def lost(answers: list[list[str]], events: list[Event]) -> int:
    """A visit's events must begin with exactly what its agent was told."""
    stored = defaultdict(list)
    for event in reversed(events):
        stored[event.visit].append(event.kind)
    told = [(visit, kind) for visit, kind in answers if kind != "nothing"]
    return sum(not stored[visit] or stored[visit].pop() != kind for visit, kind in told)


def fill(repo: Path, events: int) -> None:
    """Whole visits of four events each, so that every table grows and not the log alone."""
    with Workspace(str(repo)) as workspace:
        register, pattern = workspace.register, new_visit(workspace, "earlier", "", "")
        with register.transaction:
            for number in range(events // 4):
                visit = register.visits.enter(pattern._replace(id=os.urandom(6).hex()), {}, {})
                register.claims.request(visit, [Zone.of_file("main.py")], "a reason")
                register.claims.touch(visit, ["main.py"])
                register.claims.release(visit)
                told = ({"summary": "A summary."}, {"filesTouched": ["main.py"]}, {})[number % 3]
                register.visits.end(visit, {"who": visit.who, **told})


def scale(folder: Path, rounds: int = 21) -> None:
    repos = {size: small_repository(folder / str(size)) for size in (100, 100_000)}
    for size, repo in repos.items():
        fill(repo, size)
    seconds = defaultdict(list)

    def timed(size: int, command: str, *arguments: str) -> str:
        start = time.perf_counter()
        output = run([REPOTECTOR, command, "--json", *arguments], repos[size])
        seconds[command, size].append(time.perf_counter() - start)
        return output

    # The sizes take turns, so that a busy moment slows both.
    for size in [*repos] * rounds:
        visit = json.loads(timed(size, "handshake"))["visit"]
        timed(size, "claim", "main.py", "--visit", visit)
        timed(size, "depart", "--visit", visit)
    for command in ("handshake", "claim"):
        small, large = (statistics.median(seconds[command, size]) for size in repos)
        report(f"{command} with 100 events", small * 1000, "ms")
        report(f"{command} with 100,000 events against 100", large / small, "times", most=1.2)
