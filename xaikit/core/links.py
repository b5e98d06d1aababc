"""A model's link function, and its scores before that link: what scale="raw" explains."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from xaikit.core import boosters
from xaikit.core.estimators import classes_of, transformed, unwrap
from xaikit.core.types import Data, Model

_LOGISTIC = ("LogisticRegression", "LogisticRegressionCV", "LinearDiscriminantAnalysis")
# By the name of the link in a loss of scikit-learn's, or of a network's last activation.
_LINKS = {
    **dict.fromkeys(["LogLink", "exp"], "log"),
    **dict.fromkeys(["LogitLink", "HalfLogitLink", "logistic"], "logit"),
    **dict.fromkeys(["MultinomialLogit", "softmax"], "softmax"),
}


def link(model: Model) -> str:
    """One of "identity", "log", "logit", "softmax" and "other"."""
    parts = unwrap(model)
    inner = parts.estimator
    if parts.after:
        return "identity"
    if boosters.library_of(inner):
        return boosters.link(inner)
    if type(inner).__name__ in _LOGISTIC or getattr(inner, "loss", None) == "log_loss":
        return "logit" if len(inner.classes_) == 2 else "softmax"
    loss = getattr(inner, "_loss", None) or getattr(inner, "_base_loss", None)
    name = getattr(inner, "out_activation_", type(getattr(loss, "link", None)).__name__)
    has_score = hasattr(inner, "decision_function") and classes_of(inner) is not None
    return _LINKS.get(name, "other" if has_score else "identity")


def raw_scale(model: Model) -> str:
    """What a result calls the model's score before its link."""
    own, classifies = link(model), classes_of(model) is not None
    if own == "identity" and not classifies:
        return "raw"
    if own == "identity" and not boosters.library_of(unwrap(model).estimator):
        return "probability"
    return {"log": "log", "logit": "log_odds"}.get(own, "score")


def is_logistic_xgboost(model: Model) -> bool:
    return boosters.library_of(unwrap(model).estimator) == "xgboost" and link(model) == "logit"


def score_function(model: Model) -> Callable[[Data], Any]:
    """The function that gives a model's scores, with one for each class if it has classes."""
    parts = unwrap(model)
    inner, n_classes = parts.estimator, len(classes_of(model) or ())
    if getattr(inner, "decision_function_shape", None) == "ovo" and n_classes > 2:
        raise ValueError(
            'scale="raw" needs a score for each class, and this model has one for each pair. '
            'Set decision_function_shape="ovr".'
        )
    return partial(_scores, parts.before, inner, n_classes == 2)


def _scores(steps: tuple[Any, ...], estimator: Any, binary: bool, X: Data) -> Any:
    X = transformed(steps, X)
    if boosters.library_of(estimator):
        scores = boosters.scores(estimator, X)
    elif hasattr(estimator, "out_activation_"):
        without_link = copy(estimator)
        without_link.out_activation_ = "identity"
        scores = without_link.predict_proba(X)[:, 1 if binary else slice(None)]
    else:
        # With an exponential loss, the score is half the log-odds.
        doubled = getattr(estimator, "loss", None) == "exponential"
        scores = estimator.decision_function(X) * (2 if doubled else 1)
    return np.column_stack([-scores, scores]) if binary and scores.ndim == 1 else scores
