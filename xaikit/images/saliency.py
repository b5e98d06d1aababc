"""Saliency maps, and the check that they depend on what the network has learned."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from xaikit.core.output import Output
from xaikit.core.pytorch import is_module
from xaikit.core.result import Result
from xaikit.core.run import Run
from xaikit.core.types import Array, Axes, Floats, Positions
from xaikit.core.validation import one_of, position
from xaikit.images.networks import AutogradNetwork, CourseNetwork, TorchNetwork

Method = Literal["gradient", "gradient_x_input", "guided", "grad_cam"]

METHOD_NAMES = {
    "gradient": "gradient",
    "gradient_x_input": "gradient × input",
    "guided": "guided backpropagation",
    "grad_cam": "Grad-CAM",
    "deep_shap": "Deep SHAP",
    "integrated_gradients": "integrated gradients",
}


def saliency(
    net: Any,
    images: Any,
    *,
    method: Method = "gradient",
    output: Any = None,
    layer: str | None = None,
) -> PixelMap:
    r"""Which pixels a class's score, before the softmax, responds to.

    Parameters
    ----------
    net : CNN or torch.nn.Module
        A network from `xaikit.nets.fit_cnn`, or a module that returns a score for each class.
    images : array or tensor
        One image or several. An image has the shape (height, width), or for a module also
        (height, width, channels). A tensor has its channels first, as PyTorch has.
    method : str
        ``"gradient"``, ``"gradient_x_input"``, ``"guided"`` (guided backpropagation) or
        ``"grad_cam"``.
    output : class label, or one for each image
        For a module, the position of the class. For a CNN's own choice, ``net.predict(images)``.
    layer : str, optional
        The layer of a module whose feature maps Grad-CAM uses, by its name in
        ``net.named_modules()``. For a CNN it is always the last convolutional layer.

    Returns
    -------
    PixelMap
        `values`, of the shape of `images` with the channels last. Grad-CAM has no channels.

    Notes
    -----
    The gradient is :math:`\partial s / \partial x`, for the score :math:`s` and the image
    :math:`x`. Guided backpropagation sets negative signals to zero at each ReLU on the way back.
    Grad-CAM is :math:`\max(0, \sum_k \alpha_k A_k)`, interpolated to the size of the image, where
    :math:`A_k` is a feature map and :math:`\alpha_k` the mean of :math:`\partial s / \partial A_k`.

    References
    ----------
    Simonyan, Vedaldi and Zisserman (2014), "Deep inside convolutional networks", ICLR workshop.

    Springenberg, Dosovitskiy, Brox and Riedmiller (2015), "Striving for simplicity", ICLR workshop.

    Selvaraju et al. (2017), "Grad-CAM", ICCV.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> images = np.array([np.eye(8), np.ones((8, 8))])
    >>> net = xk.nets.fit_cnn(images, ["line", "square"])
    >>> xk.saliency(net, images[0], method="grad_cam", output="line").values.shape
    (8, 8)
    """
    run = ImageRun(net, images, output)
    values = run.of_images(partial(saliency_maps, run.network, method, layer))
    if blank := sum(not one.any() for one in values):
        run.notes.append(f"{blank:,} of the maps are zero everywhere.")
    return PixelMap(**run.fields(values, method))


def saliency_maps(
    network: Any, method: Method, layer: str | None, images: Array, targets: Positions
) -> Any:
    """A map for each image, of the score of its target class."""
    one_of(method, "method", get_args(Method))
    if method == "gradient":
        return network.gradient(images, targets)
    if method == "gradient_x_input":
        return network.gradient(images, targets) * images
    if method == "guided":
        return network.guided_gradient(images, targets)
    return grad_cam(network, layer, images, targets)


def grad_cam(network: Any, layer: str | None, images: Array, targets: Positions) -> Any:
    """Weigh each feature map by its mean derivative, add up, and enlarge to the image's size."""
    A, derivatives = network.feature_maps(images, targets, layer)
    alpha = derivatives.mean(axis=(1, 2), keepdims=True)
    coarse = np.maximum((alpha * A).sum(axis=3), 0)
    down, across = (_interpolation(network, coarse.shape[k], images.shape[k]) for k in (1, 2))
    return down @ coarse @ across.T


