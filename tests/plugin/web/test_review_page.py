"""The review's page, used by keyboard and mouse in real browsers."""

import pytest
import requests

from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.alignment.aligner import rank
from ontorank.alignment.review.session import Review
from ontorank.web.review_routes import MAX_REQUEST_BYTES, review_routes
from ontorank.web.server import Server
from tests.browser import NARROW
from tests.small_task import HOSTILE, write_small_task


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    return rank(*write_small_task(tmp_path_factory.mktemp("task")))


@pytest.fixture
def file(tmp_path):
    return DecisionFile(tmp_path / "s-t.decisions.sssom.tsv")


@pytest.fixture
def url(ranking, file):
    routes = review_routes(Review(ranking, file), lambda: "the whole command")
    with Server(routes, max_bytes=MAX_REQUEST_BYTES, private=True) as server:
        yield server.url


@pytest.fixture
def tab(visit, url):
    with visit(url) as tab:
        press(tab)
        yield tab


def press(tab, *keys):
    """Press each key once the page has settled, and wait for it to settle again."""
    for key in keys:
        tab.wait("body[aria-busy=false]")
        tab.press(key)
    tab.wait("body[aria-busy=false]")


def click(tab, selector, text=None):
    tab.click(selector, text)
    press(tab)


def find(tab, key, text):
    tab.press(key, *text, "Enter")
    tab.wait("#finder:not([open])")
    press(tab)


def shown(tab):
    return tuple(tab.texts("#sides h2"))


def saved(file):
    return [(link.subject_label, link.object_label, link.verdict.name) for link in file.read()]


def test_accept_reject_skip_and_undo_from_the_keyboard(tab, file):
    cases = []
    for key in "ars":
        cases.append(shown(tab))
        press(tab, key)
    assert len(set(cases)) == 3
    assert saved(file) == [(*cases[0], "ACCEPTED"), (*cases[1], "REJECTED")]
    assert "1 accepted · 1 rejected" in tab.text("#counts")
    tab.reload()
    for case, verb in zip(cases[::-1], ("skipped", "rejected", "accepted"), strict=True):
        press(tab, "u")
        assert shown(tab) == case
        assert tab.text("#message") == f"Undone: {verb} {case[0]} = {case[1]}"
    assert saved(file) == []
    assert tab.get("#undo", "disabled")


def test_both_entities_are_described_and_labels_stay_text(tab, file):
    find(tab, "g", "camra")
    assert shown(tab) == ("camera", "imager")
    assert tab.texts("#sides > div")[3:15] == [
        *("Synonyms", "–", "camera"),
        *("Definition", "It takes pictures.", "–"),
        *("Parents", "device", "device"),
        *("Children", *["depth camera · thermal camera"] * 2),
    ]
    find(tab, "g", "onerror")
    assert shown(tab) == (HOSTILE, HOSTILE)
    press(tab, "a")
    assert HOSTILE in tab.text("#message")
    press(tab, "l")
    tab.fill("#status", "accepted")
    assert tab.texts("#list td bdi") == [HOSTILE, HOSTILE]
    assert tab.texts("img") == []
    assert saved(file) == [(HOSTILE, HOSTILE, "ACCEPTED")]


def test_choosing_another_by_search(tab, file):
    find(tab, "g", "camera")
    find(tab, "/", "hangar")  # its letters are keys too, but not while searching
    assert saved(file) == []
    press(tab, "a")
    assert saved(file) == [("camera", "imager", "REJECTED"), ("camera", "blimp hangar", "ACCEPTED")]
    find(tab, "g", "camera")
    assert shown(tab) == ("camera", "blimp hangar")
    find(tab, "/", "imager")
    press(tab, "a")  # a second partner, since the first is accepted
    assert saved(file)[2:] == [("camera", "imager", "ACCEPTED")]


def test_the_search_is_for_the_source_that_is_shown_and_closes_by_mouse(tab, file):
    find(tab, "g", "camera")
    while shown(tab)[0] == "camera":
        before = shown(tab)
        press(tab, "ArrowDown")
        assert shown(tab) != before
    source = shown(tab)[0]
    for close in lambda: tab.click("#cancel"), lambda: tab.click_at(5, 5):
        tab.click("#another")
        assert f"“{source}”" in tab.get("#search", "placeholder")
        close()
        assert not tab.get("#finder", "open")
    find(tab, "/", "hangar")
    press(tab, "a")
    assert saved(file) == [(source, "blimp hangar", "ACCEPTED")]  # no rival of the first pair


