"""A wrong value in any formula that a reader sees fails the build, in every kind of workbook.

What a reader sees is taken from the written file, so nothing here knows a sheet, or trusts the build's own list.
"""

import io
import random
import re
import zipfile
from collections import defaultdict
from decimal import Decimal
from functools import cache
from html import unescape
from typing import NamedTuple
from unittest.mock import patch

import openpyxl
import pytest
import samples
from openpyxl.utils.cell import range_to_tuple

from sheetaudit import VerificationError, building
from sheetaudit.blanks import BLANKS
from sheetaudit.comparison import Comparison
from sheetaudit.model.study import Study
from sheetaudit.workbook.engine import Engine
from sheetaudit.workbook.references import Area, Run

KINDS = [*samples.SAMPLES, *BLANKS]
# A bound, as in "p < 0.0001", is still true with a larger figure.
FIGURE = re.compile(r"(?<![\d.,])(?<!< )\d+(?:,\d{3})*(?:\.\d+)?")


class Checked(NamedTuple):
    """What a build that passed had in hand. A cell is (sheet, row, column), counted from zero."""

    study: Study
    engine: Engine
    comparison: Comparison
    claims: dict  # by the cells that they cover
    in_sight: dict  # the value of each formula that readers see


@cache
def checked(kind):
    with patch.object(building, "Comparison", wraps=Comparison) as spy:
        built = building.build(BLANKS[kind]) if kind in BLANKS else samples.audit(kind)._built
    manifest, engine, results = spy.call_args.args
    claims = defaultdict(list)
    for claim in manifest.claims:
        for row in range(claim.area.height):
            claims[claim.area.sheet, claim.area.top + row, claim.area.left].append(claim)
    in_sight = {cell: engine.value(*cell) for cell in formulas_in_sight(built.workbook)}
    return Checked(built.study, engine, Comparison(manifest, engine, results), dict(claims), in_sight)


def formulas_in_sight(workbook):
    """Each formula in a print area or behind a chart. A sheet with no print area prints whole."""
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    areas = [(sheet, area) for sheet in book for area in printed_areas(sheet)]
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        charts = "".join(archive.read(name).decode() for name in archive.namelist() if name.startswith("xl/charts/"))
    for reference in re.findall(r"<c:f>([^<]+)</c:f>", charts):
        name, corners = range_to_tuple(unescape(reference))
        areas.append((book[name], corners))
    return [
        (sheet.title, cell.row - 1, cell.column - 1)
        for sheet, (left, top, right, bottom) in areas
        for row in sheet.iter_rows(top, bottom, left, right)
        for cell in row
        if cell.data_type == "f"
    ]


def printed_areas(sheet):
    ranges = re.findall(r"!([$\w:]+)", sheet.print_area or "") or [sheet.dimensions]
    return list(map(openpyxl.utils.range_boundaries, ranges))


def wrong_values(value):
    if isinstance(value, float):
        yield "a wrong number", value + max(abs(value), 1) / 1000
        yield "no number", ""
        return
    yield "a wrong verdict", "Flag" if value == "OK" else "OK"
    yield "a number for words", 0.0
    if len(words := (value or "").split(" ")) > 1:
        yield "a wrong word", " ".join([*words[:-1], "never"])
    for figure in FIGURE.finditer(value or ""):
        yield "a wrong figure in a sentence", value[: figure.start()] + next_up(figure[0]) + value[figure.end() :]


def next_up(figure):
    """One more in its last place, or two in a sixth, since a ratio at the line is rounded down to that."""
    places = len(figure.partition(".")[2])
    step = Decimal(2 if places == 6 else 1).scaleb(-places)
    return format(Decimal(figure.replace(",", "")) + step, ",f" if "," in figure else "f")


def mutations(build):
    """Wrong values for every cell, and each sentence swapped with the one under it."""
    for cell, value in build.in_sight.items():
        yield from ((name, {cell: wrong}) for name, wrong in wrong_values(value))
    sentences = {cell: value for cell, value in build.in_sight.items() if len(str(value).split()) > 8}
    for (sheet, row, column), sentence in sentences.items():
        below = (sheet, row + 1, column)
        if sentences.get(below, sentence) != sentence:
            yield "two sentences swapped", {(sheet, row, column): sentences[below], below: sentence}


