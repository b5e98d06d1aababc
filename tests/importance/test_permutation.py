from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, mean_absolute_error, r2_score, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.tree import DecisionTreeClassifier

import xaikit as xk
from support import Spy, close, curved, frame, noted

X = frame(200)


def test_a_linear_model():
    problem = xk.datasets.make_linear(20_000)
    result = xk.permutation_importance(problem.model, problem.X, problem.y)
    np.testing.assert_allclose(result.values, problem.truth["importance"], rtol=0.06)
    ratio = xk.permutation_importance(problem.model, problem.X, problem.y, kind="ratio")
    close(ratio.values, 1 + result.values / result.baseline)


@pytest.mark.parametrize(("loss", "expected"), [(None, 1.0986), ("error_rate", 0.5), ("mse", 0.4)])
def test_losses_of_a_classifier(loss, expected):
    flags = pd.DataFrame({"flag": [False, True] * 10})
    y = np.where(flags["flag"], "yes", "no")
    model = DecisionTreeClassifier().fit(flags, [*y[1::-1], *y[2:]])  # each class gets 0.9
    result = xk.permutation_importance(model, flags, y, loss=loss, repeats=500)
    close(result.values, [expected], atol=0.03)


@pytest.mark.parametrize(
    ("name", "function", "classes"),
    [("log_loss", log_loss, 3), ("log_loss", log_loss, 2), ("mse", brier_score_loss, 2)],
)
def test_named_losses_are_scikit_learns(name, function, classes):
    y = np.digitize(X["a"], [0, 1][: classes - 1])
    model = LogisticRegression().fit(X, y)
    ours, theirs = (
        xk.permutation_importance(model, X, y, loss=loss, repeats=2) for loss in (name, function)
    )
    close(ours.values, theirs.values)


def test_y_as_a_column_does_not_broadcast():
    y = X[["a"]]
    ours, theirs = (
        xk.permutation_importance(curved, X, y, loss=loss) for loss in ("mae", mean_absolute_error)
    )
    close(ours.values, theirs.values)
    close(ours.baseline, np.abs(curved(X) - X["a"]).mean())


def test_the_ratio_is_undefined_at_zero_loss():
    result = xk.permutation_importance(lambda X: X["a"], X, X["a"], kind="ratio")
    assert result.values.isna().all()
    assert noted(result, "undefined")
    assert [text.get_text() for text in result.plot().texts] == ["undefined"] * X.shape[1]


def test_a_group_is_shuffled_as_one():
    twins = X.assign(b=X["a"])
    options = {"model": lambda X: X["a"] - X["b"], "X": twins, "y": np.zeros(200)}
    assert xk.permutation_importance(**options).values["a"] > 1
    grouped = xk.permutation_importance(**options, groups={"twins": ["a", "b"]})
    assert grouped.values.to_dict() == {"twins": 0, "c": 0}


