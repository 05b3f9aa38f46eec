"""One spelling for each word: singular, American, with numerals as digits and compounds apart."""

import re
from collections.abc import Container

import numpy as np

from ontorank.adapters.evidence.wordnet.database import NOUN, wordnet
from ontorank.adapters.numeric.arrays import Bools, Ints, pair_keys
from ontorank.adapters.text.notation import GREEK, MINUS, Role, role_of
from ontorank.adapters.text.tokens import Tokens, stems

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
CARDINALS, ORDINALS = _CARDINALS.split(), _ORDINALS.split()
_ORDINAL = re.compile(rf"(?i:\d(?:st|nd|rd|th)|\b(?:{'|'.join(ORDINALS)}))[ _A-Z-]")
ROMAN = {
    "x" * tens + unit: str(10 * tens + ones)
    for tens in range(4)
    for ones, unit in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
    if tens or ones
}
_NOTATION = {
    # A lone i, v or x is as often a letter.
    **{numeral: digits for numeral, digits in ROMAN.items() if len(numeral) > 1},
    **{word: str(n) for series in (CARDINALS, ORDINALS) for n, word in enumerate(series)},
    "positive": "+",
    "plus": "+",
    "negative": MINUS,
    "minus": MINUS,
    "&": "and",
    "percent": "%",
    "°": "degree",
    "prime": "'",
    "♭": "flat",
}
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("ae", "a"), ("i", "us"), ("a", "um"))
# Each begins with a letter, since a search can skip to it.
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"ae(?=\w\w)|oe(?=\w\w)", "e"),
        (r"our(?<=\w{6})", "or"),
        (r"s(?<=\w\w\w[iy]s)(?=e|ing|ation)", "z"),
        (r"re(?<=\w[bt]re)$", "er"),
        (r"mme(?<=\w{4})$", "m"),
        (r"ogue$", "og"),
        (r"ence$", "ense"),
        (r"sulph", "sulf"),
        (r"grey(?<=^grey)$", "gray"),
    )
]
_ANY_BRITISH = re.compile("|".join(pattern.pattern for pattern, _ in _BRITISH))
_SHORTEST_COMPOUND = 3  # Shorter runs of letters are symbols, as "mW" is.
_MOST_COMPOUND_PARTS = 3
_HASH_MODULUS = (1 << 22) - 3  # a prime


def singulars(words: list[str], known: Container[str] | None = None) -> list[str]:
    """Return each word's singular if that is `known`, so "lens" never becomes "len".

    By default, the known words are the given ones.
    """
    known = set(words) if known is None else known
    irregular = {
        form: base
        for form in wordnet().irregular.keys() & words
        for part, base in wordnet().irregular[form]
        if part == NOUN and base in known
    }
    bases = [irregular.get(word) or _regular_singular(word, known) for word in words]
    # "News" is a noun and "new" is not, so the one is no plural of the other.
    changed = [at for at, base in enumerate(bases) if base != words[at]]
    entries = (wordnet().find(column[at] for at in changed) for column in (words, bases))
    (is_noun, _), (base_is_noun, base_is_known) = map(_nouns_and_known, entries)
    for at in np.array(changed, np.intp)[is_noun & base_is_known & ~base_is_noun].tolist():
        bases[at] = words[at]
    return bases


def uninflected(words: list[str], language: str) -> dict[str, str]:
    """Map words to a listed word that is one or two letters shorter and has the same stem.

    This finds most plurals in the languages that Snowball has a stemmer for, such as "de".
    """
    try:
        stem_of = dict(zip(words, stems(words, language), strict=True))
    except KeyError:
        return {}
    return {
        word: word[:-cut]
        for word, stem in stem_of.items()
        for cut in (1, 2)
        if len(word) - cut > 3 and stem_of.get(word[:-cut]) == stem
    }


def normal_spellings(words: list[str]) -> list[list[str]]:
    """Return the tokens that each word stands for, with one spelling for its variants."""
    spellings: dict[str, str] = {}

    def normal(word: str) -> list[str]:
        if word.isdigit():
            return [word.lstrip("0") or "0"]
        if other := _NOTATION.get(word := GREEK.get(word, word)):
            return [other]
        if word[-1] in "abc" and word[:-1] in ROMAN and word != "via":  # stage IIb
            return [_NOTATION.get(word[:-1], word[:-1]), word[-1]]
        return [spellings.setdefault(american_spelling(word), word)]

    return list(map(normal, words))


def has_ordinal(name: str) -> bool:
    """Tell whether a name has an ordinal before a word. The normal spelling does not show that."""
    return bool(_ORDINAL.search(name))


def split_compounds(tokens: Tokens) -> Tokens:
    """Split a word such as "sportsteam" if some name has its parts in a row."""
    words = tokens.vocabulary
    wholes = {
        word
        for word in words
        if len(word) >= _SHORTEST_COMPOUND and word.isalpha() and role_of(word) == Role.WORD
    }
    parts: dict[str, list[str]] = {}
    for run in _runs_that_may_join(tokens, wholes):
        if (whole := "".join(pieces := [words[number] for number in run])) in wholes:
            parts.setdefault(whole, pieces)

    def split(word: str) -> list[str]:
        return [leaf for part in parts[word] for leaf in split(part)] if word in parts else [word]

    return tokens.rewritten(list(map(split, words))) if parts else tokens


def _runs_that_may_join(tokens: Tokens, wholes: set[str]) -> list[tuple[int, ...]]:
    """Find runs of tokens whose joined letters hash as one of the `wholes` does.

    A word's hash is its bytes read as one number, so that of a run follows from its parts'.
    """
    encoded = [word.encode(errors="replace") for word in tokens.vocabulary]
    hashes = np.array([int.from_bytes(word) % _HASH_MODULUS for word in encoded], np.int64)
    shifts = np.array([pow(256, len(word), _HASH_MODULUS) for word in encoded], np.int64)
    is_whole = np.zeros(_HASH_MODULUS, dtype=bool)
    is_whole[hashes[[word in wholes for word in tokens.vocabulary]]] = True
    ids, texts, joined = tokens.ids, tokens.text_numbers, hashes[tokens.ids]
    runs: set[tuple[int, ...]] = set()
    for last in range(1, _MOST_COMPOUND_PARTS):
        joined = (joined[:-1] * shifts[ids[last:]] + hashes[ids[last:]]) % _HASH_MODULUS
        starts = np.flatnonzero(is_whole[joined] & (texts[:-last] == texts[last:]))
        columns = [ids[starts + step] for step in range(last + 1)]
        # Distinct runs are few, and their first and last words nearly always tell them apart.
        kept = np.unique(
            pair_keys(columns[0], columns[-1]) + (joined[starts] << 40), return_index=True
        )[1]
        runs.update(zip(*(column[kept].tolist() for column in columns), strict=True))
    return sorted(runs)


def _nouns_and_known(entries: Ints) -> tuple[Bools, Bools]:
    which, senses = wordnet().senses.of(entries)
    nouns = np.bincount(which, wordnet().parts_of_speech[senses] == NOUN, len(entries))
    return nouns > 0, np.bincount(which, minlength=len(entries)) > 0


def _regular_singular(word: str, known: Container[str]) -> str:
    if len(word) > 3 and word[-1] in "seia" and not word.endswith("ss"):
        for plural, singular in _PLURALS:
            if word.endswith(plural):
                base = word[: -len(plural)] + singular
                if base in known and (plural != "es" or base.endswith(("s", "x", "z", "h", "o"))):
                    return base
    return word


def american_spelling(word: str) -> str:
    """Respell a word, unless that gives another word whose main sense it lacks: poets, pets."""
    if not _ANY_BRITISH.search(word):
        return word
    respelt = word
    for british, american in _BRITISH:
        respelt = british.sub(american, respelt)
    entries = wordnet().lemmas([word, respelt])
    if entries.min() < 0:
        return respelt
    which, senses = wordnet().senses.of(entries)
    own, other = senses[which == 0], senses[which == 1]
    return word if len(own) and len(other) and other[0] not in own else respelt
