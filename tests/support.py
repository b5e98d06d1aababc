"""What several test files share."""

from functools import cache
from itertools import permutations
from math import factorial
from pathlib import Path

import numpy as np
import pandas as pd
from autograd.tracer import Box
from hypothesis import strategies as st
from matplotlib.container import BarContainer
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import xaikit as xk

ROOT = Path(__file__).parents[1]
BOOK = ROOT / "_build" / "html"

# Every method for tables, as a call on two features. The rules of `core` are tested on each.
METHODS = {
    "pdp": lambda f, X, a, b, **options: xk.pdp(f, X, a, **options),
    "pdp_2d": lambda f, X, a, b, **options: xk.pdp_2d(f, X, (a, b), grid=5, **options),
    "ice": lambda f, X, a, b, **options: xk.ice(f, X, a, **options),
    "ale": lambda f, X, a, b, **options: xk.ale(f, X, a, **options),
    "ale_2d": lambda f, X, a, b, **options: xk.ale_2d(f, X, (a, b), bins=3, **options),
    "global_surrogate": lambda f, X, a, b, **options: xk.global_surrogate(f, X, **options),
    "dale": lambda f, X, a, b, **options: xk.dale(f, X, a, bins=3, **options),
    "rhale": lambda f, X, a, b, **options: xk.rhale(f, X, a, cells=10, **options),
    "regional": lambda f, X, a, b, **options: xk.regional_effects(f, X, a, grid=5, **options),
    "h_statistic": lambda f, X, a, b, **options: xk.h_statistic(f, X, features=[a, b], **options),
    "greenwell": lambda f, X, a, b, **options: xk.greenwell(
        f, X, features=[a, b], grid=4, **options
    ),
    "effect_importance": lambda f, X, a, b, **options: xk.effect_importance(f, X, **options),
    "shapley": lambda f, X, a, b, **options: xk.shapley_values(f, X, X[:2], **options),
    "sampling": lambda f, X, a, b, **options: xk.shapley_values(
        f, X, X[:1], method="sampling", budget=8, **options
    ),
    "shapley_interactions": lambda f, X, a, b, **options: xk.shapley_interactions(
        f, X, X[:1], **options
    ),
    "lime": lambda f, X, a, b, **options: xk.lime(f, X, X[:2], n_samples=200, **options),
    "bayesian_lime": lambda f, X, a, b, **options: xk.bayesian_lime(
        f, X, X[:2], n_samples=200, **options
    ),
    "bootstrap": lambda f, X, a, b, **options: xk.bootstrap(
        xk.ale, f, X, a, n_resamples=10, **options
    ),
    "permutation": lambda f, X, a, b, **options: xk.permutation_importance(
        f, X, np.arange(len(X)) % 2, repeats=2, **options
    ),
    "refit": lambda f, X, a, b, **options: xk.refit_importance(
        as_estimator(f), X, np.arange(len(X)) % 2, cv=2, **options
    ),
    "sage": lambda f, X, a, b, **options: xk.sage(
        f, X, np.arange(len(X)) % 2, repeats=2, n_background=2, **options
    ),
    "anchors": lambda f, X, a, b, **options: xk.anchors(
        f, X, X[:1], precision=0.8, max_conditions=2, **{"target": (0.7, np.inf)} | options
    ),
    "gradients": lambda f, X, a, b, **options: xk.gradients(f, X, **options),
    # The target is far enough from the first row's prediction that the row must change.
    "counterfactuals": lambda f, X, a, b, **options: xk.counterfactuals(
        f, X, X[:1], budget=600, **{"target": (0.7, np.inf)} | options
    ),
}


def as_estimator(model):
    """A function as an estimator that learns nothing, so that its clones call the same function."""
    if isinstance(model, type) or not callable(model):
        return model

    class Fixed(BaseEstimator):
        def fit(self, X, y):
            return self

        def predict(self, X):
            return model(X)

    return Fixed()


def numbers(result):
    """A result's numbers, whatever its labels."""
    return result.to_frame().select_dtypes("number").to_numpy(dtype=float)


def close(actual, expected, atol=1e-9):
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    assert expected.ndim == 0 or actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=0, atol=atol)


def noted(result, words):
    return any(words in note for note in result.notes)


def bars_drawn(ax):
    """For each result on the axes, where its bars end, by the name on their line."""
    names = [" ".join(tick.get_text().split()) for tick in ax.get_yticklabels()]
    return [
        {names[round(bar.get_center()[1])]: bar.get_x() + bar.get_width() for bar in bars}
        for bars in ax.containers
        if isinstance(bars, BarContainer)
    ]


def legend_texts(ax):
    return [" ".join(text.get_text().split()) for text in ax.get_legend().get_texts()]


def curved(X):
    """A model with an interaction, for arrays and frames of three columns."""
    a, b, c = np.asarray(X, dtype=float).T
    return np.sin(a) + a * b + c**2


def frame(n=60, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 3)), columns=["a", "b", "c"])


@st.composite
def tables(draw):
    """Small frames with columns a, b and c, from heavily tied to all distinct."""
    table = frame(draw(st.integers(2, 60)), draw(st.integers(0, 10_000)))
    return table.round(draw(st.sampled_from([0, 1, 6]))) + 0.0


def mixed_pipeline(estimator):
    numeric = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (numeric, make_column_selector(dtype_include="number")),
        (text, make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(columns, estimator)


class Spy:
    """A model that remembers the tables it was given. autograd cannot trace it."""

    def __init__(self, model):
        self.model, self.tables = model, []

    def __call__(self, X):
        if isinstance(X, dict | Box):
            raise TypeError("This is no table.")
        self.tables.append(X.copy())
        return self.model(X)


def brute_force(predict, X, row, groups=None):
    """Marginal Shapley values of one row of an array, straight from the definition."""
    groups = groups or [[j] for j in range(X.shape[1])]
    m, values = len(groups), np.zeros(len(groups))

    @cache
    def payoff(coalition):
        mixed, columns = X.copy(), [j for k in coalition for j in groups[k]]
        mixed[:, columns] = row[columns]
        return predict(mixed).mean()

    for order in permutations(range(m)):
        for k, player in enumerate(order):
            values[player] += payoff(frozenset(order[: k + 1])) - payoff(frozenset(order[:k]))
    return values / factorial(m)


def visit(page, site, name):
    """Open a page of the book, and wait for its mathematics."""
    page.goto(f"{site}{name}.html")
    page.evaluate("async () => { await MathJax.startup.promise; }")
