"""Finding each text's candidate terms, each with the name of it that fits best."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontorank.adapters.lookup import UNKNOWN, fold
from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    distinct_pairs,
    expand_ranges,
    group_max,
    pair_keys,
    place_in_run,
    run_starts,
    unit_vectors,
)
from ontorank.adapters.numeric.retrieval import SparseIndex, best_per_row, nearest_dense
from ontorank.adapters.numeric.sparse import (
    from_entries,
    row_entries,
    unit_rows,
    values_at,
    weigh_columns,
)
from ontorank.adapters.ontology import Scope
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.notation import BREAK, Role
from ontorank.adapters.text.tokens import Tokens
from ontorank.alignment.names.one_side import OntologyAnalysis, TextSequences, encoded
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.names.typed_words import NEW
from ontorank.term_mapping.readings import Reading, Readings
from ontorank.term_mapping.terms import OfferedTerms

CANDIDATES = 12
"""How many terms are ranked for a text, unless more are asked for."""

NO_ROWS = np.zeros(0, dtype=np.intp)
_BUDGET = 2000
_NAMES_PER_TERM, _NAMES_PER_KEY = 12, 12
_LONGEST_SPAN = 8
_LINKED_WORD_SHARE, _SYNONYM_WEIGHT, _DEFINED = 0.7, 0.5, 0.4
_NAMES_PER_BLOCK = 1 << 15
_HASH_BASE = 0x1E3779B97F4A7C15
# These only pick the candidates. The ranker learns its own weights for the same evidence.
_WORTH = {
    "within": 0.12,
    "same_letters": 0.07,
    "same_spelling": 0.03,
    "initials": 0.3,
    "scope": -0.015,
}
_TRUST_IN_READING = np.array([1, 0.99, 0.92, 0.82, 0.72, 0.85, 0.75])
_COMPLETE_READINGS = Reading.WITHOUT_QUANTITIES, Reading.DICTIONARY_SYNONYM
_EXACT_WAYS = "within", "same_letters", "initials"


class TextCandidates(NamedTuple):
    """One row for each text and term, by text and with the most promising first."""

    text: Ints
    term: Ints
    reading: Ints  # the number of the text's reading that fits best
    name: Ints  # a row of the ontology's lexicon
    evidence: dict[str, Floats]  # what the search found out on the way
    readings: Readings
    vectors: Floats  # the encoder's, for each reading


class _KeyIndex:
    """Finds names by a hash."""

    def __init__(self, keys: Ints, rows: Ints) -> None:
        """`keys` has a hash for each name, or several rows of them. Only `rows` are indexed."""
        keys = np.atleast_2d(keys)[:, rows]
        is_new = np.vstack([np.ones(len(rows), bool), keys[1:] != keys[0]])
        order = np.argsort(keys[is_new], kind="stable")
        self._sorted, self._rows = keys[is_new][order], rows[np.nonzero(is_new)[1]][order]

    def find(self, texts: Ints, keys: Ints) -> tuple[Ints, Ints]:
        """Return pairs of a text and a name that has its key."""
        starts = np.searchsorted(self._sorted, keys)
        counts = np.searchsorted(self._sorted, keys, "right") - starts
        which, places = expand_ranges(starts, np.minimum(counts, _NAMES_PER_KEY))
        return texts[which], self._rows[places]


class TermIndex:
    """The offered terms' names, found by their words, by their letters and by the encoder."""

    def __init__(self, terms: OfferedTerms, synonyms: Mapping[str, int] | None = None) -> None:
        self.analysis = analysis = OntologyAnalysis(terms.with_all_names(synonyms or {}))
        names, lexicon = analysis.names, analysis.lexicon
        self._rows = rows = np.flatnonzero(terms.is_offered[lexicon.owner] & (names.lengths > 0))
        self._words = unit_rows(weigh_columns(names.bags, analysis.vocabulary.weights))
        self._by_words = SparseIndex(self._words[rows], _BUDGET)
        itself = eye_array(len(names.words), dtype=np.float32, format="csr")
        self._widening = itself + _LINKED_WORD_SHARE * analysis.links.strengths
        self._by_bag = _KeyIndex(names.bag_keys, rows)
        self._by_letters = _KeyIndex(_letter_keys(names), rows)
        initials = _spelling_keys(names.tokens, _initials(names))
        self._by_initials = _KeyIndex(initials, rows[names.lengths[rows] > 1])

        self._first_rows = run_starts(lexicon.owner[rows])
        self._name_counts = np.diff(self._first_rows, append=len(rows))
        self._terms = lexicon.owner[rows[self._first_rows]]
        self._place_of = np.full(lexicon.task.size, UNKNOWN)
        self._place_of[self._terms] = np.arange(len(self._terms))
        self._vectors = self._term_vectors()

    def cosines(self, vectors: Floats, rows: Ints, terms: Ints) -> Floats:
        """Compare the listed rows of `vectors` with terms. One that is not offered gives 0."""
        places = self._place_of[terms]
        return dense_dots(vectors, rows, self._vectors, places) * (places != UNKNOWN)

    def _term_vectors(self) -> Floats:
        """Return a unit vector for each offered term, from its encoded names and definition."""
        analysis, lexicon = self.analysis, self.analysis.lexicon
        vectors = np.zeros((len(self._first_rows), analysis.word_vectors.shape[1]), np.float32)
        for block in row_blocks(len(self._rows), _NAMES_PER_BLOCK):
            rows = self._rows[block]
            weights = np.where(lexicon.scope[rows] == Scope.LABEL, 1, _SYNONYM_WEIGHT)
            weights[lexicon.is_abbreviation[rows]] *= _SYNONYM_WEIGHT
            place = self._place_of[lexicon.owner[rows]]
            shape = place[-1] - place[0] + 1, len(rows)
            owners = from_entries(place - place[0], np.arange(len(rows)), shape, weights)
            vectors[place[0] : place[-1] + 1] += owners @ analysis.name_vectors(rows)
        of_stems = analysis.word_vectors[np.unique(analysis.stem, return_index=True)[1]]
        for block in row_blocks(len(vectors), _NAMES_PER_BLOCK):
            defined = unit_vectors(analysis.defining[self._terms[block]] @ of_stems)
            vectors[block] = unit_vectors(unit_vectors(vectors[block]) + _DEFINED * defined)
        return vectors

    def candidates(
        self, texts: Sequence[str], count: int = CANDIDATES, wanted: Ints = NO_ROWS
    ) -> TextCandidates:
        """Return up to `count` terms for each text, and always the `wanted` terms."""
        analysis, lexicon = self.analysis, self.analysis.lexicon
        readings = Readings.of(texts)
        typed = TextSequences(analysis.names, readings.texts, NO_ROWS)
        vectors, queries = encoded(analysis, typed), self._queries(typed)
        found = self._proposals(readings, typed, vectors, queries, count)
        whole = run_starts(readings.owner)
        places = self._place_of[wanted][self._place_of[wanted] != UNKNOWN]
        found["wanted"] = self._names_of(np.repeat(whole, len(places)), np.tile(places, len(whole)))
        reading, name = distinct_pairs(*map(np.concatenate, zip(*found.values(), strict=True)))
        used, place = np.unique(name, return_inverse=True)
        keys, kind = pair_keys(reading, name), readings.kind[reading]
        weights = typed.bags @ self._weights(typed)
        read = np.minimum(weights / weights[whole][readings.owner].clip(min=1e-9), 1)
        read[np.isin(readings.kind, _COMPLETE_READINGS)] = 1
        # A query has many more words than a name, so the name's are looked up in the query.
        row, entries = row_entries(self._words, name)
        products = values_at(queries, reading[row], self._words.indices[entries])
        products = products * self._words.data[entries]
        evidence = {
            "words_cosine": np.minimum(np.bincount(row, products, len(name)), 1),
            "name_cosine": dense_dots(vectors, reading, analysis.name_vectors(used), place),
            "scope": lexicon.scope[name],
            "share_unread": read[reading] - 1,
            **{way: np.isin(keys, pair_keys(*found[way])) for way in _EXACT_WAYS},
        }
        promise = (evidence["words_cosine"] + evidence["name_cosine"]) / 2
        promise = np.maximum(promise, 0.95 * evidence["same_letters"]) * _TRUST_IN_READING[kind]
        evidence["same_spelling"] = evidence["same_letters"].copy()
        rows = np.flatnonzero(evidence["same_letters"])
        evidence["same_spelling"][rows] = [
            fold(readings.texts[one]) == fold(other)
            for one, other in zip(reading[rows].tolist(), lexicon.text[name[rows]], strict=True)
        ]
        promise += sum(worth * evidence[way] for way, worth in _WORTH.items())

        # A part of a text that is a label means that term, as a whole text would.
        is_label = evidence["same_spelling"] & (evidence["scope"] == Scope.LABEL)
        is_taken = np.bincount(reading, is_label, len(readings.texts)) > 0
        is_outdone = is_taken[reading] & ~evidence["same_spelling"] & (kind != Reading.WHOLE)
        promise[is_outdone] -= 1

        text, term = readings.owner[reading], lexicon.owner[name]
        pair = np.unique(pair_keys(text, term), return_inverse=True)[1]
        best = best_per_row(pair, promise, 1)
        others = promise.copy()
        others[best] = 0
        evidence |= {"promise": promise, "second_name": group_max(pair, others, len(best))[pair]}
        kept = best[best_per_row(text[best], promise[best], len(best))]
        is_kept = (place_in_run(text[kept]) < count) & ~is_outdone[kept]
        kept = kept[is_kept | np.isin(term[kept], wanted)]
        evidence = {way: values[kept].astype(np.float32) for way, values in evidence.items()}
        text, term, reading = text[kept], term[kept], reading[kept]
        for way, rows in ("term_cosine", reading), ("whole_text_cosine", whole[text]):
            evidence[way] = self.cosines(vectors, rows, term)
        return TextCandidates(text, term, reading, name[kept], evidence, readings, vectors)

    def _proposals(
        self,
        readings: Readings,
        typed: TextSequences,
        vectors: Floats,
        queries: csr_array,
        count: int,
    ) -> dict[str, tuple[Ints, Ints]]:
        """Return pairs of a reading and a name, from each way of searching."""
        letters, is_dictionary = _letter_keys(typed), readings.kind == Reading.DICTIONARY_SYNONYM
        everyone = np.flatnonzero(typed.lengths > 0)
        reading, name = self._by_letters.find(np.tile(everyone, 2), letters[:, everyone].ravel())
        is_name = np.bincount(reading, minlength=len(typed)) > 0
        # A reading that is a name is not cut any further: "left kidney, frozen" is no mere kidney.
        is_open = (typed.lengths > 0) & ~readings.are_parts_of(is_name)
        # Nor is a dictionary asked about a text that the ontology has a name for.
        is_named = np.bincount(readings.owner, is_name & (readings.kind <= Reading.WITHOUT_ASIDES))
        is_open &= ~is_dictionary | (is_named[readings.owner] == 0)
        # A dictionary's synonym counts only where it is a name as it stands.
        is_own = is_open & ~is_dictionary
        own, short = np.flatnonzero(is_own), np.flatnonzero(is_own & (typed.lengths == 1))
        encodable = np.flatnonzero(is_own & ~is_name & (readings.kind != Reading.LATER_PHRASE))
        asking, by_words, _ = self._by_words.nearest(queries[own], 2 * count, spare=2)
        near, places, _ = nearest_dense(vectors[encodable], self._vectors, count)
        spanning, spans = _spans(typed)
        return {
            "words": (own[asking], self._rows[by_words]),
            "encoder": self._names_of(encodable[near], places),
            "within": self._by_bag.find(spanning[is_own[spanning]], spans[is_own[spanning]]),
            "same_letters": (reading[is_open[reading]], name[is_open[reading]]),
            "initials": self._by_initials.find(short, letters[0, short]),
        }

    def _weights(self, typed: TextSequences) -> Floats:
        weights = self.analysis.vocabulary.weights
        return typed.of_words(weights, weights.max())

    def _queries(self, typed: TextSequences) -> csr_array:
        """Return the texts' unit vectors of words, with the words that are linked to them.

        A word that the ontology lacks is looked for under the one that is spelt most like it.
        """
        own = unit_rows(weigh_columns(typed.bags, self._weights(typed)))
        words, is_new = typed.known.copy(), typed.known == NEW
        words[is_new] = [typed.whole.look_alike(typed.words[w]) for w in np.flatnonzero(is_new)]
        own = weigh_columns(own, np.where(is_new, _LINKED_WORD_SHARE, 1))
        old = np.flatnonzero(words != NEW)
        return csr_array(own[:, old] @ self._widening[words[old]])

    def _names_of(self, texts: Ints, places: Ints) -> tuple[Ints, Ints]:
        counts = np.minimum(self._name_counts[places], _NAMES_PER_TERM)
        which, at = expand_ranges(self._first_rows[places], counts)
        return texts[which], self._rows[at]


