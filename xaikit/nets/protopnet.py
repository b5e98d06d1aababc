"""ProtoPNet: a network that classifies by comparing patches with patches of training images."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import autograd.numpy as anp
import numpy as np
import pandas as pd
from autograd.tracer import getval
from scipy.special import softmax

from xaikit.core.output import Output
from xaikit.core.result import Result
from xaikit.core.types import Array, Axes, Floats, Positions
from xaikit.core.validation import whole_number
from xaikit.nets.cnn import CNN, LAYERS, STRIDE, grey_images, in_batches
from xaikit.nets.training import Weights

_EPSILON = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class ProtoPNet:
    """A CNN's two layers, prototypes of patches, and a linear head with no bias.

    Attributes
    ----------
    weights : dict
        The CNN's layers; "mix", which shortens each patch's vector; "prototypes", one vector
        each; and "head", prototypes × classes.
    classes_, owners : array
        The labels, and for each prototype the position of its class among them.
    sources, source_images, source_boxes : array
        For each prototype, its training image (by position, and itself) and the top, left,
        bottom and right of its patch: `image[top:bottom, left:right]`.
    stages : dict
        The network as it was when "trained", and when "projected" but not yet refitted.
    """

    weights: Weights
    classes_: Array
    owners: Positions
    sources: Positions | None = None
    source_images: Array | None = None
    source_boxes: Positions | None = None
    stages: Mapping[str, ProtoPNet] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<ProtoPNet with {len(self.owners)} prototypes and {len(self.classes_)} classes>"

    def patches(self, images: Any) -> Any:
        """A vector of unit length for each patch: n × 49 × 32 for 28×28 images."""
        maps = CNN(self.weights, self.classes_).maps(images)[-1]
        mixed = anp.reshape(maps, (-1, maps.shape[-1])) @ self.weights["mix"]
        mixed = mixed + self.weights["mix_bias"]
        unit = mixed / anp.sqrt(anp.sum(mixed * mixed, axis=1, keepdims=True) + 1e-6)
        return anp.reshape(unit, (len(images), -1, unit.shape[-1]))

    def match(self, images: Any) -> tuple[Any, Positions]:
        """For each image and prototype, the squared distance to the nearest patch, and which."""
        patches, prototypes = self.patches(images), self.weights["prototypes"]
        # Only the nearest patch has a gradient, so the search for it need not be traced.
        plain = getval(patches)
        away = (plain**2).sum(axis=2, keepdims=True) - 2 * plain @ getval(prototypes).T
        cells = away.argmin(axis=1)
        picks = (cells[..., None] == np.arange(plain.shape[1])).astype(plain.dtype)
        return anp.sum((picks @ patches - prototypes) ** 2, axis=2), cells

    def similarities(self, images: Any) -> Array:
        """All that the head sees: how much each image has a patch like each prototype."""
        return in_batches(lambda batch: similarity(self.match(batch)[0]), images)

    def scores(self, images: Any) -> Array:
        """A score for each class, before the softmax."""
        return np.asarray(self.similarities(images).astype(float) @ self.weights["head"])

    def predict_proba(self, images: Any) -> Array:
        return np.asarray(softmax(self.scores(images), axis=1))

    def predict(self, images: Any) -> Array:
        return np.asarray(self.classes_[self.scores(images).argmax(axis=1)])

    def score(self, images: Any, labels: Any) -> float:
        """The share of images that are classified rightly."""
        return float(np.mean(self.predict(images) == np.asarray(labels)))

    def boxes(self, cells: Positions, shape: tuple[int, ...]) -> Positions:
        """Top, left, bottom and right of the only pixels that each patch's vector depends on."""
        layers = LAYERS[:-1]
        step = STRIDE ** len(layers)
        reach = sum(len(self.weights[name]) // 2 * STRIDE**k for k, name in enumerate(layers))
        centres = step * np.column_stack(np.divmod(cells, len(range(0, shape[1], step))))
        return np.hstack([np.maximum(centres - reach, 0), np.minimum(centres + reach + 1, shape)])

    def explain(self, image: Any, *, output: Any = None) -> Evidence:
        """This looks like that: the points that each prototype gives to one class's score.

        Parameters
        ----------
        image : array of shape (height, width)
        output : class label, optional
            The predicted class, unless given.
        """
        if np.ndim(image) != 2:
            raise ValueError(f"Explain one image of shape (height, width), not {np.shape(image)}.")
        source_images, source_boxes = self._projected()
        pixels = grey_images(np.asarray(image)[None])
        distances, cells = self.match(pixels)
        alike, head = similarity(distances[0]).astype(float), self.weights["head"]
        chosen = Output(self, self.classes_[(alike @ head).argmax()] if output is None else output)
        column = chosen.column(len(self.classes_))
        return Evidence(
            image=pixels[0],
            boxes=self.boxes(cells[0], pixels.shape[1:]),
            source_images=source_images,
            source_boxes=source_boxes,
            classes=self.classes_[self.owners],
            similarities=alike,
            weights=head[:, column],
            output=chosen.label(len(self.classes_)),
            scale="score",
            notes=(),
            rows_predicted=1,
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each prototype in its training image, with a column for each class."""
        from xaikit.plots.exemplars import parts

        return parts(ax, *self._projected(), self.classes_)

    def _projected(self) -> tuple[Array, Positions]:
        if self.source_images is None or self.source_boxes is None:
            raise ValueError("Before projection, the prototypes are not patches of any image.")
        return self.source_images, self.source_boxes


def similarity(squared_distances: Any) -> Any:
    """4.6 for a perfect match, falling towards 0."""
    return anp.log((squared_distances + 1) / (squared_distances + _EPSILON))


class Evidence(Result):
    """For each prototype, the box in `image` that is most like it, and the points that gives."""

    image: Array
    boxes: Positions
    source_images: Array
    source_boxes: Positions
    classes: Array
    similarities: Floats
    weights: Floats

    @property
    def points(self) -> Floats:
        """Similarity times weight. The points add up to the score."""
        return self.similarities * self.weights

    @property
    def title(self) -> str:
        return f"This looks like that: {self.points.sum():.1f} points for {self.output}"

    def to_frame(self) -> pd.DataFrame:
        """A line for each prototype, with those that matter most first."""
        table = {"class": self.classes, "similarity": self.similarities, "weight": self.weights}
        frame = pd.DataFrame({**table, "points": self.points}).rename_axis("prototype")
        return frame.sort_values("points", key=np.abs, ascending=False, kind="stable")

    def _shown(self) -> pd.DataFrame:
        return self.to_frame().query("weight != 0")

    def plot(self, ax: Axes | None = None, *, most: int = 4) -> Axes:
        """Draw the `most` largest terms: a patch of the image, above the prototype like it."""
        from xaikit.plots.exemplars import likenesses

        top = self._shown().head(whole_number(most, "most"))
        rest, k = self.points.sum() - top["points"].sum(), top.index.to_numpy()
        others = f" ({rest:z.1f} from others)" if len(top) < len(self._shown()) else ""
        title = f"{self.points.sum():.1f} points for {self.output}{others}"
        these, those = (self.image, self.boxes[k]), (self.source_images[k], self.source_boxes[k])
        return likenesses(ax, these, those, top, title)
