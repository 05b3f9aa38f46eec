"""Relatedness against people's ratings, the second paper's three experiments, and speed.

    python -m benchmarks.relatedness [quality] [paper] [speed] [lists] [growth]

Needs the `embeddings` extra. Without a name, the first three parts run.
"""

import lzma
import statistics
import sys
import tempfile
import timeit
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import fts5_peer
from benchmarks.harness import DATA, ONTORANK, print_table, run_once, side_by_side
from benchmarks.rated_pairs import (
    EMBEDDINGS,
    LIFE_SCIENCES,
    WIKIPEDIA,
    Rated,
    model_labelled,
    rated,
    score,
    scorer_with,
    wikipedia_index,
)
from benchmarks.rebuild_relatedness import men_examples
from benchmarks.wu_palmer import senses, wu_palmer
from ontorank.adapters.evidence.corpus.index import open_corpus
from ontorank.adapters.numeric.arrays import Floats, numbered
from ontorank.adapters.numeric.correlation import pearson, spearman
from ontorank.adapters.readers.load import load
from ontorank.evaluation.ratings import compat
from ontorank.learning.training import train
from ontorank.relatedness.entities import EntityComparison, most_related_within, topics
from ontorank.relatedness.scorer import ConceptComparison, Scorer

IMAGES = DATA / "relatedness" / "images"
GO = max((DATA / "go").glob("go-basic-*.obo*"), default=Path())
SOMA = DATA / "robots" / "soma" / "SOMA-ALL.owl"
FOLDS, SHUFFLES = 3, 3
TABLE_2 = [
    ("bird", "woodland", 0.4706, 0.4578),
    ("coast", "forest", 0.6154, 0.6223),
    ("mountain", "shore", 0.7692, 0.7367),
    ("forest", "park", 0.6667, 0.5899),
]


@cache
def scorers() -> dict[str, Scorer]:
    corpus = wikipedia_index()
    return {
        "built in": Scorer(),
        "with the name encoder": scorer_with(embeddings="builtin"),
        "with the life-science ontologies": scorer_with(corpus=LIFE_SCIENCES),
        "with the Wikipedia corpus": scorer_with(corpus=corpus),
        "with embeddings too": scorer_with(corpus=corpus, embeddings=EMBEDDINGS),
        "the paper's method, Wikipedia": scorer_with(corpus=corpus, method="paper"),
    }


def all_scores(pairs: Rated) -> Iterator[tuple[str, Floats]]:
    yield "Wu-Palmer", np.array(list(map(wu_palmer, pairs.first, pairs.second)))
    for name, scorer in scorers().items():
        yield name, score(scorer, pairs.first, pairs.second)


def agreement(measure: Any, scores: Floats, ratings: Floats) -> str:
    """On the pairs that have a score, and how many those are if not all."""
    scored = np.isfinite(scores)
    coverage = "" if scored.all() else f" ({scored.sum()} pairs)"
    return f"{measure(scores[scored], ratings[scored]):.3f}{coverage}" if scored.any() else "none"


def held_out_men(name: str, scores: Floats) -> float:
    """The mean Spearman of folds, each scored by a model whose pairs share no word with it."""
    men, scorer = rated("men3000"), scorers().get(name)
    concepts, numbers = Scorer().concepts(men.first + men.second)
    ends = numbers.reshape(2, -1)
    is_learned = scorer is not None and not scorer.is_paper
    comparison = ConceptComparison(scorer, concepts) if is_learned else None
    figures, shipped = [], scorer and scorer.model
    for seed in range(SHUFFLES):
        fold_of = np.random.default_rng(seed).permutation(len(concepts))[ends] % FOLDS
        for fold in range(FOLDS):
            if comparison:
                scorer.model = train(men_examples().take((fold_of != fold).all(axis=0)))
                scores = comparison.judge(*ends).scores
            tested = (fold_of == fold).all(axis=0) & np.isfinite(scores)
            figures.append(spearman(scores[tested], men.ratings[tested]))
    if comparison:
        scorer.model = shipped
    return statistics.mean(figures)


