"""Each group's impact ratio against the threshold."""

from collections.abc import Sequence

from sheetaudit.sheets.catalog.impact import COUNTS_IN_WORDS
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Chart, Grid, Series, stacked
from sheetaudit.workbook.references import Scope

THRESHOLD_LINE = Field("line", "Threshold", "{threshold}", "ratio", result="threshold")
_COLUMNS = (
    Field("category", "Chart: group", wording=COUNTS_IN_WORDS),
    Field("passing_ratio", "OK", "{impact_ratio}", "ratio", guard='AND({problems}=0,{four_fifths}="OK")'),
    Field("flagged_ratio", "Flag", "{impact_ratio}", "ratio", guard='AND({problems}=0,{four_fifths}="Flag")'),
)


def chart(plan: Plan, tables: Sequence[Grid]) -> Chart:
    sheet = plan.workings
    sheet.row += 1
    grids = [sheet.grid_like(table, header=table is tables[0]).add(_COLUMNS) for table in tables]
    for grid in grids:
        grid.row_keys = []  # the line runs through rows with no group too
        grid.add([THRESHOLD_LINE])
    data = stacked(grids)
    flagged = series(data, "flagged_ratio")._replace(role="flagged")
    return Chart(
        "Impact ratio by group, against the threshold",
        "A column for each group's impact ratio, with a dashed line at the threshold. Flagged groups are marked.",
        data.area("category"),
        [series(data, "passing_ratio"), flagged, threshold_line(data)],
        "0.000",
        overlapping=True,
    )


def series(data: Scope, column: str) -> Series:
    area = data.area(column)
    return Series(area.cell(-1), area)


def threshold_line(data: Scope) -> Series:
    return series(data, THRESHOLD_LINE.name)._replace(role="line")
