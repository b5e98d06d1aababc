"""Greenwell's index: how much one feature's importance varies with the value of another."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.grids import Grid, GridSpec, make_grid
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Scale
from xaikit.effects.pdp import joint_dependence, partial_dependence
from xaikit.interactions.results import GreenwellIndex, symmetric
from xaikit.trees.dependence import afford_averages

_GRID = 20


def greenwell(
    model: Model,
    X: Data,
    *,
    features: Any = None,
    grid: int | Mapping[Feature, GridSpec] = _GRID,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = 300,
    random_state: int | None = 0,
) -> GreenwellIndex:
    r"""Measure interaction by how the spread of a PDP changes along a second feature.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    features : list of features, optional
        The features to score, and to pair with each other; by default all.
    grid : int or mapping
        One count for all, or for some features their own count or values.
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
    GreenwellIndex
        `pairwise`, a symmetric frame, and `importance`, the spread of each feature's own PDP.

    Notes
    -----
    The spread :math:`s_j` is the sample standard deviation over the grid of feature :math:`j`, or
    for a categorical feature a quarter of the range. The index of a pair is

    .. math:: \tfrac{1}{2} \left[ s_k(s_j(\mathrm{PD}_{jk})) + s_j(s_k(\mathrm{PD}_{jk})) \right].

    It does not detect an effect that changes its sign but keeps its size.

    References
    ----------
    Greenwell, Boehmke and McCarthy (2018), "A simple and effective model-based variable importance
    measure", arXiv:1805.04755.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[0, 0], [1, 1], [2, 2]])
    >>> float(xk.greenwell(lambda X: 3 * X[:, 0] * X[:, 1], X).pairwise.loc[0, 1])
    3.0
    """
    run, table = Run(model, output, scale), Table(X, sample_weight)
    columns = table.select(features)
    own = {table.column(f): spec for f, spec in grid.items()} if isinstance(grid, Mapping) else {}
    usual = _GRID if isinstance(grid, Mapping) else grid
    grids = [_grid(column, own.get(column, usual), run.notes) for column in columns]
    rows, pairs = run.sample(table, max_rows, random_state), list(combinations(grids, 2))
    points = sum(len(g.cells) for g in grids) + sum(len(a.cells) * len(b.cells) for a, b in pairs)
    afford_averages(run, rows, points, "max_rows=, a coarser grid=, fewer features=")

    importance = {
        g.column.name: _spread(partial_dependence(run, rows, {g.column: g.cells}), g.column)
        for g in grids
    }
    pairwise = [_index(joint_dependence(run, rows, a, b), a.column, b.column) for a, b in pairs]
    return GreenwellIndex(
        pairwise=symmetric(columns, pairwise),
        importance=pd.Series(importance, dtype=float),
        **run.report(),
    )


def _index(surface: Floats, a: Column, b: Column) -> float:
    a_along_b, b_along_a = _spread(surface, a), _spread(surface.T, b)
    return float(_spread(a_along_b, b) + _spread(b_along_a, a)) / 2


def _spread(values: Floats, column: Column) -> Any:
    """The spread along the first axis, which runs over the grid of `column`."""
    if column.continuous and len(values) > 1:
        return values.std(axis=0, ddof=1)
    return np.ptp(values, axis=0) / 4


def _grid(column: Column, spec: GridSpec, notes: list[str]) -> Grid:
    """A column that is always blank is a constant, and must not stop the others being scored."""
    if column.missing.all() and not pd.api.types.is_list_like(spec):
        notes.append(f"{column.name} is missing in every row, so its scores are zero.")
        return Grid(column, np.array([np.nan]), column.cells[:1])
    return make_grid(column, spec, notes)
