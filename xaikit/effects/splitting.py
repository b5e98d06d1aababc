"""The split of some rows by one feature that makes their curves most alike on each side."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from xaikit.core.column import Column
from xaikit.core.conditions import cut_conditions
from xaikit.core.grids import Grid
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Floats, Positions
from xaikit.core.validation import listing, whole_number
from xaikit.effects.levels import MAX_LEVELS

_ALL_SUBSETS_UP_TO = 10
# Trying one column takes about as long as so many predictions for each row.
_PREDICTIONS_A_TRY = 4


@dataclass(frozen=True)
class Cut:
    """`drop` is the fall in summed squared deviations; `left` marks the rows on one side."""

    drop: float
    column: Column
    left: Array
    conditions: tuple[str, str]
    threshold: Any = None
    levels: tuple[Any, ...] | None = None


class SplitSearch:
    """Tries splits of the `rows`, a sample of `table`, by columns other than that of `grid`."""

    def __init__(
        self,
        run: Run,
        table: Table,
        rows: Table,
        grid: Grid,
        split_on: Any,
        min_rows: int | None,
        max_depth: int,
    ) -> None:
        self._columns = _splitters(table.select(split_on), grid.column, run.notes)
        self._rows, self._in_table = rows, np.searchsorted(table.origin, rows.origin)
        n = round(rows.row_weights.sum())
        self._min_rows = -(-n // 20) if min_rows is None else whole_number(min_rows, "min_rows")
        self._run = run
        run.expect(
            (len(grid.cells) + _PREDICTIONS_A_TRY * len(self._columns) * max_depth) * len(rows)
        )

    def best_cut(self, curves: Floats, part: Positions) -> Cut | None:
        """The best split of the rows at the positions `part`, if there is any."""
        deviations, weights = curves[part], self._rows.row_weights[part]
        deviations -= self._rows.mean(deviations, part)
        cuts, rows = [], self._in_table[part]
        for column in self._columns:
            cuts.append(_best_cut_by(column, rows, deviations, weights, self._min_rows))
            self._run.advance(_PREDICTIONS_A_TRY * len(part))
        return max(filter(None, cuts), key=lambda cut: cut.drop, default=None)


def _splitters(columns: list[Column], explained: Column, notes: list[str]) -> list[Column]:
    others = [column for column in columns if column is not explained]
    # With a level for nearly every row, as in an id, any curves could be told apart.
    usable = [
        c
        for c in others
        if c.continuous or (c.kind == "categorical" and len(c.levels) <= MAX_LEVELS)
    ]
    if skipped := [column.name for column in others if column not in usable]:
        notes.append(
            f"Not split on {listing(skipped)}: not numbers, times or up to {MAX_LEVELS} levels."
        )
    return usable


def _best_cut_by(
    column: Column, rows: Positions, deviations: Floats, weights: Floats, min_rows: int
) -> Cut | None:
    # Rows with one value always stay together, so only each value's count and sum matter.
    codes, group, sizes = np.unique(column.codes[rows], return_inverse=True, return_counts=True)
    if len(codes) < 2:
        return None
    by_value, counts = np.argsort(group, kind="stable"), np.bincount(group, weights)
    sums = deviations[by_value]
    if column.weights is not None:
        sums *= weights[by_value, None]
    if len(codes) < len(rows):  # otherwise there is nothing to add, and this step is slow
        sums = np.add.reduceat(sums, np.cumsum(sizes) - sizes)
    best_drop, best_side = 0.0, None
    for order in _orders(column, codes, sums, counts):
        drops = fast_drops(sums[order[:-1]], counts[order[:-1]], counts.sum(), min_rows)
        if drops.max() > best_drop:
            best_drop, best_side = float(drops.max()), order[: drops.argmax() + 1]
    if best_side is None:
        return None
    on_left = np.isin(np.arange(len(codes)), best_side)
    describe = _numeric if column.continuous else _categorical
    on_left, words = describe(column, codes, on_left)
    return Cut(best_drop, column, on_left[group], **words)


def fast_drops(sums: Floats, counts: Array, n: float, min_rows: int) -> Floats:
    """Q(R) - Q(left) - Q(right) for a cut of `n` rows after each value. It overwrites `sums`.

    `counts` are the rows with each value, and `sums` add up their deviations from the region's
    mean curve. With s for the sum on the left, the drop is |s|² (1 / n_left + 1 / n_right).
    """
    s, n_left = np.cumsum(sums, axis=0, out=sums), np.cumsum(counts)
    n_right = n - n_left
    drops = np.einsum("ij,ij->i", s, s) * (1 / n_left + 1 / n_right)
    return np.where(np.minimum(n_left, n_right) < min_rows, 0, drops)


def _orders(column: Column, codes: Positions, sums: Floats, counts: Array) -> Iterator[Positions]:
    """Orders of the values in which every first part is a split worth trying."""
    k = np.arange(len(codes))
    if column.continuous:
        if codes[0] < 0:  # missing values may go with the high values, or with the low
            yield np.roll(k, -1)
        yield k
    elif len(k) <= _ALL_SUBSETS_UP_TO:
        for subset in range(1, 2 ** (len(k) - 1)):
            yield np.argsort(-(subset >> k & 1), kind="stable")
    else:  # along the direction in which the levels' mean curves differ most
        yield np.argsort(np.linalg.svd(sums / counts[:, None], full_matrices=False)[0][:, 0])


def _numeric(column: Column, codes: Positions, left: Array) -> tuple[Array, dict[str, Any]]:
    known = codes >= 0
    left = left if left[known].any() else ~left
    values, last = column.levels[codes[known]], int(left[known].sum()) - 1
    values = values if column.time_line else values.astype(float)
    side: Literal["left", "right"] = "left" if left[0] else "right"
    conditions = cut_conditions(column.title, values, last, None if known.all() else side)
    threshold = values[last] if column.time_line else float(values[last : last + 2].mean())
    return left, {"conditions": conditions, "threshold": threshold}


def _categorical(column: Column, codes: Positions, left: Array) -> tuple[Array, dict[str, Any]]:
    left = left if 2 * left.sum() <= len(left) else ~left
    names = [*column.levels.tolist(), None]  # code -1, a missing value, picks the None
    ours, others = ([names[code] for code in codes[side]] for side in (left, ~left))
    first, second = (
        " or ".join("missing" if level is None else str(level) for level in levels)
        for levels in (ours, others)
    )
    rest = f"is {second}" if len(others) <= max(len(ours), 3) else f"is not {first}"
    conditions = f"{column.title} is {first}", f"{column.title} {rest}"
    return left, {"conditions": conditions, "levels": tuple(ours)}
