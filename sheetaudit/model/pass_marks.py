"""The counts behind the pass marks and the mean scores, and what they must agree with."""

from collections.abc import Iterator, Mapping

from sheetaudit.model.counts import NOT_RECORDED, Attribute, Block, BlockKind, Counts, Row, summed
from sheetaudit.model.keys import Key
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import Telling, Tone

# Labeled by the marks, from the easiest to the hardest.
MARKS = BlockKind("marks", (("passed", "Pass at this mark"),), has_unrecorded=True)
# Labeled by a mark near the median. Sums about it keep the spread of large scores, and add up when groups merge.
SCORE_SUMS = BlockKind(
    "score_sums",
    (
        ("people", "Scored"),
        ("summed", "People in the sums"),
        ("total", "Sum of distances"),
        ("squares", "Sum of squares"),
    ),
    sums=("total", "squares"),
    parts=(("summed", "people"),),
    has_unrecorded=True,
)
WHICH_MARK = Telling("which_mark", Tone.TO_KNOW, place=42)
EVERY_MARK: Key = ("marks", "", "")
PICKED = "Pass mark"  # the key of the typed text
NO_SPREAD = 8  # sums of 12 digits cannot show a spread this many places below the sum of squares


def label_of(score: float) -> str:
    return repr(score + 0.0).removesuffix(".0")


def block_of(counts: Counts, kind: BlockKind, name: str) -> Block:
    return next(block for block in counts.blocks_of(kind) if block.attributes == (name,))


def marks_of(counts: Counts) -> list[str]:
    block = counts.blocks_of(MARKS)[0]
    return block.labels(block.others[0])


def present_mark(study: Study) -> str | None:
    return None if study.decisions.cutoff is None else label_of(float(study.decisions.cutoff))


def usual_pick(study: Study) -> str:
    marks = marks_of(study.counts)
    return present_mark(study) or marks[len(marks) // 2]


def by_group(counts: Counts, attribute: Attribute, measure: str) -> dict[str, int]:
    """One of the process's measures, with those in no group too."""
    at = counts.process.measures.index(measure)
    sums = summed(Row((attribute.group_of(row),), row.counts) for row in attribute.block.rows)
    return {NOT_RECORDED: 0} | {group: int(own[at]) for (group,), own in sums.items()}


def impossible_sums(counts: Mapping[str, float]) -> bool:
    """No scores have a negative variance."""
    return counts["summed"] * counts["squares"] * (1 + 10**-NO_SPREAD) < counts["total"] ** 2 or counts["squares"] < 0


def contradictions(counts: Counts, present: str | None) -> Iterator[tuple[Block, str]]:
    for attribute in counts.singles if counts.blocks_of(MARKS) else ():
        marks, sums = (block_of(counts, kind, attribute.name) for kind in (MARKS, SCORE_SUMS))
        scored = by_group(counts, attribute, "scored")
        held = {group: own[0] for (group, _), own in sums.rows}
        for group, people in scored.items():
            if held.get(group, 0) != people:
                yield sums, f"Scored for {group} is {held.get(group, 0):,} beside the sums, but {people:,} elsewhere"
        at_cutoff = by_group(counts, attribute, "cutoff") if present else {}
        yield from ((marks, message) for message in _of_the_marks(marks, scored, present, at_cutoff))
        for mark, passed in _passed(marks).items():
            if passed != (first := _passed(counts.blocks_of(MARKS)[0])[mark]):
                yield marks, f"In all, {passed:,} pass at {mark} by {attribute.name}, but {first:,} elsewhere"


def _of_the_marks(
    block: Block, scored: Mapping[str, int], present: str | None, at_cutoff: Mapping[str, int]
) -> Iterator[str]:
    most: dict[str, float] = dict(scored)
    for (group, mark), (passed,) in block.rows:
        if passed > most.get(group, 0):
            yield f"For {group}, {passed:,} pass at {mark}: more than were scored, or than pass an easier mark"
        if mark == present and passed != at_cutoff.get(group, 0):
            yield f"For {group}, {passed:,} pass at {mark}, but {at_cutoff.get(group, 0):,} pass the cutoff"
        most[group] = passed


def _passed(block: Block) -> dict[str, float]:
    return {mark: own[0] for (mark,), own in summed(Row(row.labels[1:], row.counts) for row in block.rows).items()}
