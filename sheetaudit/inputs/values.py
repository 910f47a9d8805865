"""What usual cell values mean."""

import re

from sheetaudit.model.text import fold, words

_NOT_RECORDED = (
    r"|unknown(?: .*)?|unk|n a|null|nan|blank|empty|missing|no (?:answer|response|data|value)|not (?:known|applicable)"
    r"|not (?:recorded|declared|specified|disclosed|stated|provided|reported|given|answered|available|indicated"
    r"|identified|collected|self identified)|un(?:specified|disclosed|declared|reported|answered|identified|recorded)"
    r"|(?:i )?(?:declines?|declined|refused?)(?: .*)?|opt(?:ed)? out|(?:i )?(?:would |d )?(?:prefers?|rather) "
    r"not(?: .*)?"
    r"|id (?:prefer|rather) not .*|(?:i )?(?:choose|chose|chooses|elected|wish) not to .*|none (?:given|specified)"
    r"|(?:i )?(?:do not|dont|does not|doesnt|did not|didnt) (?:(?:wish|want|care) to .*|(?:self )?identify|disclose"
    r"|answer|say|respond)|(?:sex|gender|race|ethnicity|race ethnicity) (?:unknown|not .*)"
)
_VERDICTS = {
    "yes": r"yes|y|true|t|x|1|1 0+",
    "no": r"no|n|false|f|0|0 0+",
    "favorable": r"hired?|selected|offer(?:ed| made| extended| accepted)?|accepted(?: offer)?|approved|pass|passed"
    r"|promoted|admitted|admit|advanced?|short ?listed|retained|successful|screened(?: in)?|interviewed|recommended"
    r"|not (?:rejected|terminated|laid off)|employed|kept|stayed|moved? forward",
    "unfavorable": r"reject(?:ed|ion)?|not (?:hired|selected|offered|approved|promoted|admitted|advanced|short ?listed"
    r"|retained|successful|recommended|passed|screened|interviewed)|no (?:hire|offer)|denied|deny|fail|failed"
    r"|unsuccessful|terminated|laid off|fired|dismissed|disqualified|screened out|turned down|did not pass",
    "declined offer": r"(?:candidate |applicant )?(?:offer (?:declined|rejected|refused|turned down)(?: by candidate)?"
    r"|(?:declined|rejected|refused|turned down) (?:the |job )?offer)",
    "withdrawn": r"(?:candidate |applicant |application |self )?(?:withdrawn?|withdrew|withdrawal)(?: .*)?",
    "pending": r"pending(?: .*)?|in (?:progress|process|review)|under (?:review|consideration)|on hold|waiting"
    r"|awaiting .*|no decision(?: yet)?|undecided|tbd|open",
    "active": r"active",
    "blank": r"|n a|na|null|nan|nat|blank",
}
_TRUTHS = {
    "yes": _VERDICTS["yes"] + r"|qualified|success|successful|good|positive|pass|passed",
    "no": _VERDICTS["no"] + r"|unqualified|not qualified|failure|unsuccessful|bad|negative|fail|failed",
    "blank": _VERDICTS["blank"] + r"|unknown|not known|pending",
}
_NAMES = {
    "sex": {"male", "female", "males", "females", "men", "women", "man", "woman", "m", "f"},
    "race": {"white", "black", "asian", "african", "hispanic", "caucasian", "races", "islander", "indian", "native"},
}
_PEOPLE = (
    r"groups|applicants|applications|candidates|categories|people|employees|races|sexes|genders|ages|records?|rows"
)
_TOTAL = (
    rf"(?:grand |sub ?|overall |report )?totals?(?: (?:{_PEOPLE}|all|of|count|number|n|\d+))*"
    rf"|overall|sum|everyone|combined|all(?: (?:{_PEOPLE}|combined))*|both(?: sexes)?"
)
_NOTE = (
    r"^(?:#|\*|©|†)|\b(?:confidential|copyright|generated|exported|printed|proprietary|internal use|do not distribute"
    r"|end of (?:report|file|data)|page \d|run (?:by|date|on|at)|prepared (?:by|on|for)|filtered by|rights reserved)"
    r"|^(?:sources?|notes?|filters?|report|as of|data as of)\b|^\(?\d[\d,.]* (?:rows?|records?|results?)\b"
    r"|^(?:rows?|records?|count|record count|row count)\s*:"
)


def is_not_recorded(label: str) -> bool:
    text = words(re.sub(r"(?<=\S)(?:\s*[(\[][^()\[\]]*[)\]])+\s*$", "", label))
    return re.fullmatch(_NOT_RECORDED, text) is not None and (bool(text) or not fold(label).strip("-?._"))


def _meaning(meanings: dict[str, str], value: str) -> str | None:
    plain = fold(value)
    if plain in ("✓", "✔", "✅"):
        return "yes"
    # Punctuation is dropped below, which would turn -1 into 1 and ? into a blank.
    if re.fullmatch(r"-\d.*|[^\w-]+", plain):
        return None
    return next((meaning for meaning, pattern in meanings.items() if re.fullmatch(pattern, words(value))), None)


def verdict(value: str) -> str | None:
    return _meaning(_VERDICTS, value)


def truth(value: str) -> str | None:
    return _meaning(_TRUTHS, value)


def kinds_named(label: str) -> set[str]:
    """Whether a label names a sex, a race or ethnicity, or both."""
    return {kind for kind, names in _NAMES.items() if names & set(words(label).split())}


def says_hispanic(value: str) -> bool | None:
    if re.fullmatch(r"(?:yes )?(?:i am )?(?:hispanic|latin[oaxe]).*", words(value)):
        return True
    if re.fullmatch(r"(?:no )?(?:i am )?(?:not|non) (?:hispanic|latin).*", words(value)):
        return False
    return {"yes": True, "no": False}.get(verdict(value) or "")


def is_total(label: str) -> bool:
    return re.fullmatch(_TOTAL, words(label)) is not None


def totaled(label: str) -> str | None:
    """The words of what "Male total" or "Total for Sales" would be the total of."""
    found = re.fullmatch(r"(?:sub ?)?totals? (?:for |of )?(.+)|(.+?) (?:sub ?)?totals?", words(label))
    return found and (found[1] or found[2])


def is_statistic(label: str) -> bool:
    return (
        re.fullmatch(r"(?:overall )?(?:average|avg|mean|median|max|maximum|min|minimum|count|std ?dev)", words(label))
        is not None
    )


def is_report_note(text: str) -> bool:
    return re.search(_NOTE, text.strip(), re.IGNORECASE) is not None
