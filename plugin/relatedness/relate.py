"""`ontorank.relate`: how related concepts are."""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, UnknownTermError, warn
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.lookup import UNKNOWN, TermFinder, some
from ontorank.adapters.numeric.arrays import Ints, numbered, strings
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import working
from ontorank.relatedness.scorer import JOB, ConceptComparison, Judgement, Scorer, ScorerOptions

if TYPE_CHECKING:
    from ontorank.adapters.readers.load import OntologySource

Pairs: TypeAlias = PathLike | Iterable[Sequence[str]]

DEFAULT_TOP = 10


class Rows(NamedTuple):
    terms: Terms
    subjects: Ints
    objects: Ints
    judgement: Judgement


def relate(
    pairs: Pairs | None = None,
    *,
    ontology: "OntologySource | None" = None,
    terms: str | Sequence[str] | None = None,
    top: int | None = None,
    explain: bool = False,
    strict: bool = False,
    **evidence: Any,
) -> Links:
    """Score pairs in [0, 1], or list each concept's most related concepts in an ontology.

    `pairs` are pairs of words or phrases, or a data frame or file that begins with such columns.
    With `ontology` they are its terms, and its own text is evidence too. Without `pairs`, each of
    `terms` (by default, every concept) gets its `top` most related. A pair without evidence scores
    NaN, with a warning; if `strict`, it is an error. `explain` puts each count and distance in the
    result's `details`.

    Further evidence, and how it is combined:

    - `corpus`: files or folders of text, JSON Lines or CSV, or an index; `field`: the part to read
    - `hits`: "wikipedia", "pubmed", "europepmc", an Elasticsearch index's URL, or a `HitSource`
    - `images`: folders of pictures, LabelMe files or saved models; `visual_weight`: their share
    - `embeddings`: a sentence-transformers model
    - `model`: one from `ontorank train relate`; or `method="paper"`
    """
    if pairs is not None and (terms is not None or top is not None):
        raise InputError("pairs", "are scored as they are, so `terms` and `top` do not apply")
    if pairs is None and ontology is None:
        raise InputError("relate", "give pairs to score, or an ontology to search")
    if top is not None and top < 1:
        raise InputError("top", f"{top} is not a positive number")
    loaded = None
    if ontology is not None:
        from ontorank.adapters.readers.load import load

        loaded = load(ontology)
    if pairs is not None:
        rows = judge_pairs(*_columns(pairs, loaded), loaded, evidence, strict)
        ends = (rows.terms.ids[side].tolist() for side in (rows.subjects, rows.objects))
        asked = tuple(map("\t".join, zip(*ends, strict=True)))
    else:
        assert loaded is not None
        rows, asked = _neighbours(loaded, terms, top or DEFAULT_TOP, evidence)
    iri = "" if loaded is None else loaded.iri
    method = "google-kl" if evidence.get("method") == "paper" else "ranksvm"
    return Links(
        rows.terms,
        rows.terms,
        rows.subjects,
        rows.objects,
        np.full(len(rows.subjects), Predicate.RELATED, np.uint8),
        rows.judgement.scores,
        Provenance(JOB, method, iri, iri, asked),
        rows.judgement.parts if explain else {},
    )


@working("scoring")
def judge_pairs(
    first: Sequence[str],
    second: Sequence[str],
    ontology: Ontology | None,
    evidence: dict[str, Any],
    strict: bool = False,
) -> Rows:
    """A row for each pair of words, or of an ontology's terms."""
    if ontology is not None:
        return _term_pairs([*first, *second], ontology, evidence, strict)
    texts, numbers = numbered([*first, *second])
    scorer = Scorer((), ScorerOptions(**evidence))
    concepts, concept_of = scorer.concepts(texts)
    comparison = ConceptComparison(scorer, concepts)
    sides = np.split(concept_of[numbers], 2)
    judgement = comparison.judge(*sides)
    _report_gaps(comparison, sides, judgement, strict)
    subjects, objects = np.split(numbers, 2)
    return Rows(Terms.plain(texts), subjects, objects, judgement)


