import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import ontorank
from ontorank import OntorankError
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.ontology import Kind
from tests.owl_api import run_with_owl_api
from tests.sample_links import having_seen, links_of, of_kind

SOURCE = """format-version: 1.2
ontology: aa
! a remark

[Term]
id: AA:1
name: pümp
xref: AB:1
xref: ZZ:1
is_a: AA:2 ! valve

[Typedef]
id: joins
name: joins

[Term]
id: AA:2
name: valve"""
EFO = "http://www.ebi.ac.uk/efo/EFO_1"
OBJECTS = [OBO + "BB_1", OBO + "BB_2", EFO, "http://x.example/a,b#c"]


def mapping(subject, object_, score=0.9, predicate=Predicate.EXACT_MATCH, verdict=Verdict.NONE):
    return Link(OBO + subject, predicate, object_, score, "", 'a "b"\n{c}', verdict)


def run(path, *rows, source=None, **options):
    links = Links.from_rows(rows, Provenance("align", "test", OBO + "aa.owl", OBO + "bb.owl"))
    links = having_seen(links, [OBO + "AA_1", OBO + "AA_2", OBO + "aa#joins"], OBJECTS)
    return links.write(path, source=source or path, **options)


def lines(path):
    return [re.sub(r" \{conf.*| \{source.*", "", line) for line in path.read_text().splitlines()]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.obo").write_text(SOURCE)
    return tmp_path / "a.obo"


PUMP, VALVE = mapping("AA_1", OBJECTS[0]), mapping("AA_2", EFO)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("form", ["{}", "\ufeff{}\n"])
def test_only_whole_lines_come_and_go(path, line_end, form):
    path.write_bytes(before := form.format(SOURCE).replace("\n", line_end).encode())
    ontology = ontorank.load(path)
    assert run(path, PUMP, VALVE) == (2, 0, 0, 0)
    once = path.read_bytes()
    assert len(once.split(line_end.encode())) == len(before.split(line_end.encode())) + 2
    assert ontorank.load(path) == ontology
    assert (run(path, PUMP, VALVE), path.read_bytes()) == ((0, 0, 0, 0), once)
    assert run(path, PUMP._replace(score=0.5)) == (0, 1, 1, 0)
    assert (run(path), path.read_bytes()) == ((0, 0, 1, 0), before)


def test_lines_stand_in_the_order_of_tags(path):
    broader = mapping("AA_1", OBJECTS[1], predicate=Predicate.BROAD_MATCH)
    run(path, PUMP, VALVE, broader, mapping("aa#joins", OBJECTS[1]))
    label, skos = r'"a \"b\" {c}"', "property_value: http://www.w3.org/2004/02/skos/core#"
    assert lines(path)[7:] == [
        *("xref: AB:1", f"xref: BB:1 {label}", "xref: ZZ:1", "is_a: AA:2 ! valve"),
        *(f"{skos}broadMatch BB:2", "", "[Typedef]", "id: joins", "name: joins"),
        *(
            f"{skos}exactMatch BB:2",
            "",
            "[Term]",
            "id: AA:2",
            "name: valve",
            f"xref: EFO:1 {label}",
        ),
    ]


def test_a_guess_does_not_become_an_axiom(path):
    path.write_text(
        "treat-xrefs-as-equivalent: BB\nidspace: skos http://www.w3.org/2004/02/skos/core#\n"
        + SOURCE
    )
    run(path, PUMP)
    assert "property_value: skos:exactMatch BB:1" in lines(path)
    with pytest.raises(OntorankError, match="only annotations"):
        of_kind(links_of(PUMP), Kind.CLASS).write(path, source=path, logical=True)


@pytest.mark.parametrize(
    "edit",
    [
        ("xref: BB:1", "xref: BB:2"),
        ('"0.9"', '"1"'),
        ("{confidence", '{source="PMID:1", confidence'),
        ('"}\n', '"} ! checked\n'),
    ],
)
def test_an_edited_line_stays_and_is_not_written_again(path, edit):
    run(path, PUMP)
    path.write_text(edited := path.read_text().replace(*edit))
    for rows in [PUMP._replace(score=0.5)], []:
        run(path, *rows)
        assert path.read_text() == edited


