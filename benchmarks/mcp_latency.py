"""Warm MCP calls beside `git status`, with one file edited. Usage: mcp_latency.py REPO FILE"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from common import REPOTECTOR, git, median_seconds, report, run, scratch_clone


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


def main(source: Path, edited: str) -> None:
    calls = {
        "city_map": {},
        "find_existing": {"intent": "parse the date in an http header"},
        "atlas_query": {"query": "how to run the tests"},
        "blast_radius": {},
        "quality_gates": {},
        "check_decided": {"plan": "use requests for outbound calls"},
        "dna_coverage": {},
        "whats_next": {},
        "journal": {},
    }
    with scratch_clone(source) as repo:
        run([REPOTECTOR, "init"], repo)
        git(repo, "add", "-A")
        git(repo, "commit", "-qm", "Set up")
        with (repo / edited).open("a") as file:
            file.write("\nedited = 1\n")
        status = median_seconds(lambda: git(repo, "status", "--porcelain"))
        report("git status", status * 1000, "ms")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([REPOTECTOR, "mcp"], cwd=repo, **pipes) as process:
            server = Server(process)
            listing = json.dumps(server.ask("tools/list"), separators=(",", ":"))
            report("tool list", len(listing.encode()), "bytes", 10_000)

            def time(tool: str, arguments: dict[str, Any], before=lambda: None) -> None:
                before()
                size = len(server.call(tool, arguments))
                seconds = median_seconds(lambda: server.call(tool, arguments), before=before)
                name = f"{tool} ({size:,} characters), beyond git status"
                report(name, (seconds - status) * 1000, "ms", 30)

            server.call("handshake", {"who": "benchmark"})
            time("handshake", {"who": "benchmark"}, lambda: server.call("depart", {}))
            for tool, arguments in calls.items():
                time(tool, arguments)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
