"""The Strata sheet, with every group in every stratum, and the Pooled sheet that sums it up."""

from sheetaudit.model.counts import NOT_RECORDED, STRATA, Block
from sheetaudit.model.process import Step
from sheetaudit.sheets.catalog import checks, headline, impact
from sheetaudit.sheets.catalog import strata as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Grid, Sheet, stacked
from sheetaudit.workbook.references import Link

_LARGEST_SHOWN = 10


def place(plan: Plan) -> None:
    blocks = plan.study.counts.blocks_of(STRATA)
    by = blocks[0].keys[0]
    about = (
        "Each group against the whole table's top group, like for like within strata, then pooled (Mantel-Haenszel)."
    )
    pooled = plan.add_sheet("Pooled", f"Pooled by {by}", about, "")
    about = "Each stratum has its own top group. Filter the check for Flag. The pooling's workings stand to the right."
    detail = plan.add_sheet("Strata", f"Within each {by}", about, "")
    plan.contents[pooled.name] = f"The result within each {by}, pooled, and where the largest gaps are."
    plan.contents[detail.name] = f"Every group in every {by}."
    plan.workings.row += 1
    plan.workings.panel([Field("strata_name", "Strata", style="piece")], plan.book.names, {"strata_name": by})
    tables = []
    for block in blocks:
        for step in plan.process.steps:
            tables.append(_place_detail(plan, detail, block, step))
            _place_pooled(plan, pooled, block, step, tables[-1])
    everything = stacked(tables).area("table", list(tables[0].columns)[-1])
    detail.filtered = everything._replace(top=everything.top - 1, height=everything.height + 1)
    detail.frozen = (everything.top, 3)
    detail.highlight(stacked(tables).area("four_fifths"), '{four_fifths}="Flag"', "flag", tables[0])


def _place_detail(plan: Plan, sheet: Sheet, block: Block, step: Step) -> Grid:
    by, name = block.keys
    whole = plan.impact[name, step.key]
    sources = [at for at, row in enumerate(block.rows) if row.labels[1] != NOT_RECORDED]
    table = sheet.grid(len(sources), plan.scope_of(name), ("strata", name, step.key), header=not sheet.widths)
    table.run = whole.size
    table.links = {"block": Link(plan.grid_of(block), sources), "whole": Link(whole)}
    # Text typed for a count must not turn a sum into an error value.
    wrap = "N({})" if step.withdrawn or len(step.entered) > 1 else "{}"
    results = [item.but(label="Rate") if item is impact.RATE else item for item in catalog.RESULTS]
    table.add(
        [
            Field(
                "table",
                "Table",
                width=min(len(name) + len(step.name) + 4, 30),
                length=len(name) + len(step.name),
            ),
            Field("stratum", by, width=min(max(map(len, [by, *block.labels(by)])) + 5, 40)),
            Field("group", "Group", width=min(max(map(len, block.labels(name))) + 2, 40)),
            impact.APPLICANTS.but(formula=checks.base_of(step, "block.", wrap), width=12),
            impact.SELECTED.but(formula=checks.passed_of(step, "block.", wrap)),
            *results,
        ],
        {key: [block.rows[at].labels[index] for at in sources] for index, key in enumerate(("stratum", "group"))}
        | {"table": [f"{name}, {step.name}" for _ in sources]},
    )
    sheet.printed_columns = table.width
    has_reference = name in plan.study.references
    choosing = headline.against(has_reference, catalog.CHOOSING_TOP)
    table.add(workings(choosing, catalog.POOLING), {"number": [at % whole.size + 1 for at in range(table.size)]})
    return table


def _place_pooled(plan: Plan, sheet: Sheet, block: Block, step: Step, strata: Grid) -> None:
    (name,) = block.attributes
    whole = plan.impact[name, step.key]
    sheet.heading(say("{attribute_name}, {step_name}: against {top_group}"), whole)
    table = sheet.grid_like(whole, ("pooled", name, step.key))
    table.links = {"strata": Link(strata), "whole": Link(whole)}
    strata.links["pooled"] = Link(table, [at % whole.size for at in range(strata.size)])
    table.add([impact.GROUP.but(label=name, formula="{whole.group}", length=plan.book.label_length), *catalog.POOLED])
    sheet.printed_columns, sheet.text_columns = table.width, 9
    table.add(workings(catalog.POOLED_WORKINGS))
    plan.findings.append((catalog.POOLING_RESULT, table))

    sheet.row += 1
    sheet.line("The largest shortfalls within a stratum, in people", "text strong")
    size = min(_LARGEST_SHOWN, max(1, strata.size - strata.size // whole.size))
    largest = sheet.grid(size, table, ("largest", name, step.key)).add(catalog.LARGEST)
    largest.width = table.columns[catalog.POOLED_WORKINGS[0].name]
    largest.add(workings(Field("rank", "Rank", style="index"), catalog.POSITION), {"rank": range(1, size + 1)})
