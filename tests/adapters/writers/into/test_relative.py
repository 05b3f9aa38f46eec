import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, SKOS, URIRef

from ontorank import OntorankWarning, align, evaluate
from ontorank.adapters.iris.local_files import reference
from ontorank.adapters.links import Verdict
from ontorank.adapters.writers.rdf_syntaxes import TURTLE
from ontorank.adapters.writers.triples import LinkTriples
from tests.sample_links import B, having_seen, link, links_of

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

FORMATS = {".ttl": "turtle", ".owl": "xml", ".jsonld": "json-ld", ".nt": "nt"}
SOURCES = {
    ".ttl": f"# note\n<#arm> a <{OWL.Class}> .\n<#leg> a <{OWL.Class}> .\n",
    ".owl": f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:owl="{OWL}"><!-- note -->\n'
    '<owl:Class rdf:ID="arm"/><owl:Class rdf:about="#leg"/></rdf:RDF>',
    ".jsonld": json.dumps([{"@id": name, "@type": OWL.Class} for name in ("#arm", "#leg")]),
}


def write(source, result, *names, target=None, score=0.5):
    a, b = f"{source.as_uri()}#", target or f"{source.with_name('b.ttl').as_uri()}#"
    links = links_of(*(link(a + name, b + name, score) for name in names))
    seen = ([side + name for name in ("arm", "leg")] for side in (a, b))
    return having_seen(links, *seen).write(result, source=source)


def linked(path):
    """The pairs, having checked that each has one axiom, and starts at a class of the file."""
    graph = rdflib.Graph().parse(path, format=FORMATS[path.suffix])
    pairs = sorted(graph.subject_objects(SKOS.exactMatch))
    assert sorted(graph.objects(None, OWL.annotatedSource)) == [subject for subject, _ in pairs]
    assert all((subject, RDF.type, OWL.Class) in graph for subject, _ in pairs)
    return [tuple(map(str, pair)) for pair in pairs]


@pytest.mark.filterwarnings("error::ontorank.OntorankWarning")
@pytest.mark.parametrize("given", SOURCES)
@pytest.mark.parametrize("name", [None, "copy.ttl", "out/copy.owl", "out/copy.jsonld"])
def test_a_folder_can_move_with_its_links(tmp_path, given, name):
    old, new, name = tmp_path / "old é", tmp_path / "new", name or f"a{given}"
    (old / "out").mkdir(parents=True)
    (old / f"a{given}").write_text(SOURCES[given])
    write(old / f"a{given}", old / name, "arm", "leg")
    old.rename(new)
    source, result = new / f"a{given}", new / name
    assert write(source, result, "arm", score=0.25) == (0, 1, 1, 0)
    assert linked(result) == [(f"{source.as_uri()}#arm", f"{(new / 'b.ttl').as_uri()}#arm")]
    assert "file:" not in result.read_text()
    assert "note" in result.read_text() or ".jsonld" in (given, result.suffix)


@pytest.mark.parametrize("name", ["copy.ttl", "copy.owl"])
def test_a_copy_follows_a_source_with_relative_iris(tmp_path, name):
    source, result = tmp_path / "a.ttl", tmp_path / name
    source.write_text(SOURCES[".ttl"].replace("leg", "shin"))
    write(source, result, "arm")
    source.write_text(SOURCES[".ttl"])
    assert write(source, result, "leg") == (1, 0, 1, 0)
    assert len(linked(result)) == 1
    assert "file:" not in result.read_text()


def test_the_working_folder_makes_no_difference(tmp_path, monkeypatch, cli):
    (tmp_path / "out").mkdir()
    for name in "a.ttl", "b.ttl":
        (tmp_path / name).write_text(SOURCES[".ttl"])
    for folder, up, down in (tmp_path / "out", "../", ""), (tmp_path, "", "out/"):
        monkeypatch.chdir(folder)
        assert cli("align", f"{up}a.ttl", f"{up}b.ttl", "--into", f"{down}r.ttl").status == 0
        assert len(linked(tmp_path / "out/r.ttl")) == 2
        assert "file:" not in (tmp_path / "out/r.ttl").read_text()


def test_links_that_the_first_release_wrote_in_full_become_relative(tmp_path):
    source = tmp_path / "a.ttl"
    links = links_of(*(link(f"{source.as_uri()}#{n}", B + n) for n in ("arm", "leg")))
    in_full = b"".join(TURTLE.write((), LinkTriples.of(links).assertions))
    source.write_text(SOURCES[".ttl"] + in_full.decode())
    assert write(source, source, "arm", target=B) == (0, 1, 1, 0)
    assert linked(source) == [(f"{source.as_uri()}#arm", B + "arm")]
    assert "file:" not in source.read_text()


def test_a_file_iri_that_the_author_spelled_out_stays_so(tmp_path):
    source = tmp_path / "a.ttl"
    source.write_text(SOURCES[".ttl"].replace("<#", f"<{source.as_uri()}#"))
    write(source, source, "arm", target=B)
    assert linked(source.rename(tmp_path / "moved.ttl")) == [(f"{source.as_uri()}#arm", B + "arm")]


