"""Counterfactuals: the nearest changed rows for which the model decides otherwise."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.polars import readable
from xaikit.core.result import Result
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Feature, Floats, Model, Positions, Scale
from xaikit.core.validation import listing, position, whole_number
from xaikit.counterfactuals.constraints import Options, Target, options_for

_BEAM, _PROBES, _MINIMISED = 60, 24, 4
# From candidates to their predictions, and by how much each misses the target.
Judge = Callable[[Positions], tuple[Floats, Floats]]
# A row's own prediction; its examples, their changes, predictions and distances; and a note.
_Answer = tuple[float, pd.DataFrame, pd.DataFrame, Floats, Floats, str]


def counterfactuals(
    model: Model,
    X: Data,
    row: Any,
    *,
    target: Any,
    n: int = 3,
    frozen: Any = (),
    bounds: Mapping[Feature, Any] | None = None,
    directions: Mapping[Feature, str] | None = None,
    budget: int = 50_000,
    output: Any = None,
    scale: Scale = "probability",
    random_state: int | None = 0,
) -> Counterfactuals:
    r"""Search for a few different ways to change a row so that its prediction reaches a target.

    The distance adds up each number's move in standard deviations, and 1 for each changed level.
    The search tries one change, then two, then more, so it prefers few; it may miss the nearest.

    Parameters
    ----------
    model : fitted estimator or function
        A function takes a table like `X`, and returns one prediction for each row.
    X : DataFrame or ndarray
        Gives each feature's levels, range and spread. Whole numbers stay whole.
    row : DataFrame, Series, dict or ndarray
        The row to change, or several. Each gets the answer that it would get alone.
    target : class label or (low, high)
        The class that the model's `predict` must give, or a range of the output, ends included.
        For a function, the class is the most probable one.
    n : int
        The most examples to return. No example is a nearer one with further changes added.
    frozen : feature or list of features
        These stay as they are. So do dates.
    bounds : mapping, optional
        From a feature to (low, high), or to its allowed levels. By default, what occurs in `X`.
    directions : mapping, optional
        From a feature with an order to ``"increase"`` or ``"decrease"``.
    budget : int
        The most candidates that the search may predict for each row.
    output : class label or int, optional
        The class, or the position of the output, that a range refers to.
        Of two classes, the second.
    scale : str
        For a classifier, ``"probability"`` or ``"log_odds"``. ``"raw"`` is the score before the
        model's link function.
    random_state : int or None
        Seeds the choice among candidates when the budget does not cover them all.

    Returns
    -------
    Counterfactuals
        `examples` (a frame, nearest first, empty if none is found), their `predictions` and
        `distances`, and `changes`. Each example was predicted again just as it is returned.
        For several rows, the index of `examples` and `changes` begins with the row's label.

    Notes
    -----
    For the row :math:`x`, the search looks for the :math:`x'` with a prediction in the target and
    the smallest distance

    .. math:: D(x, x') = \sum_{j \text{ numeric}} \frac{|x'_j - x_j|}{s_j}
        + \sum_{j \text{ categorical}} [x'_j \ne x_j].

    References
    ----------
    Wachter, Mittelstadt and Russell (2018), "Counterfactual explanations without opening the black
    box: automated decisions and the GDPR", *Harvard Journal of Law & Technology* 31(2).

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"income": range(100), "age": 30})
    >>> xk.counterfactuals(lambda X: X["income"] > 41.5, X, X.iloc[20], target=1).examples
       income  age
    0      42   30
    """
    table, goal = Table(X), Target(model, target, output, scale)
    rows, index = table.extended(row)
    cost = whole_number(budget, "budget") + whole_number(n, "n") + 1
    goal.run.afford(len(index) * cost, "a smaller budget=" + ", fewer rows" * (len(index) > 1))

    answers = []
    for i in range(len(index)):
        with_row = rows.take(np.append(np.arange(len(table)), len(table) + i))
        options = options_for(with_row, frozen, bounds, directions, goal.run.notes)
        answers.append(nearest(goal, with_row, options, n, budget, random_state))
    return _result(answers, index, goal)


def nearest(
    goal: Target, table: Table, options: list[Options], n: int, budget: int, seed: int | None
) -> _Answer:
    """Predict variants of the table's last row, and keep the nearest that reach the target."""
    variants = partial(_changed_rows, table, options)
    judge = partial(goal.judge, variants)
    search, unchanged = Search(options, judge, budget, seed), np.zeros((1, len(options)), np.intp)
    [original], [miss] = judge(unchanged)
    found = unchanged if miss == 0 else search.run(n)
    predictions, misses = judge(found)
    found, predictions = found[misses == 0], predictions[misses == 0]

    note = "The row already reaches the target, and is its own example." if miss == 0 else ""
    if miss > 0 and len(found) < n:
        count = f"Only {len(found)}" if len(found) else "none"
        advice = "Raise budget=, or allow" if search.cut_short else "Allow"
        note = f"{count} found within this budget. {advice} more changes."
    examples = pd.DataFrame(readable(variants(found)))
    changes = _changes(options, found, predictions)
    return original, examples, changes, predictions, search.distance(found), note


