"""What a label says of a person's group."""

import re
from collections.abc import Collection
from functools import lru_cache

from sheetaudit.inputs.vocabulary.statuses import Verdict, verdict
from sheetaudit.model.text import fold, tidy, words

HISPANIC, MULTIRACIAL = "Hispanic or Latino", "Two or More Races"
_MOST_CATEGORIES, _OLDEST, _LONGEST_CODE = 100, 200, 6

NOT_RECORDED_PATTERN = (
    r"|unknown(?: .*)?|unk|n a|null|nan|(?:left )?blank|empty|missing|no (?:answer|response|data|value|match)"
    r"|(?:(?:information|info|data) )?not (?:recorded|declared|specified|disclosed|stated|provided|reported|given"
    r"|answered|available|indicated|known|applicable|identified|collected|self identified|obtained|captured|on file)"
    r"|un(?:specified|disclosed|declared|reported|answered|identified|recorded)"
    r"|(?:i )?(?:declines?|declined|refused?)(?: .*)?|opt(?:ed)? out"
    r"|(?:i )?(?:would |d )?(?:prefers?|rather) not(?: .*)?"
    r"|id (?:prefer|rather) not .*|(?:i )?(?:choose|chose|chooses|elected|wish) not to .*|none (?:given|specified)"
    r"|(?:i )?(?:do not|dont|does not|doesnt|did not|didnt) (?:(?:wish|want|care) to .*|(?:self )?identify|disclose"
    r"|answer|say|respond)|(?:sex|gender|race|ethnicity|race ethnicity) (?:unknown|not .*)"
)
_MAYBE_NO_ANSWER = (
    r"\b(?:no|not(?! listed)|none(?! of)|never|un\w+(?:ed|able|own)|blank|missing|pending|tbd|withheld|refus\w+"
    r"|declin\w+|opt\w*|skip\w*|private|redacted|incomplete|default|select|nr|nd|dnd|dts)\b"
)
# The first of each that a column has names the group.
FEMALE = ("female", "women", "woman", "females", "f")
MALE = ("male", "men", "man", "males", "m")
_OTHER_SEXES = r"x|others?|nb|.*\b(?:non ?binary|trans\w*|gender\w*|agender|intersex|two spirit|self describe\w*)\b.*"
_SYNONYMS = (
    ("non binary", "nonbinary", "nb"),
    ("white", "caucasian", "white caucasian", "white or caucasian"),
    ("black or african american", "black african american", "african american", "black"),
    ("hispanic or latino", "hispanic latino", "hispanic", "latino", "latina", "latinx", "latine"),
    ("asian",),
    ("american indian or alaska native", "american indian or alaskan native", "native american", "american indian"),
    ("native hawaiian or other pacific islander", "native hawaiian or pacific islander", "pacific islander"),
    ("two or more races", "two or more", "2 or more races", "multiracial"),
)
_PLACES = {name: (names[0], at) for names in _SYNONYMS for at, name in enumerate(names)}
_IDLE_WORDS = ("or", "and", "a", "o", "x", "e", "american", "alone", "origin", "descent")
_SUFFIXES = re.compile(r"(?<=\S)(?:\s*\((?:not hispanic or latin[oa]|united states(?: of america)?|usa?)\))+$", re.I)
_KINDS = {
    "sex": rf"\b(?:{'|'.join(FEMALE + MALE)})\b",
    "race": r"\b(?:white|black|asian|african|hispanic|latin[oax]|caucasian|races|multiracial|islander|indian|native)\b"
    r"|^two or more$",
    "age": r"^(?:aged? )?(?:(?:under|over|below|above) [1-7]\d|[1-7]\d (?:and|or|plus)\b.*|[1-7]\d (?:to )?[1-7]\d)$",
    "veteran": r"\b(?:non ?)?veterans?\b",
    "disability": r"\b(?:non ?)?disab(?:led|ility|ilities)\b",
}
_RACES = {
    "white": "white|caucasian",
    "black": "black|african american",
    "asian": "asian",
    "american indian": "american indian|native american|alaskan? native",
    "pacific islander": "hawaiian|pacific islander",
}
_USUAL_WORDS = frozenset(
    words(
        "and or of not non other others another some two more mixed multiple race races ethnic ethnicity group origin "
        "white black asian african american hispanic latino latina latinx caucasian native indian alaska alaskan "
        "hawaiian pacific islander middle eastern north south east west southeast central arab caribbean british irish "
        "european chinese first nations indigenous aboriginal torres strait metis métis inuit maori māori "
        "background any male female man woman men "
        "women binary gender conforming fluid trans transgender cisgender spirit self describe identify under over to "
        "protected veteran disability disabled with without yes have am"
    ).split()
)


@lru_cache(maxsize=1 << 16)
def is_not_recorded(label: str) -> bool:
    text = words(re.sub(r"(?<=\S)(?:\s*[(\[][^()\[\]]*[)\]])+\s*$", "", label))
    return re.fullmatch(NOT_RECORDED_PATTERN, text) is not None and (bool(text) or not fold(label).strip("-?._"))


def may_be_no_answer(label: str) -> bool:
    """A weaker sign than `is_not_recorded`, for a label that names no group."""
    return not kinds_named(label) and re.search(_MAYBE_NO_ANSWER, words(label)) is not None


