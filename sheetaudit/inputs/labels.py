"""From the labels in a column to its groups: spellings, merges, bands, and what means "not recorded"."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from itertools import pairwise

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import numbers
from sheetaudit.inputs.lookalikes import likely_merges
from sheetaudit.inputs.selectors import same, splits
from sheetaudit.inputs.values import is_not_recorded, is_total, totaled
from sheetaudit.model import limits
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import ALSO, CATEGORIES, MERGES, UNRECORDED, Note
from sheetaudit.model.text import fold, tidy, words

HISPANIC = "Hispanic or Latino"
BLANK_STRATUM = "(blank)"
# Makes the error for a value of a named column, with its row where that can be found.
Refusal = Callable[[str, str, str], InputError]


def spellings(seen: Mapping[str, int]) -> dict[str, str]:
    """Each value in the commonest spelling of those that differ only by case, spacing or Unicode form."""
    votes: Counter[str] = Counter()
    for value, rows in seen.items():
        votes[tidy(value)] += rows
    best: dict[str, str] = {}
    # A tie is settled without regard to the order of rows, in favor of "Male" over "MALE" and "male".
    for text in sorted(votes, key=lambda text: (-votes[text], text.isupper() or text.islower(), text)):
        best.setdefault(same(text), text.removesuffix(".0") if re.fullmatch(r"-?\d+\.0", text) else text)
    return {value: best[same(value)] for value in seen}


class Labels:
    """The groups of some columns, given how many rows have each value."""

    def __init__(self, seen: Mapping[str, Mapping[str, int]], decisions: Decisions, inherited: frozenset[str]):
        self._seen, self._inherited = seen, inherited
        self.notes: list[Note] = []
        self.orders: dict[str, list[str]] = {}  # for bands, which are not listed alphabetically
        self._edges = dict(map(self._band_edges, decisions.bands))
        self._renamed: dict[str, dict[str, str]] = {column: {} for column in seen}
        self._known = {column: set(map(same, values)) for column, values in seen.items()}
        self._words = {column: set(map(words, values)) for column, values in seen.items()}
        for column, edges in self._edges.items():
            self._known[column] |= set(map(same, _band_names(edges)))
        for item in decisions.merge:
            self._add_merge(item)
        for item in decisions.not_recorded:
            if column_and_label := self._target(item, "not-recorded"):
                self._renamed[column_and_label[0]][same(column_and_label[1])] = NOT_RECORDED
            elif "not-recorded" not in inherited:
                self.notes.append((UNRECORDED, f"{quoted(item)} was named, but no row has it."))

    def renamed(self, column: str) -> dict[str, str]:
        """Each value after merges, in one spelling."""
        renames = self._renamed[column]
        names = spellings(self._seen[column]) if column not in self._edges else self._banded(column)
        given = {same(new): new for new in renames.values()}
        for value, name in names.items():
            visited = set()
            while (key := same(name)) in renames and key not in visited:
                visited.add(key)
                name = renames[key]
            if key in visited and same(renames[key]) != key:
                raise InputError(f"The merges of {quoted(name)} go round in a circle. Merge each into one final name.")
            names[value] = given.get(key, name)
        return names

    def groups(self, column: str, refuse: Refusal) -> dict[str, str]:
        names, unrecorded = self.renamed(column), set()
        for value, name in names.items():
            if is_not_recorded(name):
                names[value] = NOT_RECORDED
                unrecorded.add(tidy(value) or "(blank)")
            elif problem := self._problem(column, value, name):
                raise refuse(column, value, problem)
        if unrecorded := unrecorded - {NOT_RECORDED}:
            self.notes.append((UNRECORDED, f"{column}: {'; '.join(sorted(unrecorded))}."))
        for old, new in likely_merges(set(names.values()) - {NOT_RECORDED}).items():
            merge = quoted(f"{column}:{old}={new}")
            self.notes.append((ALSO, f"{old} and {new} are counted apart. If they are one group, add --merge {merge}."))
        return names

    def _problem(self, column: str, value: str, name: str) -> str:
        was_merged = same(value) in self._renamed[column]
        if column in self._edges and not was_merged and name not in self.orders[column]:
            return (
                "is not a number, so it fits no band. Use a column of numbers such as ages, or add --not-recorded "
                "for it"
            )
        if fold(name) == "na" and not was_merged:
            return (
                'may mean "not available" or "Native American". Add --not-recorded NA, or --merge "NA=Native American"'
            )
        if re.fullmatch(r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)", name):
            return f"is a spreadsheet error. Correct it, or add --not-recorded {quoted(name)}"
        if (is_total(name) or totaled(name) in self._words[column]) and not was_merged:
            return "looks like a total, not a group. Remove the row, or give the group another name with --merge"
        return f"is longer than {limits.LABEL_LENGTH} characters. Shorten it" * (len(name) > limits.LABEL_LENGTH)

    def _band_edges(self, item: str) -> tuple[str, list[Decimal]]:
        name, _, cuts = item.rpartition("=")
        column = self._column(name)
        if column is None:
            raise InputError(
                f"--bands is {quoted(item)}, but must name one of the groups' columns: {listed(self._seen)}."
            )
        edges = [edge for cut in cuts.split(",") if (edge := numbers.Notation().parse(cut)) is not None]
        if len(edges) != len(cuts.split(",")) or any(low >= high for low, high in pairwise(edges)):
            raise InputError(f"--bands is {quoted(item)}, but needs rising numbers, as in {column}=25,40.")
        self.orders[column] = _band_names(edges)
        self.notes.append((CATEGORIES, f"{column} was cut into bands at {cuts}."))
        return column, edges

    def _banded(self, column: str) -> dict[str, str]:
        notation, names = numbers.for_measurements(self._seen[column], european=False), {}
        for value in self._seen[column]:
            number = None if same(value) in self._renamed[column] else notation.parse(value)
            names[value] = (
                tidy(value) if number is None else self.orders[column][bisect_right(self._edges[column], number)]
            )
        return names

    def _add_merge(self, item: str) -> None:
        if "=" not in item or not item.rpartition("=")[2].strip():
            raise InputError(f"--merge is {quoted(item)}, but must be written OLD=NEW.")
        for old, new in splits(item):
            if target := self._target(old, "merge"):
                column, label = target
                self._renamed[column][same(label)] = tidy(new)
                self._known[column].add(same(new))
                self.notes.append((MERGES, f"{column}: {tidy(label) or '(blank)'} is counted as {tidy(new)}."))
                return
        if "merge" not in self._inherited:
            labels = listed(sorted({tidy(value) for values in self._seen.values() for value in values}), 30)
            raise InputError(f"--merge is {quoted(item)}, but no row has that label. The labels are {labels}.")

    def _target(self, text: str, option: str) -> tuple[str, str] | None:
        """The column and label that `[COL:]LABEL` means."""
        for name, label in splits(text, ":"):
            if (column := self._column(name)) and same(label) in self._known[column]:
                return column, label
        columns = [column for column, known in self._known.items() if same(text) in known]
        if len(columns) > 1:
            raise InputError(
                f"--{option} names {quoted(text)}, which is in {listed(columns)}. Put the column in front, as in "
                f"{quoted(f'{columns[0]}:{text}')}, once for each that you mean."
            )
        return (columns[0], text) if columns else None

    def _column(self, name: str) -> str | None:
        return next((column for column in self._seen if fold(column) == fold(name)), None)


def _band_names(edges: list[Decimal]) -> list[str]:
    return [f"Under {edges[0]}", *(f"{low} to under {high}" for low, high in pairwise(edges)), f"{edges[-1]} and over"]


def strata_names(seen: Mapping[str, int]) -> dict[str, str]:
    return {value: name[: limits.LABEL_LENGTH] or BLANK_STRATUM for value, name in spellings(seen).items()}
