"""The samples on the first page."""

from typing import NamedTuple

from sheetaudit.app.cases import Case
from sheetaudit.app.tasks import Options, Role
from sheetaudit.examples import TEMPLATES


class Sample(NamedTuple):
    title: str
    about: str
    options: Options


SAMPLES = {
    "worked_example": Sample("One decision", "A small table of counts, and the four-fifths rule.", {}),
    "applicant_export": Sample("An applicant export", "A row for each person, with a file of decisions.", {}),
    "apex_funnel": Sample("A hiring funnel", "Counts at each stage, from applying to the hire.", {}),
    "berkeley_1973": Sample("Like with like", "A gap that changes within departments.", {"by": ["Dept"]}),
    "test_scores": Sample("A pass mark", "Which mark does least harm?", {"score": "Score", "cutoff": "70"}),
    "hires_by_quarter": Sample("A trend", "Is the gap narrowing or widening?", {"period": "Quarter"}),
    "availability": Sample("The labor market", "Hires against each group's availability.", {}),
    "local_law_144": Sample("Local Law 144", "The page that New York City has you post.", {"ll144": True}),
}


def load(name: str, case: Case) -> None:
    for suffix, role in ((".csv", Role.DATA), (".toml", Role.DECISIONS)):
        if (path := TEMPLATES / f"{name}{suffix}").exists():
            with path.open("rb") as file:
                case.add(path.name, file)
            case.uploads[-1].role, case.uploads[-1].roles = role, (role,)
    if options := SAMPLES[name].options:
        case.choices.change(options)