def is_caught(build, planted):
    """Only the claims on these cells are run, and no other cell follows them, which is the hardest case."""
    column, claims = build.engine.column, [claim for cell in planted for claim in build.claims.get(cell, [])]

    def with_planted(area):
        return [planted.get((area.sheet, row, area.left), value) for row, value in enumerate(column(area), area.top)]

    with patch.object(build.engine, "column", with_planted):
        return any(build.comparison.mismatches(claims))


@pytest.mark.parametrize("kind", KINDS)
def test_the_check_catches_a_wrong_value_in_every_formula_in_sight(kind):
    build = checked(kind)
    assert [str(Area(*cell)) for cell in build.in_sight if cell not in build.claims] == []
    assert list(build.comparison.mismatches()) == []
    tried = list(mutations(build))
    assert len(tried) > 100
    assert {name for name, _ in tried} >= {"a wrong number", "a wrong word", "a wrong figure in a sentence"}
    assert [(name, planted) for name, planted in tried if not is_caught(build, planted)] == []


def test_the_order_of_findings_is_among_what_is_mutated():
    findings = set(samples.audit("apex_funnel").findings)
    swaps = (planted for name, planted in mutations(checked("apex_funnel")) if name == "two sentences swapped")
    assert any(set(planted.values()) <= findings for planted in swaps)


def refusal_with(study, change):
    """Why the build fails once `change` has had its way with the laid-out book and the manifest."""
    book, manifest = building.lay_out(study)
    change(book, manifest)
    with patch.object(building, "lay_out", lambda *_: (book, manifest)), pytest.raises(VerificationError) as error:
        building.build(study)
    return str(error.value)


def rewrite(cell, formula):
    """A change to one cell's formula, in which @ stands for the old one."""

    def change(book, _):
        sheet = book.sheet(cell[0])
        run, style = sheet.run_at(cell[1:]), sheet.style_at(cell[1:])
        formulas = run.formulas()
        formulas[cell[1:]] = formula.replace("@", formulas[cell[1:]].removeprefix("="))
        sheet.runs.remove(run)
        sheet.runs += [Run(*at, 1, text, ()) for at, text in formulas.items()]
        sheet.styles |= dict.fromkeys(formulas, style)

    return change


def showing(build, is_wanted):
    return [cell for cell, value in build.in_sight.items() if is_wanted(value)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_formula_fails_the_whole_build(kind):
    build = checked(kind)
    cell = random.Random(kind).choice(showing(build, lambda value: isinstance(value, float)))
    assert "failed its check" in refusal_with(build.study, rewrite(cell, "=(@)+1"))


@pytest.mark.parametrize(
    ("is_wanted", "formula"),
    [
        (lambda value: value == "Flag", '="OK"'),
        (lambda value: isinstance(value, str) and "400" in value, '=SUBSTITUTE(@,"400","401")'),
        (lambda value: isinstance(value, str) and "0.750" in value, '=SUBSTITUTE(@,"0.750","0.850")'),
        (lambda value: value == "", "=1/0"),
    ],
    ids=["a fixed verdict", "a count in a sentence", "a ratio in a sentence", "an error"],
)
def test_wrong_words_fail_the_whole_build_on_each_sheet(is_wanted, formula):
    build = checked("apex_funnel")
    one_a_sheet = {cell[0]: cell for cell in showing(build, is_wanted)}
    assert one_a_sheet
    for cell in one_a_sheet.values():
        assert "failed its check" in refusal_with(build.study, rewrite(cell, formula)), cell


def test_a_formula_in_sight_that_nothing_checks_fails_the_build():
    build = checked("worked_example")
    (claim,) = build.claims[next(iter(build.in_sight))]
    assert f"{claim.area} is shown" in refusal_with(build.study, lambda book, _: book.claims.remove(claim))


def test_a_figure_that_the_evaluator_lacks_fails_the_build():
    def invent(_, manifest):
        manifest.claims.append(manifest.claims[0]._replace(field="invented", wording=""))

    assert "the evaluator has no invented" in refusal_with(checked("worked_example").study, invent)
