"""What the name encoder learns from: names of one thing, beside the name of a near miss.

Only sources whose terms allow a shipped model are read. A fifth of the ontologies' entities is
held out, so that the aligner can learn on unseen synonyms how far to trust the encoder.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log1p
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from benchmarks.harness import DATA
from benchmarks.rebuild_wordnet import Place, read_senses, read_synsets
from ontorank import load
from ontorank.adapters.ontology import Relation, Scope

LIFE_SCIENCES = DATA / "life-sciences" / "ontologies"
ONTOLOGIES = {
    "GO": DATA / "go" / "go-basic-2026-03-25.obo.xz",
    "Uberon": LIFE_SCIENCES / "uberon.obo.xz",
    "CL": LIFE_SCIENCES / "cl.obo.xz",
    "ZFA": LIFE_SCIENCES / "zfa.obo.xz",
    "Mondo": LIFE_SCIENCES / "mondo.obo.xz",
    "EFO": LIFE_SCIENCES / "efo.obo.xz",
    "ChEBI": LIFE_SCIENCES / "chebi-2013.obo.xz",
}
WORDNET = Path("/usr/share/wordnet")
LONGEST_NAME = 80  # characters; longer ones are systematic names that no bag of words can read
DEFINITION_WORDS = 20
NEAR_MISSES = 6  # kept for each concept
HELD_OUT_SYNSETS = 50  # one in this many
COMMON_SENSE_WEIGHT = 1.5  # everyday meanings matter more than WordNet's many species
DERIVATION_POINTERS = ("+", "\\", "<")  # derived form, pertainym and participle in wndb(5WN)


class Concept(NamedTuple):
    """An ontology's entity or a WordNet synset."""

    names: list[str]  # the label first
    usage: list[float]  # for each name, how often it has this meaning, from 0 to 1
    definition: str
    derived: list[tuple[str, str]]  # a name, and a word of another part of speech made from it
    near_misses: list[str]  # names of siblings, parents and opposites
    opposites: list[str]
    held_out: bool
    frequency: float = 1.0  # how often training draws it, against other concepts


def is_held_out(label: str) -> bool:
    """Tell whether the encoder never trains on the ontology entity with this label."""
    return crc32(label.lower().encode()) % 5 == 0


def read_sources(random: Random) -> dict[str, list[Concept]]:
    """Return the concepts of each source, the held-out ones included."""
    sources = {name: list(ontology_concepts(path, random)) for name, path in ONTOLOGIES.items()}
    return sources | {"WordNet": list(wordnet_concepts(random))}


def ontology_concepts(path: Path, random: Random) -> Iterator[Concept]:
    """Yield an ontology's current entities, with their labels and exact synonyms."""
    ontology = load(path)
    labels = ontology.labels.tolist()
    names: dict[int, list[str]] = defaultdict(list)
    exact = (ontology.names.scope <= Scope.EXACT) & ~ontology.deprecated[ontology.names.owner]
    for owner, name in zip(
        ontology.names.owner[exact].tolist(), ontology.names.text[exact], strict=True
    ):
        # An acronym among the synonyms says nothing about what words mean.
        if len(name) <= LONGEST_NAME and not (name.isupper() and name != labels[owner]):
            names[owner].append(name)
    held_out = {entity: is_held_out(labels[entity]) for entity in names}
    definitions = dict(
        zip(ontology.definitions.owner.tolist(), ontology.definitions.text, strict=True)
    )
    parents, children = defaultdict(list), defaultdict(list)
    for child, parent in ontology.edges[Relation.PARENT].tolist():
        parents[child].append(parent)
        if not held_out.get(child, True):
            children[parent].append(child)
    for entity, own in names.items():
        relatives = [
            random.choice(names[other])
            for other in _relatives(parents[entity], children, random)
            if other != entity and not held_out.get(other, True)
        ]
        definition = " ".join(definitions.get(entity, "").split(". ")[0].split()[:DEFINITION_WORDS])
        near_misses = _most_alike(own, relatives)
        yield Concept(own, [1.0] * len(own), definition, [], near_misses, [], held_out[entity])


def wordnet_concepts(random: Random) -> Iterator[Concept]:
    """Yield WordNet's synsets, each word weighted by how usual that sense of it is."""
    synsets = read_synsets(WORDNET)
    usage: dict[tuple[str, Place], float] = {}
    uses: Counter[Place] = Counter()
    for word, senses in read_senses(WORDNET).items():
        uses.update(senses)
        # Most senses were never counted. They are listed from the most to the least usual.
        weights = [count + 2 / rank for rank, count in enumerate(senses.values(), 1)]
        for place, weight in zip(senses, weights, strict=True):
            usage[word, place] = (weight / max(weights)) ** 0.5
    for place, synset in synsets.items():
        linked = defaultdict(list)
        derived = []
        for symbol, target, own_word, their_word in synset.pointers:
            linked[symbol].append(target)
            if symbol in DERIVATION_POINTERS and own_word:
                derived.append((synset.words[own_word - 1], synsets[target].words[their_word - 1]))
        parents = linked["@"] + linked["@i"]
        children = {
            parent: [p[1] for p in synsets[parent].pointers if p[0][0] == "~"] for parent in parents
        }
        # In everyday words a parent often stands for its child, so only siblings are near misses.
        relatives = [
            random.choice(synsets[other].words)
            for other in _relatives(parents, children, random)
            if other not in parents
        ]
        opposites = [word for other in linked["!"] for word in synsets[other].words[:2]]
        yield Concept(
            synset.words,
            [usage[word, place] for word in synset.words],
            " ".join(synset.definition.split(";")[0].split()[:DEFINITION_WORDS]),
            derived,
            opposites + _most_alike(synset.words, relatives),
            opposites,
            crc32(place[1].encode()) % HELD_OUT_SYNSETS == 0,
            1 + log1p(uses[place]) * COMMON_SENSE_WEIGHT,
        )


def _relatives(parents: Sequence, children: Mapping, random: Random) -> Iterator:
    """Yield the parents, and a sample of each one's children."""
    for parent in parents:
        yield parent
        siblings = children[parent]
        many = len(siblings) > 2 * NEAR_MISSES
        yield from random.choices(siblings, k=2 * NEAR_MISSES) if many else siblings


def _most_alike(names: list[str], others: list[str]) -> list[str]:
    """Return those of the other names that differ from the label in the fewest words."""
    words = set(names[0].split())
    others = [other for other in dict.fromkeys(others) if other not in names]
    return sorted(others, key=lambda other: -len(words.intersection(other.split())))[:NEAR_MISSES]


def misspelt(word: str, random: Random) -> str:
    """Return the word with one letter dropped, doubled, swapped, changed or put in."""
    at = random.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    other = random.choice("aeiouy" if letter in "aeiouy" else "bcdfghklmnprstvz")
    return before + random.choice(
        [
            after,
            letter + letter + after,
            after[0] + letter + after[1:],
            other + after,
            letter + other + after,
        ]
    )
