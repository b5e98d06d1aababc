"""One number for each feature, or for each pair, as horizontal bars."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from xaikit.core.types import Array
from xaikit.plots.base import PALETTE, axes, line_height, literal, short, zero
from xaikit.plots.layers import Layer, add, common_label, layers, legend, next_colour, sole_axes
from xaikit.plots.margins import write

_KIND = "bar plot"


@dataclass(eq=False, kw_only=True)
class _Bars(Layer):
    """One result's `table` by name, and the names that it asks to have `shown`.

    With a `band_label`, a value is a dot on a bar from `lower` to `upper`. Without one, it is
    a bar from `origin`, with whiskers of `error`.
    """

    table: pd.DataFrame
    shown: list[Any]
    origin: float = 0
    band_label: str | None = None
    signed: bool = False
    dot_style: dict[str, Any] = field(default_factory=dict)
    artists: list[Any] = field(default_factory=list)


def bars(
    ax: Axes | None,
    values: "pd.Series[float]",
    value_label: str,
    *,
    most: int,
    errors: "pd.Series[float] | None" = None,
    origin: float = 0,
    things: str = "features",
    label: str | None = None,
    color: Any = None,
    band: tuple["pd.Series[float]", "pd.Series[float]", str] | None = None,
    **dot_style: Any,
) -> Axes:
    """Draw the `most` values that are farthest from `origin`, the largest on top.

    With a `band` of lower ends, upper ends and a label, draw the highest values as dots on it.
    """
    if most < 1:
        raise ValueError(f"A plot must show at least one bar, not {most}.")
    if dot_style and not band:
        raise TypeError(f"A bar plot takes label= and color=, but not {next(iter(dot_style))}=.")
    ends = {"lower": band[0], "upper": band[1]} if band else {}
    table = _by_name(value=values, error=errors, **ends)
    sizes = table["value"] if band else (table["value"] - origin).abs()
    shown = list(sizes.sort_values(ascending=False, kind="stable").index[:most])
    layer = _Bars(_KIND, value_label, "", label, color, table=table, shown=shown, origin=origin)
    layer.band_label, layer.dot_style = band[2] if band else None, dot_style
    return _draw(ax, layer, things)


def recipes(
    ax: Axes | None, steps: list[list[str]], lengths: Array, outcomes: Array, title: str
) -> Axes:
    """Draw a bar of each length, named by its steps and their outcome."""
    changes = ["\n".join(literal(step, 48) for step in some) or "no change" for some in steps]
    labels = [f"{text}\ngives {short(p)}" for text, p in zip(changes, outcomes, strict=True)]
    lines = sum(label.count("\n") + 2 for label in labels)
    ax = sole_axes(ax, "plot of counterfactuals", (7.2, line_height() * (1.2 * lines + 7)))
    ax.barh(np.arange(len(labels)), lengths, height=0.4, color=PALETTE[0])
    for line, length in enumerate(lengths):
        write(ax, short(length), (length, line))
    ax.set_yticks(np.arange(len(labels)), labels)
    ax.set(ylim=(max(len(labels), 1) - 0.5, -0.5), xlabel="distance from the row", xmargin=0.5)
    ax.set_title(literal(title if labels else "No counterfactual was found", 70), loc="right")
    ax.grid(False, axis="y")
    return ax


def signed_colours(values: Array) -> list[str]:
    """Blue for what raises the prediction, and orange for what lowers it."""
    return [PALETTE[1] if value < 0 else PALETTE[0] for value in values]


def list_size(names: Iterable[object]) -> tuple[float, float]:
    """The size of a figure that has a line for each name."""
    heights = [literal(name, 36).count("\n") + 1 for name in names]
    return 6.8, line_height() * (max([1.6, *heights]) * len(heights) + 6.5)


def list_names(ax: Axes, names: Iterable[object], total: int = 0, things: str = "features") -> None:
    """Give each name a line, from the top down, and say so if they are fewer than `total`."""
    labels = [literal(name, 36) for name in names]
    ax.set_yticks(np.arange(len(labels)), labels)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.grid(False, axis="y")
    ax.set_ylabel(f"showing {len(labels)}\nof {total:,} {things}" if len(labels) < total else "")


def _by_name(**columns: Any) -> pd.DataFrame:
    """The numbers by name and occurrence, since two names may print alike."""
    names = pd.Series([str(name) for name in columns["value"].index], dtype=object)
    numbers = {key: np.asarray(part, float) for key, part in columns.items() if part is not None}
    return pd.DataFrame(
        numbers, pd.MultiIndex.from_arrays([names, names.groupby(names).cumcount()])
    )


def _draw(ax: Axes | None, new: _Bars, things: str) -> Axes:
    """Add a result, and draw all results on the axes afresh, with one line for each name."""
    ax = axes(ax, list_size(name for name, _ in new.shown))
    if new.colour is None:
        new.colour, new.signed = next_colour(ax), new.name is None
    add(ax, new, shares_with=[_KIND])
    results = [layer for layer in layers(ax) if isinstance(layer, _Bars)]
    keys = list(dict.fromkeys(key for result in results for key in result.shown))
    total = len({key for result in results for key in result.table.index})
    list_names(ax, [name for name, _ in keys], total, things)
    height = (0.65 if len(results) == 1 else 0.84) / len(results)
    for k, result in enumerate(results):
        for artist in result.artists:
            artist.remove()
        result.signed &= len(results) == 1  # among several results, a colour names the result
        lines = [line for line, key in enumerate(keys) if key in result.table.index]
        table = result.table.loc[[keys[line] for line in lines]]
        y = np.array(lines) + (k - (len(results) - 1) / 2) * height
        if result.band_label is None:
            _draw_bars(ax, result, table, y, height, numbered=len(results) == 1)
        else:
            look = {"color": result.colour, "alpha": 0.35, "label": result.band_label}
            band = ax.hlines(y, table["lower"], table["upper"], lw=9 / len(results), **look)
            [dots] = ax.plot(table["value"].to_numpy(), y, "o", color=result.colour, markersize=5)
            dots.set(**result.dot_style)
            result.parts, result.artists = [(dots, "")], [band, dots]
        result.artists.append(zero(ax, result.origin, upright=True))
    ax.set_xlabel(literal(common_label(result.value_label for result in results), 60))
    if ax.get_xscale() == "linear":  # ticks in steps of 0.025 are long enough to touch
        ax.locator_params(axis="x", steps=[1, 2, 5, 10])
    legend(ax, above=True)
    return ax


def _draw_bars(
    ax: Axes, result: _Bars, table: pd.DataFrame, y: Array, height: float, numbered: bool
) -> None:
    lengths = table["value"].to_numpy() - result.origin
    errors = table["error"].to_numpy() if "error" in table else None
    colour = signed_colours(lengths) if result.signed else result.colour
    drawn = ax.barh(
        y, lengths, height, result.origin, xerr=errors, color=colour, error_kw={"linewidth": 1}
    )
    result.parts = [(drawn, "")]
    result.artists = [drawn] if drawn.errorbar is None else [drawn, drawn.errorbar]
    # Beside one long bar the short ones vanish, so each gets its number if there is room.
    reach = np.nan_to_num(lengths) + (0 if errors is None else np.nan_to_num(errors))
    for line, value, end in zip(y, table["value"], np.maximum(reach, 0), strict=True):
        if numbered or np.isnan(value):
            write(ax, "undefined" if np.isnan(value) else short(value), (result.origin + end, line))
            result.artists.append(ax.texts[-1])
    ax.set_xmargin(0.16)
