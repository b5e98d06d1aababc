"""One number for each row, against the row's value of a feature."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from xaikit.core.result import Axis
from xaikit.core.types import Array
from xaikit.plots import base
from xaikit.plots.base import GREY, PALETTE, literal, place
from xaikit.plots.curves import add_effect, feature_axes, label_effects
from xaikit.plots.layers import layers

_MARKERS = "o^sDv"


def dependence(
    ax: Axes | None,
    feature: Axis,
    cells: "pd.Categorical[Any]",
    values: Array,
    value_label: str,
    colour_by: "tuple[Axis, pd.Categorical[Any]] | None",
    label: str | None = None,
) -> Axes:
    """Draw `values` against a feature's `cells`, coloured by the cells of another feature."""
    levels, missing = cells.categories.to_numpy(), cells.codes < 0
    ax = feature_axes(ax, feature, levels)
    if colour_by is not None and any(not layer.parts for layer in layers(ax)):
        raise ValueError("Two plots with color= cannot share axes. Give each its own axes.")
    layer = add_effect(ax, feature, value_label, label)
    places = place(ax, feature, levels) if len(levels) else np.zeros(1)
    edge = _edge(ax, places, feature.numeric)
    x = np.append(places, edge)[cells.codes]
    if not feature.numeric:
        x = x + np.random.default_rng(0).uniform(-0.2, 0.2, len(x))
    title = None
    if colour_by is None:
        layer.parts.append((ax.scatter(x, values, s=18, lw=0, color=layer.colour, alpha=0.8), ""))
    elif colour_by[0].numeric and len(colour_by[1].categories) > len(_MARKERS):
        _by_number(ax, x, values, *colour_by)
    else:
        _by_level(ax, x, values, colour_by[1])
        title = literal(colour_by[0].label, 30)
    if missing.any():
        _mark_missing(ax, edge, places.min(), rotation=90 if feature.numeric else 0)
    base.zero(ax)
    return label_effects(ax, title=title)


def _edge(ax: Axes, places: Array, numeric: bool) -> float:
    """Where rows with a missing value go: left of all others, on whatever scale the axis has."""
    scale = ax.xaxis.get_transform()
    low, high = scale.transform(np.array([places.min(), places.max()]))
    gap = (0.1 * (high - low) if numeric else 0) or 1
    return float(scale.inverted().transform(np.array([low - gap]))[0])


def _mark_missing(ax: Axes, edge: float, first: float, rotation: int) -> None:
    """Part the rows with a missing value from the others, so that no tick gives them a value."""
    border, right = (edge + first) / 2, ax.get_xlim()[1]
    ax.set_xticks([tick for tick in ax.get_xticks() if border < tick <= right])
    ax.set_xticks([edge], ["missing"], minor=True, rotation=rotation)
    ax.axvline(border, color=GREY, linewidth=0.8, linestyle=":")


def _by_number(ax: Axes, x: Array, y: Array, feature: Axis, cells: "pd.Categorical[Any]") -> None:
    shades = np.append(base.along(feature, cells.categories.to_numpy()), np.nan)[cells.codes]
    shades = shades.astype(float)
    colours = colormaps["viridis"].with_extremes(bad=GREY)
    dots = ax.scatter(x, y, c=shades, s=16, lw=0, cmap=colours, plotnonfinite=True)
    grey = " (grey: missing)" if np.isnan(shades).any() else ""
    bar = ax.figure.colorbar(dots, ax=ax, label=literal(feature.label + grey, 36))
    if base.has_dates(feature):
        base.mark_dates(bar.ax.yaxis, feature)


def _by_level(ax: Axes, x: Array, y: Array, cells: "pd.Categorical[Any]") -> None:
    """Give the most frequent levels a colour each, in their own order and then the missing."""
    names = [f"{level:g}" if isinstance(level, float) else level for level in cells.categories]
    if all(isinstance(name, pd.Timestamp) for name in names):
        names = list(pd.Index(names).astype(str))  # no time of day, if it is midnight in all
    names, codes = [*names, "missing"], np.where(cells.codes < 0, len(names), cells.codes)
    frequent = pd.Series(codes).value_counts().index[: len(_MARKERS)].sort_values()
    for code, colour, marker in zip(frequent, PALETTE, _MARKERS, strict=False):
        rows, name = codes == code, f" {literal(names[code], 24)}"
        ax.scatter(x[rows], y[rows], s=18, lw=0, color=colour, marker=marker, alpha=0.8, label=name)
    if (rest := ~np.isin(codes, frequent)).any():
        ax.scatter(x[rest], y[rest], s=18, lw=0, color=GREY, label=" other levels")
