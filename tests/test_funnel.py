import math

import pytest
from helpers import APEX, counts, record, table_under, tables, text_of, values

STEPS = ["Screened", "Interviewed", "Offered", "Hired"]
CROSSED = (
    "Sex,Race,Applicants,Selected\nMale,White,100,40\nFemale,White,100,44\nMale,Black,100,44\nFemale,Black,100,28\n"
    "Unknown,White,20,10\nFemale,,10,9\n"
)


@pytest.mark.parametrize("engine", ["IronCalc", "LibreOffice"])
def test_the_workbook_gives_every_apex_figure(workbook, request, engine):
    path = workbook(APEX)
    book = values(request.getfixturevalue("libreoffice")(path)[0] if engine == "LibreOffice" else path)
    assert book.sheetnames[:3] == ["Summary", "Decisions", "Counts"]
    funnel = table_under(book["Funnel"], "Stage")
    assert [round(100 * funnel[step]["Conversion (of the base)"], 1) for step in STEPS] == [30, 33.3, 30, 83.3]
    assert [round(100 * funnel[step]["Yield (of the first stage)"], 1) for step in STEPS] == [30, 10, 3, 2.5]
    assert [funnel[step]["Base"] for step in STEPS] == [400, 120, 40, 12]
    assert "The widest step is Screened: 280 of 400" in text_of(book["Funnel"])
    steps = {step: table_under(book["Sex"], step) for step in [*STEPS, "End to end"]}
    lowest = [min(table[sex]["Impact ratio"] for sex in ("Men", "Women")) for table in steps.values()]
    assert [round(ratio, 3) for ratio in lowest] == [0.75, 0.929, 0.754, 0.933, 1]
    assert round(math.prod(lowest), 3) == 0.49
    assert round(steps["Offered"]["Men"]["Ratio with one more"], 3) == 0.862
    assert round(steps["Hired"]["Women"]["Ratio with one fewer"], 3) == 0.7
    women = steps["Screened"]["Women"]
    assert (women["Went on"] + women["Short of the line by"], women["Base"]) == (43, 160)
    product = table_under(book["Funnel"], "Sex: each rate ÷ that of Men")["Women"]
    assert [round(product[name], 3) for name in [*STEPS, "Product"]] == [0.75, 1.077, 1.327, 0.933, 1]
    assert (product["Bottom line"], product["Flagged at"]) == ("hides a step", "Screened")


def test_the_same_ratio_reads_differently_on_a_small_base(audit):
    large = record(audit(APEX), stage="Screened", group="Women")
    small = record(audit("Sex,Applicants,Selected\nMen,12,4\nWomen,12,3\n"), group="Women")
    assert large["impact_ratio"] == small["impact_ratio"] == 0.75
    assert large["reading"] == "Flagged; could be chance"
    assert small["reading"] == "Flagged; could be chance; one person flips it; small group"


def test_two_mild_steps_compound(audit, tmp_path):
    result = audit("Sex,Applied,Interviewed,Hired\nMen,1000,500,250\nWomen,1000,425,181\n")
    assert result.summary["groups_flagged"].tolist() == [0, 0, 1]
    assert result.gaps[["stage", "group", "evidence"]].to_numpy().tolist() == [["End to end", "Women", "strong"]]
    funnel = values(result.to_excel(tmp_path / "mild.xlsx"))["Funnel"]
    assert table_under(funnel, "Sex: each rate ÷ that of Men")["Women"]["Bottom line"] == "compounds"


def test_a_group_may_be_flagged_at_a_step_where_nobody_is_hired_in_the_end(audit):
    result = audit("Sex,Applied,Interviewed,Hired\nMen,50,9,0\nWomen,40,0,0\n")
    flags = [record(result, stage=stage, group="Women")["four_fifths"] for stage in ("Interviewed", "End to end")]
    assert flags == ["Flag", None]


