"""Weak evidence stays weak, and strong evidence is not missed, however things are modelled."""

import pytest

import ontorank
from tests.sketch import short_pairs, sketch, sketch_graph

COMMON = "Asset Building<Asset Vehicle<Asset Contract<Asset Truck<Vehicle Warehouse<Building "
COMMON += "Lease<Contract Person Invoice"
PREFIXES = """
@prefix dct: <http://purl.org/dc/terms/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix schema: <https://schema.org/> .
@prefix vs: <http://www.w3.org/2003/06/sw-vocab-status/ns#> .
"""
AMBIGUOUS = """[] a owl:Axiom ; owl:annotatedSource :X1 ; owl:annotatedTarget "note" ;
    owl:annotatedProperty oio:hasExactSynonym ; oio:hasSynonymType :AMBIGUOUS ."""
PLACES = """Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Georgia
    Hawaii Idaho Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts
    Michigan Minnesota Mississippi Missouri Montana Nebraska Nevada Ontario Quebec Alberta Manitoba
    Yukon Bavaria Saxony Hesse Ohio Oklahoma Oregon Pennsylvania Tuscany Umbria Tennessee Texas Utah
    Vermont Virginia Washington Wisconsin Wyoming""".split()
NAMES = """John_Smith Maria_Garcia Wei_Chen Anna_Novak Omar_Haddad Lucy_Brown Ivan_Petrov Sara_Cohen
    Paul_Meyer Nina_Rossi Tom_Baker Eva_Lund""".split()
PEOPLE = [(name.replace("_", " "), 1900 + 7 * number) for number, name in enumerate(NAMES)]


def aligned(source, target):
    """The mappings between two pieces of Turtle, beyond the classes that both sides are given."""
    sides = sketch("a", COMMON, PREFIXES + source), sketch("b", COMMON, PREFIXES + target)
    given = {entry.partition("<")[0] for entry in COMMON.split()} | set(PLACES)
    return short_pairs(ontorank.align(*sides)) - {(name, name) for name in given}


def term(name, label, more="", parent="Contract"):
    label = label if label.startswith('"') else f'"{label}"'
    return f":{name} a owl:Class ; rdfs:label {label} ; rdfs:subClassOf :{parent} ; {more} .\n"


def synonym(text):
    return f'oio:hasExactSynonym "{text}"'


def xref(text):
    return f'oio:hasDbXref "{text}"'


def numbered_pairs(numbers):
    return {(f"X{number}", f"Y{number}") for number in numbers}


DEFINED = 'skos:definition "A loan that is secured on the dwelling of the borrower."'
WEAK = {
    "an abbreviation": (
        term("X1", "annual percentage rate", synonym("APR")),
        term("Y1", "asset purchase request", synonym("APR")),
    ),
    "an ambiguous synonym": (
        term("X1", "banknote", synonym("note")) + AMBIGUOUS,
        term("Y1", "note", parent="Invoice"),
    ),
    "a false friend": (
        term("X1", '"gift"@en, "Geschenk"@de, "cadeau"@fr'),
        term("Y1", '"poison"@en, "Gift"@de, "poison"@fr'),
    ),
    "one language of four": (
        term("X1", '"lawyer"@en, "Anwalt"@de, "avocat"@fr, "abogado"@es'),
        term("Y1", '"avocado"@en, "Avocado"@de, "avocat"@fr, "aguacate"@es'),
    ),
    **{
        f"the placeholder {code}": (
            term("X1", "mortgage", xref(code)),
            term("Y1", "warranty", xref(code)),
        )
        for code in ("N/A", "TBD", "NAICS:0000", "ISBN:unknown")
    },
    "a category code": (
        term("X1", "mortgage", xref("NAICS:52")) + term("X2", "annuity", xref("NAICS:52")),
        term("Y1", "warranty", xref("NAICS:52")),
    ),
    "a serial number": (term("item42", "mortgage"), term("item42", "warranty")),
    "a word that ends both IRIs": (
        term("Bond", "chemical bond", parent="Asset"),
        term("Bond", "government bond"),
    ),
    "being only children": (
        term("X1", "finance lease", parent="Lease"),
        term("Y1", "operating lease", parent="Lease"),
    ),
    "a placeholder for a definition": (
        term("X1", "mortgage", 'skos:definition "To be written."'),
        term("Y1", "warranty", 'skos:definition "To be written."'),
    ),
    **{
        f"the nearness of {one} and {other}": (term("X1", one), term("Y1", other))
        for one, other in [
            ("Wednesday", "Thursday"),
            ("geology", "geologist"),
            ("fourth floor", "four floors"),
            ("tennis", "table tennis"),
            ("m⁻²", "m²"),
        ]
    },
    "a converse": (":owns a owl:ObjectProperty .", ":ownedBy a owl:ObjectProperty ."),
    "a mere mention": (":Person rdfs:subClassOf foaf:Agent .", term("Y1", "Agent")),
}
STRONG = {
    "an identifier": (
        term("X1", "home loan", xref("WD:Q1210094")),
        term("Y1", "residential mortgage", xref("WD:Q1210094")),
    ),
    "a definition word for word": (
        term("X1", "home loan", DEFINED) + term("X2", "annuity", DEFINED.replace("loan", "sum")),
        term("Y1", "residential mortgage", DEFINED),
    ),
    "a symbol in small letters": (term("X1", "acetyl-coa ligase"), term("Y1", "acetyl-CoA ligase")),
    "an exponent with a caret": (term("X1", "price per m^2"), term("Y1", "price per m²")),
    "an exact synonym under another parent": (
        term("X1", "paracetamol", synonym("acetaminophen")),
        term("Y1", "acetaminophen", parent="Invoice"),
    ),
    "a synonym of both": (
        term("X1", "coriander leaf", synonym("cilantro")),
        term("Y1", "Chinese parsley", synonym("cilantro")),
    ),
    "another language tag": (
        term("X1", '"franchise agreement"@en'),
        term("Y1", '"franchise agreement"@de'),
    ),
    "a full name in two parts": (
        ':X1 a :Person ; foaf:name "Grace Okafor" .',
        ':Y1 a :Person ; schema:givenName "Grace" ; schema:familyName "Okafor" .'
        ':Y2 a :Person ; schema:givenName "Grace" ; schema:familyName "Tanaka" .',
    ),
    "a class and an individual": (
        term("X1", "Swiss franc", parent="Asset"),
        ':Y1 a :Asset ; rdfs:label "Swiss franc" .',
    ),
    "a concept and an individual": (
        ':X1 a skos:Concept ; skos:prefLabel "Swiss franc" .',
        ':Y1 a :Asset ; rdfs:label "Swiss franc" .',
    ),
    "a class rather than an individual": (
        term("X1", "Swiss franc", parent="Asset"),
        term("Y1", "Swiss franc", parent="Asset") + ':Y2 a :Asset ; rdfs:label "Swiss franc" .',
    ),
    "a code's comment": (
        term("X1", "B-204", 'rdfs:comment "Boiler room."'),
        term("Y1", "boiler room"),
    ),
    **{
        f"a plain property and an owl:{kind}": (
            ':X1 a rdf:Property ; rdfs:label "issue date" .',
            f':Y1 a owl:{kind} ; rdfs:label "issue date" .',
        )
        for kind in ("DatatypeProperty", "ObjectProperty")
    },
}


