"""`ontorank review` as a process: its address, its file, and the command that it prints."""

import os
import re
import shlex
import stat
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import requests

from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.readers.locations import local_path
from tests.small_task import SOURCE_IRI, TARGET_IRI, write_small_task

CAMERAS = {"source": f"{SOURCE_IRI}C0001", "target": f"{TARGET_IRI}C0001"}


@contextmanager
def reviewing(folder, *words):
    command = [sys.executable, "-m", "ontorank", "review", *map(str, words)]
    # In place of a browser, a program that notes its argument.
    browser = f"""sh -c 'echo "$0" > {folder}/opened' %s"""
    options = {"cwd": folder, "env": os.environ | {"BROWSER": browser}, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\w+", said := process.stderr.readline())
            assert address, said
            yield address[0], process.stderr.readline()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    write_small_task(folder := tmp_path_factory.mktemp("task"))
    with reviewing(folder, "s.ttl", "t.ttl") as (url, _):
        yield url, folder


@pytest.mark.parametrize(
    ("method", "fields", "headers", "status"),
    [
        ("POST", CAMERAS, {"Origin": "http://example.org"}, 403),
        ("POST", CAMERAS, {"Host": "example.org"}, 403),
        ("GET", CAMERAS, {}, 405),
        ("POST", {}, {}, 400),
        ("POST", CAMERAS | {"target": "http://example.org/other#1"}, {}, 400),
        ("POST", {"pairs": "0 1"}, {}, 400),
        ("POST", {"pairs": "-1 9"}, {}, 400),
    ],
)
def test_a_refused_request_decides_nothing(running, method, fields, headers, status):
    url, folder = running
    reply = requests.request(method, f"{url}/accept", data=fields, headers=headers)
    assert reply.status_code == status
    assert not list(folder.glob("*.tsv"))


def test_nothing_is_read_or_decided_without_the_secret(running):
    url, folder = running
    for start in url.rpartition("/")[0], url[:-1], url[:-1] + "é":
        for path in "", "/", "/next", "/report", "/list", "/mappings.sssom.tsv":
            assert requests.get(start + path).status_code == 403
        assert requests.post(f"{start}/accept", CAMERAS).status_code == 403
    assert not list(folder.glob("*.tsv"))


def test_the_browser_gets_the_secret_from_a_private_file(running, visit):
    url, folder = running
    deadline = time.monotonic() + 30
    while not (folder / "opened").exists() or not (folder / "opened").read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    argument = (folder / "opened").read_text().strip()
    assert url.rpartition("/")[2] not in argument
    assert stat.S_IMODE(local_path(argument).parent.stat().st_mode) == 0o700
    with visit(argument, within=url) as tab:
        time.sleep(0.5)  # A script cannot run while one page gives way to the next.
        tab.wait("#sides h2")


def test_killing_the_server_loses_nothing_and_the_command_gives_the_download(tmp_path, cli):
    (inputs := tmp_path / "my files").mkdir()
    write_small_task(inputs)
    words = "my files/s.ttl", "my files/t.ttl", "--no-repair", "--min-confidence", "0.3"
    with reviewing(tmp_path, *words) as (url, _):
        requests.post(f"{url}/reject", CAMERAS).raise_for_status()
    with reviewing(tmp_path, *words) as (url, _):
        state = requests.get(f"{url}/next").json()
        assert state["rejected"] == 1
        for name in "mappings.sssom.tsv", "mappings.rdf", "mappings.ttl":
            (tmp_path / name).write_bytes(requests.get(f"{url}/{name}").content)
    program, *command = shlex.split(state["command"])
    assert (program, cli(*command).status) == ("ontorank", 0)  # from another folder
    pairs = set(read_mappings(command[-1]).pairs())
    assert (f"{SOURCE_IRI}C0004", f"{TARGET_IRI}C0004") in pairs  # which repair would remove
    assert tuple(CAMERAS.values()) not in pairs
    for download in tmp_path.glob("mappings.*"):
        assert set(read_mappings(download).pairs()) == pairs


def test_other_ontologies_of_the_same_names_get_a_file_of_their_own(tmp_path, cli):
    first = write_small_task(tmp_path)
    (tmp_path / "other").mkdir()
    others = [tmp_path / "other" / path.name for path in first]
    for path, other in zip(first, others, strict=True):
        other.write_text(path.read_text().replace("example.org", "example.com"))
    with reviewing(tmp_path, *first) as (url, _):
        requests.post(f"{url}/accept", CAMERAS).raise_for_status()
    before = (usual := tmp_path / "s-t.decisions.sssom.tsv").read_text()
    for rejected in 0, 1:
        with reviewing(tmp_path, *others) as (url, said):
            assert "s-t-2.decisions.sssom.tsv" in said and "--decisions" in said
            assert requests.get(f"{url}/next").json()["rejected"] == rejected
            pair = {side: iri.replace(".org", ".com") for side, iri in CAMERAS.items()}
            requests.post(f"{url}/reject", pair).raise_for_status()
    assert usual.read_text() == before
    status, _, err = cli("review", *others, "--decisions", usual)
    assert status == 1
    assert "maps other ontologies" in err and "--decisions" in err
