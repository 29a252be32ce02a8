"""What resolving an expression gives, and what checking a use finds."""

from __future__ import annotations

from typing import NamedTuple

from repotector.languages.model.declarations import CLASS, Declaration

# The kinds of value. A language may add its own.
MODULE = "module"  # a file, or a package's folder
TYPE = "type"  # a class itself
INSTANCE = "instance"  # of a class of the repository, or else of the library type in `library`
DECLARED = "declared"  # a function, or a variable that has not been read yet
EXTERNAL = "external"  # something of a library, known only by its name in `library`
PENDING = "pending"  # awaiting it gives its one argument

FOUND, MISSING, UNRESOLVED = "found", "missing", "unknown"
FITS, BREAKS, UNDECIDED = "fits", "breaks", "unknown"

# The rules that a problem can break.
MISSING_MEMBER = "missing-member"
MAYBE_MISSING = "maybe-missing-member"  # a guess by name, which only warns
UNDEFINED_NAME = "undefined-name"
WRONG_ARGUMENTS = "wrong-arguments"
NOT_IMPLEMENTED = "not-implemented"
DUPLICATE = "duplicate"

# When a problem counts.
ALWAYS = "always"
IF_IT_WORKED = "if-it-worked"  # unseen code might explain it, unless it visibly worked before
IF_IT_WAS_A_METHOD = "if-it-was-a-method"  # and of the same class, whose fields are not all seen
IF_MERGED = "if-merged"  # the language allows it, but nobody chose it if a merge brought it about
ONLY_IF_MERGED = "only-if-merged"  # the same, and so usual that one author gets no warning for it
IF_UNMASKED = "if-unmasked"  # it means a global, but meant our own name on one side of a merge
IF_CAUSE_CHANGED = "if-cause-changed"  # it may be meant, unless the other party changed under it


class Symbol(NamedTuple):
    """The identity of a definition. An empty name stands for the module."""

    path: str
    name: str


class Value(NamedTuple):
    """What an expression stands for. Where that is not known, None takes its place."""

    kind: str
    path: str = ""
    declarations: tuple[Declaration, ...] = ()
    """Several, if it is overloaded or declared more than once."""
    library: str = ""
    arguments: tuple[Value | None, ...] = ()
    """Its type arguments."""
    receiver: Value | None = None
    """What it was taken from, if it is a member."""
    is_exact: bool = False
    """Whether it is of just this class, and cannot be of a subclass."""
    is_assumed: bool = False
    """Whether it was reached through an INFERRED variable, which may hold something else."""

    @property
    def name(self) -> str:
        return self.declarations[0].name if self.declarations else self.library

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.path, self.name)


def declared(path: str, declarations: tuple[Declaration, ...]) -> Value:
    """The value of a name with these declarations."""
    is_class = all(each.kind == CLASS for each in declarations)
    return Value(TYPE if is_class else DECLARED, path, declarations, is_exact=is_class)


class Scope(NamedTuple):
    """Where an expression is written."""

    path: str
    within: str = ""
    receiver: Value | None = None
    """For the type of a member: what the member was taken from, which SELF then stands for."""


class Answer(NamedTuple):
    """Where a name leads: FOUND, MISSING or UNRESOLVED."""

    status: str
    value: Value | None = None
    """What was found."""
    owner: Value | None = None
    """The module or class that was searched, if that is known."""
    counts: str = ALWAYS
    """When it counts that the name is MISSING."""


NO_ANSWER = Answer(UNRESOLVED)


def found(value: Value | None) -> Answer:
    return Answer(FOUND, value) if value else NO_ANSWER


def doubted(answer: Answer) -> Answer:
    """The same answer, but a missing name counts at most if it worked before."""
    return answer._replace(counts=IF_IT_WORKED) if answer.counts == ALWAYS else answer


class Problem(NamedTuple):
    """Something that is broken in one snapshot. The gate decides whether a change is to blame."""

    rule: str
    subject: str
    """The plain name concerned. With the rule, it tells problems in one file apart."""
    line: int
    message: str
    """It continues `path:line: `, and names the other party with its file."""
    cause: Symbol | None = None
    """The definition that the use disagrees with, or the place where a missing one would be."""
    counts: str = ALWAYS


class Fit(NamedTuple):
    """Whether a use suits its definition: FITS, BREAKS or UNDECIDED."""

    status: str
    problem: Problem | None = None


IT_FITS, CANNOT_TELL = Fit(FITS), Fit(UNDECIDED)
