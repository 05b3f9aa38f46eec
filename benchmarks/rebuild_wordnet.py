"""Rebuild the built-in WordNet arrays from Debian's `wordnet-base`.

python -m benchmarks.rebuild_wordnet [FOLDER]
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from ontorank.adapters.evidence.wordnet.database import ARRAYS, WordNet, spelling
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.files import atomic_write
from ontorank.adapters.text.tokens import stems

PARTS = ("noun", "verb", "adj", "adv")
PART_OF_LETTER = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
PART_OF_SENSE_KEY = {"1": 0, "2": 1, "3": 2, "4": 3, "5": 2}
WORD_LINKS = {"+": "derivations", "\\": "derivations", "<": "derivations", "!": "antonyms"}
LONGEST_PHRASE = 4
UNPACKED = ("words", "senses", "sense", "derivations")  # every command opens these

Place = tuple[int, str]  # a part of speech, and an offset in its data file


class Synset(NamedTuple):
    words: list[str]
    pointers: list[tuple[str, Place, int, int]]  # symbol, target, and the two words' numbers
    definition: str
    examples: str


def entries(path: Path) -> Iterator[str]:
    return (line for line in path.read_text().splitlines() if not line.startswith(" "))


def read_synsets(folder: Path) -> dict[Place, Synset]:
    """The data files, as wndb(5WN) describes them."""
    synsets = {}
    for part, name in enumerate(PARTS):
        for line in entries(folder / f"data.{name}"):
            head, _, gloss = line.partition("|")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            words = [spelling(re.sub(r"\(\w+\)$", "", word)) for word in fields[4:end:2]]
            pointers = []
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                symbol, offset, letter, ends = fields[at : at + 4]
                target = (PART_OF_LETTER[letter], offset)
                pointers.append((symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
            definition, _, examples = gloss.partition('"')
            synsets[part, fields[0]] = Synset(words, pointers, definition, examples)
    return synsets


def read_senses(folder: Path) -> dict[str, dict[Place, int]]:
    """Each word's senses in order, with how often the tagged texts use them."""
    counts = {}
    for line in entries(folder / "cntlist.rev"):
        key, number, count = line.split()
        lemma, _, rest = key.partition("%")
        counts[lemma, PART_OF_SENSE_KEY[rest[0]], int(number)] = int(count)
    senses: dict[str, dict[Place, int]] = defaultdict(dict)
    for part, name in enumerate(PARTS):
        rows = [line.split() for line in entries(folder / f"index.{name}")]
        # Where two lemmas are spelt alike but for punctuation, the plain one's senses lead.
        for fields in sorted(rows, key=lambda row: not row[0].replace("_", "").isalnum()):
            for number, offset in enumerate(fields[-int(fields[2]) :], 1):
                count = counts.get((fields[0], part, number), 0)
                senses[spelling(fields[0])].setdefault((part, offset), count)
    return dict(senses)


def text_array(lines: Iterable[str]) -> Ints:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def list_arrays(name: str, lists: Sequence[Sequence[int]]) -> dict[str, Ints]:
    values = np.array([value for row in lists for value in row], "<u4")
    planes = np.ascontiguousarray(values.view(np.uint8).reshape(-1, 4).T[:3])
    return {name: planes, f"{name}_lengths": np.array([len(row) for row in lists], np.int16)}


def lexicon_arrays(
    folder: Path, synsets: Mapping[Place, Synset], more_words: Iterable[str]
) -> dict[str, Ints]:
    senses = read_senses(folder)
    words = sorted({*senses, *more_words})
    word_number = {word: number for number, word in enumerate(words)}
    number = {place: number for number, place in enumerate(synsets)}
    hypernyms: list[list[int]] = [[] for _ in synsets]
    neighbours: list[set[int]] = [set() for _ in synsets]
    word_links = {name: [set[int]() for _ in words] for name in ("derivations", "antonyms")}
    for place, synset in synsets.items():
        for symbol, target, own_word, their_word in synset.pointers:
            if symbol.startswith("@"):
                hypernyms[number[place]].append(number[target])
            elif not symbol.startswith("~") and target != place:
                earlier, later = sorted([number[place], number[target]])
                neighbours[earlier].add(later)
            if symbol in WORD_LINKS and own_word:
                one = word_number[synset.words[own_word - 1]]
                other = word_number[synsets[target].words[their_word - 1]]
                if one != other:
                    word_links[WORD_LINKS[symbol]][one].add(other)
                    word_links[WORD_LINKS[symbol]][other].add(one)
    irregular = (
        f"{spelling(form)}\t{part}\t{spelling(base)}"
        for part, name in enumerate(PARTS)
        for form, *bases in map(str.split, entries(folder / f"{name}.exc"))
        for base in bases
    )
    counts = [count for word in words for count in senses.get(word, {}).values()]
    _, first_with_stem, stem = np.unique(stems(words), return_index=True, return_inverse=True)
    return {
        "words": text_array(words),
        "stems": (np.arange(len(words)) - first_with_stem[stem]).astype(np.int32),
        "irregular": text_array(irregular),
        "parts_of_speech": np.array([part for part, _ in synsets], np.uint8),
        "sense_counts": np.array(counts, np.int16),
        **list_arrays("senses", [[number[p] for p in senses.get(word, ())] for word in words]),
        **list_arrays("hypernyms", hypernyms),
        **list_arrays("neighbours", [sorted(row) for row in neighbours]),
        **list_arrays("derivations", [sorted(row) for row in word_links["derivations"]]),
        **list_arrays("antonyms", [sorted(row) for row in word_links["antonyms"]]),
    }


def lemmas_in(text: str, lexicon: WordNet, openings: set[str]) -> set[str]:
    """The lemmas of a text's words, and of those of its phrases that WordNet lists."""
    words = spelling(text).split()
    found = {
        lexicon.words[lemma] if lemma >= 0 else word
        for word, lemma in zip(words, lexicon.lemmas(words), strict=True)
    }
    phrases = [
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 2, min(start + LONGEST_PHRASE, len(words)) + 1)
        if " ".join(words[start : end - 1]) in openings
    ]
    return found | {lexicon.words[lemma] for lemma in lexicon.lemmas(phrases) if lemma >= 0}


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    # Glosses are lemmatised by the lexicon itself, so that comes first.
    draft = BytesIO()
    np.savez(draft, **lexicon_arrays(folder, synsets, ()))
    lexicon = WordNet(draft)
    openings = {word.rpartition(" ")[0] for word in lexicon.words}
    definitions = [lemmas_in(s.definition, lexicon, openings) for s in synsets.values()]
    examples = [
        lemmas_in(synset.examples, lexicon, openings) - defining
        for synset, defining in zip(synsets.values(), definitions, strict=True)
    ]
    used = set().union(*definitions, *examples)
    arrays = lexicon_arrays(folder, synsets, used)
    number = {word: n for n, word in enumerate(sorted({*lexicon.words, *used}))}
    for name, glosses in {"definitions": definitions, "examples": examples}.items():
        arrays |= list_arrays(name, [sorted(number[word] for word in row) for row in glosses])
    with atomic_write(ARRAYS) as stream, ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            member = ZipInfo(f"{name}.npy")
            member.compress_type = ZIP_STORED if name.split("_")[0] in UNPACKED else ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, array)

    header = [line for line in (folder / "data.noun").read_text().splitlines() if line[0] == " "]
    notice = "".join(line.strip().partition(" ")[2] + "\n" for line in header)
    ARRAYS.with_name("wordnet-notice.txt").write_text(notice)
    print(f"{ARRAYS.name}: {ARRAYS.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
