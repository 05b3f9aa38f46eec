import csv
import io
import math
from dataclasses import replace

import numpy as np
import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, SKOS, URIRef
from rdflib.compare import isomorphic

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.links import Link, Predicate, Verdict
from ontorank.adapters.mappings.read import parse_mappings, read_mappings
from ontorank.adapters.mappings.sssom_writer import write_sssom
from ontorank.adapters.ontology import Kind
from ontorank.adapters.tables.display import terminal_lines
from ontorank.adapters.tables.link_table import write_tsv
from tests.sample_links import SOURCE, A, B, link, links_of, mappings
from tests.sssom_package import sssom_module

TRIPLES = {".ttl": "turtle", ".owl": "xml", ".nt": "nt", ".jsonld": "json-ld"}
READABLE = (".sssom.tsv", ".tsv", ".rdf", *TRIPLES)
SSSOM = rdflib.Namespace("https://w3id.org/sssom/")
AWKWARD = [
    "=HYPERLINK(1)",
    "+1",
    "-OH group",
    "@sum",
    " =1",
    "'=already",
    "5'-end",
    'say "hi"',
    "a\tb",
    "a\nb\r\nc\rd",
    "#1; a, b | c",
    "<script>alert(1)</script> &amp;",
    "bell\x07 \x1b[31m\x85\u2028.",
    "back\\slash\\u0041",
    "Ærø 肘 🦾",
]


def written(links, path, **options):
    links.write(path, **options)
    return path


def facts(links):
    return sorted((x.subject, x.predicate, x.object, round(x.score, 6)) for x in links)


def awkward_words():
    rows = [
        Link(w, Predicate.RELATED, "coast line", 0.5, w, "Coast") for w in AWKWARD[:4] + AWKWARD[5:]
    ]
    return links_of(*rows, command="relate")


def awkward_labels():
    rows = (
        Link(f"{A}{n}", Predicate.EXACT_MATCH, f"{B}{n}", 0.5, w, w) for n, w in enumerate(AWKWARD)
    )
    return links_of(*rows)


def odd_iris():
    iris = (
        A + "É",
        A + "Größe",
        A + "a&b'(c),d",
        A + "-x",
        "urn:uuid:1-2",
        "urn:ontorank:name:",
        "http://x.org/",
        "http://x.org/owl#a",
        "http://x.org/no/1",
        "http://x.org/a?b=c/d",
        "http://purl.obolibrary.org/obo/GO_0006281",
    )
    return links_of(*(link(iri, B + "x") for iri in iris))


def sloppy_iris():
    return links_of(*(link(A + name, B + "x") for name in ("a[1]", "100%", "a#b")))


def resnik():
    rows = (
        link(A + "x", A + "y", 7.25, Predicate.SIMILAR),
        link(A + "x", A + "z", 0.5, Predicate.SIMILAR),
    )
    return links_of(*rows, command="similar")


def every_predicate():
    return links_of(*(link(A + "x", B + p.name, 1e-7 * p + 0.125, p) for p in Predicate))


def reviewed():
    return links_of(*(link(A + v.name, B + "x", verdict=v) for v in Verdict))


SAMPLES = [mappings, awkward_words, awkward_labels, odd_iris, resnik, every_predicate]


@pytest.mark.parametrize("suffix", READABLE)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_format_reads_back(sample, suffix, tmp_path):
    links = sample()
    back = read_mappings(written(links, tmp_path / f"out{suffix}"))
    if suffix == ".tsv" and sample is resnik:  # the plain table does not name the measure's kind
        links = replace(links, predicates=np.full(2, Predicate.RELATED))
    assert facts(back) == facts(links)


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_rdf_syntaxes_agree_and_are_strictly_valid(sample, tmp_path):
    graphs = []
    for suffix, name in TRIPLES.items():
        path = written(sample(), tmp_path / f"out{suffix}")
        strict = pyoxigraph.RdfFormat.from_extension(suffix[1:].replace("owl", "rdf"))
        graphs.append(rdflib.Graph().parse(path, format=name))
        assert len(list(pyoxigraph.parse(path=path, format=strict))) == len(graphs[-1])
    assert all(isomorphic(graphs[0], other) for other in graphs[1:])
    assert len(set(graphs[0].subjects(RDF.type, OWL.Axiom))) == len(sample())
    rdflib.Graph().parse(written(sample(), tmp_path / "out.rdf"), format="xml")


