"""Counts with a row for each stratum and a column for each group, and their Mantel-Haenszel sums."""

from typing import NamedTuple

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import Step
from sheetaudit.model.strata import JOBS_TESTED, Job, Strata, strata_of, tested_jobs
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog import pooling as catalog
from sheetaudit.sheets.catalog.comparisons import Side
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid, Sheet, stacked
from sheetaudit.workbook.references import Link, Scope


class Sums(NamedTuple):
    groups: Scope
    rest: Scope


class Jobs(NamedTuple):
    grid: Grid  # a row for each job, with its benchmark
    names: list[str]
    counts: Link
    sides: list[tuple[Side, Side, Scope | None]]  # for each group, with its sums if a job has several strata


def strata(plan: Plan, attribute: Attribute) -> Strata:
    found = strata_of(plan.study.counts, attribute)
    assert found, attribute.name
    return found


def counts_by_stratum(plan: Plan, attribute: Attribute, step: Step, sheet: Sheet | None = None) -> Grid:
    """The columns are n0, n1 ... for the people, and s0, s1 ... for the selected. Given a sheet, they are shown."""
    step = plan.same_table_as(step)
    key = (attribute.name, step.key)
    if key not in plan.by_stratum:
        (sheet or plan.pooling).heading(f"{attribute.name}, {plan.process.heading(step)}")
        plan.by_stratum[key] = _place_counts(plan, attribute, step, sheet)
    return plan.by_stratum[key]


def _place_counts(plan: Plan, attribute: Attribute, step: Step, sheet: Sheet | None) -> Grid:
    arranged, groups = strata(plan, attribute), attribute.groups
    grid = (sheet or plan.pooling).grid(len(arranged.labels), plan.rates(attribute.name, step))
    tops = range(0, len(arranged.block.rows), arranged.rows_each)
    block = plan.grid_of(arranged.block)
    grid.links["stratum"] = Link(block, tops, [arranged.rows_each for _ in tops])
    named = [arranged.group_of(attribute, row) for row in range(arranged.rows_each)]
    width = min(max(map(len, [arranged.title, *arranged.names])) + 2, 40)
    grid.add([Field("stratum", arranged.title, width=width)], {"stratum": arranged.names})
    for letter, result, of_step in (("n", "applicants", checks.base_of), ("s", "selected", checks.passed_of)):
        for at, group in enumerate(groups):
            grid.cells[f"group{at}"] = plan.totals[attribute.name].area("group").cell(at)
            if named.count(group) == 1:
                grid.links[f"row{at}"] = Link(block, [top + named.index(group) for top in tops])
                formula = of_step(step, f"row{at}.", "N({})")
            else:
                label = f"label{arranged.block.keys.index(attribute.name)}"
                formula = catalog.of_one_group(label, at, of_step(step, "stratum.", "{}").replace("}", ":table}"))
            label = f"{group}: {'people' if letter == 'n' else 'passed'}"
            item = Field(f"{letter}{at}", label, formula, "count", result=result, is_working=not sheet, width=9)
            grid.add([item], key=(f"strata_of_group_{at}", attribute.name, step.key))
    return grid


def beside(plan: Plan, counts: Grid, fields: list[Field], links: dict[str, Link]) -> Grid:
    """More columns for each stratum, on the Pooling sheet."""
    plan.pooling.row += 1
    grid = plan.pooling.grid(counts.size, counts)
    grid.links |= links
    return grid.add(workings(fields))


def across_strata(plan: Plan, attribute: Attribute, step: Step, bench: Grid) -> Sums:
    counts, size = counts_by_stratum(plan, attribute, step), len(attribute.groups)
    plan.pooling.heading(f"{attribute.name}, {plan.process.heading(step)}: the benchmark in each stratum, and the sums")
    columns = catalog.counts_at("{bench.row:first}", size) + (catalog.the_rest(size) if size >= 3 else [])
    wide = beside(plan, counts, columns, {"bench": Link(bench)})
    sides = {group: (f"n{at}", f"s{at}") for at, group in enumerate(attribute.groups)}
    rows: list[Grid] = []
    for name, (n, s) in [*sides.items(), *([("The rest", ("rest_n", "rest_s"))] if size >= 3 else [])]:
        row = plan.pooling.grid(1, header=not rows)
        row.links["wide"] = Link(wide)
        fields = workings(Field("name", "Group"), catalog.sums(n, s, "m", "t"), catalog.EXACT_BOUND)
        rows.append(row.add(fields, {"name": [name]}))
    return Sums(stacked(rows[:size]), rows[-1])


