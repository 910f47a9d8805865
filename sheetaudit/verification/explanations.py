"""The ways in which someone may have come to a column of ratios, right and wrong."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

from sheetaudit.evaluator.counting import Tally
from sheetaudit.evaluator.impact import Impact, impact, ratios
from sheetaudit.evaluator.records import quotient
from sheetaudit.model.decisions import Decisions

Rates = Sequence[Fraction | None]


class Reading(NamedTuple):
    """The right figures, for one acceptable choice of top group."""

    records: list[Impact]
    top: int | None


class Mistake(NamedTuple):
    kind: str
    cause: str
    ratios: Rates


def readings(table: list[Tally], is_group: Sequence[bool], threshold: Fraction) -> Iterator[Reading]:
    """With every group; without those under 2%; as sheetaudit chooses; and with the unknown as a group."""
    known = list(compress(table, is_group))
    every, shares = Decisions(small=0, threshold=threshold), Decisions(small=0, min_share=Fraction(1, 50))
    # The 2% may be of everyone, recorded or not.
    everyone = quotient(sum(row.applicants for row in table), 50 * sum(row.applicants for row in known)) or Fraction(0)
    choices = [(known, every), (known, shares), (known, Decisions(small=0, min_share=everyone))]
    for rows, decisions in [*choices, (known, Decisions()), (table, every), (table, shares)]:
        _, top = ratios(rows, decisions, None)
        yield Reading(impact(table, every, top.group if top else None), table.index(top) if top else None)


def mistakes(table: list[Tally], is_group: Sequence[bool], rates: Rates, top: int | None) -> Iterator[Mistake]:
    for rows in (table, list(compress(table, is_group))):
        cause = "It was divided by the overall rate instead of the highest group's."
        yield Mistake("overall_rate", cause, divided(rates, _overall_rate(rows)))
    rejections = [None if rate is None else 1 - rate for rate in rates]
    highest = max(filter(None, compress(rejections, is_group)), default=None)
    cause = "It compares rejection rates instead of selection rates."
    yield Mistake("rejection_rates", cause, divided(rejections, highest))
    if top is not None:
        cause = "It is upside down: the top rate was divided by this group's."
        yield Mistake("inverted", cause, [quotient(rates[top], rate) for rate in rates])
    for row, fixed in zip(table, rates, strict=True):
        cause = f"It was divided by the rate of {row.group}, which is not the highest."
        yield Mistake("mismatch", cause, divided(rates, fixed))


def _overall_rate(rows: Sequence[Tally]) -> Fraction | None:
    return quotient(sum(row.selected for row in rows), sum(row.applicants for row in rows))


def divided(rates: Rates, by: Fraction | None) -> Rates:
    return [quotient(rate, by) for rate in rates]


def rounded(rates: Rates, places: int) -> Rates:
    return [None if rate is None else Fraction(int(rate * 10**places + Fraction(1, 2)), 10**places) for rate in rates]
