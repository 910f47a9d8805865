"""The guards that need to know where each person ended."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sheetaudit.errors import InputError, quoted
from sheetaudit.inputs.files.table import Line
from sheetaudit.inputs.people import second_look
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.guards import (
    contradictions,
    early_dates,
    ids,
    log_bounds,
    one_sided,
    open_ends,
    plausibility,
    remarks,
    results,
    second_columns,
    unclosed,
    unreached,
    weights,
)
from sheetaudit.inputs.people.marks import marks_only_some
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.progression import Standing
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.witnesses import Witness
from sheetaudit.inputs.reading import by_hand, cohort
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint, Verdict
from sheetaudit.model.questions import Ask, Question, asking

_MANY = 20


def questions(applications: Applications, is_inferred: bool) -> Iterator[Question]:
    coding = applications.coding
    bare_lines = second_look.filled_only_at_the_start(coding.scan)
    _refuse_statuses_written_by_hand(coding.scan, bare_lines)
    if coding.roles.id is not None:
        yield from ids.unusable(applications)
    if coding.roles.count is not None:
        weights.ask_about_totals(
            coding.scan,
            coding.roles,
            coding.groups.columns,
            coding.decisions,
            coding.kept,
            coding.weight,
            coding.columns["state"],
        )
    if coding.roles.score is not None:
        is_ranks = plausibility.holds_ranks(coding.scan, coding.roles.score)
        yield from plausibility.score_direction(coding.table.title(coding.roles.score), coding.decisions, is_ranks)
    stages = coding.progression.stages
    if not stages or (coding.decisions.event and coding.roles.id is None):
        return
    standings = Counter({standing: people for (standing, _), people in applications.standings().items()})
    by_file = _by_file(applications)
    blanks = plausibility.blanks(coding.progression.outcomes, standings, by_file)
    early_dates.refuse_years_before_the_title(coding)
    account = _account(applications, is_inferred)
    found = [
        *plausibility.hires_on_the_page_of_a_tool(coding, account.success, is_inferred),
        *blanks,
        *plausibility.hires_beside_applicants(coding, by_file, is_inferred),
        *_contradictions(applications, account),
        *early_dates.questions(coding),
        *remarks.legends(coding),
        *results.questions(applications, is_inferred),
    ]
    for question in found:
        if question.about is Ask.DECISION:
            raise asking(question)
    more = [*second_columns.questions(coding, is_inferred)]
    if applications.is_log:
        more += [*unreached.questions(coding), *open_ends.questions(applications)]
        found += log_bounds.questions(applications, is_inferred)
    if not open_ends.has_closing_events(applications):
        found += unclosed.questions(applications, account)
    found += [question for question in more if question.column not in [each.column for each in found]]
    asked = {(each.column, value) for each in found if each.value is None for value in each.evidence}
    found += [each for each in one_sided.questions(applications, account) if (each.column, each.value) not in asked]
    yield from found
    if not found and not coding.remarks.questions:
        if not any(standing.is_waiting for standing in standings) and not coding.filters:
            by_hand.refuse_footnotes(coding.table, bare_lines)
        _judge_everybody_or_nobody(applications, standings, is_inferred)


def _refuse_statuses_written_by_hand(scan: Scan, bare_lines: Sequence[Line]) -> None:
    """The file is gone through line by line only where there is something to find."""
    if any(by_hand.may_be_a_heading(scan.table, line) for line in bare_lines):
        by_hand.refuse_headings(scan.table)
    if scan.table.of_kind(Header.WHOLE_NAME) and scan.first("1", "has_remark"):
        by_hand.refuse_remarks_in_names(scan.table)


def _by_file(applications: Applications) -> dict[str, Counter[Standing]]:
    parts = applications.coding.table.parts
    found: dict[str, Counter[Standing]] = {}
    if len(parts) > 1:
        found = {f"file {number}, {part.name}": Counter() for number, part in enumerate(parts, 1)}
        files = list(found.values())
        for (standing, file), people in applications.standings("file").items():
            files[file][standing] += people
    return found


def _account(applications: Applications, is_inferred: bool) -> contradictions.Account:
    coding = applications.coding
    stages, outcomes = coding.progression.stages, coding.progression.outcomes
    single = None if coding.roles.is_funnel else outcomes[0]
    words = [] if single is None else [v for v in single.spelled(Mark.YES) if statuses.verdict(v) is Verdict.FAVORABLE]
    is_loss = single is not None and single.is_of_a_loss
    # A Hire Date that is the decision does not make the rows employees.
    other_titles = [title for at, title in enumerate(coding.table.header) if at not in coding.roles.decided]
    return contradictions.Account(
        stages=stages,
        success=[stages[-1], *words],
        is_inferred=is_inferred,
        is_funnel=single is None,
        is_in_words=bool(words),
        is_loss=is_loss,
        is_of_employees=is_loss or headers.lists_employees(other_titles) or "promot" in stages[-1].casefold(),
        has_ids=coding.roles.id is not None,
        marks_rejections=single is not None and single.is_inverted and headers.is_final_rejection(single.title),
    )


def _contradictions(applications: Applications, account: contradictions.Account) -> Iterator[Question]:
    coding, outcomes = applications.coding, applications.coding.progression.outcomes
    beside = [witness for witness in applications.witnesses if witness.column not in coding.roles.decided]
    if beside:
        yield from contradictions.questions(account, beside, _kinds(applications, beside))
    for witness in applications.witnesses:
        if witness.column in coding.roles.decided:
            said = {
                (standing, witness.values[code]): people
                for (standing, code), people in applications.standings(witness.name).items()
                if code is not None
            }
            yield from contradictions.passed_then_rejected(account, witness, said, outcomes[0].spelled(Mark.YES))


def _kinds(applications: Applications, witnesses: Sequence[Witness]) -> list[contradictions.Kind]:
    coding, kinds = applications.coding, []
    for row in applications.count_by(*(witness.name for witness in witnesses)):
        if row["reason"] is None and row["people"]:
            values = {each.column: each.values[row[each.name]] for each in witnesses if row[each.name] is not None}
            standing = applications.standing(row)
            said = {each.hints[values[each.column]] for each in witnesses if each.column in values}
            if standing.reached == len(coding.progression.stages) - 1 and _turned_an_offer_down(coding, row, said):
                values = {}  # their being marked as rejected says nothing more
            kinds.append(contradictions.Kind(standing, values, row["people"]))
    return sorted(kinds, key=lambda kind: sorted(kind.values.items()))


def _turned_an_offer_down(coding: Coding, row: Mapping[str, Any], said: set[Hint]) -> bool:
    if row["finally_selected"] and coding.declines_selected:
        return True
    return coding.progression.ends_with_an_offer and bool(row["withdrew"] or said & {Hint.DECLINED_OFFER, Hint.LEFT})


def _judge_everybody_or_nobody(applications: Applications, standings: Counter[Standing], is_inferred: bool) -> None:
    coding = applications.coding
    last = len(coding.progression.stages) - 1
    selected = sum(people for standing, people in standings.items() if standing.reached == last)
    decided = sum(people for standing, people in standings.items() if not standing.is_waiting)
    _refuse_excluded_rejections(applications, selected == decided)
    if decided and selected in (0, decided):
        _refuse_dates_of_one_outcome(applications)
    if applications.is_log and selected == decided >= _MANY and not coding.decisions.only:
        raise InputError(
            f"Every application in {coding.table.name} has a row for {quoted(coding.progression.stages[-1])}, so "
            "the log seems to list stages that were not reached. Leave those rows out with --exclude."
        )
    if coding.roles.id is not None and coding.withdrawn and selected == decided >= _MANY and not coding.decisions.only:
        raise InputError(
            "With these --withdrawn options, nobody is turned away. A value on an earlier row of an id also names it. "
            "If each row is one event of an application, give --event in place of --outcome."
        )
    # A small cohort or job may well be all of one kind, and then the other rows vouch for the column.
    is_narrowed = (
        bool(coding.decisions.only or coding.decisions.from_ or coding.decisions.to) and coding.roles.id is None
    )
    if is_narrowed and coding.roles.decided and marks_only_some(coding.scan, coding.roles.decided[-1]):
        return
    if is_inferred and decided and selected in (0, decided):
        raise asking(plausibility.everybody_or_nobody(coding.scan, coding.roles, coding.decisions, selected, decided))


def _refuse_dates_of_one_outcome(applications: Applications) -> None:
    """By their Hire Date, a cohort has only those who were hired."""
    coding, undated = applications.coding, applications.reasons.index(cohort.NO_DATE)
    if coding.roles.date is None:
        return
    if sum(row["people"] for row in applications.count_by() if row["reason"] == undated) >= _MANY:
        raise InputError(
            f"{quoted(coding.table.title(coding.roles.date))} is blank for people with another outcome, so --from and "
            "--to would leave only one outcome. Give --date a column that everyone has, such as the application's "
            "date. For a layoff, list only those employed at the start, and clear any date past the end."
        )


def _refuse_excluded_rejections(applications: Applications, are_all_selected: bool) -> None:
    """Leaving out the rows of those who were rejected leaves only those who were not."""
    coding = applications.coding
    for number, selector in enumerate(coding.filters):
        rejections = [value for value in selector.matched if statuses.verdict(value) is Verdict.UNFAVORABLE]
        if (
            selector.option != "exclude"
            or not rejections
            or not headers.is_kind(selector.title, Header.STATUS, Header.STAGE)
        ):
            continue
        loses_applications = applications.is_log and coding.scan.first(
            "1", f"{coding.dropped} = {number} AND {coding.columns['is_first']}"
        )
        if loses_applications or are_all_selected:
            item = f"{selector.title}={rejections[0].strip()}"
            raise InputError(
                f"--exclude {quoted(item)} takes people who were turned away out of the base, which inflates every "
                f"rate. To count them as not selected, give --adverse {quoted(item)} in its place."
            )
