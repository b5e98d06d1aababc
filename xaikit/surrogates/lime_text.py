"""LIME for a text: leave out words at random, and fit a linear model to the predictions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from xaikit.core.result import takes_most
from xaikit.core.run import Run
from xaikit.core.types import Model, Scale
from xaikit.core.words import SplitText, Tokenizer, highlighted
from xaikit.surrogates.local import PartWeights, weigh_parts

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    M. T. Ribeiro, S. Singh and C. Guestrin (2016), "'Why should I trust you?': explaining the
    predictions of any classifier", *KDD*.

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


class WordWeights(PartWeights):
    """In a notebook it shows the `text` with its words highlighted."""

    text: str
    _pieces: tuple[str, ...]  # of the text, with its words at the odd places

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

    def _body_html(self, **limits: Any) -> str:
        return highlighted(self._pieces, self.values.to_dict()) + super()._body_html(**limits)
