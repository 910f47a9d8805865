"""Where the gaps are, at a glance: groups by steps for Summary, and jobs by groups on a sheet of their own."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import Step
from sheetaudit.model.strata import JOBS_TESTED, tested_jobs
from sheetaudit.sheets import impact_table, pooling
from sheetaudit.sheets.catalog.comparisons import HOW_TO_READ_A_PICTURE, at_a_glance
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.layout import Grid, Sheet
from sheetaudit.workbook.references import Area
from sheetaudit.workbook.wording import if_yes

_CELL = Field("", "", style="word centered", wording=at_a_glance())
_CELL_ON_SUMMARY = _CELL.but(wording=at_a_glance(["benchmark", if_yes("is_behind", " ▼ strong")]))


def groups_by_steps(plan: Plan, sheet: Sheet, width: float) -> None:
    """`width` is for all the columns after the names."""
    singles, steps = plan.study.counts.singles, plan.compared_steps
    for attribute in singles:
        first = plan.rates(attribute.name, steps[0])
        grid = sheet.grid_like(first)
        longest = max(map(len, attribute.groups), default=0)
        name = Field("name", attribute.name, '{group}&""', result="group", width=0, length=longest)
        decided = "Decided at first step" if len(steps) > 1 else "With a decision"
        people = Field(
            "people",
            decided if plan.process.withdrawals else plan.process.people.capitalize(),
            "{applicants}",
            "count",
            guard='{group}<>""',
            result="applicants",
            width=10,
        )
        grid.add([name, people])
        if len(steps) == 1:
            grid.add(_with_the_rate(plan, steps[0]))
        left = width - 11 * (grid.width - 1)
        for step in steps:
            _add_step(plan, grid, attribute, step.key, max(15, left / len(steps) - 1))
        _highlight(grid, steps[0].key, steps[-1].key, "▼ strong")


def _with_the_rate(plan: Plan, step: Step) -> list[Field]:
    passed = impact_table.count_columns(plan, "", step)[-1].label
    return [
        Field("passed", passed, "{selected}", "count", guard='{group}<>""', result="selected", width=10),
        Field("passed_share", "Rate", "{rate}", "percent", result="rate", width=10),
    ]


def _add_step(plan: Plan, grid: Grid, attribute: Attribute, step: str, width: float) -> None:
    compared = plan.compared[attribute.name, step]
    area = grid.add_header(Field(step, "", style="word centered", width=width))
    header = Field(
        "",
        "",
        style="head centered",
        wording="{step_name}" if len(plan.compared_steps) > 1 else "Against the benchmark",
        length=len(plan.process.step(step).name),
    )
    grid.on.place((grid.top - 1, area.left), header, compared)
    _show(grid, area, compared, _CELL_ON_SUMMARY)


def _show(grid: Grid, area: Area, compared: Grid, cell: Field) -> None:
    """The comparisons of another table with the same rows, down one column."""
    grid.on.fill(area, cell, compared, f"{cell.style} row")
    grid.on.book.claim(cell, area, compared, compared.row_keys)


def jobs_by_groups(plan: Plan) -> None:
    counts = plan.study.counts
    jobs, arranged = [job.name for job in tested_jobs(counts)], pooling.strata(plan, counts.singles[0])
    title = arranged.block.others[0]
    about = HOW_TO_READ_A_PICTURE + ' Each job has its own benchmark. "Few" means too few people for a test.'
    if len(arranged.jobs) > JOBS_TESTED:
        about += (
            f" These are the {JOBS_TESTED} largest of {len(arranged.jobs):,}; all take part in the comparisons across "
            "jobs."
        )
    sheet = plan.add_sheet(
        "Jobs", f"Gaps within each {title}", about, f"Where the gaps are: each {title} by each group."
    )
    width = max(15, 70 // sum(len(attribute.groups) for attribute in counts.singles))
    for step in plan.compared_steps:
        sheet.heading(Field("", "", wording="{step_name}", length=20), plan.rates(counts.names[0], step))
        grid = sheet.grid(len(jobs)).add(
            [Field("job", title, width=min(max(18, *map(len, [title, *jobs])) + 2, 40))], {"job": jobs}
        )
        for attribute in counts.singles:
            for group, compared in zip(attribute.groups, plan.in_jobs[attribute.name, step.key], strict=True):
                label = group if len(counts.singles) == 1 else f"{attribute.name}: {group}"
                area = grid.add_header(Field(f"column{grid.width}", label, style="word centered", width=width))
                _show(grid, area, compared, _CELL)
        _highlight(grid, "column1", f"column{grid.width - 1}", "strong")
    sheet.frozen = (0, 1)


def _highlight(grid: Grid, first: str, last: str, alarming: str) -> None:
    area, cell = grid.area(first, last), f"{{{first}}}"
    grid.on.highlight(area, f'RIGHT({cell},{len(alarming)})="{alarming}"', "alarm", grid)
    grid.on.highlight(area, f'OR(RIGHT({cell},4)="some",RIGHT({cell},6)="strong")', "noted", grid)
    grid.on.highlight(area, f'OR({cell}="benchmark",RIGHT({cell},5)="(few)")', "quiet", grid)