def test_a_path_that_cannot_be_avoided_is_said(tmp_path):
    source = tmp_path / "a.ttl"
    source.write_text(SOURCES[".ttl"])
    with pytest.warns(OntorankWarning, match="a.ttl has no base IRI"):
        write(source, tmp_path / "copy.nt", "arm", target=B)
    assert (URIRef(f"{source.as_uri()}#arm"), None, None) in rdflib.Graph().parse(
        tmp_path / "copy.nt"
    )


@pytest.mark.filterwarnings("error::ontorank.OntorankWarning")
@pytest.mark.parametrize(
    "suffix", [".ttl", ".owl", ".jsonld", ".rdf", ".tsv", ".csv", ".sssom.tsv"]
)
def test_a_result_shows_no_path_and_is_read_after_a_move(tmp_path, suffix):
    old, new = tmp_path / "private", tmp_path / "new"
    (old / "out").mkdir(parents=True)
    for name in "a.ttl", "b.ttl":
        (old / name).write_text(f"@prefix own: <#> . <> a <{OWL.Ontology}> .\n" + SOURCES[".ttl"])
    align(old / "a.ttl", old / "b.ttl").write(old / f"out/r{suffix}")
    old.rename(new)
    result, links = new / f"out/r{suffix}", align(new / "a.ttl", new / "b.ttl")
    assert "private" not in result.read_text()
    assert evaluate(result, links)["correct"] == evaluate(links, result)["correct"] == 2
    if suffix in FORMATS:
        graph = rdflib.Graph().parse(result, format=FORMATS[suffix])
        assert {(str(s), str(o)) for s, o in graph.subject_objects(SKOS.exactMatch)} == {
            *links.pairs()
        }


def test_a_mapping_set_is_kept_in_a_folder_that_moves(tmp_path, monkeypatch, cli):
    (tmp_path / "private").mkdir()
    monkeypatch.chdir(tmp_path / "private")
    for name in "a.ttl", "b.ttl":
        Path(name).write_text(SOURCES[".ttl"])
    assert "file:///a.ttl#arm\tfile:///b.ttl#arm" in cli("align", "a.ttl", "b.ttl").out
    cli("align", "a.ttl", "b.ttl", "--update", "set.tsv")
    monkeypatch.chdir((tmp_path / "private").rename(tmp_path / "new"))
    assert "private" not in Path("set.tsv").read_text()
    assert cli("align", "a.ttl", "b.ttl", "--update", "set.tsv").out == "set.tsv: unchanged\n"


def test_matrices_and_groups_show_no_path(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("a.ttl").write_text(f"<#arm> <{SKOS.broader}> <#limb> . <#leg> <{SKOS.broader}> <#limb> .")
    Path("terms.txt").write_text("arm\nleg\n")
    for words in ["--matrix"], ["--clusters", "1"]:
        assert "\nfile:///a.ttl#arm\t" in cli("similar", "a.ttl", "arm", "leg", *words).out
    assert "\tfile:///a.ttl#arm\t" in cli("reduce", "a.ttl", "terms.txt").out


PATHS = st.lists(st.sampled_from(["a", "b", "C:", "x%20y"]), min_size=1, max_size=4).map("/".join)


@given(PATHS, PATHS, st.sampled_from(["", "/", "#x", "#x/y"]))
def test_a_reference_resolves_to_its_iri(path, base, end):
    iri, base = f"file:///{path}{end}", f"file:///{base}"
    assert urljoin(base, reference(iri, base)) == iri


@pytest.mark.parametrize("suffix", [".tsv", ".sssom.tsv", ".ttl"])
def test_two_files_of_one_name_are_told_apart(tmp_path, monkeypatch, cli, suffix):
    (tmp_path / "private").mkdir()
    monkeypatch.chdir(tmp_path / "private")
    for folder, labels in ("v1", "heart lung kidney"), ("v2", "lung kidney heart"):
        Path(folder).mkdir()
        lines = (
            f'<#c{n}> a <{OWL.Class}> ; <{SKOS.prefLabel}> "{label}" .\n'
            for n, label in enumerate(labels.split())
        )
        Path(folder, "o.ttl").write_text("".join(lines))
    links = align("v1/o.ttl", "v2/o.ttl")
    replace(links, verdicts=np.full(3, Verdict.ACCEPTED, np.uint8)).write(f"r{suffix}")
    assert "private" not in Path(f"r{suffix}").read_text()
    monkeypatch.chdir((tmp_path / "private").rename(tmp_path / "new"))
    for sides in ("v1/o.ttl", "v2/o.ttl"), ("v2/o.ttl", "v1/o.ttl"):
        kept = align(*sides, examples=f"r{suffix}")
        assert [link.subject_label == link.object_label for link in kept] == [True] * 3
        assert cli("check", f"r{suffix}", *sides).out == "Errors: none. Doubts: none.\n"
    with pytest.warns(OntorankWarning, match="turned round"):
        assert evaluate(kept, f"r{suffix}")["correct"] == 3
