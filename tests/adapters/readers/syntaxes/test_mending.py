"""Mending must get a file past its parser, and change nothing else in it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank import OntorankError, align, load
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.readers.syntaxes.mending import legal_tag
from ontorank.ontologies import BUNDLED
from tests.syntax_samples import SAMPLES, facts

# Each makes its parser refuse the file, and says nothing about the sample's entities.
NEEDS_MENDING = {
    "Turtle": lambda text: text + '<urn:x> <urn:y> "z"@en_US .\n',
    "N-Triples": lambda text: text + '<urn:x> <urn:y> "z"@en_US .\n',
    "N-Quads": lambda text: text + '<urn:x> <urn:y> "z"@en_US <urn:g> .\n',
    "Functional syntax": lambda text: (
        text.rstrip().removesuffix(")") + 'AnnotationAssertion(rdfs:comment <urn:x> "z"@en_US))\n'
    ),
    "Manchester syntax": lambda text: text + "Rule: swrlb:equal(?x, 1) ->\n",
}
LOOKS_ODD = 'a "b"@en_US :Inc. <c d> Rule: 5. InverseObjectProperties(ObjectInverseOf(e))'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def write_and_load(text):
        path = tmp_path_factory.getbasetemp() / "mended.owl"
        path.write_text(text, encoding="utf-8")
        return load(path)

    return write_and_load


@pytest.mark.parametrize("syntax", NEEDS_MENDING)
def test_the_rest_of_a_mended_file_reads_as_before(read, syntax):
    text = SAMPLES[syntax].replace('"arm"', '"{}"'.format(LOOKS_ODD.replace('"', '\\"')))
    mended = read(NEEDS_MENDING[syntax](text))
    assert mended == read(text)
    assert LOOKS_ODD in mended.names.text
    assert mended.syntax == syntax


@pytest.mark.parametrize("result", ["result.ttl", "result.owl"])
def test_links_can_be_written_into_a_file_that_needs_mending(tmp_path, result):
    source = tmp_path / "source.ttl"
    source.write_text(NEEDS_MENDING["Turtle"](BUNDLED["humanoid-a"].read_text("utf-8")), "utf-8")
    links = align(source, "humanoid-b")
    for _ in range(2):
        links.write(tmp_path / result, source=source)
    assert len(read_mappings(tmp_path / result)) == len(links) > 0


def test_the_frames_after_a_rule_are_read(read):
    rule = 'Rule: swrlb:equal(?x, " Class: Z") ->\n  A(?x)\n'
    ontology = read(f"Prefix: : <urn:a#>\nClass: A\n{rule}Class: B SubClassOf: A\n")
    assert (ontology.labels.tolist(), facts(ontology)) == (["A", "B"], {("parent", "B", "A")})


def test_a_fault_that_remains_is_reported_at_its_own_line(read):
    with pytest.raises(OntorankError, match="line 6"):
        read("Prefix: : <urn:a#>\nClass: Inc.\nRule:\n swrlb:a(?x) ->\nClass: B\n SubKlassOf: A\n")


@pytest.mark.parametrize(
    ("tag", "legal"),
    [("en_US", "en-US"), ("en-", "en"), ("zh-Hant-TW", "zh-Hant-TW"), ("419", "x-419")],
)
def test_a_language_tag_is_made_legal(tag, legal):
    assert legal_tag(tag) == legal


@given(st.from_regex(r"[A-Za-z0-9_-]{1,20}", fullmatch=True))
def test_any_language_tag_loads(read, tag):
    axioms = f'Declaration(Class(<urn:a>)) AnnotationAssertion(rdfs:label <urn:a> "arm"@{tag})'
    assert read(f"Ontology({axioms})").labels.tolist() == ["arm"]
