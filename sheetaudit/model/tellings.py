"""The kinds of sentence that a first page can have, and their order."""

from enum import StrEnum

from sheetaudit.model.frozen import frozen

ALL_OTHERS = "All other groups"
MOST_GAPS = 5
MANY_UNRECORDED = 5  # one person in so many
NEARLY_EQUAL = 0.95  # a ratio within jobs at which a plain gap is put down to the mix of jobs
HEAVIEST = 10**6  # a larger weight would leave no room for the row in a spreadsheet's sort key
SORT_OFFSET = 0.31416  # keeps round weights clear of the edges between steps, where rounding error would decide


class Tone(StrEnum):
    STRONG = "Strong evidence"
    SOME = "Some evidence"
    CHANCE = "Could be chance"
    TO_KNOW = "To know"


@frozen
class Telling:
    """The `most` weightiest of a kind are told, after those of every kind with a lower `place`."""

    topic: str
    tone: Tone
    place: int
    most: int = 1


STRONG_GAPS = Telling("strong_gaps", Tone.STRONG, place=10, most=MOST_GAPS)
WEAKER_GAPS = Telling("weaker_gaps", Tone.SOME, place=20, most=2)
CHANCE_FLAGS = Telling("chance_flags", Tone.CHANCE, place=30, most=2)
UNEVEN_ERRORS = Telling("uneven_errors", Tone.TO_KNOW, place=40, most=2)
MIX = Telling("mix_of_jobs", Tone.TO_KNOW, place=50)
HIDDEN_STEP = Telling("hidden_step", Tone.TO_KNOW, place=60)
WITHDRAWALS = Telling("withdrawals", Tone.TO_KNOW, place=70)
AFTER_THE_OFFER = Telling("after_the_offer", Tone.TO_KNOW, place=80)
UNRECORDED = Telling("unrecorded", Tone.TO_KNOW, place=90, most=2)
