"""A segment of the index: a few megabytes of text, with the places of each of its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Ints, expand_ranges, pair_keys, run_starts, split_keys
from ontorank.adapters.text.index_keys import KEY_BITS, word_keys

MAX_CHARACTERS = 4_000_000
MAX_LINES = 16_000
"""A segment's limits. Within them a word's position fits beside its key in 64 bits."""
DOCUMENT_WORDS = 1000
"""A longer paragraph counts as several, or else all its words would seem to belong together."""
LONGEST_PHRASE = 100
"""A name of more words has no hits. Each further word costs a pass over repetitive text."""

_OFFSET_BITS = 10  # enough for DOCUMENT_WORDS
_PAIRS_AT_ONCE = 512


class Level(NamedTuple):
    """The nodes at one depth of a trie of phrases."""

    edges: Ints  # sorted pair keys: the parent node, and the word that leads here from it
    starts: Ints  # in `phrases`, for each node
    phrases: Ints  # that end at the nodes


class Phrases:
    """The names of some concepts as a trie of word keys, which any segment can be searched for."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        keys, lengths = word_keys("\n".join(n.replace("\n", " ") for c in concepts for n in c))
        self.concept_count, self.lengths = len(concepts), lengths
        self.concepts = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        self.keys, words = np.unique(keys, return_inverse=True)
        starts = np.cumsum(lengths) - lengths
        self.singles = np.flatnonzero(lengths == 1)
        self.single_words = words[starts[self.singles]]

        longer = np.flatnonzero((lengths > 1) & (lengths <= LONGEST_PHRASE))
        self.first_words, nodes = np.unique(words[starts[longer]], return_inverse=True)
        self.levels: list[Level] = []
        while len(longer):
            depth = len(self.levels) + 1
            edges = pair_keys(nodes, words[starts[longer] + depth])
            edges, nodes = np.unique(edges, return_inverse=True)
            ends = lengths[longer] == depth + 1
            order = np.argsort(nodes[ends])
            bounds = np.searchsorted(nodes[ends][order], np.arange(len(edges) + 1))
            self.levels.append(Level(edges, bounds, longer[ends][order]))
            longer, nodes = longer[~ends], nodes[~ends]


