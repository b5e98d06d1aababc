"""Reading trees gives what calling them gives. Inside a function, a model can only be called."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

import xaikit as xk
from xaikit.trees import bitsets, dependence

FEATURES = ["size", "count", "kind"]


def draw(seed, blanks=True):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(60, 200))
    X = pd.DataFrame(
        {
            "size": rng.normal(size=n),
            "count": rng.integers(0, 6, n),
            "kind": rng.choice(list("abcd"), n),
            "noise": rng.random(n).astype("float32"),
            "flat": 1.0,
        }
    )
    y = X["size"] * X["count"] + 2 * (X["kind"] == "b") * X["noise"] + rng.normal(size=n)
    return X.assign(size=X["size"].mask(blanks & (rng.random(n) < 0.1))), y


def fitted(estimator, X, y):
    flags = OneHotEncoder(sparse_output=False)
    encode = make_column_transformer((flags, ["kind"]), remainder=StandardScaler())
    return make_pipeline(encode, estimator).fit(X, y)


def regressor(seed):
    estimator = [
        RandomForestRegressor(4, random_state=seed),
        HistGradientBoostingRegressor(max_iter=6, min_samples_leaf=4),
        GradientBoostingRegressor(n_estimators=5, random_state=seed),
    ][seed % 3]
    X, y = draw(seed, blanks=seed % 3 < 2)
    return fitted(estimator, X, y), X


@pytest.fixture
def always_read(monkeypatch):
    """Read even where calling would be quicker, in several batches and several passes."""
    real = dependence._worth_reading
    monkeypatch.setattr(dependence, "_worth_reading", lambda r, t, _, *a: real(r, t, 10**12, *a))
    monkeypatch.setattr("xaikit.core.batches.MAX_CELLS", 500)
    monkeypatch.setattr(bitsets, "_CACHED_WORDS", 40)
    with xk.settings(batch_size=30_000):  # or the small limit would cut up the model's calls too
        yield


def assert_same(read, called, fields=("values",)):
    assert read.rows_predicted < called.rows_predicted
    for field in fields:
        np.testing.assert_allclose(getattr(read, field), getattr(called, field), atol=1e-9)


@pytest.mark.usefixtures("always_read")
@pytest.mark.parametrize("seed", range(9))
def test_effects(seed):
    model, X = regressor(seed)
    feature = FEATURES[seed // 3]
    for method, what in [(xk.pdp, feature), (xk.pdp_2d, (feature, "noise"))]:
        assert_same(method(model, X, what), method(lambda X: model.predict(X), X, what))


@pytest.mark.usefixtures("always_read")
def test_a_sample_a_blank_and_a_grid_of_fractions():
    model, X = regressor(0)
    for feature, grid in [("size", 5), ("count", [-1, 0.5, 2.5, 9]), ("flat", [0, 1, 2])]:
        read, called = (
            xk.pdp(f, X, feature, grid=grid, max_rows=65)
            for f in (model, lambda X: model.predict(X))
        )
        assert_same(read, called)
        assert read.missing == pytest.approx(called.missing)


@pytest.mark.usefixtures("always_read")
@pytest.mark.parametrize("seed", range(6))
def test_h_statistic(seed):
    model, X = regressor(seed)
    options = {"features": FEATURES if seed % 2 else None, "max_rows": 66}
    read, called = (xk.h_statistic(f, X, **options) for f in (model, lambda X: model.predict(X)))
    fields = "pairwise", "overall", "pairwise_unnormalized", "overall_unnormalized"
    assert_same(read, called, fields)


@pytest.mark.usefixtures("always_read")
@pytest.mark.parametrize("seed", range(3))
def test_weighted_rows(seed):
    model, X = regressor(seed)
    weights = np.random.default_rng(seed).exponential(size=len(X)).round(1)
    both = model, lambda X: model.predict(X)
    assert_same(*(xk.pdp(f, X, "size", sample_weight=weights) for f in both))
    read, called = (xk.h_statistic(f, X, sample_weight=weights, max_rows=66) for f in both)
    assert_same(read, called, ("pairwise", "overall"))


def test_a_slow_call_of_a_boosted_classifier_names_the_fast_scale():
    X = np.random.default_rng(0).random((10_000, 2))
    model = HistGradientBoostingClassifier(max_iter=1).fit(X, X[:, 0] > 0.5)
    assert not xk.pdp(model, X, 0, grid=5).notes
    assert 'scale="log_odds"' in xk.pdp(model, X, 0, grid=100).notes[0]


@pytest.mark.usefixtures("always_read")
def test_classifiers_are_read_on_the_scale_in_which_their_trees_add_up():
    X, y = draw(1, blanks=False)
    forest = fitted(ExtraTreesClassifier(3, random_state=0), X, np.digitize(y, [-1, 1]))
    called = xk.pdp(lambda X: forest.predict_proba(X), X, "size", output=2)
    assert_same(xk.pdp(forest, X, "size", output=2), called)
    boosting = fitted(HistGradientBoostingClassifier(max_iter=5), X, y > 0)
    called = xk.pdp(lambda X: -boosting.decision_function(X), X, "size")
    assert_same(xk.pdp(boosting, X, "size", output=False, scale="log_odds"), called)
    assert xk.pdp(boosting, X, "size").rows_predicted == called.rows_predicted


@pytest.mark.usefixtures("always_read")
def test_stumps_do_not_interact_and_an_unused_feature_is_exactly_flat():
    X, y = draw(2, blanks=False)
    stumps = fitted(GradientBoostingRegressor(max_depth=1, random_state=0), X, y)
    assert not xk.h_statistic(stumps, X).pairwise.to_numpy().any()
    assert np.ptp(xk.pdp(stumps, X, "flat", grid=np.arange(37.0)).values) == 0


@pytest.mark.usefixtures("always_read")
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(PolynomialFeatures(), RandomForestRegressor(2, random_state=0)),
        HistGradientBoostingRegressor(max_iter=5, loss="poisson"),
    ],
)
def test_what_is_no_plain_sum_of_trees_is_called(model):
    X = np.random.default_rng(0).random((100, 3))
    model.fit(X, X.prod(axis=1))
    called = xk.pdp(lambda X: model.predict(X), X, 0)
    np.testing.assert_array_equal(xk.pdp(model, X, 0).values, called.values)


def test_big_jobs_are_read_and_so_pass_the_limit_while_small_ones_are_called():
    X = np.random.default_rng(0).random((3000, 4))
    model = HistGradientBoostingRegressor(max_iter=20).fit(X, X.prod(axis=1))
    with xk.settings(max_predictions=1000):
        assert xk.pdp(model, X, 0).rows_predicted < 100
        assert xk.h_statistic(model, X).rows_predicted < 100
    assert xk.pdp(model, X[:50], 0).rows_predicted == 30 * 50


@pytest.mark.parametrize(
    "method", [xk.greenwell, lambda *args, **kw: xk.effect_importance(*args, method="pdp", **kw)]
)
def test_many_averages_are_read_beyond_the_limit_or_refused_with_the_reason(method):
    X = np.random.default_rng(0).normal(size=(1000, 2))
    model = GradientBoostingClassifier(n_estimators=3).fit(X, X.prod(axis=1) > 0)
    expected = method(lambda X: model.decision_function(X), X, max_rows=None)
    with xk.settings(max_predictions=5000):
        found = method(model, X, scale="raw", max_rows=None)
        with pytest.raises(ValueError, match='need scale="log_odds"'):
            method(model, X, max_rows=None)
    np.testing.assert_allclose(found.to_frame(), expected.to_frame(), atol=1e-12)
