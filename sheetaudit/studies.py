"""From whatever a user gave to a study: a source that is read, or a workbook that is built again."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TextIO

from sheetaudit import inputs
from sheetaudit.errors import InputError
from sheetaudit.inputs.reading.request import Request
from sheetaudit.model.decisions import Decisions, as_key
from sheetaudit.model.frozen import frozen
from sheetaudit.model.study import Study
from sheetaudit.stored.own import is_own


@frozen
class Inputs:
    sources: Sequence[Any]
    join: Any
    options: Mapping[str, Any]  # with those of the decisions file
    stored: frozenset[str]
    is_from_workbook: bool
    files: list[Path]  # which are never replaced

    @classmethod
    def of(cls, source: Any, decisions: Any, join: Any, options: Mapping[str, Any]) -> Self:
        sources = list(source) if isinstance(source, list | tuple) else [source]
        if not sources:
            raise InputError("There is nothing to audit: the list of inputs is empty.")
        stored, is_from_workbook = _stored_options(Path(decisions)) if decisions is not None else ({}, False)
        join = stored.get("join") if join is None else join
        given = {as_key(key): value for key, value in options.items() if value is not None}
        if join is not None:
            given["join"] = Path(join).name if _is_path(join) else "DataFrame"
        files = [Path(each).resolve() for each in (*sources, decisions, join) if _is_path(each)]
        return cls(sources, join, stored | given, frozenset(stored.keys() - given.keys()), is_from_workbook, files)

    @property
    def request(self) -> Request:
        return Request(Decisions().updated(self.options), self.stored, self.is_from_workbook)

    @property
    def workbook(self) -> Path | None:
        """The source, if it is a workbook of ours."""
        own = [Path(each) for each in self.sources if _is_path(each) and is_own(Path(each))]
        if own and len(self.sources) > 1:
            raise InputError(f"{own[0].name} is a sheetaudit workbook, which cannot be stacked. Stack the sources.")
        return own[0] if own else None


def study_from(given: Inputs, trace: TextIO | None = None, observer: inputs.Observer | None = None) -> Study:
    if (workbook := given.workbook) is None:
        return inputs.read(given.sources, replace(given.request, trace=trace), given.join, observer)
    if trace:
        raise InputError("--trace needs the source's rows, and a workbook holds only counts.")
    from sheetaudit.stored.regenerate import regenerate

    return regenerate(workbook, given.options)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _stored_options(path: Path) -> tuple[dict[str, Any], bool]:
    from sheetaudit.stored.decisions_file import from_toml, from_workbook

    earlier = from_workbook(path)
    stored = from_toml(path) if earlier is None else earlier
    return {as_key(key): value for key, value in stored.items()}, earlier is not None