def test_withdrawals_are_a_factor_of_their_own(workbook):
    text = "Sex,Applied,Interviewed,Hired,Left\nMen,100,50,25,0\nWomen,100,50,15,20\n"
    book = values(workbook(text, withdrawn="Left=Hired"))
    women = table_under(book["Funnel"], "Sex: each rate ÷ that of Men")["Women"]
    assert [women[name] for name in ("Interviewed", "Hired", "Withdrawals", "Product")] == pytest.approx(
        [1, 1, 0.75, 0.75]
    )


def test_stages_down_the_side_or_in_any_order_give_the_same(audit):
    down = (
        "Stage,Men,Women,Total\nApplied,240,160,400\nScreened,80,40,120\nInterviewed,26,14,40\n"
        "Offered,7,5,12\nHired,6,4,10\n"
    )
    shuffled = "Hires,Sex,Offers,Applied,Screened,Interviews\n6,Men,7,240,80,26\n4,Women,5,160,40,14\n"
    expected = audit(APEX).impact["impact_ratio"].tolist()
    assert audit(down).impact["impact_ratio"].tolist() == audit(shuffled).impact["impact_ratio"].tolist() == expected


def test_an_intersection_can_fail_while_each_attribute_passes(audit, tmp_path):
    result = audit(CROSSED)
    assert result.summary[["attribute", "recorded", "not_recorded", "groups_flagged"]].to_numpy().tolist() == [
        ["Sex", 410, 20, 0],
        ["Race", 420, 10, 0],
        ["Sex × Race", 400, 30, 1],
    ]
    assert "Female × Black" in result.findings[0]
    assert "400 of 430" in text_of(values(result.to_excel(tmp_path / "crossed.xlsx"))["Sex × Race"])


def test_only_what_a_table_needs_is_crossed(audit, tmp_path):
    text = "Sex,Race,Veteran,Applicants,Selected\nMale,White,Yes,50,20\nFemale,Black,No,50,10\nMale,Black,No,9,3\n"
    book = values(audit(text).to_excel(tmp_path / "three.xlsx"))
    assert [line for line in text_of(book["Counts"]).splitlines() if line.startswith("By ")] == [
        "By Sex and Race",
        "By Veteran",
    ]
    assert counts(audit(text, intersect="Sex,Veteran"), attribute="Sex × Veteran")["Male × No"] == (9, 3)


def test_labels_like_conditions_patterns_and_formulas_stay_labels(audit, libreoffice, tmp_path):
    text = 'Age,Race,Applicants,Selected\n<40,A*,100,50\n<40,Asian,100,40\n=1+1,A*,100,20\n=1+1,"{x}_x0041_""",9,3\n'
    result = audit(text)
    assert counts(result, attribute="Race") == {"A*": (200, 70), "Asian": (100, 40), '{x}_x0041_"': (9, 3)}
    path = result.to_excel(tmp_path / "labels.xlsx")
    ages = table_under(values(*libreoffice(path))["Age"], "Selected")
    assert (ages["<40"]["Applicants"], ages["=1+1"]["Applicants"]) == (200, 109)


@pytest.mark.parametrize("name", ["Summary", "History", "It's [odd]: a/b {c}", "A1", "=SUM(A1)", "x" * 60, "TRUE"])
def test_any_column_name_makes_a_usable_sheet(audit, name):
    assert counts(audit(APEX.replace("Sex", name), group=name), stage="Hired") == {"Men": (7, 6), "Women": (5, 4)}


def test_separate_tables_may_have_different_totals(audit):
    listed = (
        "Attribute,Group,Applicants,Selected\nSex,Male,1390,667\nSex,Female,1181,555\n"
        "Race,White,797,412\nRace,Asian,616,302\n"
    )
    stacked = (
        "Sex,Applicants,Selected\nMale,1390,667\nFemale,1181,555\nTotal,2571,1222\n\n"
        "Race,Applicants,Selected\nWhite,797,412\nAsian,616,302\n"
    )
    assert audit(listed).summary["recorded"].tolist() == [2571, 1413]
    assert tables(audit(stacked)) == tables(audit(listed))
