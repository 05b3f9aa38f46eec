"""One page for the result of `similar` or `genes`: a heat map, clusters, and the best pairs."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

import numpy as np

from ontorank.adapters.links import Links, Terms
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.tables.display import short_id
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.base import ScoredPairs, once_each
from ontorank.comparison.measured import MeasuredComparison
from ontorank.reports.heat_map import heat_map
from ontorank.reports.page import counted, page, short_name
from ontorank.reports.path_drawing import path_drawing
from ontorank.similarity.clustering import best_clusters
from ontorank.similarity.explanation import ScoreExplainer
from ontorank.similarity.measures.common import NOTHING

_MOST_MAPPED = 1000  # where all their scores are at hand
_MOST_SCORED_FOR_THE_MAP = 300  # where they are not
_MOST_EXPLAINED, _MOST_LISTED = 10, 2000
_MOST_SUGGESTED = 10  # unknown names that get near matches, each of which searches all names
_MOST_OPEN = 60  # With up to this many names, the clusters are shown opened.


def similarity_report(links: Links, comparison: MeasuredComparison) -> str:
    """Return the page of some scored pairs."""
    named = once_each(np.column_stack([links.subject_index, links.object_index]).ravel())
    report = _Report(comparison, links.subjects, named)
    members, is_scored = report.members, ~np.isnan(links.scores)
    first, second = links.subject_index[is_scored], links.object_index[is_scored]
    pairs = ScoredPairs(first, second, links.scores[is_scored])
    mapped = members[:_MOST_MAPPED]
    scores = _filled(mapped, pairs, len(links.subjects.ids))
    if np.isnan(scores[np.triu_indices(len(mapped), 1)]).any():
        scores = comparison.scores(mapped[:_MOST_SCORED_FOR_THE_MAP])
    else:
        np.fill_diagonal(scores, comparison.score(mapped, mapped).scores)
    return report.page(_best(pairs), len(first), scores, best_clusters(scores), is_chosen=False)


def clusters_report(matrix: Matrix, clusters: Ints) -> str:
    """Return the page of a square matrix that was cut into the given clusters."""
    workings: Any = matrix.workings
    comparison, things, numbers = workings
    report = _Report(comparison, things, numbers)
    known = np.flatnonzero(numbers < len(comparison.things.ids))
    found, total = [], 0
    for block in row_blocks(len(known), 256):
        scores = matrix.scores[known[block]]
        rows, columns = np.nonzero(
            (known[block, None] < np.arange(len(numbers))) & ~np.isnan(scores)
        )
        pairs = ScoredPairs(numbers[known[block][rows]], numbers[columns], scores[rows, columns])
        found.append(_best(pairs)[:3])
        total += len(rows)
    best = _best(ScoredPairs(*map(np.concatenate, zip(*found, strict=True))))  # type: ignore[arg-type]
    mapped = np.ix_(known[:_MOST_MAPPED], known[:_MOST_MAPPED])
    return report.page(best, total, matrix.scores[mapped], clusters[known], is_chosen=True)


class _Report:
    """The parts of the page. `named` are the numbers of the names in the result, unknown or not."""

    def __init__(self, comparison: MeasuredComparison, things: Terms, named: Ints) -> None:
        self._comparison, self._things, self._noun = comparison, things, comparison.finder.noun
        self._space: Any = comparison.space
        is_known = named < len(comparison.things.ids)
        self.members, self._unknown = named[is_known], things.ids[named[~is_known]].tolist()

    def page(
        self, best: ScoredPairs, total: int, scores: Floats, clusters: Ints, is_chosen: bool
    ) -> str:
        """Return the page. `scores` and `clusters` are those of the first so many members."""
        size, method = counted(len(self.members), self._noun), self._comparison.provenance.method
        summary = f"{size} · measure: {method} · {short_name(self._space.ontology)}"
        has_map = len(scores) > 1
        parts = [f'<p class="faint">{escape(summary)}</p>', *self._left_out()]
        if has_map:
            parts += [*self._map(scores, clusters), *self._clusters(clusters, is_chosen)]
        at = 1 if total == 1 else len(parts)  # Of a single pair, the explanation comes first.
        parts[at:at] = self._explanations(best)
        parts += self._scores(best, total)
        assets = ("controls", "heat_map") * has_map
        return page(f"Similar {self._noun}s", "\n".join(parts), *assets, "similarity")

    def _left_out(self) -> Iterator[str]:
        if not self._unknown:
            return
        finder, rows = self._comparison.finder, []
        for at, name in enumerate(self._unknown[:_MOST_LISTED]):
            is_cheap = at < _MOST_SUGGESTED or finder.knows(name)
            rows.append((name, finder.problem(name) if is_cheap else f"unknown {self._noun}"))
        title = f"Left out: {counted(len(self._unknown), self._noun)} without a score"
        table = f'<div class="scrolled">{_table(("Name", "Why"), rows)}</div>'
        yield _details(title, table, is_open=len(rows) <= _MOST_SUGGESTED)

    def _map(self, scores: Floats, clusters: Ints) -> Iterator[str]:
        size = len(scores)
        yield "<h2>Heat map</h2>"
        if len(beyond := self.members[size:]):
            title = f"The map has the first {size:,} {self._noun}s, and leaves out {len(beyond):,}"
            yield _details(title, self._names(beyond))
        yield heat_map(scores, [self._label(n) for n in self.members[:size]], clusters[:size])

    def _clusters(self, clusters: Ints, is_chosen: bool) -> Iterator[str]:
        if not clusters.any():
            return
        how = "The tree of average linkage is cut "
        how += (
            "as asked."
            if is_chosen
            else "where the mean silhouette is best; <code>--clusters K</code> cuts it into K."
        )
        yield f'<h2>{counted(int(clusters.max()), "cluster")}</h2><p class="faint">{how}</p>'
        yield '<div class="scrolled">'
        for number in range(1, clusters.max() + 1):
            members = self.members[np.flatnonzero(clusters == number)]
            start = ", ".join(map(self._label, members[:3])) + " …" * (len(members) > 3)
            title = f"Cluster {number}: {counted(len(members), self._noun)}"
            is_open = len(clusters) <= _MOST_OPEN
            yield _details(title + f" · {start}" * (not is_open), self._names(members), is_open)
        yield "</div>"

    def _explanations(self, best: ScoredPairs) -> Iterator[str]:
        # In lists of neighbours, a pair may stand both ways round.
        ends = np.sort(np.column_stack(best[:2]), axis=1)
        rows = np.sort(np.unique(ends, axis=0, return_index=True)[1])[:_MOST_EXPLAINED].tolist()
        if not rows:
            return
        space, job = self._space, self._comparison.provenance.command
        of_genes = self._noun == "set" and job == "genes"
        members = space.annotations.symbols if of_genes else space.ontology.labels
        explainer = ScoreExplainer(space, self._comparison.measure, members)
        yield f"<h2>{f'The {len(rows)} best pairs' if rows[1:] else 'Why this score'}</h2>"
        for row in rows:
            pair = int(best.first[row]), int(best.second[row])
            why = explainer.explain(*pair)
            body = f"<p>{escape(why.text)}</p>"
            if why.rows:
                body += f'<div class="wide">{_table(why.headings, why.rows)}</div>'
            if why.ancestor != NOTHING:
                body += path_drawing(space, pair, why.ancestor)
            title = f"{' and '.join(map(self._label, pair))}: {best.scores[row]:.3f}"
            yield _details(title, body, is_open=row == 0)

    def _scores(self, best: ScoredPairs, total: int) -> Iterator[str]:
        def cell(number: int) -> str:
            name, label = short_id(self._things.ids[number]), self._label(number)
            aside = f" <small>{escape(name)}</small>" * (name != label)
            return f"<td><bdi>{escape(label)}</bdi>{aside}</td>"

        caption = counted(total, "pair") + ", best first" * (total > 1) + "."
        if total > len(best.scores):
            caption = (
                f"The best {len(best.scores):,} of {total:,} pairs, down to a score of "
                f"{best.scores[-1]:.3f}. An output named <code>.tsv</code> has them all."
            )
        rows = "".join(
            f'<tr>{cell(first)}{cell(second)}<td class="number">{score:.3f}</td></tr>\n'
            for first, second, score in zip(*best[:3], strict=True)
        )
        head = '<th>First</th><th>Second</th><th class="number">Score</th>'
        yield f'<h2>Scores</h2><p class="faint" id="cut">{caption}</p>'
        yield f'<div class="scrolled"><table id="scores"><tr>{head}</tr>{rows}</table></div>'

    def _names(self, numbers: Ints) -> str:
        names = (f"<bdi>{escape(self._label(number))}</bdi>" for number in numbers[:_MOST_LISTED])
        more = f" and {len(numbers) - _MOST_LISTED:,} more" * (len(numbers) > _MOST_LISTED)
        return f"<p>{' · '.join(names)}{more}</p>"

    def _label(self, number: int) -> str:
        return self._things.labels[number] or self._things.ids[number]


def _best(pairs: ScoredPairs) -> ScoredPairs:
    """Return the pairs to list, best first. Equal scores keep their order."""
    scores, rows = pairs.scores, np.arange(len(pairs.scores))
    if len(scores) > _MOST_LISTED:
        rows = rows[scores >= np.partition(scores, -_MOST_LISTED)[-_MOST_LISTED]]
    rows = rows[np.argsort(-scores[rows], kind="stable")[:_MOST_LISTED]]
    return ScoredPairs(pairs.first[rows], pairs.second[rows], scores[rows])


def _filled(members: Ints, pairs: ScoredPairs, size: int) -> Floats:
    """Return the members' matrix of the listed scores, with NaN for any other pair."""
    place = np.full(size, len(members))  # The others share one more row and column.
    place[members] = np.arange(len(members))
    scores = np.full((len(members) + 1,) * 2, np.nan)
    first, second = place[pairs.first], place[pairs.second]
    scores[first, second] = scores[second, first] = pairs.scores
    return scores[:-1, :-1]


def _details(title: str, body: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{escape(title)}</summary>{body}</details>"


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(tag: str, values: Iterable[Any]) -> str:
        kinds = ("" if isinstance(value, str) else ' class="number"' for value in rows[0])
        cells = (f"<{tag}{kind}>{_text(v)}</{tag}>" for kind, v in zip(kinds, values, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    return f"<table>{line('th', headings)}{''.join(line('td', row) for row in rows)}</table>"


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.3f}" if np.isfinite(value) else "–"
    return escape(value) if isinstance(value, str) else f"{value:,}"
