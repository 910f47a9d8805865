"""What a reader should know besides the gaps."""

from sheetaudit.model.counts import Attribute
from sheetaudit.model.process import TO_OFFER
from sheetaudit.sheets.catalog import remarks as catalog
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.references import Link, Scope


def place(plan: Plan) -> None:
    for attribute in plan.study.counts.singles:
        _of_the_comparisons(plan, attribute)
        _of_those_outside(plan, attribute)


def _of_the_comparisons(plan: Plan, attribute: Attribute) -> None:
    for step in plan.compared_steps:
        compared = plan.compared[attribute.name, step.key]
        table, links = plan.rates(attribute.name, step), compared.links | {"compared": Link(compared)}
        if step.key != TO_OFFER:
            plan.tell(catalog.chance_flag(plan.study, step), table, attribute.name, step.key, links)
        if plan.study.counts.has_jobs:
            plan.tell(catalog.mix(plan.study, step), table, attribute.name, step.key, links)


def _of_those_outside(plan: Plan, attribute: Attribute) -> None:
    process, name = plan.process, attribute.name
    if process.withdrawals:
        plan.tell(catalog.withdrawals(plan.study), plan.impact[name, process.steps[0].key], name)
    for step in process.stage_steps[1:]:
        if plan.open_stages or not process.is_compared(step):
            plan.tell(catalog.after_the_offer(plan.study), plan.impact[name, step.key], name, step.key)
    step = process.bottom_line
    plan.tell(catalog.unrecorded(plan.study), Scope(plan.impact[name, step.key]), name)
