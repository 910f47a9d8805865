"""The little that a report needs from a workbook, kept so that the engine and the layout can be let go."""

from collections.abc import Iterator

from sheetaudit.model.frozen import frozen
from sheetaudit.model.local_law_144 import PAGE, pages
from sheetaudit.model.record import justification_key
from sheetaudit.model.study import Study
from sheetaudit.report.pages import Page, read_page
from sheetaudit.workbook.engine import Engine
from sheetaudit.workbook.layout import Book

_UNDER_TWO_PERCENT = "Under 2%"


@frozen
class Excerpt:
    first: Page
    source: str  # and period, in the words of Summary, since the other first sheets leave them to Decisions
    to_publish: dict[str, Page]  # the Local Law 144 pages, by step
    text_labels: list[str]


def excerpt(study: Study, book: Book, engine: Engine, source: str) -> Excerpt:
    first = read_page(book, book.sheets[0], engine)
    # A sheet's name is no guide, since an attribute may have taken it.
    names = {claim.area.sheet for claim in book.claims if any(key[0] == PAGE for key in claim.head_keys)}
    published = [read_page(book, sheet, engine) for sheet in book.sheets if sheet.name in names]
    steps = [each[0].name for each in pages(study.counts.process)] if study.ll144 else []
    typed = [label for page in (first, *published) for label, value in page.details if "input" in value.style]
    labels = [*typed, *dict.fromkeys(_justifications(study, published))]
    return Excerpt(first, source, dict(zip(steps, published, strict=True)), labels)


def _justifications(study: Study, published: list[Page]) -> Iterator[str]:
    """Those that could leave a category out, and those already typed."""
    for page in published:
        for attribute, table in zip(study.ll144, page.tables, strict=True):
            for category, *_, note, justification in table.rows:
                if note.text.startswith(_UNDER_TWO_PERCENT) or justification.text:
                    yield justification_key(attribute, category.text)
