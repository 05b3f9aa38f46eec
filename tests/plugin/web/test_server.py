import socket

import pytest
import requests
from werkzeug import Response

from ontorank.adapters.errors import InputError, ServiceError
from ontorank.web.server import Server


def refuse(request):
    raise InputError("<b>", "not an ontology")


ROUTES = {
    ("POST", "/size"): lambda request: Response(str(len(request.get_data()))),
    ("POST", "/upload"): lambda request: Response(request.files["file"].read()),
    ("GET", "/refuse"): refuse,
}


@pytest.fixture(scope="module")
def url():
    with Server(ROUTES, max_bytes=1000) as server:
        yield server.url


def test_it_binds_to_loopback(url):
    assert url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_are_refused(url, headers, status):
    assert requests.post(f"{url}/size", headers=headers).status_code == status


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(1000, 200), (1001, 413), (100_000, 413)])
def test_a_body_is_whole_or_refused(url, chunked, size, status):
    body = b"x" * size
    reply = requests.post(f"{url}/size", data=iter([body]) if chunked else body)
    assert reply.status_code == status
    assert reply.text == ("1000" if status == 200 else "past the limit of 1,000 bytes\n")


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(10, 200), (2000, 413)])
def test_an_upload_is_whole_or_refused(url, chunked, size, status):
    form = requests.Request("POST", url, files={"file": b"x" * size}).prepare()
    reply = requests.post(
        f"{url}/upload",
        data=iter([form.body]) if chunked else form.body,
        headers={"Content-Type": form.headers["Content-Type"]},
    )
    assert reply.status_code == status


def test_refusals_are_plain_text(url):
    reply = requests.get(f"{url}/refuse")
    assert (reply.status_code, reply.text) == (400, "<b>: not an ontology\n")
    assert reply.headers["Content-Type"].startswith("text/plain")
    assert requests.get(f"{url}/none").status_code == 404
    assert requests.get(f"{url}/size").headers["Allow"] == "POST"


def test_a_port_in_use_is_said_in_words(url):
    with pytest.raises(ServiceError, match="in use"):
        Server(ROUTES, max_bytes=1, port=int(url.rpartition(":")[2]))


def test_the_port_is_free_again_afterwards():
    with Server(ROUTES, max_bytes=1) as server:
        assert requests.post(f"{server.url}/size").text == "0"
    socket.create_server(("127.0.0.1", int(server.url.rpartition(":")[2]))).close()
