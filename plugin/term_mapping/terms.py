"""The terms that a text may get: those of one or more ontologies, within the chosen branches."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from enum import IntFlag
from functools import cached_property
from typing import Any

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.families import LEFT_OUT, families_of
from ontorank.adapters.iris.prefixes import Prefixes, contract_iri
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, numbered, strings
from ontorank.adapters.ontology import NameMark, Names, Ontology, Relation, Scope, Texts, local_name
from ontorank.adapters.text.folding import single_spaced

_OBSOLETE = re.compile(r"^(?:obsolete|deprecated)[\s_:.-]+|\s*\((?:obsolete|deprecated)\)$", re.I)
_NUMBERED = re.compile(r"([A-Za-z][A-Za-z0-9]*)_([A-Z]?\d+)")
_IDENTIFIER = re.compile(r"[A-Za-z][\w.]+:[A-Z]?\d{3,}|[A-Za-z]{2,}_\d{7}|<?https?://\S+")
_SYMBOL = re.compile(r"\S*[/#](?:has|alternative|unit|currency)?_?symbol", re.IGNORECASE)
_LONGEST_SYMBOL = 4  # In a label this short, letter case tells Co from CO.


class Origin(IntFlag):
    """Where a name comes from, if the aligner would not use it. These follow `NameMark`'s bits."""

    NARROW = 32
    BROAD = 64
    OBSOLETE_TERM = 128


class _IdentifierFinder(CurrentTermFinder):
    """Finds a term by its identifier or a former one, and never by a name."""

    def _by_name(self, text: str) -> list[Any]:
        return []

    def current(self, entities: Ints) -> Ints:
        return np.fromiter(map(self._current, entities.tolist()), np.intp, len(entities))


