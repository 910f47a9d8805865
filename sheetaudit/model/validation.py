"""Counts that no real people could have."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sheetaudit.errors import quoted
from sheetaudit.model.counts import NOT_RECORDED, Block, Counts
from sheetaudit.model.process import CONFUSION, Process


class Impossible(NamedTuple):
    measure: str
    message: str


def impossible(process: Process, counts: Mapping[str, float]) -> Impossible | None:
    """The first way in which one row's counts contradict each other."""
    if "people" in counts:
        if counts["qualified"] > counts["people"]:
            return Impossible("qualified", f"Qualified is {counts['qualified']:,}, more than the people in the band")
        return None
    for step in process.steps:
        entered, passed, withdrawn = (
            sum(counts[measure] for measure in part) for part in (step.entered, step.passed, step.withdrawn)
        )
        if passed + withdrawn > entered:
            before = f"{process.title(step.entered[0])} ({entered:,})"
            also = f" less the {withdrawn:,} who withdrew" if withdrawn else ""
            cohort = ", so these are not the same people at every stage" if process.funnel else ""
            title = process.title(step.passed[0])
            return Impossible(step.passed[0], f"{title} is {passed:,}, more than {before}{also}{cohort}")
        if step.key == process.judged:
            tp, fp, fn, tn = (counts[measure] for measure in CONFUSION)
            if tp + fp > passed:
                return Impossible("tp", f"TP + FP is {tp + fp:,}, more than the {passed:,} selected")
            if fn + tn > entered - withdrawn - passed:
                return Impossible("fn", f"FN + TN is {fn + tn:,}, more than were not selected")
    return None


def disagreements(counts: Counts) -> Iterator[tuple[Block, str]]:
    """Blocks that should describe the same people and do not."""
    if counts.separate:
        return
    process = counts.process
    sources = {attribute.name: attribute.block for attribute in counts.attributes}
    everyone = _sums(counts.blocks[0])
    for block in counts.blocks:
        if block.kind == "bands":
            if _sums(block)[0] > everyone[process.measures.index("scored")]:
                yield block, f"The score bands of {quoted(block.keys[0])} hold more people than were scored"
            continue
        pairs = [("everyone", everyone, _sums(block))]
        for name in block.attributes:
            if sources[name] is not block:
                groups = dict.fromkeys(sources[name].labels(name) + block.labels(name))
                pairs += [
                    (quoted(group), _sums(sources[name], name, group), _sums(block, name, group))
                    for group in groups
                    if group != NOT_RECORDED
                ]
        for who, first, second in pairs:
            for measure, there, here in zip(process.measures, first, second, strict=True):
                if there != here:
                    where = f"by {' and '.join(block.keys)}"
                    yield block, f"{process.title(measure)} for {who} is {here:,} {where}, but {there:,} elsewhere"


def _sums(block: Block, key: str | None = None, label: str | None = None) -> list[float]:
    rows = [row for row in block.rows if key is None or row.labels[block.keys.index(key)] == label]
    return [sum(row.counts[index] for row in rows) for index in range(len(block.rows[0].counts))]
