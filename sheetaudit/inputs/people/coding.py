"""Raw values as small numbers, in SQL, so that DuckDB can finish the counting."""

from collections.abc import Mapping
from functools import partial

from sheetaudit.errors import InputError
from sheetaudit.inputs import attributes, dates, filters, headers, numbers
from sheetaudit.inputs.assemble import too_many_strata
from sheetaudit.inputs.labels import Labels, strata_names
from sheetaudit.inputs.people import outcomes
from sheetaudit.inputs.people.outcomes import Answer
from sheetaudit.inputs.people.raw import Raw, Seen, coded
from sheetaudit.inputs.people.roles import Roles
from sheetaudit.model import limits
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.study import ALSO, OUTCOME, Note
from sheetaudit.model.text import fold, words

# A row's state is the furthest stage that it shows times this, plus the answer at the next one.
ANSWERS = len(Answer)


class Coding:
    """`columns` holds the SQL for what one row says; the other fields say what the codes mean."""

    def __init__(self, raw: Raw, roles: Roles, decisions: Decisions, inherited: frozenset[str]):
        self._raw, self._roles, self._decisions, self._inherited = raw, roles, decisions, inherited
        self._title = raw.table.title
        self.notes: list[Note] = [selector.note for selector in roles.filters + roles.withdrawn]
        self.columns: dict[str, str] = {}
        self.labels: list[list[str]] = []  # for each used attribute column, by code
        self.orders: dict[str, list[str]] = {}
        self.strata: list[str] = []
        self.stages: tuple[str, ...] = ()
        self.has_blank_strata = False
        self.required: dict[str, int] = {}  # columns that some row of an application must pass, and the filter of each
        self.dropped = self._filters()
        self.kept = "true" if not roles.filters else f"{self.dropped} IS NULL"
        self._withdrew = " OR ".join(map(self._is_chosen, roles.withdrawn)) or "false"
        self.columns["withdrew"] = f"({self._withdrew})"
        self._categories_and_stage()
        self._other_columns()

    def _is_chosen(self, selector: filters.Selector, or_blank: bool = False) -> str:
        name = f"v{selector.column}"
        seen = self._raw.values(name)
        matched = selector.matches(seen, self._inherited) | {value for value in seen if or_blank and not value.strip()}
        return f"{coded(name, dict.fromkeys(sorted(matched), 1))} IS NOT NULL"

    def _filters(self) -> str:
        """The number of the first filter that drops a row, or null."""
        tests = []
        for number, selector in enumerate(self._roles.filters):
            # A log may give the job on one row of an application and leave it blank on the others.
            spans_rows = selector.option == "only" and self._roles.id is not None
            if spans_rows:
                self.columns[f"passes{number}"] = self._is_chosen(selector)
                self.required[f"passes{number}"] = number
            negation = "NOT" if selector.option == "only" else ""
            tests.append(f"WHEN {negation} ({self._is_chosen(selector, spans_rows)}) THEN {number}")
        return f"CASE {' '.join(tests)} END" if tests else "NULL"

    def _seen(self, name: str, deciding: str = "true") -> dict[str, Seen]:
        return self._raw.values(name, self.kept, deciding)

    def _kept_values(self, column: int) -> dict[str, int]:
        return _rows(self._seen(f"v{column}"))

    def _categories_and_stage(self) -> None:
        roles, table = self._roles, self._raw.table
        seen = {column: self._kept_values(column) for column in roles.groups.used}
        titled = attributes.values_by_title(roles.groups, table, seen)
        stage_values = {} if roles.stage is None else self._seen(f"v{roles.stage}", f"NOT ({self._withdrew})")
        if roles.stage is not None:
            titled[self._title(roles.stage)] = _rows(stage_values)
        labels = Labels(titled, self._decisions, self._inherited)

        def refuse(title: str, value: str, advice: str) -> InputError:
            return self._raw.refuse(f"v{table.find(title)}", value, advice)

        meanings = attributes.interpret(roles.groups, table, seen, refuse, labels)
        for number, (column, meaning) in enumerate(zip(roles.groups.used, meanings, strict=True)):
            names = sorted(set(meaning.values()) - {NOT_RECORDED})
            self.labels.append(names)
            self.columns[f"label{number}"] = _by_position(f"v{column}", meaning, names)
        self.orders = labels.orders
        if roles.stage is not None:
            self._named_stage(roles.stage, labels.renamed(self._title(roles.stage)), stage_values)
        elif roles.decided:
            self._stage_columns()
        self.notes += labels.notes

    def _named_stage(self, column: int, names: Mapping[str, str], seen: Mapping[str, Seen]) -> None:
        title, refuse = self._title(column), partial(self._raw.refuse, f"v{column}")
        self.stages = outcomes.stage_order(names, {value: seen[value] for value in names}, self._decisions, title)
        number = coded(f"v{column}", outcomes.stage_numbers(names, seen, self.stages, title, refuse))
        self.columns["state"] = f"coalesce({number}, 0) * {ANSWERS}"
        if self._decisions.event:
            self.columns["is_first"] = f"coalesce({number} = 0, false)"

    def _stage_columns(self) -> None:
        roles, cells = self._roles, []
        seen = {column: self._seen(f"decided{column}", f"NOT ({self._withdrew})") for column in roles.decided}
        everything = {value: found for values in seen.values() for value, found in values.items()}
        titles = list(map(self._title, roles.decided))
        named, otherwise = outcomes.named_answers(everything, ", ".join(titles), self._decisions, self._inherited)
        for column, title in zip(roles.decided, titles, strict=True):
            refuse = partial(self._raw.refuse, f"decided{column}")
            meant = outcomes.answers(title, seen[column], named, otherwise, roles.is_funnel, refuse)
            cells.append(coded(f"decided{column}", {value: int(answer) for value, answer in meant.items()}))
            self.notes.append((OUTCOME, f"{title}. {outcomes.in_words(meant, seen[column], named)}"))
        self.stages = (roles.first_stage if roles.is_funnel else "Applicants", *titles)

        def state(reached: int) -> str:
            if reached == len(cells):
                return str(reached * ANSWERS)
            answer = cells[reached]
            if later := " OR ".join(f"{cell} = {Answer.LEFT:d}" for cell in cells[reached + 1 :]):
                answer = f"greatest({answer}, CASE WHEN {later} THEN {Answer.LEFT:d} ELSE 0 END)"
            return f"{reached * ANSWERS} + {answer}"

        furthest_first = range(len(cells), 0, -1)
        tests = " ".join(f"WHEN {cells[stage - 1]} = {Answer.YES:d} THEN {state(stage)}" for stage in furthest_first)
        self.columns["state"] = f"CASE {tests} ELSE {state(0)} END"

    def _other_columns(self) -> None:
        roles, raw = self._roles, self._raw
        if roles.id is not None and raw.first("1", f"id = '' AND {self.kept}"):
            advice = f'is no id, so the row cannot be matched. Fill it in, or add --exclude "{self._title(roles.id)}="'
            raise raw.refuse("id", "", advice)
        if roles.by is not None:
            self._strata(roles.by)
        if roles.date is not None:
            self._period(roles.date)
        if roles.count is not None:
            self._weight(roles.count)
        if roles.truth is not None:
            name, title = f"v{roles.truth}", self._title(roles.truth)
            meant = outcomes.truths(
                title, self._seen(name), self._decisions, self._inherited, partial(raw.refuse, name)
            )
            self.columns["truth"] = coded(name, meant)
            qualified = ", ".join(sorted({value.strip() for value, code in meant.items() if code})) or "no value"
            self.notes.append(
                (OUTCOME, f"Qualified, under {title}: {qualified}. A blank is not known, and in no error rate.")
            )
        if roles.score is not None:
            self.columns["score"] = "score"
            for value in raw.first("bad_score", f"bad_score IS NOT NULL AND {self.kept}") or ():
                advice = (
                    "is not a number. Correct it, leave it blank, or add --exclude "
                    f'"{self._title(roles.score)}={value[:40]}"'
                )
                raise raw.refuse("score", value, advice)

    def _strata(self, column: int) -> None:
        seen = self._kept_values(column)
        if len(distinct := set(map(fold, seen))) > limits.STRATA:
            raise too_many_strata(self._title(column), len(distinct))
        names = {value: name for value, name in strata_names(seen).items() if fold(value)}
        self.strata, self.has_blank_strata = sorted(set(names.values())), len(names) < len(seen)
        self.columns["stratum"] = _by_position(f"v{column}", names, self.strata)
        if self.has_blank_strata:
            self.notes.append((ALSO, f"People with no {self._title(column)} are one stratum of their own."))

    def _period(self, column: int) -> None:
        decisions = self._decisions
        seen = {
            day: found for day, found in self._seen("day", self.columns.get("is_first", "true")).items() if fold(day)
        }
        deciding = [day for day, found in seen.items() if found.deciding]
        try:
            periods, spelling = dates.periods(seen, deciding, decisions.from_, decisions.to, decisions.date_format)
        except dates.Unreadable as error:
            raise self._raw.refuse("day", error.value, error.advice) from None
        self.columns["period"] = f"CASE WHEN {self.columns.get('is_first', 'true')} THEN {coded('day', periods)} END"
        self.notes.append(filters.cohort_note(decisions, self._title(column), spelling, bool(decisions.event)))

    def _weight(self, column: int) -> None:
        seen, weights = self._kept_values(column), {}
        notation = numbers.for_counts(seen, self._raw.table.european)
        for value in seen:
            try:
                weights[value] = notation.count(value)
            except ValueError as problem:
                raise self._raw.refuse(f"v{column}", value, str(problem)) from None
        self._check_total(column, notation)
        self.columns["weight"] = coded(f"v{column}", weights, "BIGINT")

    def _check_total(self, column: int, notation: numbers.Notation) -> None:
        table = self._raw.table
        for line in [line for line in table.footer if words(line.filled[0]) in ("total", "grand total")][-1:]:
            found = sum(
                (notation.parse(value) or 0) * seen.rows for value, seen in self._raw.values(f"v{column}").items()
            )
            if notation.parse(line.cell(column)) not in (None, found):
                advice = f"is the total, but the rows add up to {found:,}. Correct the total or the counts"
                raise table.error(None, column, line.cell(column), advice)

    @property
    def is_adverse(self) -> bool:
        roles = self._roles
        return len(roles.decided) == 1 and not roles.is_funnel and headers.is_adverse(self._title(roles.decided[0]))


def _rows(seen: Mapping[str, Seen]) -> dict[str, int]:
    return {value: found.rows for value, found in seen.items() if found.rows}


def _by_position(column: str, meaning: Mapping[str, str], names: list[str]) -> str:
    positions = {name: at for at, name in enumerate(names)}
    return coded(column, {value: positions.get(name) for value, name in meaning.items()})
