"""A global surrogate: a small decision tree fitted to the model's predictions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.conditions import cut_conditions
from xaikit.core.result import Axis, Result
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Floats, Model, Positions, Scale
from xaikit.core.validation import whole_number

# With fewer rows, a quarter of them is too few to score on.
_MIN_ROWS_TO_HOLD_OUT = 40
MAX_LEVELS = 30


def global_surrogate(
    model: Model,
    X: Data,
    *,
    max_depth: int | None = 3,
    sample_weight: Any = None,
    output: Any = None,
    scale: Scale = "probability",
    max_rows: int | None = None,
    random_state: int | None = 0,
) -> GlobalSurrogate:
    r"""Fit a decision tree to the model's predictions, and measure how well it copies them.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray
        The rows on which the tree is to imitate the model.
    max_depth : int or None
        The most questions the tree may ask about a row; None sets no limit.
    sample_weight : array of shape (n_rows,), optional
        How much each row counts in the fit and in the fidelity. A row is held out with all its
        weight, so the split differs from that of repeated rows.
    output : class label or int, optional
        The class, or the position of the output, to explain. Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    max_rows : int, optional
        Use a random sample of a longer `X`.
    random_state : int or None
        Seeds that sample, the rows held out, and the tree's choice between equal splits.

    Returns
    -------
    GlobalSurrogate
        `estimator`, whose `predict` takes tables like `X`, and `fidelity`, its R² against the
        model on a random quarter of the rows that it was not fitted on.

    Notes
    -----
    For the model :math:`f` and the tree :math:`g`, the fidelity is

    .. math:: R^2 = 1 - \frac{\sum_i (f(x_i) - g(x_i))^2}{\sum_i (f(x_i) - \bar f)^2}.

    References
    ----------
    Craven and Shavlik (1996), "Extracting tree-structured representations of trained networks",
    *NeurIPS*.

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"age": list(range(10, 30)) * 5})
    >>> surrogate = xk.global_surrogate(lambda X: X["age"] >= 18, X)
    >>> surrogate.fidelity, list(surrogate.to_frame().index)
    (1.0, ['age ≤ 17', 'age > 17'])
    """
    depth = None if max_depth is None else whole_number(max_depth, "max_depth")
    run = Run(model, output, scale)
    table = run.sample(Table(X, sample_weight), max_rows, random_state)
    predictions = run.predict(table)

    fit, test = _hold_out(len(table), random_state, run.notes)
    seen, unseen = table.take(fit), table.take(test)
    encoding = TreeEncoding(seen, run.notes)
    tree = _tree(encoding, depth, random_state)
    tree.fit(seen.data, predictions[fit], decisiontreeregressor__sample_weight=seen.weights)
    fidelity = _fidelity(predictions[test], tree.predict(unseen.data), unseen, run.notes)

    leaves = pd.DataFrame(_leaves(tree, encoding), columns=["path", "rows", "value"])
    return GlobalSurrogate(estimator=tree, fidelity=fidelity, leaves=leaves, **run.report())


def _hold_out(n: int, random_state: int | None, notes: list[str]) -> tuple[Positions, Positions]:
    if n < _MIN_ROWS_TO_HOLD_OUT:
        notes.append("Too few rows to hold any out: fidelity is measured on the fitted rows.")
        return np.arange(n), np.arange(n)
    test, fit = np.split(np.random.default_rng(random_state).permutation(n), [n // 4])
    notes.append(f"Fitted on {len(fit):,} rows; fidelity is R² on the other {len(test):,}.")
    return np.sort(fit), np.sort(test)


def _tree(encoding: TreeEncoding, depth: int | None, random_state: int | None) -> Any:
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler
    from sklearn.tree import DecisionTreeRegressor

    # On scaled predictions, the least gain is a share of their variance: it stops splits of
    # rounding error, whatever the unit.
    tree = DecisionTreeRegressor(
        max_depth=depth, min_impurity_decrease=1e-12, random_state=random_state
    )
    return TransformedTargetRegressor(
        make_pipeline(FunctionTransformer(encoding).set_output(transform="default"), tree),
        transformer=StandardScaler(),
        check_inverse=False,
    )


def _fidelity(predictions: Floats, imitation: Floats, rows: Table, notes: list[str]) -> float:
    if np.ptp(predictions) == 0:
        notes.append("The model predicts one value for all scored rows, so R² is undefined.")
        return float("nan")
    return float(1 - rows.mean((predictions - imitation) ** 2) / rows.variance(predictions))


def _leaves(estimator: Any, encoding: TreeEncoding) -> Iterator[tuple[tuple[str, ...], int, float]]:
    tree = estimator.regressor_[-1].tree_
    values = estimator.transformer_.inverse_transform(tree.value[:, 0])[:, 0]
    stack: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    while stack:
        node, path = stack.pop()
        if tree.children_left[node] < 0:
            yield path, int(tree.n_node_samples[node]), float(values[node])
            continue
        part = encoding.parts[tree.feature[node]]
        left, right = part.describe(tree.threshold[node], tree.missing_go_to_left[node])
        stack.append((tree.children_right[node], (*path, right)))
        stack.append((tree.children_left[node], (*path, left)))


class GlobalSurrogate(Result):
    """A tree that imitates the model; `leaves` has each one's `path`, `rows` and `value`."""

    estimator: Any
    fidelity: float
    leaves: pd.DataFrame

    @property
    def title(self) -> str:
        return f"Surrogate tree with {len(self.leaves):,} leaves and fidelity {self.fidelity:.3f}"

    def to_frame(self) -> pd.DataFrame:
        """One rule for each leaf, with the rows it was fitted on and its prediction."""
        rules = [" and ".join(path) or "every row" for path in self.leaves["path"]]
        return self.leaves.drop(columns="path").set_axis(pd.Index(rules, name="rule"))

    def plot(self, ax: Axes | None = None, *, max_depth: int = 4) -> Axes:
        """Draw the tree from left to right, down to `max_depth` questions."""
        from xaikit.plots.trees import tree

        return tree(ax, self.leaves, max_depth, self.quantity, f"fidelity {self.fidelity:.2f}")


