"""The Error rates and Calibration sheets."""

from sheetaudit.model.process import CALIBRATION, CONFUSION
from sheetaudit.sheets.catalog import error_rates as catalog
from sheetaudit.sheets.catalog.impact import GROUP
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Chart, Series, Sheet
from sheetaudit.workbook.references import Link


def place(plan: Plan, sheet: Sheet) -> None:
    plan.title(sheet, "Error rates", catalog.ABOUT, status=True)
    plan.contents[sheet.name] = "Whom the decision got wrong in each group: equal opportunity and equalized odds."
    for attribute in plan.study.counts.attributes:
        impact = plan.impact[attribute.name, plan.process.judged]
        sheet.heading(Live("{table_name}"), impact)
        table = sheet.table(impact.size, impact)
        table.links["totals"] = Link(plan.totals[attribute.name])
        group = GROUP.but(label=attribute.name, formula="{totals.group}", length=plan.book.label_length)
        matrix = [plan.measure(measure).but(formula=f"{{totals.{measure}}}") for measure in CONFUSION]
        table.add([group, *matrix, *catalog.RATES])
        sheet.printed_columns, sheet.text_columns = table.width, table.width - 1
        table.add(catalog.WORKINGS, head="workhead")
        sheet.row += 1
        sheet.panel([*catalog.DIFFERENCES, *catalog.SOLID], table)
        results = plan.book.results
        results["errors", attribute.name, ""] = results["error_summary", attribute.name, ""] = table
        plan.findings.append((catalog.UNEVEN_ERRORS, table, 1))
    sheet.frozen = (0, 1)


def place_calibration(plan: Plan, sheet: Sheet) -> None:
    about = "A calibrated score means the same for every group: within a band, about the same share are qualified."
    plan.title(sheet, "Calibration", about + " Only people with a score and a known outcome are here.", status=True)
    plan.contents[sheet.name] = "Whether a score means the same for every group."
    sheet.portrait = True
    for block in plan.study.counts.blocks_of("bands"):
        name, bands = block.keys[0], len(block.labels(block.keys[1]))
        sheet.heading(name)
        chart_row = sheet.room_for_chart()
        table = sheet.table(len(block.rows))
        table.links["block"] = Link(plan.block_table(block))
        labels = [
            Field("group", name, "{block.label0}", width=40, length=max(map(len, block.labels(name)))),
            Field("band", block.keys[1], "{block.label1}", width=22),
        ]
        counts = [plan.measure(measure).but(formula=f"{{block.{measure}}}") for measure in CALIBRATION]
        table.add([*labels, *counts, *catalog.CALIBRATION])
        plan.book.results["calibration", name, ""] = table
        groups, rates = table.area("group"), table.area("observed_rate")
        series = [Series(groups.cell(at), rates.cell(at)._replace(height=bands)) for at in range(0, table.size, bands)]
        described = "Columns for the share who were qualified in each score band, one color for each group."
        title = "Share qualified, by score band"
        # A chart holds at most 255 series.
        sheet.charts[chart_row] = Chart(title, described, table.area("band")._replace(height=bands), series[:255], "0%")
