"""Adding counts up by group. Names are matched with =, as SUMIF reads <40 as a condition and A* as a pattern."""

from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.sheets.catalog.impact import NAMED
from sheetaudit.workbook.fields import Field

_DISAGREE = '"The blocks on the Counts sheet no longer describe the same people. Change them together."'

NUMBER = Field("number", "Number", style="index", width=8)
GROUP = Field(
    "group",
    "Group",
    "INDEX({names:all},MATCH({number},{numbers:all},0))",
    meaning="The groups, in the order in which the Counts sheet first names them.",
    guard="{number}<=MAX({numbers})",
    width=46,
)
WHO = Field("who", "Who", width=46)
NO_DIFFERENCES = f'IF(OR(MAX({{differences}})>0,MIN({{differences}})<0),{_DISAGREE},"")'


def fits(measure: str, within: str) -> str:
    return f'IF(SUM({{block.{measure}:all}})>SUM({{first.{within}:all}}),{_DISAGREE},"")'


def _rows_named(name: str, measure: str) -> str:
    return f"SUMPRODUCT(--({{names}}={name}),{{block.{measure}:all}})"


def summed(measure: Field) -> Field:
    formula = _rows_named("{group}", measure.name)
    return measure.but(formula=formula, guard=NAMED, total=f"SUM({{{measure.name}:all}})")


def unknown(measure: str) -> str:
    return f"SUM({{block.{measure}:all}})-{{total_{measure}}}"


def difference_overall(measure: Field) -> Field:
    return measure.but(formula=f"SUM({{block.{measure.name}:all}})-SUM({{first.{measure.name}:all}})")


def difference(measure: Field) -> Field:
    return measure.but(formula=f"{_rows_named('{group}', measure.name)}-{{totals.{measure.name}}}", guard=NAMED)


def same_unknown(measure: str) -> str:
    unrecorded = _rows_named(f'"{NOT_RECORDED}"', measure)
    return f'IF({unrecorded}={{unknown_{measure}}},"",{_DISAGREE})'
