"""From tallies to the blocks of a study. Crossing more than a table needs would describe single people."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import score_counts
from sheetaudit.inputs.reading.attributes import AGE, kind_of, pair_of
from sheetaudit.inputs.reading.labels import too_many_groups
from sheetaudit.inputs.reading.selectors import splits, value_key
from sheetaudit.inputs.vocabulary.groups import sex_of
from sheetaudit.model import limits
from sheetaudit.model.counts import CROSS, GROUPS, NOT_RECORDED, STRATA, Block, BlockKind, Counts, Row, summed
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.pass_marks import MARKS, SCORE_SUMS
from sheetaudit.model.process import Process
from sheetaudit.model.strata import JOBS_TESTED
from sheetaudit.model.study import Note, Source, SourceFile, Study, Topic
from sheetaudit.model.text import fold, words


class LabeledCounts(NamedTuple):
    labels: Mapping[str, str]  # by attribute, and by the strata's columns
    counts: tuple[float, ...]


class GridCounts(NamedTuple):
    """What an analysis needs counted, by attribute and one more key."""

    key: str
    rows: list[LabeledCounts]


@dataclass
class Tallies:
    process: Process
    names: list[str]
    rows: list[LabeledCounts]
    decisions: Decisions  # as the workbook may record them
    rows_read: int
    left_out: dict[str, int]
    notes: list[Note]
    by: tuple[str, ...] = ()
    separate: bool = False
    orders: dict[str, list[str]] = field(default_factory=dict)  # for people; counts keep the order they are listed in
    grids: dict[BlockKind, GridCounts] = field(default_factory=dict)


_LEAST_FORMULAS_A_ROW = 20  # of strata; enough to refuse a hopeless grid before it is made
_MOST_FORMULAS_A_STRATUM, _MOST_FORMULAS_A_GROUP = 15, 400  # for each group at each step, with room to spare
_MOST_CROSSED = 2_000  # strata times the groups of an intersection, in one block
_NO_MARKS = "There is no sheet of pass marks, since --spare is given and its counts need a fixed list of groups."


def assemble(tallies: Tallies, files: Sequence[SourceFile]) -> Study:
    source = Source(tuple(files), tallies.rows_read, tallies.left_out, tuple(dict.fromkeys(tallies.notes)))
    name = source.name
    if not tallies.rows or not source.rows_counted:
        reasons = "; ".join(f"{number:,} for {reason}" for reason, number in tallies.left_out.items())
        raise InputError(
            f"Every row of {name} was left out: {reasons}." if reasons else f"{name} has a header but no rows."
        )
    decisions = tallies.decisions
    blocks = [_block(tallies, wanted) for wanted in _needed(tallies)]
    if SCORE_SUMS in tallies.grids:
        blocks = score_counts.finished(blocks, tallies.grids[SCORE_SUMS].rows)
    counts = Counts(tallies.process, tuple(tallies.names), tuple(blocks), tallies.separate)
    return study_of(counts, decisions, source)


def study_of(counts: Counts, decisions: Decisions, source: Source) -> Study:
    if decisions.spare and counts.blocks_of(MARKS):
        counts = replace(counts, blocks=tuple(each for each in counts.blocks if each.kind not in (MARKS, SCORE_SUMS)))
        source = replace(source, notes=(*source.notes, Note(Topic.SCORES, _NO_MARKS)))
    for attribute in counts.attributes:
        if not attribute.groups:
            raise InputError(
                f"Nobody has {attribute.name} recorded, so there are no groups. Choose columns with --group."
            )
        _within_limit(attribute.name, len(attribute.groups) + decisions.spare)
    if len(counts.process.stages) > limits.STAGES:
        raise InputError(
            f"There are {len(counts.process.stages)} stages; the limit is {limits.STAGES}. Name fewer in --stages."
        )
    if decisions.spare and counts.has_grids:
        raise InputError(
            "--spare cannot go with --by, --period or calibration, whose blocks of counts must list the same groups."
        )
    return Study(counts, decisions, source, _references(counts, decisions), _ll144(counts) if decisions.ll144 else ())


def _within_limit(name: str, groups: int) -> None:
    if groups > limits.GROUPS:
        raise too_many_groups(name, groups)


class _Wanted(NamedTuple):
    keys: tuple[str, ...]
    kind: BlockKind = GROUPS
    others: tuple[str, ...] = ()


def _needed(tallies: Tallies) -> list[_Wanted]:
    names, by = tallies.names, tallies.by
    if tallies.separate:
        if by or tallies.decisions.intersect:
            raise InputError("Separate tables cannot be crossed or split by stratum. Use --only to audit one part.")
        return [_Wanted((name,)) for name in names]
    pairs = _pairs(tallies)
    needed = list(map(_Wanted, pairs))
    if by:
        crossed = _crossed_in_strata(tallies, pairs)
        needed[: bool(crossed)] = [_Wanted((*by, *crossed), STRATA, by)] if crossed else []
        needed += [_Wanted((*by, name), STRATA, by) for name in names if name not in crossed]
    else:
        needed += [_Wanted((name,)) for name in names if not any(name in pair for pair in pairs)]
    for kind, grid in tallies.grids.items():
        needed += [_Wanted((name, grid.key), kind, (grid.key,)) for name in names]
    return needed


def _crossed_in_strata(tallies: Tallies, pairs: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """The first pair, if one block can hold it for every stratum."""
    if not pairs:
        return ()
    named = sum(NOT_RECORDED not in labels for labels in _groups(tallies, pairs[0]))
    return pairs[0] if len(_strata(tallies)) * named <= _MOST_CROSSED else ()


def estimated_formulas(tallies: Tallies, strata: int) -> int:
    """On the high side."""
    groups = sum(len(_axis(tallies, name)) + 1 for name in tallies.names)
    crossed = sum(len(_groups(tallies, pair)) + 1 for pair in _pairs(tallies))
    pooled = strata * groups + min(strata * crossed, 2 * _MOST_CROSSED) + min(strata, JOBS_TESTED) * groups
    steps = len(tallies.process.steps_and_to_offer)
    return steps * (pooled * _MOST_FORMULAS_A_STRATUM + (groups + crossed) * _MOST_FORMULAS_A_GROUP)


def _pairs(tallies: Tallies) -> list[tuple[str, ...]]:
    names = tallies.names
    by_fold = {fold(name): name for name in names} | {words(name): name for name in names}
    pairs = [tuple(names[:2])] if len(names) > 1 else []
    for pair in tallies.decisions.intersect:
        # Only a column of dates of birth goes by another name here.
        pairs.append(tuple(by_fold.get(fold(name)) or by_fold.get(words(name), AGE) for name in pair_of(pair, names)))
    if tallies.decisions.ll144:
        pairs.append(_sex_and_race({name: {row.labels[name] for row in tallies.rows} for name in names}))
    return [pair for at, pair in enumerate(pairs) if set(pair) not in map(set, pairs[:at])]


def _block(tallies: Tallies, wanted: _Wanted) -> Block:
    keys, kind, others = wanted
    rows = tallies.grids[kind].rows if kind in tallies.grids else tallies.rows
    sums = summed((tuple(map(labels.__getitem__, keys)), counts) for labels, counts in rows if keys[0] in labels)
    zeros = (0,) * len(next(iter(sums.values())))
    if kind == STRATA:
        listed_rows = _grid(tallies, keys[len(others) :])
    else:
        listed_rows = _combinations(tallies, wanted, sums) if others or tallies.orders else list(sums)
    return Block(keys, tuple(Row(row, _storable(kind, sums.get(row, zeros))) for row in listed_rows), kind, others)


def _axis(tallies: Tallies, key: str) -> list[str]:
    return tallies.orders.get(key) or list(dict.fromkeys(row.labels[key] for row in tallies.rows))


def _occurring(tallies: Tallies, keys: Sequence[str]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(tuple(map(row.labels.__getitem__, keys)) for row in tallies.rows))


def _groups(tallies: Tallies, keys: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The rows of each stratum."""
    if len(keys) == 1:
        return [(label,) for label in sorted(_axis(tallies, keys[0]), key=NOT_RECORDED.__eq__)]
    present = _occurring(tallies, keys)
    return _combinations(tallies, _Wanted(keys), present) if tallies.orders else present


