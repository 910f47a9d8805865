"""Numbers that look like counts of different people, and may be shares, running totals or a pivot's subtotals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import le

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.counts.totals import CountRow, sum_of
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.selectors import assignment, merged_into, value_key
from sheetaudit.inputs.vocabulary import groups
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import tidy, words

_RUNNING = r"\b(?:f?ytd|[qm]td|to date|cumulative|cumul|cum|running|rolling|trailing|so far)\b"
_HEADCOUNT = (
    r"\b(?:head ?counts?|hc|ftes?|employees?|employed|staff|workforce|workers|personnel|incumbents|associates)\b"
)
_FEWEST_PERIODS = 3
_MOST_OFFERED = 12


def says_running_total(text: str) -> bool:
    return re.search(_RUNNING, words(text)) is not None


def says_snapshots(title: str) -> bool:
    """Only over a column. In a caption, "as of" dates the whole report."""
    return (
        re.search(r"\b(?:as (?:of|at)|snapshot|through|thru|(?:report|run|extract) date)\b", words(title)) is not None
    )


def is_a_headcount(title: str) -> bool:
    return re.search(_HEADCOUNT, words(title)) is not None


def running_totals(title: str, by_period: Mapping[str, Sequence[CountRow]], is_said: bool) -> Question | None:
    """Year-to-date rows each count the people of the earlier ones again."""
    if len(by_period) < 2 or not (is_said or _pile_up(list(by_period.values()))):
        return None
    sizes = {label: sum_of(rows)[0] for label, rows in by_period.items()}
    fullest = max(reversed(sizes), key=sizes.__getitem__)
    answers = [
        Answer(
            f"They are running totals, so audit {fullest} alone, with no --period",
            {"only": (assignment(title, fullest),)},
        ),
        Answer("Each row counts different people, so add them up", {"ignore": (title,)}),
    ]
    text = f"The rows for {listed(sizes, 4)} in {quoted(title)} may be running totals, which count people again."
    return Question(Ask.TABLES, title, text, answers, sizes)


def refuse_mixed_totals(titles: Sequence[str]) -> None:
    """With a row for each period, neither one row nor their sum would be right for both columns."""
    running = list(filter(says_running_total, titles))
    if others := [title for title in titles if running and title not in running]:
        raise InputError(
            f"{listed(running)} seems to be a running total, and {listed(others)} does not. Give every count for its "
            "own period alone, or say in each header that it is YTD."
        )


def running_files(table: Table, title: str, rows: Sequence[CountRow], decisions: Decisions) -> Iterator[Question]:
    """Of stacked files, one that says year to date may hold the people of another."""
    files = [{row.labels: row.counts for row in rows if row.line.part == part} for part in range(len(table.parts))]
    vouched_for = merged_into(decisions)
    for part, own in zip(table.parts, files, strict=True):
        if not any(map(says_running_total, [part.name, part.sheet, *part.captions, *table.header])):
            continue
        within = next((other for other in files if other is not own and _is_within(other, own)), None)
        if within and value_key(name := tidy(next(iter(within))[0])) not in vouched_for:
            text = f"{part.name} may be a running total, with the people of another file. If so, give it alone."
            answer = Answer("They are different people, so add them up", {"merge": (f"{title}:{name}={name}",)})
            yield Question(Ask.TABLES, title, text, [answer])
            return


def _is_within(
    part: Mapping[tuple[str, ...], tuple[int, ...]], whole: Mapping[tuple[str, ...], tuple[int, ...]]
) -> bool:
    return bool(part) and all(
        labels in whole and all(map(le, counts, whole[labels])) for labels, counts in part.items()
    )


def headcounts(title: str, by_period: Mapping[str, Sequence[CountRow]], base: str) -> Question | None:
    """Applicants are new in each period. Employees are mostly the same people again."""
    if len(by_period) < 2 or not is_a_headcount(base):
        return None
    sizes = {label: sum_of(rows)[0] for label, rows in by_period.items()}
    answers = [
        Answer(f"Audit {label} alone", {"only": (assignment(title, label),)}) for label in list(sizes)[-_MOST_OFFERED:]
    ]
    answers.append(Answer("Nobody is in two periods, so add them up", {"ignore": (title,)}))
    text = (
        f"{quoted(base)} may count the same people again in each {quoted(title)}. To audit the whole time, give each "
        "group one row: everyone employed at any point, counted once, and the sum of the outcomes."
    )
    return Question(Ask.TABLES, title, text, answers, sizes)


def _pile_up(periods: Sequence[Sequence[CountRow]]) -> bool:
    """No group's count ever falls, and the whole grows about as a sum of like periods would."""
    if len(periods) < _FEWEST_PERIODS:
        return False
    periods = sorted(periods, key=lambda rows: sum_of(rows)[0])
    orders = [rows[0].order for rows in periods]
    sums = [
        {names: sum_of([row for row in rows if row.names == names]) for names in {row.names for row in rows}}
        for rows in periods
    ]
    never_fall = all(
        names in later and all(a <= b for a, b in zip(counts, later[names], strict=True))
        for earlier, later in pairwise(sums)
        for names, counts in earlier.items()
    )
    sizes = [sum_of(rows)[0] for rows in periods]
    grows = len(set(sizes)) == len(sizes) and sizes[-1] >= max(2.4, 0.6 * len(sizes)) * sizes[0]
    return never_fall and grows and orders in (sorted(orders), sorted(orders, reverse=True))


