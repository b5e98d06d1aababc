"""Importance from effects: the mean square of a feature's centred curve over the rows."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.grids import make_grid
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Data, Model, Scale
from xaikit.core.validation import one_of
from xaikit.effects.levels import MAX_LEVELS, bins_or_levels
from xaikit.effects.pdp import dependence_if_missing, partial_dependence
from xaikit.importance.results import Importance
from xaikit.trees.dependence import afford_averages

# ALE costs the same for any number of bins, so it can follow a curve closely.
_BINS = 100


def effect_importance(
    model: Model,
    X: Data,
    *,
    method: Literal["ale", "pdp"] = "ale",
    features: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> Importance:
    r"""The energy of each feature's effect. It needs no targets, and ignores interactions.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    method : {"ale", "pdp"}
        The curve: ALE with 100 bins, or the PDP on 50 values, interpolated between them.
    features : list of features, optional
        The features to score; by default all.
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
    Importance
        `values`, a series, in the square of the prediction's unit.

    Notes
    -----
    The energy of a centred effect curve :math:`g_j` is :math:`\frac{1}{n} \sum_i g_j(x_j^{(i)})^2`.
    For a linear term :math:`w x_j` it is :math:`w^2 \operatorname{Var}(x_j)`.

    References
    ----------
    Greenwell, Boehmke and McCarthy (2018), "A simple and effective model-based variable importance
    measure", arXiv:1805.04755.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[-1, 5], [1, 7]])
    >>> xk.effect_importance(lambda X: 3 * X[:, 0], X).values.tolist()
    [9.0, 0.0]
    """
    one_of(method, "method", ("ale", "pdp"))
    run = Run(model, output, scale)
    rows = run.sample(Table(X, sample_weight), max_rows, random_state)
    columns = rows.select(features)
    scored = [column for column in columns if _has_curve(column, run.notes)]
    less = "max_rows=, fewer features="
    if method == "ale":
        run.afford(2 * len(scored) * len(rows), less)
    else:
        afford_averages(run, rows, sum(min(len(c.levels), MAX_LEVELS) for c in scored), less)

    energy = _ale_energy if method == "ale" else _pdp_energy
    values = {c.name: energy(run, rows, c) if c in scored else np.nan for c in columns}
    return Importance(values=pd.Series(values), method=method, **run.report())


def _ale_energy(run: Run, rows: Table, column: Column) -> float:
    bins = bins_or_levels(rows, column, _BINS, run.notes)
    at_lower, at_upper = run.predict_at_edges(rows, bins)
    curve = np.append(0, np.cumsum(bins.means(at_upper - at_lower)))
    return bins.mean_at_rows(curve - bins.mean_at_rows(curve), power=2)  # the mean square


def _pdp_energy(run: Run, rows: Table, column: Column) -> float:
    grid = make_grid(column, MAX_LEVELS, run.notes)
    curve = partial_dependence(run, rows, {column: grid.cells})
    if_missing = dependence_if_missing(run, rows, column) or 0
    known = (
        np.interp(column.floats, grid.floats, curve) if column.continuous else curve[column.codes]
    )
    return float(rows.variance(np.where(column.missing, if_missing, known)))


def _has_curve(column: Column, notes: list[str]) -> bool:
    few_levels = len(np.unique(column.identities[~column.missing])) <= MAX_LEVELS
    if column.missing.all() or not (column.continuous or few_levels):
        notes.append(
            f"No score for {column.name}, which has no values or over {MAX_LEVELS} levels. "
            "permutation_importance can score it."
        )
        return False
    return True
