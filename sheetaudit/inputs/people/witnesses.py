"""Columns beside the decision that say something of each person's status."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.employees import is_everyones_hire_date
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.stages import is_on_the_way
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.vocabulary import causes, headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import MARKS, Hint, Verdict
from sheetaudit.model.text import words

_FEW_UNCLEAR = 5
_CALLED_OFF = r"^cancel|^closed (?:not filled|unfilled|no hire|cancel)"
_NO_REASON = ("none", "not applicable", "not withdrawn", "did not withdraw")


@dataclass
class Witness:
    column: int
    title: str
    hints: Mapping[str, Hint]

    @property
    def name(self) -> str:
        return f"said{self.column}"

    @cached_property
    def values(self) -> list[str]:
        return sorted(self.hints, key=lambda value: (self.hints[value], value))

    @property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @property
    def is_a_decision(self) -> bool:
        """Whether it has both outcomes, and so could be audited itself."""
        found = {statuses.verdict(value) for value in self.hints}
        return {Verdict.FAVORABLE, Verdict.UNFAVORABLE} <= found


def unused_columns(coding: Coding) -> list[int]:
    scan, roles = coding.scan, coding.roles
    chosen = {each.column for each in roles.filters if each.option == "only"}
    skipped = {*roles.taken, *coding.groups.used, *chosen, *ignored(scan.table, coding.decisions)}
    return [at for at in scan.plan.texts if at not in skipped and not is_everyones_hire_date(scan, at)]


def find(coding: Coding) -> list[Witness]:
    if not coding.progression.stages:
        return []
    found = (Witness(at, coding.table.title(at), _open_hints(coding, at)) for at in unused_columns(coding))
    return [witness for witness in found if witness.hints] + _own_noes(coding)


def of_endings(coding: Coding) -> dict[int, list[str]]:
    """The columns of a log that may say how an application ended. Of two values at one moment, the later holds."""
    found = {}
    for at in unused_columns(coding):
        title, values = coding.table.title(at), [value for (value,) in coding.scan.together(at)]
        is_on_later_rows = causes.may_tell_an_ending(title) and coding.scan.first(
            "1", f"trim(v{at}) <> '' AND NOT {coding.columns['is_first']}"
        )
        if len(values) > 1 and is_on_later_rows:
            found[at] = sorted(values, key=lambda value: (bool(value.strip()), not is_on_the_way(value), value))
    return found


def _open_hints(coding: Coding, column: int) -> dict[str, Hint]:
    """Those of values that no option has settled."""
    settled = {v for each in coding.withdrawn + coding.overruling if each.column == column for v in each.matched}
    values = [value for (value,) in coding.scan.together(column)]
    hints = hints_of(coding.table.title(column), values, coding.roles.is_funnel)
    if headers.is_kind(coding.table.title(column), Header.REQUISITION_STATUS) and _may_be_waiting(coding, column):
        hints = dict.fromkeys(filter(statuses.is_unfilled, values), Hint.UNCLEAR)
    if any(each.is_of_a_loss for each in coding.progression.outcomes):
        hints |= dict.fromkeys(filter(statuses.says_kept, values), Hint.EMPLOYED)
    if is_where_they_stopped(coding, column):
        hints = {value: hint for value, hint in hints.items() if hint is not Hint.PENDING}
    hints |= dict.fromkeys(_never_filled(coding, column, values), Hint.INELIGIBLE)
    hints |= dict.fromkeys(
        (value for value in _reasons(coding, column, values) if not hints.get(value)), Hint.HAS_A_REASON
    )
    hints |= dict.fromkeys(_started(coding, column, values), Hint.HIRED)
    hints |= dict.fromkeys(_untested(coding, column, values), Hint.LEFT)
    settled |= _blanks_of_the_rejected(coding, column, hints)
    return {value: hint for value, hint in hints.items() if hint and value not in settled}


def is_where_they_stopped(coding: Coding, column: int) -> bool:
    """A stage such as New or In Review stays as it was when the status becomes Rejected."""
    is_a_stage = headers.is_kind(coding.table.title(column), Header.STAGE, Header.WAVE)  # such as Phase
    noes = (value for each in coding.progression.outcomes for value in each.spelled(Mark.NO, Mark.ABSENT))
    has_own_rejections = any(map(statuses.is_a_rejection, coding.scan.filled(column)))
    return is_a_stage and not has_own_rejections and any(map(statuses.is_a_rejection, noes))


def _blanks_of_the_rejected(coding: Coding, column: int, hints: Mapping[str, Hint]) -> set[str]:
    """A blank that most people with Rejected in another column have too does not mean waiting."""
    blanks = {value for value, hint in hints.items() if hint is Hint.PENDING and not value.strip()}
    if coding.decisions.event:  # in a log, they have it on their earlier rows
        return blanks
    for at in coding.table.of_kind(Header.OUTCOME) if blanks else ():
        pairs = coding.scan.together(at, column).items() if at != column else ()
        rejected = [(value, rows) for (said, value), rows in pairs if statuses.verdict(said) is Verdict.UNFAVORABLE]
        if 2 * sum(rows for value, rows in rejected if value in blanks) > sum(rows for _, rows in rejected):
            return blanks
    return set()


def _reasons(coding: Coding, column: int, values: list[str]) -> list[str]:
    """They matter only where a blank would be taken for no decision."""
    if not any(Mark.UNSAID in each.marks.values() for each in coding.progression.outcomes):
        return []
    if headers.is_kind(coding.table.title(column), Header.REASON):
        return [value for value in values if statuses.verdict(value) in (None, Verdict.UNFAVORABLE)]
    return [value for value in values if statuses.verdict(value) is Verdict.UNFAVORABLE]


def _never_filled(coding: Coding, column: int, values: list[str]) -> list[str]:
    """Canceled requisitions, and ones made for practice. Their applicants are often all rejected at a stroke."""
    title = coding.table.title(column)
    if headers.is_kind(title, Header.REQUISITION_STATUS) and coding.roles.decided:
        of_hires = _values_of_hires(coding, column)
        return [value for value in values if re.search(_CALLED_OFF, words(value)) and value not in of_hires]
    return list(filter(statuses.is_for_practice, values)) if headers.is_kind(title, Header.STRATUM) else []


def _started(coding: Coding, column: int, values: list[str]) -> list[str]:
    """Whoever started work had an offer. A Start Date that everyone has is the day that they could start."""
    is_of_hiring = headers.OFFERED <= (headers.stage_rank(coding.progression.stages[-1]) or 0) <= headers.HIRED
    dates = [value for value in values if statuses.verdict(value) is Verdict.DATE]
    is_a_sign = headers.is_kind(coding.table.title(column), Header.STARTED_ON) and len(dates) < len(values)
    return dates if is_of_hiring and is_a_sign else []


def _values_of_hires(coding: Coding, column: int) -> set[str]:
    pairs = (pair for at in coding.roles.decided[-1:] for pair in coding.scan.together(at, column))
    return {value for mark, value in pairs if statuses.is_yes(mark)}


def _untested(coding: Coding, column: int, values: list[str]) -> list[str]:
    """The marks of those who missed a test. Beside a hire, they may have been turned away before it."""
    table, roles = coding.table, coding.roles
    if roles.score is not None or len(roles.decided) != 1 or headers.is_final(table.title(roles.decided[0])):
        return []
    verdicts = {value: statuses.verdict(value) for value in values}
    if headers.is_kind(table.title(column), Header.MISSED_TEST):
        missed = [value for value in values if verdicts[value] is Verdict.YES]
    elif headers.is_kind(table.title(column), Header.SAT_TEST) and any(map(statuses.is_yes, values)):
        missed = [value for value in values if verdicts[value] in (Verdict.NO, Verdict.BLANK)]
    else:
        return []
    passed = {value for mark, value in coding.scan.together(roles.decided[0], column) if statuses.is_yes(mark)}
    return [value for value in missed if verdicts[value] is not Verdict.BLANK or value not in passed]


def _may_be_waiting(coding: Coding, status: int) -> bool:
    """For a requisition that is still open. Where every hire is on an open one, open does not mean undecided."""
    scan, decided = coding.scan, coding.roles.decided
    others = [title for at, title in enumerate(scan.table.header) if at not in decided]
    if _writes_rejections(coding) or headers.lists_employees(others):
        return False
    of_hires = _values_of_hires(coding, status)
    return not of_hires or not all(map(statuses.is_unfilled, of_hires))


def _writes_rejections(coding: Coding) -> bool:
    scan = coding.scan
    return any(
        headers.is_rejection(scan.table.header[at])
        or any(statuses.verdict(value) is Verdict.UNFAVORABLE for value in scan.filled(at))
        for at in scan.plan.texts
    )


def _own_noes(coding: Coding) -> list[Witness]:
    """Among the rows of one application, a no may come after a step that was passed."""
    roles = coding.roles
    if roles.id is None or len(roles.decided) != 1 or coding.decisions.selected or coding.overruling:
        return []
    (column,) = coding.progression.outcomes
    if any(map(headers.is_final, [column.title, *column.spelled(Mark.YES)])):
        return []
    noes = {value: Hint.REJECTED for value, mark in column.marks.items() if mark is Mark.NO}
    return [Witness(roles.decided[0], column.title, noes)]


def hints_of(title: str, values: list[str], is_funnel: bool = False) -> dict[str, Hint]:
    verdicts = {value: statuses.verdict(value) for value in values}
    if headers.is_kind(title, Header.IN_POOL) and set(verdicts.values()) <= {*MARKS, Verdict.BLANK}:
        return _outside_the_pool(verdicts)
    if headers.is_kind(title, Header.REHIRED):
        return {value: Hint.EMPLOYED for value in values if verdicts[value] in (Verdict.YES, Verdict.DATE)}
    is_of_employment = headers.is_kind(title, Header.REQUISITION_STATUS) and Hint.LET_GO in map(statuses.hint, values)
    is_of_something_else = headers.is_kind(title, Header.STRATUM, Header.OTHER_STATUS) and not is_of_employment
    if headers.is_kind(title, Header.EARLIER_STAGE):  # that they once waited says nothing of the end
        return {value: Hint.PASSED for value in values if headers.stage_rank(value) == headers.OFFERED}
    if headers.attribute_kind(title) or is_of_something_else:
        return {}
    if all(verdict in (*MARKS, Verdict.BLANK) for verdict in verdicts.values()):
        return _hints_of_marks(title, verdicts, is_funnel)
    blanks = [value for value in values if verdicts[value] is Verdict.BLANK]
    hints = _hints_of_words(title, [value for value in values if verdicts[value] is not Verdict.BLANK], is_funnel)
    if headers.is_kind(title, Header.ARCHIVE_REASON):  # Lever gives every closed application one
        hints |= dict.fromkeys(blanks, Hint.PENDING)
    return hints


def _outside_the_pool(verdicts: Mapping[str, Verdict | None]) -> dict[str, Hint]:
    """A blank is a no beside a yes. Beside dates it may be only a missing date."""
    noes = (Verdict.NO, Verdict.BLANK) if Verdict.YES in verdicts.values() else (Verdict.NO,)
    return {value: Hint.INELIGIBLE for value, verdict in verdicts.items() if verdict in noes}


def _still_open(title: str, verdicts: Mapping[str, Verdict | None]) -> dict[str, Hint]:
    """A mark that everyone has, such as Active, says nothing of who is waiting."""
    meaning_open = (Verdict.YES,) if headers.is_kind(title, Header.OPEN) else (Verdict.NO, Verdict.BLANK)
    values = [value for value, verdict in verdicts.items() if verdict in meaning_open]
    return dict.fromkeys(values, Hint.PENDING) if len(values) < len(verdicts) else {}


def _hints_of_words(title: str, values: list[str], is_funnel: bool) -> dict[str, Hint]:
    hints = {value: statuses.hint(value) for value in values}
    if headers.is_kind(title, Header.WHY_THEY_LEFT):  # whatever the reason is
        reasons = (value for value in values if not is_on_the_way(value) and words(value) not in _NO_REASON)
        left = Hint.DECLINED_OFFER if "offer" in words(title) else Hint.LEFT
        return {value: Hint.DECLINED_OFFER if hints[value] is Hint.DECLINED_OFFER else left for value in reasons}
    hints |= {value: Hint.DECLINED_OFFER for value in values if statuses.declines_an_offer(title, value)}
    known = [value for value in hints if hints[value] or statuses.verdict(value)]
    if not headers.is_kind(title, Header.STATUS, Header.STAGE, Header.WITHDRAWN) and 2 * len(known) < len(hints):
        return {
            value: hint for value, hint in hints.items() if "withdr" in value.casefold() or hint is Hint.DECLINED_OFFER
        }
    if Hint.LET_GO in hints.values():  # here Active means still employed
        return hints | {value: Hint.EMPLOYED for value in hints if statuses.verdict(value) is Verdict.ACTIVE}
    unclear = _stages_short_of_an_end(title, values) + ([] if is_funnel else _set_apart(title, values))
    return hints | dict.fromkeys(unclear, Hint.UNCLEAR)


def _stages_short_of_an_end(title: str, values: list[str]) -> list[str]:
    """In a column that has Rejected, whoever stands at Interview or Offer has not been rejected."""
    if headers.is_kind(title, Header.REASON) or not headers.is_kind(title, Header.OUTCOME, Header.STAGE):
        return []
    if not any(statuses.verdict(value) is Verdict.UNFAVORABLE or words(value) == "declined" for value in values):
        return []
    plain = [value for value in values if not statuses.hint(value) and not statuses.is_negative(value)]
    ranks = {value: headers.stage_rank(value) for value in values}
    named = [value for value, rank in ranks.items() if rank is not None and rank <= headers.OFFERED]
    return named + plain if headers.is_kind(title, Header.STAGE) else named


def _set_apart(title: str, values: list[str]) -> list[str]:
    """The few unfamiliar statuses of a column that writes its rejections out."""
    is_status = headers.is_kind(title, Header.OUTCOME) and not headers.is_kind(title, Header.REASON)
    if not is_status or Verdict.UNFAVORABLE not in map(statuses.verdict, values):
        return []
    unclear = [value for value in values if not statuses.hint(value) and not statuses.gives_a_reason(value)]
    return unclear if len(unclear) <= _FEW_UNCLEAR else []


def _hints_of_marks(title: str, verdicts: Mapping[str, Verdict | None], is_funnel: bool) -> dict[str, Hint]:
    if headers.is_kind(title, Header.OPEN, Header.CLOSED):
        return _still_open(title, verdicts)
    yes, no, blank = _what_marks_say(title, is_funnel)
    by_verdict = {Verdict.YES: yes, Verdict.DATE: yes, Verdict.NO: no, Verdict.BLANK: blank}
    return {value: by_verdict[verdict] for value, verdict in verdicts.items() if verdict}


def _what_marks_say(title: str, is_funnel: bool) -> tuple[Hint, Hint, Hint]:
    """What a yes, a no and a blank say under this header."""
    if headers.is_kind(title, Header.WITHDRAWN):
        return Hint.LEFT, Hint.NONE, Hint.NONE
    if headers.is_kind(title, Header.INELIGIBLE):
        return Hint.INELIGIBLE, Hint.NONE, Hint.NONE
    if headers.is_kind(title, Header.ELIGIBLE):
        return Hint.NONE, Hint.INELIGIBLE, Hint.NONE
    if re.search(r"\b(?:rescind|revok|retract)", words(title)) and not headers.mentions_layoff(title):
        return Hint.REJECTED, Hint.NONE, Hint.NONE
    if by := re.fullmatch(r"(?:reject|declin|clos|end)ed by (?:the )?(\w+)", words(title)):
        is_own = by[1] in ("candidate", "applicant")
        return (Hint.LEFT, Hint.NONE, Hint.NONE) if is_own else (Hint.REJECTED, Hint.LEFT, Hint.NONE)
    if headers.is_rejection(title):
        otherwise = Hint.UNCLEAR if headers.is_final_rejection(title) else Hint.NONE
        return Hint.REJECTED, otherwise, otherwise
    if headers.stage_rank(title) == headers.OFFERED:
        return Hint.PASSED, Hint.NONE, Hint.NONE
    if is_funnel and headers.stage_rank(title) == headers.HIRED:
        return Hint.HIRED, Hint.NONE, Hint.NONE
    return Hint.NONE, Hint.NONE, Hint.NONE
