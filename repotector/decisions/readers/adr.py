"""Architecture decision records, in the styles of Nygard, adr-tools and MADR."""

from __future__ import annotations

import re
from urllib.parse import unquote

from repotector.base.text import one_line
from repotector.decisions import record as model
from repotector.decisions.readers.alternatives import (
    cut,
    rejected_options,
    spelled_out,
    unbracketed,
)
from repotector.decisions.readers.dates import iso_date
from repotector.decisions.readers.fields import Fields
from repotector.decisions.readers.markdown import Document, plain
from repotector.decisions.readers.okf import id_of
from repotector.decisions.readers.statuses import status_of, without_struck_out
from repotector.decisions.record import Problem, Record

NUMBERED = r"(?i)(?:adr[-_ ]?)?\d{3,8}[-_]"

_DECISION = r"(?:the )?(?:decisions?|decision outcome|outcome|proposal|solution)"
_CONTEXT = r"context.*|background|problem.*|motivation|why"
_TITLE_NUMBER = r"(?i)^(?:adr[-_ ]?\d+|\d+)(?:\s*[-\u2013\u2014.:])?\s+"
_WAS_CHOSEN = r"(?i)(?:the )?(.+?) (?:was|is|has been) (?:chosen|selected)\b"
_HEADLINE = r"(?im)^[^a-z\n]*+{}[*_ \t]*+[:|\uff1a][*_ \t]*+([^|\n]+)"
_LABEL = r"(?im)^[^a-z\n]*+{}[*_: \t]*+\n\s*+(.+)"
_REFERENCE = r"\]\(([^()\s#]+\.(?:md|markdown))|(?<!\[)\b(ADR[-_ ]?\d+)\b(?![^\[]{0,300}\]\()"
_QUOTED = (
    r"""(?s)["'\u201c\u201e\u2018\xab](.+?)["'\u201d\u201c\u2019\xbb]"""
    r"(?=,?\s*+because\b|[.,]?[ \t]*(?:\n|$))(.*)"
)
_DECIDES = (
    r"(?i)^we(?:['\u2019]ll| will)\b(?! (?:not|be able|need|have to)\b)|^use "
    r"|\b(?:we|team)(?: have| has)? (?:decided|chosen?|selected|agreed)\b|\bdecision\b.* made to\b"
)


def read_adr(path: str, base: str, document: Document) -> tuple[list[Record], list[Problem]]:
    """The ADR in a file. A template or another note in the same folder gives none."""
    name = path.rpartition("/")[2]
    is_record = re.match(NUMBERED, name) or document.section(f"status|{_DECISION}")
    if not is_record or re.fullmatch(r"(?i)[\W\d_]*(?:m?adr[-_])?template.*", name):
        return [], []
    fields = Fields(path, base, document.fields)
    written_status = fields.text("status") or _headline(document, "status")
    status = without_struck_out(written_status)
    title = re.sub(_TITLE_NUMBER, "", fields.text("title") or document.title)
    outcome = document.section(_DECISION)
    decision = (plain(outcome.text) or plain(outcome.whole)) if outcome else ""
    choice, because = _chosen(decision)
    resolution = choice or _resolution(decision)
    links = f"{status}\n{document.text('links|more information|related.*')}"
    superseded_by = (*fields.names("superseded_by"), *_linked(status, r"(?<!partly )super[sc]eded"))
    record = Record(
        id_of(path, base),
        path,
        base,
        model.ADR,
        model.SUPERSEDED if superseded_by else status_of(written_status),
        title=title or name,
        rule=spelled_out(document, choice) or decision or title or name,
        reason=because or plain(document.text(_CONTEXT)),
        consequences=plain(document.text("consequences")),
        choice=spelled_out(document, resolution) or title,
        scope=fields.scope(),
        enforce=fields.choice("enforce", model.ENFORCEMENTS, "", if_bad=model.WARN),
        rejected=(*fields.options(), *rejected_options(document, resolution)),
        keywords=fields.names("tags"),
        supersedes=(*fields.names("supersedes"), *_linked(links, "super[sc]edes|replaces")),
        superseded_by=superseded_by,
        depends_on=fields.names("depends_on"),
        related=(*fields.names("related_to"), *_linked(links, r"amend\w+|refine\w+|relate\w+")),
        date=iso_date(fields.text("date") or plain(_headline(document, "date"))),
    )
    return [record], fields.problems


def _headline(document: Document, key: str) -> str:
    """The value of a line such as `* Status: accepted`, of a table's cell, or of a section."""
    table = re.search(r"(?m)^(\|.*)\n\|[-:| \t]+\n(\|.*)", document.preamble)
    heads, cells = (plain(row).split("|") for row in (table.groups() if table else ("", "")))
    columns = {head.strip().lower(): cell.strip() for head, cell in zip(heads, cells, strict=False)}
    if key in columns and not re.fullmatch("(?i)status|date|deciders|authors?", columns[key]):
        return columns[key]
    titles = [each.title for each in document.sections if each.level > 1]
    found = re.search(_HEADLINE.format(key), "\n".join([document.preamble, *titles]))
    found = found or re.search(_LABEL.format(key), document.preamble)
    return found[1] if found else document.text(key)


def _linked(text: str, verb: str) -> list[str]:
    clauses = re.findall(rf"(?i)\b(?:{verb})\b([^\n;]*)", text)
    references = (pair for clause in clauses for pair in re.findall(_REFERENCE, clause, re.I))
    return [unquote(file) or number for file, number in references if "://" not in file]


def _chosen(decision: str) -> tuple[str, str]:
    """MADR's chosen option and the reason given for it."""
    found = re.search(r"(?is)chosen\s+(?:option|alternative)s?\b\s*(?:is\b)?:?\s*(.*)", decision)
    if found is None:
        return "", ""
    quoted = re.match(_QUOTED, found[1])
    choice, rest = quoted.groups() if quoted else cut(found[1], r"\bbecause\b|\n|\.\s")
    because = re.sub(r"^[,.\s]*(?:because\b)?\s*", "", rest)
    says_nothing = re.match(r"(?:it )?comes out best", because)
    return unbracketed(choice).strip(" ,\t"), "" if says_nothing else because


def _resolution(decision: str) -> str:
    """The sentence in which Nygard's style decides, or else a decision of one sentence."""
    sentences = [one_line(each, 300) for each in re.split(r"(?<=[.!?])\s|\n[ \t]*+\n", decision)]
    if passive := re.match(_WAS_CHOSEN, sentences[0]):
        return passive[1]
    deciding = (each for each in sentences if re.search(_DECIDES, each))
    return next(deciding, sentences[0] if len(sentences) == 1 else "")
