"""The derivative of the prediction with respect to each feature, at each row."""

from __future__ import annotations

import warnings
from functools import partial
from itertools import count
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from xaikit.core.column import Column, ranks
from xaikit.core.estimators import unwrap
from xaikit.core.pytorch import TorchFunction
from xaikit.core.result import Result
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Axes, Data, Floats, Model, Scale
from xaikit.core.validation import listing, one_of
from xaikit.gradients.differences import central_differences, choose_step
from xaikit.gradients.layers import Network, read_network

Method = Literal["auto", "analytic", "autograd", "central"]

_TREES = ("tree", "ensemble._forest", "ensemble._gb", "ensemble._hist_gradient_boosting")
_USE_ALE = "so its gradients are zero and say nothing about its effects. Use ale instead."
_TRIAL_ROWS, _TRIAL_OPERATIONS = 4, 1000


def gradients(
    model: Model,
    X: Data,
    *,
    method: Method = "auto",
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> Gradients:
    r"""How fast each row's prediction changes with each feature, in the features' own units.

    Parameters
    ----------
    model : fitted model, function or torch.nn.Module
        A model that is flat almost everywhere, as trees are, is refused.
    X : frame or array of shape (n_rows, n_features)
        The rows at which to take the derivatives.
    method : str
        ``"analytic"`` applies the chain rule to scikit-learn's linear models and MLPs, also behind
        scalers. ``"autograd"`` uses a PyTorch module's own autograd, or traces a function with
        the package autograd; in place of a frame, the function then gets a dictionary of columns.
        ``"central"`` takes differences of predictions, two for each cell of `X`. ``"auto"`` tries
        them in this order, and takes the first that reproduces the predictions of a few rows.
    output : class label or position, optional
        What to explain. With two classes, the second by default.
    scale : str
        ``"probability"``, ``"log_odds"`` or ``"raw"``.
    max_rows : int, optional
        Use a random sample of at most this many rows. The index of `values` says which.
    random_state : int
        Seeds that sample.

    Returns
    -------
    Gradients
        `values`, a frame of rows × features that is NaN for a cell that holds no number, and
        the `method` that found them.

    Notes
    -----
    Cell :math:`(i, j)` is :math:`\partial f / \partial x_j` at row :math:`i`. Its central
    difference is :math:`(f(x + h e_j) - f(x - h e_j)) / 2h`, where :math:`h` is 0.0001 standard
    deviations of the feature, or more if the model rounds.

    References
    ----------
    Baydin, Pearlmutter, Radul and Siskind (2018), "Automatic differentiation in machine learning:
    a survey", Journal of Machine Learning Research 18.

    Examples
    --------
    >>> import autograd.numpy as anp, numpy as np, xaikit as xk
    >>> slopes = xk.gradients(lambda X: anp.square(X[:, 0]), np.array([[1.0], [3.0]]))
    >>> slopes.method, slopes.values[0].tolist()
    ('autograd', [2.0, 6.0])
    """
    whole, run = Table(X), Run(model, output, scale)
    table = run.sample(whole, max_rows, random_state)
    columns = [c for c in table.columns if c.numeric and not c.missing.all()]
    if not columns:
        raise ValueError("X has no numeric feature, so there is no slope to take. Use ale.")
    if skipped := [c.name for c in table.columns if c not in columns]:
        run.notes.append(f"No gradient for {listing(skipped)}: they hold no numbers.")
    slopes, used = differentiate(run, table, columns, method)
    index = (X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(X)))[table.origin]
    names = [column.name for column in columns]
    return Gradients(
        values=pd.DataFrame(slopes, index, names).reindex(columns=table.names),
        method=used,
        spreads=pd.Series([np.nanstd(c.floats) for c in columns], names).reindex(table.names),
        ranks=pd.DataFrame({column.name: ranks(column) for column in table.columns}),
        **run.report(),
    )


def differentiate(
    run: Run, table: Table, columns: list[Column], method: Method = "auto"
) -> tuple[Floats, str]:
    """The slopes (rows × `columns`), and the method that found them."""
    one_of(method, "method", get_args(Method))
    estimator = unwrap(run.model).estimator
    if type(estimator).__module__.removeprefix("sklearn.").startswith(_TREES):
        raise ValueError(f"A {type(estimator).__name__} is flat between its splits, {_USE_ALE}")
    if infinite := [c.name for c in columns if np.isinf(c.floats).any()]:
        raise ValueError(f"{listing(infinite)} holds infinite values. Replace them with NaN.")
    run.afford(len(table))

    if method in ("auto", "analytic") and (network := read_network(run, table)):
        return _analytic(run, table, network)[:, [c.position for c in columns]], "analytic"
    if method == "analytic":
        raise ValueError(
            "Analytic gradients need one of scikit-learn's linear models or MLPs, behind scalers "
            'at most, and a table of numbers. Use method="central".'
        )
    if method != "central" and (slopes := _automatic(run, table, columns, method)) is not None:
        flat = [columns[k] for k in np.flatnonzero(~np.nan_to_num(slopes).any(axis=0))]
        stepped, used = [c for c in flat if not choose_step(run, table, c)], "autograd"
    else:
        (slopes, stepped), used = central_differences(run, table, columns), "central"
    if stepped:
        slopes[:, [columns.index(column) for column in stepped]] *= 0
        names = listing(column.name for column in stepped)
        jumps = f"The model is flat in {names} but for jumps, from splits or from coarse rounding"
        if not np.nan_to_num(slopes).any():
            raise ValueError(f"{jumps}, {_USE_ALE}")
        run.notes.append(f"{jumps}. Only ale can see them.")
    return slopes, used