def without_suffixes(label: str) -> str:
    """Without what tracking systems put after every category."""
    return _SUFFIXES.sub("", tidy(label))


def sex_of(label: str) -> tuple[str, ...] | None:
    """All the spellings of the sex that a label names."""
    return next((names for names in (FEMALE, MALE) if fold(label).rstrip(".") in names), None)


def is_a_sex(label: str) -> bool:
    return sex_of(label) is not None or re.fullmatch(_OTHER_SEXES, words(label)) is not None


@lru_cache(maxsize=1 << 16)
def kinds_named(label: str) -> frozenset[str]:
    """Which of sex, race, age, veteran and disability a label names a group of."""
    if re.fullmatch(r"(?:[<>≤≥]=?[1-7]\d|[1-7]\d\+)", fold(label)):
        return frozenset({"age"})
    return frozenset(kind for kind, pattern in _KINDS.items() if re.search(pattern, words(label)))


def ages_within(label: str, other: str) -> bool:
    """As 50+ is within 40+, and Under 30 within Under 40."""
    inner, outer = _ages(label), _ages(other)
    return bool(inner and outer and inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1])


def _ages(label: str) -> tuple[int, int] | None:
    if kinds_named(label) != {"age"}:
        return None
    first, *more = map(int, re.findall(r"\d+", label))
    if more:
        return first, more[0]
    return (0, first) if re.search(r"[<≤]|under|below|younger|less", label.casefold()) else (first, _OLDEST)


def kind_of_labels(labels: Collection[str]) -> str | None:
    """Either sex or race, if that is what most of the labels name."""
    if len(labels) > _MOST_CATEGORIES:
        return None
    recorded = {words(label) for label in labels if not is_not_recorded(label)}
    named = [kinds_named(label) for label in recorded]
    kinds = [kind for kind in ("sex", "race") if named.count(frozenset({kind})) >= max(2, len(recorded) / 2)]
    return kinds[0] if len(kinds) == 1 else None


def races_in(label: str) -> frozenset[str]:
    """Each race that a label names. Asian or Pacific Islander is one category on older forms."""
    text = re.sub(r"\basian (?:or |and )?(?:other )?pacific islander", "asian", words(label))
    text = re.sub(r"\b(?:non|not) \w+", "", text)
    return frozenset(race for race, pattern in _RACES.items() if re.search(rf"\b(?:{pattern})\b", text))


def is_usual_word(word: str) -> bool:
    return word in _USUAL_WORDS or len(word) <= 2


def says_hispanic(value: str) -> bool | None:
    if re.fullmatch(r"(?:yes )?(?:i am )?(?:hispanic|latin[oaxe]).*|h|hisp", words(value)):
        return True
    if re.fullmatch(r"(?:no )?(?:i am )?(?:not|non) (?:hispanic|latin).*", words(value)):
        return False
    return {Verdict.YES: True, Verdict.NO: False}.get(verdict(value) or Verdict.BLANK)


def synonyms(labels: Collection[str]) -> dict[str, str]:
    """Labels that are usual names for the same group as another, or short for it, with that other."""
    families: dict[str, list[tuple[int, str]]] = {}
    for label in labels:
        if found := _family(label):
            families.setdefault(found[0], []).append((found[1], label))
    named = (family for name, family in sorted(families.items()) if len(name) > 1)
    usual = {label: min(family)[1] for family in named for _, label in sorted(family)[1:]}
    races = sorted(label for label in labels if kinds_named(label) == {"race"})
    short = {label: race for label in labels for race in reversed(races) if _is_short_for(label, race)}
    return short | usual


def _family(label: str) -> tuple[str, int] | None:
    """What a label has in common with its other names, and its place among them."""
    if words(label) in _PLACES:
        return _PLACES[words(label)]
    if verdict(label) in (Verdict.YES, Verdict.NO) and not sex_of(label):
        return str(verdict(label)), -len(label)
    if ages := _ages(label):
        return str(ages), -len(label)
    if len(parts := re.split(r" ?[,;|&] ?", tidy(label))) > 1 and all(map(kinds_named, parts)):  # in any order
        return str(sorted(map(words, parts))), 0
    said = [word for word in words(label).split() if word not in _IDLE_WORDS]
    if said and set(said) <= _PLACES.keys() and len({_PLACES[word][0] for word in said}) == 1:  # as in Latino/a
        return _PLACES[said[0]][0], len(_PLACES)
    uncoded = re.sub(r"^\w{1,2} ?[-.:)=] | ?[-(] ?\w{1,2}\)?$", "", tidy(label))  # as in "2 - Black"
    if kinds_named(uncoded) and uncoded != tidy(label):
        family, place = _PLACES.get(words(uncoded), (words(uncoded), 0))
        return family, place + len(_PLACES)
    return None if re.search(r"[\d+*<>=]", label) else (words(label), 0)


def _is_short_for(label: str, race: str) -> bool:
    """As W is for White, HISPA for Hispanic, and AA for African American."""
    code, parts = words(label), [word for word in words(race).split() if word not in ("or", "and", "other")]
    if kinds_named(label) or not label.replace(".", "").isalpha() or len(code) > _LONGEST_CODE:
        return False
    initials = "".join(word[0] for word in parts)
    is_a_start = any(word.startswith(code) for word in (parts if len(code) > 2 else parts[:1]))
    return is_a_start or (len(code) > 1 and code in initials)
