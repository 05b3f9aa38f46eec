"""OBO 1.2 and 1.4 are read as the triples that the specification's mapping to OWL gives."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris.link_vocabulary import legal_iri
from ontorank.adapters.iris.obo_marks import without_proposals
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
    SYNONYM_TYPE,
    TYPE,
)
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, numbered, strings
from ontorank.adapters.readers.interpret.triples import Need, Triples, is_among, rows_by_key
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.obo_lines import QUOTED, TEXT, WORD, OboLines

_BASICS = {
    "name": (LABEL, TEXT),
    "alt_id": (OBO_IN_OWL + "hasAlternativeId", WORD),
    "is_obsolete": (OWL + "deprecated", WORD),
}
_SCOPES = ("exact", "narrow", "broad", "related")
_SYNONYMS = {scope: f"{OBO_IN_OWL}has{scope.title()}Synonym" for scope in _SCOPES}
_TEXTS = {
    "comment": (COMMENT, TEXT),
    "def": (DEFINITION, QUOTED),
    "xref": (OBO_IN_OWL + "hasDbXref", r'((?:[^\\\n"!{]++|\\.|(?<![ \t\xa0])["!{])*+)'),
    **{f"{scope}_synonym": (predicate, QUOTED) for scope, predicate in _SYNONYMS.items()},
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
_SECOND_WORD = rf"[ \t\xa0]*+{WORD}"
_RELATIONSHIP = rf"{WORD}(?:{_SECOND_WORD}(?:[ \t\xa0]*+\{{([^}}\n]*+))?)?"
"""A relation, its target and its qualifiers; or a class alone."""
_SOME, _ONLY, _BOTH = "someValuesFrom", "allValuesFrom", "both"
_UNCONDITIONAL = r"(?![ \t\xa0]*+\{.*\bgci_relation=)"
_LOGICAL = re.compile(r'[cC]ardinality=|\ball_only="?true')
_TRAITS = ("transitive", "symmetric", "asymmetric", "reflexive", "functional", "inverse_functional")


def read_obo(document: Document, need: Need) -> Triples:
    if need != Need.GRAPH:
        document = document._replace(data=without_proposals(document.data))
    translation = _OboTranslation(OboLines(document), need)
    # OBO has no closing mark, but a file that breaks off lacks terms that it names as parents.
    if translation.lines.lacks_last_break and (missing := translation.missing_parent()):
        cause = f"the OBO is cut short: it ends within a line, and {missing} has no stanza"
        raise InputError(document.source, cause + " (if it is whole, end it with a line break)")
    return translation.triples


def read_whole_obo(document: Document) -> Triples:
    """Translate OBO into well-formed OWL, for those who query its triples."""
    if document.syntax != Syntax.OBO:
        raise InputError(document.source, f"not OBO, but {document.syntax}")
    translation = _OboTranslation(OboLines(document), Need.GRAPH)
    translation.complete()
    triples = translation.triples
    triples.prefixes = {"obo": OBO, "oboInOwl": OBO_IN_OWL} | triples.prefixes
    return triples


def read_stanzas(document: Document) -> tuple[list[str], list[str], list[bool], dict[str, str]]:
    """Return the stanzas' identifiers and IRIs, whether each is a typedef, and the idspaces."""
    translation = _OboTranslation(OboLines(document), Need.LABELS)
    nodes = list(translation.triples.numbers)
    iris = [legal_iri(nodes[node]) for node in translation.subjects.tolist()]
    is_typedef, idspaces = translation.is_typedef.tolist(), translation.idspaces.namespaces
    return translation.ids.tolist(), iris, is_typedef, idspaces


