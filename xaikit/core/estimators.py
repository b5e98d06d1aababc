"""What an estimator says about itself, and what lies inside scikit-learn's wrappers."""

from dataclasses import dataclass
from functools import partial
from inspect import ismethod
from typing import Any

import numpy as np

from xaikit.core import boosters
from xaikit.core.types import Model

_LABELLERS = ("classifier", "clusterer", "outlier_detector", "density_estimator")
_SCORES = ("predict_proba", "decision_function", "score_samples", "transform")


def owner_of(model: Model) -> tuple[Any, str | None]:
    """For a method such as `forest.predict_proba`, the estimator and the method's name.

    Any other model is its own owner, with no name.
    """
    while isinstance(model, partial) and not model.args and not model.keywords:
        model = model.func
    if ismethod(model) and hasattr(model.__self__, "predict"):
        return model.__self__, model.__name__
    return model, None


def classes_of(estimator: Any) -> list[Any] | None:
    """A classifier's labels, in the order of its probabilities."""
    if boosters.is_native(estimator):
        return boosters.native_classes(estimator)
    classes = getattr(estimator, "classes_", None)
    # CatBoost's regressors have an empty list of classes.
    if classes is None or not len(classes) or np.ndim(classes[0]) > 0:
        return None
    return list(np.asarray(classes).tolist())


def predicts_labels(estimator: Any) -> bool:
    """Whether `predict` gives the label of a class or a cluster, or marks outliers."""
    if boosters.is_native(estimator):
        return False
    try:
        kind = estimator.__sklearn_tags__().estimator_type
    except AttributeError:  # no estimator, or one written for scikit-learn before 1.6
        kind = getattr(estimator, "_estimator_type", None)
    return kind in _LABELLERS or classes_of(estimator) is not None


def score_to_pass(estimator: Any) -> str:
    """What to explain in place of an estimator's labels."""
    method = next((name for name in _SCORES if hasattr(estimator, name)), None)
    if method is None:
        return "a function such as lambda X: model.predict(X) == label"
    return f"model.{method}" + (" (the distance to each centre)" if method == "transform" else "")


@dataclass(frozen=True)
class Unwrapped:
    """Rows pass through the `before` steps, the `estimator`, and the inverse of each `after`."""

    before: tuple[Any, ...]
    estimator: Any
    after: tuple[Any, ...]


def unwrap(model: Model) -> Unwrapped:
    """Open pipelines, searches and target transformers, however they are nested."""
    known = type(model).__module__.startswith(("sklearn.", "imblearn."))
    kind = type(model).__name__ if known else None
    if kind == "Pipeline":
        *steps, last = (step for _, step in model.steps)
        inner = unwrap(last)
        # A resampling step acts only while the pipeline is fitted.
        active = (step for step in steps if not hasattr(step, "fit_resample"))
        before = tuple(step for step in active if step not in (None, "passthrough"))
        return Unwrapped(before + inner.before, inner.estimator, inner.after)
    if kind == "TransformedTargetRegressor":
        inner = unwrap(model.regressor_)
        return Unwrapped(inner.before, inner.estimator, (*inner.after, model.transformer_))
    if kind == "FrozenEstimator":
        return unwrap(model.estimator)
    if kind and hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    return Unwrapped((), model, ())


def transformed(steps: tuple[Any, ...], X: Any) -> Any:
    """`X` as it leaves the last of the steps."""
    for step in steps:
        X = step.transform(X)
    return X


def is_scaler(step: Any) -> bool:
    """Whether a step only stretches and shifts each column."""
    scalers = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}
    return type(step).__name__ in scalers and not getattr(step, "clip", False)
