"""Which genes, diseases or other things are annotated with which terms."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Bools, Ints, numbered
from ontorank.adapters.runtime.files import PathLike, read_chunks
from ontorank.adapters.tables.cells import SAMPLE_ROWS, as_text, is_frame
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.go_formats import (
    EVIDENCE_OF_ECO,
    SNIFFED_BYTES,
    go_format,
    read_fields,
)
from ontorank.adapters.tables.headings import ROW_NUMBER_HEADING, Column, heading
from ontorank.adapters.tables.table import (
    Table,
    TableSource,
    are_row_numbers,
    parse_table,
    read_table,
    table_text,
)

AssociationSource: TypeAlias = TableSource | Mapping[Any, Any]

_CURIE = re.compile(r"\b[A-Za-z]\w*+:\w++")
_CURIES = re.compile(rf"{_CURIE.pattern}(?:[;,| ]++{_CURIE.pattern})*+[;,| ]*+")
_ID = "_?(?:ids?|iri|accession)"
_TERM_NAME = r"(?:(?:go|gene_ontology|hpo?|mp|po|do)(?:_?terms?)?|terms?|class|concept)"
_GENE_NAME = r"(?:(?:\w+_)?(?:gene|protein)(?:_product|_stable)?|entity|entry|disease)"
_SYMBOL_NAME = r"(?:(?:gene|disease|entity|protein|hgnc|mgi)_?)?"
_TERM = Column("term", _TERM_NAME + _ID, _TERM_NAME)
_GENE = Column(
    "gene",
    # These are the keys of HPO's, BioMart's and QuickGO's tables, which name other things too.
    "ncbi_gene_id|database_id|gene_stable_id|gene_product_id",
    _GENE_NAME + _ID,
    _GENE_NAME,
    rf"(?:item|subject)(?:{_ID})?|accession",
    r"\w*symbol|gene_?name",
    rf"id|database|{_SYMBOL_NAME}(?:name|label)",
)
_SYMBOL = Column("symbol", _SYMBOL_NAME + "symbol", "gene", _SYMBOL_NAME + "(?:name|label)")
_EVIDENCE = Column(
    "evidence", r"(?:go_(?:term_)?)?evidence(?:_code)?|go_linkage_type", r"\w+_evidence(?:_code)?"
)
# HPO gives a frequency as patients of those examined, a percentage, or a term such as Excluded.
_NEVER = r"0+ ?(?:/|of) ?\d+|0+(?:[.,]0+)? ?%?|(?:\S*/)?hp[:_]0040285|excluded.*"
# Each of these columns can say that a row's term does not apply, with a cell that matches.
_NEGATIONS = (
    (Column("qualifier", r"(?:\w+_)?qualifiers?", "relation"), r"(?:.*[\W_])?not(?:[\W_].*)?"),
    (Column("negation", "negation|negated|excluded|absent|not"), r"not|true|yes|y|1"),
    (Column("frequency", r"(?:hpo_)?freq(?:uency)?(?:_hpo)?"), _NEVER),
    (Column("presence", "presence|present|observed"), r"no|n|false|0|absent|excluded"),
)
_PLAIN_NEGATION = r"not(?:\|\w+)?|0/\d+"  # in a table without a header
_MIN_MERGED_SHARE = 0.2  # of the rows; fewer empty cells may as well be genes without an identifier


@dataclass(frozen=True, eq=False)
class Associations:
    """The rows of an annotation file, before any is dropped or looked up in an ontology."""

    source: object
    genes: Coded  # identifiers, sorted
    symbols: list[str]  # one per gene
    terms: Coded
    evidence: Coded  # in upper case
    negated: Bools  # the rows that say NOT, or that a phenotype is absent
    aliases: Mapping[str, str] = field(default_factory=dict)  # by identifier, joined with "|"


def read_associations(source: AssociationSource) -> Associations:
    """Read GAF, GPAD, gene2go, gene sets, a table of genes and terms, or a dict of their terms."""
    if isinstance(source, Mapping):
        return _from_mapping(source)
    if is_frame(source):
        return _from_table(read_table(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError("annotations", "give a path, a data frame, or a dict of genes' terms")
    chunks = read_chunks(source)
    first = next(chunks, b"")
    if (
        first[:1].isascii() and b"\0" not in first[:100] and (form := go_format(first))
    ):  # as published
        return _from_fields(source, *read_fields(chain([first], chunks), form, source))
    return _from_text(table_text(b"".join([first, *chunks]), source), source)


def _from_text(text: str, source: PathLike) -> Associations:
    if re.match(r"!\s*gpi-version", text):
        raise InputError(source, "GPI describes genes and has no annotations: give the GPAD or GAF")
    if "!" in text:
        text = re.sub(r'(?<![^\r\n])"?![^\r\n]*', "", text)
    # This finds one of GO's formats that a spreadsheet has saved again.
    top = re.sub(r'"[^"\r\n]*"', lambda cell: re.sub("[,;]", " ", cell[0]), text[:SNIFFED_BYTES])
    has_tabs = re.search(r"\t(?:[^\t\r\n]*+\t){6}", top)  # as the narrowest, gene2go, has
    for mark in "\t" if has_tabs else ",;":
        if form := go_format(top.replace(mark, "\t").encode()):
            columns = parse_table(f"sep={mark}\n{text}", source, [_GENE, _TERM]).columns
            if len(columns) > max(last for _, last in form.fields):
                fields = (zip(*columns[a : b + 1], strict=True) for a, b in form.fields)
                coded = [_coded(map("\t".join, cells)) for cells in fields]
                synonyms = columns[form.synonyms : form.synonyms + 1] if form.synonyms else []
                by_gene = (
                    dict(zip(coded[0].codes.tolist(), *synonyms, strict=True)) if synonyms else {}
                )
                return _from_fields(source, coded, list(by_gene.values()))
    if sets := _gene_sets(text, source):
        return _from_pairs(source, sets)
    return _from_table(parse_table(spaced_terms(text), source, [_GENE, _TERM]))


def spaced_terms(text: str) -> str:
    """Put spaces between the CURIEs of a cell, whose own marks could pass for the separator."""
    return text if "\t" in text else re.sub(r"\b((\w++):\w++)[;|](?= ?\2:)", r"\1 ", text)


def _gene_sets(text: str, source: PathLike) -> list[tuple[str, str]]:
    """Return the genes and terms of a GMT file: in each row a term, a description and its genes."""
    top = [line.rstrip().split("\t") for line in text[:SNIFFED_BYTES].splitlines()[:SAMPLE_ROWS]]
    top = [row for row in top if len(row) > 2]
    # Without the suffix, it shows in rows of many lengths with a term in front and none behind.
    is_ragged = len(set(map(len, top))) > 1 and all(all(row[2:]) for row in top)
    has_terms = all(_CURIE.search(" ".join(row[:2])) and ":" not in "".join(row[2:]) for row in top)
    is_described = not any(_CURIES.fullmatch(row[1]) for row in top)
    if ".gmt" not in Path(source).suffixes and not (is_ragged and has_terms and is_described):
        return []
    pairs = []
    for line in text.removeprefix("sep=\t\n").splitlines():
        name, description, *genes = [cell.strip(' "') for cell in f"{line}\t".split("\t")]
        found = _CURIE.findall(name) or _CURIE.findall(description)
        if not found and genes and _CURIE.fullmatch(genes[0]):  # a set of terms, such as a profile
            pairs += [(name, term) for term in genes if term]
        else:
            pairs += [(gene, found[-1] if found else name) for gene in genes if gene]
    return pairs


def _from_mapping(terms_of: Mapping[Any, Any]) -> Associations:
    pairs = []
    for gene, terms in terms_of.items():
        if not isinstance(terms, Iterable) and not hasattr(terms, "iri"):
            raise InputError("annotations", f"the value for {gene!r} is no term or list of terms")
        listed = [terms] if isinstance(terms, str) or hasattr(terms, "iri") else terms
        pairs += [(as_text(gene), as_text(term)) for term in listed]
    return _from_pairs("annotations", pairs)


def _from_pairs(source: object, pairs: list[tuple[str, str]]) -> Associations:
    columns = [[pair[side].strip() for pair in pairs] for side in (0, 1)]
    return _from_table(Table(source, ["gene", "term"], columns))


def _from_fields(source: object, fields: list[Coded], synonyms: list[str]) -> Associations:
    """Read a GO format. A gene's field is an identifier, or a database, accession and symbol."""
    genes, qualifiers, terms, evidence, *frequencies = fields
    names = [[cell.strip(' "\xa0') for cell in gene.split("\t")] for gene in genes.values]
    if frequencies:  # HPOA has a whole identifier, and then the disease's name
        names = [["", *name] for name in names]
    ids = [":".join(filter(None, name[:2])) if name[:2][-1] else "" for name in names]
    symbols = ["".join(name[2:]) for name in names]
    negated = _matches(qualifiers, _NEGATIONS[0][1])
    if frequencies:
        negated |= _matches(frequencies[0], _NEVER)
        latest = {ids[gene]: symbols[gene] for gene in genes.codes.tolist()}  # as in any table
        symbols = [latest[gene] for gene in ids]
    if len(terms.codes) and ":" not in (top := terms.values[0]) and _TERM.places([heading(top)]):
        ids[0] = ids[0] * (0 in genes.codes[1:])  # someone has put a header above the rows
        genes, terms, evidence = (Coded(v, codes[1:]) for v, codes in (genes, terms, evidence))
        negated = negated[1:]
    rows = _tidy(source, Coded(ids, genes.codes), symbols, terms, evidence, negated)
    return replace(rows, aliases=dict(zip(ids, synonyms, strict=False)))


