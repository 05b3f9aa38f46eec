"""Scored pairs with their provenance: what every job returns and every writer takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, Strings, strings
from ontorank.adapters.ontology import Ontology

if TYPE_CHECKING:
    from pandas import DataFrame


class Predicate(IntEnum):
    """What a link says of its pair."""

    EXACT_MATCH = 0
    BROAD_MATCH = 1  # the object is the broader
    NARROW_MATCH = 2
    SIMILAR = 3  # also a ranked candidate, which claims no identity
    RELATED = 4
    CLOSE_MATCH = 5
    RELATED_MATCH = 6


class Verdict(IntEnum):
    """What a person has said of a link."""

    NONE = 0
    ACCEPTED = 1
    REJECTED = 2
    UNSURE = 3  # OAEI's "?", which counts neither way


@dataclass(frozen=True, eq=False)
class Terms:
    """The things that one side of the links refers to."""

    ids: Strings  # IRIs, or plain words and accessions
    labels: Strings
    kinds: Ints  # `Kind` flags; 0 where not known
    prefixes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, ontology: Ontology) -> Terms:
        return cls(ontology.iris, ontology.labels, ontology.kinds, ontology.prefixes)

    @classmethod
    def plain(cls, ids: Sequence[str], labels: Sequence[str] | None = None) -> Terms:
        kinds = np.zeros(len(ids), dtype=np.uint8)
        return cls(strings(ids), strings(ids if labels is None else labels), kinds)


@dataclass(frozen=True)
class Provenance:
    """The job that made some links. Writing the same job again replaces what it wrote."""

    command: str  # "align", "similar", "genes" or "relate"
    method: str  # a measure's or a model's name; not part of the job's identity
    source: str = ""  # an ontology's IRI, never a path or a credential
    target: str = ""
    terms: tuple[str, ...] = ()  # the terms or pairs asked for; none means all


class Link(NamedTuple):
    subject: str
    predicate: Predicate
    object: str
    score: float
    subject_label: str
    object_label: str
    verdict: Verdict = Verdict.NONE


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """A table of pairs. Rows hold numbers into `subjects` and `objects`, so millions are cheap."""

    subjects: Terms
    objects: Terms
    subject_index: Ints
    object_index: Ints
    predicates: Ints  # `Predicate` values
    scores: Floats  # NaN where a pair could not be scored
    provenance: Provenance
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # further columns
    workings: object = None  # what the job computed on the way; reports explain scores from it
    verdicts: Ints | None = None  # `Verdict` values, if anyone has reviewed the links

    @classmethod
    def from_rows(cls, rows: Iterable[Link], provenance: Provenance) -> Links:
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
        """Which rows have one of these verdicts."""
        given = np.zeros(len(self), dtype=np.uint8) if self.verdicts is None else self.verdicts
        return np.isin(given, verdicts)

    def pairs(self) -> list[tuple[str, str]]:
        """The identifiers of each row's subject and object."""
        subjects = self.subjects.ids[self.subject_index].tolist()
        return list(zip(subjects, self.objects.ids[self.object_index].tolist(), strict=True))

    def equivalences(self) -> Links:
        """The exact matches that nobody has rejected or doubted."""
        standing = self.judged(Verdict.NONE, Verdict.ACCEPTED)
        return self.take(standing & (self.predicates == Predicate.EXACT_MATCH))

    def write(
        self, target: Any, *, source: Any = None, logical: bool = False, import_source: bool = False
    ) -> None:
        """Write to a file, an rdflib graph, an owlready2 ontology or world, or an endpoint.

        A file gets the links alone, in the format of its suffix. With `source`, it gets that
        ontology and the links, or with `import_source` too, the links and an import of it.
        `logical` writes owl:equivalentClass and its kin in place of skos:exactMatch.
        """
        from ontorank.adapters.writers.targets import write

        write(self, target, source, logical, import_source)

    def to_pandas(self) -> DataFrame:
        """A row per link, with the columns of the TSV output."""
        from ontorank.adapters.tables.frame import data_frame

        return data_frame(self)

    def _repr_html_(self) -> str:
        from ontorank.adapters.tables.display import html_table

        return html_table(self, most_rows=20)

    def take(self, rows: NDArray[Any] | slice) -> Links:
        """The links in the given rows: numbers, a mask or a slice."""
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
    """The distinct terms of a column, and each row's number among them."""
    label_of = dict(zip(ids, labels, strict=True))
    number_of = dict(zip(label_of, range(len(label_of)), strict=True))
    numbers = np.fromiter(map(number_of.__getitem__, ids), dtype=np.intp, count=len(ids))
    return Terms.plain(list(label_of), list(label_of.values())), numbers
