"""What 150 answers gain on Anatomy, the time per answer, and the weight of a large report.

    python -m benchmarks.review [quality] [speed]

The speed part needs `pip install playwright`, and `chromium` on the PATH.
"""

import shutil
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.harness import print_table
from benchmarks.tracks import Case, cases, model_without
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.alignment.ranking import Ranking, shipped_model
from ontorank.alignment.results import mappings
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.review.session import Review
from ontorank.evaluation.mappings import score_mappings
from ontorank.web.review_routes import MAX_REQUEST_BYTES, review_routes
from ontorank.web.server import Server

ANSWERS, SEEDS, TIMED_ANSWERS = 150, 5, 15


def quality(folder: Path) -> None:
    """The reference accepts or rejects the pair that it is shown, and never chooses another."""
    [case] = cases("anatomy")
    start = Ranking(case.candidates, model_without("anatomy"), Decisions())
    right = Decisions.of(case.task, case.reference.equivalences()).accepted

    def outcome(ranking: Ranking) -> tuple[int, float]:
        counts = score_mappings(mappings(ranking), case.reference)
        return counts.found + counts.expected - 2 * counts.correct, counts.f1

    def play(seed: int | None) -> tuple[int, float]:
        review, random = (
            Review(start, DecisionFile(folder / f"{seed}.tsv")),
            np.random.default_rng(seed),
        )
        for _ in range(ANSWERS):
            if seed is None:
                source, target = review.queue()[0][0].tolist()
            else:
                source, target = case.candidates.pairs[
                    random.choice(review.ranking.chosen)
                ].tolist()
            is_right = (source, target) in right
            review.decide({(source, target): Verdict.ACCEPTED if is_right else Verdict.REJECTED})
        return outcome(review.ranking)

    errors, f1 = outcome(start)
    queued, queued_f1 = play(None)
    drawn, drawn_f1 = zip(*map(play, range(SEEDS)), strict=True)
    removed = [errors - left for left in drawn]
    proposed = map(tuple, case.candidates.pairs[start.chosen].tolist())
    unlearned = ANSWERS * mean(pair not in right for pair in proposed)
    print_table(
        [f"Anatomy, {ANSWERS} answers", "Errors left", "Errors removed", "F1"],
        [
            ["before the review", errors, "", f1],
            ["on the review's queue", queued, errors - queued, queued_f1],
            [
                f"on proposed mappings at random, mean of {SEEDS} seeds",
                f"{mean(drawn):.1f}",
                f"{mean(removed):.1f} ({min(removed)} to {max(removed)})",
                mean(drawn_f1),
            ],
            [
                "the same with no learning, expected",
                f"{errors - unlearned:.1f}",
                f"{unlearned:.1f}",
                "",
            ],
        ],
    )
    ratio = (errors - queued) / max(mean(removed), unlearned)
    print(f"The queue removes {ratio:.1f} times as many as the better of the random rows.\n")


def speed(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    [anatomy], [go] = cases("anatomy"), cases("go")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        print_table(
            ["Review in Chromium", "Candidates", "From a key to the next case, median", "Slowest"],
            [_answer_times(page, case, folder) for case in (anatomy, go)],
        )
        _report_times(page, go, folder / "report.html")


def _answer_times(page: Any, case: Case, folder: Path) -> list[str]:
    ranking = Ranking(case.candidates, shipped_model(), Decisions())
    review = Review(ranking, DecisionFile(folder / f"{case.track}.tsv"))
    with Server(review_routes(review), max_bytes=MAX_REQUEST_BYTES) as server:
        page.goto(f"{server.url}/")
        page.wait_for_selector("#sides h2")
        times = [_in_page(page, "actions.accept()") for _ in range(TIMED_ANSWERS)]
    assert len(review.file.read()) == TIMED_ANSWERS
    return [case.name, f"{len(case.candidates):,}", f"{median(times):.2f} s", f"{max(times):.2f} s"]


def _report_times(page: Any, case: Case, path: Path) -> None:
    # Its equivalences alone are fewer than 40,000.
    links = mappings(Ranking(case.candidates, shipped_model(), Decisions()), with_subsumptions=True)
    times = {
        "Writing": _seconds(lambda: links.write(path)),
        "Opening": _seconds(lambda: (page.goto(path.as_uri()), page.wait_for_selector("#list td"))),
        "Sorting by label": _in_page(page, "document.querySelector('#list th button').click()"),
        "Searching": _in_page(page, "(byId('search').value = 'kinase', byId('search').oninput())"),
    }
    size = f"{path.stat().st_size / 1e6:.1f} MB"
    print_table(
        ["Mappings in the report", "Size", *times],
        [[f"{len(links):,}", size, *(f"{seconds:.2f} s" for seconds in times.values())]],
    )


def _in_page(page: Any, action: str) -> float:
    """Seconds until the action is done and the next frame is due."""
    script = f"async () => {{ await {action}; await new Promise(requestAnimationFrame) }}"
    return _seconds(lambda: page.evaluate(script))


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or ["quality", "speed"]:
            {"quality": quality, "speed": speed}[part](Path(scratch))
