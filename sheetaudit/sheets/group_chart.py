"""Each group's impact ratio against the threshold."""

from collections.abc import Sequence

from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Chart, Series, Table, stacked
from sheetaudit.workbook.references import Scope

THRESHOLD_LINE = Field("line", "Threshold", "{threshold}", "ratio")
_COLUMNS = (
    Field("category", "Chart: group", "{counts_text}"),
    Field("passes", "OK", "{impact_ratio}", "ratio", guard='AND({problems}=0,{four_fifths}="OK")'),
    Field("flagged", "Flag", "{impact_ratio}", "ratio", guard='AND({problems}=0,{four_fifths}="Flag")'),
    THRESHOLD_LINE,
)


def chart(plan: Plan, tables: Sequence[Table]) -> Chart:
    sheet = plan.workings
    sheet.row += 1
    data = stacked([sheet.table(table.size, table, header=table is tables[0]).add(_COLUMNS) for table in tables])
    return Chart(
        "Impact ratio by group, against the threshold",
        "A column for each group's impact ratio, with a dashed line at the threshold. Flagged groups are red.",
        data.area("category"),
        [series(data, "passes"), series(data, "flagged")._replace(role="flagged"), threshold_line(data)],
        "0.000",
        overlapping=True,
    )


def series(data: Scope, column: str) -> Series:
    area = data.area(column)
    return Series(area.cell(-1), area)


def threshold_line(data: Scope) -> Series:
    return series(data, THRESHOLD_LINE.name)._replace(role="line")
