"""scale="raw" explains the score before the link, for every kind of model."""

import numpy as np
import pytest
from scipy.special import logit, softmax
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import xaikit as xk
from support import METHODS, close, numbers

X = np.random.default_rng(0).normal(size=(90, 3))
TWO, THREE = (X[:, 0] + X[:, 1] > 0).astype(int), np.digitize(X[:, 0] + X[:, 1], [-0.5, 0.5])


def network():
    return MLPClassifier(hidden_layer_sizes=3, solver="lbfgs", alpha=3, tol=0.01, random_state=0)


def raw(model, output=None):
    return xk.shapley_values(model, X[:3], X[:5], scale="raw", output=output)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        GradientBoostingClassifier(n_estimators=3, loss="exponential", random_state=0),
        network(),
    ],
)
@pytest.mark.parametrize("output", [0, 1])
def test_two_classes_have_log_odds(model, output):
    found = raw(model.fit(X, TWO), output)
    assert found.quantity == f"log-odds of class {output}"
    close(found.predictions, logit(model.predict_proba(X[:5])[:, output]))


def test_raw_log_odds_are_not_clipped():
    model = LogisticRegression().fit(X, TWO)
    found = xk.pdp(model, X, 0, grid=[0, 100], scale="raw")
    close(np.diff(found.values), 100 * model.coef_[:, 0])
    assert not any("clipped" in note for note in found.notes)


@pytest.mark.parametrize("model", [LogisticRegression(), network()])
def test_the_scores_of_several_classes_give_their_probabilities(model):
    found = [raw(model.fit(X, THREE), k) for k in range(3)]
    assert found[2].quantity == "score of class 2"
    close(softmax([each.predictions for each in found], axis=0).T, model.predict_proba(X[:5]))


def test_a_classifier_without_probabilities_has_a_score():
    model = LinearSVC().fit(X, TWO)
    close(raw(model).predictions, model.decision_function(X[:5]))
    with pytest.raises(ValueError, match="one for each pair"):
        raw(SVC(decision_function_shape="ovo").fit(X, THREE), 0)


def test_without_a_link_it_is_the_prediction():
    model = RandomForestClassifier(3, random_state=0).fit(X, TWO)
    assert repr(raw(model)) == repr(xk.shapley_values(model, X[:3], X[:5]))


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"refit", "permutation", "sage", "anchors"}))
def test_every_method_explains_the_score(name):
    model = network().fit(X, THREE)

    def score(X):
        hidden = np.maximum(X @ model.coefs_[0] + model.intercepts_[0], 0)
        return hidden @ model.coefs_[1][:, 2] + model.intercepts_[1][2]

    found = METHODS[name](model, X, 0, 1, scale="raw", output=2)
    assert found.scale == "score"
    close(numbers(found), numbers(METHODS[name](score, X, 0, 1)), atol=1e-5)


@pytest.mark.parametrize("output", [0, 1])
def test_the_scores_of_two_classes_have_opposite_gradients(output):
    model = LinearSVC().fit(X, TWO)
    slopes = xk.gradients(model, X, scale="raw", output=output)
    assert slopes.method == "analytic"
    close(slopes.values.iloc[0], model.coef_[0] * (1 if output else -1))
    given = xk.dale(model, X, 0, scale="raw", gradients=slopes)
    close(given.slopes, slopes.values.iloc[0, 0])


def test_an_anchor_finds_the_class_of_a_model_with_only_scores():
    model = LinearSVC().fit(X, TWO)
    found = xk.anchors(model, X, [3, 3, 0], scale="raw", max_conditions=1, precision=0.8)
    assert found.target == "class 1"


def test_predict_proba_has_no_score_before_the_link():
    with pytest.raises(ValueError, match="Pass the estimator itself"):
        raw(LogisticRegression().fit(X, TWO).predict_proba)
