"""The page and the figures of `reduce`: a treemap and a scatter plot for each aspect."""

from base64 import b64encode
from collections.abc import Iterator
from colorsys import hls_to_rgb
from html import escape
from typing import NamedTuple

import numpy as np

from ontorank.adapters.iris.local_files import shown_iris
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.numeric.measure import score_matrix
from ontorank.adapters.tables.display import printable
from ontorank.adapters.writers.renderers import SVG_HEAD
from ontorank.reports.page import page, short_name
from ontorank.reports.scatter_plot import scatter_plot
from ontorank.reports.treemap import DrawnGroup, treemap
from ontorank.similarity.reduction.result import Reduction

_WIDTH, _HEIGHT, _CAPTION = 1100, 620, 30
_LOW_HEIGHT, _FEW_GROUPS = 340, 8  # so few groups get lower figures
_MOST_DRAWN, _MOST_LISTED = 40, 1000
_SMALLEST_SIZE = 0.05  # so that a p-value of 1 still has a box
_GOLDEN_ANGLE = 0.381966  # as a share of a turn; hues that follow each other then differ most


class _Figure(NamedTuple):
    name: str
    caption: str
    drawing: str
    height: int


def reduction_page(reduction: Reduction) -> str:
    """Return a page with each aspect's figures, links that save them, and a table of its groups."""
    grouped = reduction.grouped
    counts = f"{len(grouped.terms):,} terms in {grouped.numbers().max():,} groups"
    measure = f"measure: {reduction.measure}, at least {reduction.similarity:g}"
    summary = f"{counts} · {measure} · {short_name(reduction.space.ontology)}"
    if unknown := np.count_nonzero(reduction.groups == 0):
        summary += f" · {unknown:,} rows are in no group"
    parts = [f'<p class="faint">{escape(summary)}</p>']
    for aspect, members in _aspects(reduction):
        parts.append(f"<h2>{escape(aspect)}</h2>")
        for figure in _figures(reduction, aspect, members):
            svg = _svg([figure])
            link = f"data:image/svg+xml;base64,{b64encode(svg.encode(errors='replace')).decode()}"
            name = escape(f"{aspect} {figure.name}.svg".lower().replace(" ", "-"))
            save = f'<a download="{name}" href="{link}">Save the {figure.name} as SVG</a>'
            parts.append(f"<figure>{svg}<figcaption>{save}</figcaption></figure>")
        parts.append(_table(reduction, members))
    return page("Groups of terms", "\n".join(parts), "reduction")


def reduction_figures(reduction: Reduction) -> str:
    """Return one SVG file with all the figures, one below the other."""
    return _svg(
        [f for aspect, members in _aspects(reduction) for f in _figures(reduction, aspect, members)]
    )


def _aspects(reduction: Reduction) -> Iterator[tuple[str, list[Ints]]]:
    """Yield each aspect's name, and its groups as positions among the terms, all the best first."""
    grouped, taxonomy = reduction.grouped, reduction.space.taxonomy
    order = np.argsort(grouped.leader, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(grouped.leader[order])) + 1)
    aspects = [taxonomy.aspect_names[taxonomy.aspect_of[grouped.terms[g[0]]]] for g in groups]
    for aspect in sorted(set(aspects)):
        name = printable(aspect).replace("_", " ").capitalize() or "Terms"
        yield name, [group for group, own in zip(groups, aspects, strict=True) if own == aspect]


def _figures(reduction: Reduction, aspect: str, members: list[Ints]) -> list[_Figure]:
    drawn = [_drawn(reduction, group, at) for at, group in enumerate(members[:_MOST_DRAWN])]
    leaders = reduction.grouped.compared[[group[0] for group in members[:_MOST_DRAWN]]]
    scores = score_matrix(reduction.space.measures.named(reduction.measure), leaders)
    which = f", the best {len(drawn)} of {len(members):,} groups" * (len(drawn) < len(members))
    heading = printable(reduction.rows.p_heading)
    area = f"Each term's area is −log10({heading})" if heading else "All terms have the same area"
    height = _HEIGHT if len(drawn) > _FEW_GROUPS else _LOW_HEIGHT
    near = "Similar groups lie close together, and area grows with their number of terms"
    return [
        _Figure("treemap", f"{aspect}{which}. {area}.", treemap(drawn, _WIDTH, height), height),
        _Figure(
            "scatter plot",
            f"{aspect}{which}. {near}.",
            scatter_plot(drawn, scores, _WIDTH, height),
            height,
        ),
    ]