def _from_table(table: Table) -> Associations:
    if not len(table):
        raise InputError(table.source, "holds no annotations")
    genes, cells = _genes_and_terms(table)
    symbols = table.find(_SYMBOL)
    listed = _coded(cells)
    single = [_CURIE.findall(c) if _CURIES.fullmatch(c) else c.split("|") for c in listed.values]
    counts = np.array(list(map(len, single)))
    if "" in genes and counts.max() == 1:
        genes = _filled_down(genes, symbols, table.source)
    # A row with several terms becomes a row for each of them.
    repeats = counts[listed.codes]
    rows = np.repeat(np.arange(len(table)), repeats)
    shifts = (counts.cumsum() - counts)[listed.codes] - (repeats.cumsum() - repeats)
    terms = _coded(chain.from_iterable(single))
    terms = Coded(terms.values, terms.codes[shifts[rows] + np.arange(len(rows))])
    ids, evidence = _coded(genes), _coded(table.find(_EVIDENCE) or [""] * len(table))
    symbol_of = dict(zip(genes, symbols or genes, strict=True))
    names = [symbol_of[gene] for gene in ids.values]
    ids, evidence = (Coded(values, codes[rows]) for values, codes in (ids, evidence))
    negated = negated_rows(table)
    for column in [] if table.header else table.columns[1:]:
        negated |= _matches(_coded(column), _PLAIN_NEGATION)
    return _tidy(table.source, ids, names, terms, evidence, negated[rows])


