"""LIME and Shapley values for an image: paint over some segments, and predict again.

Only the parts differ from those of a text, so the sampling and the fits are those for words:
`weigh_parts` in surrogates/lime_text.py, and `part_values` in shapley/text.py.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from xaikit.core.pytorch import channels_last
from xaikit.core.result import PartResult
from xaikit.core.run import Run
from xaikit.core.types import Array, Axes, Model, Scale
from xaikit.core.validation import whole_number
from xaikit.shapley.text import PartValues, part_values
from xaikit.surrogates.lime_text import PartWeights, weigh_parts

_SEGMENTS = 30
# Superpixels of a larger image are found on a reduced copy.
_MOST_PIXELS = 1_000_000


def lime_image(
    model: Model,
    image: Any,
    *,
    segments: Any = None,
    fill: Any = None,
    n_samples: int = 1000,
    kernel_width: float = 0.25,
    n_features: int | None = None,
    output: Any = None,
    scale: Scale = "probability",
    random_state: int | None = 0,
) -> SegmentWeights:
    r"""Weigh each segment of an image by what its presence adds to the prediction.

    Parameters
    ----------
    model : fitted model, function or torch.nn.Module
        Takes an array of images, each with the shape and dtype of `image`. A module gets them as
        a tensor of its own dtype, with the channels first. The pixels are never rescaled.
    image : array of shape (height, width) or (height, width, channels)
        The image to explain. A tensor has its channels first.
    segments : int or array of shape (height, width), optional
        A label for each pixel, or about how many superpixels to find (by SLIC; 30 by default).
    fill : number, colour or image, optional
        What replaces a segment that is left out; by default the image's mean colour. A segment
        that already looks like this gets zero, however much it matters.
    n_samples : int
        The number of perturbed images to which the linear model is fitted.
    kernel_width : float
        How quickly the weight of a perturbed image falls with its distance from the image.
    n_features : int, optional
        Give a weight to only this many segments.
    output : class label or position, optional
        What to explain. Of two classes, the second by default.
    scale : str
        ``"probability"``, ``"log_odds"``, or ``"raw"`` for the score before the model's link.
    random_state : int
        Seeds the choice of the segments that are left out.

    Returns
    -------
    SegmentWeights
        `values` and `std_error` (series by segment), `segments`, `intercept`, `fidelity`,
        `effective_samples` and `prediction`.

    Notes
    -----
    A mask :math:`z` says which segments are kept, and :math:`f(z)` is the prediction for that
    perturbed image. The weights :math:`w` minimise :math:`\sum_z \pi(z) (f(z) - w_0 - w^T z)^2`,
    where the kernel :math:`\pi(z)` is largest for the mask that keeps every segment.

    References
    ----------
    Ribeiro, Singh and Guestrin (2016), "Why should I trust you? Explaining the predictions of any
    classifier", KDD.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> image, halves = np.ones((2, 2)), [[1, 2], [1, 2]]
    >>> xk.lime_image(lambda I: I[:, 0, 1], image, segments=halves, fill=0).values.idxmax().item()
    2
    """
    run = Run(model, output, scale)
    parts = SegmentedImage(image, segments, fill, run.show_bar)
    labels, show = parts.labels, parts.show
    fields = weigh_parts(run, labels, show, n_samples, kernel_width, n_features, random_state)
    return SegmentWeights(image=parts.image, segments=parts.segments, **fields, **run.report())


def shapley_image(
    model: Model,
    image: Any,
    *,
    segments: Any = None,
    fill: Any = None,
    budget: int = 2000,
    output: Any = None,
    scale: Scale = "probability",
    random_state: int | None = 0,
) -> SegmentValues:
    r"""Divide an image's prediction among its segments, by Kernel SHAP.

    Parameters
    ----------
    model : fitted model, function or torch.nn.Module
        Takes an array of images, each with the shape and dtype of `image`. A module gets them as
        a tensor of its own dtype, with the channels first. The pixels are never rescaled.
    image : array of shape (height, width) or (height, width, channels)
        The image to explain. A tensor has its channels first.
    segments : int or array of shape (height, width), optional
        A label for each pixel, or about how many superpixels to find (by SLIC; 30 by default).
    fill : number, colour or image, optional
        What replaces a segment that is left out; by default the image's mean colour. A segment
        that already looks like this gets zero, however much it matters.
    budget : int
        The coalitions to predict. If that covers them all, the values are exact.
    output : class label or position, optional
        What to explain. Of two classes, the second by default.
    scale : str
        ``"probability"``, ``"log_odds"``, or ``"raw"`` for the score before the model's link.
    random_state : int
        Seeds the choice of the segments that are left out.

    Returns
    -------
    SegmentValues
        `values` and `std_error` (series by segment), `base`, `prediction` and `segments`.

    Notes
    -----
    The value :math:`v(S)` of a coalition is the prediction for the image in which all segments
    outside :math:`S` are replaced by `fill`. Of :math:`m` segments, segment :math:`j` gets

    .. math:: \phi_j = \sum_{S \not\ni j} \frac{|S|!\,(m - |S| - 1)!}{m!}
        \bigl(v(S \cup \{j\}) - v(S)\bigr).

    References
    ----------
    Lundberg and Lee (2017), "A unified approach to interpreting model predictions", NeurIPS.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> image = np.ones((1, 2))
    >>> xk.shapley_image(lambda I: I.min((1, 2)), image, segments=[[1, 2]], fill=0).values.tolist()
    [0.5, 0.5]
    """
    run = Run(model, output, scale)
    parts = SegmentedImage(image, segments, fill, run.show_bar)
    # A segment that already looks like the paint can earn nothing, and need not play.
    fields = part_values(run, parts.labels, parts.show, budget, random_state, parts.differs())
    return SegmentValues(image=parts.image, segments=parts.segments, **fields, **run.report())


class SegmentedImage:
    """`segments` holds each pixel's label, and `labels` the distinct ones in order."""

    def __init__(self, image: Any, segments: Any, fill: Any, show_bar: Callable[[], None]) -> None:
        self.image = _checked(image)
        if self.image.size > _MOST_PIXELS:
            show_bar()
        if segments is None or np.isscalar(segments):
            count = whole_number(_SEGMENTS if segments is None else segments, "segments", 2)
            segments = _superpixels(self.image, count)
        self.segments = np.asarray(segments)
        if self.segments.shape != self.image.shape[:2] or self.segments.dtype.kind not in "iub":
            raise ValueError(
                f"segments must be a count, or whole numbers of shape {self.image.shape[:2]}, "
                f"not {self.segments.dtype} of shape {self.segments.shape}."
            )
        labels = np.sort(pd.unique(self.segments.ravel()))
        place = np.searchsorted(labels, self.segments)
        self.labels = pd.Index(labels, name="segment")
        self._place = place.reshape(self.segments.shape + (1,) * (self.image.ndim - 2))
        self._paint = _paint(self.image, fill)

    def differs(self) -> Array:
        """Whether painting over each segment changes it."""
        changed = np.atleast_3d(self.image != self._paint).any(axis=2)
        return np.bincount(self._place.ravel()[changed.ravel()], minlength=len(self.labels)) > 0

    def show(self, masks: Array) -> Array:
        """One image for each mask, with the segments that it does not keep painted over."""
        return np.where(masks[:, self._place], self.image, self._paint)


