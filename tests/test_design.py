"""Imports run one way, and the two statements of the method share no arithmetic."""

import ast

import pytest
from samples import ROOT

BASE = {"errors", "model", "stopping"}
MAY_IMPORT = {
    "errors": {"model"},
    "model": BASE,
    "evaluator": BASE,
    "workbook": BASE,
    "sheets": BASE | {"workbook"},
    "inputs": BASE | {"workbook"},
    "comparison": BASE | {"evaluator", "workbook"},
    "building": BASE | {"evaluator", "workbook", "sheets", "comparison", "results"},
    "stored": BASE | {"workbook", "inputs"},
    "verification": BASE | {"evaluator", "workbook", "sheets", "inputs", "comparison", "stored"},
}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    package = ROOT / "sheetaudit"
    files = [*package.glob(f"{part}.py"), *package.glob(f"{part}/**/*.py")]
    assert files
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name in (f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".") for alias in node.names):
                assert name[0] != "sheetaudit" or name[1] in {part, *MAY_IMPORT[part]}, ".".join(name)
