"""Accumulated local effects: move each row across its own bin, average, and add up."""

from typing import Any

import numpy as np

from xaikit.core.grids import GridSpec
from xaikit.core.result import Axis
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Model, Scale
from xaikit.effects.levels import bins_or_levels
from xaikit.effects.results import AccumulatedEffect


def ale(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    bins: GridSpec = 20,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> AccumulatedEffect:
    r"""The effect of `feature`, measured by small moves of real rows.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    feature : label or position
        A label in a frame, a position in an array. Rows in which it is missing are left out.
    bins : int or sequence
        How many bins of about equal count, or their edges. An empty bin joins the next.
        A categorical feature steps from level to level instead: in its declared order, or else
        with levels whose rows are alike side by side.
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
    AccumulatedEffect
        `grid` (edges or levels), `values`, which average zero over the rows, and `counts`.

    Notes
    -----
    Bin :math:`k` has the edges :math:`z_{k-1}` and :math:`z_k`, and holds the :math:`n_k` rows
    :math:`S_k`. With a constant :math:`c` that centres the curve,

    .. math:: \mathrm{ALE}_j(z_m) = \sum_{k=1}^m \frac{1}{n_k} \sum_{i \in S_k}
        \left[ f(z_k, x_{-j}^{(i)}) - f(z_{k-1}, x_{-j}^{(i)}) \right] - c.

    References
    ----------
    Apley and Zhu (2020), "Visualizing the effects of predictor variables in black box supervised
    learning models", Journal of the Royal Statistical Society, Series B 82(4).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[0.0], [1.0], [2.0]])
    >>> xk.ale(lambda X: 3 * X[:, 0], X, 0).values
    array([-3.,  0.,  3.])
    """
    run = Run(model, output, scale)
    rows = run.sample(Table(X, sample_weight), max_rows, random_state)
    binned = bins_or_levels(rows, rows.column(feature), bins, run.notes)

    at_lower, at_upper = run.predict_at_edges(rows, binned)
    local_effects = at_upper - at_lower
    bin_effects = binned.means(local_effects)
    curve = np.append(0, np.cumsum(bin_effects))
    return AccumulatedEffect(
        method_name="Accumulated local effect",
        axis=Axis.of(binned.edges.column),
        grid=binned.edges.values,
        values=curve - binned.mean_at_rows(curve),
        counts=binned.counts,
        **run.report(),
    )