class _OboTranslation:
    """The translation of an OBO file's lines into the `triples` that an `Ontology` needs."""

    def __init__(self, lines: OboLines, need: Need) -> None:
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
        self._read_owl_axioms(need)
        if need != Need.LABELS:
            self._read_texts(_TEXTS)
            self._read_synonyms()
            self._read_property_values()

    def missing_parent(self) -> str | None:
        """Return an `is_a` target that has one of the file's own prefixes but no stanza, if any."""
        ids = set(self.ids)
        prefixes = {identifier.partition(":")[0] for identifier in ids}
        _, parents = self.lines.values("is_a", WORD)
        return next((p for p in parents if p not in ids and p.partition(":")[0] in prefixes), None)

    def complete(self) -> None:
        """Add the triples that an `Ontology` does not need, but well-formed OWL does."""
        lines, triples = self.lines, self.triples
        self._define_intersections()
        triples.add_links(TYPE, triples.pairs(OWL + "onProperty")[:, 0], OWL + "Restriction")

        triples.add_literals(OBO_IN_OWL + "id", self.subjects, self.ids)
        patterns = {"consider": WORD, "created_by": TEXT, "creation_date": TEXT}
        self._read_texts({tag: (OBO_IN_OWL + tag, pattern) for tag, pattern in patterns.items()})
        stanzas, subsets = lines.values("subset", WORD)
        triples.add_links(OBO_IN_OWL + "inSubset", self.subjects[stanzas], self._nodes(subsets))
        for trait in _TRAITS:
            holders = self.subjects[self._is_flagged(f"is_{trait}") & self.is_typedef]
            triples.add_links(TYPE, holders, f"{OWL}{trait.title().replace('_', '')}Property")

    def _define_intersections(self) -> None:
        """State the definitions that are made of classes and existential restrictions.

        With a cardinality or `all_only`, such an equivalence would be false, so none is stated.
        """
        is_plain = ~self.is_typedef
        stanzas, *_, qualifiers = self.lines.values("intersection_of", _RELATIONSHIP)
        is_plain[stanzas[[bool(_LOGICAL.search(text)) for text in qualifiers]]] = False
        stanzas, firsts, seconds, _ = self.lines.values("intersection_of", _RELATIONSHIP, is_plain)
        members, fillers = self._nodes(firsts), strings(seconds)
        is_pair = fillers != ""
        members[is_pair] = self._restrictions(members[is_pair], "someValuesFrom", fillers[is_pair])
        self._define(stanzas, OWL + "intersectionOf", members)

    def _read_header(self) -> None:
        header, triples = self.lines.header, self.triples
        triples.prefixes = dict(zip(*header("idspace", WORD + _SECOND_WORD), strict=True))
        self.idspaces = Prefixes(triples.prefixes)
        name = next(iter(header("ontology", WORD)[0]), "")
        self.iri = name if ":" in name else f"{OBO}{name.removesuffix('.obo')}.owl"
        self.local = f"{name}#" if ":" in name else f"{OBO}{name or 'TEMP'}#"
        ontology = triples.number([self.iri]) if name else triples.new_blanks(1)
        triples.add_links(TYPE, ontology, OWL + "Ontology")
        for version in filter(None, header("data-version", WORD)[0][:1]):
            if name and ":" not in name:
                short = name.removesuffix(".obo")
                iri = legal_iri(f"{OBO}{short}/{version}/{short}.owl")
                triples.add_links(OWL + "versionIRI", ontology, iri)
            else:
                triples.add_literals(OWL + "versionInfo", ontology, [version])
        for target in header("import", WORD)[0]:
            iri = f"{OBO}{target}.owl" if re.fullmatch(r"[\w-]+", target) else target
            triples.add_links(OWL + "imports", ontology, iri)

        # A relation such as part_of is short for the identifier in its xref.
        self.node_of: dict[str, int] = {}
        stanzas, xrefs = self.lines.values("xref", WORD, within=self.is_typedef)
        pairs = zip(self.ids[stanzas], xrefs, strict=True)
        for short, xref in sorted(pairs, key=lambda pair: not pair[1].startswith(("BFO:", "RO:"))):
            if ":" not in short and ":" in xref and short not in self.node_of:
                self.node_of[short] = triples.numbers[self.idspaces.expand_obo(xref)]

        for tag in ("subsetdef", "synonymtypedef"):
            names, descriptions = header(tag, rf"{WORD}[ \t\xa0]*+(?:{QUOTED})?")
            nodes = self._nodes(names)
            triples.add_links(TYPE, nodes, OWL + "AnnotationProperty")
            triples.add_literals(COMMENT if tag == "subsetdef" else LABEL, nodes, descriptions)

    def _read_owl_axioms(self, need: Need) -> None:
        """OWL API puts each axiom that OBO has no tag for into the header, in Functional syntax."""
        source = f"{self.lines.source}: its owl-axioms header"
        for text in filter(None, self.lines.header("owl-axioms", r"(.*+)")[0]):
            from ontorank.adapters.readers.syntaxes.owl import read_owl

            document = Document(text.encode(), Syntax.FUNCTIONAL, source, self.iri)
            try:
                axioms = read_owl(document, need, declare=True)
            except InputError as error:
                warn(f"{source} was left out: {error.args[1]}")
            else:
                axioms.prefixes = {}  # they are not the file's idspaces
                self.triples.add(axioms)

    def _nodes(self, identifiers: Sequence[str]) -> Ints:
        node_of, numbers = self.node_of, self.triples.numbers
        nodes = np.fromiter(map(node_of.get, identifiers, repeat(-1)), np.int32, len(identifiers))
        unknown = np.flatnonzero(nodes < 0)
        new = strings(identifiers)[unknown].tolist()
        found = list(map(numbers.__getitem__, self.idspaces.expand_all_obo(new, self.local)))
        node_of.update(zip(new, found, strict=True))
        nodes[unknown] = found
        return nodes

    def _is_flagged(self, tag: str) -> Bools:
        stanzas, flags = self.lines.values(tag, WORD)
        is_true = np.zeros(len(self.subjects), dtype=bool)
        is_true[stanzas] = [flag.lower() == "true" for flag in flags]
        return is_true

    def _declare(self) -> None:
        self.is_metadata = self._is_flagged("is_metadata_tag")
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
        triples = self.triples
        pattern = QUOTED + r"([\w \t\xa0:/#.-]*+)"
        stanzas, texts, endings = self.lines.values("synonym", pattern)
        synonyms, (endings, which) = strings(texts), numbered(endings)
        for ending, rows in rows_by_key(which):
            scope, *types = endings[ending].split() or [""]
            predicate = _SYNONYMS.get(scope.lower(), _SYNONYMS["related"])
            subjects = self.subjects[stanzas[rows]]
            triples.add_literals(predicate, subjects, synonyms[rows])
            if types:
                axioms = triples.new_blanks(len(rows))
                triples.add_links(TYPE, axioms, OWL + "Axiom")
                triples.add_links(OWL + "annotatedSource", axioms, subjects)
                triples.add_links(OWL + "annotatedProperty", axioms, predicate)
                triples.add_literals(OWL + "annotatedTarget", axioms, synonyms[rows])
                triples.add_links(SYNONYM_TYPE, axioms, self._nodes(types[:1]))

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
            stanzas, *columns = self.lines.values(tag, _RELATIONSHIP)
            firsts, seconds, qualifiers = map(strings, columns)
            subjects, relations = self.subjects[stanzas], self._nodes(columns[0])
            in_term = self.lines.is_term[stanzas]
            is_pair = seconds != ""
            genus = in_term & ~is_pair & (tag == "intersection_of")
            triples.add_links(SUBCLASS_OF, subjects[genus], relations[genus])

            is_plain = is_pair & (~in_term | is_among(relations, self.subjects[self.is_metadata]))
            self._assert(subjects[is_plain], firsts[is_plain], seconds[is_plain])
            quantifiers = strings([_quantifier(text) for text in qualifiers])
            for quantifier in (_SOME, _ONLY):
                is_asked = (quantifiers == quantifier) | (quantifiers == _BOTH)
                chosen = is_pair & ~is_plain & is_asked
                blanks = self._restrictions(relations[chosen], quantifier, seconds[chosen])
                triples.add_links(SUBCLASS_OF, subjects[chosen], blanks)

    def _read_property_values(self) -> None:
        pattern = rf'{WORD}[ \t\xa0]*+(?:{QUOTED}|(?!"){WORD})'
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


def _quantifier(qualifiers: str) -> str:
    """Return the kind of restriction that a relationship's qualifiers ask for, or "" for none."""
    if not qualifiers:
        return _SOME
    if re.search(r'\bgci_relation=|\b(minC|c)ardinality="?0\b', qualifiers):
        return ""
    if "maxCardinality" in qualifiers and "minCardinality" not in qualifiers:
        return ""
    if not re.search(r'\ball_only="?true', qualifiers):
        return _SOME
    return _BOTH if re.search(r'\ball_some="?true', qualifiers) else _ONLY
