"""From a blob's bytes to its model, in any language that has semantics."""

from __future__ import annotations

import marshal
from importlib import import_module
from typing import Any

from repotector.base.text import normalised
from repotector.languages.extraction import extract
from repotector.languages.facts import PARTIAL
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import Focus
from repotector.languages.model.semantics import Semantics
from repotector.languages.registry import Language, language_for_extension

UNREAD = FileModel(is_whole=False)


def semantics_class(language: Language) -> type[Semantics]:
    """The `SEMANTICS` in the language's folder. Only a language with a `depth` has one."""
    module = import_module(f"repotector.languages.{language.module}.semantics")
    semantics: type[Semantics] = module.SEMANTICS
    return semantics


def stored_model(data: bytes | None, variant: str) -> tuple[Any, ...]:
    """A blob's model, ready for the cache. The variant is its extension, a space and a focus."""
    if data is None:
        return UNREAD.to_plain()
    extension, _, focus = variant.partition(" ")
    language, source = language_for_extension(extension), normalised(data)
    try:
        model = semantics_class(language).extract(source, language.grammar, Focus(focus, source))
    except RecursionError:
        model = UNREAD
    except (LookupError, ValueError):
        # Around a syntax error, a node may have other children than its grammar promises.
        if extract(data, extension).state != PARTIAL:
            raise
        model = UNREAD
    return _without_credentials(model.to_plain())


def _without_credentials(plain: tuple[Any, ...]) -> tuple[Any, ...]:
    """A model holds the keys of dictionaries, and one may be a token. A digest takes its place."""
    from hashlib import shake_128

    from repotector.base.secrets.finder import find_secrets

    text = ascii(plain).encode()
    for token in {text[each.start : each.end] for each in find_secrets(text) if each.certain}:
        digest = shake_128(token).hexdigest(len(token))[: len(token)]
        plain = marshal.loads(marshal.dumps(plain).replace(token, digest.encode()))
    return plain
