import gzip
import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef
from rdflib.compare import isomorphic

import ontorank
from ontorank import OntorankError
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.writers.into import into
from tests.sample_links import SOURCE, A, B, mappings

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

FORMATS = {".ttl": "turtle", ".owl": "xml", ".nt": "nt", ".jsonld": "json-ld"}
NOTE = (URIRef(A + "Arm"), RDFS.comment, Literal("added later"))


@pytest.fixture
def source(tmp_path):
    (tmp_path / "arm.ttl").write_text(SOURCE)
    return tmp_path / "arm.ttl"


def graph_of(path):
    return rdflib.Graph().parse(path, format=FORMATS[path.suffix])


def saved(graph, path):
    graph.serialize(path, format=FORMATS[path.suffix], encoding="utf-8")
    return path


def theirs(graph):
    """All but what ontorank adds."""
    rest = rdflib.Graph()
    rest += (
        (s, p, o)
        for s, p, o in graph
        if not s.startswith("urn:ontorank:")
        and p != SKOS.exactMatch
        and o != OWL.AnnotationProperty
    )
    return rest


def matched(path):
    graph = graph_of(path)
    names = sorted(o.removeprefix(B) for o in graph.objects(None, SKOS.exactMatch))
    assert sorted(o.removeprefix(B) for o in graph.objects(None, OWL.annotatedTarget)) == names
    return names


@pytest.mark.parametrize("given", FORMATS)
@pytest.mark.parametrize("wanted", [*FORMATS, None])
def test_every_triple_is_kept_and_a_rerun_replaces_the_links(source, tmp_path, given, wanted):
    source = saved(graph_of(source), tmp_path / f"source{given}")
    before = graph_of(source)
    result = tmp_path / f"result{wanted}" if wanted else source
    mappings("Arm", "Elbow").write(result, source=source)
    first = result.read_bytes()
    mappings("Arm", "Elbow").write(result, source=source)
    assert result.read_bytes() == first
    mappings("Elbow", "Wrist", score=0.5).write(result, source=source)
    assert matched(result) == ["Elbow", "Wrist"]
    assert isomorphic(theirs(graph_of(result)), before)


def test_the_same_input_gives_the_same_file(source, tmp_path):
    for name in "one.owl", "two.owl":
        mappings("Arm").write(tmp_path / name, source=source)
    assert (tmp_path / "one.owl").read_bytes() == (tmp_path / "two.owl").read_bytes()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_and_layout_survive(source, newline):
    text = SOURCE.replace("\n", newline).encode()
    source.write_bytes(text + b"# no line end")
    for name in "Arm", "Elbow":
        mappings(name).write(source, source=source)
    assert source.read_bytes().startswith(text + b"# no line end" + newline.encode())
    assert matched(source) == ["Elbow"]


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
def test_xml_keeps_its_meaning_whatever_its_encoding_and_language(tmp_path, encoding):
    path = tmp_path / "a.owl"
    path.write_text(
        f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE r:RDF [<!ENTITY a "{A}">]>\n'
        f'<r:RDF xmlns:r="{RDF}" xmlns:owl="{RDFS}" xml:lang="fr"><!-- à garder -->'
        '<owl:Class r:about="&a;Épaule" owl:label="épaule"/></r:RDF>\n<!-- </r:RDF> -->',
        encoding=encoding,
    )
    before = graph_of(path)
    for name in "Arm", "Épaule":
        mappings(name).write(path, source=path)
    assert matched(path) == ["Épaule"]
    assert isomorphic(theirs(graph_of(path)), before)
    assert Literal("ontorank", lang="fr") not in graph_of(path).objects()
    assert b"garder" in path.read_bytes()


def test_an_xml_literal_is_the_same_in_another_syntax(tmp_path):
    markup = '<p xmlns="http://www.w3.org/1999/xhtml">a "é" &amp; <b>b</b></p> c'
    (tmp_path / "a.owl").write_text(
        f'<rdf:RDF xmlns="{A}" xmlns:rdf="{RDF}" xmlns:s="{RDFS}"><s:Class rdf:about="{A}Arm">'
        f'<s:comment rdf:parseType="Literal">{markup}</s:comment></s:Class></rdf:RDF>',
        encoding="utf-8",
    )
    mappings("Arm").write(tmp_path / "a.nt", source=tmp_path / "a.owl")
    assert json.dumps(markup, ensure_ascii=False).encode() in (tmp_path / "a.nt").read_bytes()


