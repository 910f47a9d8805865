"""Checking a workbook that has passed through other hands, or a table that someone else made."""

from pathlib import Path

from sheetaudit.model.decisions import Decisions
from sheetaudit.stored.own import is_own
from sheetaudit.verification.own_workbook import verify_workbook
from sheetaudit.verification.published import verify_published
from sheetaudit.verification.report import Verification


def verify(path: Path, decisions: Decisions) -> Verification:
    return verify_workbook(path) if is_own(path) else verify_published(path, decisions)
