"""One page for the links of `similar` or `genes`."""

from html import escape
from pathlib import Path

import numpy as np

from ontorank.adapters.links import Links
from ontorank.adapters.numeric.measure import Measure, score_matrix
from ontorank.adapters.tables.display import html_table
from ontorank.reports.heat_map import heat_map
from ontorank.reports.page import page
from ontorank.reports.path_drawing import path_drawing
from ontorank.similarity.terms import TermSpace

_MOST_MAPPED, _MOST_DRAWN, _MOST_LISTED = 300, 10, 2000


def similarity_report(links: Links, space: TermSpace, measure: Measure, compared: str) -> str:
    noun = compared + "s"
    scored = links.take(~np.isnan(links.scores))
    named = np.column_stack([scored.subject_index, scored.object_index]).ravel()
    members = named[np.sort(np.unique(named, return_index=True)[1])]
    source = space.ontology.iri or Path(space.ontology.source).name
    summary = f"{len(members):,} {noun} · measure: {links.provenance.method} · {source}"
    parts = [f'<p class="faint">{escape(summary)}</p>']
    paths = _paths(scored, space, measure) if noun == "terms" and len(scored) else ""
    if len(members) > 1:
        shown = members[:_MOST_MAPPED]
        which = f"The first {len(shown)} {noun}" if len(shown) < len(members) else f"The {noun}"
        parts += [
            "<h2>Heat map</h2>",
            f'<p class="faint">{which}, clustered by average linkage.</p>',
            heat_map(score_matrix(measure, shown), links.subjects.labels[shown].tolist()),
        ]
    parts.insert(1 if len(scored) == 1 else len(parts), paths)
    parts += ["<h2>Scores</h2>", f'<div class="wide">{html_table(links, _MOST_LISTED)}</div>']
    return page(f"Similar {noun}", "\n".join(parts), "similarity")


def _paths(links: Links, space: TermSpace, measure: Measure) -> str:
    parts = ["<h2>Paths to the best common ancestor</h2>"]
    if len(links) > _MOST_DRAWN:
        parts.append(f'<p class="faint">For the first {_MOST_DRAWN} pairs.</p>')
    drawn = links.take(slice(_MOST_DRAWN))
    ancestors = space.measures.ancestry_of(measure).ancestor(
        drawn.subject_index, drawn.object_index
    )
    for at, link in enumerate(drawn):
        pair = int(drawn.subject_index[at]), int(drawn.object_index[at])
        title = escape(f"{link.subject_label} and {link.object_label}: {link.score:.3f}")
        drawing = path_drawing(space, pair, int(ancestors[at]))
        parts.append(
            f"<details{'' if at else ' open'}><summary>{title}</summary>{drawing}</details>"
        )
    return "\n".join(parts)
