"""Labels that probably name one group. They are only ever suggested: merging is the user's decision."""

import re
from collections.abc import Collection

from sheetaudit.model.text import words

# The first of each is the form to merge into, where it is present.
_SYNONYMS = (
    ("male", "men", "man", "males", "m"),
    ("female", "women", "woman", "females", "f"),
    ("non binary", "nonbinary", "nb"),
    ("white", "caucasian"),
    ("black or african american", "black african american", "african american", "black"),
    ("hispanic or latino", "hispanic latino", "hispanic", "latino", "latina", "latinx"),
    ("american indian or alaska native", "american indian or alaskan native", "native american", "american indian"),
    ("native hawaiian or other pacific islander", "native hawaiian or pacific islander", "pacific islander"),
    ("two or more races", "two or more", "2 or more races", "multiracial"),
)
_PLACES = {name: (names[0], at) for names in _SYNONYMS for at, name in enumerate(names)}
_SUFFIX = re.compile(r"\s*\((?:not hispanic[^)]*|united states[^)]*|usa?)\)", re.IGNORECASE)


def likely_merges(labels: Collection[str]) -> dict[str, str]:
    families: dict[str, list[tuple[int, int, str]]] = {}
    for label in labels:
        if (plain := words(_SUFFIX.sub("", label))) and not re.search(r"\d", label):
            family, place = _PLACES.get(plain, (plain, 0))
            families.setdefault(family, []).append((place, len(label), label))
    return {label: min(family)[2] for _, family in sorted(families.items()) for *_, label in sorted(family)[1:]}
