"""Shapley values of an image's segments, where an absent segment is painted over."""

from __future__ import annotations

from typing import Any

from xaikit.core.run import Run
from xaikit.core.types import Model, Scale
from xaikit.images.segments import OfSegments, SegmentedImage
from xaikit.shapley.text import PartValues, part_values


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


class SegmentValues(OfSegments, PartValues):
    """`values` lead from `base`, for the image all painted over, to its `prediction`."""

    _value_name = "Shapley value"
