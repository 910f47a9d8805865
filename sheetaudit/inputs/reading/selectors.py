"""Options that name values: --only, --exclude and their like."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading import privacy
from sheetaudit.inputs.reading.request import WITHHELD, Remarks, Request
from sheetaudit.inputs.vocabulary import groups, headers
from sheetaudit.inputs.vocabulary.dates import A_DATE, looks_like_date
from sheetaudit.model.decisions import NONE, Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.study import Topic
from sheetaudit.model.text import fold

BLANK = "(blank)"
_EFFECTS = {
    "only": "Left out",
    "exclude": "Left out",
    "withdrawn": "Withdrawn or still waiting, and out of that step's base",
    "adverse": "Not selected in the end",
    "selected": "Selected in the end",
}


def splits(text: str, mark: str = "=") -> Iterator[tuple[str, str]]:
    """Every way to cut the text in two, since a column or a label may itself hold the mark."""
    return ((text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == mark)


def value_key(value: str) -> str:
    """Equal for values that differ only as spellings of a label may, or as 1 and 1.0 do between sources."""
    text = fold(groups.without_suffixes(value) if value.rstrip().endswith(")") else value)
    if text.removesuffix(".0").lstrip("-").isdigit():
        return text.removesuffix(".0")
    return "" if text == BLANK else text


def merged_into(decisions: Decisions) -> set[str]:
    """The keys of the labels that --merge ends in. To name one there vouches for it as a group."""
    return {value_key(item.rpartition("=")[2]) for item in decisions.merge}


def holds_sexes(title: str, labels: Collection[str]) -> bool:
    return headers.attribute_kind(title) == "sex" or groups.kind_of_labels(labels) == "sex"


def assignment(title: str, value: str) -> str:
    return f"{title}={value.strip() or BLANK}"


def matching(option: str, title: str, wanted: Mapping[str, str], seen: Collection[str]) -> dict[str, set[str]]:
    """For each item of an option, the values that it names. `wanted` has the value in each item."""
    by_key: dict[object, set[str]] = {}
    has_sexes = option in ("only", "exclude") and holds_sexes(title, seen)

    def key(value: str) -> object:
        return (has_sexes and groups.sex_of(value)) or value_key(value)

    for value in seen:
        by_key.setdefault(key(value), set()).add(value)
    if A_DATE in wanted.values():
        by_key[A_DATE] = {value for value in seen if value == A_DATE or looks_like_date(value)}
    return {item: by_key.get(key(value), set()) for item, value in wanted.items()}


def insist_on_matches(
    option: str, title: str, matched: Mapping[str, set[str]], seen: Mapping[str, int], request: Request
) -> list[Question]:
    """A value that no row has is most likely misspelled or renamed, and would change the result unseen."""
    missing = [item for item, values in matched.items() if not values and not item.endswith(BLANK)]
    if not missing:
        return []
    found = f"Its values are {listed(sorted(seen), 30)}."
    if option not in request.stored:
        raise InputError(f"--{option} names {quoted(missing[0])}, which no row has in column {quoted(title)}. {found}")
    text = (
        f"The stored decisions have --{option} {listed(missing)}, which no row has in column {quoted(title)}. {found} "
        f"If one of these now means the same, give --{option} again with it."
    )
    answer = Answer("There are none this time", {option: (NONE,)})
    return [Question(Ask.STORED, title, text, [answer], dict.fromkeys(missing, 0))]


@frozen
class Selector:
    """All that one option says of one column."""

    option: str
    column: int
    title: str
    wanted: Mapping[str, str]  # by the option's item, COL=VALUE
    matched: frozenset[str] = frozenset()
    shown: tuple[str, ...] = ()  # what may be said of the values

    def applied(self, seen: Mapping[str, int], request: Request, remarks: Remarks, are_people: bool) -> "Selector":
        """With the values that it names among those seen."""
        matched = matching(self.option, self.title, self.wanted, seen)
        remarks.questions += insist_on_matches(self.option, self.title, matched, seen, request)
        private = self._private(seen, request.decisions, are_people)
        shown = []
        for item, value in self.wanted.items():
            if matched[item] & private:
                remarks.withheld[self.option, item] = assignment(self.title, WITHHELD)
            shown.append(WITHHELD if matched[item] & private else value or BLANK)
        found = replace(self, matched=frozenset().union(*matched.values()), shown=tuple(dict.fromkeys(shown)))
        remarks.note(Topic.BASE, f"{_EFFECTS[self.option]}: rows where {found.condition}.")
        return found

    def _private(self, seen: Mapping[str, int], decisions: Decisions, are_people: bool) -> set[str]:
        is_id = fold(self.title) == fold(decisions.id or "")
        if (
            is_id
            or headers.names_people(self.title)
            or (are_people and privacy.describes_single_people(self.title, seen))
        ):
            return {value for value in seen if value_key(value)}
        if are_people and headers.is_kind(self.title, headers.Header.STRATUM):
            return privacy.free_text(seen, fewer_than=2)
        return privacy.unquotable(seen) if are_people else set()

    @property
    def condition(self) -> str:
        verb = "is not" if self.option == "only" else "is"
        return f"{self.title} {verb} {' or '.join(self.shown)}"


def column_and_value(table: Table, item: str) -> tuple[int, str] | None:
    return next(((at, value) for name, value in splits(item) if (at := table.find(name)) is not None), None)


def selectors(table: Table, option: str, items: Iterable[str]) -> list[Selector]:
    chosen: dict[int, dict[str, str]] = {}
    for item in items:
        if "=" not in item:
            raise InputError(f"--{option} is {quoted(item)}, but must be written COLUMN=VALUE.")
        name, _, value = item.partition("=")
        column, value = column_and_value(table, item) or (table.column(name, f"--{option}"), value)
        if value == WITHHELD:
            raise InputError(
                f"The earlier workbook does not hold the values of --{option} for {quoted(table.title(column))}, "
                f"because they could point to people. Give --{option} again."
            )
        chosen.setdefault(column, {})[item] = value
    return [Selector(option, column, table.title(column), wanted) for column, wanted in chosen.items()]


def row_filters(table: Table, decisions: Decisions) -> list[Selector]:
    return selectors(table, "only", decisions.only) + selectors(table, "exclude", decisions.exclude)
