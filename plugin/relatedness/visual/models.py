"""Visual language models of concepts, and the KL distance between them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.pictures.collection import Picture, find_pictures, is_picture_source
from ontorank.adapters.evidence.pictures.pixels import quiet_decoders, read_views
from ontorank.adapters.evidence.pictures.visual_counts import (
    BACKGROUND,
    TRIGRAMS,
    WORDS,
    TrigramCounts,
    read_counts,
    write_counts,
)
from ontorank.adapters.numeric.arrays import Floats, Ints, run_starts
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.text.folding import run_together
from ontorank.adapters.text.plurals import singulars_and_plurals
from ontorank.relatedness.distances import normalised_kl, symmetric_kl
from ontorank.relatedness.visual.katz import trigram_probabilities
from ontorank.relatedness.visual.words import DETAIL, SIDE, trigrams, visual_words

_PICTURES_PER_BLOCK = 32
_TABLES_PER_MERGE = 16
_MODELS_IN_MEMORY = 32


@dataclass(frozen=True)
class VisualModels:
    """Trigram counts by concept name. A concept has the pictures of all its names."""

    counts: Mapping[str, TrigramCounts]

    def picture_counts(self, concepts: Sequence[Concept]) -> Ints:
        """Return how many pictures or regions show each concept."""
        totals = (sum(table.pictures for table in self._tables(concept)) for concept in concepts)
        return np.fromiter(totals, np.int64, len(concepts))

    def compare(
        self, concepts: Sequence[Concept], first: Ints, second: Ints
    ) -> tuple[Floats, Floats]:
        """Return each pair's formula (4) and normalised KL, or NaN if a side has no pictures."""
        tables = [self._tables(concept) for concept in concepts]
        pictured = np.array([bool(found) for found in tables], dtype=bool)
        pairs = np.sort(np.column_stack([first, second]), axis=1).astype(np.intp)
        known = np.flatnonzero(pictured[pairs].all(axis=1))
        groups = np.unique(pairs[known, 0], return_inverse=True)[1] // _MODELS_IN_MEMORY
        blocks = [known[groups == group] for group in np.unique(groups)]
        distances = np.full((len(pairs), 3), np.nan)
        results = map_blocks(
            _distances, [pairs[b] for b in blocks], tables, what="comparing pictures"
        )
        for block, result in zip(blocks, results, strict=True):
            distances[block] = result
        return distances[:, 0], normalised_kl(*distances.T)

    def save(self, path: PathLike) -> None:
        write_counts(path, self.counts)

    def _tables(self, concept: Concept) -> list[TrigramCounts]:
        return [self.counts[name] for name in _matching(concept, self.counts)]


def visual_models(
    sources: Sequence[PathLike], concepts: Sequence[Concept] | None = None
) -> VisualModels:
    """Build models from folders of pictures, LabelMe annotations and saved models together.

    If `concepts` are given, only their pictures are decoded.
    """
    saved = [read_counts(source) for source in sources if not is_picture_source(source)]
    pictures = find_pictures(filter(is_picture_source, sources))
    names = {run_together(region.concept) for picture in pictures for region in picture.regions}
    names.update(*saved)
    wanted = names if concepts is None else {n for c in concepts for n in _matching(c, names)}
    chosen = [
        picture._replace(regions=regions)
        for picture in pictures
        if (regions := tuple(r for r in picture.regions if run_together(r.concept) in wanted))
    ]
    with quiet_decoders():
        counts = _added(chain(saved, _counted(chosen)))
    if not (counts if concepts is None else names):
        raise InputError(", ".join(map(str, sources)), "no picture could be used")
    if not wanted:
        examples = ", ".join(sorted(names)[:3])
        warn(f"no picture shows a concept that was asked for; they show others, such as {examples}")
    return VisualModels(counts)


