"""The results of the effect methods: curves over one feature, and surfaces over two."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from xaikit.core.result import Axis, Frozen, Result
from xaikit.core.types import Array, Axes, Feature, Floats, Positions


class Curve(Result):
    """An effect with `values[k]` at `grid[k]`."""

    value_name: ClassVar[str]

    method_name: str
    axis: Axis
    grid: Array
    values: Floats

    @property
    def feature(self) -> Feature:
        return self.axis.name

    @property
    def title(self) -> str:
        return f"{self.method_name} of {self.axis.label}"

    @property
    def value_label(self) -> str:
        return f"{self.value_name} {self.quantity}"

    def to_frame(self) -> pd.DataFrame:
        index = pd.Index(self.grid, name=self.feature)
        return pd.DataFrame({"value": self.values}, index=index, copy=True)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the effect; `style` takes matplotlib's `label`, `color` and so on."""
        from xaikit.plots.curves import curve

        return curve(ax, self.axis, self.grid, self.values, self.value_label, **style)


class PartialDependence(Curve):
    """The mean prediction at each grid value; `missing` is that for a missing value, or None."""

    value_name = "average"

    missing: float | None

    def _summary(self) -> str:
        missing = "" if self.missing is None else f" With the value missing: {self.missing:.4g}."
        return super()._summary() + missing

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        return super().plot(ax, missing=self.missing, **style)


class IndividualCurves(Curve):
    """`curves[i]` belongs to row `rows[i]` of X, and `values` is the mean of the curves."""

    curves: Floats
    rows: Positions
    heterogeneity: Floats
    centered: bool
    derivative: bool

    @property
    def value_label(self) -> str:
        if self.derivative:
            return f"slope of {self.quantity}"
        return f"centred {self.quantity}" if self.centered else self.quantity

    def to_frame(self) -> pd.DataFrame:
        index, columns = pd.Index(self.rows, name="row"), pd.Index(self.grid, name=self.feature)
        return pd.DataFrame(self.curves, index=index, columns=columns, copy=True)

    def plot(self, ax: Axes | None = None, *, max_curves: int = 100, **style: Any) -> Axes:
        """Draw up to `max_curves` of the curves, and over them the mean of all."""
        from xaikit.plots.curves import bundle

        lines = self.grid, self.curves, self.values
        return bundle(ax, self.axis, *lines, self.value_label, max_curves, **style)


class AccumulatedEffect(Curve):
    """The centred effect at each bin edge or level; `counts` are the rows in each bin or level."""

    value_name = "effect on"

    counts: Array

    def to_frame(self) -> pd.DataFrame:
        """One line for each level, or for each edge, with the count of the bin that ends there."""
        return super().to_frame().assign(count=self._at_edges(self.counts, first=0))

    def _at_edges(self, per_bin: Array, first: float) -> Array:
        return per_bin if len(per_bin) == len(self.grid) else np.insert(per_bin, 0, first)

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        return super().plot(ax, zero_line=True, **style)


class DifferentialEffect(AccumulatedEffect):
    """`values` and `std_error` at each edge; `slopes`, and their `heterogeneity`, in each bin."""

    std_error: Floats
    slopes: Floats
    heterogeneity: Floats

    def to_frame(self) -> pd.DataFrame:
        """One line for each edge, with the figures of the bin that ends there."""
        slope, spread = (self._at_edges(v, first=np.nan) for v in (self.slopes, self.heterogeneity))
        return (
            super().to_frame().assign(std_error=self.std_error, slope=slope, heterogeneity=spread)
        )

    def plot(self, ax: Axes | None = None, *, band: bool = True, **style: Any) -> Axes:
        """Draw the effect, with a band of two standard errors unless `band` is False."""
        if band:
            ends = self.values - 2 * self.std_error, self.values + 2 * self.std_error
            style |= {"band": ends, "band_label": "± 2 standard errors"}
        return super().plot(ax, **style)

    def plot_slopes(self, ax: Axes | None = None) -> Axes:
        """Draw each bin's mean slope, and how far the rows' slopes spread around it."""
        from xaikit.plots.curves import steps

        label = f"slope of {self.quantity}"
        return steps(ax, self.axis, self.grid, self.slopes, self.heterogeneity, label)


class Surface(Result):
    """An effect with `values[i][j]` at `grids[0][i]` and `grids[1][j]`."""

    method_name: str
    axes: tuple[Axis, Axis]
    grids: tuple[Array, Array]
    values: Floats

    @property
    def features(self) -> tuple[Feature, Feature]:
        return self.axes[0].name, self.axes[1].name

    @property
    def title(self) -> str:
        return f"{self.method_name} of {self.axes[0].label} and {self.axes[1].label}"

    def to_frame(self) -> pd.DataFrame:
        index, columns = (
            pd.Index(grid, name=name) for grid, name in zip(self.grids, self.features, strict=True)
        )
        return pd.DataFrame(self.values, index=index, columns=columns, copy=True)

    def plot(self, ax: Axes | None = None) -> Axes:
        from xaikit.plots.surfaces import surface

        return surface(ax, self.axes, self.grids, self.values, f"average {self.quantity}")


class AccumulatedEffect2D(Surface):
    """The pure interaction at each corner of the cells; `counts` are the rows in each cell."""

    counts: Array

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the surface, with the cells that hold no rows greyed out."""
        from xaikit.plots.surfaces import signed_surface

        label = f"interaction effect on {self.quantity}"
        return signed_surface(ax, self.axes, self.grids, self.values, label, self.counts == 0)


@dataclass(frozen=True)
class Split:
    """A split of the rows that meet `within`, at a `threshold` or into `levels` and the rest.

    `gain` is the share of the whole table's squared heterogeneity that the split removes.
    """

    feature: Feature
    threshold: Any
    levels: tuple[Any, ...] | None
    gain: float
    within: str


class Region(Frozen):
    """The `rows` of X (positions) that meet `rule`, with their PDP and what is left of spread."""

    rule: str
    rows: Positions
    grid: Array
    values: Floats
    heterogeneity: Floats


class RegionalEffects(Result):
    """The `splits`, root first, and the `regions` that they leave."""

    axis: Axis
    splits: tuple[Split, ...]
    regions: tuple[Region, ...]

    @property
    def title(self) -> str:
        gain = sum(split.gain for split in self.splits)
        return (
            f"Regional effects of {self.axis.label}: "
            f"the splits explain {gain:.0%} of the squared heterogeneity"
        )

    def to_frame(self) -> pd.DataFrame:
        """Each region's number of rows, the range of its PDP, and its heterogeneity as an RMS."""
        lines = [
            (len(r.rows), np.ptp(r.values), np.sqrt(np.mean(r.heterogeneity**2)))
            for r in self.regions
        ]
        rules = pd.Index([region.rule for region in self.regions], name="rule")
        return pd.DataFrame(lines, rules, ["rows", "range", "heterogeneity"])

    def plot(self, ax: Axes | None = None, *, band: bool = True) -> Axes:
        """Draw each region's PDP, within a band of its heterogeneity unless `band` is False."""
        from xaikit.plots.curves import regions

        curves = {r.rule: (r.values, r.heterogeneity if band else None) for r in self.regions}
        labels = f"average {self.quantity}", "± heterogeneity of shape"
        return regions(ax, self.axis, self.regions[0].grid, curves, *labels)
