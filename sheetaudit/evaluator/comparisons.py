"""Every comparison of a study, under one measure of evidence."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from sheetaudit.evaluator.comparison import Comparison, across_strata, plainly, within_a_job
from sheetaudit.evaluator.counting import Tally, by_stratum, together
from sheetaudit.evaluator.records import Published, Result, Results, is_below
from sheetaudit.model.counts import Attribute
from sheetaudit.model.keys import BENCHMARK, JOBS, REST, TOP, WHOLE_STUDY, table_key
from sheetaudit.model.process import Step
from sheetaudit.model.strata import strata_of, tested_jobs
from sheetaudit.model.study import Study
from sheetaudit.model.tellings import ALL_OTHERS

EVERY_COMPARISON = ("comparisons", "", "")
PUBLISHED = (Published("comparisons", "comparisons", Comparison, ()),)

Table = Sequence[Tally]
Compare = Callable[[Sequence[tuple[Tally, Tally]], Fraction], Comparison]


def evaluate(study: Study, results: Results) -> None:
    process, pairs = study.counts.process, 0
    across: list[Comparison] = []
    further: list[Comparison] = []
    for attribute in study.compared_attributes:
        for step in process.comparable_steps:
            table = _OneTable(study, attribute, step, results[table_key(attribute.name, step)])
            results |= {(name, attribute.name, step.key): Result(rows) for name, rows in table.rows.items()}
            across += [*table.rows[BENCHMARK], *table.rows[REST]]
            further += [*table.rows[TOP], *table.rows[JOBS]]
            pairs += table.pairs
    made = [each for each in [*across, *further] if each.ratio is not None]
    for each in made:
        each.p_overall, each.evidence = _judged(each.p_value, pairs, study.decisions.alpha)
    for key in [key for key in results if key[0] == BENCHMARK]:
        rows = results[key].rows
        is_behind = any((each.standing, each.evidence) == ("higher", "strong") for each in rows)
        results[key] = Result(rows, {"is_behind": is_behind})
    results[EVERY_COMPARISON] = Result(made)
    results[WHOLE_STUDY].head["all_pairs"] = pairs
    _judge_the_impact_tables(study, results, pairs)


def _judged(p_value: float | None, pairs: int, alpha: Fraction) -> tuple[float | None, str]:
    overall = None if p_value is None else min(1.0, p_value * pairs)
    return overall, "strong" if is_below(overall, alpha) else "some" if is_below(p_value, alpha) else "none"


def _judge_the_impact_tables(study: Study, results: Results, pairs: int) -> None:
    """Only where their test is that of the comparisons, so that no two cells disagree."""
    process = study.counts.process
    for attribute in () if study.counts.has_jobs else study.counts.attributes:
        for step in filter(process.is_compared, process.steps_and_to_offer):
            for row in results[table_key(attribute.name, step)].rows:
                if row.p_value is not None:
                    row.p_overall, row.evidence = _judged(row.p_value, pairs, study.decisions.alpha)


class _OneTable:
    """One attribute at one step."""

    def __init__(self, study: Study, attribute: Attribute, step: Step, impact: Result):
        self._study, self._attribute, self._step = study, attribute, step
        self._alpha, self._reference = study.decisions.alpha, study.benchmark_of(attribute)
        self._whole = [Tally(row.group, row.applicants, row.selected) for row in impact.rows]
        self._strata = strata_of(study.counts, attribute)
        self.pairs = 0
        self.rows: dict[str, list[Comparison]] = {
            BENCHMARK: [Comparison(group=row.group) for row in self._whole],
            REST: [Comparison()],
            TOP: [Comparison() for _ in self._whole],
            JOBS: [],
        }
        if study.counts.process.is_compared(step):
            self._compare(impact.head.top_group)
        for record in (record for rows in self.rows.values() for record in rows):
            record.attribute, record.stage, record.parts = attribute.name, step.name, attribute.parts
            record.step_name, record.step_code = impact.head.step_name, study.counts.process.echo_code(step)

    def _compare(self, top_group: str | None) -> None:
        if not self._strata:
            self._across([self._whole], lambda pairs, alpha: plainly(*pairs[0], alpha))
            self._against_top(top_group)
            return
        tables = by_stratum(self._strata, self._attribute, self._study.counts.process, self._step)
        self._across(tables, across_strata)
        if len(self._attribute.parts) == 1:
            self._in_jobs(tables)

    def _benchmark(self, table: Table) -> int | None:
        """The largest group, unless one was named."""
        candidates = [at for at, row in enumerate(table) if row.applicants and self._reference in (None, row.group)]
        return max(candidates, key=lambda at: table[at].applicants, default=None)

    def _each_group(self, tables: Sequence[Table], whole: Table, compare: Compare) -> list[Comparison]:
        benchmark = self._benchmark(whole)
        rows = [Comparison(group=row.group) for row in whole]
        if benchmark is None:
            return rows
        for at, row in enumerate(whole):
            if at != benchmark and row.applicants:
                rows[at] = compare([(table[at], table[benchmark]) for table in tables], self._alpha)
        rows[benchmark].standing = "benchmark"
        if any(row.p_value is not None for row in rows):
            groups = sum(row.applicants > 0 for row in whole)
            self.pairs += groups - 1 if self._attribute.name in self._study.references else math.comb(groups, 2)
        return rows

    def _across(self, tables: Sequence[Table], compare: Compare) -> None:
        self.rows[BENCHMARK] = self._each_group(tables, self._whole, compare)
        benchmark = self._benchmark(self._whole)
        if benchmark is not None and sum(row.applicants > 0 for row in self._whole) >= 3:
            rest = [together(ALL_OTHERS, [*table[:benchmark], *table[benchmark + 1 :]]) for table in tables]
            record = compare(list(zip(rest, (table[benchmark] for table in tables), strict=True)), self._alpha)
            self.rows[REST] = [record if record.ratio is not None else Comparison()]

    def _against_top(self, top_group: str | None) -> None:
        top = next((row for row in self._whole if row.group == top_group and row.selected), None)
        benchmark = self._benchmark(self._whole)
        if top is None or benchmark is None or top is self._whole[benchmark]:
            return
        for at, row in enumerate(self._whole):
            if row.applicants and row is not top and at != benchmark:
                self.rows[TOP][at] = plainly(row, top, self._alpha)

    def _in_jobs(self, tables: Sequence[Table]) -> None:
        """Listed group by group."""
        by_job = []
        for job in tested_jobs(self._study.counts):
            own = tables[job.first : job.first + job.strata]
            whole = [together(column[0].group, column) for column in zip(*own, strict=True)]
            by_job.append(self._each_group(own, whole, within_a_job))
            for record in by_job[-1]:
                record.stratum = job.name
        self.rows[JOBS] = [record for column in zip(*by_job, strict=True) for record in column]
