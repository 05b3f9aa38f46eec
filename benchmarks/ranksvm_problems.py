"""Generated ranking problems, and their objective computed without the code under test."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import rbf_kernel


@dataclass(frozen=True)
class Problem:
    rows: Any
    labels: Any  # None: every pair has margin 1
    pairs: Any  # None: all pairs of a row labelled 1 and a row labelled 0
    C: float
    epsilon: float | None = None  # model (6), two-sided
    gamma: float | None = None  # the Gaussian kernel

    @property
    def margins(self) -> Any:
        return 1.0 if self.labels is None else self.differences(self.labels)

    def differences(self, values: Any) -> Any:
        return values[self.pairs[:, 0]] - values[self.pairs[:, 1]]

    def gram(self) -> Any:
        return rbf_kernel(self.rows, gamma=self.gamma) if self.gamma else self.rows @ self.rows.T

    def solution(self, coefficients: Any) -> Any:
        return coefficients if self.gamma else coefficients @ self.rows

    def objective(self, solution: Any) -> float:
        """Of weights, or for a kernel of one coefficient per row."""
        if self.gamma is None:
            scores, norm = self.rows @ solution, solution @ solution
        else:
            scores = self.gram() @ solution
            norm = solution @ scores
        if self.pairs is None:
            bars, low = scores[self.labels == 1] - 1, np.sort(scores[self.labels == 0])[::-1]
            counts = np.searchsorted(-low, -bars)
            loss = (np.append(0, np.cumsum(low))[counts] - counts * bars).mean() / len(low)
        else:
            residuals = self.margins - self.differences(scores)
            excess = residuals if self.epsilon is None else np.abs(residuals) - self.epsilon
            loss = np.maximum(excess, 0).mean()
        return float(norm / 2 + self.C * loss)


def generate(name: str, seed: int = 0) -> Problem:
    random = np.random.default_rng(seed)

    def merit(rows: Any, noise: float) -> Any:
        clean = rows @ random.normal(size=rows.shape[1])
        return clean / clean.std() + noise * random.normal(size=rows.shape[0])

    def ranked(rows: Any, merits: Any, count: int, C: float) -> Problem:
        first = random.integers(len(merits), size=count)
        second = (first + random.integers(1, len(merits), size=count)) % len(merits)
        pairs = np.column_stack([first, second])
        swapped = merits[first] < merits[second]
        pairs[swapped] = pairs[swapped, ::-1]
        return Problem(rows, None, pairs, C)

    def linear(row_count: int, width: int, count: int, noise: float, C: float) -> Problem:
        rows = random.normal(size=(row_count, width))
        return ranked(rows, merit(rows, noise), count, C)

    match name:
        case "listed":
            return linear(100_000, 50, 1_000_000, noise=0.5, C=1000)
        case "all-pairs":
            rows = random.normal(size=(100_000, 50))
            return Problem(rows, (merit(rows, 0.5) > 0).astype(float), None, 1000)
        case "model-6":
            rows = random.normal(size=(10_000, 50))
            labels = merit(rows, 0.5)
            return replace(ranked(rows, labels, 100_000, 1000), labels=labels, epsilon=0.1)
        case "gaussian":
            rows = random.normal(size=(1000, 10))
            merits = np.sin(2 * merit(rows, 0)) + merit(rows**2, 0.3)
            return replace(ranked(rows, merits, 5000, 1000), gamma=0.1)
        case "wide":
            return linear(200, 5000, 2000, noise=0.5, C=0.1)
        case "wide-hard":
            return linear(200, 5000, 2000, noise=0.5, C=1000)
        case "text":
            words = (30_000 ** random.random((10_000, 80))).astype(np.int32).ravel() - 1  # Zipf
            documents = np.repeat(np.arange(10_000, dtype=np.int32), 80)
            counts = csr_array((np.ones(len(words)), (documents, words)))
            rows = csr_array(TfidfTransformer().fit_transform(counts))
            return ranked(rows, merit(rows, 0.5), 50_000, 10_000)
        case "separable":
            return linear(5000, 50, 50_000, noise=0.01, C=100_000)
    raise KeyError(name)
