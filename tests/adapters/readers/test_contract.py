"""One small ontology in every syntax, and what must hold for each of them."""

import bz2
import gzip
import lzma
import re
from itertools import permutations

import pytest
import rdflib

from ontorank import OntorankError, load
from ontorank.adapters.ontology import Kind, Relation, Scope
from tests.syntax_samples import ARM, SAMPLES, facts

everywhere = pytest.mark.parametrize("syntax", SAMPLES)
_XML = ("RDF/XML", "OWL/XML")


@pytest.fixture
def read(tmp_path):
    def write_and_load(content, name="saved-by-protege.owl", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, **options)

    return write_and_load


def test_the_sample_says_what_it_should(read):
    ontology = read(SAMPLES["Turtle"])
    assert ontology.iris.tolist() == [f"{ARM}{n}" for n in range(1, 7)]
    assert ontology.kinds.tolist() == [Kind.CLASS] * 5 + [Kind.OBJECT_PROPERTY]
    assert ontology.labels.tolist() == [
        "robot part",
        "elbow joint",
        "Bézier gripper",
        "arm",
        "old elbow",
        "part of",
    ]
    assert ontology.names.of(1) == ["elbow joint", "elbow", "hinge"]
    assert ontology.names.scope[ontology.names.rows_of(1)].tolist() == [0, Scope.EXACT, Scope.BROAD]
    assert ontology.definitions.of(1) == ['Bends the "arm" & <more>.']
    assert ontology.xrefs.of(1) == ["Parts Catalogue:12"]
    assert ontology.alt_ids.of(1) == ["ARM:9"]
    assert ontology.deprecated.tolist() == [False] * 4 + [True, False]
    assert facts(ontology) == {
        (Relation.PARENT, "ARM_2", "ARM_1"),
        (Relation.PARENT, "ARM_3", "ARM_1"),
        (Relation.REPLACED_BY, "ARM_5", "ARM_2"),
        ("some", "ARM_2", "ARM_6", "ARM_4"),
        ("some", "ARM_3", "ARM_6", "ARM_4"),
    }


@everywhere
def test_the_content_tells_the_syntax_and_all_say_the_same(read, syntax):
    ontology = read(SAMPLES[syntax])
    assert ontology.syntax == syntax
    assert ontology.iri == "http://purl.obolibrary.org/obo/arm.owl"
    assert ontology == read(SAMPLES["Turtle"])


SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "marked UTF-8": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "empty lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "  " + text.replace("\n", " \n\t"),
    "no last line break": str.rstrip,
}


@everywhere
@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, syntax, way):
    assert read(SAVED[way](SAMPLES[syntax])) == read(SAMPLES[syntax])


@everywhere
def test_a_space_in_an_iri_is_kept(read, syntax):
    spaced = "http://example.org/arm%sfour" % ("\\W" if syntax == "OBO" else " ")
    text = SAMPLES[syntax].replace(f"{ARM}4", spaced).replace("ARM:4", spaced)
    text = text.replace("obo:ARM_4", f"<{spaced}>")
    ontology = read(text)
    assert ontology.labels[ontology.index["http://example.org/arm four"]] == "arm"


@everywhere
def test_labels_only_keeps_all_but_the_other_text(read, syntax):
    whole, quick = read(SAMPLES[syntax]), read(SAMPLES[syntax], labels_only=True)
    assert quick.names.text.tolist() == whole.labels.tolist()
    assert len(quick.definitions) == len(quick.xrefs) == 0
    assert (quick.alt_ids, facts(quick)) == (whole.alt_ids, facts(whole))


@everywhere
def test_a_file_cut_short_is_refused_wherever_that_can_be_known(read, syntax):
    text = SAMPLES[syntax].rstrip()
    has_closing_mark = syntax in (*_XML, "JSON-LD", "OBO Graphs JSON", "Functional syntax", "TriG")
    within_a_literal = text.index("Bends") + 3
    for end in range(len(text) // 2, len(text), 23) if has_closing_mark else [within_a_literal]:
        with pytest.raises(OntorankError, match=r"saved-by-protege.owl: .*cut short"):
            read(text[:end])
    with pytest.raises(OntorankError, match="cut short"):
        read(gzip.compress(text.encode())[:-12])


@pytest.mark.parametrize("syntax", ["Turtle", "N-Triples", "N-Quads", "OBO", "Manchester syntax"])
def test_a_file_cut_within_a_name_is_refused(read, syntax):
    text = SAMPLES[syntax]
    last_parent = list(re.finditer(r"ARM[_:]1\b", text))[-1]
    with pytest.raises(OntorankError, match="cut short"):
        read(text[: last_parent.end() - 1])


@pytest.mark.parametrize("syntax", _XML)
class TestXml:
    def with_dtd(self, syntax, declarations):
        return SAMPLES[syntax].replace("?>", f"?><!DOCTYPE root [{declarations}]>", 1)

    def test_entities_in_any_quotes_and_within_each_other(self, read, syntax):
        text = self.with_dtd(
            syntax, "<!ENTITY o 'http://purl.obolibrary.org/obo/'><!ENTITY a \"&o;ARM_\">"
        )
        assert read(text.replace(f'"{ARM}', '"&a;')) == read(SAMPLES[syntax])

    @pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "macintosh"])
    def test_a_declared_encoding(self, read, syntax, encoding):
        text = SAMPLES[syntax].replace("UTF-8", encoding)
        assert read(text.encode(encoding)) == read(SAMPLES[syntax])

    def test_cdata(self, read, syntax):
        text = SAMPLES[syntax].replace("&amp; &lt;more&gt;", "<![CDATA[& <more>]]>")
        assert text != SAMPLES[syntax]
        assert read(text) == read(SAMPLES[syntax])

    def test_an_entity_never_opens_a_file(self, read, syntax, tmp_path):
        secret = tmp_path / "secret"
        secret.write_text('<!ENTITY x "private">')
        uri = secret.as_uri()
        for dtd in (f'<!ENTITY x SYSTEM "{uri}">', f'<!ENTITY % p SYSTEM "{uri}">%p;'):
            with pytest.raises(OntorankError, match="entity") as refusal:
                read(self.with_dtd(syntax, dtd).replace("robot part", "&x;"))
            assert "private" not in str(refusal.value)


@pytest.mark.parametrize(
    ("syntax", "name"),
    [("RDF/XML", "xml"), ("Turtle", "turtle"), ("JSON-LD", "json-ld"), ("TriG", "trig")],
)
def test_a_graph_that_rdflib_parsed_is_the_same(read, syntax, name):
    graph = rdflib.Dataset() if syntax == "TriG" else rdflib.Graph()
    graph.parse(data=SAMPLES[syntax], format=name)
    assert load(graph) == read(SAMPLES[syntax])


@pytest.mark.parametrize(
    "text",
    [
        "Ontology(DisjointClasses(<a:a> <a:b> <a:c>)\n"
        "SubClassOf(<a:a> DataMinCardinality(1 <a:p>)))",
        "DataProperty: <a:p>\nClass: <a:a> SubClassOf: <a:p> min 1 rdfs:Literal\n"
        "DisjointClasses: <a:a>, <a:b>, <a:c>\n",
    ],
)
def test_a_group_is_disjoint_pair_by_pair_and_any_literal_is_any_value(read, text):
    pairs = {("disjoint", one, other) for one, other in permutations("abc", 2)}
    assert facts(read(text)) == {*pairs, ("some", "a", "p", "Thing")}
