"""What a row must look like, to be taken in from an export or from a damaged file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictInt, StrictStr, TypeAdapter
from typing_extensions import TypedDict

from repotector.register.events import DEPART

# Past this, no system can show it as a date.
_Number = Annotated[StrictInt, Field(ge=0, lt=2**44)]
_Text = Annotated[StrictStr, Field(pattern=r"^[^\x00]*$")]
_Texts = list[StrictStr]
_Flag = Annotated[StrictInt, Field(ge=0, le=1)]
_Zone = Annotated[tuple[StrictStr, _Texts, StrictStr], BeforeValidator(lambda zone: zone[:3])]
_AS_JSON = BeforeValidator(lambda text: json.loads(str.encode(text, "ascii")))


class _Mission(TypedDict):
    goal: StrictStr
    risk: StrictStr
    acceptance: _Texts
    forbiddenZones: list[_Zone]


class _Visitor(TypedDict, total=False):
    who: StrictStr
    model: StrictStr
    purpose: StrictStr
    branch: StrictStr


class _Details(_Visitor, total=False):
    user: _Text
    worktree: StrictStr
    home: StrictStr
    checkout: StrictStr
    machine: StrictStr
    why_ended: StrictStr
    entered: _Number
    lease: _Number
    process: tuple[Annotated[StrictInt, Field(gt=0, lt=2**31)], StrictStr, StrictStr] | None
    mission: _Mission | None


class _Data(_Visitor, total=False):
    paths: _Texts
    filesTouched: _Texts


class _Evidence(TypedDict):
    goal: StrictStr | None
    machineVerified: dict[str, StrictStr | _Texts]
    agentDeclared: list[dict[str, StrictStr]]
    criteriaWithoutReport: _Texts


class _Departure(_Data, total=False):
    summary: StrictStr
    reason: StrictStr
    unattributed: _Texts
    unfinished: _Texts
    sharedWith: _Texts
    incomplete: _Texts
    evidence: _Evidence


class _Entry(TypedDict):
    snapshot: Any
    reflog: StrictStr


_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("id", "visit"), Annotated[StrictStr, Field(pattern=r"^[\w-]*$")]),
    **dict.fromkeys(("agent_key", "clone", "content", "topic", "kind", "git_user"), _Text),
    **dict.fromkeys(("seq", "at", "seen", "departure", "since"), _Number),
    **dict.fromkeys(("reason", "path", "name"), Annotated[StrictStr, _AS_JSON]),
    "state": Literal["open", "empty", "worked", "briefed"],
    "held": _Flag,
    "details": Annotated[_Details, _AS_JSON],
    "entry": Annotated[_Entry, _AS_JSON],
    "zone": Annotated[_Zone, _AS_JSON],
    "data": Annotated[_Data, _AS_JSON],
    "hash": Annotated[StrictStr, Field(pattern=r"^[0-9a-f]{64}$")],
}
_CHECKS = {column: TypeAdapter(shape) for column, shape in _COLUMNS.items()}
_OF_DEPARTURE = {**_CHECKS, "data": TypeAdapter(Annotated[_Departure, _AS_JSON])}


def is_sound(row: Mapping[str, Any]) -> bool:
    """Whether each column holds what its readers expect."""
    checks = _OF_DEPARTURE if row.get("kind") == DEPART else _CHECKS
    try:
        for column, value in row.items():
            checks[column].validate_python(value)
    except (ValueError, TypeError, KeyError, RecursionError):
        return False
    return True
