"""The shortest paths from two terms up to a common ancestor, as boxes whose text wraps."""

from html import escape
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from ontorank.adapters.tables.display import short_id
from ontorank.similarity.terms import TermSpace

_MOST_STEPS = 12  # A longer path is drawn without its middle.


def path_drawing(space: TermSpace, pair: tuple[int, int], ancestor: int) -> str:
    """Return the ancestor's box above a column of boxes for each term that is not the ancestor."""
    node_of = space.taxonomy.hierarchy.node_of
    asked = {int(node_of[entity]): entity for entity in pair}

    def box(node: int) -> str:
        entity = asked.get(node, int(np.argmax(node_of == node)))
        kind = "common" if node == ancestor else "asked" if node in asked else ""
        name = short_id(space.ontology.iris[entity])
        facts = escape(f"{name} · information {space.measures.information[node]:.2f}")
        label = escape(space.ontology.labels[entity])
        return f'<div class="term {kind}"><bdi>{label}</bdi><small>{facts}</small></div>'

    def column(path: list[int]) -> str:
        steps = list(pairwise(path))
        skipped = max(len(steps) - _MOST_STEPS, 0)
        del steps[1 : 1 + skipped]
        edges = [escape(_relation(space, *step)) for step in steps]
        if skipped:
            edges[1] = f"{skipped + 1:,} steps"
        parts = (
            f'<div class="edge">↑ {edge}</div>{box(s[1])}'
            for edge, s in zip(edges, steps, strict=True)
        )
        return f"<div>{''.join(parts)}</div>"

    columns = [column(_path_down(space, ancestor, node)) for node in asked if node != ancestor]
    style = f"--columns: {len(columns) or 1}"
    return f'<div class="paths" style="{style}">{box(ancestor)}{"".join(columns)}</div>'


def _path_down(space: TermSpace, ancestor: int, node: int) -> list[int]:
    child_of = breadth_first_order(space.taxonomy.hierarchy.parents, node)[1]
    path = [ancestor]
    while path[-1] != node:
        path.append(int(child_of[path[-1]]))
    return path


def _relation(space: TermSpace, parent: int, child: int) -> str:
    for name, edges in space.taxonomy.edges.items():
        if (space.taxonomy.hierarchy.node_of[edges] == (child, parent)).all(axis=1).any():
            return name
    return ""
