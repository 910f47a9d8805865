"""Short results for a terminal. The workbook has the rest."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sheetaudit.errors import plural
from sheetaudit.model.text import printable

if TYPE_CHECKING:
    from sheetaudit.building import Built
    from sheetaudit.verification.report import Verification

_WIDTH = 110
_MOST_ROWS, _MOST_FINDINGS, _MOST_PROBLEMS = 40, 6, 20


def describe_audit(built: "Built") -> str:
    source = built.study.source
    left_out = [f"Left out: {plural(number, 'row')} ({reason})." for reason, number in source.left_out.items()]
    lines = [
        *_tables(built.tables["impact"]),
        built.verdict,
        *_bullets([each.sentence for each in built.findings], _MOST_FINDINGS, "in the workbook"),
    ]
    lines += ["", f"{plural(source.rows_read, 'row')} read from {source.name}, {source.rows_counted:,} counted."]
    lines += _bullets([*left_out, *(f"{topic}: {text}" for topic, text in source.notes)], 40, "on the Decisions sheet")
    return printable(
        "\n".join([*lines, "", 'A flag means "look closer", and a pass proves nothing. Not legal advice.'])
    )


def describe_verification(report: "Verification") -> str:
    outcome = "no problems" if report.ok else plural(len(report.problems), "problem")
    lines = [f"Checked {report.formulas:,} formulas or figures: {outcome}."]
    problems = [f"{problem.cell} ({problem.kind}): {problem.message}" for problem in report.problems]
    lines += _bullets(problems, _MOST_PROBLEMS, "with --json")
    lines += ["Notes:", *_bullets(report.notes, _MOST_PROBLEMS, "with --json")] * bool(report.notes)
    return printable("\n".join(lines))


def _bullets(texts: Sequence[str], most: int, where: str) -> list[str]:
    shown = [*texts[:most], *[f"And {len(texts) - most:,} more {where}."] * (len(texts) > most)]
    wrapper = textwrap.TextWrapper(_WIDTH, "- ", "  ", break_on_hyphens=False, break_long_words=False)
    return [wrapper.fill(text) for text in shown]


def _tables(impact: Sequence[dict[str, Any]]) -> Iterable[str]:
    """Past a screenful, each table shows only its top group and its lowest."""
    for (attribute, stage), found in groupby(impact, lambda record: (record["attribute"], record["stage"])):
        records = list(found)
        title = f"{attribute}: {stage}"
        if len(impact) > _MOST_ROWS and len(records) > 2:
            rated = [record for record in records if record["pooled_rate"] is not None]
            lowest = sorted(rated, key=lambda record: (record["set_aside"], record["rate"]))[:1]
            title += f" (the top and lowest of {len(records)} groups)"
            records = [record for record in records if record["group"] == record["top_group"]] + lowest
        rows = [_row(record) for record in records]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield title
        for group, *figures, reading in rows:
            aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=False))
            yield "  ".join(["", group.ljust(widths[0]), *aligned, reading]).rstrip()
        yield ""


def _row(record: dict[str, Any]) -> list[str]:
    rate, ratio = record["rate"], record["impact_ratio"]
    return [
        record["group"],
        f"{record['selected']:,} of {record['applicants']:,}",
        "" if rate is None else f"{rate:.1%}",
        "" if ratio is None else f"ratio {ratio:.3f}",
        record["reading"],
    ]
