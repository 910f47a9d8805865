"""From checked text to HTML. Nothing here is loaded unless a report is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import jinja2

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.model.tellings import Tone
from sheetaudit.model.text import fold, printable
from sheetaudit.report.excerpt import Excerpt
from sheetaudit.report.file import sealed
from sheetaudit.report.pages import Cell, Page, Table


def summary(page: Page, verdict: str, flags: str, findings: Sequence[tuple[Tone, str]]) -> str:
    typed = {label: value.text for label, value in page.details if "input" in value.style}
    return _render(
        "summary.html",
        page=page,
        title=typed.get("Title") or page.title,
        details=[each for each in page.details if each.value.text and each.label != "Title"],
        tables=list(map(_without_empty_columns, page.tables)),
        verdict=verdict,
        is_alarming=any(tone is Tone.STRONG for tone, _ in findings),
        flags=flags,
        findings=findings,
        strong=Tone.STRONG,
    )


def to_publish(pages: Sequence[Page]) -> str:
    pages = [replace(page, tables=list(map(_without_empty_columns, page.tables))) for page in pages]
    return _render("local_law_144.html", pages=pages, title=pages[0].title, warnings=warnings(pages))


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


def _without_empty_columns(table: Table) -> Table:
    kept = [at for at, head in enumerate(table.head) if head.text and any(row[at].text for row in table.rows)]
    return Table(table.heading, [table.head[at] for at in kept], [[row[at] for at in kept] for row in table.rows])


def _tone(cell: Cell) -> str:
    """The sheet's own highlights, which only repeat the words in a cell."""
    if "centered" in cell.style and cell.text.endswith("▼ strong"):
        return "alarm"
    if "centered" in cell.style and cell.text.endswith(("some", "strong")):
        return "noted"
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
