"""What is counted for each group, and which counts make each step."""

import re
from dataclasses import dataclass
from functools import cached_property

END_TO_END = "end"
CONFUSION = ("tp", "fp", "fn", "tn")

_LOSING_A_JOB = (
    r"termin|termed|laid|lay ?off|\brif|force|fired|dismiss|separat|redund|let go|attrition|discharg|^selected"
)
_LOW_TITLES = {"above": "Below median", "cutoff": "At or below cutoff"}
_TITLES = {
    "scored": "Scored",
    "above": "Above median",
    "cutoff": "At or above cutoff",
    "tp": "TP: selected, qualified",
    "fp": "FP: selected, not qualified",
    "fn": "FN: not selected, qualified",
    "tn": "TN: not selected, not qualified",
}


@dataclass(frozen=True)
class Step:
    """One decision. Its base is the `entered` measures less the `withdrawn` ones; `passed` were selected."""

    key: str
    name: str
    entered: tuple[str, ...]
    passed: tuple[str, ...]
    withdrawn: tuple[str, ...] = ()


@dataclass(frozen=True)
class Process:
    stages: tuple[str, ...] = ()  # a single decision has two: the applicants, then its column
    funnel: bool = False
    withdrawals: bool = False
    adverse: bool = False  # the decision's column named the unfavorable outcome; the counts are of the favorable one
    scored: bool = False
    cutoff: bool = False
    judged: str = ""  # the key of the step that the confusion counts describe
    low_is_better: bool = False
    loss: str = ""  # what the adverse action is called, where its column's name does not say

    @cached_property
    def reached(self) -> tuple[str, ...]:
        return tuple(f"reached{index}" for index in range(len(self.stages)))

    @cached_property
    def withdrawn(self) -> tuple[str, ...]:
        return tuple(f"withdrawn{index}" for index in range(1, len(self.stages)) if self.withdrawals)

    @cached_property
    def measures(self) -> tuple[str, ...]:
        measures = [*self.reached, *self.withdrawn]
        if self.scored:
            measures += ["scored", "above"]
        if self.cutoff:
            measures.append("cutoff")
        if self.judged:
            measures += CONFUSION
        return tuple(measures)

    @cached_property
    def stage_steps(self) -> tuple[Step, ...]:
        return tuple(
            Step(f"step{at + 1}", name, (self.reached[at],), (self.reached[at + 1],), self.withdrawn[at : at + 1])
            for at, name in enumerate(self.stages[1:])
        )

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        steps = list(self.stage_steps)
        if len(steps) > 1:
            steps.append(Step(END_TO_END, "End to end", self.reached[:1], self.reached[-1:], self.withdrawn))
        if self.scored:
            steps.append(Step("above", self.title("above"), ("scored",), ("above",)))
        if self.cutoff:
            steps.append(Step("cutoff", "Cutoff", ("scored",), ("cutoff",)))
        return tuple(steps or [Step("confusion", "Selected", CONFUSION, ("tp", "fp"))])

    def step(self, key: str) -> Step:
        return next(step for step in self.steps if step.key == key)

    @property
    def favorable(self) -> str:
        """The name of the favorable outcome of a single decision."""
        if not self.adverse:
            return "Selected"
        loss = (self.loss or self.stages[1]).casefold()
        if re.search(_LOSING_A_JOB, loss):
            return "Retained"
        if re.match(r"no[nt]? ", loss):
            return "Selected"
        return "Not rejected" if "reject" in loss else f"Not {loss}"

    def heading(self, step: Step) -> str:
        """What a step's table is called."""
        return self.favorable if self.adverse and step in self.stage_steps else step.name

    def title(self, measure: str) -> str:
        if measure in self.reached:
            index = self.reached.index(measure)
            return self.stages[index] if self.funnel else ("Applicants", self.favorable)[index]
        if measure in self.withdrawn:
            return f"Withdrew before {self.stages[self.withdrawn.index(measure) + 1]}"
        return (_TITLES | _LOW_TITLES if self.low_is_better else _TITLES)[measure]
