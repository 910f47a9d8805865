"""What the sheets of one workbook share while they are laid out."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from sheetaudit.model.counts import Attribute, Block
from sheetaudit.model.process import END_TO_END, Step
from sheetaudit.model.study import Study
from sheetaudit.sheets.catalog.checks import FAILING
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.workbook.fields import Field, Live
from sheetaudit.workbook.layout import Book, Sheet, Table
from sheetaudit.workbook.references import Scope

_ROOM_FOR_TYPED_NAMES = 24
HOW_TO_READ = (
    'A flag means "look closer", and a pass proves nothing. A shortfall sizes a gap; it is not a hiring target. The '
    "0.80 line is a rule of thumb from the 1978 Uniform Guidelines (29 CFR 1607.4(D)), not a legal test. Their federal "
    "standing was under review in 2026, so check current law. Nothing here is legal advice."
)


class Check(NamedTuple):
    label: str
    formula: str
    scope: Scope


class Plan:
    def __init__(self, study: Study, bare: bool):
        self.study, self.process = study, study.counts.process
        labels = [len(group) for attribute in study.counts.attributes for group in attribute.groups]
        longest = max([*labels, _ROOM_FOR_TYPED_NAMES if study.decisions.spare else 8])
        self.book = Book("Adverse-impact audit", bare, longest)
        self.blocks: dict[int, Table] = {}
        self.totals: dict[str, Table] = {}
        self.impact: dict[tuple[str, str], Table] = {}
        self.typed: list[tuple[Table, list[Field], Block]] = []  # tables of counts, with their typed columns
        self.checks: list[Check] = []
        self.findings: list[tuple[Finding, Scope, int]] = []
        self.contents: dict[str, str] = {}  # sheet: what it holds
        self.shown_texts: set[str] = set()
        self._attribute_scopes: dict[str, Scope] = {}

    @cached_property
    def workings(self) -> Sheet:
        sheet = self.book.add_sheet("Workings", workings=True)
        self.title(sheet, "Workings", "Names, tallies and chart data that other sheets draw on.")
        sheet.widths |= {0: 46, 1: 12, 2: 12, 3: 12, 4: 12}
        return sheet

    @property
    def open_stages(self) -> bool:
        """Whether the last stages may be left without a name."""
        return self.study.blank and self.process.funnel

    def block_table(self, block: Block) -> Table:
        return self.blocks[id(block)]

    def scope_of(self, name: str) -> Scope:
        """An attribute's name and reference group, as cells, so that no formula holds users' text."""
        if name not in self._attribute_scopes:
            scope = self._attribute_scopes[name] = Scope(self.book.names)
            reference = self.study.references.get(name)
            cells = {
                Field("attribute_name", "Attribute", style="piece"): name,
                Field("top_title", "Groups are compared with the", style="piece"): (
                    "Reference group" if reference else "Top group"
                ),
            }
            if reference:
                cells[Field("reference", "Reference group", style="piece")] = reference
            self.workings.row += 1
            self.workings.panel(cells, scope, {item.name: value for item, value in cells.items()})
        return self._attribute_scopes[name]

    def tables(self) -> Iterable[tuple[Attribute, Step, Table]]:
        for attribute in self.study.counts.attributes:
            for step in self.process.steps:
                yield attribute, step, self.impact[attribute.name, step.key]

    def step_name(self, step: Step) -> str:
        if self.process.funnel and step in self.process.stage_steps:
            return Live(f'{{stage{self.process.stage_steps.index(step) + 1}}}&""')
        if self.open_stages and step.key == END_TO_END:
            return Live(f'IF({{stages_used}}>2,"{step.name}","")')
        is_decision = step in self.process.stage_steps
        return self.process.favorable if is_decision and self.process.adverse else step.name

    def measure(self, name: str) -> Field:
        """A column of counts, headed by whatever its stage is called now."""
        process, live = self.process, ""
        if process.funnel and name in process.reached:
            live = f'{{stage{process.reached.index(name)}}}&""'
        elif process.funnel and name in process.withdrawn:
            live = f'"Withdrew before "&{{stage{process.withdrawn.index(name) + 1}}}'
        style = "decimal" if name == "score_total" else "count"
        return Field(name, process.title(name), style=style, live_label=live, width=13)

    def title(self, sheet: Sheet, title: str, about: str = "", *, status: bool = False) -> None:
        sheet.line(title, "title")
        if about:
            sheet.line(about)
        if status:
            self.status(sheet)

    def status(self, sheet: Sheet, field: Field | None = None) -> Scope:
        """The overall check, in plain sight."""
        scope = Scope()
        cell = scope.cells["status_line"] = sheet.line(field or Live("{overall_check}"), "status", length=140)
        sheet.highlight(cell, FAILING, "problem", scope)
        return scope

    def check(self, label: str, formula: str, scope: Scope | None = None) -> None:
        self.checks.append(Check(label, formula, scope or self.book.names))

    def text(self, key: str) -> str | None:
        """What a user typed under this key before."""
        self.shown_texts.add(key)
        return self.study.texts.get(key)
