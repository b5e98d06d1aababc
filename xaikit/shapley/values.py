"""Shapley values of a model's predictions: the game, the formula, and two ways to estimate it.

The Shapley value is additive. So the values against a whole background are the mean of those of
many small games, in each of which one background row stands in for the absent features.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from math import comb
from typing import Any, Literal, get_args

import numpy as np

from xaikit.core.links import link
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Floats, Model, Scale
from xaikit.core.validation import one_of, whole_number
from xaikit.shapley.removal import MAX_EXACT_PLAYERS, Games, MarginalRemoval, Pairs
from xaikit.shapley.results import ShapleyValues
from xaikit.shapley.shortcuts import dense, from_linear, from_network, from_trees

Method = Literal["auto", "exact", "sampling", "kernel", "linear", "tree", "tree_path", "deep"]
PREDICTIONS_PER_ROW = 200_000


def marginal_games(removal: MarginalRemoval, pairs: Pairs) -> Games:
    """One game for each pair of a row to explain and a background row."""

    def v(coalitions: Array) -> Floats:
        """Predict with the coalition's features from the row, and the rest from the background."""
        return removal.run.predict_spliced(
            removal.table, pairs.rows, pairs.backgrounds, coalitions, pairs.player_of
        )

    f = removal.predictions
    return Games(pairs.m, v, empty=f[pairs.backgrounds], full=f[pairs.rows])


def shapley(payoffs: Floats) -> Floats:
    """φ_j = Σ_S p(S) (v(S ∪ {j}) - v(S)), from `payoffs` of shape games × all coalitions."""
    m = payoffs.shape[1].bit_length() - 1
    size = np.bitwise_count(np.arange(2 ** (m - 1)))  # of each coalition S of the other players
    p = np.array([1 / (m * comb(m - 1, s)) for s in range(m)])[size]  # |S|! (m - |S| - 1)! / m!
    return np.column_stack([marginal_contributions(payoffs, j) @ p for j in range(m)])


def marginal_contributions(payoffs: Floats, j: int) -> Floats:
    """v(S ∪ {j}) - v(S) for every S without j. Coalition k has the players whose bits k has."""
    without_j, with_j = np.moveaxis(payoffs.reshape(len(payoffs), -1, 2, 2**j), 2, 0)
    return np.reshape(with_j - without_j, (len(payoffs), -1))


