"""The Comparisons sheet: each group against the benchmark, then against the top group or job by job."""

from collections.abc import Sequence
from typing import NamedTuple

from sheetaudit.model.counts import STRATA, Attribute
from sheetaudit.model.keys import BENCHMARK, JOBS, REST, TOP
from sheetaudit.model.process import Step
from sheetaudit.model.strata import JOBS_TESTED
from sheetaudit.model.tellings import ALL_OTHERS
from sheetaudit.sheets import pooling
from sheetaudit.sheets.catalog import comparisons as catalog
from sheetaudit.sheets.catalog.comparisons import Side
from sheetaudit.sheets.catalog.phrases import IS_THE_BENCHMARK
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet, Value, stacked
from sheetaudit.workbook.references import Link, Scope

_ROWS_ON_TWO_PAGES = 90
_OWN = Side("{table.group}", "{table.applicants}", "{table.selected}")
_BENCHMARK = Side("{bench.name:first}", "{bench.size:first}", "{bench.chosen:first}")
_REST = Side(
    f'"{ALL_OTHERS}"',
    f"({{table.recorded}}-{_BENCHMARK.applicants})",
    f"({{table.total_selected}}-{_BENCHMARK.selected})",
)
_TOP = Side("{table.top_group}", "{table.top_applicants}", "{table.top_selected}")
_HAS_BENCHMARK = "ISNUMBER({bench.row:first})"
_IS_BENCHMARK = "{table.number}={bench.row:first}"
_IS_OTHER = "{table.number}<>{bench.row:first}"


class _Table(NamedTuple):
    attribute: Attribute
    step: Step
    rates: Grid
    bench: Grid  # one row, on the Workings sheet


def place(plan: Plan) -> None:
    sheet = plan.add_sheet(
        "Comparisons", "Comparisons", _about(plan), "Every comparison, with its interval and evidence."
    )
    tables, rows = _place_benchmarks(plan), _Rows(plan, sheet)
    for table in tables:
        rows.against_the_benchmark(table)
    sheet.printed_rows, sheet.printed_columns = sheet.row, rows.shown
    for table in tables:
        if not plan.study.counts.has_jobs:
            rows.against_the_top(table)
        elif len(table.attribute.parts) == 1:
            rows.job_by_job(table)
    if plan.study.counts.has_jobs and sheet.row < _ROWS_ON_TWO_PAGES:
        sheet.printed_rows = sheet.row
    everything = stacked(rows.grids)
    plan.book.names.links["all"] = Link(everything)
    shown = everything.area(next(iter(everything.columns)), "evidence")
    sheet.filtered, sheet.frozen = shown._replace(top=shown.top - 1, height=shown.height + 1), (shown.top, 0)
    sheet.repeated_row = shown.top - 1
    sheet.highlight(shown, '${evidence}="strong"', "alarm", everything)
    sheet.highlight(shown, '${standing}="benchmark"', "quiet", everything)
    _place_tallies(plan)


def _about(plan: Plan) -> str:
    counts = plan.study.counts
    about = "Each group against the benchmark, which is the largest group or the one named. "
    about += "The side that fared worse comes first. Overall p allows for every pair of groups, not just those shown. "
    if not counts.has_jobs:
        return about + "Comparisons with the top group follow below the printed rows."
    about += (
        "Ratios and tests are like with like, so they can differ from the totals beside them. Single jobs "
        f"follow, at most the largest {JOBS_TESTED}; where they are many, they are not printed."
    )
    if len(plan.study.compared_attributes) < len(counts.attributes):
        about += " An intersection whose counts are not split by job is not compared."
    return about


def _place_benchmarks(plan: Plan) -> list[_Table]:
    sheet = plan.workings
    tables: list[_Table] = []
    sheet.heading("The benchmark of each table")
    for attribute in plan.study.compared_attributes:
        *columns, job_pairs = catalog.benchmark_of_a_table(bool(plan.study.benchmark_of(attribute)), plan.open_stages)
        if plan.study.counts.has_jobs and len(attribute.parts) == 1:
            job_pairs = job_pairs.but(formula="SUM({jobs.pairs:all})")
        for step in plan.compared_steps:
            rates = plan.rates(attribute.name, step)
            bench = sheet.grid(1, rates, header=not tables).add(
                [*columns, job_pairs, catalog.IS_BEHIND], {"job_pairs": [0]}
            )
            tables.append(_Table(attribute, step, rates, bench))
    plan.book.names.links["tables"] = Link(stacked([table.bench for table in tables]))
    return tables


