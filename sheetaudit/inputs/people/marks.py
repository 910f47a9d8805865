"""Columns that mark some people with a yes or a date, and how the people of one lie among those of another."""

from collections.abc import Sequence

from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.statuses import MARKS, Verdict, is_yes, verdict


def marks_only_some(profile: Profile, column: int) -> bool:
    return len(set(map(is_yes, profile.values(column)))) > 1


def yeses(profile: Profile, column: int) -> int:
    return sum(rows for value, rows in profile.values(column).items() if is_yes(value))


def go_together(profile: Profile, first: int, second: int) -> bool:
    """Whether two columns split the people in the same way."""
    pairs = {(is_yes(one), is_yes(other)) for one, other in profile.together(first, second)}
    return pairs in ({(True, True), (False, False)}, {(True, False), (False, True)})


def could_mark_a_stage(profile: Profile, column: int) -> bool:
    has_marks = all(verdict(value) in (*MARKS, Verdict.BLANK) for value in profile.filled(column))
    return has_marks and not headers.mentions_loss(profile.table.header[column])


def is_nested(profile: Profile, earlier: int, later: int) -> bool:
    pairs = {(is_yes(first), is_yes(second)) for first, second in profile.together(earlier, later)}
    return (True, True) in pairs and (False, True) not in pairs


def nested_steps(profile: Profile, columns: Sequence[int]) -> list[int]:
    """Columns of which each marks only some of those whom the one before does."""
    steps = list[int]()
    for at in sorted(columns, key=lambda at: -yeses(profile, at)):
        is_a_step = not headers.mentions_loss(profile.table.header[at]) and marks_only_some(profile, at)
        if is_a_step and (not steps or is_nested(profile, steps[-1], at)):
            steps.append(at)
    return steps
