"""SSSOM in each of its forms, with the `sssom` package as the oracle."""

import gzip
import json
import logging
from dataclasses import replace

import numpy as np
import pytest
from rdflib import OWL, SKOS, XSD, Graph, Literal, URIRef

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, SEMAPV
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.mappings.sssom_metadata import MAX_METADATA
from ontorank.adapters.numeric.arrays import strings
from tests.adapters.mappings.test_mappings import EXPECTED, SSSOM, alignment, cell, read
from tests.sample_links import mappings
from tests.sssom_package import sssom_module

METADATA, ROWS = SSSOM[: SSSOM.index("subject_id")], SSSOM[SSSOM.index("subject_id") :]
RECORD = {"subject_id": "A:1", "predicate_id": "skos:exactMatch", "object_id": "B:1"}
PREFIXES = {"A": "http://a/", "B": "http://b/"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["json", "rdf", "owl", "table"])
def test_what_the_sssom_package_writes_reads_like_its_source(tmp_path, form):
    parsers, writers = sssom_module("parsers"), sssom_module("writers")
    source, converted = tmp_path / "x.sssom.tsv", tmp_path / "converted"
    source.write_text(SSSOM + "A:4\tskos:exactMatch\tsssom:NoTermFound\tsemapv:MappingReview\t1\n")
    with converted.open("w") as stream:
        getattr(writers, f"write_{form}")(parsers.parse_sssom_table(source), stream)
    assert sorted(read_mappings(converted)) == list(read_mappings(source))


def reviewed():
    """A proposal of ours, a curated mapping, and another tool's that a person accepted."""
    own = strings(["", "", SEMAPV + "LexicalMatching"])
    verdicts = np.array([Verdict.NONE, Verdict.ACCEPTED, Verdict.ACCEPTED])
    return replace(mappings("x", "y", "z"), details={JUSTIFICATION: own}, verdicts=verdicts)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["ours.sssom.tsv", "ours.ttl"])
def test_the_sssom_package_reads_what_we_write(tmp_path, caplog, name):
    io, parsers = sssom_module("io"), sssom_module("parsers")
    reviewed().write(tmp_path / name)
    with (tmp_path / "theirs.tsv").open("w") as stream, caplog.at_level(logging.ERROR):
        form = "rdf" if name.endswith("ttl") else "tsv"
        io.parse_file(str(tmp_path / name), stream, input_format=form, strict_clean_prefixes=True)
    assert not caplog.records
    frame = parsers.parse_sssom_table(tmp_path / "theirs.tsv").df
    assert frame.confidence.tolist() == [0.75] * 3
    assert sorted(read_mappings(tmp_path / "theirs.tsv").pairs()) == reviewed().pairs()


@pytest.mark.parametrize("suffix", [".sssom.tsv", ".tsv", ".rdf", ".ttl", ".owl", ".nt", ".jsonld"])
def test_verdicts_and_justifications_survive_writing(tmp_path, suffix):
    reviewed().write(tmp_path / f"x{suffix}")
    back = read_mappings(tmp_path / f"x{suffix}")
    assert back.verdicts.tolist() == reviewed().verdicts.tolist()
    assert back.details[JUSTIFICATION][[0, 2]].tolist() == ["", SEMAPV + "LexicalMatching"]
    reviewed().write(tmp_path / f"x{suffix}")
    with pytest.raises(OntorankError, match="someone's work"):
        reviewed().take(slice(2)).write(tmp_path / f"x{suffix}")


@pytest.mark.parametrize("suffix", [".sssom.tsv", ".tsv", ".rdf", ".ttl", ".owl", ".nt", ".jsonld"])
def test_our_own_proposals_are_never_a_plain_list(tmp_path, suffix):
    mappings("x", "y", score=1.0).write(tmp_path / f"x{suffix}")
    assert read_mappings(tmp_path / f"x{suffix}").verdicts is None
    mappings().write(tmp_path / f"none{suffix}")
    assert not len(read_mappings(tmp_path / f"none{suffix}"))


