"""The standard terms that describe entities, and are not entities themselves."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
NCIT = ("http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#", OBO + "NCIT_")
ONTORANK = "urn:ontorank:"

TYPE = RDF + "type"
THING = OWL + "Thing"
LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
SUBCLASS_OF = RDFS + "subClassOf"
SUBPROPERTY_OF = RDFS + "subPropertyOf"
DEFINITION = OBO + "IAO_0000115"
REPLACED_BY = OBO + "IAO_0100001"
OBSOLESCENCE_REASON = OBO + "IAO_0000231"
TERMS_MERGED = OBO + "IAO_0000227"
SYNONYM_TYPE = OBO_IN_OWL + "hasSynonymType"
MATCHES = (SKOS + "exactMatch", SKOS + "closeMatch")

BLANK = "_:"
"""How the name of a blank node begins."""

LANGUAGES = (
    RDF,
    RDFS,
    OWL,
    XSD,
    SKOS,
    SKOS_XL,
    OBO_IN_OWL,
    "http://www.w3.org/2003/11/swrl",
    "http://swrl.stanford.edu/ontologies/",
    "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#",
    ONTORANK,
    "https://w3id.org/sssom/",
    "https://w3id.org/semapv/vocab/",
)
"""The namespaces in which ontologies and mappings are written."""

STANDARD_ANNOTATIONS = (
    DC,
    DCTERMS,
    # Those that are tags in OBO:
    DEFINITION,
    REPLACED_BY,
    OBSOLESCENCE_REASON,
    OBO + "IAO_0000424",
    OBO + "IAO_0000425",
    # What a converter from OBO makes of standard ones, if it does not know `idspace`:
    *(f"{OBO}{prefix}_" for prefix in ("skos", "dc", "dcterms", "terms")),
)
"""How the IRIs of the other standard annotation properties begin."""
