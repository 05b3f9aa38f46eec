"""One contract for every live source of hit counts. No test leaves the loopback interface."""

import base64
import logging
import time
import traceback
import warnings
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.errors import OntorankError, OntorankWarning, ServiceError
from ontorank.adapters.evidence.services import live
from ontorank.adapters.evidence.services.public import SERVICES, open_service
from ontorank.adapters.runtime import http
from tests.adapters.evidence.services import fake_services as fake
from tests.adapters.evidence.services.fake_services import Reply, holds

DOCUMENTS = [
    "The coast and the forest",
    "A shore with a rain forest",
    "The coast is a shore near woodland",
    "Forest rain on woodland",
    "Sea shore and coast",
    "Crohn's disease or not",
    "A desert",
    "Un café près de la forêt",
]
CONCEPTS = [
    ("coast", "Shore", "strandline"),
    ("forest", "woodland"),
    ("rain forest",),
    ("Crohn's disease",),
    ("café",),
    ("unheard of",),
    ("???",),
]
SERVERS = {
    "wikipedia": fake.Wikipedia,
    "pubmed": fake.PubMed,
    "europepmc": fake.EuropePmc,
    "elasticsearch": fake.Elasticsearch,
}
SECRET = "s3cret+Key/42"


def truth(*concepts):
    return sum(all(any(holds(d, n) for n in c) for c in concepts) for d in DOCUMENTS)


