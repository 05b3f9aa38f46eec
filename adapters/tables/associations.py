"""Which genes, diseases or other things are annotated with which terms: a GAF, or any table."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Ints
from ontorank.adapters.runtime.files import PathLike, decode, read_chunks
from ontorank.adapters.tables.gaf import Coded, read_gaf
from ontorank.adapters.tables.reader import Table, heading, parse_table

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
_TERM_HEADING = re.compile(
    rf"(?:(?:go|gene_ontology|hpo?|mp|po|do)(?:_?terms?)?|terms?|class|concept){_ID}"
)
_ENTITY_HEADING = re.compile(
    rf"(?:(?:\w+_)?(?:gene|protein)(?:_product|_stable)?|entity|entry|database|disease|item|subject)"
    rf"{_ID}|id|accession"
)
_SYMBOL_HEADING = re.compile(
    r"(?:(?:gene|disease|entity|protein|hgnc|mgi)_?)?(?:symbol|name|label)"
)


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
    chunks = read_chunks(path)
    first = next(chunks, b"").removeprefix(codecs.BOM_UTF8)
    if not _GAF.search(first, 0, _SNIFFED_BYTES):
        text = decode(b"".join([first, *chunks]), path)
        first = _with_tabs(text, path).encode()  # and UTF-16 shows what it is only now
        if not _GAF.search(first, 0, _SNIFFED_BYTES):
            return _from_text(text, path)
    return _from_gaf(path, *read_gaf(chain([first], chunks), path))


def _with_tabs(text: str, source: object) -> str:
    """A GAF that a spreadsheet saved with another separator, as it was; other text unchanged."""
    top = text[:_SNIFFED_BYTES].replace("\t", " ")
    for mark in ",;":
        if _GAF.search(top.replace(mark, "\t").encode()):
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=mark)
            try:
                return "".join("\t".join(map(_one_line, row)) + "\n" for row in rows)
            except csv.Error as error:
                raise InputError(source, f"not a table: {error}") from None
    return text


def _from_text(text: str, source: object) -> Associations:
    if re.match(r"!\s*gp(?:ad?|i)-version", text):
        raise InputError(source, "GPAD and GPI are not read; take the same annotations as a GAF")
    text = re.sub(r'(?<![^\r\n])"?![^\r\n]*', "", text)
    # What stands between the terms of one cell must not be taken for the table's separator.
    text = re.sub(r"\b((\w++):\w++)[;|](?= ?\2:)", r"\1 ", text)
    return _from_table(parse_table(text, source, _is_header))


def _from_gaf(
    source: object, genes: Coded, qualifiers: Coded, terms: Coded, evidence: Coded
) -> Associations:
    names = [[cell.strip(' "\xa0') for cell in gene.split("\t")] for gene in genes.values]
    ids = [f"{db}:{accession}" if db and accession else accession for db, accession, _ in names]
    symbols = [symbol for *_, symbol in names]
    return _tidy(source, Coded(ids, genes.codes), symbols, qualifiers, terms, evidence)


def _from_table(table: Table) -> Associations:
    if not any(table.columns):
        raise InputError(table.source, "holds no annotations")
    header = table.header
    if not header and table.comments:  # as in NCBI's gene2go, and HPO's older files
        commented = [heading(cell) for cell in table.comments[-1].split("\t")]
        header = commented if len(commented) == len(table.columns) else []

    def headed(pattern: str | re.Pattern[str]) -> list[str] | None:
        named = zip(header, table.columns, strict=False)
        return next((cells for name, cells in named if re.fullmatch(pattern, name)), None)

    terms = headed(rf"{_TERM_HEADING.pattern}(?<=id)") or headed(_TERM_HEADING) or _listed(table)
    symbols = headed(_SYMBOL_HEADING)
    # Under a header, the first column may hold no more than row numbers or a database's name.
    choices = headed(_ENTITY_HEADING), headed(r"\w*symbol|gene_?name"), *table.columns
    genes = next(cells for cells in choices if cells and cells is not terms)
    blank = [""] * len(terms)
    rows = zip(
        genes,
        symbols or genes,
        headed("qualifier") or blank,
        terms,
        headed(r"(?:\w+_)?evidence(?:_code)?|go_linkage_type") or blank,
        strict=True,
    )
    single = [
        (*row[:3], term, row[4])
        for row in rows
        for term in (_CURIE.findall(row[3]) if _CURIES.fullmatch(row[3]) else [row[3]])
    ]
    ids, names, *rest = zip(*single, strict=True)
    coded, symbol_of = Coded.of(ids), dict(zip(ids, names, strict=True))
    listed = [symbol_of[gene] for gene in coded.values]
    return _tidy(table.source, coded, listed, *map(Coded.of, rest))


def _listed(table: Table) -> list[str]:
    """The second column, with any further ones that go on listing terms of the same ontology."""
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


def _holds(values: Sequence[object], index: Ints) -> Bools:
    return np.array([bool(value) for value in values], dtype=bool)[index]


def _one_line(cell: str) -> str:
    return " ".join(cell.split())


def _is_header(names: Sequence[str]) -> bool:
    return any(map(_TERM_HEADING.fullmatch, names)) and any(
        _ENTITY_HEADING.fullmatch(name) or _SYMBOL_HEADING.fullmatch(name) for name in names
    )
