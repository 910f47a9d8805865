"""From checked text to HTML. Nothing here is loaded unless a report is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import jinja2

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.model.availability import Standing
from sheetaudit.model.tellings import Tone
from sheetaudit.model.text import fold, printable
from sheetaudit.report.excerpt import Excerpt
from sheetaudit.report.file import sealed
from sheetaudit.report.pages import Cell, Page, Table

_ROOMY_LINES = 46  # about as many as print on one page in the larger type
_LINE_LENGTH = 105


def summary(excerpt: Excerpt, verdict: str, flags: str, findings: Sequence[tuple[Tone, str]]) -> str:
    page = _without_empty_columns(excerpt.first)
    details = {label: value.text for label, value in page.details}
    details.setdefault("Period and source", excerpt.source)
    return _render(
        "summary.html",
        page=page,
        title=details.pop("Title", "") or page.title,
        details={label: text for label, text in details.items() if text or label != "Organization"},
        verdict=verdict,
        is_alarming=any(tone is Tone.STRONG for tone, _ in findings),
        flags=flags,
        findings=findings,
        strong=Tone.STRONG,
        is_long=_lines(page, [verdict, flags, *(sentence for _, sentence in findings)]) > _ROOMY_LINES,
    )


def to_publish(pages: Sequence[Page]) -> str:
    shown = [
        (_without_empty_columns(page), {label: value.text for label, value in page.details}, warnings([page]))
        for page in pages
    ]
    is_long = any(_lines(page, warnings([page])) > _ROOMY_LINES for page in pages)
    return _render("local_law_144.html", pages=shown, title=pages[0].title, is_long=is_long)


def chosen(excerpt: Excerpt, step: str | None) -> list[Page]:
    """The Local Law 144 pages of a report: every step's, unless one is named."""
    pages = [page for name, page in excerpt.to_publish.items() if step is None or fold(name) == fold(step)]
    if step is not None and not pages:
        steps = f"Its steps are {listed(excerpt.to_publish)}." if excerpt.to_publish else "It has none without --ll144."
        raise InputError(f"This audit has no Local Law 144 page for the step {quoted(step)}. {steps}")
    return pages


def warnings(pages: Sequence[Page]) -> list[str]:
    """Why pages are not ready to publish. The only live line under a page's title is its own alarm."""
    missing = dict.fromkeys(label for page in pages for label, value in page.details if not value.text.strip())
    alarms = dict.fromkeys(line.text for page in pages for line in page.about if "text" in line.style)
    return [*alarms, *([f"Not ready to publish. Still to be filled in: {'; '.join(missing)}."] if missing else [])]


def _without_empty_columns(page: Page) -> Page:
    """A page's tables have the same columns, and keep the same ones so that they line up."""
    rows = [row for table in page.tables for row in table.rows]
    kept = [at for at, column in enumerate(zip(*rows, strict=True)) if any(cell.text for cell in column)]
    tables = [
        Table(table.heading, [table.head[at] for at in kept], [[row[at] for at in kept] for row in table.rows])
        for table in page.tables
    ]
    return replace(page, tables=tables)


def _lines(page: Page, sentences: Sequence[str]) -> int:
    """Roughly how many a page prints."""
    texts = [*sentences, *(cell.text for cell in (*page.legend, *page.notes, *(value for _, value in page.details)))]
    names = [row[0].text for table in page.tables for row in table.rows]
    in_tables = 3 * len(page.tables) + sum(1 + len(name) // (_LINE_LENGTH // 3) for name in names)
    return in_tables + sum(1 + len(text) // _LINE_LENGTH for text in texts)


def _tone(cell: Cell) -> str:
    """The sheet's own highlights, which only repeat the words in a cell."""
    if "centered" in cell.style and cell.text.endswith("▼ strong"):
        return "alarm"
    if "centered" in cell.style and cell.text.endswith(("some", "strong")):
        return "noted"
    if cell.field == "reading" and cell.text == Standing.FAR_FEWER:
        return "alarm"
    if cell.field == "four_fifths" and cell.text == "Flag":
        return "flag"
    return "quiet" if "centered" in cell.style and cell.text.endswith(("benchmark", "(few)")) else ""


def _render(template: str, **values: Any) -> str:
    return sealed(printable(_environment().get_template(template).render(values)))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sheetaudit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["tone"] = _tone
    return environment
