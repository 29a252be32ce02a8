"""The one record type, whichever file format it came from.

Annotations are left unquoted here: a NamedTuple compiles each quoted one, at every hook call.
"""

from collections.abc import Sequence

from repotector.base.hints import NamedTuple
from repotector.base.paths import is_within
from repotector.base.text import one_line
from repotector.intent.globs import Globs, Rule

FORMAT_VERSION = 1

DECISION, CONVENTION, GOTCHA, CONTRACT = "decision", "convention", "gotcha", "contract"
KINDS = (DECISION, CONVENTION, GOTCHA)

CONFIRMED, CANDIDATE = "confirmed", "candidate"
SUPERSEDED, RETIRED, REJECTED = "superseded", "retired", "rejected"
STATUSES = (CONFIRMED, CANDIDATE, SUPERSEDED, RETIRED, REJECTED)

INFORM, WARN, ASK, BLOCK = ENFORCEMENTS = ("inform", "warn", "ask", "block")
SEVERITIES = ("low", "normal", "high", "critical")
CONFIDENCES = ("low", "medium", "high")

# File formats. Only the first is ever written.
OKF, ADR, OPENSPEC, LEMA, CONTEXT = "okf", "adr", "openspec", "lema", "context"

ANY_WORDS = "*"

# How the reason of a mined record begins, which is what marks it as one.
FROM_COMMENT = "A comment in the code warns of this."
FROM_REVERT, FROM_HABIT = "Reverted in", "They changed together in"
_FROM_OWNERS = "CODEOWNERS names them as its owners."  # How it ended, in release 0.2.0.

Option = tuple[str, str, tuple[str, ...]]
"""What was turned down, why, and further names that it goes by."""
Evidence = tuple[str, str]
"""A path, and words quoted from that file."""


class FormatError(ValueError):
    """A file cannot be read as what it should be. The message follows its path."""


class Problem(NamedTuple):
    path: str
    message: str
    is_fatal: bool = False
    """Whether nothing of the file could be used."""
    words: str = ""
    """The file's words, or `ANY_WORDS`, if it may hold a blocking record that could not be read."""

    def data(self) -> dict[str, str]:
        return {"path": self.path, "message": self.message}


class Record(NamedTuple):
    """One decision, convention, gotcha or contract.

    It holds built-in types only, so that it can be cached. Its paths and globs start at the
    repository's root.
    """

    id: str
    path: str
    base: str = ""
    """The part of a monorepo that it belongs to."""
    format: str = OKF
    status: str = CANDIDATE
    kind: str = DECISION
    title: str = ""
    rule: str = ""
    reason: str = ""
    consequences: str = ""
    choice: str = ""
    scope: tuple[str, ...] = ()
    """The paths and globs that it applies to. If empty, it applies everywhere in `base`."""
    severity: str = "normal"
    confidence: str = "medium"
    enforce: str = ""
    """One of ENFORCEMENTS. If empty, the default for its kind applies."""
    on_read: bool = False
    rejected: tuple[Option, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    sources: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    date: str = ""
    author: str = ""
    version: str = ""
    """A hash of its content and status. An agent that has seen one version is shown the next
    again."""

    # The rest follows from the other records and from git.
    branch: str = ""
    """The branch of the other worktree that holds it, if it is not merged yet."""
    notes: tuple[str, ...] = ()
    """Disagreements, and proposals to replace it."""
    moved: tuple[tuple[str, str], ...] = ()
    """Paths as its file spells them, each with the name that it has since been given."""
    overruled_in: tuple[str, ...] = ()
    """The parts of a monorepo where a nearer record takes its place."""
    scope_rules: tuple[Rule, ...] = ()

    @property
    def is_live(self) -> bool:
        return self.status in (CONFIRMED, CANDIDATE)

    @property
    def is_unseen_lead(self) -> bool:
        """Whether it was mined and no person has looked at it, so that agents are not shown it."""
        reason = self.reason
        is_mined = reason.startswith((FROM_COMMENT, FROM_REVERT, FROM_HABIT))
        is_guess = self.status == CANDIDATE and self.confidence == "low"
        return is_guess and (is_mined or reason.endswith(_FROM_OWNERS))

    @property
    def is_prose(self) -> bool:
        """Whether it is another tool's document, whose options are inferred from its text."""
        return self.format in (ADR, OPENSPEC)

    @property
    def sortable_date(self) -> str:
        """The date as YYYY-MM-DD. Empty for an ambiguous one such as 01/02/2024."""
        return self.date if len(self.date) == 10 and self.date[4] == self.date[7] == "-" else ""

    @property
    def on_edit(self) -> str:
        """How firmly it is enforced at the first edit of a covered file."""
        return self._enforcement(BLOCK if self.kind == GOTCHA else INFORM)

    @property
    def on_reopening(self) -> str:
        """How firmly it is enforced against an import or a manifest entry of a closed option."""
        return self._enforcement(BLOCK)

    def _enforcement(self, default: str) -> str:
        """How firmly the record is enforced. Only a confirmed record may do more than warn."""
        level = self.enforce or default
        return WARN if level in (ASK, BLOCK) and self.status != CONFIRMED else level

    @property
    def gates_edits(self) -> bool:
        return bool(self.scope) and self.on_edit in (ASK, BLOCK)

    @property
    def gates_reads(self) -> bool:
        return self.on_read and self.gates_edits

    def holds_in(self, path: str) -> bool:
        """Whether `path` is in its part of the repository, whatever its scope."""
        overruled = any(is_within(path, base) for base in self.overruled_in)
        return is_within(path, self.base) and not overruled

    def applies_to(self, path: str) -> bool:
        return self.holds_in(path) and (not self.scope or path in Globs(self.scope_rules))

    def label(self) -> str:
        """Its kind and how far to trust it."""
        status = "unconfirmed" if self.status == CANDIDATE else self.status
        if self.superseded_by:
            status += f" by {', '.join(self.superseded_by)}"
        parts = [self.kind] if self.kind == CONTRACT else [self.kind, status]
        if self.severity in ("high", "critical"):
            parts.append(self.severity)
        if self.branch:
            parts.append(f"unmerged on branch {self.branch}")
        return one_line(", ".join(parts))

    def summary(self, limit: int = 300, stale: Sequence[str] = ()) -> str:
        """One line, with `limit` characters at most of its rule and of its reason."""
        why = f" Why: {one_line(self.reason, limit)}" if self.reason else ""
        rule = one_line(self.rule, limit)
        if self.format in (ADR, OPENSPEC, LEMA) and self.title != self.rule:
            rule = f"{one_line(self.title, 100)}: {rule}"
        label = f"{self.label()}, stale: {one_line(stale[0], 120)}" if stale else self.label()
        return f"{one_line(self.id)} [{label}] {sentence(rule)}{sentence(why)}"


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…")) or not text else f"{text}."
