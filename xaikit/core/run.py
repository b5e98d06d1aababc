"""The operations by which methods call a model. Each predicts in batches, within the budget."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from xaikit.core.batches import in_batches
from xaikit.core.column import Column, distinct
from xaikit.core.grids import Bins
from xaikit.core.ledger import Ledger
from xaikit.core.output import Output
from xaikit.core.table import Table
from xaikit.core.types import Array, Cells, Floats, Model, Positions, Scale

# What to compute from a batch in place of the explained output, with one line for each input.
# It may run in another process, so it must not write notes or change anything.
Call: TypeAlias = Callable[[Any], Any] | None
Values: TypeAlias = Mapping[Column, Cells]

_IN_FLOAT64, _IN_FLOAT32 = 1e-12, 2 * float(np.finfo(np.float32).eps)
_EXACT_IN_FLOAT32 = 2**24


class Run(Ledger):
    """One call of one method on a model. The model, as `output`, is never changed."""

    def __init__(self, model: Model, output: Any = None, scale: Scale = "probability") -> None:
        self.model, self.output = model, Output(model, output, scale)
        super().__init__(output, self.output.scale)

    def predict(
        self,
        table: Table,
        values: Values | None = None,
        *,
        rows: Positions | None = None,
        call: Call = None,
    ) -> Floats:
        """Predict the table's `rows`, by default all, with a new value for each in some columns."""
        chosen = np.arange(len(table)) if rows is None else rows

        def inputs(k: Positions) -> Any:
            return table.rows(chosen[k], _at(values or {}, k))

        return np.concatenate(list(self._answers(len(chosen), inputs, call)))

    def predict_at(self, table: Table, points: Values) -> Iterator[Floats]:
        """For each point in turn, the predictions when every row is given that point's values."""
        n, n_points = len(table), len(next(iter(points.values())))

        def inputs(k: Positions) -> Any:
            point, row = np.divmod(k, n)
            return table.rows(row, _at(points, point))

        pending = np.empty(0)
        for batch in self._answers(n_points * n, inputs, None):
            pending = np.concatenate([pending, batch])
            whole = len(pending) - len(pending) % n
            yield from pending[:whole].reshape(-1, n)
            pending = pending[whole:]

    def predict_at_edges(self, table: Table, *bins: Bins) -> Floats:
        """Each row moved to the lower and to the upper edge of its bin: 2 × rows.

        With the bins of two features, to each corner of its cell: 2 × 2 × rows.
        """
        rows = bins[0].rows
        shape = (*[2] * len(bins), len(rows))
        if len(rows) == 0:
            self.predict(table, rows=np.arange(1))  # a wrong model should fail here as anywhere

        def inputs(k: Positions) -> Any:
            *sides, i = np.unravel_index(k, shape)
            edges = zip(bins, sides, strict=True)
            return table.rows(
                rows[i], {b.edges.column: b.edges.cells[b.index[i] + side] for b, side in edges}
            )

        return self._array(shape, inputs)

    def predict_swapped(
        self,
        table: Table,
        columns: Sequence[Column],
        donors: Positions,
        unswapped: Floats,
        *,
        call: Call = None,
    ) -> Floats:
        """For each shuffle r, the predictions when row i takes `columns` from row `donors[r, i]`.

        A feature with few values gives a row the same one again and again, or its own back, whose
        prediction is in `unswapped`. Each pair of a row and a new value is predicted once.
        """
        n, (holder, value) = len(table), distinct(*columns)
        # Trees are quicker to call if rows with similar predictions follow each other.
        order = np.argsort(unswapped.reshape(n, -1)[:, -1])
        pairs, which = np.unique(np.argsort(order) * n + value[donors], return_inverse=True)
        rows, given = order[pairs // n], pairs % n
        answers, new = unswapped[rows], np.flatnonzero(given != value[rows])
        self.advance(donors.size - len(new))  # the predictions that were saved
        if len(new):
            swapped = {column: column.cells[holder[given[new]]] for column in columns}
            answers[new] = self.predict(table, swapped, rows=rows[new], call=call)
        return np.asarray(answers[which.reshape(donors.shape)])

    def predict_spliced(
        self,
        table: Table,
        rows: Positions,
        backgrounds: Positions,
        present: Array,
        player_of: Positions,
    ) -> Floats:
        """Predict rows that take the `present` players from one row and the rest from another.

        `present` is pairs × coalitions × players, and pair g joins `rows[g]` and `backgrounds[g]`
        of the table. `player_of` (pairs × columns) says to which player each column belongs.
        The predictions are pairs × coalitions.
        """
        shape = present.shape[:2]

        def inputs(k: Positions) -> Any:
            pair, coalition = np.divmod(k, shape[1])
            own = np.take_along_axis(present[pair, coalition], player_of[pair], axis=1)
            return table.mix(np.where(own, rows[pair, None], backgrounds[pair, None]))

        return self._array(shape, inputs)

    def predict_each(
        self, items: Array, show: Callable[[Any], Any] = np.array, *, call: Call = None
    ) -> Floats:
        """Predict the input that `show` makes of each item, such as the image for a mask."""
        return np.concatenate(list(self.batches(items, show, call=call)))

    def predict_distinct(self, masks: Array, show: Callable[[Array], Any]) -> Floats:
        """As `predict_each`, for masks that may come again and again. Each is predicted once."""
        keys = np.array([np.packbits(mask).tobytes() for mask in masks], dtype=object)
        which, _ = pd.factorize(keys)
        return self.predict_each(masks[np.unique(which, return_index=True)[1]], show)[which]

    def batches(
        self, items: Array, show: Callable[[Any], Any] = np.array, *, call: Call = None
    ) -> Iterator[Any]:
        """The answers of `predict_each` a batch at a time, for those too large to keep."""
        return self._answers(len(items), lambda k: show(items[k]), call)

    def column(self, width: int) -> int:
        """Which of the model's `width` outputs is explained. The result will name it."""
        self.chosen = self.output.label(width)
        return self.output.column(width)

    def pick(self, matrix: Floats) -> Floats:
        """The explained output among all of the model's answers, with any notes on it."""
        self.chosen = self.output.label(matrix.shape[1])
        self.notes += [note for note in self.output.notes_on(matrix) if note not in self.notes]
        return self.output.pick(matrix)

    def _array(self, shape: tuple[int, ...], inputs: Callable[[Positions], Any]) -> Floats:
        answers = self._answers(prod(shape), inputs, None)
        return np.concatenate([np.empty(0), *answers]).reshape(shape)

    def _answers(self, total: int, inputs: Callable[[Positions], Any], call: Call) -> Iterator[Any]:
        if call:
            return in_batches(self, total, inputs, call)
        self.output.check_gives_numbers()
        return map(self.pick, in_batches(self, total, inputs, self.output.matrix))


def _at(values: Values, k: Positions) -> Values:
    return {column: cells[k] for column, cells in values.items()}


def rounding_error(predictions: Floats) -> float:
    """The size below which a difference between averages of these predictions means nothing.

    Predictions that all fit in float32 were computed in it, unless they are small whole numbers.
    """
    some = predictions.flat[:: max(1, predictions.size // 10_007)]
    size = float(max(predictions.max(), -predictions.min()))
    with np.errstate(over="ignore"):
        fit = (some.astype(np.float32) == some).all()
    whole = size < _EXACT_IN_FLOAT32 and (some % 1 == 0).all()
    return size * (_IN_FLOAT32 if fit and not whole else _IN_FLOAT64)
