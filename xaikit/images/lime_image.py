"""LIME for an image: paint over segments at random, and see which the prediction misses."""

from __future__ import annotations

from typing import Any

from xaikit.core.run import Run
from xaikit.core.types import Model, Scale
from xaikit.images.segments import OfSegments, SegmentedImage
from xaikit.surrogates.local import PartWeights, weigh_parts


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


class SegmentWeights(OfSegments, PartWeights):
    """A weight for each label in `segments`, which has the height and width of `image`."""

    _value_name = "weight"
