"""Every sentence that could be told, those that are, and the list of them on the first sheet."""

from itertools import groupby

from sheetaudit.model.keys import FINDINGS
from sheetaudit.model.tellings import Telling, Tone
from sheetaudit.sheets.catalog import verdict
from sheetaudit.sheets.plan import Candidates, Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Grid, Sheet, stacked
from sheetaudit.workbook.references import Link, Scope
from sheetaudit.workbook.wording import Wording, when

_FEWEST, _SPARE = 7, 2  # printed places for findings
_KEYS = "{candidates.key:all}"
_PICKED = workings(
    Field("told", "Sentence", "INDEX({candidates.sentence:all},{position})", "piece", guard="ISNUMBER({position})"),
    Field("tone", "Tone", style="piece"),
    Field("rank", "Rank in its kind", style="index"),
    Field(
        "position", "Its row", f"MATCH(LARGE({_KEYS},{{rank}}),{_KEYS},0)", "index", guard=f"{{rank}}<=COUNT({_KEYS})"
    ),
    Field("order", "Order", "ROW()", "index", guard="ISNUMBER({position})"),
)


def place(plan: Plan) -> None:
    sheet, kinds = plan.workings, {}
    in_order = sorted(plan.candidates, key=lambda each: each.finding.telling.place)
    for telling, tables in groupby(in_order, lambda each: each.finding.telling):
        sheet.heading(f"Sentences: {telling.topic.replace('_', ' ')}")
        kinds[telling] = stacked([_place_candidates(sheet, each, not number) for number, each in enumerate(tables)])
    sheet.heading("The sentences that are told")
    picked = [_place_picked(sheet, telling, kinds[telling], not number) for number, telling in enumerate(kinds)]
    plan.book.names.links["told"] = Link(stacked(picked))
    sheet.panel([Field("findings", "Findings", "COUNT({told.order:all})", "count")], plan.book.names)


def _place_candidates(sheet: Sheet, candidates: Candidates, header: bool) -> Grid:
    finding, parent, key, links = candidates
    grid = (
        sheet.grid_like(parent, key, header=header)
        if isinstance(parent, Grid)
        else sheet.grid(1, parent, key, header=header)
    )
    grid.links |= links
    return grid.add(finding.fields())


def _place_picked(sheet: Sheet, telling: Telling, candidates: Scope, header: bool) -> Grid:
    ranks = range(1, min(telling.most, candidates.size) + 1)
    grid = sheet.grid(len(ranks), header=header)
    grid.links["candidates"] = Link(candidates)
    told, *rest = _PICKED
    if candidates.size == 1:  # Gnumeric's INDEX refuses a single cell
        told = told.but(formula="{candidates.sentence}")
    return grid.add([told, *rest], {"tone": [telling.tone.value for _ in ranks], "rank": ranks})


def place_verdict(
    plan: Plan, sheet: Sheet, *, is_first: bool = True, words: Wording = "", scope: Scope | None = None
) -> None:
    """Other sheets copy the first one's. A study with no applicants brings its own words."""
    words = words or verdict.in_words(plan.study)
    length = 290 + 2 * plan.book.label_length + (70 if plan.process.judged else 0)
    item = Field("verdict", "", style="verdict", wording=words, length=length)
    cell = sheet.line(item if is_first else item.but(name="", formula="{verdict}"), scope=scope)
    plan.book.names.cells |= {"verdict": cell} if is_first else {}
    sheet.highlight(cell, f'LEFT({cell.absolute},{len(verdict.ALARM)})="{verdict.ALARM}"', "alarm", plan.book.names)


def place_first(plan: Plan, sheet: Sheet, room: int) -> None:
    """The few that stand before the picture. More would leave a hole in most pages."""
    sheet.line(Field("flags_in_words", "", style="note", wording=verdict.flags_in_words(plan.study), length=240))
    place_list(plan, sheet, range(min(room, _most(plan))))


def place_the_rest(plan: Plan, sheet: Sheet, shown: int) -> None:
    """They end the page. Room for all that there could be would shrink the print, so the last stand below it."""
    printed = min(_most(plan), max(_FEWEST, plan.count_findings() + _SPARE))
    more: dict[str | int, str] = {found: "More findings" if found > shown else "" for found in range(printed + 1)}
    sheet.heading(
        say(when("findings", more, "More findings: the last of the {findings:whole} do not print"), length=20)
    )
    place_list(plan, sheet, range(shown, printed))
    sheet.printed_rows = sheet.row
    place_list(plan, sheet, range(printed, _most(plan)))


def _most(plan: Plan) -> int:
    return plan.book.names.links["told"].scope.size


def place_list(plan: Plan, sheet: Sheet, places: range) -> None:
    for place in places:
        row, order = sheet.grid(1, key=FINDINGS, header=False), "{told.order:all}"
        row.first_record, row.lines, sheet.spans[row.top, 1] = place, "sentence", 0
        position = f"MATCH(SMALL({order},{place + 1}),{order},0)"
        tone = Field(
            "tone", "", f"INDEX({{told.tone:all}},{position})", "strong", guard=f"{{findings}}>{place}", width=0
        )
        length = 280 + plan.book.label_length + (90 if plan.study.counts.has_jobs else 0)
        row.add(
            [
                tone,
                tone.but(name="finding", formula=f"INDEX({{told.told:all}},{position})", style="text", length=length),
            ]
        )
        sheet.highlight(row.area("tone", "finding"), f'${{tone}}="{Tone.STRONG}"', "alarm", row)
