from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from matplotlib.collections import PathCollection
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

import xaikit as xk
from support import Spy, brute_force, close, curved, frame, noted, tables

each_method = pytest.mark.parametrize("method", ["auto", "exact", "sampling", "kernel"])


def tangled(X):
    return (
        np.sin(X.sum(axis=1))
        + X[:, 0] * X[:, 1] * X[:, 2]
        + np.maximum(X[:, 3], X[:, 4:].prod(axis=1))
    )


def test_matches_r(reference):
    expected = reference.expected["shapley"]
    result = xk.shapley_values(reference.model, reference.X[:50], reference.X[:5], method="exact")
    close(result.values, expected["values"])
    close(result.base, expected["baseline"])
    close(result.predictions, expected["predictions"])


@given(tables())
def test_exact_is_the_definition(X):
    expected = brute_force(curved, X.to_numpy(), X.to_numpy()[-1])
    close(xk.shapley_values(curved, X, X.iloc[-1], method="exact").values, [expected])


@each_method
def test_every_method_adds_up_and_ignores_a_dummy(method):
    X = np.random.default_rng(0).normal(size=(20, 8))
    result = xk.shapley_values(lambda X: tangled(X[:, :7]), X, X[:3], method=method, budget=60)
    close(result.base + result.values.sum(axis=1), result.predictions)
    assert (result.values[7].abs() <= 4 * result.std_error[7] + 1e-12).all()


@pytest.mark.parametrize("method", ["sampling", "kernel"])
@pytest.mark.parametrize(("n_background", "budget"), [(200, 20), (1, 120)])
def test_error_bars_cover_the_exact_values(method, n_background, budget):
    X = np.random.default_rng(0).normal(size=(n_background + 60, 9))
    background, rows = X[:n_background], X[n_background:]
    exact = xk.shapley_values(tangled, background, rows, method="exact").values
    result = xk.shapley_values(tangled, background, rows, method=method, budget=budget)
    covered = (result.values - exact).abs() <= 1.96 * result.std_error
    # One background row leaves few draws behind each error, and so a little less coverage.
    assert (0.92 if n_background > 1 else 0.87) < covered.to_numpy().mean() < 0.98
    assert noted(result, "Estimated")


@each_method
@pytest.mark.parametrize("dtype", [object, "string", pd.CategoricalDtype(["A", "B", "unused"])])
def test_text_columns(method, dtype):
    X = pd.DataFrame({"city": pd.Series(list("AABB"), dtype=dtype)})
    result = xk.shapley_values(lambda X: 4 + (X["city"] == "B"), X, X[1:3], method=method)
    close(result.values, [[-0.5], [0.5]])
    assert list(result.values.index) == [1, 2]


@each_method
def test_columns_are_matched_by_name(method):
    X = pd.DataFrame({"a": [1, 3], "b": [10, 30]})
    result = xk.shapley_values(
        lambda X: X.iloc[:, 0], X, pd.Series({"b": 30, "a": 3}), method=method
    )
    close(result.values[["a", "b"]], [[1, 0]])


@each_method
def test_missing_differs_from_present_and_equals_missing(method):
    X, rows = np.array([[np.nan]]), np.array([[5], [np.nan]])
    result = xk.shapley_values(lambda X: ~np.isnan(X[:, 0]), X, rows, method=method)
    close([result.base, *result.values[0]], [0, 1, 0])


@pytest.mark.parametrize(
    ("scale", "expected"), [("log_odds", [1, 2]), ("probability", [0.151418, 0.301156])]
)
def test_scale(scale, expected):
    def model(X):
        return 1 / (1 + np.exp(-X @ [1, 2]))

    close(
        xk.shapley_values(model, np.zeros((1, 2)), [1, 1], scale=scale).values,
        [expected],
        atol=1e-6,
    )


def test_values_sum_to_zero_over_the_classes():
    X, labels = frame(), ["pear", "apple", "fig"]
    model = LogisticRegression().fit(X, labels * 20)
    close(sum(xk.shapley_values(model, X, X[:2], output=label).values for label in labels), 0)


@each_method
def test_no_hidden_subsample(method):
    result = xk.shapley_values(lambda X: X[:, 0], np.arange(1000)[:, None], [1000], method=method)
    close([result.base, result.values.iloc[0, 0]], [499.5, 500.5])


