"""Adverse-impact audits as Excel workbooks of live formulas, checked against exact arithmetic."""

from sheetaudit.api import Audit, audit, verify
from sheetaudit.errors import InputError, VerificationError

__all__ = ["Audit", "InputError", "VerificationError", "audit", "verify"]
