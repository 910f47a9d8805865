"""What the sheets of one workbook share while they are laid out."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from sheetaudit.model.counts import GROUPS, Attribute, Block, BlockKind
from sheetaudit.model.keys import WHOLE_STUDY, Key
from sheetaudit.model.process import END_TO_END, TO_OFFER, Step
from sheetaudit.model.study import Study
from sheetaudit.sheets.catalog import checks
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import Book, Grid, Sheet
from sheetaudit.workbook.references import Link, Scope

_ROOM_FOR_TYPED_NAMES = 24
_DEFINED_NAMES = {
    "threshold": "Threshold",
    "alpha": "Alpha",
    "small": "SmallGroup",
    "min_share": "MinimumShare",
    "problems": "InputProblems",
    "all_pairs": "PairsTested",
}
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


class Candidates(NamedTuple):
    """A table, each row of which may have something to tell."""

    finding: Finding
    parent: Scope
    key: Key
    links: Mapping[str, Link]


class Plan:
    def __init__(self, study: Study, bare: bool, count_findings: Callable[[], int]):
        self.study, self.process, self.count_findings = study, study.counts.process, count_findings
        labels = [len(group) for attribute in study.counts.attributes for group in attribute.groups]
        longest = max([*labels, _ROOM_FOR_TYPED_NAMES if study.decisions.spare else 8])
        self.book = Book("Adverse-impact review", bare, longest, WHOLE_STUDY)
        in_use = _DEFINED_NAMES if study.has_applicants else (*study.settings, "problems")
        self.book.names.defined = {cell: _DEFINED_NAMES[cell] for cell in in_use}
        self.blocks: dict[int, Grid] = {}
        self.totals: dict[str, Grid] = {}
        self.impact: dict[tuple[str, str], Grid] = {}
        self.typed: list[TypedCounts] = []
        self.checks: list[Check] = []
        self.to_offer: dict[str, Grid] = {}
        self.by_stratum: dict[tuple[str, str], Grid] = {}
        self.compared: dict[tuple[str, str], Grid] = {}  # each group against the benchmark
        self.in_jobs: dict[tuple[str, str], list[Grid]] = {}  # a grid for each group
        self.exact_tests: list[Grid] = []
        self.candidates: list[Candidates] = []
        self.contents: dict[str, str] = {}  # sheet: what it holds
        self.shown_texts: set[str] = set()
        self._attribute_scopes: dict[str, Scope] = {}

    @cached_property
    def workings(self) -> Sheet:
        sheet = self.add_workings("Workings", "Names, sums and chart data that other sheets draw on.")
        sheet.widths |= {0: 46, 1: 12, 2: 12, 3: 12, 4: 12}
        return sheet

    @cached_property
    def pooling(self) -> Sheet:
        return self.add_workings("Pooling", "Each group's counts in each stratum, and the Mantel-Haenszel sums.")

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

    @cached_property
    def compared_steps(self) -> list[Step]:
        """Where stages are still to be named, any step may turn out to come before the offer."""
        return [step for step in self.process.comparable_steps if self.open_stages or self.process.is_compared(step)]

    def same_table_as(self, step: Step) -> Step:
        """Where the offer is the last stage, up to the offer is end to end."""
        is_end = step.key == TO_OFFER and not self.open_stages and self.process.offer_is_last
        return self.process.step(END_TO_END) if is_end else step

    def rates(self, attribute: str, step: Step) -> Grid:
        key = self.same_table_as(step).key
        return self.to_offer[attribute] if key == TO_OFFER else self.impact[attribute, key]

    def tell(
        self, finding: Finding, parent: Scope, attribute: str = "", step: str = "", links: Mapping[str, Link] = {}
    ) -> None:
        """A sentence for each row of `parent`, if it is a table, and otherwise one."""
        self.candidates.append(Candidates(finding, parent, (finding.telling.topic, attribute, step), links))

    def grid_of(self, block: Block) -> Grid:
        return self.blocks[id(block)]

    def scope_of(self, name: str) -> Scope:
        """An attribute's name and reference group, as cells, so that no formula holds users' text."""
        if name not in self._attribute_scopes:
            scope = self._attribute_scopes[name] = Scope(self.book.names)
            values = {"attribute_name": name, "reference": self.study.references.get(name)}
            values["benchmark"] = self.study.benchmark_of(
                next(each for each in self.study.counts.attributes if each.name == name)
            )
            labels = {"attribute_name": "Attribute", "reference": "Reference group", "benchmark": "Benchmark"}
            cells = [Field(cell, label, style="piece") for cell, label in labels.items() if values[cell]]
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
        line, scope = checks.overall(self.study.blank, bool(self.study.paste_words)), Scope()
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
