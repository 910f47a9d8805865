"""Dates as people write them, one format to a column."""

import re
from collections.abc import Callable, Collection
from datetime import date, timedelta

from sheetaudit.errors import InputError, quoted
from sheetaudit.model.text import tidy

Reader = Callable[[str], date]
A_DATE = "(date)"  # stands for any date, where only having one matters

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _DAY = r"(?:19[5-9]\d|20\d\d)", r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NAME = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
# Loose enough for any format, and strict enough to refuse fillers such as 0000-00-00 and 1/1/1900.
LOOKS_LIKE_DATE = (
    rf"(?i)^\s*(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.](?:{_YEAR}|\d\d)|20\d\d[01]\d[0-3]\d"
    rf"|(?:[a-z]+,? )?(?:{_DAY}(?:st|nd|rd|th)?[- /]?{_MONTH_NAME}|{_MONTH_NAME} {_DAY}(?:st|nd|rd|th)?),?[- /]?"
    rf"(?:{_YEAR}|\d\d)|[2-6]\d{{4}}(?:[.,]\d+)?)(?:[T ,].*)?$"
)
_TIME = re.compile(r"(?:T|,? +(?:at +)?)\d{1,2}(?::.*|\.\d\d(?:\.\d\d)?| ?[AaPp][Mm])$")
_YEAR_FIRST = "YY/MM/DD"
_MOST_LIKELY_YEARS = 10
_EXCEL_EPOCH = date(1899, 12, 30)


def looks_like_date(text: str) -> bool:
    return re.match(LOOKS_LIKE_DATE, text) is not None


def _by_pattern(pattern: str) -> Reader:
    def read(text: str) -> date:
        found = re.fullmatch(pattern, text, re.IGNORECASE)
        if not found:
            raise ValueError(text)
        month, year = found["m"].lower(), int(found["y"])
        if len(found["y"]) == 2:
            year += 2000 if year < 69 else 1900
        return date(year, int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, int(found["d"]))

    return read


def _serial(text: str) -> date:
    if not re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", text):
        raise ValueError(text)
    return _EXCEL_EPOCH + timedelta(int(text[:5]))


_D, _M, _Y = r"(?P<d>\d{1,2})", r"(?P<m>\d{1,2})", r"(?P<y>\d{4}|\d\d)"
_NAMED, _NTH, _WEEKDAY = r"(?P<m>[a-z]{3,9})\.?", r"(?:st|nd|rd|th)?", r"(?:[a-z]{3,9},? )?"
_FORMATS: dict[str, Reader] = {
    "YYYY-MM-DD": _by_pattern(rf"(?P<y>\d{{4}})[-/.]{_M}[-/.]{_D}"),
    "MM/DD/YYYY": _by_pattern(f"{_M}[-/]{_D}[-/]{_Y}"),
    "DD/MM/YYYY": _by_pattern(f"{_D}[-/]{_M}[-/]{_Y}"),
    _YEAR_FIRST: _by_pattern(r"(?P<y>\d\d)[-/](?P<m>\d\d)[-/](?P<d>\d\d)"),
    "DD.MM.YYYY": _by_pattern(rf"{_D}\. ?{_M}\. ?{_Y}"),
    "DD Mon YYYY": _by_pattern(f"{_WEEKDAY}{_D}{_NTH}[- /]?{_NAMED},?[- /]?{_Y}"),
    "Mon DD, YYYY": _by_pattern(f"{_WEEKDAY}{_NAMED} {_D}{_NTH},? {_Y}"),
    "YYYYMMDD": _by_pattern(r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)"),
    "Excel serial numbers": _serial,
}
_ALIASES = {"dmy": "DD/MM/YYYY", "dayfirst": "DD/MM/YYYY", "mdy": "MM/DD/YYYY", "monthfirst": "MM/DD/YYYY"}


def _given(spelling: str) -> Reader:
    """A format such as DD/MM/YYYY or %d/%m/%Y. Only the order of its parts matters."""
    spelling = _ALIASES.get(re.sub(r"[-_ ]", "", spelling.lower()), spelling)
    order = "".join(dict.fromkeys(re.findall("[dmy]", spelling.lower().replace("%b", "m").replace("%f", "ymd"))))
    if len(order) != 3:
        raise InputError(f"--date-format is {quoted(spelling)}, but must be written like DD/MM/YYYY or %d/%m/%Y.")
    parts = {"d": _D + _NTH, "m": r"(?P<m>\d{1,2}|[a-z]{3,9})", "y": _Y}
    return _by_pattern("[-/., ]{0,2}".join(parts[part] for part in order))


def fitting_formats(texts: Collection[str], spelling: str | None) -> dict[str, dict[str, date]]:
    """The formats that read the most of a column, each with the date of every text that it reads."""
    readers = {spelling: _given(spelling)} if spelling else _FORMATS
    days = {text: _TIME.sub("", tidy(text)) for text in texts}
    read = {name: _read_all(reader, set(days.values())) for name, reader in readers.items()}
    most = max(map(len, read.values()))
    fitting = {name: dates for name, dates in read.items() if len(dates) == most}
    # Days of the month taken for years are spread over three decades.
    years = {name: len({day.year for day in dates.values()}) for name, dates in fitting.items()}
    if years.get(_YEAR_FIRST, 0) > max(_MOST_LIKELY_YEARS, min(years.values())):
        del fitting[_YEAR_FIRST]
    return {name: {text: dates[day] for text, day in days.items() if day in dates} for name, dates in fitting.items()}


def _read_all(reader: Reader, days: set[str]) -> dict[str, date]:
    dates = {}
    for day in days:
        try:
            dates[day] = reader(day)
        except ValueError:
            continue
    return dates
