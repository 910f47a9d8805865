"""What a score meant for each group."""

from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.records import Published, Result, Results, quotient, unpublished
from sheetaudit.model.counts import BANDS
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.model.study import Study


@dataclass
class Calibration:
    group: str
    band: str
    people: int
    mean_score: Fraction | None
    observed_rate: Fraction | None
    qualified: int = unpublished()
    is_few: bool = unpublished()


PUBLISHED = (Published("calibration", "calibration", Calibration, ("attribute",)),)


def evaluate(study: Study, results: Results) -> None:
    for block in study.counts.blocks_of(BANDS):
        rows = []
        for (group, band), counts in block.rows:
            people, qualified = map(int, counts[:2])
            mean = Fraction(counts[2]) / people if people >= FEW_PEOPLE else None
            is_few = 0 < people < study.decisions.small
            rows.append(Calibration(group, band, people, mean, quotient(qualified, people), qualified, is_few))
        results["calibration", block.attributes[0], ""] = Result(rows)
