"""OBO is translated here into well-formed OWL, for those who query its triples."""

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL, OWL, TYPE
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.readers.interpret.triples import Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.obo import OboTranslation
from ontorank.adapters.readers.syntaxes.obo_lines import TEXT, WORD, OboLines

_TRAITS = ("transitive", "symmetric", "asymmetric", "reflexive", "functional", "inverse_functional")


def read_whole_obo(document: Document) -> Triples:
    if document.syntax != Syntax.OBO:
        raise InputError(document.source, f"not OBO, but {document.syntax}")
    triples = _WholeTranslation(OboLines(document)).triples
    triples.prefixes = {"obo": OBO, "oboInOwl": OBO_IN_OWL} | triples.prefixes
    return triples


class _WholeTranslation(OboTranslation):
    def __init__(self, lines: OboLines) -> None:
        super().__init__(lines)
        triples = self.triples
        stanzas, firsts, seconds = lines.values(
            "intersection_of", rf"{WORD}[ \t]*+{WORD}", within=~self.is_typedef
        )
        members, fillers = self._nodes(firsts), strings(seconds)
        is_pair = fillers != ""
        members[is_pair] = self._restrictions(members[is_pair], "someValuesFrom", fillers[is_pair])
        self._define(stanzas, OWL + "intersectionOf", members)
        triples.add_links(TYPE, triples.pairs(OWL + "onProperty")[:, 0], OWL + "Restriction")

        triples.add_literals(OBO_IN_OWL + "id", self.subjects, self.ids)
        for tag, pattern in ("consider", WORD), ("created_by", TEXT), ("creation_date", TEXT):
            stanzas, texts = lines.values(tag, pattern)
            triples.add_literals(OBO_IN_OWL + tag, self.subjects[stanzas], texts)
        stanzas, subsets = lines.values("subset", WORD)
        triples.add_links(OBO_IN_OWL + "inSubset", self.subjects[stanzas], self._nodes(subsets))
        for trait in _TRAITS:
            stanzas, flags = lines.values(f"is_{trait}", WORD, within=self.is_typedef)
            holders = self.subjects[stanzas[[flag.lower() == "true" for flag in flags]]]
            triples.add_links(TYPE, holders, f"{OWL}{trait.title().replace('_', '')}Property")