def _place_tallies(plan: Plan) -> None:
    sheet, attributes = plan.workings, plan.study.compared_attributes
    for block in plan.study.counts.blocks_of(STRATA)[:1]:
        sheet.panel(workings(Field("job_name", "Jobs", style="piece")), plan.book.names, {"job_name": block.others[0]})
    sheet.heading("Over all comparisons")
    about = "The pairs of groups in all the tables tested, within jobs too."
    pairs = Field("all_pairs", "Pairs tested", "SUM({tables.pairs..job_pairs:all})", "count", about)
    margin = Field(
        "margin", "Half an interval, in standard deviations", "NORMSINV(1-{alpha}/2)", "ratio", guard="{problems}=0"
    )
    sheet.panel([pairs, *workings(margin)], plan.book.names)
    is_strong = f'({{all.evidence:all}}="strong")*({{all.group:all}}<>"{ALL_OTHERS}")'
    for attribute in attributes:
        scope = plan.scope_of(attribute.name)
        formula = f"SUMPRODUCT(({{all.attribute:all}}={{attribute_name}})*{is_strong})"
        for at, part in enumerate(attribute.parts if len(attribute.parts) == 2 else ()):
            scope.links[f"part{at}"] = Link(plan.scope_of(part))
            formula += f"+{{part{at}.strong_groups}}"
        sheet.panel(workings(Field("strong_groups", f"Strong comparisons: {attribute.name}", formula, "count")), scope)