def _drawn(reduction: Reduction, group: Ints, rank: int) -> DrawnGroup:
    labels, names, p_values = _described(reduction, group)
    tips = [
        "\n".join([label, name, f"p = {p}" * bool(p)]).strip()
        for label, name, p in zip(labels, names, p_values, strict=True)
    ]
    missing = _SMALLEST_SIZE if reduction.rows.p_heading else 1
    sizes = np.nan_to_num(reduction.grouped.significance[group], nan=missing)
    return DrawnGroup(labels, tips, np.maximum(sizes, _SMALLEST_SIZE), _colour(rank))


def _described(reduction: Reduction, group: Ints) -> tuple[list[str], list[str], list[str]]:
    """Return the labels, identifiers and p-values of a group's terms."""
    space, terms = reduction.space, reduction.grouped.terms[group].tolist()
    p_values = [
        "" if np.isnan(s) else f"{10**-s:.2g}" for s in reduction.grouped.significance[group]
    ]
    labels = [printable(space.ontology.labels[term]) for term in terms]
    return labels, shown_iris([printable(space.finder.curie(term)) for term in terms]), p_values


def _colour(rank: int) -> str:
    """Return a pale colour, on which dark text is legible."""
    shares = hls_to_rgb((0.58 + rank * _GOLDEN_ANGLE) % 1, (0.76, 0.83, 0.70)[rank % 3], 0.55)
    return "#" + "".join(f"{round(255 * share):02x}" for share in shares)


def _svg(figures: list[_Figure]) -> str:
    """Stack figures in an SVG that has no style sheet, so that any editor shows it alike."""
    parts, top = [], 0
    for figure in figures:
        parts.append(f'<text x="2" y="{top + 19}" font-size="13">{escape(figure.caption)}</text>')
        parts.append(f'<g transform="translate(0 {top + _CAPTION})">{figure.drawing}</g>')
        top += _CAPTION + figure.height
    return (
        f'{SVG_HEAD} width="{_WIDTH}" height="{top}" viewBox="0 0 {_WIDTH} {top}" role="img" '
        f'aria-label="{escape(figures[0].caption)}" '
        'font-family="Helvetica, Arial, sans-serif" fill="#1b2430">'
        f'<rect width="{_WIDTH}" height="{top}" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _table(reduction: Reduction, members: list[Ints]) -> str:
    rows, numbers = [], reduction.grouped.numbers()
    for rank, group in enumerate(members[:_MOST_LISTED]):
        (label, name, p), *others = zip(
            *(map(escape, texts) for texts in _described(reduction, group)), strict=True
        )
        is_drawn = rank < _MOST_DRAWN
        swatch = f'<span class="swatch" style="background:{_colour(rank)}"></span>' * is_drawn
        items = "".join(
            f'<li>{other} <span class="faint">{id_} {value}</span></li>'
            for other, id_, value in others
        )
        cell = f"<details><summary>{label}</summary><ul>{items}</ul></details>" if others else label
        cells = f"{swatch}{numbers[group[0]]}", cell, name, p, f"{len(group):,}"
        rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    p_heading = "p-value" if reduction.rows.p_heading else ""
    names = "Group", "Representative", "Identifier", p_heading, "Terms"
    caption = f"<caption>The best {_MOST_LISTED:,} groups</caption>" * (len(members) > _MOST_LISTED)
    head = "".join(f"<th>{name}</th>" for name in names)
    table = f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    return f'<div class="wide">{table}</div>'
