"""Statements that an `Ontology` keeps with their predicates: individuals' values, and matches."""

from collections.abc import Iterable

import numpy as np

from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import LANGUAGES, OWL, RDF, RDFS, SKOS
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, pair_keys, split_keys, strings
from ontorank.adapters.ontology import Statements
from ontorank.adapters.readers.interpret.axioms import different_pairs, matches
from ontorank.adapters.readers.interpret.texts import in_order, iri_texts
from ontorank.adapters.readers.interpret.triples import (
    NO_LITERALS,
    Literals,
    Triples,
    join_literals,
)

_CONVERSE_MATCHES = {how: how for how in ("exact", "close", "related")}
_CONVERSE_MATCHES |= {"broad": "narrow", "narrow": "broad"}
_STANDARD_VALUES = (RDFS + "label", RDF + "value", SKOS + "prefLabel", SKOS + "notation")


def read_values(
    triples: Triples, nodes: Strings, entity_of: Ints, is_individual: Bools
) -> Statements:
    """Return the literals of the individuals, and the IRIs other than entities that they point to.

    A node that is no entity, such as a blank node for an address, lends its literals to the
    individual. Their predicate is then the path to them: two IRIs with a space between.
    """
    if not is_individual.any():
        return _statements({}, entity_of)
    literals = {predicate: triples.texts(predicate) for predicate in _own(triples.literals)}
    found = {name: texts.take(is_individual[texts.owner]) for name, texts in literals.items()}
    lent = {name: texts.take(entity_of[texts.owner] < 0) for name, texts in literals.items()}
    lent_texts, lent_names = join_literals(lent.values()), list(lent)
    lent_name = np.repeat(np.arange(len(lent)), [len(texts.owner) for texts in lent.values()])
    for predicate in _own(triples.links):
        links = triples.pairs(predicate)
        links = links[is_individual[links[:, 0]] & (entity_of[links[:, 1]] < 0)]
        found[predicate] = join_literals(
            [found.get(predicate, NO_LITERALS), iri_texts(links, nodes)]
        )
        link, value = matches(links[:, 1], lent_texts.owner)
        for name in set(lent_name[value].tolist()):
            chosen = lent_name[value] == name
            texts = lent_texts.take(value[chosen])._replace(owner=links[link[chosen], 0])
            found[f"{predicate} {lent_names[name]}"] = texts
    return _statements(found, entity_of)


def read_matches(triples: Triples, nodes: Strings, entity_of: Ints, source: str) -> Statements:
    """Return the SKOS matches of the entities, and what they are said to be different from."""
    expand = Prefixes(triples.prefixes).expand_obo
    found = {OWL + "differentFrom": iri_texts(different_pairs(triples, source), nodes)}
    for how, converse in _CONVERSE_MATCHES.items():
        predicate = f"{SKOS}{how}Match"
        curies = triples.texts(predicate)  # as OBO gives them
        expanded = curies._replace(text=strings([expand(text.strip()) for text in curies.text]))
        # A match whose subject is no entity here is kept with its object, turned round.
        turned = triples.pairs(f"{SKOS}{converse}Match")[:, ::-1]
        rows = np.concatenate([triples.pairs(predicate), turned[entity_of[turned[:, 1]] < 0]])
        found[predicate] = join_literals([iri_texts(rows, nodes), expanded])
    return _statements(found, entity_of)


def _own(predicates: Iterable[str]) -> list[str]:
    """Return the predicates that describe a thing, rather than its place in an ontology."""
    return [iri for iri in predicates if iri in _STANDARD_VALUES or not iri.startswith(LANGUAGES)]


def _statements(by_predicate: dict[str, Literals], entity_of: Ints) -> Statements:
    predicates = sorted(by_predicate)
    parts = [by_predicate[predicate] for predicate in predicates]
    texts = join_literals(parts)
    predicate = np.repeat(np.arange(len(parts)), [len(part.owner) for part in parts])
    owner = entity_of[texts.owner]
    # Each pair of an owner and a predicate is sorted as if it were one owner.
    keys, group = np.unique(pair_keys(owner, predicate), return_inverse=True)
    group[owner < 0] = -1
    kept, text, language, _ = in_order(texts._replace(owner=group), np.zeros(len(group), np.int8))
    owners, numbers = split_keys(keys[kept])
    return Statements(owners.astype(np.int32), text, language, strings(predicates)[numbers])
