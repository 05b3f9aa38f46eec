import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontorank.adapters.iris.prefixes import Prefixes, UsualPrefixes
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.links import Terms
from ontorank.adapters.lookup import ListFinder

UNITS = "http://www.ontology-of-units-of-measure.org/resource/om-2/"
BROAD = {"obo": OBO, "efo": "http://www.ebi.ac.uk/efo/", "ns1": "http://dbpedia.org/ontology/"}


@pytest.mark.parametrize("declared", [{}, BROAD])
@pytest.mark.parametrize(
    ("iri", "curie"),
    [
        (OBO + "NCIT_C12434", "NCIT:C12434"),
        (OBO + "APOLLO_SV_0000001", "APOLLO_SV:0000001"),
        ("http://www.ebi.ac.uk/efo/EFO_0000001", "EFO:0000001"),
        ("http://www.orpha.net/ORDO/Orphanet_558", "Orphanet:558"),
        ("http://purl.org/sig/ont/fma/fma7088", "FMA:7088"),
        ("http://dbpedia.org/ontology/Person", "dbo:Person"),
        ("http://schema.org/Person", "schema:Person"),
        ("https://schema.org/Person", "schema:Person"),
        ("http://zoo.example/animals/ontology/Cat", "animals:Cat"),
        (UNITS + "röntgen", "om_ro:ntgen"),
    ],
)
def test_iris_get_their_usual_prefixes(iri, curie, declared):
    assert Prefixes({}, declared).compress(iri) == curie


def test_a_declared_prefix_comes_before_the_usual_one():
    declared = {"sdo": "http://schema.org/", "nci": OBO + "NCIT_"}
    usual = UsualPrefixes(declared)
    assert [usual.curie(iri + "C1") for iri in declared.values()] == ["sdo:C1", "nci:C1"]
    assert usual.curie("http://zoo.example/Cat") == "http://zoo.example/Cat"
    assert usual.curie(UNITS + "röntgen") == "om:röntgen"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.builds(
            str.__add__,
            st.sampled_from(
                [OBO, OBO + "GO_", "http://schema.org/", "https://schema.org/", "urn:"]
            ),
            st.text("aB1_/#:é", min_size=1, max_size=5),
        )
    )
)
def test_every_curie_expands_to_its_iri(iris):
    prefixes = Prefixes({}, BROAD)
    for iri in iris:
        prefix, _, local = prefixes.compress(iri).partition(":")
        assert prefixes.namespaces[prefix] + local == iri


def test_made_up_prefixes_tell_similar_namespaces_apart():
    iris = ["http://x.org/iaml/genre/a", "http://x.org/diabolo/genre/a", "http://cmt"]
    assert list(map(Prefixes({}).compress, iris)) == ["genre:a", "diabolo_genre:a", "cmt_ontology:"]


def test_a_term_is_found_by_its_usual_curie():
    iris = ["http://schema.org/Person", "http://dbpedia.org/ontology/Person"]
    assert ListFinder(Terms.plain(iris)).meanings("dbo:Person") == [1]
