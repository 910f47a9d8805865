"""The counts rolled up to each attribute's groups, and whether blocks of the same people agree."""

from sheetaudit.model.counts import NOT_RECORDED, Attribute, Block
from sheetaudit.sheets.catalog import checks, roll_up
from sheetaudit.sheets.counts import label_column
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan) -> None:
    counts = plan.study.counts
    for attribute in counts.attributes:
        _place_attribute(plan, attribute)
    if not counts.separate:
        for block in counts.blocks[1:]:
            _check_agreement(plan, block)


def _place_attribute(plan: Plan, attribute: Attribute) -> None:
    sheet, scope = plan.workings, plan.scope_of(attribute.name)
    source, label = plan.grid_of(attribute.block), label_column(attribute.block, attribute.parts)
    sheet.heading(f"Totals by {attribute.name}")
    grid = plan.totals[attribute.name] = sheet.grid(len(attribute.groups) + plan.study.decisions.spare, scope)
    grid.links["block"] = Link(source)
    grid.cells["names"] = source.area(label)
    group = roll_up.GROUP.but(label=attribute.name, length=plan.book.label_length)
    if plan.study.counts.has_grids:
        group = group.but(formula="")
    else:
        grid.cells["numbers"] = source.area(f"number_{label}")
        plan.check(f"{attribute.name}: room for every group", checks.ROOM, grid)
    columns = workings(group, (roll_up.summed(plan.measure(measure)) for measure in plan.process.measures))
    grid.add([*columns, *workings(roll_up.NUMBER)], {"number": range(1, grid.size + 1), "group": attribute.groups})
    grid.add_total("Recorded", columns)
    sheet.put((sheet.row, 0), NOT_RECORDED, "text")
    for measure in plan.process.measures:
        unknown = Field(f"unknown_{measure}", "", roll_up.unknown(measure), "count", is_working=True)
        sheet.place((sheet.row, grid.columns[measure]), unknown, grid)
    sheet.row += 1


def _check_agreement(plan: Plan, block: Block) -> None:
    about, scope = f"By {' and '.join(block.keys)}", Scope(plan.book.names)
    scope.links = {"block": Link(plan.grid_of(block)), "first": Link(plan.grid_of(plan.study.counts.blocks[0]))}
    if not block.kind.measures:
        _check_same_people(plan, block, about, scope)
    elif block.kind.within:
        plan.check(f"{about}: within the other counts", roll_up.fits(block.kind.measures[0], block.kind.within), scope)


def _check_same_people(plan: Plan, block: Block, about: str, scope: Scope) -> None:
    sheet, measures = plan.workings, [plan.measure(measure) for measure in plan.process.measures]
    sheet.heading(f"{about}: differences from the other counts")
    everyone = sheet.grid(1, scope)
    everyone.add(workings(roll_up.WHO, map(roll_up.difference_overall, measures)), {"who": ["Everyone"]})
    for name in block.attributes:
        totals = plan.totals[name]
        if totals.links["block"].scope is not plan.grid_of(block):
            grid = sheet.grid(totals.size, totals, header=False)
            grid.links = scope.links | {"totals": Link(totals)}
            grid.cells["names"] = plan.grid_of(block).area(label_column(block, [name]))
            grid.add(workings(roll_up.WHO.but(formula="{group}"), map(roll_up.difference, measures)))
            unrecorded = roll_up.same_unknown(measures[0].name)
            plan.check(f"{about}: the same people with {name} not recorded", unrecorded, grid)
    first = everyone.area(measures[0].name, measures[-1].name)
    scope.cells["differences"] = first._replace(height=sheet.row - first.top)
    plan.check(f"{about}: the same people as the other counts", roll_up.NO_DIFFERENCES, scope)
