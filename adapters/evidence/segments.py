"""A few megabytes of text as arrays: where each word occurs, and which word is at each place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontorank.adapters.arrays import Ints, expand_ranges, run_starts
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.word_keys import KEY_BITS, word_keys

MAX_CHARACTERS = 4_000_000
MAX_LINES = 16_000
"""Within these, a word's position fits beside its key, and a bit set of documents is small."""
DOCUMENT_WORDS = 1000
"""A longer paragraph counts as several, or else all its words would seem to belong together."""

_OFFSET_BITS = 10
_PAIRS_AT_ONCE = 512


class Phrases(NamedTuple):
    """The names of some concepts, in the order of the concepts."""

    concept_count: int
    concepts: Ints
    keys: Ints  # of all the names' words
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, concepts: Sequence[Concept]) -> "Phrases":
        keys, lengths = word_keys("\n".join(n.replace("\n", " ") for c in concepts for n in c))
        owners = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        worded = np.flatnonzero(lengths)
        starts = np.cumsum(lengths) - lengths
        return cls(len(concepts), owners[worded], keys, starts[worded], lengths[worded])


class Segment(NamedTuple):
    keys: Ints  # of the distinct words, sorted
    starts: Ints  # of each word's places
    places: Ints  # document << 10 | offset in it
    words: Ints  # the running text, as numbers into `keys`
    document_starts: Ints  # in `words`, and the end

    @classmethod
    def of(cls, text: str) -> "Segment":
        """Each line that has a word is a document."""
        keys, lengths = word_keys(text)
        line, piece = expand_ranges(np.zeros_like(lengths), -(-lengths // DOCUMENT_WORDS))
        lengths = np.minimum(lengths[line] - piece * DOCUMENT_WORDS, DOCUMENT_WORDS)
        document_starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.uint32)
        shifts = (np.arange(len(lengths), dtype=np.uint32) << _OFFSET_BITS) - document_starts[:-1]
        places = np.arange(len(keys), dtype=np.uint32) + np.repeat(shifts, lengths)
        # Sorting keys that carry their positions is several times as fast as argsort.
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys.sort()
        positions = keys & np.uint64((1 << 64 - KEY_BITS) - 1)
        keys ^= positions
        order = positions.view(np.int64)
        starts = np.append(run_starts(keys), len(keys))
        words = np.empty(len(keys), np.uint32)
        words[order] = np.repeat(np.arange(len(starts) - 1, dtype=np.uint32), np.diff(starts))
        distinct = keys[starts[:-1]]
        return cls(distinct, starts.astype(np.uint32), places[order], words, document_starts)

    @property
    def document_count(self) -> int:
        return len(self.document_starts) - 1

    def numbers_of(self, keys: Ints) -> Ints:
        """Each word's number in this segment, or -1."""
        numbers = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[numbers] == keys, numbers, -1)

    def find(self, phrases: Phrases) -> tuple[Ints, Ints]:
        """Every occurrence: its phrase, and the place of its first word."""
        words = self.numbers_of(phrases.keys)
        counts = np.where(words < 0, 0, self.starts[words + 1] - self.starts[words]).astype(np.intp)
        # Start from each phrase's rarest word, and read the text around it.
        offsets = np.arange(len(words)) - np.repeat(phrases.starts, phrases.lengths)
        anchors = np.minimum.reduceat(counts << 32 | offsets, phrases.starts) & 0xFFFFFFFF
        rarest = phrases.starts + anchors
        found, rows = expand_ranges(self.starts[words[rarest]].astype(np.intp), counts[rarest])
        places = self.places[rows]
        if len(words) == len(phrases.starts):
            return found, places
        starts, positions, ends = self.surroundings(places)
        positions -= anchors[found]
        matches = (positions >= starts) & (positions + phrases.lengths[found] <= ends)
        unsure, step = np.flatnonzero(matches & (phrases.lengths[found] > 1)), 0
        while len(unsure):
            same = (
                self.words[positions[unsure] + step] == words[phrases.starts[found[unsure]] + step]
            )
            matches[unsure[~same]] = False
            step += 1
            unsure = unsure[same & (phrases.lengths[found[unsure]] > step)]
        return found[matches], (places - anchors[found])[matches]

    def surroundings(self, places: Ints) -> tuple[Ints, Ints, Ints]:
        """Positions in `words`: of each place's document, of the place, of the next document."""
        documents = places >> _OFFSET_BITS
        starts = self.document_starts[documents].astype(np.intp)
        offsets = places & (1 << _OFFSET_BITS) - 1
        return starts, starts + offsets, self.document_starts[documents + 1].astype(np.intp)

    def words_around(self, places: Ints, lengths: Ints, reach: int) -> tuple[Ints, Ints]:
        """The words near each occurrence in its document: which occurrence, and which word."""
        starts, positions, ends = self.surroundings(places)
        lefts, rights = np.maximum(starts, positions - reach), positions + lengths
        counts = [positions - lefts, np.minimum(ends - rights, reach)]
        sides, nearby = expand_ranges(np.concatenate([lefts, rights]), np.concatenate(counts))
        return np.tile(np.arange(len(places)), 2)[sides], self.words[nearby]

    def joint_hits(self, phrases: Phrases, first: Ints, second: Ints) -> Ints:
        """How many documents hold both concepts of each pair."""
        found, places = self.find(phrases)
        present = np.zeros(phrases.concept_count, dtype=bool)
        present[phrases.concepts[found]] = True
        row_of = np.cumsum(present) - 1
        documents = places >> _OFFSET_BITS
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
