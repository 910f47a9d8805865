"""Signs that the rows are employees, among whom "Selected" may mean laid off. They are reason to ask, no more."""

from collections import Counter

from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.inputs.vocabulary.statuses import Verdict, is_yes, verdict

_MOST_COLUMNS, _FEWEST_PEOPLE, _NEARLY_ALL = 200, 5, 0.9
_OF_NOT_BEING_HIRED = (Header.WITHDRAWN, Header.INELIGIBLE)


def is_everyones_hire_date(profile: Profile, column: int) -> bool:
    """That is a fact about employees, and no decision."""
    is_of_hiring = headers.stage_rank(profile.table.header[column]) == headers.HIRED
    return is_of_hiring and all(verdict(value) is Verdict.DATE for value in profile.values(column))


def may_be_listed(profile: Profile, decision: int) -> bool:
    table = profile.table
    if headers.lists_employees(table.header):
        return True
    if not any(map(headers.says_only_chosen, [table.header[decision], *profile.filled(decision)])):
        return False
    if _is_titled_a_layoff(table):
        return True
    if table.of_kind(Header.OF_APPLICANTS):
        return False
    if headers.may_list_employees(table.header) and not _speaks_of_hiring(profile, decision):
        return True
    others = [at for at in table.where(bool) if at != decision and not headers.attribute_kind(table.header[at])]
    return any(_speaks_of_layoff(profile, decision, at) for at in others[:_MOST_COLUMNS])


def is_about_a_layoff(profile: Profile, decision: int) -> bool:
    """By a title, or in a list that is not of applicants, by a header or by most of a column's values."""
    table, values = profile.table, profile.filled(decision)
    is_two_faced = headers.says_only_approved(table.header[decision]) or any(map(statuses.may_be_of_a_layoff, values))
    if not is_two_faced or any(headers.stage_rank(value) == headers.HIRED for value in values):
        return False
    if _is_titled_a_layoff(table):
        return True
    said = [*table.header, *(value for at in table.where(bool)[:_MOST_COLUMNS] for value in _mostly(table, at))]
    return not table.of_kind(Header.OF_APPLICANTS) and any(map(headers.mentions_layoff, said))


def _is_titled_a_layoff(table: Table) -> bool:
    return any(map(headers.mentions_harm, table.titles))


def _mostly(table: Table, column: int) -> list[str]:
    return [value for value, rows in Counter(table.sampled(column)).most_common(1) if 2 * rows > len(table.sample)]


def _speaks_of_hiring(profile: Profile, decision: int) -> bool:
    """Nobody is hired or made an offer by a layoff."""
    return any(headers.stage_rank(value) in (headers.OFFERED, headers.HIRED) for value in profile.filled(decision))


def _speaks_of_layoff(profile: Profile, decision: int, column: int) -> bool:
    title = profile.table.header[column]
    if headers.mentions_layoff(title) or _is_an_unfamiliar_id(profile.table, column):
        return True
    chosen, others = Counter[str](), Counter[str]()
    for (mark, value), rows in profile.together(decision, column).items():
        (chosen if is_yes(mark) else others)[value] += rows
    if any(map(headers.mentions_layoff, chosen)):
        return True
    if not chosen or not others:
        return False
    # A hire needs no reason and has no last day.
    if _share_filled(chosen) >= _NEARLY_ALL and not _share_filled(others):
        return not headers.is_kind(title, Header.AFTER_HIRING)
    is_opposite = _share_of_yeses(others) >= _NEARLY_ALL and not _share_of_yeses(chosen)
    return is_opposite and not (headers.mentions_loss(title) or headers.is_kind(title, *_OF_NOT_BEING_HIRED))


def _share_filled(values: Counter[str]) -> float:
    return sum(rows for value, rows in values.items() if verdict(value) is not Verdict.BLANK) / values.total()


def _share_of_yeses(values: Counter[str]) -> float:
    return sum(rows for value, rows in values.items() if is_yes(value)) / values.total()


def _is_an_unfamiliar_id(table: Table, column: int) -> bool:
    """Each employer has its own word for its people, so any but the plainest header over names or ids may be one."""
    if headers.is_kind(table.header[column], Header.ANYONES, Header.MEASUREMENT, Header.SCORE, Header.SOMEONE_ELSE):
        return False
    sampled = table.sampled(column)
    if len(set(sampled)) < max(_FEWEST_PEOPLE, _NEARLY_ALL * len(table.sample)):
        return False
    return all(map(_could_name_someone, sampled[:20]))


def _could_name_someone(value: str) -> bool:
    if value.isdigit():
        return True
    return len(value.split()) <= 4 and not (looks_numeric(value) or looks_like_date(value) or statuses.hint(value))
