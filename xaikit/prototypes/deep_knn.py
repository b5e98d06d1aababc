"""Deep k-nearest neighbours: which training examples a network puts beside an input."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.polars import readable
from xaikit.core.pytorch import TorchFunction, is_module
from xaikit.core.result import Result
from xaikit.core.run import Run
from xaikit.core.settings import current, settings
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Floats, Positions
from xaikit.core.validation import listing, position, whole_number
from xaikit.prototypes.prototypes import are_images

_BATCH = 250  # a layer can be many times the size of its input
_SHOWN = 8


def deep_knn(
    model: Any, X: Data, y: Any, rows: Any, *, calibration: tuple[Data, Any], k: int = 25
) -> DeepKNN:
    r"""Classify by the nearest training examples in each layer of a network.

    A class's nonconformity is the number of neighbours, by cosine similarity, that have another
    label. Its p-value is the share of calibration examples whose true class fares as badly or
    worse, counting the row itself among them. For rows drawn as those were, the true class has
    a p-value of at most ε with a chance of at most ε.

    Parameters
    ----------
    model : CNN, function or torch.nn.Module
        A CNN comes from `xaikit.nets.fit_cnn`.
        A function takes examples, and returns one layer's activations or a list of several.
        A module's output is one layer, so pass the network without its head.
    X, y : DataFrame or ndarray, and labels
        The training images or table, and their labels. Their activations are kept in memory.
    rows : DataFrame or ndarray
        One example or several, to be classified.
    calibration : (X, y)
        Labelled examples that are not in X, and on which the model was not trained.
    k : int
        Neighbours in each layer.

    Returns
    -------
    DeepKNN
        `predictions`, which may differ from the model's; `credibility`, the largest p-value;
        `confidence`, one minus the second largest; `p_values`, `votes` and `neighbours`.

    Notes
    -----
    With the nonconformity :math:`\alpha` and :math:`n` calibration examples :math:`(x_i, y_i)`,

    .. math:: p(x, c) = \frac{1 + \#\{i : \alpha(x_i, y_i) \ge \alpha(x, c)\}}{1 + n}.

    References
    ----------
    Papernot and McDaniel (2018), "Deep k-nearest neighbors: towards confident, interpretable and
    robust deep learning", arXiv:1803.04765.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[1, 0], [9, 1], [1, 9], [0, 1]])
    >>> known = np.array([[5, 1], [1, 5], [7, 1]]), ["flat", "steep", "flat"]
    >>> y, rows = ["flat", "flat", "steep", "steep"], [[8, 1], [1, 1]]
    >>> xk.deep_knn(lambda X: X, X, y, rows, calibration=known, k=2).credibility.tolist()
    [1.0, 0.25]
    """
    (rows, index), labels = _like(X, rows, "rows"), _labels_for(X, y, "y")
    classes, targets = np.unique(labels, return_inverse=True)
    known, truth = _calibration_set(X, calibration, classes)
    if whole_number(k, "k") > len(X):
        raise ValueError(f"k is {k}, but X has only {len(X):,} examples.")
    layers, names = _layers_of(model)
    with settings(batch_size=current().batch_size or _BATCH):
        run = Run(layers)
    run.afford(len(X) + len(known) + len(rows), "fewer rows")

    def nonconformity(neighbours: Positions) -> Positions:
        """For each example and class, how many neighbours have another label."""
        others = [(targets[neighbours] != c).sum(axis=(1, 2)) for c in range(len(classes))]
        return np.column_stack(others)

    stored = _activations(run, X)
    around_known, neighbours = (_nearest(stored, _activations(run, d), k) for d in (known, rows))
    calibrated = np.sort(nonconformity(around_known)[np.arange(len(known)), truth])
    alpha = nonconformity(neighbours)
    as_bad = len(known) - np.searchsorted(calibrated, alpha)
    p_values = (1 + as_bad) / (1 + len(known))

    votes = neighbours[0].size - alpha
    ranked = np.sort(np.pad(p_values, ((0, 0), (1, 0))), axis=1)
    _note_copies(readable(X), readable(known), around_known[:, 0, 0], run.notes)
    return DeepKNN(
        predictions=classes[votes.argmax(axis=1)],
        credibility=ranked[:, -1],
        confidence=1 - ranked[:, -2],
        p_values=pd.DataFrame(p_values, index, classes),
        votes=pd.DataFrame(votes, index, classes),
        neighbours=neighbours,
        layers=names or tuple(f"layer {j + 1}" for j in range(len(stored))),
        _labels=labels,
        _images=(np.asarray(X), np.asarray(rows)) if are_images(X) else None,
        **run.report(),
    )


def _nearest(stored: list[Array], asked: list[Array], k: int) -> Positions:
    """Positions in X, rows × layers × k, the most similar first."""
    from sklearn import config_context
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=k, metric="cosine")
    with config_context(working_memory=128):
        pairs = zip(stored, asked, strict=True)
        return np.stack([search.fit(a).kneighbors(b, return_distance=False) for a, b in pairs], 1)


def _activations(run: Run, X: Data) -> list[Array]:
    """For each layer, one line of numbers for each example."""
    model = TorchFunction(run.model) if is_module(run.model) else run.model
    show = X.__getitem__ if _is_stack(X) else Table(X).rows
    batches = run.batches(np.arange(len(X)), show, call=partial(_flat_layers, model))
    layers = [np.concatenate(parts) for parts in zip(*batches, strict=True)]
    if not all(layer.any(axis=1).all() for layer in layers):
        run.notes.append(
            "Some examples are all zero in a layer, so any neighbour is as near there."
        )
    return layers


def _flat_layers(layers: Callable[[Any], Any], batch: Data) -> list[Array]:
    n, answer = len(batch), layers(batch)
    return [_flat(a, n) for a in (answer if isinstance(answer, list | tuple) else [answer])]


def _flat(layer: Any, n: int) -> Array:
    values = np.asarray(layer)
    if values.ndim < 2 or len(values) != n or values.dtype.kind not in "biuf":
        raise ValueError(
            f"A layer must be an array with a row of numbers for each example, but for "
            f"{n:,} examples the model gave shape {values.shape} and dtype {values.dtype}."
        )
    if not np.isfinite(values).all():
        raise ValueError("The model's activations are not finite (NaN or infinite).")
    return values.reshape(n, -1).astype(np.result_type(values, np.float32), copy=False)


def _layers_of(model: Any) -> tuple[Callable[[Any], Any], tuple[str, ...]]:
    """A function that gives the layers, and their names if they have any."""
    from xaikit.nets.cnn import CNN, grey_images

    def of_cnn(images: Array) -> list[Array]:
        first, second = model.maps(grey_images(images))
        return [first, second, second.mean(axis=(1, 2))]

    if isinstance(model, CNN):
        return of_cnn, ("first layer", "second layer", "embedding")
    if not callable(model):
        raise TypeError(
            f"Cannot see the layers of a {type(model).__name__}. Pass a network from "
            "xaikit.nets.fit_cnn, or a function that returns a list of activations."
        )
    return model, ()


def _is_stack(X: Any) -> bool:
    """Whether X holds images or other arrays, and is no table."""
    return isinstance(X, np.ndarray) and X.ndim > 2 and X.size > 0


def _like(X: Data, rows: Any, name: str) -> tuple[Data, pd.Index[Any]]:
    """One example or several in the form of X, and a label for each."""
    if not _is_stack(X):
        table = Table(X).align(rows)
        data = table.rows(np.arange(len(table)))
        return data, rows.index if isinstance(rows, pd.DataFrame) else pd.RangeIndex(len(data))
    stack = np.asarray(rows)[None] if np.shape(rows) == X.shape[1:] else np.asarray(rows)
    if stack.shape[1:] != X.shape[1:] or len(stack) == 0:
        raise ValueError(
            f"{name} must hold examples of shape {X.shape[1:]}, as X does, not {stack.shape}."
        )
    return stack, pd.RangeIndex(len(stack))


def _labels_for(X: Data, y: Any, name: str) -> Array:
    labels = np.asarray(y)
    if labels.shape != (len(X),):
        raise ValueError(f"{name} must have shape ({len(X)},), one each, not {labels.shape}.")
    if blanks := int(pd.isna(labels).sum()):
        raise ValueError(f"{name} must have no missing values, not {blanks:,}. Drop those rows.")
    return labels


def _calibration_set(X: Data, calibration: Any, classes: Array) -> tuple[Data, Positions]:
    """The examples in the form of X, and the position of each one's label among the `classes`."""
    if not isinstance(calibration, tuple | list) or len(calibration) != 2:
        raise TypeError("calibration must be a pair: held-out examples, and their labels.")
    known, _ = _like(X, calibration[0], "calibration")
    labels = _labels_for(known, calibration[1], "The calibration labels")
    places = pd.Index(classes).get_indexer(pd.Index(labels))
    if (places < 0).any():
        raise ValueError(
            f"The calibration labels {listing(pd.unique(labels[places < 0]))} are not in y, "
            f"which has {listing(classes)}."
        )
    return known, places


def _note_copies(X: Data, known: Data, nearest: Positions, notes: list[str]) -> None:
    """Warn if some of the `known` examples equal their nearest neighbour."""
    a, b = (
        pd.DataFrame(np.reshape(np.asarray(d), (len(known), -1)))
        for d in (X.take(nearest, axis=0), known)
    )
    if copies := int((a.eq(b) | a.isna() & b.isna()).all(axis=1).sum()):
        notes.append(
            f"{copies:,} of the {len(known):,} calibration examples are also in X. Each votes "
            "for itself, which makes the p-values too low unless new rows repeat X as often."
        )


class DeepKNN(Result):
    """`neighbours[i, layer]` are positions in X, nearest first. Frames are rows × classes."""

    predictions: Array
    credibility: Floats
    confidence: Floats
    p_values: pd.DataFrame
    votes: pd.DataFrame
    neighbours: Positions
    layers: tuple[str, ...]
    _labels: Array
    _images: tuple[Array, Array] | None  # X and the rows, if they are pictures

    title = "Deep k-nearest neighbours"

    def _summary(self) -> str:
        return f"{self.neighbours.shape[2]} neighbours in each of {listing(self.layers)}."

    def to_frame(self) -> pd.DataFrame:
        """For each row, the class that most neighbours have, and how far to trust it."""
        table = {"credibility": self.credibility, "confidence": self.confidence}
        return pd.DataFrame({"prediction": self.predictions, **table}, self.votes.index, copy=True)

    def plot(self, ax: Axes | None = None, *, row: int = 0) -> Axes:
        """Draw an image and its nearest neighbours in each layer; for a table, a row's votes."""
        from xaikit.plots.bars import bars
        from xaikit.plots.exemplars import gallery

        i = position(row, "row", len(self.predictions))
        verdict = f"{self.predictions[i]}\ncredibility {self.credibility[i]:.2f}"
        if self._images is None:
            label = f"neighbours, which vote for {verdict}".replace("\n", " with ")
            return bars(ax, self.votes.iloc[i], label, most=12, things="classes")
        X, rows = self._images
        nearest = zip(self.layers, self.neighbours[i, :, :_SHOWN], strict=True)
        groups = {layer: (X[near], self._labels[near]) for layer, near in nearest}
        return gallery(ax, groups, subject=(rows[i], verdict))