def _analytic(run: Run, table: Table, network: Network) -> Floats:
    if network.log_odds and not network.classifies:
        run.predict(table)  # refuses predictions that are no probabilities
    return run.predict(table, call=lambda X: network.gradient(np.asarray(X, dtype=float)))


def _automatic(run: Run, table: Table, columns: list[Column], method: Method) -> Floats | None:
    """The slopes by autograd, or None if it fails or changes the predictions of a few rows."""
    trial = table.sample(_TRIAL_ROWS, random_state=0)
    answers = run.predict(table, rows=trial, call=run.output.matrix)
    run.pick(answers)  # an ordinary call first, for its ordinary errors
    output, positions = run.column(answers.shape[1]), [column.position for column in columns]
    trace = partial(_traced, run.output.call, output, positions)
    missing = np.column_stack([column.missing for column in columns])
    try:
        tried = run.predict(table, rows=trial, call=partial(trace, limited=method == "auto"))
        error = tried[:, 0] - answers[:, output]
        if not np.abs(error).max() <= 1e-4 * np.abs(answers).max():
            raise ValueError("tracing changes the predictions")
        p, slopes = np.split(run.predict(table, call=trace), [1], axis=1)
        if run.scale in ("log", "log_odds") and not run.output.gives_scores:
            with np.errstate(all="ignore"):
                slopes = slopes / (p if run.scale == "log" else p * (1 - p))
        if not np.isfinite(slopes[~missing]).all():
            raise ValueError("the gradient is not finite at some rows")
    except Exception as failure:  # code that cannot be traced fails in many ways
        if method == "auto":
            return None
        raise ValueError(
            f"autograd could not trace the model ({failure!r}). Write it with autograd.numpy, "
            'reading columns as X["name"] or X[:, j], or use method="central".'
        ) from failure
    return np.where(missing, np.nan, slopes)


def _traced(
    model: Any, output: int, positions: list[int], batch: Data, limited: bool = False
) -> Floats:
    """For each row, its prediction and then its slopes, from one pass forward and one back."""
    if isinstance(model, TorchFunction):
        p, slopes = model.gradient(batch, output)
        return np.column_stack([p, slopes[:, positions]])
    import autograd

    is_array, columns = isinstance(batch, np.ndarray), Table(batch).columns

    def predict(x: Any) -> Any:
        if not is_array:  # autograd cannot trace a frame
            x = {c.name: np.asarray(c.cells) for c in columns} | dict(x.items())
        return model(x).reshape(len(batch), -1)[:, output]

    numbers = {columns[j].name: columns[j].floats for j in positions}
    x = batch.astype(float) if is_array else numbers
    with warnings.catch_warnings(action="ignore"):  # the caller reports what went wrong
        if limited:
            _limit_operations(predict, x)
        backward, p = autograd.make_vjp(predict)(x)
        # A prediction depends on its own row alone, so the gradient of their sum holds them all.
        slopes = backward(np.ones(len(batch)))
    each = slopes.T[positions] if is_array else [slopes[name] for name in numbers]
    return np.column_stack([p, *each]).astype(float, casting="same_kind")


def _limit_operations(function: Any, x: Any) -> None:
    """Stop a function that splits up traced arrays, as `np.asarray` does, which is very slow."""
    from autograd.core import VJPNode
    from autograd.tracer import trace

    operations = count()

    class Counted(VJPNode):  # type: ignore[misc]
        def __init__(self, *operation: Any) -> None:
            if next(operations) > _TRIAL_OPERATIONS:
                raise ValueError("too many operations")

    trace(Counted.new_root(), function, x)


class Gradients(Result):
    """`values` (rows × features) per unit of each feature, found by `method`."""

    values: pd.DataFrame
    method: str
    spreads: pd.Series[float]
    ranks: pd.DataFrame

    @property
    def title(self) -> str:
        return f"Gradients ({self.method})"

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()

    def plot(self, ax: Axes | None = None, *, max_features: int = 15) -> Axes:
        """Draw a dot for each row, per standard deviation so that features can be compared."""
        from xaikit.plots.attributions import beeswarm

        label = f"slope of {self.quantity}, per standard deviation of the feature"
        return beeswarm(ax, self.values * self.spreads, self.ranks, label, max_features)
