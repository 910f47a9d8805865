"""A manifest comes from a file that anyone may have edited, so its shape and size are checked before it is used."""

from collections.abc import Collection

from sheetaudit.model import limits
from sheetaudit.workbook.manifest import Claim, Manifest, SheetManifest, from_text
from sheetaudit.workbook.references import Area, Run

MOST_BYTES = 256 * 1024**2
_ROWS, _COLUMNS = 1_048_576, 16_384
_LANDMARKS = {"problems", "first_problem", "overall_check"}


def sound_manifest(text: str) -> Manifest | None:
    """None if it is missing, damaged, or larger than that of any workbook within the limits."""
    try:
        manifest = from_text(text, MOST_BYTES)
        return manifest if _is_sound(manifest) and _is_within_limits(manifest) else None
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def _is_sound(manifest: Manifest) -> bool:
    names = {sheet.name for sheet in manifest.sheets}
    return (
        manifest.landmarks.keys() >= _LANDMARKS
        and len(names) == len(manifest.sheets)
        and all(map(_is_sound_sheet, manifest.sheets))
        and all(_is_sound_claim(claim, names) for claim in manifest.claims)
        and all(_exists(area, names) for area in [*manifest.landmarks.values(), *manifest.defined.values()])
    )


def _is_within_limits(manifest: Manifest) -> bool:
    spelled_out = sum(len(run.pattern) * run.height for sheet in manifest.sheets for run in sheet.runs)
    claimed = sum(claim.area.height for claim in manifest.claims)
    return max(manifest.formula_count, claimed) <= limits.FORMULAS and spelled_out <= limits.UNPACKED_BYTES


def _is_sound_sheet(sheet: SheetManifest) -> bool:
    return (
        isinstance(sheet.name, str)
        and all(map(_is_sound_run, sheet.runs))
        and all(_fits(Area(sheet.name, *at)) for at in sheet.fixed)
        and all(isinstance(value, str | int | float) for value in sheet.fixed.values())
    )


def _is_sound_run(run: Run) -> bool:
    pieces = run.pattern.replace("{{", "").replace("}}", "").split("{}")
    return (
        _fits(Area("", run.top, run.left, run.height))
        and len(pieces) == len(run.slots) + 1
        and not any("{" in piece or "}" in piece for piece in pieces)
        and all(isinstance(slot, int) or len(slot) == run.height for slot in run.slots)
    )


def _is_sound_claim(claim: Claim, sheets: Collection[str]) -> bool:
    has_sound_names = claim.names is None or (_exists(claim.names, sheets) and claim.names.height == claim.area.height)
    return _exists(claim.area, sheets) and has_sound_names and isinstance(claim.field, str)


def _exists(area: Area, sheets: Collection[str]) -> bool:
    return area.sheet in sheets and _fits(area)


def _fits(area: Area) -> bool:
    top, left, bottom, right = area.corners
    are_whole = all(isinstance(number, int) for number in area.corners)
    return are_whole and 0 <= top <= bottom + 1 <= _ROWS and 0 <= left <= right < _COLUMNS
