"""Small ontologies in a line each."""

import rdflib

import ontorank

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
"""


def sketch_graph(name, classes="", turtle=""):
    """`classes` is like "Arm Hand<Arm": each a class, with its parent after "<"."""
    lines = [PREFIXES, f"@prefix : <http://example.org/{name}#> .", turtle]
    for entry in classes.split():
        child, _, parent = entry.partition("<")
        lines.append(f":{child} a owl:Class .")
        if parent:
            lines.append(f":{child} rdfs:subClassOf :{parent} . :{parent} a owl:Class .")
    return rdflib.Graph().parse(data="\n".join(lines), format="turtle")


def sketch(name, classes="", turtle=""):
    return ontorank.load(sketch_graph(name, classes, turtle))


def short_pairs(links):
    return {tuple(iri.rpartition("#")[2] for iri in pair) for pair in links.pairs()}