class OfferedTerms:
    """The ontologies as one, with the look-ups that need no ranking."""

    def __init__(self, ontologies: Sequence[Ontology], under: Sequence[str] = ()) -> None:
        self.ontology = ontology = merged(ontologies)
        self.is_offered: Bools = (families_of(ontology.kinds) != LEFT_OUT) & ~ontology.deprecated
        self.is_offered &= ~ontology.only_mentioned
        if under:
            self.is_offered &= self._below(list(map(self.find, under)))
        if not self.is_offered.any():
            raise OntorankError("there is no current term to map to")

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's workers make the look-ups again, which is quicker than sending them."""
        return {"ontology": self.ontology, "is_offered": self.is_offered}

    def find(self, text: str) -> int:
        """Return the term with an identifier or a name, or raise an error with near matches."""
        term = self.identified(text)
        return self._finder.find(text) if term == UNKNOWN else term

    def get(self, text: str) -> int:
        """Like `find`, but return `UNKNOWN` in place of an error."""
        term = self.identified(text)
        return self._finder.get(text) if term == UNKNOWN else term

    def identified(self, text: str) -> int:
        """Return the current term that an identifier stands for, or `UNKNOWN`."""
        if numbered := _NUMBERED.fullmatch(text):
            text = ":".join(numbered.groups())
        if ":" not in text:
            return UNKNOWN
        found = self._identifiers.meanings(text) or self._identifiers.meanings(
            self._iri_of_curie.get(text.casefold(), "")
        )
        return found[0] if len(found) == 1 else UNKNOWN

    def labelled(self, text: str) -> int:
        """Return the only offered term that has this label, or `UNKNOWN`."""
        return self._by_label.get(text_key(text), UNKNOWN)

    def with_symbol(self, text: str) -> tuple[int, str] | None:
        """Return the only offered term that has this symbol, in this case, and its spelling."""
        return self._by_symbol.get(_symbol_key(text)) if self._by_symbol else None

    def is_shared_symbol(self, text: str) -> bool:
        """Tell whether several offered terms have this symbol, as pint and point have "pt"."""
        return bool(self._by_symbol) and self._by_symbol.get(_symbol_key(text), ()) is None

    def names_of(self, term: int) -> list[str]:
        """Return all that a term's `matched_name` can be, other than an example's text."""
        names = [*self._all_names.of(term), local_name(self.ontology.iris[term])]
        return [name.strip() for name in names + [n.rpartition(m)[0] for n in names for m in "(["]]

    def curie(self, term: int) -> str:
        return self._curies[term]

    @cached_property
    def _identifiers(self) -> _IdentifierFinder:
        return _IdentifierFinder(self.ontology)

    @cached_property
    def _finder(self) -> CurrentTermFinder:
        return CurrentTermFinder(self.ontology)

    @cached_property
    def _curies(self) -> list[str]:
        """Shorten IRIs as OBO does, also outside its namespace, or else by a prefix."""
        prefixes = Prefixes({}, self.ontology.prefixes)

        def curie(iri: str) -> str:
            if (short := contract_iri(iri)) != iri:
                return short
            numbered = _NUMBERED.fullmatch(local_name(iri))
            return ":".join(numbered.groups()) if numbered else prefixes.compress(iri)

        iris = self.ontology.iris.tolist()
        curies = list(map(curie, iris))
        last = dict(zip(curies, iris, strict=True))
        # Two namespaces may have the same local name, and a CURIE must lead back to one term.
        return [c if last[c] == iri else iri for c, iri in zip(curies, iris, strict=True)]

    @cached_property
    def _iri_of_curie(self) -> dict[str, str]:
        return dict(zip(map(str.casefold, self._curies), self.ontology.iris.tolist(), strict=True))

    @cached_property
    def _by_label(self) -> dict[str, int]:
        names = self.ontology.names
        rows = (names.scope == Scope.LABEL) & self.is_offered[names.owner]
        found: dict[str, int] = {}
        keys = map(text_key, names.text[rows].tolist())
        for key, term in zip(keys, names.owner[rows].tolist(), strict=True):
            if found.setdefault(key, term) != term:
                found[key] = UNKNOWN
        return found

    def _below(self, roots: list[int]) -> Bools:
        """Mark the roots, with their subclasses and instances at any depth."""
        from scipy.sparse.csgraph import breadth_first_order

        children = self.ontology.matrix(Relation.PARENT, Relation.TYPE).T.tocsr()
        is_below = np.zeros(len(self.ontology), dtype=bool)
        for root in roots:
            is_below[breadth_first_order(children, root, return_predecessors=False)] = True
        return is_below

    def with_all_names(self, synonyms: Mapping[str, int]) -> Ontology:
        """Return the ontology with every name that may lead to a term, and further `synonyms`."""
        names = self._all_names
        if synonyms:
            added = _synonyms(np.fromiter(synonyms.values(), np.intp), strings(list(synonyms)))
            names = _joined_texts([names, added], [np.arange(len(self.ontology))] * 2)
        return replace(self.ontology, names=names)

    @cached_property
    def _symbols(self) -> Names:
        """The symbols that vocabularies of units, currencies and elements give as plain values."""
        values = self.ontology.values
        predicates, number = numbered(values.predicate.tolist())
        rows = np.array([bool(_SYMBOL.fullmatch(p)) for p in predicates], dtype=bool)[number]
        rows &= ~self.ontology.deprecated[values.owner]
        return _synonyms(values.owner[rows], values.text[rows], NameMark.ABBREVIATION)

    @cached_property
    def _by_symbol(self) -> dict[str, tuple[int, str] | None]:
        found: dict[str, tuple[int, str] | None] = {}
        for term, symbol in zip(self._symbols.owner.tolist(), self._symbols.text, strict=True):
            if self.is_offered[term]:
                first = found.setdefault(key := _symbol_key(symbol), (term, symbol))
                found[key] = first if first and first[0] == term else None
        return found

    @cached_property
    def _all_names(self) -> Names:
        """The names, with broad and narrow ones and those of obsolete terms as related synonyms."""
        names = self.ontology.names
        owner, text, marks = names.owner.copy(), names.text.copy(), names.marks.astype(np.uint8)
        old = np.flatnonzero(self.ontology.deprecated[owner])
        owner[old] = self._identifiers.current(owner[old])
        text[old] = strings([_OBSOLETE.sub("", name) for name in text[old].tolist()])
        marks[old] |= int(Origin.OBSOLETE_TERM)
        marks[names.scope == Scope.NARROW] |= int(Origin.NARROW)
        marks[names.scope == Scope.BROAD] |= int(Origin.BROAD)
        scope = np.minimum(names.scope, int(Scope.RELATED))
        scope[old] = Scope.RELATED
        changed = replace(names, owner=owner, text=text, scope=scope, marks=marks)
        return _joined_texts([changed, self._symbols], [np.arange(len(self.ontology))] * 2)


