"""The words of a report's totals and notes."""

import re

from sheetaudit.model.text import words

_PEOPLE = (
    r"groups|applicants|applications|candidates|categories|people|employees|races|sexes|genders|ages|records?|rows"
)
_TOTAL = (
    rf"(?:grand |sub ?|overall |report )?totals?(?: (?:{_PEOPLE}|all|of|count|number|n|\d+))*"
    rf"|overall|sum|everyone|combined|all(?: (?:{_PEOPLE}|combined))*|both(?: sexes)?"
)
_EVERYONE = r"(?:entire |whole )?(?:company|organi[sz]ation|workforce|firm|pool)(?: ?wide)?|null"
_WIDE = r"all (?!others?\b).+|.*\b(?:overall|consolidated|enterprise|\w*wide|ytd|full year|(?:last|past) \d+)\b.*"
_NOT_ACTUAL = (
    r"\b(?:targets?|goals?|plan|planned|budget(?:ed)?|forecast|projected|projection|estimated?|expected|benchmark"
    r"|average|avg|mean|median|variance|change|difference|revised|restated|corrected|draft|preliminary|original"
    r"|(?:prior|previous|last) (?:year|period|quarter|month))\b"
)
_STATISTIC = r"(?:overall )?(?:average|avg|mean|median|max|maximum|min|minimum|count|std ?dev)"
_OF_SCORES = (
    r"(?:(?:class|group|overall) )?(?:average|avg|mean|median|highest|lowest|maximum|minimum)(?: score)?|st(?:d ?)?dev"
    r"|standard deviation|pass(?:ing)? (?:mark|score|rate)|cut ?(?:off|score)"
    r"|(?:max )?points possible|max (?:points|score)"
)
_NOTE = (
    r"^(?:#|\*|©|†)|\b(?:confidential|copyright|generated|exported|printed|proprietary|internal use|do not distribute"
    r"|end of (?:report|file|data)|page \d|run (?:by|date|on|at)|prepared (?:by|on|for)|filtered by|rights reserved)"
    r"|^(?:sources?|notes?|filters?|report|as of|data as of)\b|^\(?\d[\d,.]* (?:rows?|records?|results?)\b"
    r"|^(?:rows?|records?|count|record count|row count)\s*:"
)


def is_total(label: str) -> bool:
    return re.fullmatch(_TOTAL, words(label)) is not None


def totaled(label: str) -> str | None:
    """The words of what "Male total" or "Total for Sales" would be the total of."""
    found = re.fullmatch(r"(?:sub ?)?totals? (?:for |of )?(.+)|(.+?) (?:sub ?)?totals?", words(label))
    return found and (found[1] or found[2])


def surely_totals_something(label: str) -> bool:
    """As "Sales total" and "Total for Sales" do, and "Total Rewards" does not."""
    return re.fullmatch(r"sub ?totals? .+|totals? (?:for|of) .+|.+ (?:sub ?)?totals?", words(label)) is not None


def names_everyone(label: str) -> bool:
    return re.fullmatch(_EVERYONE, words(label)) is not None


def may_take_in_others(label: str) -> bool:
    """As "All locations" and "Last 12 months" do, whether or not all of their parts are listed."""
    return names_a_sum(label) or re.fullmatch(_WIDE, words(label)) is not None


def is_no_actual_count(label: str) -> bool:
    """A plan, a figure worked out from other rows, or another version of one."""
    return re.search(_NOT_ACTUAL, words(label)) is not None


def names_a_sum(label: str) -> bool:
    return is_total(label) or totaled(label) is not None or names_everyone(label)


def is_statistic(label: str) -> bool:
    return re.fullmatch(_STATISTIC, words(label)) is not None


def describes_scores(label: str) -> bool:
    return re.fullmatch(_OF_SCORES, words(label)) is not None


def is_report_note(text: str) -> bool:
    return re.search(_NOTE, text.strip(), re.IGNORECASE) is not None
