"""How far one row says that a person got."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sheetaudit.errors import InputError, plural, quoted
from sheetaudit.inputs.files.database import coded
from sheetaudit.inputs.people import employees, stages
from sheetaudit.inputs.people.guards import values
from sheetaudit.inputs.people.outcomes import UNDECIDED, Mark, OutcomeColumn
from sheetaudit.inputs.people.roles import Roles, means_waiting
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.reading import periods, privacy
from sheetaudit.inputs.reading.labels import Labels
from sheetaudit.inputs.reading.request import WITHHELD, Remarks, Request
from sheetaudit.inputs.reading.selectors import Selector, insist_on_matches, matching, value_key
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Verdict, verdict
from sheetaudit.model.questions import asking
from sheetaudit.model.study import Topic

# A row's state is the furthest stage that it shows times this, plus its mark at the next one.
MARKS_A_STAGE = len(Mark)
_MOST_SHOWN = 12


class Standing(NamedTuple):
    """Where a person ended."""

    reached: int
    is_waiting: bool  # or withdrew, before the next decision
    is_unsaid: bool = False  # waiting only by a blank
    is_refused: bool = False  # by an explicit no


class Progression:
    """`columns` has the SQL for a row's state, and in a log for whether it is a first event."""

    def __init__(
        self,
        scan: Scan,
        roles: Roles,
        request: Request,
        remarks: Remarks,
        labels: Labels,
        withdrawn: Sequence[Selector],
        deciding: Callable[[int], dict[str, int]],
    ):
        self._scan, self._roles, self._request, self._remarks = scan, roles, request, remarks
        self.columns = {"state": "0"}
        self.left = "false"  # SQL for an event that is a withdrawal
        self.rejected = "false"  # and for one that is a rejection
        self.has_withdrawals = False
        self.stages: tuple[str, ...] = ()
        self.outcomes: list[OutcomeColumn] = []
        if roles.stage is not None:
            names = labels.renamed(scan.table.title(roles.stage))
            left_at = self._stages_left_at(roles.stage, names, withdrawn)
            self._code_named_stage(roles.stage, names, left_at | deciding(roles.stage))
        elif roles.decided:
            self._code_decisions({at: deciding(at) for at in roles.decided}, withdrawn)

    @cached_property
    def offer(self) -> int | None:
        return next((at for at, name in enumerate(self.stages) if headers.stage_rank(name) == headers.OFFERED), None)

    @property
    def ends_with_an_offer(self) -> bool:
        return self.offer == len(self.stages) - 1

    @cached_property
    def _favors_by_default(self) -> bool:
        """Whoever left before a layoff was not spared by it, though nothing marks them."""
        if self._roles.is_funnel or not self.outcomes:
            return False
        (column,) = self.outcomes
        return column.is_of_a_loss or (column.is_inverted and headers.is_final_rejection(column.title))

    def standing(self, state: int, withdrew: bool, finally_selected: bool, finally_adverse: bool) -> Standing:
        reached, mark = divmod(state, MARKS_A_STAGE)
        last = max(0, len(self.stages) - 1)
        # Tracking systems mark an offer that was turned down as a rejection too.
        if finally_adverse and not (withdrew and reached == last and self.ends_with_an_offer):
            reached, mark = min(reached, last - 1), Mark.NO
        elif finally_selected:
            reached = last
        elif withdrew and self._favors_by_default:
            reached = 0
        if reached == last:
            return Standing(reached, False)
        return Standing(
            reached,
            withdrew or mark in UNDECIDED,
            mark == Mark.UNSAID and not withdrew,
            mark == Mark.NO and not withdrew,
        )

    def _stages_left_at(self, column: int, names: Mapping[str, str], withdrawn: Sequence[Selector]) -> dict[str, int]:
        """Whoever withdrew still passed the steps before, so a stage counts even if everyone in it withdrew."""
        if not withdrawn:
            return {}
        named = {value for each in withdrawn if each.column == column for value in each.matched}
        is_ordered = bool(self._request.decisions.stages)
        # What --withdrawn names in this very column may be a status, unless it is a usual stage still to be placed.
        return {
            value: rows
            for value, rows in self._scan.seen(column).items()
            if value in names
            and stages.is_a_stage(names[value])
            and (value not in named or (not is_ordered and headers.stage_rank(names[value]) is not None))
        }

    def _code_named_stage(self, column: int, names: Mapping[str, str], deciding: Mapping[str, int]) -> None:
        title, decisions = self._scan.table.title(column), self._request.decisions
        by_name: Counter[str] = Counter()
        for value, rows in deciding.items():
            by_name[names[value]] += rows
        if decisions.stages:
            self.stages = stages.given_order(decisions)
        else:
            self.stages = stages.found_order(self._scan, column, by_name, bool(decisions.event), self._roles.id, names)
        numbers = {value: stages.stage_number(name, self.stages) for value, name in names.items()}
        is_log = bool(decisions.event and decisions.id)
        # In a log, a rejection or a withdrawal is an event of its own, and the other rows say how far someone got.
        ends = {value: verdict(name) for value, name in names.items() if is_log and numbers[value] is None}
        unlisted = [
            v for v in deciding if numbers[v] is None and ends.get(v) not in (Verdict.UNFAVORABLE, Verdict.WITHDRAWN)
        ]
        self._remarks.questions += [
            stages.unlisted_stage(title, v, deciding[v], self.stages, decisions) for v in unlisted[:_MOST_SHOWN]
        ]
        number = coded(f"v{column}", numbers)
        self.columns["state"] = f"coalesce({number}, 0) * {MARKS_A_STAGE}"
        if is_log:
            has_no_start = 0 not in numbers.values() and headers.stage_rank(self.stages[0]) == headers.APPLIED
            self.columns["is_first"] = self._start_unwritten() if has_no_start else f"coalesce({number} = 0, false)"
            self.columns["is_stage"] = f"{number} IS NOT NULL"
            withdrawals = {value: 1 for value in ends if ends[value] is Verdict.WITHDRAWN}
            self.has_withdrawals = bool(withdrawals)
            self.left = f"{coded(f'v{column}', withdrawals)} IS NOT NULL"
            rejections = {value: 1 for value in ends if ends[value] is Verdict.UNFAVORABLE}
            self.rejected = f"{coded(f'v{column}', rejections)} IS NOT NULL"
            declines = {value: 1 for value, name in names.items() if verdict(name) is Verdict.DECLINED_OFFER}
            is_closed = f"({number} IS NULL OR {coded(f'v{column}', declines)} IS NOT NULL)"
            self.columns["is_closed"] = is_closed if ends or declines else "false"

    def _start_unwritten(self) -> str:
        """A log of moves has no row for applying. Each of its rows then stands for that too."""
        table, date, decisions = self._scan.table, self._roles.date, self._request.decisions
        needs_a_date = decisions.from_ or decisions.to or periods.scale_of_dates(table, decisions)
        if needs_a_date and date is not None and not headers.is_kind(table.header[date], Header.APPLIED_ON):
            raise InputError(
                f"No row is for {quoted(self.stages[0])}, so {quoted(table.title(date))} cannot date the applications. "
                "Give --date a column such as Date Applied, or add a row for each application."
            )
        self._remarks.note(Topic.BASE, f"No row is for {self.stages[0]}, so everyone in the log is taken to be there.")
        return "true"

    def _code_decisions(self, deciding: Mapping[int, Mapping[str, int]], withdrawn: Sequence[Selector]) -> None:
        roles, table = self._roles, self._scan.table
        named, otherwise = self._named_marks()
        cells = []
        for at, seen in deciding.items():
            waits = (
                {"": Mark.WAITING}
                if any(each.column == at and means_waiting(each, roles) for each in withdrawn)
                else {}
            )
            # Whoever withdrew still passed the steps that their row shows.
            everything = dict.fromkeys(self._scan.seen(at), 0) if withdrawn else {}
            options = {**waits, **{v: mark for v, mark in named.items() if value_key(v) or not waits}}
            is_of_employees = employees.may_be_listed(self._scan, at)
            signs = (is_of_employees, employees.is_about_a_layoff(self._scan, at))
            follows_an_offer = any(headers.stage_rank(each.title) == headers.OFFERED for each in self.outcomes)
            column = OutcomeColumn(table.title(at), seen, options, otherwise, roles.is_funnel, *signs, follows_an_offer)
            if question := values.direction(column):
                raise asking(question)
            self._remarks.questions += [*values.unknown_values(column), *values.written_blanks(column)]
            self._remarks.note(Topic.OUTCOME, _in_words(column))
            self.outcomes.append(column)
            others = replace(column, seen=everything).marks
            marks = {value: Mark.WAITING if mark is None else mark for value, mark in (others | column.marks).items()}
            cells.append(coded(f"v{at}", marks))
        self.stages = (roles.first_stage, *(column.title for column in self.outcomes))
        self.columns["state"] = _state(cells)

    def _named_marks(self) -> tuple[dict[str, Mark], Mark | None]:
        """The marks that --selected and --adverse give, and the one that they imply for all other values."""
        title = ", ".join(map(self._scan.table.title, self._roles.decided))
        overruling = {item for selector in self._roles.overruling for item in selector.wanted}
        items = {
            option: [i for i in getattr(self._request.decisions, option) if i not in overruling]
            for option in ("selected", "adverse")
        }
        seen: Counter[str] = Counter({"": 0})
        for at in self._roles.decided if any(items.values()) else ():
            seen.update(self._scan.seen(at))
        named: dict[str, Mark] = {}
        private = privacy.unquotable(seen) if self._roles.count is None else set()
        for option, mark in (("selected", Mark.YES), ("adverse", Mark.NO)):
            matched = matching(option, title, {item: item for item in items[option]}, seen)
            self._remarks.questions += insist_on_matches(option, title, matched, +seen, self._request)
            for item, found in matched.items():
                if any(named.setdefault(value, mark) is not mark for value in found):
                    raise InputError(f"{quoted(item)} is named by both --selected and --adverse.")
                if found & private:
                    self._remarks.withheld[option, item] = WITHHELD
        if bool(items["selected"]) == bool(items["adverse"]) or not any(
            map(value_key, items["selected"] + items["adverse"])
        ):
            return named, None
        return named, Mark.NO if items["selected"] else Mark.YES


