"""Whether the perturbed rows of a method are out-of-distribution points.

Each feature is cut into a few ranges. Two ranges of two features are an unlikely combination if
the table holds next to no rows with both, though chance alone would have put several there. This
names the feature to blame, which a distance could not, but it sees only dependence within a pair,
and needs about a hundred rows.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.grids import Grid, cut_points
from xaikit.core.ledger import Ledger
from xaikit.core.table import Table
from xaikit.core.types import Array, Positions
from xaikit.core.validation import listing

_MOST_ROWS = 2000
_MOST_RANGES = 10
_SEVERAL = 5
_NEXT_TO_NONE = 1 / 20
_WORTH_A_NOTE = 0.15


class Support:
    """The ranges in which a sample of the table's rows lie."""

    def __init__(self, table: Table) -> None:
        self.rows = table.sample(_MOST_ROWS, 0)
        self.columns = [c for c in table.take(self.rows).columns if c.kind != "other"]
        count = int(np.clip(np.sqrt(len(self.rows) / 8), 2, _MOST_RANGES))
        self._width = count + 1  # the last range is for blanks and for levels never seen
        self._place = {column.position: j for j, column in enumerate(self.columns)}
        self._cutters = [_cutter(column, count) for column in self.columns]
        self._ranges = np.full((len(self.columns), len(self.rows)), count)
        for ranges, cut, column in zip(self._ranges, self._cutters, self.columns, strict=True):
            ranges[~column.missing] = cut(column.present)

    def after_setting(self, grids: Sequence[Grid]) -> tuple[float, Hashable]:
        """As `_worst`, when each row takes a random value from each grid."""
        rng, moved = np.random.default_rng(0), {}
        for grid in grids:
            if (j := self._place.get(grid.column.position)) is not None:
                moved[j] = rng.choice(self._cutters[j](grid.values), len(self.rows))
        return self._worst(moved)

    def after_swapping(self, columns: list[Column], donors: Positions) -> tuple[float, Hashable]:
        """As `_worst`, when row i of the sample takes `columns` from its row `donors[i]`."""
        places = [self._place[c.position] for c in columns if c.position in self._place]
        return self._worst({j: self._ranges[j, donors] for j in places})

    def _worst(self, moved: Mapping[int, Positions]) -> tuple[float, Hashable]:
        """The largest share of rows that clash with one feature after a move, and that feature."""
        if not moved:
            return 0.0, None
        copies = self._ranges.copy()
        copies[list(moved)] = list(moved.values())
        clash = np.any([self._unlikely(j)[self._cells(copies, j)] for j in moved], axis=0)
        shares = clash.mean(axis=1)
        return float(shares.max()), self.columns[int(shares.argmax())].name

    def _cells(self, ranges: Positions, j: int) -> Positions:
        """For each feature k and row, one number for (k, its range of k, its range of j)."""
        features = np.arange(len(ranges))[:, None]
        return np.asarray((features * self._width + ranges) * self._width + ranges[j])

    def _unlikely(self, j: int) -> Array:
        shape = len(self.columns), self._width, self._width
        cells = self._cells(self._ranges, j).ravel()
        found = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
        by_chance = found.sum(2, keepdims=True) * found.sum(1, keepdims=True) / len(self.rows)
        return np.ravel((by_chance >= _SEVERAL) & (found <= _NEXT_TO_NONE * by_chance))


def _cutter(column: Column, count: int) -> Callable[[Array], Positions]:
    """Maps values to ranges 0 to `count` - 1: by quantile, or the commonest levels and the rest."""
    if not column.continuous:
        common = pd.Index(column.levels[np.argsort(-column.counts, kind="stable")[:count]])
        return lambda values: common.get_indexer(pd.Index(values, dtype=object)) % (count + 1)
    tops = column.levels if len(column.levels) <= count else cut_points(column.present, count)
    return lambda values: np.searchsorted(tops[:-1], values)


def note_grid_extrapolates(table: Table, grids: Sequence[Grid], notes: list[str]) -> None:
    """Warn if giving every row the values of the grids takes many far from the data."""
    for column, values in ((grid.column, grid.floats) for grid in grids if grid.column.continuous):
        low, high = np.fmin.reduce(column.floats), np.fmax.reduce(column.floats)
        if outside := int(((values < low) | (values > high)).sum()):
            notes.append(
                f"Far from the data: {outside} grid value(s) lie outside the range of "
                f"{column.name}, {column.span()}."
            )
    share, partner = Support(table).after_setting(grids)
    if share >= _WORTH_A_NOTE:
        names = " and ".join(str(grid.column.name) for grid in grids)
        notes.append(
            f"Far from the data: in about {share:.0%} of the perturbed rows, the new value of "
            f"{names} hardly ever occurs with the row's {partner}, so the model extrapolates "
            "there. ALE stays nearer to the real rows."
        )


def note_permutation_extrapolates(
    support: Support, groups: Mapping[Hashable, list[Column]], donors: Positions, run: Ledger
) -> None:
    """Warn of the features whose shuffle takes many rows far from the data."""
    found = {}
    for name, columns in groups.items():
        found[name] = support.after_swapping(columns, donors)
        run.advance(len(donors))
    worst = sorted(found, key=lambda name: -found[name][0])
    if far := [name for name in worst if found[name][0] >= _WORTH_A_NOTE]:
        share, partner = found[far[0]]
        run.notes.append(
            f"Far from the data: permuting {listing(far)} gives many out-of-distribution points. "
            f"In about {share:.0%} of the rows, the new {far[0]} hardly ever occurs with the "
            f"row's {partner}. Permute dependent features together with groups=, or "
            "conditionally with given=."
        )
