"""The recipe for an analysis in docs/design.md, carried out on a copy of the package."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from helpers import APEX, table_under, text_of, values
from samples import ROOT

PAGE = (ROOT / "docs" / "design.md").read_text("utf-8")
RECIPE = dict(re.findall(r"```python\n# (sheetaudit/\S+)\n(.*?)```", PAGE, re.DOTALL))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def extended(tmp_path):
    """Runs the command line of a sheetaudit that has the recipe's analysis."""
    shutil.copytree(ROOT / "sheetaudit", tmp_path / "sheetaudit")
    modules = dict(RECIPE)
    line = modules.pop("sheetaudit/analyses.py").strip()
    edit(tmp_path / "sheetaudit" / "analyses.py", "\nANALYSES = [\n", f"\nANALYSES = [\n    {line},\n")
    for name, code in modules.items():
        (tmp_path / name).write_text(code, "utf-8")
    command = [sys.executable, "-m", "sheetaudit"]
    return lambda *words: subprocess.run([*command, *words], cwd=tmp_path, capture_output=True, text=True)


def test_the_recipe_is_two_modules_and_one_line():
    assert list(RECIPE) == ["sheetaudit/evaluator/shares.py", "sheetaudit/sheets/shares.py", "sheetaudit/analyses.py"]
    assert RECIPE["sheetaudit/analyses.py"].count("\n") == 1


@pytest.mark.parametrize("options", [[], ["--spare", "2"]], ids=["plain", "spare rows"])
def test_the_analysis_is_built_published_and_verified(extended, source, tmp_path, options):
    built = extended("build", source(APEX), "--json", *options)
    assert built.returncode == 0, built.stderr
    shares = {(each["stage"], each["group"]): each for each in json.loads(built.stdout)["shares"]}
    assert shares["Screened", "Women"]["selected_share"] == pytest.approx(40 / 120)
    book = values(tmp_path / "input_audit.xlsx")
    women = table_under(book["Shares"], "Sex: Screened")["Women"]
    assert [women["Of applicants"], women["Of selected"]] == pytest.approx([160 / 400, 40 / 120])
    assert "Of selected" in text_of(book["Formulas"])
    assert "no problems" in extended("verify", "input_audit.xlsx").stdout


def test_a_share_of_nobody_is_undefined(extended, source):
    built = extended("build", source("Sex,Applied,Interviewed,Hired\nMen,50,9,0\nWomen,40,8,0\n"), "--json")
    assert built.returncode == 0, built.stderr
    assert None in [each["selected_share"] for each in json.loads(built.stdout)["shares"]]


def test_the_analysis_is_checked(extended, source, tmp_path):
    edit(tmp_path / "sheetaudit" / "sheets" / "shares.py", "{selected}/SUM(", "{selected}/MAX(")
    built = extended("build", source(APEX))
    assert (built.returncode, "Shares!" in built.stderr) == (1, True), built.stderr
