"""The bootstrap: draw the rows again with replacement, explain again, and see what moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.estimators import classes_of
from xaikit.core.progress import Job
from xaikit.core.table import Table
from xaikit.core.types import Data, Floats, Model, Positions
from xaikit.core.validation import check_level, listing, whole_number
from xaikit.effects.ice import ice
from xaikit.effects.pdp import pdp
from xaikit.importance.refit import check_refits, fitted, fresh
from xaikit.uncertainty.bands import Band, Estimate, Source, aligned
from xaikit.uncertainty.calls import Call

_MEANING = {
    "rows": "The model was held fixed, so the band shows only what other rows would change. "
    "To see what other training data would change, pass refit=(X_train, y_train).",
    "refit": "The rows were held fixed, so the band shows only how refitted models differ.",
    "rows and refit": "The band shows what other training data and other rows would change.",
}


def bootstrap(
    method: Callable[..., Any],
    model: Model,
    X: Data,
    *what: Any,
    refit: tuple[Any, ...] | None = None,
    hold_rows: bool = False,
    n_resamples: int = 200,
    level: float = 0.95,
    random_state: int | None = 0,
    **options: Any,
) -> Band:
    r"""Put a band on the result of `method(model, X, *what, **options)`.

    The band holds for each value by itself, not for a whole curve at once. It treats rows as
    independent draws, and knows nothing of errors that all resamples share: a model of the wrong
    kind, extrapolation, wide bins.

    Parameters
    ----------
    method : function
        `pdp`, `pdp_2d`, `ice` (its mean curve), `ale`, `ale_2d`, `dale`, `rhale`,
        `permutation_importance`, `refit_importance` or `effect_importance`, or a
        `functools.partial` of one.
    model : fitted estimator or function
        The model that `method` explains.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to resample.
    *what
        The method's other positional arguments, such as the feature or `y`.
    refit : (X_train, y_train) or (X_train, y_train, weights_train), optional
        Also fit a clone of the model, with a new seed, to a resample of these each time.
    hold_rows : bool
        With `refit`, keep `X` as it is, so that only the model varies.
    n_resamples : int
        The cost is this many calls of `method`, and with `refit` as many fits.
    level : float
        The share of resamples that the band encloses.
    random_state : int
        Seeds the resamples, the method and the refitted models.
    **options
        The method's options. With `max_rows`, it is that sample which is resampled. With
        `sample_weight`, each row is drawn with equal probability and keeps its weight.

    Returns
    -------
    Band
        `values`, `lower`, `upper` and `std_error`, all shaped like the method's `values`;
        `estimate`, its result on `X`; `resamples`, the values of each; `source`, what varied.

    Notes
    -----
    Each resample draws :math:`n` of the :math:`n` rows with replacement. This is the percentile
    bootstrap: for a `level` of :math:`1 - \alpha`, the band runs from the :math:`\alpha / 2` to the
    :math:`1 - \alpha / 2` quantile of the resamples' values. The :math:`k`-th smallest of :math:`B`
    values counts as the :math:`k / (B + 1)` quantile, so the band is a little wider than NumPy's
    default would make it.

    References
    ----------
    Efron (1979), "Bootstrap methods: another look at the jackknife", Annals of Statistics 7(1).

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.random.default_rng(0).normal(size=(400, 2))
    >>> band = xk.bootstrap(xk.pdp, lambda X: X[:, 0] + X[:, 1], X, 0, grid=[0.0])
    >>> band.source, band.std_error.round(2)
    ('rows', array([0.05]))
    """
    whole_number(n_resamples, "n_resamples", minimum=10)
    check_level(level)
    if hold_rows and refit is None:
        raise ValueError("With hold_rows=True and no refit=, nothing would vary.")
    training = None if refit is None else _Training(model, refit)
    if not callable(method) or "random_state" not in signature(method).parameters:
        raise TypeError("Give the method first, as in xk.bootstrap(xk.pdp, model, X, feature).")
    call = Call(method, model, X, what, options, random_state)
    rng = np.random.default_rng(random_state)
    if training:
        check_refits(model, call.notes)
    if training is None and call.method in (pdp, ice):
        estimate, resamples = _from_curves(call, n_resamples, rng)
    else:
        estimate, resamples = resample(call, training, hold_rows, n_resamples, rng)

    source: Source = "rows" if refit is None else "refit" if hold_rows else "rows and refit"
    notes = dict.fromkeys([*call.notes, *estimate.notes, _MEANING[source]])
    return Band(
        estimate=estimate,
        resamples=resamples,
        level=level,
        source=source,
        output=estimate.output,
        scale=estimate.scale,
        notes=(*notes, *_cautions(resamples, level)),
        rows_predicted=call.rows_predicted,
    )


def resample(
    call: Call, training: _Training | None, hold_rows: bool, count: int, rng: np.random.Generator
) -> tuple[Estimate, Floats]:
    """The estimate, and the method's values for `count` draws of the rows with replacement."""
    n, resamples = len(call.table), []
    # Rows that both train and explain the model must be drawn once, for both.
    same = training and pd.DataFrame(training.table.data).equals(pd.DataFrame(call.table.data))
    with closing(Job(1 + count, "fewer resamples")) as job:
        with job.step(stands_for=1 + count):
            estimate = call.first()
        for _ in range(count):
            model, rows = call.model, rng.integers(n, size=n)
            if training:
                seen = rows if same else rng.integers(len(training.y), size=len(training.y))
                model = training.fit(seen, _seed(rng), estimate.output)
            with job.step():
                again = call.again(model, np.arange(n) if hold_rows else rows, _seed(rng))
            resamples.append(aligned(again, estimate))
    return estimate, np.array(resamples)


