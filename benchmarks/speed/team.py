"""The register on PostgreSQL, with a server of its own on loopback and its own clones."""

from __future__ import annotations

import json
import multiprocessing
import os
import random
import statistics
import sys
import time
from collections import Counter
from functools import partial
from itertools import combinations, repeat
from multiprocessing.synchronize import Event as Signal
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, median_starts, report, run, scratch_folder
from benchmarks.speed.hooks import ROUNDS, edit, hook
from benchmarks.speed.register import ZONES, double_grants, small_repository
from benchmarks.subject import Cases
from repotector.base.errors import RepotectorError
from repotector.operations.claim import claim, release
from repotector.operations.depart.departure import depart
from repotector.operations.handshake import handshake
from repotector.register.audit import audit_log
from repotector.register.events import Event
from repotector.register.team import URL_VARIABLE
from repotector.workspace.register_access import connect_now
from repotector.workspace.workspace import Workspace
from tests.support.postgres import Server, running_server

CLIENTS, CRASHES, DOWN_SECONDS = 50, 2, 3


def measure(cases: Cases) -> None:
    for benchmark in (hook_cost, stress):
        with scratch_folder() as folder, running_server() as server:
            os.environ[URL_VARIABLE] = server.url()
            benchmark(folder, server)


def agent(clone: Path, receipts: Path, seed: int, stop: Signal) -> None:
    """Each call finds the repository and connects afresh, as each call to the MCP server does."""
    rng, visit = random.Random(seed), ""

    def call(operation, *arguments):
        with Workspace(str(clone)) as workspace:
            return operation(workspace, *arguments)

    with open(receipts, "ab", buffering=0) as log:

        def note(kind: str, began: float, **more: object) -> None:
            told = {"visit": visit, "kind": kind, "began": began, "ended": time.monotonic(), **more}
            log.write(json.dumps(told).encode() + b"\n")

        while not stop.is_set():
            roll, began = rng.random(), time.monotonic()
            try:
                if not visit:
                    visit = call(handshake, str(seed)).visit
                    note("enter", began)
                elif roll < 0.65:
                    zone, token = rng.choice(list(ZONES)), f"request {rng.getrandbits(32)}"
                    grant = call(claim, visit, [zone], token)
                    note("refusal" if grant.conflicts else "claim", began, zone=zone, token=token)
                elif roll < 0.97:
                    note("letting go", began)
                    if call(release, visit).paths:
                        note("release", began)
                else:
                    note("letting go", began)
                    note("depart", began, kept=bool(call(depart, visit, "done").remarks))
                    visit = ""
            except RepotectorError as error:
                assert "could not tell" in error.message, error.message
                note("could not tell", began)
                time.sleep(rng.random())
    call(connect_now)


def stress(folder: Path, server: Server, claims: int = 3000) -> None:
    origin, receipts = small_repository(folder / "origin"), folder / "receipts"
    stop = multiprocessing.Event()
    receipts.touch()
    agents = []
    for number in range(CLIENTS):
        git(folder, "clone", "-q", origin, clone := folder / f"clone{number}")
        arguments = (clone, receipts, number, stop)
        agents.append(multiprocessing.Process(target=agent, args=arguments, daemon=True))
    for each in agents:
        each.start()
    for stage in range(1, CRASHES + 2):
        while receipts.read_bytes().count(b'"token"') < claims * stage / (CRASHES + 1):
            if any(each.exitcode is not None for each in agents):
                sys.exit("a client failed")
            time.sleep(0.2)
        if stage <= CRASHES:
            with server.down():
                time.sleep(DOWN_SECONDS)
    stop.set()
    for each in agents:
        each.join()

    with Workspace(str(origin)) as workspace:
        log = workspace.register.events
        events, problem = log.latest(sys.maxsize)[::-1], audit_log(log).problem
    answers = [json.loads(line) for line in receipts.read_text().splitlines()]
    report_pace(answers)
    departures = Counter(event.visit for event in events if event.kind == "depart")
    faults = {
        "clients that failed": sum(each.exitcode != 0 for each in agents),
        "double grants, by the log": double_grants(events),
        "double grants, by what clients were told": held_at_once(answers),
        "acknowledged events lost": lost(answers, events),
        "departures delivered twice": sum(number > 1 for number in departures.values()),
        "breaks in the chain": bool(problem),
    }
    for name, number in faults.items():
        report(name, number, "", most=0)


def report_pace(answers: list[dict]) -> None:
    kinds = Counter(each["kind"] for each in answers)
    report("claims granted", kinds["claim"], "")
    report("claims refused", kinds["refusal"], "")
    report("calls answered with could not tell", kinds["could not tell"], "")
    report("departures kept through an outage", sum(a.get("kept", 0) for a in answers), "")
    asked = [each for each in answers if "token" in each]
    seconds = [each["ended"] - each["began"] for each in asked]
    span = asked[-1]["ended"] - min(each["began"] for each in asked)
    report("claims answered, outages included", len(asked) / span, "a second")
    report("claim, median", statistics.median(seconds) * 1000, "ms")
    report("claim, 99th percentile", statistics.quantiles(seconds, n=100)[98] * 1000, "ms")


def held_at_once(answers: list[dict]) -> int:
    """A client holds a zone from the answer until it first asks to let go."""
    spans, until = [], {}
    for each in reversed(answers):
        if each["kind"] == "letting go":
            until[each["visit"]] = each["began"]
        elif each["kind"] == "claim":
            spans.append({**each, "until": until.get(each["visit"], float("inf"))})
    return sum(
        one["visit"] != other["visit"]
        and max(one["ended"], other["ended"]) < min(one["until"], other["until"])
        and bool(ZONES[one["zone"]] & ZONES[other["zone"]])
        for one, other in combinations(spans, 2)
    )


def lost(answers: list[dict], events: list[Event]) -> int:
    """The log may hold more: what the server took and could no longer acknowledge."""
    unlogged = ("letting go", "could not tell")
    told = Counter((a["visit"], a["kind"], a.get("token")) for a in answers)
    stored = Counter((event.visit, event.kind, event.data.get("reason")) for event in events)
    return sum(number for key, number in (told - stored).items() if key[1] not in unlogged)


def hook_cost(folder: Path, server: Server) -> None:
    """With the other 49 clients inside, each holding a claim."""
    repo = small_repository(folder / "origin")
    for number in range(1, CLIENTS):
        git(folder, "clone", "-q", repo, clone := folder / f"clone{number}")
        with Workspace(str(clone)) as workspace:
            claim(workspace, handshake(workspace, str(number)).visit, [f"zone{number}/"])
    run([REPOTECTOR, "init", "--client", "claude"], repo)
    before_edit = partial(hook, repo, "PreToolUse", repeat(edit(repo, "main.py")))

    def case(name: str) -> None:
        before_edit()
        report(f"edit hook, {name}", median_starts(before_edit, ROUNDS), "starts")

    case("PostgreSQL on loopback")
    assert not (repo / ".git/repotector/hooks/failures.log").exists(), "a hook failed open"
    with server.silent():
        case("server silent, after the first wait")
    del os.environ[URL_VARIABLE]
    case("SQLite")
    importing = partial(run, [sys.executable, "-c", "import psycopg2"], repo)
    report("importing psycopg2 and nothing else", median_starts(importing), "starts")
