"""The periods of a trend, from a column of dates or of their own names."""

import re
from collections.abc import Collection, Mapping
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, people, quoted
from sheetaudit.inputs.assemble import Tallies
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.request import Remarks
from sheetaudit.inputs.vocabulary import periods
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.periods import Scale
from sheetaudit.model.counts import Row, summed
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import Note, Topic
from sheetaudit.model.text import fold, words
from sheetaudit.model.trend import ABOUT_PERIODS, INCOMPLETE, MOST_PERIODS, PERIODS, UNDATED
from sheetaudit.model.validation import impossible

_OF_APPLYING = r".*\b(?:appl\w+|submi\w+|received)\b.*|(?:date )?created(?: date| on| at)?|date|timestamp"
_LONG_WEEKEND = 3  # days with no application that say nothing
_FEWEST_EXPECTED = 10


class Timeline(NamedTuple):
    title: str  # of the column
    scale: Scale
    numbers: Mapping[str, int]  # each text's period

    @property
    def first(self) -> int:
        return min(self.numbers.values(), default=0)

    def labels(self) -> list[str]:
        """Empty periods too, and last the place of those who have none."""
        span = range(self.first, max(self.numbers.values(), default=-1) + 1)
        if len(span) > MOST_PERIODS:
            raise InputError(
                f"{quoted(self.title)} runs from {self.scale.name(span[0])} to {self.scale.name(span[-1])}, which is "
                f"{len(span):,} periods; the limit is {MOST_PERIODS}. Choose longer periods, or keep fewer with "
                "--from and --to or with --only."
            )
        return [*map(self.scale.name, span), UNDATED]

    def label(self, text: str) -> str:
        return self.scale.name(self.numbers[text]) if text in self.numbers else UNDATED


def scale_of_dates(table: Table, decisions: Decisions) -> Scale | None:
    """A column headed Year is meant, unless --date is given and --period is in lower case."""
    name = decisions.period or ""
    is_column = table.find(name) is not None and not (decisions.date and name.islower())
    return None if is_column else periods.UNITS.get(fold(name))


def period_column(table: Table, decisions: Decisions) -> int | None:
    if not decisions.period or scale_of_dates(table, decisions):
        return None
    if table.find(decisions.period) is None:
        raise InputError(
            f"--period is {quoted(decisions.period)}, but must be month, quarter, year or a column. "
            f"{table.columns_text()}"
        )
    return table.column(decisions.period, "--period")


def application_date(table: Table, dated: Collection[int], is_log: bool) -> int:
    """A later date, such as that of hiring, would sort people by their outcome."""
    found = [at for at in dated if is_log or re.fullmatch(_OF_APPLYING, words(table.header[at]))]
    if len(found) != 1:
        where = "to each file a column with its period" if len(table.parts) > 1 else "a column of periods"
        raise InputError(
            "--period needs --date, to say which column has the application date. If none has, add "
            f"{where}, such as 2026 Q1, and name that column with --period. {table.columns_text()}"
        )
    return found[0]


def key_beside(names: Collection[str]) -> str:
    return next(key for key in ("Period", "Time period", "Period of the trend") if fold(key) not in map(fold, names))


def of_names(title: str, texts: Collection[str], remarks: Remarks) -> Timeline:
    named = sorted(text for text in texts if text.strip() and not is_not_recorded(text))
    fitting = periods.fitting_scales(named)
    if len(fitting) != 1:
        raise InputError(f"The periods in {quoted(title)} cannot be put in order of time. {_why_not(title, named)}")
    ((scale, numbers),) = fitting.items()
    remarks.note(Topic.COHORT, f"{ABOUT_PERIODS} those in {title}, which does not say whether the last is complete.")
    return Timeline(title, scale, numbers)


def _why_not(title: str, texts: list[str]) -> str:
    advice = "Write them all like 2026-01, 2026 Q1, 2026 or FY26."
    if not texts:
        return "The column is empty."
    if not (unread := [text for text in texts if not periods.readings(text)]):
        examples = {tuple(periods.readings(text)): text for text in texts}
        return f"Such as {listed(examples.values(), 3)} are of different kinds, or could be months or years. {advice}"
    if all(map(looks_like_date, unread)):
        return f"It holds dates, so use --date {quoted(title)} with --period month, quarter or year."
    return f"{quoted(unread[0])} is not a month, quarter or year with its year. {advice} Or use --date with --period."