@pytest.mark.parametrize("kind", WEAK)
def test_weak_evidence_maps_nothing(kind):
    assert not aligned(*WEAK[kind])


@pytest.mark.parametrize("kind", STRONG)
def test_strong_evidence_is_enough(kind):
    assert aligned(*STRONG[kind]) == {("X1", "Y1")}


@pytest.mark.parametrize(
    "mark",
    [
        "schema:supersededBy :Lease",
        "dct:isReplacedBy :Lease",
        'vs:term_status "archaic"',
        "a owl:DeprecatedClass",
    ],
)
def test_a_superseded_term_is_left_out(mark):
    assert not aligned(term("X1", "rental", mark), term("Y1", "rental"))


@pytest.mark.parametrize(("ours", "theirs"), [(range(50), range(50)), ([0, 1, 2, 3], [0, 1, 4, 5])])
def test_namesakes_are_told_apart_by_their_parents(ours, theirs):
    places = "".join(term(place, place, parent="Asset") for place in PLACES)
    sides = (
        places + "".join(term(f"{side}{n}", "Springfield", parent=PLACES[n]) for n in numbers)
        for side, numbers in (("X", ours), ("Y", theirs))
    )
    assert aligned(*sides) == numbered_pairs(set(ours) & set(theirs))


def people(side, rows, name, born):
    return "".join(
        f':{side}{number} a :Person ; {name} "{called}" ; {born} "{year}" .'
        for number, (called, year) in enumerate(rows)
    )


def test_individuals_are_named_by_any_property():
    sides = people("X", PEOPLE, ":fullName", ":born"), people("Y", PEOPLE, ":called", ":yob")
    assert aligned(*sides) == numbered_pairs(range(12))


def test_birth_years_tell_namesakes_apart():
    ours = people("X", [*PEOPLE, ("John Smith", 1850), ("Eva Lund", 1851)], "rdfs:label", ":born")
    theirs = people("Y", [*PEOPLE, ("John Smith", 1850), ("Eva Lund", 1999)], "rdfs:label", ":yob")
    assert aligned(ours, theirs) == numbered_pairs(range(13))


def test_an_address_may_stand_in_a_linked_node():
    sides = (
        "".join(
            form.format(number, f"{10 + number} {place} Road", 40100 + 37 * number)
            for number, place in enumerate(PLACES[:12])
        )
        for form in (
            ':X{} a :Warehouse ; :address [ :street "{}" ; :zip "{}" ] .',
            ':Y{} a :Warehouse ; :line "{}" ; :postcode "{}" .',
        )
    )
    assert aligned(*sides) == numbered_pairs(range(12))


def test_row_numbers_identify_nobody():
    ours, theirs = (
        [(name, number) for number, (name, _) in enumerate(half)]
        for half in (PEOPLE[:6], PEOPLE[6:])
    )
    assert not aligned(people("X", ours, ":name", ":id"), people("Y", theirs, ":called", ":key"))


def test_a_file_that_only_imports_others_names_the_option(tmp_path):
    (tmp_path / "part.ttl").write_text(sketch_graph("a", COMMON).serialize())
    whole, owl = tmp_path / "whole.ttl", "http://www.w3.org/2002/07/owl#"
    whole.write_text(f"<http://example.org/all> a <{owl}Ontology> ; <{owl}imports> <part.ttl> .")
    with pytest.warns(ontorank.OntorankWarning, match="whole.ttl.*--match-imports"):
        assert not len(ontorank.align(whole, sketch("b", COMMON)))
    assert len(ontorank.align(whole, sketch("b", COMMON), match_imports=True)) == 9
