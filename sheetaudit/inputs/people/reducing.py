"""SQL that cuts a source's columns down to the few values that matter, as they are read."""

from sheetaudit.inputs import numbers
from sheetaudit.inputs.database import literal
from sheetaudit.inputs.dates import LOOKS_LIKE_DATE, looks_like_date
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.inputs.table import Relation, Table

A_DATE = "\x02a date"


def columns(table: Table, roles: Roles, relation: Relation) -> dict[str, tuple[int, str]]:
    """By name, the source column and its SQL: v<i> for text as it is, decided<i>, id, day and score."""
    chosen = [selector.column for selector in roles.filters + roles.withdrawn]
    plain = [*roles.groups.used, *chosen, roles.stage, roles.count, roles.by, roles.truth]
    reduced = {f"v{at}": (at, relation.text(at)) for at in plain if at is not None}
    reduced |= {f"decided{at}": (at, _decision(relation.text(at), table.sampled(at))) for at in roles.decided}
    if roles.id is not None:
        text = relation.text(roles.id)
        reduced["id"] = roles.id, f"CASE WHEN contains({text}, ' ') THEN trim({text}) ELSE {text} END"
    if roles.date is not None:
        reduced["day"] = roles.date, _day(relation.text(roles.date), table.sampled(roles.date))
    if roles.score is not None:
        notation = numbers.for_measurements(table.sampled(roles.score), table.european)
        typed = f"nullif(c{roles.score}::DOUBLE, 'nan'::DOUBLE)"
        reduced["score"] = (
            roles.score,
            typed if roles.score in relation.numeric else _score(relation.text(roles.score), notation),
        )
    return reduced


def _decision(text: str, sampled: list[str]) -> str:
    """Any date says only that the stage was reached."""
    if sampled and not any(map(looks_like_date, sampled)):
        return text
    is_date = f"strlen({text}) > 4 AND regexp_matches({text}, {literal(LOOKS_LIKE_DATE)})"
    return f"CASE WHEN {is_date} THEN {literal(A_DATE)} ELSE {text} END"


def _day(text: str, sampled: list[str]) -> str:
    """Without minutes and seconds, a year has few distinct values."""
    if any(":" in value for value in sampled):
        return f"CASE WHEN contains({text}, ':') THEN split_part({text}, ':', 1) || ':' ELSE {text} END"
    if sampled and all(map(numbers.looks_numeric, sampled)):
        return rf"regexp_replace({text}, '^(\d{{5}})[.,]\d+$', '\1')"
    return text


def _score(text: str, notation: numbers.Notation) -> str:
    """Null for a blank, and not finite for what is not a number."""
    # A percent sign goes, as do spaces that set off thousands.
    spaces = r"[ \x{00a0}\x{202f}]"
    bare = rf"regexp_replace({text}, '{spaces}*%{spaces}*$|{spaces}(\d{{3}})\b', '\1', 'g')"
    bare = f"CASE WHEN regexp_matches({text}, '%|{spaces}') THEN {bare} ELSE {text} END"

    def ungrouped(mark: str, otherwise: str) -> str:
        is_grouped = f"contains({text}, '{mark}') AND regexp_full_match(trim({bare}), {literal(numbers.grouped(mark))})"
        return f"CASE WHEN {is_grouped} THEN replace({bare}, '{mark}', '') ELSE {otherwise} END"

    if notation.points:
        plain = f"replace({ungrouped('.', f'CASE WHEN NOT contains({text}, chr(46)) THEN {bare} END')}, ',', '.')"
    else:
        plain = ungrouped(",", bare) if notation.commas else f"replace({bare}, ',', '.')"
    blank = f"CASE WHEN trim({text}) <> '' THEN 'nan'::DOUBLE END"
    careful = f"CASE WHEN {text} <> '' THEN coalesce(try_cast({plain} AS DOUBLE), {blank}) END"
    return careful if notation.points else f"coalesce(try_cast({text} AS DOUBLE), {careful})"
