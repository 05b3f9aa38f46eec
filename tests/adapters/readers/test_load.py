"""Sources other than a plain file, and imports."""

import gzip
import os
import threading
import warnings
from contextlib import nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module

import pytest
import rdflib

from ontorank import OntorankError, OntorankWarning, load
from ontorank.adapters.readers import imports
from ontorank.adapters.readers.as_rdflib import add_source
from ontorank.adapters.readers.load import load_all
from ontorank.adapters.runtime import parallel
from ontorank.ontologies import BUNDLED
from tests.needs import need, need_module
from tests.syntax_samples import PREFIXES, SAMPLES, facts

pytestmark = pytest.mark.filterwarnings("error::ontorank.OntorankWarning")


def write(path, iri, targets=(), body=""):
    path.parent.mkdir(exist_ok=True)
    header = "".join(f" ; owl:imports <{target}>" for target in targets)
    path.write_text(f"{PREFIXES}<{iri}> a owl:Ontology {header} .\n{body}")
    return path


def own_and_imported(ontology):
    return ontology.labels[~ontology.imported].tolist(), ontology.labels[ontology.imported].tolist()


@pytest.fixture
def site(tmp_path):
    """A web server for a folder. It notes what it is asked for."""
    folder, asked = tmp_path / "site", []
    folder.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        server.folder, server.asked = folder, asked
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()
        thread.join()


def test_a_bundled_name_a_path_and_a_file_url(tmp_path, monkeypatch):
    expected = load(BUNDLED["humanoid-a"])
    assert load("humanoid-a") == load(BUNDLED["humanoid-a"].as_uri()) == expected
    assert load(expected) is expected
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "humanoid-a", "urn:mine", body=":A a owl:Class .")
    assert load("humanoid-a").iri == "urn:mine"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("nowhere.owl", "nowhere.owl: No such file"),
        (".", "Is a directory"),
        ("a\0b", "not a path"),
        (7, "not a path, URL, graph or ontology"),
    ],
)
def test_what_is_no_source(source, cause):
    with pytest.raises(OntorankError, match=cause):
        load(source)


def test_a_pipe():
    need(os.path.isdir("/dev/fd"), "/dev/fd")  # noqa: PTH112
    reader, writer = os.pipe()
    os.write(writer, SAMPLES["OBO"].encode())
    os.close(writer)
    assert len(load(f"/dev/fd/{reader}")) == 6
    os.close(reader)


def test_graphs_seen_as_one():
    graph = rdflib.Graph().parse(data=SAMPLES["Turtle"])
    assert load(rdflib.graph.ReadOnlyGraphAggregate([graph, rdflib.Graph()])) == load(graph)


class TestUrls:
    def test_a_graph_to_query_is_fetched_once_and_keeps_its_datatypes(self, site):
        write(site.folder / "a.ttl", "urn:a", body=":A :mass 3 .")
        add_source(graph := rdflib.Graph(), f"{site.url}/a.ttl")
        assert rdflib.Literal(3) in set(graph.objects())
        assert site.asked == ["/a.ttl"]

    def test_a_compressed_file_behind_a_redirect(self, site):
        (site.folder / "arm").mkdir()
        (site.folder / "arm/index.html").write_bytes(gzip.compress(SAMPLES["OBO"].encode()))
        assert len(load(f"{site.url}/arm")) == 6

    def test_an_error_shows_no_secret(self, site):
        with pytest.raises(OntorankError) as refusal:
            load(site.url.replace("//", "//me:secret@") + "/gone.owl?apikey=secret")
        assert str(refusal.value).startswith(f"{site.url}/gone.owl: HTTP 404")

    def test_a_json_ld_context_is_never_fetched(self, site, tmp_path):
        (site.folder / "context").write_text('{"@context": {}}')
        for context in (f'"{site.url}/context"', f'{{"@import": "{site.url}/context"}}'):
            (tmp_path / "a.jsonld").write_text(f'{{"@context": {context}, "@id": "urn:a"}}')
            with pytest.raises(OntorankError, match="never fetched"):
                load(tmp_path / "a.jsonld", imports="network")
        assert site.asked == []

    def test_imports_are_fetched_only_when_asked(self, site, tmp_path):
        write(site.folder / "b.ttl", "urn:b", body=":B a owl:Class .")
        main = write(tmp_path / "a.ttl", "urn:a", [f"{site.url}/b.ttl"], ":A a owl:Class .")
        with pytest.warns(OntorankWarning, match=r"b\.ttl.*--imports network"):
            assert own_and_imported(load(main)) == (["A"], [])
        assert site.asked == []
        assert own_and_imported(load(main, imports="network")) == (["A"], ["B"])

    def test_a_document_from_the_web_opens_no_file_here(self, site, tmp_path):
        private = write(tmp_path / "private.ttl", "urn:p", body=":Private a owl:Class .")
        write(site.folder / "b.ttl", "urn:b", [private.as_uri()], ":B a owl:Class .")
        main = write(tmp_path / "a.ttl", "urn:a", [f"{site.url}/b.ttl"])
        for source in (f"{site.url}/b.ttl", main):
            with pytest.warns(OntorankWarning, match="private.ttl"):
                assert load(source, imports="network").labels.tolist() == ["B"]


