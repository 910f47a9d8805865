"""The kinds of people in an export, and which counts each kind is in."""

from copy import copy
from operator import itemgetter
from typing import NamedTuple, Self

from sheetaudit.inputs.people import calibration, pass_marks, trend
from sheetaudit.inputs.people.applications import OF_STANDING, SEVERAL_JOBS, Applications
from sheetaudit.inputs.people.guards.plausibility import scale_of_cutoff
from sheetaudit.inputs.people.outcomes import Mark
from sheetaudit.inputs.people.scores import Scores, as_sql, as_text
from sheetaudit.inputs.people.slices import Kind, Source
from sheetaudit.inputs.reading import jobs, telling
from sheetaudit.inputs.reading.selectors import BLANK
from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.process import END_TO_END, Process
from sheetaudit.model.questions import asking
from sheetaudit.model.study import Topic

_ANALYSES = (calibration, pass_marks, trend)  # those that need counts of their own
REPEATED = "repeats of an id, which counts once"
_NO_DECISION, _NO_SCORE = "no decision: withdrawn, pending or blank", "no score"
_CONFUSION = {"tp": (True, 1), "fp": (True, 0), "fn": (False, 1), "tn": (False, 0)}
_OF_FATE = (*OF_STANDING, "reason", "above", "cutoff", "truth")


class Fate(NamedTuple):
    reason: str  # why such people are in no rate
    counts: list[int] | None


