"""Deep SHAP for the course's CNN: DeepLIFT's rescale rule, averaged over a background."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from xaikit.core.types import Array, Floats
from xaikit.images.networks import CourseNetwork
from xaikit.images.saliency import ImageRun, PixelMap


def deep_shap(net: Any, background: Any, images: Any, *, output: Any = None) -> PixelAttributions:
    r"""Divide among the pixels the difference between a class's score and its mean on a background.

    For scikit-learn's MLPs, use ``shapley_values(method="deep")``, and for a PyTorch module,
    `integrated_gradients`.

    Parameters
    ----------
    net : CNN
        A network from `xaikit.nets.fit_cnn`.
    background : array of shape (n_background, height, width)
        The baselines. Each image costs one pass back through the network for each of them.
    images : array of shape (height, width) or (n, height, width)
        The images to explain.
    output : class label, or one for each image
        For the predicted classes, pass ``net.predict(images)``.

    Returns
    -------
    PixelAttributions
        `values`, of the shape of `images`, and for each image `base` and `predictions`.

    Notes
    -----
    A pixel gets :math:`m \, (x - b)`, averaged over the baselines :math:`b`. The multiplier
    :math:`m` is computed like the gradient, but the slope of each ReLU is replaced by its secant,
    :math:`(\mathrm{relu}(z_x) - \mathrm{relu}(z_b)) / (z_x - z_b)`. The values always add up.
    They are Shapley values only if the network is linear.

    References
    ----------
    Shrikumar, Greenside and Kundaje (2017), "Learning important features through propagating
    activation differences", ICML.

    Lundberg and Lee (2017), "A unified approach to interpreting model predictions", NeurIPS.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> images = np.array([np.eye(8), np.ones((8, 8))])
    >>> found = xk.deep_shap(xk.nets.fit_cnn(images, [0, 1]), images, images[0])
    >>> bool(np.isclose(found.base + found.values.sum(), found.predictions, atol=1e-4)[0])
    True
    """
    run = ImageRun(net, images, output)
    if not isinstance(run.network, CourseNetwork):
        raise TypeError("deep_shap needs a network from fit_cnn. Use integrated_gradients instead.")
    baselines = run.baselines(background)
    run.afford(len(run.images) * len(baselines), "a smaller background")
    run.notes.append(
        "Deep SHAP approximates Shapley values, and is exact only where the network is linear."
    )
    values = np.zeros(run.images.shape)
    for i, (image, target) in enumerate(zip(run.images, run.targets, strict=True)):
        for some in run.batches(baselines, call=partial(deep_lift, run.network, image, target)):
            values[i] += some.sum(axis=0, dtype=float) / len(baselines)
    ends = completeness(values, run.scores(baselines).mean(0), run.scores(run.images).diagonal())
    return PixelAttributions(**ends, **run.fields(values, "deep_shap"))


def deep_lift(network: CourseNetwork, image: Array, target: int, baselines: Array) -> Array:
    """Each pixel's contribution to the change in score from each baseline."""
    at_image: list[Array] = []  # the input of each ReLU

    def record(z: Array) -> Array:
        at_image.append(z)
        return np.maximum(z, 0)

    def rescale(z_baselines: Array, signal: Array) -> Array:
        """The secant of a ReLU in place of its slope. The last layer asks first."""
        z = at_image.pop()
        rise, run = np.maximum(z, 0) - np.maximum(z_baselines, 0), z - z_baselines
        return np.asarray(signal * np.divide(rise, run, out=np.zeros_like(run), where=run != 0))

    network.scores(image[None], record)
    multipliers = network.with_rule(baselines, np.full(len(baselines), target), rescale)
    return np.asarray(multipliers * (image - baselines))


def completeness(values: Floats, base: Floats, predictions: Floats) -> dict[str, Any]:
    """The fields of a result that compare its attributions with what they should add up to."""
    error = values.reshape(len(values), -1).sum(axis=1) - (predictions - base)
    return {"base": base, "predictions": predictions, "completeness_error": error}


class PixelAttributions(PixelMap):
    """The map of image i adds up to `predictions[i]` less `base[i]`, the baselines' mean score.

    `completeness_error[i]` is by how much its sum exceeds that difference.
    """

    base: Floats
    predictions: Floats
    completeness_error: Floats
