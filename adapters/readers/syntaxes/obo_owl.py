"""OBO is translated here into well-formed OWL, for those who query its triples."""

from collections import defaultdict

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, TYPE
from ontorank.adapters.readers.interpret.triples import Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.obo import OboTranslation
from ontorank.adapters.readers.syntaxes.obo_lines import TEXT, WORD, OboLines

_ONE_OR_TWO_WORDS = rf"{WORD}[ \t]*+{WORD}"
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
        # The reader's unions are a shorthand that only `interpret` understands.
        triples.links.pop(OWL + "unionOf", None)
        triples.links.pop(RDF + "first", None)
        self._define("union_of", OWL + "unionOf")
        self._define("intersection_of", OWL + "intersectionOf")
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

    def _define(self, tag: str, operator: str) -> None:
        """Make each term with the tag equivalent to the expression that its lines form together."""
        triples = self.triples
        stanzas, firsts, seconds = self.lines.values(
            tag, _ONE_OR_TWO_WORDS, within=~self.is_typedef
        )
        members = self._nodes(firsts)
        restricted = [row for row, second in enumerate(seconds) if second]
        restrictions = triples.new_blanks(len(restricted))
        triples.add_links(OWL + "onProperty", restrictions, members[restricted])
        fillers = self._nodes([seconds[row] for row in restricted])
        triples.add_links(OWL + "someValuesFrom", restrictions, fillers)
        members[restricted] = restrictions

        rows_of = defaultdict(list)
        for row, stanza in enumerate(stanzas.tolist()):
            rows_of[stanza].append(row)
        for stanza, rows in rows_of.items():
            expression = triples.new_blanks(1)
            triples.add_links(OWL + "equivalentClass", self.subjects[[stanza]], expression)
            triples.add_links(TYPE, expression, OWL + "Class")
            triples.add_list(operator, expression, members[rows])
