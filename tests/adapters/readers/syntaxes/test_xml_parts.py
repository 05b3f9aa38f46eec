import os

import pytest
from rdflib import BNode, Graph, Literal, URIRef
from rdflib.compare import isomorphic

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.interpret.triples import Need
from ontorank.adapters.readers.syntaxes import xml_parts
from ontorank.adapters.readers.syntaxes.documents import as_document
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.runtime import parallel
from tests.needs import need

ROOT = """<?xml version="1.0"?>
<!-- <rdf:RDF old="root"> -->
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:"
  xml:base="http://example.org/a" xml:lang="fr">
  <!-- classes -->
"""
CHILD = """  <e:C rdf:ID="c{0}">
    <e:label>nom {0}</e:label>
    <e:shared rdf:nodeID="{1}"/>
    <e:own><e:R><e:size>{0}</e:size></e:R></e:own>
  </e:C>
"""


def children(first=0, label="b"):
    return "".join(CHILD.format(number, label) for number in range(first, first + 8))


def document(body):
    return as_document(f"{ROOT}{body}</rdf:RDF>".encode(), "a.owl", "")


def graph(triples):
    def term(text, language=None):
        if language is not None:
            return Literal(text, language or None)
        return BNode(text) if text.startswith("_:") else URIRef(text)

    found = Graph()
    for subject, predicate, value, language in triples.rows():
        found.add((term(subject), term(predicate), term(value, language)))
    return found


@pytest.fixture(autouse=True)
def every_document_is_large(monkeypatch):
    need(hasattr(os, "fork"), "fork")
    monkeypatch.setattr(xml_parts, "_LEAST_PART_BYTES", 1)
    monkeypatch.setattr(parallel, "can_fork", lambda: True)


@pytest.mark.parametrize("cores", [2, 3, 30])
def test_parts_share_the_root_and_the_labelled_blank_nodes(monkeypatch, cores):
    whole = parse(document(children()))  # This seeds the parser's labels before any fork.
    monkeypatch.delattr(xml_parts, "read_rdf")
    found = parse(document(children()), Need.GRAPH, cores)
    assert isomorphic(graph(found), Graph().parse(data=document(children()).data, format="xml"))
    assert found.prefixes == whole.prefixes


@pytest.mark.parametrize(
    "body",
    [
        f"{CHILD.format(20, 'b')}  <!--\n{children()}  -->\n{CHILD.format(21, 'b')}",
        f'  <e:C><e:all rdf:parseType="Collection">\n{children()}</e:all></e:C>',
        f'  <e:C><e:text rdf:parseType="Literal">\n{children()}</e:text></e:C>',
        f'  <e:C><e:text rdf:parseType="Literal"><rdf:RDF>\n{children()}</rdf:RDF></e:text></e:C>',
        children() + children(8, "&#98;"),
    ],
    ids=["comment", "nested", "literal", "root in a literal", "escaped label"],
)
def test_a_wrong_cut_changes_nothing(body):
    assert isomorphic(graph(parse(document(body), Need.GRAPH, 2)), graph(parse(document(body))))


def test_an_error_in_a_later_part_has_its_line_in_the_whole():
    with pytest.raises(InputError, match="line 46"):
        parse(document(children() + "  <e:C></e:D>\n"), Need.GRAPH, 2)
