"""Shapley values of a text's words, where an absent word is deleted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.result import PartResult
from xaikit.core.run import Run
from xaikit.core.types import Array, Axes, Floats, Model, Scale
from xaikit.core.validation import whole_number
from xaikit.core.words import OfWords, SplitText, Tokenizer
from xaikit.shapley.removal import Games
from xaikit.shapley.values import Solver


def shapley_text(
    model: Model,
    text: str,
    *,
    tokenizer: Tokenizer | None = None,
    budget: int = 2000,
    output: Any = None,
    scale: Scale = "probability",
    random_state: int | None = 0,
) -> WordValues:
    r"""Divide among its words the difference between a text's prediction and that without words.

    A word is an emoji, or a run of letters and digits with their marks and inner apostrophes, as
    it is written. All its occurrences are one player. Spaces and punctuation always stay.

    Parameters
    ----------
    model : fitted pipeline or function
        Takes a list of strings, some of which may be empty.
    text : str
        The text to explain.
    tokenizer : function, optional
        From the text to a list of its words, as written and in order, such as ``str.split``. A
        script without spaces between its words, such as Chinese, needs one.
    budget : int
        The coalitions to predict. If that covers them all, the values are exact; the default
        does for ten words. Otherwise Kernel SHAP estimates them, from at least two for each word.
    output : class label or int, optional
        The class, or the position of the output, to explain. Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    random_state : int or None
        Seeds the sample of coalitions.

    Returns
    -------
    WordValues
        `values` and `std_error` (series by word), `base` and `predictions`. In a notebook it
        shows the text with its words highlighted.

    Notes
    -----
    The value :math:`v(S)` of a coalition is the prediction for the text with only the words in
    :math:`S`. Of :math:`m` words, word :math:`j` gets

    .. math:: \phi_j = \sum_{S \not\ni j} \frac{|S|!\,(m - |S| - 1)!}{m!}
        \bigl(v(S \cup \{j\}) - v(S)\bigr).

    References
    ----------
    Lundberg and Lee (2017), "A unified approach to interpreting model predictions", *NeurIPS*.

    Examples
    --------
    >>> import xaikit as xk
    >>> xk.shapley_text(lambda texts: ["not bad" in t for t in texts], "not bad").values.to_dict()
    {'not': 0.5, 'bad': 0.5}
    """
    run = Run(model, output, scale)
    words = SplitText(text, tokenizer, run.notes)
    fields = part_values(run, words.labels, words.show, budget, random_state)
    return WordValues(text=text, _pieces=words.pieces, **fields, **run.report())


def part_values(
    run: Run,
    parts: pd.Index[Any],
    show: Callable[[Array], Any],
    budget: int,
    random_state: int | None,
    active: Array | None = None,
) -> dict[str, Any]:
    """The fields of `PartValues`. `show` makes the model's input from masks of the parts kept.

    Only the `active` parts play. The others are the same whether they are kept or not.
    """
    players = np.arange(len(parts)) if active is None else np.flatnonzero(active)
    m, solver = len(players), Solver("kernel", whole_number(budget, "budget"))
    run.afford(solver.cost(m) + 2, "a smaller budget=")

    def v(coalitions: Array) -> Floats:
        masks = np.zeros((coalitions.shape[1], len(parts)), dtype=bool)
        masks[:, players] = coalitions[0]
        return run.predict_each(masks, show)[None] if len(masks) else np.empty((1, 0))

    empty, full = v(np.array([[[False] * m, [True] * m]])).T
    values, variances = np.zeros((2, len(parts)))
    if m > 0:
        found = solver.solve(Games(m, v, empty, full), np.random.default_rng(random_state))
        values[players], variances[players] = np.squeeze(found, axis=1)
    if not solver.is_exact(m):
        run.notes.append(f"Estimated from {solver.cost(m):,} of the 2^{m} coalitions.")
    return {
        "values": pd.Series(values, parts),
        "std_error": pd.Series(np.sqrt(variances), parts),
        "base": float(empty[0]),
        "prediction": float(full[0]),
    }


class PartValues(PartResult):
    """`values` lead from `base`, with every part left out, to the `prediction` for the whole."""

    _column = "value"

    base: float

    @property
    def title(self) -> str:
        span = f"from {self.base:.3g} to {self.prediction:.3g}"
        return f"Shapley values by {self.values.index.name}, {span}"


class WordValues(OfWords, PartValues):
    """In a notebook it shows the `text` with its words highlighted."""

    def plot(self, ax: Axes | None = None, *, max_features: int = 12, **style: Any) -> Axes:
        """Draw the `max_features` largest values, with two standard errors if estimated."""
        from xaikit.plots.bars import bars

        label = f"Shapley value for the {self.quantity}"
        errors = 2 * self.std_error if self.std_error.any() else None
        return bars(
            ax, self.values, label, most=max_features, errors=errors, things="words", **style
        )