def quality() -> None:
    sets = {"WordSim-353": rated("ws353"), "RG-65": rated("rg65"), "MayoSRS": rated("mayosrs")}
    rows = {name: [held_out_men(name, scores)] for name, scores in all_scores(rated("men3000"))}
    for pairs in sets.values():
        for name, scores in all_scores(pairs):
            rows[name].append(agreement(spearman, scores, pairs.ratings))
    header = [f"{name}, {len(pairs.first)} pairs" for name, pairs in sets.items()]
    print_table(
        ["Spearman", "MEN, folds that share no word", *header],
        ([name, *row] for name, row in rows.items()),
    )
    chosen_on = {name: model_labelled(name) for name in ("clinical", "phrases")}
    print_table(
        ["Spearman, model-labelled pairs on which constants were chosen", *chosen_on],
        (
            [name, *(agreement(spearman, score(s, *p[:2]), p.ratings) for p in chosen_on.values())]
            for name, s in scorers().items()
        ),
    )
    coverage = []
    for name, path in {"GO": GO, "SOMA": SOMA}.items():
        ontology = load(path)
        labels = ontology.labels[topics(ontology)].tolist()
        scores = score(Scorer(), labels, ["thing"] * len(labels))
        coverage.append([name, f"{len(labels):,}", f"{np.isfinite(scores).mean():.1%}"])
    print_table(["Ontology", "Labels", "Scored by the built-in source"], coverage)


def paper() -> None:
    first, second, theirs, sims = map(list, zip(*TABLE_2, strict=True))
    rows = [["Wu-Palmer, as the paper has it", *theirs], ["the paper's own figure", *sims]]
    rows += [[name, *scores] for name, scores in all_scores(Rated(first, second, np.zeros(4)))]
    print_table(["Table 2", *map("{}–{}".format, first, second)], rows)

    parts = [rated("ws353"), rated("rg65"), rated("mayosrs")]
    first, second, ratings = (np.concatenate(column) for column in zip(*parts, strict=True))
    pool = Rated(first.tolist(), second.tolist(), ratings)
    meanings = [(senses(a), senses(b)) for a, b in zip(pool.first, pool.second, strict=True)]
    listed = np.array([bool(a and b) for a, b in meanings])
    synonyms = np.array([bool(set(a) & set(b)) for a, b in meanings])
    ambiguous = np.array([min(len(a), len(b)) >= 3 for a, b in meanings])
    groups = {
        "1. in WordNet": listed,
        "2. synonyms": synonyms,
        "2. several senses": ambiguous & ~synonyms,
        "3. not in WordNet": ~listed,
    }
    scored = dict(all_scores(pool))
    # Compat divides by the rating, so low ratings would swamp it.
    for title, measure, least in (
        ("Pearson", pearson, 0),
        ("Compat, rated 0.5 or more", compat, 0.5),
    ):
        chosen = {name: rows & (pool.ratings >= least) for name, rows in groups.items()}
        print_table(
            [title, *(f"{name}, {rows.sum()} pairs" for name, rows in chosen.items())],
            (
                [name, *(agreement(measure, scores[r], pool.ratings[r]) for r in chosen.values())]
                for name, scores in scored.items()
            ),
        )
    bmw = all_scores(Rated(["bmw"], ["car"], np.zeros(1)))
    print_table(["Rated 0.723; the paper has 0.684", "bmw–car"], ([n, *s] for n, s in bmw))
    pictures()


def pictures() -> None:
    men, corpus = rated("men3000"), wikipedia_index()
    shown = {folder.name for folder in IMAGES.iterdir()}
    pairs = men.where([pair <= shown for pair in men.unordered()])
    weights, rows = (0, 0.25, 0.5, 1), []
    for name, options in {
        "built in": {},
        "with the Wikipedia corpus": {"corpus": corpus},
        "the paper's method, Wikipedia": {"corpus": corpus, "method": "paper"},
    }.items():
        text, seen = (
            score(scorer_with(images=IMAGES, visual_weight=weight, **options), *pairs[:2])
            for weight in (0, 1)
        )
        rows.append([name, *(spearman((1 - w) * text + w * seen, pairs.ratings) for w in weights)])
    title = f"Spearman on the {len(pairs.first)} pictured pairs of MEN"
    print_table([title, *(f"pictures weigh {weight}" for weight in weights)], rows)

    # So few are rated that the score from text stands in for people on the other pairs.
    first, second = zip(*combinations(sorted(shown), 2), strict=True)
    text = score(scorers()["with embeddings too"], first, second)
    seen = score(scorer_with(images=IMAGES, visual_weight=1), first, second)
    row = [f"all {len(text)} pictured pairs", spearman(seen, text)]
    print_table(["Pairs", "Spearman of the pictures' score with the text's"], [row])


