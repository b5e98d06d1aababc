"""Friedman and Popescu's H²: the share of a joint effect that the separate effects leave over."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.column import Column, distinct
from xaikit.core.run import Run, rounding_error
from xaikit.core.table import Table
from xaikit.core.types import Data, Floats, Model, Scale
from xaikit.effects.pdp import partial_dependence
from xaikit.interactions.results import HStatistic, symmetric
from xaikit.trees.dependence import Dependences, read_dependences

_LONG_COUNT = 250_000


def h_statistic(
    model: Model,
    X: Data,
    *,
    features: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = 300,
    random_state: int | None = 0,
) -> HStatistic:
    r"""Measure interaction by how far centred partial dependences fail to add up.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    features : list of features, optional
        The features to score, and to pair with each other; by default all.
    output : optional
        The class to explain, by label; a position if a function returns a matrix. A binary
        classifier defaults to its second class.
    scale : {"probability", "log_odds", "raw"}
        The first two are for a classifier. ``"raw"`` is the score before the model's link, such
        as the log of a Poisson rate; without a link it is the prediction.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row. A whole number counts as that many copies of the row.
    max_rows : int or None
        Use a random sample of this many rows. Each feature and each pair costs up to the square
        of this many predictions.
    random_state : int
        Seeds that sample.

    Returns
    -------
    HStatistic
        `pairwise` (a symmetric frame) and `overall` (a series) hold H², which may exceed 1, and
        can be large for a pair with little effect.
        `pairwise_unnormalized` and `overall_unnormalized` hold the root mean square of the
        interaction, in the units of the prediction.

    Notes
    -----
    With each partial dependence centred, and evaluated at the values of row :math:`i`,

    .. math:: H_{jk}^2 = \frac{\sum_i (\mathrm{PD}_{jk} - \mathrm{PD}_j - \mathrm{PD}_k)^2}
        {\sum_i \mathrm{PD}_{jk}^2}.

    The overall :math:`H_j^2` has all other features in place of :math:`k`, so that the joint
    partial dependence is the prediction itself.

    References
    ----------
    Friedman and Popescu (2008), "Predictive learning via rule ensembles", Annals of Applied
    Statistics 2(3).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    >>> float(xk.h_statistic(lambda X: X[:, 0] + X[:, 0] * X[:, 1], X).pairwise.loc[0, 1])
    0.5
    """
    run = Run(model, output, scale)
    rows = run.sample(Table(X, sample_weight), max_rows, random_state)
    columns = rows.select(features)
    at_rows = _dependences(run, rows, columns)
    f, alone, noise = at_rows.predictions, at_rows.alone, rounding_error(at_rows.predictions)

    def h_squared(joint: Floats, main: Floats) -> tuple[float, float]:
        """H², and the root mean square of the interaction. A variance centres every term."""
        interaction, total = rows.variance(joint - main), rows.variance(joint)
        if interaction <= noise**2:
            return 0.0, 0.0
        return interaction / total if total > noise**2 else np.nan, interaction**0.5

    overall = np.array([h_squared(f, main) for main in alone + at_rows.others])
    by_pair = [h_squared(joint, alone[j] + alone[k]) for (j, k), joint in at_rows.joint.items()]
    pairwise, names = np.reshape(by_pair, (-1, 2)), pd.Index([column.name for column in columns])
    if np.isnan(overall).any() or np.isnan(pairwise).any():
        run.notes.append("H² is undefined where the joint effect is the same in every row.")
    return HStatistic(
        pairwise=symmetric(columns, pairwise[:, 0]),
        pairwise_unnormalized=symmetric(columns, pairwise[:, 1]),
        overall=pd.Series(overall[:, 0], names),
        overall_unnormalized=pd.Series(overall[:, 1], names),
        **run.report(),
    )


def _dependences(run: Run, rows: Table, columns: list[Column]) -> Dependences:
    """Every partial dependence that H² needs, at each row's own values."""
    cost = _cost(run, rows, columns)
    if from_trees := read_dependences(run, rows, columns, cost):
        return from_trees
    run.afford(cost, "max_rows=, fewer features=")
    f = run.predict(rows)
    alone, others = np.swapaxes([_alone_and_others(run, rows, c) for c in columns], 0, 1)
    pairs = combinations(enumerate(columns), 2)
    joint = {(j, k): _joint(run, rows, a, b) for (j, a), (k, b) in pairs}
    return Dependences(f, alone, others, joint)


def _alone_and_others(run: Run, rows: Table, column: Column) -> tuple[Floats, Floats]:
    """The partial dependence on one feature, and that on all the others."""
    first, group = distinct(column)
    square = np.array(list(run.predict_at(rows, {column: column.cells[first]})))  # values × rows
    return rows.mean(square.T)[group], np.average(square, 0, np.bincount(group, rows.weights))


def _joint(run: Run, rows: Table, a: Column, b: Column) -> Floats:
    first, group = distinct(a, b)
    return partial_dependence(run, rows, {a: a.cells[first], b: b.cells[first]})[group]


def _cost(run: Run, table: Table, columns: list[Column]) -> int:
    """The predictions needed: one for each row and distinct value, or pair of values.

    Counting the pairs of a wide table takes long, so it stops at a lower bound over the limit.
    """
    n, values = len(table), np.sort([len(distinct(column)[0]) for column in columns])
    alone = 1 + int(values.sum())
    # A pair has at least as many values as either of its features.
    least = n * (alone + int(values @ np.arange(len(values))))
    counting = n * len(columns) * (len(columns) - 1) / 8  # a pair is sorted, not predicted
    if least > run.room and counting > _LONG_COUNT:
        return least
    run.expect(counting + least)
    advance, in_pairs = run.expect(counting), 0
    for pair in combinations(columns, 2):
        in_pairs += len(distinct(*pair)[0])
        advance(n / 4 / counting)
    return n * (alone + in_pairs)
