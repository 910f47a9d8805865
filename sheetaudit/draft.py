"""A commented decisions file, drafted from an input. What is certain is set; the rest is offered to confirm."""

import json
import textwrap
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs import attributes, headers, values
from sheetaudit.inputs.counts_layout import as_counts
from sheetaudit.inputs.lookalikes import likely_merges
from sheetaudit.inputs.numbers import looks_numeric
from sheetaudit.inputs.people.roles import recognized_decisions
from sheetaudit.inputs.profile import MOST_VALUES, has_few_values, profile
from sheetaudit.inputs.sources import open_table
from sheetaudit.model.decisions import OPTIONS, SETTINGS, Decisions, repeats
from sheetaudit.model.text import fold
from sheetaudit.model.toml import toml_line
from sheetaudit.stored.own import is_own


def draft(source: Path, options: Mapping[str, Any]) -> str:
    if is_own(source):
        raise InputError(f"{source.name} is a sheetaudit workbook. It holds its decisions: pass it to --decisions.")
    return _Draft(source, Decisions().updated(options)).text()


class _Draft:
    def __init__(self, source: Path, decisions: Decisions):
        self.table = open_table(source, decisions)
        self.lines: list[str] = []
        self.keys: set[str] = set()
        try:
            counts = as_counts(self.table, decisions)
            self.is_counts, self.table = counts is not None, counts[0] if counts else self.table
            self.count_columns = counts[1].columns if counts else []
        except InputError as question:
            self.is_counts, self.count_columns = True, []
            self.comment(f"CONFIRM: {question}")
        table = self.table
        few = [at for at in table.where(bool) if at not in self.count_columns and has_few_values(table, at)]
        self.seen = profile(table, few, self.is_counts)
        for key, value in decisions.given().items():
            self.set(key, value)

    def comment(self, text: str, indent: str = "") -> None:
        self.lines += textwrap.wrap(text, 116, initial_indent=f"# {indent}", subsequent_indent=f"# {indent * 2}")

    def set(self, key: str, value: Any, why: str = "", *, sure: bool = True) -> None:
        self.keys.add(key)
        self.lines.append("")
        self.comment(why or OPTIONS[key].metadata["about"])
        self.lines.append(("" if sure else "# ") + toml_line(key, value))

    def columns(self, kind: str) -> list[int]:
        return [at for at in self.table.where(lambda title: headers.is_kind(title, kind)) if self.table.sampled(at)]

    def text(self) -> str:
        opening = self.lines
        self.lines = []
        self.comment(f"Decisions for {self.table.name}. A line that starts with # is ignored: remove the # to use it.")
        self.lines += opening
        groups = self._groups()
        self._merges(groups)
        if not self.is_counts:
            self._process()
            self._withdrawals()
            self._offers()
        self.lines += ["", "# Other options"]
        for key, option in OPTIONS.items():
            if key not in self.keys:
                example = option.metadata["metavar"]
                value = True if not example else [example] if repeats(option) else example
                value = json.loads(example) if option.name in SETTINGS else value
                self.lines.append(f"# {toml_line(key, value):<36} # {option.metadata['about']}")
        self._columns()
        return "\n".join([*self.lines, ""])

    def _groups(self) -> list[int]:
        table = self.table
        asked = [at for at in table.where(bool) if attributes.asks_about_hispanic(table, at)]
        try:
            groups = attributes.choose(table, Decisions(hispanic="none"), self.count_columns, self.is_counts).columns
        except InputError:
            groups = [at for at in self.seen if attributes.kind_of(table.header[at], self.seen[at])]
        races = [
            at for at in groups if at not in asked and attributes.kind_of(table.header[at], table.sampled(at)) == "race"
        ]
        groups = [at for at in groups if at not in asked or not races]
        if not self.is_counts:
            why = "" if groups else "CONFIRM: no column of groups was recognized. Choose from the columns below."
            self.set("group", list(map(table.title, groups)) or ["COL"], why, sure=bool(groups))
        if asked and races:
            why = 'CONFIRM: a yes here makes the race Hispanic or Latino, as on the EEO-1 form. Or write "none".'
            self.set("hispanic", table.title(asked[0]), why)
        return groups

    def _merges(self, groups: list[int]) -> None:
        merges, unclear = [], []
        for column in groups:
            title, labels = self.table.title(column), self.seen.get(column, Counter())
            recorded = [label for label in labels if not values.is_not_recorded(label)]
            merges += [f"{title}:{old}={new}" for old, new in likely_merges(recorded).items()]
            unclear += [f"{title}:{label}" for label in labels if fold(label) == "na"]
        if merges:
            self.set("merge", merges, "CONFIRM: these labels seem to name the same groups.", sure=False)
        if unclear:
            self.set("not-recorded", unclear, "CONFIRM: NA may mean not available, or Native American.", sure=False)

    def _process(self) -> None:
        table = self.table
        staged = [at for at in self.columns("stage") if at in self.seen and len(self.seen[at]) > 1]
        try:
            decided = recognized_decisions(table, [], optional=True)
        except InputError as question:
            self.set("outcome", "COL", f"CONFIRM: {question}", sure=False)
            return
        staged = [at for at in staged if not any(values.verdict(value) in ("yes", "no") for value in self.seen[at])]
        if staged and len(self.seen[best := max(staged, key=self._familiar_stages)]) > len(decided):
            self._named_stages(best)
        elif len(decided) > 1:
            why = "CONFIRM: a column for each stage, in order. Add any that is missing."
            self.set("stages", list(map(table.title, decided)), why)
        elif decided or (decided := self.columns("outcome")[:1]):
            self.set("outcome", table.title(decided[0]))
            seen = self.seen.get(decided[0], Counter())
            if unknown := [value for value in seen if values.verdict(value) is None]:
                favorable = [value for value in seen if values.verdict(value) in ("yes", "favorable")]
                why = f"CONFIRM: list every favorable value. These are not understood: {listed(unknown, MOST_VALUES)}."
                self.set("selected", favorable or ["VALUE"], why, sure=False)
        elif not self.columns("score"):
            self.set("outcome", "COL", "CONFIRM: no outcome was recognized. Choose from the columns below.", sure=False)

    def _familiar_stages(self, column: int) -> int:
        """A column where people end as Rejected no longer says how far they got."""
        return sum(headers.stage_rank(name) is not None or -9 * headers.is_adverse(name) for name in self.seen[column])

    def _named_stages(self, column: int) -> None:
        title, seen = self.table.title(column), self.seen[column]
        ids = [(len(set(self.table.sampled(at))), at) for at in self.columns("id")]
        # Of an application's id and its applicant's, the one with more values is the application's.
        distinct, finest = max(ids, default=(0, None))
        if finest is not None and distinct < 0.9 * len(self.table.sampled(finest)):
            self.set(
                "event",
                title,
                "CONFIRM: ids repeat, so each row seems to be one event. If not, write furthest for event.",
            )
            self.set("id", self.table.title(finest))
        else:
            self.set(
                "furthest", title, "CONFIRM: this seems to be how far each person got. For a log, use event and id."
            )
        names = [
            name
            for name, _ in seen.most_common()
            if name and values.verdict(name) not in ("withdrawn", "pending", "unfavorable", "declined offer")
        ]
        ranks = [headers.stage_rank(name) for name in names]
        is_sure = None not in ranks and len(set(ranks)) == len(ranks)
        if is_sure:
            names.sort(key=lambda name: headers.stage_rank(name) or 0)
        self.set(
            "stages",
            names,
            "" if is_sure else "CONFIRM: put these in order. They stand by number of rows.",
            sure=is_sure,
        )
        if rejections := [f"{title}={name}" for name in seen if values.verdict(name) == "unfavorable"]:
            why = (
                "CONFIRM: these are not stages. Leave them out of a log. In a furthest stage, merge them into the "
                "stage reached."
            )
            self.set("exclude", rejections, why, sure="event" in self.keys)

    def _withdrawals(self) -> None:
        found = [
            f"{self.table.title(at)}={value}"
            for at, seen in self.seen.items()
            for value in seen
            if values.verdict(value)
            in (("yes",) if headers.is_kind(self.table.header[at], "withdrawn") else ("withdrawn", "pending"))
            if any(headers.is_kind(self.table.header[at], kind) for kind in ("reason", "stage", "withdrawn"))
        ]
        if found:
            self.set(
                "withdrawn",
                found,
                "CONFIRM: these people left or still wait, so they were not turned away. Add any others.",
            )

    def _offers(self) -> None:
        advice = {
            "count": "CONFIRM: does each row stand for this many people? If each is one person, write none.",
            "id": "If an id repeats, count it once.",
            "date": "With from and to, audit one cohort.",
            "stratum": "Compare like with like, within each of these.",
            "score": "Audit a tool's score. Add cutoff for a pass mark.",
        }
        for kind, why in advice.items():
            key, titles = "by" if kind == "stratum" else kind, list(map(self.table.title, self.columns(kind)))
            if kind == "count":
                titles = [
                    title for title in titles if looks_numeric(self.table.sampled(self.table.column(title, ""))[0])
                ]
            if titles and key not in self.keys:
                others = f" Or: {listed(titles[1:])}." * (len(titles) > 1)
                self.set(key, titles[0], why + others, sure=False)

    def _columns(self) -> None:
        self.lines += ["", "# The columns, with their values and rows where there are few"]
        for at in self.table.where(bool):
            seen = self.seen.get(at)
            shown = seen.most_common(MOST_VALUES) if seen and len(seen) <= 2 * MOST_VALUES else []
            counted = ", ".join(f"{quoted(value) if value else '(blank)'} {rows:,}" for value, rows in shown)
            more = f" and {len(seen) - len(shown)} more" if seen and shown and len(seen) > len(shown) else ""
            self.comment(self.table.title(at) + f": {counted}{more}" * bool(shown), "  ")