def _state(cells: Sequence[str]) -> str:
    """Reaching a stage means passing the earlier ones."""

    def state(reached: int) -> str:
        if reached == len(cells):
            return str(reached * MARKS_A_STAGE)
        mark = cells[reached]
        if later := " OR ".join(f"{cell} = {Mark.LEFT:d}" for cell in cells[reached + 1 :]):
            mark = f"greatest({mark}, CASE WHEN {later} THEN {Mark.LEFT:d} ELSE 0 END)"
        return f"{reached * MARKS_A_STAGE} + {mark}"

    furthest_first = range(len(cells), 0, -1)
    tests = " ".join(f"WHEN {cells[stage - 1]} = {Mark.YES:d} THEN {state(stage)}" for stage in furthest_first)
    return f"CASE {tests} ELSE {state(0)} END"


def _in_words(column: OutcomeColumn) -> str:
    private = set(map(value_key, privacy.unquotable(column.seen)))
    blanks = {mark for value, mark in column.marks.items() if column.verdicts[value] is Verdict.BLANK}
    parts = [f"{column.title}."]
    for kind, wanted in {"Favorable": (Mark.YES,), "Not": (Mark.NO, Mark.ABSENT), "No decision": UNDECIDED}.items():
        found = column.spelled(*wanted)
        names = sorted(name for name in found if value_key(name) not in private)[:_MOST_SHOWN]
        names = [quoted(name) if "," in name else name for name in names]
        if len(found) > len(names):
            names.append(plural(len(found) - len(names), "other value"))
        if blanks & set(wanted):
            names.append("blank")
        if names:
            parts.append(f"{kind}: {', '.join(names)}.")
    return " ".join(parts)
