"""Protein pairs of Cardoso et al. (2020), with features that never saw their target's evidence."""

import csv
import gzip
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

import ontorank
from benchmarks.harness import DATA
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.learning.training import train
from ontorank.similarity.genes.features import feature_names, gene_features
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.measures.learned import ROOT
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace
from ontorank.similarity.training import feature_matrix

SPECIES = {"yeast": "SC", "human": "HS"}
NAMES = feature_names(GO_ASPECTS)

_FROM_SEQUENCE = "IEA,IBA,IBD,IKR,IRD,ISS,ISO,ISA,ISM,IGC,RCA"
_FILES = {
    "PPI": ("IPI", {"interaction": "Interaction"}),
    "MF": (_FROM_SEQUENCE, {"sequence": "Sim(Seq)", "Pfam": "Sim(Pfam)"}),
}


class Target(NamedTuple):
    species: str
    name: str
    first: Ints
    second: Ints
    truth: Floats
    features: Floats

    def take(self, rows: Bools) -> "Target":
        return Target(self.species, self.name, *(part[rows] for part in self[2:]))

    def columns(self, names: Iterable[str]) -> Floats:
        return self.features[:, [NAMES.index(name) for name in names]]


def targets() -> Iterator[Target]:
    go = ontorank.load(DATA / "go/go-basic-2019-10-07.obo.xz")
    for species, code in SPECIES.items():
        for file, (excluded, columns) in _FILES.items():
            with warnings.catch_warnings(action="ignore"):
                space = TermSpace(go, DATA / f"go/goa_{species}.gaf.gz", exclude_evidence=excluded)
            with gzip.open(DATA / f"go/proteins/{file}_{code}1.csv.gz", "rt") as stream:
                table = {c[0]: c[1:] for c in zip(*csv.reader(stream, delimiter=";"), strict=True)}
            profiles = TermSets(space)
            first, second = (profiles.finder.get_all(table[f"Uniprot ID{n}"]) for n in (1, 2))
            known = (first >= 0) & (second >= 0)
            pair = first[known], second[known]
            features = feature_matrix(gene_features(profiles), NAMES, *pair)
            for name, column in columns.items():
                truth = np.array(table[column], dtype=float)[known]
                yield Target(species, name, *pair, truth, features)


def fit_one(target: Target) -> Model:
    """As `ontorank train genes` would."""
    return train(Examples("genes", NAMES, target.features, _ranks(target)))


def fit_general(parts: Iterable[Target]) -> Model:
    """The shipped recipe: each target is one ranking, and no aspect has weights of its own.

    Square roots rule near 0, so with theirs not negative a pair that shares nothing scores least.
    """
    parts, names = list(parts), feature_names()
    examples = Examples(
        "genes",
        names,
        np.vstack([part.columns(names) for part in parts]),
        np.concatenate(list(map(_ranks, parts))),
        np.repeat(np.arange(len(parts)), [len(part.truth) for part in parts]),
        trained_on="interaction, sequence and Pfam similarity of yeast and human protein pairs "
        "(Cardoso et al. 2020, CC BY 4.0)",
        nonnegative=[name for name in names if name.startswith(ROOT)],
    )
    return train(examples)


def _ranks(target: Target) -> Floats:
    ranks = rankdata(target.truth)
    return (ranks - ranks.min()) / np.ptp(ranks)
