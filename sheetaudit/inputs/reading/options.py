"""Options that need each other, or contradict each other."""

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.table import Table
from sheetaudit.model import limits
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.text import fold

_NEEDS = {
    "cutoff": ("score",),
    "better": ("score",),
    "qualified": ("truth",),
    "event": ("id", "count"),
    "as-of": ("bands",),
}
_EXCLUSIVE = (
    ("furthest", "event"),
    ("outcome", "stages"),
    ("outcome", "furthest"),
    ("outcome", "event"),
    ("count", "id"),
)


def named_column(table: Table, decisions: Decisions, option: str) -> int | None:
    """The value "none" answers a question about a column with no."""
    name = getattr(decisions, option)
    if name is None or (fold(name) == "none" and table.find(name) is None):
        return None
    return table.column(name, f"--{option}")


def strata_columns(table: Table, decisions: Decisions) -> list[int]:
    names = (name for name in decisions.by if fold(name) != "none" or table.find(name) is not None)
    return list(dict.fromkeys(table.column(name, "--by") for name in names))


def check_combination(table: Table, decisions: Decisions) -> None:
    def is_given(option: str) -> bool:
        if option == "count":
            return named_column(table, decisions, option) is not None
        return getattr(decisions, OPTIONS[option].name) not in (None, ())

    for option, needed in _NEEDS.items():
        if is_given(option) and not any(map(is_given, needed)):
            raise InputError(f"--{option} needs --{' or --'.join(needed)} too. {table.columns_text()}")
    for first, second in _EXCLUSIVE:
        if is_given(first) and is_given(second):
            raise InputError(f"--{first} and --{second} cannot go together. Choose one.")
    if len(set(map(fold, decisions.stages))) < len(decisions.stages):
        raise InputError("--stages names a stage twice.")
    if len(decisions.stages) > limits.STAGES:
        raise InputError(f"--stages names {len(decisions.stages)} stages; the limit is {limits.STAGES}.")
    if decisions.from_ and decisions.to and decisions.from_ > decisions.to:
        raise InputError(f"--from ({decisions.from_}) is after --to ({decisions.to}).")
