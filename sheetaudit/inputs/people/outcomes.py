"""What each value in a column of decisions means. Its direction is never assumed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from sheetaudit.inputs.reading.selectors import value_key
from sheetaudit.inputs.vocabulary import headers, statuses
from sheetaudit.inputs.vocabulary.dates import A_DATE
from sheetaudit.inputs.vocabulary.statuses import MARKS, Hint, Verdict
from sheetaudit.model.text import fold, tidy, words

_FEW_UNCLEAR = 5


class Mark(IntEnum):
    """In rising order of what it settles, so that the greatest among an application's rows holds."""

    ABSENT = 0  # a blank where only yeses are written, so a no
    UNSAID = 1  # a blank beside yeses and noes, so no decision
    WAITING = 2
    LEFT = 3
    NO = 4
    YES = 5  # the favorable outcome


UNDECIDED = (Mark.UNSAID, Mark.WAITING, Mark.LEFT)
_OPPOSITE = {Mark.YES: Mark.NO, Mark.NO: Mark.YES}


@dataclass
class OutcomeColumn:
    title: str
    seen: Mapping[str, int]  # where the value matters: not in rows that are left out or withdrawn
    named: Mapping[str, Mark] = field(default_factory=dict)  # what the options say
    otherwise: Mark | None = None  # what they imply of the rest
    is_stage: bool = False
    is_of_employees: bool = False
    is_about_a_layoff: bool = False  # by something else in the file
    follows_an_offer: bool = False

    @cached_property
    def verdicts(self) -> dict[str, Verdict | None]:
        found = {value: statuses.verdict(value) for value in self.seen}
        ticks = [value for value in found if found[value] is Verdict.YES and fold(value) != "x"]
        # Then it may be the candidate who rejected.
        answers_offers = "offer" in words(self.title).split() and "accepted" in map(words, found)
        for value in found:
            is_cross = fold(value) == "x" and bool(ticks)
            if is_cross or self._is_two_faced(value) or (answers_offers and words(value) == "rejected"):
                found[value] = None
            elif words(value) == "declined" and (answers_offers or headers.stage_rank(self.title) == headers.OFFERED):
                found[value] = Verdict.DECLINED_OFFER
        return found

    def _is_two_faced(self, value: str) -> bool:
        """To have a layoff approved is not favorable."""
        if self.is_about_a_layoff:
            return statuses.may_be_of_a_layoff(value)
        names_a_loss = headers.mentions_loss(self.title)
        return statuses.is_relative(value) and (
            names_a_loss or (self.is_of_employees and headers.says_only_chosen(value))
        )

    @cached_property
    def yes_means(self) -> Mark | None:
        for value, mark in self.named.items():
            if self.verdicts.get(value) in MARKS and mark in _OPPOSITE:
                return _OPPOSITE[mark] if self.verdicts[value] is Verdict.NO else mark
        if headers.is_adverse(self.title):
            return Mark.NO
        is_two_faced = (self.is_of_employees and headers.says_only_chosen(self.title)) or (
            self.is_about_a_layoff and headers.says_only_approved(self.title)
        )
        return Mark.YES if self.is_stage or (headers.is_favorable(self.title) and not is_two_faced) else None

    @cached_property
    def marks(self) -> dict[str, Mark | None]:
        """None where the meaning is not known."""
        marks = {value: self._mark(value) for value in self.seen}
        # Where only one side is ever written, a blank is the other side. Beside both, it is no decision.
        written, unwritten = (Mark.YES, Mark.YES) if self.is_inverted else (Mark.NO, Mark.ABSENT)
        blank = Mark.UNSAID if written in marks.values() else unwritten
        named = next((mark for value, mark in self.named.items() if not value_key(value)), blank)
        return {value: named if mark is Mark.ABSENT else mark for value, mark in marks.items()}

    @property
    def is_inverted(self) -> bool:
        """Whether what is written down is the unfavorable outcome."""
        return self.yes_means is Mark.NO if self.yes_means else self.otherwise is Mark.YES

    def _mark(self, value: str) -> Mark | None:
        verdict = self.verdicts[value]
        if value in self.named and value_key(value):
            return self.named[value]
        if (opposite := self._opposite_of_a_named(value)) is not None:
            return opposite
        if verdict in MARKS:
            return self._of_yes_or_no(verdict)
        if verdict is Verdict.FAVORABLE:
            return self._of_favorable_word(value)
        if verdict is Verdict.ACTIVE:
            return Mark.WAITING if self._is_about_hiring else self.otherwise or Mark.YES
        is_late = self.follows_an_offer or (headers.stage_rank(self.title) or 0) > headers.OFFERED
        is_after_offer = self.is_stage and is_late
        usual = {
            Verdict.UNFAVORABLE: Mark.NO,
            Verdict.WITHDRAWN: Mark.LEFT,
            Verdict.PENDING: Mark.WAITING,
            Verdict.BLANK: Mark.ABSENT,
            Verdict.DECLINED_OFFER: Mark.LEFT if is_after_offer else Mark.YES,
        }
        return usual[verdict] if verdict else self._implied(value)

    def _opposite_of_a_named(self, value: str) -> Mark | None:
        """Beside Hired, neither Interviewed nor Not Interviewed is favorable, though one is the other's opposite."""
        for other, mark in self.named.items():
            if mark in _OPPOSITE and (statuses.negates(value, other) or statuses.negates(other, value)):
                rest = (each for each in self.seen if value_key(each) not in (value_key(value), value_key(other)))
                if mark is Mark.YES or all(self.verdicts[each] in statuses.UNDECIDED for each in rest):
                    return _OPPOSITE[mark]
        return None

    def _implied(self, value: str) -> Mark | None:
        """Naming one side puts an unfamiliar value on the other, unless something speaks against that."""
        if self.otherwise is Mark.NO:
            return None if self.may_be_no_rejection(value) or value in self._set_apart else Mark.NO
        return self._implied_by_adverse(value) if self.otherwise else None

    def may_be_no_rejection(self, value: str) -> bool:
        if statuses.is_negative(value):
            return False
        is_variant = any(statuses.is_variant(value, other) for other, mark in self.named.items() if mark is Mark.YES)
        return is_variant or bool(statuses.hint(value)) or headers.is_final(value)

    @cached_property
    def _set_apart(self) -> list[str]:
        """A file that writes its rejections out means something else by its few other statuses."""
        if not any(statuses.hint(value) is Hint.REJECTED for value in self.seen):
            return []
        unfamiliar = [value for value in self.seen if not self.verdicts[value] and value not in self.named]
        unclear = [
            value for value in unfamiliar if not (statuses.is_negative(value) or self.may_be_no_rejection(value))
        ]
        unusual = [value for value in unclear if headers.stage_rank(value) is None]
        return unclear if len(unusual) <= _FEW_UNCLEAR else [value for value in unclear if value not in unusual]

    def _implied_by_adverse(self, value: str) -> Mark | None:
        adverse = [other for other, mark in self.named.items() if mark is Mark.NO]
        if any(statuses.hint(other) is Hint.REJECTED for other in adverse):
            if statuses.is_a_rejection_with_detail(value):
                return Mark.NO
            # There are many ways not to be hired, so only the one value left is surely the other side.
            if self._unnamed_outcomes > 1 or statuses.is_negative(value):
                return None
        if statuses.is_negative(value) and any(map(headers.is_final, self.seen)):
            return None
        is_variant = any(statuses.is_variant(value, other) for other in adverse)
        is_doubtful = statuses.hint(value) not in (Hint.NONE, Hint.PASSED, Hint.HIRED) or statuses.gives_a_reason(value)
        return None if is_variant or is_doubtful else Mark.YES

    @cached_property
    def _unnamed_outcomes(self) -> int:
        """How many different values could be the favorable one."""
        possible = (value for value in self.seen if self.verdicts[value] in (None, Verdict.FAVORABLE))
        return len({value_key(v) for v in possible if v not in self.named and not statuses.is_negative(v)})

    def _of_yes_or_no(self, verdict: Verdict | None) -> Mark | None:
        if self.yes_means is None:
            return Mark.NO if self.otherwise is Mark.NO else None
        return _OPPOSITE[self.yes_means] if verdict is Verdict.NO else self.yes_means

    def _of_favorable_word(self, value: str) -> Mark | None:
        """A word for an earlier stage is favorable only if nobody got further."""
        rank = rank_of(value)
        if self.otherwise is Mark.NO:
            lowest = [rank_of(other) for other, mark in self.named.items() if mark is Mark.YES]
            if any(self.verdicts[other] is Verdict.DECLINED_OFFER and other not in self.named for other in self.seen):
                lowest.append(headers.OFFERED)
            return Mark.YES if rank and rank >= min(filter(None, [*lowest, headers.HIRED])) else Mark.NO
        furthest = max(rank_of(other) for other in self.seen if self.verdicts[other] is Verdict.FAVORABLE)
        if self.is_stage or not 0 < rank < furthest:
            return Mark.YES
        return self.otherwise if rank >= headers.OFFERED else None

    @property
    def _is_about_hiring(self) -> bool:
        said = " ".join(map(words, [self.title, *self.seen]))
        return any(word in said for word in ("hire", "reject", "offer", "select")) and not self.is_of_employees

    @property
    def loss(self) -> str:
        """What the adverse action is called, if the column records one."""
        unfavorable = [value for value, mark in self.marks.items() if mark is Mark.NO and value_key(value)]
        if any(self.verdicts[value] in (Verdict.YES, Verdict.DATE) for value in unfavorable) or headers.is_adverse(
            self.title
        ):
            return self.title
        are_losses = [statuses.hint(value) is Hint.LET_GO or words(value) == "selected" for value in unfavorable]
        return tidy(unfavorable[0]) if unfavorable and all(are_losses) else ""

    @property
    def is_of_a_loss(self) -> bool:
        """Such as a layoff, where the favorable outcome is to be spared."""
        return bool(self.loss) and not headers.is_rejection(self.loss)

    def spelled(self, *wanted: Mark | None) -> tuple[str, ...]:
        """The values with these marks, as an option would name them."""
        found = [
            value for value, mark in self.marks.items() if mark in wanted and self.verdicts[value] is not Verdict.BLANK
        ]
        names = (A_DATE if self.verdicts[value] is Verdict.DATE else tidy(value) for value in found)
        return tuple({value_key(name): name for name in names}.values())


def rank_of(value: str) -> int:
    """How far a favorable word says that someone got, or 0 if it does not say."""
    rank = headers.stage_rank(value) or 0
    if rank == headers.SELECTED:
        return 0 if headers.is_final(value) else 1
    return headers.HIRED if rank > headers.OFFERED else rank