class TreeEncoding:
    """Turns a table into numbers that a tree can split, and puts each split back in words."""

    def __init__(self, table: Table, notes: list[str]) -> None:
        self._names = table.names if isinstance(table.data, pd.DataFrame) else None
        self.parts: list[_Ranks | _Flag] = []
        for column in table.columns:
            j, name = column.position, column.title
            if column.continuous and np.isfinite(column.floats).any():
                finite = column.floats[np.isfinite(column.floats)]
                values = column.levels if column.time_line else np.unique(finite)
                blanks = bool(column.missing.any())
                self.parts.append(_Ranks(j, name, values, Axis.of(column), blanks))
            elif column.kind == "categorical":
                self.parts += [_Flag(j, name, level) for level in _frequent_levels(column, notes)]
            else:
                notes.append(f"The tree does not use {name}, which holds no numbers or text.")
        if not self.parts:
            raise ValueError("X has no column of numbers, text, categories or flags to split on.")

    def __call__(self, X: Data) -> Floats:
        table = Table(X)
        by_name = self._names if isinstance(table.data, pd.DataFrame) else None
        columns = [table.column(name) for name in by_name] if by_name else table.columns
        return np.column_stack([part.encode(columns[part.position]) for part in self.parts])


def _frequent_levels(column: Column, notes: list[str]) -> list[Any]:
    order = np.argsort(-column.counts, kind="stable")
    if len(order) > MAX_LEVELS:
        notes.append(f"The tree knows only the {MAX_LEVELS} most frequent levels of {column.name}.")
    levels = column.levels[order[:MAX_LEVELS]].tolist()
    return [*levels, None] if column.missing.any() else list(levels)


@dataclass(frozen=True)
class _Ranks:
    """A value as its rank, since scikit-learn's trees cannot part values closer than 1e-7."""

    position: int
    name: str
    values: Array
    axis: Axis
    has_missing: bool

    def encode(self, column: Column) -> Array:
        ranks = np.full(len(column.cells), np.nan)
        x, known = self.axis.positions(column.present), self.axis.positions(self.values)
        ranks[~column.missing] = np.interp(x, known, np.arange(len(known)))
        return ranks

    def describe(self, threshold: float, missing_left: bool) -> tuple[str, str]:
        last = int(min(threshold, len(self.values) - 1))
        side: Literal["left", "right"] = "left" if missing_left else "right"
        return cut_conditions(self.name, self.values, last, side if self.has_missing else None)


@dataclass(frozen=True)
class _Flag:
    """Whether a row has one level, or for a level of None, is missing."""

    position: int
    name: str
    level: Any

    def encode(self, column: Column) -> Array:
        if self.level is None:
            return column.missing
        flags = np.zeros(len(column.cells), dtype=bool)
        flags[~column.missing] = column.present == self.level
        return flags

    def describe(self, threshold: float, missing_left: bool) -> tuple[str, str]:
        level = "missing" if self.level is None else self.level
        return f"{self.name} is not {level}", f"{self.name} is {level}"
