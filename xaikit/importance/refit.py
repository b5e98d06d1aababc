"""Refit importance: train again without a feature, and see how much worse the new model is."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.ledger import Ledger
from xaikit.core.run import Run, Values
from xaikit.core.settings import settings
from xaikit.core.table import Table
from xaikit.core.types import Array, Data, Positions
from xaikit.core.validation import listing, one_of, whole_number
from xaikit.importance.losses import Loss, LossSpec
from xaikit.importance.results import KINDS, LossImportance, compare_losses

Fold = tuple[Positions, Positions]


def refit_importance(
    estimator: Any,
    X: Data,
    y: Any,
    *,
    loss: LossSpec = None,
    kind: Literal["difference", "ratio"] = "difference",
    groups: Mapping[Hashable, Any] | None = None,
    features: Any = None,
    cv: Any = 3,
    output: Any = None,
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> LossImportance:
    r"""How much the held-out loss rises when the model is trained without each feature.

    Parameters
    ----------
    estimator : scikit-learn estimator or pipeline
        Fitted or not. It is cloned, and a clone's unset `random_state` is set to ours.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to train and test on.
    y : array-like of shape (n_rows,)
        The targets, matched to `X` by position.
    loss : str or function, optional
        ``"mse"``, ``"mae"``, ``"poisson"`` (the deviance), ``"log_loss"``, ``"error_rate"`` (of the
        model's own `predict`) or ``"auc"`` (1 - AUC). The default is ``"log_loss"`` for a
        classifier, and else ``"mse"``. A function gets `(y, predictions)`, and `sample_weight=` if
        there are weights. A classifier's predictions are probabilities, of the second class if
        there are two. The function must fall as predictions improve.
    kind : {"difference", "ratio"}
        The loss without the feature minus the original loss, or divided by it.
    groups : mapping from a name to columns, optional
        Columns to remove together. The others stay alone.
    features : list of features or group names, optional
        Those to score; by default all.
    cv : int, scikit-learn splitter, or list of (train, test) positions
        A count makes random folds, stratified for a classifier. Give your own if neighbouring
        rows are near copies. The cost is (features + 1) × folds fits.
    output : optional
        The class or output that ``"mse"``, ``"mae"`` and ``"poisson"`` compare with `y`.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row in the loss, and in the `fit` of the estimator or of a pipeline's
        last step.
    max_rows : int, optional
        Use a random sample of this many rows.
    random_state : int
        Seeds that sample, the folds and the estimator.

    Returns
    -------
    LossImportance
        `values`, their `std_error`, and the `std` over the folds, as series; `baseline`, the loss
        with all features. The folds share training rows, so `std_error` can be too small.

    Notes
    -----
    With :math:`f_{-j}` for the model that is trained without feature :math:`j`, the importance is
    the mean over the test folds of :math:`L(y, f_{-j}(X)) - L(y, f(X))`. A feature is removed by
    making it constant, so that a pipeline still finds its column.

    References
    ----------
    Lei et al. (2018), "Distribution-free predictive inference for regression", Journal of the
    American Statistical Association 113(523).

    Examples
    --------
    >>> import xaikit as xk
    >>> from sklearn.linear_model import LinearRegression
    >>> problem = xk.datasets.make_linear()
    >>> xk.refit_importance(LinearRegression(), problem.X, problem.y).values.idxmax()
    'x2'
    """
    one_of(kind, "kind", KINDS)
    ledger = Ledger()
    _check_estimator(estimator, ledger.notes)
    table = ledger.sample(Table(X, sample_weight), max_rows, random_state)
    check_positions(cv, table)
    target, scored = table.target(y), table.grouped(groups, features)
    weights = None if sample_weight is None else np.asarray(sample_weight)[table.origin]
    folds = folds_of(estimator, target, cv, random_state)
    _check_classes(estimator, target, folds)
    ledger.afford((len(scored) + 1) * sum(len(test) for _, test in folds))
    ledger.notes.append(
        f"Each feature was made constant, and the model refitted on {len(folds)} fold(s)."
    )

    def refit_without(removed: list[Column], train: Positions) -> Run:
        reduced = table.rows(train, _constant(removed, len(train)))
        model = fitted(fresh(estimator, random_state), reduced, target, weights, train)
        with settings(progress=False):  # one bar shows all fits together
            return Run(model, output)

    losses = np.empty((1 + len(scored), len(folds)))
    for j, removed in enumerate([[], *scored.values()]):
        for k, (train, test) in enumerate(folds):
            run = refit_without(removed, train)
            score = Loss(loss, run, table, y, test)
            answers = run.predict(table, _constant(removed, len(test)), rows=test, call=score.call)
            losses[j, k] = score.of(answers)
            ledger.absorb(run)
    without = dict(zip(scored, losses[1:], strict=True))
    return compare_losses(ledger, without, losses[0], score.name, kind, "refit")


def _constant(columns: list[Column], n_rows: int) -> Values:
    """Each column's first known value, for every row."""
    return {column: column.cells[np.full(n_rows, column.missing.argmin())] for column in columns}


def fitted(estimator: Any, X: Data, y: Array, weights: Array | None, rows: Positions) -> Any:
    """Fit `estimator` to `X`, whose targets and weights are at the positions `rows`."""
    from sklearn import get_config

    if weights is None:
        return estimator.fit(X, y[rows])
    # Without metadata routing, a pipeline must be told the step that gets the weights.
    path, step = "", estimator
    while hasattr(step, "steps") and not get_config()["enable_metadata_routing"]:
        name, step = step.steps[-1]
        path += f"{name}__"
    return estimator.fit(X, y[rows], **{f"{path}sample_weight": weights[rows]})


def _check_estimator(estimator: Any, notes: list[str]) -> None:
    if isinstance(estimator, type):
        raise TypeError(f"{estimator.__name__} is a class. Pass an instance of it.")
    if not hasattr(estimator, "fit"):
        raise TypeError(
            "refit_importance needs an estimator that it can clone and fit. "
            "For a plain function, use permutation_importance."
        )
    check_refits(estimator, notes)


def check_refits(estimator: Any, notes: list[str]) -> None:
    """Refuse an estimator whose clones keep a model that has already seen the rows."""
    from sklearn.base import is_classifier, is_regressor
    from sklearn.frozen import FrozenEstimator

    params = estimator.get_params()
    frozen = [part for part in (estimator, *params.values()) if isinstance(part, FrozenEstimator)]
    prefit = any(isinstance(value, str) and value == "prefit" for value in params.values())
    if prefit or any(
        part is estimator or is_classifier(part) or is_regressor(part) for part in frozen
    ):
        raise ValueError(
            'This estimator holds a model that is frozen (FrozenEstimator, or cv="prefit"), so '
            "fitting it again would not refit that model. Pass the estimator without freezing it."
        )
    if frozen:
        notes.append("Frozen steps were not refitted, and keep what they learned before.")


def check_positions(cv: Any, table: Table) -> None:
    """Refuse folds that are given by position, if only some rows of X are used."""
    if len(table) < table.n_given and isinstance(cv, Iterable) and not isinstance(cv, str):
        raise ValueError(
            "The positions in cv refer to all of X, so max_rows cannot be used too, "
            "and no sample_weight can be 0."
        )


def _check_classes(estimator: Any, y: Array, folds: list[Fold]) -> None:
    """Refuse folds in which a classifier is tested on a class that it has not been trained on."""
    from sklearn.base import is_classifier

    for train, test in folds if is_classifier(estimator) else []:
        for label in set(pd.unique(y[test])) - set(pd.unique(y[train])):
            count = int((y == label).sum())
            rows = "only one row" if count == 1 else f"all of its {count:,} rows in one fold"
            raise ValueError(
                f"The class {listing([label])} has {rows}, so a model would be tested on it "
                "without being trained on it. Drop that class, or merge it with another."
            )


def folds_of(estimator: Any, y: Array, cv: Any, random_state: int | None) -> list[Fold]:
    from sklearn.base import is_classifier
    from sklearn.model_selection import KFold, StratifiedKFold, check_cv

    if np.isscalar(cv):
        splitter = StratifiedKFold if is_classifier(estimator) else KFold
        cv = splitter(whole_number(cv, "cv", minimum=2), shuffle=True, random_state=random_state)
    rows = np.arange(len(y))
    return [(rows[train], rows[test]) for train, test in check_cv(cv).split(rows, y)]


def fresh(estimator: Any, random_state: int | None, *, reseed: bool = False) -> Any:
    """An unfitted copy with our seed wherever it has none, or with `reseed` everywhere."""
    from sklearn.base import clone

    seeds = {k: v for k, v in estimator.get_params().items() if k.endswith("random_state")}
    # A word in place of a seed marks a parameter that scikit-learn is retiring.
    seeds = {name: seed for name, seed in seeds.items() if not isinstance(seed, str)}
    unset = [name for name, seed in seeds.items() if reseed or seed is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, random_state))