def test_an_accepted_mapping_replaces_proposals_and_stays(path):
    run(path, PUMP, VALVE)
    accepted = PUMP._replace(score=1.0, verdict=Verdict.ACCEPTED)
    assert run(path, accepted, VALVE, accepted_only=True) == (0, 1, 1, 0)
    assert run(path) == (0, 0, 0, 1)
    assert 'xref: BB:1 {source="ontorank:v1:accepted"}\n' in path.read_text()
    assert ontorank.load(path).matches.text.tolist() == [OBJECTS[0]]


def test_a_copy_is_updated_until_its_source_changes(path):
    copy = path.with_name("copy.obo")
    assert run(copy, PUMP, source=path) == (1, 0, 0, 0)
    assert run(copy, VALVE, source=path) == (1, 0, 1, 0)
    assert (path.read_text(), ontorank.load(copy)) == (SOURCE, ontorank.load(path))
    path.write_text(SOURCE + "\ncomment: new\n")
    with pytest.raises(OntorankError, match="another version"):
        run(copy, PUMP, source=path)
    with pytest.raises(OntorankError, match=r"name the result \.obo"):
        run(path.with_name("copy.ttl"), PUMP, source=path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SOURCE.encode("cp1252"), "not in UTF-8"),
        (SOURCE.replace("AA:1", "AA:3").encode(), "no stanzas"),
        ((SOURCE + '\nxref: BB:2 {source="ontorank:v2:0"}\n').encode(), "newer ontorank"),
    ],
)
def test_a_file_that_cannot_take_the_links_stays_whole(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(OntorankError, match=cause):
        run(path, PUMP)
    assert path.read_bytes() == data


def test_owl_api_reads_each_link_and_saves_it_as_it_was(shared, tmp_path):
    source, result = shared / "data" / "go" / "small" / "goslim_generic.obo", tmp_path / "go.obo"
    shutil.copyfile(source, result)
    similar = ontorank.similar(result, top=2)
    terms = sorted(set(similar.subjects.ids[similar.subject_index]))[:4]
    rows = [mapping(t.removeprefix(OBO), o) for t, o in zip(terms, OBJECTS, strict=True)]
    rows += [rows[0]._replace(object=OBJECTS[3], predicate=Predicate.BROAD_MATCH)]
    rows += [rows[1]._replace(object=OBJECTS[0], verdict=Verdict.ACCEPTED)]
    mappings = Links.from_rows(rows, Provenance("align", "test"))
    for links in similar, mappings:
        assert links.write(result, source=result).added == len(links)

    (tmp_path / "list").write_text(f"{source}\t{result}\n")
    output = run_with_owl_api(Path(__file__).parent.with_name("OwlApi.java"), tmp_path / "list")
    lost, found = map(int, output.split()[1:3])
    assert (lost, found) == (0, len(similar) + len(mappings))
    saved = tmp_path / "go.obo.saved"
    for links in similar, mappings:
        assert links.write(saved, source=saved) == (0, 0, 0, 0)
    assert replace(similar, scores=similar.scores / 2).write(saved, source=saved).changed > 0


@pytest.mark.parametrize("idspace", ["", "idspace: EFO http://www.ebi.ac.uk/efo/EFO_\n"])
def test_a_proposal_follows_its_term_into_a_merge(path, idspace):
    target = path.with_name("b.obo")
    for stanza in "id: EFO:1", "id: EFO:2\nalt_id: EFO:1":
        target.write_text(f"format-version: 1.2\n{idspace}\n[Term]\n{stanza}\nname: valve\n")
        counts = ontorank.align(path, target).write(path, source=path)
    assert counts == (1, 0, 1, 0)
    assert [line for line in lines(path) if "EFO" in line] == ['xref: EFO:2 "valve"']
