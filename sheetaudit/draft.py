"""A commented decisions file. What the input settles is set, and what it leaves open is asked."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sheetaudit import inputs
from sheetaudit.errors import InputError, listed, plural, quoted
from sheetaudit.inputs import availability
from sheetaudit.inputs.files.sources import open_tables
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people.listing import values_of
from sheetaudit.inputs.reading import privacy
from sheetaudit.inputs.reading.labels import spellings
from sheetaudit.inputs.vocabulary import headers
from sheetaudit.inputs.vocabulary.dates import looks_like_date
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model.decisions import OPTIONS, SETTINGS, repeats
from sheetaudit.model.questions import Question
from sheetaudit.model.toml import toml_line
from sheetaudit.studies import Inputs

_MOST_VALUES, _WIDTH = 30, 116
_OFFERS = {
    "date": (Header.DATE, "With from and to, audit one cohort."),
    "period": (Header.PERIOD, "Show whether the gaps are narrowing or widening."),
    "by": (Header.STRATUM, "Compare like with like, within each of these."),
    "score": (Header.SCORE, "Audit a tool's score. Add cutoff for a pass mark."),
}


def draft(given: Inputs, folder: Path) -> str:
    """`folder` is where the file will be, from which the path of a joined file starts."""
    if given.workbook:
        raise InputError(
            f"{given.workbook.name} is a sheetaudit workbook. It holds its decisions: pass it to --decisions."
        )
    request = given.request
    table = open_tables(given.sources, request.decisions)
    joined = None if given.join is None else inputs.open_joined(given.join, request)
    reading = inputs.examine(table, request, joined)
    settled = request.decisions.given() | reading.recognized
    if joined:
        settled["join"] = Path(os.path.relpath(given.join, folder)).as_posix()
    # An option would vouch for a reading that is still in question.
    if any(
        {"outcome", "stages", "furthest", "event"} & answer.options.keys()
        for q in reading.questions
        for answer in q.answers
    ):
        settled = {
            key: value for key, value in settled.items() if key not in ("outcome", "stages", "furthest", "event", "id")
        }
    lines = _comment(f"Decisions for {table.name}. A line that starts with # is ignored: remove the # to use it.")
    for key, value in settled.items():
        lines += ["", *_comment(OPTIONS[key].metadata["about"]), toml_line(key, value)]
    if reading.questions:
        lines += ["", *_comment("Choose one answer to each question. A key may stand only once, so join its lists.")]
    for question in reading.questions:
        lines += ["", *_asked(question)]
    keys = availability.OPTIONS if availability.holds_availability(table, request.decisions) else tuple(OPTIONS)
    lines += [*_offers(table, settled, keys), "", *_other_options(settled, keys)]
    return "\n".join([*lines, "", *_columns(table), ""])


def as_used(options: Mapping[str, Any], recognized: Mapping[str, Any]) -> str:
    """The decisions behind one workbook. What was only recognized is left to be recognized in the next file too."""
    lines = _comment("Decisions for sheetaudit. Drop this file into the app with an export, or pass it to --decisions.")
    for key, value in options.items():
        lines += ["", *_comment(OPTIONS[key].metadata["about"]), toml_line(key, value)]
    if unasked := [f"# {toml_line(key, value)}" for key, value in recognized.items() if key not in options]:
        lines += ["", "# Recognized without being told. Remove a # to insist on it.", *unasked]
    return "\n".join([*lines, ""])


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=f"# {indent}", subsequent_indent=f"# {indent}{indent}")


def _asked(question: Question) -> Iterator[str]:
    text, *evidence = question.lines()
    for line in (f"CONFIRM: {text}", *evidence):
        yield from _comment(line)
    for answer in question.answers:
        yield from _comment(f"{answer.meaning}:", "  ")
        yield from (f"# {toml_line(key, value)}" for key, value in answer.options.items())


def _offers(table: Table, settled: Mapping[str, Any], keys: Sequence[str]) -> Iterator[str]:
    for key, (kind, why) in _OFFERS.items():
        titles = [table.title(at) for at in table.of_kind(kind) if table.sampled(at)]
        if titles and key in keys and key not in settled:
            others = f" Or: {listed(titles[1:])}." if len(titles) > 1 else ""
            yield from ["", *_comment(why + others), f"# {toml_line(key, titles[0])}"]


def _other_options(settled: Mapping[str, Any], keys: Sequence[str]) -> Iterator[str]:
    yield "# Other options"
    for key, option in OPTIONS.items():
        example: Any = option.metadata["metavar"] or True
        if option.name in SETTINGS:
            example = float(example) if "." in example else int(example)
        elif repeats(option):
            example = [example]
        if key in keys and key not in settled:
            yield f"# {toml_line(key, example):<36} # {option.metadata['about']}"


def _columns(table: Table) -> Iterator[str]:
    yield "# The columns, with their values and rows where there are few"
    columns = table.where(bool)
    seen = values_of(table, [at for at in columns if has_few_values(table.header[at], table.sampled(at))])
    for at in columns:
        yield from _comment(f"{table.title(at)}: {_in_words(seen[at])}" if at in seen else table.title(at), "  ")


def has_few_values(title: str, sampled: Sequence[str]) -> bool:
    """Values that seldom repeat may be about single people, and are never listed."""
    if headers.names_people(title) or any(map(looks_like_date, sampled[:20])):
        return False
    return len(set(sampled)) <= min(2 * _MOST_VALUES, max(2, len(sampled) // 3))


def _in_words(seen: Mapping[str, int]) -> str:
    totals: Counter[str] = Counter()
    for value, name in spellings(seen).items():
        totals[name] += seen[value]
    private = privacy.unquotable(totals)
    shown = [value for value, _ in totals.most_common() if value not in private][:_MOST_VALUES]
    parts = [f"{quoted(value) if value else '(blank)'} {totals[value]:,}" for value in shown]
    if len(totals) > len(shown):
        parts.append(plural(len(totals) - len(shown), "rare value"))
    return ", ".join(parts)