def _counted(pictures: Sequence[Picture]) -> Iterator[dict[str, TrigramCounts]]:
    blocks = [pictures[rows] for rows in row_blocks(len(pictures), _PICTURES_PER_BLOCK)]
    for counts, problems in map_blocks(_count_block, blocks, what="reading pictures"):
        for problem in problems:
            warn(f"skipped {problem}")
        yield counts


def pooled(tables: Sequence[TrigramCounts]) -> TrigramCounts:
    """Add up several tables of counts."""
    codes = np.concatenate([table.trigrams for table in tables])
    order = np.argsort(codes, kind="stable")
    starts = run_starts(codes[order])
    counts = np.add.reduceat(np.concatenate([table.counts for table in tables])[order], starts)
    return TrigramCounts(sum(table.pictures for table in tables), codes[order[starts]], counts)


def count_cube(tables: Iterable[TrigramCounts]) -> Ints:
    """Return the tables' summed counts by upper neighbour, left neighbour and word."""
    cube = np.zeros(TRIGRAMS, np.int64)
    for table in tables:
        cube[table.trigrams] += table.counts
    return cube.reshape(WORDS, WORDS, WORDS)


def _added(parts: Iterable[Mapping[str, TrigramCounts]]) -> dict[str, TrigramCounts]:
    """Add up the tables of each name, merging as they arrive so that memory stays bounded."""
    found: dict[str, list[TrigramCounts]] = defaultdict(list)
    for part in parts:
        for name, table in part.items():
            found[name].append(table)
            if len(found[name]) == _TABLES_PER_MERGE:
                found[name] = [pooled(found[name])]
    return {name: pooled(found[name]) for name in sorted(found)}


def _count_block(pictures: Sequence[Picture]) -> tuple[dict[str, TrigramCounts], list[str]]:
    """Return the trigram counts of some pictures by concept, and the problems met."""
    found, problems = defaultdict(list), []
    for picture in pictures:
        try:
            views = read_views(picture, DETAIL, SIDE)
        except InputError as error:
            problems.append(str(error))
            continue
        seen = [(view.concept, trigrams(visual_words(view.grey, view.inside))) for view in views]
        for concept, codes in seen:
            if len(codes):
                found[run_together(concept)].append(codes)
        if not any(len(codes) for _, codes in seen) and not picture.regions[0].outline:
            problems.append(f"{picture.path}: too small or too narrow")
    return {
        name: TrigramCounts(len(codes), *np.unique(np.concatenate(codes), return_counts=True))
        for name, codes in found.items()
    }, problems


def _distances(pairs: Ints, tables: Sequence[Sequence[TrigramCounts]]) -> Floats:
    """Return the symmetric KL within each pair, and from each of its sides to the background.

    The models of the left sides are kept in memory, so there must be few of them.
    """

    def model(concept: int) -> tuple[Floats, Floats]:
        distribution = _distribution(tables[concept])
        return distribution, symmetric_kl(distribution, _background())

    lefts = {concept: model(concept) for concept in np.unique(pairs[:, 0])}
    distances = np.empty((len(pairs), 3))
    for right in np.unique(pairs[:, 1]):
        q, q_to_whole = lefts.get(right) or model(right)
        for row in np.flatnonzero(pairs[:, 1] == right):
            p, p_to_whole = lefts[pairs[row, 0]]
            distances[row] = symmetric_kl(p, q), p_to_whole, q_to_whole
    return distances


def _distribution(tables: Iterable[TrigramCounts]) -> Floats:
    return trigram_probabilities(count_cube(tables)).astype(np.float32)


@cache
def _background() -> Floats:
    return _distribution(read_counts(BACKGROUND).values())


def _matching(concept: Concept, keys: Container[str]) -> list[str]:
    """Return, for each of the concept's names, the equal key, or else its plural or singular."""
    forms = (singulars_and_plurals(run_together(name)) for name in concept)
    found = {next((form for form in each if form in keys), None) for each in forms}
    return sorted(filter(None, found))
