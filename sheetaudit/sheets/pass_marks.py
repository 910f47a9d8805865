"""The Pass marks sheet."""

from collections.abc import Sequence

from sheetaudit.model import pass_marks as model
from sheetaudit.model.counts import Attribute, BlockKind
from sheetaudit.model.record import bookmark
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog import pass_marks as catalog
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.plan import Plan
from sheetaudit.workbook.fields import Field, say, workings
from sheetaudit.workbook.layout import Chart, Grid, Series
from sheetaudit.workbook.references import Area, Link, Scope

_ABOUT = (
    "What each pass mark would have done to these people. One mark holds for all groups. A score at or {side} it "
    "passes. A mark chosen from these figures may do less well with the next people, above all where few pass."
)
_THE_LINE = (
    "The line is judged as a four-fifths flag is, against the top group or the reference group, and leaves small "
    "groups and intersections out. So a mark can miss it although every ratio to the benchmark is "
    "above it."
)
_MEANS = (
    "A d above 0 means that the group scores lower than the benchmark, which here is {better}. Each p value is for one "
    'pair alone. "Left out" means that the sums do not cover the group: see Decisions.'
)
_HIGHEST_DRAWN = 1.6
_MOST_SERIES = 254
_PRINTED = 7


def place(plan: Plan) -> None:
    page = _Page(plan)
    page.place_every_mark()
    page.place_pick()
    attributes = [_OneAttribute(page, attribute) for attribute in plan.study.counts.singles]
    for each in attributes:
        each.place_pick()
    for each in attributes:
        each.place_means()
    page.sheet.line(_MEANS.format(better="better" if plan.process.low_is_better else "worse"))
    for each in attributes:
        each.place_marks()
        each.place_checks()
    page.place_lowests([each.place_lowest() for each in attributes])
    plan.tell(Finding(model.WHICH_MARK, catalog.SOUND, "1", catalog.which_mark(plan.study)), page.scope)


class _Page:
    """What holds for all attributes."""

    def __init__(self, plan: Plan):
        self.plan, self.marks, self.present = plan, model.marks_of(plan.study.counts), model.present_mark(plan.study)
        about = _ABOUT.format(side="below" if plan.process.low_is_better else "above")
        about += " All jobs are taken together." if plan.study.counts.has_jobs else ""
        listed_as = "What each pass mark would do, and the gap in mean scores."
        self.sheet = plan.add_sheet("Pass marks", "Pass marks", about, listed_as, portrait=True)
        self.scope = Scope(plan.book.names, model.EVERY_MARK)
        self.sheet.printed_columns = _PRINTED
        self.sheet.line(say(catalog.which_mark(plan.study), "text strong", 340), scope=self.scope)
        self.sheet.heading("Every mark, from the easiest to the hardest")
        self.sheet.line(_THE_LINE)
        self.table = self.sheet.grid(len(self.marks), self.scope, model.EVERY_MARK)

    def place_every_mark(self) -> None:
        plan, table = self.plan, self.table
        table.links["block"] = Link(plan.grid_of(plan.study.counts.blocks_of(model.MARKS)[0]))
        mark = catalog.MARK.but(style="text")
        table.add([mark, *catalog.for_rows(table.size, catalog.every_mark(bool(self.present)))], {"mark": self.marks})
        table.width = _PRINTED + 1
        table.add(workings(catalog.STEP), {"step": range(1, table.size + 1)})
        shown = table.area("mark", "clears")
        self.sheet.highlight(table.area("lowest", "clears"), '${clears}="no"', "flag", table)
        self.sheet.highlight(shown, "${step}={noted_step}", "noted", table)
        self.scope.links |= {"marks": Link(table), "everyone": Link(plan.grid_of(plan.study.counts.blocks[0]))}
        plan.workings.heading("Pass marks")
        values = {"usual_pick": model.usual_pick(plan.study), "present_label": self.present}
        plan.workings.panel(workings(catalog.for_rows(table.size, self._figures())), self.scope, values)

    def _figures(self) -> list[Field]:
        step, clears = "{marks.step:all}", '({marks.clears:all}="yes")'
        present = f"SUMPRODUCT(({{marks.mark:all}}={{present_label}})*{step})" if self.present else "{tried}+1"
        picked = f"SUMPRODUCT(({{marks.mark:all}}={{pick_or_usual}})*{step})"
        before, after = (f"SUMPRODUCT({clears}*({step}{sign}{{present_step}}))" for sign in "<>")
        steps = "{lowests.clearing_step:all}"
        figures = [
            Field("all_scored", "Everyone scored", "SUM({everyone.scored:all})", "count"),
            Field("tried", "Marks", f"COUNT({step})", "count"),
            Field("judged", "Marks that can be judged", "COUNT({marks.lowest:all})", "count"),
            Field("clearing", "Marks that clear the line", f"COUNT({steps})", "count"),
            Field("present_label", "The cutoff", style="word"),
            Field("usual_pick", "The mark shown if none is picked", style="word"),
            Field("pick_or_usual", "The mark picked", 'IF({pick}="",{usual_pick},{pick}&"")', "word"),
            Field("present_step", "Present mark: its place", present, "index"),
            Field("picked_step", "Picked mark: its place", picked, "index"),
            Field("easier_step", "Easier mark: its place", f"IF({before}>0,SMALL({steps},{before}),0)", "index"),
            Field("harder_step", "Harder mark: its place", f"IF({after}>0,LARGE({steps},{after}),0)", "index"),
        ]
        for which in ("present", "picked", "easier", "harder") if self.present else ("picked", "easier"):
            figures += self._at(which)
        return figures

    def _at(self, which: str) -> list[Field]:
        """The figures of one mark, for a sentence."""
        guard, figures = f"AND({catalog.SOUND},{{{which}_step}}>0)", []
        for name in ("mark", "all_passed", "overall_rate", "clears", *(["change"] if self.present else [])):
            found = f"INDEX({{marks.{name}:all}},{{{which}_step}})"
            label = f"{which.capitalize()} mark: {name.replace('_', ' ')}"
            figures.append(
                Field(f"{which}_{name}", label, f"ABS({found})" if name == "change" else found, "general", guard=guard)
            )
        return figures

    def place_pick(self) -> None:
        sheet = self.sheet
        sheet.heading("Try a mark")
        typed = self.plan.text(model.PICKED) or model.usual_pick(self.plan.study)
        sheet.panel([Field("pick", "Pick a mark from the list", style="word typed input")], self.scope, {"pick": typed})
        cell = self.plan.book.bookmarks[bookmark("text", model.PICKED)] = self.scope.cells["pick"]
        sheet.choices[cell.top, cell.left] = self.table.area("mark")
        # A conditional format can refer only to its own sheet.
        noted = Field("noted_step", "Its place", "{picked_step}", "index")
        sheet.panel(workings(noted), self.scope, at=(cell.top, _PRINTED + 1))
        sheet.line(say(catalog.PICKED, "text", 150), scope=self.scope)

    def place_lowests(self, tables: Sequence[Grid]) -> None:
        self.plan.workings.heading("Pass marks: the lowest ratio of each attribute")
        grid = self.plan.workings.grid(len(self.marks), self.scope)
        grid.links |= {f"table{at}": Link(table) for at, table in enumerate(tables)}
        names = self.plan.study.counts.names
        lowests = [Field(f"lowest{at}", name, f"{{table{at}.lowest}}", "ratio") for at, name in enumerate(names)]
        clearing = Field(
            "clearing_step", "Its place, if it clears", "{marks.step}", "index", guard='{marks.clears}="yes"'
        )
        grid.add(workings(catalog.MARK.but(formula="{marks.mark}"), lowests, clearing))
        grid.columns |= {"first": 1, "last": len(lowests)}
        self.scope.links["lowests"] = Link(grid)


