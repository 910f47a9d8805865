"""Decisions as lines of a TOML file."""

from typing import Any

import tomli_w


def toml_line(key: str, value: Any) -> str:
    """A list stays on one line, so that one # comments it out."""
    if isinstance(value, list | tuple):
        return f"{key} = [{', '.join(toml_line('item', item).removeprefix('item = ') for item in value)}]"
    return tomli_w.dumps({key: value}).rstrip()
