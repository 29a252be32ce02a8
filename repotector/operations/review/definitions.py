"""The definitions that a branch changed, and who uses the public ones outside its diff."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from repotector.atlas.classify import SOURCE
from repotector.atlas.migrations import changed_migrations
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.operations.review.branch import Branch
from repotector.symbols.changed_users import User, changed_users
from repotector.symbols.code import Code
from repotector.symbols.edits import ADDED, BODY, REMOVED, Changed, file_changes
from repotector.symbols.places import GUESSED, IMPORT
from repotector.symbols.usage import Usage

MOST_FILES, MOST_TRACED = 200, 300
_PRIVATE = ("private", "fileprivate")


class Definition(NamedTuple):
    path: str
    line: int
    symbol: str
    kind: str
    change: str
    """`removed`, `signature`, `body` or `added`."""
    before: str
    after: str
    """The signatures, if they differ."""
    users: Sequence[tuple[str, int]]
    """The lines that use it in files which the branch left alone, code before tests."""
    by_imports: bool = False
    """Whether `users` are only the files that import it or its class. A line may then be 0."""

    def data(self) -> dict[str, Any]:
        fields = self._asdict()
        users = [{"path": path, "line": line} for path, line in self.users]
        return {"byImports": fields.pop("by_imports"), **fields, "users": users}


def changed_definitions(branch: Branch) -> list[Changed]:
    """All that differs in the project's own code, the gravest first.

    Tests are left out, and so are migrations, which are told as such.
    """
    before, now = branch.former_code, branch.code
    paths = [path for path in branch.paths if family_of(path)]
    own = {f.path for code in (before, now) for f in code.atlas.files(paths) if f.kind == SOURCE}
    own -= {each.path for each in changed_migrations(*branch.views)}
    found: list[Changed] = []
    for path in sorted(own)[:MOST_FILES]:
        if branch.changes[path].old:
            found += file_changes(before, now, path).definitions
        else:
            found += _of_new_file(now, path)
    return sorted(found, key=lambda each: (each.gravity, each.symbol.path, each.line))


def _of_new_file(code: Code, path: str) -> Iterator[Changed]:
    named = code.definitions(path)
    for name, (first, *_) in named.items():
        if name.rpartition(".")[0] not in named:
            yield Changed(Symbol(path, name), ADDED, first.kind, first.line)


def moves_among(branch: Branch, changed: list[Changed]) -> set[Symbol]:
    """Both ends of each definition that left one file and is the same in another."""

    def texts(code: Code, how: str) -> dict[Symbol, tuple[str, ...]]:
        symbols = (each.symbol for each in changed if each.how == how)
        return {
            symbol: (symbol.name, *code.lines(symbol.path)[first.line - 1 : first.end_line])
            for symbol in symbols
            for first in code.definitions(symbol.path).get(symbol.name, ())[:1]
        }

    gone, come = texts(branch.former_code, REMOVED), texts(branch.code, ADDED)
    same = set(gone.values()).intersection(come.values())
    return {symbol for symbol, text in (gone | come).items() if text in same}


def public_definitions(branch: Branch, changed: list[Changed], usage: Usage) -> list[Definition]:
    """Those that the code offers to others, or that others use whether it offers them or not."""
    users = _outside_users(branch, changed[:MOST_TRACED], usage)
    moved = moves_among(branch, changed)
    found = [
        Definition(
            path, each.line, name, each.kind, each.how, each.before, each.after, used
        )._replace(by_imports=_goes_by_imports(each, usage))
        for each in changed
        for (path, name), used in [(each.symbol, users.get(each.symbol, []))]
        if used or (each.symbol not in moved and _is_public(branch, each))
    ]
    gravity = {each.how: each.gravity for each in changed}
    return sorted(found, key=lambda each: (gravity[each.change], -len(each.users)))


def _outside_users(
    branch: Branch, changed: list[Changed], usage: Usage
) -> dict[Symbol, list[tuple[str, int]]]:
    def restored(paths: set[str]) -> Code:
        kept = {path: change for path, change in branch.changes.items() if path not in paths}
        snapshot = branch.snapshot._replace(commit=branch.since.commit, changes=kept)
        return Code(branch.workspace.atlases.derive(branch.code.atlas, snapshot))

    traced = [each for each in changed if each.how != BODY or _is_public(branch, each)]
    followed = [each for each in traced if not _goes_by_imports(each, usage)]
    found = changed_users(followed, usage, branch.paths, restored)
    found += (
        u for each in traced if _goes_by_imports(each, usage) for u in _importers(each, usage)
    )
    outside = [user for user in found if user.kind != GUESSED and user.path not in branch.changes]
    kinds = branch.code.atlas.kinds({user.path for user in outside})

    def most_telling_first(user: User) -> tuple[object, ...]:
        is_far = user.path.partition("/")[0] != user.of.symbol.path.partition("/")[0]
        return (
            kinds[user.path] != SOURCE,
            is_far,
            user.kind == IMPORT,
            not user.line,
            user.path,
            user.line,
        )

    users: dict[Symbol, list[tuple[str, int]]] = {}
    for user in sorted(outside, key=most_telling_first):
        users.setdefault(user.of.symbol, []).append((user.path, user.line))
    return users


def _goes_by_imports(changed: Changed, usage: Usage) -> bool:
    """In a large repository, following each call takes seconds that a new body is not worth."""
    return changed.how == BODY and not usage.is_small(changed.symbol.path)


def _importers(changed: Changed, usage: Usage) -> list[User]:
    """The files that import the definition or its class and spell that name. None is parsed."""
    path, name = changed.symbol
    unread = set(usage.files_like(family_of(path)))
    places = usage.of(Symbol(path, name.partition(".")[0]), unread)
    lines = {place.path: place.line for place in places}
    return [User(user, line, changed, IMPORT) for user, line in lines.items()]


def _is_public(branch: Branch, changed: Changed) -> bool:
    code = branch.former_code if changed.how == REMOVED else branch.code
    path, name = changed.symbol
    top, *members = name.split(".")
    facts = code.atlas.facts(path)
    if changed.kind == "import" or not facts:
        return False
    if top not in facts.exports and top not in {facts.bindings.get(e) for e in facts.exports}:
        return False
    if any(each.startswith(("_", "#")) and not each.endswith("__") for each in members):
        return False
    if members and family_of(path) == "go":
        return members[-1][:1].isupper()
    declared = code.with_fields(path).get(name) if members else None
    if not declared:
        return True
    opening = declared[0].signature or code.lines(path)[declared[0].line - 1]
    modifiers = set(takewhile(members[-1].__ne__, re.findall(r"\w+", opening)))
    if family_of(path) == "rust" and code.kind(Symbol(path, top)) == "struct":
        return "pub" in modifiers
    return modifiers.isdisjoint(_PRIVATE)
