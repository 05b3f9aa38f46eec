"""The shortest paths from two terms up to a common ancestor, as SVG."""

from html import escape

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from ontorank.adapters.ontology import local_name
from ontorank.reports.heat_map import shortened
from ontorank.similarity.measures.common import NOTHING
from ontorank.similarity.terms import TermSpace

_WIDTH, _HEIGHT, _GAP, _STEP = 360, 44, 40, 80
_MOST_STEPS = 12


def path_drawing(space: TermSpace, pair: tuple[int, int], ancestor: int) -> str:
    if ancestor == NOTHING:
        return '<p class="faint">They have no common ancestor.</p>'
    node_of = space.taxonomy.hierarchy.node_of
    asked = {int(node_of[entity]): entity for entity in pair}
    paths = [_path_down(space, ancestor, node) for node in asked if node != ancestor]
    width = max(len(paths), 1) * (_WIDTH + _GAP) - _GAP + 4

    def box(node: int, x: float, y: float) -> str:
        entity = asked.get(node, int(np.argmax(node_of == node)))
        kind = "common" if node == ancestor else "asked" if node in asked else ""
        name = space.finder.curie(entity)
        name = local_name(name) if "://" in name else name
        facts = f"{name} · information {space.measures.information[node]:.2f}"
        return (
            f'<g transform="translate({x} {y})" text-anchor="middle"><rect class="term {kind}" '
            f'x="{-_WIDTH / 2}" width="{_WIDTH}" height="{_HEIGHT}" rx="6"/>'
            f'<text y="14">{shortened(space.ontology.labels[entity], 54)}</text>'
            f'<text y="31" class="faint">{shortened(facts, 54)}</text></g>'
        )

    parts, height = [box(ancestor, width / 2, 2)], 2
    for column, path in enumerate(paths):
        x, above = 2 + _WIDTH / 2 + column * (_WIDTH + _GAP), width / 2
        skipped = max(len(path) - 1 - _MOST_STEPS, 0)
        steps = [1, *range(2 + skipped, len(path))]
        for row, step in enumerate(steps, start=1):
            height, y = max(height, 2 + row * _STEP), 2 + row * _STEP
            is_gap = skipped and row == 2
            name = (
                f"{skipped + 1:,} steps" if is_gap else _relation(space, *path[step - 1 : step + 1])
            )
            top = y - _STEP + _HEIGHT
            parts += [
                f'<path class="line {"" if name == "is_a" else "other"}" '
                f'd="M{x} {y}V{top + 14}H{above}V{top + 2}m-4 6l4 -6l4 6"/>',
                f'<text class="faint" x="{x + 8}" y="{y - 12}">{escape(name)}</text>',
                box(path[step], x, y),
            ]
            above = x
    return (
        f'<div class="wide"><svg role="img" aria-label="Paths to the common ancestor" '
        f'width="{width}" height="{height + _HEIGHT + 2}">{"".join(parts)}</svg></div>'
    )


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