class Search:
    """A bounded search for small sets of changes. It only ever calls the model.

    A candidate is a line of option numbers, one for each feature, with 0 for "as it is".
    """

    def __init__(self, options: list[Options], judge: Judge, budget: int, seed: Any) -> None:
        self.options, self._judge, self._left = options, judge, budget
        self._rng, self._valid = np.random.default_rng(seed), np.empty((0, len(options)), np.intp)
        self.cut_short = False  # whether some candidates went untried for want of budget
        steps = [(j, k) for j, o in enumerate(options) for k in o.coarse]
        self._steps = np.reshape(steps, (-1, 2))  # every single change: a feature, and its option

    def run(self, n: int) -> Positions:
        """Up to `n` valid candidates that differ in what they change, nearest first."""
        reserve = self._left // 4
        frontier = np.zeros((1, len(self.options)), dtype=np.intp)
        for changes in range(1, len(self.options) + 1):
            if len(frontier) == 0 or len(self._steps) == 0 or self._left <= 2 * reserve:
                break
            most = (self._left - 2 * reserve) // 2 + 1
            frontier = self._add_a_change(frontier, most, n, every=changes == 1)
            if changes >= 2 and len(self._diverse(self._valid, n)) == n:
                break
        if len(self._diverse(self._valid, n)) < n:
            self._try_real_rows(reserve)
        rough = self._diverse(self._valid, _MINIMISED * n)
        return self._diverse(self._minimise(rough), n)

    def distance(self, candidates: Positions) -> Floats:
        moves = [np.abs(o.moves[candidates[:, j]]) for j, o in enumerate(self.options)]
        return np.asarray(np.sum(moves, axis=0))

    def _sample(self, candidates: Positions, most: int) -> tuple[Positions, Floats]:
        """Predict at most `most` of the candidates, and remember those that are valid."""
        picks = self._affordable(len(candidates), most)
        _, misses = self._judge(candidates[picks])
        self._valid = np.vstack([self._valid, candidates[picks[misses == 0]]])
        return candidates[picks], misses

    def _try(self, candidates: Positions) -> Positions:
        """The places of the candidates that prove valid, within what is left of the budget."""
        picks = self._affordable(len(candidates), self._left)
        return np.asarray(picks[self._judge(candidates[picks])[1] == 0])

    def _affordable(self, count: int, most: int) -> Positions:
        most = min(most, self._left, count)
        self._left -= most
        if most == count:
            return np.arange(count)
        self.cut_short = True
        return np.sort(self._rng.choice(count, most, replace=False))

    def _add_a_change(self, frontier: Positions, most: int, n: int, every: bool) -> Positions:
        """Add one more change to each of the frontier; return those that come closest."""
        total = len(frontier) * len(self._steps)
        few = total <= 2 * most
        picks = np.arange(total) if few else self._rng.choice(total, 2 * most, replace=False)
        parent, step = np.divmod(picks, len(self._steps))
        feature, option = self._steps[step].T
        children = frontier[parent]
        free = children[np.arange(len(picks)), feature] == 0
        children[np.arange(len(picks)), feature] = option
        children = self._promising(children[free], n)
        tried, misses = self._sample(children[_first_of_each(children)], most)
        tried, misses = tried[misses > 0], misses[misses > 0]
        if every:  # two changes may work where neither shows any promise alone
            return tried
        # The best of each set of features, so that the candidates kept are not all alike.
        ranked = tried[np.lexsort((self.distance(tried), misses))]
        return ranked[np.sort(_first_of_each(ranked > 0))[:_BEAM]]

    def _promising(self, candidates: Positions, n: int) -> Positions:
        """Leave out those that, even if valid, would lose to what has been found."""
        best, distances = self._diverse(self._valid, n), self.distance(candidates)
        keep = np.ones(len(candidates), dtype=bool)
        for k, (other, distance) in enumerate(zip(best, self.distance(best), strict=True), start=1):
            keep &= (distances < distance) | (~self._adds_to(candidates, other) & (k < n))
        return candidates[keep]

    def _try_real_rows(self, most: int) -> None:
        """Move to other rows, as far as allowed. `_minimise` will undo what is not needed."""
        rows = np.column_stack([o.nearest() for o in self.options])
        self._sample(rows[_first_of_each(rows)], most)

    def _diverse(self, candidates: Positions, n: int) -> Positions:
        """The nearest candidates, leaving out any that only adds changes to another's."""
        candidates = candidates[np.argsort(self.distance(candidates), kind="stable")]
        chosen: list[Positions] = []
        while len(candidates) and len(chosen) < n:
            chosen.append(candidates[0])
            candidates = candidates[~self._adds_to(candidates, candidates[0])]
        return np.array(chosen, dtype=np.intp).reshape(-1, len(self.options))

    def _adds_to(self, candidates: Positions, other: Positions) -> Array:
        """Which candidates move the same numbers the same way as `other`, and take its levels."""
        found = np.ones(len(candidates), dtype=bool)
        for j in np.flatnonzero(other):
            moves, own = self.options[j].moves, candidates[:, j]
            numeric = self.options[j].column.numeric
            found &= moves[own] * moves[other[j]] > 0 if numeric else own == other[j]
        return found

    def _minimise(self, candidates: Positions) -> Positions:
        """Undo the changes that are not needed, and then shorten the others."""
        candidates = candidates.copy()
        for alternatives in (self._undone, self._shortened):
            improving = np.arange(len(candidates))
            while len(improving):  # all in one call, since a call costs as much as many rows
                lines = [alternatives(candidates[i]) for i in improving]
                owners, tried = improving.repeat([len(some) for some in lines]), np.vstack(lines)
                valid = self._try(tried)
                valid = valid[np.argsort(self.distance(tried[valid]), kind="stable")]
                improving, best = np.unique(owners[valid], return_index=True)
                candidates[improving] = tried[valid[best]]
        return candidates

    def _undone(self, candidate: Positions) -> Positions:
        return np.asarray(candidate * ~np.eye(len(candidate), dtype=bool))[candidate > 0]

    def _shortened(self, candidate: Positions) -> Positions:
        lines = [self._undone(candidate)]
        for j in np.flatnonzero(candidate):
            shares = self.options[j].moves / self.options[j].moves[candidate[j]]
            between = np.flatnonzero((shares > 0) & (shares < 1))
            between = between[np.argsort(-shares[between])]
            # Even steps to find the rough place, and doubling ones to end on the exact option.
            places = np.append(np.linspace(0, len(between), _PROBES), 2 ** np.arange(8) - 1)
            probes = between[np.unique(places[places < len(between)].astype(int))]
            lines.append(np.where(np.arange(len(candidate)) == j, probes[:, None], candidate))
        return np.vstack(lines)


