"""The Strata sheet, with the four-fifths check within each stratum, and each group pooled against the top group."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import Step
from sheetaudit.model.strata import JOBS_TESTED
from sheetaudit.sheets import pooling
from sheetaudit.sheets.catalog import strata as catalog
from sheetaudit.sheets.catalog.pooling import counts_at
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Grid
from sheetaudit.workbook.references import Link


def place_counts(plan: Plan) -> None:
    """Before the comparisons, which draw on them."""
    singles = plan.study.counts.singles
    title = pooling.strata(plan, singles[0]).title
    sheet = plan.add_sheet(
        "Strata", f"Within each {title}", catalog.ABOUT, f"The counts and four-fifths ratios within each {title}."
    )
    plan.workings.row += 1
    plan.workings.panel(
        workings(Field("strata_name", "Strata", style="piece")), plan.book.names, {"strata_name": title}
    )
    for attribute in singles:
        for step in plan.process.steps:
            pooling.counts_by_stratum(plan, attribute, step, sheet)
    sheet.printed_columns, sheet.frozen = 2 + 3 * max(len(attribute.groups) for attribute in singles), (0, 1)
    sheet.text_columns = min(sheet.printed_columns, 14)
    pooling.check_the_largest_jobs(plan)


def place(plan: Plan) -> None:
    for attribute in plan.study.counts.singles:
        for step in plan.process.steps:
            counts = plan.by_stratum[attribute.name, step.key]
            _add_ratios(plan, attribute, step, counts)
            _place_pooled(plan, attribute, step, counts)


def _add_ratios(plan: Plan, attribute: Attribute, step: Step, grid: Grid) -> None:
    name, groups, reference = attribute.name, attribute.groups, plan.study.references.get(attribute.name)
    for at, group in enumerate(groups):
        grid.add([catalog.ratio(at, group)], key=(f"strata_of_group_{at}", name, step.key))
    grid.add([catalog.flags(len(groups))], key=("strata_flags", name, step.key))
    grid.width = grid.on.printed_columns
    grid.add(
        workings(catalog.against_reference(groups.index(reference)) if reference else catalog.against_top(len(groups)))
    )
    grid.on.highlight(
        grid.area("ratio0", f"ratio{len(groups) - 1}"), "AND(ISNUMBER({ratio0}),{ratio0}<{threshold})", "flag", grid
    )


def _place_pooled(plan: Plan, attribute: Attribute, step: Step, counts: Grid) -> None:
    sheet, whole, size = plan.pooling, plan.impact[attribute.name, step.key], len(attribute.groups)
    sheet.heading(
        f"{attribute.name}, {plan.process.heading(step)}: pooled against the top group, with no continuity correction"
    )
    wide = pooling.beside(plan, counts, counts_at("{whole.top_row}", size), {"whole": Link(whole)})
    has_homogeneity = counts.size <= JOBS_TESTED
    for at, group in enumerate(attribute.groups):
        row = sheet.grid(1, whole, ("pooled", attribute.name, step.key), header=not at)
        row.first_record, row.links["wide"] = at, Link(wide)
        row.add([Field("name", "Group"), *catalog.pooled(at)], {"name": [group]})
        if has_homogeneity:
            row.add(catalog.homogeneity(at))
            wide.links[f"pooled{at}"] = Link(row)
            wide.add(workings(catalog.fitted(at)))
