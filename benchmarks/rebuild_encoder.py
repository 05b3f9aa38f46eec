"""Train the shipped name encoder, and print how it does on names that it never saw.

    python -m benchmarks.rebuild_encoder

It needs the extra [embeddings] and Debian's `wordnet-base`. The table starts from a sentence
model's vectors of single words. Contrastive training then pulls two names of one thing together,
against a near miss and against the other names of the batch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn.functional import cross_entropy, normalize

from benchmarks import encoder_quality
from benchmarks.encoder_examples import Concept, misspelt, read_sources
from benchmarks.rebuild_wordnet import text_array
from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import Floats, Ints, expand_ranges, numbered
from ontorank.adapters.runtime.files import atomic_write
from ontorank.adapters.text.tokens import tokenize
from ontorank.adapters.vectors.embeddings import embed
from ontorank.adapters.vectors.encoder import (
    DIMENSIONS,
    FORMAT_VERSION,
    LEVELS,
    NGRAM_ROWS,
    SHORTEST_MISSPELT,
    TABLE,
    EncoderTable,
    SpellingIndex,
    row_weights,
    used_columns,
    word_keys,
)

SEED = 0
TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
TAUGHT_WORDS = 40_000  # the most frequent ones
TEACHER_WEIGHT = 0.6  # of the loss that keeps words near the teacher's vectors
KNOWN_WORDS = 100_000  # as many rows as fit into 12 MB
COMMON_WORDS = 45_000  # to which misspellings are corrected
STEPS = 9000
BATCH = 512
LEARNING_RATE = 0.4
INVERSE_TEMPERATURE = 14
TYPO_RATE = 0.06  # of the words of an anchor that are long enough
NAMES_PER_CONCEPT = 8
# How often each kind of example makes a batch.
SHARES = {
    "ontology synonyms": 0.30,
    "ontology definitions": 0.12,
    "WordNet synonyms": 0.26,
    "WordNet definitions": 0.16,
    "opposites": 0.02,
    "word forms": 0.14,
}

Example = tuple[str, str, Sequence[str], float]
"""An anchor, a text of the same meaning, texts of a near but other meaning, and a weight."""


def examples_by_kind(sources: Mapping[str, list[Concept]]) -> dict[str, list[Example]]:
    """Return the training examples of all concepts that are not held out."""
    examples: dict[str, list[Example]] = {kind: [] for kind in SHARES}
    for source, concepts in sources.items():
        family = "WordNet" if source == "WordNet" else "ontology"
        for concept in concepts:
            if concept.held_out:
                continue
            names = list(zip(concept.names, concept.usage, strict=True))[:NAMES_PER_CONCEPT]
            misses = concept.near_misses
            examples[f"{family} synonyms"] += [
                (one, other, misses, concept.frequency * usage * other_usage / len(names))
                for (one, usage), (other, other_usage) in permutations(names, 2)
            ]
            if concept.definition:
                examples[f"{family} definitions"] += [
                    (concept.definition, name, misses, concept.frequency * usage / len(names))
                    for name, usage in names[:3]
                ]
            examples["word forms"] += [
                (word, form, misses, concept.frequency * dict(names).get(word, 0))
                for word, form in concept.derived
                if word != form
            ]
            if concept.opposites:
                examples["opposites"] += [
                    (name, concept.names[0], concept.opposites, concept.frequency * usage)
                    for name, usage in names
                ]
    return examples


def inflections(words: Sequence[str]) -> list[Example]:
    """Pair each word with its base form, or with itself so that its misspellings are learned."""
    lexicon = wordnet()
    return [
        (word, lexicon.words[lemma] if lemma >= 0 else word, (), 0.5)
        for word, lemma in zip(words, lexicon.lemmas(words).tolist(), strict=True)
        if word.isalpha() and len(word) > 3
    ]


@dataclass
class ExampleSet:
    """Examples of one kind, with their texts as numbers."""

    anchors: Ints
    positives: Ints
    near_misses: Ints  # all examples' end to end
    near_miss_counts: Ints
    weights: Floats

    def __post_init__(self) -> None:
        self._cumulative = np.cumsum(self.weights)
        self._starts = np.cumsum(self.near_miss_counts) - self.near_miss_counts

    def sample(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Return a batch's anchors, and their positives followed by their near misses."""
        chosen = np.searchsorted(self._cumulative, rng.random(BATCH) * self._cumulative[-1])
        with_misses = chosen[self.near_miss_counts[chosen] > 0]
        places = self._starts[with_misses] + rng.integers(self.near_miss_counts[with_misses])
        return self.anchors[chosen], np.append(self.positives[chosen], self.near_misses[places])


