"""The first sheet of a richer workbook: a memo of one page."""

from sheetaudit.model.record import bookmark
from sheetaudit.model.study import Study
from sheetaudit.model.trend import PERIODS, periods_of
from sheetaudit.sheets import findings, picture
from sheetaudit.sheets.catalog.comparisons import HOW_TO_READ_A_PICTURE
from sheetaudit.sheets.plan import HOW_TO_READ, Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Sheet
from sheetaudit.workbook.references import Area, Link, Scope
from sheetaudit.workbook.wording import Wording, when

_FIGURES_WIDTH = 92
_MOST_GROUPS_ON_A_PAGE = 30
_BEFORE_THE_PICTURE = 3  # findings


def place(plan: Plan, sheet: Sheet) -> None:
    longest = max((len(group) for each in plan.study.counts.singles for group in each.groups), default=0)
    sheet.widths[0] = min(max(0.9 * longest + 2, 24), 38)
    plan.title(sheet, plan.book.title)
    _place_head(plan, sheet)
    sheet.heading("Verdict")
    findings.place_verdict(plan, sheet)
    sheet.heading("Findings")
    findings.place_first(plan, sheet, _BEFORE_THE_PICTURE)
    sheet.heading("Where the gaps are, jobs combined" if plan.study.counts.has_jobs else "Where the gaps are")
    sheet.line(HOW_TO_READ_A_PICTURE + _not_in_the_picture(plan.study))
    picture.groups_by_steps(plan, sheet, _FIGURES_WIDTH)
    sheet.row += 1
    sheet.line(HOW_TO_READ)
    sheet.one_page = sum(len(each.groups) for each in plan.study.counts.singles) <= _MOST_GROUPS_ON_A_PAGE
    findings.place_the_rest(plan, sheet, _BEFORE_THE_PICTURE)
    _place_links(plan, sheet, at=sheet.last_column + 2)


def _not_in_the_picture(study: Study) -> str:
    hidden = ["in one job (see Jobs)"] if study.counts.has_jobs else []
    if len(study.compared_attributes) > len(study.counts.singles):
        hidden.append("for one intersection (see Comparisons)")
    alike = (
        " Each is taken within each job and then combined, so it can differ from the totals."
        if study.counts.has_jobs
        else ""
    )
    moves = " A step is the move into the stage named, from the one before." if study.counts.process.funnel else ""
    return moves + (f"{alike} A gap {' or '.join(hidden)} looks smaller here." if hidden else "")


def _place_head(plan: Plan, sheet: Sheet) -> None:
    for label in ("Title", "Organization"):
        plan.book.bookmarks[bookmark("text", label)] = sheet.put(
            _entry(sheet, label), plan.text(label), "text typed input"
        )
    scope = Scope(plan.book.names)
    scope.links["first"] = Link(plan.grid_of(plan.study.counts.blocks[0]))
    people = "+".join(f"SUM({{first.{measure}:all}})" for measure in plan.process.steps[0].entered)
    figures = [Field("people", "People", people, "count")]
    if plan.process.funnel:
        figures.append(Field("last_stage", "Last stage", 'INDEX({stage_names},1,MAX(1,{stages_used}))&""', "piece"))
    plan.workings.row += 1
    plan.workings.panel(workings(figures), scope)
    sheet.place(_entry(sheet, "People"), say(_people(plan.study), "text", 60), scope)
    sheet.put(_entry(sheet, "Compared by"), _compared_by(plan.study), "text")
    sheet.put(_entry(sheet, "Period and source"), period_and_source(plan.study), "text")
    plan.status(sheet, is_first=True)


def _entry(sheet: Sheet, label: str) -> tuple[int, int]:
    sheet.put((sheet.row, 0), label, "text gray")
    sheet.spans[sheet.row, 1] = 0
    sheet.row += 1
    return sheet.row - 1, 1


def _people(study: Study) -> Wording:
    process = study.counts.process
    if study.counts.separate:
        return "Separate tables; the first has {people:whole}."
    followed = ", followed from {stage0} to {last_stage}." if process.funnel else "."
    return when("people", {0: ""}, f"{{people:whole}} {process.people}{followed}")


def _compared_by(study: Study) -> str:
    names = ", ".join(attribute.name for attribute in study.counts.attributes)
    jobs = next((block.others for block in study.counts.blocks if block.others and not block.kind.measures), ())
    return f"{names}; like with like, within each {' and '.join(jobs)}." if study.counts.has_jobs else f"{names}."


def period_and_source(study: Study) -> str:
    first, last = study.decisions.from_, study.decisions.to
    period = " ".join(f"{word} {day.isoformat()}" for word, day in (("from", first), ("to", last)) if day)
    if not period and (blocks := study.counts.blocks_of(PERIODS)):
        names = periods_of(blocks[0])
        return f"From {names[0]} to {names[-1]}. {study.source.name}."
    source = "Counts typed into this workbook." if study.blank else f"{study.source.name}."
    return f"{period.capitalize() or 'No dates were applied'}. {source}"


def _place_links(plan: Plan, sheet: Sheet, at: int) -> None:
    """Beside the page, for the screen."""
    sheet.printed_columns = at - 1
    sheet.widths |= {at - 1: 3, at: 26, at + 1: 64}
    sheet.put((0, at), "The detail", "heading")
    contents = {"Decisions": "Who was counted and how, the settings, and the source."} | plan.contents
    contents["Formulas"] = "Each formula in words, with a link to a cell that holds it."
    for row, (name, about) in enumerate(contents.items(), 1):
        sheet.links[row, at] = Area(name, 0, 0)
        sheet.put((row, at), name, "link")
        sheet.put((row, at + 1), about, "piece")
