"""The labels, synonyms, definitions and other text of entities are read and sorted here."""

import re
from collections import defaultdict
from itertools import repeat
from operator import contains
from typing import Any

import numpy as np

from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.iris.vocabulary import (
    BLANK,
    COMMENT,
    DC,
    DCTERMS,
    DEFINITION,
    LABEL,
    LANGUAGES,
    MATCHES,
    NCIT,
    OBO,
    OBO_IN_OWL,
    RDF,
    SKOS,
    SKOS_XL,
    SUBPROPERTY_OF,
)
from ontorank.adapters.numeric.arrays import Ints, Strings, numbered, pair_keys, strings
from ontorank.adapters.ontology import Names, Scope, Texts, name_letters
from ontorank.adapters.readers.interpret.axioms import matches
from ontorank.adapters.readers.interpret.name_marks import name_marks, names_of_codes
from ontorank.adapters.readers.interpret.triples import (
    Literals,
    Triples,
    is_among,
    join_literals,
)

Role = Scope | str
"""What a property holds: names of some scope, or the text of the named field of `Ontology`."""

_FIELDS = ("definitions", "comments", "xrefs", "alt_ids", "namespaces")
_GIVEN, _FAMILY = "given names", "family names"
_BASICS = (Scope.LABEL, _GIVEN, _FAMILY, "alt_ids", "namespaces")
_STANDARD: dict[Role, tuple[str, ...]] = {
    Scope.EXACT: (
        OBO_IN_OWL + "hasExactSynonym",
        SKOS + "altLabel",
        SKOS_XL + "altLabel",
        OBO + "IAO_0000118",  # alternative label
        OBO + "IAO_0000111",  # editor preferred label
        *(namespace + code for namespace in NCIT for code in ("P90", "P108")),
    ),
    Scope.RELATED: (
        OBO_IN_OWL + "hasRelatedSynonym",
        OBO_IN_OWL + "hasSynonym",
        SKOS + "hiddenLabel",
        SKOS_XL + "hiddenLabel",
    ),
    Scope.NARROW: (OBO_IN_OWL + "hasNarrowSynonym",),
    Scope.BROAD: (OBO_IN_OWL + "hasBroadSynonym",),
    Scope.LABEL: (
        LABEL,
        SKOS + "prefLabel",
        SKOS_XL + "prefLabel",
        "http://xmlns.com/foaf/0.1/name",
        "http://schema.org/name",
        "https://schema.org/name",
        "http://knowrob.org/kb/srdl2-comp.owl#urdfName",  # SRDL's links and joints have no other
    ),
    "definitions": (
        DEFINITION,
        SKOS + "definition",
        OBO_IN_OWL + "hasDefinition",
        *(namespace + "P97" for namespace in NCIT),
    ),
    "comments": (COMMENT, SKOS + "scopeNote", DC + "description", DCTERMS + "description"),
    "xrefs": (OBO_IN_OWL + "hasDbXref", *MATCHES, OBO + "skos_exactMatch", OBO + "skos_closeMatch"),
    "alt_ids": (OBO_IN_OWL + "hasAlternativeId",),
    "namespaces": (OBO_IN_OWL + "hasOBONamespace",),
}
# An ontology's own property has a role if its name, in lower case and letters only, matches here.
_BY_NAME: dict[Role, str] = {
    Scope.LABEL: r"(pref|preferred)(label|name|term)|label",
    Scope.NARROW: r"narrow(er)?synonym",
    Scope.BROAD: r"broad(er)?synonym",
    Scope.RELATED: r"relatedsynonym|abbreviation|acronym",
    Scope.EXACT: r"(exact|full)?syn(onym)?|(alt|alternat(iv)?e)(label|name|term)|alias|displayname"
    r"|nonenglishequivalent",
    "definitions": r"(alt|textual)?definition|elucidation",
    "comments": r"comment|description",
    "xrefs": r"(db|database)?(xref|crossreference)",
    _GIVEN: r"(given|first|fore)name",
    _FAMILY: r"(family|last|sur)name",
}
_XML_LITERAL = r"<[\w:.-]++ [^<>]*?\bxmlns"
_VALUE_OF_RESOURCE = (LABEL, SKOS_XL + "literalForm", RDF + "value")


