"""The stored format: a study as text in its own workbook, and the bookmarks of the cells that users may change."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from sheetaudit.errors import InputError
from sheetaudit.model.counts import BANDS, GROUPS, STRATA, Block, BlockKind, Counts, Row
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.pasted import Words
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
RECORD, MANIFEST = "sheetaudit|", "manifest|"
# Each line is fenced, so that no program trims it or takes it for a formula.
_CLOSE, _LINE_LENGTH = "|", 8000


def bookmark(*parts: str | int) -> str:
    return PREFIX + "_".join(map(str, parts)).replace(" ", "_").lower()


def justification_key(attribute: str, group: str) -> str:
    return f"{JUSTIFICATION} for {group} ({attribute})"


def fenced(kind: str, text: str) -> list[str]:
    return [kind + text[at : at + _LINE_LENGTH] + _CLOSE for at in range(0, len(text), _LINE_LENGTH)]


def unfenced(kind: str, cells: Iterable[object]) -> str:
    lines = (cell for cell in cells if isinstance(cell, str) and cell.startswith(kind))
    return "".join(line.removeprefix(kind).removesuffix(_CLOSE) for line in lines)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def to_text(study: Study) -> str:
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
        "blocks": [vars(block) | {"kind": vars(block.kind)} for block in counts.blocks],
    }
    if study.paste_words:
        record["paste_words"] = study.paste_words
    # In a cell, _x0041_ would be read as an escaped character.
    return json.dumps(record, separators=(",", ":")).replace("_x", "_\\u0078")


def from_text(text: str) -> Study:
    try:
        record = json.loads(text)
        if record["format"] > FORMAT_VERSION:
            raise InputError(
                f"This workbook has format {record['format']}, from a later sheetaudit. Upgrade to read it."
            )
        return _study(_from_format_1(record) if record["format"] == 1 else record)
    except (json.JSONDecodeError, KeyError, TypeError):
        raise DamagedRecord(
            f'The record at the foot of the sheet "{RECORD_SHEET}" is missing or damaged. '
            "Copy the counts into a CSV file and build from that."
        ) from None


def _study(record: dict[str, Any]) -> Study:
    blocks = tuple(
        Block(
            tuple(each["keys"]),
            tuple(Row(*map(tuple, row)) for row in each["rows"]),
            BlockKind(**each["kind"]),
            tuple(each["others"]),
        )
        for each in record["blocks"]
    )
    process, source = Process(**record["process"] | {"stages": tuple(record["process"]["stages"])}), record["source"]
    notes = tuple(Note(Topic(topic), text) for topic, text in source["notes"])
    return Study(
        Counts(process, tuple(record["names"]), blocks, record["separate"]),
        Decisions().updated(record["decisions"]),
        Source(tuple(SourceFile(*file) for file in source["files"]), source["rows_read"], source["left_out"], notes),
        record["references"],
        tuple(record["ll144"]),
        format_version=record["format"],
        blank=record["blank"],
        paste_words=Words(*record["paste_words"]) if "paste_words" in record else None,
    )


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    source = record["source"]
    source["files"] = [(source["name"], source["sha256"])]
    source["notes"] = [
        (Topic.MEDIAN if text.startswith("The median of") else topic, text) for topic, text in source["notes"]
    ]
    for block in record["blocks"]:
        block["others"] = {"groups": [], "strata": block["keys"][:1], "bands": block["keys"][1:]}[block["kind"]]
        block["kind"] = next(vars(kind) for kind in (GROUPS, STRATA, BANDS) if kind.name == block["kind"])
    return record


class DamagedRecord(InputError):
    pass
