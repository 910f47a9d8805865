"""The method stated a second time, in exact fractions. It shares field names with the formulas, and nothing else."""

from sheetaudit.evaluator.calibration import calibration
from sheetaudit.evaluator.error_rates import error_rates, error_summary
from sheetaudit.evaluator.funnel import funnel, multiplied
from sheetaudit.evaluator.impact import impact, summary
from sheetaudit.evaluator.strata import pooled, within_strata
from sheetaudit.evaluator.tallies import Record, roll_up, tally
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.process import END_TO_END
from sheetaudit.model.study import Study

# Keyed by (table, attribute, step key), with "" where a part does not apply.
Results = dict[tuple[str, str, str], list[Record]]


def evaluate(study: Study) -> Results:
    counts, decisions, process = study.counts, study.decisions, study.counts.process
    results: Results = {}
    if process.funnel:
        results["funnel", "", ""] = funnel(process, counts.blocks[0])
    for attribute in counts.attributes:
        name, reference = attribute.name, study.references.get(attribute.name)
        totals = roll_up(attribute, process.measures)
        unknown = totals.pop(NOT_RECORDED)
        tables = {}
        for step in process.steps:
            table = impact([tally(group, total, step) for group, total in totals.items()], decisions, reference)
            results["impact", name, step.key] = tables[step.key] = table
            results["summary", name, step.key] = [summary(table, tally(NOT_RECORDED, unknown, step))]
        if END_TO_END in tables:
            steps = [tables[step.key] for step in process.stage_steps]
            results["multiplied", name, ""] = multiplied(steps, tables[END_TO_END])
        if process.judged:
            results["errors", name, ""] = errors = error_rates(totals, tables[process.judged])
            results["error_summary", name, ""] = [error_summary(errors, tables[process.judged])]
    for block in counts.blocks_of("bands"):
        results["calibration", block.keys[0], ""] = calibration(block)
    for block in counts.blocks_of("strata"):
        name = block.keys[1]
        for step in process.steps:
            strata = within_strata(block, process.measures, step, decisions, study.references.get(name))
            results["strata", name, step.key] = strata
            results["pooled", name, step.key] = pooled(strata, results["impact", name, step.key])
    return results
