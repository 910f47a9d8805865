"""Reading and typing into workbooks with openpyxl, which the product does not use."""

import zipfile

import openpyxl
import pytest

import sheetaudit

WORKED = "Group,Applicants,Selected\nA,800,312\nB,500,160\nC,300,84\nD,120,42\n"
APEX = "Sex,Applied,Screened,Interviewed,Offered,Hired\nMen,240,80,26,7,6\nWomen,160,40,14,5,4\n"
INPUTS_PASS = "Input check: the counts hold no contradiction"


def as_csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header.split(","), *rows])


def record(audit, table="impact", **keys):
    (found,) = [each for each in audit.to_dict()[table] if keys.items() <= each.items()]
    return found


def counts(audit, **keys):
    """Each group's (applicants, selected)."""
    records = [each for each in audit.to_dict()["impact"] if keys.items() <= each.items()]
    return {each["group"]: (each["applicants"], each["selected"]) for each in records}


def tables(audit):
    return {name: found for name, found in audit.to_dict().items() if name not in ("notes", "rows")}


def values(path):
    return openpyxl.load_workbook(path, data_only=True)


def formula_values(path):
    stored = values(path)
    cells = ((sheet.title, cell) for sheet in openpyxl.load_workbook(path) for row in sheet.iter_rows() for cell in row)
    found = {
        (name, cell.coordinate): stored[name][cell.coordinate].value for name, cell in cells if cell.data_type == "f"
    }
    return {where: "" if value is None else value for where, value in found.items()}


def assert_same_results(first, second, edited=False):
    """Every formula gives the same in both, but for the notice that counts were `edited`."""
    ours, theirs = formula_values(first), formula_values(second)
    assert ours.keys() == theirs.keys()
    for where, value in ours.items():
        if not (edited and (where[0] == "As built" or str(value).startswith(INPUTS_PASS))):
            expected = value if isinstance(value, str) else pytest.approx(value, rel=1e-7, abs=1e-9)
            assert theirs[where] == expected, (first.name, where)


def typed(path, changes, name=None):
    """A copy with new values, by "Sheet!A1" or by an address on the first sheet."""
    book = openpyxl.load_workbook(path)
    for where, value in changes.items():
        sheet, _, address = where.rpartition("!")
        book[sheet or book.sheetnames[0]][address] = value
    target = path.with_name(name or f"typed_{path.name}")
    book.save(target)
    return target


def block(sheet, top, rows, left=1):
    """The changes that type `rows` from row `top` on."""
    letter = openpyxl.utils.get_column_letter
    return {f"{sheet}!{letter(c)}{r}": value for r, row in enumerate(rows, top) for c, value in enumerate(row, left)}


def find(sheet, text):
    return next(cell for row in sheet.iter_rows() for cell in row if cell.value == text)


def table_under(sheet, heading):
    """The rows under the first header at or below `heading`, by name and then by column."""
    rows = list(sheet.iter_rows(min_row=find(sheet, heading).row, values_only=True))
    start = next(at for at, row in enumerate(rows) if row[1] is not None)
    end = next(at for at, row in enumerate([*rows, [None]]) if at > start and row[0] is None)
    width = [*rows[start], None].index(None, 1)  # single cells may stand further to the right
    return {row[0]: dict(zip(rows[start][:width], row[:width], strict=True)) for row in rows[start + 1 : end]}


def text_of(sheet):
    return "\n".join(str(value) for row in sheet.iter_rows(values_only=True) for value in row if value is not None)


def everything_in(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def rewritten(path, change, name="rewritten.xlsx"):
    """A copy with change(member's name, its XML) applied, which keeps the stored values."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(path.with_name(name), "w") as target:
        for member in source.namelist():
            target.writestr(member, change(member, source.read(member).decode()))
    return path.with_name(name)


def questions(path, **options):
    with pytest.raises(sheetaudit.InputError) as error:
        sheetaudit.audit(path, **options)
    assert error.value.questions, str(error.value)
    return error.value.questions
