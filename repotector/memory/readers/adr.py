"""Architecture decision records, in the styles of Nygard, adr-tools and MADR."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from urllib.parse import unquote

from repotector.base.text import one_line
from repotector.memory import record as model
from repotector.memory.options.names import key_of, words_of
from repotector.memory.options.phrases import option_names
from repotector.memory.readers.fields import Fields
from repotector.memory.readers.markdown import Document, Section, bullets, plain, without_comments
from repotector.memory.readers.okf import id_of
from repotector.memory.record import Option, Problem, Record
from repotector.memory.terms import terms_of

NUMBERED = r"(?i)(?:adr[-_ ]?)?\d{3,8}[-_]"

_DECISION = r"(?:\d+\. )?(?:the )?(?:decisions?|decision outcome|outcome|proposal|solution)"
_CONTEXT = r"(?:\d+\. )?(?:context.*|background|problem.*|motivation|why)"
_CONSIDERED = r"(?:considered (?:options|alternatives)|options(?: considered)?)"
_TURNED_DOWN = (
    r"(?:alternatives(?: considered)?|other (?:approaches|options)(?: considered)?"
    r"|rejected(?: (?:options|alternatives))?|alternatives? rejected)"
)
_STATUSES = (
    (r"(?<!partly )(?<!partially )super[sc]eded|replaced by", model.SUPERSEDED),
    (r"deprecated|reverted|obsolete|retired|withdrawn", model.RETIRED),
    (r"^\W*(?:rejected|declined|abandoned)", model.REJECTED),
    (r"^\W*(?:accepted|approved|adopted|agreed|decided|implemented|done|active|final|part|amend"
     r"|super[sc]edes)|^$", model.CONFIRMED),
)  # fmt: skip
_REFERENCE = r"\]\(([^()\s#]+\.md)|(?<!\[)\b(ADR[-_ ]?\d+)\b(?![^\[]*\]\()"
_NUMBERING = (
    r"(?i)^(?:(?:option|alternative)\s*(?:\d+|[A-Z])\b\s*[-\u2013\u2014:.)]*|\d+[.)]|[A-Z][.)])\s*"
)
_LEAST_LIKENESS = 0.45


def read_adr(path: str, base: str, document: Document) -> tuple[list[Record], list[Problem]]:
    name = path.rpartition("/")[2]
    is_record = re.match(NUMBERED, name) or document.section(f"status|{_DECISION}")
    if not is_record or re.fullmatch(r"(?i)[\W\d_]*(?:m?adr[-_])?template.*", name):
        return [], []
    fields = Fields(path, base, document.fields)
    status = fields.text("status") or _headline(document, "status") or document.text("status")
    status = re.sub(r"(?s)~~.*?~~", "", status)
    title = re.sub(
        r"(?i)^(?:adr[-_ ]?\d+|\d+)\s*[-\u2013.:]?\s+", "", fields.text("title") or document.title
    )
    outcome = document.section(_DECISION)
    decision = plain(outcome.text) or plain(outcome.whole) if outcome else ""
    choice, because = _chosen(decision)
    links = f"{status}\n{document.text('links|more information|related.*')}"
    superseded_by = (*fields.names("superseded_by"), *_linked(status, r"(?<!partly )super[sc]eded"))
    record = Record(
        id_of(path, base),
        path,
        base,
        model.ADR,
        model.SUPERSEDED if superseded_by else _status(status),
        title=title or name,
        rule=choice or decision or title or name,
        reason=because or plain(document.text(_CONTEXT)),
        consequences=plain(document.text("consequences")),
        choice=choice or _resolution(decision) or title,
        scope=fields.scope(),
        enforce=fields.choice("enforce", model.ENFORCEMENTS, "", if_bad=model.WARN),
        rejected=(*fields.options(), *rejected_options(document, choice or _resolution(decision))),
        keywords=fields.names("tags"),
        supersedes=(*fields.names("supersedes"), *_linked(links, "super[sc]edes|replaces")),
        superseded_by=superseded_by,
        depends_on=fields.names("depends_on"),
        related=(*fields.names("related_to"), *_linked(links, r"amend\w+|refine\w+|relate\w+")),
        date=one_line(fields.text("date") or plain(_headline(document, "date")), 40),
    )
    return [record], fields.problems


def _headline(document: Document, key: str) -> str:
    """The value of a line such as `* Status: accepted` or a table row under the title."""
    found = re.search(rf"(?im)^[-*|_ \t]*{key}[*_ \t]*[:|][*_ \t]*([^|\n]+)", document.preamble)
    return found[1] if found else ""


def _status(written: str) -> str:
    # The title of a linked record may hold any word.
    words = plain(re.sub(r"\[[^\[\]]*\]\([^()]*\)", "", written)).lower()
    return next((status for sign, status in _STATUSES if re.search(sign, words)), model.CANDIDATE)


def _linked(text: str, verb: str) -> list[str]:
    clauses = re.findall(rf"(?i)\b(?:{verb})\b([^\n;]*)", text)
    references = (pair for clause in clauses for pair in re.findall(_REFERENCE, clause, re.I))
    return [unquote(file) or number for file, number in references if "://" not in file]


def _chosen(decision: str) -> tuple[str, str]:
    """MADR's chosen option and the reason given for it."""
    found = re.search(r"(?is)chosen (?:option|alternative)s?\b\s*(?:is|:)?\s*(.*)", decision)
    if found is None:
        return "", ""
    quoted = re.match(
        r"""(?s)(["'\u201c])(.+?)["'\u201d](?=,?\s*because\b|[.,]?[ \t]*(?:\n|$))(.*)""", found[1]
    )
    choice, rest = quoted.group(2, 3) if quoted else _cut(found[1], r",?\s*\bbecause\b|\n|\.\s")
    because = re.sub(r"^[,.\s]*(?:because\b)?\s*", "", rest)
    return choice.strip(" ,"), "" if re.match(r"(?:it )?comes out best", because) else because


def _resolution(decision: str) -> str:
    """The sentence in which Nygard's style decides, or else a decision of one sentence."""
    sentences = [one_line(each, 300) for each in re.split(r"(?<=[.!?])\s|\n\s*\n", decision)]
    deciding = (
        each for each in sentences if re.match(r"(?i)we(?:'ll| will| .*\bdecided)|use ", each)
    )
    return next(deciding, sentences[0] if len(sentences) == 1 else "")


def _cut(text: str, separator: str) -> tuple[str, str]:
    head, *rest = re.split(separator, text, maxsplit=1)
    return head, "".join(rest)


def rejected_options(document: Document, choice: str) -> list[Option]:
    """What was considered and not chosen. None of it if we cannot tell which was chosen."""
    details = document.under(document.section("pros and cons.*"))
    considered = _listed(document, document.section(_CONSIDERED))
    chosen = _matching(choice, [name for name, _ in considered]) if choice else set()
    losers = [each for number, each in enumerate(considered) if chosen and number not in chosen]
    taken = set(map(key_of, option_names(choice)))
    for name, text in _listed(document, document.section(_TURNED_DOWN)):
        if taken and taken == set(map(key_of, option_names(name))):
            continue
        if _likeness(choice, name) < 0.9 and not re.search(
            r"(?i)status:?\W*(chosen|accepted)", text
        ):
            losers.append((name, text))
    return [(one_line(name), _drawbacks(name, text, details), ()) for name, text in losers]


def _listed(document: Document, section: Section | None) -> list[tuple[str, str]]:
    """Options as bullets or as subsections, each with what is said of it."""
    if section is None:
        return []
    items = [
        _cut(plain(item), r"\s+[-\u2013\u2014]\s+|:\s+")
        for item in map(_unnumbered, bullets(section.text))
    ]
    items = items or [(_unnumbered(each.title), each.whole) for each in document.under(section)]
    return [(name, text) for name, text in items if words_of(name) and not name.endswith(":")]


def _unnumbered(option: str) -> str:
    return re.sub(_NUMBERING, "", plain(option)) or option


def _matching(choice: str, options: list[str]) -> set[int]:
    """People reword the option when they choose it, name it by number, or choose several."""
    label = re.match(r"(?i)(?:option|alternative)\s*(\d+|[A-Z])\b", choice)
    named = _unnumbered(choice)
    likeness = [_likeness(named, option) for option in options]
    best = max(likeness, default=0)
    if label and best < 0.9:
        return {int(label[1]) - 1 if label[1].isdecimal() else ord(label[1].upper()) - ord("A")}
    if best == 1:
        return {likeness.index(1)}
    spelled = f" {' '.join(words_of(named))} "
    within = {n for n, option in enumerate(options) if f" {' '.join(words_of(option))} " in spelled}
    if best >= _LEAST_LIKENESS:
        return within | {likeness.index(best)}
    terms = terms_of(named)
    shared = [len(terms & terms_of(option)) for option in options]
    most = max(shared, default=0)
    is_clear = shared.count(most) == 1 and 2 * most > len(terms)
    return within | ({shared.index(most)} if is_clear else set())


def _likeness(one: str, other: str) -> float:
    first, second = words_of(one)[:40], words_of(other)[:40]
    shared = SequenceMatcher(None, first, second).ratio()
    shorter = min(len(first), len(second))
    is_start = shorter and first[:shorter] == second[:shorter]
    return max(shared, 0.8 + shared / 5 if is_start else 0)


def _drawbacks(name: str, text: str, details: list[Section]) -> str:
    closest = max(details, key=lambda each: _likeness(name, _unnumbered(each.title)), default=None)
    if closest and _likeness(name, _unnumbered(closest.title)) >= _LEAST_LIKENESS:
        text = closest.whole
    text = plain(without_comments(text))
    bad = re.findall(r"(?im)^\s*[-*]\s*(?:bad|cons?)\b[,:]?\s*(?:because\b)?\s*(.+)", text)
    is_appraisal = re.search(r"(?im)^\s*[-*]\s*good\b", text)
    return one_line("; ".join(bad) if bad or is_appraisal else text, 500)
