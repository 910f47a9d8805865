"""Every option, defined once for the command line, the decisions file and Python."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, field, fields, replace
from datetime import date as Day
from fractions import Fraction
from numbers import Number
from typing import Any, Self

from sheetaudit.errors import InputError, quoted
from sheetaudit.model import limits
from sheetaudit.model.frozen import frozen

SETTINGS = ("threshold", "alpha", "small", "min_share")
NONE = "(none)"  # as the value of a repeatable option, it clears what a decisions file has


def _text(value: Any) -> str:
    if not isinstance(value, str | Number | Day):
        raise ValueError("text")
    return str(value)


def _texts(value: Any) -> tuple[str, ...]:
    return (
        tuple(map(_text, value))
        if isinstance(value, Iterable) and not isinstance(value, str | Mapping)
        else (_text(value),)
    )


def _sequence(value: Any) -> tuple[str, ...]:
    names = tuple(name.strip() for name in (value.split(",") if isinstance(value, str) else _texts(value)))
    if not all(names):
        raise ValueError("names separated by commas")
    return names


def _levels(value: Any) -> tuple[str, ...]:
    names = _texts(value)
    if len(set(names) - {NONE}) > 2:
        raise ValueError("one column or two: jobs, then the requisitions within them")
    return names


def _column_pairs(value: Any) -> tuple[str, ...]:
    if isinstance(value, list | tuple):
        return tuple(",".join(_texts(pair)) for pair in value)
    return _texts(value)


def _assignments(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{name}={item}" for name, items in value.items() for item in _texts(items))
    return _texts(value)


def _bands(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{name}={','.join(_texts(edges))}" for name, edges in value.items())
    return _texts(value)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _day(value: Any) -> Day:
    try:
        return Day.fromisoformat(value.isoformat()[:10] if isinstance(value, Day) else _text(value))
    except ValueError:
        raise ValueError("a date written like 2026-03-31") from None


def _number(wanted: str, allowed: Callable[[Fraction], bool], whole: bool = False) -> Callable[[Any], Any]:
    def parse(value: Any) -> Fraction | int:
        text = str(value).strip()
        try:
            # Through the shortest decimal of a float, which is what a cell can hold: 0.8 means 4/5.
            number = Fraction(repr(float(text.removesuffix("%")))) / (100 if text.endswith("%") and not whole else 1)
        except ValueError:
            raise ValueError(wanted) from None
        if not allowed(number) or (whole and number.denominator != 1):
            raise ValueError(wanted)
        return int(number) if whole else number

    return parse


def _cutoff(value: Any) -> Any:
    # A score of "70%" is read as 70, so its pass mark is too.
    return _number("a number", lambda _: True)(str(value).removesuffix("%"))


def _low_or_high(value: Any) -> str:
    if str(value).lower() not in ("low", "high"):
        raise ValueError("low or high")
    return str(value).lower()


def _option(parse: Callable[[Any], Any], metavar: str, about: str, default: Any = None, *, rows: bool = True) -> Any:
    """`rows` marks a decision that needs the source's rows, which a workbook does not hold."""
    return field(default=default, metadata={"parse": parse, "metavar": metavar, "about": about, "rows": rows})


