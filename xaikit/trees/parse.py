"""Choose the parser for a model, and check that its trees add up to the explained output."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xaikit.core.boosters import library_of
from xaikit.core.estimators import is_scaler, unwrap
from xaikit.core.links import link, raw_scale
from xaikit.core.output import Output
from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.trees import from_catboost, from_lightgbm, from_sklearn, from_xgboost
from xaikit.trees.structure import Ensemble, NotTrees

# By the start of the module's name. A parser takes the estimator and the position of an output.
_PARSERS: dict[str, Callable[[Any, int], Ensemble]] = {
    "sklearn.tree": from_sklearn.forest,
    "sklearn.ensemble._forest": from_sklearn.forest,
    "sklearn.ensemble._gb": from_sklearn.gradient_boosting,
    "sklearn.ensemble._hist_gradient_boosting": from_sklearn.histogram_boosting,
    "xgboost": from_xgboost.xgboost,
    "lightgbm": from_lightgbm.lightgbm,
    "catboost": from_catboost.catboost,
}
_SUMS = {
    "probability": "its probability, not its log-odds",
    "raw": "its prediction, not its log-odds",
    "log_odds": 'the log-odds, so they need scale="log_odds"',
    "log": 'the log of its prediction, so they need scale="raw"',
    "score": 'a score before its link, so they need scale="raw"',
}
# Steps in which each new column is made from one old column.
_COLUMNWISE = {
    *("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "PowerTransformer"),
    *("QuantileTransformer", "KBinsDiscretizer", "SplineTransformer", "Binarizer"),
    *("OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "SimpleImputer", "MissingIndicator"),
    *("SelectKBest", "SelectFromModel", "VarianceThreshold"),
}


def parse(output: Output, table: Table) -> Ensemble:
    """Trees that add up to the output but for a constant. Raises `NotTrees` if there are none."""
    parts = unwrap(output.model)
    if (parser := _parser(parts.estimator)) is None:
        raise NotTrees(
            f"a {type(parts.estimator).__name__} is none of scikit-learn's trees, forests or "
            "boosting models, nor a model of XGBoost, LightGBM or CatBoost"
        )
    for step in parts.before:
        _check_columnwise(step)
    if not all(map(is_scaler, parts.after)):
        raise NotTrees("its target is transformed, and not only by scaling")
    if output.chosen is not None and not output.classes:
        output(table.rows(np.arange(1)))  # refuses an output that the model does not have
    chosen = output.column(len(output.classes)) if output.classes else output.chosen or 0
    factor = float(np.prod([_stretch(scaler, chosen) for scaler in parts.after]))
    boosted = parser is not from_sklearn.forest
    # With two classes, boosting has trees for the second alone.
    if len(output.classes or ()) == 2 and link(parts.estimator) != "softmax" and boosted:
        chosen, factor = 0, 1 if chosen else -1
    ensemble = parser(parts.estimator, chosen)
    # Last, so that another scale is advised only where nothing else is in the way.
    if output.scale != (scale := raw_scale(parts.estimator)):
        raise NotTrees(f"its trees add up to {_SUMS[scale]}")
    for tree in ensemble.trees:
        tree.value[:] *= factor
    return ensemble


def note_unread(run: Run, reason: NotTrees, noted: bool = True) -> None:
    """Say why a model of trees is called: in a refusal of the calls, and if `noted` in a note."""
    if _parser(unwrap(run.model).estimator):
        run.advice = f"Reading a model's trees is faster and has no limit, but {reason}."
        if noted:
            run.notes.append(f"The model was called. Reading its trees is faster, but {reason}.")


def _parser(estimator: Any) -> Callable[[Any, int], Ensemble] | None:
    module = library_of(estimator) or type(estimator).__module__
    return next((parser for name, parser in _PARSERS.items() if module.startswith(name)), None)


def _check_columnwise(step: Any) -> None:
    name = type(step).__name__
    if name in ("ColumnTransformer", "Pipeline"):
        for entry in step.steps if name == "Pipeline" else step.transformers_:
            _check_columnwise(entry[1])
        return
    idle = (
        step is None or isinstance(step, str) or (name == "FunctionTransformer" and not step.func)
    )
    if not idle and not (name in _COLUMNWISE and type(step).__module__.startswith("sklearn.")):
        raise NotTrees(f"its {name} may mix columns before the trees see them")


def _stretch(scaler: Any, output: int) -> float:
    zero, one = scaler.inverse_transform(np.outer([0.0, 1.0], np.ones(scaler.n_features_in_)))
    return float(one[output] - zero[output])
