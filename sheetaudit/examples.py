"""The sample inputs and blank workbooks, for an installed copy."""

from pathlib import Path

from sheetaudit.workbook.save import save

_PACKAGE = Path(__file__).parent
# A wheel holds them inside the package, and a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


def copy_examples(folder: Path) -> list[str]:
    """What became of each file. One that is already there may have been typed into, and is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    done = []
    for source in sorted(TEMPLATES.iterdir()):
        target = folder / source.name
        if target.exists():
            done.append(f"{target} (already there, and kept)")
        else:
            save(source.read_bytes(), target)
            done.append(str(target))
    return done