class _OneAttribute:
    def __init__(self, page: _Page, attribute: Attribute):
        self._page, self._plan, self._sheet, self._attribute = page, page.plan, page.sheet, attribute
        self._name, self._groups = attribute.name, attribute.groups
        self._scope = Scope(page.scope, ("scores", self._name, ""))
        self._scope.links["totals"] = Link(self._plan.totals[self._name])
        self._group = catalog.GROUP.but(label=self._name, length=max(map(len, self._groups)))
        self._place_benchmark()

    def _place_benchmark(self) -> None:
        plan, named = self._plan, self._plan.scope_of(self._name).cells
        row = "MATCH(MAX({totals.scored:all}),{totals.scored:all},0)"
        if self._name in plan.study.references:
            row = "MAX(1,SUMPRODUCT(({totals.group:all}={reference})*{totals.number:all}))"
        figures = [
            Field("benchmark_row", "The benchmark's row", row, "index"),
            Field("benchmark_name", "The benchmark", "INDEX({totals.group:all},{benchmark_row})", "piece"),
            Field("origin", "Distances are from", style="general"),
        ]
        self._scope.cells |= named
        plan.workings.heading(f"Pass marks by {self._name}")
        origin = float(model.block_of(plan.study.counts, model.SCORE_SUMS, self._name).rows[0].labels[1])
        plan.workings.panel(workings(catalog.for_rows(len(self._groups), figures)), self._scope, {"origin": origin})

    def _link(self, kind: BlockKind) -> Link:
        """The block's rows of each group in turn. After a merge they may stand in another order."""
        block = model.block_of(self._plan.study.counts, kind, self._name)
        places: dict[str, list[int]] = {}
        for at, row in enumerate(block.rows):
            places.setdefault(row.labels[0], []).append(at)
        return Link(self._plan.grid_of(block), [at for group in self._groups for at in places[group]])

    def _heading(self, words: str) -> None:
        length = 60 + len(self._name) + self._plan.book.label_length
        self._sheet.heading(say(f"{{attribute_name}}: {words}, against {{benchmark_name}}", length=length), self._scope)

    def place_pick(self) -> None:
        self._heading("at the mark picked")
        grid = self._sheet.grid(len(self._groups), self._scope, ("picked_mark", self._name, ""))
        grid.row_keys.append(("scores", self._name, ""))
        picked = catalog.for_rows(grid.size * len(self._page.marks), map(catalog.at_the_pick, catalog.PASSING))
        grid.add([self._group, Field("people", "Scored", "{totals.scored}", "count"), *picked])

    def place_means(self) -> None:
        self._heading("mean scores")
        grid = self._sheet.grid(len(self._groups), self._scope, ("scores", self._name, ""))
        grid.links["sums"] = self._link(model.SCORE_SUMS)
        grid.add(
            [
                self._group,
                Field("people", "Scored", "{totals.scored}", "count"),
                *catalog.for_rows(grid.size, catalog.MEAN_SCORES),
            ]
        )
        grid.width = _PRINTED + 1
        grid.add(catalog.for_rows(grid.size, catalog.MEAN_WORKINGS))

    def place_marks(self) -> None:
        self._heading("every mark")
        chart_row, marks = self._sheet.room_for_chart(), self._page.marks
        grid = self._sheet.grid(len(self._groups) * len(marks), self._scope, ("cutoffs", self._name, ""))
        grid.links["block"], self._scope.links["long"] = self._link(model.MARKS), Link(grid)
        labels = [self._group.but(formula="{block.label0}"), catalog.MARK.but(formula="{block.label1}")]
        grid.add([*labels, catalog.SCORED, *catalog.PASSING, catalog.LINE])
        grid.width = _PRINTED + 1
        grid.add(
            workings(catalog.STEP, catalog.for_rows(grid.size, [catalog.BENCHMARK_RATE])),
            {"step": [*range(1, len(marks) + 1)] * len(self._groups)},
        )
        grid.add(catalog.CHARTED)
        self._sheet.highlight(grid.area("group", "line"), "${step}={noted_step}", "noted", grid)
        self._sheet.charts[chart_row] = self._chart(grid)

    def _chart(self, grid: Grid) -> Chart:
        """It ends at the last mark that anyone of the benchmark passes, since no ratio follows that."""
        study, size = self._plan.study, len(self._page.marks)
        scored = model.by_group(study.counts, self._attribute, "scored")
        benchmark = study.references.get(self._name) or max(self._groups, key=scored.__getitem__)
        rows = model.block_of(study.counts, model.MARKS, self._name).rows
        height = max(1, sum(row.labels[0] == benchmark and row.counts[0] > 0 for row in rows))

        def cells(name: str, at: int = 0) -> Area:
            return grid.area(name).cell(at * size)._replace(height=height)

        series = [
            Series(grid.area("group").cell(at * size), cells("point", at), path=cells("path", at))
            for at, group in enumerate(self._groups)
            if scored[group]
        ]
        return Chart(
            f"Ratio to the benchmark, by pass mark (drawn up to {_HIGHEST_DRAWN})",
            "A line for each group's pass rate over the benchmark's, from the easiest mark to the hardest.",
            cells("mark"),
            [*series[:_MOST_SERIES], Series(cells("line").cell(-1), cells("line"), "line")],
            "0.00",
            lines=True,
            highest=_HIGHEST_DRAWN,
        )

    def place_lowest(self) -> Grid:
        """A row for each mark, and a column for each group."""
        size, long = len(self._page.marks), self._scope.links["long"].scope
        self._plan.workings.heading(f"Pass marks by {self._name}: the groups that are not small")
        grid, figures = self._plan.workings.grid(size, self._scope), []
        reference = self._plan.study.references.get(self._name)
        figure = "ratio" if reference else "rate"
        for at, group in enumerate(self._groups):
            grid.links[f"group{at}"] = Link(long, range(at * size, (at + 1) * size))
            guard = f"{{group{at}.scored}}>={{small}}"
            guard = f"AND({guard},{{benchmark_row}}<>{at + 1})" if reference else guard
            figures.append(Field(f"figure{at}", group, f"{{group{at}.{figure}}}", "ratio", guard=guard))
        span = f"{{figure0..figure{len(figures) - 1}}}"
        lowest = Field("lowest", "Lowest ratio", f"MIN({span})", "ratio", guard=f"COUNT({span})>0")
        if not reference:
            lowest = lowest.but(formula=f"MIN({span})/MAX({span})", guard=f"AND(COUNT({span})>1,MAX({span})>0)")
        return grid.add(workings(catalog.MARK.but(formula="{marks.mark}"), figures, lowest))

    def place_checks(self) -> None:
        plan, counts = self._plan, self._plan.study.counts
        of_marks = catalog.checks_of_marks(bool(self._page.present))
        for kind, fields in ((model.MARKS, of_marks), (model.SCORE_SUMS, catalog.CHECKS_OF_SUMS)):
            block = model.block_of(counts, kind, self._name)
            about, typed = f"By {' and '.join(block.keys)}", plan.grid_of(block)
            plan.workings.heading(f"{about}: against the other counts")
            grid = plan.workings.grid(typed.size, self._scope)
            grid.links |= {"block": Link(typed), "first": Link(plan.grid_of(counts.blocks_of(kind)[0]))}
            grid.add(fields)
            plan.check(f"{about}: agrees with the other counts", checks.first_failing_row(typed.sheet), grid)