def _spans(typed: TextSequences) -> tuple[Ints, Ints]:
    """Return the text and the order-independent hash of each run of tokens that has a word."""
    tokens = typed.tokens
    sums = np.append(0, np.cumsum(typed.word_keys[tokens.ids]))
    words = np.append(0, np.cumsum(typed.roles[tokens.ids] == Role.WORD))
    text, starts = tokens.text_numbers, np.arange(len(tokens.ids))
    room = np.minimum(tokens.starts[text + 1] - starts, _LONGEST_SPAN)
    first, end = expand_ranges(starts + 1, room)
    first, end = (side[words[end] > words[first]] for side in (first, end))
    whole = np.flatnonzero(typed.lengths > 0)
    keys = sums[end] - sums[first], np.diff(sums[tokens.starts])[whole]
    return np.concatenate([text[first], whole]), np.concatenate(keys)


def _initials(names: NameSequences) -> list[str]:
    roles = names.roles.tolist()
    return [w[0] * (role != Role.FUNCTION) for w, role in zip(names.words, roles, strict=True)]


def _letter_keys(names: NameSequences) -> Ints:
    """Return two rows of hashes that ignore spacing, of the written and the normal spelling."""
    return np.stack(
        [
            _spelling_keys(
                tokens, [word * (word not in ("/", BREAK)) for word in tokens.vocabulary]
            )
            for tokens in (names.written, names.tokens)
        ]
    )


