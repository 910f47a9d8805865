"""How an adverse action is told. The words are ours, so that no formula holds users' text."""

import re
from typing import NamedTuple


class Loss(NamedTuple):
    people: str  # who was at risk
    verb: str  # what befell some of them
    kept: str = ""  # what the others are called, where it is not the column's name with "Not"


_LAYOFF = Loss("employees", "were laid off", "Retained")
LAID_OFF, NOT_RETAINED = "Laid off", "Not retained"
_OF_LAYOFF = r"laid|lay[ _-]?off|(?<![a-z])rif(?:s|d|ed|fed)?(?![a-z])|in.force|force.reduc|redund|downsiz"
_OF_EMPLOYEES = (
    (rf"{_OF_LAYOFF}|let go|impacted|affected|^selected\W*$", _LAYOFF),
    (
        r"(?<!de)termin|termed|\bterm[ _]?(?:date|dt)|(?:voluntary|total) terms|fired|dismiss|discharg",
        Loss("employees", "were terminated", "Retained"),
    ),
    (r"separat|attrition", Loss("employees", "were separated", "Retained")),
    (r"demot", Loss("employees", "were demoted")),
    (r"discipl", Loss("employees", "were disciplined")),
    (r"^not (?:retained|kept)", Loss("people", "were not retained", "Retained")),
)
_LOSSES = (
    *_OF_EMPLOYEES,
    (r"^no[nt]? ", Loss("applicants", "were turned away", "Selected")),
    (r"reject", Loss("applicants", "were rejected", "Not rejected")),
    (r"denied|denial", Loss("applicants", "were denied")),
)


def is_layoff(name: str) -> bool:
    return re.search(_OF_LAYOFF, name.casefold()) is not None


def befalls_employees(name: str) -> bool:
    return any(re.search(pattern, name.casefold()) for pattern, _ in _OF_EMPLOYEES)


def is_known(name: str) -> bool:
    return any(re.search(pattern, name.casefold()) for pattern, _ in _LOSSES)


def loss_called(name: str) -> Loss:
    found = next((loss for pattern, loss in _LOSSES if re.search(pattern, name.casefold())), None)
    loss = found or Loss("people", "had the unfavorable outcome")
    return loss._replace(kept=loss.kept or f"Not {name.casefold()}")
