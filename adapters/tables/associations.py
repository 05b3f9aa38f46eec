"""Which genes, diseases or other things are annotated with which terms: a GAF, or any table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Ints, numbered
from ontorank.adapters.runtime.files import PathLike, read_chunks
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.gaf import FIELDS, read_gaf
from ontorank.adapters.tables.headings import Column
from ontorank.adapters.tables.table import Table, parse_table, table_text

_SNIFFED_BYTES = 1 << 20
# A tab-separated row with a CURIE, an evidence code and an aspect in columns 5, 7 and 9.
_GAF = re.compile(
    rb'(?:^|\r)(?:[^\t\r\n]*+\t){4}[ "]*+\w++:\w++[ "]*+\t[^\t\n]*+\t[ "]*+[a-z]{2,4}[ "]*+\t'
    rb'[^\t\n]*+\t[ "]*+[a-z]?[ "]*+\t',
    re.IGNORECASE | re.MULTILINE,
)
_CURIE = re.compile(r"[A-Za-z]\w*:\w+")
_CURIES = re.compile(rf"{_CURIE.pattern}(?:[;,| ]++{_CURIE.pattern})++[;,| ]*+")
_ID = "(?:_?(?:id|ids|iri|accession))?"
_TERM_NAME = rf"(?:(?:go|gene_ontology|hpo?|mp|po|do)(?:_?terms?)?|terms?|class|concept){_ID}"
_SYMBOL_NAME = r"(?:(?:gene|disease|entity|protein|hgnc|mgi)_?)?(?:symbol|name|label)"
_TERM = Column("term", rf"{_TERM_NAME}(?<=id)", _TERM_NAME)
_GENE = Column(
    "gene",
    r"(?:(?:\w+_)?(?:gene|protein)(?:_product|_stable)?|entity|entry|database|disease|item|subject)"
    rf"{_ID}|id|accession",
    r"\w*symbol|gene_?name",
    _SYMBOL_NAME,
)
_EVIDENCE = Column("evidence", r"(?:\w+_)?evidence(?:_code)?|go_linkage_type")


@dataclass(frozen=True, eq=False)
class Associations:
    """The rows of an annotation file, before any is dropped or looked up in an ontology."""

    source: object
    genes: Coded  # identifiers, sorted
    symbols: list[str]  # one per gene
    terms: Coded
    evidence: Coded  # in upper case
    negated: Bools


def read_associations(path: PathLike) -> Associations:
    """Read a GAF, or a table of genes and their terms."""
    chunks = read_chunks(path)
    first = next(chunks, b"")
    if first[:1].isascii() and _GAF.search(first, 0, _SNIFFED_BYTES):  # as published, and large
        return _from_gaf(path, *read_gaf(chain([first], chunks), path))
    text = table_text(b"".join([first, *chunks]), path)
    if re.match(r"!\s*gp(?:ad?|i)-version", text):
        raise InputError(path, "GPAD and GPI are not read; take the same annotations as a GAF")
    text = re.sub(r'(?<![^\r\n])"?![^\r\n]*', "", text)
    for mark in "\t,;":  # a GAF that a spreadsheet has saved again
        if _GAF.search(text[:_SNIFFED_BYTES].replace(mark, "\t").encode()):
            columns = parse_table(f"sep={mark}\n{text}", path).columns
            fields = (zip(*columns[start : end + 1], strict=True) for start, end in FIELDS)
            return _from_gaf(path, *(_coded(map("\t".join, cells)) for cells in fields))
    # What stands between the terms of one cell must not be taken for the table's separator.
    text = re.sub(r"\b((\w++):\w++)[;|](?= ?\2:)", r"\1 ", text)
    return _from_table(parse_table(text, path, [_GENE, _TERM]))


def _from_gaf(
    source: object, genes: Coded, qualifiers: Coded, terms: Coded, evidence: Coded
) -> Associations:
    names = [[cell.strip(' "\xa0') for cell in gene.split("\t")] for gene in genes.values]
    ids = [f"{db}:{accession}" if db and accession else accession for db, accession, _ in names]
    symbols = [symbol for *_, symbol in names]
    return _tidy(source, Coded(ids, genes.codes), symbols, qualifiers, terms, evidence)


def _from_table(table: Table) -> Associations:
    if not len(table):
        raise InputError(table.source, "holds no annotations")
    terms = table.find(_TERM) or _listed(table)
    genes = next(c for c in (table.find(_GENE), *table.columns) if c and c is not terms)
    symbols = table.find(Column("symbol", _SYMBOL_NAME)) or genes
    details = (table.find(c) or [""] * len(table) for c in (Column("qualifier"), _EVIDENCE))
    rows = zip(terms, genes, symbols, *details, strict=True)
    single = [
        (*row, term)
        for cell, *row in rows
        for term in (_CURIE.findall(cell) if _CURIES.fullmatch(cell) else [cell])
    ]
    ids, names, qualifiers, evidence, single_terms = zip(*single, strict=True)
    coded, symbol_of = _coded(ids), dict(zip(ids, names, strict=True))
    listed = [symbol_of[gene] for gene in coded.values]
    return _tidy(table.source, coded, listed, *map(_coded, (qualifiers, single_terms, evidence)))


def _listed(table: Table) -> list[str]:
    """Join the second column with further ones that go on listing terms of the same ontology."""
    _, second, *further = table.columns
    prefix = "".join(second[-1:]).partition(":")[0] + ":"
    more = [cells for cells in further if all(c.startswith(prefix) for c in cells if c)]
    return [" ".join(row).strip() for row in zip(second, *more, strict=True)] if more else second


def _tidy(
    source: object,
    genes: Coded,
    symbols: list[str],
    qualifier: Coded,
    terms: Coded,
    evidence: Coded,
) -> Associations:
    """Merge the spellings of each gene, and leave out the rows that name no gene or no term."""
    term_names = [term.strip(' "\xa0') for term in terms.values]
    filled = _holds(genes.values, genes.codes) & _holds(term_names, terms.codes)
    if not filled.any():
        raise InputError(source, "holds no annotations")
    symbol_of = dict(sorted(zip(genes.values, symbols, strict=True)))
    symbol_of.pop("", None)
    place_of = dict(zip(symbol_of, range(len(symbol_of)), strict=True))
    places = np.array([place_of.get(gene, 0) for gene in genes.values], dtype=np.int32)
    negations = ["NOT" in re.split(r"\W+", words.upper()) for words in qualifier.values]
    return Associations(
        source,
        Coded(list(symbol_of), places[genes.codes[filled]]),
        [symbol or gene for gene, symbol in symbol_of.items()],
        Coded(term_names, terms.codes[filled]),
        Coded([code.strip(' "\xa0').upper() for code in evidence.values], evidence.codes[filled]),
        _holds(negations, qualifier.codes[filled]),
    )


def _holds(values: Iterable[object], index: Ints) -> Bools:
    return np.array([bool(value) for value in values], dtype=bool)[index]


def _coded(cells: Iterable[str]) -> Coded:
    return Coded(*numbered(cells))
