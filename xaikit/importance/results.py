"""The results of the importance methods."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from xaikit.core.ledger import Ledger
from xaikit.core.result import Result, takes_most
from xaikit.core.types import Axes, Floats

KINDS = ("difference", "ratio")


class Importance(Result):
    """One number for each feature. Without a loss, it is the energy of the effect curve."""

    values: pd.Series[float]
    method: str

    @property
    def title(self) -> str:
        return f"Energy of each feature's {self.method.upper()} curve"

    @property
    def value_label(self) -> str:
        return f"mean squared effect on {self.quantity}"

    def to_frame(self) -> pd.DataFrame:
        """One line for each feature, the most important first."""
        return self.values.sort_values(ascending=False, kind="stable").to_frame("value")

    @takes_most
    def plot(self, ax: Axes | None = None, *, max_features: int = 20, **style: Any) -> Axes:
        """Draw the `max_features` largest, with whiskers for the spread that the table gives."""
        from xaikit.plots.bars import bars

        return bars(
            ax, self.values, self.value_label, most=max_features, **self._bar_options(), **style
        )

    def _bar_options(self) -> dict[str, Any]:
        return {}


class LossImportance(Importance):
    """How much `loss` worsens from its `baseline` without each feature.

    `values` is a mean over runs, such as shuffles or folds. `std` is the standard deviation of the
    runs, and `std_error` is that divided by the square root of their number.
    """

    std: pd.Series[float]
    std_error: pd.Series[float]
    baseline: float
    loss: str
    kind: str

    _spread = "std"  # the field that the table and the whiskers show

    @classmethod
    def of(cls, runs: pd.DataFrame, **fields: Any) -> Self:
        """Summarise a table with a line for each run and a column for each feature."""
        return cls(values=runs.mean(), std=runs.std(), std_error=runs.sem(), **fields)

    @property
    def title(self) -> str:
        return f"{self.method.capitalize()} importance"

    @property
    def _measure(self) -> str:
        return f"rise in {self.loss}" if self.kind == "difference" else f"ratio of {self.loss}"

    @property
    def value_label(self) -> str:
        return f"{self._measure} ({self.method})"

    def _summary(self) -> str:
        return (
            f"The {self._measure}, which is {self.baseline:.4g} with all features; "
            f"{self.rows_predicted:,} rows predicted."
        )

    def to_frame(self) -> pd.DataFrame:
        """One line for each feature, the most important first."""
        return super().to_frame().assign(**{self._spread: getattr(self, self._spread)})

    def _bar_options(self) -> dict[str, Any]:
        return {"errors": getattr(self, self._spread), "origin": 1 if self.kind == "ratio" else 0}


def compare_losses(
    run: Ledger,
    without: Mapping[Hashable, Any],
    baseline: Floats,
    loss: str,
    kind: str,
    method: str,
) -> LossImportance:
    """Set each feature's losses, one for each run, against the losses with all features."""
    run.note_sample_is_outside("std and std_error")
    losses = pd.DataFrame(dict(without))
    if kind == "difference":
        scores = losses.sub(baseline, axis=0)
    elif (baseline > 0).all():
        scores = losses.div(baseline, axis=0)
    else:
        scores = losses * np.nan
        run.notes.append(
            'The ratio is undefined, as the original loss is not above zero. Use kind="difference".'
        )
    return LossImportance.of(
        scores, baseline=float(baseline.mean()), loss=loss, kind=kind, method=method, **run.report()
    )
