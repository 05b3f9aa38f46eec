"""A person's answers: a table that `map` wrote and they corrected, or the decisions of a review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris.link_vocabulary import NO_TERM_FOUND, as_identifier
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.lookup import UNKNOWN, some
from ontorank.adapters.tables.cells import frame_columns, is_frame
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.tables.table import is_number
from ontorank.adapters.tables.text_sheet import TextSheet
from ontorank.term_mapping.answers import Answers
from ontorank.term_mapping.readings import is_placeholder
from ontorank.term_mapping.sheet_paths import ADDED_COLUMNS
from ontorank.term_mapping.terms import OfferedTerms, text_key

NO_TERM = -2
"""The answer that a text has no term."""


@dataclass(frozen=True)
class GivenAnswers:
    """What a person has said of texts, by their `text_key`."""

    texts: dict[str, str] = field(default_factory=dict)
    terms: dict[str, int] = field(default_factory=dict)  # a term, or NO_TERM
    rejected: dict[str, set[int]] = field(default_factory=dict)
    blank: tuple[str, ...] = ()  # the texts whose term cells are all empty

    def joined(self, later: "GivenAnswers") -> "GivenAnswers":
        """Return both sets of answers. Where they differ, the later ones hold."""
        parts = self.texts | later.texts, self.terms | later.terms, self.rejected | later.rejected
        return GivenAnswers(*parts, self.blank + later.blank)

    def with_blanks(self, untaught: Answers) -> "GivenAnswers":
        """Give no term to a blank text that would be mapped, since someone must have cleared it."""
        cleared = [text for text, m in zip(untaught.texts, untaught.is_mapped, strict=True) if m]
        texts = {text_key(text): text for text in cleared}
        terms = self.terms | dict.fromkeys(texts, NO_TERM)
        return replace(self, texts=texts | self.texts, terms=terms, blank=())


def read_answers(source: Any, column: object, terms: OfferedTerms) -> GivenAnswers:
    """Read a table with the texts under `column` and their terms under term_id, or SSSOM."""
    if isinstance(source, Links):
        return answers_in_links(source, terms)
    if is_frame(source):
        header, columns = frame_columns(source)
        rows = ([cell.strip() for cell in row] for row in zip(*columns, strict=True))
        return _answers_in_table("the examples", header, rows, column, terms)
    if str(source).lower().endswith(".sssom.tsv"):
        from ontorank.adapters.mappings.read import read_mappings

        return answers_in_links(read_mappings(source), terms)
    sheet = TextSheet(source, ADDED_COLUMNS[0])
    places = range(len(sheet.header))
    rows = ([sheet.text(row, place) for place in places] for row in sheet.rows())
    return _answers_in_table(source, sheet.header, rows, column, terms)


def answers_in_links(links: Links, terms: OfferedTerms) -> GivenAnswers:
    """Read mappings from texts. A later one overrules an earlier one."""
    given, unknown = GivenAnswers(), []
    for link in links:
        if link.predicate == Predicate.SIMILAR or link.verdict == Verdict.UNSURE:
            continue
        text = link.subject_label or as_identifier(link.subject)
        term = NO_TERM if link.object == NO_TERM_FOUND else terms.identified(link.object)
        given.texts[key := text_key(text)] = text
        if term == UNKNOWN:
            unknown.append(link.object)
        elif term == NO_TERM or link.verdict != Verdict.REJECTED:
            given.terms[key] = term
        else:
            given.rejected.setdefault(key, set()).add(term)
            if given.terms.get(key) == term:
                del given.terms[key]
    _warn_of_unknown(unknown)
    return given


def _answers_in_table(
    source: object,
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    column: object,
    terms: OfferedTerms,
) -> GivenAnswers:
    places = _places(source, list(map(heading, header)), column)
    distinct = dict.fromkeys(tuple("" if at is None else row[at] for at in places) for row in rows)
    given, blank, unknown, edited = GivenAnswers(), [], [], dict[str, int]()
    for text, *cells in distinct:
        if not text:
            continue
        if not any(cells):
            blank.append(text)
            continue
        term = _term_of(terms, *cells)
        if term == UNKNOWN:
            unknown.append(cells[0] or cells[1])
            continue
        given.texts[key := text_key(text)] = text
        given.terms[key] = term
        # Someone who corrects one row of a repeated text means them all.
        is_edited = term == NO_TERM or not is_computed(terms, text, *cells)
        if is_edited and edited.setdefault(key, term) != term:
            raise InputError(source, f"gives {text[:80]!r} two different terms")
    given.terms.update(edited)
    _warn_of_unknown(unknown)
    return replace(given, blank=tuple(t for t in dict.fromkeys(blank) if text_key(t) not in edited))


def _places(source: object, names: list[str], column: object) -> list[int | None]:
    """Find the texts and each of the added columns, of which only the first must be there."""
    wanted = heading(str(column))
    prefix = f"{wanted}_" * (f"{wanted}_{ADDED_COLUMNS[0]}" in names)
    added = [names.index(n) if (n := prefix + name) in names else None for name in ADDED_COLUMNS]
    others = [at for at, name in enumerate(names) if name and not name.startswith(ADDED_COLUMNS)]
    if wanted in names and column is not None:
        others = [names.index(wanted)]
    elif len(others) > 1 and wanted.isdecimal() and int(wanted) - 1 in others:
        others = [int(wanted) - 1]
    if added[0] is None or len(others) != 1:
        texts = "one of texts" if column is None else repr(column)
        raise InputError(source, f"needs the columns term_id and {texts}; it has {some(names, 40)}")
    return [others[0], *added]


def _term_of(terms: OfferedTerms, term_id: str, label: str, score: str, name: str) -> int:
    """Return the term that a row's cells stand for, whichever of them a person has changed."""
    if not term_id:
        return NO_TERM if score or not label or is_placeholder(label) else terms.get(label)
    if is_placeholder(term_id) or heading(term_id).endswith(("no_term", "notermfound")):
        return NO_TERM
    term = terms.get(term_id)
    is_stale = term != UNKNOWN and label and name in terms.names_of(term)
    if is_stale and label not in terms.names_of(term) and terms.get(label) != UNKNOWN:
        return terms.get(label)
    return term


def is_computed(
    terms: OfferedTerms, text: str, term_id: str, label: str, score: str, name: str
) -> bool:
    """Tell whether a row's cells fit each other as they do when `map` writes them."""
    term = terms.identified(term_id)
    if term == UNKNOWN or not is_number(score) or label != terms.ontology.labels[term].strip():
        return False
    return name in terms.names_of(term) or (name == text and score in ("1", "1.0"))


def _warn_of_unknown(identifiers: list[str]) -> None:
    if listed := list(dict.fromkeys(identifiers)):
        warn(
            f"left out the examples whose terms are unknown or obsolete: {some(map(repr, listed))}"
        )
