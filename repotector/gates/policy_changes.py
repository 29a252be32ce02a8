"""Finds how a branch weakens what judges it: the intent, the baseline, records and exemptions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.base.errors import RepotectorError
from repotector.base.text import decode, show_path, some
from repotector.decisions.weakening import weakened_records
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.builtin import broken_imports, line_budget
from repotector.gates.builtin.protected_paths import REVIEW_FIX
from repotector.gates.contexts import Contexts
from repotector.gates.effective_intent import stored_intent
from repotector.gates.finding import BLOCKS, WARNS, Finding, Size
from repotector.gates.gate import OFF, JudgedChange, Policy, gate_names, level_of
from repotector.gates.inventory import Inventory
from repotector.gates.judge import judge
from repotector.gates.loosening import loosenings
from repotector.gates.policies import readable_baseline, stored_baseline
from repotector.gates.references import BaselineReference
from repotector.gates.sizes import size_of
from repotector.git.renames import find_renames
from repotector.git.snapshot import Change
from repotector.intent import INTENT_PATH
from repotector.languages.registry import is_code

NAME = "policy"


class PolicyChanges:
    """Each `of_` method yields the findings of one way to weaken the gates."""

    def __init__(self, change: JudgedChange) -> None:
        self._change = change
        self._atlas = change.tree.atlas
        self._parent = change.parents[0]
        self._repo = self._atlas.repo
        self._old_intent = stored_intent(self._repo, self._parent.snapshot) or change.tree.intent
        new = stored_intent(self._repo, self._atlas.snapshot)
        # `broken_policy` reports an intent that cannot be read.
        self._new_intent = new if new and not new.stands_in_for else self._old_intent

    def of_intent(self) -> Iterator[Finding]:
        """Each way in which the branch's intent asks less."""
        change = self._change.changes.get(INTENT_PATH)
        if change is None:
            return
        if change.new is None:
            message = "the intent is deleted, which turns every gate off"
            yield Finding(NAME, "intent", INTENT_PATH, "", 0, message, REVIEW_FIX)
            return
        for each in loosenings(self._old_intent, self._new_intent):
            message = f"loosens the intent: {each.text()}"
            line = self._line_of(each.key)
            yield Finding(NAME, "intent", INTENT_PATH, each.key, line, message, REVIEW_FIX)
        if moved := self._files_changing_context():
            message = f"loosens the intent: boundedContexts gives another context {some(moved)}"
            line = self._line_of("boundedContexts")
            yield Finding(NAME, "intent", INTENT_PATH, "boundedContexts", line, message, REVIEW_FIX)

    def _line_of(self, key: str) -> int:
        """The line of this key in the intent or, if it is gone, of the nearest key above it."""
        text, position = decode(self._new_intent.source), 0
        for part in key.split("."):
            position = max(position, text.find(f'"{part}"', position))
        return text.count("\n", 0, position) + 1

    def _files_changing_context(self) -> list[str]:
        """The files that the new intent puts into another bounded context.

        A new, narrower context can take files out from under the rule of a wider one.
        """
        old, new = Contexts(self._old_intent), Contexts(self._new_intent)
        if not old.has_rules or old.by_name == new.by_name:
            return []
        paths = (file.path for file in self._atlas.files() if old.home_of(file.path))
        return [path for path in paths if new.home_of(path) not in (None, old.home_of(path))]

    def of_baseline(self) -> Iterator[Finding]:
        """Each finding that the branch's baseline newly excuses."""
        change = self._change.changes.get(BASELINE_PATH)
        if change is None:
            return
        try:
            new = stored_baseline(self._repo, self._atlas.snapshot)
        except RepotectorError:
            return  # `broken_policy` reports it.
        if change.new is None:
            yield Finding(
                NAME, "baseline", BASELINE_PATH, "", 0, "the baseline is deleted", REVIEW_FIX
            )
            return
        for excused, how in self._newly_excused(new):
            message = f"loosens the baseline: {show_path(excused.path)} {how} ({excused.gate})"
            yield Finding(NAME, "baseline", BASELINE_PATH, excused.id, 1, message, REVIEW_FIX)

    def _newly_excused(self, new: Baseline) -> Iterator[tuple[Finding, str]]:
        """Each finding that the new baseline excuses and the old one did not, and how.

        Both are worked out under the new intent, so that a stricter rule may bring its old debt
        along. An unlisted finding is excused too, if the baseline's commit has it.
        """
        old = readable_baseline(self._repo, self._parent.snapshot)
        store, atlas = self._change.store, self._atlas
        old_policy, new_policy = Policy(self._new_intent, old), Policy(self._new_intent, new)
        inventory = Inventory(store, old_policy)
        before = BaselineReference(
            store, atlas, old_policy, inventory, self._parent.snapshot.commit
        )
        after = BaselineReference(store, atlas, new_policy, inventory, atlas.snapshot.commit)
        listed = (Finding(*key, 0, "", size=size) for key, size in new.beyond(old).entries.items())
        present = (each for each in inventory.of(atlas) if each.effect in (BLOCKS, WARNS))
        for finding in {each.identity: each for each in (*present, *listed)}.values():
            if not after.has(finding):
                continue
            how = "" if finding.identity in new.entries else ", as its commit has moved"
            if not before.has(finding):
                yield finding, f"becomes known debt{how}"
            elif finding.size and _is_larger(after.size_of(finding), before.size_of(finding)):
                yield finding, f"gets more room{how}"

    def of_records(self) -> Iterator[Finding]:
        """Each blocking decision that the branch deletes or weakens."""
        snapshots = self._parent.snapshot, self._atlas.snapshot
        intents = self._old_intent, self._new_intent
        weakened = weakened_records(self._repo, *snapshots, self._change.changes, *intents)
        for path, record, how in weakened:
            yield Finding(NAME, "record", path, f"{record} {how}", 1, f"{record} {how}", REVIEW_FIX)

    def of_new_exemptions(self) -> Iterator[Finding]:
        """Each oversize file that newly counts as generated or vendored, and so has no budget."""
        tree, parent = self._change.tree, self._parent
        standards = tree.intent.data["standards"]
        if level_of(line_budget.NAME, tree.intent) == OFF:
            return
        lifted = {GENERATED, VENDORED}.intersection(standards["exemptKinds"])
        for file in tree.files(parent.reconsidered):
            if file.kind not in lifted or not is_code(file.path):
                continue
            old = parent.file(file.path) or parent.file(self._renames.get(file.path, file.path))
            was_budgeted = (
                old.kind not in standards["exemptKinds"] if old else self._new_linguist_rules
            )
            lines = max(size_of(tree.atlas, file).lines, size_of(parent, old).lines if old else 0)
            if was_budgeted and lines > standards["maxFileLines"]:
                message = f"now counts as {file.kind}, which lifts its line budget"
                yield Finding(NAME, "exempt-kind", file.path, "", 1, message, REVIEW_FIX)

    def of_imports_hidden_by_attributes(self) -> Iterator[Finding]:
        """Each broken import that a new `linguist-` rule, on the importer or its target, hides."""
        change, with_rules = self._change, self._atlas
        if not self._new_linguist_rules:
            return
        undone = {
            path: Change(*reversed(change.changes[path])) for path in self._new_linguist_rules
        }
        without_rules = change.store.derive(
            with_rules, with_rules.snapshot._replace(changes=undone)
        )
        policy = Policy(change.tree.intent, change.tree.baseline)
        others = set(gate_names()) - {broken_imports.NAME}
        shown, hidden = (
            judge(change.store, atlas, [self._parent.snapshot], policy, without=others).regressions
            for atlas in (with_rules, without_rules)
        )
        for each in set(hidden) - set(shown):
            message = f"a new mark in .gitattributes hides that it {each.message}"
            yield Finding(NAME, "exempt-kind", each.path, each.id, each.line, message, REVIEW_FIX)

    @cached_property
    def _renames(self) -> dict[str, str]:
        return find_renames(self._repo, self._parent.snapshot, self._atlas.snapshot)

    @cached_property
    def _new_linguist_rules(self) -> set[str]:
        """The `.gitattributes` files that gain a `linguist-` line."""

        def linguist_lines(atlas: Atlas, path: str) -> set[str]:
            return {line for line in (atlas.text(path) or "").splitlines() if "linguist-" in line}

        changed = (path for path in self._change.changes if basename(path) == ".gitattributes")
        return {
            path
            for path in changed
            if linguist_lines(self._atlas, path) - linguist_lines(self._parent, path)
        }


def _is_larger(size: Size | None, other: Size | None) -> bool:
    return other is not None and (size is None or size.code > other.code)
