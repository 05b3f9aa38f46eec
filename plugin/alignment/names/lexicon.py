"""The names of both ontologies in one table, with what each name is to its entity."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    Strings,
    numbered,
    pair_keys,
    run_starts,
    strings,
)
from ontorank.adapters.numeric.sparse import from_entries, paired_dots, present
from ontorank.adapters.ontology import NameMark, Ontology, Scope, local_name
from ontorank.adapters.text.spelling import ROMAN
from ontorank.adapters.text.tokens import split_words
from ontorank.alignment.task import Task

# Serial numbers, hashes, UUIDs and an editor's default names: two ontologies share them by chance.
_OPAQUE = re.compile(
    r"\d{5}|(?<!\d)0\d\d|^$|(?:\d[a-f]+){3}|^(?=.*\d)\w?[\da-f]{8,}$"
    r"|^(?:\w?|(?i:class|concept|entity|id|individual|instance|item|node|property|term))[-_.]?\d+$"
)
_DIGIT = re.compile(r"\d")
# An aside holds words alone. A bracket with a number or a sign in it is part of the name.
_ASIDE = re.compile(r"(.*\S)[ _][(\[](?:[^\W\d]|[ ,']|(?<=\w)-(?=\w)){2,}[)\]]", re.DOTALL)
_LONGEST_ABBREVIATION = 8
_LONGEST_SYMBOL = 4
_NAMES_SAMPLED = 100


class _Rows(NamedTuple):
    owner: Ints
    text: Strings
    language: Strings
    scope: Ints
    marks: Ints
    is_from_iri: Bools
    is_trimmed: Bools


class Lexicon:
    """One row per name, sorted by owner, with an owner's closest name first.

    Every entity that takes part has a row, which is empty if it has no name.
    """

    def __init__(self, task: Task) -> None:
        self.task = task
        sides = _names(task.source, 0), _names(task.target, task.first_target)
        names = _Rows._make(map(np.concatenate, zip(*sides, strict=True)))
        # A broad or narrow synonym is, by its own account, the name of something else.
        rows = np.flatnonzero(
            (task.family[names.owner] != LEFT_OUT) & (names.scope <= Scope.RELATED)
        )
        rows = rows[np.argsort(pair_keys(names.owner[rows], names.scope[rows]), kind="stable")]
        self.owner: Ints = names.owner[rows]
        self.text: Strings = names.text[rows]
        self.scope: Ints = names.scope[rows]
        self.marks: Ints = names.marks[rows]
        self.is_doubtful: Bools = self.marks & NameMark.AMBIGUOUS > 0
        """The ontology marks the name as ambiguous."""
        self.is_from_iri: Bools = names.is_from_iri[rows]
        """The name is the end of the IRI of an entity that also has a label."""
        self.is_trimmed: Bools = names.is_trimmed[rows]
        """The name is another of the entity's, less a closing aside in brackets."""
        self.in_target: Bools = task.in_target[self.owner]
        self.languages, self.language = self._numbered_languages(names.language[rows])
        """The primary language tags, and each name's number among them. 0 is unknown, 1 English."""
        self.first_name: Ints = np.full(task.size, -1)
        self.first_name[self.owner[run_starts(self.owner)]] = run_starts(self.owner)

    def __len__(self) -> int:
        return len(self.owner)

    def are_foreign(self, first: Ints, second: Ints) -> Bools:
        """Tell which pairs of names are in two different, known languages."""
        one, other = self.language[first], self.language[second]
        return (one != other) & (one > 0) & (other > 0)

    def shared_languages(self, first: Ints, second: Ints) -> Floats:
        """Count the languages in which both entities of each pair have a name."""
        return paired_dots(self._languages, first, self._languages, second)

    @cached_property
    def lengths(self) -> Ints:
        """Each name's number of characters."""
        return np.fromiter(map(len, self.text), np.intp, len(self))

    @cached_property
    def is_abbreviation(self) -> Bools:
        """Whether each name is marked as one, or is a synonym of one short run with capitals."""
        found = (self.lengths <= _LONGEST_ABBREVIATION) & (self.scope != Scope.LABEL)
        found[found] = [" " not in t and sum(map(str.isupper, t)) > 1 for t in self.text[found]]
        return found | (self.marks & NameMark.ABBREVIATION > 0)

    def differ_in_case(self, first: Ints, second: Ints) -> Bools:
        """Tell which pairs of names have symbols with different capitals, as Co and CO are."""
        one, other = self.capitals[first], self.capitals[second]
        differ = (one != other) & (one > 0) & (other > 0)
        rows = np.flatnonzero((self.lengths[first] == self.lengths[second]) & (one == 0))
        rows = rows[self.text[first[rows]] != self.text[second[rows]]]
        differ[rows] = list(
            map(_differ_in_a_symbol, self.text[first[rows]], self.text[second[rows]])
        )
        return differ

    @cached_property
    def capitals(self) -> Ints:
        """A code for a short name's pattern of capitals, or 0 where case carries no meaning."""
        codes = np.zeros(len(self), dtype=np.int8)
        for side in (self.in_target, ~self.in_target):
            is_short = self.lengths <= _LONGEST_SYMBOL
            longer = _sample(self.text[side & ~is_short])
            if 2 * sum(map(str.isupper, longer)) <= len(longer):  # or it is all in capitals
                codes[side & is_short] = list(map(capitals_code, self.text[side & is_short]))
        return codes

    def _numbered_languages(self, tags: Strings) -> tuple[list[str], Ints]:
        """Number the languages. Untagged names count as English if most of their words are."""
        distinct, tag = numbered(tags.tolist())
        languages, numbers = numbered([text.partition("-")[0] for text in distinct], ["", "en"])
        language = numbers[tag]
        if len(languages) > 2:
            for side in (self.in_target, ~self.in_target):
                untagged = side & (language == 0) & ~self.is_from_iri
                words = split_words(" ".join(_sample(self.text[untagged])))
                if words and np.mean(wordnet().lemmas(words) >= 0) > 0.8:
                    language[untagged] = 1
        return languages, language

    @cached_property
    def _languages(self) -> csr_array:
        tagged = self.language > 0
        shape = (self.task.size, int(self.language.max(initial=0)) + 1)
        return present(from_entries(self.owner[tagged], self.language[tagged], shape))


