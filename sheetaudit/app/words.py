"""The page's names for the options, and the library's messages in those names."""

import re
from typing import NamedTuple

from sheetaudit.app.tasks import Role


class Setting(NamedTuple):
    label: str
    kind: str  # of control; see settings.py
    hint: str = ""


SECTIONS = {
    "Groups": {
        "group": Setting("Columns of groups", "column", "Such as sex and race. The first two are also crossed."),
        "merge": Setting("Merge or rename", "merge", "Count one category as another, or give it a new name."),
        "not-recorded": Setting("Means not recorded", "label", "Besides the usual words, such as Declined."),
        "reference": Setting("Compare with", "pair", "A group to use in place of the top one and the largest."),
        "hispanic": Setting("Hispanic question", "column", "A yes there makes the race Hispanic or Latino."),
        "intersect": Setting("Also cross", "text", "Two columns with a comma between them, such as Sex,Age."),
        "bands": Setting("Bands", "text", "Cut a number into groups, such as Age=40 or Age=25,40."),
        "as-of": Setting("Ages as of", "date", "The day on which to take ages from dates of birth."),
    },
    "Decision and stages": {
        "outcome": Setting("Decision column", "column", "For a single decision. For a funnel, use the stages."),
        "selected": Setting("Favorable values", "value", "In a table of counts, the column."),
        "adverse": Setting("Unfavorable values", "value", "Such as a layoff. In a table of counts, the column."),
        "stages": Setting("Stages in order", "value", "From first to last: columns, or the values of a stage column."),
        "furthest": Setting("Furthest stage column", "column", "It says how far each person got."),
        "event": Setting("Stage column of a log", "column", "For a file with a row for every stage reached."),
        "withdrawn": Setting("Withdrew or still waiting", "pair", "They are left out of that step's base."),
    },
    "Who is counted": {
        "by": Setting("Compare within", "column", "Like with like: jobs first, then the requisitions in them."),
        "only": Setting("Keep only", "pair", "Only rows with one of these values are counted."),
        "exclude": Setting("Leave out", "pair", "Rows with these values are not counted."),
        "id": Setting("Id column", "column", "Rows with the same id are one application."),
        "count": Setting("Count column", "column", "Each row stands for this many people."),
        "ignore": Setting("Columns to ignore", "column", "They are neither used nor asked about."),
    },
    "Period": {
        "date": Setting("Date column", "column", "The application date."),
        "from": Setting("First day", "date"),
        "to": Setting("Last day", "date"),
        "period": Setting("Trend by", "column", "Shows whether each gap is narrowing or widening."),
        "date-format": Setting("Date format", "text", "How the file writes dates, such as DD/MM/YYYY."),
    },
    "Scores": {
        "score": Setting("Score column", "column", "The score from a test or tool."),
        "cutoff": Setting("Pass mark", "text"),
        "better": Setting("Better scores", "fixed"),
        "truth": Setting("True result column", "column", "What really happened, for error rates."),
        "qualified": Setting("Means qualified", "value", "Values of the true result column."),
    },
    "Rules and sheets": {
        "ll144": Setting("Local Law 144 page", "switch", "Add New York City's summary, and make it the report."),
        "threshold": Setting("Flag ratios below", "text", "Usually 0.8, the four-fifths rule of thumb."),
        "alpha": Setting("Significance level", "text", "Usually 0.05."),
        "small": Setting("Small group size", "text", "Groups with fewer people are marked. Usually 30."),
        "min-share": Setting("Set aside shares below", "text", "Such as 0.02. Usually none is set aside."),
        "spare": Setting("Spare rows", "text", "Blank rows in the workbook for more groups."),
    },
    "File": {
        "sheet": Setting("Sheet", "text", "The name of the sheet to read in a spreadsheet."),
        "encoding": Setting("Text encoding", "text", "Such as utf-8 or cp1252."),
    },
}
SETTINGS = {key: setting for section in SECTIONS.values() for key, setting in section.items()}
ROLES = {
    Role.DATA: "People or counts to audit",
    Role.JOIN: "Demographics to join",
    Role.DECISIONS: "Last time's decisions",
    Role.VERIFY: "Verify its figures",
    Role.REBUILD: "Build it again",
}
_NAMES = {key: setting.label for key, setting in SETTINGS.items()}
_NAMES |= {"join": ROLES[Role.JOIN], "decisions": ROLES[Role.DECISIONS]}
# What stands in quotation marks is the user's own text, and stays as it is.
_OPTION = re.compile(r'"[^"]*"|(?<![\w-])--([a-z][a-z0-9]*(?:-[a-z]+)*)')


def worded(message: str) -> str:
    return _OPTION.sub(lambda found: f"“{_NAMES[found[1]]}”" if found[1] in _NAMES else found[0], message)


def mentioned(message: str) -> list[str]:
    """The settings that a message names."""
    return list(dict.fromkeys(key for key in _OPTION.findall(message) if key in SETTINGS))


def size(number: float) -> str:
    for unit in ("bytes", "KB", "MB"):
        if number < 1024:
            return f"{number:,.0f} {unit}"
        number /= 1024
    return f"{number:.1f} GB"