class Trainer:
    """The table in full precision, updated by row-wise Adagrad on the rows that a batch uses."""

    def __init__(self, sources: Mapping[str, list[Concept]]) -> None:
        self.rng, self.random = np.random.default_rng(SEED), Random(SEED)
        seen = [concept for some in sources.values() for concept in some if not concept.held_out]
        tokens = tokenize([text for c in seen for text in (*c.names, c.definition)])
        counts = np.bincount(tokens.ids)
        by_count = np.argsort(-counts, kind="stable")
        words = [tokens.vocabulary[number] for number in by_count]
        self.known = set(words[:KNOWN_WORDS])
        self.keys = np.unique(word_keys(words[:KNOWN_WORDS]))
        self.spellings = SpellingIndex.of(words[:COMMON_WORDS])
        examples = examples_by_kind(sources)
        examples["word forms"] += inflections(words[:KNOWN_WORDS])
        self._number_texts(examples)
        self._start_from_teacher(words, counts[by_count] / counts.sum())
        self.squared_gradients = torch.full((len(self.table),), 1e-4)

    def _number_texts(self, examples: Mapping[str, list[Example]]) -> None:
        columns = []
        for some in examples.values():
            anchors, positives, misses, _ = zip(*some, strict=True)
            columns += [anchors, positives, [miss for row in misses for miss in row]]
        texts, numbers = numbered(text for column in columns for text in column)
        parts = iter(np.split(numbers, np.cumsum([len(column) for column in columns])))
        self.texts = tokenize(texts)
        self.examples = {
            kind: ExampleSet(
                *(next(parts) for _ in range(3)),
                np.array([len(example[2]) for example in some]),
                np.array([example[3] for example in some]),
            )
            for kind, some in examples.items()
        }

    def _start_from_teacher(self, words: list[str], frequencies: Floats) -> None:
        """Fill the table so that frequent words point where the teacher's vectors do."""
        taught = [n for n, word in enumerate(words) if word.isalpha() and len(word) > 2]
        taught = taught[:TAUGHT_WORDS]
        vectors = embed([words[n] for n in taught], TEACHER)
        vectors = vectors - vectors.mean(axis=0)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
        # A random rotation evens out the dimensions, which then lose least in four bits.
        rotation = np.linalg.qr(self.rng.standard_normal((DIMENSIONS, DIMENSIONS)))[0]
        vectors = vectors @ (axes @ rotation).astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        place = {words[n]: place for place, n in enumerate(taught)}
        self.teacher = torch.from_numpy(vectors)
        self.teacher_row = np.array([place.get(word, -1) for word in self.texts.vocabulary])

        # Rows start as noise, which keeps unseen words apart and words of like spelling close.
        shape = (NGRAM_ROWS + len(self.keys), DIMENSIONS)
        table = self.rng.standard_normal(shape, np.float32) * np.float32(0.4 / DIMENSIONS**0.5)
        weights = row_weights([words[n] for n in taught], self.keys)
        ngrams, own = weights[:, :NGRAM_ROWS], weights[:, NGRAM_ROWS:]
        # Smooth inverse frequency (Arora et al. 2017) gives the first weights of words.
        targets = vectors * (0.003 / (0.003 + frequencies[taught, None])).astype(np.float32)
        # The n-grams take what they can of each target, and the word's own row takes the rest.
        step = 1 / (ngrams.T @ ngrams.sum(axis=1) + 4)[:, None]
        for _ in range(8):
            table[:NGRAM_ROWS] += step * (ngrams.T @ (targets - ngrams @ table[:NGRAM_ROWS]))
        table[NGRAM_ROWS:] += own.T @ (targets - weights @ table)
        self.table = torch.from_numpy(table)

    def train(self, steps: int) -> None:
        """Take the steps with a learning rate that falls to zero."""
        for step, kind in enumerate(self.rng.choice(list(SHARES), steps, p=list(SHARES.values()))):
            typo_rate = 4 * TYPO_RATE if kind == "word forms" else TYPO_RATE
            self._step(self.examples[kind], typo_rate, LEARNING_RATE * (1 - step / steps))

    def _step(self, examples: ExampleSet, typo_rate: float, learning_rate: float) -> None:
        anchors, others = examples.sample(self.rng)
        bags, words, teacher_rows = self._bags(np.append(anchors, others), typo_rate)
        used, weights = used_columns(row_weights(words, self.keys))
        rows = torch.from_numpy(used)
        word_vectors = torch.from_numpy(weights @ self.table.index_select(0, rows).numpy())
        name_vectors = torch.from_numpy(bags @ word_vectors.numpy()).requires_grad_()

        units = normalize(name_vectors)
        logits = INVERSE_TEMPERATURE * units[:BATCH] @ units[BATCH:].T
        # A text that equals the anchor or its positive is no wrong answer.
        same = (others == anchors[:, None]) | (others == others[:BATCH, None])
        np.fill_diagonal(same, False)
        logits = logits.masked_fill(torch.from_numpy(same), -torch.inf)
        cross_entropy(logits, torch.arange(BATCH)).backward()
        word_gradients = torch.from_numpy(bags.T @ name_vectors.grad.numpy())

        taught = torch.from_numpy(np.flatnonzero(teacher_rows >= 0))
        students = word_vectors[taught].requires_grad_()
        agreement = (normalize(students) * self.teacher[teacher_rows[teacher_rows >= 0]]).sum()
        (-TEACHER_WEIGHT / BATCH * agreement).backward()
        word_gradients.index_add_(0, taught, students.grad)

        gradients = torch.from_numpy(weights.T @ word_gradients.numpy())
        self.squared_gradients[rows] += torch.linalg.vector_norm(gradients, dim=1) ** 2
        gradients *= (-learning_rate * self.squared_gradients[rows].rsqrt())[:, None]
        self.table.index_add_(0, rows, gradients)

    def _bags(self, texts: Ints, typo_rate: float) -> tuple[csr_array, list[str], Ints]:
        """Return text-by-word counts with typos in the anchors, the words, and their teachers."""
        lengths = self.texts.starts[texts + 1] - self.texts.starts[texts]
        text_of, places = expand_ranges(self.texts.starts[texts], lengths)
        numbers, columns = np.unique(self.texts.ids[places], return_inverse=True)
        words = [self.texts.vocabulary[number] for number in numbers.tolist()]
        for token in np.flatnonzero(self.rng.random(lengths[:BATCH].sum()) < typo_rate).tolist():
            word = words[columns[token]]
            if len(word) >= SHORTEST_MISSPELT and word.isalpha():
                typo = misspelt(word, self.random)
                if typo not in self.known:
                    columns[token] = len(words)
                    words.append(typo)
        ones = np.ones(len(columns), np.float32)
        bags = csr_array((ones, (text_of, columns)), (len(texts), len(words)))
        teacher_rows = np.full(len(words), -1)
        teacher_rows[: len(numbers)] = self.teacher_row[numbers]
        return bags, words, teacher_rows

    def packed(self) -> EncoderTable:
        """Return the table with each number rounded to four bits."""
        table = self.table.numpy()
        # For normally distributed numbers, 16 even levels lose least at .335 deviations apart.
        steps = (0.335 * np.sqrt(np.mean(table**2, axis=1))).astype(np.float16).astype(np.float32)
        levels = np.floor(table / steps[:, None] + LEVELS / 2).clip(0, LEVELS - 1).astype(np.uint8)
        packed = levels[:, ::2] + LEVELS * levels[:, 1::2]
        return EncoderTable(self.keys, packed, steps, self.spellings)


def write_table(table: EncoderTable) -> None:
    """Replace the shipped table. It is not compressed, so that it opens at once."""
    with atomic_write(TABLE) as stream:
        np.savez(
            stream,
            version=FORMAT_VERSION,
            word_keys=table.word_keys,
            packed=table.packed,
            steps=table.steps.astype(np.float16),
            common_words=text_array(table.spellings.words),
            spelling_keys=table.spellings.keys,
            spelling_numbers=table.spellings.numbers,
        )


if __name__ == "__main__":
    torch.set_num_threads(1)  # so that sums are taken in one order, and the seed decides all
    all_sources = read_sources(Random(SEED))
    trainer = Trainer(all_sources)
    trainer.train(STEPS)
    write_table(trainer.packed())
    encoder_quality.report(all_sources)
