"""The paper's two experiments, as tables and as the charts in docs/charts.

pip install matplotlib
python -m benchmarks.ranking_paper [go] [mapping]
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from matplotlib import pyplot
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

import ontorank
from benchmarks.harness import DATA, ROOT, print_table
from benchmarks.ranking_methods import PAPER, RANKERS, ontology_regression
from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.numeric.sparse import from_entries, present, unit_rows
from ontorank.learning.solver.kernels import KernelChoice
from ontorank.ontologies import HUMANOID_REFERENCE
from ontorank.paper.coordinates import principal_coordinates
from ontorank.paper.examples import LabelledVertices, VertexCoordinates, paper_examples
from ontorank.paper.graph import Graph
from ontorank.paper.method import AngleMeasure, nearest_values
from ontorank.paper.model import train_paper
from ontorank.similarity.terms import TermSpace

CHARTS = ROOT / "docs" / "charts"
COSINE, CHANCE = "cosine of the vectors", "chance"
COMMANDS = {1: "--method paper", 16: "--dimensions 16 (ours)", 128: "--dimensions 128 (ours)"}
"""The method as the commands run it: with no tuning, and no sight of any reference."""
_MOST_TRAINED, _MOST_TESTED, _MOST_PAIRS, _LEAST_GENES = 400, 300, 4000, 10

Results = dict[str, list[Any]]
"""For each method, a row of P@N for each seed."""


@dataclass(frozen=True)
class Queries:
    vertices: Any
    items: Any  # the vertices that neighbours come from
    expected: Any  # each query's reference neighbours, best first
    cutoffs: tuple[int, ...]

    def precisions(self, found: Any) -> Any:
        same = found[:, :, None] == self.expected[:, None, :]
        return np.array([same[:, :n, :n].sum() / n / len(found) for n in self.cutoffs])

    def by_scores(self, scores: Any) -> Any:
        return self.precisions(best_items(scores, self.vertices, self.items, self.cutoffs[-1]))

    def by_values(self, values: Any) -> Any:
        count = self.cutoffs[-1]
        near = self.items[nearest_values(values[self.vertices], values[self.items], count + 1)]
        others = np.argsort(near == self.vertices[:, None], axis=1, kind="stable")[:, :count]
        return self.precisions(np.take_along_axis(near, others, axis=1))

    def by_command(self, graph: Graph, values: Any) -> Any:
        if values.ndim == 1:
            return self.by_values(values)
        return self.by_scores(AngleMeasure(graph, values).block(self.vertices, self.items))

    def by_chance(self) -> Any:
        return np.array(self.cutoffs) / (len(self.items) - (self.vertices[0] in self.items))


def best_items(scores: Any, queries: Any, items: Any, count: int) -> Any:
    """Ties fall by the order of `items`, which is random."""
    costs = np.where(queries[:, None] == items, np.inf, np.arange(len(items)) * 1e-12 - scores)
    places = np.argpartition(costs, count)[:, :count]
    order = np.take_along_axis(costs, places, axis=1).argsort()
    return items[np.take_along_axis(places, order, axis=1)]


def split(count: int, random: Any) -> list[Any]:
    """Half to train on, a fifth to tune on, and the rest to test on."""
    parts = np.split(random.permutation(count), [count // 2, count * 7 // 10])
    return [parts[0][:_MOST_TRAINED], parts[1][:_MOST_TESTED], parts[2][:_MOST_TESTED]]


def tuned(fits: Iterable[Any], judge: Callable[[Queries, Any], Any], *queries: Queries) -> Any:
    tuning, testing = queries
    return judge(testing, max(fits, key=lambda fit: judge(tuning, fit).sum()))


def rankers(
    names: list[str], kernel: Any, trained: Any, labellings: list[Any], random: Any
) -> Iterator[tuple[str, list[Any]]]:
    """Each ranker's f on every vertex, for each setting and labelling."""
    samples = [
        (labels, random.permutation(np.argwhere(labels[:, None] > labels))[:_MOST_PAIRS])
        for labels in ((one - one.min()) / np.ptp(one) for one in labellings)
    ]
    for name in names:
        fits = [fit for sample in samples for fit in RANKERS[name](kernel[trained], *sample)]
        yield name, list(np.array(fits) @ kernel.T)


def kernel_columns(vectors: Any, trained: Any) -> Any:
    return KernelChoice("gaussian").fitted_to(vectors[trained])(vectors, vectors[trained])


def command_values(graph: Graph, dimensions: int) -> Any:
    return train_paper(graph, paper_examples(graph, None, dimensions)).values(graph)


