"""What a value says of a person's outcome. A verdict is certain enough to count by; a hint, only to ask."""

import re
from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from functools import lru_cache

from sheetaudit.inputs.vocabulary.dates import A_DATE, looks_like_date
from sheetaudit.model.text import fold, words


class Verdict(Enum):
    YES = r"yes|y|true|t|x|1|1 0+"
    NO = r"no|n|false|f|0|0 0+"
    FAVORABLE = (
        r"hired?|selected|offer(?:ed| made| extended| accepted)?|accepted(?: offer)?|approved|pass|passed"
        r"|appointed|promoted|admitted|admit|advanced?|short ?listed|retained|successful|screened(?: in)?|interviewed"
        r"|recommended|not (?:rejected|terminated|laid off)|employed|retain|kept|stayed|moved? forward"
    )
    UNFAVORABLE = (
        r"reject(?:ed|ion)?|not (?:hired|selected|offered|approved|promoted|admitted|advanced|short ?listed"
        r"|retained|successful|recommended|passed|screened|interviewed)|no (?:hire|offer)|denied|deny|fail|failed"
        r"|unsuccessful|terminated|laid off|lay ?off|fired|dismissed|disqualified|screened out|turned down|did not pass"
        r"|(?:declined|rejected) by (?:company|employer|us|recruiter|(?:hiring )?manager)"
    )
    DECLINED_OFFER = (
        r"(?:candidate |applicant )?(?:offer (?:declined(?: rejected)?|rejected|refused|turned down)(?: by candidate)?"
        r"|(?:declined|rejected|refused|turned down) (?:the |job )?offer)"
    )
    WITHDRAWN = r"(?:candidate |applicant |application |self )?(?:withdrawn?|withdrew|withdrawal)(?: .*)?"
    PENDING = (
        r"pending(?: (?:manager review|recruiter review|review|decision"
        r"|interview|screen|screening|assessment|test|feedback|approval))?"
        r"|in (?:progress|process|review)|under (?:review|consideration)|on hold|waiting"
        r"|awaiting .*|no decision(?: yet)?|undecided|tbd|open"
    )
    ACTIVE = r"active"
    # Databases write "never" as the first or last day that they know.
    BLANK = (
        r"|n a|na|null|nan|nat|blank|(?:(?:9999|4712|1899) 12 3[01]|(?:12 3[01]|3[01] 12) (?:9999|4712|1899)"
        r"|(?:1900|0001|0000) 0?[01] 0?[01]|0?[01] 0?[01] (?:1900|0001|0000))(?: 00)*"
    )
    DATE = "(?!)"  # told by its form, not its words


MARKS = (Verdict.YES, Verdict.NO, Verdict.DATE)  # these take their direction from the header
WORDS = (Verdict.FAVORABLE, Verdict.UNFAVORABLE)
UNDECIDED = (Verdict.WITHDRAWN, Verdict.PENDING, Verdict.BLANK)


class Hint(IntEnum):
    """In rising order of what it settles, so that the greatest among an application's rows holds."""

    NONE = 0
    PASSED = auto()
    HAS_A_REASON = auto()  # no word says this; it is for anything under a header such as Rejection Reason
    UNCLEAR = auto()  # nor this; it is for a status that a file sets apart from its rejections
    EMPLOYED = auto()  # Active, in a column that also has Terminated, or a remark that someone was kept
    PENDING = auto()
    INELIGIBLE = auto()
    LEFT = auto()
    DECLINED_OFFER = auto()
    LET_GO = auto()
    REJECTED = auto()
    HIRED = auto()


