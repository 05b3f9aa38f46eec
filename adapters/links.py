"""Scored pairs with their provenance, which every job returns and every writer takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, Strings, numbered, strings
from ontorank.adapters.ontology import Ontology

if TYPE_CHECKING:
    from pandas import DataFrame


class Predicate(IntEnum):
    """The relation that a link states between its subject and its object."""

    EXACT_MATCH = 0
    BROAD_MATCH = 1  # the object is broader than the subject
    NARROW_MATCH = 2
    SIMILAR = 3  # also a ranked candidate, which claims no identity
    RELATED = 4
    CLOSE_MATCH = 5
    RELATED_MATCH = 6


class Verdict(IntEnum):
    """A person's judgement of a link."""

    NONE = 0
    ACCEPTED = 1
    REJECTED = 2
    UNSURE = 3  # OAEI's "?", which counts neither way


@dataclass(frozen=True, eq=False)
class Terms:
    """The entities, words or genes that the subjects, or the objects, of links are drawn from."""

    ids: Strings  # IRIs, or plain words and accessions
    labels: Strings
    kinds: Ints  # `Kind` flags; 0 where not known
    prefixes: Mapping[str, str] = field(default_factory=dict)
    ontology: Ontology | None = None  # the one whose entities these are, with the same numbers
    are_literals: bool = False  # typed texts, which are known by their labels alone

    @classmethod
    def of(cls, ontology: Ontology) -> Terms:
        return cls(ontology.iris, ontology.labels, ontology.kinds, ontology.prefixes, ontology)

    @classmethod
    def plain(cls, ids: Sequence[str], labels: Sequence[str] | None = None) -> Terms:
        """Make terms of unknown kind. Without `labels`, each identifier is its own label."""
        kinds = np.zeros(len(ids), dtype=np.uint8)
        return cls(strings(ids), strings(ids if labels is None else labels), kinds)


@dataclass(frozen=True)
class Provenance:
    """The job that made some links: a command, with its inputs and the terms asked for."""

    command: str  # "align", "similar", "genes" or "relate"
    method: str  # a measure's or a model's name; not part of the job's identity
    source: str = ""  # an ontology's IRI, never a path or a credential
    target: str = ""
    terms: tuple[str, ...] = ()  # the terms or pairs asked for; none means all
    aspect: str = ""  # the part of the ontology that scored genes; each part has links of its own


class LinkScope(NamedTuple):
    """The pairs that a run decided on, whether or not it linked them.

    They are each of `subjects` with each of `objects`. Writing the run's links into an ontology
    replaces earlier links among these pairs, and no others.
    """

    predicates: tuple[Predicate, ...]  # those that the run could have given a pair
    subjects: Ints  # numbers into `Links.subjects`
    objects: Ints