def _interpolation(network: Any, cells: int, pixels: int) -> Floats:
    """Linear interpolation from the cells of a feature map to the pixels, as a matrix."""
    centres = network.centres(cells, pixels)
    return np.array([np.interp(np.arange(pixels), centres, one) for one in np.eye(cells)]).T


def sanity_check(
    net: Any,
    images: Any,
    *,
    methods: tuple[Method, ...] = get_args(Method),
    output: Any = None,
    layer: str | None = None,
    randomize: Sequence[str] | None = None,
    random_state: int | None = 0,
) -> SanityCheck:
    """Randomise the layers from the last to the first, and measure how much the maps change.

    A map that does not change says little about what the network has learned.

    Parameters
    ----------
    net : CNN or torch.nn.Module
        A network from `xaikit.nets.fit_cnn`, or a module that returns a score for each class.
        Only copies of it are randomised, a module's by `reset_parameters` of its parts.
    images : array or tensor
        One image or several. An array has any channels last, and a tensor has them first.
    methods : tuple of str
        Any of ``"gradient"``, ``"gradient_x_input"``, ``"guided"`` and ``"grad_cam"``.
    output : class label, or one for each image
        For a module, the position of the class.
    layer : str, optional
        The name of the module's layer that Grad-CAM uses.
    randomize : sequence of str, optional
        The names of the layers, in the order in which to randomise them. By default, the
        network's top-level layers that have weights, in reverse order.
    random_state : int
        Seeds the new weights.

    Returns
    -------
    SanityCheck
        `values`, with a line for each stage and a column for each method.

    Notes
    -----
    The measure is Spearman's rank correlation between the absolute values of a map before and
    after, averaged over the images. A map that is the same everywhere counts as 0.

    References
    ----------
    Adebayo et al. (2018), "Sanity checks for saliency maps", NeurIPS.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> images = np.array([np.eye(8), np.ones((8, 8))])
    >>> list(xk.sanity_check(xk.nets.fit_cnn(images, [0, 1]), images).values.index)
    ['none', 'head', '+ second', '+ first']
    """
    run = ImageRun(net, images, output)
    layers = [randomize] if isinstance(randomize, str) else list(randomize or run.network.layers)
    # Never the seed's own stream, from which training may have drawn its starting weights.
    seed = int(np.random.default_rng(random_state).integers(2**32))
    networks = [run.network.randomized(layers[:k], seed) for k in range(len(layers) + 1)]
    run.afford(len(networks) * len(methods) * len(run.images), "fewer images or methods")
    table = {}
    for method in [methods] if isinstance(methods, str) else methods:
        maps = (run.of_images(partial(saliency_maps, one, method, layer)) for one in networks)
        ranks = [_unit_ranks(some) for some in maps]
        table[method] = [(ranks[0] * other).sum(axis=1).mean() for other in ranks]
        if not np.all(np.any(ranks, axis=2)):
            name = METHOD_NAMES[method]
            run.notes.append(f"Some {name} maps are the same everywhere, and count as 0.")
    names = ["none", *layers[:1], *(f"+ {name}" for name in layers[1:])]
    stages = pd.Index(names, name="layers randomised")
    return SanityCheck(values=pd.DataFrame(table, stages), **run.report())


def _unit_ranks(maps: Floats) -> Floats:
    """Centred ranks of unit length, so that the product of two is their rank correlation."""
    ranks = pd.DataFrame(np.abs(maps).reshape(len(maps), -1)).rank(axis=1).to_numpy()
    ranks = ranks - ranks.mean(axis=1, keepdims=True)
    return np.asarray(ranks / np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-300))