def within_jobs(plan: Plan, attribute: Attribute, step: Step, bench: Grid) -> Jobs:
    counts, size = counts_by_stratum(plan, attribute, step), len(attribute.groups)
    jobs, has_levels = tested_jobs(plan.study.counts), len(strata(plan, attribute).block.others) == 2
    plan.pooling.heading(f"{attribute.name}, {plan.process.heading(step)}: the benchmark of each job")
    grid, names = plan.pooling.grid(len(jobs), plan.rates(attribute.name, step)), [job.name for job in jobs]
    grid.add(workings(Field("job", "Job")), {"job": names})
    starts = [job.first for job in jobs]
    spans = Link(counts, starts, [job.strata for job in jobs])
    are_all_strata = len(jobs) == counts.size
    of_jobs = Link(counts if are_all_strata else grid)
    grid.links = {"bench": Link(bench), "strata": spans, "counts": of_jobs}
    if has_levels and not are_all_strata:
        grid.add(workings(catalog.job_totals(size)))
    elif not are_all_strata:
        grid.add(workings(catalog.counts_of_a_job(size)), {"stratum_number": [start + 1 for start in starts]})
    study = plan.study
    grid.add(workings(catalog.job_benchmark(size, bool(study.benchmark_of(attribute)))))
    sums = _sums_by_job(plan, attribute, counts, grid, jobs) if has_levels else [None for _ in range(size)]
    second = Side("{job.name}", "{job.m}", "{job.t}")
    for at in range(size):
        plan.rates(attribute.name, step).cells[f"group{at}"] = counts.cells[f"group{at}"]
    sides = [(Side(f"{{group{at}}}", f"{{counts.n{at}}}", f"{{counts.s{at}}}"), second, sums[at]) for at in range(size)]
    return Jobs(grid, names, of_jobs, sides)


def _sums_by_job(plan: Plan, attribute: Attribute, counts: Grid, grid: Grid, jobs: list[Job]) -> list[Scope | None]:
    # The strata of a job that is not tested are never summed, so any benchmark will do for them.
    job_of = {stratum: at for at, job in enumerate(jobs) for stratum in range(job.first, job.first + job.strata)}
    link = Link(grid, [job_of.get(stratum, 0) for stratum in range(counts.size)])
    wide = beside(plan, counts, catalog.counts_at("{job.row}", len(attribute.groups)), {"job": link})
    sums: list[Scope | None] = []
    for at, group in enumerate(attribute.groups):
        rows = plan.pooling.grid(len(jobs), header=not at)
        rows.links["wide"] = Link(wide, [job.first for job in jobs], [job.strata for job in jobs])
        names = {"name": [f"{job.name}: {group}" for job in jobs]}
        sums.append(
            rows.add(workings(Field("name", "Job and group"), catalog.sums(f"n{at}", f"s{at}", "m", "t")), names)
        )
    return sums


def check_the_largest_jobs(plan: Plan) -> None:
    """Which jobs are tested is settled when the workbook is built."""
    arranged = strata(plan, plan.study.counts.singles[0])
    jobs, tested = arranged.jobs, set(tested_jobs(plan.study.counts))
    if len(jobs) <= JOBS_TESTED:
        return
    plan.pooling.heading("The size of each job")
    grid = plan.pooling.grid(len(jobs))
    each = arranged.rows_each
    grid.links["job"] = Link(
        plan.grid_of(arranged.block), [job.first * each for job in jobs], [job.strata * each for job in jobs]
    )
    values = {"name": [job.name for job in jobs], "is_tested": ["yes" if job in tested else "no" for job in jobs]}
    grid.add(workings(catalog.job_sizes(plan.process.steps[0].entered)), values)
    plan.check(f"The {JOBS_TESTED} largest jobs are those tested", catalog.STILL_THE_LARGEST, grid)
