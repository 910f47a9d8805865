"""Periods as people write them, such as Q1 2026, Jan-26 and FY26, and their places in time."""

import calendar
import re
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from sheetaudit.model.text import tidy


class Scale(NamedTuple):
    """Its periods are numbered on from the year 0."""

    unit: str
    per_year: int
    pattern: str

    def name(self, number: int) -> str:
        year, part = divmod(number, self.per_year)
        return self.pattern.format(year=year, part=part + 1, next=(year + 1) % 100)

    def number(self, day: date) -> int:
        return day.year * self.per_year + (day.month - 1) * self.per_year // 12

    def last_day(self, number: int) -> date:
        year, part = divmod(number, self.per_year)
        month = (part + 1) * 12 // self.per_year
        return date(year, month, calendar.monthrange(year, month)[1])


MONTH, QUARTER = Scale("month", 12, "{year}-{part:02}"), Scale("quarter", 4, "{year} Q{part}")
_HALF, YEAR = Scale("half year", 2, "{year} H{part}"), Scale("year", 1, "{year}")
_ACROSS_YEARS = Scale("year", 1, "{year}/{next:02}")
UNITS = {scale.unit: scale for scale in (MONTH, QUARTER, YEAR)}

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_LONG, _GAP = r"(?P<year>(?:19|20)\d\d)", r"[-/.,_ ]*"
_YEAR = r"(?:(?P<fiscal>fy|fiscal(?: year)?)|cy)?[- ]?['’]?(?P<year>(?:19|20)\d\d|\d\d)"


def _either_order(part: str, year: str = _YEAR, gap: str = _GAP) -> list[str]:
    return [year + gap + part, part + gap + year]


_SPELLINGS = {
    YEAR: [rf"{_LONG}(?:\.0)?", rf"(?=[cf]){_YEAR}"],
    _ACROSS_YEARS: [rf"(?P<fiscal>fy ?)?{_LONG} ?[-/–] ?(?:19|20)?(?P<next>\d\d)"],
    _HALF: [*_either_order("h(?P<part>[12])"), f"(?P<part>[12])h{_GAP}{_YEAR}"],
    QUARTER: [
        *_either_order(r"(?:q|qtr|quarter)\.? ?(?P<part>[1-4])"),
        f"(?P<part>[1-4])(?:q|(?:st|nd|rd|th) (?:qtr|quarter)){_GAP}{_YEAR}",
    ],
    MONTH: [
        *_either_order(r"(?P<month>[a-z]{3,9})"),
        # Not 2026.1, which a spreadsheet makes of October too.
        *_either_order(r"(?P<part>\d\d?)", _LONG, "[-/ m]"),
        rf"(?P<part>\d\d?)\.{_LONG}",
        rf"{_LONG}\.?(?P<part>\d\d)",
    ],
}


def readings(text: str) -> dict[Scale, int]:
    """Each scale that a text could be on, with its number there."""
    found = {}
    for scale, patterns in _SPELLINGS.items():
        for match in filter(None, (re.fullmatch(pattern, tidy(text).lower()) for pattern in patterns)):
            parts = match.groupdict()
            if (number := _number(scale, parts)) is not None:
                found[scale._replace(pattern=f"FY{scale.pattern}") if parts.get("fiscal") else scale] = number
    return found


def _number(scale: Scale, parts: dict[str, str]) -> int | None:
    year, part = int(parts["year"]), int(parts.get("part", 1))
    if year < 100:
        year += 2000 if year < 69 else 1900
    if "month" in parts:
        part = next((at for at, name in enumerate(_MONTHS, 1) if name.startswith(parts["month"])), 0)
    if "next" in parts and int(parts["next"]) != (year + 1) % 100:
        return None
    return year * scale.per_year + part - 1 if 1 <= part <= scale.per_year else None


def fitting_scales(texts: Collection[str]) -> dict[Scale, dict[str, int]]:
    """The scales that every text is on."""
    read = {text: readings(text) for text in texts}
    shared = [scale for scale in next(iter(read.values()), {}) if all(scale in each for each in read.values())]
    return {scale: {text: each[scale] for text, each in read.items()} for scale in shared}
