"""The app from end to end, in Chromium. With APP_SHOTS set to a folder, each screen is saved there as a picture."""

import os
import re
import tomllib
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from running_app import running
from samples import OUTPUTS

import sheetaudit

expect.set_options(timeout=30_000)
LONG = "Native Hawaiian or Other Pacific Islander <b>or</b> another very long label that goes on and on"
EXPORT = f"Race,Hired\nWhite,Yes|60\nWhite,No|40\nBlack,Yes|30\nBlack,No|70\n{LONG},Yes|10\n{LONG},No|10\n"
LAYOFF = "Sex,Selected\nMale,Yes|10\nMale,No|190\nFemale,Yes|50\nFemale,No|150\n"


@pytest.fixture(scope="module")
def address(chromium, tmp_path_factory):
    with running(tmp_path_factory.mktemp("app")) as app:
        yield app.address


@pytest.fixture
def page(chromium, address):
    """No page may ask another address for anything, break its own policy or fail in its script."""
    context, faults = chromium.new_context(viewport={"width": 1100, "height": 800}), []
    page = context.new_page()
    page.set_default_timeout(20_000)
    page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(address)
    yield page
    context.close()
    assert faults == []


def look(page, name):
    """Nothing spills out of a narrow window, and no option's name shows."""
    assert not re.search(r"--[a-z]", page.inner_text("main"))
    for width, suffix in ((380, "_narrow"), (1100, "")):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("APP_SHOTS"):
            page.screenshot(path=Path(folder, f"{name}{suffix}.png"), full_page=True)


def arrive(page, heading):
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_load_state()


def press(page, name, heading):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()
    arrive(page, heading)


def add(page, *paths):
    with page.expect_navigation():
        page.get_by_label("Choose files").set_input_files(paths)
    arrive(page, "Your files")


def download(page, what, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=f"Download the {what}").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def cells(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_a_clean_export_is_dropped_and_audited(page, source, tmp_path):
    export = source(EXPORT)
    look(page, "start")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'input.csv')); return data }",
        export.read_text(),
    )
    page.dispatch_event("form.drop", "drop", {"dataTransfer": dropped})
    arrive(page, "Your files")
    press(page, "Continue", "The verdict")
    expect(page.locator(".verdict")).to_have_text(sheetaudit.audit(export).verdict)
    expect(page.locator(".facts")).to_contain_text(LONG)
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("Black")
    look(page, "result")
    assert sheetaudit.verify(download(page, "workbook", tmp_path)).ok


def test_a_layoff_is_asked_about_and_the_answer_can_be_changed(page, source, tmp_path):
    add(page, source(LAYOFF, "layoff list.csv"))
    press(page, "Continue", "1 question")
    expect(page.get_by_role("row", name="Yes 60")).to_be_visible()
    press(page, "Continue", "1 question")
    expect(page.locator("fieldset").get_by_role("alert")).to_have_text("Choose an answer.")
    look(page, "questions")
    sides = []
    for at in (0, 1):
        page.get_by_role("radio").nth(at).focus()
        page.keyboard.press("Space")
        page.keyboard.press("Enter")
        arrive(page, "The verdict")
        sides += tomllib.loads(download(page, "decisions", tmp_path).read_text())["selected"]
        page.go_back()
        arrive(page, "Your answers")
        expect(page.get_by_role("radio").nth(at)).to_be_checked()
    assert sides == ["Yes", "No"]


def test_two_files_are_joined_and_the_decisions_give_the_same_workbook(page, source, tmp_path, cli):
    races = ["White", "Black", "Asian"]
    decided = "".join(f"{at},{'Hired' if at % 7 < 1 + at % 3 else 'Rejected'}\n" for at in range(1000, 1600))
    people = source(f"Candidate ID,Status\n{decided}", "applicants.csv")
    groups = source("Candidate ID,Race\n" + "".join(f"{at},{races[at % 3]}\n" for at in range(1000, 1590)), "eeo.csv")
    add(page, groups, people)
    expect(page.get_by_role("group", name="eeo.csv").get_by_label("Demographics to join")).to_be_checked()
    look(page, "files")
    press(page, "Continue", "The verdict")

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Merge or rename 1").select_option("Race:Asian")
    page.get_by_label("Counted as 1").fill("Asian American")
    page.get_by_text("Rules and sheets").click()
    page.get_by_role("textbox", name="Flag ratios below").fill("eighty")
    press(page, "Apply", "Settings")
    expect(page.locator("#threshold").get_by_role("alert")).to_contain_text("must be a number")
    look(page, "settings")
    page.get_by_role("textbox", name="Flag ratios below").fill("0.9")
    press(page, "Apply", "The verdict")
    expect(page.locator(".facts")).to_contain_text("Asian is counted as Asian American")

    workbook, decisions = download(page, "workbook", tmp_path), download(page, "decisions", tmp_path)
    assert cli("build", people, "--decisions", decisions, "-o", "again.xlsx").exit_code == 0
    assert cells(workbook) == cells(tmp_path / "again.xlsx")


def test_a_bad_file_is_explained_and_replaced(page, source):
    add(page, source(b"PK\x03\x04 cut short", "a_very_long_name_" * 6 + ".xlsx"))
    expect(page.locator("fieldset").get_by_role("alert")).to_contain_text("cut short or damaged")
    look(page, "bad_file")
    press(page, "Remove", "Your files")
    page.evaluate("document.querySelector('form.drop').dataset.limit = 10")
    page.get_by_label("Choose files").set_input_files(source(EXPORT))
    expect(page.locator("form.drop").get_by_role("alert")).to_contain_text("more than 2 GB")
    page.reload()
    add(page, source(EXPORT))
    press(page, "Continue", "The verdict")


def test_a_workbook_is_verified_and_built_again(page):
    add(page, OUTPUTS / "worked_example.xlsx")
    press(page, "Continue", "Verification")
    expect(page.locator(".verdict")).to_contain_text("no problems")
    look(page, "verified")
    press(page, "Build it again", "The verdict")


def test_details_reach_the_page_to_post(page, tmp_path):
    press(page, "Local Law 144", "The verdict")
    expect(page.get_by_text("not ready to post")).to_be_visible()
    look(page, "local_law_144")
    page.get_by_label("Employer and tool").fill("Apex & <Sons>")
    press(page, "Put these in", "The verdict")
    assert "Apex &amp; &lt;Sons&gt;" in download(page, "report", tmp_path).read_text("utf-8")


def test_a_sample_shows_progress(page):
    press(page, "An applicant export", "Working")
    expect(page.get_by_role("progressbar")).to_be_visible()
    if folder := os.environ.get("APP_SHOTS"):
        page.screenshot(path=Path(folder, "working.png"))
    arrive(page, "The verdict")
    look(page, "sample")
    page.get_by_role("link", name="Settings").click()
    arrive(page, "Settings")
    before = page.locator("[name=revision]").first.input_value()
    press(page, "Apply", "The verdict")
    assert page.locator("[name=revision]").first.input_value() == before  # an untouched form changes nothing