def test_an_axiom_has_the_score_method_and_version(tmp_path):
    graph = rdflib.Graph().parse(written(mappings("Arm"), tmp_path / "out.ttl"))
    assert (URIRef(A + "Arm"), SKOS.exactMatch, URIRef(B + "Arm")) in graph
    axiom = graph.value(predicate=OWL.annotatedSource, object=URIRef(A + "Arm"))
    assert graph.value(axiom, SSSOM.confidence).toPython() == 0.75
    assert str(graph.value(axiom, SSSOM.similarity_measure)) == "test"
    assert graph.value(axiom, SSSOM.mapping_tool_version)
    used = set(graph.predicates(axiom)) - {
        RDF.type,
        OWL.annotatedSource,
        OWL.annotatedProperty,
        OWL.annotatedTarget,
    }
    used |= {SKOS.exactMatch, SSSOM.mappings, rdflib.DCTERMS.license}
    assert used == set(graph.subjects(RDF.type, OWL.AnnotationProperty))


@pytest.mark.parametrize(
    ("kind", "predicate"),
    [
        (Kind.CLASS, OWL.equivalentClass),
        (Kind.CLASS | Kind.INDIVIDUAL, OWL.equivalentClass),
        (Kind.OBJECT_PROPERTY, OWL.equivalentProperty),
        (Kind.DATA_PROPERTY, OWL.equivalentProperty),
        (Kind.INDIVIDUAL, OWL.sameAs),
        (Kind.CONCEPT | Kind.INDIVIDUAL, SKOS.exactMatch),
        (0, SKOS.exactMatch),
    ],
)
def test_logical_predicates_follow_the_kind(kind, predicate):
    graph = rdflib.Graph()
    mappings("x", kind=kind).write(graph, logical=True)
    assert list(graph.predicates(URIRef(A + "x"), URIRef(B + "x"))) == [predicate]


@pytest.mark.parametrize("suffix", READABLE)
def test_candidates_and_rejections_never_become_mappings(suffix, tmp_path):
    links = links_of(
        link(A + "x", B + "x", predicate=Predicate.SIMILAR),
        link(A + "y", B + "y", verdict=Verdict.REJECTED),
        link(A + "z", B + "z", verdict=Verdict.ACCEPTED),
    )
    path = written(links, tmp_path / f"out{suffix}", logical=True)
    assert read_mappings(path).equivalences().pairs() == [(A + "z", B + "z")]
    assert suffix.endswith(".tsv") or B + "y" not in path.read_text()


@pytest.mark.parametrize("suffix", [".sssom.tsv", ".tsv"])
def test_verdicts_read_back(suffix, tmp_path):
    back = read_mappings(written(reviewed(), tmp_path / f"out{suffix}"))
    assert sorted(back) == sorted(reviewed())


@pytest.mark.parametrize("suffix", READABLE)
def test_only_the_plain_table_lists_unscored_pairs(suffix, tmp_path):
    links = links_of(
        *(link("a", b, s, Predicate.RELATED) for b, s in [("b", math.nan), ("c", 0.5)])
    )
    path = tmp_path / f"out{suffix}"
    if suffix == ".tsv":
        assert written(links, path).read_text().splitlines()[1].split("\t")[2] == ""
    else:
        with pytest.warns(OntorankWarning, match="1 of 2 pairs have no score"):
            assert read_mappings(written(links, path)).pairs() == [("a", "c")]


def test_accessions_expand_by_their_prefixes(tmp_path):
    links = links_of(link("UniProtKB:P04637", "XY:1", 0.5, Predicate.SIMILAR), command="genes")
    prefixes = {"UniProtKB": "http://purl.uniprot.org/uniprot/"}
    links = replace(links, subjects=replace(links.subjects, prefixes=prefixes))
    pairs = read_mappings(written(links, tmp_path / "out.ttl")).pairs()
    assert pairs == [("http://purl.uniprot.org/uniprot/P04637", "XY:1")]


