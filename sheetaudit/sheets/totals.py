"""The counts rolled up to each attribute's groups, and whether blocks of the same people agree."""

from sheetaudit.model.counts import NOT_RECORDED, Attribute, Block
from sheetaudit.sheets.catalog import checks, roll_up
from sheetaudit.sheets.counts import label_column
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Live
from sheetaudit.workbook.layout import Sheet, Table
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan, sheet: Sheet) -> None:
    counts = plan.study.counts
    plan.title(
        sheet, "Totals", "The counts added up for each group, and for the people whose category is not recorded."
    )
    for attribute in counts.attributes:
        _place_attribute(plan, sheet, attribute)
    sheet.printed_columns = 1 + len(plan.process.measures)
    if not counts.separate:
        for block in counts.blocks[1:]:
            _check_agreement(plan, block)


def _place_attribute(plan: Plan, sheet: Sheet, attribute: Attribute) -> None:
    source, label = plan.block_table(attribute.block), label_column(attribute.block, attribute.parts)
    sheet.heading(attribute.name)
    table = sheet.table(len(attribute.groups) + plan.study.decisions.spare, plan.scope_of(attribute.name))
    plan.totals[attribute.name] = table
    table.links["block"] = Link(source)
    table.cells |= {"names": source.area(label), "numbers": source.area(f"number_{label}")}
    columns = [roll_up.GROUP.but(label=attribute.name, length=plan.book.label_length)]
    columns += [roll_up.summed(plan.measure(measure)) for measure in plan.process.measures]
    table.add(columns).add([roll_up.NUMBER], {"number": range(1, table.size + 1)}, "workhead")
    table.add_total("Recorded", columns)
    sheet.put((sheet.row, 0), NOT_RECORDED, "text")
    for measure in plan.process.measures:
        at = (sheet.row, table.columns[measure])
        table.cells[f"unknown_{measure}"] = sheet.put(at, Live(roll_up.unknown(measure)), "count", table)
    sheet.row += 1
    plan.check(f"{attribute.name}: room for every group", checks.ROOM, table)


def _check_agreement(plan: Plan, block: Block) -> None:
    counts, sheet = plan.study.counts, plan.workings
    about = f"By {' and '.join(block.keys)}"
    scope = Scope(plan.book.names)
    scope.links = {"block": Link(plan.block_table(block)), "first": Link(plan.block_table(counts.blocks[0]))}
    if block.kind == "bands":
        plan.check(f"{about}: within those scored", roll_up.BANDS_FIT, scope)
        return
    measures = [plan.measure(measure) for measure in plan.process.measures]
    sheet.heading(f"{about}: differences from the other counts")
    everyone = sheet.table(1, scope).add([roll_up.WHO], {"who": ["Everyone"]})
    differences: list[Table] = [everyone.add(map(roll_up.difference_overall, measures))]
    for name in block.attributes:
        totals = plan.totals[name]
        if totals.links["block"].scope is not plan.block_table(block):
            table = sheet.table(totals.size, totals, header=False)
            table.links = scope.links | {"totals": Link(totals)}
            table.cells["names"] = plan.block_table(block).area(label_column(block, [name]))
            differences.append(table.add([roll_up.WHO.but(formula="{group}"), *map(roll_up.difference, measures)]))
            plan.check(
                f"{about}: the same people with {name} not recorded", roll_up.same_unknown(measures[0].name), table
            )
    first = everyone.area(measures[0].name, measures[-1].name)
    scope.cells["differences"] = first._replace(height=sum(table.size for table in differences))
    plan.check(f"{about}: the same people as the other counts", roll_up.NO_DIFFERENCES, scope)
