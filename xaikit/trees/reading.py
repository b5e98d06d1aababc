"""A model's trees together with a table as they see it, checked against its predictions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.estimators import is_scaler, transformed, unwrap
from xaikit.core.output import Output
from xaikit.core.table import Table
from xaikit.core.types import Floats, Positions
from xaikit.trees.structure import Ensemble, NotTrees, Trees, joined


@dataclass(frozen=True)
class Reading:
    """The model is `offset` plus the `trees`, whose feature k has the values `columns[k]`.

    That feature is made from column `sources[k]` of the table, or -1 if that column was not
    followed, or the feature is constant in the table and so gives no sign of where it comes from.
    """

    trees: list[Trees]
    offset: float
    columns: Floats
    sources: Positions


def read_trees(
    ensemble: Ensemble,
    output: Output,
    table: Table,
    predictions: Floats,
    rows: Positions | slice = slice(None),
    followed: list[int] | None = None,
) -> Reading:
    """Read the trees, or raise `NotTrees` unless they reproduce the `predictions` of `rows`.

    To save time, only the columns at the positions `followed` need be traced to their features.
    """
    steps, trees = unwrap(output.model).before, ensemble.trees
    tested = np.bincount(np.concatenate([t.feature[t.left >= 0] for t in trees]), minlength=2) > 0
    used, place = np.flatnonzero(tested), np.maximum(tested.cumsum() - 1, 0)
    trees = [replace(tree, feature=place[tree.feature]) for tree in trees]
    encode = partial(_encode, ensemble, steps, used)
    # A step may edit its argument, so it gets a copy.
    columns = encode(table.rows(np.arange(len(table))) if steps else table.data)

    sums = joined(trees).predict(columns[:, rows])
    # Rounding errors grow as the root of the number of trees, and a log adds one of its own.
    precision = max(1e-9, 8 * np.sqrt(len(trees)) * float(np.finfo(ensemble.adds_in).eps))
    size = np.abs(predictions).max() + np.abs(sums).max() + (output.scale == "log")
    # Log-odds that come back through a probability lose digits as that nears 1.
    if np.ptp(predictions - sums) > precision * size + 1e-6 * (output.scale == "log_odds"):
        raise NotTrees("the sum of its trees does not reproduce its predictions")
    sources = used if all(map(is_scaler, steps)) else _sources(encode, table, len(used), followed)
    return Reading(trees, float(np.mean(predictions - sums)), columns, sources)


def _encode(ensemble: Ensemble, steps: tuple[Any, ...], used: Positions, data: Any) -> Floats:
    """The `used` features × rows, as the trees compare them."""
    from scipy.sparse import issparse

    data = transformed(steps, data)
    encoded = np.full((len(used), data.shape[0]), ensemble.absent, dtype=ensemble.compares_in)
    if issparse(data):
        stored = data.tocsc()[:, used].tocoo()
        encoded[stored.col, stored.row] = stored.data
    else:
        table = Table(data)
        codes = ensemble.codes(pd.DataFrame(table.data)) if ensemble.codes else {}
        for line, k in zip(encoded, used.tolist(), strict=True):
            column = replace(table.columns[k])  # a twin, whose cached copies go when it does
            numbers = column.floats if column.numeric else column.cells
            line[:] = codes.get(k, numbers)
    for line, k in zip(encoded, used.tolist(), strict=True):
        if k in ensemble.missing:
            line[line == ensemble.missing[k]] = np.nan
    return np.asarray(encoded, dtype=float)


def _sources(
    encode: Callable[[Any], Floats], table: Table, n_features: int, followed: list[int] | None
) -> Positions:
    """Put each column through its values in turn, and see which of the trees' features follow."""
    sources = np.full(n_features, -1)
    for column in table.columns if followed is None else [table.columns[j] for j in followed]:
        _, first = np.unique(column.identities, return_index=True)
        encoded = encode(table.rows(0 * first, {column: column.cells[first]}))
        same = (encoded == encoded[:, :1]) | (np.isnan(encoded) & np.isnan(encoded[:, :1]))
        sources[~same.all(axis=1)] = column.position
    return sources