def _columns(pairs: Pairs, ontology: Ontology | None) -> tuple[list[str], list[str]]:
    if isinstance(pairs, str | os.PathLike):
        from ontorank.adapters.tables.pairs import read_pairs

        if ontology is None:
            return read_pairs(pairs)
        finder = TermFinder(ontology)
        return read_pairs(pairs, lambda text: finder.get(text) != UNKNOWN)
    listed = np.asarray(pairs)[:, :2].tolist() if hasattr(pairs, "columns") else list(pairs)
    for pair in listed:
        is_row = isinstance(pair, Collection) and not isinstance(pair, str)
        if not is_row or [isinstance(term, str) for term in pair] != [True, True]:
            raise InputError(
                "pairs", f"{pair!r} is not a pair of strings, like ('coast', 'forest')"
            )
    return [str(pair[0]) for pair in listed], [str(pair[1]) for pair in listed]


def _term_pairs(
    texts: list[str], ontology: Ontology, evidence: dict[str, Any], strict: bool
) -> Rows:
    from ontorank.relatedness.entities import EntityComparison

    finder = TermFinder(ontology)
    found = np.fromiter(map(finder.find, texts), np.int32) if strict else finder.find_all(texts)
    entities = found.reshape(2, -1)
    known = (entities != UNKNOWN).all(axis=0)
    subjects, objects = entities[:, known]
    scorer = Scorer([ontology], ScorerOptions(**evidence))
    compared = EntityComparison(ontology, subjects, ontology, objects, scorer)
    judgement = compared.judge(subjects, objects)
    sides = [compared.subject_concepts[subjects], compared.object_concepts[objects]]
    _report_gaps(compared.comparison, sides, judgement, strict)

    # An unknown term keeps its row, under the name that was asked for.
    unknown, numbers = numbered(strings(texts)[entities.ravel() == UNKNOWN].tolist())
    entities[entities == UNKNOWN] = len(ontology) + numbers
    terms = Terms(
        np.concatenate([ontology.iris, strings(unknown)]),
        np.concatenate([ontology.labels, strings(unknown)]),
        np.pad(ontology.kinds, (0, len(unknown))),
        ontology.prefixes,
    )
    return Rows(terms, entities[0], entities[1], judgement.spread(known))


@working("scoring")
def _neighbours(
    ontology: Ontology, terms: str | Sequence[str] | None, top: int, evidence: dict[str, Any]
) -> tuple[Rows, tuple[str, ...]]:
    from ontorank.relatedness.entities import EntityComparison, topics

    objects = topics(ontology)
    if not len(objects):
        raise InputError(ontology.source, "has no classes, concepts or individuals to relate")
    if terms is None:
        subjects, asked = objects[~ontology.imported[objects]], ()
        subjects = subjects if len(subjects) else objects  # a file that only gathers imports
    else:
        find = TermFinder(ontology).find
        subjects = np.array([find(t) for t in ([terms] if isinstance(terms, str) else terms)], int)
        asked = tuple(ontology.iris[subjects])
    compared = EntityComparison(
        ontology, subjects, ontology, objects, Scorer([ontology], ScorerOptions(**evidence))
    )
    return Rows(Terms.of(ontology), *compared.most_related(top)), asked


def _report_gaps(
    comparison: ConceptComparison, sides: Sequence[Ints], judgement: Judgement, strict: bool
) -> None:
    def names(concepts: Iterable[int]) -> str:
        return some(repr(comparison.concepts[concept][0]) for concept in concepts)

    unknown = np.flatnonzero(~comparison.is_known())
    unscored = np.isnan(judgement.scores)
    if unscored.any():
        row = unscored.argmax()
        cause = f"no source knows {names(unknown)}"
        if not len(unknown):
            cause = f"no one source knows both of {names(side[row] for side in sides)}"
        count = (
            f"{unscored.sum():,} of {len(unscored):,} pairs" if len(unscored) > 1 else "the pair"
        )
        message = f"no score for {count}: {cause}; try a corpus or a hit service"
        if strict:
            raise UnknownTermError(message)
        warn(message)
    elif comparison.vectors and len(unknown):
        warn(f"no source of text knows {names(unknown)}; the embedding model alone scores them")

    corpus = comparison.evidence.get("corpus")
    if corpus and len(unscored) and not corpus.counts.is_known.any():
        warn("none of the terms occurs in the corpus")
    if comparison.pictures and np.isnan(judgement.parts["visual_kl"]).all():
        pictured = comparison.pictures.picture_counts(comparison.concepts) > 0
        if pictured.any():  # otherwise the search for pictures has said so
            warn(f"no pair has pictures on both sides: {names(np.flatnonzero(~pictured))} had none")
