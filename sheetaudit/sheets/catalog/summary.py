"""The Summary's line for each table."""

from sheetaudit.sheets.catalog.headline import HAS_LOWEST, NO_VALUE, of_lowest
from sheetaudit.sheets.catalog.phrases import out_of
from sheetaudit.workbook.fields import Field

ROOM_FOR_NAMES = 70
OVERVIEW = (
    Field("table", "Table", "{table_name}", guard='{step_name}<>""', width=21),
    Field(
        "base",
        "Category recorded",
        out_of("{recorded}", "{recorded}+{not_recorded}"),
        "word",
        guard='{step_name}<>""',
        width=15,
    ),
    Field("lowest", "Lowest group", of_lowest("counts_text"), "small", guard=HAS_LOWEST, width=25),
    Field("top", "Compared with", "INDEX({counts_text:all},{top_row})", "small", guard=HAS_LOWEST, width=25),
    Field("ratio", "Impact ratio", of_lowest("impact_ratio"), "ratio", guard=HAS_LOWEST, otherwise=NO_VALUE, width=8),
    Field("verdict", "Check", of_lowest("four_fifths"), "word", guard=HAS_LOWEST, width=6),
    Field("flagged", "Groups flagged", "{groups_flagged}", "count", guard='{step_name}<>""', width=8),
    Field(
        "caution",
        "Caution",
        f'MID(IF({HAS_LOWEST},{of_lowest("cautions")},"")&IF({{flagged_aside:first}}="","",'
        f'IF(LEN({{flagged_aside:first}})>{ROOM_FOR_NAMES},"; several groups set aside are flagged: see the sheet",'
        '"; flagged but set aside: "&MID({flagged_aside:first},3,2000))),3,2000)',
        "small",
        width=28,
    ),
)


def lowest_ratio(table: str) -> str:
    return f'IF(ISNUMBER({{{table}.lowest_row}}),INDEX({{{table}.impact_ratio:all}},{{{table}.lowest_row}}),"")'
