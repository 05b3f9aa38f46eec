import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests

from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.alignment.aligner import rank
from ontorank.alignment.review.session import Review
from ontorank.web.review_routes import MAX_REQUEST_BYTES, review_routes
from ontorank.web.server import Server
from tests.browser import chromium, visiting
from tests.small_task import HOSTILE, SOURCE_IRI, TARGET_IRI, write_small_task

CAMERAS = {"source": f"{SOURCE_IRI}C0001", "target": f"{TARGET_IRI}C0001"}


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_small_task(tmp_path_factory.mktemp("task"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def file(tmp_path):
    return DecisionFile(tmp_path / "s-t.decisions.sssom.tsv")


@pytest.fixture
def url(task, file):
    with Server(review_routes(Review(rank(*task), file)), max_bytes=MAX_REQUEST_BYTES) as server:
        yield server.url


@pytest.fixture
def page(browser, url):
    with visiting(browser, url) as page:
        press(page)
        yield page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def find(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)
    with page.expect_response("**/case?*"):
        page.keyboard.press("Enter")
    press(page)


def shown(page):
    return tuple(page.locator("#sides h2").all_text_contents())


def saved(file):
    return [(link.subject_label, link.object_label, link.verdict.name) for link in file.read()]


def test_accept_reject_skip_and_undo_from_the_keyboard(page, file):
    cases = []
    for key in "ars":
        cases.append(shown(page))
        press(page, key)
    assert len(set(cases)) == 3
    assert saved(file) == [(*cases[0], "ACCEPTED"), (*cases[1], "REJECTED")]
    assert "1 accepted · 1 rejected" in page.inner_text("#counts")
    for case in reversed(cases):
        press(page, "u")
        assert shown(page) == case
    assert saved(file) == []
    assert page.is_disabled("#undo")


def test_both_entities_are_described(page):
    find(page, "g", "camra")
    assert shown(page) == ("camera", "imager")
    cells = page.locator("#sides > div").all_inner_texts()
    assert cells[3:15] == [
        *("Synonyms", "–", "camera"),
        *("Definition", "It takes pictures.", "–"),
        *("Parents", "device", "device"),
        *("Children", *["depth camera · thermal camera"] * 2),
    ]


def test_choosing_another_from_the_list_or_by_search(page, file):
    find(page, "g", "camera")
    press(page, "ArrowDown")
    other = shown(page)
    press(page, "a")
    assert saved(file) == [("camera", "imager", "REJECTED"), (*other, "ACCEPTED")]
    press(page, "u")
    find(page, "/", "hangar")  # its letters are keys too, but not while searching
    assert saved(file) == []
    press(page, "a")
    assert saved(file) == [("camera", "imager", "REJECTED"), ("camera", "blimp hangar", "ACCEPTED")]
    find(page, "g", "camera")
    assert shown(page) == ("camera", "blimp hangar")
    find(page, "/", "imager")
    press(page, "a")  # a second partner, since the first is accepted
    assert saved(file)[2:] == [("camera", "imager", "ACCEPTED")]


def test_a_held_key_and_the_browsers_own_shortcuts_answer_nothing_more(page, file):
    press(page, "Control+a")
    for _ in range(3):
        page.keyboard.down("a")
        press(page)
    assert len(saved(file)) == 1


def test_labels_stay_text(page, file):
    find(page, "g", "onerror")
    assert shown(page) == (HOSTILE, HOSTILE)
    press(page, "a")
    assert HOSTILE in page.text_content("#message")
    assert page.locator("img").count() == 0
    assert saved(file) == [(HOSTILE, HOSTILE, "ACCEPTED")]


def test_an_answer_that_cannot_be_saved_is_not_confirmed(page, file):
    case = shown(page)
    file.path.write_text("something else")
    press(page, "a")
    assert page.inner_text("#message").startswith("Not confirmed")
    assert shown(page) == case


def test_the_end_of_the_queue(page):
    while page.is_enabled("#skip"):
        press(page, "s")
    assert page.is_visible("#done")
    press(page, "a")
    press(page, "u")
    assert page.is_visible("#case")


@pytest.mark.parametrize(
    ("method", "fields", "headers", "status"),
    [
        ("POST", CAMERAS, {"Origin": "http://example.org"}, 403),
        ("POST", CAMERAS, {"Host": "example.org"}, 403),
        ("GET", CAMERAS, {}, 405),
        ("POST", {}, {}, 400),
        ("POST", CAMERAS | {"target": "http://example.org/other#1"}, {}, 400),
    ],
)
def test_a_refused_request_decides_nothing(url, file, method, fields, headers, status):
    reply = requests.request(method, f"{url}/accept", data=fields, headers=headers)
    assert reply.status_code == status
    assert not file.path.exists()


def test_the_report_follows_the_answers(url):
    requests.post(f"{url}/accept", CAMERAS)
    assert "1 of them given as examples" in requests.get(f"{url}/report").text


@contextmanager
def reviewing(task, folder):
    command = [sys.executable, "-m", "ontorank", "review", *task]
    # In place of a browser, a program that does nothing.
    options = {"cwd": folder, "env": os.environ | {"BROWSER": "true"}, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", said := process.stderr.readline())
            assert address, said
            yield address[0]
        finally:
            process.kill()


def test_killing_the_server_loses_nothing(task, file, cli):
    with reviewing(task, file.path.parent) as url:
        requests.post(f"{url}/reject", CAMERAS).raise_for_status()
    assert saved(file) == [("camera", "imager", "REJECTED")]
    with reviewing(task, file.path.parent) as url:
        assert requests.get(f"{url}/next").json()["rejected"] == 1
    assert "camera\timager" in cli("align", *task).out
    assert "\tcamera\timager" not in cli("align", *task, "--examples", file.path).out


def test_decisions_about_other_ontologies_are_refused(cli, url, file):
    requests.post(f"{url}/accept", CAMERAS)
    status, _, err = cli("review", "humanoid-a", "humanoid-b", "--decisions", file.path)
    assert status == 1
    assert "maps other ontologies" in err
