"""Made-up alignment tasks of any size, in shapes that could make the aligner's cost quadratic.

Entity number n of the source is entity number n of the target.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontorank.adapters.iris.vocabulary import OBO_IN_OWL, OWL, RDFS, SKOS

_CLASSES = 50
_LANGUAGES = "en bg cs da de el es et fi fr ga hr hu it lt lv mt nl pl pt ro sk sl sv".split()
_PREFIXES = {"owl": OWL, "rdfs": RDFS, "oio": OBO_IN_OWL, "skos": SKOS}


def near_equal_synonyms(folder: Path, synonyms: int) -> list[Path]:
    """Give each of 50 classes a side so many synonyms, in threes that differ in the last word.

    One of the three has a word that all classes use, which thus seems to have countless synonyms.
    """
    chance = random.Random(0)
    labels, words = _words(chance, _CLASSES), _words(chance, 2 * synonyms)

    def side(last_word: str) -> Iterator[str]:
        for number, label in enumerate(labels):
            names = (
                f'"{label} {first} {last}"'
                for first in chance.sample(words, synonyms // 3)
                for last in ("subunit", *chance.sample(words, 2))
            )
            yield (
                f':e{number:07} a owl:Class ; rdfs:label "{label} {last_word}" ;'
                f" oio:hasExactSynonym {', '.join(names)} ."
            )

    return _written(folder, side("protein"), side("factor"))


def many_languages(folder: Path, concepts: int) -> list[Path]:
    """Make two thesauri in 24 languages. In the target, a third of the concepts are reworded."""
    chance = random.Random(0)
    # The vocabulary grows as Heaps' law has it, and its words are used as Zipf's law has it.
    size = round(20 * concepts**0.6)
    lexicons = {tag: _words(chance, size) for tag in _LANGUAGES}

    def meaning(length: int) -> tuple[int, ...]:
        return tuple(int(size ** chance.random()) - 1 for _ in range(length))

    meanings: dict[tuple[int, ...], None] = {}
    while len(meanings) < concepts:
        meanings[meaning(chance.randint(1, 4))] = None

    def side(reworded: float) -> Iterator[str]:
        for number, words in enumerate(meanings):
            said = words + meaning(chance.random() < reworded)
            labels = (f'"{" ".join(of[n] for n in said)}"@{tag}' for tag, of in lexicons.items())
            yield (
                f":e{number:07} a skos:Concept ; skos:broader :e{number // 8:07} ;"
                f" skos:prefLabel {', '.join(labels)} ."
            )

    return _written(folder, side(0), side(1 / 3))


def _words(chance: random.Random, count: int) -> list[str]:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    return ["".join(chance.choices(syllables, k=chance.randint(3, 4))) for _ in range(count)]


def _written(folder: Path, *sides: Iterable[str]) -> list[Path]:
    files = [folder / "source.ttl", folder / "target.ttl"]
    for file, lines in zip(files, sides, strict=True):
        prefixes = _PREFIXES | {"": f"http://example.org/{file.stem}#"}
        head = (f"@prefix {prefix}: <{iri}> ." for prefix, iri in prefixes.items())
        file.write_text("\n".join([*head, *lines]), "utf-8")
    return files
