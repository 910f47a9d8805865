"""The figures of the Local Law 144 page. Neither the reference group nor the set-aside rule has a part in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sheetaudit.evaluator.impact import Impact
from sheetaudit.evaluator.records import Published, Result, Results, quotient, unpublished
from sheetaudit.model.local_law_144 import CATEGORIES, CATEGORY_NOTES, EEO1_SPELLINGS, EEO1_SUFFIX, PAGE, pages
from sheetaudit.model.record import LL144_TEXTS, justification_key
from sheetaudit.model.study import Study

_TWO_PERCENT = Fraction(2, 100)


@dataclass
class Category:
    group: str
    applicants: int
    selected: int
    rate: Fraction | None
    impact_ratio: Fraction | None = None
    left_out: bool = False
    is_under_two_percent: bool = unpublished(False)


@dataclass
class CategoryNote:
    """One category, over the steps that share a page. A step at which it has nobody is in none of the counts."""

    justification: str
    is_justified: bool
    is_owed: bool
    is_not_eeo1: bool
    steps_under: int
    steps_over: int
    steps_left_out: int


PUBLISHED = (Published("ll144", CATEGORIES, Category),)


def evaluate(study: Study, results: Results) -> None:
    for steps in pages(study.counts.process):
        owed = 0
        for name in study.ll144:
            tables = [_categories(study, name, results["impact", name, step.key].rows) for step in steps]
            for step, table in zip(steps, tables, strict=True):
                results[CATEGORIES, name, step.key] = Result(table)
            notes = [_note(study, name, across) for across in zip(*tables, strict=True)]
            results[CATEGORY_NOTES, name, steps[0].key] = Result(notes)
            owed += sum(note.is_owed for note in notes)
        details = {f"ll144_text{number}": study.texts.get(label, "") for number, label in enumerate(LL144_TEXTS)}
        results[PAGE, "", steps[0].key] = Result(head={"justifications_owed": owed, **details})


def _categories(study: Study, attribute: str, groups: Sequence[Impact]) -> list[Category]:
    recorded = sum(each.applicants for each in groups)
    table = [Category(each.group, each.applicants, each.selected, each.rate) for each in groups]
    for each in table:
        if each.applicants:
            share = Fraction(each.applicants, recorded)
            is_chosen = share < study.decisions.min_share or _has_words(_justification(study, attribute, each.group))
            each.is_under_two_percent = share < _TWO_PERCENT
            each.left_out = each.is_under_two_percent and is_chosen
    counted = [each for each in table if not each.left_out]
    highest = max((each.rate for each in counted if each.rate is not None), default=None)
    for each in counted:
        each.impact_ratio = quotient(each.rate, highest)
    return table


def _note(study: Study, attribute: str, across: Sequence[Category]) -> CategoryNote:
    justification = _justification(study, attribute, across[0].group)
    is_justified, left_out = _has_words(justification), sum(each.left_out for each in across)
    return CategoryNote(
        justification,
        is_justified,
        is_owed=left_out > 0 and not is_justified,
        is_not_eeo1=_is_not_eeo1(study, attribute, across[0].group),
        steps_under=sum(each.is_under_two_percent for each in across),
        steps_over=sum(each.applicants > 0 and not each.is_under_two_percent for each in across),
        steps_left_out=left_out,
    )


def _justification(study: Study, attribute: str, group: str) -> str:
    return study.texts.get(justification_key(attribute, group), "")


def _has_words(text: str) -> bool:
    return any(character > " " and character != "\N{NO-BREAK SPACE}" for character in text)


def _is_not_eeo1(study: Study, attribute: str, group: str) -> bool:
    """An intersection gets no note, since its parts have one."""
    spellings = dict(zip(study.ll144, EEO1_SPELLINGS, strict=False)).get(attribute)
    return spellings is not None and group.lower().removesuffix(EEO1_SUFFIX) not in spellings