def documents_of(line_lengths: Ints) -> tuple[Ints, Ints]:
    """Return the line and the word count of each document that lines of these lengths make."""
    line, piece = expand_ranges(np.zeros_like(line_lengths), -(-line_lengths // DOCUMENT_WORDS))
    return line, np.minimum(line_lengths[line] - piece * DOCUMENT_WORDS, DOCUMENT_WORDS)


class Segment(NamedTuple):
    """An inverted index of some documents, together with their running text."""

    keys: Ints  # of the distinct words, sorted
    starts: Ints  # of each word's places
    places: Ints  # document << 10 | offset in it
    words: Ints  # the running text, as numbers into `keys`
    document_starts: Ints  # in `words`, and the end

    @classmethod
    def of_text(cls, text: str) -> "Segment":
        """Index a text. Each line that has a word is a document."""
        return cls.of_words(*word_keys(text))

    @classmethod
    def of_words(cls, keys: Ints, line_lengths: Ints) -> "Segment":
        """Index what `word_keys` gave for a text. The keys are overwritten."""
        _, lengths = documents_of(line_lengths)
        document_starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.uint32)
        shifts = (np.arange(len(lengths), dtype=np.uint32) << _OFFSET_BITS) - document_starts[:-1]
        places = np.arange(len(keys), dtype=np.uint32) + np.repeat(shifts, lengths)
        # Sorting keys that carry their positions is several times as fast as argsort.
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys.sort()
        positions = keys & np.uint64((1 << 64 - KEY_BITS) - 1)
        keys ^= positions
        order = positions.view(np.int64)
        starts = np.append(run_starts(keys), [len(keys)])
        words = np.empty(len(keys), np.uint32)
        words[order] = np.repeat(np.arange(len(starts) - 1, dtype=np.uint32), np.diff(starts))
        distinct = keys[starts[:-1]]
        return cls(distinct, starts.astype(np.uint32), places[order], words, document_starts)

    @property
    def document_count(self) -> int:
        return len(self.document_starts) - 1

    def numbers_of(self, keys: Ints) -> Ints:
        """Return each word's number in this segment, or -1."""
        numbers = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[numbers] == keys, numbers, -1)

    def find(self, phrases: Phrases) -> tuple[Ints, Ints]:
        """Return each occurrence's phrase and the place of its first word, sorted by phrase."""
        numbers = self.numbers_of(phrases.keys)
        which, places = self._occurrences(numbers[phrases.single_words])
        if not phrases.levels:
            return phrases.singles[which], places
        found = [pair_keys(phrases.singles[which], places)]
        word_of = np.full(len(self.keys) + 1, len(numbers))
        word_of[numbers] = np.arange(len(numbers))
        nodes, places = self._occurrences(numbers[phrases.first_words])
        _, positions, ends = self.surroundings(places)
        alive = np.arange(len(places))
        for depth, (edges, starts, ending) in enumerate(phrases.levels, 1):
            inside = positions[alive] + depth < ends[alive]
            alive, nodes = alive[inside], nodes[inside]
            wanted = pair_keys(nodes, word_of[self.words[positions[alive] + depth]])
            nodes = np.minimum(np.searchsorted(edges, wanted), len(edges) - 1)
            matched = edges[nodes] == wanted
            alive, nodes = alive[matched], nodes[matched]
            which, rows = expand_ranges(starts[nodes], starts[nodes + 1] - starts[nodes])
            found.append(pair_keys(ending[rows], places[alive[which]]))
        return split_keys(np.sort(np.concatenate(found)))

    def _occurrences(self, words: Ints) -> tuple[Ints, Ints]:
        starts = self.starts[words].astype(np.intp)
        which, rows = expand_ranges(starts, np.where(words < 0, 0, self.starts[words + 1] - starts))
        return which, self.places[rows]

    @staticmethod
    def documents_at(places: Ints) -> Ints:
        """Return the document that each place is in."""
        return places >> _OFFSET_BITS

    def surroundings(self, places: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the positions in `words` of each place's document, the place, and the end."""
        documents = self.documents_at(places)
        starts = self.document_starts[documents].astype(np.intp)
        offsets = places & (1 << _OFFSET_BITS) - 1
        return starts, starts + offsets, self.document_starts[documents + 1].astype(np.intp)

    def words_around(self, places: Ints, lengths: Ints, reach: int) -> tuple[Ints, Ints]:
        """Return (occurrence, word) for the words within `reach` of each, in its document."""
        starts, positions, ends = self.surroundings(places)
        lefts, rights = np.maximum(starts, positions - reach), positions + lengths
        counts = [positions - lefts, np.minimum(ends - rights, reach)]
        sides, nearby = expand_ranges(np.concatenate([lefts, rights]), np.concatenate(counts))
        return np.tile(np.arange(len(places)), 2)[sides], self.words[nearby]

    def joint_hits(self, phrases: Phrases, first: Ints, second: Ints) -> Ints:
        """Return how many documents hold both concepts of each pair."""
        found, places = self.find(phrases)
        present = np.zeros(phrases.concept_count, dtype=bool)
        present[phrases.concepts[found]] = True
        row_of = np.cumsum(present) - 1
        documents = self.documents_at(places)
        width = self.document_count // 64 + 1
        bits = np.zeros((row_of[-1] + 1, width), np.uint64)
        cells = (row_of[phrases.concepts] * width)[found] + (documents >> 6)
        np.bitwise_or.at(bits.ravel(), cells, np.uint64(1) << (documents & 63).astype(np.uint64))
        hits = np.zeros(len(first), np.int64)
        possible = np.flatnonzero(present[first] & present[second])
        for start in range(0, len(possible), _PAIRS_AT_ONCE):
            pairs = possible[start : start + _PAIRS_AT_ONCE]
            shared = bits[row_of[first[pairs]]] & bits[row_of[second[pairs]]]
            hits[pairs] = np.bitwise_count(shared).sum(axis=1, dtype=np.uint16)
        return hits
