"""The gates' verdict for CI: GitHub's annotations and job summary, and SARIF."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import quote

from repotector import __version__
from repotector.atlas.blast import dependents
from repotector.atlas.classify import TEST
from repotector.atlas.gaps import gap_reasons
from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.files import is_own_path
from repotector.base.secrets import redact
from repotector.base.secrets.paths import safe_path
from repotector.base.text import (
    count,
    encode_path,
    n_of_m,
    one_line,
    show_path,
)
from repotector.gates.finding import SKIPPED, Finding
from repotector.gates.inventory import Inventory
from repotector.gates.policies import policy_of
from repotector.git.snapshot import Snapshot, diff
from repotector.operations.gates.report import GateReport, each_gate_first
from repotector.workspace.workspace import Workspace

# GitHub shows ten annotations of each level. The rest still reach the log.
_MOST_ANNOTATIONS = 50
_MOST_ROWS = 50
_MOST_DEPENDENTS = _MOST_REVIEW_ROWS = 20
_MOST_RESULTS = 5000
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


class Rendered(NamedTuple):
    report: GateReport
    output: str

    @property
    def exit_status(self) -> int:
        return self.report.exit_status

    def text(self) -> str:
        return self.output

    def data(self) -> dict[str, Any]:
        return self.report.data()


def for_github(workspace: Workspace, report: GateReport, base: str = "") -> Rendered:
    """Annotations to print. The summary is appended to the file that the runner names.

    If a branch was judged against `base`, the summary has its review too.
    """
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        reviewed = _review_summary(workspace, report, base) if base else ()
        parts = (*_findings_summary(report), *reviewed, *_blast_summary(workspace, report), "")
        summary = "\n".join(parts)
        with open(file, "a", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(summary)
    lines = [_annotation(level, each) for level, each in _with_levels(report, _MOST_ANNOTATIONS)]
    notes = (f"note: {note}" for note in report.notes)
    return Rendered(report, "\n".join([f"verdict: {report.headline()}", *notes, *lines]))


def in_full(report: GateReport) -> Rendered:
    """The text of every finding, for `--all`."""
    return Rendered(report, report.full_text())


def as_sarif(workspace: Workspace, report: GateReport) -> Rendered:
    """A SARIF 2.1.0 log of the regressions and warnings, and of all older findings as notes.

    Code scanning takes an alert for fixed as soon as an upload lacks it.
    """
    found = list(_with_levels(report, _MOST_RESULTS))
    listed = {finding.id for _, finding in found}
    older = [each for each in _all_findings(workspace, report.after) if each.id not in listed]
    found += (("note", finding) for finding in each_gate_first(older, _MOST_RESULTS))
    rules = [_rule(gate) for gate in sorted({finding.gate for _, finding in found})]
    run = {
        "tool": {"driver": {"name": "Repotector", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not report.verdict.unsure}],
        "results": [_result(level, finding) for level, finding in found],
    }
    log = {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
    return Rendered(report, json.dumps(log, indent=2))


def _all_findings(workspace: Workspace, snapshot: Snapshot) -> list[Finding]:
    inventory = Inventory(workspace.atlases, policy_of(workspace.repo, snapshot))
    found = inventory.of(workspace.atlases.atlas(snapshot))
    return [finding for finding in found if finding.effect != SKIPPED]


def _with_levels(report: GateReport, limit: int) -> Iterator[tuple[str, Finding]]:
    verdict = report.verdict
    for finding in each_gate_first(verdict.regressions, limit):
        yield "error", finding
    for finding in each_gate_first([*verdict.unsure, *verdict.warnings], limit):
        yield "warning", finding


def _advice(finding: Finding) -> str:
    return f"Fix: {one_line(redact(finding.fix), 300)} (id {finding.id})" if finding.fix else ""


def _annotation(level: str, finding: Finding) -> str:
    def escaped(text: str, special: str = "") -> str:
        coded = re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)
        # The runner obeys this older form of command anywhere in a line.
        return coded.replace("##[", "## [")

    properties = {
        "file": show_path(redact(finding.path)),
        "line": str(finding.line or 1),
        "title": f"Repotector {finding.gate}",
    }
    listed = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items())
    return f"::{level} {listed}::" + escaped(f"{finding.text()}\n{_advice(finding)}".strip())


def _markdown(text: str) -> str:
    """The text as a Markdown code span, so that it cannot form a link, mention, tag or table
    cell."""
    plain = one_line(redact(text), 400).replace("`", "'")
    return "`" + re.sub(r"\\*\|", r"\\|", plain) + "`" if plain else ""


def _findings_summary(report: GateReport) -> Iterator[str]:
    yield f"## Repotector: {report.headline()}"
    yield from (f"\nNote: {note}." for note in report.notes)
    for title, findings in report.verdict.sections().items():
        if findings:
            yield f"\n### {title} ({_shown_of(_MOST_ROWS, len(findings))})\n"
            yield "| Gate | Where | Reason | Fix | Id |\n|---|---|---|---|---|"
        for each in each_gate_first(findings, _MOST_ROWS):
            cells = map(_markdown, (each.place, each.message, each.fix, each.id))
            yield f"| {each.gate} | {' | '.join(cells)} |"


def _review_summary(workspace: Workspace, report: GateReport, base: str) -> Iterator[str]:
    """A review that cannot be made does not cost the gates their verdict."""
    from repotector.operations.review.review import review
    from repotector.operations.review.sections import TOLD_BY_CI

    try:
        sections = review(workspace, str(report.after.commit), base).sections()
    except CorruptCacheError:
        raise
    except RepotectorError as error:
        yield f"\nThe review could not be made: {_markdown(error.message)}"
        return
    for title, rows, _ in (each for each in sections if each.title not in TOLD_BY_CI):
        yield f"\n### {title} ({_shown_of(_MOST_REVIEW_ROWS, len(rows))})\n"
        yield from (f"- {_markdown(row)}" for row in rows[:_MOST_REVIEW_ROWS])


def _blast_summary(workspace: Workspace, report: GateReport) -> Iterator[str]:
    before, after = report.before, report.after
    changed = [path for path in diff(workspace.repo, before, after) if not is_own_path(path)]
    atlas = workspace.atlases.atlas(after)
    # Only the state before knows who imported a file that is now deleted.
    former = workspace.atlases.derive(atlas, before).importers_of(changed).values()
    former_importers = [file.path for file in atlas.files(set().union(*former))]
    distances = dependents(atlas, changed, former_importers)
    files = sorted(atlas.files(distances), key=lambda file: (distances[file.path], file.path))
    tests = count(sum(file.kind == TEST for file in files), "test file")
    yield "\n### Blast radius\n"
    yield f"{count(len(changed), 'changed file')}, {count(len(files), 'dependent')}, {tests}."
    for reason in gap_reasons(atlas, changed) if changed else ():
        yield f"\nIncomplete: {_markdown(reason)}"
    if files:
        yield f"\n| Distance | Dependent ({_shown_of(_MOST_DEPENDENTS, len(files))}) |\n|---|---|"
    for file in files[:_MOST_DEPENDENTS]:
        yield f"| {distances[file.path]} | {_markdown(safe_path(file.path))} |"


def _shown_of(limit: int, total: int) -> str:
    return n_of_m(limit, total) if total > limit else str(total)


def _rule(gate: str) -> dict[str, Any]:
    module = import_module(f"repotector.gates.builtin.{gate.replace('-', '_')}")
    purpose = {"text": (module.__doc__ or gate).partition("\n")[0]}
    return {"id": gate, "shortDescription": purpose, "fullDescription": purpose, "help": purpose}


def _result(level: str, finding: Finding) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(encode_path(redact(finding.path)))},
        "region": {"startLine": finding.line or 1},
    }
    # In a message, SARIF reads square brackets as a link.
    text = re.sub(r"[][\\]", r"\\\g<0>", f"{finding.reason}. {_advice(finding)}")
    return {
        "ruleId": finding.gate,
        "level": level,
        "message": {"text": text.strip()},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"repotectorFinding/v1": finding.id},
    }
