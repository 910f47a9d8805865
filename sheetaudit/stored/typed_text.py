"""What users wrote in a workbook's cells for text, under the keys of `Study.texts`."""

from sheetaudit.model import record
from sheetaudit.model.record import bookmark
from sheetaudit.stored.reopen import Reopened


def read_texts(workbook: Reopened) -> dict[str, str]:
    notes = {f"{record.NOTES} {at}": text for at, text in enumerate(_column(workbook, bookmark(record.NOTES)), 1)}
    texts = _labeled(workbook) | notes | _justifications(workbook)
    return {key: text for key, text in texts.items() if text}


def _labeled(workbook: Reopened) -> dict[str, str]:
    """Any cell under `bookmark("text", label)`. Its key is the label, which must be in sentence case."""
    prefix = bookmark("text", "")
    names = sorted((name for name in workbook.bookmarks if name.startswith(prefix)), key=workbook.bookmarks.__getitem__)
    return {name.removeprefix(prefix).replace("_", " ").capitalize(): _column(workbook, name)[0] for name in names}


def _justifications(workbook: Reopened) -> dict[str, str]:
    texts = {}
    for number, attribute in enumerate(workbook.as_built.ll144, 1):
        groups = _column(workbook, bookmark("categories", number))
        reasons = _column(workbook, bookmark("justifications", number))
        for at, (group, text) in enumerate(zip(groups, reasons, strict=False), 1):
            texts[record.justification_key(attribute, group or f"row {at}")] = text
    return texts


def _column(workbook: Reopened, name: str) -> list[str]:
    area = workbook.bookmarks.get(name)
    return [workbook.engine.shown(area.cell(row)) for row in range(area.height)] if area else []
