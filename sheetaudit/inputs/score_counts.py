"""The blocks of the pass marks, made ready to store."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby

from sheetaudit.model.counts import BANDS, NOT_RECORDED, Block, Row
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.model.pass_marks import MARKS, SCORE_SUMS

People = Sequence[tuple[Mapping[str, str], tuple[float, ...]]]  # by every attribute at once; the first count is theirs
Group = tuple[str, str]  # an attribute, and one of its labels
_SOLVABLE = 2  # a sum and a sum of squares give this many scores exactly


def finished(blocks: Sequence[Block], scored: People) -> list[Block]:
    withheld = _withheld(blocks, scored)
    return [
        _row_for_each_mark(block)
        if block.kind == MARKS
        else _sums(block, withheld)
        if block.kind == SCORE_SUMS
        else block
        for block in blocks
    ]


def _row_for_each_mark(block: Block) -> Block:
    """A group's first row came with the counts of all its marks."""
    rows: list[Row] = []
    for _, run in groupby(block.rows, lambda row: row.labels[0]):
        own = list(run)
        rows += [Row(row.labels, (passed,)) for row, passed in zip(own, own[0].counts, strict=True)]
    return replace(block, rows=tuple(rows))


def _sums(block: Block, withheld: Collection[Group]) -> Block:
    rows = []
    for labels, (people, _, total, squares) in block.rows:
        # Distances cancel, and what is left in the last digits depends on the order of the rows.
        total = round(total, 11 - math.floor(math.log10(people * squares or 1) / 2)) + 0.0
        is_withheld = (block.keys[0], labels[0]) in withheld
        rows.append(Row(labels, (people, 0, 0, 0) if is_withheld else (people, people, total, squares)))
    return replace(block, rows=tuple(rows))


def _withheld(blocks: Sequence[Block], scored: People) -> set[Group]:
    """The sums of a few people, and any from which a subtraction would give one person's score."""
    sums = [block for block in blocks if block.kind == SCORE_SUMS]
    sizes = {(block.keys[0], row.labels[0]): row.counts[0] for block in sums for row in block.rows}
    in_bands = _summed_in_bands(blocks)
    withheld = {
        group
        for group, size in sizes.items()
        if size < FEW_PEOPLE or group[1] == NOT_RECORDED or size - in_bands[group] == 1
    }
    while names := _nearly_the_same_people((block.keys[0] for block in sums), scored, withheld):
        withheld.add(min((each for each in sizes if each[0] in names and each not in withheld), key=sizes.__getitem__))
    return withheld


def _summed_in_bands(blocks: Sequence[Block]) -> Counter[Group]:
    people: Counter[Group] = Counter()
    for block in (block for block in blocks if block.kind == BANDS):
        for labels, counts in block.rows:
            people[block.keys[0], labels[0]] += int(counts[0]) if counts[0] >= FEW_PEOPLE else 0
    return people


def _nearly_the_same_people(names: Iterable[str], scored: People, withheld: Collection[Group]) -> tuple[str, ...]:
    """Two attributes whose stored sums differ by a person or two."""
    for pair in combinations(names, 2):
        apart = (own[0] for labels, own in scored if sum((name, labels[name]) in withheld for name in pair) == 1)
        if 0 < sum(apart) <= _SOLVABLE:
            return pair
    return ()
