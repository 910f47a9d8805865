import re
import shlex
import shutil
import sqlite3
import tomllib

import pandas as pd
from helpers import counts
from samples import ROOT, TEMPLATES

import sheetaudit
from sheetaudit import published
from sheetaudit.cli import commands
from sheetaudit.model.decisions import Decisions

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
README, REFERENCE, INPUTS = (PAGES[ROOT / name] for name in ("README.md", "docs/reference.md", "docs/inputs.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_readmes_examples_run(cli, tmp_path):
    shutil.copytree(TEMPLATES, tmp_path / "templates")
    lines = [line.removeprefix("python -m ") for block in blocks(README, "sh") for line in block.splitlines()]
    examples = [shlex.split(line)[1:] for line in lines if line.startswith("sheetaudit ")]
    assert len(examples) > 5
    for words in examples:
        assert cli(*words).exit_code == 0, words
    for block in blocks(README, "python"):
        exec(block, {})
    assert (tmp_path / "audit.xlsx").exists()


def test_commands_survive_being_pasted():
    """Windows PowerShell 5.1 has no &&, and zsh takes a pasted comment for a command."""
    for path, page in PAGES.items():
        for block in blocks(page, "sh"):
            assert not re.search(r"&&|#|'", block), path.name


def test_ci_runs_the_readmes_test_command():
    assert blocks(README, "sh")[1] in (ROOT / ".ci" / "run").read_text()


def test_every_command_option_and_result_field_is_documented():
    for name, command in commands.commands.items():
        assert f"sheetaudit {name}" in REFERENCE
        for flag in (flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")):
            assert re.search(rf"{flag}[ `\]]", REFERENCE), flag
    for name, table in published.tables().items():
        (row,) = [line for line in REFERENCE.splitlines() if line.startswith(f"| `{name}` |")]
        assert re.findall(r"`(\w+)`", row)[1:] == [field.rstrip("_") for field in table.fields]


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / target).exists(), (path.name, target)


def test_the_decisions_file_and_the_group_by_work():
    assert Decisions().updated(tomllib.loads(blocks(INPUTS, "toml")[0])).furthest == "Last Stage"
    people = pd.DataFrame({"requisition": "R1", "sex": ["Male", "Male", "Female"], "race": "Asian", "hired": [1, 1, 0]})
    warehouse = sqlite3.connect(":memory:")
    people.assign(applied_on="2026-02-01").to_sql("applications", warehouse)
    grouped = pd.read_sql(blocks(INPUTS, "sql")[0].replace("DATE ", ""), warehouse)
    result = sheetaudit.audit(grouped, count="people", by="requisition")
    assert counts(result, attribute="sex") == {"Female": (1, 0), "Male": (2, 2)}
