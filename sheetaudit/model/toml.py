"""Decisions as lines of a TOML file."""

import json
from typing import Any


def toml_line(key: str, value: Any) -> str:
    # JSON's strings, numbers, booleans and lists of them are TOML too.
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
