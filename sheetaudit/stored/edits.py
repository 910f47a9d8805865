"""What was changed since the counts were read, in words."""

import math
from collections.abc import Iterator

from sheetaudit.model.counts import NOT_RECORDED, Block, Counts

_SAVING_ERROR = 1e-13  # a sum of scores is saved to 15 digits, and a count has at most 13


def edits(built: Counts, now: Counts) -> list[str]:
    changes = []
    if built.process.stages != now.process.stages:
        changes.append(f"The stages are now {', '.join(now.process.stages)}.")
    for before, after in zip(built.blocks, now.blocks, strict=True):
        changes += _of_block(before, after, now)
    return changes


def _of_block(before: Block, after: Block, now: Counts) -> Iterator[str]:
    old, new = dict(before.rows), dict(after.rows)
    yield from (f"{', '.join(labels)} was removed or renamed." for labels in old if labels not in new)
    for labels, counts in after.rows:
        name = ", ".join(labels)
        if labels not in old and set(labels) != {NOT_RECORDED}:
            yield f"{name} was added."
        were = old.get(labels, (0,) * len(counts))
        for measure, was, count in zip(now.measures(after), were, counts, strict=False):
            if not math.isclose(was, count, rel_tol=_SAVING_ERROR):
                yield f"{name}: {now.title(after, measure)} was changed from {was:,} to {count:,}."