class TestImports:
    B = "http://example.org/parts"

    @pytest.mark.parametrize(
        "entry",
        [
            f'<uri name="{B}" uri="my%20lib/parts"/>',
            f'<group xml:base="my lib/"><uri name="{B}" uri="parts"/></group>',
            '<rewriteURI uriStartString="http://example.org/" rewritePrefix="my lib/"/>',
            '<nextCatalog catalog="catalog-v001.xml"/><nextCatalog catalog="my lib/next.xml"/>',
        ],
    )
    def test_the_catalogue_comes_before_the_files_beside(self, tmp_path, entry):
        catalog = '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{}</catalog>'.format
        write(tmp_path / "my lib/parts", self.B, body=":Listed a owl:Class .")
        write(tmp_path / "beside.ttl", self.B, body=":Beside a owl:Class .")
        (tmp_path / "my lib/next.xml").write_text(catalog(f'<uri name="{self.B}" uri="parts"/>'))
        (tmp_path / "catalog-v001.xml").write_text(catalog(entry))
        assert load(write(tmp_path / "a.ttl", "urn:a", [self.B])).labels.tolist() == ["Listed"]

    def test_a_file_beside_must_declare_the_ontology(self, tmp_path):
        write(tmp_path / "parts", "http://example.com/parts", body=":Namesake a owl:Class .")
        (tmp_path / "broken.owl").write_text(f"<{self.B}> oops")
        (tmp_path / "catalog-v001.xml").write_text("<catalog>")
        write(tmp_path / "z.ttl", self.B + "#", body=":Right a owl:Class .")
        with pytest.warns(OntorankWarning, match="left out the catalogue"):
            assert load(write(tmp_path / "a.ttl", "urn:a", [self.B])).labels.tolist() == ["Right"]

    def test_only_likely_files_are_parsed_and_each_once(self, tmp_path, monkeypatch):
        parsed, read = [], imports.read_document
        monkeypatch.setattr(imports, "read_document", lambda p: parsed.append(p.name) or read(p))
        ro = "http://purl.obolibrary.org/obo/ro"
        mentions = f'@prefix ro: <{ro}#> . :A rdfs:label "in vitro" ; rdfs:isDefinedBy <{ro}.owl> .'
        write(tmp_path / "b.ttl", "urn:b", [f"{ro}.owl"], mentions)
        write(tmp_path / "c.ttl", f"{ro}.owl", body=":C a owl:Class .")
        main = write(tmp_path / "a.ttl", "urn:a", [f"{ro}.owl"], f":A rdfs:seeAlso <{ro}.owl> .")
        assert load(main).labels.tolist() == ["C"]
        assert parsed == ["c.ttl"]

    def test_a_file_of_that_name_that_cannot_be_read_is_named(self, tmp_path):
        (tmp_path / "parts").write_text("<html></html>")
        with pytest.warns(OntorankWarning, match="parts: a web page"):
            load(write(tmp_path / "a.ttl", "urn:a", [self.B], ":A a owl:Class ."))

    @pytest.mark.parametrize("syntax", SAMPLES)
    def test_an_import_in_any_syntax(self, tmp_path, syntax):
        (tmp_path / "copy.owl").write_text(SAMPLES[syntax], encoding="utf-8")
        main = write(tmp_path / "a.ttl", "urn:a", ["http://purl.obolibrary.org/obo/arm.owl"])
        assert load(main).imported.tolist() == [True] * 6

    def test_a_cycle_ends_and_imported_entities_are_marked(self, tmp_path):
        main = write(
            tmp_path / "a.ttl",
            "urn:a",
            ["package://robot/owl/b.ttl"],
            ":Own rdfs:subClassOf :Used, _:x . :Used a owl:Class . :Bare a owl:Class . "
            "_:x owl:onProperty :p ; owl:someValuesFrom :Used .",
        )
        body = (
            ":Used rdfs:subClassOf :Far, _:x . :p a owl:ObjectProperty . "
            "_:x owl:onProperty :p ; owl:someValuesFrom :Bare ."
        )
        write(tmp_path / "b.ttl", "urn:b", ["urn:a", "a.ttl"], body)
        ontology = load(main)
        assert own_and_imported(ontology) == (["Bare", "Own"], ["Far", "Used", "p"])
        assert {fact[1:] for fact in facts(ontology) if fact[0] == "some"} == {
            ("Own", "p", "Used"),
            ("Used", "p", "Bare"),
        }
        assert "Far" not in load(main, imports="none").labels

    @pytest.mark.parametrize(
        "text",
        [
            PREFIXES + "<urn:a> owl:imports <urn:gone> . :A a owl:Class .",
            "Ontology(<urn:a> Import(<urn:gone>) Declaration(Class(<urn:A>)))",
            "Ontology: <urn:a>\nImport: <urn:gone>\nClass: <urn:A>\n",
            "import: urn:gone\n[Term]\nid: A:1\n",
            '<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:a">'
            '<Import>urn:gone</Import><Declaration><Class IRI="#A"/></Declaration></Ontology>',
        ],
    )
    def test_a_missing_import_is_named(self, tmp_path, text):
        (tmp_path / "a.owl").write_text(text)
        with pytest.warns(OntorankWarning, match="a.owl: read without its import urn:gone$"):
            assert len(load(tmp_path / "a.owl")) == 1

    def test_a_graph_may_hold_its_imports(self, tmp_path):
        graph = rdflib.Graph().parse(write(tmp_path / "a.ttl", "urn:a", ["urn:b"]))
        graph.parse(write(tmp_path / "b.ttl", "urn:b", body=":B a owl:Class ."))
        assert load(graph).iri == "urn:a"


