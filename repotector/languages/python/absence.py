"""Whether a Python class really lacks a member that none of its ancestors declares.

The attribute may still come from a library base, a subclass, a sibling mixin or other code.
"""

from __future__ import annotations

import re

from repotector.languages.model.semantics import Lineage, Program, Semantics
from repotector.languages.model.values import (
    ALWAYS,
    IF_IT_WAS_A_METHOD,
    IF_IT_WORKED,
    MISSING,
    TYPE,
    UNRESOLVED,
    Answer,
    Value,
)
from repotector.languages.python import contracts, orm, relations
from repotector.languages.python.constructors import traits_of
from repotector.languages.python.libraries import (
    is_fully_known,
    libraries_of,
    may_supply,
)
from repotector.languages.python.modules import is_special
from repotector.languages.python.vocabulary import DYNAMIC, SETS_FIELDS


def absence_of(semantics: Semantics, owner: Value, name: str, lineage: Lineage) -> Answer:
    program, unknown = semantics.program, Answer(UNRESOLVED, None, owner)
    is_mangled = re.match(r"_[^\W_]\w*__\w", name)
    if is_special(name) or is_mangled or (owner.kind == TYPE and name in ("mro", "register")):
        return unknown
    if _may_have_unseen(semantics, lineage, name):
        return unknown
    if orm.is_mapped(program, owner) and relations.is_added_elsewhere(program, owner, name):
        return unknown
    is_sure = all(map(is_fully_known, libraries_of(lineage)))
    if not owner.is_exact:
        subtypes = program.subtypes(owner)
        lineages = list(map(program.lineage, subtypes or ()))
        extended = {base.symbol for each in lineages for base in each.classes[1:]}
        leaves = [each for each in lineages if each.classes[0].symbol not in extended]
        declaring = [it for it in leaves if semantics.inherited(it.classes, name, owner)]
        unseen = [it for it in leaves if _may_have_unseen(semantics, it, name)]
        is_sure &= not any(SETS_FIELDS in traits_of(it.classes) for it in leaves)
        if leaves and all(each in declaring or each in unseen for each in leaves):
            return unknown
        is_meant_to_be_extended = not leaves and _is_abstract(program, owner)
        is_sure &= not (subtypes is None or declaring or unseen or is_meant_to_be_extended)
    if SETS_FIELDS in traits_of(lineage.classes):
        return Answer(MISSING, None, owner, IF_IT_WAS_A_METHOD)
    is_sure = is_sure and not is_assigned_from_outside(program, owner.path, name)
    return Answer(MISSING, None, owner, ALWAYS if is_sure else IF_IT_WORKED)


def _is_abstract(program: Program, value: Value) -> bool:
    is_named_so = re.search(r"Mixin|Base|Abstract", value.name) is not None
    is_declared_so = contracts.declares_contract(value)
    return is_named_so or is_declared_so or bool(contracts.lacking_members(program, value))


def _may_have_unseen(semantics: Semantics, lineage: Lineage, name: str) -> bool:
    return (
        not lineage.is_whole
        or semantics.is_open(lineage)
        or any(len(each.declarations) > 1 for each in lineage.classes)
        or DYNAMIC in traits_of(lineage.classes)
        or any(may_supply(library, name) for library in libraries_of(lineage))
    )


def is_assigned_from_outside(program: Program, like: str, name: str) -> bool:
    """Whether any code gives an attribute of this name to something other than its own `self`."""
    word = re.escape(name).encode()
    assigns = re.compile(
        rb"\.(?<!\bself\.)" + word + rb"(?:\s*=(?!=)|(?:, [\w.]+)+ = |: )"
        rb"|(?:setattr\([^\n]*|__slots__ = [^=]*)[\"']" + word + rb"[\"']"
    )
    return any(assigns.search(program.text(path)) for path in program.mentioning([name], like))