def _synonyms(owner: Ints, text: Strings, mark: int = 0) -> Names:
    scope, marks = (np.full(len(owner), value, np.uint8) for value in (Scope.EXACT, mark))
    return Names(owner, text, strings([""] * len(owner)), scope, marks)


def _symbol_key(text: str) -> str:
    """Let m3 stand for m³, "N m" for N·m, and either of Unicode's signs for micro."""
    return re.sub(r"[\s·⋅]+", " ", unicodedata.normalize("NFKC", text).replace("^", ""))


def looks_like_identifier(text: str) -> bool:
    return _IDENTIFIER.fullmatch(text) is not None


def text_key(text: str) -> str:
    """Return what texts share if they differ only in spacing or, unless they are symbols, case."""
    text = single_spaced(text)
    return text if len(text) <= _LONGEST_SYMBOL else text.casefold()


def merged(ontologies: Sequence[Ontology]) -> Ontology:
    """Return one ontology that says all that these say. An IRI that several use is one entity."""
    if len(ontologies) == 1:
        return ontologies[0]
    iris, number = np.unique(np.concatenate([o.iris for o in ontologies]), return_inverse=True)
    numbers = np.split(number, np.cumsum([len(o) for o in ontologies])[:-1])

    def rows(of: Callable[[Ontology], Ints]) -> Ints:
        parts = [new[of(ontology)] for ontology, new in zip(ontologies, numbers, strict=True)]
        return np.unique(np.concatenate(parts), axis=0)

    changes: dict[str, Any] = {
        "iris": iris,
        "edges": {r: rows(lambda o, r=r: o.edges[r]) for r in Relation},  # type: ignore[misc]
        "prefixes": {k: v for o in reversed(ontologies) for k, v in o.prefixes.items()},
    }
    for name in {field.name for field in fields(Ontology)} - changes.keys():
        parts = [getattr(ontology, name) for ontology in ontologies]
        if isinstance(parts[0], Texts):
            changes[name] = _joined_texts(parts, numbers)
        elif isinstance(parts[0], np.ndarray) and parts[0].ndim > 1:
            changes[name] = rows(lambda o, name=name: getattr(o, name))  # type: ignore[misc]
        elif isinstance(parts[0], np.ndarray):
            changes[name] = np.zeros(len(iris), parts[0].dtype)
            np.bitwise_or.at(changes[name], number, np.concatenate(parts))
    return replace(ontologies[0], **changes)


def _joined_texts(parts: Sequence[Any], numbers: Sequence[Ints]) -> Any:
    """Join tables of texts, with their owners renumbered, in the order that `Ontology` keeps."""
    columns = {
        f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(parts[0])
    }
    columns["owner"] = np.concatenate([n[p.owner] for p, n in zip(parts, numbers, strict=True)])
    order = np.lexsort((columns.get("scope", columns["owner"]), columns["owner"]))
    return replace(parts[0], **{name: column[order] for name, column in columns.items()})
