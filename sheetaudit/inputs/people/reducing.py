"""SQL that cuts a source's columns down to the few values that matter, as they are read."""

import re
from itertools import islice

from sheetaudit.inputs.files.database import literal
from sheetaudit.inputs.files.table import Relation, Table
from sheetaudit.inputs.people.plan import Plan
from sheetaudit.inputs.vocabulary import numbers
from sheetaudit.inputs.vocabulary.dates import A_DATE, LOOKS_LIKE_DATE, looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import ANY_HINT, REMARK_OF_LEAVING

_FIRST_NUMBERS = 200_000


def columns(table: Table, plan: Plan, relation: Relation) -> dict[str, str]:
    """By name: v<i> for the text of column i, and id, day, score, is_percent, has_status and has_remark."""
    reduced = {f"v{at}": relation.text(at) for at in sorted(plan.exact)}
    reduced |= {f"v{at}": _undated(relation.text(at), table.sampled(at)) for at in sorted(plan.undated)}
    if plan.id is not None:
        reduced["id"] = trimmed(relation.text(plan.id))
    if plan.day is not None:
        reduced["day"] = _day(relation.text(plan.day), table.sampled(plan.day))
    if plan.score is not None and plan.score in relation.numeric:
        reduced["score"] = f"nullif(c{plan.score}::DOUBLE, 'nan'::DOUBLE)"
        reduced["is_percent"] = "false"
    elif plan.score is not None:
        reduced["score"] = _score(relation.text(plan.score), _notation(table, plan.score))
        reduced["is_percent"] = f"contains({relation.text(plan.score)}, '%')"
    if plan.searched:
        texts = ", ".join(map(relation.text, sorted(plan.searched)))
        reduced["has_status"] = has_status(f"concat_ws(chr(10), {texts})")
    if names := table.of_kind(Header.WHOLE_NAME):
        reduced["has_remark"] = " OR ".join(_has_remark(relation.text(at)) for at in names)
    return reduced


def _has_remark(name: str) -> str:
    has_an_aside = f"contains({name}, '(') OR contains({name}, ' - ')"
    return f"CASE WHEN {has_an_aside} THEN regexp_matches({name}, {literal(REMARK_OF_LEAVING)}) ELSE false END"


def has_status(text: str) -> str:
    return f"regexp_matches({text}, {literal('(?m)' + ANY_HINT)})"


def trimmed(text: str) -> str:
    return f"CASE WHEN contains({text}, ' ') THEN trim({text}) ELSE {text} END"


def _notation(table: Table, column: int) -> numbers.Notation:
    """Values such as 1.500 do not say whether the mark sets off thousands, so more rows are read."""
    texts = table.sampled(column)
    if table.european and all(re.fullmatch(numbers.grouped("."), text) for text in texts):
        texts = [line.cell(column) for line in islice(table.lines(), _FIRST_NUMBERS)]
    return numbers.for_measurements(texts, table.european)


def _undated(text: str, sampled: list[str]) -> str:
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