@pytest.mark.parametrize("budget", [None, 1])
def test_no_hidden_lasso(budget):
    j = np.arange(1, 13)
    result = xk.shapley_values(
        lambda X: X @ j, np.zeros((1, 12)), np.ones(12), method="kernel", budget=budget
    )
    close(result.values, [j])


@each_method
def test_a_group_is_one_player(method):
    X, row = pd.DataFrame({"a": [0], "b": [1], "z": [0]}), [1, 0, 1]

    def model(X):
        return X["a"] * (1 - X["b"]) * X["z"]

    result = xk.shapley_values(model, X, row, method=method, groups={"ab": ["a", "b"]})
    assert result.values.iloc[0].to_dict() == {"ab": 0.5, "z": 0.5}


def test_exact_on_300_columns_is_refused_at_once_and_auto_estimates():
    spy, X = Spy(lambda X: X.sum(axis=1)), np.zeros((2, 300))
    with pytest.raises(ValueError, match=r'10\^90 rows.*method="kernel"'):
        xk.shapley_values(spy, X, np.ones(300), method="exact")
    assert spy.tables == []
    result = xk.shapley_values(spy, X, np.ones(300), budget=10)
    assert result.method == "kernel"
    close(result.values, 1)


def test_auto_stays_usable_on_the_whole_bike_table():
    X = xk.datasets.load_bikes().X
    result = xk.shapley_values(lambda X: X["hour"] * X["temperature"] * X["month"], X, X[5000:5001])
    assert result.rows_predicted < 450_000
    close(result.base, (X["hour"] * X["temperature"] * X["month"]).mean())


def test_a_fraction_in_an_integer_column_is_kept():
    X = pd.DataFrame({"x": [0, 2], "n": [1, 1]})
    spy = Spy(lambda X: X["x"])
    close(xk.shapley_values(spy, X, [0.5, 1]).values, [[-0.5, 0]])
    assert spy.tables[0]["n"].dtype == X["n"].dtype


def test_interactions_split_the_values(reference):
    X, rows = reference.X[:20], reference.X[20:23]
    result = xk.shapley_interactions(reference.model, X, rows)
    close(result.values.sum(axis=2), xk.shapley_values(reference.model, X, rows).values)
    close(result.values, result.values.transpose(0, 2, 1))
    # 1.2·x1·x3 is the only term with both, and x1 never meets x2.
    moves = [np.subtract.outer(rows[name].to_numpy(), X[name].to_numpy()) for name in ("x1", "x3")]
    close(result.values[:, 0, 2], 1.2 * (moves[0] * moves[1]).mean(axis=1) / 2)
    close(result.values[:, 0, 1], 0)


def test_three_players_share_their_interaction():
    result = xk.shapley_interactions(lambda X: 12 * X.prod(axis=1), np.zeros((1, 3)), np.ones(3))
    close(result.values[0], 3 - 5 * np.eye(3))


def test_the_four_plots(titanic):
    result = xk.shapley_values(titanic.model, titanic.X[:10], titanic.X[:30])
    ax = result.plot_waterfall(row=5, most=4)
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert (labels[0], *labels[-2:]) == ("base value", "4 other features", "prediction")
    assert "sex = male" in labels
    last = ax.patches[-1]
    close(last.get_x() + last.get_width(), result.predictions[5])
    close(
        [bar.get_width() for bar in result.plot_bar().patches],
        sorted(result.values.abs().mean())[::-1],
    )
    assert len(result.plot_beeswarm().collections[0].get_offsets()) == 30 * 7
    for feature, color in [("age", "sex"), ("port", "age"), ("fare", None)]:
        ax = result.plot_dependence(feature, color=color)
        dots = np.vstack(
            [part.get_offsets() for part in ax.collections if isinstance(part, PathCollection)]
        )
        close(np.sort(dots[:, 1]), np.sort(result.values[feature]))
        assert ax.get_xlabel().startswith(feature)
    with pytest.raises(ValueError, match="'age'"):
        result.plot_dependence("aeg")


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("method", ["exact", "sampling", "kernel", "tree", "deep"])
def test_standard_errors_include_the_sampling_of_the_background(method):
    X = np.random.default_rng(0).normal(size=(60, 6))
    X = X[np.argsort(X[:, 0])]  # a sorted table must not make the sample look steadier
    network = MLPRegressor(hidden_layer_sizes=[5], max_iter=5, random_state=0)
    model = network if method == "deep" else DecisionTreeRegressor(random_state=0)
    explain = partial(xk.shapley_values, model.fit(X, tangled(X)), X, X[::20], budget=20)
    truth = explain(method="deep" if method == "deep" else "exact").values
    runs = [explain(method=method, max_rows=25, random_state=seed) for seed in range(40)]
    stated = np.mean([run.std_error**2 for run in runs])
    actual = np.mean([(run.values - truth) ** 2 for run in runs])
    assert 0.85 < np.sqrt(stated / actual) < 1.15
    assert noted(runs[0], "sampling of the background included")


