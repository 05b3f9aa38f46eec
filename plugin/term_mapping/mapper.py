"""`ontorank.map_terms` and `ontorank.TermMapper`: from typed texts to an ontology's terms."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.links import Links
from ontorank.adapters.lookup import some
from ontorank.adapters.numeric.arrays import Ints, numbered
from ontorank.adapters.readers.load import OntologySource, load_all
from ontorank.adapters.tables.cells import as_text, is_frame
from ontorank.adapters.tables.headings import heading
from ontorank.term_mapping.answers import Answers, TermMatch
from ontorank.term_mapping.examples import read_answers
from ontorank.term_mapping.explanation import TextExplanation, explained
from ontorank.term_mapping.ranker import TermRanker
from ontorank.term_mapping.ranking import shipped_model
from ontorank.term_mapping.sheet_paths import ADDED_COLUMNS
from ontorank.term_mapping.terms import OfferedTerms

MAX_TOP = 100


class TermMapper:
    """An ontology that is prepared once, to map any number of texts to its terms.

    Parameters
    ----------
    ontology : path, URL, graph, bundled name or Ontology, or a list of these
        The terms to choose from.
    under : str or list of str, optional
        Offer only these terms, with their subclasses and instances.
    examples : path, data frame or Links, optional
        An earlier result, corrected, or the decisions of a review. Its answers are reused, and
        the ranker adapts to them.
    column : str, optional
        The heading of the texts in `examples`, if that has several columns of its own.
    min_confidence : float, optional
        The least probability for which a term is given. The default is 0.5.

    Examples
    --------
    >>> import ontorank
    >>> mapper = ontorank.TermMapper("go-excerpt")
    >>> mapper.map("repair of DNA").term_id
    'GO:0006281'
    >>> mapper.links(["DNA reapir", "N/A"])
    <Links: 1 from map>
    >>> mapper.explain("N/A").reason
    'it is a placeholder for a missing value'
    """

    def __init__(
        self,
        ontology: OntologySource | Sequence[OntologySource],
        *,
        under: str | Sequence[str] = (),
        examples: Any = None,
        column: object = None,
        min_confidence: float | None = None,
    ) -> None:
        check_options(1, min_confidence)
        sources: Any = ontology if isinstance(ontology, list | tuple) else [ontology]
        if not sources:
            raise OntorankError("give at least one ontology")
        terms = OfferedTerms(load_all(sources), [under] if isinstance(under, str) else under)
        self._ranker, self._min_confidence = TermRanker(terms, shipped_model()), min_confidence
        if examples is not None:
            self._ranker = self._ranker.taught(read_answers(examples, column, terms))

    def map(self, text: str, top: int = 1) -> TermMatch:
        """Find one text's term. The first text that is no label takes longer than the rest.

        Parameters
        ----------
        text : str
            A name as someone typed it, or an identifier.
        top : int
            How many terms to return. Those after the first are its `alternatives`.

        Returns
        -------
        TermMatch
            A named tuple of `text`, `term_id`, `term_label`, `score`, `matched_name`, `iri` and
            `alternatives`. If the text gets no term, `term_id` is None.
        """
        return self._answers([text], top)[0].matches()[0]

    def links(self, texts: Iterable[str], top: int = 1) -> Links:
        """Map texts, for writing as SSSOM or as triples.

        Parameters
        ----------
        texts : iterable of str
            The texts, which may repeat.
        top : int
            How many terms to give each text.

        Returns
        -------
        Links
            A mapping for each distinct text that gets a term.
        """
        return self._answers(texts, top)[0].links()

    def explain(self, text: str, term: str | None = None) -> TextExplanation:
        """Say why a text gets its term or none, or how another term compares.

        Parameters
        ----------
        text : str
            Any text.
        term : str, optional
            An identifier or a label. The default is the text's likeliest term.

        Returns
        -------
        TextExplanation
            The evidence for and against the term. It prints as text.
        """
        return explained(self._ranker, text.strip(), term, self._min_confidence)

    def _answers(self, values: Iterable[object], top: int) -> tuple[Answers, Ints]:
        """Return the answers for the distinct texts, and each value's number among those."""
        check_options(top, None)
        texts, numbers = numbered(as_text(value).strip() for value in values)
        return self._ranker.answers(texts, top, self._min_confidence), numbers


