"""People against each group's share of the labor market. Such a study has one block, and no applicants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction

from sheetaudit.errors import quoted
from sheetaudit.model.counts import NOT_RECORDED, Block, BlockKind, Counts, Row
from sheetaudit.model.process import Process
from sheetaudit.model.tellings import MOST_GAPS, Telling, Tone

AVAILABILITY = BlockKind(
    "availability", (("selected", "Selected"), ("availability", "Availability")), sums=("availability",)
)
SOURCE = "Source of availability"
MOST_PEOPLE = 5_000_000  # past this, programs no longer give the binomial tail alike to 7 digits
# IronCalc's tail is wrong close to the mean of a wide distribution, where the normal curve is all but exact.
WIDE, CLOSE = 100, 1  # a standard deviation, and a z
# How far rounding can have moved a whole percentage, any finer one, and all of them together.
COARSE, FINE, MOST_ROUNDING = 0.005, 0.0005, 0.03

STRONG_SHORTFALLS = Telling("strong_shortfalls", Tone.STRONG, place=10, most=MOST_GAPS)
WEAKER_SHORTFALLS = Telling("weaker_shortfalls", Tone.SOME, place=20, most=2)
CHANCE_SHORTFALLS = Telling("chance_shortfalls", Tone.CHANCE, place=30)
SURPLUSES = Telling("surpluses", Tone.TO_KNOW, place=40)
UNTESTED = Telling("untested_groups", Tone.TO_KNOW, place=50)
UNCOUNTED = Telling("uncounted", Tone.TO_KNOW, place=60)


class Standing(StrEnum):
    FAR_FEWER = "Fewer: strong evidence"
    FEWER = "Fewer: some evidence"
    CHANCE = "Could be chance"
    MORE = "More: some evidence"
    FAR_MORE = "More: strong evidence"
    UNTESTED = "not tested"


def counts_of(name: str, heading: str, rows: Sequence[Row]) -> Counts:
    """`heading` says who the people are, such as Hires."""
    kind = replace(AVAILABILITY, titles=(("selected", heading), *AVAILABILITY.titles[1:]))
    return Counts(Process(), (name,), (Block((name,), tuple(rows), kind),))


def groups_in(block: Block) -> list[Row]:
    return [row for row in block.rows if row.labels != (NOT_RECORDED,)]


def rounded(sums: Mapping[tuple[str, ...], tuple[float, ...]]) -> list[Row]:
    """After a merge, shares that make up everybody must be exactly 1."""
    return [Row(labels, (people, round(share, 12))) for labels, (people, share) in sums.items()]


def excess(shares: Sequence[float]) -> Fraction:
    """How far the shares add up to more than everybody, or below 0 to less. It is 0 if rounding can explain it."""
    each = COARSE if all(round(share, 2) == round(share, 9) for share in shares) else FINE
    over = round(sum(shares) - 1, 9)
    return Fraction(repr(over)) if abs(over) > round(min(MOST_ROUNDING, each * len(shares)), 9) else Fraction(0)


def fault_in(block: Block, column: str = "Availability") -> str:
    """Why a table cannot be compared, if so."""
    groups, seen = groups_in(block), set()
    for (name,), (_, share) in block.rows:
        if name in seen and name != NOT_RECORDED:
            return f"{quoted(name)} has more than one row. Give each group one row, and each job group its own table."
        if not 0 <= share <= 1:
            return f"{quoted(column)} is {100 * share:.10g}% for {quoted(name)}, but must be from 0% to 100%."
        if share and name == NOT_RECORDED:
            return (
                f"{quoted(column)} is {100 * share:.10g}% for people with no category, who are in no comparison. "
                "Clear it, and give each group's share of those whose category is known."
            )
        seen.add(name)
    shares = [row.counts[1] for row in groups]
    if excess(shares) > 0:
        return (
            f"{quoted(column)} adds up to {100 * sum(shares):.10g}%, which is more than everybody. "
            "Each person must be in one group only, so leave out subtotals."
        )
    if len(groups) == 1:
        return f"{quoted(groups[0].labels[0])} is the only group. Add a row for everyone else."
    if sum(row.counts[0] for row in groups) > MOST_PEOPLE:
        return f"The table has more than {MOST_PEOPLE:,} people, which is the limit. Compare one part at a time."
    return ""
