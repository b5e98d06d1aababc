"""Integrated gradients, of an image or of a row of a table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.batches import chunks
from xaikit.core.result import Result
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Floats, Model, Scale
from xaikit.core.validation import listing, position, whole_number
from xaikit.gradients.gradients import differentiate
from xaikit.images.deep_shap import PixelAttributions, completeness
from xaikit.images.saliency import ImageRun


def integrated_gradients(
    model: Model,
    X: Any,
    rows: Any,
    *,
    steps: int = 64,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> Attributions | PixelAttributions:
    r"""Average the gradient on the straight path from a baseline, and multiply by the change.

    Parameters
    ----------
    model : fitted model, function or torch.nn.Module
        For a table, any model that `gradients` takes. For images, a network from
        `xaikit.nets.fit_cnn`, a module, or a function that is written with autograd.
    X : frame, array or tensor
        The baselines: a table of numbers, or images. With several, the values are averaged.
    rows : DataFrame, Series, ndarray or tensor
        The rows or images to explain. An array of images has any channels last, and a tensor has
        them first. One grey image is read as a table, unless the model is a CNN or `X` is a stack.
    steps : int
        The number of points on each path.
    output : class label or position
        What to explain. For images, there may be one for each.
    scale : str
        ``"probability"``, ``"log_odds"`` or ``"raw"``, for a table. For images, it is always the
        network's own score that is explained.
    sample_weight : array-like, optional
        The weight of each baseline.
    max_rows : int, optional
        Use a random sample of at most this many baselines.
    random_state : int
        Seeds that sample.

    Returns
    -------
    Attributions or PixelAttributions
        `values`: a frame of rows × features, or an array with the shape of the images. For each
        row, `predictions`, the baselines' mean prediction `base`, and the `completeness_error`:
        the sum of the values less ``predictions - base``. It falls to zero with more `steps`.

    Notes
    -----
    For a row :math:`x` and a baseline :math:`b`, feature :math:`j` gets

    .. math:: (x_j - b_j) \int_0^1 \frac{\partial f}{\partial x_j}(b + \alpha (x - b)) \, d\alpha.

    The integral is estimated by the midpoint rule.

    References
    ----------
    Sundararajan, Taly and Yan (2017), "Axiomatic attribution for deep networks", ICML.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> found = xk.integrated_gradients(lambda X: X[:, 0] * X[:, 1], np.zeros((1, 2)), [2, 3])
    >>> found.values.iloc[0].tolist(), found.completeness_error.tolist()
    ([3.0, 3.0], [0.0])
    """
    inputs = _inputs(model, X, rows, output, scale)
    run, alphas = inputs.run, (np.arange(whole_number(steps, "steps")) + 0.5) / steps
    numbers = Table(np.arange(len(inputs.baselines))[:, None], sample_weight)
    sample = run.sample(numbers, max_rows, random_state)
    baselines = inputs.baselines[sample.origin]
    weights = sample.row_weights / sample.row_weights.sum()
    run.afford(len(inputs.rows) * len(baselines) * steps, "max_rows=, fewer rows or steps=")

    values = np.zeros(inputs.rows.shape)
    for i, row in enumerate(inputs.rows):
        for some in chunks(len(baselines), steps * row.size):
            change = row - baselines[some]
            path = baselines[some] + np.multiply.outer(alphas, change)
            slopes = inputs.gradient(np.concatenate(path), i).reshape(path.shape)
            values[i] += np.tensordot(weights[some], change * slopes.mean(axis=0), axes=1)

    base, predictions = weights @ inputs.scores(baselines), inputs.scores(inputs.rows).diagonal()
    ends = completeness(values, base, predictions)
    error = np.abs(ends["completeness_error"]).max()
    run.notes.append(f"With {steps:,} steps, the largest completeness error is {error:.2g}.")
    return inputs.result(values, **ends)


def _inputs(model: Model, X: Any, rows: Any, output: Any, scale: Scale) -> _Images | _Rows:
    from xaikit.nets.cnn import CNN

    if not isinstance(model, CNN) and max(np.ndim(X), np.ndim(rows)) <= 2:
        return _Rows(Run(model, output, scale), Table(X), rows)
    if scale not in ("probability", "raw"):
        raise ValueError("For images, the network's own score is explained. Leave scale out.")
    return _Images(ImageRun(model, rows, output, any_function=True), X)


class _Images:
    def __init__(self, run: ImageRun, X: Any) -> None:
        self.run, self.rows, self.baselines = run, run.images, run.baselines(X)
        self.scores = run.scores

    def gradient(self, points: Array, i: int) -> Floats:
        network, target = self.run.network, self.run.targets[i]
        points = points.astype(self.rows.dtype)
        return self.run.predict_each(points, call=lambda some: network.gradient(some, target))

    def result(self, values: Floats, **ends: Any) -> PixelAttributions:
        return PixelAttributions(**ends, **self.run.fields(values, "integrated_gradients"))


class _Rows:
    def __init__(self, run: Run, baselines: Table, rows: Any) -> None:
        self.run, (self.table, self.index) = run, baselines.extended(rows)
        if bad := [c.name for c in self.table.columns if not c.numeric or c.missing.any()]:
            raise ValueError(
                f"A path needs a number in every cell, and {listing(bad)} has other values. "
                "Encode and impute first, or use shapley_values."
            )
        numbers = np.column_stack([column.floats for column in self.table.columns])
        self.baselines, self.rows = np.split(numbers, [len(baselines)])

    def gradient(self, points: Array, i: int) -> Floats:
        table = self._table(points)
        return differentiate(self.run, table, table.columns)[0]

    def scores(self, points: Array) -> Floats:
        """The prediction of each point, repeated for each row that is explained."""
        predictions = self.run.predict(self._table(points))
        return np.broadcast_to(predictions[:, None], (len(points), len(self.rows)))

    def result(self, values: Floats, **ends: Any) -> Attributions:
        frame = pd.DataFrame(values, self.index, self.table.names)
        return Attributions(values=frame, **ends, **self.run.report())

    def _table(self, points: Array) -> Table:
        cells = {c: c.fractional(points[:, c.position]) for c in self.table.columns}
        return Table(self.table.rows(np.zeros(len(points), dtype=np.intp), cells))


class Attributions(Result):
    """Row i of `values` adds up to about `predictions[i]` less `base[i]`, the baselines' mean."""

    values: pd.DataFrame
    base: Floats
    predictions: Floats
    completeness_error: Floats

    title = "Integrated gradients"

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()

    def plot(self, ax: Axes | None = None, *, row: int = 0, max_features: int = 15) -> Axes:
        """Draw a bar for each feature of the row at position `row`."""
        from xaikit.plots.bars import bars

        values = self.values.iloc[position(row, "row", len(self.values))]
        return bars(ax, values, f"integrated gradient of {self.quantity}", most=max_features)