def _first_of_each(lines: Array) -> Positions:
    """Where each distinct line first occurs. As bytes, they sort far faster than by axis=0."""
    packed = np.ascontiguousarray(lines, dtype=">u4").view(f"S{4 * lines.shape[1]}")
    return np.unique(packed.ravel(), return_index=True)[1]


def _changed_rows(table: Table, options: list[Options], candidates: Positions) -> Any:
    cells = {o.column: o.cells[candidates[:, j]] for j, o in enumerate(options)}
    return table.rows(np.zeros(len(candidates), dtype=np.intp), cells)


class Counterfactuals(Result):
    """Whole changed rows in `examples`; `changes` lists only what differs from the row."""

    examples: pd.DataFrame
    predictions: Floats
    distances: Floats
    changes: pd.DataFrame
    original_predictions: Floats
    target: str
    _owners: Positions  # for each example, the position of the row that it changes
    _first_changes: Positions  # where the lines of each row begin in `changes`, and where all end

    @property
    def original_prediction(self) -> float:
        """The prediction for the row as it is; of several rows, for the first."""
        return float(self.original_predictions[0])

    @property
    def title(self) -> str:
        return f"{len(self.predictions)} counterfactual(s) for the target: {self.target}"

    def _summary(self) -> str:
        if (n := len(self.original_predictions)) > 1:
            return f"{super()._summary()} Found for {len(set(self._owners))} of {n:,} rows."
        return f"{super()._summary()} As it is, the row gets {self.original_prediction:.4g}."

    def to_frame(self) -> pd.DataFrame:
        """One line for each change: the feature, from what, to what, and the new prediction."""
        return self.changes.copy()

    def _shown(self) -> pd.DataFrame:
        # In full, since a rounded value might no longer reach the target.
        shown = self.changes.drop(columns="distance")
        return shown.assign(**{end: [*map(_in_full, shown[end])] for end in ("from", "to")})

    def plot(self, ax: Axes | None = None, *, row: int = 0) -> Axes:
        """Draw the changes of the row at position `row`, beside bars of their distances."""
        from xaikit.plots.bars import recipes
        from xaikit.plots.base import short

        row = position(row, "row", len(self.original_predictions))
        own, (start, stop) = self._owners == row, self._first_changes[row : row + 2]
        shown = self._shown().iloc[start:stop].reset_index()
        texts: list[list[str]] = [[] for _ in range(own.sum())]
        for k, name, old, new in shown[["example", "feature", "from", "to"]].to_numpy():
            texts[k].append(f"{name}: {old} → {new}")
        title = f"Without a change, the {self.quantity} is {short(self.original_predictions[row])}"
        return recipes(ax, texts, self.distances[own], self.predictions[own], title)


