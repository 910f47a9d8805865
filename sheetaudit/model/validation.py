"""Counts that no real people could have."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sheetaudit.errors import quoted
from sheetaudit.model import pass_marks
from sheetaudit.model.counts import GROUPS, NOT_RECORDED, Block, BlockKind, Counts
from sheetaudit.model.process import CONFUSION, Process


class Impossible(NamedTuple):
    measure: str
    message: str


def impossible(process: Process, counts: Mapping[str, float], kind: BlockKind = GROUPS) -> Impossible | None:
    """The first way in which one row's counts contradict each other."""
    for part, whole in kind.parts:
        if counts[part] > counts[whole]:
            titles = dict(kind.titles)
            return Impossible(
                part, f"{titles[part]} is {counts[part]:,}, more than {titles[whole]} ({counts[whole]:,})"
            )
    if kind == pass_marks.SCORE_SUMS and pass_marks.impossible_sums(counts):
        return Impossible("squares", "no scores have these sums, since the sum of squares is too small")
    return None if kind.measures else _impossible_steps(process, counts)


def _impossible_steps(process: Process, counts: Mapping[str, float]) -> Impossible | None:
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


def disagreements(counts: Counts, present_mark: str | None = None) -> Iterator[tuple[Block, str]]:
    """Blocks that should describe the same people and do not."""
    process, everyone = counts.process, _sums(counts.blocks[0])
    for block in () if counts.separate else counts.blocks:
        where = f"by {' and '.join(block.keys)}"
        if not block.kind.measures:
            for who, first, second in _same_people(counts, block):
                for measure, there, here in zip(process.measures, first, second, strict=True):
                    if there != here:
                        yield block, f"{process.title(measure)} for {who} is {here:,} {where}, but {there:,} elsewhere"
        elif block.kind.within and _sums(block)[0] > everyone[process.measures.index(block.kind.within)]:
            yield block, f"The counts {where} hold more people than {process.title(block.kind.within)} does"
    yield from pass_marks.contradictions(counts, present_mark)


def _same_people(counts: Counts, block: Block) -> Iterator[tuple[str, list[float], list[float]]]:
    yield "everyone", _sums(counts.blocks[0]), _sums(block)
    for attribute in counts.attributes:
        name, source = attribute.name, attribute.block
        if name in block.attributes and source is not block:
            for group in dict.fromkeys(source.labels(name) + block.labels(name)):
                if group != NOT_RECORDED:
                    yield quoted(group), _sums(source, name, group), _sums(block, name, group)


def _sums(block: Block, key: str | None = None, label: str | None = None) -> list[float]:
    rows = [row for row in block.rows if key is None or row.labels[block.keys.index(key)] == label]
    return [sum(row.counts[index] for row in rows) for index in range(len(block.rows[0].counts))]
