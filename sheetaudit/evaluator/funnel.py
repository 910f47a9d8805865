"""The funnel of everyone, and how its steps multiply for each group."""

from fractions import Fraction
from functools import reduce
from operator import mul

from sheetaudit.evaluator.tallies import Record, quotient, tally
from sheetaudit.model.counts import Block
from sheetaudit.model.process import Process


def funnel(process: Process, block: Block) -> list[Record]:
    totals = {name: int(sum(row.counts[at] for row in block.rows)) for at, name in enumerate(process.measures)}
    first = totals[process.reached[0]]
    records: list[Record] = [
        {"stage": process.stages[0], "reached": first, "base": None, "conversion": None}
        | {"yield": quotient(first, first), "turned_away": None, "withdrawn": None}
    ]
    for step in process.stage_steps:
        _, base, reached = tally("", totals, step)
        records.append(
            {"stage": step.name, "reached": reached, "base": base, "conversion": quotient(reached, base)}
            | {"yield": quotient(reached, first), "turned_away": base - reached}
            | {"withdrawn": sum(totals[measure] for measure in step.withdrawn)}
        )
    return records


def multiplied(steps: list[list[Record]], end_to_end: list[Record]) -> list[Record]:
    """Each group against the one group that is top from end to end."""
    fixed = next((at for at, record in enumerate(end_to_end) if record["group"] == record["top_group"]), None)
    records = []
    for at, overall in enumerate(end_to_end):
        ratios = [None if fixed is None else quotient(step[at]["rate"], step[fixed]["rate"]) for step in steps]
        known: list[Fraction] = [ratio for ratio in ratios if ratio is not None]
        record: Record = {f"step{number}": ratio for number, ratio in enumerate(ratios, 1)}
        # The workbook multiplies its factors; all that they may come to is the end-to-end ratio.
        record["product"] = overall["impact_ratio"] if len(known) == len(ratios) else None
        if len(known) == len(ratios) and all(known):
            record["withdrawal_factor"] = quotient(overall["impact_ratio"], reduce(mul, known))
        records.append({"group": overall["group"]} | record)
    return records
