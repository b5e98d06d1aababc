"""An image cut into segments, any of which can be painted over."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from xaikit.core.pytorch import channels_last
from xaikit.core.result import Result
from xaikit.core.types import Array
from xaikit.core.validation import whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SEGMENTS = 30
# Superpixels of a larger image are found on a reduced copy.
_MOST_PIXELS = 1_000_000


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


class OfSegments(Result):
    """A result with a value for each label in `segments`, which has the size of `image`."""

    _value_name: ClassVar[str]

    values: "pd.Series[float]"
    image: Array
    segments: Array

    def plot(
        self, ax: "Axes | None" = None, *, most: int | None = None, colorbar: bool = True
    ) -> "Axes":
        """Tint each segment by its value; or with `most`, show only so many of the highest."""
        from xaikit.plots.images import segments

        label = f"{self._value_name} for the {self.quantity}"
        return segments(ax, self.image, self.segments, self.values, label, most, colorbar)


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
