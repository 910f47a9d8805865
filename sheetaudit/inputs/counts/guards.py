"""Rows of counts that may describe the same people twice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.counts.columns import period_in
from sheetaudit.inputs.counts.layout import Layout
from sheetaudit.inputs.counts.sections import columns_in_use, several_tables
from sheetaudit.inputs.counts.totals import CountRow, sum_of
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.selectors import assignment, merged_into, value_key
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.inputs.vocabulary import headers, periods, reports
from sheetaudit.inputs.vocabulary.groups import ages_within, is_not_recorded, kinds_named
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model import limits
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.text import tidy, words

_MOST_OFFERED = 8
_OF_WHICH = re.compile(r"\bof (?:which|whom)\b")


class Key(NamedTuple):
    """A column that sorts the rows, in the order of a row's labels."""

    title: str
    is_group: bool = False
    is_ignored: bool = False
    is_stratum: bool = False


def questions(section: str, keys: Sequence[Key], rows: Sequence[CountRow], decisions: Decisions) -> list[Question]:
    """Of one table."""
    asked: list[Question] = []
    names = columns_in_use(rows)
    for at, key in enumerate(keys):
        if key.is_ignored:
            continue
        by_label = rows_by_label(rows, at)
        sums = {label: sum_of(found) for label, found in by_label.items()}
        title = section if section and names == [at] else key.title
        asked += totals_in_disguise(title, sums, decisions, key.is_group, key.title)
        asked += _parts_of_other_rows(title, key, sums, decisions)
        if not asked and not key.is_group:
            asked += _plans_and_averages(key, sums)
        if not asked and not key.is_group and not key.is_stratum:
            asked += filter(None, [same_people_again(key, by_label, at)])
    if not asked and names == [0] and not decisions.group:
        asked += filter(None, [several_tables(keys[0].title, rows)])
    return asked or list(filter(None, [repeated_rows(section or keys[0].title, rows, decisions)]))


def _parts_of_other_rows(
    title: str, key: Key, sums: Mapping[str, tuple[int, ...]], decisions: Decisions
) -> Iterator[Question]:
    """A published table's "of which" rows count some of the people above them again, as 50+ does beside 40+."""
    vouched_for = merged_into(decisions)
    ages = [label for label in sums if kinds_named(label) == {"age"}]
    for label, counts in sums.items():
        is_a_part = _OF_WHICH.search(words(label)) or any(ages_within(label, other) for other in ages)
        is_a_part = is_a_part or (not key.is_group and len(sums) > 1 and words(label).endswith(" only"))
        if is_a_part and value_key(label) not in vouched_for:
            answers = [
                Answer("They are in another row too", {"exclude": (assignment(key.title, label),)}),
                Answer("It is a group of its own", {"merge": (f"{title}:{label}={label}",)})
                if key.is_group
                else Answer("These are other people", {"ignore": (key.title,)}),
            ]
            text = f"In {quoted(title)}, {quoted(label)} may count some of another row's people again."
            yield Question(Ask.TOTAL, title, text, answers, {label: counts[0]})


def said_to_include_others(table: Table, keys: Sequence[Key], rows: Sequence[CountRow]) -> Iterator[Question]:
    """As by a note that "Acme includes all units", of which only some are listed."""
    notes = [*table.captions, *(line.filled[0] for line in table.sample if len(line.filled) == 1)]
    found = (
        re.match(r"(?:note )?(.+?) (?:figures )?(?:includes?|covers?|comprises?|is the total)\b", words(n))
        for n in notes
    )
    named = {each[1] for each in found if each}
    for at, key in enumerate(keys if named else ()):
        sums = {} if key.is_group or key.is_ignored else rows_by_label(rows, at)
        sizes = {label: sum_of(own)[0] for label, own in sums.items()}
        for label in sizes:
            if words(label) in named and len(sizes) > 1 and 2 * sizes[label] >= sum(sizes.values()):
                item = (assignment(key.title, label),)
                answers = [
                    Answer("It is a total with more people than the others, so audit it alone", {"only": item}),
                    Answer("It is a total, and the others are to be audited", {"exclude": item}),
                    Answer("These are other people", {"ignore": (key.title,)}),
                ]
                text = f"A note says that {quoted(label)} in {quoted(key.title)} includes others."
                yield Question(Ask.TOTAL, key.title, text, answers, sizes)