# The first that matches is taken. DuckDB reads these too.
_HINTS = {
    Hint.DECLINED_OFFER: (
        r"offer(?:ed|s)? (?:was )?(?:(?:made|extended) )?(?:(?:but|and) )?"
        r"(?:(?:candidate|applicant|employee) )?(?:declined|refused|rejected|not accepted|turned down)"
        r"|(?:declined|refused|rejected|turned down) (?:\w+ )?offers?"
        r"|(?:declined|refused|turned down) (?:the |our )?(?:job|position|role|promotion)"
        r"|(?:didn.?t|did not) (?:like|accept) (?:the )?offer"
    ),
    Hint.LEFT: r"withdr[ae]w\w*|w ?d(?:rawn)?$|drop(?:ped)? ?(?:out|off)|no ?show|did not (?:show|attend|respond)"
    r"|^absent$"
    r"|no response|unresponsive|(?:not|no longer) (?:interested|available)|lost interest|ghosted|pulled out"
    r"|(?:took|accepted) (?:an)?other|self select\w*|opted out|abandoned|resign\w*|retired|retirement|quit|voluntary"
    r"|(?:candidate|applicant|employee) (?:declined|cancel\w*|left)"
    r"|(?:declined|cancel\w*|rejected) by (?:candidate|applicant)"
    r"|(?:rejected|declined) us|turned us down|has declined|declined (?:to )?(?:interview|proceed|continue)"
    r"|(?:didn.?t|did not|failed to) (?:show|attend|appear|respond|reply|return|(?:self )?schedule|confirm|report)"
    r"|fta|ncns|(?:hired|selected|moved|transferred) (?:for|on|in|into|to|at) (?:an?)? ?(?:other|different)"
    r"|no call|no reply|non ?responsive"
    r"|missed (?:the )?interview|(?:unable to|could not|couldn.?t|cannot) (?:be )?(?:contact|reach)(?:ed)?|unreachable"
    r"|(?:wasn.?t|isn.?t) (?:available|interested)|unavailable|uninterested|removed (?:self|themselves)"
    r"|(?:preferred|chose|joined) (?:an)?other (?:company|employer|offer|job|opportunity)"
    r"|(?:took|accepted) (?:a )?(?:different|competing|counter ?offer|(?:job|position|offer) elsewhere)"
    r"|found (?:an)?other (?:job|position|employment)|hired elsewhere|(?:stay|remain)\w* (?:with|at|in) current"
    r"|(?:not willing|unwilling|(?:didn.?t|did not|does not) want) to (?:relocate|travel|commute)",
    Hint.INELIGIBLE: r"ineligible|not eligible|duplicate|incomplete|cancel+ed|test (?:record|candidate)"
    r"|^(?:sourced )?prospect(?: only)?$|^new (?:lead|prospect)$|(?:never|not|not yet) applied|did not apply",
    Hint.LET_GO: r"terminated|laid off|^lay ?off$|fired|dismissed",
    Hint.REJECTED: r"reject\w*|not (?:hired|selected|offered|approved|promoted|admitted|successful|moving forward)"
    r"|no (?:hire|offer)|denied|fail(?:ed)?|unsuccessful|disqualified|screened out|turned down|rescinded"
    r"|overturned|reversed|revoked|regret\w*",
    Hint.PENDING: r"pending|active|in (?:progress|process|review|pipeline)|under (?:review|consideration)|on hold"
    r"|a?waiting|wait ?list\w*|no decision|undecided|tbd|^open$|^new$|scheduled|ongoing|not (?:yet )?reviewed|^still"
    r"|(?:req|requisition|position|job|posting|vacancy|opening|role) (?:was )?(?:closed|frozen)|hiring freeze"
    r"|^to be \w+ed$|in negotiation",
    Hint.HIRED: r"^(?:hired?|offer accepted|accepted offer|started|onboard(?:ed|ing)|joined)$",
    Hint.PASSED: r"^(?:selected|approved|promoted|admitted|accepted|successful|offer(?:ed| made| extended)?)$",
}
ANY_HINT = r"(?i)\b(?:" + "|".join(_HINTS.values()) + r")\b"
# After a name, as in "Ann Lee (withdrew)".
REMARK_OF_LEAVING = rf"(?i)(?:\(| - )([^\d()]*\b(?:{_HINTS[Hint.LEFT]})\b[^\d()]*)\)?\s*$"
_TRUTHS = {
    Verdict.YES: Verdict.YES.value + r"|qualified|success|successful|good|positive|pass|passed",
    Verdict.NO: Verdict.NO.value + r"|unqualified|not qualified|failure|unsuccessful|bad|negative|fail|failed",
    Verdict.BLANK: Verdict.BLANK.value + r"|unknown|not known|pending",
}
# As iCIMS has them: the step that someone reached, and then the decision.
_REJECTED_AT_A_STEP = (
    r"(?:(?:initial|hiring|manager|hm|recruiter|resume|phone|onsite|final) )*"
    r"(?:review|screen|interview|test|assess|consider)(?:ed)? not (?:selected|hired)"
    r"|not selected (?:after|at|for) (?:phone )?(?:review|screen|interview)"
    r"|(?:does|did) not meet (?:basic|minimum) (?:qualifications|requirements)|(?:initial )?dnm?q"
    r"|(?:not |un|under ?|over ?)qualified|(?:not )?interviewed not (?:selected|hired)|not a (?:good )?fit"
    r"|auto (?:disqualified|rejected)|(?:application|interview|(?:phone )?screen|screening) unsuccessful"
)
_SYMBOLS = dict.fromkeys("✓✔✅☑", Verdict.YES) | dict.fromkeys("✗✘❌", Verdict.NO)
_PLACEHOLDERS = (
    r"|n a|na|null|nan|none|nil|blank|missing|unknown|unk|tbd|tba|pending|redacted|anonymi[sz]ed|anonymous|deleted"
    r"|withheld|not (?:available|assigned|applicable)|no id|x{2,}|ref|value"
)


def _meaning(meanings: Mapping[Verdict, str], value: str) -> Verdict | None:
    plain = fold(value).removesuffix("\ufe0f")
    if plain in _SYMBOLS:
        return _SYMBOLS[plain]
    # Punctuation is dropped below, which would turn -1 into 1 and ? into a blank.
    if re.fullmatch(r"-\d.*|[^\w-]+", plain):
        return None
    return next((meaning for meaning, pattern in meanings.items() if re.fullmatch(pattern, words(value))), None)


