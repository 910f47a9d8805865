"""The form in which any option can be changed: its controls, and what a submitted one changes."""

from werkzeug.datastructures import MultiDict

from sheetaudit.app.cases import Case
from sheetaudit.app.tasks import Columns, Options, Role
from sheetaudit.app.words import SECTIONS, SETTINGS, Setting
from sheetaudit.errors import InputError, plural
from sheetaudit.model.decisions import NONE, OPTIONS, Decisions
from sheetaudit.model.frozen import frozen

Menu = dict[str, dict[str, str]]  # under each heading, the values and what is shown for them
Entries = dict[str, list[str]]  # what each control holds

_FIXED = {
    "better": {"high": "High", "low": "Low"},
    "period": {"month": "Month", "quarter": "Quarter", "year": "Year"},
    "by": {"none": "Nothing: take everyone together"},
    "count": {"none": "None: each row is one person"},
    "furthest": {"(columns)": "Each person is under one column of counts"},
}
_SPELLINGS = {"value": "{value}", "pair": "{column}={value}", "label": "{column}:{value}", "merge": "{column}:{value}"}
_DECIDING = ("outcome", "stages", "furthest", "event")
_SAID_OF = {"selected": _DECIDING, "adverse": _DECIDING, "better": ("score",), "qualified": ("truth",)}
_STILL_TRUE = "This was set before you changed the column. Correct it, or press Apply again if it still holds."
_ABOUT_GROUPS = ("merge", "not-recorded", "reference")


@frozen
class Control:
    key: str
    setting: Setting
    values: list[str]
    menu: Menu
    is_list: bool
    is_recognized: bool
    error: str


def _is_list(key: str) -> bool:
    return OPTIONS[key].default == ()


def _offered(case: Case) -> list[str]:
    """A workbook holds no rows, so most options cannot apply to it."""
    return [key for key in SETTINGS if not (case.has(Role.REBUILD) and OPTIONS[key].metadata["rows"])]


def shown(case: Case) -> Entries:
    in_force = case.in_force
    return {key: _as_entries(in_force.get(key)) for key in _offered(case)}


def _as_entries(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value if item != NONE]
    return [] if value is None or value is False else [str(value)]


def sections(case: Case, entries: Entries, errors: dict[str, str]) -> dict[str, list[Control]]:
    given = {key for key, value in (case.outcome.stored | case.choices.options).items() if value is not None}

    def control(key: str) -> Control:
        values, is_recognized = entries[key], key in case.outcome.recognized and key not in given
        menu = _menu(key, _columns_for(key, case, entries), values)
        return Control(key, SETTINGS[key], values, menu, _is_list(key), is_recognized, errors.get(key, ""))

    found = {title: [control(key) for key in keys if key in entries] for title, keys in SECTIONS.items()}
    return {title: controls for title, controls in found.items() if controls}


def _columns_for(key: str, case: Case, entries: Entries) -> Columns:
    """For what is about groups, their columns come first."""
    columns = case.columns or {}
    first = entries.get("group", ()) if key in _ABOUT_GROUPS else ()
    return {title: columns[title] for title in first if title in columns} | columns


def _menu(key: str, columns: Columns, values: list[str]) -> Menu:
    kind, menu = SETTINGS[key].kind, {"": dict(_FIXED.get(key, {}))}
    if kind in _SPELLINGS:
        menu |= {f"Values of {column}": _values(kind, column, seen) for column, seen in columns.items()}
    if kind in ("column", "value"):
        menu["Columns"] = {column: column for column in columns}
    # Whatever is in force must be on the menu, or submitting the form would drop it.
    held = [value.rpartition("=")[0] for value in values] if kind == "merge" else values
    menu[""] |= {value: value for value in held if not any(value in part for part in menu.values())}
    return {heading: part for heading, part in menu.items() if part}


def _values(kind: str, column: str, seen: dict[str, int]) -> dict[str, str]:
    start = "" if kind == "value" else f"{column}: "
    return {
        _SPELLINGS[kind].format(column=column, value=value): f"{start}{value}" + _rows(rows)
        for value, rows in seen.items()
    }


def _rows(number: int) -> str:
    return f" ({plural(number, 'row')})" if number else ""


def submitted(case: Case, form: "MultiDict[str, str]") -> Entries:
    entries = {key: [value for value in form.getlist(key) if value.strip()] for key in _offered(case)}
    pairs = zip(form.getlist("merge"), form.getlist("merge-into"), strict=False)
    return entries | {"merge": [f"{old}={new}" for old, new in pairs if old or new.strip()]}


def faults(entries: Entries) -> dict[str, str]:
    found = {}
    for key, values in entries.items():
        try:
            Decisions().updated({key: _as_option(key, values)})
        except InputError as error:
            found[key] = str(error)
    if any(not side.strip() for item in entries["merge"] for side in item.rpartition("=")):
        found["merge"] = "Choose a category, and also say what it is counted as."
    if len(set(entries.get("stages", ()))) < len(entries.get("stages", ())):
        found["stages"] = "A stage stands here twice."
    return found


def doubts(before: Entries, after: Entries) -> dict[str, str]:
    """A direction that passed unseen from one column to another could turn the audit backwards."""
    return {
        key: _STILL_TRUE
        for key, columns in _SAID_OF.items()
        if after.get(key) and after[key] == before[key] and any(after[each] != before[each] for each in columns)
    }


def changes(before: Entries, after: Entries) -> Options:
    """Only what was touched. To name a column that was merely recognized would vouch for it, and skip its checks."""
    changed = {key: _as_option(key, values) for key, values in after.items() if values != before[key]}
    if "by" in changed and not changed["by"]:
        changed["by"] = ["none"]  # or it would be recognized again
    return changed


def _as_option(key: str, values: list[str]) -> object:
    if not values:
        return None
    if SETTINGS[key].kind == "switch":
        return True
    return values if _is_list(key) else values[0]
