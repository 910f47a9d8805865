"""The Strata sheet, with every group in every stratum, and the Pooled sheet that sums it up."""

from sheetaudit.model.counts import NOT_RECORDED, Block
from sheetaudit.model.process import Step
from sheetaudit.sheets.catalog import checks, headline, impact
from sheetaudit.sheets.catalog import strata as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Sheet, Table, stacked
from sheetaudit.workbook.references import Link

_LARGEST_SHOWN = 10


def place(plan: Plan, pooled: Sheet, detail: Sheet) -> None:
    blocks = plan.study.counts.blocks_of("strata")
    by = blocks[0].keys[0]
    about = (
        "Each group against the whole table's top group, like for like within strata, then pooled (Mantel-Haenszel)."
    )
    plan.title(pooled, f"Pooled by {by}", about, status=True)
    about = "Each stratum has its own top group. Filter the check for Flag. The pooling's workings stand to the right."
    plan.title(detail, f"Within each {by}", about, status=True)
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


def _place_detail(plan: Plan, sheet: Sheet, block: Block, step: Step) -> Table:
    by, name = block.keys
    whole = plan.impact[name, step.key]
    sources = [at for at, row in enumerate(block.rows) if row.labels[1] != NOT_RECORDED]
    table = sheet.table(len(sources), plan.scope_of(name), header=not sheet.widths, run=whole.size)
    table.links = {"block": Link(plan.block_table(block), sources), "whole": Link(whole)}
    # Text typed for a count must not turn a sum into an error value.
    wrap = "N({})" if step.withdrawn or len(step.entered) > 1 else "{}"
    results = [item.but(label="Rate") if item is impact.RATE else item for item in catalog.RESULTS]
    table.add(
        [
            Field(
                "table",
                "Table",
                "{whole.table_name}",
                width=min(len(name) + len(step.name) + 4, 30),
                length=len(name) + len(step.name),
            ),
            Field("stratum", by, width=min(max(map(len, [by, *block.labels(by)])) + 5, 40)),
            Field("group", "Group", width=min(max(map(len, block.labels(name))) + 2, 40)),
            impact.APPLICANTS.but(formula=checks.base_of(step, "block.", wrap), width=12),
            impact.SELECTED.but(formula=checks.passed_of(step, "block.", wrap)),
            *results,
        ],
        {key: [block.rows[at].labels[index] for at in sources] for index, key in enumerate(("stratum", "group"))},
    )
    sheet.printed_columns = table.width
    has_reference = name in plan.study.references
    choosing = headline.against(has_reference, catalog.CHOOSING_TOP)
    table.add([*choosing, *catalog.POOLING], {"number": [at % whole.size + 1 for at in range(table.size)]}, "workhead")
    plan.book.results["strata", name, step.key] = table
    return table


def _place_pooled(plan: Plan, sheet: Sheet, block: Block, step: Step, strata: Table) -> None:
    by, name = block.keys
    whole = plan.impact[name, step.key]
    sheet.heading(Live('{table_name}&IF({top_group}="","",": against "&INDEX({counts_text:all},{top_row}))'), whole)
    table = plan.book.results["pooled", name, step.key] = sheet.table(whole.size, whole)
    table.links = {"strata": Link(strata), "whole": Link(whole)}
    strata.links["pooled"] = Link(table, [at % whole.size for at in range(strata.size)])
    table.add([impact.GROUP.but(label=name, formula="{whole.group}", length=plan.book.label_length), *catalog.POOLED])
    sheet.printed_columns, sheet.text_columns = table.width, 9
    table.add(catalog.POOLED_WORKINGS, head="workhead")
    plan.findings.append((catalog.POOLING_RESULT, table, table.size))

    sheet.row += 1
    flagged = 'FIXED(COUNT({strata.key:all}),0)&" flagged within a stratum. The largest shortfalls, in people:"'
    sheet.line(Live(f'IF({{problems}}>0,"",{flagged})'), "text strong", table)
    largest = sheet.table(min(_LARGEST_SHOWN, max(1, strata.size - strata.size // whole.size)), table)
    where, *rest = catalog.LARGEST
    longest = max(map(len, block.labels(by)))
    largest.add([where.but(length=longest + plan.book.label_length), *rest])
    largest.width = table.columns[catalog.POOLED_WORKINGS[0].name]
    largest.add(
        [Field("rank", "Rank", style="index"), catalog.POSITION], {"rank": range(1, largest.size + 1)}, "workhead"
    )
