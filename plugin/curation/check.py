"""`ontorank.check`: what is wrong with anyone's mappings, and what may be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.links import Links, Predicate
from ontorank.adapters.mappings.read import parse_mappings, read_mappings
from ontorank.adapters.mappings.sheet import Sheet, is_sheet
from ontorank.adapters.readers.load import OntologySource, load_all
from ontorank.adapters.runtime.files import PathLike, file_iri, read_bytes
from ontorank.adapters.tables.cells import is_frame
from ontorank.adapters.tables.table import TableSource, source_name, table_text
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.ranking import Ranking, shipped_model
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.task import Task
from ontorank.curation.doubt import Doubts
from ontorank.curation.findings import Audit, Finding
from ontorank.curation.rows import MappingSet
from ontorank.learning.model import Model, load_model

_RIVAL_WORTH_NAMING = 0.1


def check(
    mappings: TableSource | Links,
    source: OntologySource,
    target: OntologySource,
    *,
    background: OntologySource | Sequence[OntologySource] = (),
    embeddings: str | None = None,
    model: PathLike | Model | None = None,
    match_imports: bool = False,
) -> list[Finding]:
    """Check mappings against the two ontologies as they are now.

    Parameters
    ----------
    mappings : path, data frame or Links
        Mappings in any format that ontorank reads. They may run in either direction.
    source, target : path, URL, graph, bundled name or Ontology
        The two ontologies.
    background, embeddings, model, match_imports : optional
        The options of `align`, for the ranker that judges the rows.

    Returns
    -------
    list of Finding
        Named tuples with the fields `severity` ("error" or "doubt"), `kind`, `line`, `subject`,
        `object`, `message` and `replacements`. Errors come first. Unlikely rows come last, from
        the most doubted down.

    Examples
    --------
    >>> import pathlib, ontorank
    >>> _ = pathlib.Path("theirs.tsv").write_text("source\\ttarget\\ngyroscope\\tgyroo\\n")
    >>> for finding in ontorank.check("theirs.tsv", "humanoid-a", "humanoid-b"):
    ...     print(finding)
    error (unknown): gyroscope to gyroo: the target has no gyroo
    """
    if isinstance(mappings, Links):
        links, name = mappings, "the mappings"
    elif is_frame(mappings):
        links, name = read_mappings(mappings), source_name(mappings)
    else:
        links, name = _read(mappings), str(mappings)
    if len(links) and (links.predicates == Predicate.SIMILAR).all():
        raise InputError(name, "holds no mappings, only similarities")
    ranker = shipped_model(bool(embeddings)) if model is None else load_model(model, "align")
    backgrounds = background if isinstance(background, list | tuple) else [background]
    source, target, *backgrounds = load_all([source, target, *backgrounds])
    task = Task(source, target, match_imports)
    audit = Audit(MappingSet(links, source, target, name), task)
    candidates = find_candidates(
        task, backgrounds=backgrounds, embeddings=embeddings, wanted=audit.pairs
    )
    # The ranker is not told the set's rows, or each would vouch for itself.
    doubts = Doubts.of(Ranking(candidates, ranker, Decisions()), audit.pairs)
    return [*audit.findings(1 - doubts.doubt), *_unlikely(audit, doubts)]


def _read(path: PathLike) -> Links:
    """Read mappings. An SSSOM table also gives its lines, and its rows with other predicates."""
    data = read_bytes(path)
    text = table_text(data, path)
    has_lines = is_sheet(text) and not data.startswith(b"PK")  # A workbook is a ZIP archive.
    if has_lines and len(links := Sheet(text, Path(path)).links()):
        return links
    return parse_mappings(data, str(path), file_iri(path))


def _unlikely(audit: Audit, doubts: Doubts) -> Iterator[Finding]:
    rows, task = list(audit.exact.values()), audit.task
    order = np.argsort(-doubts.doubt, kind="stable")
    is_ranked = task.is_matchable[audit.pairs].all(axis=1)
    is_ranked &= np.array([not any(term.has_moved for term in row.terms) for row in rows], bool)
    for at in order[(doubts.are_unlikely & is_ranked)[order]].tolist():
        one, other = task.labels[audit.pairs[at]]
        message = f"“{one}” = “{other}” has confidence {doubts.confidence[at]:.2f}"
        better = []
        if (chance := doubts.rival_confidence[at]) >= _RIVAL_WORTH_NAMING:
            is_kept = doubts.rivals[at] == audit.pairs[at]
            [kept], [partner] = doubts.rivals[at][is_kept], doubts.rivals[at][~is_kept]
            message += f"; for “{task.labels[kept]}”, {audit.describe(partner)} has {chance:.2f}"
            better = [task.iris[partner]]
        yield audit.finding(rows[at], "unlikely", message, replacements=better)
