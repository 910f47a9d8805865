"""Rows pasted into a workbook, counted without its formulas."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sheetaudit.errors import quoted
from sheetaudit.model.counts import NOT_RECORDED, Counts, Row
from sheetaudit.model.frozen import frozen
from sheetaudit.model.keys import Key
from sheetaudit.model.text import fold, tidy

ROWS, COLUMNS, VALUES, PAIRS = 20_000, 100, 40, 400  # what there is room for
LONGEST_PAIR = 240  # Excel's MATCH takes 255 characters
FAVORABLE, NOT_FAVORABLE, NO_DECISION = MEANINGS = ("Favorable", "Not favorable", "No decision")
RENAME, OWN_GROUP = "Rename", "Own group"
TREATMENTS = (NOT_RECORDED, RENAME, OWN_GROUP)
UNEXPLAINED, EMPTY_CELL = "Not explained yet", "(blank)"
SUFFIXES = (" (United States of America)", " (Not Hispanic or Latino)")
PUNCTUATION = "-?._/'\u2019(),"
ANY_ENDING = "*"
OUTCOMES: Key = ("pasted_outcomes", "", "")
GROUPS: Key = ("pasted_groups", "", "")
UNRECORDED: Key = ("pasted_unrecorded", "", "")
ACCOUNT: Key = ("pasted_rows", "", "")


class Words(NamedTuple):
    """What the workbook knows unasked, as lowercase letters alone. A word may end in ANY_ENDING."""

    not_recorded: Sequence[str]
    no_decision: Sequence[str]
    female: Sequence[str]  # the first that a column has names the group
    male: Sequence[str]


class Column(NamedTuple):
    """A picked column's header, and what stands in the yellow cells beside its values."""

    header: str
    choices: Sequence[str] = ()
    names: Sequence[str] = ()


class Value(NamedTuple):
    value: str
    rows: int
    counted_as: str
    choice: str  # the user's own, if there is one


def option(choice: str, header: str, value: str) -> str:
    """A choice names its column and value, so that it cannot pass for another's after a new paste."""
    return f"{choice} ({header}: {value})"


