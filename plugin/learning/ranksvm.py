"""The ranking SVM as a scikit-learn estimator."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.learning.solver import solving
from ontorank.learning.solver.algorithms import MAX_STEPS, TOLERANCE
from ontorank.learning.solver.heat import DEFAULT_TIME, Heat
from ontorank.learning.solver.kernels import VECTOR_KERNELS, KernelChoice, Matrix, dense
from ontorank.learning.solver.pairs import (
    Loss,
    Sample,
    checked_pairs,
    checked_weights,
    listed_pairs,
)
from ontorank.learning.solver.ranked_groups import pair_accuracy, ranked_groups
from ontorank.learning.solver.solving import DEFAULT_C, SOLVERS, Basis
from ontorank.learning.solver.spaces import KernelSpace

_KERNELS = (*VECTOR_KERNELS, "heat", "precomputed")
_CHECKED_GRAM_ROWS = 300  # enough to tell a kernel from distances, at no noticeable cost


@dataclass(kw_only=True, eq=False, repr=False)
class RankSVM(BaseEstimator):
    """A ranking SVM, which learns a score f from pairs of rows in a known order.

    It minimises ½‖f‖² + C · mean((r − ε)₊), or mean((abs(r) − ε)₊) if `two_sided`, where a pair
    (i, j) has the residual r = (y[i] − y[j]) − (f(xᵢ) − f(xⱼ)).

    Parameters
    ----------
    C : float, default 1000
        The weight of the loss. That is a mean over the pairs, so useful values are large.
    epsilon : float, default 0
        The largest residual that costs nothing.
    two_sided : bool, default False
        Whether a pair that is scored too far apart costs too.
    kernel : {"linear", "gaussian", "polynomial", "heat", "precomputed"}, default "linear"
        The space that f is taken from.
    gamma, degree, coef0 : float, int, float
        The constants of exp(−gamma ‖x − y‖²) and (gamma x·y + coef0)^degree. By default, `gamma`
        follows the spread of the rows.
    graph, t : Ontology or adjacency matrix, float
        The graph and the time of the heat kernel exp(−tL). X is then one column of vertex numbers.
    nonnegative : bool or array of bool, default False
        With the linear kernel, keep all weights non-negative, or those that a mask marks.
    solver : {"newton", "gradient", "algorithm-a"}, default "newton"
        The last two are the paper's, and are much slower.
    tol : float, default 1e-4
        The duality gap, as a share of the objective, at which any solver stops.
    max_iter, eta : int, float
        The paper's T and η. Step t has the size η/√t. By default, η follows from the largest
        eigenvalue of the problem.
    max_gram_rows, n_components : int
        Past `max_gram_rows`, the kernel is approximated by a Nyström map on `n_components` rows.

    Attributes
    ----------
    coef_ : ndarray
        With the linear kernel, the weight of each feature.
    objective_, duality_gap_, n_iter_ : float, float, int
        Where the solver stopped.
    approximated_ : bool
        Whether the Nyström map was used.

    Examples
    --------
    >>> X, y = [[0, 1], [1, 1], [2, 0], [3, 0]], [0, 1, 2, 3]
    >>> ranker = RankSVM().fit(X, y)
    >>> ranker.predict([[5, 0], [1, 0]]).argsort().tolist()
    [1, 0]
    >>> ranker.score(X, y)
    1.0
    """

    # With metadata routing on, groups reach the estimator as they reach a group splitter: unasked.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}
    __metadata_request__score: ClassVar[dict[str, bool]] = {"groups": True}

    C: float = DEFAULT_C
    epsilon: float = 0.0
    two_sided: bool = False
    kernel: str = "linear"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0
    graph: Any = None
    t: float = DEFAULT_TIME
    nonnegative: ArrayLike = False
    solver: str = "newton"
    tol: float = TOLERANCE
    max_iter: int = MAX_STEPS
    eta: float | None = None
    max_gram_rows: int = solving.MAX_GRAM_ROWS
    n_components: int = solving.LANDMARKS

    def fit(
        self,
        X: Any,
        y: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        pairs: ArrayLike | None = None,
        pair_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from all pairs of unequal `y` within `groups`, or else from the listed `pairs`.

        Parameters
        ----------
        X : array or sparse matrix
            One row of features for each thing to rank.
        y : array, optional
            Each row's label. A pair's margin is the difference of its labels, or 1 without `y`.
        groups : array, optional
            Each row's group. Only rows of one group are compared.
        pairs : array, optional
            Rows of two row numbers, of which the first should score higher.
        pair_weight : array, optional
            A weight for each listed pair, or else for each row and the same throughout a group.

        Returns
        -------
        RankSVM
            The fitted estimator itself.
        """
        self._check_parameters()
        rows, labels = self._validated(X, y, pairs, groups, reset=True)
        loss = Loss(float(self.epsilon), bool(self.two_sided))
        sample: Sample
        if pairs is None:
            sample = ranked_groups(labels, groups, self.C, loss, pair_weight)
        else:
            ends = checked_pairs(pairs, rows.shape[0])
            margins = 1.0 if y is None else labels[ends[:, 0]] - labels[ends[:, 1]]
            sample = listed_pairs(ends, margins, pair_weight, rows.shape[0], self.C, loss)
        basis = self._basis(rows)
        if basis.caveat:
            warn(basis.caveat)
        solution = solving.solve(
            basis.space, sample, self.solver, self.tol, self.max_iter, self.eta
        )
        if problem := solving.shortfall(solution, self.tol):
            warnings.warn(problem, ConvergenceWarning, stacklevel=2)
        elif not np.ptp(basis.space.scores(solution.point)):
            warn(solving.NOTHING_LEARNED)
        self.function_ = basis.function(solution.point)
        self.objective_, self.duality_gap_ = solution.objective, max(solution.gap, 0.0)
        self.n_iter_, self.approximated_ = solution.steps, bool(basis.caveat)
        return self

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self)
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only for the linear kernel")
        return self.function_

    def predict(self, X: Any) -> Floats:
        """Score rows. Only the differences between scores mean anything.

        Parameters
        ----------
        X : array or sparse matrix
            Rows with the same columns as in `fit`.

        Returns
        -------
        ndarray
            The value of f for each row.
        """
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        if self.kernel == "heat":
            return self.function_[_vertices(rows, len(self.function_))]
        if self.kernel in ("linear", "precomputed"):
            return rows @ self.function_
        return self.function_(rows)

    def score(
        self,
        X: Any,
        y: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        pairs: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """Measure how many pairs f puts in the right order.

        Parameters
        ----------
        X, y, groups, pairs
            The rows and their pairs, as in `fit`.
        sample_weight : array, optional
            The pairs' weights, as `pair_weight` in `fit`.

        Returns
        -------
        float
            The share of pairs in the right order. A tie counts as half.
        """
        scores = self.predict(X)
        _, labels = self._validated(X, y, pairs, groups, reset=False)
        if pairs is None:
            return pair_accuracy(scores, labels, groups, sample_weight)
        higher, lower = checked_pairs(pairs, len(scores)).T
        wanted = np.ones(len(higher)) if y is None else np.sign(labels[higher] - labels[lower])
        weights = checked_weights(
            1.0 if sample_weight is None else sample_weight, len(higher), "pairs"
        )
        if not (total := weights @ np.abs(wanted)):
            raise InputError("pairs", "all have equal labels, so there is no order to score")
        return float(1 + weights @ (wanted * np.sign(scores[higher] - scores[lower])) / total) / 2

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _check_parameters(self) -> None:
        def require(wanted: str, holds: Callable[[Any], bool], *names: str) -> None:
            for name in names:
                if not holds(getattr(self, name)):
                    raise InputError("RankSVM", f"the {name!r} parameter must be {wanted}")

        require(f"one of {', '.join(_KERNELS)}", _KERNELS.__contains__, "kernel")
        require(f"one of {', '.join(SOLVERS)}", tuple(SOLVERS).__contains__, "solver")
        require("True or False", lambda v: isinstance(v, bool | np.bool_), "two_sided")
        counts = "degree", "max_iter", "max_gram_rows", "n_components"
        require("a count", lambda v: isinstance(v, Integral) and _is_size(v) and v != 0, *counts)
        require("0 or a positive number", _is_size, "epsilon", "coef0", "tol")
        require("a positive number", lambda v: _is_size(v) and v > 0, "C", "t")
        require("positive or None", lambda v: v is None or (_is_size(v) and v > 0), "gamma", "eta")

    def _validated(
        self, X: Any, y: Any, pairs: Any, groups: Any, reset: bool
    ) -> tuple[Matrix, Floats]:
        if pairs is not None and groups is not None:
            raise InputError("RankSVM", "give `pairs` or `groups`, not both")
        if y is None and pairs is None:
            raise InputError(
                "RankSVM", "requires y to be passed, or pairs, but the target y is None"
            )
        options = {"accept_sparse": "csr", "dtype": np.float64, "reset": reset}
        if y is None:
            rows, labels = validate_data(self, X, **options), np.zeros(0)
        else:
            rows, labels = validate_data(self, X, y, y_numeric=True, **options)
        return rows if isinstance(rows, np.ndarray) else csr_array(rows), labels.astype(np.float64)

    def _basis(self, rows: Matrix) -> Basis[Any]:
        if self.kernel == "linear":
            return solving.linear_basis(rows, self.nonnegative)
        if np.any(self.nonnegative):
            raise InputError("nonnegative", "only the linear kernel has weights to hold so")
        if self.kernel == "precomputed":
            return Basis(KernelSpace(_checked_gram(dense(rows))), np.asarray)
        if self.kernel == "heat":
            if self.graph is None:
                raise InputError("graph", "the heat kernel needs an ontology or adjacency matrix")
            heat = Heat(self.graph, self.t)
            return heat.basis(_vertices(rows, heat.size))
        kernel = KernelChoice(self.kernel, self.gamma, self.degree, self.coef0).fitted_to(rows)
        return solving.kernel_basis(rows, kernel, self.max_gram_rows, self.n_components)


def _is_size(value: Any) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < np.inf


def _vertices(rows: Matrix, count: int) -> Ints:
    numbers = dense(rows[:, :1]).ravel()
    if rows.shape[1] != 1 or (numbers % 1).any() or numbers.min() < 0 or numbers.max() >= count:
        raise InputError("X", f"the heat kernel takes one column of vertices, 0 to {count - 1}")
    return numbers.astype(np.intp)


def _checked_gram(gram: Floats) -> Floats:
    """Refuse a matrix that is no kernel, such as distances, for which the gap proves nothing."""
    if gram.shape[0] != gram.shape[1]:
        raise InputError("X", f"a precomputed kernel must be square, not {gram.shape}")
    stride = len(gram) // _CHECKED_GRAM_ROWS + 1
    part = gram[::stride, ::stride]
    rounding = 1e-5 * np.abs(part).max()
    centred = part - part.mean(axis=0) - part.mean(axis=1)[:, None] + part.mean()
    lowest, highest = np.linalg.eigvalsh(centred)[[0, -1]]
    if np.abs(part - part.T).max() > rounding or -lowest > max(highest / 2, 10 * rounding):
        raise InputError("X", "a precomputed kernel must be symmetric and positive semidefinite")
    if -lowest > 10 * rounding:
        warn("the precomputed kernel is not quite semidefinite, so the fit may not be optimal")
    return gram
