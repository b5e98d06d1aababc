"""Shapley values of predictions, and the four usual pictures of them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.column import ranks
from xaikit.core.result import Axis, Result, takes_most
from xaikit.core.table import Table
from xaikit.core.types import Axes, Feature, Floats
from xaikit.core.validation import closest, position
from xaikit.shapley.removal import MarginalRemoval


class ShapleyValues(Result):
    """Each line of `values` leads from `base` to the prediction for that one of `rows`."""

    values: pd.DataFrame
    std_error: pd.DataFrame
    base: float
    predictions: Floats
    method: str
    rows: pd.DataFrame

    @classmethod
    def of(
        cls, removal: MarginalRemoval, method: str, values: Floats, errors: Floats, base: float
    ) -> ShapleyValues:
        """Label the values and standard errors of the rows that `removal` explains."""
        if errors.any():
            removal.run.notes.append(_about_errors(removal, errors))
        players = pd.Index(list(removal.players))
        rows = removal.table.data[removal.n :]
        return cls(
            values=pd.DataFrame(values, removal.index, players, copy=False),
            std_error=pd.DataFrame(errors, removal.index, players, copy=False),
            base=base,
            predictions=removal.predictions[removal.n :],
            method=method,
            rows=pd.DataFrame(rows, copy=False).set_axis(removal.index),
            **removal.run.report(),
        )

    def __getitem__(self, rows: Any) -> ShapleyValues:
        """The values of some rows: a position, a slice, a list of positions, or flags."""
        key = rows if isinstance(rows, slice) else np.asarray(rows)
        if isinstance(key, np.ndarray) and (key.dtype.kind not in "biu" or key.ndim > 1):
            raise TypeError(
                f"Choose rows by position or by flags, not {rows!r}. For a feature, use .values."
            )
        kept = np.atleast_1d(np.arange(len(self.predictions))[key])
        if len(kept) == 0:
            raise ValueError("No row was chosen.")
        frames = {name: getattr(self, name).iloc[kept] for name in ("values", "std_error", "rows")}
        return replace(self, predictions=self.predictions[kept], **frames)

    def to_shap(self) -> Any:
        """The same numbers as a ``shap.Explanation``, for shap's plots. It needs that package."""
        import shap

        return shap.Explanation(
            self.values.to_numpy(copy=True),
            base_values=np.full(len(self.predictions), self.base),
            data=self.rows.reindex(columns=self.values.columns).to_numpy(copy=True),
            feature_names=[str(name) for name in self.values.columns],
        )

    @property
    def title(self) -> str:
        return f"Shapley values ({self.method})"

    def _summary(self) -> str:
        return f"{super()._summary()} The base value is {self.base:.6g}."

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()

    def _shown(self) -> pd.DataFrame:
        if len(self.predictions) > 1:
            return self.values
        table = pd.DataFrame({"value": self.values.iloc[0], "std_error": self.std_error.iloc[0]})
        table = table.set_axis(self._labels(0)).sort_values("value", key=abs, ascending=False)
        return table if table["std_error"].any() else table[["value"]]

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Draw a waterfall for one row, and a beeswarm for more."""
        draw = self.plot_waterfall if len(self.predictions) == 1 else self.plot_beeswarm
        return draw(ax, **options)

    @takes_most
    def plot_waterfall(
        self, ax: Axes | None = None, *, row: int = 0, max_features: int = 12
    ) -> Axes:
        """Walk from the base value to the prediction of the row at position `row`."""
        from xaikit.plots.attributions import waterfall

        row = position(row, "row", len(self.predictions))
        steps = self.values.iloc[row].set_axis(self._labels(row))
        return waterfall(ax, steps, self.base, self.quantity, max_features)

    @takes_most
    def plot_beeswarm(self, ax: Axes | None = None, *, max_features: int = 15) -> Axes:
        """Draw a dot for each row and feature, coloured by the feature's value."""
        from xaikit.plots.attributions import beeswarm

        shades = pd.DataFrame({column.name: ranks(column) for column in Table(self.rows).columns})
        shades = shades.reindex(columns=self.values.columns)
        return beeswarm(
            ax, self.values, shades, f"Shapley value for the {self.quantity}", max_features
        )

    @takes_most
    def plot_bar(self, ax: Axes | None = None, *, max_features: int = 15, **style: Any) -> Axes:
        """Draw each feature's mean absolute value, a measure of its importance."""
        from xaikit.plots.bars import bars

        label = f"mean |Shapley value| for the {self.quantity}"
        return bars(ax, self.values.abs().mean(), label, most=max_features, **style)

    def plot_dependence(
        self,
        feature: Feature,
        ax: Axes | None = None,
        *,
        color: Feature | None = None,
        label: str | None = None,
    ) -> Axes:
        """Draw a feature's Shapley value against its own value, coloured by another feature."""
        from xaikit.plots.dependence import dependence

        table, values = Table(self.rows), self.values
        if feature not in values.columns or feature not in table.names:
            alone = [name for name in values.columns if name in table.names]
            raise ValueError(
                f"{feature!r} is no single feature here. Try {closest(feature, alone)}."
            )
        column, other = table.column(feature), None if color is None else table.column(color)
        return dependence(
            ax,
            Axis.of(column),
            column.for_axis(),
            values[feature].to_numpy(),
            f"Shapley value for the {self.quantity}",
            None if other is None else (Axis.of(other), other.for_axis()),
            label,
        )

    def _labels(self, row: int) -> list[str]:
        shown = {column.name: column.show(row) for column in Table(self.rows).columns}
        return [f"{name} = {shown[name]}" if name in shown else str(name) for name in self.values]


def _about_errors(removal: MarginalRemoval, errors: Floats) -> str:
    largest = f"The largest standard error is {errors.max():.2g}"
    if removal.share == 1:
        return f"{largest}."
    if removal.n == 1:
        return "A sample of one background row gives no standard errors."
    _, of_base = removal.mean(removal.predictions[: removal.n])
    return (
        f"{largest}, with the sampling of the background included. "
        f"That of the base value is {of_base:.2g}."
    )