class ImageRun(Run):
    """One call of a method that looks inside a `network`. Image i explains class `targets[i]`."""

    def __init__(self, net: Any, images: Any, output: Any, *, any_function: bool = False) -> None:
        from xaikit.nets.cnn import CNN

        if not (isinstance(net, CNN) or is_module(net) or (any_function and callable(net))):
            raise TypeError(
                "This method looks inside the network, and needs a PyTorch module or a network "
                "from xaikit.nets.fit_cnn. For any other model, use lime_image or shapley_image."
            )
        super().__init__(net)
        other = TorchNetwork if is_module(net) else AutogradNetwork
        self.network: Any = CourseNetwork(net) if isinstance(net, CNN) else other(net)
        self.images = self.network.stack(images)
        self.is_one, n = self.images.ndim > np.ndim(images), len(self.images)
        self.afford(n, "fewer images")
        if np.ndim(output) and len(output) != n:
            raise ValueError(f"output= must be one class, or one for each of the {n} images.")
        width = np.size(self.network.scores(self.images[:1]))
        labels = np.broadcast_to(np.array(output, dtype=object), n)
        columns = {label: Output(net, label).column(width) for label in dict.fromkeys(labels)}
        self.targets = np.array([columns[label] for label in labels])
        self.classes = np.asarray(getattr(net, "classes_", range(width)))[self.targets]
        self.chosen = Output(net, labels[0]).label(width) if np.ptp(self.targets) == 0 else None
        # A pass back keeps every layer's output, which is many times the size of the image.
        batch_size = self.settings.batch_size or max(1, 200_000 // self.images[0].size)
        self.scale, self.settings = "score", replace(self.settings, batch_size=batch_size)

    def of_images(self, function: Callable[[Array, Positions], Array]) -> Floats:
        """Apply `function` to the images and their targets, a batch at a time."""
        images, targets = self.images, self.targets  # a worker cannot be sent the run itself
        return self.predict_each(
            np.arange(len(images)), call=lambda k: function(images[k], targets[k])
        )

    def baselines(self, images: Any) -> Array:
        """Other images as a stack, with the shape of those that are explained."""
        stack = self.network.stack(images)
        if stack.shape[1:] != self.images.shape[1:]:
            raise ValueError(
                f"The background is {stack.shape[1:]}, but the images {self.images.shape[1:]}."
            )
        return np.asarray(stack)

    def scores(self, images: Array) -> Floats:
        """For each of these images, the score of each target: images × targets."""
        scores = self.predict_each(images, call=self.network.scores)
        return scores.reshape(len(images), -1)[:, self.targets].astype(float)

    def fields(self, values: Array, method: str) -> dict[str, Any]:
        """The fields of a `PixelMap`."""
        k = 0 if self.is_one else slice(None)
        own = {"values": values[k], "images": self.images[k], "size": self.images.shape[1:3]}
        return {**own, "classes": self.classes, "method": method, **self.report()}


class PixelMap(Result):
    """`values` explain the score of `classes[i]` for image i, whose height and width are `size`.

    The table and the plot show the sum over the channels.
    """

    values: Array
    images: Array
    size: tuple[int, int]
    classes: Array
    method: str

    @property
    def title(self) -> str:
        return f"Map of pixels ({METHOD_NAMES[self.method]})"

    def to_frame(self) -> pd.DataFrame:
        """For each image, the class explained, and the sum and the peak of its map."""
        maps = self._stack(self.values).sum(axis=3).reshape(len(self.classes), -1)
        row, column = np.unravel_index(np.abs(maps).argmax(axis=1), self.size)
        table = pd.DataFrame({"class": self.classes, "sum": maps.sum(axis=1)}, copy=True)
        return table.assign(peak_row=row, peak_column=column).rename_axis("image")

    def plot(self, ax: Axes | None = None, *, image: int = 0, colorbar: bool = True) -> Axes:
        """Draw the map of the image at position `image` over a pale copy of it."""
        from xaikit.plots.images import overlay

        k, name = position(image, "image", len(self.classes)), METHOD_NAMES[self.method]
        label = f"{name}, score of class {self.classes[k]}" if colorbar else None
        return overlay(ax, self._stack(self.images)[k], self._stack(self.values)[k].sum(2), label)

    def _stack(self, pixels: Array) -> Array:
        return pixels.reshape(len(self.classes), *self.size, -1)


class SanityCheck(Result):
    """For each method (columns), how alike its maps stay as more layers are randomised (lines)."""

    values: pd.DataFrame

    title = "Mean rank correlation with the trained network's maps"

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()

    def plot(self, ax: Axes | None = None) -> Axes:
        from xaikit.plots.curves import stages

        named = self.values.rename(columns=METHOD_NAMES)
        return stages(ax, named, "rank correlation with the original map")
