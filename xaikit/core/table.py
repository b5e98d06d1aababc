"""A data frame or an array behind one interface, so that no method has to ask which it is."""

from collections.abc import Hashable, Mapping
from copy import copy
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core import polars
from xaikit.core.column import Column, cells_of
from xaikit.core.types import Array, Cells, Data, Feature, Floats, Positions
from xaikit.core.validation import closest, listing, whole_number


class Table:
    """The user's rows. Nothing here writes to them: whatever leaves is a copy.

    A row counts as often as its `weights` say, so one of weight 0 is left out. `origin` holds
    each row's position among the `n_given` rows of the user's X. `data` is a pandas frame or an
    array, while `rows` and `mix` give the user's own kind of table, for the model.
    """

    def __init__(self, X: Data, sample_weight: Any = None) -> None:
        self._hold(X)
        self.origin, self.n_given = np.arange(len(X)), len(X)
        self.weights = None if sample_weight is None else _checked_weights(sample_weight, len(X))
        if self.weights is not None and not self.weights.all():
            self._keep(np.flatnonzero(self.weights))
        self.columns = self._columns()
        self.names = [column.name for column in self.columns]

    def _hold(self, X: Data) -> None:
        self._polars: Any = X if polars.is_polars(X) else None
        self.data = _checked(polars.readable(X))

    def _keep(self, positions: Positions) -> None:
        self._hold(self.rows(positions))
        self.origin = self.origin[positions]
        self.weights = None if self.weights is None else self.weights[positions]

    def _columns(self) -> list[Column]:
        if not isinstance(self.data, pd.DataFrame):
            arrays = enumerate(self.data.T)
            return [Column(j, j, x, f"feature {j}", weights=self.weights) for j, x in arrays]
        units = self.data.attrs.get("units", {})
        return [
            Column(name, j, cells_of(series), str(name), units.get(name), self.weights)
            for j, (name, series) in enumerate(self.data.items())
        ]

    @property
    def row_weights(self) -> Floats:
        """The `weights`, or 1 for each row."""
        return np.ones(len(self)) if self.weights is None else self.weights

    def mean(self, values: Array, rows: Positions | slice = slice(None)) -> Any:
        """The average over all or some `rows`, which run along the first axis of `values`."""
        if self.weights is None:
            return values.sum(axis=0) / len(values)  # as `mean`, with less overhead
        return np.average(values, axis=0, weights=self.weights[rows])

    def variance(self, values: Array, rows: Positions | slice = slice(None)) -> Any:
        return self.mean((values - self.mean(values, rows)) ** 2, rows)

    def __len__(self) -> int:
        return len(self.data)

    def column(self, feature: Feature) -> Column:
        """Find a feature: by label in a frame, by position in an array."""
        if not isinstance(feature, Hashable):
            raise TypeError(f"Name one feature here, not {feature!r}.")
        if isinstance(self.data, pd.DataFrame):
            if feature not in self.names:
                near = closest(feature, self.names)
                raise ValueError(f"X has no feature {feature!r}. The closest names are {near}.")
            return self.columns[self.names.index(feature)]
        width = len(self.columns)
        if not isinstance(feature, Integral) or not -width <= int(feature) < width:
            raise ValueError(
                f"X is an array, so a feature is a position from 0 to {width - 1}, not "
                f"{feature!r}. Pass a data frame to use names."
            )
        return self.columns[int(feature)]

    def pair(self, features: Any) -> tuple[Column, Column]:
        """Find two different features."""
        if not pd.api.types.is_list_like(features) or len(features) != 2:
            raise ValueError(f"Give two features as (a, b), not {features!r}.")
        a, b = (self.column(feature) for feature in features)
        if a is b:
            raise ValueError(f"Give two different features, not {a.name!r} twice.")
        return a, b

    def select(self, features: Any) -> list[Column]:
        """Find one feature or several; None stands for all."""
        if features is None:
            return list(self.columns)
        found = [self.column(feature) for feature in _one_or_more(features, self.names)]
        if not found:
            raise ValueError("The list of features is empty.")
        return list(dict.fromkeys(found))

    def grouped(
        self, groups: Mapping[Hashable, Any] | None, only: Any = None
    ) -> dict[Hashable, list[Column]]:
        """Columns that count as one feature, by name, or `only` some of those names.

        A column in no group stays alone.
        """
        if not isinstance(groups, Mapping | None):
            raise TypeError('groups must map a name to columns, as in {"size": ["x", "y"]}.')
        owner: dict[Column, Hashable] = {}
        for name, features in (groups or {}).items():
            for column in self.select(features):
                if owner.setdefault(column, name) != name:
                    raise ValueError(f"{column.name!r} is in two groups. Keep it in one.")
        members: dict[Hashable, list[Column]] = {}
        for column in self.columns:
            if column not in owner and column.name in (groups or {}):
                raise ValueError(f"The group {column.name!r} has the name of a column outside it.")
            members.setdefault(owner.get(column, column.name), []).append(column)
        if only is None:
            return members
        wanted = _one_or_more(only, list(members))
        for name in wanted:
            if name not in members:
                raise ValueError(
                    f"There is no feature or group {name!r}. Try {closest(name, members)}."
                )
        return {name: members[name] for name in wanted}

    def rows(self, positions: Positions, changes: Mapping[Column, Cells] | None = None) -> Any:
        """Copy rows into the user's kind of container, with new cells in some columns."""
        changes = changes or {}
        if self._polars is not None:
            return polars.changed_rows(self._polars, positions, changes)
        if isinstance(self.data, pd.DataFrame):
            frame = self.data.take(positions)
            frame.index = pd.RangeIndex(len(frame))
            for column, cells in changes.items():
                # Without the dtype, pandas would turn an object column into a string column.
                series: Any = pd.Series(cells, dtype=cells.dtype)
                frame.isetitem(column.position, series)
            return frame
        dtype = np.result_type(self.data.dtype, *(cells.dtype for cells in changes.values()))
        array = self.data.take(positions, axis=0).astype(dtype, copy=False)
        for column, cells in changes.items():
            array[:, column.position] = cells
        return array

    def mix(self, sources: Positions) -> Any:
        """Rows whose cell [i, j] is copied from row `sources[i, j]` of column j."""
        if self._polars is not None:
            return type(self._polars)([s[sources[:, j]] for j, s in enumerate(self._polars)])
        if not isinstance(self.data, pd.DataFrame):
            return self.data[sources, np.arange(len(self.columns))]
        parts = {
            j: pd.Series(column.cells[sources[:, j]], dtype=column.cells.dtype, copy=False)
            for j, column in enumerate(self.columns)
        }
        frame = pd.DataFrame(parts, copy=False)
        frame.columns = self.data.columns
        return frame

    def extended(self, rows: Any) -> tuple["Table", "pd.Index[Any]"]:
        """This table with the rows to be explained below its own, and labels for those rows."""
        return self.above(self.align(rows)._given), _as_frame(rows).index

    @property
    def _given(self) -> Any:
        return self.data if self._polars is None else self._polars

    def above(self, rows: Any) -> "Table":
        """This table, and below it some rows of the same kind and with the same columns."""
        if self._polars is not None:
            return Table(polars.stacked(self._polars, rows))
        if not isinstance(self.data, pd.DataFrame):
            return Table(np.concatenate([self.data, rows]))
        both = pd.concat([self.data, pd.DataFrame(rows)], ignore_index=True)
        both.attrs = self.data.attrs
        return Table(both)

    def sample(self, max_rows: int | None, random_state: int | None) -> Positions:
        """The positions of at most `max_rows` rows, drawn without replacement, in table order."""
        if max_rows is None or whole_number(max_rows, "max_rows") >= len(self):
            return np.arange(len(self))
        rng = np.random.default_rng(random_state)
        return np.sort(rng.choice(len(self), max_rows, replace=False))

    def take(self, positions: Positions) -> "Table":
        """The table of the rows at `positions`, which must be distinct and in order."""
        if len(positions) == len(self):
            return self
        part = copy(self)
        part._keep(positions)
        part.columns = part._columns()
        return part

    def align(self, rows: Any) -> "Table":
        """Give this table's columns and dtypes to rows that are to be explained."""
        rows = polars.readable(rows)
        given = _as_frame(rows)
        named = isinstance(rows, pd.DataFrame | pd.Series | Mapping)
        if named and isinstance(self.data, pd.DataFrame):
            if absent := [name for name in self.names if name not in given.columns]:
                raise ValueError(f"The rows to explain lack the columns {listing(absent)} of X.")
            given = given[self.names]
        elif given.shape[1] != len(self.columns):
            raise ValueError(
                f"The rows to explain have {given.shape[1]} columns, but X has {len(self.columns)}."
            )
        if self._polars is None and (numbers := self._as_one_block(given)) is not None:
            return Table(numbers)
        cells = {column: column.cast(given.iloc[:, column.position]) for column in self.columns}
        return Table(self.rows(np.zeros(len(given), dtype=np.intp), cells))

    def _as_one_block(self, given: pd.DataFrame) -> Data | None:
        """Numbers for a table with one dtype, which need not be checked cell by cell."""
        dtype, *others = {column.cells.dtype for column in self.columns}
        if others or not isinstance(dtype, np.dtype) or dtype.kind not in "fiu":
            return None
        values = given.to_numpy()
        fits = values.dtype == dtype or (dtype.kind == "f" and values.dtype.kind in "fiu")
        if not fits or np.isinf(values).any():
            return None
        values = values.astype(dtype, copy=False)
        if isinstance(self.data, pd.DataFrame):
            return pd.DataFrame(values, columns=self.data.columns)
        return values

    def target(self, y: Any) -> Array:
        """The values of `y` that belong to these rows. It is matched to X by position."""
        values = np.asarray(y)
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.shape != (self.n_given,):
            raise ValueError(
                f"y must hold one value for each of the {self.n_given:,} rows of X, "
                f"but has shape {values.shape}."
            )
        if blanks := int(pd.isna(values).sum()):
            raise ValueError(f"y has {blanks:,} missing values. Drop those rows from X and y.")
        return values[self.origin]


