"""The GO alignment task, grown to any multiple of its size, with a known answer.

Each further copy of GO is another field in the same language. It keeps the hierarchy and the
commonest words ("regulation of", "activity"), and changes every other word, on both sides alike:
for a real word of about the same frequency, or for a new one, as often as Heaps' law asks.
Plain names get the field's name in front, as GO's own get "mitochondrial" or "viral".
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

_KEPT_WORDS = 100
_BAND = 200  # words this near in rank may take each other's place

# Marks the pieces that differ between copies: a word, or one of these two.
_CUT, _NUMBER, _FIELD = "\0", "{number}", "{field}"
_TEXT = re.compile(r"(?<=>)[^<\n]+(?=</(?:rdfs|obo|oio):)")
_NAME = re.compile(r"(?<=>)[^<\n]+(?=</(?:rdfs|oio):)")
_WORD = re.compile(r"(?<![&A-Za-z])[A-Za-z]{3,}")
_IRI = re.compile(r"#T\d+")


def grow(original: Path, folder: Path, copies: int) -> None:
    """Write source.owl, target.owl and reference.rdf, from those that go_pair.py wrote."""
    texts = {name: (original / name).read_text("utf-8") for name in ("source.owl", "target.owl")}
    words, exponent = _vocabulary(*map(_NAME.findall, texts.values()))
    changes = list(_changes(words, exponent, copies))
    changing = set(words[_KEPT_WORDS:])
    texts["reference.rdf"] = (original / "reference.rdf").read_text("utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        head, *records, tail = _records(text)
        with (folder / name).open("w", encoding="utf-8") as file:
            file.write(head)
            for record in records:  # the copies take turns, so that none lies together in memory
                pieces = _pieces(record, changing)
                keys = [piece.lower() for piece in pieces]
                file.writelines("".join(map(change.get, keys, pieces)) for change in changes)
            file.write(tail)


def _records(text: str) -> list[str]:
    """What comes before the classes or cells, each of them, and what comes after."""
    *records, last = re.split(r"(?=<owl:Class |<map>)", text)
    return [*records, *re.split(r"(?=</Alignment>|</rdf:RDF>)", last, maxsplit=1)]


def _vocabulary(source: list[str], target: list[str]) -> tuple[list[str], float]:
    """The names' words, commonest first, and the power of the size that their number grows as."""
    half, whole, both = (
        Counter(_WORD.findall(" ".join(names).lower()))
        for names in (source[: len(source) // 2], source, source + target)  # in random order
    )
    return [word for word, _ in both.most_common()], math.log2(len(whole) / len(half))


def _changes(words: list[str], exponent: float, copies: int) -> Iterator[dict[str, str]]:
    chance, taken = random.Random(0), set(words)

    def new_word() -> str:
        while True:
            one, other = chance.choices(words, k=2)
            word = one[: len(one) // 2 + 1] + other[len(other) // 2 :]
            if word not in taken:
                taken.add(word)
                return word

    yield {_NUMBER: "", _FIELD: ""}
    for copy in range(1, copies):
        new_count = round(len(words) * ((copy + 1) ** exponent - copy**exponent))
        reused = words[_KEPT_WORDS : len(words) - new_count]
        bands = (reused[start : start + _BAND] for start in range(0, len(reused), _BAND))
        others = [word for band in bands for word in chance.sample(band, len(band))]
        others += [new_word() for _ in range(new_count)]
        change = dict(zip(words[_KEPT_WORDS:], others, strict=True))
        yield change | {_NUMBER: f"-{copy}", _FIELD: f"{new_word()} "}


def _pieces(record: str, changing: set[str]) -> list[str]:
    def cut_word(word: re.Match[str]) -> str:
        return f"{_CUT}{word[0]}{_CUT}" if word[0].lower() in changing else word[0]

    def cut_text(text: re.Match[str]) -> str:
        cut = _WORD.sub(cut_word, text[0])
        # Short of two words that change, a name would often be another copy's too.
        return cut if cut.count(_CUT) > 2 else f"{_CUT}{_FIELD}{_CUT}{cut}"

    return _IRI.sub(rf"\g<0>{_CUT}{_NUMBER}{_CUT}", _TEXT.sub(cut_text, record)).split(_CUT)
