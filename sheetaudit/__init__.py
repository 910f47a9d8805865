"""Adverse-impact audits as Excel workbooks of live formulas, checked against exact arithmetic."""

from sheetaudit.api import Audit, audit, verify
from sheetaudit.errors import InputError, VerificationError
from sheetaudit.model.questions import Answer, Question

__all__ = ["Answer", "Audit", "InputError", "Question", "VerificationError", "audit", "verify"]
