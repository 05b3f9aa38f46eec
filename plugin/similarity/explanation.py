"""Why two terms, genes or sets have their score, in the terms of the measure that gave it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.vectors.vertex import DIMENSIONS, column_names
from ontorank.paper.method import AngleMeasure, LineMeasure
from ontorank.similarity.measures.ancestor import BestAncestor, jiang_conrath, resnik
from ontorank.similarity.measures.best_match import BestMatch, Maximum
from ontorank.similarity.measures.common import NOTHING
from ontorank.similarity.measures.google_kl import GoogleKl
from ontorank.similarity.measures.learned import ROOT, Learned
from ontorank.similarity.measures.overlap import Cosine, Jaccard, Overlap, Wang
from ontorank.similarity.terms import TermSpace

MOST_ROWS = 10

_NO_ANCESTOR = "They have no common ancestor, and this measure looks at nothing else."
_GENE_FEATURES = {
    "bma": "best-match average by Lin",
    "bma-resnik": "best-match average by Resnik",
    "max-resnik": "best match by Resnik",
    "simgic": "information in common",
    "cover": "information in common, of the lesser gene's",
    "ancestors": "ancestors in common",
    "terms": "terms in common",
    "labels": "words of the terms' labels",
    "definitions": "words of the terms' definitions",
}


class ScoreExplanation(NamedTuple):
    """A sentence or two, a table of what counted most, and an ancestor to draw the paths to."""

    text: str
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str | int | float]] = ()
    ancestor: int = NOTHING  # a node of the hierarchy


class ScoreExplainer:
    """Explains one measure's scores. `members` are the labels of what genes or sets consist of."""

    def __init__(self, space: TermSpace, measure: Measure, members: Sequence[str]) -> None:
        self._space, self._measure, self._members = space, measure, members
        self._hierarchy, self._labels = space.taxonomy.hierarchy, space.ontology.labels

    def explain(self, first: int, second: int) -> ScoreExplanation:
        pair = np.array([first, second])
        match measure := self._measure:
            case BestAncestor():
                return self._best_ancestor(measure, pair)
            case Wang():
                return self._wang(measure, pair)
            case Overlap():
                return self._overlap(measure, pair)
            case Cosine():
                return self._cosine(measure, pair)
            case GoogleKl():
                return self._google_kl(measure, pair)
            case BestMatch():
                return self._best_matches(measure, pair)
            case Learned():
                return _learned(measure, pair)
            case LineMeasure():
                one, other = measure.values[pair]
                return ScoreExplanation(
                    f"The learned function gives them {one:.3f} and {other:.3f}. The score is 1 "
                    f"minus their difference over its range, {measure.span:.3f}."
                )
            case AngleMeasure():
                distance = 2 * (1 - measure.pairs(pair[:1], pair[1:])[0])
                return ScoreExplanation(
                    f"Scaled to length 1, their values under {measure.dimensions} learned "
                    f"functions lie {distance:.3f} apart. The score is 1 minus half of that."
                )
        return _textual_google_kl(measure, pair)

    def _best_ancestor(self, measure: BestAncestor, pair: Ints) -> ScoreExplanation:
        if (ancestor := self._ancestor(pair)) == NOTHING:
            return ScoreExplanation(_NO_ANCESTOR)
        is_depth = measure.values is not self._space.measures.information
        values = measure.values[[ancestor, *self._hierarchy.node_of[pair]]]
        shared, one, other = (f"{value:.{0 if is_depth else 2}f}" for value in values)
        formula = f"2 × {shared} / ({one} + {other})"
        if measure.formula is resnik:
            formula = "the ancestor's information content itself"
        elif measure.formula is jiang_conrath:
            formula = f"1 / (1 + {one} + {other} − 2 × {shared})"
        text = (
            f"Their best common ancestor has the {'depth' if is_depth else 'information content'} "
            f"{shared}, and they have {one} and {other}. The score is {formula}."
        )
        return ScoreExplanation(text, ancestor=ancestor)

    def _wang(self, measure: Wang, pair: Ints) -> ScoreExplanation:
        shares = measure.shares[self._hierarchy.node_of[pair]].toarray()
        if not len(common := np.flatnonzero(shares.all(axis=0))):
            return ScoreExplanation(_NO_ANCESTOR)
        text = (
            "An ancestor counts for a term by the product of the edges' weights on the best path "
            f"up to it. The {len(common):,} in common count for {shares[:, common].sum():.2f} of "
            f"the two terms' total of {shares.sum():.2f}."
        )
        best = common[_largest(shares[:, common].sum(axis=0))]
        rows = [(self._node_label(node), *shares[:, node]) for node in best.tolist()]
        headings = "Common ancestor", "For the first", "For the second"
        return ScoreExplanation(text, headings, rows, self._ancestor(pair))

    def _overlap(self, measure: Overlap, pair: Ints) -> ScoreExplanation:
        above = self._hierarchy.ancestors(measure.lowest[pair]).toarray() > 0
        if not len(common := np.flatnonzero(above.all(axis=0))):
            return ScoreExplanation(_NO_ANCESTOR)
        if isinstance(measure, Jaccard):
            text = (
                f"They have {len(common):,} ancestors in common, of {above.any(axis=0).sum():,} "
                "that either has. A term counts among its own."
            )
            return ScoreExplanation(text, ancestor=self._ancestor(pair))
        information = self._space.measures.information
        text = (
            f"Of their terms and those terms' ancestors, the {len(common):,} in common have an "
            f"information content of {information[common].sum():.2f}, out of "
            f"{information[above.any(axis=0)].sum():.2f} for all."
        )
        best = common[_largest(information[common])].tolist()
        rows = [(self._node_label(node), information[node]) for node in best]
        return ScoreExplanation(text, ("In common", "Information"), rows)

    def _cosine(self, measure: Cosine, pair: Ints) -> ScoreExplanation:
        products = measure.vectors[pair[:1]].multiply(measure.vectors[pair[1:]]).tocoo()
        columns, parts = measure.columns[products.col], products.data
        of_text = parts[columns < DIMENSIONS // 2].sum()
        text = (
            f"Words that their names, definitions and parents' names share give {of_text:.3f}, and "
            f"terms that lie a few steps above both give {parts.sum() - of_text:.3f}. Rare ones "
            "count most."
        )
        names = column_names(self._space.ontology, int(pair[0]))
        rows = [(names[columns[at]], parts[at]) for at in _largest(parts)]
        return ScoreExplanation(text, ("In common", "Adds"), rows)

    def _google_kl(self, measure: GoogleKl, pair: Ints) -> ScoreExplanation:
        parts = measure.parts(*pair.tolist())
        text = (
            f"Of {parts.genes:,} genes, {parts.hits[0]:,} are annotated to the first or below it, "
            f"{parts.hits[1]:,} to the second, and {parts.both:,} to both, so 1 minus the Google "
            f"distance is {parts.google:.3f}. By the KL distance, the other annotations of their "
            f"genes are alike to {parts.kl:.3f}. The score is the mean of the two."
        )
        for term, lender, scale in zip(pair.tolist(), parts.lenders, parts.scales, strict=True):
            if lender != self._hierarchy.node_of[term]:
                text += (
                    f" “{self._labels[term]}” has no genes and borrows those of "
                    f"“{self._node_label(lender)}”, which scales the score by {scale:.3f}."
                )
        return ScoreExplanation(text)

    def _best_matches(self, measure: BestMatch, pair: Ints) -> ScoreExplanation:
        one, other = (
            np.concatenate([part[[end]].indices for part in measure.parts]) for end in pair
        )
        scores = np.nan_to_num(measure.terms.block(one, other))
        forth, back = scores.max(axis=1), scores.max(axis=0)
        text = (
            f"The first has {len(one):,} member{'s' * (len(one) > 1)}, with a mean best match of "
            f"{forth.mean():.3f} in the second. The second has {len(other):,}, with "
            f"{back.mean():.3f} in the first. The score is the mean of the two."
        )
        if isinstance(measure, Maximum):
            text = f"The score is that of the best of {len(one):,} × {len(other):,} pairs."
        matches = {
            *enumerate(scores.argmax(axis=1)),
            *zip(scores.argmax(axis=0), range(len(other)), strict=True),
        }
        best = sorted(matches, key=lambda match: (-scores[match], match))[:MOST_ROWS]
        rows = [(self._members[one[a]], self._members[other[b]], scores[a, b]) for a, b in best]
        return ScoreExplanation(text, ("Of the first", "Of the second", "Score"), rows)

    def _ancestor(self, pair: Ints) -> int:
        ancestry = self._space.measures.ancestry_of(self._measure)
        return int(ancestry.ancestor(pair[:1], pair[1:])[0])

    def _node_label(self, node: int) -> str:
        return self._labels[np.argmax(self._hierarchy.node_of == node)]


def _learned(measure: Learned, pair: Ints) -> ScoreExplanation:
    model, values = measure.model, measure.features(pair[:1], pair[1:])
    names, row = list(values), np.concatenate([[], *values.values()])
    if model.weights is None:
        known = [(_in_words(names[at]), row[at]) for at in _largest(row)]
        return ScoreExplanation(
            "A kernel model combines these measures.", ("Measure", "Value"), known
        )
    adds = row * model.weights[[model.feature_names.index(name) for name in names]]
    text = (
        f"A model weighs other measures. They add up to {adds.sum():.3f}, which its calibration "
        "turns into the score."
    )
    rows = [(_in_words(names[at]), row[at], adds[at]) for at in _largest(np.abs(adds))]
    return ScoreExplanation(text, ("Measure", "Value", "Adds"), rows)


def _textual_google_kl(measure: Measure, pair: Ints) -> ScoreExplanation:
    from ontorank.similarity.measures.textual import TextualGoogleKl

    assert isinstance(measure, TextualGoogleKl)
    parts = measure.judge(pair[:1], pair[1:]).parts
    columns = {
        "hits_subject": "Texts with the first",
        "hits_object": "With the second",
        "hits_both": "With both",
        "ngd": "Google distance",
        "kl_normalised": "KL likeness",
    }
    rows = [
        (title, *(parts[f"{source}_{name}"][0] for name in columns))
        for source, title in (("ontology", "This ontology"), ("wordnet", "WordNet"))
        if f"{source}_ngd" in parts
    ]
    text = (
        "This measure compares their names, and not their places in the hierarchy. A model weighs "
        "how often the names occur together, and how alike the words around them are. A name that "
        "no text has is judged by its parts."
    )
    return ScoreExplanation(text, ("Source", *columns.values()), rows)


def _in_words(feature: str) -> str:
    kind, _, aspect = feature.removeprefix(ROOT).partition(" in ")
    words = _GENE_FEATURES.get(kind, kind) + f" in {aspect.replace('_', ' ')}" * bool(aspect)
    return f"{words} (square root)" if feature.startswith(ROOT) else words


def _largest(values: Floats) -> list[int]:
    """Return the positions of the largest positive values, in falling order."""
    order = np.argsort(-values, kind="stable")[:MOST_ROWS]
    return order[values[order] > 0].tolist()
