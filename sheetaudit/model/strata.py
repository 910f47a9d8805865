"""How a block of counts by job, or by job and requisition, is arranged."""

from collections import Counter
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from sheetaudit.model.counts import STRATA, Attribute, Block, Counts

JOBS_TESTED = 50


class Job(NamedTuple):
    name: str
    first: int  # of its strata
    strata: int


class Strata:
    """Every stratum has the same rows in the same order, and the strata of a job stand together."""

    def __init__(self, block: Block):
        self.block = block
        self.labels = list(dict.fromkeys(row.labels[: len(block.others)] for row in block.rows))
        self.rows_each = len(block.rows) // len(self.labels)

    @property
    def title(self) -> str:
        return " and ".join(self.block.others)

    @property
    def names(self) -> list[str]:
        return [" / ".join(labels) for labels in self.labels]

    @cached_property
    def jobs(self) -> list[Job]:
        jobs: list[Job] = []
        for name, labels in groupby(self.labels, lambda labels: labels[0]):
            jobs.append(Job(name, jobs[-1].first + jobs[-1].strata if jobs else 0, len(list(labels))))
        return jobs

    def group_of(self, attribute: Attribute, row: int) -> str:
        return Attribute(attribute.parts, self.block).group_of(self.block.rows[row])


def strata_of(counts: Counts, attribute: Attribute) -> Strata | None:
    """None where the counts cannot be pooled."""
    holding = (block for block in counts.blocks_of(STRATA) if set(attribute.parts) <= set(block.attributes))
    return next(map(Strata, holding), None)


def tested_jobs(counts: Counts) -> list[Job]:
    """The largest, in the order listed."""
    block = counts.blocks_of(STRATA)[0]
    entered = [counts.process.measures.index(measure) for measure in counts.process.steps[0].entered]
    sizes: Counter[str] = Counter()
    for row in block.rows:
        sizes[row.labels[0]] += int(sum(row.counts[at] for at in entered))
    largest = {name for name, _ in sizes.most_common(JOBS_TESTED)}
    return [job for job in Strata(block).jobs if job.name in largest]