def test_json_keeps_its_context_and_keys_that_are_no_triples(tmp_path):
    path = tmp_path / "a.jsonld"
    document = {"@context": {"@language": "fr", "skos": A}, "@id": A + "Arm", "skos:x": "y", "z": 1}
    path.write_text(json.dumps(document))
    for name in "Arm", "Elbow":
        mappings(name).write(path, source=path)
    assert json.loads(path.read_text())[0] == document
    assert matched(path) == ["Elbow"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_edits_to_a_result_are_kept_after_another_tool_saved_it(source, tmp_path, suffix):
    result = tmp_path / f"result{suffix}"
    mappings("Arm", "Elbow", score=1 / 3).write(result, source=source)
    edited = graph_of(result).add(NOTE).remove((None, RDFS.label, None))
    saved(edited, result)
    before = theirs(graph_of(result))
    mappings("Wrist").write(result, source=source)
    assert matched(result) == ["Wrist"]
    assert isomorphic(theirs(graph_of(result)), before)


@pytest.mark.filterwarnings("error::ontorank.OntorankWarning")
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_result_follows_its_source(source, tmp_path, suffix):
    result = tmp_path / f"result{suffix}"
    mappings("Arm", target=B + "other/").write(result, source=source)
    for new in ":Hand", ":Palm":
        source.write_text(SOURCE.replace(":Wrist", new))
        mappings("Elbow").write(result, source=source)
        assert isomorphic(theirs(graph_of(result)), graph_of(source))
    assert matched(result) == ["Elbow", "other/Arm"]


@pytest.mark.parametrize("deleted_from", ["source", "result"])
def test_when_both_have_changed_nothing_deleted_comes_back(source, tmp_path, deleted_from):
    result = tmp_path / "result.ttl"
    mappings("Arm").write(result, source=source)
    for name, path in ("source", source), ("result", result):
        new = "" if name == deleted_from else ":partOf a owl:TransitiveProperty ."
        path.write_text(path.read_text().replace(":partOf a owl:ObjectProperty .", new))
    before = result.read_bytes()
    with pytest.raises(OntorankError, match="both been changed"):
        mappings("Elbow").write(result, source=source)
    assert result.read_bytes() == before


def test_comments_and_additions_survive_when_a_result_follows_its_source(source, tmp_path):
    result = tmp_path / "result.ttl"
    mappings("Arm").write(result, source=source)
    text = result.read_text().replace(":Wrist a owl:Class ;", ":Wrist a owl:Class ; # odd?")
    result.write_text(text + '# checked twice\n:Arm rdfs:comment "added later" .\n')
    for new in ":Hand a owl:Class . # new", ":Palm a owl:Class .":
        source.write_text(SOURCE + new)
        mappings("Elbow").write(result, source=source)
        text = result.read_text()
        assert isomorphic(theirs(graph_of(result)), graph_of(source).add(NOTE))
    assert "# odd?\n:Wrist a" in text
    assert [text.count(c) for c in ("# keep this note", "# checked twice", "# odd?")] == [1, 1, 1]
    assert matched(result) == ["Elbow"]


@pytest.mark.parametrize("suffix", [".owl", ".nt"])
def test_a_conversion_carries_the_comments(source, tmp_path, suffix):
    result = tmp_path / f"result{suffix}"
    source.write_text(SOURCE + ':Arm rdfs:label "no # comment" . # é -- -->')
    mappings("Arm").write(result, source=source)
    mine = "<!-- mine -->" if suffix == ".owl" else "# mine"
    result.write_text(f"{result.read_text()}{mine}\n")
    source.write_text(source.read_text() + "\n:Hand a owl:Class .")
    mappings("Elbow").write(result, source=source)
    text = result.read_text()
    assert [text.count(c) for c in ("keep this note", " é - - - ->", mine, "# comment")] == [
        1,
        1,
        1,
        1,
    ]
    assert isomorphic(theirs(graph_of(result)), graph_of(source))


@pytest.mark.parametrize(("suffix", "comment"), [(".ttl", "# why"), (".owl", "<!-- why -->")])
def test_a_file_with_comments_is_never_written_afresh(source, tmp_path, suffix, comment):
    path = tmp_path / f"respelled{suffix}"
    mappings("Arm").write(source, source=source)
    path.write_text(saved(graph_of(source), path).read_text() + comment)
    mappings("Arm", "Elbow").write(path, source=path)
    before = path.read_text()
    assert comment in before
    with pytest.raises(OntorankError, match="would drop its comments, such as 'why'"):
        mappings("Wrist").write(path, source=path)
    assert path.read_text() == before


@pytest.mark.parametrize(("mode", "expected"), [(0o600, 0o600), (0o440, 0o640), (0o777, 0o644)])
def test_a_copy_is_as_private_as_its_source(source, tmp_path, mode, expected):
    source.chmod(mode)
    umask = os.umask(0o022)
    try:
        mappings("Arm").write(tmp_path / "copy.ttl", source=source)
    finally:
        os.umask(umask)
    assert (tmp_path / "copy.ttl").stat().st_mode & 0o777 == expected


@pytest.mark.parametrize("name", ["arm.ttl", "copy.ttl"])
def test_runs_at_the_same_time_keep_each_others_links(source, tmp_path, name, monkeypatch):
    def slowly(*arguments):
        result = with_links(*arguments)
        time.sleep(0.05)  # so that every other run would have read the file by now
        return result

    def write(target):
        return mappings("Arm", target=f"{B}{target}/").write(tmp_path / name, source=source)

    with_links = into.with_links
    monkeypatch.setattr(into, "with_links", slowly)
    with ThreadPoolExecutor(4) as pool:
        assert [counts.added for counts in pool.map(write, "wxyz")] == [1] * 4
    assert matched(tmp_path / name) == [f"{target}/Arm" for target in "wxyz"]
    assert {path.name for path in tmp_path.iterdir()} == {"arm.ttl", name}


def test_an_empty_file_counts_as_new(source, tmp_path):
    (tmp_path / "empty.owl").touch()
    mappings("Arm").write(tmp_path / "empty.owl", source=source)
    assert matched(tmp_path / "empty.owl") == ["Arm"]


def test_any_other_existing_file_is_refused(source, tmp_path):
    other = tmp_path / "other.ttl"
    other.write_text(SOURCE.replace("example.org/a", "example.org/z"))
    mappings("Arm").write(tmp_path / "result-of-other.ttl", source=other)
    mappings("Arm").write(tmp_path / "links.ttl")
    (tmp_path / "twin.ttl").write_text(SOURCE)
    for name in "other.ttl", "result-of-other.ttl", "links.ttl", "twin.ttl":
        before = (tmp_path / name).read_bytes()
        with pytest.raises(OntorankError, match="neither the source nor an earlier result"):
            mappings("Arm").write(tmp_path / name, source=source)
        assert (tmp_path / name).read_bytes() == before


def test_a_result_can_be_the_next_source(source, tmp_path):
    first, second = tmp_path / "first.ttl", tmp_path / "second.ttl"
    mappings("Arm").write(first, source=source)
    for name in "Elbow", "Wrist":
        mappings(name, target=B + "other/").write(second, source=first)
    assert matched(second) == ["Arm", "other/Wrist"]


def test_relative_iris_keep_their_meaning_elsewhere(source, tmp_path):
    source.write_text(SOURCE + "<#Local> a owl:Class .")
    mappings("Arm").write(tmp_path / "result.ttl", source=source)
    assert (URIRef(source.as_uri() + "#Local"), None, None) in graph_of(tmp_path / "result.ttl")


def test_a_compressed_source_stays_compressed(source):
    source.write_bytes(gzip.compress(SOURCE.encode()))
    mappings("Arm").write(source, source=source)
    assert gzip.decompress(source.read_bytes()).startswith(SOURCE.encode())
    assert len(read_mappings(source)) == 1


def test_named_graphs_are_kept_or_refused(tmp_path):
    source = tmp_path / "a.trig"
    source.write_text(SOURCE + ":g { :Arm a :Thing }")
    with pytest.raises(OntorankError, match="without loss"):
        mappings("Arm").write(tmp_path / "result.ttl", source=source)
    mappings("Arm").write(tmp_path / "result.nq", source=source)
    assert f"<{A}Thing> <{A}g> ." in (tmp_path / "result.nq").read_text()


@pytest.mark.parametrize(
    "triple", [':Arm rdfs:label "\\u0007" .', ":Arm <http://example.org/1> :Arm ."]
)
def test_what_xml_cannot_hold_is_refused(source, tmp_path, triple):
    source.write_text(SOURCE + triple)
    with pytest.raises(OntorankError, match="XML cannot hold"):
        mappings("Arm").write(tmp_path / "result.owl", source=source)
    assert list(tmp_path.iterdir()) == [source]


def test_a_triple_with_an_rdf_12_annotation_stays(source):
    mappings("Arm").write(source, source=source)
    source.write_text(
        source.read_text() + f':Arm skos:exactMatch <{B}Arm> {{| rdfs:comment "yes" |}} .'
    )
    before = source.read_text()
    mappings().write(source, source=source)
    assert source.read_text() == before


def test_an_import_that_declares_the_predicate_is_respected(source, tmp_path):
    (tmp_path / "base.ttl").write_text(
        f"<{B}base> a <{OWL.Ontology}> . <{SKOS.exactMatch}> a <{OWL.ObjectProperty}> ."
    )
    source.write_text(SOURCE + f"<{A[:-1]}> owl:imports <{(tmp_path / 'base.ttl').as_uri()}> .")
    mappings("Arm").write(tmp_path / "copy.ttl", source=source)
    mappings("Arm").write(tmp_path / "links.ttl", source=source, import_source=True)
    for name in "copy.ttl", "links.ttl":
        assert (SKOS.exactMatch, RDF.type, None) not in graph_of(tmp_path / name)
    assert (None, OWL.imports, URIRef(A[:-1])) in graph_of(tmp_path / "links.ttl")


PUMPS = """@prefix : <http://a.example/> .
@prefix b: <http://www.ebi.ac.uk/efo/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
XREF = "<http://www.geneontology.org/formats/oboInOwl#hasDbXref>"


@pytest.fixture
def pumps(tmp_path):
    paths = tmp_path / "a.ttl", tmp_path / "b.ttl"
    for path, names in zip(paths, [(":pump", ":valve"), ("b:EFO_1", "b:EFO_2")], strict=True):
        pairs = zip(names, ["pump", "valve"], strict=True)
        path.write_text(
            PUMPS + "".join(f'{n} a owl:Class ; rdfs:label "{x}" .\n' for n, x in pairs)
        )
    return paths


def test_links_are_short_and_use_the_files_prefixes_whichever_it_has_later(pumps):
    source = pumps[0]
    links = ontorank.align(*pumps)
    links.write(source, source=source)
    text = source.read_text()
    assert "\n:pump skos:exactMatch b:EFO_1 .\n" in text
    assert max(map(len, text.splitlines())) < 350
    source.write_text("# Mine.\n@prefix EFO: <http://www.ebi.ac.uk/efo/EFO_> .\n" + text)
    assert links[:0].write(source, source=source).removed == 2
    assert "EFO_1" not in source.read_text() and "# Mine." in source.read_text()


@pytest.mark.parametrize("reference", ['"EFO:1"', '"efo:1"', "b:EFO_1"])
def test_a_mapping_that_a_cross_reference_states_is_not_added(pumps, reference):
    source = pumps[0]
    source.write_text(source.read_text() + f":pump {XREF} {reference} .\n")
    with pytest.warns(UserWarning, match="left out 1 mappings that the source already states"):
        assert ontorank.align(*pumps).write(source, source=source) == (1, 0, 0, 0)
    assert ontorank.align(*pumps).write(source, source=source, logical=True).added == 2


def test_an_earlier_link_stays_beside_a_later_cross_reference(pumps):
    source = pumps[0]
    ontorank.align(*pumps).write(source, source=source)
    source.write_text(source.read_text() + f':pump {XREF} "EFO:1" .\n')
    counts = ontorank.align(*pumps).write(source, source=source)
    assert (counts.added, counts.removed) == (0, 0)


@pytest.mark.parametrize("is_one_line", [False, True])
def test_an_axiom_in_rdf_xml_has_short_lines_and_is_replaced_in_either_layout(
    tmp_path, is_one_line
):
    (tmp_path / "a.ttl").write_text(SOURCE)
    mappings().write(path := tmp_path / "a.owl", source=tmp_path / "a.ttl")
    before = path.read_text()
    mappings("Arm", "Wrist").write(path, source=path)
    added = path.read_text()[before.rindex("</rdf:RDF>") :]
    assert max(map(len, added.splitlines())) < 200
    if is_one_line:  # as release 0.1.0 wrote it
        joined = re.sub(r"\n +|\n(?=</rdf:Description)", "", added)
        path.write_text(path.read_text().replace(added, joined))
    assert mappings("Arm", score=0.5).write(path, source=path) == (0, 1, 1, 0)
    assert path.read_text().startswith(before[: before.rindex("</rdf:RDF>")])
    assert matched(path) == ["Arm"]


@pytest.mark.parametrize(
    "text",
    [
        f"<{A}Arm> <{RDF.type}> <{OWL.Class}> .\r\n",
        f"Ontology(<{A}>\r\nDeclaration(Class(<{A}Arm>))\r\n)\r\n",
    ],
)
def test_windows_line_ends_stay(tmp_path, text):
    (path := tmp_path / "a.owl").write_bytes(text.encode())
    for score, counts in (0.5, (1, 0, 0, 0)), (0.25, (0, 1, 0, 0)):
        assert mappings("Arm", score=score).write(path, source=path) == counts
    data = path.read_bytes()
    assert data.count(b"\n") == data.count(b"\r\n") > text.count("\n")
