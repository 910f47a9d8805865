"""What the user asked for, and what one attempt at reading has to say."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, TextIO

from sheetaudit.inputs.files.table import Table
from sheetaudit.model.decisions import OPTIONS, Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.questions import Answer, Question
from sheetaudit.model.study import Note, Topic

WITHHELD = "(withheld)"


@frozen
class Request:
    decisions: Decisions = field(default_factory=Decisions)
    stored: frozenset[str] = frozenset()  # the options that come from a decisions file or an earlier workbook
    is_from_workbook: bool = False
    trace: TextIO | None = None

    def answered(self, answer: Answer) -> Self:
        return replace(self, decisions=Decisions().updated(answer.added_to(self.decisions.given())), trace=None)

    def may_lapse(self, option: str) -> bool:
        """An earlier workbook's labels need not recur in this file."""
        return self.is_from_workbook and option in self.stored


def ignored(table: Table, decisions: Decisions) -> set[int]:
    return {table.column(name, "--ignore") for name in decisions.ignore}


@dataclass
class Remarks:
    recognized: dict[str, Any] = field(default_factory=dict)  # options that the file itself settles
    questions: list[Question] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    withheld: dict[tuple[str, str], str] = field(default_factory=dict)  # by option and item, what is recorded instead

    def note(self, topic: Topic, text: str) -> None:
        self.notes.append(Note(topic, text))

    def recordable(self, decisions: Decisions) -> Decisions:
        """The decisions without text that could point to a person."""
        changes: dict[str, Any] = {}
        for option in {option for option, _ in self.withheld}:
            items = getattr(decisions, OPTIONS[option].name)
            changes[option] = [self.withheld.get((option, item), item) for item in items]
        return decisions.updated(changes)
