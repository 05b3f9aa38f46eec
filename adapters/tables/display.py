"""Links for people to read: a table on a terminal or in a notebook."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from math import isnan

from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.links import Links, Predicate
from ontorank.adapters.ontology import local_name
from ontorank.adapters.tables.link_table import has_labels

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 12
_GAP = "  "


def terminal_lines(links: Links, width: int) -> Iterator[str]:
    return aligned_lines(_shown_columns(links), width)


def aligned_lines(values: Mapping[str, Iterable[object]], width: int) -> Iterator[str]:
    """Yield lines of aligned columns. Where they are too wide, only the labels are cut."""
    columns = {name: list(map(_shown, column)) for name, column in values.items()}
    widths = {name: max(map(len, [name, *cells])) for name, cells in columns.items()}
    labels = [name for name in columns if name.endswith("label")]
    while labels and sum(widths.values()) + len(_GAP) * (len(widths) - 1) > width:
        widest = max(labels, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST + 1:
            break
        widths[widest] = min(widths[widest] - 1, width)
    for row in [tuple(columns), *zip(*columns.values(), strict=True)]:
        cells = zip(row, widths.values(), strict=True)
        fitted = (c.ljust(w) if len(c) <= w else c[: w - 1] + "…" for c, w in cells)
        yield _GAP.join(fitted).rstrip() + "\n"


def html_table(links: Links, most_rows: int) -> str:
    columns = _shown_columns(links.take(slice(most_rows)))
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>\n"
        for row in zip(*columns.values(), strict=True)
    )
    count = f"{len(links):,} pair{'s' * (len(links) != 1)}"
    caption = count if len(links) <= most_rows else f"The first {most_rows:,} of {count}"
    # The classes keep a notebook from typesetting a label's dollar signs.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody></table>"
    )


def _shown_columns(links: Links) -> dict[str, list[str]]:
    columns: dict[str, list[object]] = {}
    for side, terms, index in (
        ("subject", links.subjects, links.subject_index),
        ("object", links.objects, links.object_index),
    ):
        columns[side] = list(map(short_id, terms.ids[index].tolist()))
        if has_labels(terms) and (labels := terms.labels[index].tolist()) != columns[side]:
            columns[f"{side} label"] = labels
    if len(set(links.predicates.tolist())) > 1:
        columns["predicate"] = [Predicate(p).name.lower() for p in links.predicates.tolist()]
    if links.verdicts is not None:
        columns["verdict"] = [link.verdict.name.lower() for link in links]
    columns["score"] = links.scores.tolist()
    columns |= {name: values.tolist() for name, values in links.details.items()}
    return {name: [_shown(value) for value in values] for name, values in columns.items()}


def short_id(identifier: str) -> str:
    """Return an OBO term's CURIE, or the end of any other IRI. Other text stays as it is."""
    curie = contract_iri(identifier)
    return local_name(curie) if "://" in curie else curie


def _shown(value: object) -> str:
    if isinstance(value, float):
        return "" if isnan(value) else f"{value:.3f}"
    return "" if value is None else printable(str(value))


def printable(text: str) -> str:
    """Replace the characters that would break a line, or steer a terminal, by spaces."""
    return _CONTROL.sub(" ", text)
