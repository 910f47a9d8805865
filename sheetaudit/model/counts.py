"""The counts that a workbook holds, in blocks that cross only what a table needs."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from functools import cached_property
from operator import add
from typing import NamedTuple

from sheetaudit.model.frozen import frozen
from sheetaudit.model.process import Process

NOT_RECORDED = "Not recorded"
CROSS = " × "


@frozen
class BlockKind:
    """What a block counts. With no measures of its own it has the process's, and so describes everybody."""

    name: str
    # A workbook stores all of this, and the name alone says which kind it is.
    titles: Sequence[tuple[str, str]] = field(default=(), compare=False)  # its measures, each with its heading
    sums: Sequence[str] = field(default=(), compare=False)  # those that are not whole numbers, such as sums of scores
    parts: Sequence[tuple[str, str]] = field(default=(), compare=False)  # a measure, and the one that it cannot exceed
    within: str = field(default="", compare=False)  # the process's measure that its first cannot exceed, over all rows
    has_unrecorded: bool = field(default=False, compare=False)  # rows for the people in no group

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(measure for measure, _ in self.titles)


GROUPS, STRATA = BlockKind("groups"), BlockKind("strata")
BANDS = BlockKind(
    "bands",
    (("people", "People"), ("qualified", "Qualified"), ("score_total", "Sum of scores")),
    sums=("score_total",),
    parts=(("qualified", "people"),),
    within="scored",
)


class Row(NamedTuple):
    labels: tuple[str, ...]
    counts: tuple[float, ...]  # whole numbers, but for a sum of scores


def summed(rows: Iterable[tuple[tuple[str, ...], tuple[float, ...]]]) -> dict[tuple[str, ...], tuple[float, ...]]:
    """The counts of rows with the same labels added up, in the order first listed."""
    sums: dict[tuple[str, ...], tuple[float, ...]] = {}
    for labels, counts in rows:
        sums[labels] = tuple(map(add, sums[labels], counts)) if labels in sums else counts
    return sums


@frozen
class Block:
    """Counts by one attribute or two, and perhaps by other keys such as the stratum or the score band.

    A block with other keys is a full grid, so every stratum lists the same groups in the same order.
    """

    keys: tuple[str, ...]
    rows: tuple[Row, ...]
    kind: BlockKind = GROUPS
    others: tuple[str, ...] = ()  # the keys that are not attributes

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(key for key in self.keys if key not in self.others)

    def labels(self, key: str) -> list[str]:
        """The labels of one key column, in the order listed."""
        position = self.keys.index(key)
        return list(dict.fromkeys(row.labels[position] for row in self.rows))


@frozen
class Attribute:
    """An attribute or an intersection, and the block that it rolls up from."""

    parts: tuple[str, ...]
    block: Block

    @property
    def name(self) -> str:
        return CROSS.join(self.parts)

    def group_of(self, row: Row) -> str:
        labels = [row.labels[self.block.keys.index(part)] for part in self.parts]
        return NOT_RECORDED if NOT_RECORDED in labels else CROSS.join(labels)

    @cached_property
    def groups(self) -> list[str]:
        return [group for group in dict.fromkeys(map(self.group_of, self.block.rows)) if group != NOT_RECORDED]


@frozen
class Counts:
    process: Process
    names: tuple[str, ...]  # the single attributes, in order
    blocks: tuple[Block, ...]
    separate: bool = False  # the blocks are separately published tables, whose totals may differ

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        singles = [
            Attribute((name,), next(block for block in self.blocks if name in block.attributes)) for name in self.names
        ]
        crossed = [Attribute(block.attributes, block) for block in self.blocks if len(block.attributes) == 2]
        return (*singles, *crossed)

    @property
    def singles(self) -> tuple[Attribute, ...]:
        return self.attributes[: len(self.names)]

    @property
    def has_jobs(self) -> bool:
        return bool(self.blocks_of(STRATA))

    def blocks_of(self, kind: BlockKind) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def measures(self, block: Block) -> tuple[str, ...]:
        return block.kind.measures or self.process.measures

    def title(self, block: Block, measure: str) -> str:
        return dict(block.kind.titles).get(measure) or self.process.title(measure)

    @property
    def has_grids(self) -> bool:
        return any(block.others for block in self.blocks)
