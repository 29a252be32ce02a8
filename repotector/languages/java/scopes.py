"""What a simple name means in Java: a member of an enclosing class, an import or a neighbour."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.languages.java import library
from repotector.languages.java.classes import JAVA_LANG
from repotector.languages.java.members import Arguments, Members
from repotector.languages.java.overloads import misfit
from repotector.languages.java.packages import Packages
from repotector.languages.model.declarations import CLASS, STATIC
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import (
    ALWAYS,
    EXTERNAL,
    FOUND,
    IF_IT_WORKED,
    INSTANCE,
    MISSING,
    NO_ANSWER,
    UNRESOLVED,
    Answer,
    Scope,
    Value,
    declared,
    found,
)
from repotector.languages.namespaces.jvm import package_of

_THROWABLES = ("Exception", "Error")
_JUNIT_ASSERTIONS = ("org.junit.Assert", "org.junit.jupiter.api.Assertions")


class Scopes:
    def __init__(self, program: Program, packages: Packages, members: Members) -> None:
        self._program = program
        self._packages = packages
        self._members = members

    def enclosing(self, scope: Scope) -> Iterator[Value]:
        """An instance of each class around the code, the innermost first."""
        model = self._program.model(scope.path)
        for within in _outwards(scope.within):
            if classes := tuple(each for each in model.named(within) if each.kind == CLASS):
                yield Value(INSTANCE, scope.path, classes)

    def unseen(self, scope: Scope, name: str, kind: str) -> set[str]:
        """The bases and wildcard imports that may supply the name, for all that we know."""
        sources = {it for each in self.enclosing(scope) for it in self._members.unseen_bases(each)}
        for specifier in self._wildcards(scope.path):
            owner = self.qualified(specifier, scope.path)
            if owner is None:
                if kind == CLASS and not self._packages.surely_lacks(specifier, name, scope.path):
                    sources.add(specifier)
            elif owner.declarations:
                sources |= self._members.unseen_bases(owner)
            elif specifier not in _JUNIT_ASSERTIONS or name.startswith(("assert", "fail")):
                sources.add(specifier)
        return sources

    def member(self, name: str, kind: str, scope: Scope, given: Arguments | None = None) -> Answer:
        """A variable or a method."""
        is_assumed = False
        for owner in self.enclosing(scope):
            answer = self._members.find(owner, name, kind, given, only_inherited=True)
            if answer.status != MISSING:
                return _assumed(answer) if is_assumed else answer
            is_assumed |= answer.counts != ALWAYS
        answer = self._statically_imported(name, kind, scope.path, given)
        if answer.status != MISSING or answer.owner:
            return _assumed(answer) if is_assumed else answer
        return Answer(MISSING, counts=IF_IT_WORKED if self.unseen(scope, name, kind) else ALWAYS)

    def type(self, name: str, scope: Scope) -> Answer:
        model, may_be_generated = self._program.model(scope.path), False
        enclosing = {each.name: each for each in self.enclosing(scope)}
        for within in (*_outwards(scope.within), ""):
            own = model.members(within).get(name, ())
            if classes := tuple(each for each in own if each.kind == CLASS):
                return found(declared(scope.path, classes))
            if within in enclosing:
                answer = self._members.find(enclosing[within], name, CLASS, only_inherited=True)
                if answer.status == FOUND:
                    return answer
                may_be_generated |= answer.status == UNRESOLVED
        answer = self._outside(name, scope.path)
        if answer.status != MISSING:
            return answer
        if may_be_generated:
            return NO_ANSWER
        package = self._packages.of(scope.path)
        is_sure = (
            not name.endswith(_THROWABLES)  # java.lang has some sixty, and gains more.
            and not self.unseen(scope, name, CLASS)
            and self._packages.surely_lacks(package, name, scope.path)
        )
        return Answer(MISSING, counts=ALWAYS if is_sure else IF_IT_WORKED)

    def qualified(self, dotted: str, asker: str) -> Value | None:
        """The class with this full name, which is EXTERNAL if unseen. None for a package."""
        words = dotted.split(".")
        package = package_of(words)
        if package == words:
            return self._packages.find(".".join(words[:-1]), words[-1], asker)
        value = self._packages.find(".".join(package), words[len(package)], asker)
        for word in words[len(package) + 1 :]:
            is_ours = value and value.declarations
            value = self._members.find(value, word, CLASS).value if value and is_ours else None
        return value or Value(EXTERNAL, library=dotted)

    def _wildcards(self, path: str) -> list[str]:
        return [each.specifier for each in self._packages.imports(path) if each.names]

    def _outside(self, name: str, path: str) -> Answer:
        for each in self._packages.imports(path):
            if each.binds == name:
                return found(self.qualified(each.specifier, path))
        if value := self._packages.find(self._packages.of(path), name, path):
            return found(value)
        for specifier in self._wildcards(path):
            if name in library.PACKAGES.get(specifier, ()):
                return found(Value(EXTERNAL, library=f"{specifier}.{name}"))
            owner = self.qualified(specifier, path)
            if owner and owner.declarations:
                answer = self._members.find(owner, name, CLASS)
                if answer.status != MISSING:
                    return answer
            elif value := self._packages.find(specifier, name, path):
                return found(value)
        if name in JAVA_LANG or f"java.lang.{name}" in library.MEMBERS:
            return found(Value(EXTERNAL, library=f"java.lang.{name}"))
        return Answer(MISSING)

    def _statically_imported(
        self, name: str, kind: str, path: str, given: Arguments | None
    ) -> Answer:
        imports = self._packages.imports(path)
        named = [each.specifier.rpartition(".")[0] for each in imports if each.binds == name]
        named = [each for each in named if self.qualified(each, path)]
        answers, is_open = [], False
        for specifier in (*named, *self._wildcards(path)):
            owner = self.qualified(specifier, path)
            if owner and owner.declarations:
                answer = self._members.find(owner, name, kind, given)
                if answer.value and any(it.flags & STATIC for it in answer.value.declarations):
                    answers.append(answer)
                elif answer.status == UNRESOLVED:
                    return NO_ANSWER
                elif specifier in named:
                    # `broken-imports` reports this, unless the class may inherit the member.
                    facts = self._program.files.facts(owner.path)
                    return answer if facts and facts.open_exports else NO_ANSWER
            elif specifier in named:
                return found(Value(EXTERNAL, library=f"{specifier}.{name}"))
            else:
                is_open |= owner is not None and specifier not in _JUNIT_ASSERTIONS
        if not answers:
            return Answer(MISSING)
        best = next((each for each in answers if self._fits(each, given)), answers[0])
        is_rivalled = len({each.value and each.value.symbol for each in answers}) > 1
        is_open |= name.startswith("assert")
        return _assumed(best) if is_rivalled or (is_open and not named) else best

    def _fits(self, answer: Answer, given: Arguments | None) -> bool:
        value = answer.value
        if value is None or given is None:
            return True
        return not all(misfit(self._program, value.path, it, given) for it in value.declarations)


def _outwards(within: str) -> Iterator[str]:
    while within:
        yield within
        within = within.rpartition(".")[0]


def _assumed(answer: Answer) -> Answer:
    """The answer, where something nearer that we cannot see may be meant instead."""
    return answer._replace(value=answer.value and answer.value._replace(is_assumed=True))
