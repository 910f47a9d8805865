"""The user's answers and changes, in the order given, and the options that they add up to."""

from dataclasses import dataclass, field

from sheetaudit.app.tasks import Options
from sheetaudit.model.decisions import OPTIONS, as_key, repeats
from sheetaudit.model.questions import Answer, Question

_ORDERED = ("group", "by")


@dataclass
class Answered:
    question: Question
    choice: int
    round: int  # those of one round were asked together

    @property
    def answer(self) -> Answer:
        return self.question.answers[self.choice]

    def applied_to(self, options: Options) -> Options:
        kept = {key: value for key, value in options.items() if value is not None or key not in self.answer.options}
        return {as_key(name): value for name, value in self.answer.added_to(kept).items()}


@dataclass
class Changed:
    before: Options
    after: Options

    def applied_to(self, options: Options) -> Options:
        return options | {key: self._value(key, options.get(key) or ()) for key in self.after}

    def _value(self, key: str, now: tuple[str, ...]) -> object:
        """A list keeps only the change itself, since an answer behind its other items may be taken back."""
        before, after = self.before.get(key) or (), self.after[key]
        if not repeats(OPTIONS[key]) or key in _ORDERED:
            return after
        kept = [item for item in now if item in (after or ()) or item not in before]
        return [*kept, *(item for item in after or () if item not in before and item not in kept)] or None


@dataclass
class Choices:
    steps: list[Answered | Changed] = field(default_factory=list)
    _remembered: dict[tuple[str, ...], str] = field(default_factory=dict)

    @property
    def options(self) -> Options:
        options: Options = {}
        for step in self.steps:
            options = step.applied_to(options)
        return options

    @property
    def answered(self) -> list[Answered]:
        return [step for step in self.steps if isinstance(step, Answered)]

    def holds(self, step: Answered) -> bool:
        """False if a later change has overruled it."""
        options = self.options
        return _comparable(step.applied_to(options)) == _comparable(options)

    def remembered(self, question: Question) -> int | None:
        """An earlier answer to the same question, to be offered again."""
        meanings = [answer.meaning for answer in question.answers]
        meaning = self._remembered.get(_identity(question))
        return meanings.index(meaning) if meaning in meanings else None

    def answer(self, picks: list[tuple[Question, int]]) -> None:
        latest = max((step.round for step in self.answered), default=0)
        self.steps += [Answered(question, choice, latest + 1) for question, choice in picks]
        self.remember(picks)

    def remember(self, picks: list[tuple[Question, int]]) -> None:
        self._remembered |= {_identity(question): question.answers[choice].meaning for question, choice in picks}

    def revise(self, picks: list[tuple[Answered, int]]) -> None:
        """Later answers may have depended on these, so they are asked again."""
        for step, choice in picks:
            step.choice = choice
            self._give_last_word(step)
        self.remember([(step.question, choice) for step, choice in picks])
        self.reopen(after=min(step.round for step, _ in picks))

    def _give_last_word(self, step: Answered) -> None:
        self.steps = [*(each for each in self.steps if each is not step), step]

    def reopen(self, after: int = 0) -> None:
        self.steps = [step for step in self.steps if isinstance(step, Changed) or step.round <= after]

    def change(self, changes: Options) -> None:
        self.steps.append(Changed(self.options, changes))


def _identity(question: Question) -> tuple[str, ...]:
    return (question.about, question.column, question.value or "", *(answer.meaning for answer in question.answers))


def _comparable(options: Options) -> Options:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in options.items()}
