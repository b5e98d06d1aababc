"""Second-order ALE: what two features do together, beyond what each does alone."""

from typing import Any

import numpy as np

from xaikit.core.column import Column
from xaikit.core.grids import Bins, GridSpec, grid_of, pair_of
from xaikit.core.result import Axis
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Data, Feature, Floats, Model, Scale
from xaikit.effects.levels import Steps, bins_or_levels
from xaikit.effects.results import AccumulatedEffect2D


def ale_2d(
    model: Model,
    X: Data,
    features: tuple[Feature, Feature],
    *,
    bins: int | tuple[GridSpec, GridSpec] = 10,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> AccumulatedEffect2D:
    r"""The interaction of two features, with both of their own effects taken out.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    features : pair of labels or positions
        Labels in a frame, positions in an array. Rows that miss either feature are left out.
    bins : int or pair
        One count for both features, or for each a count or the edges. A cell with no rows
        borrows the local effect of the nearest cell that has some.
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
    AccumulatedEffect2D
        `grids` (edges or levels), `values` at the corners, and `counts` for the cells.

    Notes
    -----
    In the cell with edges :math:`a_0 < a_1` and :math:`b_0 < b_1`, a row's local effect is the
    second difference

    .. math:: [f(a_1, b_1) - f(a_0, b_1)] - [f(a_1, b_0) - f(a_0, b_0)],

    with its other features fixed. The cells' means are added up along both features. Each
    feature's own accumulated effect in that surface is then subtracted, and so is the mean.

    References
    ----------
    Apley and Zhu (2020), "Visualizing the effects of predictor variables in black box supervised
    learning models", Journal of the Royal Statistical Society, Series B 82(4).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    >>> xk.ale_2d(lambda X: 5 * X[:, 0] + X[:, 0] * X[:, 1], X, (0, 1)).values
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    run = Run(model, output, scale)
    rows = run.sample(Table(X, sample_weight), max_rows, random_state)
    rows, a, b = _cells(rows, features, pair_of(bins, "bins"), run.notes)

    f = run.predict_at_edges(rows, a, b)
    local_effects = (f[1, 1] - f[0, 1]) - (f[1, 0] - f[0, 0])
    counts = _cell_sums(a, b, np.ones(len(rows), dtype=np.intp))
    cell_effects = _cell_means(_cell_sums(a, b, local_effects), counts, a, b, run.notes)
    surface = np.pad(cell_effects.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    return AccumulatedEffect2D(
        method_name="Second-order ALE",
        axes=(Axis.of(a.edges.column), Axis.of(b.edges.column)),
        grids=(a.edges.values, b.edges.values),
        values=_pure_interaction(surface, counts),
        counts=counts,
        **run.report(),
    )


def _cells(
    table: Table, features: Any, specs: tuple[GridSpec, GridSpec], notes: list[str]
) -> tuple[Table, Bins, Bins]:
    """Bin both features over the rows that fall in a bin of each."""
    while True:
        first, second = table.pair(features)
        a, b = _bins(table, first, specs[0], notes), _bins(table, second, specs[1], notes)
        shared = np.intersect1d(a.rows, b.rows)
        if len(shared) == len(table):
            return table, a, b
        if len(shared) == 0:
            raise ValueError(f"No row has both {first.name!r} and {second.name!r} within the bins.")
        table = table.take(shared)


def _bins(table: Table, column: Column, spec: GridSpec, notes: list[str]) -> Bins:
    """Bins in which each row occurs once."""
    bins = bins_or_levels(table, column, spec, notes)
    if not isinstance(bins, Steps):
        return bins
    # A constant feature has one bin of no width, across which nothing changes.
    edges = grid_of(column, column.levels[[0, 0]]) if column.constant else bins.edges
    rows = np.flatnonzero(~column.missing)
    return Bins(edges, rows, np.maximum(bins.rank[rows] - 1, 0))


def _cell_sums(a: Bins, b: Bins, values: Array) -> Array:
    weighted = values if a.weights is None else values * a.weights
    sums = np.zeros((len(a.counts), len(b.counts)), dtype=weighted.dtype)
    np.add.at(sums, (a.index, b.index), weighted)
    return sums


def _cell_means(sums: Floats, counts: Array, a: Bins, b: Bins, notes: list[str]) -> Floats:
    empty = counts == 0
    means = sums / np.where(empty, 1, counts)
    if empty.any():
        from scipy.spatial import KDTree

        notes.append(
            f"{empty.sum()} of {empty.size} cells hold no rows and borrow the effect of the "
            "nearest cell that does. Read nothing into the surface there."
        )
        centres = np.stack(np.meshgrid(_midpoints(a), _midpoints(b), indexing="ij"), axis=-1)
        _, nearest = KDTree(centres[~empty]).query(centres[empty])
        means[empty] = means[~empty][nearest]
    return means


def _midpoints(bins: Bins) -> Floats:
    """The middle of each bin, as a share of the feature's range."""
    edges = bins.edges
    measured = edges.column.continuous and edges.values[0] != edges.values[-1]
    x = edges.floats if measured else np.arange(len(edges.values), dtype=float)
    # Rounded, so that a change of unit cannot break a tie between two neighbours differently.
    return _between((x - x[0]) / (x[-1] - x[0])).round(9)


def _pure_interaction(surface: Floats, counts: Array) -> Floats:
    """Take each feature's own accumulated effect, and then the mean, out of the surface."""
    surface = surface - _first_order(surface, counts)[:, None] - _first_order(surface.T, counts.T)
    return surface - float(np.average(_between(_between(surface).T).T, weights=counts))


def _first_order(surface: Floats, counts: Array) -> Floats:
    steps = _between(np.diff(surface, axis=0))
    return np.append(0, np.cumsum(np.average(steps, weights=counts, axis=1)))


def _between(values: Floats) -> Floats:
    """The means of neighbours along the last axis."""
    return (values[..., :-1] + values[..., 1:]) / 2
