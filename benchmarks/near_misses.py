"""Tasks in which the nearest name is the wrong one."""

import csv
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import rdflib

import ontorank
from benchmarks.harness import ROOT, SHARED
from benchmarks.tracks import load_once, path_of
from ontorank.adapters.numeric.arrays import Floats, strings
from ontorank.adapters.ontology import Kind, Ontology, Relation, Scope
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.task import Task
from ontorank.alignment.training.copies import restricted, rows_kept
from ontorank.learning.model import Model

NAME_PAIRS = {
    "names.tsv": SHARED / "cases/names.tsv",
    "name-pairs.tsv": ROOT / "benchmarks/references/name-pairs.tsv",
}
"""Model-labelled pairs. No model learns from either, and no choice was made by the second."""
COPIED = tuple(f"life/{name}" for name in ("mondo", "hp", "uberon", "cl", "efo", "chebi-2013"))
_OTHER_CLASSES = "table chair window garden bridge forest violin pencil mountain bottle".split()
_LONE_CLASSES = """carpet biscuit kettle canyon glacier dolphin trumpet falcon ribbon goblet lantern
    hedge pillow igloo compass jacket oasis kitten cactus lemon wallet magnet chimney napkin feather
    oyster puzzle parrot marble quilt orchard rocket balloon shovel blanket temple dragon unicorn
    squirrel valley umbrella walnut volcano yacht whistle zebra""".split()


@cache
def thinned_copies(name: str) -> tuple[Candidates, int]:
    """Align labels and is_a with a renamed copy, where each side lacks another third of the leaves.

    Also return how many source terms have no partner.
    """
    ontology = load_once(path_of(name))
    is_live = ontology.is_kind(Kind.CLASS) & ~ontology.deprecated
    is_leaf = is_live & ~np.isin(np.arange(len(ontology)), ontology.edges[Relation.PARENT][:, 1])
    third = np.where(is_leaf, np.random.default_rng(0).integers(3, size=len(ontology)), 2)
    sides = (_bare(restricted(ontology, np.flatnonzero(is_live & (third != n))), n) for n in (0, 1))
    return find_candidates(Task(*sides)), int((third == 1).sum())


def wrong_partners(name: str, model: Model) -> tuple[np.ndarray, float]:
    """Return the labels of the mappings whose labels differ, and their number per 1,000 orphans."""
    candidates, orphans = thinned_copies(name)
    labels = candidates.task.labels[
        candidates.pairs[Ranking(candidates, model, Decisions()).chosen]
    ]
    wrong = labels[labels[:, 0] != labels[:, 1]]
    return wrong, 1000 * len(wrong) / orphans


def _bare(ontology: Ontology, side: int) -> Ontology:
    names, nothing = ontology.names, restricted(ontology, np.zeros(0, np.intp))
    return replace(
        ontology,
        iris=strings([f"urn:side{side}:{number + 10**7}" for number in range(len(ontology))]),
        names=rows_kept(names, names.scope == Scope.LABEL),
        edges={**nothing.edges, Relation.PARENT: ontology.edges[Relation.PARENT]},
        **{p: getattr(nothing, p) for p in ("definitions", "comments", "xrefs", "existentials")},
    )


def name_pairs(path: Path) -> list[dict[str, str]]:
    """Read a table with the columns one, other and same."""
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def only_children(one: str, other: str, independent: bool = False) -> Candidates:
    """Make two names the only children of two matched parents, among some other equal classes.

    With `independent`, the sides look like two people's work: half of those classes are plural on
    one side, and each side has many of its own. A near name is then more often a paraphrase.
    """
    sides = []
    for side, name in enumerate([one, other]):
        graph, iri = rdflib.Graph(), rdflib.Namespace(f"http://example.org/{'ab'[side]}#C00")
        plural = "s" * (independent and side)
        labels = [name, "subject", "root", *_OTHER_CLASSES[::2]]
        labels += [label + plural for label in _OTHER_CLASSES[1::2]]
        for number, label in enumerate(labels + _LONE_CLASSES[side::2] * independent):
            graph.add((iri[f"{number:03}"], rdflib.RDF.type, rdflib.OWL.Class))
            graph.add((iri[f"{number:03}"], rdflib.RDFS.label, rdflib.Literal(label)))
            if number != 2:
                graph.add(
                    (iri[f"{number:03}"], rdflib.RDFS.subClassOf, iri["002" if number else "001"])
                )
        sides.append(ontorank.load(graph))
    return find_candidates(Task(*sides))


def confidence_of(one: str, other: str, model: Model, independent: bool = False) -> float:
    """Return the confidence with which the two names are mapped, or 0 if they are not."""
    ranking = Ranking(only_children(one, other, independent), model, Decisions())
    is_pair = (
        ranking.candidates.pairs[ranking.chosen] == [0, ranking.candidates.task.first_target]
    ).all(axis=1)
    return float(ranking.confidence[ranking.chosen[is_pair]].sum())


def confidences(path: Path, model: Model, independent: bool = False) -> tuple[Floats, Floats]:
    """Return the `confidence_of` a table's different names, and of its equivalent ones."""
    pairs = name_pairs(path)
    found = np.array([confidence_of(p["one"], p["other"], model, independent) for p in pairs])
    are_same = np.array([pair["same"] == "yes" for pair in pairs])
    return found[~are_same], found[are_same]