@pytest.mark.parametrize("suffix", [".nt", ".rdf", ".sssom.tsv"])
def test_an_iri_cannot_break_out(suffix, tmp_path):
    path = written(links_of(link(A + 'x> <y> "z" .\n<w', B + "a b")), tmp_path / f"out{suffix}")
    assert read_mappings(path).pairs() == [(A + "x%3E%20%3Cy%3E%20%22z%22%20.%0A%3Cw", B + "a%20b")]


@pytest.mark.filterwarnings("ignore")
def test_the_sssom_package_validates_every_sample(tmp_path):
    parsers, validators = sssom_module("parsers"), sssom_module("validators")
    # Validation takes seconds, however small the file.
    for name, samples in (
        ("bounded", [*SAMPLES[1:4], every_predicate, reviewed, sloppy_iris]),
        ("raw", [resnik]),
    ):
        links = links_of(*(row for sample in samples for row in sample()))
        parsed = parsers.parse_sssom_table(written(links, tmp_path / f"{name}.sssom.tsv"))
        assert len(parsed.df) == len(links)
        assert len(parsed.to_mapping_set().mappings) == len(links)
        validators.validate(parsed, fail_on_error=True)
        assert name == "raw" or {"a\tb", 'say "hi"', "Ærø 肘 🦾"} < set(parsed.df["subject_label"])
    assert parsed.df["other"].tolist() == ["score=7.25", "score=0.5"]


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.sampled_from(AWKWARD),
        min_size=1,
    )
)
@pytest.mark.parametrize("write", [write_sssom, write_tsv])
def test_labels_stay_text_and_read_back(write, labels):
    rows = [
        Link(f"{A}{n}", Predicate.EXACT_MATCH, B + "x", 0.5, w, "x") for n, w in enumerate(labels)
    ]
    data = b"".join(write(links_of(*rows)))
    assert list(parse_mappings(data, "test", "")) == rows
    cells = [
        c for row in csv.reader(io.StringIO(data.decode(), newline=""), delimiter="\t") for c in row
    ]
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_the_table_keeps_every_digit(scores):
    lines = b"".join(write_tsv(links_of(*(link("a", "b", s) for s in scores)))).splitlines()
    assert [float(line.split(b"\t")[2]) for line in lines[1:]] == scores


def test_details_are_further_columns():
    details = {"hits": np.array([3]), "note": np.array(["=x"], dtype=object)}
    links = replace(links_of(link("a", "b"), command="relate"), details=details)
    assert (
        b"".join(write_tsv(links))
        == b"subject_id\tobject_id\tscore\thits\tnote\na\tb\t0.5\t3\t'=x\n"
    )
    assert links.to_pandas().loc[0, ["subject_id", "score", "hits", "note"]].tolist() == [
        "a",
        0.5,
        3,
        "=x",
    ]


def test_labels_stay_text_on_a_terminal_and_a_page(tmp_path):
    lines = list(terminal_lines(awkward_labels(), 60))
    assert len(lines) == len(AWKWARD) + 1
    assert all(line[:-1].isprintable() and len(line) <= 61 for line in lines)
    assert all(line.endswith("0.500\n") for line in lines[1:])
    for page in (
        awkward_labels()._repr_html_(),
        written(awkward_labels(), tmp_path / "r.html").read_text(),
    ):
        assert "<script" not in page
        assert "&lt;script&gt;" in page


def test_a_notebook_shows_the_first_rows():
    page = mappings(*map(str, range(500)))._repr_html_()
    assert page.count("<tr>") == 21
    assert "20 of 500" in page


@pytest.mark.parametrize("suffix", TRIPLES)
def test_writing_the_links_alone_never_overwrites_an_ontology(suffix, tmp_path):
    path = tmp_path / f"arm{suffix}"
    path.write_text(SOURCE)
    with pytest.raises(OntorankError, match="source="):
        mappings("Arm").write(path)
    assert path.read_text() == SOURCE
    path.unlink()
    mappings("Arm").write(path)
    assert read_mappings(written(mappings("Wrist"), path)).pairs() == [(A + "Wrist", B + "Wrist")]