def only(*names):
    return pytest.mark.parametrize("server", names, indirect=True)


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only in sleeps."""
    clock = SimpleNamespace(now=0.0, times=[])

    def sleep(seconds):
        clock.now += seconds
        clock.times.append(clock.now)

    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: clock.now))
    return clock


@pytest.fixture(params=SERVERS)
def server(request, monkeypatch, tmp_path, clock):
    server = SERVERS[request.param](DOCUMENTS)
    for service in SERVICES.values():
        monkeypatch.setattr(service, "url", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ONTORANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ONTORANK_CONTACT", "me@example.org")
    for name in ("NCBI_API_KEY", "ONTORANK_SEARCH_API_KEY", "ONTORANK_SEARCH_USER"):
        monkeypatch.delenv(name, raising=False)
    server.name = request.param if request.param in SERVICES else f"{server.url}/papers"
    yield server
    server.stop()


def opened(server):
    """A source, with the requests of its opening forgotten."""
    source = open_service(server.name)
    server.requests.clear()
    return source


def test_every_named_service_is_under_contract():
    assert set(SERVICES) < set(SERVERS)


def test_counts_are_those_of_a_scan(server):
    source = opened(server)
    first, second = np.indices((len(CONCEPTS),) * 2).reshape(2, -1)
    assert source.document_count() == len(DOCUMENTS)
    assert source.hits(CONCEPTS).tolist() == [4, 4, 1, 1, 1, 0, 0]
    assert source.joint_hits(CONCEPTS, first, second).tolist() == [
        truth(CONCEPTS[a], CONCEPTS[b]) for a, b in zip(first, second, strict=True)
    ]
    assert len({(r.path, r.body) for r in server.requests}) == len(server.requests)


def test_a_pair_costs_one_request_in_either_order(server):
    opened(server).joint_hits([("coast",), ("forest",)], np.array([0, 1]), np.array([1, 0]))
    assert len(server.requests) == 3


def test_nothing_asked_is_nothing_sent(server):
    source, none = opened(server), np.array([], int)
    assert len(source.hits([])) == len(source.joint_hits(CONCEPTS, none, none)) == 0
    assert not server.requests


@pytest.mark.parametrize(
    "label", ['coast" OR "desert', "insource:/coast/", "coast[mh]", "coas*", "coast&db=x", "NOT"]
)
def test_a_label_stays_text(server, label):
    assert opened(server).hits([(label,)]).tolist() == [truth((label,))]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from('ab "\\*?~:[]()-&=\n\0“”') | st.characters(codec="utf-8")))
def test_any_label_makes_a_valid_query(server, label):
    assert opened(server).hits([(f"{label} nowhere", "desert")]).tolist() == [1]


def test_long_and_many_names_fit_the_service(server):
    names = [" ".join(f"w{i}x{j}" for j in range(60)) for i in range(24)]
    server.documents += [f"{a} {b}" for a, b in zip(names[:12], names[12:], strict=True)]
    concepts = [tuple(names[:12]), tuple(names[12:])]
    assert opened(server).joint_hits(concepts, np.array([0]), np.array([1]))[0] >= 1


def test_a_broken_run_resumes(server):
    words = [("coast",), ("forest",), ("shore",), ("desert",)]
    source = opened(server)
    server.script = [None, None, server.refusal]
    with pytest.raises(ServiceError, match="the cause"):
        source.hits(words)
    assert len(server.requests) == 3
    assert opened(server).hits(words).tolist() == [3, 3, 3, 1]
    assert len(server.requests) == 2


def test_the_command_fails_in_one_line_and_then_shows_the_counts(server, cli):
    command = ("relate", "desert", "café", "--hits", server.name, "--explain")
    server.script = [None, None, server.refusal]
    status, out, err = cli(*command)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "the cause" in err
    row = dict(zip(*(line.split("\t") for line in cli(*command).out.splitlines()), strict=True))
    shown = ("hits_subject", "hits_object", "hits_both", "documents")
    assert [float(row[f"service_{name}"]) for name in shown] == [1, 1, 0, len(DOCUMENTS)]


def test_old_counts_are_fetched_again(server, monkeypatch):
    opened(server).hits([("coast",)])
    later = time.time() + 31 * live.DAY
    monkeypatch.setattr(live, "time", SimpleNamespace(time=lambda: later))
    opened(server).hits([("coast",)])
    assert len(server.requests) == 1


def test_passing_failures_are_retried_and_lasting_ones_are_never_zero(server):
    cut_short = Reply('{"count"', 200, {"Content-Length": 99})
    for number, failure in enumerate([*server.busy, Reply("<html>", 503), cut_short]):
        server.documents += [f"word{number}"] * 2
        source = opened(server)
        server.script = [failure] * (http.ATTEMPTS + 1)
        with pytest.raises(ServiceError, match="after 5 attempts"):
            source.hits([(f"word{number}",)])
        assert source.hits([(f"word{number}",)]).tolist() == [2]


@pytest.mark.parametrize("reply", [Reply("<html>Log in</html>"), Reply([]), Reply({}, 403)])
def test_a_strange_reply_is_an_error(server, reply):
    source = opened(server)
    server.script = [reply]
    with pytest.raises(ServiceError, match="HTTP"):
        source.hits([("coast",)])


def test_an_empty_or_unreachable_service_is_one_line(server):
    source = opened(server)
    server.documents.clear()
    with pytest.raises(ServiceError, match="no document"):
        open_service(server.name).document_count()
    server.stop()
    with pytest.raises(ServiceError, match=r"^[^\n]*cannot be reached[^\n]*$"):
        source.hits([("coast",)])


def test_retry_after_is_obeyed_within_reason(server, clock):
    source = opened(server)
    server.script = [Reply("", 429, {"Retry-After": 42})]
    source.hits([("coast",)])
    assert clock.times[-1] - clock.times[-2] == 42
    server.script = [Reply("", 429, {"Retry-After": 3600})]
    with pytest.raises(ServiceError, match="asks to wait 3600 s"):
        source.hits([("forest",)])


@pytest.mark.filterwarnings("ignore:Wikipedia allows")
@pytest.mark.parametrize(
    ("server", "environment", "per_minute"),
    [
        ("wikipedia", {}, 200),
        ("wikipedia", {"ONTORANK_CONTACT": ""}, 10),
        ("pubmed", {}, 180),
        ("pubmed", {"NCBI_API_KEY": SECRET}, 600),
        ("europepmc", {}, 500),
    ],
    indirect=["server"],
)
def test_the_rate_is_kept(server, environment, per_minute, clock, monkeypatch):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    opened(server).hits([(word,) for word in "abcd"])
    gaps = [later - earlier for earlier, later in pairwise(clock.times)]
    assert len(gaps) == 3
    assert all(60 <= gap * per_minute <= 70 for gap in gaps)


@only("pubmed", "elasticsearch")
def test_a_key_reaches_the_service_and_nothing_else(server, monkeypatch, caplog, tmp_path):
    monkeypatch.setenv("NCBI_API_KEY", SECRET)
    monkeypatch.setenv("ONTORANK_SEARCH_API_KEY", f"{SECRET}\n")
    caplog.set_level(logging.DEBUG)
    source = opened(server)
    source.hits([("coast",)])
    sent = server.requests[0]
    assert sent.form.get("api_key") == SECRET or sent.headers["Authorization"] == f"ApiKey {SECRET}"

    elsewhere = type(server)(DOCUMENTS)
    shown = ""
    for reply in (
        Reply({"error": f"key {SECRET} is invalid", "api-key": SECRET}, 400),
        Reply("", 307, {"Location": f"{elsewhere.url}/{SECRET}"}),
    ):
        server.script = [reply]
        with pytest.raises(ServiceError, match=r"\*\*\*") as caught:
            source.hits([("forest",)])
        shown += "".join(traceback.format_exception(caught.value))
    elsewhere.stop()
    assert not elsewhere.requests
    (stored,) = (tmp_path / "cache").iterdir()
    assert "s3cret" not in shown + caplog.text + stored.name + stored.read_text("latin-1")


@only("wikipedia")
def test_wikipedia_is_told_who_asks(server, monkeypatch):
    opened(server).document_count()
    assert "(me@example.org) python-requests/" in server.requests[0].headers["User-Agent"]
    monkeypatch.delenv("ONTORANK_CONTACT")
    with pytest.warns(OntorankWarning, match="ONTORANK_CONTACT"):
        opened(server)


@only("wikipedia")
def test_each_wikipedia_has_its_own_counts(server, monkeypatch):
    monkeypatch.setattr(SERVICES["wikipedia"], "url", server.url + "/{language}")
    for name in ("Wikipedia", "wikipedia:de", "wikipedia:en"):
        open_service(name).document_count()
    assert [request.path[:3] for request in server.requests] == ["/en", "/de"]


@only("wikipedia")
def test_a_capped_count_is_refused(server):
    server.script = [
        Reply({"query": {"searchinfo": {"totalhits": count, "approximate_totalhits": True}}})
        for count in (22, 10_000)
    ]
    assert opened(server).hits([("coast",)]).tolist() == [22]
    with pytest.raises(ServiceError, match="stopped counting"):
        opened(server).hits([("forest",)])


@only("pubmed")
def test_a_pair_counted_without_one_of_its_terms_is_refused(server):
    dropped = {"esearchresult": {"count": "3", "errorlist": {"phrasesnotfound": ["coast"]}}}
    server.script = [None, None, Reply(dropped)]
    with pytest.raises(ServiceError, match="left out"):
        opened(server).joint_hits([("coast",), ("forest",)], np.array([0]), np.array([1]))


@only("elasticsearch")
def test_a_misspelt_field_is_an_error(server):
    with pytest.raises(ServiceError, match="no document has the field 'titel'"):
        open_service(f"{server.name}/_search?field=text,titel")


@only("elasticsearch")
def test_a_field_that_gives_only_zero_counts_is_said_in_words(server):
    address = f"{server.name}?field=text.keyword"
    with pytest.warns(OntorankWarning, match="every term has 0 hits in 'text.keyword'.*keyword"):
        links = ontorank.relate([("coast", "forest")], hits=address)
    assert links.scores == ontorank.relate([("coast", "forest")]).scores
    with pytest.warns(OntorankWarning, match="every term has 0 hits"):
        ontorank.relate(ontology="humanoid-a", terms="camera", top=1, hits=address)
    with warnings.catch_warnings(action="error"):
        ontorank.relate([("coast", "banana")], hits=server.name)


@only("elasticsearch")
def test_an_index_that_grew_is_counted_again(server):
    assert opened(server).hits([("desert",)]).tolist() == [1]
    server.documents.append("Another desert")
    assert opened(server).hits([("desert",)]).tolist() == [2]


@only("elasticsearch")
def test_a_login_comes_from_the_environment_alone(server, monkeypatch):
    monkeypatch.setenv("ONTORANK_SEARCH_USER", "zoë")
    monkeypatch.setenv("ONTORANK_SEARCH_PASSWORD", SECRET)
    server.script = [Reply("", 401)]
    with pytest.raises(ServiceError, match="ONTORANK_SEARCH_PASSWORD"):
        open_service(server.name)
    token = server.requests[0].headers["Authorization"].removeprefix("Basic ")
    assert base64.b64decode(token).decode() == f"zoë:{SECRET}"

    for address in (
        server.name.replace("//", f"//me:{SECRET}@"),
        server.name.replace("//", f"//me:{SECRET}?x@"),
        f"{server.name}?api_key={SECRET}",
        f"me:{SECRET}@{server.name}",
    ):
        with pytest.raises(OntorankError) as caught:
            open_service(address)
        assert "s3cret" not in str(caught.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("name", "cause"), [("google", "has closed"), ("bing", "unknown")])
def test_another_service_is_refused_with_the_choices(name, cause):
    with pytest.raises(OntorankError, match=f"{cause}.*wikipedia, pubmed, europepmc"):
        open_service(name)
