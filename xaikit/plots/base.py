"""Colours, labels and axes that all plots share."""

import textwrap
from datetime import UTC
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from xaikit.core.result import Axis
from xaikit.core.types import Array

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#8C8C8C"
_FEW_LEVELS, _MOST_LEVELS = 8, 60


def axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The given axes, or those of a new figure."""
    return ax if ax is not None else plt.subplots(figsize=size, layout="constrained")[1]


def literal(text: object, width: int = 45) -> str:
    """A user's text as typed: wrapped if it is long, and with no dollar sign read as maths."""
    return textwrap.fill(str(text), width, break_on_hyphens=False).replace("$", r"\$")


def short(value: float) -> str:
    """A number to about three figures."""
    text = f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:z.3g}"
    return text.replace("-", "−")


def line_height() -> float:
    """The height of a line of text in inches. Figures make room for the text, never the reverse."""
    return float(plt.rcParams["font.size"]) * 1.2 / 72


def room(feature: Axis, grid: Array, side: Literal["x", "y"] = "x") -> float:
    """The width or height of a figure in which the names of a feature's levels do not overlap."""
    usual = float(plt.rcParams["figure.figsize"][side == "y"])
    levels = 0 if feature.numeric else min(len(grid), _MOST_LEVELS)
    return max(usual, line_height() * (levels + (12 if side == "x" else 5)))


def place(
    ax: Axes,
    feature: Axis,
    grid: Array,
    side: Literal["x", "y"] = "x",
    rug_colour: str = "black",
) -> Array:
    """Label one side of `ax` for a feature, and return where along it the grid values go."""
    axis = ax.xaxis if side == "x" else ax.yaxis
    grid, marks, knee = along(feature, grid), np.array(feature.rug), None
    if has_dates(feature):
        mark_dates(axis, feature)
        marks = _date_numbers(marks)
    elif feature.numeric:
        knee = _tail_knee(marks, grid)
    if knee:
        (ax.set_xscale if side == "x" else ax.set_yscale)("symlog", linthresh=knee)
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    label_feature(ax, feature.label, side)
    if feature.numeric:
        if not knee and grid.dtype.kind in "iu":
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        _rug(ax, marks, side, rug_colour)
        return grid.astype(float)
    # matplotlib keeps each level in its place, so effects with different orders can share axes.
    many = len(set(grid)) > _FEW_LEVELS
    names = _level_names(grid, 60 if many else 24)
    axis.update_units(names)  # type: ignore[no-untyped-call]
    if side == "x" and len(set(names)) * max(map(len, names)) > 45:
        ax.tick_params(axis="x", labelrotation=90 if many else 30)
        if not many:
            plt.setp(ax.get_xticklabels(), ha="right", rotation_mode="anchor")
    return np.asarray(axis.convert_units(names))  # type: ignore[no-untyped-call]


def has_dates(feature: Axis) -> bool:
    return feature.time_line is not None and feature.time_line.dates


def along(feature: Axis, values: Array) -> Array:
    """The values, with dates and durations as numbers on an axis."""
    numbers = feature.positions(values) if feature.time_line else values
    return _date_numbers(numbers) if has_dates(feature) else numbers


def _date_numbers(days: Array) -> Array:
    """Days since 1970 as matplotlib counts dates, whose first day is a setting."""
    return np.asarray(days + dates.date2num(np.datetime64("1970-01-01")))  # type: ignore[no-untyped-call]


def mark_dates(axis: XAxis | YAxis, feature: Axis) -> None:
    """Give an axis the ticks of a calendar, in the feature's time zone."""
    zone = (feature.time_line and feature.time_line.zone) or UTC
    axis.axis_date(zone)
    locator = _DateTicks(zone, minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    axis.set_major_locator(locator)
    axis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))  # type: ignore[no-untyped-call]


class _DateTicks(dates.AutoDateLocator):
    """No more ticks than fit. The roundest date stays, since its label gives the year or day."""

    def __call__(self) -> Any:
        ticks = super().__call__()  # type: ignore[no-untyped-call]
        step = -(-len(ticks) // max(2, self.axis.get_tick_space() * 5 // 6)) or 1  # type: ignore[union-attr]
        fields = [day.timetuple()[5:0:-1] for day in dates.num2date(ticks, self.tz)]  # type: ignore[no-untyped-call]
        return ticks[fields.index(min(fields)) % step :: step] if fields else ticks


def label_feature(ax: Axes, label: str, side: Literal["x", "y"] = "x") -> None:
    axis = ax.xaxis if side == "x" else ax.yaxis
    scale = ", on a log scale" if axis.get_scale() == "symlog" else ""
    axis.set_label_text(literal(label + scale, 60 if side == "x" else 40))


def zero(ax: Axes, at: float = 0, *, upright: bool = False) -> Any:
    """A thin line from which values are measured."""
    return (ax.axvline if upright else ax.axhline)(at, color=GREY, linewidth=0.8, zorder=1)


def _level_names(grid: Array, width: int) -> Array:
    """Levels that print alike, such as "a" and "a ", are quoted, or they would share a place."""
    names = [literal(level, width) for level in grid]
    if len(set(names)) < len(set(grid)):
        names = [literal(repr(level), width) for level in grid.tolist()]
    return np.array(names)


def _tail_knee(marks: Array, grid: Array) -> float | None:
    """If a long tail would squeeze nine rows in ten into a sliver: where a log scale begins."""
    values = np.unique(grid[np.isfinite(grid.astype(float))].astype(float))
    if len(values) < _FEW_LEVELS or not np.any(marks):
        return None
    low, high = np.quantile(marks, [0.05, 0.95])
    # A grid that is evenly spread was chosen by the caller, and is not crowded.
    crowded = np.mean((low <= values) & (values <= high)) > 0.5
    if not crowded or high - low > np.ptp(values) / 10:
        return None
    sizes = np.abs(marks)
    knee = 10 ** np.floor(np.log10(np.quantile(sizes[sizes > 0], 0.1)))
    return float(knee) if np.abs(values).max() > 10 * sizes[sizes > 0].min() else None


def _rug(ax: Axes, marks: Array, side: Literal["x", "y"], colour: str) -> None:
    """Mark where the rows are; a value that many rows share gets a taller mark."""
    values, counts = np.unique(marks, return_counts=True)
    heights = 0.012 + 0.04 * counts / counts.max(initial=4)
    draw = ax.vlines if side == "x" else ax.hlines
    transform = ax.get_xaxis_transform() if side == "x" else ax.get_yaxis_transform()
    limits = ax.dataLim.frozen(), ax.ignore_existing_data_limits
    draw(values, 0, heights, transform=transform, color=colour, alpha=0.5, lw=0.9, zorder=3)
    # The rug marks what is in view; it must not widen the view.
    ax.dataLim.set(limits[0])
    ax.ignore_existing_data_limits = limits[1]
