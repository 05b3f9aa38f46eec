"""The ways in which a typed text may be read: whole, without its remarks, or by a synonym."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import NOUN, wordnet
from ontorank.adapters.lookup import group
from ontorank.adapters.numeric.arrays import Bools, Ints

_PLACEHOLDER = re.compile(
    r"""[\W_]*+(?:
        n[./\\ ]?[adk]|nan|nat|null|none|nil|tb[acd]|unk|x+|empty|blank|missing(?:[ ]data|[ ]value)?
        | un(?:known|specified|determined|defined|available|assigned|reported|classified)|others?
        | no[ ](?:data|value|information|answer)|pending|(?:value|ref|name|div/0)[!?]
        | not[ _-]?(?:applicable|available|collected|determined|given|known|provided|recorded
                     |reported|specified|stated)
    )?[\W_]*+""",
    re.VERBOSE | re.IGNORECASE,
)
_SYMBOLS = ("Na", "Nd", "NK", "X", "XX", "XXX")  # sodium, a natural killer cell, a karyotype
_UNIT = r"""(?:
    (?:kilo|centi|milli|micro|nano|pico)?(?:gram|lit(?:er|re)|met(?:er|re)|molar|moles?|second)s?
    | (?:minute|min|sec|hour|hr|day|week|wk|month|year|yr|unit|degree)s?(?:[ -]old)?|percent|celsius
    | (?:international|enzyme)[ ]units?|parts[ ]per[ ][mb]illion
    | (?-i:[kmuµμnp](?:g|[lL]|m|M|mol)|cm|ppm|IU|Gy|°[CF]|(?<=\ )(?:[gh]|mol|M(?!\ ?\w)))
)(?!\w)"""
_QUANTITY = re.compile(
    rf"(?<![\w,.+-])\d++(?:[.,]\d++)?(?:e-?\d++)?[ -]?(?:%|{_UNIT})"
    rf"(?:(?:\ per\ |\ ?/\ ?)(?:{_UNIT}|[lg]\b))*",
    re.VERBOSE | re.IGNORECASE,
)
_HANDLING = """sample specimen biopsy tissue extract fragment section culture cultured isolated
    sorted purified derived fresh frozen fixed treated untreated treatment exposure approx about
    suspected possible probable confirmed reported self-reported nos unspecified misc
    assorted""".split()
_QUALIFIERS = """normal healthy control whole total left right bilateral adult human mouse primary
    new used spare""".split()
REMARKS = [*_HANDLING, *_QUALIFIERS]
"""Words that say how a thing was obtained or recorded, and words that a term may leave unsaid."""
_REMARK_PATTERNS = [
    re.compile(rf"(?<![\w-])(?:{'|'.join(words)})s?(?![\w-])", re.IGNORECASE)
    for words in (_HANDLING, REMARKS)
]
_ASIDE = re.compile(r"(?<=\s)[(\[]([^()\[\]]*+)[)\]](?![\w-])")
_PHRASE_END = re.compile(
    r", |; ?|: | [-–—/+&] | ?\| ?| (?:and|or|with|plus) |(?<=[a-z]{4})/(?=\w{4})"
)
_MOST_PHRASES, _MOST_SENSES, _MOST_SYNONYMS = 3, 3, 6
_LONGEST_TEXT = 500


class Reading(IntEnum):
    WHOLE = 0
    WITHOUT_QUANTITIES = 1
    WITHOUT_ASIDES = 2
    FIRST_PHRASE = 3
    LATER_PHRASE = 4
    WITHOUT_REMARKS = 5
    DICTIONARY_SYNONYM = 6


class Readings(NamedTuple):
    """The readings of some texts, in the order of those texts."""

    texts: list[str]
    owner: Ints
    kind: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Readings":
        found: dict[tuple[int, str], Reading] = {}
        for number, text in enumerate(texts):
            for kind, reading in _readings(text[:_LONGEST_TEXT]):
                if kind == Reading.WHOLE or not is_placeholder(reading):
                    found.setdefault((number, " ".join(reading.split())), kind)
        owner = np.array([number for number, _ in found], np.intp)
        return cls([text for _, text in found], owner, np.array(list(found.values()), np.intp))

    def are_parts_of(self, is_chosen: Bools) -> Bools:
        """Tell which readings have only some of the words of a chosen reading of their text."""
        words = [set(re.findall(r"\w+", text)) for text in self.texts]
        is_chosen = is_chosen & (self.kind != Reading.DICTIONARY_SYNONYM)
        chosen = group(self.owner[is_chosen].tolist(), compress(words, is_chosen))
        pairs = zip(words, self.owner.tolist(), strict=True)
        return np.array([any(own < other for other in chosen.get(n, ())) for own, n in pairs], bool)


def is_placeholder(text: str) -> bool:
    """Tell whether a text only says that there is no value, as "N/A" and "-" do."""
    return _PLACEHOLDER.fullmatch(text) is not None and text not in _SYMBOLS


def _readings(text: str) -> Iterator[tuple[Reading, str]]:
    yield Reading.WHOLE, text
    yield Reading.WITHOUT_QUANTITIES, (text := _QUANTITY.sub(" ", text).strip())
    asides = _ASIDE.findall(text)
    yield Reading.WITHOUT_ASIDES, (text := _ASIDE.sub(" ", text).strip())
    first, *later = _PHRASE_END.split(text)
    for remark in _REMARK_PATTERNS:
        yield Reading.WITHOUT_REMARKS, remark.sub(" ", text).strip(" ,;")
    yield Reading.FIRST_PHRASE, first
    yield from ((Reading.LATER_PHRASE, phrase) for phrase in [*later, *asides][:_MOST_PHRASES])
    yield from ((Reading.DICTIONARY_SYNONYM, synonym) for synonym in dictionary_synonyms(text))


def is_set_phrase(text: str) -> bool:
    """Tell whether several words are one entry in WordNet: a kidney bean is no kidney."""
    return " " in text and bool(wordnet().lemmas([text])[0] >= 0)


def dictionary_synonyms(text: str) -> list[str]:
    """List WordNet's other words for a noun's commonest senses."""
    lexicon = wordnet()
    # WordNet's look-up drops signs, which tell things apart.
    if (
        not re.fullmatch(r"(?=.{4})\w++(?:[ '-]\w++)*", text)
        or (entry := int(lexicon.lemmas([text])[0])) < 0
    ):
        return []
    senses = lexicon.senses.of(np.array([entry]))[1]
    senses, members = senses[lexicon.parts_of_speech[senses] == NOUN], _members()
    words = (
        word
        for sense in senses[:_MOST_SENSES].tolist()
        for word in members.indices[members.indptr[sense] : members.indptr[sense + 1]].tolist()
    )
    return [lexicon.words[word] for word in words if word != entry][:_MOST_SYNONYMS]


@cache
def _members() -> csr_array:
    """Return WordNet's synonym sets by their words."""
    return csr_array(wordnet().senses.matrix(len(wordnet().parts_of_speech)).T)
