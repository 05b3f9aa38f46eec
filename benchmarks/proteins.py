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
from ontorank.adapters.arrays import Bools, Floats, Ints
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.learning.training import train
from ontorank.similarity.gene_measures import FEATURES, Profiles
from ontorank.similarity.measure import score_pairs
from ontorank.similarity.terms import TermSpace
from ontorank.similarity.training import GENE_FEATURES, feature_matrix

SPECIES = {"yeast": "SC", "human": "HS"}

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
    classic: dict[str, Floats]

    def take(self, rows: Bools) -> "Target":
        classic = {name: scores[rows] for name, scores in self.classic.items()}
        return Target(self.species, self.name, *(part[rows] for part in self[2:6]), classic)


def targets(with_classic: bool = True) -> Iterator[Target]:
    go = ontorank.load(DATA / "go/go-basic-2019-10-07.obo.xz")
    for species, code in SPECIES.items():
        for file, (excluded, columns) in _FILES.items():
            with warnings.catch_warnings(action="ignore"):
                space = TermSpace(go, DATA / f"go/goa_{species}.gaf.gz", exclude_evidence=excluded)
            with gzip.open(DATA / f"go/proteins/{file}_{code}1.csv.gz", "rt") as stream:
                table = {c[0]: c[1:] for c in zip(*csv.reader(stream, delimiter=";"), strict=True)}
            profiles = Profiles(space)
            first, second = (profiles.finder.get_all(table[f"Uniprot ID{n}"]) for n in (1, 2))
            known = (first >= 0) & (second >= 0)
            pair = first[known], second[known]
            measures = {name: profiles.feature(name) for name in FEATURES}
            features = feature_matrix(measures, GENE_FEATURES, *pair)
            classic = _classic(space, *pair) if with_classic else {}
            for name, column in columns.items():
                truth = np.array(table[column], dtype=float)[known]
                yield Target(species, name, *pair, truth, features, classic)


def fit(parts: Iterable[Target]) -> Model:
    """Each target is a ranking of its own, its values replaced by their ranks in [0, 1]."""
    parts = list(parts)
    ranks = [rankdata(part.truth) for part in parts]
    examples = Examples(
        "genes",
        GENE_FEATURES,
        np.vstack([part.features for part in parts]),
        np.concatenate([(rank - rank.min()) / np.ptp(rank) for rank in ranks]),
        np.repeat(np.arange(len(parts)), [len(rank) for rank in ranks]),
        trained_on="interaction, sequence and Pfam similarity of yeast and human protein pairs "
        "(Cardoso et al. 2020, CC BY 4.0)",
    )
    return train(examples)


def _classic(space: TermSpace, first: Ints, second: Ints) -> dict[str, Floats]:
    scores = {}
    for aspect in ("BP", "MF", "CC", "all"):
        profiles = Profiles(space, aspect)
        measures = {"simgic": profiles.measure("simgic")}
        for name in ("bma", "max"):
            measures |= {f"{name}-{t}": profiles.measure(name, t) for t in ("lin", "resnik")}
        for name, measure in measures.items():
            scores[f"{name} {aspect}"] = score_pairs(measure, first, second)
    return scores
