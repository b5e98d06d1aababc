"""Regional effects: split the rows until the centred ICE curves in each region agree."""

from collections import deque
from typing import Any

import numpy as np

from xaikit.core.grids import GridSpec, make_grid
from xaikit.core.result import Axis
from xaikit.core.run import Run, rounding_error
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Positions, Scale
from xaikit.core.validation import whole_number
from xaikit.effects.ice import individual_curves
from xaikit.effects.results import Region, RegionalEffects, Split
from xaikit.effects.splitting import SplitSearch


def regional_effects(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    max_depth: int = 2,
    min_rows: int | None = None,
    min_gain: float = 0.05,
    split_on: Any = None,
    grid: GridSpec = 30,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> RegionalEffects:
    r"""Find groups of rows within which `feature` has nearly one effect.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    feature : label or position
        A label in a frame, a position in an array.
    max_depth : int
        The most conditions in a region's rule.
    min_rows : int, optional
        The fewest rows in a region; by default a twentieth of them.
    min_gain : float, from 0 to 1
        The share of the whole squared heterogeneity that a split must remove.
    split_on : list of features, optional
        The features that rules may use; by default all the others.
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
    RegionalEffects
        `splits`, each with `feature`, `threshold` or `levels`, `gain` and `within`; `regions`,
        each with `rule`, `rows`, `grid`, `values` (not centred) and `heterogeneity`.

    Notes
    -----
    Let :math:`c_i` be the centred ICE curve of row :math:`i`, and :math:`\bar c_R` the mean of
    these curves in a region :math:`R`. The region's squared heterogeneity is

    .. math:: Q(R) = \sum_{i \in R} \sum_z \left(c_i(z) - \bar c_R(z)\right)^2.

    Each region is split where :math:`Q(R) - Q(R_\text{left}) - Q(R_\text{right})` is largest. The
    gain is this drop divided by the :math:`Q` of all rows.

    References
    ----------
    Herbinger, Bischl and Casalicchio (2022), "REPID: regional effect plots with implicit
    interaction detection", AISTATS.

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"dose": [1, 2, 1, 2], "group": ["A", "A", "B", "B"]})
    >>> found = xk.regional_effects(lambda X: X["dose"] * (X["group"] == "A"), X, "dose")
    >>> [(region.rule, region.values.tolist()) for region in found.regions]
    [('group is A', [1.0, 2.0]), ('group is B', [0.0, 0.0])]
    """
    whole_number(max_depth, "max_depth", minimum=0)
    if not 0 <= min_gain <= 1:
        raise ValueError(f"min_gain is a share, between 0 and 1, not {min_gain}.")
    run, table = Run(model, output, scale), Table(X, sample_weight)
    points = make_grid(table.column(feature), grid, run.notes)
    rows = run.sample(table, max_rows, random_state)
    search = SplitSearch(run, table, rows, points, split_on, min_rows, max_depth)

    curves = individual_curves(run, rows, points)
    noise, heights = rounding_error(curves), curves.mean(axis=1)
    curves -= heights[:, None]
    variances = rows.variance(curves)
    if variances.max() <= noise**2:
        run.notes.append("All curves have one shape, so there is nothing to split.")
        max_depth = 0
    total = rows.row_weights.sum() * variances.sum()  # Q of all rows
    splits, leaves = grow(search, curves, total, max_depth, min_gain)

    regions = tuple(
        Region(
            rule=rule,
            rows=rows.origin[part],
            grid=points.values,
            values=rows.mean(curves[part], part) + rows.mean(heights[part], part),
            heterogeneity=np.sqrt(rows.variance(curves[part], part)),
        )
        for rule, part in leaves
    )
    axis = Axis.of(points.column)
    return RegionalEffects(axis=axis, splits=tuple(splits), regions=regions, **run.report())


def grow(
    search: SplitSearch, curves: Floats, total: float, max_depth: int, min_gain: float
) -> tuple[list[Split], list[tuple[str, Positions]]]:
    """Split each region where Q drops most. Gives the splits, and each leaf's rule and rows."""
    splits, leaves = [], []
    queue: deque[tuple[tuple[str, ...], Positions]] = deque([((), np.arange(len(curves)))])
    while queue:
        conditions, part = queue.popleft()
        rule = _rule(conditions)
        cut = search.best_cut(curves, part) if len(conditions) < max_depth else None
        if cut and (gain := float(cut.drop / total)) >= max(min_gain, 1e-12):
            splits.append(Split(cut.column.name, cut.threshold, cut.levels, gain, rule))
            for condition, side in zip(cut.conditions, (cut.left, ~cut.left), strict=True):
                queue.append(((*conditions, condition), part[side]))
        else:
            leaves.append((rule, part))
    return splits, leaves


def _rule(conditions: tuple[str, ...]) -> str:
    parts = [f"({part})" if " or " in part and len(conditions) > 1 else part for part in conditions]
    return " and ".join(parts) or "every row"