@frozen
class Pasted:
    """It is never part of a workbook's record."""

    words: Words
    group: Column
    outcome: Column
    pairs: Mapping[tuple[str, str], int]  # how many rows have each group and outcome, in the order first met

    @cached_property
    def outcomes(self) -> dict[str, Value]:
        values = _distinct(self.pairs, 1, self.outcome, MEANINGS)
        return {key: each._replace(counted_as=self._meaning(each)) for key, each in values.items()}

    def _meaning(self, each: Value) -> str:
        return each.choice or (NO_DECISION if _is_among(each.value, self.words.no_decision) else UNEXPLAINED)

    @cached_property
    def groups(self) -> dict[str, Value]:
        values = _distinct(self.pairs, 0, self.group, TREATMENTS)
        typed = [*map(tidy, self.group.names), *[""] * len(values)]
        names = [self._name(each, name) for each, name in zip(values.values(), typed, strict=False)]
        has_sexes = self._holds_sexes(names)
        return {
            key: each._replace(
                counted_as=UNEXPLAINED
                if self._is_doubtful(each, name, has_sexes)
                else self._one(name, names, has_sexes)
            )
            for (key, each), name in zip(values.items(), names, strict=True)
        }

    def _name(self, each: Value, typed: str) -> str:
        if each.choice == UNEXPLAINED or bool(typed) != (each.choice == RENAME):
            return UNEXPLAINED
        is_usual = not each.choice and _is_among(each.value, self.words.not_recorded)
        if each.choice == NOT_RECORDED or is_usual or fold(typed or each.value) == fold(NOT_RECORDED):
            return NOT_RECORDED
        return typed or each.value

    def _sex(self, name: str) -> Sequence[str]:
        return next((each for each in (self.words.female, self.words.male) if _bare(name) in each), ())

    def _holds_sexes(self, names: Sequence[str]) -> bool:
        sexes, recorded = sum(bool(self._sex(name)) for name in names), sum(name != NOT_RECORDED for name in names)
        return bool(re.search("sex|gender", self.group.header.lower())) or sexes >= max(2, recorded / 2)

    def _is_doubtful(self, each: Value, name: str, has_sexes: bool) -> bool:
        """NA may be Native American, and a code such as U or 9 may or may not be a sex."""
        is_code = has_sexes and len(fold(name)) <= 2 and not self._sex(name) and fold(name) not in ("x", "nb")
        return not each.choice and (is_code or fold(each.value) == "na")

    def _one(self, name: str, names: Sequence[str], has_sexes: bool) -> str:
        """The one spelling of a group's name."""
        if has_sexes and (sex := self._sex(name)):
            return next(other for word in sex for other in names if _bare(other) == word)
        return next(other for other in names if fold(other) == fold(name))

    @property
    def chosen_names(self) -> set[str]:
        return {each.counted_as for each in self.groups.values() if each.choice}

    def _people(self, *meanings: str) -> Counter[str]:
        people: Counter[str] = Counter()
        for (group, outcome), rows in self.pairs.items():
            if self.outcomes[fold(_shown(outcome))].counted_as in meanings:
                people[self.groups[fold(_shown(group))].counted_as] += rows
        return people

    def counts(self, blank: Counts) -> Counts:
        decided, favorable = self._people(FAVORABLE, NOT_FAVORABLE), self._people(FAVORABLE)
        names = dict.fromkeys(each.counted_as for each in self.groups.values())
        listed = [*(name for name in names if decided[name] and name != NOT_RECORDED), NOT_RECORDED]
        rows = tuple(Row((name,), (decided[name], favorable[name])) for name in listed)
        return replace(blank, blocks=(replace(blank.blocks[0], rows=rows),))

    def account(self) -> dict[str, int]:
        decided, pasted = self._people(FAVORABLE, NOT_FAVORABLE), sum(self.pairs.values())
        undecided = self._people(NO_DECISION).total()
        return {
            "rows_in_groups": decided.total() - decided[NOT_RECORDED] - decided[UNEXPLAINED],
            "rows_unrecorded": decided[NOT_RECORDED],
            "rows_undecided": undecided,
            "rows_unexplained": pasted - decided.total() - undecided + decided[UNEXPLAINED],
            "rows_pasted": pasted,
            "rows_empty": ROWS - pasted,
        }

    def faults(self) -> Iterator[str]:
        for column, values in ((self.outcome, self.outcomes), (self.group, self.groups)):
            if len(values) > VALUES:
                yield f"{quoted(column.header)} has more than {VALUES} different values."
            for each in values.values():
                if each.counted_as == UNEXPLAINED:
                    yield f"{quoted(each.value)} in {quoted(column.header)} is not explained yet."


def _distinct(
    pairs: Mapping[tuple[str, str], int], side: int, column: Column, kinds: Sequence[str]
) -> dict[str, Value]:
    spellings: dict[str, str] = {}
    rows: Counter[str] = Counter()
    for pair, number in pairs.items():
        value = _shown(pair[side])
        rows[spellings.setdefault(fold(value), value)] += number
    values = {}
    for (value, number), chosen in zip(rows.items(), [*column.choices, *[""] * len(rows)], strict=False):
        fitting = (kind for kind in kinds if chosen.lower() == option(kind, column.header, value).lower())
        values[fold(value)] = Value(value, number, "", next(fitting, UNEXPLAINED) if chosen else "")
    return values


def _shown(cell: str) -> str:
    text = tidy(cell)
    for suffix in SUFFIXES:
        text = text.replace(suffix, "")
    return text or EMPTY_CELL


def _bare(name: str) -> str:
    return fold(name).replace(".", "")


def _is_among(value: str, words: Sequence[str]) -> bool:
    letters = "".join(character for character in fold(value) if character not in PUNCTUATION)
    return any(letters.startswith(word[:-1]) if word.endswith(ANY_ENDING) else letters == word for word in words)
