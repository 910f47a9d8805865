"""The ways in which someone may have come to a column of ratios, right and wrong."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sheetaudit.evaluator.impact import impact
from sheetaudit.evaluator.tallies import Record, Tally, quotient
from sheetaudit.model.decisions import Decisions

Rates = Sequence[Fraction | None]


class Reading(NamedTuple):
    """The right figures, for one acceptable choice of top group."""

    records: list[Record]
    top: int | None


class Mistake(NamedTuple):
    kind: str
    cause: str
    ratios: Rates


def readings(table: list[Tally], is_group: Sequence[bool], threshold: Fraction) -> Iterator[Reading]:
    """With every group; without those under 2%; as sheetaudit chooses; and with the unknown as a group."""
    known = [row for row, counts in zip(table, is_group, strict=True) if counts]
    every, shares = Decisions(small=0, threshold=threshold), Decisions(small=0, min_share=Fraction(1, 50))
    # The 2% may be of everyone, recorded or not.
    everyone = quotient(sum(row.applicants for row in table), 50 * sum(row.applicants for row in known)) or Fraction(0)
    choices = [(known, every), (known, shares), (known, Decisions(small=0, min_share=everyone))]
    for rows, decisions in [*choices, (known, Decisions()), (table, every), (table, shares)]:
        top = impact(rows, decisions, None)[0]["top_group"] if rows else None
        place = next((at for at, row in enumerate(table) if row.group == top), None)
        yield Reading(impact(table, every, top), place)


def mistakes(table: list[Tally], is_group: Sequence[bool], rates: Rates, top: int | None) -> Iterator[Mistake]:
    for rows in (table, [row for row, counts in zip(table, is_group, strict=True) if counts]):
        overall = quotient(sum(row.selected for row in rows), sum(row.applicants for row in rows))
        cause = "It was divided by the overall rate instead of the highest group's."
        yield Mistake("overall_rate", cause, [quotient(rate, overall) for rate in rates])
    rejections = [None if rate is None else 1 - rate for rate in rates]
    highest = max((rate for rate, counts in zip(rejections, is_group, strict=True) if counts and rate), default=None)
    cause = "It compares rejection rates instead of selection rates."
    yield Mistake("rejection_rates", cause, [quotient(rate, highest) for rate in rejections])
    if top is not None:
        cause = "It is upside down: the top rate was divided by this group's."
        yield Mistake("inverted", cause, [quotient(rates[top], rate) for rate in rates])
    for row, fixed in zip(table, rates, strict=True):
        cause = f"It was divided by the rate of {row.group}, which is not the highest."
        yield Mistake("mismatch", cause, [quotient(rate, fixed) for rate in rates])


def rounded(rates: Rates, places: int) -> Rates:
    return [None if rate is None else Fraction(int(rate * 10**places + Fraction(1, 2)), 10**places) for rate in rates]
