"""Options of the form COL=VALUE."""

from collections.abc import Collection, Iterable, Iterator

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.headers import is_kind
from sheetaudit.inputs.table import Table
from sheetaudit.model.text import fold

WITHHELD = "(withheld)"


def splits(text: str, mark: str = "=") -> Iterator[tuple[str, str]]:
    """Every way to cut the text in two, since a column or a label may itself hold the mark."""
    return ((text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == mark)


def by_column(table: Table, option: str, items: Iterable[str]) -> dict[int, list[str]]:
    chosen: dict[int, list[str]] = {}
    for item in items:
        if "=" not in item:
            raise InputError(f"--{option} is {quoted(item)}, but must be written COLUMN=VALUE.")
        cuts = list(splits(item))
        name, value = next((cut for cut in cuts if table.find(cut[0]) is not None), cuts[0])
        if value == WITHHELD:
            raise InputError(
                f"The earlier workbook does not hold the values of --{option} for {quoted(name)}, "
                f"because they name people. Give --{option} again."
            )
        chosen.setdefault(table.column(name, f"--{option}"), []).append(value)
    return chosen


def same(value: str) -> str:
    """Equal for values that differ as labels may, or as 1 and 1.0 do between sources."""
    text = fold(value)
    return text.removesuffix(".0") if text.removesuffix(".0").lstrip("-").isdigit() else text


def matching(seen: Collection[str], wanted: Iterable[str], option: str, title: str, lenient: bool) -> set[str]:
    """The values seen that are wanted. One that matches nothing is most likely misspelled, and would change nothing."""
    keys = {same(value): value for value in wanted}
    found = {value for value in seen if same(value) in keys}
    missing = keys.keys() - set(map(same, found))
    if missing and not lenient:
        raise InputError(
            f"--{option} names {quoted(keys[min(missing)])}, which no row has in column {quoted(title)}. "
            f"Its values are {listed(sorted(seen), 30)}."
        )
    return found


def names_people(title: str) -> bool:
    return is_kind(title, "personal") or is_kind(title, "id")
