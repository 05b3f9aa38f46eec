"""Small links and sources for the tests of writers."""

from dataclasses import replace

import numpy as np

from ontorank.adapters.links import Link, Links, LinkScope, Predicate, Provenance, Terms, Verdict
from ontorank.adapters.ontology import Kind

A, B = "http://example.org/a#", "http://example.org/b#"

SOURCE = """# The arm, by hand.
@prefix : <http://example.org/a#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

<http://example.org/a> a owl:Ontology .
:partOf a owl:ObjectProperty .
:Arm a owl:Class ; rdfs:label "Arm"@de, "bras à _:b1 <x> ."@fr ; rdfs:comment "a\\r\\nb" .
:Elbow a owl:Class ; rdfs:comment "1.234567890123"^^xsd:double ;  # keep this note
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Arm ] .
:Wrist a owl:Class ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Elbow ] .
"""


NAMES = ("Arm", "Elbow", "Wrist", "Épaule", *"pqrs")


def mappings(*names, target=B, score=0.75, kind=Kind.CLASS, among=NAMES):
    """Each name in A, mapped to the same name in the target by a run that saw all of `among`."""
    rows = [Link(A + n, Predicate.EXACT_MATCH, target + n, score, n, n) for n in names]
    links = Links.from_rows(rows, Provenance("align", "test", A[:-1], target[:-1]))
    return of_kind(having_seen(links, [A + n for n in among], [target + n for n in among]), kind)


def having_seen(links, subjects, objects):
    """The links of a run that looked for exact matches among these terms too."""
    sides = []
    for terms, more in (links.subjects, subjects), (links.objects, objects):
        more = [iri for iri in more if iri not in terms.ids]
        sides.append(Terms.plain([*terms.ids, *more], [*terms.labels, *more]))
    scope = LinkScope((Predicate.EXACT_MATCH,), *(np.arange(len(side.ids)) for side in sides))
    return replace(links, subjects=sides[0], objects=sides[1], scope=scope)


def of_kind(links, kind):
    subjects, objects = (
        replace(terms, kinds=np.full(len(terms.ids), kind, np.uint8))
        for terms in (links.subjects, links.objects)
    )
    return replace(links, subjects=subjects, objects=objects)


def link(subject, object_, score=0.5, predicate=Predicate.EXACT_MATCH, verdict=Verdict.NONE):
    return Link(subject, predicate, object_, score, "", "", verdict)


def links_of(*rows, command="align"):
    return Links.from_rows(rows, Provenance(command, "test"))
