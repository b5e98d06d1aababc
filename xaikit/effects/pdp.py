"""Partial dependence: set a feature to one value in every row, predict, and average."""

from typing import Any

import numpy as np

from xaikit.core.column import Column
from xaikit.core.grids import Grid, GridSpec, make_grid, pair_of
from xaikit.core.result import Axis
from xaikit.core.run import Run, Values
from xaikit.core.support import note_grid_extrapolates
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Scale
from xaikit.effects.results import PartialDependence, Surface
from xaikit.trees.dependence import read_averages


def pdp(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    grid: GridSpec = 30,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> PartialDependence:
    r"""The average prediction when every row is given the same value of `feature`.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    feature : label or position
        A label in a frame, a position in an array.
    grid : int or sequence
        How many values to try, or the values. A count gives observed values only: all of them
        if they are few, else quantiles, or the most frequent levels.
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
    PartialDependence
        `grid`, `values` (not centred), and `missing` if the feature has missing values.

    Notes
    -----
    For feature :math:`j` and each grid value :math:`z`,

    .. math:: \mathrm{PD}_j(z) = \frac{1}{n} \sum_{i=1}^n f(z, x_{-j}^{(i)}).

    References
    ----------
    Friedman (2001), "Greedy function approximation: a gradient boosting machine", Annals of
    Statistics 29(5).

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"size": [1, 2, 3], "rooms": [2, 2, 5]})
    >>> xk.pdp(lambda X: 10 * X["size"] + X["rooms"], X, "size").values
    array([13., 23., 33.])
    """
    run, table = Run(model, output, scale), Table(X, sample_weight)
    column = table.column(feature)
    points = make_grid(column, grid, run.notes)
    rows = run.sample(table, max_rows, random_state)
    note_grid_extrapolates(table, [points], run.notes)
    run.expect((len(points.cells) + int(column.missing.any())) * len(rows))

    values = partial_dependence(run, rows, {column: points.cells})
    return PartialDependence(
        method_name="Partial dependence",
        axis=Axis.of(column),
        grid=points.values,
        values=values,
        missing=dependence_if_missing(run, rows, column),
        **run.report(),
    )


def partial_dependence(run: Run, rows: Table, points: Values) -> Floats:
    """At each point: give its values to every row, predict, and average."""
    from_trees = read_averages(run, rows, points)  # the same numbers, without the predictions
    if from_trees is not None:
        return from_trees
    return np.array([rows.mean(predictions) for predictions in run.predict_at(rows, points)])


def dependence_if_missing(run: Run, rows: Table, column: Column) -> float | None:
    """The average prediction with the value missing, if it ever is."""
    blank = column.cells[column.missing][:1]
    return float(partial_dependence(run, rows, {column: blank})[0]) if len(blank) else None


def pdp_2d(
    model: Model,
    X: Data,
    features: tuple[Feature, Feature],
    *,
    grid: int | tuple[GridSpec, GridSpec] = 20,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> Surface:
    r"""The average prediction when every row is given the same values of two features.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    features : pair of labels or positions
        Labels in a frame, positions in an array.
    grid : int or pair
        One count for both features, or for each a count or the values. A count gives observed
        values only: all of them if they are few, else quantiles, or the most frequent levels.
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
    Surface
        `grids`, and `values` of shape (len(grids[0]), len(grids[1])).

    Notes
    -----
    .. math:: \mathrm{PD}_{jk}(z_j, z_k) = \frac{1}{n} \sum_{i=1}^n f(z_j, z_k, x_{-jk}^{(i)})

    References
    ----------
    Friedman (2001), "Greedy function approximation: a gradient boosting machine", Annals of
    Statistics 29(5).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[1, 10], [2, 20]])
    >>> xk.pdp_2d(lambda X: X[:, 0] * X[:, 1], X, (0, 1)).values
    array([[10., 20.],
           [20., 40.]])
    """
    run, table = Run(model, output, scale), Table(X, sample_weight)
    specs = zip(table.pair(features), pair_of(grid, "grid"), strict=True)
    a, b = (make_grid(column, spec, run.notes) for column, spec in specs)
    rows = run.sample(table, max_rows, random_state)
    note_grid_extrapolates(table, [a, b], run.notes)

    return Surface(
        method_name="Partial dependence",
        axes=(Axis.of(a.column), Axis.of(b.column)),
        grids=(a.values, b.values),
        values=joint_dependence(run, rows, a, b),
        **run.report(),
    )


def joint_dependence(run: Run, rows: Table, a: Grid, b: Grid) -> Floats:
    """The partial dependence at every pair of values from two grids."""
    shape = len(a.cells), len(b.cells)
    run.afford(shape[0] * shape[1], "a coarser grid=, max_rows=")
    i, j = np.indices(shape).reshape(2, -1)
    pairs = {a.column: a.cells[i], b.column: b.cells[j]}
    return partial_dependence(run, rows, pairs).reshape(shape)
