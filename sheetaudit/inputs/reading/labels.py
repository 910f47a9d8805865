"""From the labels in a column to its groups: spellings, merges, bands, and what means "not recorded"."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import pairwise

from sheetaudit.errors import InputError, listed, people, plural, quoted
from sheetaudit.inputs.reading import label_guards, privacy
from sheetaudit.inputs.reading.request import WITHHELD, Remarks, Request
from sheetaudit.inputs.reading.selectors import BLANK, holds_sexes, splits, value_key
from sheetaudit.inputs.vocabulary import headers, numbers
from sheetaudit.inputs.vocabulary.groups import is_not_recorded, sex_of, without_suffixes
from sheetaudit.model import limits
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.study import Topic
from sheetaudit.model.text import fold, tidy

RARE = "Other (rare answers)"
_NO_AGE = 99  # like 0, it fills the place of one that is not known


def spellings(seen: Mapping[str, int]) -> dict[str, str]:
    """Each value in the commonest spelling of those that differ only by case, spacing, Unicode form or a suffix."""
    votes: Counter[str] = Counter()
    for value, rows in seen.items():
        votes[without_suffixes(value)] += rows
    best = {"": ""}
    # A tie is settled without regard to the order of rows, in favor of "Male" over "MALE" and "male".
    for text in sorted(votes, key=lambda text: (-votes[text], text.isupper() or text.islower(), text)):
        best.setdefault(value_key(text), text.removesuffix(".0") if re.fullmatch(r"-?\d+\.0", text) else text)
    return {value: best[value_key(value)] for value in seen}


def strata_names(seen: Mapping[str, int], are_people: bool) -> dict[str, str]:
    """A remark that one person has in place of a job stays a stratum, but is not quoted."""
    names = {value: name[: limits.LABEL_LENGTH] or BLANK for value, name in spellings(seen).items()}
    remarks = sorted({names[value] for value in privacy.free_text(seen, fewer_than=2)}) if are_people else []
    numbered = {name: f"Rare value {number}" for number, name in enumerate(remarks, 1)}
    return {value: numbered.get(name, name) for value, name in names.items()}


def too_many_groups(name: str, number: int, is_all: bool = True) -> InputError:
    return InputError(
        f"{quoted(name)} has {number:,} groups{'' if is_all else ' or more'}; the limit is {limits.GROUPS} a table. "
        "Choose another column with --group, or use --merge or --bands."
    )


class Labels:
    """The groups of some columns, given how many have each value. Rare text is kept back where rows are people."""

    def __init__(self, seen: Mapping[str, Mapping[str, int]], request: Request, remarks: Remarks, are_people: bool):
        self._seen, self._request, self._remarks, self._are_people = seen, request, remarks, are_people
        self.orders: dict[str, list[str]] = {}  # for bands, which are not listed alphabetically
        self._edges = dict(map(self._band_edges, request.decisions.bands))
        self._renames: dict[str, dict[str, str]] = {column: {} for column in seen}
        self._known = {
            column: set(map(value_key, [*values, *self.orders.get(column, [])])) for column, values in seen.items()
        }
        self._private = {column: privacy.unquotable(values) if are_people else set() for column, values in seen.items()}
        for item in request.decisions.merge:
            self._add_merge(item)
        for item in request.decisions.not_recorded:
            self._add_not_recorded(item)

    def renamed(self, column: str) -> dict[str, str]:
        """Each value after merges, in one spelling."""
        renames = self._renames[column]
        names = self._banded(column) if column in self._edges else spellings(self._seen[column])
        has_sexes = holds_sexes(column, names.values())
        if has_sexes:
            one_each = _one_name_a_sex(names.values(), preferred=())
            names = {value: name if value_key(name) in renames else one_each[name] for value, name in names.items()}
        given = {value_key(new): new for new in renames.values()}
        names = {value: _followed(name, renames) for value, name in names.items()}
        names = {value: given.get(value_key(name), name) for value, name in names.items()}
        if has_sexes:
            one_each = _one_name_a_sex(names.values(), preferred=given.values())
            names = {value: one_each[name] for value, name in names.items()}
        return names

    def groups(self, column: str, vouched_for: Collection[str] = ()) -> dict[str, str]:
        seen, names = self._seen[column], self.renamed(column)
        self._note_sexes(column, names)
        unrecorded = [value for value, name in names.items() if is_not_recorded(name)]
        self._note_unrecorded(column, unrecorded)
        names |= dict.fromkeys(unrecorded, NOT_RECORDED)
        settled = {names[value] for value in seen if value_key(value) in self._renames[column]}
        settled |= {*self._renames[column].values(), *vouched_for}
        sizes = _sizes(seen, names)
        if len(sizes) > limits.GROUPS:
            raise too_many_groups(column, len(sizes))
        kept_apart = {new for old, new in self._renames[column].items() if old == value_key(new)}
        kept_apart |= set(vouched_for)
        hides_rare = self._are_people and column not in self._edges
        rare = privacy.free_text(sizes) - settled if hides_rare else set()
        shown = _sizes(seen, _as_rare(names, rare))
        column_labels = label_guards.Column(column, shown, settled | {RARE}, kept_apart, self.orders.get(column))
        several = label_guards.several_races(column_labels._replace(sizes=sizes)) if self._are_people else None
        questions = [several] if several else list(label_guards.questions(column_labels))
        self._remarks.questions += questions
        if hides_rare and not questions:  # a stray word may first have to be settled as a typo or a code
            rare |= privacy.stray_words(sizes) - settled
        self._note_rare(column, [sizes[label] for label in rare])
        return _as_rare(names, rare)

    def _note_rare(self, column: str, sizes: Collection[int]) -> None:
        if sizes:
            answers = f"{plural(len(sizes), 'answer')} in free text, from {people(sum(sizes))}"
            self._remarks.note(Topic.MERGES, f"{column}: {answers}, counted as {RARE}.")

    def _note_sexes(self, column: str, names: Mapping[str, str]) -> None:
        merged = {
            f"{column}: {tidy(value).capitalize()} is counted as {name}."
            for value, name in names.items()
            if sex_of(value) and value_key(value) != value_key(name) and value_key(value) not in self._renames[column]
        }
        for text in sorted(merged):
            self._remarks.note(Topic.MERGES, text)

    def _note_unrecorded(self, column: str, values: Collection[str]) -> None:
        private = [value for value in values if value in self._private[column]]
        shown = sorted({tidy(value) or BLANK for value in values if value not in private} - {NOT_RECORDED})
        if private:
            shown.append(plural(len(private), "rare answer"))
        if shown:
            self._remarks.note(Topic.UNRECORDED, f"{column}: {'; '.join(shown)}.")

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
        between = [f"{low} to under {high}" for low, high in pairwise(edges)]
        self.orders[column] = [f"Under {edges[0]}", *between, f"{edges[-1]} and over"]
        self._remarks.note(Topic.CATEGORIES, f"{column} was cut into bands at {cuts}.")
        return column, edges

    def _banded(self, column: str) -> dict[str, str]:
        notation, names = numbers.for_measurements(self._seen[column], european=False), {}
        for value in self._seen[column]:
            number = notation.parse(value)
            is_filler = number is not None and headers.attribute_kind(column) == "age" and not 1 < number < _NO_AGE
            if number is None or is_filler or value_key(value) in self._renames[column]:
                names[value] = tidy(value)
            else:
                names[value] = self.orders[column][bisect_right(self._edges[column], number)]
        return names

    def _add_merge(self, item: str) -> None:
        if "=" not in item or not item.rpartition("=")[2].strip():
            raise InputError(f"--merge is {quoted(item)}, but must be written OLD=NEW.")
        for old, new in splits(item):
            if target := self._target(old, "merge"):
                column, label = target
                self._renames[column][value_key(label)] = tidy(new)
                self._known[column].add(value_key(new))
                if value_key(label) == value_key(new):
                    return
                if self._is_private(column, label):
                    label = WITHHELD
                    self._remarks.withheld["merge", item] = f"{column}:{WITHHELD}={new}"
                self._remarks.note(Topic.MERGES, f"{column}: {tidy(label) or BLANK} is counted as {tidy(new)}.")
                return
        if self._request.may_lapse("merge"):
            return
        labels = listed(sorted({tidy(value) for values in self._seen.values() for value in values}), 30)
        raise InputError(f"--merge is {quoted(item)}, but no row has that label. The labels are {labels}.")

    def _add_not_recorded(self, item: str) -> None:
        target = self._target(item, "not-recorded")
        if target:
            self._renames[target[0]][value_key(target[1])] = NOT_RECORDED
        if target and self._is_private(*target):
            self._remarks.withheld["not-recorded", item] = f"{target[0]}:{WITHHELD}"

    def _is_private(self, column: str, label: str) -> bool:
        return value_key(label) in map(value_key, self._private[column])

    def _target(self, text: str, option: str) -> tuple[str, str] | None:
        """The column and label that `[COL:]LABEL` means."""
        for name, label in splits(text, ":"):
            if (column := self._column(name)) and (found := self._spelled(column, label)) is not None:
                return column, found
        targets = [(column, found) for column in self._known if (found := self._spelled(column, text)) is not None]
        if len(targets) > 1:
            raise InputError(
                f"--{option} names {quoted(text)}, which is in {listed(dict(targets))}. Put the column in front, as "
                f"in {quoted(f'{targets[0][0]}:{text}')}, once for each that you mean."
            )
        return targets[0] if targets else None

    def _spelled(self, column: str, label: str) -> str | None:
        """A label as the column has it, where F may stand for Female."""
        others = sex_of(label) if holds_sexes(column, self._seen[column]) else None
        return next((name for name in (label, *(others or ())) if value_key(name) in self._known[column]), None)

    def _column(self, name: str) -> str | None:
        return next((column for column in self._seen if fold(column) == fold(name)), None)


def _sizes(seen: Mapping[str, int], names: Mapping[str, str]) -> dict[str, int]:
    sizes: Counter[str] = Counter()
    for value, name in names.items():
        sizes[name] += seen[value]
    del sizes[NOT_RECORDED]
    return dict(sorted(sizes.items()))


def _as_rare(names: Mapping[str, str], rare: Collection[str]) -> dict[str, str]:
    return {value: RARE if name in rare else name for value, name in names.items()}


def _followed(name: str, renames: Mapping[str, str]) -> str:
    visited = set()
    while (key := value_key(name)) in renames and key not in visited:
        visited.add(key)
        name = renames[key]
    if key in visited and value_key(renames[key]) != key:
        raise InputError(f"The merges of {quoted(name)} go round in a circle. Merge each into one final name.")
    return name


def _one_name_a_sex(names: Collection[str], preferred: Collection[str]) -> dict[str, str]:
    """F, Woman and Female all become the fullest of them."""

    def fullness(name: str) -> tuple[bool, int]:
        return name not in preferred, (sex_of(name) or ()).index(fold(name).rstrip("."))

    best: dict[object, str] = {}
    for name in sorted(filter(sex_of, set(names)), key=fullness):
        best.setdefault(sex_of(name), name)
    return {name: best.get(sex_of(name), name) for name in names}
