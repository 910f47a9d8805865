"""The Local Law 144 page follows the rule, and leaves a category out only when someone chose to."""

import openpyxl
import pytest
from cells import content, count_cell, marked, moved
from helpers import as_csv, assert_same_results, record, table_under, text_of, typed, values

import sheetaudit

PAGE = "Local Law 144"
OWED = "a justification is owed for"


def counts_of(races, header="Applicants,Selected"):
    """The same counts for each sex."""
    rows = [(sex, race, *counts) for race, counts in races.items() for sex in ("Female", "Male")]
    return as_csv(f"Sex,Race,{header}", rows)


SMALL_TOP = counts_of({"White": (500, 250), "Black": (300, 120), "Asian": (10, 8)})
FUNNEL = counts_of(
    {"White": (500, 100, 50), "Black": (300, 60, 24), "Asian": (10, 8, 6)}, "Applied,Interviewed,Offered"
)


def ratios(audit, **keys):
    wanted = {"attribute": "Race"} | keys
    rows = [each for each in audit.to_dict()["ll144"] if wanted.items() <= each.items()]
    return {each["group"]: "left out" if each["left_out"] else each["impact_ratio"] for each in rows}


def races(path, page=PAGE, heading="Race"):
    return table_under(values(path)[page], heading)


def justification(path, race):
    first = marked(path, "categories", 2)
    sheet = values(path)[first.rpartition("!")[0]]
    row = next(row for row in range(9) if sheet[moved(first, row).rpartition("!")[2]].value == race)
    return marked(path, "justifications", 2, row=row)


@pytest.mark.parametrize("options", [{}, {"reference": "Race=Black"}, {"small": 100}])
def test_the_most_selected_category_is_the_divisor_however_small(audit, options):
    result = audit(SMALL_TOP, ll144=True, **options)
    assert ratios(result) == {"White": 0.625, "Black": 0.5, "Asian": 1}
    assert record(result, "ll144", group="Asian") == {
        **{"attribute": "Race", "stage": "Selected", "group": "Asian"},
        **{"applicants": 20, "selected": 16, "rate": 0.8, "impact_ratio": 1, "left_out": False},
    }


@pytest.mark.parametrize(
    ("white", "min_share", "is_left_out"),
    [
        (490, 0.02, False),
        (491, 0.02, True),
        (490, 0.05, False),
        (491, 0.05, True),
        (990, 0.01, False),
        (991, 0.01, True),
    ],
)
def test_the_minimum_share_reaches_only_to_under_two_percent(audit, white, min_share, is_left_out):
    result = audit(counts_of({"White": (white, 200), "Asian": (10, 8)}), ll144=True, min_share=min_share)
    assert ratios(result)["Asian"] == ("left out" if is_left_out else 1)
    assert (ratios(result)["White"] == 1) == is_left_out


def test_a_justification_is_owed_until_one_is_typed(workbook, libreoffice):
    path = workbook(SMALL_TOP, ll144=True, min_share=0.02)
    assert f"{OWED} 3 categories" in text_of(values(path)[PAGE])
    asian = races(path)["Asian"]
    assert [asian[name] for name in ("Applicants", "Selection rate", "Impact ratio")] == [20, 0.8, "left out"]
    assert "justification owed" in asian["Note"]
    crossed = [marked(path, "justifications", 3, row=row) for row in range(6)]
    some = typed(path, {justification(path, "Asian"): "Too few"}, "some.xlsx")
    every = typed(some, dict.fromkeys(crossed, "Too few"), "every.xlsx")
    some, every = libreoffice(some, every)
    assert f"{OWED} 2 categories" in text_of(values(some)[PAGE])
    assert "owed" not in text_of(values(every)[PAGE])


def test_a_typed_justification_leaves_out_only_a_category_under_two_percent(workbook, libreoffice, tmp_path):
    path = workbook(SMALL_TOP, ll144=True)
    changes = {justification(path, "Asian"): "Only 20 applicants", justification(path, "Black"): "Inconvenient"}
    edited = typed(path, changes)
    (recalculated,) = libreoffice(edited)
    shown = races(recalculated)
    assert {race: shown[race]["Impact ratio"] for race in ("White", "Black", "Asian")} == (
        expected := {"White": 1, "Black": 0.8, "Asian": "left out"}
    )
    assert "Not left out: 2% or more" in shown["Black"]["Note"]
    for number, saved in enumerate((edited, recalculated)):
        assert sheetaudit.verify(saved).problems == []
        result = sheetaudit.audit(saved)
        again = result.to_excel(tmp_path / f"again{number}.xlsx")
        assert ratios(result) == expected
        assert {where: content(again, where) for where in changes} == changes
        assert_same_results(again, recalculated)
        assert sheetaudit.verify(again).problems == []


