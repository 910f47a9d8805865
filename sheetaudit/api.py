"""The Python interface, on which the command line is built.

Imports are put off until they are needed, since loading everything takes longer than a small audit.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

    from sheetaudit.building import Built
    from sheetaudit.model.study import Study
    from sheetaudit.verification.report import Verification

PathLike = str | os.PathLike[str]


class _ResultTable:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, audit: "Audit", owner: type) -> "DataFrame":
        import pandas

        from sheetaudit.results import TABLES

        return pandas.DataFrame(audit.to_dict()[self._name] if audit else [], columns=list(TABLES[self._name]))


class Audit:
    """The results of an audit, and its workbook, which has already been calculated and checked."""

    impact = _ResultTable()
    summary = _ResultTable()
    funnel = _ResultTable()
    errors = _ResultTable()
    error_summary = _ResultTable()
    calibration = _ResultTable()
    strata = _ResultTable()
    pooled = _ResultTable()

    def __init__(self, built: "Built", inputs: list[Path]):
        self._built, self._inputs = built, inputs

    @property
    def rows(self) -> dict[str, Any]:
        source = self._built.study.source
        return {"read": source.rows_read, "counted": source.rows_counted, "left_out": dict(source.left_out)}

    @property
    def findings(self) -> list[str]:
        """The workbook's sentences, the most serious first."""
        return list(self._built.findings)

    @property
    def notes(self) -> list[str]:
        """What was recognized or assumed."""
        return [f"{topic}: {text}" for topic, text in self._built.study.source.notes]

    def to_dict(self) -> dict[str, Any]:
        """Everything that --json prints, but for the workbook's path."""
        return {"rows": self.rows, **self._built.tables, "findings": self.findings, "notes": self.notes}

    def to_excel(self, path: PathLike, force: bool = False) -> Path:
        """Write the workbook. Without `force`, only an untouched workbook of sheetaudit's is replaced."""
        from sheetaudit.workbook.save import save, workbook_path

        target = workbook_path(path)
        save(self._built.workbook, target, self._inputs, force)
        return target

    def __repr__(self) -> str:
        from sheetaudit.terminal import describe_audit

        return describe_audit(self._built)


def audit(source: "PathLike | DataFrame", *, decisions: PathLike | None = None, **options: Any) -> Audit:
    """Audit a file of counts or people, a DataFrame, or the counts typed into an earlier workbook.

    The keywords are the command line's options, with _ for - and `from_` for --from. They win over `decisions`,
    which is a TOML file or an earlier workbook. Raises InputError for input that cannot be used.
    """
    files = [Path(each) for each in (source, decisions) if isinstance(each, str | os.PathLike)]
    study = _study(source, decisions, {key: value for key, value in options.items() if value is not None})
    from sheetaudit.building import build

    return Audit(build(study), [file.resolve() for file in files])


def verify(path: PathLike) -> "Verification":
    """Check a sheetaudit workbook, or anyone's table of counts with printed rates, ratios or flags."""
    from sheetaudit import verification

    return verification.verify(Path(path))


def _study(source: Any, decisions: PathLike | None, options: Mapping[str, Any]) -> "Study":
    from sheetaudit import inputs
    from sheetaudit.model.decisions import Decisions, as_key
    from sheetaudit.stored.own import is_own

    stored, earlier = {}, None
    if decisions is not None:
        from sheetaudit.stored.decisions_file import from_toml, from_workbook

        earlier = from_workbook(Path(decisions))
        stored = from_toml(Path(decisions)) if earlier is None else earlier
    given = {as_key(key): value for key, value in [*stored.items(), *options.items()]}
    if isinstance(source, str | os.PathLike) and is_own(Path(source)):
        from sheetaudit.stored.regenerate import regenerate

        return regenerate(Path(source), given)
    inherited = frozenset(earlier or ()) - set(map(as_key, options))
    return inputs.read(source, Decisions().updated(given), inherited)
