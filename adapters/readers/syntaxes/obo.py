"""OBO 1.2 and 1.4 are read as the triples that the specification's mapping to OWL gives."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import (
    COMMENT,
    DEFINITION,
    LABEL,
    MATCHES,
    OBO,
    OBO_IN_OWL,
    OWL,
    RDFS,
    REPLACED_BY,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
    TYPE,
)
from ontorank.adapters.numeric.arrays import Ints, Strings, numbered, strings
from ontorank.adapters.readers.interpret.triples import Need, Triples, is_among, rows_by_key
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.obo_lines import QUOTED, TEXT, WORD, OboLines

_BASICS = {
    "name": (LABEL, TEXT),
    "alt_id": (OBO_IN_OWL + "hasAlternativeId", WORD),
    "is_obsolete": (OWL + "deprecated", WORD),
}
_TEXTS = {
    "comment": (COMMENT, TEXT),
    "def": (DEFINITION, QUOTED),
    "xref": (OBO_IN_OWL + "hasDbXref", r'((?:[^\\\n"!{]++|\\.|(?<![ \t])["!{])*+)'),
    "exact_synonym": (OBO_IN_OWL + "hasExactSynonym", QUOTED),
    "related_synonym": (OBO_IN_OWL + "hasRelatedSynonym", QUOTED),
    "narrow_synonym": (OBO_IN_OWL + "hasNarrowSynonym", QUOTED),
    "broad_synonym": (OBO_IN_OWL + "hasBroadSynonym", QUOTED),
}
# Each tag has one predicate in a term, and another in a typedef.
_LINKS = {
    "is_a": (SUBCLASS_OF, SUBPROPERTY_OF),
    "equivalent_to": (OWL + "equivalentClass", OWL + "equivalentProperty"),
    "disjoint_from": (OWL + "disjointWith", OWL + "propertyDisjointWith"),
    "replaced_by": (REPLACED_BY, REPLACED_BY),
    "instance_of": (TYPE, TYPE),
    "inverse_of": (OWL + "inverseOf", OWL + "inverseOf"),
    "domain": (RDFS + "domain", RDFS + "domain"),
    "range": (RDFS + "range", RDFS + "range"),
}
_SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")
_SECOND_WORD = rf"[ \t]*+{WORD}"
_UNCONDITIONAL = r"(?![ \t]*+\{.*\bgci_relation=)"


def read_obo(document: Document, need: Need) -> Triples:
    translation = OboTranslation(OboLines(document), labels_only=need == Need.LABELS)
    # OBO has no closing mark, but a file that breaks off lacks terms that it names as parents.
    if translation.lines.lacks_last_break and (missing := translation.missing_parent()):
        cause = f"the OBO is cut short: it ends within a line, and {missing} has no stanza"
        raise InputError(document.source, cause + " (if it is whole, end it with a line break)")
    return translation.triples


class OboTranslation:
    """The translation of an OBO file's lines into the `triples` that an `Ontology` needs."""

    def __init__(self, lines: OboLines, labels_only: bool = False) -> None:
        self.lines = lines
        self.triples = Triples()
        self.is_typedef = lines.is_typedef
        self.ids = lines.ids()
        self._read_header()
        self.subjects = self._nodes(self.ids.tolist())
        self._declare()
        self._read_texts(_BASICS)
        self._read_links()
        self._read_relationships()
        self._read_namespaces()
        if not labels_only:
            self._read_texts(_TEXTS)
            self._read_synonyms()
            self._read_property_values()

    def missing_parent(self) -> str | None:
        """Return an `is_a` target that has one of the file's own prefixes but no stanza, if any."""
        ids = set(self.ids)
        prefixes = {identifier.partition(":")[0] for identifier in ids}
        _, parents = self.lines.values("is_a", WORD)
        return next((p for p in parents if p not in ids and p.partition(":")[0] in prefixes), None)

    def _read_header(self) -> None:
        header, triples = self.lines.header, self.triples
        triples.prefixes = dict(zip(*header("idspace", WORD + _SECOND_WORD), strict=True))
        self.idspaces = Prefixes(triples.prefixes)
        name = next(iter(header("ontology", WORD)[0]), "")
        self.iri = name if ":" in name else f"{OBO}{name.removesuffix('.obo')}.owl"
        self.local = f"{name}#" if ":" in name else f"{OBO}{name or 'TEMP'}#"
        ontology = triples.number([self.iri]) if name else triples.new_blanks(1)
        triples.add_links(TYPE, ontology, OWL + "Ontology")
        for target in header("import", WORD)[0]:
            is_name = re.fullmatch(r"[\w-]+", target)
            triples.add_links(
                OWL + "imports", ontology, f"{OBO}{target}.owl" if is_name else target
            )

        # A relation such as part_of is short for the identifier in its xref.
        self.node_of: dict[str, int] = {}
        stanzas, xrefs = self.lines.values("xref", WORD, within=self.is_typedef)
        by_preference = sorted(
            zip(self.ids[stanzas], xrefs, strict=True),
            key=lambda pair: not pair[1].startswith(("BFO:", "RO:")),
        )
        for short, xref in by_preference:
            if ":" not in short and ":" in xref and short not in self.node_of:
                self.node_of[short] = triples.numbers[self.idspaces.expand_obo(xref)]

        for tag in ("subsetdef", "synonymtypedef"):
            names, descriptions = header(tag, rf"{WORD}[ \t]*+(?:{QUOTED})?")
            nodes = self._nodes(names)
            triples.add_links(TYPE, nodes, OWL + "AnnotationProperty")
            triples.add_literals(COMMENT if tag == "subsetdef" else LABEL, nodes, descriptions)

    def _nodes(self, identifiers: Sequence[str]) -> Ints:
        node_of, numbers = self.node_of, self.triples.numbers
        nodes = np.fromiter(map(node_of.get, identifiers, repeat(-1)), np.int32, len(identifiers))
        unknown = np.flatnonzero(nodes < 0)
        new = strings(identifiers)[unknown].tolist()
        found = list(map(numbers.__getitem__, self.idspaces.expand_all_obo(new, self.local)))
        node_of.update(zip(new, found, strict=True))
        nodes[unknown] = found
        return nodes

    def _declare(self) -> None:
        stanzas, flags = self.lines.values("is_metadata_tag", WORD)
        self.is_metadata = np.zeros(len(self.subjects), dtype=bool)
        self.is_metadata[stanzas] = [flag.lower() == "true" for flag in flags]
        for name, chosen in {
            "Class": self.lines.is_term,
            "NamedIndividual": self.lines.is_instance,
            "ObjectProperty": self.is_typedef & ~self.is_metadata,
            "AnnotationProperty": self.is_metadata,
        }.items():
            self.triples.add_links(TYPE, self.subjects[chosen], OWL + name)

    def _read_texts(self, tags: dict[str, tuple[str, str]]) -> None:
        for tag, (predicate, pattern) in tags.items():
            stanzas, texts = self.lines.values(tag, pattern)
            self.triples.add_literals(predicate, self.subjects[stanzas], texts)

    def _read_synonyms(self) -> None:
        lines, add = self.lines, self.triples.add_literals
        stanzas, texts, scopes = lines.values("synonym", QUOTED + r"[ \t]*+(\w*+)")
        number_of = {scope: _scope_number(scope) for scope in set(scopes)}
        numbers = np.fromiter(map(number_of.__getitem__, scopes), np.int8, len(scopes))
        synonyms = strings(texts)
        for number, scope in enumerate(_SCOPES):
            chosen = numbers == number
            predicate = f"{OBO_IN_OWL}has{scope.title()}Synonym"
            add(predicate, self.subjects[stanzas[chosen]], synonyms[chosen])

    def _read_namespaces(self) -> None:
        lines, add = self.lines, self.triples.add_literals
        default = next(iter(lines.header("default-namespace", WORD)[0]), "")
        namespaces: Strings = np.full(len(self.subjects), default, dtype=object)
        stanzas, texts = lines.values("namespace", WORD)
        shared = {text: text for text in texts}
        namespaces[stanzas] = strings(list(map(shared.__getitem__, texts)))
        has_one = namespaces.astype(bool)
        add(OBO_IN_OWL + "hasOBONamespace", self.subjects[has_one], namespaces[has_one])

    def _read_links(self) -> None:
        triples = self.triples
        for tag, predicates in _LINKS.items():
            stanzas, targets = self.lines.values(tag, f"(?:{WORD}{_UNCONDITIONAL})?")
            objects = self._nodes(targets)
            for in_typedef, predicate in enumerate(predicates):
                chosen = self.is_typedef[stanzas] == in_typedef
                triples.add_links(predicate, self.subjects[stanzas[chosen]], objects[chosen])

        stanzas, targets = self.lines.values("union_of", WORD, within=~self.is_typedef)
        self._define(stanzas, OWL + "unionOf", self._nodes(targets))

    def _define(self, stanzas: Ints, operator: str, members: Ints) -> None:
        """Make each stanza's term equivalent to the union or intersection of its members."""
        defined, which = numbered(stanzas.tolist())
        expressions = self.triples.new_blanks(len(defined))
        self.triples.add_links(OWL + "equivalentClass", self.subjects[defined], expressions)
        self.triples.add_links(TYPE, expressions, OWL + "Class")
        self.triples.add_lists(operator, expressions[which], members)

    def _restrictions(self, relations: Ints, quantifier: str, fillers: Strings) -> Ints:
        blanks = self.triples.new_blanks(len(relations))
        self.triples.add_links(OWL + "onProperty", blanks, relations)
        self.triples.add_links(OWL + quantifier, blanks, self._nodes(fillers.tolist()))
        return blanks

    def _read_relationships(self) -> None:
        triples = self.triples
        for tag in ("relationship", "intersection_of"):
            pattern = rf"{WORD}(?:{_SECOND_WORD}(?:[ \t]*+\{{([^}}\n]*+))?)?"
            stanzas, *columns = self.lines.values(tag, pattern)
            firsts, seconds, qualifiers = map(strings, columns)
            subjects, relations = self.subjects[stanzas], self._nodes(columns[0])
            in_term = self.lines.is_term[stanzas]
            is_pair = seconds != ""
            genus = in_term & ~is_pair & (tag == "intersection_of")
            triples.add_links(SUBCLASS_OF, subjects[genus], relations[genus])

            is_plain = is_pair & (~in_term | is_among(relations, self.subjects[self.is_metadata]))
            self._assert(subjects[is_plain], firsts[is_plain], seconds[is_plain])
            quantifiers = strings([_quantifier(text) for text in qualifiers])
            for quantifier in ("someValuesFrom", "allValuesFrom"):
                chosen = is_pair & ~is_plain & (quantifiers == quantifier)
                blanks = self._restrictions(relations[chosen], quantifier, seconds[chosen])
                triples.add_links(SUBCLASS_OF, subjects[chosen], blanks)

    def _read_property_values(self) -> None:
        pattern = rf'{WORD}[ \t]*+(?:{QUOTED}|(?!"){WORD})'
        stanzas, *columns = self.lines.values("property_value", pattern)
        properties, texts, targets = map(strings, columns)
        # A match is a cross-reference, and those stay identifiers whatever the `idspace`.
        is_match = is_among(self._nodes(columns[0]), self.triples.number(MATCHES))
        texts[is_match] += targets[is_match]
        subjects, is_link = self.subjects[stanzas], (targets != "") & ~is_match
        self._assert(subjects[is_link], properties[is_link], targets[is_link])
        for predicate, rows in self._by_predicate(properties[~is_link]).items():
            self.triples.add_literals(predicate, subjects[~is_link][rows], texts[~is_link][rows])
        used = self._nodes([*set(properties), *self.lines.header("property_value", WORD)[0]])
        undeclared = used[~is_among(used, self.subjects)]
        self.triples.add_links(TYPE, undeclared, OWL + "AnnotationProperty")

    def _assert(self, subjects: Ints, properties: Strings, targets: Strings) -> None:
        objects = self._nodes(targets.tolist())
        for predicate, rows in self._by_predicate(properties).items():
            self.triples.add_links(predicate, subjects[rows], objects[rows])

    def _by_predicate(self, properties: Strings) -> dict[str, Ints]:
        rows = dict(rows_by_key(self._nodes(properties.tolist())))
        iris = list(self.triples.numbers) if rows else []
        return {iris[node]: found for node, found in rows.items()}


def _scope_number(scope: str) -> int:
    return _SCOPES.index(scope.upper() if scope.upper() in _SCOPES else "RELATED")


def _quantifier(qualifiers: str) -> str:
    """Return the kind of restriction that a relationship's qualifiers ask for, or "" for none."""
    if not qualifiers:
        return "someValuesFrom"
    if re.search(r'\bgci_relation=|\b(minC|c)ardinality="?0\b', qualifiers):
        return ""
    if "maxCardinality" in qualifiers and "minCardinality" not in qualifiers:
        return ""
    return "allValuesFrom" if re.search(r'\ball_only="?true', qualifiers) else "someValuesFrom"
