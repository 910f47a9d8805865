"""A copy of a workbook without what IronCalc stumbles over. None of it bears on a formula of ours."""

import io
import re
import zipfile
from pathlib import Path

_IN_SHEETS = re.compile(
    # A what-if table, whose values stay.
    rb'<f [^>]*t="dataTable"[^>]*(?:/>|>\s*</f>)'
    # openpyxl saves an empty cell as a number with no value, which would be read as 0. A missing count is not 0.
    rb'| t="n"(?=\s*(?:/>|></c>))'
)
_COMMENTS = re.compile(rb'<Relationship [^>]*Type="[^"]*/comments"[^>]*/>')
_SUPERSCRIPT = re.compile(rb"<vertAlign [^>]*/>")  # IronCalc says on standard output that it does not know this


def plain_package(path: Path) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".rels"):
                content = _COMMENTS.sub(b"", content)
            elif name.endswith("styles.xml"):
                content = _SUPERSCRIPT.sub(b"", content)
            elif name.startswith("xl/worksheets/"):
                content = _IN_SHEETS.sub(b"", content)
            target.writestr(name, content)
    return copy.getvalue()
