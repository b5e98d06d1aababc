"""Differential ALE: average the slopes at the rows of each bin, and add up."""

from typing import Any, get_args

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.grids import Bins, GridSpec, check_observed, make_bins
from xaikit.core.ledger import Ledger
from xaikit.core.result import Axis
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Data, Feature, Floats, Model, Scale
from xaikit.core.validation import one_of
from xaikit.effects.levels import note_missing
from xaikit.effects.results import DifferentialEffect
from xaikit.gradients.gradients import Gradients, differentiate


def dale(
    model: Model,
    X: Data,
    feature: Feature,
    *,
    bins: GridSpec = 20,
    gradients: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> DifferentialEffect:
    r"""The accumulated local effect of `feature`, from derivatives at the rows themselves.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`. It must have
        slopes, so for trees use `ale`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to average over. A frame may be from pandas or polars.
    feature : label or position
        A label in a frame, a position in an array.
    bins : int or sequence
        How many bins of equal width, or their edges. An empty bin joins the next.
    gradients : result of `xk.gradients`, frame or array, optional
        The derivatives at the rows of `X`, of shape (n_rows, n_features) or (n_rows,). The model
        is then never called, and may be None.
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
        `grid` (the edges), `values`, which average zero over the rows, and `counts`. `slopes` and
        `heterogeneity` are the mean and standard deviation of the slopes in each bin. `std_error`
        is that of `values`, given the bins: it includes the variance of each bin's mean slope, but
        not the bias of wide bins. It is too small if rows are not independent, as in a time series.

    Notes
    -----
    Bin :math:`k` has the edges :math:`z_{k-1}` and :math:`z_k`, and holds the :math:`n_k` rows
    :math:`S_k`. With a constant :math:`c` that centres the curve,

    .. math:: \mathrm{DALE}_j(z_m) = \sum_{k=1}^m (z_k - z_{k-1}) \frac{1}{n_k}
        \sum_{i \in S_k} \frac{\partial f}{\partial x_j}(x^{(i)}) - c.

    References
    ----------
    Gkolemis, Dalamagas and Diou (2022), "DALE: Differential Accumulated Local Effects for efficient
    and accurate global explanations", Asian Conference on Machine Learning.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[0.0], [1.0], [2.0]])
    >>> xk.dale(None, X, 0, bins=1, gradients=2 * X).values
    array([-2.,  2.])
    """
    run, table = start_run(model, gradients, output, scale), Table(X, sample_weight)
    rows = run.sample(table, max_rows, random_state)
    slopes = slopes_at_rows(run, rows, feature, gradients)
    return accumulate_slopes("DALE", run, rows.column(feature), slopes, bins)


def accumulate_slopes(
    name: str, run: Ledger, column: Column, slopes: Floats, edges: GridSpec
) -> DifferentialEffect:
    """Average the slopes in each bin, multiply by its width, add up, and centre."""
    if column.constant:
        grid, counts = column.levels, column.counts
        values = std_error = means = variances = np.zeros(1)
    else:
        bins = make_bins(column, edges, run.notes, equal_width=True)
        grid, counts, widths = bins.edges.values, bins.counts, np.diff(bins.edges.floats)
        means = bins.means(slopes[bins.rows])
        curve = np.append(0, np.cumsum(means * widths))
        values = curve - bins.mean_at_rows(curve)
        sizes = _sample_sizes(bins)
        variances = _variances(bins, sizes, slopes[bins.rows] - means[bins.index], run.notes)
        std_error = _std_error(bins, widths**2 * variances / sizes)
    return DifferentialEffect(
        method_name=name,
        axis=Axis.of(column),
        grid=grid,
        counts=counts,
        values=values,
        std_error=std_error,
        slopes=means,
        heterogeneity=np.sqrt(variances),
        **run.report(),
    )


def _sample_sizes(bins: Bins) -> Floats:
    """The rows in each bin. Fractional weights are no counts, and give the effective size."""
    if bins.weights is None or (bins.weights % 1 == 0).all():
        return bins.counts
    return bins.counts / bins.means(bins.weights)


def _variances(bins: Bins, sizes: Floats, residuals: Floats, notes: list[str]) -> Floats:
    """The sample variance of the slopes in each bin."""
    squares, freedom, known = bins.means(residuals**2) * sizes, sizes - 1, sizes > 1 + 1e-9
    if lonely := int((~known).sum()):
        notes.append(f"{lonely} bin(s) hold one row, and borrow the others' spread of slopes.")
    pooled = squares.sum() / freedom.sum() if known.any() else np.nan
    return np.where(known, squares / np.where(known, freedom, 1), pooled)


def _std_error(bins: Bins, step_variances: Floats) -> Floats:
    """Centring takes a share of each bin's step from every value: the share that rows are past."""
    edges, x = bins.edges.floats, bins.edges.column.floats[bins.rows]
    within = bins.means((x - edges[bins.index]) / np.diff(edges)[bins.index])
    past = 1 - (np.cumsum(bins.counts) - bins.counts * within) / bins.counts.sum()
    below = np.append(0, np.cumsum((1 - past) ** 2 * step_variances))
    above = np.append(np.cumsum((past**2 * step_variances)[::-1])[::-1], 0)
    return np.asarray(np.sqrt(below + above))


def start_run(model: Model, gradients: Any, output: Any, scale: Scale) -> Ledger:
    """With gradients given, the model is never called, and serves only to label the result."""
    if isinstance(gradients, Gradients):
        is_raw = scale == "raw" and gradients.scale in ("log", "log_odds", "score")
        same_scale = is_raw or scale in ("probability", gradients.scale)
        if output not in (None, gradients.output) or not same_scale:
            raise ValueError(
                f"The gradients given are of the {gradients.quantity}. "
                "Pass output= and scale= to xk.gradients instead."
            )
        ledger = Ledger(gradients.output, gradients.scale)
        ledger.notes += gradients.notes
        return ledger
    if model is None and gradients is not None:
        one_of(scale, "scale", get_args(Scale))
        return Ledger(output, "log_odds" if scale == "log_odds" else "raw")
    run = Run(model, output, scale)
    if classes := run.output.classes:
        run.column(len(classes))
    return run


def slopes_at_rows(run: Ledger, rows: Table, feature: Feature, gradients: Any) -> Floats:
    """The feature's slope in each row: computed from the model, or taken from `gradients`."""
    column = rows.column(feature)
    check_observed(column, run.notes)
    if not column.numeric:
        kind = "a date or time" if column.time_line else "categorical"
        raise ValueError(f"{feature!r} is {kind}, so it has no gradient. Use ale instead.")
    note_missing(column, run.notes)
    if gradients is None and isinstance(run, Run):
        return differentiate(run, rows, [column])[0][:, 0]
    values = gradients.values if isinstance(gradients, Gradients) else gradients
    if isinstance(values, pd.DataFrame) and column.name in values.columns:
        values = values[column.name]
    given: Floats = np.asarray(values, dtype=float)
    n, m = rows.n_given, len(rows.columns)
    if given.shape not in ((n,), (n, m)):
        raise ValueError(
            f"gradients must have shape ({n}, {m}) like X, or ({n},) for this feature alone, "
            f"not {given.shape}. Compute them on the same rows."
        )
    slopes = given[rows.origin] if given.ndim == 1 else given[rows.origin, column.position]
    if bad := int((~np.isfinite(slopes[~column.missing])).sum()):
        raise ValueError(f"The gradients given for {feature!r} are not finite in {bad:,} rows.")
    return slopes
