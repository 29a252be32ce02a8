"""What a tool declares, and how that looks to a client."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from mcp import types
from pydantic import BaseModel, ConfigDict

from repotector.operations.result import Result
from repotector.server import tools
from repotector.workspace.workspace import Workspace


class Strict(BaseModel):
    """The base of every argument model, so that a misspelt key is refused and not dropped."""

    model_config = ConfigDict(extra="forbid")


class Arguments(Strict):
    visit: str = ""


class Call(NamedTuple):
    workspace: Workspace
    """The visit's own worktree, which need not be the one the server started in."""
    visit: str
    """The id of an open visit. For the tool that opens one: the id it was given, if any."""


Model = TypeVar("Model", bound=Arguments)

READS, WRITES, OPENS_VISIT, ENDS_VISIT = "reads", "writes", "opens visit", "ends visit"


class Tool(NamedTuple, Generic[Model]):
    name: str
    description: str
    arguments: type[Model]
    run: Callable[[Call, Model], Result]
    """Runs the tool. It imports its operation only when called, so that the server starts
    quickly."""
    effect: str = READS
    """READS, WRITES, OPENS_VISIT or ENDS_VISIT. The tool that opens a visit runs in the worktree
    at its `cwd` argument, and its result has a `visit`."""

    def listing(self) -> types.Tool:
        # Codex cancels a tool that is neither read-only nor both harmless and local.
        hints = (
            types.ToolAnnotations(read_only_hint=True)
            if self.effect == READS
            else types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
        )
        schema = self.arguments.model_json_schema()
        listing = types.Tool(
            name=self.name,
            description=self.description,
            input_schema=_compact(schema, schema.get("$defs", {})),
            annotations=hints,
        )
        if self.effect == OPENS_VISIT:
            listing.meta = {"anthropic/alwaysLoad": True}
        return listing


class Prompt(NamedTuple):
    name: str
    description: str
    text: Callable[[], str]


def declared(kind: str) -> dict[str, Any]:
    """Every module's `TOOLS` or `PROMPTS`, by name."""
    names = (module.name for module in pkgutil.iter_modules(tools.__path__))
    modules = (import_module(f"{tools.__name__}.{name}") for name in names)
    return {each.name: each for module in modules for each in getattr(module, kind, ())}


_KEPT = ("type", "enum", "required", "description")


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """The schema cut down to what an agent needs, since the tool list costs tokens in every
    request. The limits that are left out are still checked on a call."""
    if "$ref" in schema:
        target = definitions[schema["$ref"].rpartition("/")[2]]
        return _compact(target, definitions)
    is_model = "properties" in schema
    kept = {key: schema[key] for key in _KEPT if key in schema}
    if is_model:
        kept.pop("description", None)
        properties = schema["properties"].items()
        kept["properties"] = {name: _compact(each, definitions) for name, each in properties}
    if "items" in schema:
        kept["items"] = _compact(schema["items"], definitions)
    options = [_compact(o, definitions) for o in schema.get("anyOf", ()) if o.get("type") != "null"]
    if options:
        kept |= options[0] if len(options) == 1 else {"anyOf": options}
    return kept
