"""Our own record files, which are Metatron's with further keys."""

from __future__ import annotations

import re

from repotector.base.paths import join
from repotector.base.text import one_line
from repotector.decisions import record as model
from repotector.decisions.layout import (
    CANDIDATE_FOLDER,
    CONTRACT_FOLDER,
    REJECTED_FOLDER,
    Place,
    name_of,
)
from repotector.decisions.options.names import words_of
from repotector.decisions.readers.dates import iso_date
from repotector.decisions.readers.fields import Fields
from repotector.decisions.readers.markdown import Document, from_paragraph
from repotector.decisions.record import FormatError, Problem, Record
from repotector.decisions.scope import is_file_reference

DECISION_TYPE, CONTRACT_TYPE = "Metatron Decision", "Metatron Verification"

_ENDED = {"superseded": model.SUPERSEDED, "deprecated": model.RETIRED, "retired": model.RETIRED}
_STATUS_WORDS = ("candidate", "canonical", "proposed", "accepted", "confirmed", *_ENDED)


def id_of(path: str, base: str) -> str:
    return join(base, name_of(path))


def require_known_format(fields: Fields) -> None:
    """Raises FormatError for a file of a later version of the format."""
    version = fields.text("format")
    if version.isdecimal() and int(version[:9]) > model.FORMAT_VERSION:
        raise FormatError("it was written by a later Repotector; upgrade to read it")


def require_type(fields: Fields, expected: str) -> None:
    """Reports a `type` other than `expected`."""
    if words_of(fields.text("type")) != words_of(expected):
        fields.report(f'"type" should be "{expected}"')


def read_okf(path: str, place: Place, document: Document) -> tuple[list[Record], list[Problem]]:
    """The record in one of our files. A contract is one too, so that agents can find it."""
    fields = Fields(path, place.base, document.fields)
    require_known_format(fields)
    is_contract = place.subfolder == CONTRACT_FOLDER
    if is_contract:
        rule = _checks(document)
        reason = re.sub(r"(?m)^[-*+] ", "", document.text("failure means"))
    else:
        rule = _rule(document, fields)
        reason = document.text("rationale|reason|why")
    require_type(fields, CONTRACT_TYPE if is_contract else DECISION_TYPE)
    scope = fields.scope()
    sources = tuple(_source(each, fields) for each in fields.texts("source_refs", "sources"))
    first_sentence = re.split(r"(?<=[.!?])\s|\n[ \t]*\n", rule, maxsplit=1)[0]
    severity = fields.choice("severity", (*model.SEVERITIES, "medium"), "normal")
    record = Record(
        id_of(path, place.base),
        path,
        place.base,
        status=_status(place.subfolder, fields.choice("status", _STATUS_WORDS, "")),
        kind=model.CONTRACT if is_contract else fields.choice("kind", model.KINDS, model.DECISION),
        title=fields.text("title") or document.title or one_line(first_sentence, 80),
        rule=rule,
        reason=from_paragraph(reason),
        consequences=document.text("consequences"),
        choice=one_line(first_sentence, 300),
        scope=scope,
        severity="normal" if severity == "medium" else severity,
        confidence=fields.choice("confidence", model.CONFIDENCES, "medium"),
        enforce=fields.choice("enforce", model.ENFORCEMENTS, "", if_bad=model.WARN),
        on_read=fields.flag("on_read"),
        rejected=fields.options(),
        evidence=fields.evidence(next(iter((*sources, *scope)), "")),
        sources=sources,
        keywords=fields.names("keywords", "tags"),
        supersedes=fields.names("supersedes"),
        depends_on=fields.names("depends_on"),
        related=fields.names("related_to", "related"),
        date=iso_date(fields.text("date", "created", "created_at")),
        author=fields.text("author"),
    )
    fields.texts("updated_at")  # Metatron's key, asked for so that it is not taken for a slip.
    fields.report_misspelt_keys()
    return [record], fields.problems if record.is_live else []


def _status(subfolder: str, written: str) -> str:
    """The record's status, which its folder decides.

    A key can end a record, but never confirm one.
    """
    if subfolder == REJECTED_FOLDER or (subfolder == CANDIDATE_FOLDER and written in _ENDED):
        return model.REJECTED
    return (
        model.CANDIDATE if subfolder == CANDIDATE_FOLDER else _ENDED.get(written, model.CONFIRMED)
    )


def _rule(document: Document, fields: Fields) -> str:
    if rule := from_paragraph(document.text("pattern|rule|decision")):
        return rule
    rule = document.preamble or fields.text("title") or document.title
    if not rule:
        raise FormatError('it states no rule; write one under "## Pattern"')
    fields.report('it has no "## Pattern" section')
    return rule


def _checks(document: Document) -> str:
    names = [check.title for check in document.under(document.section("checks"))]
    return f"Checks: {'; '.join(names) or 'none'}"


def _source(written: str, fields: Fields) -> str:
    path = re.sub(r"(?::\d+(?:-\d+)?|#L\d+.*)$", "", written)
    return fields.located(path) if is_file_reference(path) else written