def shares(titles: Sequence[str], rows: Sequence[CountRow], has_a_base: bool) -> Iterator[Question]:
    """Give or take the rounding, every row adds up to 100, or every column does, in the table or each of its parts."""
    by_part: dict[tuple[str, ...], list[CountRow]] = {}
    for row in rows:
        by_part.setdefault(row.parts, []).append(row)
    is_down = _make_a_hundred(rows) or all(map(_make_a_hundred, by_part.values()))
    is_across = not has_a_base and _each_make_a_hundred(rows)
    if len(titles) > 1 and (is_down or is_across):
        sums = "each add up to about 100 over the groups" if is_down else "add up to 100 in every row"
        text = (
            f"{listed(titles)} {sums}, so they may be percentages. An audit needs "
            "numbers of people: if they are percentages, put the counts in their place."
        )
        answer = Answer("They are numbers of people, not percentages", {"count": "none"})
        yield Question(Ask.COUNT, titles[0], text, [answer], dict(zip(titles, sum_of(rows), strict=True)))


def _make_a_hundred(rows: Sequence[CountRow]) -> bool:
    return len(rows) > 1 and all(abs(total - 100) <= min(3, len(rows) // 2) for total in sum_of(rows))


def _each_make_a_hundred(rows: Sequence[CountRow]) -> bool:
    """An example with 100 people a group has round counts, which percentages seldom are."""
    are_round = not any(count % 5 for row in rows for count in row.counts)
    return len(rows) > 1 and not are_round and all(abs(sum(row.counts) - 100) <= 1 for row in rows)


def nested_rows(title: str, rows: Sequence[CountRow]) -> Iterator[Question]:
    """A compact pivot table lists each department, then its groups, all in one column."""
    names = [tidy(row.names[0]) for row in rows]
    tops, at = [], 0
    while at < len(rows) and names[at] and (end := _end_of_parts(rows, at)) and names.count(names[at]) == 1:
        tops.append(names[at])
        at = end
    inner = list(dict.fromkeys(name for name in names if name not in tops))
    if at < len(rows) or len(tops) < 2 or len(inner) + len(tops) == len(rows):
        return
    levels = [(inner, tops), (tops, inner)]
    answers = [
        Answer(f"Compare {listed(kept, 4)}", {"exclude": tuple(assignment(title, name) for name in others)})
        for kept, others in [level for level in levels if groups.kind_of_labels(level[0])] or levels
    ]
    text = (
        f"In {quoted(title)}, each of {listed(tops, 4)} is the total of the rows under it. To use both levels, show "
        "the pivot table in tabular form and repeat its item labels."
    )
    yield Question(Ask.TOTAL, title, text, answers, {name: rows[names.index(name)].counts[0] for name in tops})


def _end_of_parts(rows: Sequence[CountRow], at: int) -> int:
    """Where the rows end that add up to this one, or 0."""
    left = rows[at].counts
    for end in range(at + 1, len(rows)):
        left = tuple(a - b for a, b in zip(left, rows[end].counts, strict=True))
        if min(left) < 0 or not any(left):
            return 0 if any(left) else end + 1
    return 0
