"""Short results for a terminal. The workbook has the rest."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sheetaudit.errors import plural
from sheetaudit.model.tellings import Tone
from sheetaudit.model.text import printable

if TYPE_CHECKING:
    from sheetaudit.building import Built
    from sheetaudit.verification.report import Verification

_WIDTH = 110
_MOST_LINES, _MOST_PROBLEMS = 38, 20  # the command adds a line or two of its own
_MOST_NEEDED = (Tone.STRONG, Tone.TO_KNOW, Tone.SOME, Tone.CHANCE)
_CLOSING = 'A flag means "look closer", and a pass proves nothing. Not legal advice.'
_NO_TARGET = "This is a comparison, not a target, and is only as good as the availability. Not legal advice."


def describe_audit(built: "Built") -> str:
    """The verdict and how the file was read, always; then as much of the rest as fits on a screen."""
    source = built.study.source
    left_out = [f"Left out: {plural(number, 'row')} ({reason})." for reason, number in source.left_out.items()]
    notes = [f"{topic}: {text}" for topic, text in source.notes]
    verdict = [*textwrap.wrap(built.verdict, _WIDTH), ""]
    reading = [f"{plural(source.rows_read, 'row')} read from {source.name}, {source.rows_counted:,} counted."]
    closing = _CLOSING if built.study.has_applicants else _NO_TARGET
    reading += [*_bullets([*left_out, *notes], 40, "on the Decisions sheet"), "", closing]
    room = _MOST_LINES - len(verdict) - len(reading)
    findings = _findings(built, room)
    tables = [
        *_tables(built.tables["impact"]),
        *_aligned(list(map(_against_availability, built.tables.get("availability", [])))),
    ]
    if len(findings) + len(tables) > room:
        tables = []
    return printable("\n".join([*verdict, *findings, *tables, *reading]))


def _findings(built: "Built", room: int) -> list[str]:
    """A strong gap is never left out, and an answer about pass marks or a trend outlasts what is unconfirmed."""
    tones = [tone for tone, _ in built.findings]
    by_need = sorted(range(len(tones)), key=lambda at: (at > 0, _MOST_NEEDED.index(tones[at])))
    for shown in range(len(tones), min(max(tones.count(Tone.STRONG), 1), len(tones)) - 1, -1):
        order = [*sorted(by_need[:shown]), *by_need[shown:]]
        sentences = [f"{tones[at]}. {built.findings[at].sentence}" for at in order]
        lines = [*_bullets(sentences, shown, "in the workbook"), *textwrap.wrap(built.flags_in_words, _WIDTH), ""]
        if len(lines) <= room:
            break
    return lines


def describe_verification(report: "Verification") -> str:
    outcome = "no problems" if report.ok else plural(len(report.problems), "problem")
    lines = [f"Checked {report.formulas:,} formulas or figures: {outcome}."]
    problems = [f"{problem.cell} ({problem.kind}): {problem.message}" for problem in report.problems]
    lines += _bullets(problems, _MOST_PROBLEMS, "with --json")
    if report.notes:
        lines += ["Notes:", *_bullets(report.notes, _MOST_PROBLEMS, "with --json")]
    return printable("\n".join(lines))


def _bullets(texts: Sequence[str], most: int, where: str) -> list[str]:
    shown = list(texts[:most])
    if len(texts) > most:
        shown.append(f"And {len(texts) - most:,} more {where}.")
    wrapper = textwrap.TextWrapper(_WIDTH, "- ", "  ", break_on_hyphens=False, break_long_words=False)
    return [line for text in shown for line in wrapper.wrap(text)]


def _tables(impact: Sequence[dict[str, Any]]) -> Iterable[str]:
    for (attribute, stage), records in groupby(impact, lambda record: (record["attribute"], record["stage"])):
        yield f"{attribute}: {stage}"
        yield from _aligned([_row(record) for record in records])


def _aligned(rows: Sequence[list[str]]) -> Iterable[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for group, *figures, reading in rows:
        aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=False))
        yield "  ".join(["", group.ljust(widths[0]), *aligned, reading]).rstrip()
    if rows:
        yield ""


def _against_availability(record: dict[str, Any]) -> list[str]:
    expected, ratio = record["expected"], record["ratio"]
    return [
        record["group"],
        f"{record['selected']:,} found",
        "" if expected is None else f"{expected:,.1f} expected",
        "" if ratio is None else f"ratio {ratio:.3f}",
        record["reading"],
    ]


def _row(record: dict[str, Any]) -> list[str]:
    rate, ratio = record["rate"], record["impact_ratio"]
    return [
        record["group"],
        f"{record['selected']:,} of {record['applicants']:,}",
        "" if rate is None else f"{rate:.1%}",
        "" if ratio is None else f"ratio {ratio:.3f}",
        record["reading"],
    ]
