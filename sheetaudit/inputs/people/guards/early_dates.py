"""Dates that count as a decision, though they are older than the application or than the period in the title."""

import re
from collections.abc import Iterator
from datetime import timedelta

from sheetaudit.errors import InputError, people, quoted
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.people import second_look
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary.dates import fitting_formats, looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.reports import is_report_note
from sheetaudit.inputs.vocabulary.statuses import Verdict, is_yes
from sheetaudit.model.questions import Answer, Ask, Question

_FEWEST = 3
_A_YEAR, _A_MONTH = timedelta(days=366), timedelta(days=30)  # less may be late paperwork


def questions(coding: Coding) -> Iterator[Question]:
    """For an internal candidate, Hire Date is often the day that they first joined."""
    table, skipped = coding.table, {*coding.roles.decided, *ignored(coding.table, coding.decisions)}
    applied = [at for at in table.of_kind(Header.APPLIED_ON) if at not in skipped]
    columns = zip(coding.roles.decided, coding.progression.outcomes, strict=True)
    dated = [at for at, column in columns if Verdict.DATE in column.verdicts.values()]
    if not applied or not dated:
        return
    lines = list(filter(coding.keeps, second_look.with_dated_decisions(coding.scan)))
    for at in dated:
        both = [line for line in lines if looks_like_date(line.cell(at)) and looks_like_date(line.cell(applied[0]))]
        pairs = [(line.cell(at), line.cell(applied[0])) for line in both]
        internal = [pair for pair, line in zip(pairs, both, strict=True) if _is_internal(table, line)]
        if early := max(_surely_early(pairs, _A_YEAR), _surely_early(internal, _A_MONTH)):
            title, other = table.title(at), table.title(applied[0])
            text = (
                f"For at least {people(early)}, {quoted(title)} is long before {quoted(other)}, so it may not be "
                "about this application, as when an employee applies. If so, clear those dates, name a better column "
                "with --outcome, or leave such people out with --exclude."
            )
            answer = Answer("The dates do show this decision", {"ignore": (other,)})
            yield Question(Ask.DATES, title, text, [answer], {"earlier": early})


def refuse_years_before_the_title(coding: Coding) -> None:
    """Under "2025 reduction in force", someone who left in 2022 was not let go in it."""
    table, outcomes = coding.table, coding.progression.outcomes
    first = min((year for part in table.parts for text in part.captions for year in _years_in(text)), default=None)
    if first is None or not outcomes or Verdict.DATE not in outcomes[-1].verdicts.values():
        return
    lines = filter(coding.keeps, second_look.with_dated_decisions(coding.scan))
    dates = [cell for line in lines if looks_like_date(cell := line.cell(coding.roles.decided[-1]))]
    readings = fitting_formats(set(dates), None).values()
    early = min((sum(days[text].year < first for text in dates if text in days) for days in readings), default=0)
    if _FEWEST <= early < len(dates) and not coding.decisions.from_:
        raise InputError(
            f"The title of {table.name} begins with {first}, but {quoted(outcomes[-1].title)} is earlier for at least "
            f"{people(early)}. Take out anyone who had left by then, and clear other earlier dates. If they all "
            "count, delete the title."
        )


def _years_in(caption: str) -> list[int]:
    """A fiscal year, or the one that ends on some day, may begin in the year before."""
    if is_report_note(caption) or re.search(
        r"(?i)\b(?:as (?:of|at)|through|thru|to date|until|snapshot|date)\b", caption
    ):
        return []
    is_its_end = re.search(r"(?i)fy|fiscal|\bend(?:ing|ed)\b|\b(?:last|past|prior) ", caption) is not None
    return [int(year) - is_its_end for year in re.findall(r"(?<![\d#])20\d\d(?!\d)", caption)]


def _is_internal(table: Table, line: Line) -> bool:
    said = (table.title(at) if is_yes(cell) else cell for at, cell in enumerate(line.cells[: len(table.header)]))
    return any(re.search(r"(?i)\binternal\b|current employee", text) for text in said)


def _surely_early(pairs: list[tuple[str, str]], margin: timedelta) -> int:
    """How many are, however the dates may be read."""
    decided, applied = (fitting_formats({pair[side] for pair in pairs}, None).values() for side in (0, 1))
    counts = (
        sum(first[a] + margin < second[b] for a, b in pairs if a in first and b in second)
        for first in decided
        for second in applied
    )
    return min(counts, default=0)