def test_a_sample_of_one_background_row_has_an_unknown_error():
    found = xk.shapley_values(curved, frame(), frame(1, seed=1), max_rows=1)
    assert found.std_error.isna().all(axis=None) and noted(found, "no standard errors")


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("method", ["exact", "tree", "deep"])
def test_whole_number_weights_repeat_the_background(method):
    X, weights = frame(20), np.arange(20) % 4
    network = MLPRegressor(hidden_layer_sizes=[5], max_iter=5, random_state=0)
    tree = DecisionTreeRegressor(random_state=0)
    model = (network if method == "deep" else tree).fit(X, curved(X))
    weighted = xk.shapley_values(model, X, X[:3], method=method, sample_weight=weights)
    repeated = xk.shapley_values(model, X.loc[X.index.repeat(weights)], X[:3], method=method)
    close(weighted.values, repeated.values)
    close(weighted.base, repeated.base)


@pytest.mark.parametrize("max_rows", [None, 25])
def test_standard_errors_allow_for_weights(max_rows):
    X, weights = np.random.default_rng(0).normal(size=(60, 6)), 1 + np.arange(60) % 5
    explain = partial(xk.shapley_values, tangled, X, X[::20], sample_weight=weights, budget=20)
    truth = explain(method="exact").values
    runs = [explain(method="sampling", max_rows=max_rows, random_state=seed) for seed in range(40)]
    stated = np.mean([run.std_error**2 for run in runs])
    actual = np.mean([(run.values - truth) ** 2 for run in runs])
    assert 0.85 < np.sqrt(stated / actual) < 1.15


@pytest.mark.parametrize(
    ("key", "kept"),
    [(-1, [3]), (slice(1, 3), [1, 2]), ([2, 0], [2, 0]), (pd.Series([0, 1, 1, 0]) > 0, [1, 2])],
)
def test_some_rows_of_the_values(key, kept):
    rows = frame(4, seed=1).set_axis([3, 2, 1, 0])
    part = xk.shapley_values(curved, frame(9), rows)[key]
    alone = xk.shapley_values(curved, frame(9), rows.iloc[kept])
    for name in ("values", "std_error", "rows"):
        pd.testing.assert_frame_equal(getattr(part, name), getattr(alone, name))
    close(part.predictions, alone.predictions)


@pytest.mark.parametrize(
    ("key", "error", "words"),
    [
        ("a", TypeError, "by position"),
        (2, IndexError, "out of bounds"),
        (slice(0), ValueError, "No row"),
    ],
)
def test_rows_that_are_not_there(key, error, words):
    with pytest.raises(error, match=words):
        xk.shapley_values(curved, frame(9), frame(2))[key]


@pytest.mark.parametrize(
    "plot",
    [
        lambda: xk.shapley_values(curved, frame(9), frame(2)).plot_waterfall,
        lambda: xk.shapley_values(curved, frame(9), frame(2)).plot_beeswarm,
        lambda: xk.shapley_values(curved, frame(9), frame(2)).plot_bar,
        lambda: xk.shapley_interactions(curved, frame(9), frame(1)).plot,
        lambda: xk.lime(curved, frame(9), frame(1), n_samples=50).plot,
        lambda: xk.lime_text(lambda texts: [*map(len, texts)], "a bb ccc", n_samples=50).plot,
    ],
)
def test_most_is_another_name_for_max_features(plot):
    options = {"max_features": 1}, {"most": 1}, {}, {"max_features": None}
    new, old, every, default = (
        [label.get_text() for label in plot()(**given).get_yticklabels()] for given in options
    )
    assert new == old and len(new) < len(every) and default == every
