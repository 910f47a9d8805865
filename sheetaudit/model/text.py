"""When two pieces of users' text are the same."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014\u2212", "''\"\"----")


def tidy(text: str) -> str:
    """Text as it is shown: composed, single-spaced, and free of control characters."""
    return " ".join(unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text))).split())


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """Equal for labels that differ only by case, spacing or Unicode form."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().translate(_PLAIN_PUNCTUATION).replace(" ", "")


@lru_cache(maxsize=1 << 16)
def words(text: str) -> str:
    """The lowercase words of a header or value, without punctuation, for matching against a vocabulary."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)", " ", unicodedata.normalize("NFKC", tidy(text)))
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", spaced.casefold())))


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return "\n".join(_CONTROL.sub(" ", _INVISIBLE.sub("", line)) for line in text.split("\n"))
