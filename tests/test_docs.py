"""The manual's examples run in a copy of docs/examples, and print what the manual shows.

`make refresh-docs` writes what they print into the pages instead.
"""

import os
import re
import shutil
from pathlib import Path

import pytest

import ontorank
from ontorank.adapters.evidence.services.public import SERVICES
from ontorank.adapters.runtime import progress
from ontorank.cli.main import COMMANDS
from ontorank.ontologies import BUNDLED, HUMANOID_REFERENCE
from tests import sparql_servers
from tests.adapters.evidence.services.fake_services import Elasticsearch, PubMed, Wikipedia
from tests.dask_cluster import Cluster
from tests.manual import BLOCK, Reader, abridged, agree
from tests.needs import need, need_module

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXT = {page: page.read_text(encoding="utf-8") for page in PAGES}
OPTION = re.compile(r"--[a-z][a-z-]+")

# What the manual has its reader download, and the copies of it in the shared data.
DOWNLOADS = {
    "cl.obo": "life-sciences/ontologies/cl.obo.xz",
    "hp.obo": "life-sciences/ontologies/hp.obo.xz",
    "go-basic.obo": "go/go-basic-2026-03-25.obo.xz",
    "goa_human.gaf.gz": "go/goa_human.gaf.gz",
    "pizza.owl": "protege/pizza-rdfxml.owl",
    "ratings.tsv": "relatedness/pairs/rg65.tsv",
    "photos/cat": "relatedness/images/cat",
    "photos/leopard": "relatedness/images/leopard",
    "photos/piano": "relatedness/images/piano",
}
DOCUMENTS = ["coast forest", "coast", "forest", "asthma wheezing", "asthma", "desert", "fever"]


class Surroundings:
    """Provides each file and server when an example first names it. Servers are on loopback."""

    def __init__(self, request, monkeypatch):
        self._request, self._monkeypatch, self._addresses = request, monkeypatch, {}
        self.reader = Reader(self._localize)

    def _localize(self, code):
        for name, copy in DOWNLOADS.items():
            if re.search(rf"(?<![\w-]){name.split('/')[0]}\b", code) and not Path(name).exists():
                source = self._request.getfixturevalue("shared") / "data" / copy
                Path(name).parent.mkdir(exist_ok=True)
                (shutil.copytree if source.is_dir() else shutil.copy)(source, name)
        if public := re.search(r"--hits (\w+)", code):
            imitation = {"wikipedia": Wikipedia, "pubmed": PubMed}[public[1]]
            self._monkeypatch.setattr(SERVICES[public[1]], "url", self._search(imitation))
        for address, start in {
            "tcp://HOST:8786": self._cluster,
            "http://localhost:7878": self._store,
            "https://search.example.org:9200": lambda: self._search(Elasticsearch),
        }.items():
            if address in code:
                self._addresses[address] = self._addresses.get(address) or start()
                code = code.replace(address, self._addresses[address])
        return code

    def _cluster(self):
        need_module("distributed")
        cluster = Cluster(Path.cwd(), workers=1)
        self.reader.callback(cluster.close)
        return cluster.address

    def _store(self):
        need(sparql_servers.OXIGRAPH, "the Oxigraph server")
        store = self.reader.enter_context(sparql_servers.oxigraph())
        store.add("http://example.org/robot", BUNDLED["humanoid-a"].read_bytes())
        return store.url.removesuffix("/query")

    def _search(self, imitation):
        server = imitation(DOCUMENTS)
        self.reader.callback(server.stop)
        return server.url


@pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(TEXT[page])], ids=lambda page: page.name
)
def test_examples_print_what_is_shown(page, request, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("ONTORANK_CONTACT", "you@example.org")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(progress, "_is_watched", lambda: False)
    shutil.copy(HUMANOID_REFERENCE, tmp_path)

    with Surroundings(request, monkeypatch).reader as reader:
        refreshed = reader.follow(TEXT[page])
    if os.environ.get("ONTORANK_REFRESH_DOCS"):
        page.write_text(refreshed, encoding="utf-8")
    else:
        assert not reader.differences, "\n".join([*reader.differences, "See make refresh-docs."])


@pytest.mark.parametrize(
    ("printed", "agrees"),
    [
        ("knee   0.933  +17%  checksum=0a1b2c3d", True),
        ("knee 0.936 +18% checksum=f84c6c19", False),
        ("knee 0.934 +20% checksum=f84c6c19", False),
        ("hip 0.934 +18% checksum=f84c6c19", False),
        ("knee 0.934 +18% checksum=f84c6c19\nhip", False),
    ],
)
def test_only_rounding_spacing_and_checksums_may_differ(printed, agrees):
    assert agree("knee 0.934 +18% checksum=f84c6c19", printed) == agrees


def test_three_dots_stand_for_the_lines_between():
    assert abridged(list("abcde"), ["x", "...", "y", "z"]) == "a\n...\nd\ne\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_hides_in_a_block_that_is_not_run(page):
    for language, code in BLOCK.findall(TEXT[page]):
        if language not in ("sh", "console", "python", "pycon"):
            assert not re.search(r"^(\$ |>>> |ontorank \w|import )", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXT[page]):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_an_example_and_documented_options(command, cli):
    usage = cli(command, "--help").out.split("\n\n")[0]
    assert usage.startswith(f"usage: ontorank {command}")
    assert set(OPTION.findall(usage)) <= set(OPTION.findall("".join(TEXT.values())))
    examples = (code for text in TEXT.values() for _, code in BLOCK.findall(text))
    assert any(f"ontorank {command}" in code for code in examples)


def test_every_public_name_is_in_the_python_reference():
    listed = re.findall(r"^\.\. auto\w+:: (\w+)", TEXT[ROOT / "docs/python.md"], re.MULTILINE)
    assert set(ontorank.__all__) <= set(listed)
