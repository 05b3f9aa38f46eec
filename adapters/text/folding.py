"""Forms of a name in which case, spacing, punctuation or accents make no difference."""

import re
import unicodedata

from ontorank.adapters.text.index_keys import plain_letters

_ASCII_WORD = re.compile("[a-z0-9]+")
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SEPARATORS = re.compile(r"[\s_-]")
_SEARCH_WORD = re.compile(r"[^ '.,]+(?:['.,][^ '.,]+)*")


def single_spaced(name: str) -> str:
    """Replace each run of white space and underscores by one space, and trim the ends."""
    return " ".join(name.replace("_", " ").split())


def split_camel_case(name: str) -> str:
    """Put spaces into "KneeJoint", but not into "mRNA", "RNAs" or a name that has spaces."""
    return name if " " in name else _CAMEL_CASE_BREAK.sub(" ", name)


def run_together(name: str) -> str:
    """Fold the case and remove separators, so that "Sea-horse" and "seahorse" are equal."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def plain_words(text: str) -> list[str]:
    """Return the words in lower case, without accents or punctuation, as WordNet lists them."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else plain_letters(text).split()


def search_words(text: str) -> list[str]:
    """Return the words in lower case, with nothing left that a query language would obey.

    Accents stay, and so does the punctuation inside "Bowman's" and "1,2.5", since each search
    service has rules of its own for them.
    """
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    kept = (c if c in "'.," or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return _SEARCH_WORD.findall("".join(kept))