def _spelling_keys(tokens: Tokens, words: list[str]) -> Ints:
    """Hash each name's letters in their order, wherever the spaces are: RL952 is RL95-2."""
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    letters = np.frombuffer("".join(words).encode("utf-32-le", "replace"), "<u4")
    spelt = Tokens([], letters, np.append(0, np.cumsum(lengths)))
    ends = np.append(0, np.cumsum(lengths[tokens.ids]))
    offsets = ends[:-1] - ends[tokens.starts[tokens.text_numbers]]
    longest = int(max(offsets.max(initial=0), lengths.max(initial=0)))
    powers = np.cumprod(np.full(longest + 1, _HASH_BASE))
    of_words = spelt.sums(letters * powers[place_in_run(spelt.text_numbers)])
    return tokens.sums(of_words[tokens.ids] * powers[offsets])


def dense_dots(left: Floats, left_rows: Ints, right: Floats, right_rows: Ints) -> Floats:
    """Return the dot product of each listed row of `left` with the listed row of `right`."""

    def blocks() -> Iterator[Floats]:
        for at in row_blocks(len(left_rows), 2048):  # These fit the processor's cache.
            yield np.einsum("ij,ij->i", left[left_rows[at]], right[right_rows[at]])

    return np.concatenate([np.zeros(0, np.float32), *blocks()])
