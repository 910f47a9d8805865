"""Imports run one way, and the two statements of the method share no arithmetic."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest
from samples import OUTPUTS, ROOT

PACKAGE = ROOT / "sheetaudit"
BASE = {"background", "errors", "model", "stopping"}
MAY_IMPORT = {
    "errors": {"model"},
    "model": BASE,
    "analyses": BASE,
    "evaluator": BASE | {"analyses"},
    "workbook": BASE,
    "sheets": BASE | {"analyses", "workbook"},
    "inputs": BASE | {"workbook"},
    "comparison": BASE | {"evaluator", "workbook"},
    "published": BASE | {"analyses", "evaluator", "workbook", "comparison"},
    "trial": BASE | {"workbook"},
    "report": BASE | {"workbook"},
    "building": BASE | {"report", "evaluator", "workbook", "sheets", "comparison", "published", "trial"},
    "stored": BASE | {"workbook", "inputs"},
    "verification": BASE | {"evaluator", "workbook", "inputs", "comparison", "stored"},
    "app": BASE | {"api", "building", "draft", "examples", "inputs", "stored", "studies", "verification"},
}


def parts_imported(code, package):
    """The parts of sheetaudit that code in `package` imports, in any form and at any depth."""
    names = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    # The package itself counts as a part, which none may import: it would bring in the whole interface.
    return {name.split(".")[:2][-1] for name in names if name.split(".")[0] == "sheetaudit"}


def imports_of(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert files
    found = (parts_imported(file.read_text("utf-8"), ".".join(file.parent.relative_to(ROOT).parts)) for file in files)
    return set().union(*found) - {part}


@pytest.mark.parametrize(
    "code",
    [
        "import sheetaudit.sheets.plan as plan",
        "from sheetaudit import sheets",
        "from sheetaudit.sheets.plan import Plan",
        "from .. import sheets",
        "from ..sheets.plan import Plan",
        "def later():\n    from ..sheets import lay_out",
    ],
)
def test_every_form_of_import_is_seen(code):
    assert parts_imported(f"import json\n{code}", "sheetaudit.evaluator") == {"sheets"}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    assert imports_of(part) - MAY_IMPORT[part] == set()


def test_every_folder_has_a_rule():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= MAY_IMPORT.keys()


@pytest.mark.parametrize("part", ["evaluator", "verification"])
def test_no_chain_of_imports_leads_to_the_sheets(part):
    reached, waiting = set(), {part}
    while waiting:
        reached |= waiting
        waiting = set().union(*map(imports_of, waiting)) - reached
    assert "sheets" not in reached


def test_verifying_a_workbook_loads_no_layout():
    """An analysis is imported by name, which the source does not show."""
    program = "import sys, sheetaudit; assert sheetaudit.verify(sys.argv[1]).ok; print(*sys.modules)"
    words = [sys.executable, "-c", program, OUTPUTS / "apex_funnel.xlsx"]
    loaded = subprocess.run(words, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split()
    assert ("sheetaudit.evaluator" in loaded, "sheetaudit.sheets" in loaded) == (True, False)