class _Rows:
    """Lays out one kind of row after another, under one header."""

    def __init__(self, plan: Plan, sheet: Sheet):
        self._plan, self._sheet, self._has_jobs = plan, sheet, plan.study.counts.has_jobs
        self.grids: list[Grid] = []
        self._columns = [item for item in catalog.COLUMNS.values() if self._has_jobs or item.name != "stratum"]
        self.shown = len(self._columns) - len(catalog.TO_THE_RIGHT)

    def against_the_benchmark(self, table: _Table) -> None:
        name, key = table.attribute.name, table.step.key
        grid = self._sheet.grid_like(table.rates, (BENCHMARK, name, key), header=not self.grids)
        grid.cells["is_behind"] = table.bench.area("is_behind")
        self._plan.compared[name, key], table.bench.links["compared"] = grid, Link(grid)
        sums = pooling.across_strata(self._plan, table.attribute, table.step, table.bench) if self._has_jobs else None
        is_compared = f'{_HAS_BENCHMARK},{_IS_OTHER},{{table.status}}="counted"'
        fields = self._across(grid, _OWN, is_compared, sums and sums.groups)
        fields += catalog.standing(_IS_BENCHMARK)
        if len(table.attribute.parts) == 1:
            fields.append(catalog.DOUBT)
        self._fill(grid, table, fields, unless_compared=f'{_OWN.name}&""')
        if grid.size >= 3:
            rest = self._sheet.grid(1, table.rates, (REST, name, key), header=False)
            self._fill(
                rest, table, self._across(rest, _REST, f"{_HAS_BENCHMARK},{{table.groups}}>=3", sums and sums.rest)
            )

    def _across(self, grid: Grid, first: Side, is_compared: str, sums: Scope | None) -> list[Field]:
        self._plan.exact_tests.append(grid)
        if sums is None:
            anyone = "{table.total_selected}" if first is _REST else f"SUM({first.selected},{_BENCHMARK.selected})"
            sides = catalog.both_sides(
                first, _BENCHMARK, catalog.plain_lead(first, _BENCHMARK), f"AND({is_compared},{anyone}>0)"
            )
            return [*sides, *self._plain_ratio(), *catalog.PLAIN_TEST, *catalog.PLAIN_P]
        grid.links["sums"] = Link(sums)
        sides = catalog.both_sides(
            first, _BENCHMARK, catalog.POOLED_LEAD, f"AND({is_compared},SUM({{sums.own..other}})>0)"
        )
        return [*sides, *self._pooled_ratio(), *catalog.PLAIN_TEST, *catalog.POOLED_P]

    def against_the_top(self, table: _Table) -> None:
        if table.rates.size < 3 or table.attribute.name in self._plan.study.references:
            return
        grid = self._sheet.grid_like(table.rates, (TOP, table.attribute.name, table.step.key), header=False)
        is_new = f'AND({{table.role}}="compared",{_HAS_BENCHMARK},{_IS_OTHER},{{table.top_row}}<>{{bench.row:first}})'
        sides = catalog.both_sides(_OWN, _TOP, catalog.plain_lead(_OWN, _TOP), is_new)
        self._fill(grid, table, [*sides, *self._plain_ratio(), *catalog.TABLE_P])

    def job_by_job(self, table: _Table) -> None:
        name, key = table.attribute.name, table.step.key
        jobs = pooling.within_jobs(self._plan, table.attribute, table.step, table.bench)
        table.bench.links["jobs"] = Link(jobs.grid)
        for at, (first, second, sums) in enumerate(jobs.sides):
            grid = self._sheet.grid(jobs.grid.size, table.rates, (JOBS, name, key), header=False)
            grid.first_record, grid.links = at * grid.size, {"job": Link(jobs.grid), "counts": jobs.counts}
            self._plan.in_jobs.setdefault((name, key), []).append(grid)
            jobs.grid.links[f"group{at}"] = Link(grid)
            is_compared = f"ISNUMBER({{job.row}}),{{job.row}}<>{at + 1},{first.applicants}>0"
            if sums:
                grid.links["sums"] = Link(sums)
                fields = catalog.both_sides(
                    first, second, catalog.POOLED_LEAD, f"AND({is_compared},SUM({{sums.own..other}})>0)"
                )
                fields += [*self._pooled_ratio(), *catalog.POOLED_JOB_P]
            else:
                anyone = f"AND({is_compared},{first.selected}+{second.selected}>0)"
                fields = catalog.both_sides(first, second, catalog.plain_lead(first, second), anyone)
                fields += [*self._plain_ratio(), *catalog.ONE_JOB_P]
            self._fill(grid, table, [*fields, *catalog.standing(f"{{job.row}}={at + 1}")], first.name, jobs.names)

    def _plain_ratio(self) -> list[Field]:
        return [*catalog.PLAIN_RATIO, *([catalog.PLAIN_LOSS] if self._plan.process.adverse else [])]

    def _pooled_ratio(self) -> list[Field]:
        return [*catalog.POOLED_RATIO, *([catalog.POOLED_LOSS] if self._plan.process.adverse else [])]

    def _fill(
        self, grid: Grid, table: _Table, fields: list[Field], unless_compared: str = '""', jobs: Sequence[str] = ()
    ) -> None:
        plan, rows = self._plan, range(grid.size)
        grid.links |= {"table": Link(table.rates), "bench": Link(table.bench)}
        parts = [plan.study.counts.names.index(part) + 1 for part in table.attribute.parts]
        given = {item.name: item for item in (*fields, *catalog.EVIDENCE, *catalog.sort_keys(parts))}
        given["group"] = given["group"].but(otherwise=unless_compared)
        if "standing" in given:
            given["other"] = given["other"].but(otherwise=f'IF({{standing}}="benchmark","{IS_THE_BENCHMARK}","")')
        given["stage"] = catalog.COLUMNS["stage"].but(
            formula="{step_name}", guard='{table.group}<>""' if grid.named_by else ""
        )
        values: dict[str, Sequence[Value]] = {
            "stratum": jobs or ["All" for _ in rows],
            "attribute": [table.attribute.name for _ in rows],
            "step_code": [plan.process.echo_code(table.step) for _ in rows],
            "job_code": [row + 1 if jobs else 0 for row in rows],
        }
        for column in self._columns:
            item = self._fitted(given.get(column.name, column), table)
            if item.is_live or item.name in values:
                grid.add([item], values)
            else:
                grid.add_header(item)
        self.grids.append(grid)

    def _fitted(self, item: Field, table: _Table) -> Field:
        process = self._plan.process
        if item.name in ("group", "other"):
            longest = max(map(len, [ALL_OTHERS, *table.attribute.groups]))
            return item.but(length=longest, width=min(max(18, 0.84 * longest + 2), 35))
        if item.name == "attribute":
            return item.but(
                width=min(max(10, 0.8 * len(table.attribute.name) + 4), 14), length=len(table.attribute.name)
            )
        if item.name.endswith("selected") and len(process.steps) == 1 and not process.funnel:
            return item.but(label=process.favorable)
        return item
