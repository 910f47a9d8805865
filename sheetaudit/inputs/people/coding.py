"""Raw values as small numbers, in SQL, so that DuckDB can finish the counting."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from sheetaudit.errors import listed, quoted
from sheetaudit.inputs.assemble import too_many_strata
from sheetaudit.inputs.files.database import coded, literal
from sheetaudit.inputs.files.table import Line
from sheetaudit.inputs.people.guards import sizes, weights
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.plan import likely_jobs
from sheetaudit.inputs.people.progression import MARKS_A_STAGE, Progression
from sheetaudit.inputs.people.roles import Roles, means_waiting
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.scores import as_sql, named_scores
from sheetaudit.inputs.people.stages import endings_among, is_on_the_way
from sheetaudit.inputs.reading import cohort, periods, privacy
from sheetaudit.inputs.reading.attributes import Attributes
from sheetaudit.inputs.reading.grouping import Grouping
from sheetaudit.inputs.reading.labels import strata_names
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.inputs.reading.selectors import BLANK, Selector, insist_on_matches, matching
from sheetaudit.inputs.vocabulary import headers, numbers, statuses
from sheetaudit.inputs.vocabulary.groups import is_not_recorded
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Verdict
from sheetaudit.model import limits
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.questions import Answer, Ask, Question
from sheetaudit.model.study import Topic
from sheetaudit.model.text import fold, words

_MOST_WORDS = 100  # among scores
_A_BOUND = re.compile(r"(?i)\s*(?:[<>≤≥]|(?:below|under|above|over) \d|\d+ ?\+)")


class Coding:
    """`columns` holds the SQL for what one row says; the other fields say what the codes mean."""

    def __init__(self, scan: Scan, roles: Roles, groups: Attributes, request: Request, remarks: Remarks):
        self.scan, self.roles, self.groups, self.request, self.remarks = scan, roles, groups, request, remarks
        self.table, self.decisions = scan.table, request.decisions
        self.columns: dict[str, str] = {}
        self.strata: dict[int, list[str]] = {}  # by column, for those that --by names and those that could serve
        self.has_blank_strata = False
        self.waits: list[int] = []  # the columns in which --withdrawn names a value that another row may overtake
        self.timeline: periods.Timeline | None = None
        self.required: dict[str, int] = {}  # columns that some row of an application must pass, and the filter of each
        self.score_merges = self._score_merges()
        self.filters = list(map(self._applied, roles.filters))
        self.dropped = self._first_filter_that_drops()
        self.kept = f"{self.dropped} IS NULL" if self.filters else "true"
        self.withdrawn = [self._applied(each) for each in roles.withdrawn]
        self.overruling = list(map(self._applied, roles.overruling))
        self.weight = "n" if roles.count is None else self._weight(roles.count)
        weights.refuse_names_given_once(scan, roles, groups.columns)
        withdrew = " OR ".join(_is_among(each.column, self._leaving(each)) for each in self.withdrawn) or "false"
        self.grouping, self.labels = self._code_groups()
        self.progression = Progression(
            scan, roles, request, remarks, self.grouping.labels, self.withdrawn, partial(self._deciding, withdrew)
        )
        self.columns |= self.progression.columns
        if self.withdrawn or self.progression.has_withdrawals:
            self.columns["withdrew"] = f"({withdrew} OR {self.progression.left})"
        if roles.id is not None:
            self._code_waiting()
        self.declines_selected = self._code_overruling()
        for column in roles.by:
            self._code_strata(column)
        self.jobs = [at for at in likely_jobs(self.table, self.decisions, roles.taken) if at not in groups.used]
        for column in self.jobs:
            self._code_jobs(column)
        if roles.date is not None:
            self._code_days(roles.date)
        if roles.period is not None:
            self.timeline = periods.of_names(self.table.title(roles.period), self.people(roles.period), remarks)
            self.columns["time_slot"] = coded(f"v{roles.period}", self.timeline.numbers, "INTEGER")
        if roles.truth is not None:
            self._code_truth(roles.truth)
        if roles.score is not None:
            self._code_scores(roles.score)

    def people(self, column: int, where: str = "true") -> dict[str, int]:
        """How many of those who pass the filters have each value."""
        return self.scan.seen(column, f"{self.kept} AND {where}", self.weight)

    def keeps(self, line: Line) -> bool:
        """Whether a row passes the filters."""
        return all((line.cell(each.column) in each.matched) == (each.option == "only") for each in self.filters)

    def _code_overruling(self) -> bool:
        """--adverse comes first, unless --selected names a declined offer. Returns whether it does."""
        tests = {"selected": list[str](), "adverse": list[str](), "declined": list[str]()}
        for each in self.overruling:
            declines = {
                v for v in each.matched if each.option == "selected" and statuses.declines_an_offer(each.title, v)
            }
            for kind, values in ((each.option, set(each.matched) - declines), ("declined", declines)):
                tests[kind] += [_is_among(each.column, values)] if values else []
        selected, adverse, declined = (f"({' OR '.join(each) or 'false'})" for each in tests.values())
        if self.progression.offer is None or self.progression.ends_with_an_offer:
            selected = f"({selected} OR {declined})"
        elif tests["declined"]:  # they had the offer, and are not at the stages after it
            state, at_offer = self.columns["state"], self.progression.offer * MARKS_A_STAGE + Mark.LEFT
            self.columns["state"] = f"CASE WHEN {declined} THEN greatest({state}, {at_offer}) ELSE {state} END"
        if self.overruling:
            self.columns |= {"finally_selected": selected, "finally_adverse": f"({adverse} AND NOT {declined})"}
        return bool(tests["declined"])

    def _code_waiting(self) -> None:
        """Someone is In Progress on an earlier row and Rejected on a later one, while a withdrawal stands."""
        has_left = [self.progression.left]
        for each in self.withdrawn:
            waiting = {value for value in each.matched if not statuses.says_left(value)}
            has_left.append(_is_among(each.column, each.matched - waiting))
            if waiting:
                self.waits.append(each.column)
                self.columns[f"waits{each.column}"] = _is_among(each.column, waiting)
                self.columns[f"closes{each.column}"] = self._ends_the_wait(each, waiting)
        if self.waits:
            self.columns["has_left"] = f"({' OR '.join(has_left)})"

    def _ends_the_wait(self, named: Selector, waiting: set[str]) -> str:
        others, rejected = set(self.scan.seen(named.column)) - named.matched, self.progression.rejected
        if not all(map(is_on_the_way, waiting)):  # it may be a withdrawal, unless the rejection says otherwise
            rejected += f" AND {_is_among(named.column, set(filter(str.strip, others)))}"
        return f"({_is_among(named.column, endings_among(others, waiting))} OR {rejected})"

    def _deciding(self, withdrew: str, column: int) -> dict[str, int]:
        return self.people(column, f"NOT ({withdrew})")

    def _applied(self, selector: Selector) -> Selector:
        where = "true"
        if selector.column == self.roles.id or headers.names_people(selector.title):  # too many to list
            wanted = (literal(fold(value.replace(BLANK, ""))) for value in selector.wanted.values())
            where = f"replace(lower(v{selector.column}), ' ', '') IN ({', '.join(wanted)})"
        seen = self.scan.seen(selector.column, where)
        return selector.applied(seen, self.request, self.remarks, are_people=self.roles.count is None)

    def _leaving(self, selector: Selector) -> set[str]:
        if means_waiting(selector, self.roles):
            return {value for value in selector.matched if value.strip()}
        return set(selector.matched)

    def _first_filter_that_drops(self) -> str:
        tests = []
        for number, selector in enumerate(self.filters):
            matches = _is_among(selector.column, selector.matched)
            if selector.option == "exclude":
                tests.append(f"WHEN {matches} THEN {number}")
            elif self.roles.id is None:
                tests.append(f"WHEN NOT ({matches}) THEN {number}")
            else:  # a log may give the job on one row of an application and leave it blank on the others
                self.columns[f"passes{number}"], self.required[f"passes{number}"] = matches, number
                tests.append(f"WHEN NOT ({matches}) AND trim(v{selector.column}) <> '' THEN {number}")
        return f"CASE {' '.join(tests)} END" if tests else "NULL"

    def _weight(self, column: int) -> str:
        seen, counts = self.scan.seen(column, self.kept), {}
        notation = numbers.for_counts(seen, self.table.european)
        for value in seen:
            try:
                counts[value] = notation.count(value)
            except ValueError as problem:
                raise self.scan.refuse(column, value, str(problem)) from None
        for line in [line for line in self.table.footer if words(line.filled[0]) in ("total", "grand total")][-1:]:
            found = sum((notation.parse(value) or 0) * rows for value, rows in self.scan.seen(column).items())
            if notation.parse(line.cell(column)) not in (None, found):
                advice = f"is the total, but the rows add up to {found:,}. Correct the total or the counts"
                raise self.table.error(None, column, line.cell(column), advice)
        return f"n * {coded(f'v{column}', counts, 'BIGINT')}"

    def _code_groups(self) -> tuple[Grouping, list[list[str]]]:
        groups, stage = self.groups, self.roles.stage
        seen = {column: self.people(column) for column in groups.used}
        sizes.refuse_groups(self.table, groups, seen, self.decisions)
        others = {} if stage is None else {self.table.title(stage): self.people(stage)}
        merges = tuple(item for item in self.decisions.merge if item not in self.score_merges)
        request = replace(self.request, decisions=replace(self.decisions, merge=merges))
        grouping = Grouping(self.table, groups, seen, request, self.remarks, self.scan.refuse, True, others)
        labels = [sorted(set(meaning.values()) - {NOT_RECORDED}) for meaning in grouping.meanings]
        for number, (column, meaning) in enumerate(zip(groups.used, grouping.meanings, strict=True)):
            self.columns[f"label{number}"] = _by_position(column, meaning, labels[number])
        return grouping, labels

    def _code_strata(self, column: int) -> None:
        title, seen = self.table.title(column), self.people(column)
        if len(distinct := set(map(fold, seen))) > limits.STRATA:
            raise too_many_strata(title, len(distinct))
        privacy.refuse_single_people(title, seen, "--by")
        self.has_blank_strata |= self._name_strata(f"stratum{column}", column, seen)

    def _code_jobs(self, column: int) -> None:
        """Unlike a stratum that --by names, these never split the rows of an id."""
        if not self.scan.has_more_values(column, limits.STRATA, self.kept):
            self._name_strata(f"job{column}", column, self.people(column))

    def _name_strata(self, key: str, column: int, seen: Mapping[str, int]) -> bool:
        """Says whether any are blank."""
        names = {value: name for value, name in strata_names(seen, are_people=True).items() if name != BLANK}
        self.strata[column] = sorted(set(names.values()))
        self.columns[key] = _by_position(column, names, self.strata[column])
        return len(names) < len(seen)

    def _code_days(self, column: int) -> None:
        title, decisions = self.table.title(column), self.decisions
        has_cohort, is_log = bool(decisions.from_ or decisions.to), "is_first" in self.columns
        texts = [text for text in self.scan.seen(column, self.kept, name="day") if fold(text)]
        scale = periods.scale_of_dates(self.table, decisions)
        deciding = texts if has_cohort or scale else []
        if is_log and deciding:
            deciding = list(
                filter(fold, self.scan.seen(column, f"{self.kept} AND {self.columns['is_first']}", name="day"))
            )

        def in_cohort(days: cohort.Days) -> cohort.Days:
            return {text: days[text] for text in deciding if cohort.is_in_cohort(days[text], decisions)}

        def effect(days: cohort.Days) -> object:
            within = {text: scale and scale.number(day) for text, day in in_cohort(days).items()}
            return within, sorted(days, key=days.__getitem__) if is_log and (has_cohort or self.withdrawn) else None

        refuse = partial(self.scan.refuse, column)
        days, spelling = cohort.read_days(title, texts, deciding, effect, decisions.date_format, self.remarks, refuse)
        self.columns["day"] = coded("day", {text: day.toordinal() for text, day in days.items()}, "INTEGER")
        if has_cohort:
            cohort.note_cohort(decisions, title, spelling, self.remarks)
        if scale:
            self.timeline = periods.of_days(title, scale, in_cohort(days), decisions, self.remarks)
            slot = coded("day", self.timeline.numbers, "INTEGER")
            self.columns["time_slot"] = f"CASE WHEN {self.columns['is_first']} THEN {slot} END" if is_log else slot

    def _code_truth(self, column: int) -> None:
        title, seen, qualified = self.table.title(column), self.people(column), self.decisions.qualified
        matched = matching("qualified", title, dict(zip(qualified, qualified, strict=True)), self.scan.seen(column))
        self.remarks.questions += insist_on_matches("qualified", title, matched, seen, self.request)
        named = set().union(*matched.values())
        said = {value: statuses.truth(value) for value in seen}
        known = Counter({value: seen[value] for value in seen if value in named or said[value] is not Verdict.BLANK})
        is_bad_news = headers.mentions_loss(title) or headers.is_kind(title, Header.MAYBE_LOW_IS_BETTER)
        if not qualified and (None in said.values() or is_bad_news):
            answers = [
                Answer(f"{value} means qualified", {"qualified": (value.strip(),)}) for value, _ in known.most_common(6)
            ]
            text = f"It is not known which values of {quoted(title)} mean qualified. Name each with --qualified."
            self.remarks.questions.append(Question(Ask.DIRECTION, title, text, answers, known))
        good = named if qualified else {value for value in known if said[value] is Verdict.YES}
        self.columns["truth"] = coded(f"v{column}", {value: int(value in good) for value in known})
        shown = sorted({value.strip() for value in good})
        self.remarks.note(
            Topic.ALSO,
            f"For the error rates, {listed(shown) or 'no value'} under {quoted(title)} means qualified. People with a "
            "blank there are left out of those rates.",
        )

    def _score_merges(self) -> list[str]:
        """--merge Score:0=0 says that 0 is a real score."""
        if self.roles.score is None:
            return []
        title, found = self.table.title(self.roles.score), []
        for item in self.decisions.merge:
            old, _, new = item.rpartition("=")
            if new.strip() in named_scores(title, [old]):
                found.append(item)
        return found

    def _code_scores(self, column: int) -> None:
        title = self.table.title(column)
        named = named_scores(title, self.decisions.not_recorded)
        codes = [as_sql(number) for number in named.values() if number is not None]
        is_score = " AND ".join(["isfinite(score)", *(f"score <> {code}" for code in codes)])
        self.columns["score"] = f"CASE WHEN {is_score} THEN score END" if named else "score"
        if named:
            self.remarks.note(Topic.SCORES, f"Counted as no score, under {title}: {listed(named)}.")
        query = f"SELECT bad_score, sum(n) FROM kinds WHERE bad_score IS NOT NULL AND {self.kept} GROUP BY 1"
        found = self.scan.database.rows(f"{query} ORDER BY 2 DESC, 1 LIMIT {len(named) + _MOST_WORDS}")
        unscored = set(map(fold, named))
        if texts := {text: rows for text, rows in found if fold(text) not in unscored}:
            raise self.scan.refuse(column, next(iter(texts)), f"is not a number. {self._advice_on(title, texts)}")

    def _advice_on(self, title: str, texts: Mapping[str, int]) -> str:
        """Leaving out a grade would leave out those who did well, or badly."""
        grades = {text: rows for text, rows in texts.items() if text.strip()[:1].isalpha()}
        grades = {text: rows for text, rows in grades.items() if not is_not_recorded(text)}
        ((numeric,),) = self.scan.database.rows(f"SELECT count(*) FROM raw WHERE isfinite(score) AND {self.kept}")
        if sum(grades.values()) > numeric and (len(grades) > 1 or not numeric):
            return (
                f"If the column holds grades or results, give --outcome {quoted(title)} in place of --score and "
                "--cutoff. Name each value that passes with --selected, and each that does not with --adverse"
            )
        if statuses.verdict(next(iter(texts))) in statuses.WORDS or _A_BOUND.match(next(iter(texts))):
            return "That is a result, and leaving it out would change the rates. Put in each person's score"
        item = quoted(f"{title}:{next(iter(texts)).strip()}")
        return f"Correct it or, if it means that there is no score, leave it blank or add --not-recorded {item}"


def _is_among(column: int, values: frozenset[str] | set[str]) -> str:
    return f"{coded(f'v{column}', dict.fromkeys(sorted(values), 1))} IS NOT NULL"


def _by_position(column: int, meaning: Mapping[str, str], names: list[str]) -> str:
    positions = {name: at for at, name in enumerate(names)}
    return coded(f"v{column}", {value: positions.get(name) for value, name in meaning.items()})
