"""One spelling for each word: singular, American, numbers as digits, compounds apart."""

import re
import unicodedata

import numpy as np

from ontorank.adapters.evidence.wordnet.database import NOUN, wordnet
from ontorank.adapters.numeric.arrays import distinct_pairs
from ontorank.adapters.text.tokens import Tokens

_EMPTY_WORDS = frozenset(["the", "of", "an", "is", "has"])
_NUMBERS = {
    word: str(number)
    for series in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "i ii iii iv v vi vii viii ix x xi xii",
    )
    for number, word in enumerate(series.split(), 1)
    if len(word) > 1  # a lone i, v or x is as often a letter
}
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("ae", "a"), ("i", "us"), ("a", "um"))
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"[ao]e(?=\w\w)", "e"),
        (r"(?<=\w\w\w)our", "or"),
        (r"(?<=\w\w\w[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=\w[bt])re$", "er"),
        (r"(?<=\w)mme$", "m"),
        (r"ogue$", "og"),
        (r"ence$", "ense"),
        (r"sulph", "sulf"),
        (r"^grey$", "gray"),
    )
]
_ANY_BRITISH = re.compile("|".join(pattern.pattern for pattern, _ in _BRITISH))


def normal_words(tokens: Tokens) -> Tokens:
    """A word changes only into one that is in use here, so "lens" never becomes "len"."""
    known = set(tokens.vocabulary)
    irregular = {
        form: base
        for form in known & wordnet().irregular.keys()
        for part, base in wordnet().irregular[form]
        if part == NOUN and base in known
    }
    spellings: dict[str, str] = {}

    def normal(word: str) -> list[str]:
        if word in _EMPTY_WORDS:
            return []
        if word.isdigit():
            return [word.lstrip("0") or "0"]
        if len(word) == 1 and "α" <= word <= "ω":
            word = unicodedata.name(word).split()[-1].lower().replace("lamda", "lambda")
        word = _NUMBERS.get(word) or irregular.get(word) or _singular(word, known)
        return [spellings.setdefault(_american(word), word)]

    return _split_compounds(tokens.rewritten([normal(word) for word in tokens.vocabulary]))


def _singular(word: str, known: set[str]) -> str:
    if len(word) > 3 and word[-1] in "seia" and not word.endswith("ss"):
        for plural, singular in _PLURALS:
            if word.endswith(plural):
                base = word[: -len(plural)] + singular
                if base in known and (plural != "es" or base.endswith(("s", "x", "z", "h", "o"))):
                    return base
    return word


def _american(word: str) -> str:
    if _ANY_BRITISH.search(word):
        for british, american in _BRITISH:
            word = british.sub(american, word)
    return word


def _split_compounds(tokens: Tokens) -> Tokens:
    """A word falls in two, as sportsteam does, if some name has those two words in a row."""
    words = tokens.vocabulary
    together = np.diff(tokens.text_numbers) == 0
    firsts, seconds = distinct_pairs(tokens.ids[:-1][together], tokens.ids[1:][together])
    known = set(words)
    parts = {
        whole: [words[first], words[second]]
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True)
        if (whole := words[first] + words[second]) in known and whole.isalpha() and len(whole) > 3
    }
    return tokens.rewritten([parts.get(word) or [word] for word in words]) if parts else tokens
