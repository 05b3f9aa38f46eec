"""The names of both ontologies as bags of normalised words."""

import re
from functools import cached_property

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
from ontorank.adapters.numeric.sparse import column_counts, from_entries, paired_dots, present
from ontorank.adapters.ontology import Ontology, Scope, local_name
from ontorank.adapters.text.spelling import normal_words
from ontorank.adapters.text.tokens import Tokens, tokenize
from ontorank.alignment.task import Task

# Serial numbers, hashes and UUIDs: two ontologies share them by accident.
_OPAQUE = re.compile(r"\d{5}|(?<!\d)0\d\d|^\w?[-_.]?\d+$|^$|(?:\d[a-f]+){3}")
_DIGIT = re.compile(r"\d")
_NEGATIONS = ("non", "not", "no", "without", "anti")
_DIRECTIONS = ("to", "from", "into")
_PREPOSITIONS = (*_DIRECTIONS, "of", "in", "on", "for", "by", "with")
_CAPITALS = re.compile("[A-Z][A-Z]+(?![a-rt-z])")
_LEAST_WEIGHT = 0.15


class Lexicon:
    """One row per name, sorted by owner, an owner's closest name first."""

    def __init__(self, task: Task) -> None:
        self.task = task
        sides = [_names(task.source, 0), _names(task.target, task.first_target)]
        owner, text, language, scope = (np.concatenate(part) for part in zip(*sides, strict=True))
        # A broad or narrow synonym is, by its own account, the name of something else.
        rows = np.flatnonzero((task.family[owner] != LEFT_OUT) & (scope <= Scope.RELATED))
        rows = rows[np.argsort(pair_keys(owner[rows], scope[rows]), kind="stable")]
        self.owner: Ints = owner[rows]
        self.text: Strings = text[rows]
        self.scope: Ints = scope[rows]
        tags, tag = numbered(["", *language[rows].tolist()])
        self.language: Ints = numbered([text.partition("-")[0] for text in tags])[1][tag[1:]]
        """0 for a name without a tag."""
        self.in_target: Bools = task.in_target[self.owner]

        written = tokenize(self.text.tolist())
        self.is_converse: Bools = task.is_property[self.owner] & _has(
            written, ("of", "by"), at_end=True
        )
        """A property's name that reads backwards: "part of" beside "has part"."""
        self.has_preposition: Bools = _has(written, _PREPOSITIONS)
        self.tokens: Tokens = normal_words(written)
        self.words: list[str] = self.tokens.vocabulary
        self.letters: Ints = np.array([len(w) * w.isalpha() for w in self.words], dtype=np.intp)
        self.is_number: Bools = np.array([not w[0].isalpha() for w in self.words], dtype=bool)
        """Or a sign, such as + and <."""
        self.is_negation: Bools = np.array([word in _NEGATIONS for word in self.words], dtype=bool)
        self.initials: Ints = np.array([ord(word[0]) for word in self.words], dtype=np.int32)
        self.bags: csr_array = self.tokens.matrix()
        self.lengths: Ints = np.diff(self.bags.indptr)
        self.is_matchable: Bools = task.is_matchable[self.owner] & (self.lengths > 0)
        self.family: Ints = task.family[self.owner]
        self.first_name: Ints = np.full(task.size, -1)
        self.first_name[self.owner[run_starts(self.owner)]] = run_starts(self.owner)

        self.word_keys: Ints = np.random.default_rng(0).integers(1 << 62, size=len(self.words))
        self.keys: Ints = _sums(self.word_keys[self.bags.indices], self.bags.indptr)
        """Equal for names with the same words. Less a word's key, it is the key of the rest."""

    def __len__(self) -> int:
        return len(self.owner)

    def are_comparable(self, first: Ints, second: Ints) -> Bools:
        """Not a name with its reverse, nor across languages if the owners share one."""
        comparable = ~self.are_foreign(first, second)
        foreign = np.flatnonzero(~comparable)
        owners = self.owner[first[foreign]], self.owner[second[foreign]]
        comparable[foreign] = self.shared_languages(*owners) == 0
        one, other = self.directions[first], self.directions[second]
        are_reversed = (
            (self.keys[first] == self.keys[second]) & (one != other) & (one != 0) & (other != 0)
        )
        return comparable & ~are_reversed & (self.is_converse[first] == self.is_converse[second])

    def are_foreign(self, first: Ints, second: Ints) -> Bools:
        one, other = self.language[first], self.language[second]
        return (one != other) & (one > 0) & (other > 0)

    def shared_languages(self, first: Ints, second: Ints) -> Floats:
        """In how many languages both entities have a name."""
        return paired_dots(self._languages, first, self._languages, second)

    @cached_property
    def _languages(self) -> csr_array:
        tagged = self.language > 0
        shape = (self.task.size, int(self.language.max(initial=0)) + 1)
        return present(from_entries(self.owner[tagged], self.language[tagged], shape))

    @cached_property
    def directions(self) -> Ints:
        """Equal for names with the same words after "to" and "from"; 0 for those with neither."""
        tokens = self.tokens
        places = _places_of(tokens, _DIRECTIONS)
        places = places[~np.isin(places + 1, tokens.starts)]
        keys = np.zeros(len(tokens.ids), dtype=np.int64)
        keys[places] = self.word_keys[tokens.ids[places]] * self.word_keys[tokens.ids[places + 1]]
        return _sums(keys, tokens.starts)

    @cached_property
    def wordnet_entries(self) -> Ints:
        return wordnet().find(self.words)

    @cached_property
    def is_acronym(self) -> Bools:
        """Whether each word is somewhere written in capitals."""
        capitals = {run.lower() for run in _CAPITALS.findall(" ".join(self.text.tolist()))}
        return np.array([word in capitals for word in self.words], dtype=bool)

    @cached_property
    def entity_words(self) -> csr_array:
        """Entities by words, 1 where any of the entity's names has the word."""
        return self._words_of_owners(np.arange(len(self)))

    @cached_property
    def exact_words(self) -> csr_array:
        """The same, of labels and exact synonyms alone."""
        return self._words_of_owners(np.flatnonzero(self.scope <= Scope.EXACT))

    def _words_of_owners(self, names: Ints) -> csr_array:
        return present(
            from_entries(self.owner[names], names, (self.task.size, len(self))) @ self.bags
        )

    @cached_property
    def uses(self) -> Ints:
        """For the source and for the target, how many entities have each word."""
        split = self.task.first_target
        sides = self.entity_words[:split], self.entity_words[split:]
        return np.stack([column_counts(side) for side in sides])

    @cached_property
    def shares(self) -> Floats:
        """`uses` as shares of each side. The 20 keeps a handful from looking like a domain."""
        sizes = np.bincount(self.task.in_target[self.task.family != LEFT_OUT], minlength=2)
        return self.uses / (sizes[:, np.newaxis] + 20)

    @cached_property
    def rarity(self) -> Floats:
        """Near 0 for a word that all entities have, and 1 for one that each side uses once."""
        entities = len(run_starts(self.owner)) + 8
        uses = np.maximum(self.uses.sum(axis=0), 2)
        return (np.log(entities / uses) / np.log(entities / 2)).astype(np.float32)

    @cached_property
    def weights(self) -> Floats:
        """What each word counts for in a name."""
        return self.rarity + np.float32(_LEAST_WEIGHT)

    @cached_property
    def name_weights(self) -> Floats:
        return self.bags @ self.weights


