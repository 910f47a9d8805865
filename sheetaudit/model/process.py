"""What is counted for each group, and which counts make each step."""

from functools import cached_property

from sheetaudit.model.frozen import frozen
from sheetaudit.model.losses import Loss, loss_called

END_TO_END, TO_OFFER = "end", "offer"
CONFUSION = ("tp", "fp", "fn", "tn")

# An offer's stage has the first word, and none of the others.
OFFER_WORD, NOT_AN_OFFER = "offer", ("accept", "sign", "declin", "pre-", "pre ", "post")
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


@frozen
class Step:
    """One decision. Its base is the `entered` measures less the `withdrawn` ones; `passed` were selected."""

    key: str
    name: str
    entered: tuple[str, ...]
    passed: tuple[str, ...]
    withdrawn: tuple[str, ...] = ()


@frozen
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
        if self.judged and not steps:
            steps.append(Step("confusion", "Selected", CONFUSION, ("tp", "fp")))
        return tuple(steps)

    @cached_property
    def offer(self) -> int:
        """The last stage that the employer decides. What follows an offer may be the candidate's own choice."""
        named = [(at, name.casefold()) for at, name in enumerate(self.stages) if name]
        offers = [at for at, name in named[1:] if OFFER_WORD in name and not any(word in name for word in NOT_AN_OFFER)]
        return max(offers or [len(named) - 1])

    @property
    def offer_is_last(self) -> bool:
        return self.offer == len(self.stages) - 1

    @cached_property
    def to_offer(self) -> Step:
        name = "End to end" if self.offer_is_last else f"Up to {self.stages[self.offer]}"
        return Step(TO_OFFER, name, self.reached[:1], (self.reached[self.offer],), self.withdrawn[: self.offer])

    @cached_property
    def steps_and_to_offer(self) -> tuple[Step, ...]:
        return (*self.steps, self.to_offer) if len(self.stage_steps) > 1 else self.steps

    @cached_property
    def comparable_steps(self) -> tuple[Step, ...]:
        return tuple(self.to_offer if step.key == END_TO_END else step for step in self.steps)

    @property
    def bottom_line(self) -> Step:
        return self.step(END_TO_END) if len(self.stage_steps) > 1 else self.steps[0]

    def is_compared(self, step: Step) -> bool:
        """Whether a gap there counts toward the verdict."""
        if step in self.stage_steps:
            return self.stage_steps.index(step) < self.offer
        return {END_TO_END: self.offer_is_last, TO_OFFER: self.offer > 1}.get(step.key, True)

    def echo_code(self, step: Step) -> int:
        """A number for each step, and 0 for the one that spans the others."""
        if step in self.stage_steps:
            return self.stage_steps.index(step) + 1
        return {TO_OFFER: 0, "cutoff": -2}.get(step.key, -1)

    def step(self, key: str) -> Step:
        return next(step for step in self.steps_and_to_offer if step.key == key)

    @property
    def adverse_action(self) -> Loss | None:
        return loss_called(self.loss or self.stages[1]) if self.adverse else None

    @property
    def people(self) -> str:
        return self.adverse_action.people if self.adverse_action else "applicants"

    @property
    def favorable(self) -> str:
        """The name of the favorable outcome of a single decision."""
        return self.adverse_action.kept if self.adverse_action else "Selected"

    def heading(self, step: Step) -> str:
        """What a step's table is called."""
        return self.favorable if self.adverse and step in self.stage_steps else step.name

    def title(self, measure: str) -> str:
        if measure in self.reached:
            index = self.reached.index(measure)
            return self.stages[index] if self.funnel else (self.people.capitalize(), self.favorable)[index]
        if measure in self.withdrawn and not self.funnel:
            return "Withdrew or waiting"
        if measure in self.withdrawn:
            return f"Withdrew before {self.stages[self.withdrawn.index(measure) + 1]}"
        return (_TITLES | _LOW_TITLES if self.low_is_better else _TITLES)[measure]
