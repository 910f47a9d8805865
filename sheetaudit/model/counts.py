"""The counts that a workbook holds, in blocks that cross only what a table needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import add
from typing import Literal, NamedTuple

from sheetaudit.model.process import CALIBRATION, Process

NOT_RECORDED = "Not recorded"
CROSS = " × "

BlockKind = Literal["groups", "strata", "bands"]


class Row(NamedTuple):
    labels: tuple[str, ...]
    counts: tuple[float, ...]  # whole numbers, but for a sum of scores


def summed(rows: Iterable[Row]) -> dict[tuple[str, ...], tuple[float, ...]]:
    """The counts of rows with the same labels added up, in the order first listed."""
    sums: dict[tuple[str, ...], tuple[float, ...]] = {}
    for labels, counts in rows:
        sums[labels] = tuple(map(add, sums[labels], counts)) if labels in sums else counts
    return sums


@dataclass(frozen=True)
class Block:
    """Counts by one attribute or two, by stratum and attribute, or by attribute and score band.

    A block of strata or bands is a full grid, so every stratum lists the same groups in the same order.
    """

    keys: tuple[str, ...]
    rows: tuple[Row, ...]
    kind: BlockKind = "groups"

    @property
    def attributes(self) -> tuple[str, ...]:
        return {"groups": self.keys, "strata": self.keys[1:], "bands": self.keys[:1]}[self.kind]

    def labels(self, key: str) -> list[str]:
        """The labels of one key column, in the order listed."""
        position = self.keys.index(key)
        return list(dict.fromkeys(row.labels[position] for row in self.rows))


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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
        crossed = [Attribute(block.keys, block) for block in self.blocks if len(block.attributes) == 2]
        return (*singles, *crossed)

    def blocks_of(self, kind: BlockKind) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def measures(self, block: Block) -> tuple[str, ...]:
        return CALIBRATION if block.kind == "bands" else self.process.measures

    @property
    def has_grids(self) -> bool:
        return any(block.kind != "groups" for block in self.blocks)
