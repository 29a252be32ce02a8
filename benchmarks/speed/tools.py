"""Every MCP tool on a warm server, in milliseconds beyond `git status`."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from collections import defaultdict
from typing import Any

from benchmarks.common import REPOTECTOR, git, median_seconds, report
from benchmarks.speed.commands import REPLY_LIMIT
from benchmarks.subject import Cases, Subject

_ROUNDS, _ROUNDS_WITH_A_TARGET = 3, 11
_LISTING_LIMIT = 10_000


class Server:
    """Bare JSON-RPC, so that no client library is on the clock."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)

    def ask(self, method: str, **params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())["result"]

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        result = self.ask("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        return result["content"][0]["text"]


def _visit(path: str, number: int) -> dict[str, dict[str, Any]]:
    """One call of each tool, in an order that makes a whole visit."""
    return {
        "handshake": {"who": "benchmark"},
        "unlock": {"passphrase": "there is no lock"},
        "city_map": {},
        "find_existing": {"intent": "parse the date in an http header"},
        "atlas_query": {"query": "how to run the tests"},
        "blast_radius": {},
        "quality_gates": {},
        "canon_check": {},
        "check_decided": {"plan": "use requests for outbound calls"},
        "decisions_query": {"paths": [path]},
        "dna_query": {"topic": "requests"},
        "dna_coverage": {},
        "dna_diff": {},
        "whats_next": {},
        "journal": {},
        "register": {},
        "merge_check": {},
        "declare_mission": {"goal": "Time every tool", "acceptance": ["all are timed"]},
        "claim": {"paths": [path]},
        "release": {},
        "record_decision": {"chose": f"Keep rule {number}", "because": "it broke once"},
        "depart": {"summary": "done"},
    }


def measure(cases: Cases) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for subject, targets in cases:
        with (
            subject.borrowed() as clone,
            subprocess.Popen([REPOTECTOR, "mcp"], cwd=clone, **pipes) as process,
        ):
            _measure_one(subject, Server(process), targets.get("milliseconds"))


def _measure_one(subject: Subject, server: Server, most: float | None) -> None:
    listing = server.ask("tools/list")
    size = len(json.dumps(listing, separators=(",", ":")).encode())
    report(f"{subject.name}: the list of {len(listing['tools'])} tools", size, "B", _LISTING_LIMIT)
    reads = {t["name"] for t in listing["tools"] if t["annotations"].get("readOnlyHint")}
    assert {tool["name"] for tool in listing["tools"]} == {*_visit("", 0), "submit"}
    subject.edit(subject.popular)
    seconds, statuses, longest = defaultdict(list), [], 0
    rounds = _ROUNDS_WITH_A_TARGET if most else _ROUNDS
    for number in range(2 * rounds):
        is_fresh = number >= rounds
        for tool, arguments in _visit(subject.popular, number).items():
            if is_fresh:
                subject.edit(subject.popular)
            began = time.perf_counter()
            longest = max(longest, len(server.call(tool, arguments)))
            seconds[tool, is_fresh].append(time.perf_counter() - began)
        statuses.append(median_seconds(lambda: git(subject.clone, "status", "--porcelain"), 3))
    status = statistics.median(statuses)
    report(f"{subject.name}: git status", status * 1000, "ms")
    for (tool, is_fresh), times in seconds.items():
        name = f"{subject.name}: {tool}{', just after an edit' if is_fresh else ''}"
        target = most if tool in reads or tool == "handshake" else None
        report(name, (statistics.median(times) - status) * 1000, "ms", target)
    report(f"{subject.name}: submit", (_submitting(subject, server) - status) * 1000, "ms")
    report(f"{subject.name}: the longest reply", longest, "characters", REPLY_LIMIT)


def _submitting(subject: Subject, server: Server) -> float:
    """The seconds that it takes on a branch with a new commit."""
    git(subject.clone, "switch", "--quiet", "--create", "submitted")
    server.call("handshake", {"who": "benchmark"})
    times = []
    for _ in range(_ROUNDS):
        subject.edit(subject.popular)
        git(subject.clone, "add", "--all")
        git(subject.clone, "commit", "--quiet", "--no-verify", "--message", "Add a function")
        began = time.perf_counter()
        assert server.call("submit", {}).startswith("submitted: true")
        times.append(time.perf_counter() - began)
    git(subject.clone, "switch", "--quiet", "main")
    return statistics.median(times)