def test_a_double_click_a_held_key_and_the_browsers_shortcuts_answer_once(tab, file):
    press(tab, "Control+a")
    # The second click is timed in the page, since a busy machine would stretch a pause here.
    tab.run("""const button = document.getElementById("accept");
        const again = () => { button.click(); document.title = "clicked twice" };
        button.addEventListener("click", () => setTimeout(again, 250), { once: true })""")
    tab.click("#accept")
    tab.wait("title", "clicked twice")
    press(tab)
    tab.run("""const held = new KeyboardEvent("keydown", { key: "a", repeat: true, bubbles: true });
        document.body.dispatchEvent(held)""")
    press(tab)
    assert len(saved(file)) == 1
    click(tab, "#accept")
    assert len(saved(file)) == 2


def test_each_tab_undoes_its_own_answer_and_overrides_none_unawares(visit, url, tab, file):
    with visit(url) as other:
        press(other)
        first = shown(tab)
        press(tab, "a")
        press(other, "r")
        assert f"has accepted {first[0]} = {first[1]}" in other.text("#message.failed")
        assert saved(file) == [(*first, "ACCEPTED")]
        press(other, "s", "r", "r")
        theirs = saved(file)[1:]
        press(tab, "u")
        assert tab.text("#message") == f"Undone: accepted {first[0]} = {first[1]}"
        assert (saved(file), len(theirs)) == (theirs, 2)
        assert tab.get("#undo", "disabled")


def test_an_answer_says_which_other_mappings_it_drops(tab):
    find(tab, "g", "monitor")
    assert tab.text("#options .badge") == "removed by repair"
    press(tab, "a")
    assert "dropped" in tab.text("#effects.costly summary")
    assert tab.is_on_screen("#effects summary")
    assert any("disjoint" in line for line in tab.texts("#effects li"))
    for name in "device", "person":  # which cannot both hold beside it
        assert not tab.texts("#message.failed")
        find(tab, "g", name)
        press(tab, "a")
    assert "With the other accepted mappings, “monitor” would be" in tab.text("#message.failed")


def test_a_rejection_is_shown_again_and_can_be_changed(tab, file):
    find(tab, "g", "camera")
    press(tab, "r")
    find(tab, "g", "camera")
    assert shown(tab) == ("camera", "imager")
    assert tab.text("#decided") == "This pair is rejected. Accept changes that."
    press(tab, "a")
    assert saved(file)[-1] == ("camera", "imager", "ACCEPTED")


def test_on_a_phone_the_reply_and_the_next_pair_come_into_view(visit, url, file):
    with visit(url, NARROW) as tab:
        press(tab)
        find(tab, "g", "camera")
        tab.click("#options button:last-child")
        tab.run("scrollTo(0, 9999)")
        case, before = shown(tab), tab.run("return scrollY")
        file.path.write_text("something else")
        tab.run("document.getElementById('accept').click()")
        press(tab)
        assert tab.text("#message").startswith("Not confirmed")
        assert tab.is_on_screen("#message") and shown(tab) == case and before > 0
        file.path.unlink()
        press(tab, "a")
        assert tab.text("#message").startswith("Saved")
        assert tab.is_on_screen("#message") and tab.is_on_screen("#sides h2") and tab.fits()
        press(tab, "l")
        assert tab.fits()


def test_the_list_filters_and_answers_for_a_selection_with_one_undo(tab, file):
    click(tab, "#switch")
    proposed = tab.texts("#list td:first-child")
    tab.fill("#names", "same synonym")
    assert tab.texts("#list td:first-child") == ["camera"]
    tab.click("#list td:nth-child(3)")
    tab.wait(".details", "exact synonym")
    tab.click("#list input")
    tab.fill("#names", "same label")
    assert tab.get("#accept", "disabled")  # what is hidden is not selected
    tab.fill("#most", "0")
    assert tab.text("#range") == "No rows"
    tab.fill("#most", "")
    tab.click("#all")
    tab.click("#list input")
    chosen = tab.texts("#list td:first-child")[1:]
    click(tab, "#accept", f"Accept {len(chosen)}")
    assert [(source, verdict) for source, _, verdict in saved(file)] == [
        (c, "ACCEPTED") for c in chosen
    ]
    assert tab.text("#message") == f"Saved: accepted {len(chosen)} pairs"
    click(tab, "#undo")
    tab.fill("#names", "")
    assert (saved(file), tab.texts("#list td:first-child")) == ([], proposed)


def test_the_end_of_the_queue_offers_the_mappings_and_the_command(tab):
    while not tab.get("#skip", "disabled"):
        press(tab, "s")
    assert tab.is_visible("#done") and tab.is_on_screen("#command")
    assert tab.text("#command") == "the whole command"
    assert "\timager\t" in requests.get(tab.get("#finish a", "href")).text
    press(tab, "a", "u")
    assert tab.is_visible("#case")
