"""Shapley interaction values: each feature's value, split into its own part and shared parts."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from xaikit.core.links import link
from xaikit.core.result import Result, takes_most
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Axes, Data, Feature, Floats, Model, Scale
from xaikit.core.validation import one_of, position
from xaikit.shapley.removal import MarginalRemoval
from xaikit.shapley.shortcuts import from_trees
from xaikit.shapley.values import Solver, marginal_contributions, marginal_games, shapley

Method = Literal["auto", "exact", "tree", "tree_path"]


def shapley_interactions(
    model: Model,
    X: Data,
    rows: Any,
    *,
    method: Method = "auto",
    groups: Mapping[Hashable, Any] | None = None,
    sample_weight: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> ShapleyInteractions:
    r"""Split the marginal Shapley values into what features do alone and in pairs, exactly.

    Trees are read. Any other model is called for every coalition, which for each row costs up
    to 2^features × len(X) predictions.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray of shape (n_background, n_features)
        The background: an absent feature takes its value from each of these rows in turn.
    rows : DataFrame, Series, dict or ndarray
        The rows to explain. Columns are matched to `X` by name.
    method : str
        ``"exact"`` plays every coalition, ``"tree"`` reads the same values from a model's trees,
        and ``"auto"`` takes the cheaper. ``"tree_path"`` is another quantity: an absent feature
        follows the training rows down each tree, and `X` is ignored.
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
        Use a random sample of a longer background.
    random_state : int or None
        Seeds that sample.

    Returns
    -------
    ShapleyInteractions
        `values`, of shape (n_rows, n_features, n_features). A pair's interaction is halved
        between [j, k] and [k, j], and the diagonal holds what is left of each Shapley value.

    Notes
    -----
    Let :math:`v(S)` be the mean prediction when the features in :math:`S` come from the row and
    the others from the background. For two of the :math:`m` features,

    .. math:: \Phi_{jk} = \sum_{S \not\ni j, k} \frac{|S|!\,(m - |S| - 2)!}{2\,(m - 1)!}
        \bigl(v(S \cup \{j, k\}) - v(S \cup \{j\}) - v(S \cup \{k\}) + v(S)\bigr).

    References
    ----------
    Lundberg et al. (2020), "From local explanations to global understanding with explainable AI for
    trees", *Nature Machine Intelligence* 2(1).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> xk.shapley_interactions(lambda X: X[:, 0] + 4 * X.prod(1), np.zeros((1, 2)), [1, 1]).values
    array([[[1., 2.],
            [2., 0.]]])
    """
    one_of(method, "method", get_args(Method))
    if method == "tree_path" and scale == "probability" and link(model) == "log":
        scale = "raw"  # these values exist only where the trees add up
    run, rng = Run(model, output, scale), np.random.default_rng(random_state)
    removal = MarginalRemoval(run, Table(X, sample_weight), rows, groups, max_rows, random_state)
    solver = Solver("exact", formula=interactions)
    if found := from_trees(removal, method, solver.cost, random_state, order=2):
        _, values, _, base = found
    else:
        removal.afford_exact("groups=, or fewer rows to explain")
        values, _ = removal.average(
            lambda pairs: solver.solve(marginal_games(removal, pairs), rng), solver.cost, order=2
        )
        base = removal.base
    return ShapleyInteractions(
        values=values,
        features=tuple(removal.players),
        base=base,
        predictions=removal.predictions[removal.n :],
        **run.report(),
    )


def interactions(payoffs: Floats) -> Floats:
    """Half of each pair's interaction off the diagonal, and on it the rest of the Shapley value."""
    m = payoffs.shape[1].bit_length() - 1
    values = np.zeros((len(payoffs), m, m))
    for k in range(1, m):
        # What k contributes is a game of the others; j's value in it is their interaction.
        game = marginal_contributions(payoffs, k)
        values[:, :k, k] = values[:, k, :k] = shapley(game)[:, :k] / 2
    values[:, range(m), range(m)] = shapley(payoffs) - values.sum(axis=2)
    return values


class ShapleyInteractions(Result):
    """`values[i]` is a symmetric matrix over `features`, whose lines sum to the Shapley values."""

    values: Floats
    features: tuple[Feature, ...]
    base: float
    predictions: Floats

    @property
    def title(self) -> str:
        mean = "" if len(self.values) == 1 else f", mean absolute over {len(self.values):,} rows"
        return f"Shapley interaction values{mean}"

    def to_frame(self, row: int | None = None) -> pd.DataFrame:
        """The matrix of the row at position `row`; for several rows, the mean absolute one."""
        if row is None and len(self.values) > 1:
            matrix = np.abs(self.values).mean(axis=0)
        else:
            matrix = self.values[position(row or 0, "row", len(self.values))]
        names = pd.Index(list(self.features))
        return pd.DataFrame(matrix, names, names, copy=True)

    @takes_most
    def plot(
        self,
        ax: Axes | None = None,
        *,
        row: int | None = None,
        max_features: int = 12,
        **style: Any,
    ) -> Axes:
        """Draw the largest parts: features alone, and pairs with both of their halves added."""
        from xaikit.plots.bars import bars

        matrix, (i, j) = self.to_frame(row).to_numpy(), np.triu_indices(len(self.features))
        names = [
            f"{self.features[a]} alone" if a == b else f"{self.features[a]} × {self.features[b]}"
            for a, b in zip(i, j, strict=True)
        ]
        parts = pd.Series(matrix[i, j] * np.where(i == j, 1, 2), names)
        size = "mean absolute part" if row is None and len(self.values) > 1 else "part"
        return bars(
            ax, parts, f"{size} of the {self.quantity}", most=max_features, things="terms", **style
        )
