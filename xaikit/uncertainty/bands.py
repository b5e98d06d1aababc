"""An effect or importance with the band that its resamples give."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd

from xaikit.core.result import Result, takes_most
from xaikit.core.types import Axes, Floats
from xaikit.effects.results import Curve, Surface
from xaikit.importance.results import Importance

Estimate = Curve | Surface | Importance
Source = Literal["rows", "refit", "rows and refit"]
_VARIED = {
    "rows": "resampled rows, fixed model",
    "refit": "refitted models, fixed rows",
    "rows and refit": "refitted models, resampled rows",
}


class Band(Result):
    """`lower` and `upper` enclose the middle `level` of the `resamples`, value by value."""

    estimate: Estimate
    resamples: Floats
    level: float
    source: Source

    @property
    def values(self) -> Any:
        return self.estimate.values

    @property
    def lower(self) -> Any:
        return self._quantile((1 - self.level) / 2)

    @property
    def upper(self) -> Any:
        return self._quantile((1 + self.level) / 2)

    @property
    def std_error(self) -> Any:
        return self._like_values(np.nanstd(self.resamples, axis=0, ddof=1))

    def _quantile(self, share: float) -> Any:
        # On average, the k-th smallest of n draws has k / (n + 1) of their distribution below it.
        return self._like_values(np.nanquantile(self.resamples, share, axis=0, method="weibull"))

    def _like_values(self, numbers: Floats) -> Any:
        values = self.values
        return pd.Series(numbers, values.index) if isinstance(values, pd.Series) else numbers

    @property
    def _band(self) -> str:
        return f"{100 * self.level:g}% band: {_VARIED[self.source]}"

    @property
    def title(self) -> str:
        return f"{self.estimate.title}, with a {self._band}"

    def to_frame(self) -> pd.DataFrame:
        """One line for each grid value, pair of grid values, or feature."""
        parts = {"value": self.values, "lower": self.lower, "upper": self.upper}
        table = pd.DataFrame({name: np.ravel(part) for name, part in parts.items()})
        estimate = self.estimate
        if isinstance(estimate, Curve):
            return table.set_axis(pd.Index(estimate.grid, name=estimate.feature))
        if isinstance(estimate, Surface):
            grids = [pd.Index(grid) for grid in estimate.grids]
            return table.set_axis(pd.MultiIndex.from_product(grids, names=estimate.features))
        table.index = estimate.values.index
        return table.sort_values("value", ascending=False, kind="stable")

    @takes_most
    def plot(self, ax: Axes | None = None, *, max_features: int = 20, **style: Any) -> Axes:
        """Draw a curve in its band, `max_features` features, or a band's width."""
        from xaikit.plots import bars, curves, surfaces

        found, ends = self.estimate, (self.lower, self.upper)
        if isinstance(found, Surface):
            width = f"width of the {self._band}"
            return surfaces.surface(ax, found.axes, found.grids, ends[1] - ends[0], width)
        if isinstance(found, Curve):
            curve = found.axis, found.grid, found.values, found.value_label
            return curves.curve(ax, *curve, band=ends, band_label=self._band, **style)
        band = (*ends, self._band)
        return bars.bars(ax, found.values, found.value_label, most=max_features, band=band, **style)


def aligned(resampled: Estimate, estimate: Estimate) -> Floats:
    """A resample's values in the places of the estimate's; NaN where it did not reach."""
    if isinstance(estimate, Curve) and isinstance(resampled, Curve):
        if estimate.axis.numeric and not np.array_equal(resampled.grid, estimate.grid):
            at, grid = (estimate.axis.positions(curve.grid) for curve in (estimate, resampled))
            return np.asarray(np.interp(at, grid, resampled.values, left=np.nan, right=np.nan))
        if not estimate.axis.numeric:
            by_level = dict(zip(resampled.grid, resampled.values, strict=True))
            return np.array([by_level.get(level, np.nan) for level in estimate.grid])
    if (
        isinstance(estimate, Surface)
        and isinstance(resampled, Surface)
        and not all(map(np.array_equal, resampled.grids, estimate.grids))
    ):
        return resampled.to_frame().reindex_like(estimate.to_frame()).to_numpy(dtype=float)
    return np.asarray(resampled.values, dtype=float)