@lru_cache(maxsize=1 << 16)
def verdict(value: str) -> Verdict | None:
    if value == A_DATE or looks_like_date(value):
        return Verdict.DATE
    if re.fullmatch(_REJECTED_AT_A_STEP, words(value)):
        return Verdict.UNFAVORABLE
    return _meaning({each: each.value for each in Verdict}, value)


def is_yes(value: str) -> bool:
    return verdict(value) in (Verdict.YES, Verdict.DATE, Verdict.FAVORABLE)


def truth(value: str) -> Verdict | None:
    return _meaning(_TRUTHS, value)


@lru_cache(maxsize=1 << 16)
def hint(value: str) -> Hint:
    text = words(value)
    if len(text) < 2 or re.fullmatch(r"not (?:rejected|terminated|laid off|withdrawn|active)", text):
        return Hint.NONE
    otherwise = Hint.REJECTED if re.fullmatch(_REJECTED_AT_A_STEP, text) else Hint.NONE
    return next((each for each, pattern in _HINTS.items() if re.search(rf"\b(?:{pattern})\b", text)), otherwise)


def declines_an_offer(title: str, value: str) -> bool:
    is_the_answer = "offer" in words(title).split() and words(value) in ("declined", "refused", "rejected")
    return is_the_answer or hint(value) is Hint.DECLINED_OFFER


def says_kept(value: str) -> bool:
    """As a remark beside a layoff may."""
    pattern = (
        r"\b(?<!not )(?:retained|reinstated|recalled|redeployed|rescinded|(?:removed from|taken off) (?:the )?list)\b"
    )
    return re.search(pattern, words(value)) is not None


def is_unfilled(value: str) -> bool:
    """Whether a requisition with this status has yet to reach a decision, or never will."""
    pattern = (
        r"(?:(?:re ?)?open(?:ed)?|active|posted|published|approved|sourcing|in progress|(?:on )?hold|frozen)(?: .*)?"
    )
    return re.fullmatch(f"{pattern}|pending|paused|unfilled|cancel+ed", words(value)) is not None


def is_for_practice(job: str) -> bool:
    pattern = r"^test(?: (?:req|requisition|job|posting|only))?(?: \d+)?$|\b(?:do not (?:use|apply)|dummy)\b"
    return re.search(pattern, words(job)) is not None


def gives_a_reason(value: str) -> bool:
    """For turning someone away."""
    return (
        re.search(r"qualifi|\bfit\b|not m(?:ee)?t|better|filled|experience|skills|^declined?$", words(value))
        is not None
    )


def is_negative(value: str) -> bool:
    """Whether it reads like some kind of no."""
    if hint(value):
        return hint(value) in (Hint.REJECTED, Hint.LET_GO)
    return (
        gives_a_reason(value) or re.search(r"\b(?:no|not|non|out|lacks?|declined|un\w+ed)\b", words(value)) is not None
    )


def is_a_rejection_with_detail(value: str) -> bool:
    """Such as "Rejected - Interview"."""
    opening = re.split(r"\s[-\u2013\u2014]|[:(/,]", value)[0]
    return verdict(opening) is Verdict.UNFAVORABLE and hint(value) is Hint.REJECTED


def is_variant(value: str, other: str) -> bool:
    """As "Hired - Internal" and "Rehired" are of "Hired"."""
    stem = words(other).removesuffix("ed")
    return len(stem) > 2 and stem in words(value)


def is_relative(value: str) -> bool:
    """Whether a word is good or bad only by what was approved or selected."""
    return re.fullmatch(r"(?:not )?(?:selected|approved|recommended|accepted)|denied|deny", words(value)) is not None


def may_be_of_a_layoff(value: str) -> bool:
    """A layoff may be approved or rejected, and severance offered."""
    return is_relative(value) or words(value) in ("rejected", "offered", "not offered")


def is_usual(value: str) -> bool:
    """Whether the whole value is on a list, so that it cannot be about one person."""
    found = verdict(value)
    if found in (Verdict.WITHDRAWN, Verdict.PENDING):
        return len(words(value).split()) <= 2
    return found is not None and (found is not Verdict.DATE or value == A_DATE)


def negates(value: str, other: str) -> bool:
    """The first Not in "Not Interviewed, Not Selected" speaks of the interview alone."""
    if re.search(r"[,;:/]| - |\bnot?\b", other.casefold()):
        return False
    return words(value) in (f"not {words(other)}", f"non {words(other)}", f"un{words(other)}")


def is_placeholder(identifier: str) -> bool:
    return re.fullmatch(_PLACEHOLDERS, words(identifier)) is not None


def is_mangled(identifier: str) -> bool:
    """A spreadsheet shows a long number as 1.23E+11, and saves only that."""
    return re.fullmatch(r"\d(?:[.,]\d{1,9})?E\+\d\d", identifier.strip(), re.IGNORECASE) is not None


def is_a_rejection(value: str) -> bool:
    return verdict(value) is Verdict.UNFAVORABLE or hint(value) is Hint.REJECTED


def says_left(value: str) -> bool:
    """Whether someone is out of the running by no decision of the employer's, and not only waiting."""
    return hint(value) in (Hint.LEFT, Hint.DECLINED_OFFER, Hint.INELIGIBLE)
