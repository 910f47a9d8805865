"""What usual column headers mean."""

import re
from collections.abc import Sequence
from functools import cache

from sheetaudit.model.text import words

APPLIED, OFFERED, HIRED = 0, 6, 8
SELECTED = 9  # "Selected" and its like name no particular stage

_FILLER_BEFORE = r"(?:(?:total|number|num|no|n|nr|count|of|is|was|has|date|got|eeoc?|self identified|self id) )*"
_FILLER_AFTER = r"(?: (?:count|counts|total|number|n|date|dt|on|at|flag|ind|indicator|stage|y n|yes no|yn|1 0|0 1))*"
_PEOPLE = r"(?:applicants?|candidates?|applications?|people|persons|individuals|employees?)"
_STAGES = {
    APPLIED: rf"{_PEOPLE}|applied|apply|apps|appl|applications? (?:received|submitted)|considered|assessed|eligible"
    r"|pool|applicant pool|headcount|workforce|scored|new applicant|submitted",
    1: r"(?:resume |cv |application )?(?:review|reviewed)",
    2: r"(?:passed )?(?:phone |resume |cv |recruiter |pre ?)?(?:screen|screens|screened|screening)(?: in| passed)?",
    3: r"short ?list(?:ed)?",
    4: r"assessments?|tested|test",
    5: r"(?:(?:hiring )?manager |panel )?(?:interview|interviews|interviewed)|on ?site",
    OFFERED: r"(?:job )?(?:offer|offers|offered)(?: made| extended)?",
    7: r"offers? accepted|accepted offers?|accepted|acceptances|accepts",
    HIRED: r"(?:new )?(?:hire|hires|hired)|ready for hire",
    SELECTED: r"selected|selections?|approved|approvals?|passed|pass|promoted|promotions?|admitted|admits?"
    r"|advanced|retained|successful|chosen|moved forward|recommended|(?:scored |scoring )?above (?:the )?median",
}
_ADVERSE = (
    r"reject(?:s|ed|ions?)?|terminat(?:ed|ions?)|termed|laid off|lay ?offs?|fired|dismiss(?:ed|als?)|deni(?:ed|als?)"
    r"|fail(?:s|ed|ures?)?|(?:screened|knocked|knock) ?out|riff?e?d?|separat(?:ed|ions?)|let go|disqualified|attrition"
    r"|discharged?|redundan(?:t|cy|cies)|demot(?:ed|ions?)|disciplined|unsuccessful|turned (?:down|away)"
    r"|(?:not|non) ?(?:selected|hired|advanced|approved|promoted|offered|retained|passed|short ?listed|moved forward)"
)
_RACE = r"races?|ethnicity|ethnic(?: group| origin| background)?"
_ATTRIBUTES = {
    "sex": r"sex|gender(?: identity)?|sex (?:or )?gender|gender (?:or )?sex|legal sex",
    "race": rf"(?:{_RACE})(?: (?:and |or )?(?:{_RACE}))?|raceethnicity",
    "other": r"age(?: ?(?:band|group|range|bracket))?|disability|disabled|(?:protected )?veteran|religion"
    r"|national origin|sexual orientation",
    "group": r"(?:demographic |protected |sub ?)?(?:groups?|category|categories|class)|demographics?|segment",
}
_KINDS = {
    "attribute": r"attributes?|characteristics?|protected (?:attribute|characteristic)|dimension|variable|table|basis"
    r"|(?:category|group|demographic) type|demographic (?:attribute|variable)",
    "outcome": r"(?:final |hiring |application |candidate |applicant |selection )?(?:outcome|status|result|decision"
    r"|disposition)",
    "reason": r".*(?:status|disposition|reason|outcome|result|decision).*",
    "stage": r"(?:.* )?(?:stage|stages|step|steps|event|milestone)(?: name| reached)?",
    "stratum": r"(?:job )?(?:req|requisition|posting|opening|vacancy)(?: id| number| no| code| title| name)?"
    r"|job(?: id| code| title| group| family| category| name)?|position(?: title)?|role|dept|department|site|location",
    "count": r"counts?(?: star| 1)?|cnt|people|persons|n|num|number|freq|frequency|head ?count|total|qty|quantity"
    rf"|weight|(?:row|record) count|(?:(?:number|num|no|n|count|total) )?(?:of )?{_PEOPLE}(?: count)?|tally|records"
    r"|size|0|(?:distinct )?count (?:of|distinct) .*|sum of (?:head ?count|count|people|n)|number of (?:records|rows)",
    "hispanic": r".*\b(?:hispanic|latin[oaxe])\b.*",
    "id": r"(?:(?:job )?(?:applicant|candidate|application|person|employee|worker|app) ?)?id|application"
    r"|(?:applicant|candidate|application|employee) (?:number|no|ref|key)",
    "personal": r"(?:(?:first|last|full|given|family|legal|preferred|applicant|candidate|employee) ?)*name|surname"
    r"|.*\b(?:e ?mail|phone(?! screen| interview)|ssn|address|birth|dob)\b.*|candidate|applicant|employee|person",
    "date": r".*\b(?:date|applied on|applied at|entered on|created|timestamp)\b.*",
    "score": r".*\b(?:score|probability)\b.*",
    "withdrawn": r"(?:number |no )?(?:of )?(?:withdrawn|withdrew|withdrawals?|pending)(?: .*)?",
    "figure": r".*\b(?:rates?|ratios?|percent|percentage|pct|share|conversion|yield)\b.*",
}
_CONFUSION = {
    "tp": r"tp|true positives?",
    "fp": r"fp|false positives?",
    "fn": r"fn|false negatives?",
    "tn": r"tn|true negatives?",
}


