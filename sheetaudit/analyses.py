"""The analyses. Each is a module of this name in evaluator/ and in sheets/, and one line here."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from sheetaudit.model.availability import AVAILABILITY
from sheetaudit.model.counts import BANDS, STRATA, BlockKind
from sheetaudit.model.pass_marks import MARKS
from sheetaudit.model.study import Study
from sheetaudit.model.trend import PERIODS


class Analysis(NamedTuple):
    name: str
    applies: Callable[[Study], object]

    @property
    def evaluator(self) -> ModuleType:
        """It has `evaluate(study, results)`, which adds to the results, and `PUBLISHED`, its tables in the JSON."""
        return import_module(f"sheetaudit.evaluator.{self.name}")

    @property
    def sheet(self) -> ModuleType:
        """It has `place(plan)`. By name, so that `verify` loads no layout."""
        return import_module(f"sheetaudit.sheets.{self.name}")


def has(kind: BlockKind) -> Callable[[Study], object]:
    return lambda study: study.counts.blocks_of(kind)


ANALYSES = [
    Analysis("funnel", lambda study: study.counts.process.funnel),
    Analysis("local_law_144", lambda study: study.ll144),
    Analysis("error_rates", lambda study: study.counts.process.judged),
    Analysis("calibration", has(BANDS)),
    Analysis("pass_marks", has(MARKS)),
    Analysis("trend", has(PERIODS)),
    Analysis("availability", has(AVAILABILITY)),
    Analysis("strata", has(STRATA)),
    Analysis("pasted", lambda study: study.paste_words),
]


def analyses_of(study: Study) -> list[Analysis]:
    return [analysis for analysis in ANALYSES if analysis.applies(study)]
