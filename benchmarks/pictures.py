"""The visual language model: how well it names held-out pictures, and how fast it learns.

python -m benchmarks.pictures
"""

import time
from itertools import combinations

import numpy as np
from PIL import Image

from benchmarks.harness import DATA, print_table
from ontorank.adapters.evidence.pictures.collection import find_pictures
from ontorank.adapters.evidence.pictures.pixels import read_views
from ontorank.adapters.evidence.pictures.visual_counts import TRIGRAMS, WORDS
from ontorank.adapters.numeric.arrays import Floats
from ontorank.relatedness.visual.katz import conditional_probabilities
from ontorank.relatedness.visual.models import visual_models
from ontorank.relatedness.visual.words import DETAIL, SIDE, trigrams, visual_words

IMAGES = DATA / "relatedness" / "images"
FOLDS = 5
ORDERS = {"unigrams": 1, "bigrams": 2, "trigrams": 3}


def fold_accuracies() -> dict[str, Floats]:
    """Each picture is named by the concept whose model, of the other folds, finds it likeliest."""
    by_concept: dict[str, list[np.ndarray]] = {}
    for picture in find_pictures([IMAGES]):
        for view in read_views(picture, DETAIL, SIDE):
            words = visual_words(view.grey, view.inside)
            by_concept.setdefault(view.concept, []).append(trigrams(words))
    accuracies = {name: np.zeros(FOLDS) for name in ORDERS}
    for fold in range(FOLDS):
        held_out = [
            (concept, codes)
            for concept, pictures in enumerate(by_concept.values())
            for codes in pictures[fold::FOLDS]
        ]
        counts = [
            np.bincount(
                np.concatenate([codes for i, codes in enumerate(pictures) if i % FOLDS != fold]),
                minlength=TRIGRAMS,
            )
            for pictures in by_concept.values()
        ]
        for name, order in ORDERS.items():
            tables = [table.reshape(-1, *[WORDS] * order).sum(axis=0) for table in counts]
            logs = np.column_stack([np.log(conditional_probabilities(t)).ravel() for t in tables])
            accuracies[name][fold] = np.mean(
                [logs[codes % WORDS**order].sum(axis=0).argmax() == c for c, codes in held_out]
            )
    return accuracies


def timings() -> list[tuple[str, float]]:
    paths = [picture.path for picture in find_pictures([IMAGES])]
    start = time.perf_counter()
    for path in paths:
        with Image.open(path) as image:
            image.load()
    decoded = time.perf_counter()
    models = visual_models([IMAGES])
    trained = time.perf_counter()
    concepts = [(name,) for name in models.counts]
    first, second = np.array(list(combinations(range(len(concepts)), 2))).T
    models.compare(concepts, first, second)
    return [
        (f"Pillow decoding {len(paths):,} pictures, for scale", decoded - start),
        (f"training {len(concepts)} models on them", trained - decoded),
        (f"KL between all {len(first)} pairs", time.perf_counter() - trained),
    ]


if __name__ == "__main__":
    print_table(
        ["Model", "Held-out accuracy", "Worst fold", "Best fold"],
        (
            [name, folds.mean(), folds.min(), folds.max()]
            for name, folds in fold_accuracies().items()
        ),
    )
    print_table(["Step", "Seconds"], timings())
