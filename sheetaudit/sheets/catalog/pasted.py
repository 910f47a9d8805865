"""From pasted rows to counts. Each row is read once, as a pair of values; all else works on the distinct pairs."""

from collections.abc import Sequence

from sheetaudit.model import pasted
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.pasted import COLUMNS, FAVORABLE, NO_DECISION, NOT_FAVORABLE, ROWS, UNEXPLAINED
from sheetaudit.workbook.fields import Field, workings

LISTED = '{value}<>""'
_NO_PATTERNS = {"~": "¦1", "*": "¦2", "?": "¦3"}  # MATCH would read these as wildcards
_PAIRED = "{first_row}>0"


def _replaced(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        text = f'SUBSTITUTE({text},"{old}","{new}")'
    return text


def _tidy(cell: str) -> str:
    return "TRIM(" + _replaced(f'{cell}&""', dict.fromkeys("\u00a0\t\n", " ")) + ")"


def _cell(row: str, side: str) -> str:
    """LibreOffice would turn TRUE into 1, and Excel into the word of its own language."""
    cell = f"INDEX({{pasted}},{row},{{{side}_column}})"
    return f'IF(ISLOGICAL({cell}),IF({cell},"TRUE","FALSE"),{cell}&"")'


def _key(text: str) -> str:
    return f'LOWER(SUBSTITUTE({text}," ",""))'


def _piece(name: str, label: str, formula: str, guard: str = LISTED) -> Field:
    return Field(name, label, formula, "piece", guard=guard, width=18)


def _number(name: str, label: str, formula: str, guard: str = LISTED) -> Field:
    return Field(name, label, formula, "index", guard=guard, otherwise="0")


_HEADER = "INDEX({pasted},1,{column_number})"
HEADERS = workings(
    _piece("header", "Headers", f'IF(ISERROR({_HEADER}),"",{_tidy(_HEADER)})', guard=""),
    Field("column_number", "Column", style="index"),
)
HEADER_COUNT = _number("header_count", "Headers pasted", f"COUNTA(OFFSET({{pasted}},0,0,1,{COLUMNS}))", guard="")


def picked(side: str) -> tuple[Field, ...]:
    same = f'({{headers.header:all}}={{{side}_pick}}&"")'
    return workings(
        _number(
            f"{side}_matches", f"Headers like the {side} column's", f"SUMPRODUCT(--{same})", f'{{{side}_pick}}<>""'
        ),
        _number(
            f"{side}_column",
            f"The {side} column's number",
            f"SUMPRODUCT({same}*{{headers.column_number:all}})",
            f"{{{side}_matches}}=1",
        ),
    )


READY = _number(
    "ready", "Both are picked", "1", "AND({group_column}*{outcome_column}>0,{group_column}<>{outcome_column})"
)
_BOTH = _cell("ROW()", "group") + '&" ¦ "&' + _cell("ROW()", "outcome")
_TELLING = ",".join(f"INDEX({{pasted}},ROW(),{column})" for column in (1, "{group_column}", "{outcome_column}"))
_EARLY = "MATCH({pair},{early_pairs},0)"
ROW_COLUMNS = workings(
    Field(
        "pair",
        "Group and outcome of the same row on Paste",
        f'IF(COUNTA({_TELLING})=0,"",{_replaced(_BOTH, _NO_PATTERNS)})',
        "piece",
        "The two picked cells of a pasted row, with ~, * and ? spelled so that they match only themselves. A row "
        "is empty if "
        "they and its first cell are.",
        guard="{ready}=1",
        width=44,
    ),
    Field(
        "like",
        "First row like it",
        f'IF(ISERROR({{pair}}),"an error, or too long",IF({{pair}}="","",'
        f'IF(LEN({{pair}})>{pasted.LONGEST_PAIR},"an error, or too long",'
        f"1+IF(ISNUMBER({_EARLY}),{_EARLY},MATCH({{pair}},{{pair:upto}},0)))))",
        "index",
        "The first row with the same pair. The first rows are tried alone, which is quicker.",
    ),
)
ROWS_READ = _number("rows_readable", "Rows read", "COUNT({row.like:all})", guard="")


def _side_of_pairs(side: str) -> list[Field]:
    cell, text, key = f"{{{side}_cell}}", f"{{{side}_text}}", f"{side}_key"
    shown = _replaced(cell, dict.fromkeys(pasted.SUFFIXES, ""))
    is_new = f"SUMPRODUCT(--({{{key}:upto}}={{{key}}}))=1"
    return [
        _piece(f"{side}_cell", side.capitalize(), _tidy(_cell("{first_row}", side)), _PAIRED),
        _piece(f"{side}_text", "As listed", f'IF({cell}="","{pasted.EMPTY_CELL}",{shown})', _PAIRED),
        _piece(key, "Without case or spaces", _key(text), _PAIRED),
        _number(f"{side}_number", "Number, if new", f"IF({is_new},MAX({{{side}_number:above}})+1,0)", _PAIRED),
    ]


def _rows_that_are(name: str, meaning: str) -> Field:
    has_it = f'SUMPRODUCT(({{outcome.key:all}}={{outcome_key}})*({{outcome.counted_as:all}}="{meaning}"))'
    return _number(name, meaning, f"{{pair_rows}}*{has_it}", _PAIRED)


PAIR_COLUMNS = workings(
    _number(
        "first_row",
        "First row",
        "SMALL({row.like:all},SUM({pair_rows:above})+1)",
        "SUM({pair_rows:above})<{rows_readable}",
    ),
    _number("pair_rows", "Rows", "COUNTIF({row.like:all},{first_row})", _PAIRED),
    _side_of_pairs("group"),
    _side_of_pairs("outcome"),
    _rows_that_are("favorable", FAVORABLE),
    _rows_that_are("unfavorable", NOT_FAVORABLE),
)


def value_columns(side: str) -> list[Field]:
    numbers = f"{{pairs.{side}_number:all}}"
    return [
        Field(
            "value",
            "Value",
            f"INDEX({{pairs.{side}_text:all}},MATCH({{place}},{numbers},0))",
            meaning="Each different value in a picked column, in the order first met. Case and spaces are ignored.",
            guard=f"{{place}}<=MAX({numbers})",
            width=36,
        ),
        Field(
            "rows",
            "Rows",
            f"SUMPRODUCT(({{pairs.{side}_key:all}}={{key}})*{{pairs.pair_rows:all}})",
            "count",
            "How many pasted rows have the value.",
            guard=LISTED,
            width=8,
        ),
    ]


def value_workings(side: str, kinds: Sequence[str]) -> tuple[Field, ...]:
    """The options of a row's list, which one is chosen, and whether the value is a usual word."""
    options = [
        _piece(f"option{at}", f"Option {at + 1}", f'"{kind} ("&{{{side}_pick}}&": "&{{value}}&")"')
        for at, kind in enumerate(kinds)
    ]
    chosen = f'"{UNEXPLAINED}"'
    for at, kind in reversed(list(enumerate(kinds))):
        chosen = f'IF({{choice}}={{option{at}}},"{kind}",{chosen})'
    words, half = f"{{{side}_words.word:all}}", len(pasted.PUNCTUATION) // 2
    nearest, is_start = (f"INDEX({{{side}_words.{name}:all}},{{nearest}})" for name in ("word", "is_start"))
    return workings(
        options,
        Field("place", "Number", style="index"),
        _piece("key", "Without case or spaces", _key("{value}")),
        _piece("chosen", "Chosen", chosen, f'AND({LISTED},{{choice}}<>"")'),
        _piece(
            "fewer_marks", "With less punctuation", _replaced("{key}", dict.fromkeys(pasted.PUNCTUATION[:half], ""))
        ),
        _piece("letters", "With none", _replaced("{fewer_marks}", dict.fromkeys(pasted.PUNCTUATION[half:], ""))),
        # Engines sort odd characters differently, so a word that is not in the value is dropped at once.
        _number(
            "nearest",
            "Nearest usual word",
            f"MATCH({{letters}},{words},1)",
            f"ISNUMBER(FIND(INDEX({words},MATCH({{letters}},{words},1)),{{letters}}))",
        ),
        _number(
            "is_usual",
            "Is that word",
            f'IF(IF({is_start}="yes",LEFT({{letters}},LEN({nearest})),{{letters}})={nearest},1,0)',
            "{nearest}>0",
        ),
    )


_COUNTED_AS = Field("counted_as", "Counted as", style="text strong indented", guard=LISTED, width=28)
MEANING = _COUNTED_AS.but(
    formula=f'IF({{chosen}}<>"",{{chosen}},IF({{is_usual}}=1,"{NO_DECISION}","{UNEXPLAINED}"))',
    meaning="What you chose for this very value. Only the usual words for withdrawn or pending need no choice.",
)
GROUP_NAME = _COUNTED_AS.but(
    formula=f'IF({{is_doubtful}}=1,"{UNEXPLAINED}",INDEX({{name:all}},{{same_as}}))',
    meaning="The value's group. Values with the same name here are one group.",
)


def _in_group(name: str) -> str:
    return f"SUMPRODUCT(({{counted_as:all}}={{counted_as}})*{{{name}:all}})"


_OF_VALUE = "SUMPRODUCT(({pairs.group_key:all}={key})*"
GROUP_WORKINGS = workings(
    _piece("typed", "New name", _tidy("{new_name}")),
    _piece("wanted", "Name", f'IF({{typed}}<>"",{{typed}},IF({{chosen}}="{NOT_RECORDED}",{{chosen}},{{value}}))'),
    _piece(
        "name",
        "Name, if settled",
        f'IF(OR({{chosen}}="{UNEXPLAINED}",IF({{chosen}}="{pasted.RENAME}",{{typed}}="",{{typed}}<>"")),"{UNEXPLAINED}",'
        f'IF(OR({_key("{wanted}")}="notrecorded",AND({{chosen}}="",OR({{is_usual}}=1,{{letters}}=""))),'
        f'"{NOT_RECORDED}",{{wanted}}))',
    ),
    _piece("name_key", "Without case or spaces", _key("{name}")),
    _piece("undotted", "Without periods", 'SUBSTITUTE({name_key},".","")'),
    _number("sex_rank", "Rank as a word for a sex", "SUMPRODUCT(({sexes.word:all}={undotted})*{sexes.rank:all})"),
    _number(
        "best_rank",
        "Fullest word for it",
        'SMALL({sex_rank:all},COUNTIF({sex_rank:all},"<"&10*INT({sex_rank}/10))+1)',
        "{sex_rank}*{has_sexes}>0",
    ),
    _piece("match_key", "For matching", _replaced('":"&{name_key}', _NO_PATTERNS)),
    _number(
        "same_as",
        "Named as number",
        "IF({best_rank}>0,MATCH({best_rank},{sex_rank:all},0),MATCH({match_key},{match_key:all},0))",
    ),
    _number(
        "is_doubtful",
        "May be a code",
        'IF(OR({key}="na",AND({has_sexes}=1,{sex_rank}=0,LEN({name_key})<=2,{name_key}<>"x",{name_key}<>"nb")),1,0)',
        f'AND({LISTED},{{chosen}}="")',
    ),
    _number("value_decided", "With a decision", _OF_VALUE + "({pairs.favorable:all}+{pairs.unfavorable:all}))"),
    _number("value_favorable", "Favorable", _OF_VALUE + "{pairs.favorable:all})"),
    _number("group_decided", "In its group, with a decision", _in_group("value_decided")),
    _number("group_favorable", "In its group, favorable", _in_group("value_favorable")),
    _number(
        "group_place",
        "Its row on Four-fifths",
        "IF(SUMPRODUCT(--({counted_as:upto}={counted_as}))=1,MAX({group_place:above})+1,0)",
        f'AND({{group_decided}}>0,{{counted_as}}<>"{NOT_RECORDED}",{{counted_as}}<>"{UNEXPLAINED}")',
    ),
    _number("is_reserved", "Is no group", "IF(SUMPRODUCT(--({not_groups}={counted_as}))>0,1,0)", "{group_place}>0"),
)
HAS_SEXES = _number(
    "has_sexes",
    "The groups are sexes",
    "1",
    'OR(COUNT(SEARCH("sex",{group_pick}),SEARCH("gender",{group_pick}))>0,COUNTIF({group.sex_rank:all},">0")>='
    f'MAX(2,SUMPRODUCT(({{group.name:all}}<>"")*({{group.name:all}}<>"{NOT_RECORDED}"))/2))',
)


def of_group(column: str) -> str:
    """For a row of the Four-fifths table."""
    return f"INDEX({{group.{column}:all}},MATCH({{number}},{{group.group_place:all}},0))"


HAS_GROUP = "AND({problems}=0,{number}<=MAX({group.group_place:all}))"


def _counted_as(name: str, column: str = "value_decided") -> str:
    return f'SUMPRODUCT(({{group.counted_as:all}}="{name}")*{{group.{column}:all}})'


FAVORABLE_UNRECORDED = _counted_as(NOT_RECORDED, "value_favorable")
ACCOUNT = (
    Field(
        "rows_in_groups",
        "Counted in a group",
        "SUMPRODUCT(({group.group_place:all}>0)*{group.group_decided:all})",
        "count",
    ),
    Field("rows_unrecorded", "Decided, but the group is not recorded", _counted_as(NOT_RECORDED), "count"),
    Field(
        "rows_undecided",
        "No decision",
        f'SUMIF({{outcome.counted_as:all}},"{NO_DECISION}",{{outcome.rows:all}})',
        "count",
    ),
    Field(
        "rows_unexplained",
        UNEXPLAINED,
        "{rows_pasted}-{rows_in_groups}-{rows_unrecorded}-{rows_undecided}",
        "count",
    ),
    Field("rows_pasted", "Rows pasted", f"{ROWS}-{{rows_empty}}", "count total"),
    Field(
        "rows_empty",
        f"Empty, of the {ROWS:,} there is room for",
        f'{ROWS}-{{rows_readable}}-COUNTIF({{row.like:all}},"an error, or too long")',
        "count",
    ),
)
