"""The stored format: a study as text in its own workbook, and the bookmarks of the cells that users may change."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.model.counts import Block, Counts, Row
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Process
from sheetaudit.model.study import FORMAT_VERSION, Note, Source, SourceFile, Study, Topic

PREFIX = "sheetaudit_"
RECORD_SHEET = "As built"
TELLTALE_SHEETS = frozenset({RECORD_SHEET, "Decisions"})  # tell our workbook where its bookmarks cannot
NOTES, JUSTIFICATION = "Notes", "Justification"
LL144_TEXTS = (
    "Employer and tool",
    "Independent auditor",
    "Date of the most recent bias audit",
    "Distribution date of the tool",
    "Source of the data",
    "Explanation of the data",
)
# Each line is fenced, so that no program trims it or takes it for a formula.
_OPEN, _CLOSE, _LINE_LENGTH = "sheetaudit|", "|", 8000


def bookmark(*parts: str | int) -> str:
    return PREFIX + "_".join(map(str, parts)).replace(" ", "_").lower()


def justification_key(attribute: str, group: str) -> str:
    return f"{JUSTIFICATION} for {group} ({attribute})"


def is_line(text: object) -> bool:
    return isinstance(text, str) and text.startswith(_OPEN)


def to_lines(study: Study) -> list[str]:
    counts = study.counts
    record = {
        "format": FORMAT_VERSION,
        "decisions": study.decisions.given(),
        "source": asdict(study.source),
        "references": study.references,
        "ll144": study.ll144,
        "blank": study.blank,
        "process": asdict(counts.process),
        "names": counts.names,
        "separate": counts.separate,
        "blocks": [{"keys": block.keys, "kind": block.kind, "rows": block.rows} for block in counts.blocks],
    }
    # In a cell, _x0041_ would be read as an escaped character.
    text = json.dumps(record, separators=(",", ":")).replace("_x", "_\\u0078")
    return [_OPEN + text[at : at + _LINE_LENGTH] + _CLOSE for at in range(0, len(text), _LINE_LENGTH)]


def from_lines(lines: Iterable[str]) -> Study:
    try:
        record = json.loads("".join(line.removeprefix(_OPEN).removesuffix(_CLOSE) for line in lines))
        if record["format"] > FORMAT_VERSION:
            raise InputError(
                f"This workbook has format {record['format']}, from a later sheetaudit. Upgrade to read it."
            )
        blocks = tuple(
            Block(tuple(block["keys"]), tuple(Row(*map(tuple, row)) for row in block["rows"]), block["kind"])
            for block in record["blocks"]
        )
        process = Process(**record["process"] | {"stages": tuple(record["process"]["stages"])})
        return Study(
            Counts(process, tuple(record["names"]), blocks, record["separate"]),
            Decisions().updated(record["decisions"]),
            _source(record["source"]),
            record["references"],
            tuple(record["ll144"]),
            blank=record["blank"],
        )
    except (json.JSONDecodeError, KeyError, TypeError):
        raise DamagedRecord(
            f'The record at the foot of the sheet "{RECORD_SHEET}" is missing or damaged. '
            "Copy the counts into a CSV file and build from that."
        ) from None


def _source(stored: dict[str, Any]) -> Source:
    notes = [Note(Topic(topic), text) for topic, text in stored["notes"]]
    files = stored.get("files") or [(stored["name"], stored["sha256"])]
    return Source(tuple(SourceFile(*file) for file in files), stored["rows_read"], stored["left_out"], tuple(notes))


class DamagedRecord(InputError):
    pass