def _names(ontology: Ontology, offset: int) -> tuple[Ints, Strings, Strings, Ints]:
    """Labels and synonyms, and the end of an IRI where that is words."""
    names = ontology.names
    is_labelled = np.zeros(len(ontology), dtype=bool)
    is_labelled[names.owner[names.scope == Scope.LABEL]] = True
    ends = {}
    for number, (iri, labelled) in enumerate(zip(ontology.iris, is_labelled.tolist(), strict=True)):
        # Beside a label, any digit marks a serial number. Most end in one, which is quick to see.
        if not (labelled and iri[-1:].isdigit()):
            end = local_name(iri)
            if not (_DIGIT if labelled else _OPAQUE).search(end):
                ends[number] = end
    owners = np.fromiter(ends, np.intp, len(ends))
    return (
        np.concatenate([names.owner, owners]) + offset,
        np.concatenate([names.text, strings(list(ends.values()))]),
        np.concatenate([names.language, strings([""] * len(ends))]),
        np.concatenate([names.scope, np.where(is_labelled[owners], Scope.EXACT, Scope.LABEL)]),
    )


def _places_of(tokens: Tokens, words: tuple[str, ...]) -> Ints:
    is_listed = np.array([word in words for word in tokens.vocabulary], dtype=bool)
    return np.flatnonzero(is_listed[tokens.ids])


def _has(tokens: Tokens, words: tuple[str, ...], at_end: bool = False) -> Bools:
    places = _places_of(tokens, words)
    texts = np.searchsorted(tokens.starts, places, side="right") - 1
    if at_end:
        texts = texts[places == tokens.starts[texts + 1] - 1]
    return np.bincount(texts, minlength=len(tokens)) > 0


def _sums(values: Ints, starts: Ints) -> Ints:
    """Sums of consecutive runs. They wrap around, as hashes may."""
    return np.diff(np.concatenate([[0], np.cumsum(values)])[starts])
