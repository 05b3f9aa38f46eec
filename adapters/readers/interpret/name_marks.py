"""Synonyms that an ontology marks as weak, and names that stand in the comment of a code."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ontorank.adapters.iris.vocabulary import LABEL, OBO, OWL, SYNONYM_TYPE
from ontorank.adapters.numeric.arrays import Ints, Strings, distinct, strings
from ontorank.adapters.ontology import NameMark, local_name, name_letters
from ontorank.adapters.readers.interpret.axioms import follow, matches
from ontorank.adapters.readers.interpret.triples import Literals, Triples, is_among

_MARKING_WORDS = {
    NameMark.ABBREVIATION: "abbrev|acronym|initialism",
    NameMark.AMBIGUOUS: "(?<!un)ambiguous|dubious|inconsistent|misnomer",
}
# The OBO Metadata Ontology's synonym types, which a file may use without their labels.
_STANDARD_TYPES = {
    OBO + "OMO_0003000": "abbreviation",
    OBO + "OMO_0003001": "ambiguous synonym",
    OBO + "OMO_0003002": "dubious synonym",
    OBO + "OMO_0003012": "acronym",
}
# One token with a number in it, unless words make up most of it, or a few capitals.
_CODE = re.compile(r"(?![^ ]*[a-z]{4})(?=[^ ]*\d)[^ ]+|[A-Z]{2,6}")
_LONGEST_PHRASE = 80  # characters
_MOST_NAME_WORDS = 4  # A longer phrase is more often a description.
_PHRASE = re.compile(r"(?=.*[^\W\d]{3})[^\s.:;]+(?: [^\s.:;]+){0,7}\.?")
_SENTENCE_WORDS = re.compile(r"(?i)^(?:an?|the|see|use[ds]?|todo)\b|\b(?:is|are|was|that|which)\b")


def name_marks(
    triples: Triples, nodes: Strings, entity_of: Ints, owner: Ints, text: Strings
) -> Ints:
    """Return the `NameMark` flags of names, which are given by their sorted owners and texts.

    A name is marked by the synonym type of its annotated axiom, or by a property of its own.
    """
    marks = np.zeros(len(owner), dtype=np.uint8)

    def add(marked: Literals, flags: int) -> None:
        which, rows = matches(entity_of[marked.owner], owner)
        written = strings([name.strip() for name in marked.text])
        marks[rows[text[rows] == written[which]]] |= flags

    for predicate in triples.literals:
        if _marks_of(predicate) == NameMark.ABBREVIATION:
            add(triples.texts(predicate), int(NameMark.ABBREVIATION))
    typed = triples.pairs(SYNONYM_TYPE)
    if len(typed):
        labels, targets = triples.texts(LABEL), triples.texts(OWL + "annotatedTarget")
        target_rows = np.column_stack([targets.owner, np.arange(len(targets.owner))])
        sources = triples.pairs(OWL + "annotatedSource")
        for node in distinct(typed[:, 1]).tolist():
            called = [_STANDARD_TYPES.get(nodes[node], nodes[node])]
            if flags := _marks_of(*called, *labels.text[labels.owner == node]):
                of_type = sources[is_among(sources[:, 0], typed[typed[:, 1] == node, 0])]
                subject, row = follow(of_type[:, ::-1], target_rows).T
                add(targets.take(row)._replace(owner=subject), flags)
    return marks


def _marks_of(*names: str) -> int:
    """Return the flags that the IRI and the labels of a synonym type or a property call for."""
    letters = " ".join(map(name_letters, names))
    return sum(int(mark) for mark, words in _MARKING_WORDS.items() if re.search(words, letters))


def names_of_codes(iris: Strings, names: Iterable[Literals], comments: Literals) -> Literals:
    """Return the comments that name entities which are otherwise known only by a code.

    Such a comment is a short phrase, not a sentence, and no other entity has it. Where most
    comments belong to entities with real names, a longer phrase must also spell its code out.
    """
    commented = len(distinct(comments.owner[comments.owner >= 0]))
    lengths = np.fromiter(map(len, comments.text.tolist()), np.intp, len(comments.text))
    comments = comments.take((lengths <= _LONGEST_PHRASE) & (comments.owner >= 0))
    uses = Counter(comments.text.tolist())
    is_open = np.zeros(len(iris) + 1, dtype=bool)  # the last place is for owners of -1
    is_open[comments.owner] = True
    code_of: dict[int, str] = {}
    for some in names:
        owner, text, _ = some.take(is_open[some.owner])
        is_code = np.array([bool(_CODE.fullmatch(name.strip())) for name in text], dtype=bool)
        is_open[owner[~is_code]] = False
        code_of.update(zip(owner[is_code].tolist(), text[is_code], strict=True))
    codes = {
        entity: code
        for entity in np.flatnonzero(is_open).tolist()
        if _CODE.fullmatch(code := code_of.get(entity, local_name(iris[entity])).strip())
    }
    are_usual = 2 * len(codes) > commented
    is_name = [
        entity in codes
        and uses[text] == 1
        and bool(_PHRASE.fullmatch(text.strip()))
        and not _SENTENCE_WORDS.search(text.strip())
        and (are_usual or len(text.split()) <= _MOST_NAME_WORDS or _spells_out(text, codes[entity]))
        for entity, text in zip(comments.owner.tolist(), comments.text, strict=True)
    ]
    found = comments.take(np.array(is_name, dtype=bool))
    return found._replace(text=strings([text.strip().rstrip(".") for text in found.text]))


def _spells_out(phrase: str, code: str) -> bool:
    """Tell whether the code's characters are among the phrase's initials, in their order."""
    initials = iter(re.findall(r"\b\w", phrase.lower()))
    return all(character in initials for character in code.lower())