def _plans_and_averages(key: Key, sums: Mapping[str, tuple[int, ...]]) -> Iterator[Question]:
    """Beside real periods or sources. A job or a rating may well have such a name."""
    doubtful = [label for label in sums if reports.is_no_actual_count(label)]
    if (
        len(doubtful) < len(sums)
        and not headers.is_kind(key.title, Header.STRATUM)
        and "rating" not in words(key.title)
    ):
        for label in doubtful:
            answers = [
                Answer("Leave it out", {"exclude": (assignment(key.title, label),)}),
                Answer("They are real, and other people", {"ignore": (key.title,)}),
            ]
            for other in (other for other in sums if other != label and label.startswith(other)):
                instead = {"exclude": (assignment(key.title, other),), "ignore": (key.title,)}
                answers.insert(1, Answer(f"It replaces {other}", instead))
            text = f"In {quoted(key.title)}, {quoted(label)} may be a plan, an average, or the same people again."
            yield Question(Ask.TOTAL, key.title, text, answers, {name: counts[0] for name, counts in sums.items()})


def rows_by_label(rows: Sequence[CountRow], at: int) -> dict[str, list[CountRow]]:
    spelled: dict[str, str] = {}
    by_label: dict[str, list[CountRow]] = {}
    for row in rows:
        by_label.setdefault(spelled.setdefault(value_key(row.labels[at]), tidy(row.labels[at])), []).append(row)
    return by_label


def same_people_again(key: Key, by_label: dict[str, list[CountRow]], at: int) -> Question | None:
    """Rows for each job or quarter can be added up. Rows for each stage or tool cannot, nor any that are unfamiliar."""
    is_usual = headers.is_kind(key.title, Header.STRATUM, Header.PERIOD, Header.DATE) or headers.attribute_kind(
        key.title
    )
    if len(by_label) < 2 or is_usual:
        return None
    sums = {label: sum_of(rows) for label, rows in by_label.items()}
    are_stages = sum(headers.stage_rank(label) is not None for label in by_label) > 1
    are_linked = len(sums) <= limits.STAGES and any(
        first[0] >= limits.FEW_PEOPLE and first[0] in (second[0], second[-1])
        for first, second in permutations(sums.values(), 2)
    )
    is_doubtful = are_stages or are_linked or headers.is_kind(key.title, Header.REPEAT)
    are_periods = periods.fitting_scales(sums) or all(map(period_in, sums))
    if not is_doubtful and (are_periods or headers.is_kind(key.title, Header.SHARES_PEOPLE_OUT)):
        return None
    answers = [
        Answer(f"Audit {label}", {"only": (assignment(key.title, label),)}) for label in list(sums)[:_MOST_OFFERED]
    ]
    answers.append(Answer("They are different people, so add them up", {"ignore": (key.title,)}))
    if not are_stages and periods.fitting_scales(sums):
        answers.append(Answer("They are periods, so add them up and show the trend", {"period": key.title}))
    text = f"Each group has rows for {listed(sums, 4)} in {quoted(key.title)}, which may count the same people again."
    return Question(Ask.TABLES, key.title, text, answers, {label: counts[0] for label, counts in sums.items()})


def repeated_rows(title: str, rows: Sequence[CountRow], decisions: Decisions) -> Question | None:
    """Rows of one group that nothing tells apart are added up, unless their numbers show the same people."""
    vouched_for = merged_into(decisions)
    earlier: dict[tuple[object, ...], CountRow] = {}
    repeats = {}
    for row in rows:
        before = earlier.setdefault((row.line.part, *map(value_key, row.labels)), row)
        is_linked = row.counts[0] >= limits.FEW_PEOPLE and row.counts[0] in (before.counts[0], before.counts[-1])
        name = tidy(row.names[0])
        if before is not row and is_linked and not is_not_recorded(name) and value_key(name) not in vouched_for:
            repeats[name] = row.counts[0]
    if not repeats:
        return None
    answer = Answer(
        "They are different people, so add them up", {"merge": tuple(f"{title}:{name}={name}" for name in repeats)}
    )
    text = (
        f"{listed(repeats, 4)} has several rows, whose numbers suggest the same people. If so, remove the repeats, or "
        "add a column that tells them apart."
    )
    return Question(Ask.TABLES, title, text, [answer], repeats)


def unclear_base(table: Table, layout: Layout, rows: Sequence[CountRow]) -> Iterator[Question]:
    """Those selected and those rejected should make up the applicants."""
    if layout.rejected is None or len(layout.stages) < 2:
        return
    unexplained = {
        row.name: row.counts[0] - sum(row.counts[1:]) for row in rows if row.counts[0] != sum(row.counts[1:])
    }
    if unexplained:
        base, selected, rejected = map(table.title, [*layout.stages, layout.rejected])
        answers = [
            Answer(f"Everyone under {base} is in the base", {"ignore": (rejected,)}),
            Answer("Only those with a decision are", {"ignore": (base,)}),
        ]
        text = f"{quoted(selected)} and {quoted(rejected)} do not add up to {quoted(base)}. These many are left over."
        yield Question(Ask.CONTRADICTION, rejected, text, answers, unexplained)