def _matches(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text) is not None


@cache
def _core(header: str) -> str:
    """A header without the words that every form of it may or may not have."""
    text = words(re.sub(r"\s*[(\[].*[)\]]\s*$", "", header) or header)
    found = re.fullmatch(f"{_FILLER_BEFORE}(.+?){_FILLER_AFTER}", text)
    return found[1] if found else text


def is_kind(header: str, kind: str) -> bool:
    return (kind == "figure" and "%" in header) or _matches(_KINDS[kind], words(header))


def _about_people(header: str) -> str:
    """ "Candidates hired" and "Hired candidates" are "hired"."""
    return re.sub(rf"^{_PEOPLE} (?:who )?(?=.)| {_PEOPLE}$", "", _core(header))


@cache
def stage_rank(header: str) -> int | None:
    """Where a stage with this name usually stands."""
    if is_kind(header, "figure"):
        return None
    if words(header) in ("total", "n", "total n", "count"):
        return APPLIED
    forms = (_core(header), _about_people(header))
    return next((rank for rank, pattern in _STAGES.items() for form in forms if _matches(pattern, form)), None)


def order_is_unclear(ranks: Sequence[int]) -> bool:
    """Two stages of one rank, or a "Selected" that could come before or after an offer or a hire."""
    is_vague = SELECTED in ranks and any(OFFERED <= rank < SELECTED for rank in ranks)
    return is_vague or len(set(ranks)) < len(ranks)


def is_adverse(header: str) -> bool:
    """Whether a yes or a count under this header is the unfavorable outcome, as it is not under "Pass/Fail"."""
    text = words(header)
    is_turned = re.search(
        rf"\b(?:not|non|never|{_STAGES[SELECTED]}|hired?|accept(?:ed)?)(?: or| vs)? (?:{_ADVERSE})\b", text
    )
    return not is_kind(header, "figure") and not is_turned and re.search(rf"\b(?:{_ADVERSE})\b", text) is not None


@cache
def attribute_kind(header: str) -> str | None:
    """ "sex", "race", "other", or "group" for a header that says only that it names groups."""
    text = re.sub(r" (?:category|categories|status|name|code|desc|description)$", "", _about_people(header))
    return next((kind for kind, pattern in _ATTRIBUTES.items() if _matches(pattern, text)), None)


def confusion_cell(header: str) -> str | None:
    return next((name for name, pattern in _CONFUSION.items() if _matches(pattern, _core(header))), None)


def familiarity(text: str) -> int:
    """How much a cell looks like a header. Attribute names count most, since values seldom look like them."""
    if attribute_kind(text):
        return 3
    known = stage_rank(text) is not None or is_adverse(text) or confusion_cell(text)
    return int(bool(known or any(is_kind(text, kind) for kind in ("attribute", "outcome", "stage", "id"))))