def _strata(tallies: Tallies) -> list[tuple[str, ...]]:
    """Those that occur, with each job's together."""
    places = [{label: at for at, label in enumerate(_axis(tallies, key))} for key in tallies.by]
    return sorted(
        _occurring(tallies, tallies.by),
        key=lambda labels: [place[label] for place, label in zip(places, labels, strict=True)],
    )


def _grid(tallies: Tallies, attributes: tuple[str, ...]) -> list[tuple[str, ...]]:
    strata, groups = _strata(tallies), _groups(tallies, attributes)
    if len(strata) > limits.STRATA:
        raise too_many_strata(" and ".join(tallies.by), len(strata))
    _within_limit(CROSS.join(attributes), sum(NOT_RECORDED not in labels for labels in groups))
    if len(strata) * len(groups) * _LEAST_FORMULAS_A_ROW > limits.FORMULAS:
        raise InputError(
            f"{len(strata):,} strata by {len(groups)} groups would pass the limit of {limits.FORMULAS:,} "
            "formulas. Choose a broader column for --by, or audit one part at a time with --only."
        )
    return [stratum + group for stratum in strata for group in groups]


def _storable(kind: BlockKind, counts: tuple[float, ...]) -> tuple[float, ...]:
    """The sum of a few scores would give them away. Any other differs in its last digits with the rows' order."""
    if not kind.sums:
        return counts
    is_enough = counts[0] >= limits.FEW_PEOPLE
    sums = {
        measure: float(f"{count:.12g}") if is_enough else 0
        for measure, count in zip(kind.measures, counts, strict=True)
    }
    return tuple(
        sums[measure] if measure in kind.sums else count for measure, count in zip(kind.measures, counts, strict=True)
    )


