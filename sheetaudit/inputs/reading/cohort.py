"""The days in a column, and the cohort or the ages that they give."""

from collections.abc import Callable, Collection, Mapping
from datetime import date

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import periods
from sheetaudit.inputs.reading.request import Remarks
from sheetaudit.inputs.vocabulary import dates
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.headers import Header, is_kind
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.study import Topic
from sheetaudit.model.text import words

OUTSIDE_COHORT, NO_DATE = "dated outside the cohort", "no date, so in no cohort"
_OLDEST = 110
Days = Mapping[str, date]
# Makes the error for a value, with its row where that can be found.
Refuse = Callable[[str, str], InputError]


def date_column(table: Table, decisions: Decisions) -> int | None:
    """The column that dates the cohort and the periods or, in an event log, puts the events in order."""
    has_cohort = bool(decisions.from_ or decisions.to)
    is_log = bool(decisions.event and decisions.id)
    has_periods = periods.scale_of_dates(table, decisions) is not None
    if decisions.date:
        column = table.column(decisions.date, "--date")
        return column if has_cohort or is_log or has_periods else None
    dated = [at for at in table.of_kind(Header.DATE) if not is_kind(table.header[at], Header.BIRTH)]
    if has_periods:
        return periods.application_date(table, dated, is_log)
    if has_cohort and len(applied := [at for at in dated if is_kind(table.header[at], Header.APPLIED_ON)]) == 1:
        return applied[0]
    if has_cohort and len(dated) != 1:
        raise InputError(f"--from and --to need --date, to say which column dates the cohort. {table.columns_text()}")
    return dated[0] if len(dated) == 1 and (has_cohort or is_log) else None


def is_in_cohort(day: date, decisions: Decisions) -> bool:
    return (decisions.from_ or date.min) <= day <= (decisions.to or date.max)


def read_days(
    title: str,
    texts: Collection[str],
    deciding: Collection[str],
    effect: Callable[[Days], object],
    spelling: str | None,
    remarks: Remarks,
    refuse: Refuse,
) -> tuple[Days, str]:
    """Each text's day, and the format. Every `deciding` text must have one. Formats with the same effect are alike."""
    fitting = dates.fitting_formats(texts, spelling)
    for name, days in fitting.items():
        if unread := [text for text in deciding if text not in days]:
            others = f" like the others, which are {name}" if days else ""
            raise refuse(unread[0], f"is not a date{others}. Correct it, or name the format with --date-format")
    first = next(iter(fitting.values()))
    if any(effect(days) != effect(first) for days in fitting.values()):
        example = next(text for text in first if len({days.get(text) for days in fitting.values()}) > 1)
        answers = [
            Answer(f"{example} is {days[example]:%B %d, %Y}", {"date-format": name})
            for name, days in fitting.items()
            if example in days
        ]
        text = f"The dates in {quoted(title)} can be read in more than one order, and that changes the result."
        remarks.questions.append(Question(Ask.DATES, title, text, answers))
    return first, " or ".join(fitting)


def note_cohort(decisions: Decisions, title: str, spelling: str, remarks: Remarks) -> None:
    period = " ".join(f"{word} {day}" for word, day in (("from", decisions.from_), ("through", decisions.to)) if day)
    text = f"Applications dated {period} by {title}, read as {spelling}."
    if decisions.event and decisions.id:
        text += " The first stage's date decides, and later events count until the person applies again."
    remarks.note(Topic.COHORT, text)


def ages(title: str, texts: Collection[str], decisions: Decisions, remarks: Remarks, refuse: Refuse) -> dict[str, str]:
    """Whole years on the day of --as-of. A birthday counts."""
    today = decisions.as_of
    if "year" in words(title).split() and all(len(text.strip()) <= 4 for text in texts):
        raise InputError(
            f"{quoted(title)} has years alone, which do not give everyone's age on {today}. Use a column of whole "
            "dates, or of ages."
        )
    assert today

    def age(born: date) -> int:
        years = today.year - born.year - ((today.month, today.day) < (born.month, born.day))
        return years + 100 if years < 0 and born.year <= 2068 else years  # a year of two digits

    def effect(days: Days) -> dict[str, int]:
        return {text: age(born) for text, born in days.items()}

    known = [text for text in texts if not is_not_recorded(text) and text.strip() not in decisions.not_recorded]
    days, _ = read_days(title, known, known, effect, decisions.date_format, remarks, refuse)
    for text, born in days.items():
        if not 0 <= age(born) <= _OLDEST or (born > today and str(born.year) in text):
            raise refuse(text, "is no likely date of birth. Correct it, or name it with --not-recorded")
    remarks.note(Topic.CATEGORIES, f"Age is in whole years on {today}, from {title}.")
    return {text: str(age(days[text])) if text in days else "" for text in texts}
