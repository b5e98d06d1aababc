"""Real examples side by side: sheets of captioned images, and a map of chosen rows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from xaikit.core.types import Array
from xaikit.plots.base import GREY, PALETTE, line_height, literal
from xaikit.plots.images import picture
from xaikit.plots.layers import legend, sole_axes
from xaikit.plots.margins import write

_PER_LINE, _MOST = 10, 60


def gallery(
    ax: Axes | None,
    groups: Mapping[str, tuple[Array, Array]],
    subject: tuple[Array, str] | None = None,
) -> Axes:
    """Draw each named group of images and captions on its own lines, with a `subject` beside."""
    lines = []
    for name, (images, captions) in groups.items():
        label = name if len(images) <= _MOST else f"{name} (first {_MOST})"
        for k in range(0, min(len(images), _MOST), _PER_LINE):
            lines.append(("" if k else label, images[k:][:_PER_LINE], captions[k:][:_PER_LINE]))
    width = max(len(images) for _, images, _ in lines)
    ax = _sheet(ax, width + (2.4 if subject else 0), len(lines), pitch=1.35, tile=4.6)
    for y, (_, images, captions) in enumerate(lines):
        for x, (image, caption) in enumerate(zip(images, captions, strict=True)):
            _tile(ax, image, x, 1.35 * y, literal(caption, 10))
    ax.set_yticks(1.35 * np.arange(len(lines)) + 0.46, [literal(line[0], 10) for line in lines])
    if subject:
        ax.set_xlim(-2.4, width)
        ax.yaxis.tick_right()
        caption = "\n".join(literal(line, 20) for line in subject[1].splitlines())
        _tile(ax, subject[0], -2.3, 0, caption, size=min(1.9, 1.35 * len(lines) - 0.6))
    return ax


def parts(ax: Axes | None, images: Array, boxes: Array, classes: Array) -> Axes:
    """Draw boxed images, equally many for each class in turn, with a column for each class."""
    each = len(images) // len(classes)
    ax = _sheet(ax, len(classes), each, pitch=1, tile=4.6)
    for k, (image, box) in enumerate(zip(images, boxes, strict=True)):
        _frame(_tile(ax, image, k // each, k % each), box, PALETTE[1])
    ax.xaxis.tick_top()
    ax.set_xticks(np.arange(len(classes)) + 0.46, [literal(name, 10) for name in classes])
    return ax


def likenesses(
    ax: Axes | None,
    these: tuple[Array, Array],
    those: tuple[Array, Array],
    terms: pd.DataFrame,
    title: str,
) -> Axes:
    """Draw one image with each of its boxes, above the boxed image that it is said to be like."""
    ax = _sheet(ax, max(len(terms), 1), 2, pitch=1.14, tile=9.4)
    for x, term in enumerate(terms.to_dict("records")):
        product = f"{term['similarity']:.2f} × {term['weight']:.2f} = {term['points']:.1f}"
        caption = f"{literal(term['class'], 18)}\n{product.replace('-', '−')}"
        _frame(_tile(ax, these[0], x, 0), these[1][x], PALETTE[0])
        _frame(_tile(ax, those[0][x], x, 1, caption), those[1][x], PALETTE[1])
    ax.set_yticks([0.46, 1.46], ["this", "looks like\nthat"])
    ax.set_title(literal(title, 70))
    ax.set_xlabel("similarity × weight = points", labelpad=0)
    return ax


def landmarks(ax: Axes | None, places: Array, captions: Array, n_prototypes: int) -> Axes:
    """Draw `places`: first the prototypes, then the criticisms, and then the uncaptioned rest."""
    ax, n = sole_axes(ax, "map of prototypes"), len(captions)
    x, y = places.T
    chosen, critical = slice(n_prototypes), slice(n_prototypes, n)
    ax.scatter(x[n:], y[n:], s=10, color=GREY, alpha=0.4, label="rows")
    ax.scatter(x[chosen], y[chosen], s=60, color=PALETTE[0], label="prototypes")
    if n > n_prototypes:
        ax.scatter(x[critical], y[critical], s=60, color=PALETTE[1], marker="X", label="criticisms")
    for caption, place in zip(captions, places[:n], strict=True):
        write(ax, literal(caption, 20), place, va="bottom")
    ax.set(xlabel="first principal component", ylabel="second principal component")
    legend(ax)
    return ax


def _sheet(ax: Axes | None, width: float, lines: int, pitch: float, tile: float) -> Axes:
    """Blank axes on which a tile is one unit wide, and y runs downwards.

    Lines of tiles are `pitch` units apart, and a unit is as long as `tile` lines of text are high.
    """
    size = line_height() * (tile * width + 6), line_height() * (tile * lines * pitch + 2.5)
    ax = sole_axes(ax, "sheet of images", size)
    ax.set(xlim=(0, width), ylim=(lines * pitch, 0), xticks=[], yticks=[], aspect="equal")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    return ax


def _tile(
    ax: Axes, image: Array, x: float, y: float, caption: str = "", size: float = 0.92
) -> Axes:
    ax.text(x + size / 2, y + size + 0.05, caption, ha="center", va="top")
    return picture(ax.inset_axes((x, y, size, size), transform=ax.transData), image)


def _frame(tile: Axes, box: Array, colour: str) -> None:
    top, left, bottom, right = box
    corner = (left - 0.5, top - 0.5)
    outline = Rectangle(corner, right - left, bottom - top, fill=False, color=colour, linewidth=2)
    tile.add_patch(outline).set(clip_on=False, zorder=3)
