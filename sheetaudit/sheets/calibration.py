"""The Calibration sheet."""

from sheetaudit.model.counts import BANDS
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, yes_if
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Chart, Grid, Series
from sheetaudit.workbook.references import Link

_ABOUT = (
    "A calibrated score means the same for every group: within a band, about the same share are qualified. "
    "Only people with a score and a known outcome are here."
)
_MOST_SERIES = 255
_HAS_PEOPLE = "AND({problems}=0,N({people})>0)"
_NO_PEOPLE = f'IF({{problems}}>0,{CHECK_COUNTS},"nobody")'
_RESULTS = (
    Field(
        "mean_score",
        "Mean score",
        "{block.score_total}/{people}",
        "ratio",
        f"The average score of the group's people in this band. None is given for fewer than {FEW_PEOPLE}.",
        guard=f"AND({{problems}}=0,N({{people}})>={FEW_PEOPLE})",
        otherwise=f'IF({_HAS_PEOPLE},"too few",{_NO_PEOPLE})',
    ),
    Field(
        "observed_rate",
        "Share qualified",
        "{qualified}/{people}",
        "percent",
        "The share of them who were qualified. A calibrated score gives every group about the same share in a band.",
        guard=_HAS_PEOPLE,
        otherwise=_NO_PEOPLE,
    ),
    Field("is_few", "Few people", yes_if("AND(N({people})>0,{people}<{small})"), "word"),
)


def place(plan: Plan) -> None:
    listed_as = "Whether a score means the same for every group."
    sheet = plan.add_sheet("Calibration", "Calibration", _ABOUT, listed_as, portrait=True)
    for block in plan.study.counts.blocks_of(BANDS):
        name, band = block.keys
        sheet.heading(name)
        chart_row = sheet.room_for_chart()
        grid = sheet.grid(len(block.rows), key=("calibration", name, ""))
        grid.links["block"] = Link(plan.grid_of(block))
        labels = [
            Field("group", name, "{block.label0}", width=40, length=max(map(len, block.labels(name)))),
            Field("band", band, "{block.label1}", width=22),
        ]
        counts = [plan.measure(each, BANDS).but(formula=f"{{block.{each}}}") for each in ("people", "qualified")]
        grid.add([*labels, *counts, *_RESULTS])
        sheet.charts[chart_row] = _chart(grid, len(block.labels(band)))


def _chart(grid: Grid, bands: int) -> Chart:
    groups, rates = grid.area("group"), grid.area("observed_rate")
    series = [Series(groups.cell(at), rates.cell(at)._replace(height=bands)) for at in range(0, grid.size, bands)]
    return Chart(
        "Share qualified, by score band",
        "Columns for the share who were qualified in each score band, one color for each group.",
        grid.area("band")._replace(height=bands),
        series[:_MOST_SERIES],
        "0%",
        highest=1,
    )
