"""Finds the ways in which a new intent is looser than an old one.

Any change that cannot be shown to be stricter counts as looser.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.text import some
from repotector.gates.builtin import weakened_checks
from repotector.gates.contexts import contexts_of
from repotector.gates.gate import ERROR, OFF, WARN, level_of
from repotector.intent.intent import Intent

if TYPE_CHECKING:
    from repotector.intent.schema import CanonRule, IntentData

_LEVELS = (OFF, WARN, ERROR)
_CLAIM_LEVELS = ("warn", "ask", "deny")


class Loosening(NamedTuple):
    key: str
    """The place in the intent, such as `standards.maxFileLines`."""
    how: str

    def text(self) -> str:
        return f"{self.key} {self.how}"


def loosenings(old: Intent, new: Intent) -> list[Loosening]:
    """Every way in which `new` may let through what `old` would not."""
    return [
        *_levels(old, new),
        *_standards(old.data, new.data),
        *_coverage(old.data, new.data),
        *_contexts(old, new),
        *_canon(old.data, new.data),
        *_checks(old.data, new.data),
        *_exceptions(old.data, new.data),
    ]


def _levels(old: Intent, new: Intent) -> Iterator[Loosening]:
    for gate in sorted({*old.data["gates"], *new.data["gates"]}):
        yield from _lowered(f"gates.{gate}", level_of(gate, old), level_of(gate, new), _LEVELS)
    if weakened_checks.is_enforced(old) and weakened_checks.NAME not in new.data["gates"]:
        yield Loosening(f"gates.{weakened_checks.NAME}", "is no longer set to error")
    before, after = (intent.data["claims"]["onConflict"] for intent in (old, new))
    yield from _lowered("claims.onConflict", before, after, _CLAIM_LEVELS)


def _standards(old: IntentData, new: IntentData) -> Iterator[Loosening]:
    before, after = old["standards"], new["standards"]
    for key in ("maxFileLines", "headroomPercent"):
        if after[key] > before[key]:
            yield Loosening(f"standards.{key}", f"rises from {before[key]:,} to {after[key]:,}")
    yield from _gained("standards.exemptKinds", before["exemptKinds"], after["exemptKinds"])
    yield from _widened("standards.exemptPaths", before["exemptPaths"], after["exemptPaths"])


def _coverage(old: IntentData, new: IntentData) -> Iterator[Loosening]:
    yield from _confined("scope", old["scope"], new["scope"])
    yield from _widened(
        "scan.excludeGlobs", old["scan"]["excludeGlobs"], new["scan"]["excludeGlobs"]
    )
    yield from _narrowed("protect.paths", old["protect"]["paths"], new["protect"]["paths"])
    before, after = old["structure"]["requiredPaths"], new["structure"]["requiredPaths"]
    yield from _lost("structure.requiredPaths", before, after)
    yield from _lost("clauses", _clause_ids(old), _clause_ids(new))


def _clause_ids(intent: IntentData) -> list[str]:
    return [str(clause.get("id", clause)) for clause in intent["clauses"]]


def _contexts(old: Intent, new: Intent) -> Iterator[Loosening]:
    before, after = contexts_of(old), contexts_of(new)
    if all(context["mayImport"] is None for context in before.values()):
        return
    for name, context in before.items():
        key, allowed = f"boundedContexts.{name}", context["mayImport"]
        if name not in after:
            yield Loosening(key, "is removed")
            continue
        yield from _narrowed(f"{key}.paths", context["paths"], after[name]["paths"])
        now_allowed = after[name]["mayImport"]
        if allowed is not None and now_allowed is None:
            yield Loosening(f"{key}.mayImport", "is removed, which allows any import")
        elif allowed is not None and now_allowed is not None:
            # The files of a new context were free for all to import.
            yield from _gained(f"{key}.mayImport", allowed, [n for n in now_allowed if n in before])


def _canon(old: IntentData, new: IntentData) -> Iterator[Loosening]:
    for rule in old["canonRules"]:
        versions = [each for each in new["canonRules"] if each["id"] == rule["id"]]
        differences = [list(_canon_rule(rule, version)) for version in versions]
        removed = [Loosening(f"canonRules.{rule['id']}", "is removed")]
        yield from min(differences, key=len, default=removed)


def _canon_rule(old: CanonRule, new: CanonRule) -> Iterator[Loosening]:
    key = f"canonRules.{old['id']}"
    if (old["pattern"], set(old["flags"])) != (new["pattern"], set(new["flags"])):
        yield Loosening(f"{key}.pattern", "is changed")
    yield from _lowered(f"{key}.severity", old["severity"], new["severity"], _LEVELS)
    yield from _confined(f"{key}.paths", old["paths"], new["paths"])


def _checks(old: IntentData, new: IntentData) -> Iterator[Loosening]:
    versions = {check["name"]: check for check in new["checks"]}
    for check in old["checks"]:
        key, version = f"checks.{check['name']}", versions.get(check["name"])
        if version is None:
            yield Loosening(key, "is removed")
            continue
        for command in ("run", "setup"):
            if version[command] != check[command]:
                yield Loosening(f"{key}.{command}", "is changed")
        yield from _confined(f"{key}.paths", check["paths"], version["paths"])


def _exceptions(old: IntentData, new: IntentData) -> Iterator[Loosening]:
    waived = {waiver["finding"] for waiver in old["accepted"]}
    for waiver in new["accepted"]:
        if waiver["finding"] not in waived:
            about = " in ".join(filter(None, (waiver.get("gate"), waiver.get("path"))))
            how = f"waives {about or 'a finding'}: {waiver['why']}"
            yield Loosening(f"accepted.{waiver['finding']}", how)
    if old["integrationBranch"] not in ("", new["integrationBranch"]):
        yield Loosening("integrationBranch", "is changed, and with it who judges trial merges")


def _lowered(key: str, old: str, new: str, scale: Sequence[str]) -> Iterator[Loosening]:
    if scale.index(new) < scale.index(old):
        yield Loosening(key, f"drops from {old} to {new}")


def _lost(key: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Loosening]:
    if lost := [each for each in old if each not in new]:
        yield Loosening(key, f"loses {some(lost)}")


def _gained(key: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Loosening]:
    if gained := [each for each in new if each not in old]:
        yield Loosening(key, f"gains {some(gained)}")


def _confined(key: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Loosening]:
    """Like `_narrowed`, where an empty list stands for every path."""
    if new and not old:
        yield Loosening(key, f"is narrowed to {some(new)}")
    elif new:
        yield from _narrowed(key, old, new)


def _narrowed(key: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Loosening]:
    if globs := _uncovered(old, new):
        yield Loosening(key, f"no longer covers all of {some(globs)}")


def _widened(key: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Loosening]:
    if globs := _uncovered(new, old):
        yield Loosening(key, f"now covers {some(globs)}")


def _uncovered(globs: Sequence[str], cover: Sequence[str]) -> list[str]:
    """Those of `globs` that may match a path which `cover` does not."""

    def is_covered(glob: str, own_negations: set[str]) -> bool:
        return any(
            _includes(wide, glob) and negations <= own_negations
            for wide, negations in _with_negations(cover)
        )

    return [glob for glob, negations in _with_negations(globs) if not is_covered(glob, negations)]


def _with_negations(globs: Sequence[str]) -> Iterator[tuple[str, set[str]]]:
    """Each including glob, with the `!` globs after it, which take paths out again."""
    for index, glob in enumerate(globs):
        if not glob.startswith("!"):
            yield glob, {later for later in globs[index:] if later.startswith("!")}


def _includes(wide: str, glob: str) -> bool:
    folder = wide.removesuffix("**")
    is_inside = folder.endswith("/") and glob.startswith(folder) and glob != folder
    return wide in (glob, glob.removeprefix("/"), "**") or is_inside
