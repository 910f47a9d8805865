"""The Trend sheet: whether each gap changed, a chart of it, and then the counts of each period."""

from typing import NamedTuple

from sheetaudit.model.counts import Attribute, Block
from sheetaudit.model.process import Step
from sheetaudit.model.trend import PERIODS, notes_on_periods, periods_of
from sheetaudit.sheets.catalog import trend as catalog
from sheetaudit.sheets.catalog.comparisons import benchmark_of_a_table
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say
from sheetaudit.workbook.layout import Chart, Grid, Series, Sheet, stacked
from sheetaudit.workbook.references import Area, Link

_ABOUT = (
    "Each group's rate divided by the benchmark's, period by period. The benchmark is the group named, or else the "
    "largest over all periods, so these are not the four-fifths ratios against the top group. All jobs are together "
    "here: a change in the mix of jobs can look like a trend. A gap narrows when the ratio moves toward 1, from either "
    'side. With only "some" evidence, a change could be chance among so many trends.'
)
_MOST_CHARTED, _ROWS_ON_FOUR_PAGES = 8, 200


class _Table(NamedTuple):
    attribute: Attribute
    step: Step
    block: Block
    bench: Grid  # one row, on the Workings sheet
    trends: Grid
    chart_row: int


def place(plan: Plan) -> None:
    sheet = plan.add_sheet("Trend", "Trend", _ABOUT, "Whether the gaps are narrowing or widening.", portrait=True)
    sheet.line(" ".join(notes_on_periods(plan.study)))
    plan.workings.heading("Trends")
    tables: list[_Table] = []
    for attribute in plan.study.counts.singles:
        for step in plan.compared_steps:
            tables.append(_place_trends(plan, sheet, attribute, step, is_first=not tables))
    _place_tallies(plan, tables)
    above_the_counts = sheet.row
    for table in tables:
        sheet.charts[table.chart_row] = _chart(_place_points(plan, sheet, table), len(periods_of(table.block)))
        plan.tell(catalog.clear_change(plan.study, table.step), table.trends, table.attribute.name, table.step.key)
    plan.tell(catalog.no_clear_change(plan.study), plan.book.names)
    sheet.printed_columns = 1 + len(catalog.TRENDS)
    if sheet.row > _ROWS_ON_FOUR_PAGES:
        sheet.printed_rows = above_the_counts


def _place_trends(plan: Plan, sheet: Sheet, attribute: Attribute, step: Step, is_first: bool) -> _Table:
    block = next(each for each in plan.study.counts.blocks_of(PERIODS) if attribute.name in each.attributes)
    rates = plan.rates(attribute.name, step)
    finding_it = benchmark_of_a_table(bool(plan.study.benchmark_of(attribute)), may_be_skipped=False)
    bench = plan.workings.grid(1, rates, header=is_first)
    bench.add([*(item for item in finding_it if item.name in ("table", "row", "name")), *catalog.OF_A_TABLE])
    sheet.heading(say("{attribute_name}: {step_name}", length=40), rates)
    trends = sheet.grid_like(rates, ("trend_summary", attribute.name, step.key))
    trends.links["bench"], bench.links["trends"] = Link(bench), Link(trends)
    other, *results = catalog.TRENDS
    name = _names(attribute, Field("name", attribute.name, "{group}", result="group"))
    trends.add([name, _names(attribute, other), *results, *catalog.TREND_WORKINGS])
    sheet.highlight(trends.area("change"), 'AND({change}="widening",${evidence}="strong")', "flag", trends)
    sheet.row += 1
    return _Table(attribute, step, block, bench, trends, sheet.room_for_chart())


def _names(attribute: Attribute, item: Field) -> Field:
    longest = max(map(len, attribute.groups))
    return item.but(length=longest, width=min(max(16, 0.84 * longest + 2), 26))


def _place_tallies(plan: Plan, tables: list[_Table]) -> None:
    names, periods = plan.book.names, periods_of(tables[0].block)
    names.links["over_time"] = Link(stacked([table.bench for table in tables]))
    plan.workings.panel(catalog.OF_THE_STUDY, names, {"first_period": periods[0], "last_period": periods[-1]})


def _place_points(plan: Plan, sheet: Sheet, table: _Table) -> Grid:
    attribute, step, block = table[:3]
    periods, places = periods_of(block), {row.labels: at for at, row in enumerate(block.rows)}
    rows = [(group, period) for group in attribute.groups for period in periods]
    sheet.heading(say("{attribute_name}: {step_name}, period by period", length=60), plan.rates(attribute.name, step))
    grid = sheet.grid(len(rows), key=("trend", attribute.name, step.key))
    starts = range(0, len(rows), len(periods))
    grid.links = {
        "block": Link(plan.grid_of(block), [places[row] for row in rows]),
        "bench": Link(table.bench),
        "own": Link(grid, [start for start in starts for _ in periods], [len(periods)] * len(rows)),
    }
    table.trends.links["points"] = Link(grid, starts, [len(periods)] * len(starts))
    labels = [_names(attribute, Field("group", attribute.name)), Field("period", "Period")]
    values = {"group": [group for group, _ in rows], "period": [period for _, period in rows]}
    grid.add([*labels, *_counts(plan, step), *catalog.POINTS], values)
    return grid.add(catalog.POINT_WORKINGS, {"time": [1 + at % len(periods) for at in range(len(rows))]})


def _counts(plan: Plan, step: Step) -> list[Field]:
    def added(measures: tuple[str, ...]) -> str:
        return "SUM(" + ",".join(f"{{block.{measure}}}" for measure in measures) + ")"

    base = added(step.entered) + (f"-{added(step.withdrawn)}" if step.withdrawn else "")
    passed = plan.process.favorable if len(plan.process.steps) == 1 and not plan.process.funnel else "Went on"
    return [Field("applicants", "People", base, "count"), Field("selected", passed, added(step.passed), "count")]


def _chart(points: Grid, periods: int) -> Chart:
    def part(name: str, start: int = 0) -> Area:
        return points.area(name).cell(start)._replace(height=periods)

    starts = range(0, points.size, periods)
    series = [
        Series(points.area("group").cell(at), part("plotted", at), path=part("path", at))
        for at in starts[:_MOST_CHARTED]
    ]
    which = f", for the first {_MOST_CHARTED} groups" if len(starts) > _MOST_CHARTED else ""
    return Chart(
        f"Ratio to the benchmark{which}",
        "Each group's rate divided by the benchmark's, in each period. An undefined ratio has no marker.",
        part("period"),
        [*series, Series(points.area("line").cell(-1), part("line"), "line")],
        "0.00",
        lines=True,
    )
