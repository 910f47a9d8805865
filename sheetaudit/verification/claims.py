"""The manifest's claims against the evaluator, which may be of a later version than the workbook."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sheetaudit.comparison import Comparison, Mismatch
from sheetaudit.errors import plural
from sheetaudit.evaluator import findings
from sheetaudit.evaluator.records import Quote, Results
from sheetaudit.model.keys import FINDINGS, WHOLE_STUDY, Key
from sheetaudit.verification.described import DescribedWorkbook
from sheetaudit.verification.entries import Entries
from sheetaudit.workbook.manifest import Claim


class DamagedClaim(Exception):
    pass


class Compared(NamedTuple):
    wrong: list[Mismatch]
    notes: list[str]


def compare(book: DescribedWorkbook, entries: Entries) -> Compared:
    if not entries.results:
        return Compared([], [])
    try:
        return _compare(book, entries)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise DamagedClaim from error


def _compare(book: DescribedWorkbook, entries: Entries) -> Compared:
    claims = book.manifest.claims
    comparison = Comparison(book.manifest, book.engine, _without_later_analyses(claims, entries))
    wrong = list(comparison.mismatches())
    unchecked = [claim for claim, _ in comparison.without_counterpart if not _is_left_unused(book, entries, claim)]
    if any(claim.field == Quote.FIELD for claim in unchecked):
        # With some findings unknown, so are the number and the order of them all.
        wrong = list(comparison.mismatches(claim for claim in claims if not _lists_findings(claim)))
        unchecked += [claim for claim in claims if _lists_findings(claim) and claim not in unchecked]
    return Compared(wrong, [_note_unchecked(book, unchecked)] if unchecked else [])


def _without_later_analyses(claims: Sequence[Claim], entries: Entries) -> Results:
    """An analysis that the workbook does not have must add nothing to its findings."""
    tables = {table for claim in claims for table, _, _ in _keys(claim)} | {WHOLE_STUDY[0]}
    results = {key: result for key, result in entries.results.items() if key[0] in tables}
    findings.evaluate(results)
    return results


def _keys(claim: Claim) -> list[Key]:
    return [*claim.row_keys, *claim.head_keys]


def _lists_findings(claim: Claim) -> bool:
    words = json.dumps([claim.field, claim.wording])
    return FINDINGS in _keys(claim) or '"findings"' in words or "{findings" in words


def _is_left_unused(book: DescribedWorkbook, entries: Entries, claim: Claim) -> bool:
    """A blank workbook has tables for stages that may not be needed."""
    built, now = book.workbook.as_built.counts.process, entries.study.counts.process
    unused = {step.key for step in built.steps_and_to_offer} - {step.key for step in now.steps_and_to_offer}
    if not unused:
        return False
    is_of_unused_step = any(step in unused for _, _, step in _keys(claim))
    return is_of_unused_step or all(value in (None, "") for value in book.engine.column(claim.area))


def _note_unchecked(book: DescribedWorkbook, claims: list[Claim]) -> str:
    cells = plural(sum(claim.area.height for claim in claims), "cell")
    return (
        f"This version of sheetaudit has no figure of its own for {cells}, starting at {book.now(claims[0].area)}. "
        "The formulas there were checked, but not their results."
    )