def read_annotations(
    triples: Triples, nodes: Strings, entity_of: Ints, iris: Strings, labels_only: bool
) -> dict[str, Any]:
    """Return the text fields of an `Ontology`. `entity_of` is -1 for a node that is no entity."""
    values = triples.texts(*_VALUE_OF_RESOURCE)
    found: dict[Role, Literals] = {}
    for role, predicates in _predicates_by_role(triples, nodes).items():
        if labels_only and role not in _BASICS:
            predicates = []
        links = triples.pairs(*predicates)
        links = links[entity_of[links[:, 0]] >= 0]
        parts = [
            _unwrapped(triples.texts(p)) if p.startswith(NCIT) else triples.texts(p)
            for p in predicates
        ]
        if role == "xrefs":
            # Old OBO exports wrap each reference in a node with a label. Other IRIs are references.
            wrappers = triples.pairs(OBO_IN_OWL + "hasDbXref")[:, 1]
            wraps = is_among(links[:, 1], wrappers) & is_among(links[:, 1], values.owner)
            wraps &= entity_of[links[:, 1]] < 0
            parts.append(_references(links[~wraps], nodes))
            links = links[wraps]
        if len(links):
            link, value = matches(links[:, 1], values.owner)
            parts.append(values.take(value)._replace(owner=links[link, 0]))
        texts = _without_markup(join_literals(parts))
        found[role] = texts._replace(owner=entity_of[texts.owner])

    if _GIVEN in found and _FAMILY in found:
        found[Scope.LABEL] = _with_full_names(found[Scope.LABEL], found[_GIVEN], found[_FAMILY])
    coded = names_of_codes(iris, [found[scope] for scope in Scope], found["comments"])
    found[Scope.EXACT] = join_literals([found[Scope.EXACT], coded])
    scope: Ints = np.repeat(list(Scope), [len(found[scope].owner) for scope in Scope]).astype(
        np.int8
    )
    owner, text, language, scope = in_order(join_literals(found[s] for s in Scope), scope)
    names = Names(owner, text, language, scope, name_marks(triples, nodes, entity_of, owner, text))
    others = {
        name: Texts(*in_order(found[name], np.zeros(len(found[name].owner), np.int8))[:3])
        for name in _FIELDS
    }
    return {"names": names, **others}


def _with_full_names(labels: Literals, given: Literals, family: Literals) -> Literals:
    """Label a person who has no label by their given and family name in each language."""
    one, other = matches(given.owner, family.owner)
    is_kept = given.language[one] == family.language[other]
    is_kept &= ~np.isin(given.owner[one], labels.owner)
    given, family = given.take(one[is_kept]), family.take(other[is_kept])
    return join_literals([labels, given._replace(text=given.text + " " + family.text)])


def _without_markup(texts: Literals) -> Literals:
    """Strip the tags of XML literals, which are known by the namespaces that the parser adds."""
    if not any(map(contains, texts.text.tolist(), repeat(" xmlns"))):
        return texts
    from html import unescape

    plain = [
        unescape(re.sub("<[^<>]*>", "", t)) if re.search(_XML_LITERAL, t) else t for t in texts.text
    ]
    return texts._replace(text=strings(plain))


def _unwrapped(texts: Literals) -> Literals:
    """Take NCIt's synonyms and definitions out of the XML that older releases wrap them in."""
    from html import unescape

    found = map(
        re.compile(r"<(?:\w+:)?(?:term-name|def-definition)\b[^>]*>([^<]*)").search, texts.text
    )
    plain = [unescape(f[1]) if f else text for f, text in zip(found, texts.text, strict=True)]
    return texts._replace(text=strings(plain))


def _references(links: Ints, nodes: Strings) -> Literals:
    """Turn (entity, IRI) rows into cross-references, with OBO Foundry IRIs as CURIEs."""
    texts = iri_texts(links, nodes)
    return texts._replace(text=strings([contract_iri(iri) for iri in texts.text]))


