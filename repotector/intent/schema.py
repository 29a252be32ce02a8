"""The shape of `intent.json`, written once for type checking, validation and editors.

Importing this costs ten Python starts, so only `validation` does, and only for unseen content.
"""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, ValidationInfo, with_config
from typing_extensions import TypedDict

from repotector.intent.globs import Rule, compile_glob

GateName = Literal[
    "line-budget",
    "structure",
    "secret-hygiene",
    "protected-paths",
    "canon",
    "boundaries",
    "cycles",
    "broken-imports",
    "broken-references",
    "syntax",
    "migrations",
    "dependencies",
    "weakened-checks",
    "closed-options",
    "policy",
]
Kind = Literal["source", "test", "config", "docs", "generated", "vendored", "asset"]

# Keys that we do not know are kept, for the tools that share this file.
_allowing_other_keys = with_config(ConfigDict(extra="allow", strict=True, validate_default=True))


_MOST_GLOBS = 10_000


class Compiled:
    """The regexes of each glob that a validation has met."""

    def __init__(self) -> None:
        self.rules: dict[str, list[Rule]] = {}
        self._total = 0

    def add(self, glob: str) -> None:
        if self._total >= _MOST_GLOBS:
            raise ValueError(f"there are over {_MOST_GLOBS:,} globs, with `{{a,b}}` counted as two")
        self.rules[glob] = compile_glob(glob)
        self._total += len(self.rules[glob])


def _compile(glob: str, info: ValidationInfo) -> str:
    assert isinstance(info.context, Compiled)
    info.context.add(glob)
    return glob


def _key(default: Any, description: str, **limits: Any) -> Any:
    return Field(default=default, description=description, **limits)


Globs = list[Annotated[str, AfterValidator(_compile), Field(title="glob")]]


@_allowing_other_keys
class Standards(TypedDict):
    maxFileLines: Annotated[int, _key(300, "The line budget of a code file.", ge=1)]
    headroomPercent: Annotated[
        int, _key(10, "How far a file over budget may grow past its recorded size.", ge=0)
    ]
    exemptKinds: Annotated[
        list[Kind], _key(["test", "generated", "vendored"], "Kinds of file with no line budget.")
    ]
    exemptPaths: Annotated[Globs, _key([], "Further files with no line budget.")]


@_allowing_other_keys
class Scan(TypedDict):
    excludeGlobs: Annotated[
        Globs,
        _key(
            [], "Files left out of answers and of the code gates, but still searched for secrets."
        ),
    ]


@_allowing_other_keys
class Structure(TypedDict):
    requiredPaths: Annotated[list[str], _key([], "Files and folders that must exist.")]


@_allowing_other_keys
class Protect(TypedDict):
    paths: Annotated[Globs, _key([], "Files that change only with a person's approval.")]


@_allowing_other_keys
class BoundedContext(TypedDict):
    name: Annotated[str, Field(description="Unique among the contexts.")]
    paths: Annotated[Globs, _key([], "The files of this context.")]
    mayImport: Annotated[
        list[str] | None, _key(None, "The other contexts that it may import. Absent: any.")
    ]


@_allowing_other_keys
class CanonRule(TypedDict):
    id: Annotated[str, Field(description="Names the rule in findings.")]
    pattern: Annotated[str, Field(description="A regex. Each match is a violation.")]
    flags: Annotated[str, _key("m", "Regex flags: i, m, s.")]
    message: Annotated[str, _key("", "Why a match is wrong.")]
    canonicalFix: Annotated[str, _key("", "What to write instead.")]
    paths: Annotated[Globs, _key([], "Where the rule applies. Empty: all code.")]
    severity: Annotated[Literal["error", "warn"], _key("error", "Whether a match blocks.")]


@_allowing_other_keys
class Check(TypedDict):
    name: Annotated[str, Field(min_length=1, description="Unique among the checks.")]
    run: Annotated[str, Field(pattern=r"\S", description="A bash command, run at the root.")]
    paths: Annotated[Globs, _key([], "It runs only if one of these changed. Empty: always.")]
    setup: Annotated[
        str, _key("", "Installs what it needs. It runs again when a lock file or manifest changes.")
    ]
    timeout: Annotated[float, _key(1800, "Seconds, for the setup and for the run.", gt=0)]


@_allowing_other_keys
class Waiver(TypedDict):
    finding: Annotated[str, Field(description="The finding's id, as `gates` shows it.")]
    why: Annotated[str, Field(min_length=1, description="The reason for the waiver.")]
    gate: NotRequired[Annotated[str, Field(description="The finding's gate, for the reader.")]]
    path: NotRequired[Annotated[str, Field(description="The finding's file, for the reader.")]]


@_allowing_other_keys
class Journal(TypedDict):
    share: Annotated[bool, _key(False, "Also write each briefing to .repotector/visits/.")]


@_allowing_other_keys
class Claims(TypedDict):
    onConflict: Annotated[
        Literal["warn", "ask", "deny"], _key("warn", "What an edit to another's claim meets.")
    ]


@_allowing_other_keys
class Decisions(TypedDict):
    root: Annotated[str, _key(".repotector", "The folder that holds decisions/ and candidate/.")]
    adrFolders: Annotated[list[str], _key([], "ADR folders to read, beside the usual ones.")]


@_allowing_other_keys
class IntentData(TypedDict):
    """The policy of a repository that Repotector guards."""

    version: Annotated[int, _key(1, "The version of this format.", ge=1)]
    requires: Annotated[str, _key("", "The oldest Repotector that understands this file.")]
    id: Annotated[str, _key("", "Names the repository across its clones.")]
    domain: Annotated[str, Field(description="The project's name.")]
    intent: Annotated[str, _key("", "What the project is for, in a sentence.")]
    scope: Annotated[
        Globs, _key([], "The part of the repository that the gates guard. Empty: all.")
    ]
    integrationBranch: Annotated[
        str, _key("", "The branch that work is merged into. Empty: detected.")
    ]
    standards: Annotated[Standards, _key({}, "Limits on size.")]
    scan: Annotated[Scan, _key({}, "What is looked at.")]
    structure: Annotated[Structure, _key({}, "What must exist.")]
    protect: Annotated[Protect, _key({}, "What must not change.")]
    boundedContexts: Annotated[
        list[BoundedContext | str], _key([], "Parts of the code, and who may import whom.")
    ]
    canonRules: Annotated[list[CanonRule], _key([], "Patterns that code must not hold.")]
    gates: Annotated[
        dict[GateName, Literal["error", "warn", "off"]],
        _key(
            {},
            "The level of each gate. Absent: warn for cycles, error for the rest, but "
            "weakened-checks then only warns and holds a landing.",
        ),
    ]
    checks: Annotated[list[Check], _key([], "The project's own commands, which `land` runs.")]
    accepted: Annotated[list[Waiver], _key([], "Findings that a person has waived.")]
    journal: Annotated[Journal, _key({}, "Briefings left by agents.")]
    claims: Annotated[Claims, _key({}, "Claims between agents.")]
    decisions: Annotated[Decisions, _key({}, "Where decisions are kept.")]
    clauses: Annotated[list[dict[str, Any]], _key([], "What the project promises to implement.")]
