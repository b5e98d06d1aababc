"""Explanations of machine-learning models, written from scratch to be read.

Every method for tables is called as ``method(model, X, what, *, options)``.
"""

from xaikit import datasets, nets
from xaikit.core.settings import settings
from xaikit.counterfactuals.counterfactuals import counterfactuals
from xaikit.effects.ale import ale
from xaikit.effects.ale_2d import ale_2d
from xaikit.effects.dale import dale
from xaikit.effects.ice import ice
from xaikit.effects.pdp import pdp, pdp_2d
from xaikit.effects.regional import regional_effects
from xaikit.effects.rhale import rhale
from xaikit.gradients.gradients import gradients
from xaikit.images.deep_shap import deep_shap
from xaikit.images.integrated_gradients import integrated_gradients
from xaikit.images.saliency import saliency, sanity_check
from xaikit.images.segments import lime_image, shapley_image
from xaikit.importance.energy import effect_importance
from xaikit.importance.permutation import permutation_importance
from xaikit.importance.refit import refit_importance
from xaikit.importance.sage import sage
from xaikit.interactions.greenwell import greenwell
from xaikit.interactions.h_statistic import h_statistic
from xaikit.prototypes.deep_knn import deep_knn
from xaikit.prototypes.prototypes import prototypes
from xaikit.shapley.game import shapley_game
from xaikit.shapley.interactions import shapley_interactions
from xaikit.shapley.text import shapley_text
from xaikit.shapley.values import shapley_values
from xaikit.summaries.compare import compare
from xaikit.summaries.report import report
from xaikit.surrogates.anchors import anchors
from xaikit.surrogates.bayesian_lime import bayesian_lime
from xaikit.surrogates.global_surrogate import global_surrogate
from xaikit.surrogates.lime import lime
from xaikit.surrogates.lime_text import lime_text
from xaikit.uncertainty.bootstrap import bootstrap

__all__ = [
    "ale",
    "ale_2d",
    "anchors",
    "bayesian_lime",
    "bootstrap",
    "compare",
    "counterfactuals",
    "dale",
    "datasets",
    "deep_knn",
    "deep_shap",
    "effect_importance",
    "global_surrogate",
    "gradients",
    "greenwell",
    "h_statistic",
    "ice",
    "integrated_gradients",
    "lime",
    "lime_image",
    "lime_text",
    "nets",
    "pdp",
    "pdp_2d",
    "permutation_importance",
    "prototypes",
    "refit_importance",
    "regional_effects",
    "report",
    "rhale",
    "sage",
    "saliency",
    "sanity_check",
    "settings",
    "shapley_game",
    "shapley_image",
    "shapley_interactions",
    "shapley_text",
    "shapley_values",
]
