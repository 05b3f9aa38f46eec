"""What we write, as the library inside Protégé loads, checks and saves it."""

import shutil
from pathlib import Path

import pytest

from ontorank import OntorankError, load
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Kind
from tests.owl_api import run_with_owl_api
from tests.sample_links import B, having_seen, link, links_of, of_kind

KEPT = ("rdfxml.owl", "turtle.ttl", "jsonld.jsonld", "functional.ofn", "owlxml.owx")


def pizza_links(source, kind=Kind.CLASS, count=3):
    pizza = load(source)
    iris = pizza.iris[pizza.is_kind(kind)][:count]
    rows = [link(iri, f"{B}{kind.name}{n}", 1 / (n + 3)) for n, iri in enumerate(iris)]
    links = Links.from_rows(rows, Provenance("align", "test", pizza.iri, B + kind.name))
    return of_kind(having_seen(links, pizza.iris, [f"{B}{kind.name}{n}" for n in range(3)]), kind)


@pytest.fixture(scope="module")
def loaded(shared, tmp_path_factory):
    """Each result's source, and its counts of lost axioms, links, and breaches of OWL 2 DL."""
    folder, pizzas = tmp_path_factory.mktemp("owlapi"), shared / "data" / "protege"
    sources = {}

    def write(name, source, kinds=(Kind.CLASS,), **options):
        sources[name] = source
        for kind in kinds:
            pizza_links(source, kind).write(folder / name, source=source, **options)

    for name in KEPT:
        write(name, pizzas / f"pizza-{name}")
    write("converted.ttl", pizzas / "pizza-rdfxml.owl")
    write("converted.owl", pizzas / "pizza-turtle.ttl")
    kinds = Kind.CLASS, Kind.OBJECT_PROPERTY, Kind.INDIVIDUAL
    write("logical.owl", pizzas / "pizza-rdfxml.owl", kinds, logical=True)
    for suffix in ".ttl", ".owl", ".nt", ".jsonld":
        write(f"importing{suffix}", pizzas / "pizza-manchester.omn", import_source=True)

    (folder / "list").write_text("".join(f"{s}\t{folder / name}\n" for name, s in sources.items()))
    output = run_with_owl_api(Path(__file__).with_name("OwlApi.java"), folder / "list")
    rows = [line.split("\t") for line in output.splitlines()]
    counts = {Path(path).name: tuple(map(int, numbers)) for path, *numbers in rows}
    assert counts.keys() == sources.keys()
    return folder, sources, counts


def test_no_axiom_is_lost_and_all_stays_in_owl_2_dl(loaded):
    _, sources, counts = loaded
    assert counts == {name: (0, 9 if name == "logical.owl" else 3, 0) for name in sources}


@pytest.mark.parametrize("name", ["rdfxml.owl", "turtle.ttl", "jsonld.jsonld", "logical.owl"])
def test_our_links_are_still_ours_after_it_has_saved_them(loaded, name):
    folder, sources, counts = loaded
    saved = folder / f"{name}.saved"
    pizza_links(sources[name], count=1).write(
        saved, source=sources[name], logical="logical" in name
    )
    assert len(read_mappings(saved)) == counts[name][1] - 2


@pytest.mark.parametrize("name", ["functional.ofn", "owlxml.owx"])
def test_owl_syntaxes_are_edited_in_place_or_refused(shared, tmp_path, name):
    source = Path(shutil.copy(shared / "data" / "protege" / f"pizza-{name}", tmp_path))
    source.chmod(0o644)
    before = load(source)
    for target in tmp_path / "copy.owl", source:
        for count in 3, 3, 1:
            pizza_links(source, count=count).write(target, source=source)
            assert len(read_mappings(target)) == count
        assert load(target) == before
    with pytest.raises(OntorankError, match="--import-source"):
        pizza_links(source).write(tmp_path / "copy.ttl", source=source)
    with pytest.raises(OntorankError, match="only annotations"):
        pizza_links(source).write(source, source=source, logical=True)


@pytest.mark.parametrize("name", ["protege/pizza-manchester.omn", "go/small/go-nucleus.json"])
def test_other_syntaxes_are_refused_with_advice(shared, tmp_path, name):
    with pytest.raises(OntorankError, match=r"without loss; use -o .*--import-source"):
        links_of().write(tmp_path / "copy.owl", source=shared / "data" / name)
    assert not list(tmp_path.iterdir())
