"""What a score meant for each group."""

from fractions import Fraction

from sheetaudit.evaluator.tallies import Record, quotient
from sheetaudit.model.counts import Block
from sheetaudit.model.limits import FEW_PEOPLE


def calibration(block: Block) -> list[Record]:
    return [
        {
            "group": group,
            "band": band,
            "people": people,
            "mean_score": quotient(Fraction(score_total), int(people)) if people >= FEW_PEOPLE else None,
            "observed_rate": quotient(int(qualified), int(people)),
        }
        for (group, band), (people, qualified, score_total) in block.rows
    ]
