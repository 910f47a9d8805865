"""Each value in the pasted columns, and what became of the rows."""

from sheetaudit.evaluator.records import Published, Result, Results
from sheetaudit.model import pasted
from sheetaudit.model.study import Study

PUBLISHED: tuple[Published, ...] = ()


def evaluate(study: Study, results: Results) -> None:
    if rows := study.pasted:
        results[pasted.OUTCOMES] = Result(list(rows.outcomes.values()))
        results[pasted.GROUPS] = Result(list(rows.groups.values()))
        results[pasted.ACCOUNT] = Result(head=rows.account())
        applicants, selected = study.counts.blocks[0].rows[-1].counts
        results[pasted.UNRECORDED] = Result([{"applicants": applicants, "selected": selected}])
