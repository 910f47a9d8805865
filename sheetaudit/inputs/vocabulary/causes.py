"""Why everyone with some value may have ended alike. These lists excuse a column, and the rest is asked about."""

import re

from sheetaudit.inputs.vocabulary import groups, headers, statuses
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.statuses import Hint
from sheetaudit.model.text import words

_OF_NO_LEAVING = (
    Header.STRATUM,
    Header.SOMEONE_ELSE,
    Header.MEASUREMENT,
    Header.SCORE,
    Header.PERIOD,
    Header.STAGE,
    Header.OTHER_STATUS,
    Header.COUNT,
    Header.FIGURE,
)
_JUDGED = (
    r"\b(?:pass|fail|screen|interview|onsite|review|qualif|meets?\b|met\b|recommend|approv|short ?list|finalist|offer"
    r"|hir(?:e|ing)|start|join|onboard|background|drug|reference|check|rating|rank|tier|band|fit\b|match|feedback|knock"
    r"|reject|regret|select|advanc|promot|round|skill|degree|education|certif|licen|authori[sz]|sponsor|performance"
    r"|potential|critical|retain|retention|severance|rehire|notif|notice)"
)
_TOOK_PART = r"\b(?:attend|show|respon|took|taken|sat\b|reach|contact|withdr|interest|accept|cancel|declin)"
_THEMSELVES = (
    r"(?:the |by )?(?:candidate|applicant|employee|self|they)(?: (?:initiated|driven|decision|choice|request\w*))?"
    r"|.* (?:for|per) (?:the )?(?:candidate|applicant)"
)
_NEVER_FILLED = r"\b(?:req|requisition|position|job|posting|vacancy) (?:was )?(?:closed|cancel|frozen|not filled)"
_MOVED_ON = r"\b(?:better|new|(?:an)?other) (?:opportunit|job|position|role|employ|pay|offer)|\bcareer (?:change|move)"
_TERMS = r"\b(?:compensation|comp|salary|pay|benefits|location|distance|schedule|shift|hours|timing|availability)\b"
_STEPS = (
    r"\b(?:(?:phone|written|oral|final|first|second|panel) )?"
    r"(?:interview|screen|exam|test|assess|onsite|offer|round)\w*|\b(?:after|at|stage|position|role)\b"
)
_WANTING = (
    r"\b(?:cultur|communicat|lack|poor|weak|insufficient|inadequate|unsuitable|not suitable|stronger|junior"
    r"|requirement|criteria|competen|technical|knowledge|values|attitude|visa|expectat|too high|range"
    r"|chosen|score|result|^(?:recruiter|(?:hiring )?manager|hr|system)$"
    r"|resume|cv\b|portfolio|language"
    r"|(?:work|employment|job) history|^other\b|^none$|misc"
    r"|(?:an)?other (?:candidate|applicant))"
)
_OWN_CHOICE = (
    r"\b(?:(?:candidate|applicant|employee|self|own) (?:initiated|driven|decision|choice|chose|request|decided|opted)"
    r"|personal|family|relocat|moved? (?:away|out)|commut|competitor|elsewhere|counter ?offer|declin\w+ \w"
    r"|(?:an)?other (?:compan|employer|offer|job|opportunit)|(?:salary|pay|compensation|offer) (?:was )?too low"
    r"|accepted|chang\w+ (?:\w+ )?mind|respon(?:d|se)|contact|reach|left\b"
    r"|dropped|spam|by mistake|in error|deceased|died|death)"
)
_LET_GO = (
    r"\b(?:involuntar|invol\b|employer|company|business|perform|conduct|misconduct|cause|attendance|policy|violat"
    r"|disciplin|probation|closure|closed|closing|skill|cost|budget|senior|tenure|position|role|job elim|reorg"
    r"|consolidat|outsourc|offshor|automat|lack of work)"
)


def is_beside_the_point(title: str) -> bool:
    """Whether a column is about something other than a person's part in the process."""
    return bool(headers.attribute_kind(title)) or headers.names_people(title) or headers.is_kind(title, *_OF_NO_LEAVING)


def explains_outcomes(title: str) -> bool:
    """Whether a column holds the employer's own grounds or steps."""
    if re.search(_TOOK_PART, words(title)) or headers.is_kind(title, Header.SAT_TEST, Header.MISSED_TEST):
        return False
    is_a_step = bool(headers.stage_rank(title)) or headers.is_adverse(title)
    return is_a_step or re.search(_JUDGED, words(title)) is not None


def holds_reasons(title: str) -> bool:
    pattern = r"\b(?:notes?|comments?|remarks?|why|(?:by|initiat\w+|type|category)$)"
    return headers.is_kind(title, Header.STATUS) or re.search(pattern, words(title)) is not None


def may_tell_an_ending(title: str) -> bool:
    is_a_mark = headers.mentions_loss(title) or headers.is_kind(title, Header.CLOSED)
    tells = holds_reasons(title) or is_a_mark or re.search(_TOOK_PART, words(title)) is not None
    return tells and not is_beside_the_point(title)


def is_employers_doing(value: str) -> bool:
    """A rejection, a dismissal, their grounds, or the step at which they came."""
    if statuses.hint(value) or statuses.gives_a_reason(value) or headers.stage_rank(value) is not None:
        return True
    return headers.mentions_layoff(value) or re.search(f"{_JUDGED}|{_LET_GO}", words(value)) is not None


def is_ground_for_rejection(value: str) -> bool:
    """Unlike "Interview no-show" or "Position too far", which only mention a step or the job."""
    if re.search(_TERMS, words(value)):
        return False
    if statuses.hint(value) or statuses.gives_a_reason(value) or headers.stage_rank(value) is not None:
        return True
    if groups.is_not_recorded(value):  # no option could be true of it
        return True
    rest = re.sub(_STEPS, "", words(value)).strip()
    return not rest or re.search(f"{_JUDGED}|{_LET_GO}|{_WANTING}", rest) is not None


def is_about_terms(value: str) -> bool:
    """Either side may walk away over pay, place or hours."""
    is_the_employers = statuses.gives_a_reason(value) or re.search(r"expectat|too high|range|budget", words(value))
    return not is_the_employers and re.search(_TERMS, words(value)) is not None


def may_be_own_choice(value: str) -> bool:
    """Too weak a sign to go by, except in a value that only people who were turned away have."""
    if statuses.hint(value) in (Hint.LEFT, Hint.PENDING, Hint.INELIGIBLE):
        return True
    if any(re.fullmatch(_THEMSELVES, words(part)) for part in re.split(r" [-\u2013\u2014] |[:()/]", value)):
        return True
    if re.search(f"{_NEVER_FILLED}|{_MOVED_ON}", words(value)):
        return True
    is_about_others = statuses.gives_a_reason(value) or re.search(r"\b(?:reference|other candidate)", words(value))
    return not is_about_others and re.search(_OWN_CHOICE, words(value)) is not None
