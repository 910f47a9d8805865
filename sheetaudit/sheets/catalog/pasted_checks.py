"""What can be wrong with pasted rows, or with the choices made about them."""

from sheetaudit.model.pasted import COLUMNS, PAIRS, ROWS, UNEXPLAINED, VALUES


def _if(condition: str, message: str) -> str:
    return f'IF({condition},"{message}","")'


def _pick_check(side: str) -> str:
    pick = f"{{{side}_pick}}"
    return (
        f'IF({{header_count}}=0,"",IF({pick}="","On Start, pick the {side} column. Its header must be in '
        f'row 1 of Paste, with no title above it.",IF({{{side}_matches}}=0,'
        f'"No pasted header is called "&{pick}&". On Start, pick the {side} column again. The headers must be in '
        f'row 1 of Paste.",IF({{{side}_matches}}>1,'
        f'"More than one pasted column is called "&{pick}&". On Paste, rename all but one.",""))))'
    )


def _cells_past_the_end(side: str) -> str:
    """A fixed range would move up when rows are deleted."""
    return f"COUNTA(OFFSET({{pasted}},{ROWS + 1},{{{side}_column}}-1,ROWS({{pasted}})-{ROWS + 1},1))"


def _explained_check(side: str, sheet: str, advice: str) -> str:
    at = f'MATCH("{UNEXPLAINED}",{{{side}.counted_as:all}},0)'
    value = f'""""&INDEX({{{side}.value:all}},{at})&""""'
    return (
        f'IF(ISNUMBER({at}),"On {sheet}, "&IF(INDEX({{{side}.chosen:all}},{at})="{UNEXPLAINED}",'
        f'"the choice beside "&{value}&" was made for another value or column. Pick again, or clear it.",'
        f'{value}&" is not explained yet. {advice}"),"")'
    )


def checks(groups: int) -> dict[str, str]:
    """In the order of the user's steps, since the first that fails is the one shown."""
    too_many = "Check on Start that the right columns are picked."
    return {
        "The Paste sheet is whole": _if(
            "ISERROR(ROWS({pasted}))",
            "The columns of Paste were removed. Undo that, and clear them with the Delete key instead.",
        ),
        "The header is in row 1": _if(
            "AND({header_count}=0,COUNTA(OFFSET({pasted},1,0,200,20))>0)",
            "On Paste, the header must be in row 1.",
        ),
        "The columns fit": _if(
            f"COUNTA(OFFSET({{pasted}},0,0,1,{2 * COLUMNS}))>{{header_count}}",
            f"The export has more than {COLUMNS} columns. Paste fewer: only two are needed.",
        ),
        "The group column": _pick_check("group"),
        "The outcome column": _pick_check("outcome"),
        "The two columns differ": _if(
            "AND({group_column}>0,{group_column}={outcome_column})", "On Start, pick two different columns."
        ),
        "The rows fit": "IF({ready}=1,"
        + _if(
            f"{_cells_past_the_end('group')}+{_cells_past_the_end('outcome')}>0",
            f"There are rows past the first {ROWS:,}, which no formula reads. Use sheetaudit build for this export.",
        )
        + ',"")',
        "The rows can be read": _if(
            'COUNTIF({row.like:all},"an error, or too long")>0',
            'Paste, row "&MATCH("an error, or too long",{row.like:all},0)+1&": '
            "a picked column holds an error value, or very long text. Correct it.",
        ),
        "The values fit": _if(
            f"MAX({{pairs.group_number:all}},{{pairs.outcome_number:all}})>{VALUES}",
            f'"&IF(MAX({{pairs.group_number:all}})>{VALUES},{{group_pick}},{{outcome_pick}})&" has more than {VALUES} '
            f"different values. {too_many}",
        ),
        "The pairs of values fit": _if(
            "SUM({pairs.pair_rows:all})<>{rows_readable}",
            f"The two columns have more than {PAIRS} different pairs of values. {too_many}",
        ),
        "Each outcome is explained": _explained_check("outcome", "Outcomes", "Pick what it means."),
        "Each group is explained": _explained_check(
            "group", "Groups", "Pick how to count it. A new name goes with Rename, and only with that."
        ),
        "Each name is a group": _if(
            "SUM({group.is_reserved:all})>0",
            'On Groups, """&INDEX({group.counted_as:all},MATCH(1,{group.is_reserved:all},0))&""" is not a group. '
            "Clear any row of totals on Paste; rename the value, or mark it as not recorded.",
        ),
        "The groups fit": _if(
            f"MAX({{group.group_place:all}})>{groups}", f"There are more than {groups} groups. On Groups, merge some."
        ),
        "Every row is accounted for": _if("{rows_unexplained}<>0", "Some rows are not accounted for."),
    }
