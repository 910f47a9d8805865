"""The method stated a second time, in exact fractions. It shares field names with the formulas, and nothing else."""

from sheetaudit.analyses import analyses_of
from sheetaudit.evaluator import comparisons, findings, gaps, impact, remarks
from sheetaudit.evaluator.records import Result, Results
from sheetaudit.model.counts import STRATA
from sheetaudit.model.decisions import SETTINGS
from sheetaudit.model.keys import WHOLE_STUDY
from sheetaudit.model.study import Study


def evaluate(study: Study) -> Results:
    results = {WHOLE_STUDY: Result(head=_of_the_study(study))}
    for part in (impact, comparisons, gaps, remarks) if study.has_applicants else ():
        part.evaluate(study, results)
    for analysis in analyses_of(study):
        analysis.evaluator.evaluate(study, results)
    findings.evaluate(results)
    return results


def _of_the_study(study: Study) -> dict[str, object]:
    process, first = study.counts.process, study.counts.blocks[0]
    entered = [process.measures.index(measure) for step in process.steps[:1] for measure in step.entered]
    figures: dict[str, object] = {name: getattr(study.decisions, name) for name in SETTINGS}
    figures |= {f"stage{at}": name for at, name in enumerate(process.stages)}
    return figures | {
        "last_stage": process.stages[-1] if process.stages else "",
        "people": int(sum(row.counts[at] for row in first.rows for at in entered)),
        "rows_read": study.source.rows_read,
        "strata_name": next((" and ".join(block.others) for block in study.counts.blocks_of(STRATA)), ""),
        "job_name": next((block.others[0] for block in study.counts.blocks_of(STRATA)), ""),
        "problems": 0,
    }