@pytest.mark.parametrize("blank", ["   ", " \n\N{NO-BREAK SPACE}\t"])
def test_spaces_are_no_justification(workbook, libreoffice, blank):
    path = workbook(SMALL_TOP, ll144=True)
    edited = typed(path, {justification(path, "Asian"): blank})
    assert sheetaudit.verify(edited).problems == []
    assert ratios(sheetaudit.audit(edited))["Asian"] == races(*libreoffice(edited))["Asian"]["Impact ratio"] == 1


def test_later_pages_show_what_is_typed_on_the_first(workbook, libreoffice, tmp_path):
    path = workbook(FUNNEL, ll144=True)
    changes = {justification(path, "Asian"): "Too few", marked(path, "text", "Independent auditor"): "An audit firm"}
    (edited,) = libreoffice(typed(path, changes))
    assert "An audit firm" in text_of(values(edited)[f"{PAGE} (Offered)"])
    asian = races(edited, f"{PAGE} (Offered)", "Race, Offered")["Asian"]
    assert (asian["Justification for leaving out"], asian["Impact ratio"]) == ("Too few", 1)
    assert "Not left out" in asian["Note"]
    report = sheetaudit.verify(edited)
    assert (report.problems, report.notes) == ([], [])
    result = sheetaudit.audit(edited)
    assert [ratios(result, stage=stage)["Asian"] for stage in ("Interviewed", "Offered")] == ["left out", 1]
    assert_same_results(result.to_excel(tmp_path / "again.xlsx"), edited)


def test_undefined_is_never_zero_and_an_empty_category_is_owed_nothing(workbook, audit):
    empty = counts_of({"White": (50, 25), "Black": (50, 0), "Asian": (0, 0)})
    path = workbook(empty, ll144=True, min_share=0.02)
    assert [races(path)[race]["Impact ratio"] for race in ("White", "Black", "Asian")] == [1, 0, "undefined"]
    assert "owed" not in text_of(values(path)[PAGE])
    only_the_few = audit(counts_of({"White": (500, 0), "Asian": (5, 2)}), ll144=True, min_share=0.02)
    assert ratios(only_the_few) == {"White": None, "Asian": "left out"}


def test_nobody_selected_gives_no_ratios(workbook, libreoffice):
    path = workbook(counts_of({"White": (50, 25), "Black": (50, 20)}), ll144=True)
    (edited,) = libreoffice(typed(path, {count_cell(path, row, 3): 0 for row in range(4)}))
    assert [races(edited)[race]["Impact ratio"] for race in ("White", "Black")] == ["undefined"] * 2
    assert sheetaudit.verify(edited).problems == []


def test_every_category_can_be_left_out(audit):
    names = ["White", "Black", "Asian", *(f"Asian {first}{second}" for first in "bcd" for second in "klmnpqrs")]
    text = counts_of(dict.fromkeys(names, (10, 5)))
    assert set(ratios(audit(text, ll144=True, min_share=0.02), attribute="Sex × Race").values()) == {"left out"}


def test_a_category_that_is_not_of_the_eeo_1_gets_a_note(workbook, libreoffice):
    names = ["CAUCASIAN", "Black/African American", "Two or More Races", "Middle Eastern"]
    path = workbook(counts_of({name: (50 + at, 20) for at, name in enumerate(names)}), ll144=True)

    def noted(path):
        return [race for race, row in races(path).items() if "EEO-1" in (row["Note"] or "")]

    assert noted(path) == ["Middle Eastern"]
    new_names = {"Middle Eastern": "Asian (Not Hispanic or Latino)", "CAUCASIAN": "European"}
    cells = (count_cell(path, row, 1) for row in range(8))
    changes = {cell: new_names[name] for cell in cells if (name := content(path, cell)) in new_names}
    (edited,) = libreoffice(typed(path, changes))
    assert noted(edited) == ["European"]
    assert sheetaudit.verify(edited).problems == []


def test_people_who_were_kept_are_not_called_selected(workbook):
    path = workbook(counts_of({"White": (500, 50), "Black": (300, 60)}, "Employees,Laid off"), ll144=True)
    black = races(path)["Black"]
    assert (black["Retained"], black["Retention rate"]) == (480, 0.8)
    assert "select" not in text_of(values(path)[PAGE]).lower()
    assert openpyxl.load_workbook(path)[PAGE].page_setup.fitToHeight in (None, 1)
