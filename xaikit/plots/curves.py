"""Effects of one feature: a line over numbers, dots over levels."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D

from xaikit.core.result import Axis
from xaikit.core.types import Array
from xaikit.plots import base
from xaikit.plots.base import GREY, PALETTE, axes, literal, place, room, zero
from xaikit.plots.layers import Layer, add, common_label, layers, legend, next_colour, sole_axes


def feature_axes(ax: Axes | None, feature: Axis, grid: Array) -> Axes:
    """The given axes, or new ones that are wide enough for the feature."""
    return axes(ax, (room(feature, grid), plt.rcParams["figure.figsize"][1]))


def add_effect(
    ax: Axes, feature: Axis, value_label: str, name: str | None = None, colour: Any = None
) -> Layer:
    """Record a result that is drawn along a feature, in the next colour unless it has one."""
    kind = f"plot over {_measure(feature)}"
    colour = next_colour(ax) if colour is None else colour
    layer = Layer(kind, value_label, feature.label, name, colour)
    add(ax, layer, shares_with=[kind])
    return layer


def _measure(feature: Axis) -> str:
    if feature.time_line is None:
        return "numbers" if feature.numeric else "levels"
    return "dates" if base.has_dates(feature) else str(feature.time_line.unit)


def label_effects(ax: Axes, **legend_options: Any) -> Axes:
    """Label both sides and the legend for all the results that are drawn along a feature."""
    base.label_feature(ax, "; ".join(dict.fromkeys(layer.feature_label for layer in layers(ax))))
    ax.set_ylabel(literal(common_label(layer.value_label for layer in layers(ax)), 36))
    legend(ax, **legend_options)
    return ax


def curve(
    ax: Axes | None,
    feature: Axis,
    grid: Array,
    values: Array,
    value_label: str,
    *,
    missing: float | None = None,
    zero_line: bool = False,
    band: tuple[Array, Array] | None = None,
    band_label: str = "",
    **style: Any,
) -> Axes:
    """Draw `values` over `grid` between the ends of a `band`, and `missing` as a dotted level."""
    ax, style = feature_axes(ax, feature, grid), normalize_kwargs(style, Line2D)
    layer = add_effect(ax, feature, value_label, style.pop("label", None), style.pop("color", None))
    x = place(ax, feature, grid)
    order = np.argsort(x)
    look: dict[str, Any] = {"color": layer.colour, "linewidth": 2}
    if not feature.numeric:
        look |= {"linestyle": "none", "marker": "o", "markersize": 8}
        ax.set_xmargin(0.5 / max(len(x) - 1, 1))
    elif len(x) <= 12:
        look |= {"marker": "o", "markersize": 4}
    [line] = ax.plot(x[order], values[order], **look | style)
    layer.parts.append((line, ""))
    if band is not None:
        shade, width = (ax.fill_between, 0) if feature.numeric else (ax.vlines, 9)
        low, high, name = band[0][order], band[1][order], "" if layer.name else band_label
        shade(x[order], low, high, color=layer.colour, alpha=0.22, lw=width, label=name)
    if zero_line:
        zero(ax)
    if missing is not None:
        layer.parts.append((ax.axhline(missing, color=layer.colour, linestyle=":"), "if missing"))
    return label_effects(ax)


def bundle(
    ax: Axes | None,
    feature: Axis,
    grid: Array,
    curves: Array,
    average: Array,
    value_label: str,
    max_curves: int,
    **style: Any,
) -> Axes:
    """Draw some of the rows of `curves` faintly, and the `average` of all of them boldly."""
    if max_curves < 1:
        raise ValueError(f"max_curves must be at least 1, not {max_curves}.")
    alone = ax is None or not layers(ax)
    look: dict[str, Any] = {"color": PALETTE[0] if alone else None, "zorder": 3}
    look |= normalize_kwargs(style, Line2D)
    ax = curve(ax, feature, grid, average, value_label, **look)
    layer, mean = layers(ax)[-1], ax.lines[-1]
    x = np.asarray(mean.get_xdata())
    order = np.argsort(grid) if feature.numeric else np.argsort(place(ax, feature, grid))
    # Evenly spaced rows could fall in step with a cycle in the table, such as the hours.
    shown = np.random.default_rng(0).permutation(len(curves))[:max_curves]
    alpha = float(np.clip(3 / np.sqrt(len(shown)), 0.05, 0.7))
    colour = PALETTE[5] if alone else layer.colour
    lines = ax.plot(x, curves[shown][:, order].T, color=colour, linewidth=0.7, alpha=alpha)
    some = f"{len(shown):,} of " if len(shown) < len(curves) else ""
    layer.parts = [(mean, "average"), (lines[0], f"{some}{len(curves):,} rows")]
    return label_effects(ax)


def steps(
    ax: Axes | None, feature: Axis, edges: Array, means: Array, spreads: Array, label: str
) -> Axes:
    """Draw one level for each bin, in a box that reaches `spreads` above and below it."""
    ax = axes(ax)
    layer = add_effect(ax, feature, label)
    ax.use_sticky_edges = False
    x = place(ax, feature, edges)
    x = x if len(x) > 1 else x[[0, 0]]
    box: dict[str, Any] = {"color": layer.colour, "alpha": 0.25, "edgecolor": "white"}
    box |= {"align": "edge", "label": "± heterogeneity"}
    ax.bar(x[:-1], 2 * spreads, np.diff(x), means - spreads, **box)
    levels = ax.hlines(means, x[:-1], x[1:], color=layer.colour, linewidth=2)
    layer.parts.append((levels, "mean in the bin"))
    zero(ax)
    return label_effects(ax)


def regions(
    ax: Axes | None,
    feature: Axis,
    grid: Array,
    curves: Mapping[str, tuple[Array, Array | None]],
    value_label: str,
    band_label: str,
) -> Axes:
    """Draw several named curves, each within its own band, under a legend of their names."""
    ax = axes(
        ax, size=(max(6.8, room(feature, grid)), 3.6 + 1.4 * base.line_height() * len(curves))
    )
    for name, (values, margin) in curves.items():
        # matplotlib leaves a label that starts with an underscore out of the legend.
        band = None if margin is None else (values - margin, values + margin)
        curve(ax, feature, grid, values, value_label, band=band, label=f" {literal(name, 70)}")
    if any(margin is not None for _, margin in curves.values()):
        ax.fill_between([], [], color=GREY, alpha=0.3, lw=0, label=f" {band_label}")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0)
    return ax


def stages(ax: Axes | None, table: pd.DataFrame, value_label: str) -> Axes:
    """Draw a line for each column of `table`, through the stages in its index."""
    ax = sole_axes(ax, "plot of stages")
    for (name, values), colour, marker in zip(table.items(), cycle(PALETTE), cycle("os^Dv")):
        ax.plot([*table.index], [*values], color=colour, marker=marker, label=literal(name))
    zero(ax)
    ax.set(xlabel=literal(table.index.name), ylabel=literal(value_label, 30))
    if sum(len(stage) for stage in table.index) > 30:  # as the layers of a PyTorch module are
        ax.set_xticks(range(len(table)), [*map(literal, table.index)], rotation=30, ha="right")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax
