"""Dates in the spellings that people use."""

from __future__ import annotations

import datetime
import re

from repotector.base.text import one_line

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>\d{4})"
_SPELLINGS = (
    rf"{_YEAR}[-/.\u2010-\u2013\u5e74](?P<month>\d\d?)[-/.\u2010-\u2013\u6708]{_DAY}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"{_DAY}[- ](?:of )?{_MONTH_NAME},?[- ]{_YEAR}",
    rf"{_MONTH_NAME} {_DAY},? {_YEAR}",
    # With slashes or hyphens, the day comes first in Europe and second in America.
    rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{_YEAR}",
    rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}",
)


def iso_date(written: str) -> str:
    """The first date in `written` as YYYY-MM-DD.

    Text that is ambiguous or no date stays as it is.
    """
    text = one_line(written, 60)
    readings: dict[int, set[str]] = {}
    for spelling in _SPELLINGS:
        found = re.search(rf"(?<!\d){spelling}(?!\d)", text.lower())
        if found and (date := _date(found)):
            readings.setdefault(found.start(), set()).add(date)
    first = readings[min(readings)] if readings else set()
    return first.pop() if len(first) == 1 else text


def _date(found: re.Match[str]) -> str:
    month = found["month"]
    number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
    try:
        return datetime.date(int(found["year"]), number, int(found["day"])).isoformat()
    except ValueError:
        return ""
