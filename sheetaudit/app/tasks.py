"""What passes between the pages and the process that does the work."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from sheetaudit.model.frozen import frozen
from sheetaudit.model.questions import Question

Options = dict[str, Any]  # keyed as in a decisions file; None takes back what such a file has
Columns = dict[str, dict[str, int]]  # each header, with the rows of each value where there are few


class Role(StrEnum):
    DATA = "data"
    JOIN = "join"
    DECISIONS = "decisions"
    VERIFY = "verify"
    REBUILD = "rebuild"


@dataclass
class Upload:
    path: Path
    size: int
    role: Role = Role.DATA
    roles: tuple[Role, ...] = ()  # those that it could have; none until it has been looked at
    is_chosen: bool = False  # by the user, so it is not guessed again
    headers: tuple[str, ...] = ()
    error: str = ""

    @property
    def name(self) -> str:
        return self.path.name


@frozen
class Task:
    uploads: list[Upload]
    only_sort: bool = False
    options: Options = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    columns: Columns | None = None  # from an earlier task, to spare a pass over the rows


@frozen
class Report:
    html: str
    warnings: list[str]


@frozen
class Result:
    verdict: str
    findings: list[str]
    facts: dict[str, list[str]]  # how the data was read, by topic
    texts: dict[str, str]
    is_to_post: bool
    reports: dict[str, Report]  # under "" the whole, and each step's own page to post if there are several
    downloads: dict[str, bytes]  # by the end of the file's name


@frozen
class Check:
    formulas: int
    problems: list[tuple[str, str, str]]
    notes: list[str]


@dataclass
class Outcome:
    """As far as a task got."""

    uploads: list[Upload] | None = None
    columns: Columns | None = None
    stored: Options = field(default_factory=dict)
    recognized: Options = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    error: str = ""
    result: Result | None = None
    check: Check | None = None
