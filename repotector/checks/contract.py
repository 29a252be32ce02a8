"""A contract as its file has it. Nothing here runs anything."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from repotector.base.text import one_line
from repotector.checks.assertions import Assertion, parse_assertion
from repotector.decisions.readers.fields import Fields
from repotector.decisions.readers.markdown import (
    Section,
    bullets,
    code_in,
    parse_document,
    without_comments,
)
from repotector.decisions.readers.okf import (
    CONTRACT_TYPE,
    id_of,
    require_known_format,
    require_type,
)
from repotector.decisions.readers.reading import text_of
from repotector.decisions.record import FORMAT_VERSION
from repotector.decisions.writing import as_yaml

_RUNNER = "local-shell"
_TAGS = r"(?i) ?\[tags:([^\[\]]*)\]"
_LABEL = r"(?im)^ {0,3}[*_]{0,2}(action|expect)[*_]{0,2} ?:[*_]{0,2}[ \t]*$"
# An item of any list. One that lacks its bullet must not be passed over either.
_ASSERTION = (
    r"(?im)^[ \t]*+(?:(?:[-*+\u2022\u2013]|\d+[.)])[ \t]++"
    r"|(?=(?:exit -?\d|(?:std(?:out|err) )?(?:contains|matches|jsonpath) )))(.*\S)"
)
_TEMPLATE = """\
## Assumptions
- What must hold before the run, such as services and settings. Never executed.

## Setup
    # Commands that prepare the checks. If one fails, no check runs.

## Checks
### Name the behaviour  [tags: smoke]
Action:
    echo "replace this with a real command"; exit 1
Expect:
- exit 0

## Failure Means
- What a failed check says about the code, and where to look first.

## Teardown
    # Commands that clean up. They always run.
"""


class Check(NamedTuple):
    name: str
    tags: tuple[str, ...]
    action: str
    expects: tuple[Assertion, ...]


class Contract(NamedTuple):
    id: str
    path: str
    base: str
    flaws: tuple[str, ...]
    """What is wrong with the file. A contract with any flaw is not run."""
    version: str = ""
    scope: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    setup: str = ""
    checks: tuple[Check, ...] = ()
    judged: tuple[str, ...] = ()
    """Invariants that only a reader can judge. They are reported as skipped."""
    failure_means: tuple[str, ...] = ()
    teardown: str = ""


def template(scope: str) -> str:
    """The text of a new contract, whose one check fails."""
    fields = {"type": CONTRACT_TYPE, "format": FORMAT_VERSION, "scope": scope, "runner": _RUNNER}
    return f"---\n{as_yaml(fields)}---\n\n{_TEMPLATE}"


def parse_contract(path: str, base: str, data: bytes) -> Contract:
    """A contract with its flaws. Raises FormatError for a file that cannot be read at all."""
    text = text_of(data)
    document = parse_document(text)
    fields = Fields(path, base, document.fields)
    require_known_format(fields)
    require_type(fields, CONTRACT_TYPE)
    if not fields.text("scope"):
        fields.report('it has no "scope"; write the path that it verifies, or . for all')
    fields.choice("runner", (_RUNNER,), _RUNNER)
    sections = document.under(document.section("checks"))
    checks = tuple(_check(section, fields) for section in sections)
    if not checks:
        fields.report('it has no "### Name" under "## Checks"')
    if len({check.name for check in checks}) < len(checks):
        fields.report("two checks have the same name")
    all_actions = _actions_in(each.text for each in document.sections)
    if all_actions > _actions_in(each.whole for each in sections):
        fields.report('an "Action:" is not under a "### Name" of the first "## Checks"')
    scope = fields.scope()
    setup = _script(document.section("set ?up"), fields)
    teardown = _script(document.section("tear ?down"), fields)
    return Contract(
        id_of(path, base),
        path,
        base,
        flaws=tuple(problem.message for problem in fields.problems),
        version=hashlib.sha256(text.encode()).hexdigest()[:12],
        scope=scope,
        assumptions=tuple(bullets(document.text("assumptions"))),
        setup=setup,
        checks=checks,
        judged=tuple(bullets(document.text("judged invariants.*"))),
        failure_means=tuple(bullets(document.text("failure means"))),
        teardown=teardown,
    )


def _actions_in(texts: Iterable[str]) -> int:
    labels = (label for text in texts for label in re.findall(_LABEL, without_comments(text)))
    return sum(label.lower() == "action" for label in labels)


def _script(section: Section | None, fields: Fields) -> str:
    """The indented or fenced script in a section.

    A section with only prose is reported as a flaw, since its commands would otherwise be skipped
    in silence.
    """
    if section is None:
        return ""
    script = code_in(section.whole)
    if not script and re.sub(r"(?i)\W|none|n/a", "", without_comments(section.whole)):
        fields.report(f'"{one_line(section.title)}" has no script; indent it by four spaces')
    return script


def _check(section: Section, fields: Fields) -> Check:
    name = re.sub(_TAGS, "", section.title).strip()
    tags = [tag.strip().lower() for tag in ",".join(re.findall(_TAGS, section.title)).split(",")]
    _, *labelled = re.split(_LABEL, section.whole)
    parts = dict(zip(map(str.lower, labelled[::2]), labelled[1::2], strict=True))
    if 2 * len(parts) < len(labelled):
        fields.report(f'check "{name}" has two of "Action:" or "Expect:"; make it two checks')
    action = code_in(parts.get("action", ""))
    written = re.findall(_ASSERTION, parts.get("expect", ""))
    if not action:
        fields.report(f'check "{name}" has no indented or fenced script under "Action:"')
    if not written:
        fields.report(f'check "{name}" has no assertion under "Expect:"')
    expects = []
    for line in written:
        try:
            expects.append(parse_assertion(line))
        except ValueError as error:
            fields.report(f'check "{name}": {error}')
    return Check(name, tuple(filter(None, tags)), action, tuple(expects))
