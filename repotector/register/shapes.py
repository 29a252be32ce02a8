"""What the register's JSON columns must hold. A row that holds anything else is damaged.

Each shape is a predicate. Hooks check every row that they read, and cannot afford pydantic.
"""

import json
from collections.abc import Callable

from repotector.base.hints import Any
from repotector.register.backend import DamagedError

Shape = Callable[[Any], bool]

# In milliseconds, past this no system can show a date.
_NUMBER_LIMIT = 2**44


def parse_stored(text: str, shape: Shape) -> Any:
    """The value in a JSON column. Raises DamagedError unless it has this shape."""
    try:
        value = json.loads(text)
        if shape(value):
            return value
    except (ValueError, TypeError, RecursionError):
        pass
    raise DamagedError("a row cannot be read")


def is_text(value: object) -> bool:
    return isinstance(value, str)


def is_column_text(value: object) -> bool:
    """Whether the value is text that both databases can store: it has no NUL or lone surrogate."""
    return isinstance(value, str) and not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in value)


def is_number(value: object) -> bool:
    return type(value) is int and 0 <= value < _NUMBER_LIMIT


def _is_bool(value: object) -> bool:
    return isinstance(value, bool)


def is_zone(value: object) -> bool:
    return isinstance(value, list) and _is_zone_start(value[:3])


def _is_process_id(value: object) -> bool:
    return type(value) is int and 0 < value < 2**31


def _or_null(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def _list_of(shape: Shape) -> Shape:
    return lambda value: isinstance(value, list) and all(map(shape, value))


def _mapping_to(shape: Shape) -> Shape:
    return lambda value: isinstance(value, dict) and all(map(shape, value.values()))


def _tuple_of(*shapes: Shape) -> Shape:
    def fits(value: object) -> bool:
        if not isinstance(value, list) or len(value) != len(shapes):
            return False
        return all(shape(item) for shape, item in zip(shapes, value, strict=True))

    return fits


def _object(required: dict[str, Shape], /, **optional: Shape) -> Shape:
    """The shape of an object with these required and optional keys.

    Other keys may hold anything.
    """
    shapes = required | optional

    def fits(value: object) -> bool:
        if not isinstance(value, dict) or not required.keys() <= value.keys():
            return False
        return all(shapes[key](item) for key, item in value.items() if key in shapes)

    return fits


_is_texts = _list_of(is_text)
_is_zone_start = _tuple_of(is_text, _is_texts, is_text)
_is_tree_entry = _or_null(_tuple_of(is_text, is_text))
_is_snapshot = _tuple_of(_or_null(is_text), _mapping_to(_tuple_of(_is_tree_entry, _is_tree_entry)))
_is_process = _or_null(_tuple_of(_is_process_id, is_text, is_text))
_is_mission = _object(
    {"goal": is_text, "risk": is_text, "acceptance": _is_texts, "forbiddenZones": _list_of(is_zone)}
)
_is_evidence = _object(
    {
        "goal": _or_null(is_text),
        "machineVerified": _object(
            {"gates": is_text, "merge": is_text},
            regressions=_list_of(
                _object({"gate": is_text, "path": is_text, "line": is_number, "message": is_text})
            ),
            **dict.fromkeys(("verdict", "mergeVerdict"), is_text),
            **dict.fromkeys(("contractsPassed", "contractsNotPassed"), _is_texts),
            **dict.fromkeys(("checksPassed", "checksNotPassed", "weakenedChecks"), _is_texts),
            **dict.fromkeys(("filesTouched", "offClaim", "offForbidden"), _is_texts),
        ),
        "agentDeclared": _list_of(
            _object({"criterion": is_text, "status": is_text, "note": is_text})
        ),
        "criteriaWithoutReport": _is_texts,
    }
)
_VISITOR = dict.fromkeys(("who", "model", "purpose", "branch"), is_text)
_FILES = dict.fromkeys(("paths", "filesTouched"), _is_texts)

is_visit_details = _object(
    {},
    **_VISITOR,
    **dict.fromkeys(("worktree", "home", "checkout", "machine", "why_ended"), is_text),
    user=is_column_text,
    entered=is_number,
    lease=is_number,
    process=_is_process,
    mission=_or_null(_is_mission),
)
is_entry = _object({"snapshot": _is_snapshot, "reflog": is_text})
is_event_data = _object({}, **_VISITOR, **_FILES, records=_is_texts)
is_departure = _object(
    {},
    **_VISITOR,
    **_FILES,
    **dict.fromkeys(("unattributed", "unfinished", "sharedWith", "incomplete"), _is_texts),
    summary=is_text,
    reason=is_text,
    evidence=_is_evidence,
)
is_work = _object(
    {}, pushed_as=is_text, pushed=is_text, unpushed=_is_texts, omitted=is_number, at=is_number
)
is_submission = _object(
    dict.fromkeys(("action", "who", "branch", "commit"), is_text), visit=is_text, at=is_number
)
is_refusal = _or_null(
    _object({**dict.fromkeys(("kind", "reason", "remedy"), is_text), "at": is_number})
)
is_lander = _object(
    {
        **dict.fromkeys(("id", "user", "step", "output"), is_text),
        **dict.fromkeys(("is_watching", "is_acting"), _is_bool),
        "process": _is_process,
        "branches": _is_texts,
        "seen": is_number,
    }
)