class GeneOntology:
    """The reference neighbours are the nearest in the hierarchy, by Lin's measure, or those that
    share the most directly annotated human genes, which no vertex vector holds.
    """

    cutoffs = (3, 5, 10)

    def __init__(self) -> None:
        ontology = ontorank.load(DATA / "go" / "go-basic-2019-10-07.obo.xz")
        rows = TermSpace(ontology, DATA / "go" / "goa_human.gaf.gz").annotations
        genes = present(from_entries(rows.terms, rows.genes, (len(ontology), len(rows))))
        self.graph, self.genes, counts = Graph(ontology), unit_rows(genes), np.diff(genes.indptr)
        self.annotated = np.argsort(-counts, kind="stable")[: (counts >= _LEAST_GENES).sum()]
        self.walk = self.graph.depth_first_labels()
        self.lin = TermSpace(ontology).measures.named("lin")
        self._values: dict[tuple[int, bytes], Any] = {}

    def trial(self, reference: str, size: int | None, random: Any) -> Iterator[tuple[str, Any]]:
        """A small graph draws from three times as many of the most annotated terms."""
        if size:
            terms, asked = random.permutation(self.annotated[: 3 * size])[:size], np.arange(size)
        else:
            terms = random.permutation(np.flatnonzero(self.graph.families != LEFT_OUT))
            asked = np.flatnonzero(np.isin(terms, self.annotated))
        vectors, items = self.graph.vectors[terms], np.arange(len(terms))
        similarity, judged = (self._genes, asked) if reference == "genes" else (self._lin, items)

        def queries_of(rows: Any) -> Queries:
            order = random.permutation(judged)  # its ties must not fall as the methods' do
            scores = similarity(terms[rows], terms[order])
            expected = best_items(scores, rows, order, self.cutoffs[-1])
            return Queries(rows, items, expected, self.cutoffs)

        trained, *held_out = (asked[part] for part in split(len(asked), random))
        tuning, testing = map(queries_of, held_out)
        kernel, walk = kernel_columns(vectors, trained), rankdata(self.walk[terms])
        known = similarity(terms[trained], terms[trained])
        distances = (1 - known[np.triu_indices(len(known), 1)]).clip(0)
        tree = linkage(distances, "average", optimal_ordering=True)
        labellings = [walk[trained], np.argsort(leaves_list(tree))]

        names = [PAPER, "standard ranking", "fast ranking"]
        for name, fits in rankers(names, kernel, trained, labellings, random):
            yield name, tuned(fits, Queries.by_values, tuning, testing)

        def by_regression(asking: Queries, weights: Any) -> Any:
            return asking.by_scores(kernel[asking.vertices] @ weights @ kernel.T)

        fits = ontology_regression(kernel[trained], known)
        yield "ontology regression", tuned(fits, by_regression, tuning, testing)
        for dimensions, name in COMMANDS.items():
            yield name, testing.by_command(self.graph, self._learned(terms, size, dimensions))
        if not size:
            yield "model (6), all terms labelled", testing.by_values(self._memorised[terms])
        yield "depth-first labels, unlearned", testing.by_values(walk)
        yield COSINE, testing.by_scores((vectors[testing.vertices] @ vectors.T).toarray())
        if reference == "genes":
            yield "Lin's measure", testing.by_scores(self._lin(terms[testing.vertices], terms))
        yield CHANCE, testing.by_chance()

    @cached_property
    def _memorised(self) -> Any:
        """f, if every term is labelled. Only the linear kernel can take so many exactly."""
        terms, random = np.flatnonzero(np.isfinite(self.walk)), np.random.default_rng(0)
        vectors = self.graph.vectors[:, np.unique(self.graph.vectors.indices)]
        pairs = np.column_stack([np.tile(terms, 2), random.permutation(np.tile(terms, 2))])
        ranker = ontorank.RankSVM(C=1e7, two_sided=True, max_iter=25, tol=0.1)
        return ranker.fit(vectors, np.nan_to_num(self.walk), pairs=pairs).predict(vectors)

    def _genes(self, rows: Any, columns: Any) -> Any:
        return (self.genes[rows] @ self.genes[columns].T).toarray()

    def _lin(self, rows: Any, columns: Any) -> Any:
        return self.lin.block(columns, rows).T

    def _learned(self, terms: Any, size: int | None, dimensions: int) -> Any:
        """Return f on the terms, as a command would learn it if GO held only them."""
        key = dimensions, terms.tobytes() if size else b""
        if key not in self._values and not size:
            self._values[key] = command_values(self.graph, dimensions)
        elif key not in self._values:
            examples: Any = LabelledVertices(terms, rankdata(self.walk[terms]), "")
            if dimensions > 1:
                labels = principal_coordinates(self.graph.vectors[terms], dimensions)
                examples = VertexCoordinates(terms, labels, "")
            self._values[key] = train_paper(self.graph, examples).values(self.graph, terms)
        return self._values[key] if size else self._values[key][terms]