def iri_texts(links: Ints, nodes: Strings) -> Literals:
    """Turn (subject, object) rows into texts that hold the objects' IRIs, but for blank nodes."""
    is_named = np.array([not node.startswith(BLANK) for node in nodes[links[:, 1]]], dtype=bool)
    owner, target = links[is_named].T
    return Literals(owner, nodes[target], np.full(len(owner), "", dtype=object))


def _predicates_by_role(triples: Triples, nodes: Strings) -> dict[Role, list[str]]:
    """Group the predicates by role. One that is not standard goes by its name or its parent."""
    role_of = {iri: role for role, iris in _STANDARD.items() for iri in iris}
    used = sorted(triples.links.keys() | triples.literals.keys())
    own = [iri for iri in used if iri not in role_of and not iri.startswith(LANGUAGES)]
    labels = triples.texts(*_STANDARD[Scope.LABEL])
    labels = labels.take(is_among(labels.owner, triples.number(own)))
    called = [(iri, iri) for iri in own]
    for iri, name in called + sorted(zip(nodes[labels.owner], labels.text, strict=True)):
        letters = name_letters(name)
        for role, pattern in _BY_NAME.items():
            if iri in triples.literals and re.fullmatch(f"(has)?({pattern})s?", letters):
                role_of.setdefault(iri, role)
    for role in _STANDARD:  # rdfs:label comes after the synonyms, which may be declared under it
        roots = [iri for iri, its in role_of.items() if its == role]
        for iri in triples.under(SUBPROPERTY_OF, *roots):
            role_of.setdefault(iri, role)
    by_role: defaultdict[Role, list[str]] = defaultdict(list, {role: [] for role in _STANDARD})
    for iri in used:
        if iri in role_of:
            by_role[role_of[iri]].append(iri)
    return by_role


def in_order(texts: Literals, scope: Ints) -> tuple[Ints, Strings, Strings, Ints]:
    """Trim the texts, drop repeats, and sort them by owner, scope, language and length.

    The result does not depend on the order of statements in the file.
    """
    owned = texts.owner >= 0
    owner, text, language = texts if owned.all() else texts.take(owned)
    scope = scope[owned]
    trimmed = list(map(str.strip, text.tolist()))
    text, length = strings(trimmed), np.fromiter(map(len, trimmed), np.int64, len(trimmed))
    tags, tag = _language_ranks(language)

    # Strings are slow to sort, so they are compared only where owner and length leave a tie.
    keys = pair_keys(owner, length)
    order = np.argsort(keys, kind="stable")
    order = order[length[order] > 0]
    is_tied = np.diff(keys[order], prepend=-1) == 0
    places = np.flatnonzero(is_tied | np.roll(is_tied, -1))
    rivals = order[places]
    rivals = rivals[np.lexsort((scope[rivals], tag[rivals]))]
    rivals = rivals[sorted(range(len(rivals)), key=text[rivals].tolist().__getitem__)]
    order[places] = rivals = rivals[np.argsort(keys[rivals], kind="stable")]
    before, after = rivals[:-1], rivals[1:]
    is_repeat = (keys[before] == keys[after]) & (tag[before] == tag[after])
    order = np.delete(order, places[1:][is_repeat & (text[before] == text[after])])

    closeness = scope[order].astype(np.int64) * len(tags) + tag[order]
    order = order[np.argsort(pair_keys(owner[order], closeness), kind="stable")]
    return owner[order], text[order], tags[tag[order]], scope[order]


def _language_ranks(languages: Strings) -> tuple[Strings, Ints]:
    """Return the distinct tags in lower case, English or none first, and each text's index."""
    if not any(languages.tolist()):
        return strings([""]), np.zeros(len(languages), dtype=np.int32)
    spellings, written = numbered(languages)
    lower = [tag.lower().replace("_", "-") for tag in spellings]  # people write en_US
    tags = sorted(set(lower), key=lambda tag: (tag.split("-")[0] not in ("", "en"), tag))
    return strings(tags), numbered(lower, known=tags)[1][written]
