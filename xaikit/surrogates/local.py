"""The local surrogate of LIME: a linear fit to samples, each weighted by its proximity."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xaikit.core.progress import Advance
from xaikit.core.result import Result
from xaikit.core.run import Run
from xaikit.core.types import Array, Floats, Positions
from xaikit.core.validation import whole_number

# From samples, their predictions and their proximity to the weights and their standard errors.
Regression = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
_BLOCK, _MANY_PARTS = 64, 1000


class Samples(NamedTuple):
    """What the surrogate sees, and what the model says. The first `n` are for fitting."""

    z: Array
    y: Floats
    squared_distances: Floats
    n: int


class Surrogate(NamedTuple):
    weights: Floats
    std_error: Floats
    intercept: float
    fidelity: float
    effective_samples: float


def fit_surrogate(
    samples: Samples,
    width: float,
    n_features: int | None,
    notes: list[str],
    advance: Advance,
    regression: Regression | None = None,
) -> Surrogate:
    """Fit a weighted linear model to the predictions, and measure its fidelity on fresh samples."""
    (z, fresh_z), (y, fresh_y), distances = (np.split(a, [samples.n]) for a in samples[:3])
    proximity, fresh_proximity = (_proximity(squares, width) for squares in distances)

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
    fidelity = _r_squared(fresh_y, intercept + fresh_z @ weights, fresh_proximity, notes)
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


def n_fresh(n_samples: int) -> int:
    """How many more samples are drawn, to score a fit on what it has not seen."""
    return max(whole_number(n_samples, "n_samples", minimum=10) // 5, 50)


def weigh_parts(
    run: Run,
    parts: pd.Index[Any],
    show: Callable[[Array], Any],
    n_samples: int,
    width: float,
    n_features: int | None,
    random_state: int | None,
) -> dict[str, Any]:
    """LIME for a text or an image: the fields of `PartWeights`.

    `show` makes the model's input from masks of the parts kept.
    """
    d, total = len(parts), n_fresh(n_samples) + n_samples
    cost = min(total - 1, 2**d)
    run.afford(cost, "a smaller n_samples=")
    fitting = cost * min(d / _MANY_PARTS, 1)  # for many parts, about as long as the predictions
    run.expect(cost + fitting)
    if d > _MANY_PARTS:
        if n_features is None and d >= n_samples:
            raise ValueError(
                f"{n_samples:,} samples cannot determine the weights of {d:,} {parts.name}s. Keep "
                f"the most important, as with n_features=20, or explain fewer {parts.name}s."
            )
        run.show_bar()

    rng = np.random.default_rng(random_state)
    kept = rng.integers(d, size=total)
    kept[[0, n_samples]] = d  # the samples to fit on and the fresh ones each begin with the whole
    masks = np.array([rng.random(d).argsort() < count for count in kept])
    cosine_distances = 1 - np.sqrt(kept / d)
    samples = Samples(masks, _predict_once(run, masks, show), cosine_distances**2, n_samples)
    fit = fit_surrogate(samples, width, n_features, run.notes, run.expect(fitting))._asdict()
    fit["values"], fit["std_error"] = (
        pd.Series(fit.pop(k), parts) for k in ("weights", "std_error")
    )
    return {**fit, "prediction": float(samples.y[0])}


def _predict_once(run: Run, masks: Array, show: Callable[[Array], Any]) -> Floats:
    """Few parts give the same masks again and again. Each distinct one is predicted once."""
    which, _ = pd.factorize(np.array([np.packbits(mask).tobytes() for mask in masks], dtype=object))
    return run.predict_each(masks[np.unique(which, return_index=True)[1]], show)[which]


class PartWeights(Result):
    """What the presence of each part adds to the `prediction`, according to a local surrogate."""

    values: pd.Series[float]
    std_error: pd.Series[float]
    intercept: float
    fidelity: float
    effective_samples: float
    prediction: float

    @property
    def predictions(self) -> Floats:
        """The `prediction` in an array, as the methods for tables give it."""
        return np.array([self.prediction])

    @property
    def title(self) -> str:
        return f"LIME weights by {self.values.index.name}"

    def _summary(self) -> str:
        return (
            f"Explains the {self.quantity}, {self.prediction:.3g}. Fidelity {self.fidelity:.2f}; "
            f"effective sample size {self.effective_samples:,.0f}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One line for each part, the largest weight first."""
        table = pd.DataFrame({"weight": self.values, "std_error": self.std_error})
        return table.sort_values("weight", key=abs, ascending=False, kind="stable")