class Mapping:
    """Reference neighbours are the true partner, then the partner's nearest by Lin's measure."""

    cutoffs = (1, 3, 5)

    def __init__(self, source: Any, target: Any, reference: Any) -> None:
        source, target = ontorank.load(source), ontorank.load(target)
        self.graph, offset = Graph(source, target), len(source)
        pairs = [
            (source.index[a], target.index[b])
            for a, b in dict(read_mappings(reference).equivalences().pairs()).items()
            if a in source.index and b in target.index
        ]
        self.sources, partners = np.array(pairs).T
        self.items = np.flatnonzero(self.graph.families[offset:] != LEFT_OUT) + offset
        items = np.random.default_rng(0).permutation(self.items) - offset
        scores = TermSpace(target).measures.named("lin").block(items, partners).T
        self.expected = np.column_stack([partners, best_items(scores, partners, items, 4)]) + offset
        self.walk = self.graph.depth_first_labels()
        self.learned = {name: command_values(self.graph, K) for K, name in COMMANDS.items()}

    def trial(self, random: Any) -> Iterator[tuple[str, Any]]:
        taught, *held_out = split(len(self.sources), random)
        taught, items = taught[: _MOST_TRAINED // 2], random.permutation(self.items)
        tuning, testing = (
            Queries(self.sources[rows], items, self.expected[rows], self.cutoffs)
            for rows in held_out
        )
        vectors, trained = self.graph.vectors, np.r_[self.sources[taught], self.expected[taught, 0]]
        kernel, labels = (
            kernel_columns(vectors, trained),
            np.tile(self.walk[self.sources[taught]], 2),
        )
        for name, fits in rankers(list(RANKERS), kernel, trained, [labels], random):
            yield name, tuned(fits, Queries.by_values, tuning, testing)
        for name, values in self.learned.items():
            yield name, testing.by_command(self.graph, values)
        yield COSINE, testing.by_scores((vectors[testing.vertices] @ vectors[items].T).toarray())
        yield CHANCE, testing.by_chance()


def repeated(trial: Callable[[Any], Iterable[tuple[str, Any]]], seeds: int) -> Results:
    results: Results = defaultdict(list)
    for seed in range(seeds):
        for name, precisions in trial(np.random.default_rng(seed)):
            results[name].append(precisions)
    return results


def report(name: str, cutoffs: tuple[int, ...], panels: dict[str, Results]) -> None:
    """Means, and standard deviations over the seeds."""
    pyplot.rcParams |= {"svg.hashsalt": name, "svg.fonttype": "none"}
    figure, row = pyplot.subplots(1, len(panels), figsize=(10, 4.2), layout="constrained")
    colours: dict[str, Any] = {}  # a method keeps its colour from panel to panel
    for axes, (title, results) in zip(row, panels.items(), strict=True):
        rows = []
        for method, runs in results.items():
            means, spreads = np.mean(runs, axis=0), np.std(runs, axis=0, ddof=1)
            rows.append([method, *map("{:.3f} ± {:.3f}".format, means, spreads)])
            colour = colours.setdefault(method, pyplot.cm.tab20(2 * len(colours) % 19))
            style = {"color": colour, "marker": "o"}
            if method == CHANCE:
                style = {"color": "grey", "linestyle": ":"}
            axes.errorbar(cutoffs, means, spreads, label=method, capsize=3, **style)
        axes.set(title=title, xlabel="N", ylabel="P@N", xticks=cutoffs, ylim=(0, None))
        print_table([f"{title}; {len(runs)} seeds", *(f"P@{n}" for n in cutoffs)], rows)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    CHARTS.mkdir(exist_ok=True)
    figure.savefig(CHARTS / f"paper-{name}.svg", metadata={"Date": None, "Creator": None})


def similarity_experiment() -> None:
    go = GeneOntology()
    for reference in ("hierarchy", "genes"):
        panels = {
            f"GO by {reference}, {size or 'all'} terms": repeated(
                partial(go.trial, reference, size), seeds
            )
            for size, seeds in ((30, 20), (500, 10), (None, 5))
        }
        report(f"go-{reference}", go.cutoffs, panels)


def mapping_experiment() -> None:
    folder = DATA / "alignment" / "anatomy" / "mouse-human"
    files = (folder / name for name in ("source.owl", "target.owl", "reference.rdf"))
    panels = {
        "Robots": repeated(Mapping("humanoid-a", "humanoid-b", HUMANOID_REFERENCE).trial, 20),
        "Anatomy": repeated(Mapping(*files).trial, 10),
    }
    report("mapping", Mapping.cutoffs, panels)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    with threadpool_limits(1):
        for chosen in sys.argv[1:] or ("go", "mapping"):
            {"go": similarity_experiment, "mapping": mapping_experiment}[chosen]()
