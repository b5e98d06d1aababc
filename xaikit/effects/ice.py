"""Individual conditional expectation: the curves, one for each row, that a PDP averages."""

from typing import Any

import numpy as np

from xaikit.core.grids import Grid, GridSpec, make_grid
from xaikit.core.result import Axis
from xaikit.core.run import Run
from xaikit.core.support import note_grid_extrapolates
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Scale
from xaikit.effects.results import IndividualCurves


def ice(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    grid: GridSpec = 30,
    centered: bool = False,
    derivative: bool = False,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> IndividualCurves:
    r"""Each row's prediction as `feature` moves along the grid and the other features are fixed.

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
    centered : bool
        Subtract from each curve its own mean, so that only the shapes are left to compare.
    derivative : bool
        Give each curve's slope, from differences between neighbouring grid values.
        `heterogeneity` is then the standard deviation of the slopes.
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
    IndividualCurves
        `grid`; `curves` of shape (n_rows, len(grid)); `rows`, their positions in `X`; `values`,
        their mean; `heterogeneity`, the standard deviation of the centred curves.

    Notes
    -----
    The curve of row :math:`i` is :math:`\mathrm{ICE}_j^{(i)}(z) = f(z, x_{-j}^{(i)})`. The mean of
    the curves is the partial dependence.

    References
    ----------
    Goldstein, Kapelner, Bleich and Pitkin (2015), "Peeking inside the black box: visualizing
    statistical learning with plots of individual conditional expectation", Journal of Computational
    and Graphical Statistics 24(1).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[-1, -1], [1, 1]])
    >>> effect = xk.ice(lambda X: X[:, 0] * X[:, 1], X, 0)
    >>> effect.values, effect.heterogeneity
    (array([0., 0.]), array([1., 1.]))
    """
    run, table = Run(model, output, scale), Table(X, sample_weight)
    points = make_grid(table.column(feature), grid, run.notes)
    rows = run.sample(table, max_rows, random_state)
    note_grid_extrapolates(table, [points], run.notes)
    if derivative:
        _check_has_slopes(points, run.notes)

    curves = individual_curves(run, rows, points)
    shapes = _slopes(curves, points) if derivative else curves - curves.mean(axis=1, keepdims=True)
    curves = shapes if centered or derivative else curves
    return IndividualCurves(
        method_name="ICE curves",
        axis=Axis.of(points.column),
        grid=points.values,
        values=rows.mean(curves),
        curves=curves,
        rows=rows.origin,
        heterogeneity=np.sqrt(rows.variance(shapes)),
        centered=centered,
        derivative=derivative,
        **run.report(),
    )


def individual_curves(run: Run, rows: Table, grid: Grid) -> Floats:
    """The prediction for each row at each grid value: rows × grid."""
    return np.array(list(run.predict_at(rows, {grid.column: grid.cells}))).T


def _check_has_slopes(grid: Grid, notes: list[str]) -> None:
    if not grid.column.continuous:
        raise ValueError(
            f"{grid.column.name!r} is categorical and has no slope. Use centered=True."
        )
    if (grid.values[1:] <= grid.values[:-1]).any():
        raise ValueError("For derivative=True the grid values must increase.")
    notes.append("Slopes are differences between neighbouring grid values.")
    if line := grid.column.time_line:
        notes.append(f"Slopes are per {line.unit.removesuffix('s')}.")


def _slopes(curves: Floats, grid: Grid) -> Floats:
    if len(grid.values) == 1:
        return np.zeros_like(curves)
    return np.asarray(np.gradient(curves, grid.floats, axis=1))