def _from_curves(call: Call, count: int, rng: np.random.Generator) -> tuple[Estimate, Floats]:
    """The estimate, and the mean of each resample of the rows' own curves."""
    with closing(Job(3, "no band")) as job:
        with job.step(stands_for=2):
            estimate = call.first()
        with job.step():
            curves = call.curves()
        means = []
        for k in range(count):
            rows = rng.integers(len(curves), size=len(curves))
            means.append(call.table.mean(curves[rows], rows))
            job.show(k / count)
    return estimate, np.array(means)


class _Training:
    """The rows that the model learned from."""

    def __init__(self, model: Model, refit: Any) -> None:
        if not hasattr(model, "fit"):
            raise TypeError("refit= needs an estimator that can be cloned, not a plain function.")
        if not isinstance(refit, tuple | list) or len(refit) not in (2, 3):
            raise TypeError("refit= takes the training data, as in refit=(X_train, y_train).")
        X, y, weights = refit[0], refit[1], refit[2] if len(refit) == 3 else None
        self.model, self.table = model, Table(X, weights)
        self.y = self.table.target(y)
        self.weights = None if weights is None else np.asarray(weights)[self.table.origin]

    def fit(self, rows: Positions, seed: int, explained: Any) -> Model:
        """A new model. It must know the `explained` class, or all classes if that is None."""
        classes = classes_of(self.model) or []
        lost = set(classes) & set(pd.unique(self.y)) - set(pd.unique(self.y[rows]))
        if lost and (explained is None or explained in lost or len(classes) - len(lost) < 2):
            raise ValueError(
                f"The class {listing(lost)} has so few training rows that a resample has none, so "
                "the refitted model would not know it. Drop that class, or merge it with another."
            )
        clone = fresh(self.model, seed, reseed=True)
        return fitted(clone, self.table.rows(rows), self.y, self.weights, rows)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def _cautions(resamples: Floats, level: float) -> Iterator[str]:
    if len(resamples) * (1 - level) < 4:
        yield f"With only {len(resamples)} resamples the ends of the band are rough."
    if gaps := int(np.isnan(resamples).any(axis=0).sum()):
        yield f"{gaps} value(s) rest on so few rows that some resamples lack them."