def shapley_values(
    model: Model,
    X: Any,
    rows: Any,
    *,
    method: Method = "auto",
    budget: int | None = None,
    groups: Mapping[Hashable, Any] | None = None,
    sample_weight: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> ShapleyValues:
    r"""Divide among the features the difference between each prediction and the mean over `X`.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray of shape (n_background, n_features)
        The background: an absent feature takes its value from each of these rows in turn. For a
        linear model, `X` and `rows` may be SciPy sparse matrices.
    rows : DataFrame, Series, dict or ndarray
        The rows to explain. Columns are matched to `X` by name.
    method : str
        Five methods give the marginal values, and ``"auto"`` chooses the cheapest. ``"exact"``
        evaluates every coalition. ``"sampling"`` and ``"kernel"`` are estimates. ``"linear"`` is
        exact for linear models, and ``"tree"`` for trees, forests and boosting.

        Two methods give other quantities. ``"tree_path"`` ignores `X`, and lets an absent feature
        follow the training rows down each tree; for a Poisson or gamma loss it explains the log
        of the prediction. ``"deep"`` is Deep SHAP, for scikit-learn's MLPs.
    budget : int, optional
        Coalitions for each background row. By default, about 200,000 predictions for each
        explained row; never fewer than it takes to give each background row a standard error.
    groups : mapping from a name to columns, optional
        Columns that join and leave as one player, such as those of a one-hot code.
    sample_weight : array of shape (n_background,), optional
        How much each background row counts in the mean.
    output : class label or int, optional
        The class, or the position of the output, to explain. Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    max_rows : int, optional
        Use a random sample of a longer background. `std_error` then includes the error of that
        sample. A sparse background is always used whole.
    random_state : int or None
        Seeds the samples of rows and of coalitions.

    Returns
    -------
    ShapleyValues
        `values` and `std_error` (frames, rows × features), `base`, `predictions` and `method`.
        It draws with `plot_waterfall`, `plot_beeswarm`, `plot_bar` and `plot_dependence`.
        ``result[positions]`` keeps some rows, and `to_shap` gives a ``shap.Explanation``.

    Notes
    -----
    The value of a coalition :math:`S` of the :math:`m` features is the mean prediction over the
    background rows :math:`b`, when the features in :math:`S` come from the row :math:`x`:

    .. math:: v(S) = \frac{1}{n} \sum_b f(x_S, b_{\bar S}), \qquad
        \phi_j = \sum_{S \not\ni j} \frac{|S|!\,(m - |S| - 1)!}{m!}
        \bigl(v(S \cup \{j\}) - v(S)\bigr).

    For a linear model with weights :math:`w`, this is :math:`\phi_j = w_j (x_j - \bar b_j)`.

    References
    ----------
    Štrumbelj and Kononenko (2014), "Explaining prediction models and individual predictions with
    feature contributions", *Knowledge and Information Systems* 41(3).

    Lundberg and Lee (2017), "A unified approach to interpreting model predictions", *NeurIPS*.

    Covert and Lee (2021), "Improving KernelSHAP: practical Shapley value estimation using linear
    regression", *AISTATS*.

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"size": [1, 3], "city": ["A", "B"]})
    >>> found = xk.shapley_values(lambda X: 2 * X["size"] + 10 * (X["city"] == "B"), X, X.iloc[1])
    >>> found.base, found.values.iloc[0].to_dict()
    (9.0, {'size': 2.0, 'city': 5.0})
    """
    one_of(method, "method", get_args(Method))
    if method == "tree_path" and scale == "probability" and link(model) == "log":
        scale = "raw"  # these values exist only where the trees add up
    run, rng = Run(model, output, scale), np.random.default_rng(random_state)
    if hasattr(X, "tocsr"):
        X, sample_weight, method = _mean_row(X, sample_weight, method), None, "linear"
    removal = MarginalRemoval(
        run, Table(X, sample_weight), dense(rows), groups, max_rows, random_state
    )
    allowed = PREDICTIONS_PER_ROW // removal.n if budget is None else whole_number(budget, "budget")

    if found := (
        from_linear(removal, method)
        or from_network(removal, method)
        or from_trees(removal, method, Solver("kernel", allowed).cost, random_state)
    ):
        return ShapleyValues.of(removal, *found)

    solver = _affordable_solver(removal, method, allowed, is_default=budget is None)
    values, errors = removal.average(
        lambda pairs: solver.solve(marginal_games(removal, pairs), rng), solver.cost
    )
    if solver.method != "exact" and errors.any():
        most = solver.cost(max(removal.sizes))
        raised = ", more than the budget, which is too small to use" * (most > (budget or most))
        run.notes.append(
            f"Estimated from up to {most:,} coalitions for each background row{raised}."
        )
    return ShapleyValues.of(removal, solver.method, values, errors, removal.base)


def sample_orders(games: Games, n_orders: int, rng: np.random.Generator) -> Floats:
    """The marginal contributions along random orders, each averaged with its reverse.

    The first axis of every array runs over the games.
    """
    n, m = len(games.empty), games.m
    place = rng.random((n, n_orders, m)).argsort(axis=2)  # of each player in the order
    place = np.stack([place, m - 1 - place], axis=2).reshape(n, 2 * n_orders, m)  # and reversed
    U = place[:, :, None, :] < np.arange(1, m)[:, None]  # the first 1, 2, ..., m - 1 arrivals
    contributions = np.take_along_axis(np.diff(games.along_orders(U)), place, axis=2)
    return np.asarray(contributions.reshape(n, -1, 2, m).mean(axis=2))


def kernel_shap(games: Games, n_coalitions: int, rng: np.random.Generator) -> Floats:
    """Kernel SHAP without bias: one estimate from each random coalition and its complement.

    The weighted least squares has a closed form that is linear in the payoffs (Covert and Lee
    2021). It is used here, since a small sample could make the regression's matrix singular.
    """
    n, m = len(games.empty), games.m
    # Draw coalitions U by the Shapley kernel. Summed over a size s, it is (m - 1) / (s (m - s)),
    # and the closed form multiplies that by m / (m - 1).
    sizes = np.arange(2, m - 1)
    mass = m / (sizes * (m - sizes))
    size = rng.choice(sizes, (n, n_coalitions, 1), p=mass / mass.sum())
    U = rng.random((n, n_coalitions, m)).argsort(axis=2) < size

    # The coalitions of one player, and their complements, weigh most and are all evaluated.
    singles = np.broadcast_to(np.eye(m, dtype=bool), (n, m, m))
    paired = games.over_complements(np.concatenate([singles, U], axis=1)) / 2
    of_singles, of_U = np.split(paired, [m], axis=1)

    # Their fit adds up, and is exact unless three players interact. Its residuals on U correct it.
    total = games.full - games.empty
    fit = of_singles - of_singles.mean(axis=1, keepdims=True) + total[:, None] / m
    residuals = of_U - np.einsum("nkm,nm->nk", U - 0.5, fit)
    return np.asarray(fit[:, None] + mass.sum() * (U - size / m) * residuals[..., None])


@dataclass(frozen=True)
class Solver:
    """One of the three methods that evaluate coalitions, about `budget` of them in each game."""

    method: str
    budget: int = 0
    formula: Callable[[Floats], Floats] = shapley

    def solve(self, games: Games, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The values of each game, and their variances."""
        if self.is_exact(games.m):
            values = self.formula(games.all_payoffs())
            return values, np.zeros_like(values)
        estimate = sample_orders if self.method == "sampling" else kernel_shap
        draws = estimate(games, self._n_draws(games.m), rng)
        return draws.mean(axis=1), draws.var(axis=1, ddof=1) / draws.shape[1]

    def cost(self, m: int) -> int:
        """How many coalitions are evaluated in a game of `m` players."""
        if self.method == "sampling":
            return 2 * self._n_draws(m) * (m - 1)
        every: int = 2**m - 2
        return every if self.method == "exact" else min(every, 2 * (m + self._n_draws(m)))

    def is_exact(self, m: int) -> bool:
        return self.method != "sampling" and self.cost(m) == 2**m - 2

    def _n_draws(self, m: int) -> int:
        if self.method == "sampling":
            return max(2, self.budget // (2 * m - 2)) if m > 2 else 2
        return max(2, self.budget // 2 - m)


def _affordable_solver(
    removal: MarginalRemoval, method: str, budget: int, is_default: bool
) -> Solver:
    """The default budget gives way to the limit. Otherwise it would grow as `max_rows` shrinks."""
    solver = _solver(removal, method, budget)
    if method == "exact":
        removal.afford_exact('method="kernel", or groups=')
        return solver
    if is_default and removal.cost(solver.cost) > removal.room:
        solver = _solver(removal, method, int(removal.room) // removal.n_games)
        removal.run.notes.append("The budget was lowered to stay within max_predictions.")
    removal.afford(solver.cost, "fewer rows to explain" + ", a smaller budget=" * (not is_default))
    return solver


def _solver(removal: MarginalRemoval, method: str, budget: int) -> Solver:
    if method != "auto":
        return Solver(method, budget)
    exact, estimate = Solver("exact"), Solver("kernel", budget)
    affordable = max(removal.cost(estimate.cost), budget * removal.n_games)
    small = removal.cost(exact.cost) <= affordable and max(removal.sizes) <= MAX_EXACT_PLAYERS
    return exact if small else estimate


def _mean_row(X: Any, sample_weight: Any, method: str) -> Floats:
    """A linear model needs only the mean of the background, so a sparse one is never filled in."""
    if method not in ("auto", "linear"):
        raise ValueError(f'method="{method}" cannot take a sparse X. Pass X.toarray().')
    rows = Table(np.empty((X.shape[0], 1)), sample_weight)  # checks the weights
    return np.atleast_2d(rows.row_weights @ X.tocsr()[rows.origin] / rows.row_weights.sum())