@pytest.mark.parametrize(
    "metadata",
    [
        "#curie_map: {\n#  A: 'http://a/',\n#  B: \"http:\\/\\/b\\/\",\n#}\n",
        "#---\n#curie_map:\n#  # Ours.\n#  A: http://a/  # left\n#\n#  'B': >-\n#    http://b/\n",
        METADATA
        + "# comment: |\n#   Two lines,\n#   '"
        + "[" * 300
        + "\n# creator_id: [A:1, A:2]\n",
        METADATA + "#   NO: http://no/\n#   1: http://one/\n# mapping_date: 2024-02-30\n",
    ],
)
def test_any_yaml(metadata):
    assert list(read(metadata + ROWS)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        ("x.sssom.tsv", "x.sssom.yml"),
        ("x.v2.tsv", "x.v2.sssom.yaml"),
        ("x.sssom.tsv.gz", "x.sssom.yml"),
        ("x.csv", "x.yml"),
    ],
)
def test_metadata_in_a_file_of_its_own(tmp_path, name, beside):
    (tmp_path / beside).write_text(METADATA.replace("# ", ""))
    (tmp_path / name).write_bytes(gzip.compress(ROWS.encode()) if "gz" in name else ROWS.encode())
    assert list(read_mappings(tmp_path / name)) == EXPECTED
    if "gz" not in name:
        graph = Graph().parse(tmp_path / name, format="sssom")
        assert (URIRef("http://a/1"), SKOS.exactMatch, URIRef("http://b/1")) in graph


def test_rdflib_gets_extensions_under_their_properties_and_no_disputed_triple():
    text = METADATA + "# extension_definitions:\n"
    text += "# - {slot_name: ext_new, property: 'A:new', type_hint: 'xsd:boolean'}\n"
    text += "subject_id,predicate_id,object_id,reviewer_agreement,ext_new\n"
    text += "A:1,skos:exactMatch,B:1,1,true\nA:2,skos:exactMatch,B:2,-1,\n"
    graph = Graph().parse(data=text, format="sssom")
    assert list(graph.objects(None, URIRef("http://a/new"))) == [
        Literal("true", datatype=XSD.boolean)
    ]
    assert list(graph.subjects(SKOS.exactMatch)) == [URIRef("http://a/1")]
    assert list(graph.objects(None, OWL.annotatedSource)) == [URIRef("http://a/1")]
    assert sorted(link.verdict for link in read(graph.serialize())) == [1, Verdict.REJECTED]


@pytest.mark.parametrize(
    "document",
    [
        {"curie_map": PREFIXES, "mappings": [RECORD]},
        {"@context": ["https://example.org/context", PREFIXES], "mappings": [RECORD]},
        {
            "@context": {p: {"@id": iri, "@prefix": True} for p, iri in PREFIXES.items()},
            "mappings": [RECORD],
        },
        [RECORD | {"subject_id": "http://a/1", "object_id": "http://b/1", "confidence": None}],
    ],
)
def test_json_declares_its_prefixes_in_several_ways(document):
    assert read(json.dumps(document)).pairs() == [("http://a/1", "http://b/1")]


def test_the_direct_triples_of_a_mapping_set_do_not_count():
    text = """@prefix s: <https://w3id.org/sssom/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        <urn:set> a s:MappingSet ; s:mappings [ a owl:Axiom ; owl:annotatedSource <urn:a> ;
            owl:annotatedProperty owl:sameAs ; owl:annotatedTarget <urn:b> ] .
        <urn:c> owl:sameAs <urn:d> ."""
    assert read(text).pairs() == [("urn:a", "urn:b")]


def test_a_literal_mapping_is_not_dropped_in_silence():
    with pytest.warns(OntorankWarning, match="1 rows that do not name two entities"):
        assert list(read(SSSOM + "\tskos:exactMatch\tB:9\n")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (METADATA + ROWS.partition("\n")[0], "holds no mappings"),
        (SSSOM.replace("skos:", "B:").replace("owl:", "B:"), "no mappings, only 3 rows with other"),
        (
            alignment("<onto1>http://knowledgeweb.semanticweb.org/heterogeneity/alignment</onto1>"),
            "holds no",
        ),
        (alignment(cell("InstanceOf")), "holds no mappings"),
        ("<urn:a> a <http://www.w3.org/2002/07/owl#Class> .", "holds no mappings"),
        (json.dumps({"mappings": []}), "holds no mappings"),
        (json.dumps({"mappings": [RECORD]})[:-5], "cut short"),
        (json.dumps({"mappings": RECORD}), "needs a list of records"),
        (json.dumps({"mappings": [RECORD], "curie_map": ["A"]}), "does not map prefixes"),
        (json.dumps([RECORD])[:-1] + "," + "[" * 5000 + "]" * 5001, "nested deeper"),
        (METADATA + "# x:\n#   " + "- " * 50_000 + "y\n" + ROWS, "nested deeper"),
        (METADATA + "# x: " + "y" * MAX_METADATA + "\n" + ROWS, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_yields_no_mappings_is_an_error(text, cause):
    with pytest.raises(OntorankError, match=cause):
        read(text)
