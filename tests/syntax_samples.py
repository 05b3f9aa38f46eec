"""One small ontology, written in each syntax. The fuzzer starts from these too."""

import json

import pyoxigraph

from ontorank.adapters.ontology import local_name

OBO = "http://purl.obolibrary.org/obo/"
ARM = OBO + "ARM_"
OIO = "http://www.geneontology.org/formats/oboInOwl#"
PREFIXES = f"""\
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <{OBO}> .
@prefix oio: <{OIO}> .
@prefix : <http://example.org/#> .
"""
_STATEMENTS = r"""obo:arm.owl a owl:Ontology .
obo:ARM_1 a owl:Class ; rdfs:label "robot part" .  # a brace { in a comment
obo:ARM_2 a owl:Class ; rdfs:label "elbow joint" ;
    oio:hasExactSynonym "elbow" ; oio:hasBroadSynonym "hinge" ;
    obo:IAO_0000115 "Bends the \"arm\" & <more>." ;
    oio:hasDbXref "Parts Catalogue:12" ; oio:hasAlternativeId "ARM:9" ;
    rdfs:subClassOf obo:ARM_1, [ owl:onProperty obo:ARM_6 ; owl:someValuesFrom obo:ARM_4 ] .
obo:ARM_3 a owl:Class ; rdfs:label "Bézier gripper" ;
    owl:equivalentClass [ owl:intersectionOf
        ( obo:ARM_1 [ owl:onProperty obo:ARM_6 ; owl:someValuesFrom obo:ARM_4 ] ) ] .
obo:ARM_4 a owl:Class ; rdfs:label "arm" .
obo:ARM_5 a owl:Class ; rdfs:label "old elbow" ; owl:deprecated true ; obo:IAO_0100001 obo:ARM_2 .
obo:ARM_6 a owl:ObjectProperty ; rdfs:label "part of" .
"""
_TRIG = f"{PREFIXES}:graph {{\n{_STATEMENTS}}}\n"

_OBO = r"""format-version: 1.2
ontology: arm

[Term]
id: ARM:1
name: robot part

[Term]
id: ARM:2
name: elbow joint ! a comment
alt_id: ARM:9
def: "Bends the \"arm\" & <more>." [PMID:1]
synonym: "elbow" EXACT []
synonym: "hinge" BROAD [] {source="x"}
xref: Parts Catalogue:12 "a description"
is_a: ARM:1 ! robot part
relationship: ARM:6 ARM:4 ! arm

[Term]
id: ARM:3
name: Bézier gripper
intersection_of: ARM:6 ARM:4
intersection_of: ARM:1
is_a: ARM:1

[Term]
id: ARM:4
name: arm

[Term]
id: ARM:5
name: old elbow
is_obsolete: true
replaced_by: ARM:2

[Typedef]
id: ARM:6
name: part of
"""

_LABELS = ["robot part", "elbow joint", "Bézier gripper", "arm", "old elbow", "part of"]
_DEFINITION = 'Bends the "arm" & <more>.'
_TEXTS = [
    *((n, "rdfs:label", label) for n, label in enumerate(_LABELS, 1)),
    (2, "oio:hasExactSynonym", "elbow"),
    (2, "oio:hasBroadSynonym", "hinge"),
    (2, "obo:IAO_0000115", _DEFINITION),
    (2, "oio:hasDbXref", "Parts Catalogue:12"),
    (2, "oio:hasAlternativeId", "ARM:9"),
    (5, "owl:deprecated", "true"),
    (5, "obo:IAO_0100001", "ARM:2"),
]


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)


def _functional():
    some = "ObjectSomeValuesFrom(obo:ARM_6 obo:ARM_4)"
    return "\n".join(
        [
            f"Prefix(obo:=<{OBO}>)\nPrefix(oio:=<{OIO}>)\nOntology(<{OBO}arm.owl>",
            "# a bracket ( in a comment",
            *(f"Declaration(Class(obo:ARM_{n}))" for n in range(1, 6)),
            "Declaration(ObjectProperty(obo:ARM_6))",
            *(f"AnnotationAssertion({p} obo:ARM_{n} {_quoted(text)})" for n, p, text in _TEXTS),
            f"SubClassOf(obo:ARM_2 obo:ARM_1)\nSubClassOf(obo:ARM_2 {some})",
            f"EquivalentClasses(obo:ARM_3 ObjectIntersectionOf(obo:ARM_1 {some}))\n)\n",
        ]
    )


def _manchester():
    logic = {
        2: "SubClassOf: obo:ARM_1, obo:ARM_6 some obo:ARM_4",
        3: "EquivalentTo: (obo:ARM_6 some obo:ARM_4) and obo:ARM_1",
    }
    frames = [f"Prefix: obo: <{OBO}>\nPrefix: oio: <{OIO}>\nOntology: <{OBO}arm.owl>"]
    for number in (6, 1, 2, 4, 5, 3):
        texts = ", ".join(f"{p} {_quoted(text)}" for n, p, text in _TEXTS if n == number)
        kind = "ObjectProperty" if number == 6 else "Class"
        frames += [f"{kind}: obo:ARM_{number}", f"Annotations: {texts}", logic.get(number, "")]
    return "\n".join(frames) + "\n"


