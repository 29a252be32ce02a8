"""SQLAlchemy's statements and results: which model their rows are of."""

from __future__ import annotations

from repotector.languages.model.expressions import Expression
from repotector.languages.model.semantics import Program
from repotector.languages.model.values import INSTANCE, TYPE, Scope, Value
from repotector.languages.python import containers
from repotector.languages.python.libraries import ALCHEMY_MODEL, libraries_of

# Kinds of value. The one argument of each is an instance of the model.
ROWS = "rows"  # a statement, a query or a result whose items are instances
RESULT = "result"  # a result whose items are tuples

_KEEP_THE_ROWS = frozenset(
    "filter filter_by where order_by options limit offset distinct unique with_for_update".split()
)
_GIVE_A_ROW = frozenset("get first one one_or_none get_or_404 first_or_404".split())
_GIVE_A_SCALAR = frozenset("scalar scalar_one scalar_one_or_none".split())


def rows_of(program: Program, model: Value | None) -> Value | None:
    """None if it is no model of SQLAlchemy."""
    if model is None or model.kind != TYPE:
        return None
    is_model = ALCHEMY_MODEL in libraries_of(program.lineage(model))
    row = Value(INSTANCE, model.path, model.declarations, is_assumed=True)
    return Value(ROWS, arguments=(row,)) if is_model else None


def started(program: Program, name: str, first: Expression, scope: Scope) -> Value | None:
    """What `select` or a session's method gives, for this first argument."""
    given = program.evaluate(first, scope)
    if name in ("select", "update", "insert", "query", "get"):
        rows = rows_of(program, given)
        return rows.arguments[0] if rows and name == "get" else rows
    if given is None or given.kind != ROWS:
        return None
    if name == "scalar":
        return given.arguments[0]
    return given._replace(kind=RESULT) if name == "execute" else given


def result_of(rows: Value, method: str) -> Value | None:
    """What a method of a statement, a query or a result gives."""
    (row,) = rows.arguments
    if method in _KEEP_THE_ROWS:
        return rows
    if method == "scalars":
        return rows._replace(kind=ROWS)
    if method in _GIVE_A_SCALAR or (rows.kind == ROWS and method in _GIVE_A_ROW):
        return row
    return containers.list_of(row) if rows.kind == ROWS and method == "all" else None
