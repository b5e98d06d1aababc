"""LIME for a text: leave out words at random, and fit a linear model to the predictions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.progress import Advance
from xaikit.core.result import PartResult, takes_most
from xaikit.core.run import Run
from xaikit.core.types import Array, Axes, Model, Scale
from xaikit.core.words import OfWords, SplitText, Tokenizer
from xaikit.surrogates.lime import fit_surrogate
from xaikit.surrogates.neighbours import Samples, n_fresh

_MANY_PARTS = 1000


def lime_text(
    model: Model,
    text: str,
    *,
    tokenizer: Tokenizer | None = None,
    n_samples: int = 5000,
    kernel_width: float = 0.25,
    n_features: int | None = None,
    output: Any = None,
    scale: Scale = "probability",
    random_state: int | None = 0,
) -> WordWeights:
    r"""Weigh each word of a text by what its presence adds to the prediction.

    A word is an emoji, or a run of letters and digits with their marks and inner apostrophes, as
    it is written. All its occurrences go together.

    Parameters
    ----------
    model : fitted pipeline or function
        Takes a list of strings, some of which may be empty.
    text : str
        The text to explain.
    tokenizer : function, optional
        From the text to a list of its words, as written and in order, such as ``str.split``. A
        script without spaces between its words, such as Chinese, needs one.
    n_samples : int
        The samples to fit on. A fifth as many again are drawn to measure fidelity.
    kernel_width : float
        In cosine distance between the sets of words, which runs from 0 to 1.
    n_features : int, optional
        Keep only this many words, by forward selection. The others get weight 0.
    output : class label or int, optional
        The class, or the position of the output, to explain. Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    random_state : int or None
        Seeds the samples.

    Returns
    -------
    WordWeights
        `values` and `std_error` (series by word), `intercept`, `fidelity`, `effective_samples`
        and `predictions`.

    Notes
    -----
    A sample that keeps the words :math:`z`, at the distance :math:`D`, has the proximity
    :math:`\pi = \exp(-D^2 / 2\sigma^2)`, where :math:`\sigma` is the kernel width. With the
    model's prediction :math:`y` for each sample, the intercept and the weights minimise

    .. math:: \sum_i \pi_i \, (y_i - w_0 - w^\top z_i)^2.

    References
    ----------
    Ribeiro, Singh and Guestrin (2016), "'Why should I trust you?': explaining the predictions of
    any classifier", *KDD*.

    Examples
    --------
    >>> import xaikit as xk
    >>> found = xk.lime_text(lambda texts: ["good" in t for t in texts], "a good film")
    >>> found.values.idxmax()
    'good'
    """
    run = Run(model, output, scale)
    words = SplitText(text, tokenizer, run.notes)
    fields = weigh_parts(
        run, words.labels, words.show, n_samples, kernel_width, n_features, random_state
    )
    return WordWeights(text=text, _pieces=words.pieces, **fields, **run.report())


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
    advance = _afford(run, parts, min(total - 1, 2**d), n_samples, n_features)

    rng = np.random.default_rng(random_state)
    kept = rng.integers(d, size=total)
    kept[[0, n_samples]] = d  # the samples to fit on and the fresh ones each begin with the whole
    masks = np.array([rng.random(d).argsort() < count for count in kept])
    predictions = run.predict_distinct(masks, show)
    cosine_distances = 1 - np.sqrt(kept / d)
    samples = Samples(masks, predictions, cosine_distances**2, n_samples)
    fit = fit_surrogate(samples, width, n_features, run.notes, advance)

    series = {"values": pd.Series(fit.values, parts), "std_error": pd.Series(fit.std_error, parts)}
    return fit._asdict() | series | {"prediction": float(predictions[0])}


def _afford(
    run: Run, parts: pd.Index[Any], cost: int, n_samples: int, n_features: int | None
) -> Advance:
    """Refuse a call that cannot succeed, and make room in the progress bar for the fit."""
    d = len(parts)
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
    return run.expect(fitting)


class PartWeights(PartResult):
    """What the presence of each part adds to the `prediction`, according to a local surrogate."""

    _column = "weight"

    intercept: float
    fidelity: float
    effective_samples: float

    @property
    def title(self) -> str:
        return f"LIME weights by {self.values.index.name}"

    def _summary(self) -> str:
        return (
            f"Explains the {self.quantity}, {self.prediction:.3g}. Fidelity {self.fidelity:.2f}; "
            f"effective sample size {self.effective_samples:,.0f}."
        )


class WordWeights(OfWords, PartWeights):
    """In a notebook it shows the `text` with its words highlighted."""

    @takes_most
    def plot(self, ax: Axes | None = None, *, max_features: int = 12, **style: Any) -> Axes:
        """Draw the largest weights, with whiskers of two standard errors."""
        from xaikit.plots.bars import bars

        label = f"weight for the {self.quantity} (fidelity {self.fidelity:.2f})"
        return bars(
            ax,
            self.values,
            label,
            most=max_features,
            errors=2 * self.std_error,
            things="words",
            **style,
        )
