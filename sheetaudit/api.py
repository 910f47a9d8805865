"""The Python interface, on which the command line is built.

Imports are put off until they are needed, since loading everything takes longer than a small audit.
"""

import io
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from pandas import DataFrame

    from sheetaudit.building import Built
    from sheetaudit.report.excerpt import Excerpt
    from sheetaudit.studies import Inputs
    from sheetaudit.verification.report import Verification

    Source = str | os.PathLike[str] | DataFrame

PathLike = str | os.PathLike[str]
_LONGEST_TEXT = 32_767  # what a cell holds, in UTF-16 units


class Audit:
    """The results of an audit, and its workbook, which has already been calculated and checked.

    Each table of the JSON is also an attribute, as a DataFrame.
    """

    def __init__(self, built: "Built", inputs: list[Path]):
        self._built, self._inputs = built, inputs

    def __getattr__(self, name: str) -> "DataFrame":
        from sheetaudit.published import tables

        if name not in tables():
            raise AttributeError(f"An audit has no {name}. Its tables are {', '.join(tables())}.")
        import pandas

        return pandas.DataFrame(
            self._built.tables.get(name, []), columns=[each.rstrip("_") for each in tables()[name].fields]
        )

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables]

    @property
    def _tables(self) -> dict[str, Any]:
        """Those of analyses that do not apply are empty."""
        from sheetaudit.published import tables

        return {name: self._built.tables.get(name, []) for name in tables()}

    @property
    def rows(self) -> dict[str, Any]:
        source = self._built.study.source
        return {"read": source.rows_read, "counted": source.rows_counted, "left_out": dict(source.left_out)}

    @property
    def verdict(self) -> str:
        return self._built.verdict

    @property
    def findings(self) -> list[str]:
        """The workbook's sentences, the most serious first."""
        return [finding.sentence for finding in self._built.findings]

    @property
    def notes(self) -> list[str]:
        """What was recognized or assumed."""
        return [f"{topic}: {text}" for topic, text in self._built.study.source.notes]

    def to_dict(self) -> dict[str, Any]:
        """Everything that --json prints, but for the workbook's path."""
        return {
            "verdict": self.verdict,
            "findings": self.findings,
            "rows": self.rows,
            **self._tables,
            "notes": self.notes,
        }

    def to_excel(self, path: PathLike, force: bool = False) -> Path:
        """Write the workbook. Without `force`, only an untouched workbook of sheetaudit's is replaced."""
        from sheetaudit.workbook.save import save, workbook_path

        target = workbook_path(path)
        save(self._built.workbook, target, self._inputs, force)
        return target

    def report(self, step: str | None = None) -> str:
        """The first sheet as one web page, or with `ll144` the page to publish. `step` picks one of a funnel's."""
        from sheetaudit.report import render

        built = self._built
        if pages := render.chosen(self._excerpt, step):
            return render.to_publish(pages)
        return render.summary(self._excerpt, built.verdict, built.flags_in_words, built.findings)

    def report_warnings(self, step: str | None = None) -> list[str]:
        """Why the Local Law 144 page is not ready to publish. The page says the same."""
        from sheetaudit.report import render

        return render.warnings(render.chosen(self._excerpt, step))

    @property
    def report_steps(self) -> list[str]:
        """The steps that have a Local Law 144 page."""
        return list(self._excerpt.to_publish)

    def to_html(self, path: PathLike, force: bool = False, step: str | None = None) -> Path:
        """Write the report. Without `force`, only an untouched report of sheetaudit's is replaced."""
        from sheetaudit.report.file import save_report

        save_report(self.report(step), Path(path), self._inputs, force)
        return Path(path)

    @property
    def text_labels(self) -> list[str]:
        """The details that can be typed into this workbook, such as its title."""
        return list(self._excerpt.text_labels)

    @property
    def texts(self) -> dict[str, str]:
        """What is typed under each of those labels."""
        return {label: self._built.study.texts.get(label, "") for label in self.text_labels}

    def with_texts(self, texts: Mapping[str, str]) -> "Audit":
        """Built and checked again with these typed in. An empty text clears its cell, and other cells keep theirs."""
        from sheetaudit.building import build

        study = self._built.study
        typed = {**study.texts, **{label: self._typed(label, text) for label, text in texts.items()}}
        return Audit(build(replace(study, texts={key: text for key, text in typed.items() if text})), self._inputs)

    def _typed(self, label: str, text: str) -> str:
        from sheetaudit.errors import InputError, listed, quoted
        from sheetaudit.model.text import printable

        if label not in self.text_labels:
            has = listed(self.text_labels) if self.text_labels else "none"
            raise InputError(f"This workbook has no detail called {quoted(label)}. It has {has}.")
        text = printable("\n".join(text.splitlines())).strip()
        if len(text.encode("utf-16-le")) > 2 * _LONGEST_TEXT:
            raise InputError(f"{quoted(label)} is longer than the {_LONGEST_TEXT:,} characters that a cell holds.")
        return text

    @property
    def _excerpt(self) -> "Excerpt":
        assert self._built.excerpt, "an audit has counts"
        return self._built.excerpt

    def __repr__(self) -> str:
        from sheetaudit.terminal import describe_audit

        return describe_audit(self._built)


def audit(
    source: "Source | Sequence[Source]",
    *,
    decisions: PathLike | None = None,
    join: "Source | None" = None,
    trace: PathLike | None = None,
    force: bool = False,
    **options: Any,
) -> Audit:
    """Audit a file of counts or people, a DataFrame, a list of either, or the counts typed into an earlier workbook.

    The keywords are the command line's options, with _ for - and `from_` for --from. They win over `decisions`,
    which is a TOML file or an earlier workbook. `force` lets `trace` replace a file. Raises InputError for input that
    cannot be used; its `questions` are those that options can settle.
    """
    from sheetaudit.studies import Inputs
    from sheetaudit.workbook.save import check_target, save

    inputs = Inputs.of(source, decisions, join, options)
    if trace is None:
        return Audit(_built(inputs), inputs.files)
    check_target(Path(trace), inputs.files, force)
    # It has no name, so nothing about people stays behind however the process ends.
    with tempfile.TemporaryFile() as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as lines:
        built = _built(inputs, lines)
        lines.seek(0)
        save(file, Path(trace), inputs.files, force)
    return Audit(built, [*inputs.files, Path(trace).resolve()])


def _built(inputs: "Inputs", trace: TextIO | None = None) -> "Built":
    from sheetaudit.inputs.files import progress
    from sheetaudit.studies import study_from

    progress.meanwhile.set(lambda: import_module("sheetaudit.building"))
    study = study_from(inputs, trace)
    from sheetaudit.building import build

    return build(study)


def verify(path: PathLike, **options: Any) -> "Verification":
    """Check a sheetaudit workbook, or anyone's table of counts with printed rates, ratios or flags.

    The keywords answer questions about such a table, as they do for `audit`.
    """
    from sheetaudit import verification
    from sheetaudit.model.decisions import Decisions

    return verification.verify(Path(path), Decisions().updated(options))