class Measuring:
    def __init__(self, applications: Applications):
        self.applications, self._coding = applications, applications.coding
        coding, roles = self._coding, self._coding.roles
        self.levels = {at: f"stratum{at}" for at in roles.by}  # the columns of strata, and their codes
        self._fates: dict[tuple[object, ...], Fate] = {}
        self._groups: dict[tuple[int | None, ...], dict[str, str]] = {}
        self.has_repeats = roles.id is not None and not applications.is_log
        self.keys = {name: name for name in coding.columns if name.startswith(("label", "stratum", "truth"))}
        scores = None if roles.score is None else self._add_scores(coding.table.title(roles.score))
        self.slices = [each for analysis in _ANALYSES for each in analysis.slices(Source(applications, scores))]
        self.of_everybody = [each for each in self.slices if not each.kind.measures]
        self.keys |= {each.kind.name: each.position for each in self.slices}
        self._sums = {name: sql for each in self.slices for name, sql in each.sums.items()}
        self.kinds = applications.count_by(sums=self._sums, **self.keys)
        self.process = self._told(self._process())

    @property
    def by(self) -> tuple[str, ...]:
        return tuple(map(self._coding.table.title, self.levels))

    @property
    def names(self) -> list[str]:
        return [*self._coding.groups.names, *self.by]

    def split(self, levels: jobs.Levels) -> Self:
        """The same people by columns that --by does not name. Raises Unfit."""
        if not set(levels) <= self._coding.strata.keys():
            raise jobs.Unfit(jobs.TOO_MANY)
        other = copy(self)
        other.levels = {at: f"job{at}" for at in levels}
        codes = other.levels.values()
        found = self.applications.database.rows(
            f"SELECT DISTINCT {', '.join(codes)} FROM people WHERE reason IS NULL LIMIT {jobs.MOST_STRATA + 1}"
        )
        if len(found) > jobs.MOST_STRATA:
            raise jobs.Unfit(jobs.TOO_MANY)
        if any(SEVERAL_JOBS in row for row in found):
            raise jobs.Unfit("some ids stand under several of its values, and would count in each")
        other.keys = self.keys | {code: code for code in codes}
        other.slices = self.of_everybody  # the others' counts are the same however the jobs are split
        other.kinds = self.applications.count_by(sums={}, **other.keys)
        return other

    def _told(self, process: Process) -> Process:
        coding = self._coding
        if process.funnel or not coding.roles.decided:
            return process
        column = coding.progression.outcomes[0]
        if process.adverse:
            return telling.told(process, coding.table, [], [process.loss or column.title])
        return telling.told(process, coding.table, [column.title, *column.spelled(Mark.YES)], column.spelled(Mark.NO))

    def _add_scores(self, title: str) -> Scores:
        coding = self._coding
        scores, cutoff = Scores(self.applications.database, coding.roles.count is not None), coding.decisions.cutoff
        is_low = coding.decisions.better == "low"
        self.keys["above"] = scores.beats_median(is_low)
        side = "below" if is_low else "above"
        coding.remarks.note(
            Topic.MEDIAN,
            f"The median of everyone scored is {scores.median_in_words()}; a tie with it is not {side} it.",
        )
        if cutoff is not None:
            if question := scale_of_cutoff(title, cutoff, scores.lowest, scores.median, scores.highest):
                raise asking(question)
            self.keys["cutoff"] = f"score {'<=' if is_low else '>='} {as_sql(cutoff)}"
            coding.remarks.note(
                Topic.SCORES,
                f"A score of {as_text(float(cutoff))} or {'less' if is_low else 'more'} passes the cutoff.",
            )
        return scores

    def _process(self) -> Process:
        coding, roles, progression = self._coding, self._coding.roles, self._coding.progression
        loss = progression.outcomes[0].loss if roles.decided and not roles.is_funnel else ""
        states = set(map(itemgetter(*OF_STANDING), (kind for kind in self.kinds if kind["reason"] is None)))
        return Process(
            progression.stages,
            funnel=roles.is_funnel,
            withdrawals=any(progression.standing(*state).is_waiting for state in states),
            adverse=bool(loss),
            scored=roles.score is not None,
            cutoff=coding.decisions.cutoff is not None,
            judged="" if roles.truth is None else self._judged(),
            low_is_better=coding.decisions.better == "low",
            loss="" if loss in progression.stages else loss,
        )

    def _judged(self) -> str:
        """The decision that was named; otherwise the cutoff, a recognized outcome, or the median."""
        coding, stages = self._coding, self._coding.progression.stages
        is_recognized = coding.remarks.recognized.keys() & {"outcome", "stages"}
        if coding.decisions.cutoff is not None and (is_recognized or not stages):
            return "cutoff"
        if not stages:
            return "above"
        return END_TO_END if len(stages) > 2 else "step1"

    def fate(self, kind: Kind) -> Fate:
        """Worked out once for all groups and jobs."""
        key = tuple(map(kind.get, _OF_FATE))
        if key not in self._fates:
            reason = self.reason(kind)
            is_kept = not reason or self.is_only_waiting(kind)
            self._fates[key] = Fate(reason, self.counts(kind) if is_kept else None)
        return self._fates[key]

    def reason(self, kind: Kind) -> str:
        """Why such people are in no rate, if they are in none."""
        if kind["reason"] is not None:
            return self.applications.reasons[kind["reason"]]
        if self.is_only_waiting(kind):
            return _NO_DECISION
        return "" if self.process.stages or kind.get("above") is not None else _NO_SCORE

    def is_only_waiting(self, kind: Kind) -> bool:
        """With a single decision such people are in no base. They are kept by group, to show who withdrew."""
        if kind["reason"] is not None or self.process.funnel or kind.get("above") is not None:
            return False
        return self.applications.standing(kind).is_waiting

    def counts(self, kind: Kind) -> list[int]:
        """1 for each measure that such a person is counted in."""
        process, standing = self.process, self.applications.standing(kind)
        counted = {name: standing.reached >= stage for stage, name in enumerate(process.reached)}
        if self._coding.decisions.event and not self.applications.is_log:  # a row counts those at its own stage
            counted = {name: standing.reached == stage for stage, name in enumerate(process.reached)}
        counted |= {
            name: standing.is_waiting and standing.reached == stage for stage, name in enumerate(process.withdrawn)
        }
        counted |= {
            "scored": kind.get("above") is not None,
            "above": bool(kind.get("above")),
            "cutoff": bool(kind.get("cutoff")),
        }
        if process.judged:
            step = process.step(process.judged)
            was_judged = counted[step.entered[0]] and not any(counted[name] for name in step.withdrawn)
            counted |= {
                name: was_judged and (counted[step.passed[0]], kind["truth"]) == cell
                for name, cell in _CONFUSION.items()
            }
        return [int(counted[name]) for name in process.measures]

    def labels(self, kind: Kind) -> dict[str, str]:
        coding = self._coding
        codes = tuple(kind[f"label{number}"] for number in range(len(coding.labels)))
        if codes not in self._groups:
            meant = [
                NOT_RECORDED if code is None else named[code] for named, code in zip(coding.labels, codes, strict=True)
            ]
            self._groups[codes] = coding.grouping.combined(meant)
        labels = dict(self._groups[codes])
        for column, code in self.levels.items():
            labels[coding.table.title(column)] = BLANK if kind[code] is None else coding.strata[column][kind[code]]
        return labels | {each.key: each.labels[kind[each.kind.name]] for each in self.of_everybody}
