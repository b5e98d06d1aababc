"""Bayesian LIME (Slack et al. 2021): LIME's surrogate as a Bayesian regression, in closed form."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Data, Floats, Model, Scale
from xaikit.core.validation import check_level
from xaikit.surrogates.lime import LocalSurrogates, default_width, fit_surrogate, labelled
from xaikit.surrogates.neighbours import Neighbours

# Below this share of effective samples, the intervals are too narrow by a tenth or more.
_EVEN_ENOUGH = 0.8


def bayesian_lime(
    model: Model,
    X: Data,
    rows: Any,
    *,
    level: float = 0.95,
    n_samples: int = 5000,
    kernel_width: float | None = None,
    discretize: bool = True,
    around_row: bool = False,
    sample_weight: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> BayesianSurrogates:
    r"""LIME's weights, with credible intervals for the weights that endless samples would give.

    The intervals say nothing of whether a linear model suits the model: for that, read `fidelity`.
    The samples are those that `lime` draws.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray
        Each feature of a sample is drawn from its column of `X`, independently of the others.
    rows : DataFrame, Series, dict or ndarray
        The rows to explain. Columns are matched to `X` by name.
    level : float
        The posterior probability within each interval.
    n_samples : int
        The samples to fit on. A fifth as many again are drawn to measure fidelity.
    kernel_width : float, optional
        A sample at distance d weighs exp(-d² / 2 width²); by default 0.75 √features. Another
        bin or level adds 1 to d², and a number its squared gap in standard deviations.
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
    BayesianSurrogates
        Frames of rows × features: the posterior's mean in `values`, its standard deviation in
        `std_error`, and `lower` and `upper`. For each row, `intercept`, `fidelity`,
        `effective_samples` and `predictions`.

    Notes
    -----
    A sample of proximity :math:`\pi` is taken to differ from the linear model by normal noise of
    variance :math:`\sigma^2 / \pi`. Each weight, per standard deviation of its feature, has the
    prior :math:`N(0, \sigma^2)`. For centred samples :math:`Z` and predictions :math:`y`, the
    posterior of the weights is a Student t with the mean

    .. math:: \hat w = (Z^\top \Pi Z + I)^{-1} Z^\top \Pi y, \qquad \Pi = \mathrm{diag}(\pi).

    References
    ----------
    Slack, Hilgard, Singh and Lakkaraju (2021), "Reliable post hoc explanations: modeling
    uncertainty in explainability", *NeurIPS*.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> found = xk.bayesian_lime(lambda X: np.sin(X[:, 0]), X, [0.1, 0.1], discretize=False)
    >>> ((found.lower > 0) | (found.upper < 0)).iloc[0].tolist()
    [True, False]
    """
    from scipy.stats import t

    check_level(level)
    run = Run(model, output, scale)
    table = run.sample(Table(X, sample_weight), max_rows, random_state)
    width = default_width(table) if kernel_width is None else kernel_width

    neighbours = Neighbours(run, table, rows, n_samples, discretize, around_row, random_state)
    surrogates = [
        fit_surrogate(samples, width, None, run.notes, neighbours.advance, posterior)
        for samples in neighbours
    ]
    fields = labelled(surrogates, neighbours)
    if (fields["effective_samples"] < _EVEN_ENOUGH * n_samples).any():
        run.notes.append(
            "The samples weigh very unequally, but the posterior counts them all, so its intervals "
            "may be too narrow. The standard errors of xk.lime allow for that."
        )
    margin = t.ppf((1 + level) / 2, n_samples) / t.std(n_samples) * fields["std_error"]
    return BayesianSurrogates(
        **fields,
        lower=fields["values"] - margin,
        upper=fields["values"] + margin,
        level=level,
        **run.report(),
    )


def posterior(z: Floats, y: Floats, proximity: Floats) -> tuple[Floats, Floats]:
    """The posterior mean and standard deviation of each weight, with a flat prior on the rest."""
    pi, spread = proximity / proximity.max(), z.std(axis=0)
    z, y = (z - proximity @ z) / spread, y - proximity @ y
    covariance = np.linalg.inv(z.T @ (pi[:, None] * z) + np.eye(z.shape[1]))
    mean = covariance @ z.T @ (pi * y)
    noise = (pi @ (y - z @ mean) ** 2 + mean @ mean) / (len(y) - 2)
    return mean / spread, np.sqrt(noise * np.diag(covariance)) / spread


class BayesianSurrogates(LocalSurrogates):
    """Posterior means in `values`, within credible intervals from `lower` to `upper`."""

    lower: pd.DataFrame
    upper: pd.DataFrame
    level: float

    @property
    def title(self) -> str:
        return f"Bayesian LIME weights, with {100 * self.level:g}% credible intervals"

    def _row(self, row: int) -> pd.DataFrame:
        ends = {"lower": self.lower.to_numpy()[row], "upper": self.upper.to_numpy()[row]}
        return super()._row(row).assign(**ends)

    def _whiskers(self, row: int) -> pd.Series[float]:
        return self._row(row)["upper"] - self._row(row)["weight"]
