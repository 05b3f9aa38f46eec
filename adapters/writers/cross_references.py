"""Finding the mappings that the source ontology already states as cross-references."""

from ontorank.adapters.iris.link_vocabulary import PREDICATE_IRIS
from ontorank.adapters.iris.prefixes import UsualPrefixes, contract_iri
from ontorank.adapters.links import Links, Predicate


def cross_referenced(links: Links) -> set[tuple[str, str]]:
    """Return the exactly matched pairs whose subject has the object as a cross-reference.

    It may be an IRI, or a CURIE in any letter case with either file's prefix or the usual one.
    """
    source = links.subjects.ontology
    if source is None or not len(source.xrefs):
        return set()
    exact = links.take(links.predicates == Predicate.EXACT_MATCH)
    spellers = [UsualPrefixes(known) for known in ({}, source.prefixes, links.objects.prefixes)]
    references = set(
        zip(source.xrefs.owner.tolist(), map(str.casefold, source.xrefs.text), strict=True)
    )
    # The ontology counts its close matches among its cross-references, but they say less.
    is_close = source.matches.predicate == PREDICATE_IRIS[Predicate.CLOSE_MATCH]
    close = set(zip(source.matches.owner[is_close], source.matches.text[is_close], strict=True))
    found = set()
    for number, (subject, iri) in zip(exact.subject_index.tolist(), exact.pairs(), strict=True):
        spellings = {iri, contract_iri(iri), *(speller.curie(iri) for speller in spellers)}
        is_stated = any((number, spelling.casefold()) in references for spelling in spellings)
        if is_stated and (number, iri) not in close:
            found.add((subject, iri))
    return found
