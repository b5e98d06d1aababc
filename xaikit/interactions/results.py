"""The results of the interaction methods: a number for each pair of features."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.result import Result, takes_most
from xaikit.core.types import Axes


class HStatistic(Result):
    """H² for each pair and for each feature against the rest, and the sizes behind them."""

    pairwise: pd.DataFrame
    overall: pd.Series[float]
    pairwise_unnormalized: pd.DataFrame
    overall_unnormalized: pd.Series[float]

    title = "H-statistic of each pair"

    def to_frame(self) -> pd.DataFrame:
        """One line for each pair, the largest interaction first."""
        pairs = {"h2": by_pair(self.pairwise), "unnormalized": by_pair(self.pairwise_unnormalized)}
        return pd.DataFrame(pairs).sort_values("unnormalized", ascending=False, kind="stable")

    @takes_most
    def plot(
        self,
        ax: Axes | None = None,
        *,
        overall: bool = False,
        normalized: bool = True,
        max_features: int = 10,
        **style: Any,
    ) -> Axes:
        """Draw the `max_features` strongest pairs, or with `overall` features."""
        from xaikit.plots.bars import bars

        if overall:
            values = self.overall if normalized else self.overall_unnormalized
        else:
            values = by_pair(self.pairwise if normalized else self.pairwise_unnormalized)
        measure = "H²" if normalized else "RMS interaction"
        against, things = (" with the rest", "features") if overall else ("", "pairs")
        label = f"{measure}{against}, in the {self.quantity}"
        return bars(ax, values, label, most=max_features, things=things, **style)


class GreenwellIndex(Result):
    """The index of each pair, and each feature's `importance`, in the units of the prediction."""

    pairwise: pd.DataFrame
    importance: pd.Series[float]

    title = "Greenwell's interaction index of each pair"

    def to_frame(self) -> pd.DataFrame:
        """One line for each pair, the largest interaction first."""
        return by_pair(self.pairwise).sort_values(ascending=False, kind="stable").to_frame("value")

    @takes_most
    def plot(self, ax: Axes | None = None, *, max_features: int = 10, **style: Any) -> Axes:
        """Draw the `max_features` strongest pairs."""
        from xaikit.plots.bars import bars

        label = f"Greenwell's index, in the {self.quantity}"
        return bars(ax, by_pair(self.pairwise), label, most=max_features, things="pairs", **style)


def symmetric(columns: Sequence[Column], values: Any) -> pd.DataFrame:
    """Features × features with a zero diagonal, from values in the order of `combinations`."""
    matrix = np.zeros((len(columns), len(columns)))
    matrix[np.triu_indices(len(columns), k=1)] = values
    names = pd.Index([column.name for column in columns])
    return pd.DataFrame(matrix + matrix.T, names, names)


def by_pair(matrix: pd.DataFrame) -> pd.Series[float]:
    """Each pair once, named "a × b"."""
    i, j = np.triu_indices(len(matrix), k=1)
    names = [f"{a} × {b}" for a, b in zip(matrix.index[i], matrix.index[j], strict=True)]
    return pd.Series(matrix.to_numpy()[i, j], pd.Index(names, name="pair"))
