"""What a person or an agent gives to make a record."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line

Item = TypeVar("Item")
Model = TypeVar("Model", bound=BaseModel)
Several = Annotated[
    list[Item],
    BeforeValidator(lambda given: given if isinstance(given, list) else [given] if given else []),
    Field(max_length=50),
]
"""A list, which may be given as its only item."""


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_max_length=4000)


class Rejected(Given):
    option: str = Field(min_length=1)
    why: str = ""


class Quote(Given):
    path: str
    quote: str = Field(min_length=1)


class Proposal(Given):
    """What an agent may say."""

    chose: str = Field(min_length=1)
    because: str
    over: str | Several[str | Rejected] = []
    kind: Literal["decision", "convention", "gotcha"] = "decision"
    paths: Several[str] = []
    supersedes: str | Several[str] = []
    evidence: Several[Quote] = []


class Draft(Proposal):
    title: str = ""
    severity: Literal["low", "normal", "high", "critical"] = "normal"
    confidence: Literal["low", "medium", "high"] = "medium"
    enforce: Literal["", "inform", "warn", "ask", "block"] = ""
    on_read: bool = False
    keywords: Several[str] = []
    sources: Several[str] = []
    depends_on: Several[str] = []
    related: Several[str] = []


def validated(model: type[Model], given: object, what: str) -> Model:
    """`given` as a model, or an error that names the bad key of `what`."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors()[-1]
        key = f'"{first["loc"][0]}" of ' if first["loc"] else ""
        hint = f"its keys are {', '.join(model.model_fields)}"
        raise RepotectorError(one_line(f"{key}{what}: {first['msg']}"), hint) from None
