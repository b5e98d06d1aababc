"""LIME for tables: a linear model that imitates the model near one row."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xaikit.core.progress import Advance
from xaikit.core.result import Result, takes_most
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Floats, Model, Positions, Scale
from xaikit.core.validation import position, whole_number
from xaikit.surrogates.neighbours import Neighbours, Samples

# From samples, their predictions and their proximity to the weights and their standard errors.
Regression = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
_BLOCK = 64


def lime(
    model: Model,
    X: Data,
    rows: Any,
    *,
    n_samples: int = 5000,
    kernel_width: float | None = None,
    n_features: int | None = None,
    discretize: bool = True,
    around_row: bool = False,
    sample_weight: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> LocalSurrogates:
    r"""Fit a linear model to the predictions for samples, weighted by proximity to each row.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray
        Each feature of a sample is drawn from its column of `X`, independently of the others.
    rows : DataFrame, Series, dict or ndarray
        The rows to explain. Columns are matched to `X` by name.
    n_samples : int
        The samples to fit on. A fifth as many again are drawn to measure fidelity.
    kernel_width : float, optional
        A sample at distance d weighs exp(-d² / 2 width²); by default 0.75 √features. Another
        bin or level adds 1 to d², and a number its squared gap in standard deviations.
    n_features : int, optional
        Keep only this many features, by forward selection. The others get weight 0.
    discretize : bool
        If True, a weight is for being in the row's quartile, or having its value where a feature
        has at most four. If False, it is per unit of the feature. A categorical feature's weight
        is always for having the row's level.
    around_row : bool
        Draw numbers from a normal around the row's own, with their column's spread, and keep the
        row's bin or level in at least half of the samples.
    sample_weight : array of shape (n_rows,), optional
        How much each row of `X` counts when samples are drawn, and in quartiles and spreads.
    output : class label or int, optional
        The class, or the position of the output, to explain. Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    max_rows : int, optional
        Draw from a random sample of a longer `X`. The standard errors leave that sampling out.
    random_state : int or None
        Seeds the samples.

    Returns
    -------
    LocalSurrogates
        `values` and `std_error` (frames, rows × features), and for each row `intercept`,
        `fidelity` (the weighted R² on fresh samples), `effective_samples` and `predictions`.

    Notes
    -----
    A sample with the description :math:`z` and the distance :math:`D` has the proximity
    :math:`\pi = \exp(-D^2 / 2\sigma^2)`, where :math:`\sigma` is the kernel width. With the
    model's prediction :math:`y` for each sample, the intercept and the weights minimise

    .. math:: \sum_i \pi_i \, (y_i - w_0 - w^\top z_i)^2.

    References
    ----------
    Ribeiro, Singh and Guestrin (2016), "'Why should I trust you?': explaining the predictions of
    any classifier", *KDD*.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.random.default_rng(0).normal(0, [10, 1], (100, 2))
    >>> found = xk.lime(lambda X: 3 * X[:, 0] - X[:, 1], X, X[0], discretize=False)
    >>> found.values.round(9).iloc[0].tolist()
    [3.0, -1.0]
    """
    run = Run(model, output, scale)
    table = run.sample(Table(X, sample_weight), max_rows, random_state)
    width = default_width(table) if kernel_width is None else kernel_width

    # For each row: draw samples and predict them, weigh them by proximity, and fit a linear model.
    neighbours = Neighbours(run, table, rows, n_samples, discretize, around_row, random_state)
    surrogates = [
        fit_surrogate(samples, width, n_features, run.notes, neighbours.advance)
        for samples in neighbours
    ]
    return LocalSurrogates(**labelled(surrogates, neighbours), **run.report())


def fit_surrogate(
    samples: Samples,
    width: float,
    n_features: int | None,
    notes: list[str],
    advance: Advance,
    regression: Regression | None = None,
) -> Surrogate:
    """Fit a linear model of the inputs `z` to the predictions `y`, weighted by proximity.

    Its fidelity is measured on the fresh samples, which come after the first `n`.
    """
    n, distances = samples.n, samples.squared_distances
    z, y, proximity = samples.z[:n], samples.y[:n], _proximity(distances[:n], width)
    keep = np.flatnonzero((z != z[0]).any(axis=0))
    if n_features is not None and whole_number(n_features, "n_features") < len(keep):
        keep = keep[_forward_selection(z[:, keep], y, proximity, n_features, advance)]
        notes.append(
            f"Kept {n_features} features, added one by one; the errors ignore that choice."
        )
    else:
        advance(1)

    weights, errors = np.zeros((2, z.shape[1]))
    weights[keep], errors[keep] = (regression or _least_squares)(z[:, keep], y, proximity)
    intercept = float(proximity @ (y - z @ weights))

    effective = float(1 / (proximity**2).sum())
    if effective < 10 * (len(keep) + 1):
        notes.append(
            "Few samples carry nearly all the weight, so neither the weights nor their errors can "
            "be trusted. Raise kernel_width or n_samples."
        )
    line = intercept + samples.z[n:] @ weights
    fidelity = _r_squared(samples.y[n:], line, _proximity(distances[n:], width), notes)
    return Surrogate(weights, errors, intercept, fidelity, effective)


def _proximity(squared_distances: Floats, width: float) -> Floats:
    """exp(-D² / 2 width²), scaled to add up to one, and in such a way that it never underflows."""
    if not isinstance(width, Real) or not width > 0:
        raise ValueError(f"kernel_width must be a positive number, not {width!r}.")
    weights = np.exp((squared_distances.min() - squared_distances) / (2 * width**2))
    return np.asarray(weights / weights.sum())


def _weighted(values: Array, proximity: Floats) -> Floats:
    """Centred and scaled so that ordinary least squares on the result is the weighted one."""
    weighted = values.astype(float)  # the only copy, since that of a long text is large
    weighted -= proximity @ weighted
    np.multiply(weighted.T, np.sqrt(proximity), out=weighted.T)
    return weighted


def _least_squares(z: Floats, y: Floats, proximity: Floats) -> tuple[Floats, Floats]:
    design, target = _weighted(z, proximity), _weighted(y, proximity)
    scale = np.sqrt(np.einsum("ij,ij->j", design, design))
    scale[scale == 0] = 1
    scales = np.outer(scale, scale)
    inverse = np.linalg.pinv(design.T @ design / scales, 1e-13, hermitian=True) / scales
    influence = inverse @ design.T
    weights = influence @ target
    # The model is no line plus even noise, so each sample counts with its own residual (HC3).
    leverage = np.einsum("ji,ji->i", design.T, influence) + proximity
    left_out = (target - design @ weights) / np.maximum(1 - leverage, 1e-6)
    return weights, np.sqrt(influence**2 @ left_out**2)


def _forward_selection(
    z: Array, y: Floats, proximity: Floats, count: int, advance: Advance
) -> Positions:
    """Add, one at a time, the column that explains most of what the others have left."""
    design, target = _weighted(z, proximity), _weighted(y, proximity)
    chosen: list[int] = []
    for _ in range(count):
        norms = np.maximum(np.einsum("ij,ij->j", design, design), np.finfo(float).tiny)
        gains = (target @ design) ** 2 / norms
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        column, slopes = design[:, best].copy(), design[:, best] @ design / norms[best]
        for k in range(0, len(slopes), _BLOCK):  # in blocks, to avoid a second copy
            design[:, k : k + _BLOCK] -= np.outer(slopes[k : k + _BLOCK], column).T
        advance(1 / count)
    return np.sort(chosen)


def _r_squared(y: Floats, line: Floats, proximity: Floats, notes: list[str]) -> float:
    spread = proximity @ (y - proximity @ y) ** 2
    if np.ptp(y) == 0 or spread == 0:
        notes.append("The prediction is the same for all nearby samples, so fidelity is undefined.")
        return float("nan")
    return float(1 - proximity @ (y - line) ** 2 / spread)


def default_width(table: Table) -> float:
    return float(0.75 * np.sqrt(len(table.columns)))


class Surrogate(NamedTuple):
    values: Floats
    std_error: Floats
    intercept: float
    fidelity: float
    effective_samples: float


def labelled(surrogates: list[Surrogate], neighbours: Neighbours) -> dict[str, Any]:
    """The fields of `LocalSurrogates`."""
    weights, errors, intercept, fidelity, effective = map(np.array, zip(*surrogates, strict=True))
    labels = neighbours.index, pd.Index(neighbours.table.names)
    return {
        "values": pd.DataFrame(weights, *labels),
        "std_error": pd.DataFrame(errors, *labels),
        "meanings": pd.DataFrame(neighbours.meanings, *labels),
        "intercept": intercept,
        "fidelity": fidelity,
        "effective_samples": effective,
        "predictions": neighbours.predictions,
    }


class LocalSurrogates(Result):
    """A linear model for each row. `meanings` says what each weight in `values` multiplies."""

    values: pd.DataFrame
    std_error: pd.DataFrame
    meanings: pd.DataFrame
    intercept: Floats
    fidelity: Floats
    effective_samples: Floats
    predictions: Floats

    @property
    def title(self) -> str:
        return "LIME weights"

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()

    def _summary(self) -> str:
        fidelity, samples = _span(self.fidelity, ".2f"), _span(self.effective_samples, ",.0f")
        return f"{super()._summary()} Fidelity {fidelity}; effective sample size {samples}."

    def _shown(self) -> pd.DataFrame:
        if len(self.predictions) == 1:
            return self._row(0).sort_values("weight", key=abs, ascending=False, kind="stable")
        plus_minus = self.std_error.map(lambda error: f" ± {error:.2g}")
        return self.values.map(lambda weight: f"{weight:.3g}") + plus_minus

    def _row(self, row: int) -> pd.DataFrame:
        columns = {"weight": self.values.iloc[row], "std_error": self.std_error.iloc[row]}
        return pd.DataFrame(columns).set_axis(list(self.meanings.iloc[row]))

    @takes_most
    def plot(
        self, ax: Axes | None = None, *, row: int = 0, max_features: int = 12, **style: Any
    ) -> Axes:
        """Draw the weights of the row at position `row`, with whiskers for their error."""
        from xaikit.plots.bars import bars

        table = self._row(position(row, "row", len(self.predictions)))
        label = f"weight for the {self.quantity} (fidelity {self.fidelity[row]:.2f})"
        return bars(
            ax, table["weight"], label, most=max_features, errors=self._whiskers(row), **style
        )

    def _whiskers(self, row: int) -> pd.Series[float]:
        return 2 * self._row(row)["std_error"]


def _span(values: Floats, spec: str) -> str:
    low, high = f"{values.min():{spec}}", f"{values.max():{spec}}"
    return low if low == high else f"{low} to {high}"
