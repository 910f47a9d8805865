"""Counts."""

from sheetaudit.inputs.people.slices import Slices, Source


def slices(source: Source) -> list[Slices]:
    return []
