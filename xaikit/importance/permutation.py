"""Permutation importance: shuffle a feature, and see how much worse the model predicts."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal

import numpy as np

from xaikit.core.batches import chunks
from xaikit.core.column import Column
from xaikit.core.grids import cut_points
from xaikit.core.run import Run
from xaikit.core.support import Support, note_permutation_extrapolates
from xaikit.core.table import Table
from xaikit.core.types import Data, Floats, Model, Positions
from xaikit.core.validation import listing, one_of, whole_number
from xaikit.importance.losses import Loss, LossSpec
from xaikit.importance.results import KINDS, LossImportance, compare_losses

# Hours, months and days of the month are conditioned on exactly; finer numbers by decile.
_MOST_LEVELS = 31


def permutation_importance(
    model: Model,
    X: Data,
    y: Any,
    *,
    loss: LossSpec = None,
    kind: Literal["difference", "ratio"] = "difference",
    repeats: int = 10,
    groups: Mapping[Hashable, Any] | None = None,
    given: Any = None,
    features: Any = None,
    output: Any = None,
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> LossImportance:
    r"""How much the loss rises when each feature's values are shuffled among the rows.

    Parameters
    ----------
    model : fitted estimator or function
        It is called with tables of the same kind, columns and dtypes as `X`.
    X : DataFrame or ndarray of shape (n_rows, n_features)
        The rows to score. Use held-out rows to learn what helps prediction.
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
    repeats : int
        How many shuffles to average over.
    groups : mapping from a name to columns, optional
        Columns to shuffle together. The others stay alone.
    given : feature or list of features, optional
        Shuffle only among rows that agree on these: by level, or by decile for a numeric feature
        of over 31 values. This measures what a feature adds to them.
    features : list of features or group names, optional
        Those to score; by default all.
    output : optional
        The class or output that ``"mse"``, ``"mae"`` and ``"poisson"`` compare with `y`.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row in the loss. With unequal weights, new values are drawn in
        proportion to them, which on average equals shuffling a table with repeated rows.
    max_rows : int, optional
        Use a random sample of this many rows.
    random_state : int
        Seeds that sample and the shuffles.

    Returns
    -------
    LossImportance
        `values`, their `std_error`, and the `std` over the repeats, as series; `baseline`, the
        original loss. `std_error` and `std` measure only the randomness of the shuffles.

    Notes
    -----
    With :math:`X^{(j, r)}` for the table in which shuffle :math:`r` has permuted column :math:`j`,

    .. math:: I_j = \frac{1}{R} \sum_{r=1}^R L(y, f(X^{(j, r)})) - L(y, f(X)).

    References
    ----------
    Breiman (2001), "Random forests", Machine Learning 45(1).

    Fisher, Rudin and Dominici (2019), "All models are wrong, but many are useful", Journal of
    Machine Learning Research 20(177).

    Examples
    --------
    >>> import xaikit as xk
    >>> problem = xk.datasets.make_linear()
    >>> found = xk.permutation_importance(problem.model, problem.X, problem.y)
    >>> list(found.to_frame().index)
    ['x2', 'x1', 'x3', 'x4']
    """
    one_of(kind, "kind", KINDS)
    run = Run(model, output)
    rows = run.sample(Table(X, sample_weight), max_rows, random_state)
    score, scored = Loss(loss, run, rows, y), rows.grouped(groups, features)
    strata = _strata(rows, given, run.notes)
    _check_plan(run, rows, scored, strata, whole_number(repeats, "repeats"))

    original, rng = run.predict(rows, call=score.call), np.random.default_rng(random_state)
    baseline = np.full(repeats, score.of(original))
    losses: dict[Hashable, list[float]] = {name: [] for name in scored}
    for some in chunks(repeats, original.size):
        # One shuffle serves all features, so that their differences are not due to chance.
        donors = np.array([_shuffle(strata, rows.weights, rng) for _ in range(repeats)[some]])
        for name, columns in scored.items():
            permuted = run.predict_swapped(rows, columns, donors, original, call=score.call)
            losses[name] += [score.of(predictions) for predictions in permuted]
    method = "permutation" if given is None else "conditional permutation"
    return compare_losses(run, losses, baseline, score.name, kind, method)


def _shuffle(strata: Positions, weights: Floats | None, rng: np.random.Generator) -> Positions:
    """For each row, the row of its own stratum from which it takes the new value."""
    order, uniform = np.argsort(strata, kind="stable"), rng.random(len(strata))
    if weights is None or np.ptp(weights) == 0:
        return np.lexsort((uniform, strata))[np.argsort(order)]
    totals = np.bincount(strata, weights)
    drawn = np.cumsum(totals)[strata] - uniform * totals[strata]
    return order[np.searchsorted(np.cumsum(weights[order])[:-1], drawn)]


def _check_plan(
    run: Run, rows: Table, scored: Mapping[Hashable, list[Column]], strata: Positions, repeats: int
) -> None:
    """Refuse too many predictions, and warn of shuffles that take rows far from the data."""
    cost = (len(scored) * repeats + 1) * len(rows)
    run.afford(cost, "max_rows=, fewer features= or repeats=")
    support = Support(rows)
    run.expect(len(scored) * len(support.rows) + cost)
    trial = _shuffle(strata[support.rows], None, np.random.default_rng(0))
    note_permutation_extrapolates(support, scored, trial, run)


def _strata(table: Table, given: Any, notes: list[str]) -> Positions:
    """A number for each row, equal for rows that may swap values."""
    if given is None:
        return np.zeros(len(table), dtype=np.intp)
    columns = table.select(given)
    keys = np.column_stack([_coarse(column) for column in columns])
    _, strata, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    notes.append(
        f"Shuffled within {len(sizes):,} sets of rows that are alike in "
        f"{listing(column.name for column in columns)}, whose own scores therefore mean little."
    )
    if alone := int((sizes == 1).sum()):
        notes.append(
            f"{alone:,} rows are alone in their set and never change, which lowers all scores."
        )
    return strata.ravel()


def _coarse(column: Column) -> Positions:
    if not column.continuous or len(column.levels) <= _MOST_LEVELS:
        return column.codes
    deciles = cut_points(column.codes[~column.missing], 10, column.present_weights)
    return np.where(column.missing, -1, np.searchsorted(deciles, column.codes))