def _combinations(tallies: Tallies, wanted: _Wanted, present: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Every one, so that there is a cell to type next quarter's count in."""
    keys, kind, _ = wanted
    named = [[label for label in _axis(tallies, key) if label != NOT_RECORDED] for key in keys]
    if kind != GROUPS:
        groups = [label for (label,) in _groups(tallies, keys[:1])] if kind.has_unrecorded else named[0]
        return list(product(groups, *named[1:]))
    is_small = len(named[0]) * len(named[-1]) + tallies.decisions.spare <= limits.GROUPS
    places = [{label: at for at, label in enumerate([*axis, NOT_RECORDED])} for axis in named]
    rows = {*present, *(product(*named) if is_small else ())}
    return sorted(
        rows, key=lambda row: (NOT_RECORDED in row, [place[label] for place, label in zip(places, row, strict=True)])
    )


def too_many_strata(by: str, number: int) -> InputError:
    return InputError(
        f"{quoted(by)} has {number:,} values or more; the limit is {limits.STRATA:,} strata. "
        "Choose a broader column for --by."
    )


def _references(counts: Counts, decisions: Decisions) -> dict[str, str]:
    attributes = {words(each.name): each for each in counts.attributes}
    references = {}
    for item in decisions.reference:
        cut = next((cut for cut in splits(item) if words(cut[0]) in attributes), None)
        if cut is None:
            names = listed(each.name for each in counts.attributes)
            raise InputError(
                f"--reference is {quoted(item)}, but must be written COL=GROUP, where COL is one of {names}."
            )
        attribute = attributes[words(cut[0])]
        group = next((group for group in attribute.groups if _spelling(group) == _spelling(cut[1])), None)
        if group is None:
            raise InputError(f"--reference names {quoted(cut[1])}, but the groups are {listed(attribute.groups, 30)}.")
        references[attribute.name] = group
    return references


def _spelling(group: str) -> list[object]:
    return [sex_of(part) or value_key(part) for part in group.split(CROSS.strip())]


def _sex_and_race(labels: Mapping[str, Iterable[str]]) -> tuple[str, ...]:
    kinds = {name: kind_of(name, list(groups)) for name, groups in reversed(list(labels.items()))}
    found = {kind: name for name, kind in kinds.items()}
    if missing := [title for kind, title in (("sex", "sex"), ("race", "race/ethnicity")) if kind not in found]:
        raise InputError(
            f"--ll144 needs both sex and race/ethnicity, and {' and '.join(missing)} is not among the groups "
            f"({listed(labels)}). Name both columns with --group."
        )
    return found["sex"], found["race"]


def _ll144(counts: Counts) -> tuple[str, ...]:
    singles = {each.name: each.groups for each in counts.attributes if len(each.parts) == 1}
    both = _sex_and_race(singles)
    crossed = [each.name for each in counts.attributes if set(each.parts) == set(both)]
    if counts.separate:
        crossed = [name for name in singles if name not in both and _names_an_intersection(name)]
    elif not crossed:
        raise InputError(
            f"--ll144 needs the counts of {CROSS.join(both)}, which these do not hold. Build from the source."
        )
    return (*both, *crossed[:1])


def _names_an_intersection(name: str) -> bool:
    said = set(words(name).split())
    return "intersect" in words(name) or bool(said & {"sex", "gender"} and said & {"race", "ethnicity"})
