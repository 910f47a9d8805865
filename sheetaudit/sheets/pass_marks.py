"""Sheet."""

from sheetaudit.sheets.plan import Plan


def place(plan: Plan) -> None:
    raise NotImplementedError
