from contextlib import contextmanager

import pytest
from rdflib import SKOS, Graph

import ontorank
from tests.browser import chromium, visiting
from tests.small_task import HOSTILE, write_small_task

pytestmark = pytest.mark.filterwarnings("ignore:repair dropped")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"

    @contextmanager
    def opened(links):
        links.write(path)
        with visiting(browser, path.as_uri()) as page:
            page.wait_for_selector("#list th")
            yield page

    with chromium() as browser:
        yield opened


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_small_task(tmp_path_factory.mktemp("task"))


def column(page, number):
    return page.locator(f"#list td:nth-child({number})").all_text_contents()


def test_it_shows_the_mapped_the_removed_and_the_unmatched(report, task):
    links = ontorank.align(*task)
    with report(links) as page:
        assert column(page, 1) == [link.subject_label for link in links]
        assert page.locator("#coverage td div").all_inner_texts() == ["6 of 8", "6 of 8"]
        page.click("text=Removed by repair 1")
        assert column(page, 1) == ["monitor"]
        assert "disjoint" in column(page, 4)[0]
        page.click("text=Unmatched in the source 2")
        assert column(page, 1) == ["monitor", "zeppelin"]
        page.click("text=Unmatched in the target 2")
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
        assert "one refers to the other" in page.inner_text(".details")


def test_a_row_opens_into_what_explain_says(report, task):
    why = ontorank.explain(*task, "camera")
    with report(ontorank.align(*task)) as page:
        page.locator("#list tr", has_text="imager").press("Enter")
        shown = page.inner_text(".details")
        assert "camera exact synonym" in shown
        assert "children: depth camera = depth camera" in shown
        assert f"{why.runner_up.source.label} = {why.runner_up.target.label} 0." in shown
        cells = page.locator(".shares span").all_inner_texts()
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
        assert page.locator("img").count() == 0


def test_search_sorting_paging_and_the_histogram(report):
    links = ontorank.align("humanoid-a", "humanoid-b", top=2)
    labels = [link.subject_label for link in links]
    with report(links) as page:
        assert page.title() == "Candidates from humanoid-a to humanoid-b"
        page.click("#next")
        assert column(page, 1) == labels[100:200]
        page.fill("#search", "VIDEO hb_0065")
        assert set(column(page, 2)) == {"video camera"}
        page.fill("#search", "")
        page.click("th >> text=Confidence")
        page.click("th >> text=Confidence")
        shown = list(map(float, column(page, 3)))
        assert shown == pytest.approx(sorted(links.scores, reverse=True)[:100], abs=0.006)
        bars = page.locator("#histogram button")
        counts = [int(bar.get_attribute("title").split()[0]) for bar in bars.all()]
        assert sum(counts) == len(links)
        bars.last.click()
        assert len(column(page, 3)) == counts[-1] == (links.scores >= 0.9495).sum()


def test_subsumptions_are_named_as_such(report):
    with report(ontorank.align("humanoid-a", "humanoid-b", subsumptions=True)) as page:
        page.click("th >> text=Status")
        assert column(page, 4)[0] == "broad match"


def test_ontologies_with_nothing_in_common(report, task, tmp_path):
    other = tmp_path / "other.ttl"
    other.write_text(
        "<http://example.org/o#has> a <http://www.w3.org/2002/07/owl#ObjectProperty> ."
    )
    with report(ontorank.align(task[0], other)) as page:
        assert page.inner_text("#range") == "No rows"
        page.click("text=Unmatched in the source 8")
        assert set(column(page, 2)) == {"none"}
