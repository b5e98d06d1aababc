"""Attributions: those of one row as a waterfall, and those of many rows as a beeswarm."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from xaikit.core.types import Array
from xaikit.plots.bars import list_names, list_size, signed_colours
from xaikit.plots.base import GREY, literal, zero
from xaikit.plots.layers import sole_axes
from xaikit.plots.margins import write

_COLUMNS = 80


def waterfall(
    ax: Axes | None, steps: "pd.Series[float]", base: float, value_label: str, most: int
) -> Axes:
    """Draw the steps from the top down, largest first; the smallest are merged beyond `most`."""
    steps = steps.sort_values(key=abs, ascending=False, kind="stable")
    if len(steps) > most:
        rest = steps.iloc[max(most - 1, 0) :]
        steps = pd.concat(
            [steps.iloc[: -len(rest)], pd.Series({f"{len(rest)} other features": rest.sum()})]
        )
    sizes = steps.to_numpy()
    stops = base + np.append(0, np.cumsum(sizes))
    names = ["base value", *steps.index, "prediction"]
    ax = sole_axes(ax, "waterfall", list_size(names))
    list_names(ax, names)
    ax.use_sticky_edges = False
    lines = np.arange(1, len(sizes) + 1)
    ax.barh(lines, sizes, height=0.65, left=stops[:-1], color=signed_colours(sizes))
    ax.vlines(stops, np.append(0, lines), np.append(lines, len(stops)), color=GREY, linewidth=0.8)
    ax.plot(stops[[0, -1]], [0, len(stops)], "ko", markersize=5)
    _write_numbers(ax, stops)
    ax.set_xmargin(0.16)
    if np.abs(stops).max() >= 1e4:  # long numbers would run into each other
        ax.locator_params(axis="x", nbins=4)
    ax.set_xlabel(literal(value_label, 60))
    return ax


def _write_numbers(ax: Axes, stops: Array) -> None:
    """Write each step's size at the end where it arrives, so that the eye can follow the walk."""
    sizes = np.diff(stops)
    digits = int(np.clip(2 - np.floor(np.log10(np.abs(sizes).max() or 1)), 0, 15))
    numbers = [(stops[0], stops[0], ""), *zip(sizes, stops[1:], "+" * len(sizes), strict=True)]
    for line, (number, x, sign) in enumerate([*numbers, (stops[-1], stops[-1], "")]):
        text = f"{number:{sign if round(number, digits) else ''}z,.{digits}f}".replace("-", "−")
        left = sign and number < 0
        if left and x - stops.min() < 0.025 * (len(text) - 4) * np.ptp(stops):
            x, left = x - number, False  # on the left it would take room from the bars
        write(ax, text, (x, line), -5 if left else 6)


def beeswarm(
    ax: Axes | None, values: pd.DataFrame, ranks: pd.DataFrame, value_label: str, most: int
) -> Axes:
    """Draw the `most` columns of `values` that are largest on average, coloured by `ranks`."""
    sizes = values.abs().mean().to_numpy()
    order = np.argsort(-sizes, kind="stable")[:most]
    ax = sole_axes(ax, "beeswarm", list_size(values.columns[order]))
    list_names(ax, values.columns[order], values.shape[1])
    x, colour = values.to_numpy()[:, order].T, ranks.to_numpy(dtype=float)[:, order].T
    width = (np.nanmax(x) - np.nanmin(x)) / _COLUMNS or 1
    y = np.array([line + _offsets(row, width) for line, row in enumerate(x)])
    shades = colormaps["plasma"].with_extremes(bad=GREY)
    known = np.isfinite(x)
    dots = ax.scatter(x[known], y[known], 9, colour[known], lw=0, cmap=shades, plotnonfinite=True)
    dots.set_clim(0, 1.12)
    bar = ax.figure.colorbar(dots, ax=ax, aspect=30, boundaries=np.linspace(0, 1, 65))
    bar.set_ticks([0, 1], labels=["low", "high"])
    grey = "\ngrey: missing or unordered" if np.isnan(colour[known]).any() else ""
    bar.set_label(f"feature value{grey}")
    zero(ax, upright=True).set_zorder(0)
    ax.set_xlabel(literal(value_label, 60))
    return ax


def _offsets(x: Array, width: float) -> Array:
    """Pile dots with nearly the same value above and below their line, in turn."""
    piles = pd.Series(np.nan_to_num(x // width))
    turn = piles.groupby(piles).cumcount().to_numpy()
    heights = (turn + 1) // 2 * np.where(turn % 2, 1, -1)
    return np.asarray(0.4 * heights / max(np.abs(heights).max(), 4))
