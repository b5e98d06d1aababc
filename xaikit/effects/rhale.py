"""RHALE: DALE with bins that are as wide as the slopes allow, found by dynamic programming."""

from typing import Any

import numpy as np

from xaikit.core.grids import bin_index
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Positions, Scale
from xaikit.core.validation import whole_number
from xaikit.effects.dale import accumulate_slopes, slopes_at_rows, start_run
from xaikit.effects.results import DifferentialEffect


def rhale(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    gradients: Any = None,
    cells: int = 100,
    min_rows: int | None = None,
    discount: float = 0.2,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> DifferentialEffect:
    r"""The accumulated effect of `feature`, and how much the rows' slopes disagree in each bin.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`. It must have
        slopes, so for trees use `ale`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    feature : label or position
        A label in a frame, a position in an array.
    gradients : result of `xk.gradients`, frame or array, optional
        The derivatives at the rows of `X`, of shape (n_rows, n_features) or (n_rows,). The model
        is then never called, and may be None.
    cells : int
        The feature's range is cut into this many equal cells, and bins are runs of cells.
    min_rows : int, optional
        The fewest rows in a bin; by default a twentieth of them, and at least 2.
    discount : float, from 0 to 1
        How strongly full bins are preferred.
    output : optional
        The class to explain, by label; a position if a function returns a matrix. A binary
        classifier defaults to its second class.
    scale : {"probability", "log_odds", "raw"}
        The first two are for a classifier. ``"raw"`` is the score before the model's link, such
        as the log of a Poisson rate; without a link it is the prediction.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row. A whole number counts as that many copies of the row.
    max_rows : int, optional
        Use a random sample of this many rows.
    random_state : int
        Seeds that sample.

    Returns
    -------
    DifferentialEffect
        `grid` (the edges), `values`, their `std_error`, and for each bin `counts`, the mean of the
        `slopes`, and their standard deviation, `heterogeneity`. `plot_slopes()` draws the last two.

    Notes
    -----
    The curve adds up each bin's mean slope times its width. Bin :math:`k` has width
    :math:`\Delta_k` and :math:`n_k` of the :math:`n` rows, whose slopes have the sample variance
    :math:`s_k^2`. With the `discount` :math:`\alpha`, the bins minimise

    .. math:: \sum_k \left(1 - \alpha \frac{n_k}{n}\right) s_k^2 \, \Delta_k.

    References
    ----------
    Gkolemis, Dalamagas, Ntoutsi and Diou (2023), "RHALE: Robust and heterogeneity-aware accumulated
    local effects", European Conference on Artificial Intelligence.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.linspace(-1, 1, 200)[:, None]
    >>> effect = xk.rhale(None, X, 0, gradients=np.sign(X))
    >>> effect.grid, effect.slopes
    (array([-1.,  0.,  1.]), array([-1.,  1.]))
    """
    if not 0 <= discount <= 1:
        raise ValueError(f"discount must be between 0 and 1, not {discount}.")
    whole_number(cells, "cells")
    run, table = start_run(model, gradients, output, scale), Table(X, sample_weight)
    rows = run.sample(table, max_rows, random_state)
    column, slopes = rows.column(feature), slopes_at_rows(run, rows, feature, gradients)
    known = ~column.missing
    x, weights = column.floats[known], rows.row_weights[known]
    n = round(weights.sum())
    fewest = max(-(-n // 20), 2) if min_rows is None else whole_number(min_rows, "min_rows", 2)
    if min_rows is not None and fewest > n:
        raise ValueError(f"min_rows is {fewest:,}, but only {n:,} rows have {feature!r}.")

    edges = candidates = np.linspace(x.min(), x.max(), cells + 1)
    if not column.constant:
        costs = bin_costs(x, slopes[known], candidates, weights, fewest, discount)
        edges = candidates[shortest_path(costs)]
    return accumulate_slopes("RHALE", run, column, slopes, edges)


def bin_costs(
    x: Floats, slopes: Floats, candidates: Floats, weights: Floats, fewest: int, discount: float
) -> Floats:
    """The cost of a bin from candidate a to b, at [a, b]; infinite if it has too few rows."""
    n, variance = _counts_and_variances(x, slopes, candidates, weights)
    factor = 1 - discount * n / n.max()
    width = (candidates[None, :] - candidates[:, None]) / (candidates[-1] - candidates[0])
    # A fee for each bin, just above rounding error, keeps a straight stretch in one piece.
    fee = 1e-12 * np.average(slopes**2, weights=weights)
    return np.where(n >= fewest, factor * variance * width + fee, np.inf)


def shortest_path(costs: Floats) -> Positions:
    """The edges of the cheapest run of bins from the first candidate to the last."""
    best, previous = np.zeros(len(costs)), np.zeros(len(costs), dtype=np.intp)
    for b in range(1, len(costs)):
        totals = best[:b] + costs[:b, b]
        best[b], previous[b] = totals.min(), totals.argmin()
    path = [len(costs) - 1]
    while path[0] > 0:
        path.insert(0, previous[path[0]])
    return np.array(path)


def _counts_and_variances(
    x: Floats, slopes: Floats, candidates: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """Of the slopes between each two candidates, all from differences of running sums."""
    cell, deviations = bin_index(candidates, x), slopes - np.average(slopes, weights=weights)

    def sums(values: Floats) -> Floats:
        upto = np.append(0, np.cumsum(np.bincount(cell, values, len(candidates) - 1)))
        return np.asarray(upto[None, :] - upto[:, None])

    n, total, squares = sums(weights), sums(weights * deviations), sums(weights * deviations**2)
    return n, (squares - total**2 / np.maximum(n, 1)) / np.maximum(n - 1, 1)
