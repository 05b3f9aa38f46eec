"""How many wrong rows `check` finds when 5% of a reference's partners are swapped for near ones.

    python -m benchmarks.planted_errors [MODEL]

The ranker is trained without any anatomy, unless the file of such a model is given.
"""

import sys
import warnings
from statistics import fmean

import numpy as np

from benchmarks.harness import print_table
from benchmarks.tracks import Case, cases, model_without
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.decisions import Decisions
from ontorank.curation.doubt import Doubts
from ontorank.learning.model import Model, load_model

PLANTED, READ, NEAREST, SEEDS = 0.05, 0.10, 5, 3


def measure(case: Case, model: Model) -> list[object]:
    near = Ranking(find_candidates(case.task, top=NEAREST), model, Decisions())
    order = np.argsort(-near.confidence, kind="stable")
    is_wrong = ~near.candidates.are_among(np.concatenate([case.right, case.doubted]))
    partners: dict[int, list[int]] = {}
    for source, target in near.candidates.pairs[order[is_wrong[order]]].tolist():
        partners.setdefault(source, []).append(target)
    open_rows = np.flatnonzero(np.isin(case.right[:, 0], list(partners)))

    def trial(seed: int, choices: int) -> tuple[float, float, float]:
        random, pairs = np.random.default_rng(seed), case.right.copy()
        planted = random.choice(open_rows, round(PLANTED * len(pairs)), replace=False)
        pairs[planted, 1] = [random.choice(partners[s][:choices]) for s in pairs[planted, 0]]
        ranking = Ranking(find_candidates(case.task, wanted=pairs), model, Decisions())
        doubts = Doubts.of(ranking, pairs)
        # Ties fall at random, since the order of the rows must give nothing away.
        most = np.lexsort((random.random(len(pairs)), -doubts.doubt))[: round(READ * len(pairs))]
        flagged = doubts.are_unlikely
        return (
            np.isin(planted, most).mean(),
            flagged[planted].mean(),
            np.delete(flagged, planted).mean(),
        )

    found, reported, false = np.mean([trial(seed, NEAREST) for seed in range(SEEDS)], axis=0)
    hardest = fmean(trial(seed, 1)[0] for seed in range(SEEDS))
    return [case.name, len(case.right), found, hardest, reported, false]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    ranker = load_model(sys.argv[1], "align") if sys.argv[1:] else model_without("anatomy")
    tasks = [*cases("anatomy"), *cases("largebio"), Case("life/zfa_uberon")]
    header = ["Reference", "Rows", "In the most doubted 10%", "The same, of the best wrong partner"]
    header += ["Planted rows reported", "Other rows reported"]
    print_table(header, (measure(case, ranker) for case in tasks))
