"""scikit-learn's linear models and MLPs as a stack of layers, with the chain rule by hand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xaikit.core.estimators import is_scaler, unwrap
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Floats, Model

_CHECKED_ROWS = 16

# Each activation, and its derivative in terms of its output.
ACTIVATIONS: dict[str, tuple[Callable[[Floats], Any], Callable[[Floats], Any]]] = {
    "identity": (lambda z: z, lambda a: 1.0),
    "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "logistic": (lambda z: (1 + np.tanh(z / 2)) / 2, lambda a: a * (1 - a)),
}


@dataclass(frozen=True)
class Layer:
    weights: Floats
    bias: Floats
    activation: str = "identity"


@dataclass(frozen=True)
class Network:
    """Layers from raw features to predictions, or for a classifier to one score for each class.

    It explains the prediction or probability at position `output`, or the `log_odds` of that.
    """

    layers: list[Layer]
    classifies: bool
    output: int = 0
    log_odds: bool = False

    def forward(self, x: Floats) -> list[Floats]:
        """The input, and what comes out of each layer."""
        outputs = [x]
        for layer in self.layers:
            activation, _ = ACTIVATIONS[layer.activation]
            outputs.append(activation(outputs[-1] @ layer.weights + layer.bias))
        return outputs

    def gradient(self, x: Floats) -> Floats:
        """The derivative of the output with respect to each feature, at each row."""
        outputs = self.forward(x)
        slope = self._last_slope(outputs[-1])
        for layer, out in zip(self.layers[::-1], outputs[:0:-1], strict=True):
            slope = (slope * ACTIVATIONS[layer.activation][1](out)) @ layer.weights.T
        return slope

    def multipliers(self, row: Floats, baselines: Floats, rise: Floats) -> Floats:
        """DeepLIFT's stand-in for the gradient: every slope becomes a secant from the baseline.

        `rise` is the change in the explained output from each baseline to the row.
        """
        ours, theirs = self.forward(row[None]), self.forward(baselines)
        slope = self._last_secant(ours[-1], theirs[-1], rise)
        for k, layer in reversed(list(enumerate(self.layers))):
            run = (ours[k] - theirs[k]) @ layer.weights
            # Over a run lost in rounding, the secant is the slope.
            clear = np.abs(run) > 1e-8 * np.abs(ours[k] @ layer.weights + layer.bias)
            tangent = ACTIVATIONS[layer.activation][1](ours[k + 1])
            secant = (ours[k + 1] - theirs[k + 1]) / np.where(clear, run, 1)
            slope = (slope * np.where(clear, secant, tangent)) @ layer.weights.T
        return slope

    def _last_secant(self, ours: Floats, theirs: Floats, rise: Floats) -> Floats:
        """The softmax mixes its scores, so average its slope on the way, and make it add up."""
        run = ours - theirs
        way = (theirs + t * run for t in (np.arange(16) + 0.5) / 16)
        slope = np.mean([self._last_slope(scores) for scores in way], axis=0)
        length = (run**2).sum(axis=1)
        missing = (rise - (slope * run).sum(axis=1)) / np.where(length > 0, length, np.inf)
        return np.asarray(slope + missing[:, None] * run)

    def _last_slope(self, scores: Floats) -> Floats:
        from scipy.special import softmax

        output, log_odds = self.output, self.log_odds
        chosen = np.arange(scores.shape[1]) == output
        if not self.classifies:
            slope = np.tile(chosen.astype(float), (len(scores), 1))
            return np.asarray(slope / (scores * (1 - scores))[:, [output]] if log_odds else slope)
        # The log-odds are the class's score less the log-sum-exp of the other scores.
        slope = chosen - softmax(np.where(chosen, -np.inf, scores), axis=1)
        p = softmax(scores, axis=1)[:, [output]]
        return np.asarray(slope if log_odds else slope * p * (1 - p))


def read_network(run: Run, table: Table) -> Network | None:
    """The model as layers, if they reproduce its predictions."""
    from scipy.special import softmax

    network = _as_network(run.model)
    if network is None or not all(c.numeric or c.cells.dtype.kind == "b" for c in table.columns):
        return None
    rows = table.sample(_CHECKED_ROWS, random_state=0)
    theirs = run.predict(table, rows=rows, call=run.output.matrix)
    ours = network.forward(np.asarray(table.rows(rows), dtype=float))[-1]
    width, log_odds = ours.shape[1], run.scale == "log_odds"
    if run.output.gives_scores:
        # Of two classes, each one's score is its lead over the other, as the log-odds are.
        log_odds = width == 2
        network = replace(network, classifies=log_odds)
        ours, theirs = ours[:, -1], theirs[:, -1]
    elif network.classifies:
        ours = softmax(ours, axis=1)
    # Loose enough for float32 weights; a link function or another formula is off by far more.
    same = ours.shape == theirs.shape and np.abs(ours - theirs).max() <= 1e-5 * np.abs(theirs).max()
    return replace(network, output=run.column(width), log_odds=log_odds) if same else None


def _as_network(model: Model) -> Network | None:
    """The model as layers, or None if it has a part that is no scaler, linear model or MLP."""
    parts = unwrap(model)
    layers = _own_layers(parts.estimator)
    if layers is None or not all(map(is_scaler, parts.before + parts.after)):
        return None
    for scale, shift in map(_affine, reversed(parts.before)):
        first = layers[0]
        bias = shift @ first.weights + first.bias
        layers[0] = Layer(scale[:, None] * first.weights, bias, first.activation)
    for scale, shift in map(_affine, parts.after):
        layers[-1] = Layer(layers[-1].weights / scale, (layers[-1].bias - shift) / scale)
    classifies = hasattr(parts.estimator, "classes_")
    if classifies and layers[-1].weights.shape[1] == 1:  # the first class has score zero
        last = layers[-1]
        layers[-1] = Layer(np.pad(last.weights, ((0, 0), (1, 0))), np.append(0, last.bias))
    return Network(layers, classifies)


def _own_layers(estimator: Any) -> list[Layer] | None:
    module = type(estimator).__module__
    if module.startswith("sklearn.neural_network") and hasattr(estimator, "coefs_"):
        activations = [estimator.activation] * (len(estimator.coefs_) - 1) + ["identity"]
        return list(map(Layer, estimator.coefs_, estimator.intercepts_, activations))
    if module.startswith("sklearn.") and isinstance(getattr(estimator, "coef_", None), np.ndarray):
        bias = np.atleast_1d(getattr(estimator, "intercept_", 0.0))
        return [Layer(np.atleast_2d(estimator.coef_).T, bias)]
    return None


def _affine(scaler: Any) -> tuple[Floats, Floats]:
    """`scale` and `shift` such that the scaler turns x into x * scale + shift."""
    if hasattr(scaler, "min_"):
        return scaler.scale_, scaler.min_
    ones = np.ones(scaler.n_features_in_)
    scale = ones if scaler.scale_ is None else 1 / scaler.scale_
    centre = getattr(scaler, "mean_" if getattr(scaler, "with_mean", False) else "center_", None)
    return scale, 0 * ones if centre is None else -centre * scale