def negated_rows(table: Table) -> Bools:
    """Mark the rows in which any column says that the term does not apply."""
    negated = np.zeros(len(table), dtype=bool)
    for column, pattern in _NEGATIONS:
        if found := table.find(column):
            negated |= _matches(_coded(found), pattern)
    return negated


def _genes_and_terms(table: Table) -> tuple[list[str], list[str]]:
    """Find the two columns by their headings or, failing that, by what they hold."""
    headed = _TERM.places(table.header)  # of columns such as GO and TERM, one holds only labels
    place = table.pick(_TERM.role, [n for n in headed if _has_terms(table.columns[n])] or headed)
    genes, terms = table.find(_GENE), None if place is None else table.columns[place]
    free = [cells for cells in table.columns if cells is not genes and cells is not terms]
    if genes is None:
        is_numbered = not table.header or ROW_NUMBER_HEADING.fullmatch(table.header[0])
        if len(free) > 1 and is_numbered and are_row_numbers(free[0]) and not _has_terms(free[1]):
            del free[0]
        genes = free.pop(0)
    if terms is not None:
        return genes, terms
    if not free:
        raise InputError(table.source, "has no column of terms")
    # Further columns may go on listing terms of the same ontology.
    first = next(filter(_has_terms, free), free[0])
    prefix = next(filter(None, reversed(first)), "").partition(":")[0] + ":"
    top = int(len(first) > 1 and ":" not in first[0])  # headings such as BP, MF and CC
    more = [c for c in free if c is not first and all(t.startswith(prefix) for t in c[top:] if t)]
    others = [] if table.header else [c for c in free if c is not first and c not in more]
    if unread := sum(not _matches(_coded(c), _PLAIN_NEGATION).any() for c in others):
        advice = "a header such as gene, term, qualifier, evidence says what they are"
        warn(f"{table.source}: {unread} of its columns were not read; {advice}")
    return genes, [" ".join(row).strip() for row in zip(first, *more, strict=True)]