class TestOwlready:
    def test_an_ontology_a_world_and_a_stored_world(self, tmp_path):
        owlready2 = need_module("owlready2")
        file, store = tmp_path / "arm.owl", tmp_path / "world.sqlite3"
        file.write_text(SAMPLES["N-Triples"], encoding="utf-8")
        world = owlready2.World(filename=str(store))
        ontology = world.get_ontology(file.as_uri()).load()
        assert load(ontology) == load(world) == load(world.as_rdflib_graph()) == load(file)
        world.save()
        world.close()
        assert load(store) == load(file)

    def test_unsaved_edits_and_imports(self):
        owlready2 = need_module("owlready2")
        world = owlready2.World()
        top, main, other = (world.get_ontology(f"http://example.org/{n}#") for n in "abc")
        main.imported_ontologies.append(top)
        limb = type("Limb", (owlready2.Thing,), {"namespace": top})
        type("Arm", (limb,), {"namespace": main}).label = [owlready2.locstr("bras", "fr")]
        type("Apart", (owlready2.Thing,), {"namespace": other})
        assert own_and_imported(load(main)) == (["bras"], ["Limb"])
        assert load(main).names.language.tolist() == ["fr"]
        assert len(load(world)) == 3


@pytest.mark.parametrize("way", ["fork", "spawn"])
class TestAtOnce:
    @pytest.fixture(autouse=True)
    def every_file_is_large(self, monkeypatch, way):
        need(way == "spawn" or hasattr(os, "fork"), "fork")
        module = import_module("ontorank.adapters.readers.load")
        monkeypatch.setattr(module, "core_count", lambda: 2)
        monkeypatch.setattr(module, "_is_worth_a_process", bool)
        monkeypatch.setattr(parallel, "can_fork", lambda: way == "fork")

    def test_the_work_is_done_elsewhere(self):
        with parallel.started(os.getpid) as wait:
            assert wait() != os.getpid()

    def test_results_and_warnings_come_back(self, tmp_path):
        small = write(tmp_path / "a.ttl", "urn:a", ["urn:gone"], ":A a owl:Class .")
        with pytest.warns(OntorankWarning, match="urn:gone"):
            first, second = load_all([small, "go-excerpt"], meanwhile=nullcontext)
        with warnings.catch_warnings(action="ignore"):
            assert [first, second] == [load(small), load("go-excerpt")]

    def test_errors_come_back(self, tmp_path):
        (tmp_path / "a.owl").write_text("<html></html>")
        with pytest.raises(OntorankError, match=r"a\.owl: a web page"):
            load_all(["go-excerpt", tmp_path / "a.owl"])


def test_no_fork_while_another_thread_runs(site):
    assert not parallel.can_fork()


@pytest.mark.parametrize("password", ["se/cret", "se?cret", "se#cret"])
def test_a_password_that_breaks_its_url_is_not_shown(password):
    with pytest.raises(OntorankError) as refusal:
        load(f"http://me:{password}@127.0.0.1/arm.owl")
    assert "cret" not in str(refusal.value)
    assert "me:se" not in str(refusal.value)
