"""Which columns hold the groups, and how one row's values become its labels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import headers, values
from sheetaudit.inputs.labels import HISPANIC, Labels, Refusal
from sheetaudit.inputs.numbers import looks_numeric
from sheetaudit.inputs.selectors import splits
from sheetaudit.inputs.table import Table
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import CATEGORIES
from sheetaudit.model.text import fold, words

# Stands among the race's values for the label that a yes gives, so that merges apply to it too.
_ANSWERED_YES = HISPANIC + "\n"


@dataclass(frozen=True)
class Attributes:
    columns: list[int]
    hispanic: int | None = None
    race: int = 0  # the position of the race among `columns`, where there is a Hispanic question

    @property
    def used(self) -> list[int]:
        return self.columns + ([] if self.hispanic is None else [self.hispanic])


def is_declined(table: Table, name: str | None) -> bool:
    """ "none" answers a question about a column with no."""
    return name is not None and fold(name) == "none" and table.find(name) is None


def kind_of(title: str, labels: Collection[str]) -> str | None:
    """ "sex" or "race", by the header or else by the labels."""
    if (kind := headers.attribute_kind(title)) in ("sex", "race"):
        return kind
    named = [kind for label in set(map(words, labels)) for kind in values.kinds_named(label)]
    is_race, is_sex = named.count("race") > 1, named.count("sex") > 1
    return None if is_race == is_sex else "race" if is_race else "sex"


def choose(table: Table, decisions: Decisions, taken: Collection[int], is_counts: bool) -> Attributes:
    hispanic = None
    if decisions.hispanic and not is_declined(table, decisions.hispanic):
        hispanic = table.column(decisions.hispanic, "--hispanic")
    columns = [table.column(name, "--group") for name in decisions.group]
    if not columns:
        columns = _recognized(table, {*taken, *([] if hispanic is None else [hispanic])}, is_counts)
        columns += [table.column(item.rpartition("=")[0] or item, "--bands") for item in decisions.bands]
    columns += [
        table.column(name, "--intersect") for pair in decisions.intersect for name in pair_of(pair, table.header)
    ]
    columns = list(dict.fromkeys(columns))
    if not columns:
        raise InputError(
            f"No column of groups, such as Sex or Race, was recognized. Name it with --group. {table.columns_text()}"
        )
    if clash := [column for column in columns if column in taken]:
        raise InputError(f"{quoted(table.title(clash[0]))} cannot hold the groups and serve another option too.")
    races = [
        at
        for at, column in enumerate(columns)
        if column != hispanic and kind_of(table.title(column), table.sampled(column)) == "race"
    ]
    if hispanic is not None and not races:
        raise InputError("--hispanic needs a race column among the groups. Name it with --group.")
    if races and not decisions.hispanic:
        _ask_about_hispanic(table, {*taken, *(columns if decisions.group else [])}, [columns[at] for at in races])
    return Attributes(columns, hispanic, races[0] if races else 0)


def pair_of(text: str, names: Sequence[str]) -> tuple[str, str]:
    known = set(map(fold, names))
    cuts = list(splits(text, ","))
    pair = next((cut for cut in cuts if set(map(fold, cut)) <= known), cuts[0] if len(cuts) == 1 else None)
    if pair is None or fold(pair[0]) == fold(pair[1]):
        raise InputError(f"--intersect is {quoted(text)}, but must name two columns, as in Sex,Race.")
    return pair


def _recognized(table: Table, taken: Collection[int], is_counts: bool) -> list[int]:
    kinds = {column: headers.attribute_kind(table.header[column]) for column in table.where(headers.attribute_kind)}
    kinds = {column: kind for column, kind in kinds.items() if column not in taken}
    if not is_counts:
        # A raw age needs --bands, and beside Sex or Race a "Category" is more likely the job's.
        specific = {
            column: kind for column, kind in kinds.items() if kind != "group" and not _is_measurement(table, column)
        }
        kinds = (
            specific
            if {"sex", "race"} & set(specific.values())
            else specific | {c: k for c, k in kinds.items() if k == "group"}
        )
    if len(sexes := [table.title(column) for column, kind in kinds.items() if kind == "sex"]) > 1:
        raise InputError(f"Both {listed(sexes)} could hold the sex. Name the columns to compare with --group.")
    if is_counts and not kinds:
        return [at for at in range(len(table.header)) if at not in taken and table.sampled(at)][:1]
    firsts = [next((column for column, other in kinds.items() if other == kind), None) for kind in ("sex", "race")]
    return sorted(kinds, key=lambda column: (len(kinds) > 2 and column not in firsts, column))


def _is_measurement(table: Table, column: int) -> bool:
    sampled = table.sampled(column)
    return words(table.header[column]) == "age" and sum(map(looks_numeric, sampled)) > len(sampled) / 2


def asks_about_hispanic(table: Table, column: int) -> bool:
    if headers.attribute_kind(table.header[column]) != "race":
        return headers.is_kind(table.header[column], "hispanic")
    answers = {values.says_hispanic(value) for value in set(table.sampled(column)) if not values.is_not_recorded(value)}
    return True in answers and None not in answers


def _ask_about_hispanic(table: Table, taken: Collection[int], races: Sequence[int]) -> None:
    for column in table.where(bool):
        if column not in taken and [column] != races and asks_about_hispanic(table, column):
            raise InputError(
                f"The column {quoted(table.title(column))} asks about Hispanic ethnicity apart from race, which "
                f"changes the groups. Add --hispanic {quoted(table.title(column))} to count a yes as {HISPANIC}, as "
                "the EEO-1 form does, or --hispanic none to leave it out."
            )


def interpret(
    attributes: Attributes, table: Table, seen: Mapping[int, Mapping[str, int]], refuse: Refusal, labels: Labels
) -> list[dict[str, str]]:
    """For each used column, what its values become. For the Hispanic question a yes is the race, and a no is ""."""
    meanings = [labels.groups(table.title(column), refuse) for column in attributes.columns]
    if attributes.hispanic is not None:
        title, race = table.title(attributes.hispanic), meanings[attributes.race].pop(_ANSWERED_YES)
        answers = {}
        for value in seen[attributes.hispanic]:
            answer = values.says_hispanic(value)
            if answer is None and not values.is_not_recorded(value) and fold(value) != "na":
                raise refuse(title, value, "is neither yes nor no. Correct it, or leave it blank if it is not known")
            answers[value] = "" if answer is False else race if answer else NOT_RECORDED
        meanings.append(answers)
        labels.notes.append((CATEGORIES, f"A yes under {title} makes the race {race}, as on the EEO-1 form."))
    return meanings


def values_by_title(
    attributes: Attributes, table: Table, seen: Mapping[int, Mapping[str, int]]
) -> dict[str, Mapping[str, int]]:
    titled = {table.title(column): seen[column] for column in attributes.columns}
    if attributes.hispanic is not None:
        race = table.title(attributes.columns[attributes.race])
        titled[race] = {**titled[race], _ANSWERED_YES: 1}
    return titled


def combine(attributes: Attributes, labels: Sequence[str]) -> tuple[str, ...]:
    """One row's groups, from the meanings of its used columns."""
    groups = list(labels[: len(attributes.columns)])
    if attributes.hispanic is not None and labels[-1] not in ("", NOT_RECORDED):
        groups[attributes.race] = labels[-1]
    return tuple(groups)
