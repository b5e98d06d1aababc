"""Pictures, with a number for each pixel or segment laid over them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from xaikit.core.types import Array
from xaikit.plots.base import PALETTE, axes, literal

# As in the bar plots, blue raises the prediction and orange lowers it. Zero is clear.
_STOPS = [(0.0, 1, 0.95), (0.5, 1, 0.0), (0.5, 0, 0.0), (1.0, 0, 0.95)]
_SIGNED = LinearSegmentedColormap.from_list(
    "signed", [(place, to_rgba(PALETTE[k], alpha)) for place, k, alpha in _STOPS]
)


def picture(ax: Axes | None, image: Array) -> Axes:
    """Draw an image. A grey one is drawn as dark ink on white."""
    ax = _bare(ax, image)
    ax.imshow(_for_display(image), interpolation="nearest")
    return ax


def overlay(ax: Axes | None, image: Array, values: Array, label: str | None) -> Axes:
    """Draw signed `values` over a pale copy of the image, with a colour bar if it has a `label`."""
    ax = _bare(ax, image)
    grey = _for_display(image).mean(axis=2)
    ax.imshow(0.6 + 0.4 * grey, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    # A few extreme pixels would leave all the others too faint to see.
    reach = float(np.quantile(np.abs(values), 0.995) or np.abs(values).max() or 1)
    tint = ax.imshow(values, cmap=_SIGNED, vmin=-reach, vmax=reach, interpolation="nearest")
    if label is not None:
        ax.figure.colorbar(tint, ax=ax, label=literal(label, 30), shrink=0.85)
    return ax


def segments(
    ax: Axes | None,
    image: Array,
    labels: Array,
    values: "pd.Series[float]",
    label: str,
    most: int | None,
    colorbar: bool,
) -> Axes:
    """Tint each segment by its value, or show in full only the `most` with the highest."""
    if most is None:
        by_pixel = values.to_numpy()[values.index.get_indexer(pd.Index(labels.ravel()))]
        ax = overlay(ax, image, by_pixel.reshape(labels.shape), label if colorbar else None)
        _outline(ax, labels, color="#555555", linewidth=0.5)
        return ax
    kept = np.isin(labels, values[values > 1e-9 * values.abs().max()].nlargest(most).index)
    ax, shown = _bare(ax, image), _for_display(image)
    ax.imshow(np.where(kept[..., None], shown, 0.8 + 0.2 * shown), interpolation="nearest")
    _outline(ax, kept, color=PALETTE[0], linewidth=1.5)
    return ax


def _bare(ax: Axes | None, image: Array) -> Axes:
    ax = axes(ax, size=(3.2 * min(image.shape[1] / image.shape[0], 2) + 1.3, 3.3))
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#BBBBBB")
    return ax


def _for_display(image: Array) -> Array:
    """Red, green and blue from 0 to 1, whatever the image's own range."""
    pixels = np.atleast_3d(image).astype(float)
    pixels = (pixels - pixels.min()) / (np.ptp(pixels) or 1)
    return pixels[..., :3] if pixels.shape[2] >= 3 else np.repeat(1 - pixels[..., :1], 3, axis=2)


def _outline(ax: Axes, labels: Array, **style: Any) -> None:
    """Draw along each edge between two pixels with different labels."""
    under = np.argwhere(labels[1:] != labels[:-1])[:, None, ::-1] + [[-0.5, 0.5], [0.5, 0.5]]
    beside = np.argwhere(labels[:, 1:] != labels[:, :-1])[:, None, ::-1] + [[0.5, -0.5], [0.5, 0.5]]
    ax.add_collection(LineCollection([*under, *beside], **style), autolim=False)