def speed() -> None:
    men = rated("men3000")
    with tempfile.TemporaryDirectory() as folder:
        index, database = Path(folder, "index"), Path(folder, "fts5.db")
        indexing = side_by_side(
            {
                "ours": [ONTORANK, "index", WIKIPEDIA, "-o", index],
                "peer": [sys.executable, "-m", "benchmarks.fts5_peer", WIKIPEDIA, database],
            }
        )

        def count() -> None:
            words, numbers = numbered(men.first + men.second)
            concepts = [(word,) for word in words]
            source = open_corpus([index])
            source.hits(concepts)
            source.joint_hits(concepts, *numbers.reshape(2, -1))

        ours, theirs = (
            min(timeit.repeat(job, number=1, repeat=5))
            for job in (count, lambda: fts5_peer.counts(database, men.first, men.second))
        )
        sizes = [f"{path.stat().st_size / 1e6:.0f} MB" for path in (index, database)]
    start = side_by_side(
        {
            "ours": [ONTORANK, "relate", "coast", "forest"],
            "peer": [sys.executable, "-c", "import sklearn"],
        },
        repeats=5,
    )

    def compared(costs: dict[str, Any]) -> list[str]:
        return [*map(str, costs.values()), f"{costs['peer'].seconds / costs['ours'].seconds:.1f}x"]

    print_table(
        ["Job", "Peer", "ontorank", "The peer", "Speed-up"],
        [
            ["index the Wikipedia corpus", "SQLite FTS5", *compared(indexing)],
            ["size of that index", "SQLite FTS5", *sizes, ""],
            ["counts for 3,000 pairs", "SQLite FTS5", ours, theirs, f"{theirs / ours:.1f}x"],
            ["`relate coast forest`", "`import sklearn`", *compared(start)],
        ],
    )
    top = run_once([ONTORANK, "relate", "--ontology", GO, "--top", 5])
    print_table(["Job", "ontorank"], [["the 5 most related terms of every GO term", top]])


def lists() -> None:
    """Lists from shortlists and from retrieval against exact ones, for a sample of terms."""
    go = load(GO)
    terms, scorer = topics(go), Scorer([go])
    sample = np.sort(np.random.default_rng(1).choice(terms, 50, replace=False))
    compared = EntityComparison(go, sample, go, terms, scorer)
    scores = (compared.judge(np.full(len(terms), t), terms).scores[terms != t] for t in sample)
    exact = np.array([np.sort(np.nan_to_num(row))[-5:] for row in scores])
    ways = {
        "a few terms, from shortlists": most_related_within(go, sample, terms, scorer, 5),
        "every term, by retrieval": compared.most_related(5),
    }
    rows = []
    for way, (subjects, _, found) in ways.items():
        reached = found.scores >= exact[np.searchsorted(sample, subjects), 0]
        rows.append([way, reached.sum() / exact.size, exact.mean(), found.scores.mean()])
    header = ["Of the exact five, found", "Mean score, exact", "Mean score, listed"]
    print_table([f"`--top 5`, on {len(sample)} terms of GO", *header], rows)


def growth() -> None:
    """Each copy of the corpus has its letters shifted, so that its words are new."""
    text, letters = lzma.decompress(WIKIPEDIA.read_bytes()), b"acdghijklmopqsvwyz"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for copy in range(10):
            shifted = bytes.maketrans(letters, letters[copy:] + letters[:copy])
            plain = text.replace(b"\\n", b"\n").replace(b"\\", b"")
            (corpus / f"{copy}.txt").write_bytes(b"\n.\n" + plain.translate(shifted))
            if copy in (0, 9):
                cost = run_once([ONTORANK, "index", corpus, "-o", Path(folder, "index")])
                rows.append([f"{(copy + 1) * len(plain) / 1e6:,.0f} MB", cost])
    print_table(["Text", "`ontorank index`"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quality, paper, speed, lists, growth)}
    for chosen in sys.argv[1:] or ["quality", "paper", "speed"]:
        parts[chosen]()
