import os
import resource
import subprocess
import sys
from argparse import ArgumentParser

import pytest

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.mappings.read import read_mappings
from ontorank.cli.output import add_output_options, check_outputs, emit
from tests.sample_links import SOURCE, mappings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.ttl").write_text(SOURCE)
    (tmp_path / "b.ttl").write_text(SOURCE.replace("example.org/a", "example.org/b"))
    (tmp_path / "old.tsv").write_text("subject_id\tobject_id\tscore\na\tb\t0.5\n")
    return tmp_path


def options(words):
    parser = ArgumentParser()
    add_output_options(parser)
    return parser.parse_args(words.split())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_output_at_once(capsys):
    names = ["x.SSSOM.tsv", "x.rdf", "x.ttl", "x.owl", "x.nt", "x.jsonld", "old.tsv"]
    arguments = options("".join(f"-o {name} " for name in names) + "--into y.ttl")
    check_outputs(arguments, ["a.ttl", "b.ttl", None], "a.ttl")
    emit(mappings("Arm"), arguments, "a.ttl")
    assert all(read_mappings(name).pairs() == mappings("Arm").pairs() for name in [*names, "y.ttl"])
    assert capsys.readouterr() == ("", "ontorank: y.ttl: 1 mappings added, 0 changed, 0 removed\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o a.ttl", "is an input"),
        ("-o a.ttl --force", "is an input"),
        ("-o X.ttl --into x.ttl", "both"),
        ("-o link.ttl", "is an input"),
        ("--into b.ttl", "is an input"),
        ("--into old.tsv", "neither the source"),
        ("--into new.obo", "suffixes"),
        ("-o x.ttl --into ./x.ttl", "both"),
        ("-o http://me:secret@example.org/x.ttl", "^-o takes a file; use --into for an endpoint$"),
        ("-o x.docx", "suffix"),
        ("-o missing/x.tsv", "folder"),
        ("-o x.tsv --import-source", "file of triples"),
    ],
)
def test_refusals_come_before_the_work(folder, words, cause):
    (folder / "link.ttl").symlink_to("b.ttl")
    with pytest.raises(OntorankError, match=cause):
        check_outputs(options(words), ["a.ttl", "b.ttl"], "a.ttl")


@pytest.mark.parametrize("name", ["y.ttl", "y.owl", "y.rdf", "y.nt", "y.jsonld"])
def test_o_replaces_links_but_no_ontology(folder, name):
    for words in f"-o {name} --logical", f"-o {name}":
        check_outputs(options(words), [], "a.ttl")
        emit(mappings("Arm"), options(words), "a.ttl")
    with pytest.raises(OntorankError, match="neither the source"):
        check_outputs(options(f"--into {name}"), [], "a.ttl")
    (folder / name).unlink()
    emit(mappings("Arm"), options(f"--into {name}"), "a.ttl")
    with pytest.raises(OntorankError, match=r"not a result of ontorank.*--force"):
        check_outputs(options(f"-o {name}"), [], "a.ttl")


def test_a_source_that_cannot_be_imported_is_said_before_the_work():
    with pytest.raises(OntorankError, match="no file"):
        check_outputs(options("-o x.ttl --import-source"), [], "http://example.org/sparql")


def test_a_source_named_by_its_url_is_saved_in_place(folder):
    url = (folder / "a.ttl").as_uri()
    check_outputs(options(f"--into {url}"), [url], url)
    emit(mappings("Arm"), options(f"--into {url}"), url)
    assert len(read_mappings("a.ttl")) == 1


def test_into_needs_a_source():
    with pytest.raises(OntorankError, match="no source ontology"):
        check_outputs(options("--into x.ttl"), [])


def test_no_mappings_is_said_in_words(capfd):
    with pytest.warns(OntorankWarning, match="no mappings"):
        emit(mappings(), options(""))
    assert capfd.readouterr().out.split()[:3] == ["subject_id", "object_id", "score"]


def test_links_without_workings_are_reported_as_a_table(folder):
    emit(mappings("Arm"), options("-o r.html"))
    assert "<td>Arm</td>" in (folder / "r.html").read_text()


def test_an_interrupt_at_the_last_file_leaves_none(folder, monkeypatch):
    before, synced = contents(folder), []

    def interrupt_the_third(descriptor):
        synced.append(descriptor)
        if len(synced) == 3:
            raise KeyboardInterrupt  # a run in the background would ignore the signal itself

    monkeypatch.setattr(os, "fsync", interrupt_the_third)
    with pytest.raises(KeyboardInterrupt):
        emit(mappings("Arm"), options("-o old.tsv -o x.rdf --into a.ttl"), "a.ttl")
    assert contents(folder) == before


ALIGN = [sys.executable, "-m", "ontorank", "align", "a.ttl", "b.ttl"]


def test_a_full_disk_leaves_every_file_as_it_was(folder):
    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    before = contents(folder)
    # Without -B, Python would cut its cached bytecode short too, and break later runs.
    words = [ALIGN[0], "-B", *ALIGN[1:], "-o", "old.tsv", "--into", "a.ttl"]
    done = subprocess.run(words, capture_output=True, text=True, preexec_fn=allow_small_files)
    assert (done.returncode, done.stderr) == (1, "ontorank: error: a.ttl: File too large\n")
    assert contents(folder) == before


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(ALIGN, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_usual_outputs_import_no_heavy_library():
    words = [sys.executable, "-X", "importtime", *ALIGN[1:], "-o", "x.sssom.tsv", "--into", "y.ttl"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pyoxigraph" in imported
    assert not imported & {"rdflib", "yaml", "pandas", "sssom"}
