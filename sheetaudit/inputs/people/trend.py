"""The counts for a trend: everybody, by period."""

from sheetaudit.inputs.people.slices import Slices, Source
from sheetaudit.inputs.reading.periods import key_beside
from sheetaudit.model.study import Topic
from sheetaudit.model.trend import ABOUT_PERIODS, PERIODS


def slices(source: Source) -> list[Slices]:
    coding = source.applications.coding
    if coding.timeline is None:
        return []
    if coding.roles.id is not None:
        coding.remarks.note(Topic.COHORT, f"{ABOUT_PERIODS} those in which each id first applied.")
    labels = coding.timeline.labels()
    key = key_beside([*coding.groups.names, *map(coding.table.title, coding.roles.by)])
    return [Slices(PERIODS, key, labels, f"coalesce(time_slot - {coding.timeline.first}, {len(labels) - 1})")]
