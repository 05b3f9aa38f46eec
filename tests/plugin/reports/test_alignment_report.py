from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from rdflib import SKOS, Graph

import ontorank
from ontorank.adapters.links import Link, Links, Predicate, Verdict
from tests.browser import NARROW, WIDE
from tests.small_task import HOSTILE, SOURCE_IRI, TARGET_IRI, write_small_task

pytestmark = pytest.mark.filterwarnings("ignore:repair dropped")


@pytest.fixture
def report(visit, tmp_path):
    @contextmanager
    def opened(links, size=WIDE):
        links.write(tmp_path / "report.html")
        with visit((tmp_path / "report.html").as_uri(), size) as tab:
            tab.wait("#list th")
            yield tab

    return opened


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_small_task(tmp_path_factory.mktemp("task"))


def column(page, number):
    return page.texts(f"#list tr:not(.details) td:nth-child({number})")


def test_it_shows_the_mapped_the_removed_and_the_unmatched(report, task):
    links = ontorank.align(*task)
    with report(links) as page:
        assert column(page, 1) == [link.subject_label for link in links]
        assert page.texts("#coverage td div") == ["6 of 8", "6 of 8"]
        page.click("#tabs button", "Removed by repair 1")
        assert column(page, 1) == ["monitor"]
        assert "disjoint" in column(page, 4)[0]
        page.click("#tabs button", "Unmatched in the source 2")
        assert column(page, 1) == ["monitor", "zeppelin"]
        page.click("#tabs button", "Unmatched in the target 2")
        assert column(page, 1) == ["monitor", "blimp hangar"]


def test_a_row_names_the_bridge_between_unlike_names(report):
    source, target = (
        Graph().parse(data=f"@prefix : <{SKOS}> . {facts} ; a :Concept .")
        for facts in (
            '<urn:a:1> :prefLabel "zorp" ; :exactMatch <urn:b:1>',
            '<urn:b:1> :prefLabel "blip"',
        )
    )
    with report(ontorank.align(source, target)) as page:
        page.click("#list tbody tr")
        assert "one refers to the other" in page.text(".details")


def test_a_row_opens_into_what_explain_says(report, task):
    why = ontorank.explain(*task, "camera")
    with report(ontorank.align(*task)) as page:
        page.click("#list tbody tr", "imager")
        shown = page.text(".details")
        assert "camera exact synonym" in shown
        assert "children: depth camera = depth camera" in shown
        assert f"{why.runner_up.source.label} = {why.runner_up.target.label} 0." in shown
        cells = page.texts(".shares span")
        points = {
            cells[at]: float(cells[at + 1].replace("−", "-")) for at in range(0, len(cells), 3)
        }
        expected = {s.meaning: s.points for s in why.shares if abs(s.points) > 0.005}
        assert points == pytest.approx(expected, abs=0.0051)


def test_labels_stay_text(report, task):
    with report(ontorank.align(*task)) as page:
        page.fill("#search", "onerror")
        assert column(page, 1) == [HOSTILE]
        page.click("#list td")
        assert page.texts("img") == []


def test_search_sorting_paging_and_the_histogram(report):
    links = ontorank.align("humanoid-a", "humanoid-b", top=2)
    labels = [link.subject_label for link in links]
    with report(links) as page:
        assert page.text("title") == "Candidates from humanoid-a to humanoid-b"
        page.click("#next")
        assert column(page, 1) == labels[100:200]
        page.fill("#search", "VIDEO hb_0065")
        assert set(column(page, 2)) == {"video camera"}
        page.fill("#search", "")
        page.click("th button", "Confidence")
        page.click("th button", "Confidence")
        shown = list(map(float, column(page, 3)))
        assert shown == pytest.approx(sorted(links.scores, reverse=True)[:100], abs=0.006)


def test_the_histogram_counts_scores_as_they_are_and_not_as_they_are_shown(report, task):
    links = ontorank.align(*task)
    scores = np.array([0.9499, 0.95, 1.0, *[0.4996] * (len(links) - 3)])
    with report(replace(links, scores=scores)) as page:
        for bar, count in (20, 2), (19, 1), (10, len(links) - 3):
            selector = f"#histogram button:nth-child({bar})"
            assert page.get(selector, "title").startswith(f"{count} from")
            page.click(selector)
            assert len(column(page, 1)) == count


def test_a_search_counts_its_hits_in_every_list(report, task):
    with report(ontorank.align(*task), NARROW) as page:
        page.fill("#search", "zeppelin")
        assert "Unmatched in the source 1 of 2" in page.texts("#tabs button")
        page.click("#elsewhere button", "in the source")
        assert column(page, 1) == ["zeppelin"]
        page.click("#list td")
        page.wait(".details p")
        assert page.fits()


def test_an_entity_whose_partner_was_rejected_says_so(report, task):
    pair = f"{SOURCE_IRI}C0001", Predicate.EXACT_MATCH, f"{TARGET_IRI}C0001"
    rejection = Link(*pair, 1.0, "", "", Verdict.REJECTED)
    examples = Links.from_rows([rejection], ontorank.align(*task).provenance)
    with report(ontorank.align(*task, examples=examples)) as page:
        for tab in "Rejected", "Unmatched in the source":
            page.click("#tabs button", tab)
            row = column(page, 1).index("camera")
            assert (column(page, 2)[row], column(page, 4)[row]) == (
                "imager",
                "a person rejected it",
            )


def test_subsumptions_are_named_as_such(report):
    with report(ontorank.align("humanoid-a", "humanoid-b", subsumptions=True)) as page:
        page.click("th button", "Status")
        assert column(page, 4)[0] == "broad match"


def test_ontologies_with_nothing_in_common(report, task, tmp_path):
    other = tmp_path / "other.ttl"
    other.write_text(
        "<http://example.org/o#has> a <http://www.w3.org/2002/07/owl#ObjectProperty> ."
    )
    with report(ontorank.align(task[0], other)) as page:
        assert page.text("#range") == "No rows"
        page.click("#tabs button", "Unmatched in the source 8")
        assert set(column(page, 2)) == {"none"}
        assert set(column(page, 4)) == {"the target has no classes and concepts to match"}
        page.click("#list tbody tr", "depth camera")
        page.wait(".details", "camera is unmatched too")