@frozen
class Decisions:
    group: tuple[str, ...] = _option(_texts, "COL", "An attribute column. The first two are also crossed.", ())
    intersect: tuple[str, ...] = _option(_column_pairs, "A,B", "Another pair of attributes to cross.", ())
    merge: tuple[str, ...] = _option(
        _assignments, "[COL:]OLD=NEW", "Rename a category, or merge it into another.", (), rows=False
    )
    not_recorded: tuple[str, ...] = _option(
        _texts, "[COL:]LABEL", 'Another label that means "not recorded".', (), rows=False
    )
    hispanic: str | None = _option(_text, "COL", "A yes/no ethnicity question: yes makes the race Hispanic or Latino.")
    reference: tuple[str, ...] = _option(
        _assignments, "COL=GROUP", "Compare with this group instead of the top one.", (), rows=False
    )
    bands: tuple[str, ...] = _option(_bands, "COL=25,40", "Cut a number such as age into bands.", ())
    as_of: Day | None = _option(_day, "YYYY-MM-DD", "The day on which to take ages, for --bands on dates of birth.")
    outcome: str | None = _option(_text, "COL", "The column that holds one decision.")
    selected: tuple[str, ...] = _option(_texts, "VALUE", "A favorable value of the outcome, or such a count.", ())
    adverse: tuple[str, ...] = _option(_texts, "VALUE", "An unfavorable value of the outcome, or such a count.", ())
    stages: tuple[str, ...] = _option(
        _sequence,
        "A,B,C",
        'A funnel in order: columns, or the values of --furthest or --event. "A + B" adds two columns of counts.',
        (),
    )
    furthest: str | None = _option(
        _text,
        "COL",
        'The column that names how far each person got. "A + B" takes B where A names no stage. "(columns)" is '
        "for a pivot of counts.",
    )
    event: str | None = _option(_text, "COL", "The stage column of a log with one row per application per stage.")
    id: str | None = _option(_text, "COL", "Rows with the same id are one application.")
    date: str | None = _option(_text, "COL", "The application date, which sets the cohort and the periods.")
    from_: Day | None = _option(_day, "YYYY-MM-DD", "The cohort's first day.")
    to: Day | None = _option(_day, "YYYY-MM-DD", "The cohort's last day.")
    date_format: str | None = _option(_text, "FORMAT", "How dates are written, such as DD/MM/YYYY or %d/%m/%Y.")
    period: str | None = _option(_text, "UNIT|COL", "Show the trend by month, quarter, year or a column of periods.")
    withdrawn: tuple[str, ...] = _option(_assignments, "COL=VALUE", "Left, or still waiting, before a decision.", ())
    only: tuple[str, ...] = _option(_assignments, "COL=VALUE", "Keep only these rows.", ())
    exclude: tuple[str, ...] = _option(_assignments, "COL=VALUE", "Leave these rows out.", ())
    ignore: tuple[str, ...] = _option(_texts, "COL", "A column that does not matter, and is not asked about.", ())
    count: str | None = _option(_text, "COL", "Each row stands for this many people.")
    by: tuple[str, ...] = _option(_levels, "COL", "Compare within each job, site or requisition. Two: jobs first.", ())
    score: str | None = _option(_text, "COL", "A tool's score.")
    cutoff: Fraction | None = _option(_cutoff, "X", "A pass mark: scores at or above it pass.")
    better: str | None = _option(_low_or_high, "low|high", "Which end of the score is the good one.")
    truth: str | None = _option(_text, "COL", "What really happened, for error rates and calibration.")
    qualified: tuple[str, ...] = _option(_texts, "VALUE", "A value of --truth that means qualified.", ())
    ll144: bool = _option(_switch, "", "Add the NYC Local Law 144 summary sheet.", False, rows=False)
    threshold: Fraction = _option(
        _number("a number above 0 and at most 1, such as 0.8", lambda x: 0 < x <= 1),
        "0.8",
        "Flag an impact ratio below this.",
        Fraction(4, 5),
        rows=False,
    )
    alpha: Fraction = _option(
        _number("a number from 0.000001 to under 1, such as 0.05", lambda x: Fraction(1, 10**6) <= x < 1),
        "0.05",
        "Call a gap significant when p is below this.",
        Fraction(1, 20),
        rows=False,
    )
    small: int = _option(
        _number("a whole number, 0 or more", lambda x: 0 <= x <= limits.COUNT, whole=True),
        "30",
        "Mark a group with fewer people than this.",
        30,
        rows=False,
    )
    min_share: Fraction = _option(
        _number("a share from 0 to under 1, such as 0.02", lambda x: 0 <= x < 1),
        "0",
        "Set aside groups under this share of the table.",
        Fraction(0),
        rows=False,
    )
    spare: int = _option(
        _number(f"a whole number from 0 to {limits.GROUPS}", lambda x: 0 <= x <= limits.GROUPS, whole=True),
        "N",
        "Blank rows for more groups.",
        0,
        rows=False,
    )
    join: str | None = _option(_text, "FILE", "Demographics kept apart, matched on the id that both files have.")
    sheet: str | None = _option(_text, "NAME", "Which sheet of a spreadsheet to read.")
    encoding: str | None = _option(_text, "NAME", "The encoding of a text file.")

    def updated(self, given: Mapping[str, Any], where: str = "") -> Self:
        """These decisions with `given` on top. `where` names the file that `given` came from."""
        changes: dict[str, Any] = {}
        for key, value in given.items():
            option = OPTIONS.get(as_key(key))
            if option is None:
                raise InputError(f"{where}{_unknown_key(key)}")
            try:
                if value is not None:
                    changes[option.name] = option.metadata["parse"](value)
            except ValueError as wanted:
                name = as_key(key) if where else f"--{as_key(key)}"
                raise InputError(f"{where}{name} is {quoted(value)}, but must be {wanted}.") from None
        for name, value in changes.items():
            if repeats(OPTIONS[as_key(name)]):
                changes[name] = tuple(item for item in dict.fromkeys(value) if item != NONE)
        return replace(self, **changes)

    def given(self) -> dict[str, Any]:
        """What differs from the defaults, as plain values that `updated` reads back."""
        return {
            key: _plain(value)
            for key, option in OPTIONS.items()
            if (value := getattr(self, option.name)) != option.default
        }


def as_key(name: str) -> str:
    return name.replace("_", "-").strip("-")


def repeats(option: Field[Any]) -> bool:
    return option.default == () and option.metadata["parse"] is not _sequence


OPTIONS = {as_key(option.name): option for option in fields(Decisions)}


def _plain(value: Any) -> Any:
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, Day):
        return value.isoformat()
    return list(value) if isinstance(value, tuple) else value


def _unknown_key(key: str) -> str:
    from difflib import get_close_matches

    near = get_close_matches(key, list(OPTIONS), 1)
    advice = f"Did you mean {quoted(near[0])}?" if near else f"The options are: {', '.join(OPTIONS)}."
    return f"{quoted(key)} is not an option. {advice}"
