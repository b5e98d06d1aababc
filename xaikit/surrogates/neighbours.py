"""The samples that LIME draws for the rows of a table, and the features it describes them by."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xaikit.core.batches import chunks
from xaikit.core.column import Column, cells_of
from xaikit.core.progress import part_of
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Cells, Floats, Positions
from xaikit.core.validation import whole_number

# The least share of samples that agree with the row on a feature, however rare its value.
MIN_SHARE = 0.05
_FEW_VALUES = 4
_REMEMBERED = 4


class Samples(NamedTuple):
    """What the surrogate sees, and what the model says. The first `n` are for fitting."""

    z: Array
    y: Floats
    squared_distances: Floats
    n: int


def n_fresh(n_samples: int) -> int:
    """How many more samples are drawn, to score a fit on what it has not seen."""
    return max(whole_number(n_samples, "n_samples", minimum=10) // 5, 50)


class Neighbours:
    """Gives each row's samples in turn, and collects the rows' `meanings` and `predictions`.

    All rows share one sample, which is predicted once. A row changes only some of it.
    """

    def __init__(
        self,
        run: Run,
        X: Table,
        rows: Any,
        n_samples: int,
        discretize: bool,
        around_row: bool,
        random_state: int | None,
    ) -> None:
        self._run, self._n, self._around_row = run, n_samples, around_row
        self.table, self.index = X.extended(rows)
        size, rng = n_fresh(n_samples) + n_samples, np.random.default_rng(random_state)
        cost = len(self.index) + size * (len(self.index) if around_row else 1)
        run.afford(cost, "a smaller n_samples=, fewer rows to explain")
        run.note_sample_is_outside("std_error")
        # Fitting a row's samples is quicker than predicting them, but is done for each row.
        fitting = size * len(self.index) / 4
        run.expect(cost + fitting)
        self.advance = part_of(run.expect(fitting), 1 / len(self.index))
        columns = zip(self.table.columns, X.columns, strict=True)
        self._samplers = [Sampler(column, data, size, discretize, rng) for column, data in columns]
        self._shared, self._rows = np.full(size, np.nan), np.arange(len(X), len(self.table))
        self.meanings: list[list[str]] = []
        self.predictions = np.empty(len(self.index))

    def __iter__(self) -> Iterator[Samples]:
        for part in chunks(len(self._rows), len(self._shared) * len(self._samplers)):
            rows, notes = self._rows[part], self._run.notes
            draws = [[s.draw(row, self._around_row, notes) for s in self._samplers] for row in rows]
            self.predictions[part], predicted = self._predict(rows, draws)
            for features, y in zip(draws, predicted, strict=True):
                self.meanings.append([draw.meaning for draw in features])
                z = np.array([draw.z for draw in features], dtype=float).T
                yield Samples(z, y, np.sum([draw.gap for draw in features], 0, float), self._n)

    def _predict(self, rows: Positions, draws: list[list["Draw"]]) -> tuple[Floats, Floats]:
        """Of the rows and of their samples, all at once: each call of a model has a fixed cost."""
        changed = np.array([np.any([draw.changed for draw in own], axis=0) for own in draws])
        unknown = np.isnan(self._shared) & ~changed.all(axis=0)
        cells = {}
        for j, sampler in enumerate(self._samplers):
            shared = sampler.column.cells[np.append(rows, sampler.sources[unknown])]
            new = [own[j].cells[k] for own, k in zip(draws, changed, strict=True) if k.any()]
            cells[sampler.column] = _joined([shared, *new])
        ends = np.cumsum([len(rows), unknown.sum(), changed.sum()])
        answers = self._run.predict(self.table, cells, rows=np.zeros(ends[-1], dtype=np.intp))
        of_rows, self._shared[unknown], of_changed = np.split(answers, ends[:-1])
        y = np.tile(self._shared, (len(rows), 1))
        y[changed] = of_changed
        return of_rows, y


def _joined(parts: list[Cells]) -> Cells:
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return cells_of(pd.concat(map(pd.Series, parts)))


@dataclass(frozen=True)
class Draw:
    """One feature in the samples: its `cells`, what the surrogate sees, and its squared `gap`.

    `changed` marks the samples that are not those drawn for every row.
    """

    cells: Cells
    z: Array
    gap: Array
    changed: Array
    meaning: str


class Sampler:
    """Draws one feature, independently of the others, from its `data` in X.

    `column` holds those cells, and below them the cells of the rows to explain.
    """

    def __init__(
        self, column: Column, data: Column, size: int, discretize: bool, rng: np.random.Generator
    ) -> None:
        self.column = column
        known = np.flatnonzero(~data.missing)
        x = column.floats[known] if column.continuous else np.empty(0)
        weights = data.present_weights
        if column.numeric and np.isinf(column.floats).any():
            raise ValueError(f"{column.name!r} holds infinite values. Replace them with NaN.")
        self._distinct = np.count_nonzero(np.diff(np.sort(x))) + 1
        self.per_unit = not discretize and len(x) > 0
        varies = self.per_unit and self._distinct > 1
        self._spread = np.cov(x, aweights=weights, ddof=0) ** 0.5 if varies else 1.0
        binned = discretize and self._distinct > _FEW_VALUES
        self._edges = _quartiles(x, weights) if binned else None
        pool = known if self.per_unit else np.arange(len(data.cells))
        self.sources = _drawn(pool, weights if self.per_unit else data.weights, size, rng)
        self._chance, self._noise = rng.random(size), rng.normal(size=size)
        self._by_bin: dict[int, Draw] = {}

    @cached_property
    def _bins(self) -> Array:
        if self._edges is None:
            return self.column.identities
        above = (self.column.floats > self._edges[:, None]).sum(axis=0)
        return np.where(self.column.missing, -1, above).astype(np.int8)

    def draw(self, row: int, around_row: bool, notes: list[str]) -> Draw:
        if self.per_unit and not self.column.missing[row]:
            return self._numbers(row, around_row)
        key = int(self._bins[row])
        draw = self._by_bin.get(key) or self._matches(row, around_row, notes)
        # Rows in one bin get the same samples, unless some were given the row's own value.
        if not draw.changed.any() and len(self._by_bin) < _REMEMBERED:
            self._by_bin[key] = draw
        return draw

    def _numbers(self, row: int, around_row: bool) -> Draw:
        column = self.column
        moved = around_row and self._distinct > 2 and column.numeric  # no flag or date is blurred
        cells, x = column.cells[self.sources], column.floats[self.sources]
        if moved:
            cells = column.fractional(column.floats[row] + self._spread * self._noise)
            x = np.asarray(cells, dtype=float)
        gap = ((x - column.floats[row]) / self._spread) ** 2
        unit = column.time_line.unit.removesuffix("s") if column.time_line else "unit"
        return Draw(cells, x, gap, np.full(len(x), moved), f"{column.label}, per {unit}")

    def _matches(self, row: int, around_row: bool, notes: list[str]) -> Draw:
        """Whether each sample is in the row's bin or level."""
        share = float(np.mean(self._bins[self.sources] == self._bins[row]))
        least = 0.5 if around_row else MIN_SHARE
        changed = self._chance * (1 - share) < least - share
        sources = np.where(changed, row, self.sources)
        same = self._bins[sources] == self._bins[row]
        if changed.any() and not around_row:
            notes.append(
                f"A rare value of {self.column.name} was put in {least:.0%} of the samples."
            )
        if same.all():
            notes.append(f"{self.column.name} never varies in the samples, and gets weight 0.")
        return Draw(self.column.cells[sources], same, ~same, changed, self._meaning(row))

    def _meaning(self, row: int) -> str:
        name, edges, k = self.column.title, self._edges, self._bins[row]
        if edges is None or k < 0:
            return f"{name} = {self.column.show(row)}"
        ends = [self._edge_text(edge) for edge in edges]
        if k == len(ends):
            return f"{name} > {ends[-1]}"
        return f"{ends[k - 1]} < {name} ≤ {ends[k]}" if k else f"{name} ≤ {ends[0]}"

    def _edge_text(self, edge: float) -> str:
        """A number itself; for times, the last one that is not beyond the edge."""
        if self.column.numeric:
            return f"{edge:.6g}"
        x = self.column.floats
        return self.column.show(int(np.where(x <= edge, x, -np.inf).argmax()))


def _drawn(rows: Array, weights: Floats | None, size: int, rng: np.random.Generator) -> Array:
    """Random rows. Whole-number weights draw just as repeated rows would."""
    if weights is None or (weights % 1).any():
        return rng.choice(rows, size, p=None if weights is None else weights / weights.sum())
    copies = rng.integers(int(weights.sum()), size=size)
    return rows[np.searchsorted(weights.cumsum(), copies, side="right")]


def _quartiles(x: Floats, weights: Floats | None) -> Floats:
    """Edges between bins. If a quartile is the maximum, that gets its own bin."""
    if weights is None:
        ranks, ordered = np.arange(len(x), dtype=float), np.sort(x)
    else:  # each value holds from the first to the last rank of its copies
        order, whole = np.argsort(x), not (weights % 1).any()
        ends = weights[order].cumsum()
        ranks, ordered = np.ravel([ends - weights[order], ends - whole], "F"), x[order].repeat(2)
    edges = np.interp(np.array([0.25, 0.5, 0.75]) * ranks[-1], ranks, ordered)
    return np.unique(np.where(edges < x.max(), edges, x[x < x.max()].max()))