def check_options(top: int, min_confidence: float | None) -> None:
    if not 1 <= top <= MAX_TOP:
        raise OntorankError(f"top must be between 1 and {MAX_TOP}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise OntorankError("the least confidence must be between 0 and 1")


def map_terms(
    texts: Any,
    ontology: OntologySource | Sequence[OntologySource] | TermMapper,
    *,
    column: object = None,
    top: int = 1,
    under: str | Sequence[str] = (),
    examples: Any = None,
    min_confidence: float | None = None,
) -> Any:
    """Find the term of an ontology for each of some typed names.

    Parameters
    ----------
    texts : list of str, pandas.Series or pandas.DataFrame
        The names. Each distinct one is scored once.
    ontology : path, URL, graph, bundled name or Ontology, a list of these, or a TermMapper
        The terms to choose from.
    column : str or int, optional
        A data frame's column of names, by its heading or its number from 1. It is needed only if
        there are several.
    top : int
        How many terms to give each text.
    under, examples, min_confidence : optional
        As for `TermMapper`, which has them already if one is given.

    Returns
    -------
    pandas.DataFrame or list of TermMatch
        For a frame or a series, a copy with the columns `term_id`, `term_label`, `score` and
        `matched_name` added. For a list, what `TermMapper.map` gives for each text.

    Examples
    --------
    >>> import ontorank
    >>> matches = ontorank.map_terms(["double strand break repairs", "N/A"], "go-excerpt")
    >>> [match.term_id for match in matches]
    ['GO:0006302', None]
    """
    if isinstance(texts, str | bytes | os.PathLike):
        raise OntorankError("give a list, a series or a data frame; `ontorank map` reads files")
    if "pandas" in sys.modules and isinstance(texts, sys.modules["pandas"].Series):
        texts = texts.to_frame("text" if texts.name is None else texts.name)
    values = texts
    if is_frame(texts):
        series = texts.iloc[:, _place_of(column, list(texts.columns))]
        column, values = series.name, series.astype(object).where(series.notna(), "").tolist()
        if not any(as_text(value).strip() for value in values):
            raise InputError("the data frame", f"the column {column!r} is empty")
    if not isinstance(mapper := ontology, TermMapper):
        mapper = TermMapper(
            mapper, under=under, examples=examples, column=column, min_confidence=min_confidence
        )
    elif under or examples is not None or min_confidence is not None:
        raise OntorankError("give under, examples and min_confidence to the TermMapper itself")
    answers, numbers = mapper._answers(values, top)
    if not is_frame(texts):
        return list(map(answers.matches().__getitem__, numbers.tolist()))
    cells = np.array(answers.cells(), dtype=object)[numbers]
    names = answers.headings(list(map(str, texts.columns)), str(column))
    kinds = [float if name == "score" else object for name in ADDED_COLUMNS] * top
    return texts.assign(**{n: c.astype(k) for n, c, k in zip(names, cells.T, kinds, strict=True)})


def _place_of(column: object, headings: list[Any]) -> int:
    places = [at for at, name in enumerate(headings) if name == column] or [
        at for at, name in enumerate(headings) if heading(str(name)) == heading(str(column))
    ]
    if column is None and len(headings) == 1:
        return 0
    if not places and isinstance(column, int) and 1 <= column <= len(headings):
        return column - 1
    if len(places) != 1:
        problem = "choose a column" if column is None else f"has no single column {column!r}"
        raise InputError(
            "the data frame", f"{problem}; its headings are {some(map(repr, headings), 40)}"
        )
    return places[0]
