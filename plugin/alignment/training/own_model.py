"""The examples for a user's own aligner, which are made as those of the shipped one are."""

from collections.abc import Sequence

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.ranking import shipped_model
from ontorank.alignment.review.decisions import Decisions, pair_rows
from ontorank.alignment.task import Task
from ontorank.alignment.training.examples import (
    JudgedTask,
    judged_completely,
    judged_partly,
    ranking_examples,
    self_judged,
)
from ontorank.alignment.training.self_alignment import SIZES
from ontorank.learning.examples import Examples


def examples_from(
    ontologies: Sequence[Ontology],
    mappings: PathLike | None,
    *,
    is_complete: bool,
    backgrounds: Sequence[Ontology],
    embeddings: str | None,
    match_imports: bool,
) -> Examples:
    """Return the examples that the ontologies give by themselves, with those of any mappings.

    The kernel map is the shipped model's, since it takes many fields to learn one.
    """
    tasks = []
    if mappings:
        task = Task(ontologies[0], ontologies[1], match_imports)
        candidates = find_candidates(task, backgrounds=backgrounds, embeddings=embeddings)
        tasks.append(_judged(candidates, mappings, is_complete))
    for ontology in ontologies:
        tasks += self_judged(ontology, SIZES if mappings else 3 * SIZES, embeddings)
    if not any(task.is_right.any() for task in tasks):
        raise OntorankError("the ontology has too few named entities to learn from")
    shipped = shipped_model(bool(embeddings))
    return ranking_examples(tasks, shipped.feature_names, shipped.feature_map)


def _judged(candidates: Candidates, mappings: PathLike, is_complete: bool) -> JudgedTask:
    links = read_mappings(mappings)
    if is_complete:
        decisions = Decisions.of(candidates.task, links, mappings)
        return judged_completely(candidates, decisions.same, pair_rows(decisions.doubted))
    decisions = Decisions()
    decisions.add_examples(candidates.task, links, mappings)
    if not len(decisions):
        raise OntorankError(
            f"{mappings}: accepts and rejects nothing; pass --complete if it is a reference"
        )
    return judged_partly(candidates, decisions.same, decisions.different)
