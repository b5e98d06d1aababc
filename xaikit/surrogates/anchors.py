"""Anchors: a rule under which the model's decision for a row almost always stays the same."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.batches import chunks
from xaikit.core.column import Column
from xaikit.core.conditions import cut_conditions
from xaikit.core.result import Result
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Feature, Floats, Model, Positions, Scale
from xaikit.core.validation import whole_number
from xaikit.counterfactuals.constraints import Target, own_class

_BEAM = 4


def anchors(
    model: Model,
    X: Data,
    row: Any,
    *,
    precision: float = 0.95,
    target: Any = None,
    max_conditions: int = 5,
    bins: int = 4,
    output: Any = None,
    scale: Scale = "probability",
    sample_weight: Any = None,
    random_state: int | None = 0,
) -> Anchor:
    r"""Search for a short rule that holds for a row, and almost always gives the same decision.

    Parameters
    ----------
    model : fitted estimator or function
    X : DataFrame or ndarray
        The rows from which perturbed rows are drawn, and on which coverage is counted.
    row : DataFrame of one row, Series, dict or ndarray
    precision : float, between 0 and 1
        The least fraction of the rule's perturbed rows that must reach the target.
    target : class label or (low, high), optional
        The class that the model's `predict` must give, or a range of the output, ends included.
        By default the row's own class. For a function, the class is the most probable one.
    max_conditions : int
        The length of the longest rule to try.
    bins : int
        Numbers and times are cut at the edges of this many bins of equal count.
    output : class label or position, optional
        The output that a range refers to.
    scale : str
        The scale of that range: ``"probability"``, ``"log_odds"`` or ``"raw"``.
    sample_weight : array-like of shape (n_rows,), optional
        How much each row of `X` counts, in the bins, the draws and the coverage.
    random_state : int or None

    Returns
    -------
    Anchor
        The `rule` in words, its `features`, `precision` and `coverage`. If `confirmed` is false,
        no anchor was found, and this is the most precise rule that the search saw.

    Notes
    -----
    The precision of a rule :math:`A` is :math:`P(f(x') \in \text{target})` for a perturbed row
    :math:`x'`. That is a random row of `X`, in which each value that breaks :math:`A` is replaced
    by a random value of its column that does not.

    A beam search adds one condition at a time. Rules that seem precise enough are tested on fresh
    draws, in the order of their coverage, by a Clopper-Pearson bound. Test :math:`t` has the level
    :math:`0.05 / (t (t + 1))`, so at most 5% of calls confirm a rule that falls short.

    References
    ----------
    Ribeiro, Singh and Guestrin (2018), "Anchors: high-precision model-agnostic explanations", AAAI.
    They divide the draws among the rules by the KL-LUCB algorithm.

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"income": range(100), "owner": [True, False] * 50})
    >>> found = xk.anchors(lambda X: (X["income"] > 45) & X["owner"], X, X.iloc[80])
    >>> found.features, found.precision, found.coverage
    (('owner', 'income'), 1.0, 0.25)
    """
    if not 0 < precision < 1:
        raise ValueError(f"precision must be above 0 and below 1, not {precision!r}.")
    rules = _Rules(Table(X, sample_weight), row, whole_number(bins, "bins", 2), random_state)
    own = own_class(model, rules.table.rows(np.array([-1])), scale) if target is None else target
    goal = Target(model, own, output, scale)
    goal.run.count(int(target is None))
    n = round(10 / (1 - precision))  # enough draws to expect ten misses at that precision
    n_rules = whole_number(max_conditions, "max_conditions") * _BEAM * len(rules.conditions)
    goal.run.afford(n * (n_rules + 21), "a lower precision=, or fewer max_conditions= or bins=")

    candidates = promising_rules(goal, rules, precision, max_conditions, n)
    rule = first_confirmed(goal, rules, candidates, precision, 10 * n)
    confirmed = rule is not None
    if rule is None:
        rule = max(rules.precision, key=lambda rule: rules.precision[rule])
        rules.estimate(goal, [rule], 10 * n)  # the best of many estimates is too high
        goal.run.notes.append("Found no anchor. Try a lower precision=, or more bins=.")

    steps = [(rules.precision[rule[:k]], rules.coverage(rule[:k])) for k in range(len(rule) + 1)]
    names = ["no condition", *(f"+ {condition.text}" for condition in rule)]
    return Anchor(
        rule=" and ".join(condition.text for condition in rule),
        features=tuple(dict.fromkeys(condition.column.name for condition in rule)),
        steps=pd.DataFrame(steps, names, ["precision", "coverage"]),
        precision=steps[-1][0],
        coverage=steps[-1][1],
        confirmed=confirmed,
        target=goal.text,
        **goal.run.report(),
    )


def promising_rules(
    goal: Target, rules: _Rules, precision: float, longest: int, n: int
) -> Iterator[Rule]:
    """The rules that seem precise enough: the shortest first, and of those the widest."""
    candidates: list[Rule] = [()]
    for _ in range(longest + 1):
        candidates.sort(key=rules.coverage, reverse=True)
        rules.estimate(goal, candidates, n)
        yield from (rule for rule in candidates if rules.precision[rule] >= precision)
        beam = sorted(candidates, key=lambda rule: -rules.precision[rule])[:_BEAM]
        candidates = rules.longer(beam)


def first_confirmed(
    goal: Target, rules: _Rules, candidates: Iterator[Rule], precision: float, n: int
) -> Rule | None:
    """Test each candidate on `n` fresh draws. The risks of the tests add up to under 0.05."""
    for t, rule in enumerate(candidates, 1):
        rules.estimate(goal, [rule], n)
        if lower_bound(n * rules.precision[rule], n, risk=0.05 / (t * (t + 1))) >= precision:
            return rule
    return None


def lower_bound(k: float, n: int, risk: float) -> float:
    """The Clopper-Pearson bound on a precision, after `k` hits in `n` draws."""
    from scipy.stats import beta

    return float(beta.ppf(risk, k, n - k + 1))


@dataclass(frozen=True, eq=False)
class _Condition:
    """A statement about a column that is true of the row, and the rows of X where it `holds`."""

    column: Column
    text: str
    holds: Array


Rule = tuple[_Condition, ...]


class _Rules:
    """The rules that hold for one row. `table` is X with that row below it."""

    def __init__(self, table: Table, row: Any, bins: int, random_state: int | None) -> None:
        self.table, index = table.extended(row)
        if len(index) != 1:
            raise ValueError(f"Give one row to explain, not {len(index)}.")
        self.weights = table.row_weights
        self.precision: dict[Rule, float] = {}  # the latest estimate for each rule
        usable = [column for column in self.table.columns if column.kind != "other"]
        self.conditions = [c for column in usable for c in self._conditions_for(column, bins)]
        self._rng = np.random.default_rng(random_state)

    def _conditions_for(self, column: Column, bins: int) -> Iterator[_Condition]:
        """The row's level, or for a number its side of each quantile."""
        codes, own, last = column.codes[:-1], column.codes[-1], len(column.levels) - 1
        if not column.continuous or own < 0 or last == 0:
            yield _Condition(column, f"{column.title} = {column.show(-1)}", codes == own)
            return
        below = np.bincount(codes + 1, self.weights, last + 2)[1:].cumsum()
        cuts = np.searchsorted(below * bins, below[-1] * np.arange(1, bins)).clip(max=last - 1)
        for cut in range(last) if last < bins else np.unique(cuts):
            text = cut_conditions(column.title, column.levels, cut, None)[int(own > cut)]
            yield _Condition(column, text, (codes >= 0) & ((codes > cut) == (own > cut)))

    def longer(self, rules: list[Rule]) -> list[Rule]:
        """Each way to add a condition, unless it or one of the rule implies the other."""
        grown: dict[frozenset[_Condition], Rule] = {}
        for rule, new in product(rules, self.conditions):
            same = [old.holds for old in rule if old.column is new.column]
            if all((old > new.holds).any() and (new.holds > old).any() for old in same):
                grown.setdefault(frozenset([*rule, new]), (*rule, new))
        return list(grown.values())

    def coverage(self, rule: Rule) -> float:
        return float((self.weights * _meets(rule)).sum() / self.weights.sum())

    def estimate(self, goal: Target, rules: list[Rule], n: int) -> None:
        """Find the share of `n` perturbed rows that reach the goal, for each rule."""
        found: list[float] = []
        for part in chunks(len(rules), n * len(self.table.columns)):
            draws = np.concatenate([self._perturb(rule, n) for rule in rules[part]])
            found += (goal.judge(self.table.mix, draws)[1] == 0).reshape(-1, n).mean(1).tolist()
        self.precision.update(zip(rules, found, strict=True))

    def _perturb(self, rule: Rule, n: int) -> Positions:
        """For each cell of `n` perturbed rows, the row of the table that supplies it."""
        rows = self._draw(self.weights, n)
        sources = np.tile(rows[:, None], len(self.table.columns))
        for column in dict.fromkeys(c.column for c in rule):
            allowed = self.weights * _meets(tuple(c for c in rule if c.column is column))
            sources[:, column.position] = np.where(allowed[rows], rows, self._draw(allowed, n))
        return sources

    def _draw(self, weights: Floats, n: int) -> Any:
        """If no row has any weight, this gives the position of the explained row."""
        return np.searchsorted(weights.cumsum(), self._rng.random(n) * weights.sum(), "right")


def _meets(rule: Rule) -> Any:
    return np.all([condition.holds for condition in rule], axis=0)


class Anchor(Result):
    """A `rule` for reaching the `target`. `steps` adds its conditions one at a time."""

    rule: str
    features: tuple[Feature, ...]
    precision: float
    coverage: float
    confirmed: bool
    steps: pd.DataFrame
    target: str

    @property
    def title(self) -> str:
        return f"{'Anchor' if self.confirmed else 'Unconfirmed rule'} for {self.target}"

    def to_frame(self) -> pd.DataFrame:
        """The precision and coverage after each condition. Only the last line uses fresh draws."""
        return self.steps.copy()

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the precision after each condition."""
        from xaikit.plots.bars import bars

        label = f"precision ({self.quantity}: {self.target})"
        return bars(ax, self.steps["precision"], label, most=len(self.steps), **style)