class LinkCounts(NamedTuple):
    """What writing into an ontology, a graph or an endpoint did to the links there."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    kept: int = 0  # those that the run would have removed, had nobody accepted or edited them


class Link(NamedTuple):
    """One row of `Links`.

    Attributes
    ----------
    subject, object : str
        The IRIs of the two terms, or the words or gene identifiers.
    predicate : Predicate
        How the two are linked, such as `EXACT_MATCH`.
    score : float
        A mapping's confidence, or a similarity or relatedness. It is NaN if there is none.
    subject_label, object_label : str
        Their labels.
    verdict : Verdict
        What a person has decided about the link, if anything.
    """

    subject: str
    predicate: Predicate
    object: str
    score: float
    subject_label: str
    object_label: str
    verdict: Verdict = Verdict.NONE


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """A table of scored pairs, as `align`, `similar`, `genes` and `relate` return it.

    Iterating gives a named tuple for each row, with the fields `subject`, `predicate`, `object`,
    `score`, `subject_label`, `object_label` and `verdict`. Only numbers are stored for a row, so
    millions of rows are cheap. Indexing gives one such row, or with a slice or a mask, such as
    `links[links.scores > 0.5]`, the links in those rows.

    Attributes
    ----------
    subjects, objects : Terms
        The identifiers and labels that the rows refer to.
    subject_index, object_index : ndarray of int
        Each row's number in `subjects` and in `objects`.
    predicates : ndarray of int
        Each row's `Predicate`.
    scores : ndarray of float
        Each row's score, or NaN where the pair could not be scored.
    provenance : Provenance
        The command and the method that made the links.
    details : dict of str to ndarray
        Further columns, such as the evidence behind each score.
    workings : object
        What the job computed on the way. Reports explain the scores from it.
    verdicts : ndarray of int, or None
        Each row's `Verdict`, if anyone has reviewed the links.
    scope : LinkScope or None
        The pairs that the run decided on. None stands for the pairs in the rows.
    inputs : tuple
        Files that the run read, such as its examples. `write` does not replace them.

    Examples
    --------
    >>> import ontorank
    >>> links = ontorank.similar("go-excerpt", ["GO:0006281", "GO:0006302"])
    >>> for link in links:
    ...     print(link.subject_label, "|", link.object_label)
    DNA repair | double-strand break repair
    """

    subjects: Terms
    objects: Terms
    subject_index: Ints
    object_index: Ints
    predicates: Ints
    scores: Floats
    provenance: Provenance
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    workings: object = None
    verdicts: Ints | None = None
    scope: LinkScope | None = None
    inputs: tuple[object, ...] = ()

    @classmethod
    def from_rows(cls, rows: Iterable[Link], provenance: Provenance) -> Links:
        """Make a table from its rows.

        Parameters
        ----------
        rows : iterable of Link
            Tuples such as iterating over `Links` gives.
        provenance : Provenance
            The job that made them.

        Returns
        -------
        Links

        Examples
        --------
        >>> import ontorank
        >>> links = ontorank.similar("go-excerpt", "GO:0006281", top=3)
        >>> Links.from_rows(list(links)[1:], links.provenance)
        <Links: 2 from similar>
        """
        columns = tuple(zip(*rows, strict=True)) or ((),) * len(Link._fields)
        subjects, predicates, objects, scores, subject_labels, object_labels, verdicts = columns
        subject_terms, subject_index = number_terms(subjects, subject_labels)
        object_terms, object_index = number_terms(objects, object_labels)
        return cls(
            subject_terms,
            object_terms,
            subject_index,
            object_index,
            np.array(predicates, dtype=np.uint8),
            np.array(scores, dtype=float),
            provenance,
            verdicts=np.array(verdicts, dtype=np.uint8) if any(verdicts) else None,
        )

    def __len__(self) -> int:
        return len(self.scores)

    @overload
    def __getitem__(self, rows: int) -> Link: ...
    @overload
    def __getitem__(self, rows: slice | Sequence[int] | NDArray[Any]) -> Links: ...
    def __getitem__(self, rows: Any) -> Link | Links:
        if isinstance(rows, slice):
            return self.take(rows)
        chosen = np.asarray(rows, dtype=None if np.size(rows) else np.intp)
        if chosen.dtype.kind not in "biu":
            raise TypeError("links take a row number, a slice or a mask; to_pandas() has columns")
        return self.take(chosen) if chosen.ndim else next(iter(self.take(chosen[None])))

    def __repr__(self) -> str:
        return f"<Links: {len(self):,} from {self.provenance.command}>"

    def __iter__(self) -> Iterator[Link]:
        return map(
            Link,
            self.subjects.ids[self.subject_index].tolist(),
            map(Predicate, self.predicates.tolist()),
            self.objects.ids[self.object_index].tolist(),
            self.scores.tolist(),
            self.subjects.labels[self.subject_index].tolist(),
            self.objects.labels[self.object_index].tolist(),
            repeat(Verdict.NONE) if self.verdicts is None else map(Verdict, self.verdicts.tolist()),
        )

    def judged(self, *verdicts: Verdict) -> Bools:
        """Find the rows that have one of some verdicts.

        Parameters
        ----------
        *verdicts : Verdict
            The verdicts to look for. A row that nobody has reviewed has `Verdict.NONE`.

        Returns
        -------
        ndarray of bool
            A value for each row.

        Examples
        --------
        >>> import ontorank
        >>> ontorank.similar("go-excerpt", "GO:0006281", top=2).judged(Verdict.ACCEPTED)
        array([False, False])
        """
        given = np.zeros(len(self), dtype=np.uint8) if self.verdicts is None else self.verdicts
        return np.isin(given, verdicts)

    def pairs(self) -> list[tuple[str, str]]:
        """List the linked pairs.

        Returns
        -------
        list of (str, str)
            The identifiers of each row's subject and object.

        Examples
        --------
        >>> import ontorank
        >>> ontorank.similar("go-excerpt", ["GO:0006281", "GO:0006302"]).pairs()
        [('http://purl.obolibrary.org/obo/GO_0006281', 'http://purl.obolibrary.org/obo/GO_0006302')]
        """
        subjects = self.subjects.ids[self.subject_index].tolist()
        return list(zip(subjects, self.objects.ids[self.object_index].tolist(), strict=True))

    def equivalences(self) -> Links:
        """Select the mappings that say that their two ends mean the same.

        Returns
        -------
        Links
            The exact matches that nobody has rejected or doubted.

        Examples
        --------
        >>> import ontorank
        >>> ontorank.similar("go-excerpt", "GO:0006281").equivalences()
        <Links: 0 from similar>
        """
        standing = self.judged(Verdict.NONE, Verdict.ACCEPTED)
        return self.take(standing & (self.predicates == Predicate.EXACT_MATCH))

    def write(
        self,
        target: Any,
        *,
        source: Any = None,
        logical: bool = False,
        import_source: bool = False,
        force: bool = False,
        accepted_only: bool = False,
        prefix_map: Any = None,
        license: str | None = None,
        set_id: str | None = None,
        creator: str | Sequence[str] = (),
    ) -> LinkCounts | None:
        """Write to a file, an rdflib graph, an owlready2 ontology or world, or an endpoint.

        Parameters
        ----------
        target : path, URL, rdflib.Graph, owlready2 Ontology or World, or SPARQLWrapper
            Where the links go. A file gets the links alone, in the format of its suffix.
        source : path, URL or bundled name, optional
            An ontology to save in the file `target` together with the links, as `--into` does.
        logical : bool, default False
            Write `owl:equivalentClass`, `owl:equivalentProperty` or `owl:sameAs` in place of
            `skos:exactMatch`.
        import_source : bool, default False
            Make the file an ontology that imports `source`, instead of holding a copy of it.
        force : bool, default False
            Write the links alone even over a file that holds someone's work.
        accepted_only : bool, default False
            Write only the mappings that a person accepted.
        prefix_map : dict or path, optional
            Prefixes and their namespaces, or a YAML or JSON file of them, for writing CURIEs.
        license, set_id : str, optional
            The IRIs of an SSSOM file's licence, and of the mapping set itself.
        creator : str or list of str, optional
            Who publishes an SSSOM file: an ORCID, another IRI or a name.

        Returns
        -------
        LinkCounts or None
            How many links were `added`, `changed` and `removed`, and how many were `kept` only
            because someone had accepted or edited them. None for a file of the links alone.

        Raises
        ------
        OntorankError
            If the target cannot be written, or not without loss. It is then left as it was.

        Examples
        --------
        >>> import ontorank
        >>> links = ontorank.similar("go-excerpt", "GO:0006281", top=3)
        >>> links.write("neighbours.sssom.tsv")
        >>> import rdflib
        >>> links.write(rdflib.Graph())
        LinkCounts(added=3, changed=0, removed=0, kept=0)
        """
        from ontorank.adapters.mappings.set_options import SetOptions
        from ontorank.adapters.writers.targets import WriteOptions, write

        of_set = SetOptions.of(prefix_map, license, set_id, creator)
        options = WriteOptions(source, logical, import_source, force, accepted_only, of_set)
        return write(self, target, options)

    def to_pandas(self) -> DataFrame:
        """Convert the links to a data frame. This needs pandas.

        Returns
        -------
        pandas.DataFrame
            A row for each link, with the columns of the TSV output, and then `subject_curie` and
            `object_curie`.

        Examples
        --------
        >>> import ontorank
        >>> frame = ontorank.similar("go-excerpt", "GO:0006281", top=3).to_pandas()
        >>> frame[["object_label", "score"]].shape
        (3, 2)
        """
        from ontorank.adapters.tables.link_table import data_frame

        return data_frame(self)

    def _repr_html_(self) -> str:
        from ontorank.adapters.tables.display import html_table

        return html_table(self, most_rows=20)

    def take(self, rows: NDArray[Any] | slice) -> Links:
        """Select some of the links.

        Parameters
        ----------
        rows : ndarray or slice
            Row numbers, a mask with a value for each row, or a slice.

        Returns
        -------
        Links
            The chosen rows, with the same provenance.

        Examples
        --------
        >>> import ontorank
        >>> links = ontorank.similar("go-excerpt", "GO:0006281", top=3)
        >>> links.take(slice(2))
        <Links: 2 from similar>
        """
        return replace(
            self,
            subject_index=self.subject_index[rows],
            object_index=self.object_index[rows],
            predicates=self.predicates[rows],
            scores=self.scores[rows],
            details={name: column[rows] for name, column in self.details.items()},
            verdicts=None if self.verdicts is None else self.verdicts[rows],
        )


def number_terms(ids: Sequence[str], labels: Sequence[str]) -> tuple[Terms, Ints]:
    """Return the distinct terms of a column, and each row's number among them."""
    distinct, numbers = numbered(ids)
    label_of = dict(zip(ids, labels, strict=True))
    return Terms.plain(distinct, list(label_of.values())), numbers.astype(np.intp)