def _owl_xml():
    def named(number):
        return f'<{"ObjectProperty" if number == 6 else "Class"} IRI="{ARM}{number}"/>'

    def escaped(text):
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    some = f"<ObjectSomeValuesFrom>{named(6)}{named(4)}</ObjectSomeValuesFrom>"
    prefixes = {
        "obo": OBO,
        "oio": OIO,
        "owl": "http://www.w3.org/2002/07/owl#",
        "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    }
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<Ontology xmlns="{prefixes["owl"]}" xml:base="{OBO}" ontologyIRI="{OBO}arm.owl">',
            *(f'<Prefix name="{name}" IRI="{iri}"/>' for name, iri in prefixes.items()),
            *(f"<Declaration>{named(n)}</Declaration>" for n in range(1, 7)),
            *(
                f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{p}"/>'
                f"<IRI>{ARM}{n}</IRI><Literal>{escaped(text)}</Literal></AnnotationAssertion>"
                for n, p, text in _TEXTS
            ),
            f'<SubClassOf>{named(2)}<Class IRI="ARM_1"/></SubClassOf>',
            f"<SubClassOf>{named(2)}{some}</SubClassOf>",
            f"<EquivalentClasses>{named(3)}<ObjectIntersectionOf>{named(1)}{some}",
            "</ObjectIntersectionOf></EquivalentClasses>\n</Ontology>\n",
        ]
    )


def _obo_graphs():
    nodes = [{"id": f"{ARM}{n}", "lbl": x, "type": "CLASS"} for n, x in enumerate(_LABELS, 1)]
    nodes[5] |= {"type": "PROPERTY", "propertyType": "OBJECT"}
    nodes[1]["meta"] = {
        "definition": {"val": _DEFINITION},
        "synonyms": [
            {"pred": "hasExactSynonym", "val": "elbow"},
            {"pred": "hasBroadSynonym", "val": "hinge"},
        ],
        "xrefs": [{"val": "Parts Catalogue:12"}],
        "basicPropertyValues": [{"pred": OIO + "hasAlternativeId", "val": "ARM:9"}],
    }
    replacement = {"pred": OBO + "IAO_0100001", "val": f"{ARM}2"}
    nodes[4]["meta"] = {"deprecated": True, "basicPropertyValues": [replacement]}
    definition = {
        "definedClassId": f"{ARM}3",
        "genusIds": [f"{ARM}1"],
        "restrictions": [{"propertyId": f"{ARM}6", "fillerId": f"{ARM}4"}],
    }
    graph = {
        "id": OBO + "arm.owl",
        "nodes": nodes,
        "edges": [
            {"sub": f"{ARM}2", "pred": "is_a", "obj": f"{ARM}1"},
            {"sub": f"{ARM}2", "pred": f"{ARM}6", "obj": f"{ARM}4"},
        ],
        "logicalDefinitionAxioms": [definition],
    }
    return json.dumps({"graphs": [graph]}, indent=1, ensure_ascii=False)


def _converted(rdf_format, with_graph=False):
    quads = pyoxigraph.parse(_TRIG, pyoxigraph.RdfFormat.TRIG)
    statements = quads if with_graph else (quad.triple for quad in quads)
    return pyoxigraph.serialize(statements, format=rdf_format).decode()


SAMPLES = {
    "Turtle": PREFIXES + _STATEMENTS,
    "TriG": _TRIG,
    "RDF/XML": _converted(pyoxigraph.RdfFormat.RDF_XML),
    "N-Triples": _converted(pyoxigraph.RdfFormat.N_TRIPLES),
    "N-Quads": _converted(pyoxigraph.RdfFormat.N_QUADS, with_graph=True),
    "JSON-LD": _converted(pyoxigraph.RdfFormat.JSON_LD),
    "OBO": _OBO,
    "OBO Graphs JSON": _obo_graphs(),
    "Functional syntax": _functional(),
    "Manchester syntax": _manchester(),
    "OWL/XML": _owl_xml(),
}

URDF = """<?xml version="1.0"?>
<robot name="two link">
  <link name="torso"/>
  <link name="Elbow"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
  <link name="camera/frame"/>
  <joint name="Elbow" type="revolute"><parent link="torso"/><child link="Elbow"/></joint>
  <joint name="mount" type="fixed"><parent link="Elbow"/><child link="camera/frame"/></joint>
  <transmission name="drive"><joint name="Elbow"/></transmission>
</robot>
"""


def facts(ontology):
    """An ontology's edges, by the ends of their IRIs."""
    tables = {
        **ontology.edges,
        "some": ontology.existentials,
        "only": ontology.universals,
        "asserted": ontology.assertions,
    }
    names = [local_name(iri) for iri in ontology.iris]
    return {(key, *(names[n] for n in row)) for key, rows in tables.items() for row in rows}