def of_days(title: str, scale: Scale, days: Mapping[str, date], decisions: Decisions, remarks: Remarks) -> Timeline:
    """`days` are those of the cohort."""
    if ordered := sorted(set(days.values())):
        text = f"{ABOUT_PERIODS} calendar {scale.unit}s by {title}, which runs from {ordered[0]} to {ordered[-1]}."
        remarks.note(Topic.COHORT, text)
        if _stops_early(ordered, end := scale.last_day(scale.number(ordered[-1])), decisions.to):
            remarks.note(Topic.COHORT, f"{INCOMPLETE}: the dates stop on {ordered[-1]}, and it ends on {end}.")
    return Timeline(title, scale, {text: scale.number(day) for text, day in days.items()})


def _stops_early(days: list[date], end: date, to: date | None) -> bool:
    """By --to, or by more days than ever pass between two dates."""
    longest = max(((later - day).days for day, later in pairwise(days)), default=0)
    return (to or end) < end or (end - days[-1]).days > max(longest, _LONG_WEEKEND)


def settle(tallies: Tallies, title: str) -> None:
    """Refuses periods that can give no trend, and accounts for the people who have none."""
    if PERIODS not in tallies.grids:  # nobody was counted, which has its own error
        return
    key, rows = tallies.grids[PERIODS]
    sums = summed(Row((labels[key],), counts) for labels, counts in rows)
    filled = {label: counts for (label,), counts in sums.items() if any(counts)}
    undated = filled.pop(UNDATED, None)
    if len(filled) < 2:
        found = f"only one, {next(iter(filled))}" if filled else "none"
        raise InputError(
            f"A trend needs two periods or more, and {quoted(title)} gives {found}. Choose shorter periods, add more "
            "data, or leave out --period."
        )
    _refuse_impossible_periods(tallies, key)
    if undated:
        _account_for_undated(tallies, title, undated, [sum(each) for each in zip(*filled.values(), strict=True)])
    else:
        tallies.orders[key].remove(UNDATED)


def _refuse_impossible_periods(tallies: Tallies, key: str) -> None:
    """Events that are counted when they happen follow no cohort."""
    process = tallies.process
    for name in tallies.names:
        rows = (Row((labels[name], labels[key]), counts) for labels, counts in tallies.rows)
        for labels, counts in summed(rows).items():
            if problem := impossible(process, dict(zip(process.measures, counts, strict=True))):
                raise InputError(
                    f"For {', '.join(labels)}, {problem.message}. Count each person in the period of the application."
                )


def _account_for_undated(tallies: Tallies, title: str, undated: Collection[float], dated: Collection[float]) -> None:
    (base, passed), (other_base, other_passed) = _outcomes(tallies, undated), _outcomes(tallies, dated)
    expected = base * (passed + other_passed) / max(base + other_base, 1)
    is_one_sided = passed in (0, base) or other_passed in (0, other_base)
    if base > other_base or (is_one_sided and abs(expected - passed) >= _FEWEST_EXPECTED):
        raise InputError(
            f"{quoted(title)} is blank for most people, or for those with one outcome, so its trend would mislead. "
            "Use a column that says when everyone applied."
        )
    number = people(int(max(undated)))
    text = f'{ABOUT_PERIODS} missing for {number}, who are under "{UNDATED}" on Counts and in no trend.'
    tallies.notes.append(Note(Topic.COHORT, text))


def _outcomes(tallies: Tallies, counts: Collection[float]) -> tuple[float, float]:
    step, named = tallies.process.bottom_line, dict(zip(tallies.process.measures, counts, strict=True))
    entered, withdrawn, passed = (sum(map(named.__getitem__, at)) for at in (step.entered, step.withdrawn, step.passed))
    return entered - withdrawn, passed
