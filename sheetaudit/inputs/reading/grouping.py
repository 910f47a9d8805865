"""How one row's values become its groups."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from sheetaudit.errors import InputError, people
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import cohort
from sheetaudit.inputs.reading.attributes import AGE, Attributes
from sheetaudit.inputs.reading.labels import Labels
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.vocabulary.groups import HISPANIC, is_not_recorded, says_hispanic
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.study import Topic
from sheetaudit.model.text import fold

# Between the values that several rows of a joined file give for one person.
ALSO = "\x03"
# Stands among the race's values for the label that a yes gives, so that merges apply to it too.
_ANSWERED_YES = HISPANIC + "\n"
_NOT_HISPANIC = ""
# Makes the error for a value of a column, with its row where that can be found.
Refuse = Callable[[int, str, str], InputError]


class Grouping:
    """`meanings` has, for each used column, the label of each value. `others` are columns that merges also apply to."""

    def __init__(
        self,
        table: Table,
        attributes: Attributes,
        seen: Mapping[int, Mapping[str, int]],
        request: Request,
        remarks: Remarks,
        refuse: Refuse,
        are_people: bool,
        others: Mapping[str, Mapping[str, int]] = {},
    ):
        self._attributes, self._remarks = attributes, remarks
        parts = {column: _parts(seen[column]) for column in attributes.used}
        # What each value is taken for before labels apply. Only a date of birth changes.
        taken_for = {column: {value: value for value in values} for column, values in parts.items()}
        if (births := attributes.births) is not None:
            title = table.title(births)
            taken_for[births] = cohort.ages(title, parts[births], request.decisions, remarks, partial(refuse, births))
            request = _with_age_bands(table, births, request)
        titled = {
            name: _regrouped(parts[column], taken_for[column])
            for column, name in zip(attributes.columns, attributes.names, strict=True)
        }
        if attributes.hispanic is not None:
            titled[attributes.names[attributes.race]][_ANSWERED_YES] = 0
        self.labels = Labels({**titled, **others}, request, remarks, are_people)
        named = [self.labels.groups(name) for name in attributes.names]
        if (hispanic := attributes.hispanic) is not None:
            race = named[attributes.race][_ANSWERED_YES]
            named.append({value: _hispanic(value, race, partial(refuse, hispanic)) for value in parts[hispanic]})
            remarks.note(
                Topic.CATEGORIES, f"A yes under {table.title(hispanic)} makes the race {race}, as on the EEO-1 form."
            )
        self.meanings = [
            self._agreed(table.title(column), seen[column], {v: names[taken] for v, taken in taken_for[column].items()})
            for column, names in zip(attributes.used, named, strict=True)
        ]

    def _agreed(self, title: str, seen: Mapping[str, int], labels: Mapping[str, str]) -> dict[str, str]:
        recorded = {value: {labels[part] for part in value.split(ALSO)} - {NOT_RECORDED} for value in seen}
        if conflicts := sum(seen[value] for value, found in recorded.items() if len(found) > 1):
            self._remarks.note(Topic.UNRECORDED, f"{title}: the joined file conflicts for {people(conflicts)}.")
        return {value: min(found) if len(found) == 1 else NOT_RECORDED for value, found in recorded.items()}

    def combined(self, labels: Sequence[str]) -> dict[str, str]:
        """One row's group by attribute, from the meanings of its used columns."""
        attributes = self._attributes
        groups = dict(zip(attributes.names, labels, strict=False))
        if attributes.hispanic is not None and labels[-1] not in (_NOT_HISPANIC, NOT_RECORDED):
            groups[attributes.names[attributes.race]] = labels[-1]
        return groups


def _parts(seen: Mapping[str, int]) -> Counter[str]:
    parts: Counter[str] = Counter()
    for value, number in seen.items():
        parts.update(dict.fromkeys(value.split(ALSO), number))
    return parts


def _regrouped(seen: Mapping[str, int], taken_for: Mapping[str, str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for value, number in seen.items():
        totals[taken_for[value]] += number
    return totals


def _with_age_bands(table: Table, births: int, request: Request) -> Request:
    cuts = (item.rpartition("=") for item in request.decisions.bands)
    bands = tuple(f"{AGE if table.find(name) == births else name}={edges}" for name, _, edges in cuts)
    return replace(request, decisions=replace(request.decisions, bands=bands))


def _hispanic(value: str, race: str, refuse: cohort.Refuse) -> str:
    answer = says_hispanic(value)
    if answer is not None:
        return race if answer else _NOT_HISPANIC
    if not is_not_recorded(value) and fold(value) != "na":
        raise refuse(value, "is neither yes nor no. Correct it, or leave it blank if it is not known")
    return NOT_RECORDED
