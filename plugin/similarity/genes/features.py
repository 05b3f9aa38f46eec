"""The features of the learned measure of genes.

Each is a share of what two genes have in common. None counts a gene's annotations.
"""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.sparse import (
    column_counts,
    from_entries,
    present,
    unit_rows,
    weigh_columns,
)
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.text.idf import idf
from ontorank.adapters.text.tokens import stems, tokenize
from ontorank.learning.model import Model, load_model
from ontorank.similarity.genes.term_sets import TermSets, for_genes
from ontorank.similarity.measures.best_match import BestMatch, Maximum
from ontorank.similarity.measures.learned import ROOT, Learned
from ontorank.similarity.measures.overlap import Cosine, Cover
from ontorank.similarity.taxonomy import GO_ASPECTS

SHIPPED_GENE_MODEL = Path(__file__).with_name("genes.json")


def _words(genes: TermSets, with_definitions: bool) -> csr_array:
    """Return a 0/1 matrix of genes by the word stems in their terms' texts."""
    ontology = genes.space.ontology
    is_used = column_counts(genes.terms) > 0
    owners = np.flatnonzero(is_used)
    texts = ontology.labels[owners].tolist()
    if with_definitions:
        defined = is_used[ontology.definitions.owner]
        owners = np.concatenate([owners, ontology.definitions.owner[defined]])
        texts += ontology.definitions.text[defined].tolist()
    tokens = tokenize(texts)
    known, stem_of = numbered(stems(tokens.vocabulary))
    shape = len(ontology), len(known)
    of_terms = from_entries(owners[tokens.text_numbers], stem_of[tokens.ids], shape)
    return present(genes.terms @ of_terms)


def _idf_cosine(uses: csr_array) -> Cosine:
    genes = int(np.count_nonzero(np.diff(uses.indptr)))
    weights = idf(column_counts(uses) + 0.5, genes + 1, smooth=False)
    return Cosine(unit_rows(weigh_columns(uses, weights)))


def _ancestor_cosine(genes: TermSets) -> Cosine:
    ancestors = genes.space.taxonomy.hierarchy.ancestors(genes.lowest)
    return Cosine(unit_rows(weigh_columns(ancestors, genes.space.measures.information)))


FEATURES: dict[str, Callable[[TermSets], Measure]] = {
    "bma": lambda genes: genes.measure("bma"),
    "bma-resnik": lambda genes: BestMatch(
        genes.space.measures.feature("resnik"), genes.by_partition
    ),
    "max-resnik": lambda genes: Maximum(genes.space.measures.feature("resnik"), genes.by_partition),
    "simgic": lambda genes: genes.measure("simgic"),
    "cover": lambda genes: Cover(
        genes.space.taxonomy.hierarchy, genes.lowest, genes.space.measures.information
    ),
    "ancestors": _ancestor_cosine,
    "terms": lambda genes: _idf_cosine(genes.terms),
    "labels": lambda genes: _idf_cosine(_words(genes, with_definitions=False)),
    "definitions": lambda genes: _idf_cosine(_words(genes, with_definitions=True)),
}


def feature_names(aspects: Iterable[str] = ()) -> list[str]:
    """List each feature over all terms and in each of the aspects, and their square roots."""
    names = [*FEATURES, *(f"{name} in {aspect}" for aspect in aspects for name in FEATURES)]
    return names + [ROOT + name for name in names]


def gene_features(genes: TermSets) -> Callable[[str], Measure]:
    """Return a function from a feature's name to its measure."""
    in_aspect = cache(lambda aspect: TermSets(genes.space, aspect))

    @cache
    def feature(name: str) -> Measure:
        kind, _, aspect = name.partition(" in ")
        if not aspect:
            return for_genes(FEATURES[kind](genes))
        narrow = in_aspect(aspect)
        return for_genes(_InAspect(FEATURES[kind](narrow), narrow.has_terms, feature(kind)))

    return feature


def learned_genes(genes: TermSets, source: PathLike | Model | None) -> Learned:
    model = load_model(source or SHIPPED_GENE_MODEL, "genes", feature_names(GO_ASPECTS))
    return Learned(model, gene_features(genes))


class _InAspect(Measure):
    """A feature within one aspect.

    Where a gene has no term in it, the score over all terms is used, since a 0 would only tell the
    model that the gene is little studied.
    """

    def __init__(self, narrow: Measure, has_terms: Bools, overall: Measure) -> None:
        self._narrow, self._has_terms, self._overall = narrow, has_terms, overall
        self.pairs_per_block = narrow.pairs_per_block

    def pairs(self, first: Ints, second: Ints) -> Floats:
        scores = self._narrow.pairs(first, second)
        lacking = ~(self._has_terms[first] & self._has_terms[second])
        scores[lacking] = self._overall.pairs(first[lacking], second[lacking])
        return scores

    def block(self, rows: Ints, columns: Ints) -> Floats:
        scores = self._narrow.block(rows, columns)
        down, across = ~self._has_terms[rows], ~self._has_terms[columns]
        scores[down] = self._overall.block(rows[down], columns)
        scores[:, across] = self._overall.block(rows, columns[across])
        return scores
