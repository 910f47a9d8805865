"""How an adverse action is told. The words are ours, so that no formula holds users' text."""

import re
from typing import NamedTuple


class Loss(NamedTuple):
    people: str  # who was at risk
    verb: str  # what befell some of them
    kept: str = ""  # what the others are called, where it is not the column's name with "Not"


_LAYOFF = Loss("employees", "were laid off", "Retained")
_LOSSES = (
    (r"laid|lay ?off|\brif|force|redund|let go|impacted|affected|^selected", _LAYOFF),
    (r"termin|termed|fired|dismiss|discharg", Loss("employees", "were terminated", "Retained")),
    (r"separat|attrition", Loss("employees", "were separated", "Retained")),
    (r"demot", Loss("employees", "were demoted")),
    (r"discipl", Loss("employees", "were disciplined")),
    (r"^no[nt]? ", Loss("applicants", "were turned away", "Selected")),
    (r"reject", Loss("applicants", "were rejected", "Not rejected")),
    (r"denied|denial", Loss("applicants", "were denied")),
)


def loss_called(name: str) -> Loss:
    found = next((loss for pattern, loss in _LOSSES if re.search(pattern, name.casefold())), None)
    loss = found or Loss("people", "had the unfavorable outcome")
    return loss._replace(kept=loss.kept or f"Not {name.casefold()}")
