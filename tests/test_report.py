"""The report shows the workbook's own cells, and is written as carefully as the workbook."""

import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
import samples
from helpers import APEX, WORKED, find, typed, values

import sheetaudit
from sheetaudit.model.record import LL144_TEXTS
from sheetaudit.report.figures import shown

LAYOFFS = "Age,Employees,Laid off\n40 and over,500,50\nUnder 40,500,10\n"
FUNNEL = "Sex,Race,Applied,Screened,Hired\nMale,White,300,200,50\nFemale,White,300,150,40\nMale,Asian,200,100,30\n"
TINY = "Sex,Race,Applicants,Selected\nMale,White,400,200\nFemale,White,400,190\nFemale,Asian,10,9\n"
DETAILS = {label: f"Typed {number}" for number, label in enumerate(LL144_TEXTS)}
sample = cache(samples.audit)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.rows, self.texts, self.alarms, self._open = set(), set(), [], [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag != "meta":
            self._open.append("alarm" in dict(attributes).get("class", "") or tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("th", "td"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, text):
        if text.strip() and "main" in self._open:
            self.texts.append(text)
            if True in self._open:
                self.alarms.append(text)
            if "tr" in self._open:
                self.rows[-1][-1] += text


def reads_as(text, cell):
    if not isinstance(cell.value, int | float):
        return text == cell.value
    if text == "< 0.0001":
        return cell.value < 0.0001
    if not (found := re.fullmatch(r"(-?[\d,]+(?:\.(\d+))?)(%?)", text)):
        return False
    scale, half = 100 if found[3] else 1, Fraction(1, 2 * 10 ** len(found[2] or ""))
    error = abs(Fraction(found[1].replace(",", ""))) - abs(Fraction(f"{cell.value:.15g}")) * scale
    return -half < error <= half and (cell.value < 0) == text.startswith("-")


def is_in(row, cells):
    """Whether the texts are the row's filled cells. Only a header's may be skipped, over an empty column."""
    texts, filled = [text for text in row if text], [cell for cell in cells if cell.value not in (None, "")]
    if cells[0].font.color and cells[0].font.color.rgb == "FFFFFFFF":
        filled = [cell for cell in filled if cell.value in texts]
    return len(texts) <= len(filled) and all(map(reads_as, texts, filled))


def assert_copied(audit, path):
    book, page = values(audit.to_excel(path)), Parsed(audit.report())
    sheets = [sheet for sheet in book if sheet.title.startswith("Local Law 144")] or book.worksheets[:1]
    rows = [row for sheet in sheets for row in sheet.iter_rows()]
    remaining = iter(rows)
    assert len(page.rows) > 2
    for row in page.rows:
        assert any(is_in(row, cells) for cells in remaining), row
    cells = "\n".join(str(cell.value) for row in rows for cell in row)
    in_tables = {text for row in page.rows for text in row}
    for text in page.texts:
        is_ours = text.endswith(".csv.") or text.startswith(("Not ready", "Input check"))
        assert not re.search(r"\d", text) or text in in_tables or text in cells or is_ours, text
    return page


@pytest.mark.parametrize("name", samples.SAMPLES)
def test_each_figure_is_the_workbooks(name, tmp_path):
    audit = sample(name)
    page = assert_copied(audit, tmp_path / "audit.xlsx")
    told = [text for text in page.texts if text in (audit.verdict, *audit.findings)]
    assert told == ([] if audit.report_steps else [audit.verdict, *audit.findings])
    assert not page.tags & {"script", "link", "img", "a"}
    assert not re.search(r"yellow|url\(|@import|https?:", audit.report())


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (LAYOFFS, {}),
        (WORKED, {"spare": 3, "reference": "Group=B"}),
        (APEX, {"spare": 2}),
        (FUNNEL, {"ll144": True, "spare": 2}),
        ("Group,Applicants,Selected\nA,0,0\nB,5,0\nC,50,0\n", {}),
    ],
)
def test_other_kinds_of_workbook(audit, tmp_path, text, options):
    assert_copied(audit(text, **options), tmp_path / "audit.xlsx")


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (9 / 16, "0.0%", "56.3%"),
        (1.0005, "#,##0.000", "1.001"),
        (-0.04, "#,##0.0", "0.0"),
        (1234567.0, "#,##0", "1,234,567"),
        (0.0107, '[<0.0001]"< 0.0001";0.0000', "0.0107"),
        (0.00009, '[<0.0001]"< 0.0001";0.0000', "< 0.0001"),
    ],
)
def test_numbers_are_shown_as_excel_shows_them(value, number_format, text):
    assert shown(value, number_format) == text


def test_a_flagged_ratio_is_not_rounded_up_to_the_line(audit):
    rows = Parsed(audit("Group,Applicants,Selected\nA,10000,5000\nB,10000,3998\n").report()).rows
    assert rows[2][4:6] == ["0.799600", "Flag"]