def _result(answers: list[_Answer], index: pd.Index[Any], goal: Target) -> Counterfactuals:
    """Put the rows' answers one below the other."""
    originals, examples, changes, predictions, distances, notes = zip(*answers, strict=True)
    for note in filter(None, dict.fromkeys(notes)):
        labels = listing(label for label, own in zip(index, notes, strict=True) if own == note)
        goal.run.notes.append(f"Row(s) {labels}: {note}" if len(index) > 1 else note)

    def stacked(frames: Any, *levels: str) -> Any:
        if len(index) == 1:
            return frames[0]
        return pd.concat(frames, keys=index.to_flat_index(), names=["row", *levels])

    return Counterfactuals(
        examples=stacked(examples, "example"),
        changes=stacked(changes, "example", "feature"),
        predictions=np.concatenate(predictions),
        distances=np.concatenate(distances),
        original_predictions=np.array(originals),
        _owners=np.arange(len(index)).repeat([*map(len, examples)]),
        _first_changes=np.cumsum([0, *map(len, changes)]),
        target=goal.text,
        **goal.run.report(),
    )


def _in_full(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def _changes(options: list[Options], found: Positions, predictions: Floats) -> pd.DataFrame:
    lines = [
        (example, o.column.name, o.cells[0], o.cells[k], abs(o.moves[k]), predictions[example])
        for example, candidate in enumerate(found)
        for o, k in zip(options, candidate, strict=True)
        if k
    ]
    names = ["example", "feature", "from", "to", "distance", "prediction"]
    table = pd.DataFrame(lines, columns=names, dtype=object)
    numbers = {"example": int, "distance": float, "prediction": float}
    return table.astype(numbers).set_index(["example", "feature"])