def test_conditional_shuffles_stay_within_levels_and_deciles():
    table = pd.DataFrame({"x": np.arange(200), "copy": np.arange(200), "odd": ["no", None] * 100})
    spy = Spy(lambda X: X["copy"])
    result = xk.permutation_importance(spy, table, table["x"], given=["x", "odd"], repeats=3)
    seen = pd.concat(spy.tables)
    assert (seen["x"] // 20 == seen["copy"] // 20).all()
    assert (seen["x"] % 2 == seen["copy"] % 2).all()
    assert result.values["copy"] > 0
    assert noted(result, "within 20 sets")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"y": np.zeros(3)}, "each of the 200 rows"),
        ({"y": ["yes"] * 200}, "log_loss"),
        ({"loss": "r2"}, "loss must be"),
        ({"loss": "log_loss"}, "needs the model to give a probability"),
        ({"loss": lambda y, p: y - p}, "one finite number"),
        ({"kind": "quotient"}, "kind must be"),
        ({"repeats": 0}, "repeats"),
        ({"groups": {"g": ["a"], "h": ["a", "b"]}}, "two groups"),
        ({"groups": {"c": ["a", "b"]}}, "name of a column"),
        ({"model": LogisticRegression().fit(X, ["n", "y"] * 100)}, "classes are 'n', 'y'"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(ValueError, match=words):
        xk.permutation_importance(**{"model": curved, "X": X, "y": [0, 1] * 100} | options)


def test_scoring_some_features_costs_less_and_changes_nothing():
    every, one = (xk.permutation_importance(curved, X, X["a"], features=f) for f in (None, ["b"]))
    assert one.values.to_dict() == {"b": every.values["b"]}
    assert 10 * 200 < one.rows_predicted <= 11 * 200  # now and then a row draws a value twice


@pytest.mark.parametrize("seed", range(5))
def test_each_row_and_new_value_is_predicted_once_and_nothing_changes(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X, y = rng.choice([0, 1, np.nan], (50, 3)), rng.normal(size=50)

    def model(X):
        return np.nan_to_num(X, nan=5).prod(axis=1)

    options = {"groups": {"pair": [1, 2]}, "random_state": seed}
    found = xk.permutation_importance(model, X, y, **options)
    assert found.rows_predicted <= 50 * (1 + 2 + 8)

    # The plain way: every row counts as a value of its own, and one shuffle is done at a time.
    monkeypatch.setattr("xaikit.core.run.distinct", lambda *_: (np.arange(50), np.arange(50)))
    monkeypatch.setattr("xaikit.core.batches.MAX_CELLS", 50)
    plain = xk.permutation_importance(model, X, y, **options)
    assert plain.rows_predicted > 1000
    assert found.to_frame().equals(plain.to_frame())


@pytest.mark.parametrize("method", [None, "predict", "predict_proba"])
def test_the_error_rate_is_that_of_the_models_own_rule(method):
    y = np.where(X["a"] > 0, 3, 7)
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(X, y)
    given = getattr(model, method) if method else model
    found = xk.permutation_importance(given, X, y, loss="error_rate", repeats=1)
    close(found.baseline, 1 - model.score(X, y))
    assert found.baseline > 0.1


def three_classes(labels):
    a, y = pd.DataFrame({"a": np.arange(30)}), np.repeat(labels, 10)
    return LogisticRegression().fit(a, y), a, y


@pytest.mark.parametrize("labels", [[0, 1, 2], [1, 2, 3], ["a", "b", "c"]])
@pytest.mark.parametrize("loss", ["log_loss", "error_rate", "mse"])
def test_predict_proba_has_the_classes_of_its_estimator(labels, loss):
    model, a, y = three_classes(labels)
    own = xk.permutation_importance(model, a[10:], y[10:], loss=loss, output=labels[2])
    for method in (model.predict_proba, partial(model.predict_proba)):
        found = xk.permutation_importance(method, a[10:], y[10:], loss=loss, output=2)
        close([found.baseline, *found.values], [own.baseline, *own.values])


def test_a_functions_classes_are_taken_from_y_only_where_it_shows_them():
    model, a, y = three_classes([0, 1, 2])

    def baseline(f, rows, **options):
        return xk.permutation_importance(f, a[rows], y[rows], loss="log_loss", **options).baseline

    def function(X):
        return model.predict_proba(X)

    close(baseline(model, slice(10, 30)), 0.0996, atol=1e-4)
    with pytest.raises(ValueError, match="3 classes, but y holds only 1, 2"):
        baseline(function, slice(10, 30))
    close(baseline(function, slice(20)), baseline(model, slice(20)))
    close(baseline(function, slice(30), max_rows=1), baseline(model, slice(30), max_rows=1))
    named = np.array(["a", "b", "c"])[y]
    found = xk.permutation_importance(model.predict_proba, a, named, loss="log_loss")
    close(found.baseline, baseline(model, slice(30)))


def test_classes_scored_as_numbers_get_a_note():
    assert noted(xk.permutation_importance(lambda X: expit(X["a"]), X, X["a"] > 0), "as numbers")
    assert not noted(xk.permutation_importance(curved, X, X["a"].round()), "as numbers")


BINARY, THREE = X["a"] > X["b"], np.digitize(X["a"], [-0.5, 0.5])


@pytest.mark.parametrize("importance", [xk.permutation_importance, xk.refit_importance])
@pytest.mark.parametrize(
    ("model", "y", "score"),
    [
        (LogisticRegression(), BINARY, roc_auc_score),
        (LogisticRegression(), np.where(BINARY, "yes", "no"), roc_auc_score),
        (LogisticRegression(), BINARY, lambda y, p: np.mean(y == (p > 0.5))),
        (LogisticRegression(), THREE, partial(roc_auc_score, multi_class="ovr")),
        (LinearRegression(), X["a"], r2_score),
        (LinearRegression(), X["a"], lambda y, p: -mean_absolute_error(y, p)),
    ],
)
def test_a_score_is_refused_as_a_loss_and_the_advice_works(importance, model, y, score):
    model = model.fit(X, y)
    with pytest.raises(ValueError, match=r"rises with the quality.*lambda y, p: 1 - "):
        importance(model, X, y, loss=score)
    found = importance(model, X, y, loss=lambda y, p: 1 - score(y, p), features="a")
    assert found.values["a"] > 0.1


@pytest.mark.parametrize("seed", range(4))
def test_unusual_losses_are_not_taken_for_scores(seed):
    weights = np.random.default_rng(seed).exponential(size=len(X)) ** 3
    weak = LinearRegression().fit(X, 1e-3 * X["a"])
    for model, loss in [
        (weak, lambda y, p: np.average((y - p) ** 2, weights=weights)),
        (weak, lambda y, p: abs(p[weights > 1].mean() - p.mean())),
        (lambda X: -X["a"], lambda y, p: np.mean((y + p) ** 2)),
    ]:
        found = xk.permutation_importance(model, X, X["a"], loss=loss, repeats=1)
        close(found.baseline, loss(X["a"], getattr(model, "predict", model)(X)))


def test_a_tuple_in_features_is_one_name_if_a_column_or_group_has_it():
    nested = X.set_axis(pd.MultiIndex.from_product([["x"], list(X)]), axis=1)
    score = partial(xk.permutation_importance, curved, y=X["a"], repeats=1)
    assert list(score(nested, features=("x", "b")).values.index) == [("x", "b")]
    assert list(score(X, features=("a", "b")).values.index) == ["a", "b"]
    grouped = score(X, features=("a", "b"), groups={("a", "b"): ["a", "b"]})
    assert list(grouped.values.index) == [("a", "b")]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_auc_is_that_of_scikit_learn(n_classes):
    X, weights = frame(90), np.arange(90) % 4
    y = pd.qcut(curved(X), n_classes, list("pqr")[:n_classes]).astype(str)
    model = LogisticRegression().fit(X, y)
    p = model.predict_proba(X)
    area = roc_auc_score(
        y, p if n_classes > 2 else p[:, 1], multi_class="ovr", sample_weight=weights
    )
    scores = [model, model.predict_proba, lambda X: model.predict_proba(X)]
    for score in scores + [lambda X: model.decision_function(X)] * (n_classes == 2):
        found = xk.permutation_importance(score, X, y, loss="auc", repeats=2, sample_weight=weights)
        close(found.baseline, 1 - area)
        assert found.values.max() > 0


@pytest.mark.parametrize(
    ("loss", "y", "words"),
    [
        ("poisson", np.ones(60), "predictions above 0"),
        ("auc", np.zeros(60), "at least two classes"),
        ("auc", np.arange(60), "scores for 2 classes, but y holds 60"),
    ],
)
def test_a_loss_that_does_not_suit_the_model(loss, y, words):
    with pytest.raises(ValueError, match=words):
        xk.permutation_importance(curved, frame(), y, loss=loss)


def test_max_features_is_the_same_as_most():
    found = xk.permutation_importance(curved, frame(), curved(frame()))
    assert len(found.plot(max_features=2).patches) == len(found.plot(most=2).patches) == 2


def test_std_error_is_how_much_the_values_change_with_the_seed():
    X = frame(100)
    runs = [xk.permutation_importance(curved, X, curved(X), random_state=k) for k in range(100)]
    observed = np.std([run.values for run in runs], axis=0, ddof=1)
    close(np.mean([run.std_error for run in runs], axis=0) / observed, np.ones(3), atol=0.25)
    close(runs[0].std_error, runs[0].std / np.sqrt(10))