def _checked(image: Any) -> Array:
    pixels = channels_last(image)
    if pixels.ndim not in (2, 3) or 0 in pixels.shape or pixels.shape[2:] > (4,):
        raise ValueError(
            "image must be one image, of shape (height, width) or (height, width, channels) with "
            f"up to 4 channels, not {pixels.shape}. Reorder the axes inside your model function."
        )
    if pixels.dtype.kind not in "biuf" or not np.isfinite(pixels).all():
        raise ValueError("image must hold finite numbers.")
    return pixels


def _superpixels(image: Array, count: int) -> Array:
    from skimage.segmentation import slic

    height, width = image.shape[:2]
    if height * width > _MOST_PIXELS:
        k = int(np.ceil(np.sqrt(height * width / _MOST_PIXELS)))
        reduced = image[::k, ::k]
        return _superpixels(reduced, count).repeat(k, axis=0).repeat(k, axis=1)[:height, :width]
    pixels = np.atleast_3d(image).astype(float)
    # Three channels are compared in Lab colour, from 0 to 100; others from 0 to 1.
    compactness = 10 if pixels.shape[2] == 3 else 0.3
    return np.asarray(
        slic(pixels, count, compactness, sigma=min(image.shape[:2]) / 150, start_label=0)
    )


def _paint(image: Array, fill: Any) -> Array:
    colour = np.asarray(image.mean(axis=(0, 1)) if fill is None else fill, dtype=float)
    if image.dtype.kind != "f":
        colour = colour.round() if fill is None else colour
        if (colour.astype(image.dtype) != colour).any():
            raise ValueError(f"fill={fill!r} does not fit an image of dtype {image.dtype}.")
    if colour.shape not in ((), image.shape[2:], image.shape):
        raise ValueError(f"fill must be a number, a colour, or an image of shape {image.shape}.")
    return colour.astype(image.dtype)


class OfSegments(PartResult):
    """A result with a value for each label in `segments`, which has the size of `image`."""

    _value_name: ClassVar[str]

    image: Array
    segments: Array

    def plot(
        self, ax: Axes | None = None, *, most: int | None = None, colorbar: bool = True
    ) -> Axes:
        """Tint each segment by its value; or with `most`, show only so many of the highest."""
        from xaikit.plots.images import segments

        label = f"{self._value_name} for the {self.quantity}"
        return segments(ax, self.image, self.segments, self.values, label, most, colorbar)


class SegmentWeights(OfSegments, PartWeights):
    """A weight for each label in `segments`, which has the height and width of `image`."""

    _value_name = "weight"


class SegmentValues(OfSegments, PartValues):
    """`values` lead from `base`, for the image all painted over, to its `prediction`."""

    _value_name = "Shapley value"
