"""The intent's JSON Schema, as `make docs` derives it. Reading it needs no pydantic."""

from __future__ import annotations

import json
import os
from typing import Any

from repotector.intent.globs import Rule, compile_glob

SCHEMA_NAME = "intent.schema.json"
SCHEMA_FILE = os.path.join(os.path.dirname(__file__), SCHEMA_NAME)


def schema_text() -> str:
    with open(SCHEMA_FILE, encoding="utf-8") as stream:
        return stream.read()


def complete(source: bytes) -> tuple[Any, dict[str, list[Rule]]]:
    """What `validate` gives, for an intent that we wrote ourselves and that needs no checking."""
    whole = json.loads(schema_text())
    rules: dict[str, list[Rule]] = {}

    def filled(value: Any, schema: dict[str, Any]) -> Any:
        if "$ref" in schema:
            schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
        if "properties" in schema:
            keys = schema["properties"].items()
            return value | {k: filled(value.get(k, each.get("default")), each) for k, each in keys}
        if "items" in schema:
            return [filled(item, schema["items"]) for item in value]
        if schema.get("title") == "glob":
            rules[value] = compile_glob(value)
        return value

    return filled(json.loads(source), whole), rules
