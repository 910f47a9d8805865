"""The committed workbooks, and what each is built from. Run this file to build them all again."""

from pathlib import Path

import sheetaudit
from sheetaudit.blanks import BLANKS
from sheetaudit.building import build

ROOT = Path(__file__).parent.parent
TEMPLATES, OUTPUTS = ROOT / "templates", ROOT / "outputs"
SAMPLES = {
    "worked_example": {},
    "apex_funnel": {},
    "applicant_export": {"decisions": TEMPLATES / "applicant_export.toml"},
    "local_law_144": {"ll144": True},
    "tool_scores": {"score": "Score", "cutoff": 0.6, "truth": "Qualified", "ll144": True},
    "confusion_counts": {},
    "berkeley_1973": {"by": "Dept"},
    "test_scores": {"score": "Score", "cutoff": 70},
    "hires_by_quarter": {"period": "Quarter"},
    "availability": {},
}
COMMITTED = [*(OUTPUTS / f"{name}.xlsx" for name in SAMPLES), *(TEMPLATES / name for name in BLANKS)]


def audit(name):
    return sheetaudit.audit(TEMPLATES / f"{name}.csv", **SAMPLES[name])


def rebuild(committed, target):
    if committed.name in BLANKS:
        target.write_bytes(build(BLANKS[committed.name]).workbook)
    else:
        audit(committed.stem).to_excel(target, force=True)


if __name__ == "__main__":
    for path in COMMITTED:
        rebuild(path, path)
