import numpy as np
import pytest

import ontorank
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.adapters.mappings.read import read_mappings
from ontorank.alignment.aligner import rank
from ontorank.alignment.results import mappings
from ontorank.alignment.review.decisions import read_decisions
from ontorank.alignment.review.session import Review
from ontorank.ontologies import HUMANOID_REFERENCE

pytestmark = pytest.mark.filterwarnings("ignore:repair dropped")


@pytest.fixture(scope="module")
def ranking():
    return rank("humanoid-a", "humanoid-b")


@pytest.fixture
def review(ranking, tmp_path):
    return Review(ranking, DecisionFile(tmp_path / "decisions.tsv"))


def first(review):
    return tuple(review.queue()[0][0].tolist())


def play(review, answers):
    right = read_decisions(review.ranking.candidates.task, HUMANOID_REFERENCE).same.tolist()
    given = []
    for _ in range(answers):
        pair = first(review)
        verdict = Verdict.ACCEPTED if list(pair) in right else Verdict.REJECTED
        given.append(review.decide({pair: verdict}))
    return given


def errors(ranking):
    reference = read_mappings(HUMANOID_REFERENCE).equivalences()
    return len(set(mappings(ranking).pairs()) ^ set(reference.pairs()))


def test_the_queue_starts_with_doubtful_pairs_and_ends_with_sure_ones(review, ranking):
    pairs, doubt = review.queue()
    assert doubt[0] > 0.3
    assert (np.diff(doubt) <= 0).all()
    surest = ranking.candidates.pairs[ranking.chosen[0]]
    assert doubt[(pairs == surest).all(axis=1)] < 0.05


def test_answers_remove_errors_and_align_picks_them_up(review, ranking):
    play(review, 15)
    assert len(review.ranking.decisions) == 15
    assert errors(review.ranking) <= errors(ranking) - 5
    again = ontorank.align("humanoid-a", "humanoid-b", examples=review.file.path)
    assert set(again.pairs()) == set(mappings(review.ranking).pairs())


def test_an_answer_teaches_the_ranker_and_undo_makes_it_forget(review, ranking):
    pair, before = first(review), review.queue()[0]
    answer = review.decide({pair: Verdict.ACCEPTED})
    assert not np.array_equal(review.ranking.model.weights, ranking.model.weights)
    assert not np.array_equal(review.queue()[0], before[1:])
    review.undo(answer)
    assert np.array_equal(review.queue()[0], before)
    assert len(review.file.read()) == 0
    with pytest.raises(ontorank.OntorankError, match="undone already"):
        review.undo(answer)


def test_a_skipped_pair_leaves_the_queue_and_no_trace(review):
    pair = first(review)
    answer = review.skip(pair)
    assert list(pair) not in review.queue()[0].tolist()
    assert not review.file.path.exists()
    review.undo(answer)
    assert first(review) == pair


def test_two_reviews_see_each_other_and_undo_only_their_own(review, ranking):
    other = Review(ranking, DecisionFile(review.file.path))
    mine, theirs = map(tuple, review.queue()[0][:2].tolist())
    answer = review.decide({mine: Verdict.ACCEPTED})
    other.decide({theirs: Verdict.REJECTED})
    review.refresh()
    assert len(other.ranking.decisions) == len(review.ranking.decisions) == 2
    review.undo(answer)
    assert not review.ranking.decisions.accepted
    assert review.ranking.decisions.rejected == {theirs}


def test_undo_passes_over_a_row_that_someone_has_edited(review):
    earlier, later = play(review, 2)
    review.file.path.write_text(review.file.path.read_text().rstrip("\n") + "\tI agree\n")
    with pytest.raises(ontorank.OntorankError, match="edited since"):
        review.undo(later)
    review.undo(earlier)
    assert len(review.file.read()) == 1
    assert "I agree" in review.file.path.read_text()