def _has_terms(cells: list[str]) -> bool:
    filled = list(filter(None, cells[:SAMPLE_ROWS]))
    return 2 * sum(bool(_CURIES.fullmatch(cell)) for cell in filled) > len(filled)


def _filled_down(genes: list[str], symbols: list[str] | None, source: object) -> list[str]:
    """Give each empty cell the gene above it, if the table was saved from merged cells.

    It was if no gene is written twice. Otherwise an empty cell is a gene that has no identifier.
    """
    written = list(filter(None, genes))
    has_symbol = symbols and any(s and not g for g, s in zip(genes, symbols, strict=True))
    if not genes[0] or len(set(written)) < len(written) or has_symbol:
        return genes
    count = len(genes) - len(written)
    if count < _MIN_MERGED_SHARE * len(genes):
        advice = "fill in the gene above if the cells were merged, or else remove the rows"
        raise InputError(source, f"{count:,} rows have an empty gene cell: {advice}")
    warn(f"{source}: {count:,} rows with an empty gene cell were given the gene above them")
    return [written[seen - 1] for seen in np.cumsum(list(map(bool, genes))).tolist()]


def _tidy(
    source: object, genes: Coded, symbols: list[str], terms: Coded, evidence: Coded, negated: Bools
) -> Associations:
    """Merge the spellings of each gene, and leave out the rows that name no gene or no term."""
    term_names = [term.strip(' "\xa0') for term in terms.values]
    filled = _holds(genes.values, genes.codes) & _holds(term_names, terms.codes)
    if not filled.any():
        raise InputError(source, "holds no annotations")
    if empty := np.count_nonzero(~filled):
        warn(f"{source}: left out {empty:,} rows whose gene or term is empty")
    symbol_of = dict(sorted(zip(genes.values, symbols, strict=True)))
    symbol_of.pop("", None)
    place_of = dict(zip(symbol_of, range(len(symbol_of)), strict=True))
    places = np.array([place_of.get(gene, 0) for gene in genes.values], dtype=np.int32)
    return Associations(
        source,
        Coded(list(symbol_of), places[genes.codes[filled]]),
        [symbol or gene for gene, symbol in symbol_of.items()],
        Coded(term_names, terms.codes[filled]),
        _evidence_codes(Coded(evidence.values, evidence.codes[filled]), source),
        negated[filled],
    )


def _evidence_codes(evidence: Coded, source: object) -> Coded:
    """Spell evidence in upper case, and ECO's classes as GO's codes."""
    codes = [code.strip(' "\xa0').upper() for code in evidence.values]
    codes = [EVIDENCE_OF_ECO.get(code, code) for code in codes]
    if unknown := sorted(code for code in codes if code.startswith("ECO:")):
        shown = ", ".join(unknown[:5]) + ", …" * (len(unknown) > 5)
        warn(f"{source}: no GO evidence code is known for {shown}; exclude them by these names")
    return Coded(codes, evidence.codes)


def _matches(column: Coded, pattern: str) -> Bools:
    return _holds((re.fullmatch(pattern, v.strip(), re.I) for v in column.values), column.codes)


def _holds(values: Iterable[object], index: Ints) -> Bools:
    return np.array([bool(value) for value in values], dtype=bool)[index]


def _coded(cells: Iterable[str]) -> Coded:
    return Coded(*numbered(cells))