def _one_or_more(given: Any, names: list[Hashable]) -> list[Any]:
    """A list of the names given. A tuple is one name if it is among the known `names`."""
    is_name = isinstance(given, tuple) and given in names
    return list(given) if pd.api.types.is_list_like(given) and not is_name else [given]


def _checked(X: Data) -> Data:
    if not isinstance(X, pd.DataFrame | np.ndarray):
        raise TypeError(
            f"X must be a DataFrame or a NumPy array, not {type(X).__name__}. Convert it "
            "first, with np.array(X), X.to_frame(), X.toarray() or X.collect()."
        )
    if X.ndim != 2:
        raise ValueError(
            f"X must have rows and columns, but has shape {X.shape}. "
            "For a single feature, pass X.reshape(-1, 1)."
        )
    if 0 in X.shape:
        raise ValueError(f"X is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
    if not isinstance(X, pd.DataFrame):
        return np.asarray(X)
    if X.columns.has_duplicates:
        twice = listing(X.columns[X.columns.duplicated()].unique())
        raise ValueError(f"X has duplicate column names: {twice}. Rename or drop the copies.")
    return X


def _checked_weights(sample_weight: Any, n_rows: int) -> Floats:
    weights = np.asarray(sample_weight)
    if weights.shape != (n_rows,) or weights.dtype.kind not in "biuf":
        raise ValueError(
            f"sample_weight must hold one number for each of the {n_rows:,} rows of X, but has "
            f"shape {weights.shape} and dtype {weights.dtype}."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("sample_weight must be finite, not negative, and not zero in every row.")
    # Whole numbers count rows. Other weights are relative, and together count as all the rows.
    weights = weights.astype(float)
    return weights if (weights % 1 == 0).all() else weights / weights[weights > 0].mean()


def _as_frame(rows: Any) -> pd.DataFrame:
    rows = polars.readable(rows)
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T
    elif isinstance(rows, Mapping):  # one row, or a list of cells for each column
        rows = pd.DataFrame(rows if any(map(pd.api.types.is_list_like, rows.values())) else [rows])
    elif not isinstance(rows, pd.DataFrame):
        numbers = isinstance(rows, np.ndarray) and rows.dtype.kind in "fiu"
        rows = np.atleast_2d(np.asarray(rows, None if numbers else object))
    return pd.DataFrame(_checked(rows), copy=False)
