"""SAGE: Shapley values of the loss."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Data, Floats, Model, Positions
from xaikit.core.validation import whole_number
from xaikit.importance.losses import Loss, LossSpec
from xaikit.importance.results import LossImportance


def sage(
    model: Model,
    X: Data,
    y: Any,
    *,
    loss: LossSpec = None,
    repeats: int = 10,
    n_background: int = 32,
    groups: Mapping[Hashable, Any] | None = None,
    output: Any = None,
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> "SageValues":
    r"""Divide the model's reduction of the loss among the features, by Shapley values.

    Parameters
    ----------
    model : fitted estimator or function
    X : DataFrame or ndarray
        The rows to score, best held out. Absent features take their values from these rows too.
    y : array-like of shape (n_rows,)
        The targets, matched to `X` by position.
    loss : str or function, optional
        ``"mse"``, ``"mae"``, ``"poisson"``, ``"log_loss"``, or a function of `(y, predictions)`
        that is a mean over the rows. By default ``"log_loss"`` for a classifier, else ``"mse"``.
    repeats : int
        How many random orders of the features each row gets.
    n_background : int
        How many rows are drawn for each row and order, to supply its absent features.
    groups : mapping from a name to columns, optional
        Columns that count as one feature. The others stay alone.
    output : class label or position, optional
        The output that a loss of one number looks at.
    sample_weight : array-like of shape (n_rows,), optional
        How much each row counts, in the loss and in the background. Repeating the rows estimates
        the same values, from other random draws.
    max_rows : int, optional
        Use a random sample of at most this many rows.
    random_state : int or None

    Returns
    -------
    SageValues
        `values` and their `std_error`, as series. The values add up to the loss of the mean
        prediction minus `baseline`, the loss with all features.

    Notes
    -----
    These are the Shapley values of the game :math:`v(S) = -\mathbb{E}[L(Y, f_S(X_S))]`, where
    :math:`f_S(x_S) = \mathbb{E}[f(x_S, X_{-S})]` averages over the marginal distribution.

    A mean of :math:`b` predictions is noisy, which raises its loss. Each half of the draws has
    twice that variance, so we take twice the loss of the whole minus the mean loss of the halves.
    This removes the bias exactly for ``"mse"``, and to first order for other smooth losses.

    References
    ----------
    Covert, Lundberg and Lee (2020), "Understanding global feature contributions with additive
    importance measures", NeurIPS.

    Examples
    --------
    >>> import xaikit as xk
    >>> problem = xk.datasets.make_linear()
    >>> found = xk.sage(problem.model, problem.X, problem.y, max_rows=200)
    >>> list(found.to_frame().index)
    ['x2', 'x1', 'x3', 'x4']
    """
    if loss in ("auc", "error_rate"):
        raise ValueError(f'SAGE cannot score a mean prediction by {loss!r}. Use "log_loss".')
    run, rng = Run(model, output), np.random.default_rng(random_state)
    table = run.sample(Table(X, sample_weight), max_rows, random_state)
    score, players = Loss(loss, run, table, y), table.grouped(groups)
    n, m, half = len(table), len(players), whole_number(n_background, "n_background", 2) // 2
    cost = n * (1 + whole_number(repeats, "repeats", 2) * (m - 1) * 2 * half)
    run.afford(cost, "max_rows=, groups=, fewer repeats= or a smaller n_background=")
    player_of = {column: j for j, columns in enumerate(players.values()) for column in columns}
    rows, chance = np.arange(n), table.row_weights / table.row_weights.sum()

    def remove(kept: Array, donors: Positions) -> Any:
        """Each row's mean prediction with only its `kept` players, over each half of its donors."""
        own = kept[:, [player_of[column] for column in table.columns]]
        pairs = np.column_stack([rows.repeat(2 * half), donors.ravel()])
        answers = run.predict_each(
            pairs, lambda p: table.mix(np.where(own[p[:, 0]], p[:, :1], p[:, 1:])), call=score.call
        )
        return answers.reshape(n, 2, half, *answers.shape[1:]).mean(axis=2)

    # Remove features, measure the loss, and summarise by the mean gain over random orders.
    full = np.stack([run.predict(table, call=score.call)] * 2, axis=1)
    empty, gains = np.broadcast_to(table.mean(full), full.shape), []
    for _ in range(repeats):
        arrival = rng.permuted(np.tile(np.arange(m), (n, 1)), axis=1)  # an order for each row
        donors = rng.choice(n, (n, 2, half), p=chance)
        partial = [remove(arrival < k, donors) for k in range(1, m)]
        after = np.stack([empty, *partial, full])  # the predictions after 0, 1, ..., m arrivals
        gains.append([_gain(score, after[k, rows], after[k + 1, rows]) for k in arrival.T])

    run.note_sample_is_outside("std_error")
    return SageValues.of(
        pd.DataFrame(gains, columns=list(players)),
        baseline=score.of(full[:, 0]),
        loss=score.name,
        kind="difference",
        method="SAGE",
        **run.report(),
    )


def _gain(score: Loss, before: Floats, after: Floats) -> float:
    """The fall in the loss, less the part that is due to the noise of a small background."""
    halves = sum(score.of(before[:, k]) - score.of(after[:, k]) for k in (0, 1)) / 2
    return 2 * (score.of(before.mean(axis=1)) - score.of(after.mean(axis=1))) - halves


class SageValues(LossImportance):
    """Each feature's part of the reduction of the `loss`, which ends at `baseline`."""

    title, _spread = "SAGE values", "std_error"

    @property
    def _measure(self) -> str:
        return f"reduction of {self.loss}"

    def _summary(self) -> str:
        return f"The {self.value_label}; {self.rows_predicted:,} rows predicted."