def test_only_strong_evidence_is_red():
    assert Parsed(sample("apex_funnel").report()).alarms == []
    assert Parsed(sample("local_law_144").report()).alarms == []
    audit = sample("applicant_export")
    assert Parsed(audit.report()).alarms == [audit.verdict, "Strong evidence", audit.findings[0], "0.73 ▼ strong"]


def test_users_text_stays_text(audit):
    label, title = "<script>{{ 7*7 }}</script>", "=1+1 & <img src=x>"
    built = audit(APEX.replace("Women", label).replace("Sex", "a' onclick='b"), group="a' onclick='b")
    page = Parsed(built.with_texts({"Title": title}).report())
    assert {label, title} <= set(page.texts)
    assert not page.tags & {"script", "img"}
    assert "onclick" not in page.attributes


def test_texts_are_typed_kept_and_cleared(audit, tmp_path):
    plain = audit(APEX)
    named = plain.with_texts({"Title": "2026"}).with_texts({"Organization": "Apex\r\nInc."})
    assert (plain.texts, named.texts["Organization"]) == ({"Title": "", "Organization": ""}, "Apex\nInc.")
    assert sheetaudit.audit(named.to_excel(tmp_path / "named.xlsx")).texts == named.texts
    assert named.with_texts({"Title": " "}).texts["Title"] == ""
    for texts in ({"Auditor": "x"}, {"Title": "x" * 40_000}):
        with pytest.raises(sheetaudit.InputError):
            plain.with_texts(texts)


def test_a_justification_is_owed_until_it_is_typed(audit):
    owing = audit(TINY, ll144=True, min_share=0.02).with_texts(DETAILS)
    (warning,) = owing.report_warnings()
    assert "justification is owed" in warning
    assert warning in Parsed(owing.report()).texts
    labels = [label for label in owing.text_labels if label.startswith("Justification")]
    assert labels == ["Justification for Asian (Race)", "Justification for Female × Asian (Sex × Race)"]
    done = owing.with_texts(dict.fromkeys(labels, "Too few"))
    assert done.report_warnings() == []
    assert "Too few" in Parsed(done.report()).texts


def test_the_page_to_publish_has_what_was_typed_in_the_workbook(cli, source, tmp_path):
    first = cli("build", source(TINY), "--ll144", "-o", "a.xlsx", "--report", "page.html")
    assert (first.exit_code, "Not ready to publish" in first.stderr) == (0, True)
    assert "Not ready to publish" in Path("page.html").read_text("utf-8")
    sheet = values(tmp_path / "a.xlsx")["Local Law 144"]
    changes = {f"Local Law 144!B{find(sheet, label).row}": text for label, text in DETAILS.items()}
    second = cli("build", typed(tmp_path / "a.xlsx", changes), "--report", "page.html", "--json")
    assert (second.stderr, second.json["report"]) == ("", "page.html")
    html = Path("page.html").read_text("utf-8")
    assert set(DETAILS.values()) <= set(Parsed(html).texts)
    assert not re.search("Not ready|evidence|input.csv", html)


def test_one_step_of_a_funnel_can_be_published(cli, source):
    words = ("build", source(FUNNEL), "--ll144", "--report", "page.html")
    assert cli(*words, "--report-step", "Offered").exit_code == 2
    assert [path.name for path in Path().iterdir()] == ["input.csv"]
    assert "--report-step" in cli(*words).stderr
    assert Path("page.html").read_text("utf-8").count("<article>") == 2
    assert "--report-step" not in cli(*words, "--report-step", "screened").stderr
    assert "Hired" not in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    "words", [["page.pdf"], ["missing/page.html"], ["folder.html"], ["mine.html"], ["t.html", "--trace", "t.html"]]
)
def test_a_bad_path_is_refused_before_the_work(cli, source, words):
    Path("folder.html").mkdir()
    source("mine", "mine.html")
    result = cli("build", source("nothing to read"), "--report", *words)
    assert result.exit_code == 2
    assert ("--report" in result.stderr, " -o" in result.stderr) == (True, False)
    assert sorted(path.name for path in Path().iterdir()) == ["folder.html", "input.csv", "mine.html"]


def test_only_an_untouched_report_is_replaced_and_never_an_input(cli, source):
    words = ("build", source(WORKED), "--report", "page.html")
    assert [cli(*words).exit_code for _ in range(2)] == [0, 0]
    edited = Path("page.html").read_bytes().replace(b"Verdict", b"Our view")
    Path("page.html").write_bytes(edited)
    assert (cli(*words).exit_code, Path("page.html").read_bytes()) == (2, edited)
    assert cli(*words, "--force").exit_code == 0
    Path("link.html").hardlink_to("input.csv")
    assert "never replaced" in cli("build", "input.csv", "--report", "link.html", "--force").stderr
    with pytest.raises(sheetaudit.InputError, match="never replaced"):
        sheetaudit.audit("input.csv").to_html("link.html", force=True)


def test_a_build_without_a_report_loads_no_templates(source):
    program = "import sys, sheetaudit; sheetaudit.audit(sys.argv[1]); assert 'jinja2' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, source(WORKED)], cwd=samples.ROOT, check=True)
