"""What usual column headers mean. A meaning is known only if the whole header has it."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache

from sheetaudit.model.text import words

APPLIED, TESTED, OFFERED, HIRED = 0, 4, 6, 8
SELECTED = 9  # "Selected" and its like name no particular stage
_cached = lru_cache(maxsize=1 << 17)

_FILLER_BEFORE = r"(?:(?:total|number|num|n|nr|count|sum|of|is|was|has|date|got|eeoc?|self identified|self id) )*"
_FILLER_AFTER = r"(?: (?:count|counts|total|number|n|date|dt|on|at|flag|ind|indicator|stage|y n|yes no|yn|1 0|0 1))*"
_PEOPLE = r"(?:applicants?|candidates?|applications?|people|persons|individuals|employees?)"
# Words in brackets that change nothing, as "(Hiring Manager)", "(for layoff)" and "(1 = no)" do.
_HARMLESS = re.compile(
    rf"1 yes(?: 0 no)?|0 no 1 yes|yes 1(?: no 0)?|y n|yes (?:or )?no|1 0|0 1|true false|t f|m f(?: x)?|male female"
    rf"|(?:(?:n|count|total|number|of|date|flag|{_PEOPLE}|eeoc?|eeo 1|self|id|identified|reported|optional|voluntary"
    r"|us|usa|years|ytd|fy ?\d+|q[1-4]|20\d\d|utc)(?: |$))*"
)
_INTERIM = r"passed|pass|advanced|moved forward|recommended|(?:scored |scoring )?above (?:the )?median"
_CHOSEN = r"selected|selections?|chosen"
_STAGES = {
    APPLIED: rf"{_PEOPLE}|applied|apply|apps|appl|applications? (?:received|submitted)|considered|assessed|eligible"
    r"|pool|applicant pool|headcount|workforce|staff|scored|new (?:applicants?|applications?|submissions?)|submitted",
    1: r"(?:resume |cv |application )?(?:review|reviewed)",
    2: r"(?:passed )?(?:phone |resume |cv |recruiter |pre ?)?(?:screen|screens|screened|screening)(?: in| passed)?",
    3: r"short ?list(?:ed)?",
    TESTED: r"assessments?|tested|test",
    5: r"(?:(?:hiring )?manager |panel )?(?:interview|interviews|interviewed)|on ?site(?: interview)?",
    OFFERED: r"(?:job )?(?:offer|offers|offered)(?: made| extended| sent)?",
    7: r"offers? accepted|accepted offers?|accepted|acceptances|accepts",
    HIRED: r"(?:new )?(?:hire|hires|hired)|ready for hire",
    SELECTED: rf"{_CHOSEN}|{_INTERIM}|approved|approvals?|promoted|promotions?|promos?"
    r"|admitted|admits?|retained|successful",
}
_TURNED_AWAY = (
    r"reject(?:s|ed|ions?)?|deni(?:ed|als?)|fail(?:s|ed|ures?)?|(?:screened|knocked|knock) ?out|disqualified"
    r"|unsuccessful|turned (?:down|away)"
    r"|(?:not|non) ?(?:selected|hired|advanced|approved|promoted|offered|passed|short ?listed|moved forward)"
)
_LET_GO = (
    r"terminat(?:ed|ions?)|termed|laid off|lay ?offs?|fired|dismiss(?:ed|als?)|riff?e?d?|reduction in force"
    r"|separat(?:ed|ions?)|let go|attrition|discharged?|redundan(?:t|cy|cies)|demot(?:ed|ions?)|disciplined"
    r"|not retained"
)
_LOSS = f"(?:{_TURNED_AWAY}|{_LET_GO})"
_WHOLE_LOSS = rf"(?:involuntar(?:y|ily) |auto ?|(?:{_CHOSEN}|identified|slated|marked) for )?{_LOSS}"
_WHOLE_LOSS += rf"|(?:(?:{_LET_GO}) )?involuntary"
_TURNED_ROUND = rf"(?:not|never) {_LOSS}|(?:{_STAGES[SELECTED]}|hired?|accept(?:ed)?)(?: or| vs)? {_LOSS}"
_RACE = r"races?|ethnicity|ethnic(?: group| origin| background)?"
_ATTRIBUTES = {
    "sex": r"sex|gender(?: identity)?|sex (?:or )?gender|gender (?:or )?sex|legal sex|m (?:or )?f|male (?:or )?female",
    "race": rf"(?:{_RACE})(?: (?:and |or )?(?:{_RACE}))?|raceethnicity",
    "age": r"age(?: ?(?:band|group|range|bracket))?",
    "other": r"disability|disabled|(?:protected )?veteran|religion|national origin|sexual orientation",
    "group": r"(?:demographic |protected |sub ?)?(?:groups?|category|categories|class)|demographics?|segment",
}
_CONFUSION = {
    "tp": r"tp|true positives?",
    "fp": r"fp|false positives?",
    "fn": r"fn|false negatives?",
    "tn": r"tn|true negatives?",
}
UNITS = (
    r"(?:hiring )?(?:dept|department)|(?:decisional |business |operating |org |organi[sz]ation(?:al)? )?unit"
    r"|cost ?cent(?:er|re)|team|(?:supervisory |sup )?org(?:ani[sz]ation)?|business (?:area|line)|line of business"
)
_REQUISITION = (
    r"(?:job |auto )?(?:req|requisition|posting|opening|vacancy)(?: id| identifier| number| no| code| title| name)?"
    r"|job (?:no|ref|reference)(?: id| number)?|exam plan"
)

_OF_APPLICATION = r"(?:(?:is|has|still|currently|date|job|application|candidate|applicant) )*"
_PLACE = r"(?:stage|step|status|state|bin|phase)"
_LEAVING = (
    r"(?:(?:candidate |applicant |self )?(?:withdr[ae]w\w*|drop ?(?:out|off)|opt ?out)"
    r"|(?:candidate |applicant )?(?:offer (?:declined?|refusal)|declining (?:the )?offer)"
    r"|(?:candidate|applicant) declined?)"
)
_TEST = r"(?:test|testing|assessment|exam|examination)"
_SAT = r"(?:complete|completed|completion|finished|attended|attendance|attempted|taken|took|sat|tested|assessed|scored)"


def _anywhere(pattern: str) -> str:
    return rf".*\b(?:{pattern})\b.*"


class Header(Enum):
    """Kinds of header, by the pattern of their words. One header may be of several."""

    ATTRIBUTE = (
        r"attributes?|characteristics?|protected (?:attribute|characteristic)|dimension|variable|table|basis"
        r"|(?:category|group|demographic) type|demographic (?:attribute|variable)"
    )
    OUTCOME = (
        r"(?:(?:final|current|hiring|hire|application|candidate|applicant|selection|recruiting|workflow) )*"
        r"(?:outcome|status|result|decision|disposition)|pass fail"
    )
    OUTCOME_OF_A_STAGE = r"(?:stage|step|event|activity) (?:outcome|status|result|decision|disposition)"
    STATUS = (
        r".*(?:status|disposition|reason|outcome|result|decision).*|(?:rejection|application|applicant|candidate) type"
    )
    REQUISITION_STATUS = (
        r"(?:current )?(?:(?:job )?(?:req|requisition|posting|opening|vacancy)|job|position) stat(?:us|e)"
    )
    REASON = r".*(?:disposition|reason).*"
    # The status of something other than the application.
    OTHER_STATUS = _anywhere(
        r"req|requisition|posting|opening|vacancy|(?:job|position) status|marital|veteran|military|disability"
        r"|citizenship|visa|immigration|student|flsa|union|account|profile|survey|rehire|source|employer"
    )
    STAGE = r"(?:.* )?(?:stage|stages|step|steps|event|milestone)(?: name| reached)?|(?:.* )?workflow bin"
    NEW_STATUS = rf"(?:new|to) (?:\w+ )?{_PLACE}"
    FURTHEST_STAGE = r"(?:furthest|farthest|highest|max|last) (?:\w+ )?(?:stage|step|milestone)(?: reached)?"
    # Where someone stood before a move, or before the application ended.
    EARLIER_STAGE = (
        rf"(?:(?:moved|archived|rejected|declined) )?(?:from|previous|prior|prev|old|former) (?:\w+ )?{_PLACE}"
        rf"(?: name)?|(?:last )?{_PLACE} (?:from|(?:before|prior to|at|when) .*)"
        r"|(?:rejected|rejection|archived?|disposition(?:ed)?|declined|exit) (?:at |in )?(?:stage|step)"
    )
    # iCIMS puts the kind of record first, as in "Job : Job Title".
    REQUISITION = (
        rf"(?:job )?(?:{_REQUISITION}|job(?: id| code| title| name| number)?|position(?: title| id| applied for)?|role)"
    )
    STRATUM = (
        rf"{REQUISITION}|(?:eeo |job )?job (?:group|family|category|profile|function)"
        rf"|(?:job |work )?(?:{UNITS}|division|site|location|branch|store|plant|facility)(?: name| code| id| number)?"
    )
    PERIOD = r"(?:fiscal |calendar |hiring |reporting )?(?:year|quarter|month|week|period)|fy|qtr|cohort"
    WAVE = r"(?:(?:layoff|rif|reduction|review|promotion) )?(?:wave|round|cycle|batch|phase)(?: number| no)?"
    # Each person is under just one value of such a column.
    SHARES_PEOPLE_OUT = _anywhere(
        r"region|office|country|state|city|area|district|market|territory|source|channel|recruiter|manager|level|grade"
        r"|band|shift|employment|family|function|company|entity|brand|campus|school|program|class|wave|batch|file"
        r"|site|location|job|dept|department|internal|external|flsa|union|half|season|cycle|campaign|term|sheet"
    )
    # Each value of such a column may describe the same people again.
    REPEAT = _anywhere(r"stage|step|round|phase|test|tool|assessment|model|version|scenario|measure|metric|cumulative")
    COUNT = (
        r"counts?(?: star| 1)?|cnt|people|persons|n|num|number|freq|frequency|head ?count|total|qty|quantity"
        rf"|weight|(?:row|record|total) count|(?:(?:number|num|no|n|count|total) )?(?:of )?{_PEOPLE}(?: count)?|tally"
        r"|records|size|0|(?:distinct )?count (?:of|distinct) .*|sum of (?:head ?count|count|people|n)"
        r"|number of (?:records|rows)"
    )
    HISPANIC = _anywhere(r"hispanic|hisp|latin[oaxe]")
    APPLICATION_ID = r"(?:job )?(?:application|app) ?(?:id|number|no|ref|key)|(?:job )?application"
    ID = (
        rf"{APPLICATION_ID}|(?:(?:job )?(?:applicant|candidate|cand|person|employee|emp|worker|staff) ?)?id"
        r"|(?:applicant|candidate|employee|emp|person|worker|staff) (?:number|num|no|ref|key)"
    )
    PERSONAL = (
        r"(?:(?:first|last|full|given|family|legal|preferred|applicant|candidate|employee) ?)*name|surname"
        r"|candidate|applicant|employee|person|" + _anywhere(r"e ?mail|phone(?! screen| interview)|ssn|address")
    )
    WHOLE_NAME = (
        r"(?:(?:full|legal|applicant|candidate|employee|worker) ?)*name|candidate|applicant|employee|person|worker"
    )
    FIRST_NAME = r"(?:(?:legal|applicant|candidate|employee) )*(?:(?:first|given) ?name|first|forename)"
    LAST_NAME = r"(?:(?:legal|applicant|candidate|employee) )*(?:(?:last|family) ?name|last|surname)"
    # Over names, ids or remarks, without a word on who the people are.
    ANYONES = (
        r"(?:(?:first|last|full|given|family|row|record|unique) ?)?(?:name|id|number|no|ref|reference|key)?|surname"
        r"|row|record|index|uuid|unnamed 0|notes?|comments?|" + _anywhere(r"e ?mail|phone|address")
    )
    REHIRED = (
        r"(?:(?:last|latest|most recent) )?(?:re ?hired|(?:re ?hire|recall|reinstatement) date|recalled|reinstated)"
    )
    STARTED_ON = r"(?:(?:actual|employment|job) )?start (?:date|dt)|date started|started on|first day|doh|date of hire"
    AFTER_HIRING = _anywhere(r"hired?|offer(?:ed)?|accepted|start(?:ed|ing)?|join(?:ed|ing)|onboard\w*|background")
    BIRTH = _anywhere(r"birth|dob|born|birthdate|birthday")
    SOMEONE_ELSE = _anywhere(
        r"manager|mgr|recruiter|interviewer|supervisor|reviewer|rater|panel|referrer|spouse|partner|parent|dependent"
        r"|contact|co ?applicant|incumbent|approver|hm"
    )
    DATE = _anywhere(r"date|applied on|applied at|entered on|created|timestamp")
    APPLIED_ON = r".*\b(?:appl\w+|submi\w+)\b.*\b(?:date|on|at)|(?:date|day)\b.*\b(?:appl\w+|submi\w+)|applied"
    WHICH_TEST = rf"(?:{_TEST}|subject|section|module|tool|model)(?: name| type| title)?"
    FULL_MARKS = (
        r"(?:max|maximum)(?: possible)?(?: score| points| marks?)?|out of|(?:score|points|marks) (?:possible|out of)"
    )
    SCORE = _anywhere(r"score|probability")
    MEASUREMENT = _anywhere(r"age|years?|score|rating|salary|pay|wage|tenure|experience|gpa|zip|grade|level|month")
    MAYBE_LOW_IS_BETTER = (
        r".*\b(?:risk|rank|time\b|sec(?:ond)?s\b|min(?:ute)?s\b|hours\b|days\b|duration|latency|delay|error|mistake"
        r"|penalt|fault|demerit|violation|infraction|absen|churn|attrition|turnover|recid|default|fraud|flight|danger"
        r"|threat|concern|red flag|place\b|placement|placing|standing|position\b|priority|tier\b|cost|loss|fail|reject"
        r"|miss|wrong|incorrect|unanswered|skipped|omitted|late\b|tard|complain|incident|accident|strike|deduct|defect"
        r"|attempts|retries|distance|wait|anxi|stress|flags|ms\b|lower is better|low is good|concerns|gaps?\b).*"
    )
    WITHDRAWN = (
        r"(?:(?:number|no|of|date|is|has|candidate|applicant) )*"
        r"(?:withdrawn|withdrew|withdrawals?|pending|dropped out|drop ?outs?|no shows?)(?: .*)?"
    )
    WHY_THEY_LEFT = (
        rf"(?:{_LEAVING} (?:reason|code|type)|reason (?:for |of )?{_LEAVING})(?: code| description| text| detail)?"
    )
    # Whether an application is still under way.
    OPEN = rf"{_OF_APPLICATION}(?:active|open|in (?:process|progress)|under (?:review|consideration)){_FILLER_AFTER}"
    CLOSED = rf"{_OF_APPLICATION}(?:(?:archived?|inactive|dispositioned){_FILLER_AFTER}|closed)"
    ARCHIVE_REASON = rf"{_OF_APPLICATION}(?:archived? reason|reason (?:archived|for archiving))"
    # Whether or when someone took a test.
    SAT_TEST = (
        rf"{_FILLER_BEFORE}(?:(?:{_TEST} )?{_SAT}|(?:{_SAT} )?(?:the )?{_TEST}|{_TEST} (?:started|submitted)"
        rf"|present|showed up|score date){_FILLER_AFTER}(?: time| timestamp)?"
    )
    MISSED_TEST = rf"{_FILLER_BEFORE}(?:{_TEST} )?(?:no ?show|absent|incomplete|expired|not {_SAT}){_FILLER_AFTER}"
    # Whether someone is among those whom the decision was about.
    IN_POOL = (
        r"(?:(?:is|was|has) )?(?:(?:applied|considered)(?: for (?:the |a )?(?:promotion|layoff|rif|job|role|position))?"
        r"|(?:(?:included )?in (?:the )?)?(?:decisional unit|(?:promotion|selection|layoff|rif|applicant) pool)"
        r"|in (?:the )?pool)(?: flag| ind| indicator| y n| yes no| yn| 1 0)?"
    )
    ELIGIBLE = rf"{IN_POOL}|(?!.*\b(?:rehire|benefits?|bonus|overtime)\b)" + _anywhere(r"eligible|eligibility|in scope")
    INELIGIBLE = _anywhere(r"ineligible|not eligible|duplicate") + r"|(?:is )?prospect"
    FIGURE = _anywhere(r"rates?|ratios?|percent|percentage|pct|share|proportion|fraction|conversion|yield")
    OF_EMPLOYEES = _anywhere(
        r"employees?|emp|ee|workers?|associates?|staff|personnel|workforce|head ?count|incumbents?|tenure|seniority"
        r"|service|decisional|severance|payroll|badge|salary|hire date|date of hire|performance|ineligible"
    )
    # A list of applicants may have these too.
    OFTEN_OF_EMPLOYEES = r"(?!.*\bhiring\b)(?:title|position|role|job|level|grade)|(?!.*\bhiring\b)" + _anywhere(
        r"age|(?:job|position|business) (?:title|code|level|grade|profile)|manager|mgr|supervisor|reports to|rating"
        r"|pay|wage|compensation|hourly rate|fte|flsa"
    )
    OF_APPLICANTS = _anywhere(r"applicants?|applications?|applied|apps|candidates?|req|requisition|posting|recruiter")


@_cached
def is_kind(header: str, *kinds: Header) -> bool:
    if Header.FIGURE in kinds and "%" in header:
        return True
    text = words(re.sub(r"(?i)(applicant|candidate|employee|application) ?#\s*$", r"\1 number", header))
    return any(re.fullmatch(kind.value, text) for kind in kinds)


def names_people(header: str) -> bool:
    return is_kind(header, Header.PERSONAL, Header.ID, Header.BIRTH)


@_cached
def _core(header: str) -> str:
    """A header without the words that every form of it may or may not have."""
    # As in "4 - Offer" and "Stage: Offer".
    header = re.sub(r"(?i)^\s*(?:(?:(?:stage|step) )?\d\d?|stage|step) ?[-.:)] ?(?=[a-z])", "", header)
    bracketed = re.fullmatch(r"(.+?)\s*[(\[](.*)[)\]]\s*", header)
    if bracketed and _HARMLESS.fullmatch(words(bracketed[2])):
        header = bracketed[1]
    # Only so is "No" short for number. "No Hire" is something else.
    text = words(re.sub(rf"(?i)\bno(?:\.|[ _]of\b|(?= {_PEOPLE}))", "number ", header))
    text = re.sub(r"\bterm(?= (?:date|dt)\b)|(?:(?<=voluntary )|(?<=total ))terms?$", "termination", text)
    found = re.fullmatch(f"{_FILLER_BEFORE}(.+?){_FILLER_AFTER}", text)
    return found[1] if found else text


@_cached
def _about_people(header: str) -> str:
    """Both "Candidates hired" and "Hired candidates" are "hired"."""
    return re.sub(rf"^{_PEOPLE} (?:who )?(?=.)| {_PEOPLE}$", "", _core(header))


def _is_wholly(header: str, pattern: str) -> bool:
    forms = (_core(header), _about_people(header))
    return not is_kind(header, Header.FIGURE) and any(re.fullmatch(pattern, form) for form in forms)


@_cached
def stage_rank(header: str) -> int | None:
    """Where a stage with this name usually stands."""
    if words(header) in ("total", "n", "total n", "count"):
        return APPLIED
    # A report may give the first day on which someone was at each stage.
    return next((rank for rank, pattern in _STAGES.items() if _is_wholly(header, f"(?:first )?(?:{pattern})")), None)


def is_final(name: str) -> bool:
    """Whether nobody who got this far is turned away later."""
    return (stage_rank(name) or APPLIED) >= OFFERED and not _is_wholly(name, _INTERIM)


def order_is_unclear(ranks: Sequence[int]) -> bool:
    """Two stages of one rank, or a "Selected" that could come before or after an offer or a hire."""
    is_vague = SELECTED in ranks and any(OFFERED <= rank < SELECTED for rank in ranks)
    return is_vague or len(set(ranks)) < len(ranks)


def is_favorable(header: str) -> bool:
    """Whether a yes or a count under this header is the favorable outcome."""
    return bool(stage_rank(header)) or _is_wholly(header, _TURNED_ROUND)


@_cached
def is_adverse(header: str) -> bool:
    return _is_wholly(header, _WHOLE_LOSS)


def is_final_rejection(header: str) -> bool:
    """Whoever has no such mark may still be waiting. One who was not Screened Out may have been turned away later."""
    return (
        is_rejection(header)
        and re.search(r"\b(?:out|knockout|fail|disq|auto|passed|advanced|short)", words(header)) is None
    )


def is_rejection(header: str) -> bool:
    return _is_wholly(header, f"(?:auto ?)?(?:{_TURNED_AWAY})")


@_cached
def mentions_loss(header: str) -> bool:
    """As "Layoff exempt" does, which is reason to ask and not to decide."""
    is_other = is_kind(header, Header.FIGURE) or _is_wholly(header, _TURNED_ROUND)
    return not is_other and any(re.search(rf"\b{_LOSS}\b", form) for form in (words(header), _core(header)))


@_cached
def mentions_layoff(text: str) -> bool:
    related = r"reductions?|eliminat\w+|restructur\w+|downsiz\w+|severance|retained|last day|owbpa"
    return re.search(rf"\b(?:{_LET_GO}|{related})\b", words(text)) is not None


def mentions_harm(title: str) -> bool:
    """People are also selected for things that nobody wants, and no list has them all."""
    harms = r"improvement plan|pip|furlough\w*|disciplin\w+|warnings?|suspen\w+|pay cuts?|investigat\w+|drug test\w*"
    purpose = re.search(r"\b(?:select(?:ed|ions?)|chosen|identified) for (.+)", words(title))
    goods = r"\b(?:hir|interview|offer|promot|admi|award|bonus|train|program|job|position|role|req|20\d\d|fy|q\d)"
    is_unexplained = purpose is not None and not re.search(goods, purpose[1])
    return mentions_layoff(title) or is_unexplained or re.search(rf"\b(?:{harms})\b", words(title)) is not None


def says_only_chosen(text: str) -> bool:
    """People are also selected for layoff."""
    return _is_wholly(text, f"(?:not |non ?)?(?:{_CHOSEN})")


def says_only_approved(text: str) -> bool:
    """So are layoffs, and severance is offered."""
    return _is_wholly(text, "approved|approvals?|recommended|accepted|offered")


def may_list_employees(headers: Sequence[str]) -> bool:
    """A weak sign of employees, with no step of hiring beside it."""
    has_steps = any(APPLIED < (stage_rank(title) or APPLIED) < HIRED for title in headers)
    return not has_steps and any(is_kind(title, Header.OFTEN_OF_EMPLOYEES) for title in headers)


def lists_employees(headers: Iterable[str]) -> bool:
    """Lists by age alone are what a layoff's disclosure looks like."""
    titles = list(headers)
    if any(is_kind(title, Header.OF_APPLICANTS) for title in titles):
        return False
    by_age_alone = {attribute_kind(title) for title in titles} - {None} == {"age"}
    return by_age_alone or any(is_kind(title, Header.OF_EMPLOYEES, Header.BIRTH) for title in titles)


@_cached
def attribute_kind(header: str) -> str | None:
    """One of sex, race, age and other, or "group" for a header that says only that it names groups."""
    text = re.sub(r" (?:category|categories|status|name|code|desc|description)$", "", _about_people(header))
    text = re.sub(r"^person (?:eeo )?", "", text)  # iCIMS puts the kind of record first, as in "Person : Gender"
    return next((kind for kind, pattern in _ATTRIBUTES.items() if re.fullmatch(pattern, text)), None)


def confusion_cell(header: str) -> str | None:
    return next((name for name, pattern in _CONFUSION.items() if re.fullmatch(pattern, _core(header))), None)


@_cached
def familiarity(text: str) -> int:
    """How much a cell looks like a header. Attribute names count most, since values seldom look like them."""
    if attribute_kind(text):
        return 3
    is_count = stage_rank(text) is not None or is_adverse(text) or confusion_cell(text) is not None
    return int(is_count or is_kind(text, Header.ATTRIBUTE, Header.OUTCOME, Header.STAGE, Header.ID))
