"""Hide a fifth of an ontology's restrictions, and look for their partners in the top 10.

python -m benchmarks.hidden_restrictions
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import ontorank
from benchmarks.harness import DATA, print_table
from ontorank.adapters.links import Links
from ontorank.adapters.numeric.arrays import Ints, distinct_pairs, pair_keys
from ontorank.adapters.ontology import Ontology
from ontorank.relatedness.entities import topics

ONTOLOGIES = {
    "GO": DATA / "go" / "go-basic-2026-03-25.obo.xz",
    "SOMA": DATA / "robots" / "soma" / "SOMA-ALL.owl",
}
HIDDEN_SHARE, TOP = 0.2, 10
MOST_QUESTIONS = 1000
SEEDS = {"GO": 1, "SOMA": 10}  # a fifth of SOMA's restrictions is too few to measure on once

METHODS: dict[str, Callable[[Ontology, list[str]], Links]] = {
    "`relate`": lambda ontology, terms: ontorank.relate(ontology=ontology, terms=terms, top=TOP),
    "Lin": lambda ontology, terms: ontorank.similar(ontology, terms, measure="lin", top=TOP),
    "cosine": lambda ontology, terms: ontorank.similar(ontology, terms, measure="cosine", top=TOP),
}


def hide(ontology: Ontology, seed: int) -> tuple[Ontology, Ints]:
    """Return the ontology without some restrictions, and a sample of the pairs that they joined.

    A pair loses every restriction between its two ends, in either direction. Pairs that another
    axiom joins too are never chosen.
    """

    def unordered(rows: Ints) -> Ints:
        ends = np.sort(rows[:, [0, -1]], axis=1)
        return pair_keys(ends[:, 0], ends[:, 1])

    restrictions = np.concatenate([ontology.existentials, ontology.universals])
    pairs = np.column_stack(distinct_pairs(restrictions[:, 0], restrictions[:, 2]))
    joined = np.concatenate([unordered(e) for e in (*ontology.edges.values(), ontology.assertions)])
    is_usable = np.isin(pairs, topics(ontology)).all(axis=1) & (pairs[:, 0] != pairs[:, 1])
    pairs = pairs[is_usable & ~np.isin(unordered(pairs), joined)]
    hidden = np.random.default_rng(seed).permutation(pairs)[: round(HIDDEN_SHARE * len(pairs))]
    existentials, universals = (
        rows[~np.isin(unordered(rows), unordered(hidden))]
        for rows in (ontology.existentials, ontology.universals)
    )
    reduced = replace(ontology, existentials=existentials, universals=universals)
    return reduced, hidden[:MOST_QUESTIONS]


def found(method: str, ontology: Ontology, seed: int) -> list[bool]:
    """Return, for each hidden restriction, whether its filler is in its subject's list."""
    reduced, hidden = hide(ontology, seed)
    pairs = [(subject, filler) for subject, filler in ontology.iris[hidden].tolist()]
    listed = set(METHODS[method](reduced, sorted({subject for subject, _ in pairs})).pairs())
    return [pair in listed for pair in pairs]


if __name__ == "__main__":
    rows = []
    for name, path in ONTOLOGIES.items():
        whole = ontorank.load(path)
        hits = [
            np.concatenate([found(method, whole, seed) for seed in range(SEEDS[name])])
            for method in METHODS
        ]
        rows.append([name, f"{len(hits[0]):,}", *(f"{np.mean(each):.1%}" for each in hits)])
    print_table(["Hidden partner in the top 10", "Restrictions", *METHODS], rows)
