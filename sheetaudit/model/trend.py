"""Counts by period. Every period from the first to the last is listed, so a period's place is its time."""

from sheetaudit.model.counts import Block, BlockKind
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import Telling, Tone

PERIODS = BlockKind("periods", has_unrecorded=True)
OVER_TIME = Telling("over_time", Tone.TO_KNOW, place=44)
MOST_PERIODS = 60
FEWEST_FOR_A_LOG = 10  # in each of a period's four cells
UNDATED = "No date"  # such people are counted, so that the blocks agree, but are in no trend
WIDENING_FIRST = 1000  # added to the weight of a sentence
# How the notes about periods begin.
ABOUT_PERIODS, INCOMPLETE = "Periods are", "The last period is not complete"


def periods_of(block: Block) -> list[str]:
    return [label for label in block.labels(block.others[0]) if label != UNDATED]


def notes_on_periods(study: Study) -> list[str]:
    return [text for _, text in study.source.notes if ABOUT_PERIODS in text or INCOMPLETE in text]


def is_incomplete(study: Study) -> bool:
    return any(INCOMPLETE in text for text in notes_on_periods(study))
