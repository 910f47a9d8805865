"""What the sheets of one workbook share while they are laid out."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from sheetaudit.model.counts import GROUPS, Attribute, Block, BlockKind
from sheetaudit.model.keys import WHOLE_STUDY
from sheetaudit.model.process import Step
from sheetaudit.model.study import Study
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Book, Grid, Sheet
from sheetaudit.workbook.references import Scope

_ROOM_FOR_TYPED_NAMES = 24
HOW_TO_READ = (
    'A flag means "look closer", and a pass proves nothing. A shortfall sizes a gap; it is not a hiring target. The '
    "0.80 line is a rule of thumb from the 1978 Uniform Guidelines (29 CFR 1607.4(D)), which the EEOC moved to rescind "
    "in 2026. Check current federal, state and local law. Nothing here is legal advice."
)


class Check(NamedTuple):
    label: str
    formula: str
    scope: Scope


class TypedCounts(NamedTuple):
    grid: Grid
    columns: list[Field]
    block: Block


class Plan:
    def __init__(self, study: Study, bare: bool):
        self.study, self.process = study, study.counts.process
        labels = [len(group) for attribute in study.counts.attributes for group in attribute.groups]
        longest = max([*labels, _ROOM_FOR_TYPED_NAMES if study.decisions.spare else 8])
        self.book = Book("Adverse-impact audit", bare, longest, WHOLE_STUDY)
        self.blocks: dict[int, Grid] = {}
        self.totals: dict[str, Grid] = {}
        self.impact: dict[tuple[str, str], Grid] = {}
        self.typed: list[TypedCounts] = []
        self.checks: list[Check] = []
        self.findings: list[tuple[Finding, Scope]] = []
        self.contents: dict[str, str] = {}  # sheet: what it holds
        self.shown_texts: set[str] = set()
        self._attribute_scopes: dict[str, Scope] = {}

    @cached_property
    def workings(self) -> Sheet:
        sheet = self.add_workings("Workings", "Names, sums and chart data that other sheets draw on.")
        sheet.widths |= {0: 46, 1: 12, 2: 12, 3: 12, 4: 12}
        return sheet

    def add_sheet(self, name: str, title: str, about: str, listed_as: str, *, portrait: bool = False) -> Sheet:
        """A sheet of results, under its title and the check of the inputs."""
        sheet = self.book.add_sheet(name, portrait=portrait)
        self.title(sheet, title, about)
        self.status(sheet)
        self.contents[sheet.name] = listed_as
        return sheet

    def add_workings(self, name: str, about: str) -> Sheet:
        """Only its title is printed."""
        sheet = self.book.add_sheet(name, workings=True)
        self.title(sheet, name, about)
        sheet.printed_rows, sheet.printed_columns = sheet.row, 6
        return sheet

    @property
    def open_stages(self) -> bool:
        """Whether the last stages may be left without a name."""
        return self.study.blank and self.process.funnel

    def grid_of(self, block: Block) -> Grid:
        return self.blocks[id(block)]

    def scope_of(self, name: str) -> Scope:
        """An attribute's name and reference group, as cells, so that no formula holds users' text."""
        if name not in self._attribute_scopes:
            scope = self._attribute_scopes[name] = Scope(self.book.names)
            values = {"attribute_name": name, "reference": self.study.references.get(name)}
            cells = [Field("attribute_name", "Attribute", style="piece")]
            if values["reference"]:
                cells.append(Field("reference", "Reference group", style="piece"))
            self.workings.row += 1
            self.workings.panel(workings(cells), scope, values)
        return self._attribute_scopes[name]

    def tables(self) -> Iterable[tuple[Attribute, Step, Grid]]:
        for attribute in self.study.counts.attributes:
            for step in self.process.steps:
                yield attribute, step, self.impact[attribute.name, step.key]

    def measure(self, name: str, kind: BlockKind = GROUPS) -> Field:
        """A column of counts, headed by whatever its stage is called now."""
        if kind.measures:
            return Field(name, dict(kind.titles)[name], style="decimal" if name in kind.sums else "count", width=13)
        process, live = self.process, ""
        if process.funnel and name in process.reached:
            live = f"{{stage{process.reached.index(name)}}}"
        elif process.funnel and name in process.withdrawn:
            live = f"Withdrew before {{stage{process.withdrawn.index(name) + 1}}}"
        return Field(name, process.title(name), style="count", live_label=live, width=13)

    def title(self, sheet: Sheet, title: str, about: str = "") -> None:
        sheet.line(title, "title")
        if about:
            sheet.line(about)

    def status(self, sheet: Sheet, *, is_first: bool = False) -> Scope:
        """The check of the inputs, in plain sight. Other sheets copy the first one's."""
        line, scope = checks.overall(self.study.blank), Scope()
        cell = sheet.line(line if is_first else line.but(name="", meaning="", formula="{overall_check}", length=140))
        scope.cells["status_line"] = cell
        sheet.highlight(cell, checks.FAILING, "problem", scope)
        return scope

    def check(self, label: str, formula: str, scope: Scope | None = None) -> None:
        self.checks.append(Check(label, formula, scope or self.book.names))

    def text(self, key: str) -> str | None:
        """What a user typed under this key before."""
        self.shown_texts.add(key)
        return self.study.texts.get(key)