def capitals_code(text: str) -> int:
    """Return a code for the pattern of capitals in a symbol, or 0 for a longer name."""
    if len(text) > _LONGEST_SYMBOL:
        return 0
    return 1 + any(map(str.isupper, text[1:])) + 2 * (len(text) < 3 and text[:1].isupper())


def _differ_in_a_symbol(one: str, other: str) -> bool:
    """Tell whether two phrases are written alike, but for a symbol that is Mb here and MB there."""
    if one.lower() != other.lower():
        return False
    changed = {(a, b) for a, b in zip(one.split(), other.split(), strict=False) if a != b}
    return all(
        len(a) == 2 and a[0] == b[0] and a.lower() not in ROMAN for a, b in changed
    ) and not (one.istitle() or other.istitle())


def _sample(texts: Strings) -> list[str]:
    return texts[:: len(texts) // _NAMES_SAMPLED + 1].tolist()


def _names(ontology: Ontology, offset: int) -> _Rows:
    """List labels and synonyms, then the ends of IRIs, then names without their asides."""
    names = ontology.names
    is_labelled = np.zeros(len(ontology), dtype=bool)
    is_labelled[names.owner[names.scope == Scope.LABEL]] = True
    ends = _iri_ends(ontology, is_labelled)
    owners = np.fromiter(ends, np.intp, len(ends))
    asides = {
        row: found[1]
        for row, text in enumerate(names.text.tolist())
        if text.endswith((")", "]")) and (found := _ASIDE.fullmatch(text))
    }
    rows = np.fromiter(asides, np.intp, len(asides))
    part = np.repeat(np.arange(3), [len(names), len(ends), len(asides)])
    return _Rows(
        np.concatenate([names.owner, owners, names.owner[rows]]) + offset,
        np.concatenate([names.text, strings([*ends.values(), *asides.values()])]),
        np.concatenate([names.language, strings([""] * len(ends)), names.language[rows]]),
        np.concatenate(
            [
                names.scope,
                np.where(is_labelled[owners], Scope.EXACT, Scope.LABEL),
                names.scope[rows],
            ]
        ),
        np.concatenate([names.marks, np.zeros(len(ends), names.marks.dtype), names.marks[rows]]),
        np.concatenate(
            [np.zeros(len(names), bool), is_labelled[owners], np.zeros(len(rows), bool)]
        ),
        part == 2,
    )


def _iri_ends(ontology: Ontology, is_labelled: Bools) -> dict[int, str]:
    """Return the ends that are words, and "" for an entity with neither a label nor such an end."""
    ends = {}
    for number, (iri, labelled) in enumerate(zip(ontology.iris, is_labelled.tolist(), strict=True)):
        if not labelled:
            ends[number] = "" if _OPAQUE.search(end := local_name(iri)) else end
        # Beside a label, any digit marks a serial number. Most end in one, which is quick to see.
        elif not iri[-1:].isdigit() and not _DIGIT.search(end := local_name(iri)):
            ends[number] = end
    return ends
